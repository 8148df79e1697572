//! Takes a player out of the log itself, so that nothing that was dropped, replaced or taken back
//! keeps the name.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::PathBuf,
};

use kempelen_games::{GameAddress, fold_name};
use shakmaty::Color;

use super::{
    action::Action,
    cases,
    games::{Games, StoredGame, bit},
    history::GameRecord,
    lists,
    log::to_json,
    redaction::Redactor,
    settings::{self, Setting},
    share::side_number,
    target::Target,
    versions,
};
use crate::error::Result;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Erased {
    pub games: usize,
    /// Events that have a part of their name, which may be chance.
    pub events: BTreeSet<String>,
    /// Other tags of other players' games that may have their name.
    pub tags: BTreeSet<String>,
    /// Other players whose names are like theirs, and who stay.
    pub alike: BTreeSet<String>,
    /// Those outside the casebook that could not be changed, or have what may be the name.
    pub files: Vec<PathBuf>,
    /// The entries of other players' cases whose texts have a part of the name, which may be chance.
    pub case_entries: Vec<usize>,
}

struct Eraser<'a> {
    games: &'a Games<'a>,
    target: Target,
    erased: Erased,
    /// The ID of its own entry.
    id: usize,
    /// The new names of events, by their folded old ones.
    renamed: BTreeMap<String, String>,
    /// The [numbers](side_number) of the player's sides, and the IDs and addresses of those games.
    sides: BTreeSet<usize>,
    addresses: BTreeSet<String>,
}

impl Erased {
    /// What the user should look into.
    pub fn warnings(&self) -> Vec<String> {
        let events = self
            .events
            .iter()
            .map(|event| format!("the event \"{event}\" stays, though it has a part of the name"));
        let tags =
            self.tags.iter().map(|tag| format!("the tag {tag} stays, though it may have the name"));
        let alike = self.alike.iter().map(|name| {
            format!("the player \"{name}\" stays; if that is the same person, erase them too")
        });
        let files = self.files.iter().map(|file| {
            format!("{} may still have the name; change or delete it yourself", file.display())
        });
        let cases = self.case_entries.iter().map(|id| {
            format!(
                "entry {id}, of another player's case, stays though its text has a part of the name"
            )
        });
        events.chain(tags).chain(alike).chain(files).chain(cases).collect()
    }
}

pub(super) fn erase(games: &Games, name: &str) -> Result<(Erased, Target)> {
    let ((target, alike), id) = (Target::find(games, name)?, games.log.next_id()?);
    let (erased, renamed, sides, addresses) = Default::default();
    let mut eraser = Eraser { games, target, erased, id, renamed, sides, addresses };
    for number in games.numbers()? {
        eraser.rewrite_records(number)?;
    }
    games.log.append(&Action::Erasure { games: eraser.erased.games })?;
    eraser.rewrite_entries()?;
    eraser.rewrite_cases()?;
    let account = "DELETE FROM account WHERE id IN (SELECT account FROM played WHERE side IN (SELECT value FROM json_each(?)))";
    games.connection.execute(account, [to_json(&eraser.sides)])?;

    let Eraser { target, mut erased, .. } = eraser;
    lists::remove_rows(games, |name, id| target.has_row(name, id))?;
    settings::put(games.connection, Setting::Seen, None)?;
    erased.events.retain(|event| target.spellings.touch(event) && !target.names(event));
    Ok((Erased { alike, ..erased }, target))
}

/// Whether a tag holds a player's name or FIDE ID.
pub(crate) fn is_of_a_player(tag: &str) -> bool {
    let tag = tag.to_ascii_lowercase();
    matches!(tag.strip_prefix("white").or(tag.strip_prefix("black")), Some("" | "fideid" | "fide"))
}

impl Eraser<'_> {
    fn rewrite_records(&mut self, number: usize) -> Result<()> {
        let (games, history) = (self.games, self.games.history(number)?);
        let event = versions::current(&history).and_then(|derived| derived.stored.event);
        let (mut seen, mut is_theirs) = (HashSet::new(), false);
        for mut record in
            history.into_iter().map(|own| own.record).filter(|own| seen.insert(own.id))
        {
            let stored = StoredGame { game: record.game.clone(), event: event.clone() };
            let filed = games.filed(&stored);
            for side in Color::ALL {
                if self.target.is(&filed.players[side]) {
                    let GameAddress { game_id, url } = record.game.address();
                    self.addresses.extend(game_id.into_iter().chain(url));
                    self.sides.insert(side_number((number, side)));
                    record.erase_side(side);
                    let delete = "DELETE FROM analysis WHERE game = ? AND side = ?";
                    games.connection.execute(delete, (number as i64, bit(side)))?;
                    let events = record.game.event().into_iter().chain(event.as_deref());
                    self.erased.events.extend(events.map(str::to_owned));
                    is_theirs = true;
                } else if self.target.is(&record.game.players[side]) {
                    record.rename_side(side, &filed.players[side]);
                }
            }
            self.clear_tags(&mut record);
            if record.scrubbed != 0 {
                record.rewrite(games.connection)?;
            }
        }
        self.erased.games += usize::from(is_theirs);
        Ok(())
    }

    fn clear_tags(&mut self, record: &mut GameRecord) {
        let event = record.game.event_name().and_then(|event| self.new_name(event));
        let spellings = &self.target.spellings;
        let is_free = |(tag, _): &(&str, &str)| !is_of_a_player(tag);
        let has_name = |(_, text): (&str, &str)| spellings.occur_in(text);
        if event.is_some() || record.game.tags().filter(is_free).any(has_name) {
            record.strip(event.as_deref());
        }
        let tags = record.game.tags().filter(is_free);
        for (tag, text) in tags.filter(|(_, text)| spellings.may_occur_in(text)) {
            match tag {
                "Event" => self.erased.events.insert(text.into()),
                _ => self.erased.tags.insert(format!("[{tag} \"{text}\"]")),
            };
        }
    }

    fn rewrite_entries(&mut self) -> Result<()> {
        let log = self.games.log;
        for mut entry in log.all()? {
            let file = match &mut entry.action {
                Action::Games(addition) => {
                    let event = &mut addition.labels.event;
                    *event = event.as_deref().and_then(|own| self.new_name(own)).or(event.take());
                    let is_doubtful = |own: &String| self.target.spellings.may_occur_in(own);
                    self.erased.events.extend(event.clone().filter(is_doubtful));
                    &mut addition.file
                }
                Action::List(list) => &mut list.file,
                Action::Merge(rule) | Action::Split(rule) | Action::Mark(rule) => {
                    let is_theirs = rule.from.iter().any(|label| self.target.has(label));
                    if self.target.has(&rule.to)
                        || is_theirs && !(rule.is_split() && entry.in_force)
                    {
                        log.delete(entry.id)?;
                        continue;
                    } else if is_theirs {
                        // The namesake's case file must still tell of the split.
                        (rule.name, rule.from) = ("an erased player".into(), BTreeSet::new());
                    }
                    for event in rule.events.iter_mut().flatten() {
                        *event = self.new_name(event).map_or(event.clone(), |new| fold_name(&new));
                    }
                    &mut None
                }
                _ => continue,
            };
            file.take_if(|file| self.target.spellings.touch(file));
            log.rewrite(entry.id, &entry.action)?;
        }
        Ok(())
    }

    /// Their own cases go, and those of others lose the name.
    fn rewrite_cases(&mut self) -> Result<()> {
        let (games, spellings) = (self.games, &self.target.spellings);
        for entry in games.log.select("kind = 'case'", [])? {
            if let Action::Case(own) = &entry.action
                && (self.target.has(&own.player) || own.sides.is_subset(&self.sides))
            {
                cases::delete(games, &entry)?;
            }
        }
        let redactor = Redactor { spellings, addresses: &self.addresses };
        for mut entry in games.log.select("kind IN ('case', 'step')", [])? {
            let signed = match &mut entry.action {
                Action::Case(own) => {
                    let addresses = own.finding.games.iter_mut().map(|game| &mut game.address);
                    let is_theirs = |own: &&mut GameAddress| {
                        own.game_id.as_ref().is_some_and(|id| self.addresses.contains(id))
                    };
                    addresses.filter(is_theirs).for_each(|own| *own = GameAddress::default());
                    &mut own.signed
                }
                Action::Step(own) => &mut own.signed,
                _ => continue,
            };
            [&mut signed.author, &mut signed.text].into_iter().for_each(|text| redactor.text(text));
            self.erased.case_entries.extend(spellings.touch(&signed.text).then_some(entry.id));
            games.log.rewrite(entry.id, &entry.action)?;
            if let Some(mut page) = cases::page(games.connection, entry.id)? {
                redactor.json(&mut page.1);
                cases::put_page(games.connection, entry.id, &page)?;
            }
        }
        Ok(())
    }

    /// For an event that is named after the player.
    fn new_name(&mut self, event: &str) -> Option<String> {
        let next = format!("Event {}-{}", self.id, self.renamed.len() + 1);
        let is_theirs = self.target.names(event);
        is_theirs.then(|| self.renamed.entry(fold_name(event)).or_insert(next).clone())
    }
}
