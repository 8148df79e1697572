//! One classifier on one task, by cross-validation.

use std::fmt;

use kempelen::Progress;
use kempelen_learn::{Classifier, FeatureVector, LabelledPoint, Method, WIDTH};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{
    Study,
    bins::Bins,
    folds::{FOLDS, FoldSplit, Protocol},
    outcome::{BinPrediction, TrialOutcome},
    sample::{SideSample, averaged},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    AllBins,
    /// Tells this range of the lower five bins, counted from 1, from its mirror image above.
    Apart(u8, u8),
}

impl Task {
    pub const EXTREMES: Task = Task::Apart(1, 1);

    pub fn class(self, bin: u8) -> Option<u8> {
        let Task::Apart(first, last) = self else { return Some(bin) };
        [bin + 1, Study::BINS as u8 - bin]
            .iter()
            .position(|n| (first..=last).contains(n))
            .map(|side| side as u8)
    }

    fn classes(self, bins: &Bins) -> usize {
        if self == Task::AllBins { bins.count() } else { 2 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub method: Method,
    pub task: Task,
    pub protocol: Protocol,
    /// Games of one player that a sample averages.
    pub games: usize,
    pub folds: usize,
    /// Whether to measure each feature's permutation importance too.
    pub permute: bool,
}

impl Trial {
    pub fn new(method: Method, task: Task, protocol: Protocol) -> Trial {
        Trial { method, task, protocol, games: 1, folds: FOLDS, permute: false }
    }

    /// `None` if there are too few samples.
    pub fn run(&self, study: &Study, progress: &dyn Progress) -> Option<TrialOutcome> {
        // Means of ratings lie closer together, so they need bins of their own to stay equal.
        let ratings =
            || averaged(study.samples.iter().copied(), self.games).into_iter().map(|s| s.rating);
        let bins = if self.games == 1 {
            study.bins.clone()
        } else {
            Bins::cut(ratings(), study.bins.count(), FOLDS / 2)?
        };
        progress.begin(&self.to_string(), self.folds as u64);
        let (mut predictions, mut drops) = (Vec::new(), [0.0; WIDTH]);
        for fold in 0..self.folds {
            let FoldSplit { train, test } =
                self.protocol.fold(&study.samples, self.games, fold, self.folds);
            let classifier = self.fit(&train, &bins)?;
            let tested = self.predictions(&classifier, &test, &bins);
            if self.permute {
                let fold_drops = hits_lost(&classifier, &self.examples(&test, &bins), &tested);
                drops.iter_mut().zip(fold_drops).for_each(|(sum, drop)| *sum += drop);
            }
            predictions.extend(tested);
            progress.advance(1);
        }
        TrialOutcome::of(
            &predictions,
            self.task.classes(&bins),
            if self.permute { &drops } else { &[] },
        )
    }

    /// Trains on one study and tests on another, each in its own bins.
    pub fn transfer(&self, from: &Study, to: &Study) -> Option<TrialOutcome> {
        let predictions =
            self.predictions(&self.fit(&from.samples, &from.bins)?, &to.samples, &to.bins);
        TrialOutcome::of(&predictions, self.task.classes(&to.bins), &[])
    }

    fn examples(&self, samples: &[SideSample], bins: &Bins) -> Vec<LabelledPoint> {
        let example = |s: &SideSample| {
            Some(LabelledPoint { point: s.point, class: self.task.class(bins.of(s.rating))? })
        };
        samples.iter().filter_map(example).collect()
    }

    fn fit(&self, samples: &[SideSample], bins: &Bins) -> Option<Classifier> {
        let (examples, classes) = (self.examples(samples, bins), self.task.classes(bins));
        (examples.len() >= 2 * classes).then(|| self.method.fit(&examples, classes))
    }

    fn predictions(
        &self,
        classifier: &Classifier,
        samples: &[SideSample],
        bins: &Bins,
    ) -> Vec<BinPrediction> {
        let in_task: Vec<_> =
            samples.iter().filter_map(|s| Some((s, self.task.class(bins.of(s.rating))?))).collect();
        let points: Vec<_> = in_task.iter().map(|(sample, _)| sample.point).collect();
        let prediction = |((sample, truth), prediction): ((&SideSample, u8), u8)| BinPrediction {
            player: sample.player,
            speed: sample.speed,
            truth,
            prediction,
        };
        in_task.into_iter().zip(classifier.classify(&points)).map(prediction).collect()
    }
}

/// How many right predictions are lost when one feature's values are shuffled among the examples.
fn hits_lost(
    classifier: &Classifier,
    examples: &[LabelledPoint],
    predictions: &[BinPrediction],
) -> [f64; WIDTH] {
    let hits = predictions.iter().filter(|prediction| prediction.is_right()).count();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    std::array::from_fn(|feature| {
        let mut values: Vec<_> = examples.iter().map(|example| example.point[feature]).collect();
        values.shuffle(&mut random);
        let mut points: Vec<FeatureVector> = examples.iter().map(|example| example.point).collect();
        points.iter_mut().zip(values).for_each(|(point, value)| point[feature] = value);
        let left = classifier
            .classify(&points)
            .into_iter()
            .zip(examples)
            .filter(|(prediction, e)| *prediction == e.class);
        hits as f64 - left.count() as f64
    })
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Task::AllBins => f.write_str("ten bins"),
            Task::Apart(first, last) if first == last => write!(f, "{first} v {}", 11 - first),
            Task::Apart(first, last) => write!(f, "{first}-{last} v {}-{}", 11 - last, 11 - first),
        }
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Trial { method, task, games, folds, .. } = self;
        let permuted = if self.permute { ", permuted" } else { "" };
        write!(
            f,
            "{task} from {games}, {} in {folds} folds{permuted}; {method}",
            self.protocol.name()
        )
    }
}

#[cfg(test)]
mod tests {
    use kempelen_games::{Pool, Speed};
    use kempelen_learn::ForestSettings;
    use rand::RngExt;

    use super::*;

    /// 100 players with 20 games each, whose feature 4 is all that varies.
    fn study(feature: impl Fn(usize, &mut Xoshiro256PlusPlus) -> f32) -> Study {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let sample = |n: usize| {
            let (player, mut point) = (n % 100, [0.0; WIDTH]);
            point[4] = feature(player, &mut random);
            SideSample {
                point,
                rating: 1000.0 + player as f32,
                player,
                opponent: 100,
                speed: Speed::Blitz,
            }
        };
        let samples: Vec<_> = (0..2000).map(sample).collect();
        let bins = Bins::cut(samples.iter().map(|sample| sample.rating), 10, 1).unwrap();
        Study { samples, bins, pool: Pool::Lichess, ids: Default::default() }
    }

    fn trial(task: Task, protocol: Protocol) -> Trial {
        Trial::new(
            Method::Forest(ForestSettings { trees: 10, ..ForestSettings::default() }),
            task,
            protocol,
        )
    }

    #[test]
    fn tasks_pair_bins_with_their_mirror_images() {
        let classes: Vec<_> = (0..10).map(|bin| Task::Apart(3, 5).class(bin)).collect();
        assert_eq!(classes, [&[None; 2][..], &[Some(0); 3], &[Some(1); 3], &[None; 2]].concat());
        assert_eq!(
            [Task::Apart(3, 5), Task::EXTREMES].map(|task| task.to_string()),
            ["3-5 v 6-8", "1 v 10"]
        );
    }

    #[test]
    fn only_the_papers_protocol_rewards_recognising_a_player() {
        let signatures = study(|player, _| (player % 10 * 2 + player / 50) as f32);
        let [papers, disjoint] = Protocol::BOTH
            .map(|protocol| trial(Task::EXTREMES, protocol).run(&signatures, &()).unwrap());
        assert!(
            papers.score.accuracy > 99.0 && disjoint.score.accuracy < papers.score.accuracy - 10.0
        );
        assert_eq!(papers.score.samples, 400);
    }

    #[test]
    fn more_games_help_and_importance_finds_the_feature() {
        let noisy = study(|player, random| player as f32 + random.random_range(0.0..150.0));
        let one = Trial { permute: true, ..trial(Task::Apart(1, 5), Protocol::PlayerDisjoint) };
        let (one, ten) =
            (one.run(&noisy, &()).unwrap(), Trial { games: 10, ..one }.run(&noisy, &()).unwrap());
        assert!(ten.score.accuracy > one.score.accuracy + 10.0);
        assert!(one.importance.iter().enumerate().all(|(f, &drop)| if f == 4 {
            drop > 5.0
        } else {
            drop == 0.0
        }));
    }
}
