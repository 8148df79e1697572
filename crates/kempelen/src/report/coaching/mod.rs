//! A player's coaching: a letter for people, and data for programs.

pub(crate) mod tables;
pub(crate) mod words;

use std::io::{self, Write};

use crate::{Coaching, Example, HabitFinding, Standing, text::wrapped};
use serde::Serialize;

use crate::report::{Basis, Format, row::Row, writer::Report};

pub fn write_coaching(
    out: impl Write,
    format: Format,
    players: &[Coaching],
    basis: &Basis,
) -> io::Result<()> {
    let mut report = Report::new(out, format);
    match format {
        Format::Table => players.iter().try_for_each(|player| letter(&mut report, player))?,
        Format::Json => report.json_value("players", players)?,
        Format::JsonLines => players.iter().try_for_each(|player| report.json_line(player))?,
        Format::Csv => report.list("habits", &players.iter().flat_map(rows).collect::<Vec<_>>())?,
    }
    report.finish_with(basis)
}

fn letter(report: &mut Report<impl Write>, player: &Coaching) -> io::Result<()> {
    let mut lines = vec![format!("{}: {}", player.name, words::headline(player)), String::new()];
    lines.extend(wrapped(&words::summary(player).join(" "), ""));
    for (rank, priority) in (1..).zip(&player.priorities) {
        let (title, sentences) = words::priority(priority, player);
        lines.extend([String::new(), format!("{rank}. {title}")]);
        lines.extend(wrapped(&format!("   {}", sentences.join(" ")), "   "));
        lines.extend(priority.examples.iter().flat_map(position));
    }
    if !player.costliest.is_empty() {
        lines.extend([String::new(), "The costliest moves".into()]);
        lines.extend(player.costliest.iter().flat_map(position));
    }
    lines.iter().try_for_each(|line| report.say(line))?;

    let habits = player.enough.then(|| tables::Section {
        title: "All habits",
        sentences: vec![words::band(player)],
        headings: HabitRow::HEADINGS,
        rows: rows(player).filter(HabitRow::is_worth_showing).map(|row| row.cells()).collect(),
    });
    for tables::Section { title, sentences, headings, rows } in
        tables::sections(player).chain(habits)
    {
        ["", title].into_iter().try_for_each(|line| report.say(line))?;
        if !rows.is_empty() {
            report.say_table(headings, &rows)?;
        }
        sentences.iter().flat_map(|own| wrapped(own, "")).try_for_each(|line| report.say(&line))?;
    }
    if !player.drills.is_empty() {
        report.say("")?;
        report.say(&format!("Drills from these games: {}. --report makes them playable, and --drills saves them as PGN.", player.drills.len()))?;
    }
    report.say("")
}

fn position(example: &Example) -> Vec<String> {
    let Example { index, opponent, fen, .. } = example;
    let text = format!("   - Game {index} against {opponent}: {}", words::lesson(example));
    [wrapped(&text, "     "), vec![format!("     {fen}")]].concat()
}

#[derive(Serialize)]
pub(crate) struct HabitRow<'a> {
    name: &'a str,
    #[serde(flatten)]
    finding: &'a HabitFinding,
    /// From 1.
    priority: Option<usize>,
}

pub(crate) fn rows(player: &Coaching) -> impl Iterator<Item = HabitRow<'_>> {
    player.habits.iter().map(|finding| {
        let place = player.priorities.iter().position(|priority| priority.habit == finding.habit);
        HabitRow { name: &player.name, finding, priority: place.map(|place| place + 1) }
    })
}

impl HabitRow<'_> {
    pub fn is_worth_showing(&self) -> bool {
        self.finding.lapses > 0 || self.finding.expected >= 1.0
    }
}

impl Row for HabitRow<'_> {
    const FIELDS: &'static [&'static str] = &[
        "name",
        "habit",
        "lapses",
        "expected",
        "cost",
        "standing",
        "beyond",
        "priority",
        "trend/earlier_lapses",
        "trend/earlier_expected",
        "trend/later_lapses",
        "trend/later_expected",
        "trend/direction",
    ];
    const HEADINGS: &'static [&'static str] =
        &["Habit", ">Lapses", ">Usual", ">Cost", "Typical of"];

    fn cells(&self) -> Vec<String> {
        let HabitFinding { habit, lapses, expected, cost, standing, beyond, .. } = *self.finding;
        let typical = match (standing, beyond) {
            (Standing::Lower, Some(rating)) => format!("players under {rating}"),
            (Standing::Higher, Some(rating)) => format!("players over {rating}"),
            (Standing::TooFew, _) => "too rare to tell".into(),
            (Standing::AlikeInAllBands, _) => "all bands alike".into(),
            _ => "could be your band".into(),
        };
        let title = words::of(habit).0.into();
        vec![title, lapses.to_string(), format!("{expected:.0}"), format!("{cost:.1}"), typical]
    }
}
