//! The mixture's rivals: several tests, each with an equal share of the false alarms.

use std::collections::BTreeMap;

use kempelen::{curve::log_sum, screen::STYLES};

/// From a style's name, that of the test which it is part of.
type TestOf = fn(&str) -> &str;

pub(super) const SPLITS: [(&str, TestOf); 2] = [
    ("a test for each style", |style| style),
    ("two tests: too good, and unlike a person", |style| match style {
        "fewer errors" | "a stronger player" => "too good",
        _ => "unlike a person",
    }),
];
/// Each test's tail is taken to be exponential, through the scores that these shares of real players pass.
const TAIL: [f64; 2] = [0.1, 0.015];

/// Each test's places among the styles, and its two scores of the [`TAIL`].
pub(super) struct SplitTest(Vec<(Vec<usize>, [f64; 2])>);

impl SplitTest {
    /// To each real player's log Bayes factors of the styles.
    pub fn fit(test_of: TestOf, honest: &[&[f64]]) -> SplitTest {
        let mut tests = BTreeMap::<_, Vec<_>>::new();
        for (place, style) in STYLES.iter().enumerate() {
            tests.entry(test_of(style.name)).or_default().push(place);
        }
        let each = tests.into_values().map(|places| {
            let mut scores = Vec::from_iter(honest.iter().map(|own| score(&places, own)));
            scores.sort_by(|a, b| b.total_cmp(a));
            let passed = |share| scores.get((share * scores.len() as f64) as usize).copied();
            (places, TAIL.map(|share| passed(share).unwrap_or_default()))
        });
        SplitTest(each.collect())
    }

    /// It rises as the smallest of the tests' p-values falls.
    pub fn statistic(&self, styles: &[f64]) -> f64 {
        let each = self.0.iter();
        each.map(|(places, [low, high])| (score(places, styles) - low) / (high - low))
            .fold(f64::MIN, f64::max)
    }
}

fn score(places: &[usize], styles: &[f64]) -> f64 {
    log_sum(&Vec::from_iter(places.iter().map(|&place| styles[place])))
}

#[cfg(test)]
mod tests {
    use std::array;

    use super::*;

    #[test]
    fn a_style_that_honest_players_seldom_show_needs_a_lower_score() {
        let spread = |place| if place == 0 { 1.0 } else { 10.0 };
        let player = |rank| array::from_fn(|place| spread(place) * f64::from(rank) / 200.0);
        let honest: Vec<[f64; STYLES.len()]> = (0..200).map(player).collect();
        let test = SplitTest::fit(SPLITS[0].1, &Vec::from_iter(honest.iter().map(|own| &own[..])));
        let only = |place, score| {
            test.statistic(&array::from_fn::<_, { STYLES.len() }, _>(|own| {
                if own == place { score } else { 0.0 }
            }))
        };
        assert!(only(0, 2.0) > 1.0 && only(1, 2.0) < 0.0);
        assert!((only(0, 2.0) - only(1, 20.0)).abs() < 1e-9);
    }

    #[test]
    fn the_second_split_names_styles_that_exist() {
        assert_eq!(STYLES.iter().filter(|own| SPLITS[1].1(own.name) == "too good").count(), 2);
    }
}
