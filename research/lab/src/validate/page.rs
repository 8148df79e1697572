//! The page's tables, set into its text.

use kempelen::{Analyst, Estimate, GameEvidence, Level, Reason, Screening, screen::HORIZON};

use super::{GroupKind, GroupResults};
use crate::{
    evaluate::{MoveFigures, mean, percent, share},
    markdown::table,
};

type Screened = GroupResults<Vec<Screening>>;

pub(super) fn write(
    analysts: [&Analyst; 2],
    screens: &[Screened],
    moves: &[GroupResults<MoveFigures>],
) -> String {
    let of = |kinds: &'static [GroupKind]| screens.iter().filter(|row| kinds.contains(&row.kind));
    let honest = || of(&[GroupKind::Honest]);
    let all = GroupResults {
        kind: GroupKind::Honest,
        title: "**all of these**".into(),
        results: [0, 1].map(|n| honest().flat_map(|row| row.results[n].clone()).collect()),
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
        ("behaviour", behaviour(honest())),
        ("ratings", ratings(honest())),
        ("moves", predictions(moves)),
    ];
    let fill =
        |page: String, (name, text): &(_, String)| page.replace(&format!("{{{name}}}"), text);
    parts.iter().fold(include_str!("page.md").into(), fill)
}

/// Makes a table whose columns stand twice: with the engine, and without.
fn side_by_side<'a, T: 'a>(
    headings: &[&str],
    rows: impl Iterator<Item = &'a GroupResults<T>>,
    cells: impl Fn(&T) -> Vec<String>,
) -> String {
    let half = |mode: &str| {
        let first = format!("**{mode}:** {}", headings[0]);
        Vec::from_iter([first].into_iter().chain(headings[1..].iter().map(|&own| own.into())))
    };
    let rows = rows.map(|row| {
        [row.title.clone()].into_iter().chain(row.results.iter().flat_map(&cells)).collect()
    });
    table(&[vec![String::new()], half("engine"), half("no engine")].concat(), rows)
}

/// The same, with blanks where nobody was screened.
fn screened<'a>(
    headings: &[&str],
    rows: impl Iterator<Item = &'a Screened>,
    cells: impl Fn(&[Screening]) -> Vec<String>,
) -> String {
    side_by_side(headings, rows, |players| {
        if players.is_empty() { vec![String::new(); headings.len()] } else { cells(players) }
    })
}

fn has_level(player: &&Screening) -> bool {
    player.findings.level >= Level::Ordinary
}

fn levels<'a>(rows: impl Iterator<Item = &'a Screened>) -> String {
    screened(&["players", "flagged", "review"], rows, |players| {
        let reach = |level| players.iter().filter(|own| own.findings.level >= level).count();
        let counts = [players.len(), reach(Level::Watch), reach(Level::Review)];
        counts.map(|count| count.to_string()).into()
    })
}

fn detection<'a>(rows: impl Iterator<Item = &'a Screened>) -> String {
    screened(&["players", "flagged", "review", "as a bot"], rows, |players| {
        let reach = |level| players.iter().filter(|own| own.findings.level >= level).count();
        let bots = players.iter().filter(|own| own.reasons.contains(&Reason::Bot)).count();
        [players.len(), reach(Level::Watch), reach(Level::Review), bots]
            .map(|count| count.to_string())
            .into()
    })
}

/// How many of the players whose record is long enough are said to have changed.
fn changed(players: &[Screening]) -> String {
    let tested = || players.iter().filter_map(|player| player.same_player_p_value);
    format!(
        "{} of {}",
        tested().filter(|&p_value| p_value < Level::WATCH).count(),
        tested().count()
    )
}

fn stand_ins<'a>(rows: impl Iterator<Item = &'a Screened>) -> String {
    let rows =
        rows.map(|row| vec![row.title.clone(), changed(&row.results[0]), changed(&row.results[1])]);
    table(&["", "one player", "with a stand-in"], rows)
}

fn behaviour<'a>(rows: impl Iterator<Item = &'a Screened>) -> String {
    let all = Vec::from_iter(rows.flat_map(|row| row.results[1].clone()));
    let timed = || all.iter().filter_map(|player| Some((player, player.think_time?)));
    let with_evidence = || timed().filter(|(_, time)| time.games > 0);
    let by_clock = with_evidence().filter(|(own, _)| own.reasons.contains(&Reason::Clock)).count();
    let underplayed = all.iter().filter(|player| player.underplay.is_some()).count();
    let rows = [
        ("a change of player is reported", changed(&all)),
        ("games far below the rating are reported", format!("{underplayed} of {}", all.len())),
        ("flagged for their think times", format!("{by_clock} of {}", with_evidence().count())),
        (
            "mean correlation of a player's log think time with the model's",
            format!("{:.2}", mean(timed().map(|(_, time)| time.correlation))),
        ),
    ];
    table(&["", "real players"], rows.map(|(name, figure)| vec![name.into(), figure]))
}

fn overall(all: &Screened) -> String {
    let ever_flagged = |player: &Screening| {
        let games = player.history.iter().flat_map(|history| &history.games);
        games.filter_map(|game| game.running_p_value).any(|p_value| p_value < Level::WATCH)
    };
    let rows = ["engine", "no engine"].into_iter().zip(&all.results).map(|(mode, players)| {
        let judged = || players.iter().filter(has_level);
        vec![
            mode.into(),
            percent(judged().count() as f64 / players.len() as f64),
            share(judged().map(|player| player.findings.level.is_flagged())),
            share(judged().map(ever_flagged)),
            share(judged().map(|player| player.findings.level == Level::Review)),
        ]
    });
    table(&["", "given a level", "flagged", "flagged after any game", "review"], rows)
}

fn longer_records(all: &Screened) -> String {
    let rows = [HORIZON, 25, 50].map(|games| {
        let cell = |players: &Vec<Screening>| {
            let looks = players.iter().filter_map(|own| own.history.as_ref()?.games.get(..games));
            let flagged = |looks: &[GameEvidence]| {
                looks.iter().filter_map(|own| own.running_p_value).any(|p| p < Level::WATCH)
            };
            format!("{} of {}", looks.clone().filter(|looks| flagged(looks)).count(), looks.count())
        };
        [games.to_string()].into_iter().chain(all.results.iter().map(cell)).collect()
    });
    table(&["games", "engine", "no engine"], rows)
}

fn ratings<'a>(rows: impl Iterator<Item = &'a Screened>) -> String {
    screened(&["one game", "all games", "bias", "covered"], rows, |players| {
        let rated = || {
            players
                .iter()
                .filter_map(|player| Some((player, player.estimate?, player.stated_rating?)))
        };
        let miss = |estimate: Estimate, stated: u16| f64::from(estimate.rating) - f64::from(stated);
        let of_all = || rated().map(|(_, estimate, stated)| miss(estimate, stated));
        let of_one = rated().flat_map(|(player, _, stated)| {
            let games = player.history.iter().flat_map(|history| &history.games);
            games.filter_map(move |game| Some(miss(game.estimate?, stated)))
        });
        let covered =
            rated().map(|(_, estimate, stated)| (estimate.low..=estimate.high).contains(&stated));
        vec![
            format!("{:.0}", mean(of_one.map(f64::abs))),
            format!("{:.0}", mean(of_all().map(f64::abs))),
            format!("{:+.0}", mean(of_all())),
            format!("{:.0}%", 100.0 * mean(covered)),
        ]
    })
}

fn predictions(rows: &[GroupResults<MoveFigures>]) -> String {
    side_by_side(&["positions", "first choice played", "log loss"], rows.iter(), |figures| {
        let (positions, hits, loss) = figures.overall();
        vec![positions.to_string(), percent(hits), format!("{loss:.3}")]
    })
}
