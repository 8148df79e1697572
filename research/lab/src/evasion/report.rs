//! The curve of gain against detection, as a table and a plot.

use std::array;

use anyhow::Result;
use kempelen::curve::Strength;
use plotters::prelude::*;

use super::{generator::Tilt, trial::LENGTHS};
use crate::{
    markdown::table,
    play::MatchScore,
    plot::{COLOURS, GRID, TEXT, WIDTH, legend, svg},
};

/// The rating points at which detection is measured.
pub(super) const GAINS: [f64; 8] = [0.0, 200.0, 300.0, 400.0, 500.0, 600.0, 750.0, 950.0];
/// A generator is unseen while it is flagged less often than this.
const SELDOM: f64 = 0.2;
/// Each has one more style than the last, from the generator that did best against that.
const SCREENS: [&str; 4] = [
    "the screen without the two styles that it has from generators",
    "the screen with the style of fewer errors",
    "**the screen**, which adds the style of a stronger player",
    "the screen with the best generator against that as one more style",
];
const SHIPPED: usize = 2;
const STARTS: [&str; Tilt::STARTS.len()] =
    ["the screen, against the plain tilt alone", "the screen, against a stronger person alone"];

/// The share of records that is flagged, at each of the [`GAINS`].
type Shares = [f64; GAINS.len()];

/// How often one screen flags each generator, at each of the [`GAINS`] and the [`LENGTHS`]. The
/// [starts](Tilt::STARTS) come first.
pub(super) struct Detection(pub Vec<(Tilt, [[f64; LENGTHS.len()]; GAINS.len()])>);

pub(super) struct AtRating {
    pub rating: Strength,
    pub by_loss: Shares,
    /// For each of the [`SCREENS`].
    pub rounds: [Detection; SCREENS.len()],
    /// Of the generator that does best against the shipped screen, at its unseen gain in a short
    /// record. Its opponent is stronger by that gain.
    pub score: MatchScore,
}

pub struct Evasion(pub(super) Vec<AtRating>);

impl Detection {
    /// Of the generator and at the length with these places.
    fn of(&self, generator: usize, length: usize) -> Shares {
        self.0[generator].1.map(|own| own[length])
    }

    /// Of whichever generator is flagged least.
    fn shares(&self, length: usize) -> Shares {
        array::from_fn(|gain| self.0.iter().map(|own| own.1[gain][length]).fold(1.0, f64::min))
    }

    pub fn unseen_gain(&self, length: usize) -> f64 {
        unseen_gain(self.shares(length))
    }

    /// The generator that gains the most in a short record.
    pub fn best(&self) -> Tilt {
        let gain = |generator| unseen_gain(self.of(generator, 0));
        let best = (0..self.0.len()).max_by(|&a, &b| gain(a).total_cmp(&gain(b)));
        self.0[best.expect("there are generators")].0
    }
}

impl Evasion {
    /// In Markdown, with a column for each rating.
    pub fn table(&self) -> String {
        let row = |name: &str, games: usize, cell: &dyn Fn(&AtRating) -> String| {
            [name.into(), games.to_string()].into_iter().chain(self.0.iter().map(cell)).collect()
        };
        let points = |gain: f64| format!("{:.0}", (gain / 10.0).round() * 10.0);
        let mut rows =
            vec![row("the loss ratio", LENGTHS[0], &|own| points(unseen_gain(own.by_loss)))];
        for (length, games) in LENGTHS.into_iter().enumerate() {
            rows.extend(SCREENS.iter().enumerate().map(|(round, name)| {
                row(name, games, &|own| points(own.rounds[round].unseen_gain(length)))
            }));
            rows.extend(STARTS.iter().enumerate().map(|(start, name)| {
                row(name, games, &|own| points(unseen_gain(own.rounds[SHIPPED].of(start, length))))
            }));
        }
        rows.push(row("the screen, with the gain measured by a match", LENGTHS[0], &|own| {
            let (MatchScore { wins, draws, losses }, (share, ends)) =
                (own.score, own.score.share());
            let lead = |share: f64| -400.0 * (1.0 / share.clamp(0.01, 0.99) - 1.0).log10();
            let [gain, low, high] = [share, ends[0], ends[1]]
                .map(|share| points(own.rounds[SHIPPED].unseen_gain(0) + lead(share)));
            format!("{gain} ({low} to {high}), from +{wins} ={draws} −{losses}")
        }));
        let ratings = self.0.iter().map(|own| format!("rated {}", own.rating.0));
        table(
            &Vec::from_iter(
                ["points gained unseen by".into(), "games".into()].into_iter().chain(ratings),
            ),
            rows,
        )
    }

    /// As SVG, with a panel for each rating.
    pub fn plot(&self) -> Result<String> {
        svg((WIDTH, 340), |area| {
            let area =
                legend(area, &["loss ratio, 10 games", "screen, 10 games", "screen, 50 games"])?;
            for (area, own) in area.split_evenly((1, self.0.len())).iter().zip(&self.0) {
                let caption = format!("rated {}", own.rating.0);
                let mut chart = (ChartBuilder::on(area).caption(caption, TEXT).margin(12))
                    .x_label_area_size(42)
                    .y_label_area_size(50)
                    .build_cartesian_2d(0.0..GAINS[GAINS.len() - 1], 0.0..100.0)?;
                (chart.configure_mesh().label_style(TEXT).max_light_lines(0).bold_line_style(GRID))
                    .x_desc("rating points gained")
                    .y_desc("flagged, %")
                    .x_labels(4)
                    .y_labels(6)
                    .x_label_formatter(&|x| format!("{x:.0}"))
                    .y_label_formatter(&|y| format!("{y:.0}"))
                    .draw()?;
                let curves =
                    [own.by_loss, own.rounds[SHIPPED].shares(0), own.rounds[SHIPPED].shares(1)];
                chart.draw_series(curves.into_iter().zip(COLOURS).map(|(shares, colour)| {
                    let points = GAINS.into_iter().zip(shares.map(|own| 100.0 * own));
                    PathElement::new(Vec::from_iter(points), colour.stroke_width(2))
                }))?;
            }
            Ok(())
        })
    }
}

/// Where the shares first reach [`SELDOM`], by a straight line between two gains.
fn unseen_gain(shares: Shares) -> f64 {
    match shares.iter().position(|&own| own >= SELDOM) {
        None => GAINS[GAINS.len() - 1],
        Some(0) => 0.0,
        Some(after) => {
            let part = (SELDOM - shares[after - 1]) / (shares[after] - shares[after - 1]);
            GAINS[after - 1] + part * (GAINS[after] - GAINS[after - 1])
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_unseen_gain_lies_where_a_fifth_is_flagged() {
        let gain = super::unseen_gain([0.0, 0.0, 0.1, 0.1, 0.1, 0.1, 0.3, 1.0]);
        assert!((gain - 675.0).abs() < 1e-6, "{gain}");
    }
}
