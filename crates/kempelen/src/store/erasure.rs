//! Takes a player out of the log itself, so that nothing that was dropped, replaced or taken back
//! keeps the name.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::PathBuf,
};

use kempelen_games::{Game, Player, fold_name};
use shakmaty::{ByColor, Color};

use super::{
    action::Action,
    catalogue::Catalogue,
    correction::Label,
    games::{Games, StoredGame, bit},
    history::{GameRecord, SCRUBBED_TAGS, Version},
    lists,
    people::Subject,
    settings::{self, Setting},
    slot::is_same_person,
    spellings::Spellings,
    versions,
};
use crate::error::{Result, StoreError};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Erased {
    pub games: usize,
    /// Their events that have a part of their name, which may be chance.
    pub events: BTreeSet<String>,
    /// Other players whose names are like theirs, and who stay.
    pub alike: BTreeSet<String>,
    /// Those outside the casebook that still have the name, as they could not be changed.
    pub files: Vec<PathBuf>,
}

/// Whom to erase. Labels are folded.
struct Target {
    labels: BTreeSet<Label>,
    /// Those of all other players whose games count.
    others: HashSet<Label>,
    spellings: Spellings,
}

impl Erased {
    /// What the user should look into.
    pub fn warnings(&self) -> Vec<String> {
        let events = self
            .events
            .iter()
            .map(|event| format!("the event \"{event}\" stays, though it has a part of the name"));
        let alike = self.alike.iter().map(|name| {
            format!("the player \"{name}\" stays; if that is the same person, erase them too")
        });
        let files = self.files.iter().map(|file| {
            format!("{} still has the name; change or delete it yourself", file.display())
        });
        events.chain(alike).chain(files).collect()
    }
}

pub(super) fn erase(games: &Games, name: &str) -> Result<(Erased, Spellings)> {
    let (target, alike) = Target::find(games, name)?;
    let (mut erased, mut renamed) = (Erased { alike, ..Erased::default() }, BTreeMap::new());
    // Matches and challenges are named after their players.
    let id = games.log.next_id()?;
    let mut rename = |event: &str| {
        let next = format!("Event {id}-{}", renamed.len() + 1);
        target
            .spellings
            .occur_in(event)
            .then(|| renamed.entry(fold_name(event)).or_insert(next).clone())
    };
    for number in games.numbers()? {
        let (history, mut is_theirs) = (games.history(number)?, false);
        let event = versions::current(&history).and_then(|derived| derived.stored.event);
        for mut record in records(history) {
            let filed = games
                .filed(&StoredGame { game: record.game.clone(), event: event.clone() })
                .players
                .clone();
            let mut changed = 0;
            for side in Color::ALL {
                if target.is(&filed[side]) {
                    erase_side(&mut record.game, side);
                    let delete = "DELETE FROM analysis WHERE game = ? AND side = ?";
                    games.connection.execute(delete, (number as i64, bit(side)))?;
                    erased.events.extend(
                        record.game.event().map(str::to_owned).into_iter().chain(event.clone()),
                    );
                    is_theirs = true;
                } else if target.is(&record.game.players[side]) {
                    // A split gave this side to someone else.
                    Label::of(&filed[side]).give_to(&mut record.game.players[side]);
                } else {
                    continue;
                }
                changed |= bit(side);
            }
            let is_free_text =
                |name: &str| !["White", "Black"].iter().any(|own| own.eq_ignore_ascii_case(name));
            if record
                .game
                .tags()
                .any(|(name, text)| is_free_text(name) && target.spellings.occur_in(text))
            {
                let event = record.game.event_name().and_then(&mut rename);
                strip(&mut record.game, event.as_deref());
                changed |= SCRUBBED_TAGS;
            }
            if changed != 0 {
                record.scrubbed |= changed;
                record.rewrite(games.connection)?;
            }
        }
        erased.games += usize::from(is_theirs);
    }
    erased
        .events
        .retain(|event| target.spellings.touch(event) && !target.spellings.occur_in(event));
    games.log.append(&Action::Erasure { games: erased.games })?;
    target.rewrite_entries(games, &mut rename)?;
    lists::rewrite(games, |list| list.remove(|name, id| target.has_row(name, id)))?;
    settings::put(games.connection, Setting::Seen, None)?;
    Ok((erased, target.spellings))
}

/// Takes from a new record of a game what erasures took from its earlier ones.
pub(super) fn scrub(record: &mut GameRecord, history: &[Version]) {
    let Some(old) = history.iter().map(|own| &own.record).rfind(|own| own.scrubbed != 0) else {
        return;
    };
    let game = &mut record.game;
    let is_swapped = Color::ALL
        .iter()
        .any(|&side| is_same_person(&game.players[side], &old.game.players[!side]));
    let is_known = |player: &Player| {
        let mut players = history.iter().flat_map(|own| &own.record.game.players);
        players.any(|known| known.name == player.name && !known.is_anonymous())
    };
    for side in Color::ALL {
        let was = side ^ is_swapped;
        if old.scrubbed & bit(was) == 0 || is_known(&game.players[side]) {
            continue;
        } else if old.game.is_erased(was) {
            erase_side(game, side);
        } else {
            Label::of(&old.game.players[was]).give_to(&mut game.players[side]);
        }
        record.scrubbed |= bit(side);
    }
    if old.scrubbed & SCRUBBED_TAGS != 0 {
        strip(game, old.game.event());
        record.scrubbed |= SCRUBBED_TAGS;
    }
    let is_same =
        |own: &&GameRecord| own.scrubbed != 0 && versions::revisions(&own.game, game).is_empty();
    match history.iter().map(|own| &own.record).find(is_same) {
        Some(same) => *record = same.clone(),
        None => record.pgn = game.to_pgn(),
    }
}

impl Target {
    /// Also returns the names of the other players that are like theirs.
    fn find(games: &Games, name: &str) -> Result<(Target, BTreeSet<String>)> {
        let (catalogue, merged) = (Catalogue::read(games)?, games.corrections.merged_name(name));
        let found = match (Subject::find(&catalogue, name), &merged) {
            (Err(StoreError::Nobody { .. }), Some(merged)) => Subject::find(&catalogue, merged),
            (found, _) => found,
        };
        let (mut labels, nobody) = match found {
            Ok(subject) => (subject.labels, None),
            Err(nobody @ StoreError::Nobody { .. }) => (BTreeSet::new(), Some(nobody)),
            Err(other) => return Err(other.into()),
        };
        let all =
            catalogue.identities.iter().filter(|own| !own.is_anonymous).flat_map(|own| &own.labels);
        let others =
            HashSet::from_iter(all.map(Label::folded).filter(|label| !labels.contains(label)));
        for rule in games.corrections.rules.iter().rev().filter(|rule| rule.is_merge()) {
            if labels.contains(&rule.to.folded()) {
                labels.extend(rule.from.iter().filter(|label| !others.contains(*label)).cloned());
            }
        }

        // Records that no longer count may have other spellings, or be the only ones of this player.
        let wanted = fold_name(merged.as_deref().unwrap_or(name));
        let mut target = Target { spellings: Spellings::of(&labels), labels, others };
        let mut more = BTreeSet::new();
        for number in games.numbers()? {
            let records = Vec::from_iter(records(games.history(number)?));
            let sides = Vec::from_iter(
                records.iter().flat_map(|own| Color::ALL.map(|side| (&own.game.players, side))),
            );
            let is_meant = |player: &Player| {
                target.is(player)
                    || nobody.is_some()
                        && !player.is_anonymous()
                        && Label::of(player).is_called(&wanted)
            };
            for &(players, side) in sides.iter().filter(|(players, side)| is_meant(&players[*side]))
            {
                // A name that was corrected to theirs, or from it, is a spelling if it shares a word.
                let own = Spellings::of([&Label::of(&players[side])]);
                let stands_in = |(others, place): &&(&ByColor<Player>, Color)| {
                    others[!*place].name == players[!side].name && own.touch(&others[*place].name)
                };
                more.extend(
                    sides
                        .iter()
                        .filter(stands_in)
                        .map(|(others, place)| Label::of(&others[*place])),
                );
                more.insert(Label::of(&players[side]));
            }
        }
        more.retain(|label| !target.others.contains(&label.folded()));
        if let Some(nobody) = nobody.filter(|_| more.is_empty()) {
            // They may have entered without playing.
            let label = Label {
                name: name.into(),
                fide_id: name.parse().ok(),
                platform: kempelen_games::Platform::Other,
            };
            let is_listed = std::cell::Cell::new(false);
            lists::rewrite(games, |list| {
                list.remove(|name, fide_id| {
                    is_listed.set(
                        is_listed.get()
                            || Label { name: name.into(), fide_id, ..label }.is_called(&wanted),
                    );
                    false
                });
            })?;
            more.insert(is_listed.get().then_some(label).ok_or(nobody)?);
        }
        target.labels.extend(more.iter().map(Label::folded));
        let written = catalogue.identities.iter().flat_map(|own| &own.labels);
        let written = written.filter(|label| target.labels.contains(&label.folded()));
        target.spellings = Spellings::of(written.chain(&more).chain(&target.labels));

        let is_alike = |label: &&Label| {
            target.others.contains(&label.folded())
                && target.spellings.fit(&label.name, label.fide_id)
        };
        let alike = catalogue.identities.iter().flat_map(|own| &own.labels).filter(is_alike);
        let alike: BTreeSet<_> = alike.map(|label| label.name.clone()).collect();
        let is_own = |name: &String| target.labels.iter().any(|label| label.name == *name);
        target.spellings.spared =
            alike.iter().map(|name| fold_name(name)).filter(|name| !is_own(name)).collect();
        Ok((target, alike))
    }

    fn is(&self, player: &Player) -> bool {
        !player.is_anonymous() && self.has(&Label::of(player))
    }

    fn has(&self, label: &Label) -> bool {
        let folded = label.folded();
        self.labels.contains(&folded)
            || !self.others.contains(&folded) && self.spellings.fit(&label.name, label.fide_id)
    }

    /// For a row of a list, which does not tell the platform.
    fn has_row(&self, name: &str, fide_id: Option<u64>) -> bool {
        let folded = fold_name(name);
        let is_called = |label: &Label| {
            label.name == folded && label.fide_id.zip(fide_id).is_none_or(|(a, b)| a == b)
        };
        self.labels.iter().any(is_called)
            && !self.others.iter().any(|label| is_called(label) && label.fide_id == fide_id)
            || self.spellings.fit(name, fide_id) && !self.others.iter().any(is_called)
    }

    fn rewrite_entries(
        &self,
        games: &Games,
        rename: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Result<()> {
        for mut entry in games.log.all()? {
            let file = match &mut entry.action {
                Action::Games(addition) => {
                    let event = &mut addition.labels.event;
                    *event = event.as_deref().and_then(&mut *rename).or(event.take());
                    &mut addition.file
                }
                Action::List(list) => &mut list.file,
                Action::Merge(rule) | Action::Split(rule) | Action::Mark(rule) => {
                    let is_theirs = rule.from.iter().any(|label| self.has(label));
                    if self.has(&rule.to) || is_theirs && !(rule.is_split() && entry.in_force) {
                        games.log.delete(entry.id)?;
                        continue;
                    } else if is_theirs {
                        // The namesake's case file must still tell of the split.
                        (rule.name, rule.from) = ("an erased player".into(), BTreeSet::new());
                    }
                    for event in rule.events.iter_mut().flatten() {
                        *event = rename(event).map_or(event.clone(), |new| fold_name(&new));
                    }
                    &mut None
                }
                _ => continue,
            };
            file.take_if(|file| self.spellings.touch(file));
            games.log.rewrite(entry.id, &entry.action)?;
        }
        Ok(())
    }
}

/// Each of them once.
fn records(history: Vec<Version>) -> impl Iterator<Item = GameRecord> {
    let mut seen = HashSet::new();
    history.into_iter().map(|version| version.record).filter(move |record| seen.insert(record.id))
}

fn erase_side(game: &mut Game, side: Color) {
    (game.players[side].rating, game.players[side].provisional) = (None, false);
    game.erase(side);
}

/// Drops the free text, and perhaps renames the event.
fn strip(game: &mut Game, event: Option<&str>) {
    let is_junior = game.players.black.junior;
    game.strip(Color::White);
    game.players.black.junior = is_junior;
    event.into_iter().for_each(|event| game.set_event(event));
}
