//! A player's coaching: a letter for people, and data for programs.

mod words;

use std::io::{self, Write};

use kempelen_core::{Coaching, Example, Finding, Priority, Standing};
use serde::Serialize;

use crate::{Basis, Format, report::Report, row::Row};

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
        Format::Csv => report.list("habits", &players.iter().flat_map(rows).collect::<Vec<_>>())?,
    }
    report.finish_with(basis)
}

fn letter(report: &mut Report<impl Write>, player: &Coaching) -> io::Result<()> {
    let Coaching { name, games, rating, band: [low, high], scale, .. } = player;
    let rated = if player.rating_estimated { "estimated from the moves at" } else { "rated" };
    report.say(&format!("{name}: {}, {rated} {rating} ({scale})", words::count(*games, "game")))?;
    report.say("")?;
    let lines = if player.enough {
        report.say(&format!("Your band is {low} to {high}. \"Usual\" is how many lapses it makes in the very positions that you had."))?;
        report.say("")?;
        report.say_table(
            HabitRow::HEADINGS,
            &rows(player).map(|row| row.cells()).collect::<Vec<_>>(),
        )?;
        advice(player)
    } else {
        let lead = "That is too little to tell a habit from chance: it takes 5 games and 100 unforced moves, and 30 games tell far more.";
        let heading = (!player.costliest.is_empty()).then(|| "The costliest moves:".to_owned());
        [lead.to_owned()]
            .into_iter()
            .chain(heading)
            .chain(player.costliest.iter().flat_map(position))
            .collect()
    };
    lines.iter().try_for_each(|line| report.say(line))?;
    report.say("")
}

fn advice(player: &Coaching) -> Vec<String> {
    let mut lines = vec![String::new()];
    lines.extend(words::summary(player));
    if !player.priorities.is_empty() {
        lines.extend([String::new(), "What matters most".into()]);
    }
    for (rank, Priority { habit, examples, .. }) in (1..).zip(&player.priorities) {
        let Some(finding) = player.habits.iter().find(|finding| finding.habit == *habit) else {
            continue;
        };
        let (title, lapse, remedy) = words::of(*habit);
        lines.extend([String::new(), format!("{rank}. {title}: {lapse}.")]);
        let sentences =
            words::fact(*habit, player).into_iter().chain(words::evidence(finding, player));
        lines.extend(sentences.chain([remedy.to_owned()]).map(|sentence| format!("   {sentence}")));
        lines.extend(examples.iter().flat_map(position));
    }
    lines
}

fn position(example: &Example) -> [String; 2] {
    let Example { index, opponent, played, better, fen, .. } = example;
    let verdict = match example.loss {
        _ if better.ends_with('#') => "mates".into(),
        500.. => "is far better".into(),
        loss => format!("is better by {:.1} pawns", f32::from(loss) / 100.0),
    };
    [
        format!("   - Game {index} against {opponent}: you played {played}; {better} {verdict}."),
        format!("     {fen}"),
    ]
}

#[derive(Serialize)]
struct HabitRow<'a> {
    name: &'a str,
    #[serde(flatten)]
    finding: &'a Finding,
    /// From 1.
    priority: Option<usize>,
}

fn rows(player: &Coaching) -> impl Iterator<Item = HabitRow<'_>> {
    player.habits.iter().map(|finding| {
        let place = player.priorities.iter().position(|priority| priority.habit == finding.habit);
        HabitRow { name: &player.name, finding, priority: place.map(|place| place + 1) }
    })
}

impl Row for HabitRow<'_> {
    const FIELDS: &'static [&'static str] =
        &["name", "habit", "lapses", "expected", "cost", "standing", "beyond", "priority"];
    const HEADINGS: &'static [&'static str] =
        &["Habit", ">Lapses", ">Usual", "Typical of", "A lapse is"];

    fn cells(&self) -> Vec<String> {
        let Finding { habit, lapses, expected, standing, beyond, .. } = *self.finding;
        let typical = match (standing, beyond) {
            (Standing::Lower, Some(rating)) => format!("players under {rating}"),
            (Standing::Higher, Some(rating)) => format!("players over {rating}"),
            (Standing::TooFew, _) => "too rare to tell".into(),
            (Standing::AlikeInAllBands, _) => "all bands alike".into(),
            _ => "could be your band".into(),
        };
        let (title, lapse, _) = words::of(habit);
        vec![title.into(), lapses.to_string(), format!("{expected:.0}"), typical, lapse.into()]
    }
}
