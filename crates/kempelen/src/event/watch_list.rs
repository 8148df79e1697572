use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    crosstable::{Crosstable, Participant},
    handle::Event,
};
use crate::{
    analyst::Analyst,
    case::Status,
    error::{Result, StoreError},
    options::Options,
    provenance::Chosen,
    report::screening::words,
    results::Results,
    screen::{FollowUpOutcome, Level, Screening},
    store::Setting,
};

const UNSCREENED: &str = "None of their games can be screened.";

/// A screen of a whole event, and how it differs from the one that the arbiter last saw.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct WatchList {
    #[serde(skip)]
    pub screen: Results<Screening>,
    /// Who is flagged, or was then. Those whose level rose come first.
    pub players: Vec<Watched>,
    pub unjudged: Vec<Unjudged>,
    /// How many chance alone would flag, and how many have too few moves.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Watched {
    /// As in the crosstable.
    pub key: String,
    pub name: String,
    /// The stated one, with its marks.
    pub rating: String,
    pub level: Level,
    pub rarity: String,
    /// On the list that the arbiter last saw, if it flagged them.
    pub before: Option<Level>,
    /// Whether they were flagged since, or went from `watch` to `review`.
    pub is_new: bool,
    /// What to do next.
    pub advice: &'static str,
}

/// Players who are `not-measured` or were not screened, all for one reason.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unjudged {
    pub why: String,
    /// As in the crosstable.
    pub keys: Vec<String>,
}

/// The keys of those at each level. A player whose key changes is new again, which errs on the safe side.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Seen {
    watch: BTreeSet<String>,
    review: BTreeSet<String>,
}

impl Event {
    /// Screens all games of its crosstable, as a matter of routine.
    pub fn screen(&self, analyst: &Analyst, table: &Crosstable) -> Result<WatchList> {
        let mut options = Options { chosen: Some(Chosen::All), ..Options::default() };
        options.screen.moves = true;
        options.scope.games = Some(table.games.iter().map(|game| game.index).collect());
        let (screen, seen) = (analyst.screen(&self.store, &options)?, self.seen()?);
        let key = |player: &Screening| Some(&table.players[table.place(player.sides[0])?].key);

        let watched = |player: &Screening| {
            let (key, level) = (key(player)?, player.findings.level);
            let before = seen.level(key);
            let is_settled = player.case.as_ref().is_some_and(|case| case.is_settled);
            (!is_settled && (level.is_flagged() || before.is_some())).then(|| Watched {
                key: key.clone(),
                name: player.name.clone(),
                rating: words::stated(player),
                level,
                rarity: words::rarity_of(&player.findings),
                before,
                is_new: level.is_flagged() && Some(level) > before,
                advice: advice(player),
            })
        };
        let mut players = Vec::from_iter(screen.players.iter().filter_map(watched));
        players.sort_by_key(|player| !player.is_new);

        let screened = screen.players.iter().filter_map(|player| Some((key(player)?, player)));
        let unjudged = unjudged(table, &screened.collect());
        Ok(WatchList { players, unjudged, notes: notes(&screen.players), screen })
    }

    /// Later screens tell who is new since this list. It must be of the event as it is now, or it
    /// may bring back an erased name.
    pub fn mark_seen(&mut self, list: &WatchList) -> Result<()> {
        let at = |level| {
            let players = list.players.iter().filter(move |player| player.level == level);
            players.map(|player| player.key.clone()).collect()
        };
        let seen = Seen { watch: at(Level::Watch), review: at(Level::Review) };
        if seen == self.seen()? {
            return Ok(());
        }
        self.store.set(Setting::Seen, Some(&serde_json::to_vec(&seen).expect("it is plain data")))
    }

    fn seen(&self) -> Result<Seen> {
        let Some(json) = self.store.setting(Setting::Seen)? else { return Ok(Seen::default()) };
        Ok(serde_json::from_slice(&json).map_err(|error| StoreError::Damaged(error.to_string()))?)
    }
}

impl WatchList {
    /// `None` for a player who was not screened.
    pub fn screening(&self, participant: &Participant) -> Option<&Screening> {
        self.screen.players.iter().find(|player| participant.sides.contains(&player.sides[0]))
    }
}

impl Seen {
    fn level(&self, key: &str) -> Option<Level> {
        let levels = [(&self.review, Level::Review), (&self.watch, Level::Watch)];
        levels.into_iter().find_map(|(keys, level)| keys.contains(key).then_some(level))
    }
}

fn unjudged(table: &Crosstable, screened: &BTreeMap<&String, &Screening>) -> Vec<Unjudged> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for key in table.players.iter().map(|player| &player.key) {
        let why = match screened.get(key) {
            Some(player) => player.findings.not_measured.as_ref().map(ToString::to_string),
            None => Some(UNSCREENED.into()),
        };
        if let Some(why) = why {
            groups.entry(why).or_default().push(key.clone());
        }
    }
    groups.into_iter().map(|(why, keys)| Unjudged { why, keys }).collect()
}

fn advice(player: &Screening) -> &'static str {
    let case = player.case.as_ref().filter(|case| case.status != Status::Cleared);
    match player.findings.level {
        _ if case.is_some() => match case.and_then(|case| Some(case.follow_up.as_ref()?.outcome)) {
            Some(FollowUpOutcome::Confirmed) => "Their later games confirm it. See their case.",
            Some(FollowUpOutcome::NotRepeated) => {
                "Their later games do not repeat it. See their case."
            }
            _ => "See their case.",
        },
        _ if player.may_be_underrated() => {
            "Check the rating first. A stronger player could play like this."
        }
        Level::Review => {
            "Go through the games, and tell the chief arbiter or the fair-play officer."
        }
        Level::Watch => {
            "Apply the usual checks, and open a case to test the next games. Tell nobody."
        }
        Level::NotMeasured => "They have no level now, for the reason below.",
        _ => "No longer flagged, so do nothing.",
    }
}

fn notes(players: &[Screening]) -> Vec<String> {
    let told_apart = ["At ", "Nobody is at", "No level", "Cleared"];
    let mut lines = words::summary(players);
    lines.retain(|line| !told_apart.iter().any(|start| line.starts_with(start)));
    let few = players.iter().filter(|player| player.findings.level == Level::TooFewMoves).count();
    if few > 0 {
        lines.push(format!("Too few moves so far for {few} of {} players.", players.len()));
    }
    lines
}
