//! A match between two players, whose games advance together so that networks see batches.

use anyhow::Result;
use kempelen::Progress;
use kempelen_games::{Game, Inferred, Pool, Reader, Speed, write_pgn};
use kempelen_model::{Conditions, Scale};
use rand::{SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Chess, Color, KnownOutcome, Move, Position};

use super::{Agent, GameState};

const GAMES_AT_ONCE: usize = 512;

pub struct Match<'a> {
    /// The first has White in the first game, and in every second one after it.
    pub players: [&'a dyn Agent; 2],
    pub games: usize,
    /// A game is drawn after this many plies.
    pub longest: usize,
    pub seed: u64,
}

pub struct MatchGame {
    /// The colour of the match's first player.
    pub first: Color,
    pub moves: Vec<Move>,
    pub outcome: KnownOutcome,
}

/// The first player's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchScore {
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

struct Board {
    first: Color,
    game: GameState,
    rng: StdRng,
    outcome: Option<KnownOutcome>,
}

impl Match<'_> {
    /// Long enough for players who cannot search to find most mates.
    pub const LONGEST: usize = 400;

    pub fn play(&self, progress: &dyn Progress) -> Result<Vec<MatchGame>> {
        let [first, second] = self.players.map(Agent::name);
        progress.begin(&format!("{first} against {second}"), self.games as u64);
        let mut played = Vec::new();
        while played.len() < self.games {
            let numbers = played.len()..self.games.min(played.len() + GAMES_AT_ONCE);
            let mut boards: Vec<_> = numbers.map(|number| self.board(number)).collect();
            while boards.iter().any(|board| board.outcome.is_none()) {
                (0..2).try_for_each(|player| self.advance(&mut boards, player, progress))?;
            }
            played.extend(boards.into_iter().filter_map(
                |Board { first, game, outcome, .. }| {
                    Some(MatchGame { first, moves: game.moves, outcome: outcome? })
                },
            ));
        }
        Ok(played)
    }

    fn board(&self, number: usize) -> Board {
        Board {
            first: Color::from_white(number.is_multiple_of(2)),
            game: GameState::new(Conditions::new(Scale::Lichess, Speed::Rapid)),
            rng: StdRng::seed_from_u64(self.seed.rotate_left(32) ^ number as u64),
            outcome: None,
        }
    }

    /// One player moves on every board where it is their turn.
    fn advance(&self, boards: &mut [Board], player: usize, progress: &dyn Progress) -> Result<()> {
        let is_due = |board: &&mut Board| {
            board.outcome.is_none()
                && board.game.situation.position().turn() == board.first ^ (player == 1)
        };
        let due: Vec<_> = boards.iter_mut().filter(is_due).collect();
        let situations: Vec<_> = due.iter().map(|board| &board.game.situation).collect();
        for (options, board) in self.players[player].weigh(&situations)?.iter().zip(due) {
            board.game.play(options.draw(&mut board.rng));
            board.outcome = board.game.outcome(self.longest);
            progress.advance(board.outcome.is_some().into());
        }
        Ok(())
    }

    /// The games as those of real players on Lichess would be read.
    pub fn to_games(&self, games: &[MatchGame]) -> Result<Vec<Game>> {
        let read = Reader::from_text(&String::from_utf8(self.to_pgn(games)?)?).games();
        let games = read.map(|game| {
            let mut game = game?;
            (game.pool, game.speed) =
                (Inferred::known(Pool::Lichess), Inferred::known(Speed::Rapid));
            Ok(game)
        });
        games.collect()
    }

    /// The games, each labelled with what chose either side's moves.
    pub fn to_pgn(&self, games: &[MatchGame]) -> Result<Vec<u8>> {
        let mut pgn = Vec::new();
        for (round, game) in (1..).zip(games) {
            let agents =
                ByColor::new_with(|colour| self.players[usize::from(colour != game.first)]);
            let tags = [
                ("Event", "Simulated rapid match"),
                ("Site", "?"),
                ("Date", "????.??.??"),
                ("Round", &format!("{round}")),
                ("White", &agents.white.name()),
                ("Black", &agents.black.name()),
                ("Result", game.outcome.as_str()),
                ("WhiteType", "program"),
                ("BlackType", "program"),
                ("WhiteLabel", agents.white.kind()),
                ("BlackLabel", agents.black.kind()),
                ("Seed", &self.seed.to_string()),
            ];
            write_pgn(&mut pgn, &tags, &Chess::new(), &game.moves)?;
        }
        Ok(pgn)
    }
}

impl MatchScore {
    pub fn of(games: &[MatchGame]) -> MatchScore {
        let count = |winner: fn(&MatchGame) -> Option<Color>| {
            games.iter().filter(|game| game.outcome.winner() == winner(game)).count()
        };
        let (wins, losses) = (count(|game| Some(game.first)), count(|game| Some(!game.first)));
        MatchScore { wins, draws: count(|_| None), losses }
    }

    /// The share of the points, and the ends of its 95% interval: Wilson's, on the variance that
    /// the draws leave.
    pub fn share(&self) -> (f64, [f64; 2]) {
        const Z: f64 = 1.96;

        let games = (self.wins + self.draws + self.losses) as f64;
        let (drawn, z2_n) = (self.draws as f64 / games, Z * Z / games);
        let share = self.wins as f64 / games + drawn / 2.0;
        let variance = (share * (1.0 - share) - drawn / 4.0).max(0.0);
        let half_width = (z2_n * variance + z2_n * z2_n / 4.0).sqrt();
        (share, [-half_width, half_width].map(|step| (share + z2_n / 2.0 + step) / (1.0 + z2_n)))
    }
}

#[cfg(test)]
mod tests {
    use super::MatchScore;

    #[test]
    fn a_score_has_wilsons_interval_and_draws_narrow_it() {
        let close = |a: f64, b: f64| (a - b).abs() < 1e-3;
        let (share, [low, high]) = MatchScore { wins: 8, draws: 0, losses: 2 }.share();
        assert!(close(share, 0.8) && close(low, 0.490) && close(high, 0.943));
        let (share, [drawish, _]) = MatchScore { wins: 6, draws: 4, losses: 0 }.share();
        assert!(close(share, 0.8) && drawish > low);
        let (_, [low, high]) = MatchScore { wins: 0, draws: 0, losses: 400 }.share();
        assert!(close(low, 0.0) && close(high, 0.0095));
    }
}
