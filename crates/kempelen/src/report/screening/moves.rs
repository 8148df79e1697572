//! The moves that count, as rows and by their circumstances.

use std::io;

use kempelen_games::GameAddress;
use serde::Serialize;

use super::words::beside;
use crate::{
    Screening,
    report::{Format, Report, Row, or_blank},
    screen::{Breakdown, Circumstance, MoveEvidence},
};

pub(crate) const BREAKDOWN: &[&str] =
    &["", ">Moves", ">First choice, % (usual)", ">Centipawn loss (usual)"];

#[derive(Serialize)]
pub(crate) struct MoveRow<'a> {
    name: &'a str,
    #[serde(flatten)]
    address: Option<&'a GameAddress>,
    #[serde(flatten)]
    own: &'a MoveEvidence,
}

/// The players need their histories and their moves.
pub(crate) fn rows(players: &[Screening]) -> impl Iterator<Item = MoveRow<'_>> {
    players.iter().flat_map(|player| {
        let games = player.counted_moves.chunk_by(|one, next| one.index == next.index);
        let mut history = player.history.iter().flat_map(|history| &history.games);
        games.flat_map(move |moves| {
            let address = history.find(|own| own.index == moves[0].index).map(|own| &own.address);
            moves.iter().map(move |own| MoveRow { name: &player.name, address, own })
        })
    })
}

pub(crate) fn write(out: impl io::Write, format: Format, players: &[Screening]) -> io::Result<()> {
    let mut report = Report::new(out, format);
    report.open_list::<MoveRow>("moves")?;
    rows(players).try_for_each(|row| report.push(&row))?;
    report.close_list().and_then(|()| report.finish())
}

/// Under [`BREAKDOWN`].
pub(crate) fn breakdown_cells(row: &Breakdown) -> Vec<String> {
    let name = match row.circumstance {
        Circumstance::Opening => "In the opening",
        Circumstance::Middlegame => "In the middlegame",
        Circumstance::Endgame => "In the endgame",
        Circumstance::Critical => "In critical positions",
        Circumstance::Quiet => "In quiet positions",
        Circumstance::Losing => "When losing",
        Circumstance::Level => "When level",
        Circumstance::Winning => "When winning",
        Circumstance::QuickMove => "After a short think",
        Circumstance::UsualTime => "After a usual think",
        Circumstance::LongThink => "After a long think",
    };
    let (own, usual) = (Some(row.observed), Some(row.expected));
    vec![
        name.into(),
        row.moves.to_string(),
        beside(own, usual, |figures| 100.0 * figures.t1),
        beside(own, usual, |figures| figures.centipawn_loss),
    ]
}

impl Row for MoveRow<'_> {
    #[rustfmt::skip]
    const FIELDS: &'static [&'static str] = &[
        "name", "index", "game_id", "url", "ply", "notation", "engine_rank", "centipawn_loss",
        "evaluation", "human_probability", "seconds", "evidence", "in_run", "circumstances",
    ];
    const HEADINGS: &'static [&'static str] =
        &["Player", ">Game", "Move", ">Rank", ">Loss", ">Evidence"];

    fn cells(&self) -> Vec<String> {
        let MoveEvidence { index, notation, engine_rank, centipawn_loss, evidence, .. } = self.own;
        let (rank, loss) = (or_blank(*engine_rank), or_blank(*centipawn_loss));
        vec![
            self.name.into(),
            index.to_string(),
            notation.clone(),
            rank,
            loss,
            format!("{evidence:.2}"),
        ]
    }
}
