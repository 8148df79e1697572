use kempelen_games::{Game, Speed, TimeControl};
use shakmaty::{Chess, Move, Position};

use crate::{Scale, tactics};

/// The kind of game being played.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    pub scale: Scale,
    pub speed: Speed,
    pub time_control: Option<TimeControl>,
}

impl Conditions {
    /// A game with no known time control.
    pub fn new(scale: Scale, speed: Speed) -> Conditions {
        Conditions { scale, speed, time_control: None }
    }

    /// The conditions that a game's tags give.
    pub fn of(game: &Game) -> Conditions {
        let time_control = game.time_control;
        Conditions { scale: Scale::of(game), speed: game.speed.value, time_control }
    }
}

/// What a player knows before a move: the position, how it arose, and the clocks.
#[derive(Clone, Debug)]
pub struct Situation {
    pub(crate) position: Chess,
    /// The positions one and two plies ago.
    pub(crate) earlier: [Option<Chess>; 2],
    /// The last moves, latest first: the opponent's, the player's own, and so on.
    pub(crate) recent: [Option<Move>; 4],
    /// For each square, the plies since a piece last came to it or left it, up to 255.
    pub(crate) plies_unchanged: [u8; 64],
    pub(crate) conditions: Conditions,
    /// Seconds left for the player, and for the opponent.
    pub(crate) clocks: [Option<f32>; 2],
}

impl Situation {
    /// A position without a past and without clocks.
    pub fn new(position: Chess, mut conditions: Conditions) -> Situation {
        conditions.time_control.take_if(|_| !conditions.scale.reads_time_control());
        let (earlier, recent, clocks) = Default::default();
        Situation { position, earlier, recent, plies_unchanged: [u8::MAX; 64], conditions, clocks }
    }

    /// The situation before each move of a game.
    pub fn along(game: &Game) -> impl Iterator<Item = Situation> {
        let mut running = Situation::new(game.start.clone(), Conditions::of(game));
        game.moves.iter().enumerate().map(move |(ply, &played)| {
            running.set_clocks(game.clock_before(ply), game.clock_before(ply + 1));
            let before = running.clone();
            running.play(played);
            before
        })
    }

    /// Sets the seconds left for the player to move, and for the opponent.
    pub fn set_clocks(&mut self, own: Option<f32>, opponents: Option<f32>) {
        self.clocks =
            [own, opponents].map(|own| own.filter(|_| self.conditions.scale.reads_clocks()));
    }

    /// Whether it has a time control or a clock.
    #[doc(hidden)]
    pub fn is_timed(&self) -> bool {
        self.conditions.time_control.is_some() || self.clocks != [None; 2]
    }

    /// As if its game had no time control and no clocks.
    #[doc(hidden)]
    pub fn untimed(&self) -> Situation {
        let conditions = Conditions { time_control: None, ..self.conditions };
        Situation { conditions, clocks: [None; 2], ..self.clone() }
    }

    /// Moves on by a legal move.
    pub fn play(&mut self, m: Move) {
        let occupied = self.position.board().occupied();
        self.earlier = [Some(self.position.clone()), self.earlier[0].take()];
        self.recent.rotate_right(1);
        self.recent[0] = Some(m);
        self.clocks.reverse();
        self.position.play_unchecked(m);
        self.plies_unchanged.iter_mut().for_each(|plies| *plies = plies.saturating_add(1));
        let changed = (occupied ^ self.position.board().occupied()).with(m.to());
        changed.into_iter().for_each(|square| self.plies_unchanged[square as usize] = 0);
    }

    /// The position on the board.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// The last four moves, latest first: the opponent's, the player's own, and so on.
    pub fn recent_moves(&self) -> [Option<Move>; 4] {
        self.recent
    }

    /// The player's material less the opponent's, in pawns.
    pub fn material_lead(&self) -> i32 {
        tactics::material_lead(self.position.board(), self.position.turn())
    }
}
