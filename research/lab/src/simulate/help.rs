//! The ways in which a simulated player takes help.

use std::{fmt, str::FromStr};

use anyhow::{Context, Result};
use kempelen_engine::{Analysis, Depths, Engine, Limit, Score};
use kempelen_model::{DEPTHS, Situation};
use rand::{Rng, RngExt};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position};

use crate::play::{Agent, MoveDistribution};

/// How far a player checks a move of their own.
const CHECK: Limit = Limit::Nodes(5_000);
/// In centipawns: what a disguised move, and a second choice, may give away.
pub(crate) const DISGUISE_COSTS: i16 = 40;
const SECOND_COSTS: i16 = 80;
/// How many of their own ideas a disguised player checks.
const IDEAS: usize = 4;
/// Nobody's ideas come in just the model's order. At 1 they would be as varied as people's moves.
const TEMPERATURE: f32 = 0.7;
/// In expected score: the loss that is a blunder, and the mean loss that makes a moment critical.
const BLUNDER: f32 = 0.15;
const CRITICAL: f32 = 0.12;
const RESCUES_A_GAME: usize = 3;

/// When and how help is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SimulatedStyle {
    /// The advice, on this share of the moves, at random.
    Random(f64),
    /// The advice on every move of three games in ten.
    SomeGames,
    /// The advice where the player's own ideas would lose much.
    Critical,
    /// The next best move to the advice, if it is nearly as good.
    SecondBest,
    /// The player's likeliest idea that is nearly as good as the advice.
    Disguised,
    /// The advice in place of a blunder, a few times a game.
    Rescue,
}

const NAMES: [(&str, SimulatedStyle); 9] = [
    ("none", SimulatedStyle::Random(0.0)),
    ("fifth", SimulatedStyle::Random(0.2)),
    ("half", SimulatedStyle::Random(0.5)),
    ("always", SimulatedStyle::Random(1.0)),
    ("some-games", SimulatedStyle::SomeGames),
    ("critical", SimulatedStyle::Critical),
    ("second-best", SimulatedStyle::SecondBest),
    ("disguised", SimulatedStyle::Disguised),
    ("rescue", SimulatedStyle::Rescue),
];

impl SimulatedStyle {
    pub fn named() -> impl Iterator<Item = SimulatedStyle> {
        NAMES.into_iter().map(|(_, style)| style)
    }

    /// The style in a season's game of this number.
    pub(super) fn in_game(self, number: usize) -> SimulatedStyle {
        match self {
            SimulatedStyle::SomeGames => {
                SimulatedStyle::Random([1, 4, 8].contains(&(number % 10)).into())
            }
            other => other,
        }
    }
}

impl FromStr for SimulatedStyle {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<SimulatedStyle> {
        let named = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
        named.map(|&(_, style)| style).or(share.map(SimulatedStyle::Random)).with_context(|| {
            let names = NAMES.map(|(name, _)| name).join(", ");
            format!("a style is a share of moves from 0 to 1, or one of {names}")
        })
    }
}

impl fmt::Display for SimulatedStyle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (NAMES.iter().find(|(_, style)| style == self), self) {
            (None, SimulatedStyle::Random(share)) => share.fmt(f),
            (named, _) => f.write_str(named.map_or("", |(name, _)| name)),
        }
    }
}

/// An engine as a helped player has it.
///
/// It searches the position with the colours swapped. A search is chaotic, so its answers differ
/// from a screen's at the same limit as another machine's would, and a screen cannot learn to
/// expect its own echo.
#[derive(Clone, Copy)]
pub struct Consultant<'a> {
    pub engine: &'a Engine,
    pub limit: Limit,
}

impl Consultant<'_> {
    fn ask(self, position: &Chess) -> Result<Option<(Move, Score)>> {
        let best = self.engine.analyse(&mirrored(position)?, self.limit)?.best();
        best.map(|line| Ok((line.first.to_mirrored().to_move(position)?, line.score))).transpose()
    }

    /// What a move is worth to its player.
    fn value(self, position: &Chess, m: Move) -> Result<Score> {
        let next = position.clone().play(m)?;
        let end = if next.is_check() { Score::Mate(0) } else { Score::Centipawns(0) };
        Ok(self.ask(&next)?.map_or(end, |(_, score)| score).one_ply_earlier())
    }
}

fn mirrored(position: &Chess) -> Result<Chess> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    setup.mirror();
    Ok(setup.position(CastlingMode::Standard)?)
}

/// What an engine plays that was turned down: almost any of its few best moves at a small depth.
pub fn weakened(engine: &Engine, position: &Chess, depth: u8) -> Result<MoveDistribution> {
    const CANDIDATES: usize = 4;
    /// In centipawns.
    const TEMPERATURE: f32 = 250.0;

    let analysis = engine.analyse(&mirrored(position)?, Depths::new(depth, 0))?;
    let options =
        analysis.moves().iter().take(CANDIDATES).map(|m| {
            Ok((m.uci.to_mirrored().to_move(position)?, f32::from(m.deepest().centipawns())))
        });
    let options = MoveDistribution(options.collect::<Result<_>>()?);
    Ok(options.reweighted(|_, centipawns| (centipawns / TEMPERATURE).exp()))
}

impl Agent for Consultant<'_> {
    fn name(&self) -> String {
        format!("{} at {}", self.engine.name(), self.limit)
    }

    fn kind(&self) -> &'static str {
        "engine"
    }

    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>> {
        let choose = |situation: &&Situation| {
            let (m, _) = self.ask(situation.position())?.context("the engine named no move")?;
            Ok(MoveDistribution(vec![(m, 1.0)]))
        };
        situations.iter().map(choose).collect()
    }
}

/// Someone to ask for a move, and an engine to check one's own.
#[derive(Clone, Copy)]
pub struct Assistant<'a> {
    pub adviser: &'a dyn Agent,
    pub checker: &'a Engine,
}

impl Assistant<'_> {
    /// The move that help gives in place of `own`, drawn from `ideas`, if help is taken now. It has
    /// been taken `so_far` times in this game.
    pub fn instead(
        self,
        style: SimulatedStyle,
        situation: &Situation,
        (ideas, own): (&MoveDistribution, Move),
        so_far: usize,
        rng: &mut impl Rng,
    ) -> Result<Option<Move>> {
        let position = situation.position();
        let analysis = || self.checker.analyse(position, DEPTHS);
        let asks = match style {
            SimulatedStyle::Random(share) => rng.random_bool(share),
            SimulatedStyle::Critical => at_stake(&analysis()?, ideas) >= CRITICAL,
            SimulatedStyle::Rescue => {
                let best = analysis()?.best().context("no legal move")?.score;
                so_far < RESCUES_A_GAME
                    && best.expected() - self.value(position, own)?.expected() >= BLUNDER
            }
            SimulatedStyle::SomeGames | SimulatedStyle::SecondBest | SimulatedStyle::Disguised => {
                true
            }
        };
        if !asks {
            return Ok(None);
        }
        let advice = self.advice(situation, rng)?;
        Ok(Some(match style {
            SimulatedStyle::Disguised => self.disguise(position, ideas, advice, rng)?,
            SimulatedStyle::SecondBest => {
                let analysis = analysis()?;
                let ranked = analysis.moves().iter().filter_map(|m| m.uci.to_move(position).ok());
                let others = ranked.filter(|&m| m != advice).take(2);
                self.first_within(SECOND_COSTS, position, others, advice)?
            }
            _ => advice,
        }))
    }

    pub fn advice(self, situation: &Situation, rng: &mut impl Rng) -> Result<Move> {
        Ok(self.adviser.weigh(&[situation])?[0].draw(rng))
    }

    pub fn disguise(
        self,
        position: &Chess,
        ideas: &MoveDistribution,
        advice: Move,
        rng: &mut impl Rng,
    ) -> Result<Move> {
        // With Gumbel noise on the logs, ideas come in the order of a draw.
        let mut noise = || -TEMPERATURE * (-rng.random_range(f32::EPSILON..1.0).ln()).ln();
        let mut ideas: Vec<_> =
            ideas.0.iter().map(|&(m, chance)| (m, chance.ln() + noise())).collect();
        ideas.sort_by(|a, b| b.1.total_cmp(&a.1));
        let likeliest = ideas.into_iter().map(|(m, _)| m).take(IDEAS);
        self.first_within(DISGUISE_COSTS, position, likeliest, advice)
    }

    /// The first of `moves` that is within `margin` of the advice, or else the advice.
    fn first_within(
        self,
        margin: i16,
        position: &Chess,
        moves: impl Iterator<Item = Move>,
        advice: Move,
    ) -> Result<Move> {
        let centipawns = |m| self.value(position, m).map(Score::centipawns);
        for m in moves {
            if m == advice || centipawns(advice)? - centipawns(m)? <= margin {
                return Ok(m);
            }
        }
        Ok(advice)
    }

    fn value(self, position: &Chess, m: Move) -> Result<Score> {
        Consultant { engine: self.checker, limit: CHECK }.value(position, m)
    }
}

/// The expected score that the player's own ideas lose on average.
fn at_stake(analysis: &Analysis, ideas: &MoveDistribution) -> f32 {
    let loss = |&(m, chance): &(Move, f32)| {
        let (best, own) = analysis.shortfall(m.to_uci(CastlingMode::Standard))?;
        Some(chance * (best.expected() - own.expected()))
    };
    ideas.0.iter().filter_map(loss).sum()
}

#[cfg(test)]
mod tests {
    use super::SimulatedStyle;

    #[test]
    fn a_style_is_read_as_it_is_written() {
        for style in SimulatedStyle::named().chain([SimulatedStyle::Random(0.35)]) {
            assert_eq!(style.to_string().to_uppercase().parse::<SimulatedStyle>().unwrap(), style);
        }
        assert!(["1.5", "NaN", "often"].iter().all(|text| text.parse::<SimulatedStyle>().is_err()));
    }
}
