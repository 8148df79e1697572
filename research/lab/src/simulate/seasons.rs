//! Seasons of invented players who take help in one style, against others who take none.

use anyhow::Result;
use kempelen::Progress;
use kempelen_games::{Speed, write_pgn};
use kempelen_model::{Book, Conditions, DEPTHS, Model, Scale};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use rayon::prelude::*;
use shakmaty::{ByColor, Chess, Color, KnownOutcome, Position};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Assistant, FIRST_HELPED_MOVE, HELPED_TAG, LONGEST_GAME, SimulatedStyle, listed};
use crate::play::{Agent, GameState, HumanAgent};

/// Name the style and the adviser of a game's subject.
pub const STYLE_TAGS: ByColor<&str> = ByColor { white: "WhiteHelp", black: "BlackHelp" };
/// The Lichess ratings that the players have without help.
const RATINGS: [u16; 9] = [1500, 1900, 1200, 1700, 1400, 2100, 1100, 1600, 1800];
/// A game ends when one side leads by this many centipawns.
const RESIGNED: i16 = 900;

pub struct Seasons<'a> {
    pub model: &'a Model,
    pub helper: Assistant<'a>,
    pub styles: &'a [SimulatedStyle],
    /// For each style.
    pub players: usize,
    /// For each player.
    pub games: usize,
    pub seed: u64,
}

impl Seasons<'_> {
    /// Rapid games on Lichess's scale, as PGN. The subjects' names start with `s`.
    pub fn play(&self, progress: &dyn Progress) -> Result<Vec<u8>> {
        let schedule = self.styles.iter().flat_map(|&style| {
            (0..self.players * self.games).map(move |n| (style, n / self.games, n % self.games))
        });
        let schedule: Vec<_> = schedule.collect();
        progress.begin("Playing", schedule.len() as u64);
        let games = schedule.par_iter().with_max_len(1).map(|&(style, player, number)| {
            self.game(style, player, number).inspect(|_| progress.advance(1))
        });
        Ok(games.collect::<Result<Vec<_>>>()?.concat())
    }

    fn game(&self, style: SimulatedStyle, player: usize, number: usize) -> Result<Vec<u8>> {
        let help = format!("{style}, from {}", self.helper.adviser.name());
        let id = xxh3_64_with_seed(format!("{help} {player}").as_bytes(), self.seed);
        let rng = &mut StdRng::seed_from_u64(id ^ number as u64);
        let (side, rating) = (Color::from_white(number.is_multiple_of(2)), RATINGS[player % 9]);
        let ratings = ByColor::new_with(|colour| {
            if colour == side { rating } else { rng.random_range(rating - 100..=rating + 200) }
        });

        let mut game = GameState::new(Conditions::new(Scale::Lichess, Speed::Rapid));
        let mut helped = Vec::new();
        let outcome = loop {
            if let Some(outcome) = game.outcome(LONGEST_GAME) {
                break outcome;
            }
            let (situation, position) = (&game.situation, game.situation.position());
            let rating = ratings[position.turn()];
            let person = HumanAgent { model: self.model, scale: Scale::Lichess, rating };
            let ideas = &person.weigh(&[situation])?[0];
            let (own, mut aid) = (ideas.draw(rng), None);
            if position.turn() == side && position.legal_moves().len() > 1 {
                if let Some(winner) = self.winner(position)? {
                    break KnownOutcome::Decisive { winner };
                }
                if position.fullmoves().get() >= FIRST_HELPED_MOVE {
                    let style = style.in_game(number);
                    aid = self.helper.instead(style, situation, (ideas, own), helped.len(), rng)?;
                }
            }
            game.play(aid.unwrap_or(own));
            helped.extend(aid.map(|_| game.moves.len()));
        };

        let names = ByColor::new_with(|colour| {
            let name = format!("{style}-{:08x}", id >> 32);
            if colour == side { format!("s-{name}") } else { format!("opponent-{name}-{number}") }
        });
        let tags = [
            ("Event", "Simulated rapid game"),
            ("Site", "Simulated lichess.org"),
            ("Date", "????.??.??"),
            ("Round", &(number + 1).to_string()),
            ("White", &names.white),
            ("Black", &names.black),
            ("Result", outcome.as_str()),
            ("WhiteElo", &ratings.white.to_string()),
            ("BlackElo", &ratings.black.to_string()),
            ("Source", "Played by Kempelen's model; the players are invented"),
            (STYLE_TAGS[side], &help),
            (HELPED_TAG, &listed(&helped)),
        ];
        let mut pgn = Vec::new();
        write_pgn(&mut pgn, &tags, &Chess::new(), &game.moves)?;
        Ok(pgn)
    }

    /// Asks what a screen will ask, so that one search serves both.
    fn winner(&self, position: &Chess) -> Result<Option<Color>> {
        if Book::built_in().contains(position) {
            return Ok(None);
        }
        let lead = self.helper.checker.analyse(position, DEPTHS)?.best();
        let lead = lead.map(|best| best.score.centipawns()).filter(|lead| lead.abs() >= RESIGNED);
        Ok(lead.map(|lead| position.turn() ^ (lead < 0)))
    }
}
