//! Whether a count of lapses sets a player apart from their band.

use serde::Serialize;

use crate::{curve::Curve, curve::Strength};

/// A player's band reaches this far either side of their strength.
pub(super) const HALF_BAND: f64 = 100.0;
/// Standard deviations that a claim needs: enough for all the habits to be tested at once.
pub(super) const PROOF: f64 = 2.5;
/// A claim names no rating further than this from the player's own.
const FURTHEST: usize = 500;
/// With fewer lapses than this, both made and expected, the games hardly test a habit.
const FEWEST_LAPSES: f64 = 3.0;

/// Where a habit stands among the rating bands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Standing {
    /// The games hold too little of it.
    TooFew,
    /// Chance could explain any difference from the player's own band.
    Undecided,
    /// In these positions stronger players lapse no less, so the count points to no band.
    AlikeInAllBands,
    /// Typical of a lower band.
    Lower,
    /// Typical of a higher band.
    Higher,
}

/// The standing, and for a claim the strength that the habit is shown to lie beyond.
///
/// Counts vary between games as Poisson counts do, or less. Beside that, the expectation may be
/// off by the share `doubt`.
pub(super) fn judge(
    lapses: usize,
    expected: &Curve,
    strength: Strength,
    doubt: f64,
) -> (Standing, Option<Strength>) {
    let surprise = |strength: Strength| {
        let expected = expected.at(strength);
        // On the scale of square roots, a count is close to normal even when it is small.
        let root = |count: f64| 2.0 * (count + 0.375).sqrt();
        (root(lapses as f64) - root(expected)) / (1.0 + doubt * doubt * expected).sqrt()
    };
    // Where stronger players lapse no less, a count says nothing about bands.
    let tells_bands_apart = expected.at(strength - 300.0) >= 1.1 * expected.at(strength + 300.0);
    let furthest_ruled_out = |direction: f64| {
        let steps = (HALF_BAND as usize..=FURTHEST).step_by(100);
        let strengths = steps.map(|step| strength + direction * step as f64);
        strengths
            .take_while(|&other| tells_bands_apart && -direction * surprise(other) > PROOF)
            .last()
    };
    match (furthest_ruled_out(-1.0), furthest_ruled_out(1.0)) {
        (Some(bound), _) => (Standing::Lower, Some(bound)),
        (_, Some(bound)) => (Standing::Higher, Some(bound)),
        _ if expected.at(strength).max(lapses as f64) < FEWEST_LAPSES => (Standing::TooFew, None),
        _ if !tells_bands_apart => (Standing::AlikeInAllBands, None),
        _ => (Standing::Undecided, None),
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    /// `usual` lapses at 1500, and half as many for each 500 points more.
    const USUAL: Strength = Strength(1500.0);

    fn falling(usual: f64) -> Curve {
        Curve::of(|strength| usual * 0.5_f64.powf((strength - 1500.0) / 500.0))
    }

    #[test]
    fn the_same_excess_is_a_claim_only_from_enough_games() {
        assert_eq!(judge(2, &falling(1.0), USUAL, 0.1), (Standing::TooFew, None));
        assert_eq!(judge(10, &falling(5.0), USUAL, 0.1), (Standing::Undecided, None));
        assert_eq!(
            judge(200, &falling(100.0), USUAL, 0.1),
            (Standing::Lower, Some(Strength(1300.0)))
        );
        assert_eq!(
            judge(50, &falling(100.0), USUAL, 0.1),
            (Standing::Higher, Some(Strength(1600.0)))
        );
    }

    #[test]
    fn a_habit_that_all_bands_share_gets_no_claim() {
        assert_eq!(
            judge(500, &Curve::of(|_| 100.0), USUAL, 0.1),
            (Standing::AlikeInAllBands, None)
        );
    }

    #[test]
    fn players_true_to_their_band_rarely_get_a_claim() {
        let mut random = StdRng::seed_from_u64(1);
        for usual in [0.5, 3.0, 20.0, 100.0] {
            let claims = (0..1000).filter(|_| {
                let lapses = (0..1000).filter(|_| random.random_bool(usual / 1000.0)).count();
                judge(lapses, &falling(usual), USUAL, 0.1).1.is_some()
            });
            assert!(claims.count() <= 15, "{usual}");
        }
    }
}
