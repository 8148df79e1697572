use std::{collections::BTreeMap, fmt};

use kempelen_games::Speed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy)]
pub(super) struct BinPrediction {
    pub player: usize,
    pub speed: Speed,
    pub truth: u8,
    pub prediction: u8,
}

impl BinPrediction {
    pub fn is_right(&self) -> bool {
        self.prediction == self.truth
    }
}

/// In percent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BinAccuracy {
    pub samples: usize,
    pub accuracy: f32,
    /// Half the width of the 95% interval.
    pub margin: f32,
    /// The accuracy of always guessing the commonest class.
    pub baseline: f32,
}

/// How a trial went. The journal stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TrialOutcome {
    pub score: BinAccuracy,
    pub by_speed: BTreeMap<Speed, BinAccuracy>,
    /// By true class, then by predicted class.
    pub confusion: Vec<Vec<usize>>,
    /// The points of accuracy that each feature adds, if that was measured.
    pub importance: Vec<f32>,
}

impl TrialOutcome {
    pub fn of(
        predictions: &[BinPrediction],
        classes: usize,
        hits_lost: &[f64],
    ) -> Option<TrialOutcome> {
        let mut confusion = vec![vec![0; classes]; classes];
        predictions
            .iter()
            .for_each(|g| confusion[usize::from(g.truth)][usize::from(g.prediction)] += 1);
        let at = |speed| {
            Some((speed, BinAccuracy::of(predictions.iter().filter(|g| g.speed == speed))?))
        };
        Some(TrialOutcome {
            score: BinAccuracy::of(predictions.iter())?,
            by_speed: Speed::ALL.into_iter().filter_map(at).collect(),
            confusion,
            importance: hits_lost
                .iter()
                .map(|lost| (100.0 * lost / predictions.len() as f64) as f32)
                .collect(),
        })
    }
}

impl BinAccuracy {
    /// One player's samples are alike, so the interval takes players as its independent units.
    fn of<'a>(predictions: impl Iterator<Item = &'a BinPrediction>) -> Option<BinAccuracy> {
        let (mut players, mut classes) =
            (BTreeMap::<_, [f64; 2]>::new(), BTreeMap::<_, usize>::new());
        for prediction in predictions {
            let [hits, tries] = players.entry(prediction.player).or_default();
            (*hits, *tries) = (*hits + f64::from(u8::from(prediction.is_right())), *tries + 1.0);
            *classes.entry(prediction.truth).or_default() += 1;
        }
        let (samples, units) = (classes.values().sum::<usize>(), players.len() as f64);
        let accuracy = players.values().map(|[hits, _]| hits).sum::<f64>() / samples as f64;
        let squares: f64 =
            players.values().map(|[hits, tries]| (hits - accuracy * tries).powi(2)).sum();
        let percent = |count: f64| (100.0 * count / samples as f64) as f32;
        (players.len() > 1).then(|| BinAccuracy {
            samples,
            accuracy: (100.0 * accuracy) as f32,
            margin: percent(1.96 * (squares * units / (units - 1.0)).sqrt()),
            baseline: percent(classes.into_values().max().unwrap_or(0) as f64),
        })
    }
}

impl fmt::Display for BinAccuracy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1} ± {:.1}", self.accuracy, self.margin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeating_a_players_samples_does_not_narrow_the_interval() {
        let score = |copies: usize| {
            let prediction = |n: usize| BinPrediction {
                player: n % 100,
                speed: Speed::Blitz,
                truth: u8::from(n.is_multiple_of(4)),
                prediction: (n % 2) as u8,
            };
            TrialOutcome::of(&(0..100 * copies).map(prediction).collect::<Vec<_>>(), 2, &[])
                .unwrap()
                .score
        };
        // 1.96 times the root of 0.25 times 0.75 over 99.
        assert_eq!([score(1), score(50)].map(|score| score.to_string()), ["25.0 ± 8.5"; 2]);
        assert_eq!(score(1).baseline, 75.0);
    }
}
