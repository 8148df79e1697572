//! A disguised engine: a person's probabilities, tilted towards what the judge prefers.

use kempelen::{
    analysis::{Blunder, Forecast, Helper, MoveProbabilities, Outcomes},
    curve::{Curve, Strength},
};
use kempelen_model::net::softmax;

pub(super) const FEATURES: usize = 7;

/// One outcome of a position, as a generator at some rating sees it.
pub(super) struct OutcomeOption {
    pub probabilities: MoveProbabilities,
    /// In expected score, and in centipawns.
    pub loss: [f64; 2],
    /// The log of its probability for a person of that rating.
    person: f32,
    features: [f32; FEATURES],
}

/// Its logit for an outcome is a person's, plus these weights times the outcome's features.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tilt(pub [f64; FEATURES]);

impl OutcomeOption {
    /// Each outcome of a position.
    pub fn all(forecast: &Forecast, outcomes: &Outcomes, rating: Strength) -> Vec<OutcomeOption> {
        let lead = outcomes.judged.map_or(0.5, |own| own.judgement.best().score.expected());
        let lead = 2.0 * (f64::from(lead) - 0.5).abs();
        let choice = |outcome| {
            let probabilities = forecast.of_outcome(outcome, 0);
            let (human, risk) =
                (probabilities.human(), probabilities.risk(Blunder::Any).at(rating));
            let (person, loss) = (human.at(rating), f64::from(outcomes.expected_loss(outcome)));
            let features = [
                -10.0 * loss,
                -10.0 * loss * lead,
                -30.0 * loss * risk,
                (human.at(rating + 300.0) / person).ln(),
                (human.at(rating + 800.0) / person).ln(),
                -(probabilities.helper(Helper::Engine) / person).ln() / 10.0,
                -(probabilities.helper(Helper::Disguise) / person).ln() / 10.0,
            ];
            OutcomeOption {
                probabilities,
                loss: [loss, outcomes.centipawn_loss(outcome).into()],
                person: person.ln() as f32,
                features: features.map(|own| own as f32),
            }
        };
        (0..forecast.outcomes()).map(choice).collect()
    }
}

impl Tilt {
    pub const PERSON: Tilt = Tilt([0.0; FEATURES]);
    /// By the judge's values alone, which gains the most for its divergence from a person.
    pub const PLAIN: Tilt = Tilt([0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    /// Like a person who is far stronger.
    pub const STRONGER: Tilt = Tilt([0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    /// What a generator learns from.
    pub const STARTS: [Tilt; 2] = [Tilt::PLAIN, Tilt::STRONGER];

    pub fn scaled(self, factor: f64) -> Tilt {
        Tilt(self.0.map(|weight| factor * weight))
    }

    pub fn probabilities(self, choices: &[OutcomeOption]) -> Vec<f32> {
        softmax(choices.iter().map(|own| own.person + self.tilt(own) as f32).collect())
    }

    /// The outcome at this share of the way through the probabilities.
    pub fn choose(self, choices: &[OutcomeOption], mut lot: f32) -> usize {
        let reached = self.probabilities(choices).into_iter().position(|share| {
            lot -= share;
            lot < 0.0
        });
        reached.unwrap_or(0)
    }

    /// How much likelier an outcome is if this generator tilts a person of each strength.
    pub fn ratio(self, choices: &[OutcomeOption], outcome: usize) -> Curve {
        let own = self.tilt(&choices[outcome]);
        let each = choices.iter().map(|other| {
            let weight = (self.tilt(other) - own).exp();
            other.probabilities.human().map(|share| share * weight)
        });
        each.sum::<Curve>().map(f64::recip)
    }

    fn tilt(self, choice: &OutcomeOption) -> f64 {
        self.0.iter().zip(choice.features).map(|(weight, own)| weight * f64::from(own)).sum()
    }
}
