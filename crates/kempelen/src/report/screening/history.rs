//! A player's events and the change in their play, in words.

use std::io::{self, Write};

use crate::{Aspect, Change, EventEvidence, Level, Screening, Underplay};

use super::words::{rarity, rarity_of, tenths};
use crate::report::{ratings::rating, row::or_blank, writer::Report};
use crate::text::first_names;

pub(crate) const EVENT: &[&str] =
    &["Event", "From", ">Games", ">Moves", ">Stated", ">Estimate", ">Score", ">Rarity", "Level"];

pub(crate) fn events(player: &Screening) -> &[EventEvidence] {
    player.history.as_ref().map_or(&[], |history| &history.events)
}

pub(crate) fn event_cells(event: &EventEvidence) -> Vec<String> {
    let findings = &event.findings;
    vec![
        name(event).to_owned(),
        or_blank(event.from.as_ref()),
        event.games.to_string(),
        findings.moves.to_string(),
        or_blank(event.stated_rating),
        rating(event.estimate),
        or_blank(findings.score.map(tenths)),
        rarity_of(findings),
        findings.level.to_string(),
    ]
}

pub(super) fn say_events(report: &mut Report<impl Write>, player: &Screening) -> io::Result<()> {
    let rows: Vec<_> = events(player).iter().map(event_cells).collect();
    if rows.is_empty() {
        return Ok(());
    }
    report.say_table(EVENT, &rows)?;
    report.say("")
}

pub(super) fn notes(player: &Screening) -> impl Iterator<Item = String> {
    let sentences = [change, underplay, rare_event].into_iter().filter_map(|note| note(player));
    sentences.map(|sentence| format!("{}: {sentence}", player.name))
}

pub(crate) fn change(player: &Screening) -> Option<String> {
    let Change { index, date, p_value, aspects, before, after, .. } =
        player.history.as_ref()?.change.as_ref()?;
    let date = date.as_ref().map_or(String::new(), |date| format!(" ({date})"));
    Some(format!(
        "The {} changed around game {index}{date}, as much as for {} real players. The estimate is {} in the {} games before, \
         and {} in the {} from then on. Another person may have played, but people change too.",
        listed(aspects),
        rarity(*p_value, false),
        before.estimate.rating,
        before.games,
        after.estimate.rating,
        after.games,
    ))
}

/// Such as `repertoire and pace`.
pub(crate) fn listed(aspects: &[Aspect]) -> String {
    let names = Vec::from_iter(aspects.iter().map(|own| format!("{own:?}").to_lowercase()));
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

pub(crate) fn underplay(player: &Screening) -> Option<String> {
    let Underplay { p_value, games, .. } = player.underplay.as_ref()?;
    Some(format!(
        "Games {} were played far below the rating or given up early, as happens to {} real players. \
         They may have been thrown, but illness, haste or a wrong rating can do that too.",
        first_names(&Vec::from_iter(games.iter().map(usize::to_string)), 8).replace(';', ","),
        rarity(*p_value, false),
    ))
}

/// One that a long record would hide, and that stands out even among this many events.
pub(crate) fn rare_event(player: &Screening) -> Option<String> {
    let events = events(player);
    let rarest = events.iter().filter_map(|event| Some((event.findings.p_value?, event)));
    let (p_value, event) = rarest.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let allowed = p_value * events.len() as f32;
    (allowed < Level::WATCH.min(player.findings.p_value?) && event.findings.level.is_flagged() && event.findings.level > player.findings.level).then(|| {
        let (rarity, count) = (rarity(allowed, event.findings.extrapolated), events.len());
        format!("One event stands out more than the whole: {}, with a rarity of {rarity} as the rarest of {count}.", name(event))
    })
}

fn name(event: &EventEvidence) -> &str {
    event.event.as_deref().unwrap_or("?")
}
