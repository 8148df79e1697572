//! Whether the model finds the moves played, and whether its probabilities come true.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use kempelen::{
    Analyst, PlayerGames,
    predict::{Expectation, expectations},
};
use kempelen_model::Scale;
use plotters::prelude::*;
use rayon::prelude::*;

use super::{Band, percent};
use crate::{
    markdown,
    plot::{COLOURS, GRID, TEXT, WIDTH, legend, svg},
};

/// The first moves show memory more than choice.
const FIRST_PLY: usize = 10;
/// The upper ends of the ranges of probability, of which the first holds the rare moves.
const RANGES: [f32; 12] = [0.01, 0.04, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
const FEWEST_FOR_A_POINT: f64 = 100.0;

pub struct MoveFigures(BTreeMap<(Scale, Band), MoveTally>);

#[derive(Default)]
struct MoveTally {
    positions: f64,
    hits: f64,
    expected_hits: f64,
    loss: f64,
    ranges: [Range; RANGES.len()],
}

/// The legal moves whose probabilities lie in one range.
#[derive(Clone, Copy, Default)]
struct Range {
    moves: f64,
    expected: f64,
    played: f64,
}

impl MoveTally {
    fn add(&mut self, &Expectation { ref probabilities, played, top, .. }: &Expectation) {
        self.positions += 1.0;
        self.hits += f64::from(played == top);
        self.expected_hits += f64::from(probabilities[top]);
        self.loss -= f64::from(probabilities[played].ln());
        for (place, &chance) in probabilities.iter().enumerate() {
            let range =
                &mut self.ranges[RANGES[..RANGES.len() - 1].partition_point(|&end| end < chance)];
            range.moves += 1.0;
            range.expected += f64::from(chance);
            range.played += f64::from(place == played);
        }
    }
}

impl MoveFigures {
    pub fn measure(analyst: &Analyst, players: &[PlayerGames]) -> Result<MoveFigures> {
        let sides: Vec<_> =
            players.iter().filter_map(PlayerGames::rated).flat_map(|player| player.sides).collect();
        let mut tallies = BTreeMap::<_, MoveTally>::new();
        for sides in sides.chunks(256) {
            let all = sides.par_iter().with_max_len(1).map(|&side| {
                expectations(analyst.analyser(), analyst.calibration().ratings(), side)
            });
            for (&(game, side), turns) in sides.iter().zip(all.collect::<Result<Vec<_>, _>>()?) {
                let band = Band::of(game.players[side].rating.unwrap_or_default().into());
                for turn in turns.iter().filter(|turn| turn.ply >= FIRST_PLY) {
                    tallies.entry((Scale::of(game), band)).or_default().add(turn);
                }
            }
        }
        ensure!(!tallies.is_empty(), "no player with a rating tag has a move after the first five");
        Ok(MoveFigures(tallies))
    }

    /// The number of positions, the share in which the first choice was played, and the log loss.
    pub(crate) fn overall(&self) -> (f64, f64, f64) {
        let total = |figure: fn(&MoveTally) -> f64| self.0.values().map(figure).sum::<f64>();
        let positions = total(|tally| tally.positions);
        (positions, total(|tally| tally.hits) / positions, total(|tally| tally.loss) / positions)
    }

    pub fn table(&self) -> String {
        let headings = [
            "scale",
            "rating",
            "positions",
            "first choice played",
            "as the model expected",
            "log loss",
            "moves under 1%: played for each one expected",
        ];
        let rows = self.0.iter().map(|((scale, band), tally)| {
            let rare = tally.ranges[0];
            vec![
                scale.to_string(),
                band.to_string(),
                tally.positions.to_string(),
                percent(tally.hits / tally.positions),
                percent(tally.expected_hits / tally.positions),
                format!("{:.3}", tally.loss / tally.positions),
                format!("{:.2}", rare.played / rare.expected),
            ]
        });
        markdown::table(&headings, rows)
    }

    /// A reliability plot for each band, as SVG.
    pub fn plot(&self) -> Result<String> {
        let scales: BTreeSet<_> = self.0.keys().map(|&(scale, _)| scale).collect();
        let bands: BTreeSet<_> = self.0.keys().map(|&(_, band)| band).collect();
        let (names, rows): (Vec<_>, _) =
            (scales.iter().map(Scale::to_string).collect(), bands.len().div_ceil(3));
        svg((WIDTH, 30 + 290 * rows as u32), |area| {
            let area = legend(area, &names.iter().map(String::as_str).collect::<Vec<_>>())?;
            for (area, &band) in area.split_evenly((rows, 3)).iter().zip(&bands) {
                let mut chart = (ChartBuilder::on(area).caption(band.to_string(), TEXT).margin(12))
                    .x_label_area_size(42)
                    .y_label_area_size(50)
                    .build_cartesian_2d(0.0..100.0, 0.0..100.0)?;
                (chart.configure_mesh().label_style(TEXT).max_light_lines(0).bold_line_style(GRID))
                    .x_desc("the model's probability, %")
                    .y_desc("played, %")
                    .x_labels(6)
                    .y_labels(6)
                    .x_label_formatter(&|x| format!("{x:.0}"))
                    .y_label_formatter(&|y| format!("{y:.0}"))
                    .draw()?;
                chart.draw_series([PathElement::new(
                    [(0.0, 0.0), (100.0, 100.0)],
                    BLACK.mix(0.4),
                )])?;
                for (&scale, colour) in scales.iter().zip(COLOURS) {
                    let ranges =
                        self.0.get(&(scale, band)).into_iter().flat_map(|tally| tally.ranges);
                    let points =
                        ranges.filter(|range| range.moves >= FEWEST_FOR_A_POINT).map(|range| {
                            let [x, y] =
                                [range.expected, range.played].map(|sum| 100.0 * sum / range.moves);
                            Circle::new((x, y), 3, colour.filled())
                        });
                    chart.draw_series(points)?;
                }
            }
            Ok(())
        })
    }
}
