//! What the judge can make of a move, and the numbers that say who would play such a move.
//!
//! A move is one of the judge's lines, or else falls into a class of loss. Without an engine, the
//! model's guess at an engine's move stands in for the judge.

use kempelen_engine::Score;
use kempelen_games::{Game, Pool, Speed};
use kempelen_model::{
    Policy, Scale, Situation, Strength,
    net::{Matrix, entropy},
};
use shakmaty::{Move, Position};

use super::{judge::BUDGETS, judged::Judged};

/// The most that a position has.
pub const LINES: usize = BUDGETS[0].lines as usize;
/// In damped centipawns: where each class of loss ends, and a typical loss within it.
const CLASSES: [(f32, f32); 6] =
    [(5.0, 0.0), (20.0, 12.0), (45.0, 32.0), (90.0, 65.0), (180.0, 130.0), (f32::MAX, 300.0)];
/// Without an engine, the loss that stands for one unit of a move's log odds against the likeliest.
const GUESSED_LOSS: f32 = 25.0;
/// The loss in expected score from which a move is a blunder.
pub(crate) const BLUNDER: f32 = 0.15;
/// In damped centipawns: the loss that has even odds of counting as a large blunder, and the power
/// by which those odds grow. A sharp limit would miss a helper who draws it elsewhere.
const LARGE_BLUNDER: (f32, i32) = (170.0, 4);
/// One move adds no more centipawns to a mean loss, or a single blunder would decide it.
const GREATEST_LOSS: i16 = 300;
/// People's probabilities are read at these strengths.
const PEOPLE: [f64; 3] = [1200.0, 1900.0, 2600.0];

const OF_AN_OUTCOME: usize = LINES + CLASSES.len() + 15;
const OF_A_POSITION: usize = 22;
pub(super) const FEATURES: usize = OF_AN_OUTCOME + OF_A_POSITION;

/// One position whose move counts. Its outcomes are its lines, and then any classes.
pub struct Outcomes<'a> {
    pub game: &'a Game,
    /// The place of its move in the game, from 0.
    pub ply: usize,
    pub situation: &'a Situation,
    /// The model's, without an engine.
    pub policy: &'a Policy,
    pub judged: Option<&'a Judged>,
    /// Places among the policy's moves, the best first.
    lines: Vec<usize>,
    /// Of each move that has a value.
    losses: Vec<Option<f32>>,
}

impl<'a> Outcomes<'a> {
    pub fn new(
        (game, ply): (&'a Game, usize),
        (situation, policy): (&'a Situation, &'a Policy),
        judged: Option<&'a Judged>,
    ) -> Outcomes<'a> {
        let (mode, guesses) = (situation.position().castles().mode(), policy.engine());
        let names = Vec::from_iter(policy.moves().iter().map(|m| m.to_uci(mode)));
        let (lines, losses) = if let Some(Judged { judgement: own, .. }) = judged {
            let place = |uci| names.iter().position(|&name| name == uci);
            let loss = |&uci| Some((damped(own.best().score) - damped(own.value(uci)?)).max(0.0));
            let lines = own.lines.iter().take(LINES).filter_map(|line| place(line.first));
            (lines.collect(), names.iter().map(loss).collect())
        } else {
            let mut lines = Vec::from_iter(0..names.len());
            lines.sort_by(|&a, &b| guesses[b].total_cmp(&guesses[a]));
            lines.truncate(LINES);
            let loss = |guess: &f32| Some(GUESSED_LOSS * (guesses[lines[0]] / guess).ln());
            let losses = guesses.iter().map(loss).collect();
            (lines, losses)
        };
        Outcomes { game, ply, situation, policy, judged, lines, losses }
    }

    /// Names the constants that shape an outcome.
    pub(super) fn method() -> String {
        format!("{:?}", (CLASSES, GUESSED_LOSS, BLUNDER, LARGE_BLUNDER, GREATEST_LOSS, PEOPLE))
    }

    /// `None` if the judge has not valued the move.
    pub fn of(&self, m: Move) -> Option<usize> {
        self.at(self.place(m))
    }

    pub fn played(&self) -> usize {
        self.of(self.game.moves[self.ply]).expect("the judge values the move played")
    }

    /// The place of a legal move among the policy's.
    pub fn place(&self, m: Move) -> usize {
        self.policy.moves().iter().position(|&own| own == m).expect("the move is legal")
    }

    /// An outcome's place among the lines, if it is one.
    pub(super) fn rank(&self, outcome: usize) -> Option<usize> {
        (outcome < self.lines.len()).then_some(outcome)
    }

    pub fn is_blunder(&self, outcome: usize) -> bool {
        self.best().expected() - self.value(outcome).expected() >= BLUNDER
    }

    /// The probability that an outcome counts as a large blunder.
    pub(super) fn large_blunder(&self, outcome: usize) -> f32 {
        let odds = (self.loss(outcome) / LARGE_BLUNDER.0).powi(LARGE_BLUNDER.1);
        odds / (1.0 + odds)
    }

    /// What an outcome typically gives away, up to the greatest loss that counts.
    pub fn centipawn_loss(&self, outcome: usize) -> f32 {
        self.shortfall(self.value(outcome))
    }

    /// The same in expected score.
    pub fn expected_loss(&self, outcome: usize) -> f32 {
        let left = self.best().centipawns() - self.centipawn_loss(outcome) as i16;
        self.best().expected() - Score::Centipawns(left).expected()
    }

    pub(super) fn shortfall(&self, value: Score) -> f32 {
        (self.best().centipawns() - value.centipawns()).clamp(0, GREATEST_LOSS).into()
    }

    /// A row for each outcome, of numbers of about unit size.
    pub fn features(&self) -> Matrix {
        let [weak, usual, strong] = PEOPLE.map(|own| self.policy.probabilities(Strength(own)));
        let (lines, engine) = (self.lines.len(), self.policy.engine());
        let people = self.judged.map_or(&usual, |own| &own.people);
        let count = lines + if engine.len() > lines { CLASSES.len() } else { 0 };
        // The judge may put an unlisted move in any class, so each class has them all.
        let (mut shares, mut rest) = (vec![[0.0; 5]; count], [0.0; 3]);
        for place in 0..engine.len() {
            let is_listed = self.lines.contains(&place);
            let known = self.at(place).filter(|_| is_listed || self.judged.is_none());
            for sums in &mut shares[known.map_or(lines..count, |own| own..own + 1)] {
                let own = [weak[place], usual[place], strong[place], engine[place], people[place]];
                sums.iter_mut().zip(own).for_each(|(sum, share)| *sum += share);
            }
            if !is_listed {
                let own = [usual[place], people[place], people[place] * log(engine[place])];
                rest.iter_mut().zip(own).for_each(|(sum, more)| *sum += more);
            }
        }
        // The last tells whether the moves outside the lines that tempt people look sound.
        let [usual_rest, rest, soundness] = rest;

        let (game, position) = (self.game, self.situation.position());
        let least = (0..lines).map(|line| self.loss(line)).fold(0.0, f32::max);
        let lead = damped(self.best()) / 200.0;
        let common: [f32; OF_A_POSITION] = [
            (self.loss(1) / 30.0).asinh(),
            (least / 30.0).asinh(),
            log(shares[0][1]),
            log(shares[0][3]),
            log(usual_rest),
            entropy(&usual) - 1.5,
            lead,
            lead.abs(),
            self.steadiness(0, 4),
            (position.board().occupied().count() as f32 - 20.0) / 10.0,
            (engine.len() as f32).ln() - 3.0,
            (2.0 * position.fullmoves().get().min(100) as f32).ln() - 3.7,
            f32::from(game.pool.value == Pool::Fide) - 0.5,
            f32::from(Scale::of(game) == Scale::EarlyLichess),
            f32::from(Scale::of(game).as_learned() == Scale::ChessCom),
            f32::from(Speed::Classical as u8 - game.speed.value as u8) / 2.0,
            f32::from(self.judged.is_some_and(|own| own.budget == BUDGETS[1])),
            log(shares[0][4]),
            log(rest),
            rest,
            soundness / rest.max(f32::MIN_POSITIVE) + 2.0,
            entropy(people) - 1.5,
        ];
        let row = |(outcome, &[weak, usual, strong, engine, people]): (usize, &[f32; 5])| {
            let m = self.lines.get(outcome).map(|&place| self.policy.moves()[place]);
            let (loss, rank) = (self.loss(outcome), |at| position.turn().relative_rank(at));
            let kind = if outcome < lines { outcome } else { outcome - lines + LINES };
            let own: [f32; OF_AN_OUTCOME - LINES - CLASSES.len()] = [
                log(usual),
                log(strong) - log(weak),
                log(engine),
                usual,
                m.map_or(0.0, |_| log(usual)),
                (loss / 10.0).asinh() / 2.0,
                (loss / 60.0).asinh(),
                ((loss / 15.0).asinh() - (least / 15.0).asinh()).min(0.0),
                self.steadiness(outcome, 4),
                self.steadiness(outcome, usize::MAX),
                m.is_some_and(|m| m.is_capture()).into(),
                m.is_some_and(|m| m.from().map(|at| rank(at.rank())) > Some(rank(m.to().rank())))
                    .into(),
                log(people),
                people,
                m.map_or(0.0, |_| log(people)),
            ];
            let kinds = (0..LINES + CLASSES.len()).map(move |other| f32::from(other == kind));
            kinds.chain(own).chain(common)
        };
        let values = shares.iter().enumerate().flat_map(row).collect();
        Matrix::from_shape_vec((count, FEATURES), values).expect("the rows are whole")
    }

    fn at(&self, place: usize) -> Option<usize> {
        self.lines.iter().position(|&line| line == place).or_else(|| {
            let loss = self.losses[place]?;
            Some(self.lines.len() + CLASSES.iter().position(|&(end, _)| loss < end)?)
        })
    }

    /// Without an engine, the material tells who leads.
    fn best(&self) -> Score {
        let material = || Score::Centipawns(100 * self.situation.material_lead() as i16);
        self.judged.map_or_else(material, |own| own.judgement.best().score)
    }

    fn loss(&self, outcome: usize) -> f32 {
        match self.lines.get(outcome) {
            Some(&place) => self.losses[place].expect("a line has a value"),
            None => CLASSES[outcome - self.lines.len()].1,
        }
    }

    fn value(&self, outcome: usize) -> Score {
        let value = ((damped(self.best()) - self.loss(outcome)) / 200.0).sinh();
        Score::Centipawns((200.0 * value).round() as i16)
    }

    /// The share of so many last depths at which an outcome was the judge's choice.
    fn steadiness(&self, outcome: usize, depths: usize) -> f32 {
        let Some((Judged { judgement: own, .. }, line)) = self.judged.zip(self.rank(outcome))
        else {
            return 0.0;
        };
        let last = own.choices.iter().rev().take(depths);
        let agreeing = last.clone().filter(|&&choice| choice == own.lines[line].first);
        agreeing.count() as f32 / last.len() as f32
    }
}

/// Centipawns that count for less the more one side leads.
fn damped(score: Score) -> f32 {
    200.0 * (f32::from(score.centipawns()) / 200.0).asinh()
}

fn log(share: f32) -> f32 {
    share.max(1e-4).ln() / 2.0
}
