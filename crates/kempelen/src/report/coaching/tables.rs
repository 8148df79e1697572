//! Openings, the clock and progress, as both the letter and the page show them.

use super::words;
use crate::{
    coach::{
        Coaching, Direction, HabitFinding, OpeningResult, RepeatedMistake, TimeUse, TimedMove,
    },
    report::row::{count, or_blank},
    text::first_names,
};

/// A typical time that is off by this factor is worth a word.
const NOTABLE_PACE: f32 = 1.3;

pub(crate) struct Section {
    pub title: &'static str,
    pub headings: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
    pub sentences: Vec<String>,
}

pub(crate) fn sections(player: &Coaching) -> impl Iterator<Item = Section> {
    let all = [
        player.enough.then(|| openings(player)),
        player.time_use.as_ref().map(clock),
        progress(player),
    ];
    all.into_iter().flatten().filter(|own| !own.rows.is_empty() || !own.sentences.is_empty())
}

fn openings(player: &Coaching) -> Section {
    let row =
        |OpeningResult { colour, moves, name, games, points, mistakes, .. }: &OpeningResult| {
            let is_rest = player.openings.iter().any(|own| {
                own.colour == *colour && own.moves != *moves && own.moves.starts_with(moves)
            });
            let line = match (moves.is_empty(), is_rest) {
                (true, true) => "others".into(),
                (true, false) => "all".into(),
                (_, true) => format!("{moves}, others"),
                _ => moves.clone(),
            };
            let share = format!("{:.0}%", 100.0 * points / *games as f32);
            vec![
                colour.clone(),
                line,
                or_blank(name.as_ref()),
                games.to_string(),
                share,
                mistakes.to_string(),
            ]
        };
    let repeated = |RepeatedMistake { played, better, games, .. }: &RepeatedMistake| {
        let numbers =
            first_names(&Vec::from_iter(games.iter().map(usize::to_string)), 6).replace(';', ",");
        format!(
            "{played} was an early mistake in {} games ({numbers}); last time, {better} was better.",
            games.len()
        )
    };
    Section {
        title: "Openings",
        headings: &["Colour", "Line", "Name", ">Games", ">Score", ">Early mistakes"],
        rows: player.openings.iter().map(row).collect(),
        sentences: player.repeated_mistakes.iter().map(repeated).collect(),
    }
}

fn clock(time: &TimeUse) -> Section {
    let phases =
        [("opening", time.opening), ("middlegame", time.middlegame), ("endgame", time.endgame)];
    let paces = phases.into_iter().filter_map(|(phase, pace)| {
        let pace = pace.filter(|pace| pace.max(pace.recip()) >= NOTABLE_PACE)?;
        let how = if pace < 1.0 { "fast" } else { "slowly" };
        Some(format!("In the {phase} you move {how}, in {:.0}% of the usual time.", 100.0 * pace))
    });
    let mut sentences = Vec::from_iter(paces);
    sentences.push(format!(
        "Of {}, {} came in a third of the usual time with time to spare, and {} in time trouble, which you reached in {} of {}.",
        count(time.mistakes, "mistake"),
        time.hasty_mistakes,
        time.mistakes_in_time_trouble,
        time.games_in_time_trouble,
        count(time.games, "game"),
    ));
    sentences.extend((time.slow_moves > 0).then(|| {
        format!("You thought long on {} that most people agree on.", count(time.slow_moves, "move"))
    }));
    let kinds = [("hasty mistake", &time.hastiest), ("long think on an easy move", &time.slowest)];
    let rows = kinds.into_iter().flat_map(|(kind, moves)| {
        moves.iter().map(move |TimedMove { index, played, seconds, usual_seconds, .. }| {
            vec![
                index.to_string(),
                played.clone(),
                seconds.to_string(),
                usual_seconds.to_string(),
                kind.into(),
            ]
        })
    });
    Section {
        title: "The clock",
        headings: &[">Game", "Move", ">Seconds", ">Usual", "What it was"],
        rows: rows.collect(),
        sentences,
    }
}

fn progress(player: &Coaching) -> Option<Section> {
    let [earlier, later] = &player.periods[..] else { return None };
    let row = |&HabitFinding { habit, lapses, trend, .. }: &HabitFinding| {
        let trend = trend.filter(|_| lapses > 2)?;
        let direction = match trend.direction {
            Direction::Better => "better",
            Direction::Worse => "worse",
            Direction::Unclear => "could be chance",
        };
        Some(vec![
            words::of(habit).0.into(),
            format!("{} ({:.0})", trend.earlier_lapses, trend.earlier_expected),
            format!("{} ({:.0})", trend.later_lapses, trend.later_expected),
            direction.into(),
        ])
    };
    let [earlier, later] =
        [earlier, later].map(|own| format!("{} games from {} to {}", own.games, own.from, own.to));
    Some(Section {
        title: "Progress",
        headings: &["Habit", ">Earlier", ">Later", "Change"],
        rows: player.habits.iter().filter_map(row).collect(),
        sentences: vec![format!(
            "These are the lapses in {earlier}, and in {later}. Brackets hold what is usual in the same positions."
        )],
    })
}
