use std::sync::Arc;

use shakmaty::{ByColor, CastlingMode, Chess, Color, KnownOutcome, Move, Position};

use crate::{
    Date, Inferred, Player, Pool, Speed, TimeControl, alphabet::Alphabet, clock::TimeAllowed,
    player::side_index, tags::Tags,
};

/// A game of at least one move, all of them legal.
///
/// ```
/// use kempelen_games::{Reader, Speed};
///
/// let pgn = r#"[White "Alder, Ann"] [TimeControl "180+2"]
///              1. e4 {[%clk 0:03:01]} e5 {[%clk 0:02:55]} 2. Nf3 {[%clk 0:02:59]} *"#;
/// let game = Reader::from_text(pgn).games().next().unwrap()?;
/// assert_eq!(game.players.white.name, "Alder, Ann");
/// assert_eq!(game.speed.value, Speed::Blitz);
/// assert_eq!(game.clock_before(2), Some(181.0));
/// assert_eq!(game.time_spent(2), Some(4.0));
/// # Ok::<(), kempelen_games::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    /// Counts from 1 over the whole input, skipped games included.
    pub index: usize,
    pub file: Arc<str>,
    /// The line on which the game starts.
    pub line: u64,
    pub players: ByColor<Player>,
    pub result: Option<KnownOutcome>,
    pub date: Option<Date>,
    pub time_control: Option<TimeControl>,
    pub pool: Inferred<Pool>,
    pub speed: Inferred<Speed>,
    pub start: Chess,
    pub moves: Vec<Move>,
    /// Seconds left after each move: empty if the game has no clocks, else as long as `moves`.
    pub clocks: Vec<Option<f32>>,
    /// Whether its comments carry an engine's evaluations, as `[%eval 0.3]`.
    pub evaluated: bool,
    pub(crate) allowances: ByColor<TimeAllowed>,
    pub(crate) tags: Tags,
    pub(crate) variations: Variations,
}

impl Game {
    pub fn is_chess960(&self) -> bool {
        self.start.castles().mode() == CastlingMode::Chess960
    }

    /// The value of a tag, whatever the letter case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// The `Event` tag, unless it is a placeholder such as `?`.
    pub fn event(&self) -> Option<&str> {
        self.tags.known("Event")
    }

    /// Gives the game another `Event` tag. Its pool and speed stay.
    pub fn set_event(&mut self, name: &str) {
        let round = self.round();
        self.keeping_kinds(|game| game.tags.set(&["Event"], Some(name)));
        if round.is_some() && self.round() != round {
            self.tags.set(&["Round"], round);
        }
    }

    /// Gives the game another index. That is also what tells its anonymous sides from all others.
    pub fn set_index(&mut self, index: usize) {
        self.index = index;
        for side in Color::ALL {
            self.players[side].side_index = side_index(index, side);
        }
    }

    /// Takes tags under 1000 for ratings, as they are on a user's own scale. Otherwise they count
    /// as unknown over the board, where they are mostly national grades.
    pub fn accept_low_ratings(&mut self) {
        for side in Color::ALL {
            let player = &mut self.players[side];
            if player.rating.is_none() {
                let tagged =
                    Player::of(&self.tags, side, (player.platform, Pool::Lichess), self.index);
                (player.rating, player.provisional) = (tagged.rating, tagged.provisional);
            }
        }
    }

    /// Every tag's name and value, in the order of the file.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter()
    }

    /// The name of a tag with bytes that were not text in the encoding used, if there is one.
    pub fn undecoded_tag(&self) -> Option<&str> {
        // A result is understood even so.
        let mut tags = self.tags().filter(|(name, _)| !name.eq_ignore_ascii_case("Result"));
        tags.find(|(_, value)| value.contains(char::REPLACEMENT_CHARACTER)).map(|(name, _)| name)
    }

    /// The moves as a UCI engine takes them: in Chess960, a king castles onto its rook.
    pub fn uci_moves(&self) -> Vec<String> {
        let mode = self.start.castles().mode();
        self.moves.iter().map(|m| m.to_uci(mode).to_string()).collect()
    }

    /// Who plays `moves[ply_index]`.
    pub fn mover(&self, ply_index: usize) -> Color {
        self.start.turn() ^ (ply_index % 2 == 1)
    }

    /// The indices into `moves` of one side's moves.
    pub fn plies_of(&self, side: Color) -> impl Iterator<Item = usize> + Clone {
        (0..self.moves.len()).filter(move |&ply| self.mover(ply) == side)
    }

    /// Whether this side gave up half its time and its increment, as Lichess arenas allow.
    pub fn is_berserk(&self, side: Color) -> bool {
        self.allowances[side].berserk
    }

    /// The mover's clock before `moves[ply_index]`. It tells nothing of the time that move took.
    pub fn clock_before(&self, ply_index: usize) -> Option<f32> {
        match ply_index.checked_sub(2) {
            Some(previous) => *self.clocks.get(previous)?,
            None if self.clocks.is_empty() => None,
            None => self.allowances[self.mover(ply_index)].initial,
        }
    }

    /// The seconds that `moves[ply_index]` took, where the clocks and the time control tell.
    pub fn time_spent(&self, ply_index: usize) -> Option<f32> {
        let after = (*self.clocks.get(ply_index)?)?;
        let added = self.allowances[self.mover(ply_index)].added_by(ply_index / 2)?;
        let spent = self.clock_before(ply_index)? + added - after;
        // Clocks are rounded to seconds; a greater gain is time that someone gave.
        (spent >= -1.0).then_some(spent.max(0.0))
    }
}

/// A game's variations as written.
#[derive(Clone, Debug)]
pub(crate) struct Variations {
    pub alphabet: Alphabet,
    /// Each outermost one with its brackets, after this many moves of the main line.
    pub texts: Vec<(usize, Box<str>)>,
}
