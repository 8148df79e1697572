//! False alarms among real players, and detection among simulated ones.

use std::collections::BTreeMap;

use anyhow::Result;
use kempelen::{Analyst, Level, PlayerGames, ScreenOptions, Screening};

use super::{Band, share};
use crate::{markdown::table, simulate::STYLE_TAGS};

/// What to measure, beside each player's result from all their games.
pub struct ScreeningTrial<'a> {
    pub options: &'a ScreenOptions,
    /// Also screen each player's first so many games.
    pub lengths: &'a [usize],
    /// Also screen real players after each of this many rounds.
    pub rounds: usize,
}

struct Tried {
    /// From the games' labels; `None` for a real player.
    help: Option<String>,
    whole: Screening,
    /// By number of games.
    first: BTreeMap<usize, Option<f32>>,
}

/// The simulator's subjects count towards detection and their opponents not at all. Everyone else is
/// taken as honest, and counts if they have a score.
pub fn screening_figures(
    analyst: &Analyst,
    players: &[PlayerGames],
    trial: &ScreeningTrial,
) -> Result<String> {
    let mut players = players.to_vec();
    players.retain(|player| {
        player.sides.iter().all(|&(game, side)| game.tag(STYLE_TAGS[!side]).is_none())
    });
    let mut options = trial.options.clone();
    options.history = true;
    let tried = analyst.screen_players(&players, &options)?.into_iter().map(|whole| {
        let (game, side) =
            players.iter().find(|player| player.name == whole.name).expect("it was screened").sides
                [0];
        let looks = whole
            .history
            .iter()
            .flat_map(|history| &history.games)
            .map(|game| game.running_p_value);
        Tried {
            help: game.tag(STYLE_TAGS[side]).map(str::to_owned),
            first: (1..).zip(looks).collect(),
            whole,
        }
    });
    let tried: Vec<_> = tried.collect();
    let (helped, real): (Vec<_>, Vec<_>) = tried.iter().partition(|tried| tried.help.is_some());
    let tables = [
        (!real.is_empty()).then(|| trial.false_alarms(&real)),
        (!helped.is_empty()).then(|| trial.detection(&helped)),
    ];
    Ok(tables.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

impl ScreeningTrial<'_> {
    fn false_alarms(&self, real: &[&Tried]) -> String {
        // Each row has a place in the order, a name, and its players' p-values.
        let mut rows = BTreeMap::<(usize, String, usize), (String, Vec<f32>)>::new();
        for Tried { whole, first, .. } in real {
            let mut add =
                |(part, group, place): (usize, &str, usize), name: String, p: Option<f32>| {
                    let row = rows.entry((part, group.into(), place)).or_insert((name, Vec::new()));
                    row.1.extend(p);
                };
            let (scale, p_value) = (whole.scale.as_str(), whole.findings.p_value);
            add((0, "", 0), "all".into(), p_value);
            add((1, scale, 0), scale.into(), p_value);
            if let Some(band) = whole.stated_rating.map(|rating| Band::of(rating.into())) {
                add((1, scale, band.0.into()), format!("{scale}, {band}"), p_value);
            }
            for (&length, early) in first.iter().filter(|(length, _)| self.lengths.contains(length))
            {
                add((2, "", length), format!("from {}", games(length)), *early);
            }
            add((3, "", 0), "after move 20".into(), whole.after_move_20.p_value);
            let unlike = whole.findings.unlike_a_person.map(|unlike| unlike.p_value);
            add((3, "", 1), "unlike a person of any rating".into(), unlike);
            if first.contains_key(&self.rounds) {
                let rounds = first.range(..=self.rounds).filter_map(|(_, early)| *early);
                add(
                    (4, "", 0),
                    format!("after any of {} rounds", self.rounds),
                    rounds.reduce(f32::min),
                );
            }
        }
        let rows = rows.into_values().map(|(name, p_values)| {
            let under = |limit| share(p_values.iter().map(|&p| p < limit));
            vec![
                name,
                p_values.len().to_string(),
                under(0.1),
                under(Level::WATCH),
                under(Level::REVIEW),
            ]
        });
        table(&["real players", "number", "p under 0.1", "watch or review", "review"], rows)
    }

    fn detection(&self, helped: &[&Tried]) -> String {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        helped.iter().for_each(|&tried| groups.entry(tried.help.clone()).or_default().push(tried));
        let rows = groups.into_iter().map(|(help, players)| {
            let early = self.lengths.iter().map(|length| {
                let levels = players.iter().filter_map(|tried| tried.first.get(length));
                share(levels.map(|early| early.is_some_and(|p| p < Level::WATCH)))
            });
            let reach =
                |level| share(players.iter().map(|tried| tried.whole.findings.level >= level));
            let cells = [help.unwrap_or_default(), players.len().to_string()].into_iter();
            cells.chain(early).chain([Level::Watch, Level::Review].map(reach)).collect()
        });
        let early = self.lengths.iter().map(|&length| format!("from {}", games(length)));
        let headings = ["help", "players"].map(String::from).into_iter().chain(early);
        let last = ["from all: watch or review", "review"].map(String::from);
        table(&headings.chain(last).collect::<Vec<_>>(), rows)
    }
}

fn games(count: usize) -> String {
    format!("{count} {}", if count == 1 { "game" } else { "games" })
}
