//! The page's tables, set into its text.

use kempelen::Analyst;

use super::{
    GroupKind, Row,
    tally::{COMMON, Figure, LENGTHS, Tally},
};
use crate::{
    evaluate::{percent, share},
    markdown::table,
};

pub(super) fn write(analysts: [&Analyst; 2], rows: &[Row]) -> String {
    let of = |kinds: &'static [GroupKind]| rows.iter().filter(|row| kinds.contains(&row.kind));
    let honest = || of(&[GroupKind::Honest]);
    let all = Row {
        kind: GroupKind::Honest,
        title: "**all of these**".into(),
        tallies: [0, 1].map(|n| Tally::together(honest().map(|row| &row.tallies[n]))),
    };
    let [with, without] = analysts.map(|analyst| analyst.calibration().screen());
    let others = with.engines.iter().skip(1).map(|engine| {
        vec![engine.name.clone(), engine.players.to_string(), format!("{:.2}", engine.excess)]
    });
    let parts = [
        ("engine", analysts[0].analyser().model_and_engine().engine.unwrap_or_default()),
        ("calibrated with", with.players.to_string()),
        ("calibrated without", without.players.to_string()),
        ("other engines", table(&["engine", "players", "taken off the score"], others)),
        ("false alarms", levels(honest().chain([&all]).chain(of(&[GroupKind::Underrated])))),
        ("overall", overall(&all)),
        ("longer records", longer_records(&all)),
        ("detection", detection(of(&[GroupKind::Aided, GroupKind::Labelled, GroupKind::Even]))),
        ("stand-ins", stand_ins(of(&[GroupKind::StandIns]))),
        ("behaviour", behaviour(&all.tallies[1])),
        ("ratings", ratings(honest())),
        ("moves", predictions(of(&[GroupKind::Moves]))),
    ];
    let fill =
        |page: String, (name, text): &(_, String)| page.replace(&format!("{{{name}}}"), text);
    parts.iter().fold(include_str!("page.md").into(), fill)
}

/// Makes a table whose columns stand twice: with the engine, and without. It has blanks where nobody
/// was measured.
fn side_by_side<'a, const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = &'a Row>,
    cells: impl Fn(&Tally) -> [String; N],
) -> String {
    let half = |mode: &str| {
        let first = format!("**{mode}:** {}", headings[0]);
        Vec::from_iter([first].into_iter().chain(headings[1..].iter().map(|&own| own.into())))
    };
    let cells =
        |own: &Tally| if own.is_empty() { [const { String::new() }; N] } else { cells(own) };
    let rows = rows.map(|row| {
        [row.title.clone()].into_iter().chain(row.tallies.iter().flat_map(&cells)).collect()
    });
    table(&[vec![String::new()], half("engine"), half("no engine")].concat(), rows)
}

fn out_of(tally: &Tally, figure: Figure) -> String {
    format!("{} of {}", tally.hits(figure), tally.count(figure))
}

fn whole_percent(tally: &Tally, figure: Figure) -> String {
    match tally.count(figure) {
        0 => String::new(),
        _ => format!("{:.0}%", 100.0 * tally.mean(figure)),
    }
}

fn levels<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let common = format!("p under {COMMON}");
    side_by_side(["players", "flagged", "review", "ever flagged", &common], rows, |tally| {
        let [flagged, review, ever] = [Figure::Flagged, Figure::Review, Figure::EverFlagged]
            .map(|figure| tally.hits(figure).to_string());
        let players = tally.count(Figure::HasLevel).to_string();
        [players, flagged, review, ever, whole_percent(tally, Figure::UnderCommon)]
    })
}

fn detection<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    side_by_side(["players", "flagged", "review", "as a bot"], rows, |tally| {
        let [flagged, review, bots] =
            [Figure::Flagged, Figure::Review, Figure::Bot].map(|figure| tally.hits(figure));
        [tally.count(Figure::HasLevel), flagged, review, bots].map(|count| count.to_string())
    })
}

fn stand_ins<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let rows = rows.map(|row| {
        let changed = row.tallies.iter().map(|tally| out_of(tally, Figure::Changed));
        [row.title.clone()].into_iter().chain(changed).collect()
    });
    table(&["", "one player", "with a stand-in"], rows)
}

fn behaviour(all: &Tally) -> String {
    let rows = [
        ("a change of player is reported", out_of(all, Figure::Changed)),
        ("games far below the rating are reported", out_of(all, Figure::Underplay)),
        ("flagged for their think times", out_of(all, Figure::Clock)),
        (
            "mean correlation of a player's log think time with the model's",
            format!("{:.2}", all.mean(Figure::Correlation)),
        ),
    ];
    table(&["", "real players"], rows.map(|(name, figure)| vec![name.into(), figure]))
}

fn overall(all: &Row) -> String {
    let rows = ["engine", "no engine"].into_iter().zip(&all.tallies).map(|(mode, tally)| {
        let shares = [Figure::Flagged, Figure::EverFlagged, Figure::Review]
            .map(|figure| share((0..tally.count(figure)).map(|n| n < tally.hits(figure))));
        [mode.into(), percent(tally.mean(Figure::HasLevel))].into_iter().chain(shares).collect()
    });
    table(&["", "given a level", "flagged", "ever flagged", "review"], rows)
}

fn longer_records(all: &Row) -> String {
    let rows = LENGTHS.map(|(games, figure)| {
        let cells = all.tallies.iter().map(|tally| out_of(tally, figure));
        [games.to_string()].into_iter().chain(cells).collect()
    });
    table(&["games", "engine", "no engine"], rows)
}

fn ratings<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    side_by_side(["one game", "all games", "bias", "covered"], rows, |tally| {
        [
            format!("{:.0}", tally.mean(Figure::ErrorOfOneGame)),
            format!("{:.0}", tally.mean(Figure::Error)),
            format!("{:+.0}", tally.mean(Figure::Bias)),
            whole_percent(tally, Figure::Covered),
        ]
    })
}

fn predictions<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    side_by_side(["positions", "first choice played", "log loss"], rows, |tally| {
        [
            tally.count(Figure::LogLoss).to_string(),
            percent(tally.mean(Figure::FirstChoice)),
            format!("{:.3}", tally.mean(Figure::LogLoss)),
        ]
    })
}
