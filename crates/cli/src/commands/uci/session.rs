//! The state of a conversation with a chess program, and the answer to each request.

use anyhow::{Context, Result};
use kempelen::printable;
use kempelen_engine::Engine;
use kempelen_games::{Speed, TimeControl};
use kempelen_model::{Conditions, Model, Scale, Situation};
use kempelen_sparring::{Agent, Ladder, SparringAgent};
use rand::{SeedableRng, rngs::StdRng};
use shakmaty::{
    CastlingMode, Chess, EnPassantMode, Move, Position, uci::UciMove, zobrist::Zobrist64,
};

use super::{
    request::{Go, Request, start_of},
    settings::{RATINGS, UciOptions},
};

pub struct UciSession<'a> {
    model: &'a Model,
    engine: Option<&'a Engine>,
    settings: UciOptions,
    /// The game's start and moves. None after a position that was refused.
    game: Option<(Chess, Vec<Move>)>,
    /// The protocol does not tell a game's time control, so its fullest clock stands for it.
    fullest_clock: f32,
    held: Option<Held>,
}

/// A `bestmove` that may not be given yet.
struct Held {
    reply: String,
    until_stop: bool,
}

impl<'a> UciSession<'a> {
    pub fn new(
        (model, engine): (&'a Model, Option<&'a Engine>),
        settings: UciOptions,
    ) -> UciSession<'a> {
        UciSession {
            model,
            engine,
            settings,
            game: Some((Chess::new(), Vec::new())),
            fullest_clock: 0.0,
            held: None,
        }
    }

    pub fn answer(&mut self, request: Request) -> Vec<String> {
        let mut replies = Vec::new();
        match request {
            Request::Uci => {
                replies.push(format!("id name Kempelen {}", env!("CARGO_PKG_VERSION")));
                replies.push("id author the Kempelen developers".into());
                replies.extend(self.settings.offers());
                replies.push("uciok".into());
            }
            Request::IsReady => replies.push("readyok".into()),
            Request::SetOption { name, value } => {
                replies.extend(self.settings.set(&name, value).err().map(complaint))
            }
            Request::NewGame => {
                (self.game, self.fullest_clock) = (Some((Chess::new(), Vec::new())), 0.0)
            }
            Request::Position { start, moves } => {
                let game = game_of(&start, &moves, self.settings.castling)
                    .context("the position is refused");
                self.game = game.map_err(|error| replies.push(complaint(error))).ok();
            }
            Request::Go(go) => {
                // Each `go` gets its `bestmove`, even if its `stop` never came.
                replies.extend(self.held.take().map(|held| held.reply));

                let chosen = self.choose(&go).map_err(|error| replies.push(complaint(error)));
                replies.extend(chosen.map(|(m, lead)| {
                    format!("info depth 1 nodes 1 score cp {} pv {m}", 100 * lead)
                }));
                replies.extend(self.shortfall());
                let reply = format!("bestmove {}", chosen.map_or(UciMove::Null, |(m, _)| m));
                if go.infinite || go.ponder {
                    self.held = Some(Held { reply, until_stop: go.infinite });
                } else {
                    replies.push(reply);
                }
            }
            Request::Quit => {}
            Request::Stop => replies.extend(self.held.take().map(|held| held.reply)),
            Request::PonderHit => {
                replies.extend(self.held.take_if(|held| !held.until_stop).map(|held| held.reply))
            }
        }
        replies
    }

    /// Says at the start of a game if the rating is out of reach.
    fn shortfall(&self) -> Option<String> {
        let UciOptions { rating, is_limited, pool, generator, .. } = &self.settings;
        let top = Scale::at(*pool, None).rating(Ladder::built_in(self.engine.is_some()).top());
        let is_start = self.game.as_ref().is_some_and(|(_, moves)| moves.len() < 2);
        let remedy = if self.engine.is_none() { " without Stockfish" } else { "" };
        (is_start && *is_limited && generator.is_none() && f32::from(*rating) > top)
            .then(|| format!("info string the strongest that it plays{remedy} is about {top:.0}"))
    }

    /// The move, and the mover's lead in pawns, which is all the evaluation that there is.
    fn choose(&mut self, go: &Go) -> Result<(UciMove, i32)> {
        let situation = self.situation(go)?;
        let (position, UciOptions { rating, is_limited, pool, seed, castling, generator, .. }) =
            (situation.position(), &self.settings);
        anyhow::ensure!(!position.legal_moves().is_empty(), "there is no legal move");
        let rating = if *is_limited { *rating } else { *RATINGS.end() as u16 };
        let (scale, ladder) = (Scale::at(*pool, None), Ladder::built_in(self.engine.is_some()));
        let setting = ladder.setting(scale.strength(rating.into()));
        let person = SparringAgent { model: self.model, engine: self.engine, setting };
        let player =
            generator.as_ref().map_or(&person as &dyn Agent, |(_, generator)| &**generator);

        let wanted: Vec<_> = go.only.iter().filter_map(|m| m.to_move(position).ok()).collect();
        // An engine may fail on a position from a board editor.
        let alone = |_| SparringAgent { engine: None, ..person }.weigh(&[&situation]);
        let options = player.weigh(&[&situation]).or_else(alone)?.swap_remove(0).among(&wanted);
        let mut rng = match seed {
            0 => rand::make_rng(),
            _ => StdRng::seed_from_u64(
                u64::from(*seed) ^ position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0,
            ),
        };
        let chosen = if *is_limited { options.draw(&mut rng) } else { options.argmax() };
        Ok((chosen.to_uci(*castling), situation.material_lead()))
    }

    fn situation(&mut self, go: &Go) -> Result<Situation> {
        let (start, moves) = self.game.as_ref().context("there is no position")?;
        let (pool, mover) = (self.settings.pool, start.turn() ^ (moves.len() % 2 == 1));
        let mut conditions = Conditions::new(Scale::at(pool, None), Speed::Rapid);
        if let Some(clock) = go.clocks[mover] {
            // Not every program announces a new game.
            self.fullest_clock =
                if moves.len() < 2 { clock } else { clock.max(self.fullest_clock) };
            let increment = go.increments[mover].unwrap_or(0.0).round() as u32;
            let control =
                TimeControl { base: self.fullest_clock.ceil().max(1.0) as u32, increment };
            (conditions.time_control, conditions.speed) = (Some(control), Speed::of(control, pool));
        }
        let mut situation = Situation::new(start.clone(), conditions);
        moves.iter().for_each(|&m| situation.play(m));
        situation.set_clocks(go.clocks[mover], go.clocks[!mover]);
        Ok(situation)
    }
}

fn game_of(start: &[&str], moves: &[&str], mode: CastlingMode) -> Result<(Chess, Vec<Move>)> {
    let start = start_of(start, mode)?;
    let mut position = start.clone();
    let moves = moves.iter().map(|word| {
        let m = word.to_lowercase().parse::<UciMove>().ok().and_then(|m| m.to_move(&position).ok());
        m.inspect(|&m| position.play_unchecked(m))
            .with_context(|| format!("{word} is no legal move"))
    });
    Ok((start, moves.collect::<Result<_>>()?))
}

fn complaint(error: anyhow::Error) -> String {
    format!("info string {}", printable(&format!("{error:#}").replace('\n', " ")))
}
