//! The page of a screen, and its view of the whole field.

use crate::{Findings, Level, Screening};
use kempelen_engine::EngineError;
use rayon::prelude::*;

use super::{
    Page, PageBuilder, Parts,
    block::{Block, Cell, Plot, Point},
    player_link,
};
use crate::report::screening::words::{self, rarity_of, stated, tenths};

/// The z-scores of the two levels.
const WATCH: f32 = 2.326;
const REVIEW: f32 = 3.090;

pub(super) const GUIDE: [(&str, &str); 7] = [
    (
        "Evidence, not a verdict",
        "Nobody should be sanctioned on this alone, and an ordinary result clears nobody.",
    ),
    (
        "Moves that count",
        "Known openings, forced moves, repeated positions and moves with a lead of six pawns count for nothing.",
    ),
    (
        "Score",
        "How much better an engine's help or a program explains the games than a person alone does. Honest players mostly score under 2.",
    ),
    (
        "Rarity",
        "How many honest players of this rating and speed reach this score in an event. It is not the chance that this player is honest.",
    ),
    (
        "Watch and review",
        "Watch is rarer than 1 in 100. Review is rarer than 1 in 1,000, and never rests on one game.",
    ),
    (
        "Repeated screens",
        "The rarity already allows for a look after each of twelve games, so screening after each round raises no more false alarms. Longer records raise some more.",
    ),
    (
        "Stated rating",
        "The median of the rating tags. A ? marks a provisional one and J a junior; neither is held to their rating.",
    ),
];

impl PageBuilder<'_> {
    /// The players need their histories.
    pub fn screening(&self, players: &[Screening]) -> Result<Page, EngineError> {
        let views =
            players.par_iter().enumerate().map(|(place, player)| self.screened(place, player));
        self.page(Parts {
            command: "screen",
            titles: ["Fair-play screen", "Case file"],
            overview: field(players),
            players: views.collect::<Result<_, _>>()?,
            guide: vec![Block::terms(GUIDE)],
        })
    }
}

pub(super) fn field(players: &[Screening]) -> Vec<Block> {
    let row = |(place, player): (usize, &Screening)| {
        let findings = &player.findings;
        let mut cells = vec![Cell::link(&player.name, player_link(place))];
        cells.extend(level_cells(findings));
        cells.extend([
            findings.score.map_or_else(Cell::default, |score| Cell::number(score, tenths(score))),
            Cell { value: player.stated_rating.map(f32::from), ..stated(player).into() },
            Cell::rating(player.estimate),
            Cell::count(player.games),
            Cell::count(findings.moves),
            words::remarks(player).join(", ").into(),
        ]);
        cells
    };
    let headings = [
        "Player",
        "Level",
        ">Rarity",
        ">Score",
        ">Stated",
        ">Estimate",
        ">Games",
        ">Moves",
        "Remarks",
    ];
    let list = Block::live_table(&headings, players.iter().enumerate().map(row).collect());
    let summary = Block::Text(format!(
        "{} This is evidence for a person to weigh, not a verdict.",
        words::summary(players).join(" ")
    ));
    let plot = players
        .iter()
        .any(|player| player.findings.level >= Level::Ordinary)
        .then(|| field_plot(players));
    [summary].into_iter().chain(plot).chain([Block::heading("Players"), list]).collect()
}

/// The level and the rarity.
fn level_cells(findings: &Findings) -> [Cell; 2] {
    let rarity = findings.p_value.map(|p_value| Cell::number(1.0 / p_value, rarity_of(findings)));
    [findings.level.into(), rarity.unwrap_or_default()]
}

fn field_plot(players: &[Screening]) -> Block {
    let point = |(place, player): (usize, &Screening)| {
        let Findings { z_score, level, .. } = player.findings;
        Some(Point {
            x: player.compared_with.into(),
            y: z_score.filter(|_| level >= Level::Ordinary)?,
            label: format!("{}: {}", player.name, rarity_of(&player.findings)),
            link: player_link(place),
            level: Some(level),
        })
    };
    Block::Plot(Plot {
        x_label: "Stated rating, or else the estimate",
        y_label: "How rare among honest players",
        points: players.iter().enumerate().filter_map(point).collect(),
        ticks: vec![
            (0.0, "common"),
            (1.282, "1 in 10"),
            (WATCH, "1 in 100"),
            (REVIEW, "1 in 1000"),
        ],
        band: Some((0.0, WATCH, "99 in 100 honest players")),
        across: vec![(WATCH, "watch"), (REVIEW, "review")],
        ..Plot::default()
    })
}
