//! Merges, splits and marks, as rules that change the sides of games.

use std::collections::HashMap;

use kempelen_games::{Appearance, Game, Platform, Player, fold_name};
use rusqlite::{Connection, Row, params};
use serde::Deserialize;
use shakmaty::Color;

use crate::error::Result;

/// A player as one game's tags have them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Label {
    pub name: String,
    pub fide_id: Option<u64>,
    pub platform: Platform,
}

#[derive(Clone, Debug)]
pub(super) struct Correction {
    /// The rules of one merge or split share it.
    pub step: u32,
    /// With its name folded.
    pub from: Label,
    /// Only in the event of this folded name.
    pub event: Option<String>,
    /// Only in the game of this number.
    pub game: Option<usize>,
    pub to: Label,
    /// A rule with a mark renames nobody, and `to` only tells whom it is about.
    pub mark: Mark,
}

/// What a user says of a player. It outranks all tags and rating lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Mark {
    pub junior: Option<bool>,
    pub rating: Option<u16>,
}

/// All the rules of a store.
pub(super) struct Corrections {
    /// The earliest first.
    pub rules: Vec<Correction>,
    /// Places among those, by the label that they rename.
    by_label: HashMap<Label, Vec<usize>>,
}

impl From<&Appearance> for Label {
    fn from(appearance: &Appearance) -> Label {
        Label {
            name: appearance.name.clone(),
            fide_id: appearance.fide_id,
            platform: appearance.platform,
        }
    }
}

impl Label {
    pub fn of(player: &Player) -> Label {
        Label { name: player.name.clone(), fide_id: player.fide_id, platform: player.platform }
    }

    pub fn folded(&self) -> Label {
        Label { name: self.platform.name_key(&self.name), ..*self }
    }

    /// By its name, its ID, or its name after its site. `wanted` is folded.
    pub fn is_called(&self, wanted: &str) -> bool {
        let (name, site) = (fold_name(&self.name), platform_name(self.platform));
        wanted == name
            || wanted == format!("{site}:{name}")
            || self.fide_id.is_some_and(|id| wanted == id.to_string())
    }

    fn read(row: &Row, first: usize) -> Result<Label> {
        let platform: String = row.get(first + 2)?;
        let platform = Platform::ALL.into_iter().find(|&known| platform_name(known) == platform);
        let fide_id = row.get::<_, Option<i64>>(first + 1)?.map(|id| id as u64);
        Ok(Label { name: row.get(first)?, fide_id, platform: platform.unwrap_or(Platform::Other) })
    }
}

pub(crate) fn platform_name(platform: Platform) -> &'static str {
    platform.name()
}

impl Correction {
    fn all(connection: &Connection) -> Result<Vec<Correction>> {
        let mut query = connection.prepare("SELECT * FROM correction ORDER BY step, rowid")?;
        let rules = query.query_and_then([], |row| {
            Ok(Correction {
                step: row.get(0)?,
                from: Label::read(row, 1)?,
                event: row.get(4)?,
                game: row.get::<_, Option<u32>>(5)?.map(|number| number as usize),
                to: Label::read(row, 6)?,
                mark: Mark { junior: row.get(9)?, rating: row.get(10)? },
            })
        })?;
        rules.collect()
    }

    pub fn store(&self, connection: &Connection) -> Result<()> {
        let Correction { step, from, event, game, to, mark: Mark { junior, rating } } = self;
        let [id, new_id] = [from, to].map(|label| label.fide_id.map(|id| id as i64));
        let [platform, new_platform] = [from, to].map(|label| platform_name(label.platform));
        let game = game.map(|number| number as i64);
        connection.execute(
            "INSERT INTO correction VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                step,
                from.name,
                id,
                platform,
                event,
                game,
                to.name,
                new_id,
                new_platform,
                junior,
                rating
            ],
        )?;
        Ok(())
    }

    pub fn is_merge(&self) -> bool {
        !self.is_split() && !self.is_mark()
    }

    pub fn is_mark(&self) -> bool {
        self.mark != Mark::default()
    }

    fn is_split(&self) -> bool {
        self.event.is_some() || self.game.is_some()
    }

    fn change(&self, player: &mut Player) {
        player.junior = self.mark.junior.unwrap_or(player.junior);
        if let Some(rating) = self.mark.rating {
            (player.rating, player.provisional) = (Some(rating), false);
        }
        if !self.is_mark() {
            let Label { name, fide_id, platform } = self.to.clone();
            (player.name, player.fide_id, player.platform) = (name, fide_id, platform);
        }
    }

    fn holds_in(&self, game: &Game) -> bool {
        self.game.is_none_or(|number| number == game.index)
            && (self.event.is_none()
                || [game.event_key(), game.event().map(fold_name)].contains(&self.event))
    }
}

impl Corrections {
    pub fn read(connection: &Connection) -> Result<Corrections> {
        let (rules, mut by_label) = (Correction::all(connection)?, HashMap::<_, Vec<_>>::new());
        for (place, rule) in rules.iter().enumerate() {
            by_label.entry(rule.from.clone()).or_default().push(place);
        }
        Ok(Corrections { rules, by_label })
    }

    pub fn replace(connection: &Connection, rules: &[Correction]) -> Result<()> {
        connection.execute("DELETE FROM correction", [])?;
        rules.iter().try_for_each(|rule| rule.store(connection))
    }

    /// Each step works on the names that the earlier ones left.
    pub fn apply(&self, game: &mut Game) {
        for side in Color::ALL.into_iter().filter(|_| !self.rules.is_empty()) {
            let mut step = 0;
            while let Some(places) = self.by_label.get(&Label::of(&game.players[side]).folded())
                && let Some(rule) = places
                    .iter()
                    .map(|&place| &self.rules[place])
                    .find(|rule| rule.step > step && rule.holds_in(game))
            {
                rule.change(&mut game.players[side]);
                step = rule.step;
            }
        }
    }

    /// What merges have made of a name, which may follow a site as in `lichess:NAME`.
    pub fn merged_name(&self, name: &str) -> Option<String> {
        let merges = self.rules.iter().filter(|rule| rule.is_merge());
        merges.fold(None, |latest: Option<String>, Correction { from, to, .. }| {
            if from.is_called(&fold_name(latest.as_deref().unwrap_or(name))) {
                Some(to.name.clone())
            } else {
                latest
            }
        })
    }

    /// The label that each rule of a split renames, and the one that it gives.
    pub fn splits(&self) -> impl Iterator<Item = (&Label, &Label)> {
        self.rules.iter().filter(|rule| rule.is_split()).map(|rule| (&rule.from, &rule.to))
    }
}

/// Merges, splits, marks and drops are numbered together, from 1.
pub(super) fn next_step(connection: &Connection) -> Result<u32> {
    let query = "SELECT 1 + coalesce(max(step), 0) FROM (SELECT step FROM correction UNION SELECT step FROM dropped)";
    Ok(connection.query_row(query, [], |row| row.get(0))?)
}
