//! One move's probability without help, and under each style of help.

use kempelen_engine::Analysis;
use kempelen_model::Forecast;
use shakmaty::{CastlingMode, Move};

use super::familiar::{self, Marks};
use crate::{curve::Curve, notation::notation, turn::Turn};

/// The engine's choice; a near-best move that looks human; one's own move unless it blunders.
pub(super) const STYLES: usize = 3;

/// The loss in expected score from which someone who only wants rescuing takes help.
const BLUNDER: f32 = 0.15;

pub(crate) struct CountedMove {
    pub(super) ply: usize,
    pub(super) notation: String,
    pub(super) human: Curve,
    pub(super) helped: [Curve; STYLES],
    pub(super) marks: Option<Box<Marks>>,
}

impl CountedMove {
    pub fn new(turn: &Turn, forecast: &Forecast) -> CountedMove {
        let (moves, engine) = (forecast.moves(), forecast.engine());
        let played = turn.place_in(forecast);
        let analysis = turn.analysis.as_ref();
        let blunders: Vec<_> =
            moves.iter().map(|&m| analysis.is_some_and(|a| is_blunder(a, m)).into()).collect();
        let figures = analysis.map(|analysis| familiar::of_moves(analysis, moves));

        let [human, copied, disguised, rescued, expected @ ..] = Curve::several(|strength| {
            let human = forecast.human(strength as f32);
            let mean = |values: &[f32]| human.iter().zip(values).map(|(p, v)| p * v).sum::<f32>();
            let (own, engines) = (human[played], engine[played]);
            let disguised = own * engines / mean(engine);
            let rescued = own * (1.0 - blunders[played]) + mean(&blunders) * engines;
            let [t1, t2, t3, loss] =
                figures.as_ref().map_or([0.0; 4], |f| f.each_ref().map(|f| mean(f)));
            [own, engines, disguised, rescued, t1, t2, t3, loss].map(f64::from)
        });
        let marks = figures.map(|figures| Marks { observed: figures.map(|f| f[played]), expected });
        CountedMove {
            ply: turn.ply + 1,
            notation: notation(turn.situation.position(), turn.played),
            human,
            helped: [copied, disguised, rescued],
            marks: marks.map(Box::new),
        }
    }

    /// False if the analysis shows the move to lose more than half a pawn.
    pub(super) fn may_be_an_engines(&self) -> bool {
        self.marks.as_deref().is_none_or(|&Marks { observed: [.., loss], .. }| loss <= 50.0)
    }
}

fn is_blunder(analysis: &Analysis, m: Move) -> bool {
    let uci = m.to_uci(CastlingMode::Standard);
    analysis.shortfall(uci).is_some_and(|(best, own)| best.expected() - own.expected() >= BLUNDER)
}
