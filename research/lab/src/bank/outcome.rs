//! What a judge can make of a move, and the numbers that say who would play such a move.
//!
//! A move is one of the judge's lines, or else falls into a class of loss. Every chooser has a
//! conditional logit over those few outcomes, so two choosers' probabilities make a likelihood ratio.

use kempelen::{Side, Strength, analysis::damped};
use kempelen_engine::{Judgement, Line};
use kempelen_games::{Pool, Speed};
use kempelen_model::Policy;
use ndarray::Array2;
use shakmaty::{Chess, Position, uci::UciMove};

/// In damped centipawns: where each class of loss ends, and a typical loss within it.
const CLASSES: [(f32, f32); 6] =
    [(5.0, 0.0), (20.0, 12.0), (45.0, 32.0), (90.0, 65.0), (180.0, 130.0), (f32::MAX, 300.0)];
const CONTEXT: usize = 6;
const OF_A_LINE: usize = 4 * CONTEXT + 9;
const OF_A_CLASS: usize = CLASSES.len() + 2 * (CONTEXT + 3) + 9;
pub(crate) const FEATURES: usize = OF_A_LINE + OF_A_CLASS;

/// One position, as the judge and the model without an engine see it.
#[derive(Clone, Copy)]
pub(crate) struct Outcomes<'a> {
    pub side: Side<'a>,
    pub strength: Strength,
    pub position: &'a Chess,
    pub judgement: &'a Judgement,
    pub policy: &'a Policy,
}

impl Outcomes<'_> {
    /// The row of a move's outcome; `None` if the judge has not valued it.
    pub fn of(self, uci: UciMove) -> Option<usize> {
        let Judgement { lines, others, .. } = self.judgement;
        lines.iter().position(|line| line.first == uci).or_else(|| {
            let loss = self.loss(others.iter().find(|line| line.first == uci)?);
            Some(lines.len() + CLASSES.iter().position(|&(end, _)| loss < end)?)
        })
    }

    /// A row for each outcome, of numbers of about unit size.
    pub fn features(self) -> Array2<f32> {
        let (lines, context) = (&self.judgement.lines, self.context());
        let classes = if self.policy.moves().len() > lines.len() { CLASSES.len() } else { 0 };
        let people =
            [-600.0, 0.0, 600.0].map(|step| self.policy.probabilities(self.strength + step));
        let entropy = -people[1].iter().map(|share| share * share.ln()).sum::<f32>();
        let mut rows = Array2::zeros((lines.len() + classes, FEATURES));
        let mut put = |row: usize, start: usize, values: Vec<f32>| {
            rows.row_mut(row).into_iter().skip(start).zip(values).for_each(|(cell, x)| *cell = x);
        };

        // What is left of people's probability, and of the model's guess at an engine's.
        let mut rest = [1.0_f32; 2];
        for (rank, line) in lines.iter().enumerate() {
            let place = self.place(line.first);
            let ([weaker, own, stronger], guess) =
                (people.each_ref().map(|all| all[place]), self.policy.engine()[place]);
            rest = [rest[0] - own, rest[1] - guess];
            let [fine, coarse] = [10.0, 60.0].map(|unit| (self.loss(line) / unit).asinh());
            let crossed = [log(own), fine, coarse, (rank == 0).into()]
                .map(|value| context.map(|term| term * value));
            let plain = [
                (rank == 1).into(),
                (rank == 2).into(),
                log(own).powi(2) / 4.0,
                log(own) * coarse,
                own,
                log(guess),
                (stronger / weaker).ln() / 2.0,
                self.steadiness(line, 4),
                self.steadiness(line, usize::MAX),
            ];
            put(rank, 0, [crossed.as_flattened(), &plain].concat());
        }

        // No other move should lose less than the last line does.
        let least = self.loss(&lines[lines.len() - 1]);
        let ([_, rise, _, _, lead, _], gap) = (context, (least / 30.0).asinh());
        let given = [&context[1..], &[log(rest[0]), log(rest[1]), gap, entropy - 1.5]].concat();
        for (class, &(_, loss)) in CLASSES.iter().enumerate().take(classes) {
            let size = (class as f32 - 2.5) / 2.0;
            let beyond = (loss / 15.0).asinh() - (least / 15.0).asinh();
            let which = (0..CLASSES.len()).map(|other| f32::from(other == class));
            let crossed = given.iter().flat_map(|&term| [term, term * size]);
            let plain = [
                beyond.min(0.0),
                beyond.min(0.0).powi(2) / 2.0,
                beyond.max(0.0).powi(2) / 2.0,
                size * size * rise,
                size * size * lead,
                size * size * gap,
                size * damped(self.judgement.best().score) / 200.0,
                rise * log(rest[0]),
                rise * gap,
            ];
            put(lines.len() + class, OF_A_LINE, which.chain(crossed).chain(plain).collect());
        }
        rows
    }

    /// The place of a move among the policy's.
    pub fn place(self, uci: UciMove) -> usize {
        let m = uci.to_move(self.position).ok();
        self.policy.moves().iter().position(|&own| Some(own) == m).expect("judged moves are legal")
    }

    /// The share of so many last depths at which a line was the judge's choice.
    fn steadiness(self, line: &Line, depths: usize) -> f32 {
        let last = self.judgement.choices.iter().rev().take(depths);
        last.clone().filter(|&&choice| choice == line.first).count() as f32 / last.len() as f32
    }

    fn loss(self, line: &Line) -> f32 {
        (damped(self.judgement.best().score) - damped(line.score)).max(0.0)
    }

    fn context(self) -> [f32; CONTEXT] {
        let game = self.side.0;
        [
            1.0,
            (self.strength.0 as f32 - 2000.0) / 500.0,
            f32::from(game.pool.value == Pool::Fide) - 0.5,
            f32::from(Speed::Classical as u8 - game.speed.value as u8) / 2.0,
            damped(self.judgement.best().score).abs() / 200.0,
            (self.position.board().occupied().count() as f32 - 20.0) / 10.0,
        ]
    }
}

fn log(share: f32) -> f32 {
    share.max(1e-4).ln() / 2.0
}
