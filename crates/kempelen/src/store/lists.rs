//! Rating lists in the log. They are matched with the players whenever games are read, so they
//! change no record, and follow every correction of a name.

use std::collections::BTreeSet;

use kempelen_games::{Column, Date, Game, ListError, Matches, NameAndId, RatingList};

use super::{
    action::{Action, ListAddition, Reach},
    catalogue::{Catalogue, Identity},
    games::Games,
    log::{from_json, to_json},
};
use crate::{
    error::{Error, Result},
    input::RatingFile,
    note::Note,
    progress::{Progress, heed_stop},
};

/// A list also holds for an event's earlier rounds, but not for last year's.
const LIST_MONTHS: u32 = 2;

/// What some lists say of the players, the earliest list first.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists(Vec<(Reach, Matches)>);

impl Lists {
    /// Those in force.
    pub fn read(games: &Games, catalogue: &Catalogue) -> Result<Lists> {
        let matched = |(id, list): (usize, ListAddition)| {
            let matches = rows(games, id, "used")?.match_players(&players(catalogue, &list.reach));
            Ok((list.reach, matches.map_err(unusable)?))
        };
        in_force(games)?.into_iter().map(matched).collect::<Result<_>>().map(Lists)
    }

    /// Adds one for a single job.
    pub fn push(
        &mut self,
        (games, catalogue): (&Games, &Catalogue),
        numbers: BTreeSet<usize>,
        (list, may_match_nobody): (&RatingFile, bool),
        progress: &dyn Progress,
    ) -> Result<Note> {
        let reach = Reach::Only(numbers);
        let mut matches = list.matches(&players(catalogue, &reach), may_match_nobody, progress)?;
        let note = note((games, catalogue), &reach, &mut matches, progress)?;
        self.0.push((reach, matches));
        Ok(note)
    }

    pub fn apply(&self, game: &mut Game) {
        let number = game.index;
        let lists = self.0.iter().filter(|(reach, _)| reach.has(number));
        let entry_list = lists.clone().rfind(|(reach, _)| reach.is_entry_list());
        let holds = |own: &&(Reach, Matches)| {
            !own.0.is_entry_list() || entry_list.is_some_and(|latest| std::ptr::eq(latest, *own))
        };
        lists.filter(holds).for_each(|(_, matches)| matches.give(game));
    }
}

/// The file, to be read with the columns that were last chosen for a list.
pub(super) fn with_chosen_columns(
    games: &Games,
    file: &RatingFile,
    progress: &dyn Progress,
) -> Result<RatingFile> {
    inheriting(&in_force(games)?, file, progress)
}

fn inheriting(
    earlier: &[(usize, ListAddition)],
    file: &RatingFile,
    progress: &dyn Progress,
) -> Result<RatingFile> {
    let mut chosen = earlier.iter().map(|(_, list)| list.columns.clone());
    file.inheriting(&chosen.rfind(|columns| !columns.is_empty()).unwrap_or_default(), progress)
}

/// Adds the rows that a list has for the players of these games, and of their events' recent ones.
pub(super) fn add(
    games: &Games,
    numbers: &BTreeSet<usize>,
    (file, may_match_nobody): (&RatingFile, bool),
    progress: &dyn Progress,
) -> Result<Note> {
    let earlier = in_force(games)?;
    let file = inheriting(&earlier, file, progress)?;
    let (catalogue, mut lists) = (Catalogue::of_events(games, numbers)?, Lists::default());
    let recent = recent(&catalogue, numbers);
    let note = lists.push((games, &catalogue), recent, (&file, may_match_nobody), progress)?;
    let (reach, matches) = lists.0.remove(0);
    let used = to_json(&matches.to_list());
    if let Some((id, latest)) = earlier.last()
        && latest.reach == reach
        && to_json(&rows(games, *id, "used")?) == used
    {
        return Ok(note);
    }
    let name = file.path.file_name().map(|name| name.to_string_lossy().into_owned());
    let list = ListAddition { file: name, columns: file.options.columns, reach };
    store(games, list, &used, None).map(|()| note)
}

/// Adds an event's entry list, which holds for all games but those that are `past`.
pub(super) fn add_entry_list(
    games: &Games,
    (file, name): (&RatingFile, Option<String>),
    past: BTreeSet<usize>,
) -> Result<()> {
    let (whole, reach) = (file.read()?, Reach::AllBut(past));
    let nobody = whole.clone().readable().match_players(&[]).map_err(unusable)?.to_list();
    let list = ListAddition { file: name, columns: file.options.columns.clone(), reach };
    store(games, list, &to_json(&nobody), Some(&to_json(&whole)))
}

/// The IDs of the entry lists in force, each with the columns that were named.
pub(super) fn entry_lists(games: &Games) -> Result<Vec<(usize, Vec<Column>)>> {
    let lists = in_force(games)?.into_iter().filter(|(_, list)| list.reach.is_entry_list());
    Ok(lists.map(|(id, list)| (id, list.columns)).collect())
}

/// Warns of what the entry list, if there is one, lacks or leaves unclear for these games.
pub(super) fn check_entry_list(
    games: &Games,
    numbers: &BTreeSet<usize>,
    progress: &dyn Progress,
) -> Result<Option<Note>> {
    let Some((id, _)) = entry_lists(games)?.pop().filter(|_| !numbers.is_empty()) else {
        return Ok(None);
    };
    let catalogue = Catalogue::of_events(games, numbers)?;
    let reach = Reach::Only(recent(&catalogue, numbers));
    let matches = rows(games, id, "whole")?.match_players(&players(&catalogue, &reach));
    let mut matches = matches.map_err(unusable)?;
    RatingFile::warn(&matches, progress);
    note((games, &catalogue), &reach, &mut matches, progress).map(Some)
}

/// Picks the entry list's rows for the present players, so that reading a game need not search a
/// federation's whole list.
pub(super) fn pick_rows(games: &Games) -> Result<()> {
    let mut lists = in_force(games)?.into_iter();
    let Some((id, list)) = lists.rfind(|(_, list)| list.reach.is_entry_list()) else {
        return Ok(());
    };
    let players = players(&Catalogue::read(games)?, &list.reach);
    let matches = rows(games, id, "whole")?.readable().match_players(&players).map_err(unusable)?;
    let update = "UPDATE list SET used = ?1 WHERE entry = ?2 AND used != ?1";
    games.connection.execute(update, (to_json(&matches.to_list()), id as i64))?;
    Ok(())
}

/// From every list, also from those that were taken back.
pub(super) fn remove_rows(
    games: &Games,
    is_meant: impl Fn(&str, Option<u64>) -> bool,
) -> Result<()> {
    for (id, column) in stored(games)? {
        let mut list = rows(games, id, column)?;
        if list.remove(&is_meant) {
            let update = format!("UPDATE list SET {column} = ? WHERE entry = ?");
            games.connection.execute(&update, (to_json(&list), id as i64))?;
        }
    }
    Ok(())
}

pub(super) fn have_row(
    games: &Games,
    is_meant: impl Fn(&str, Option<u64>) -> bool,
) -> Result<bool> {
    let mut all = stored(games)?.into_iter();
    all.try_fold(false, |found, (id, column)| {
        Ok(found || rows(games, id, column)?.remove(&is_meant))
    })
}

/// The games of all events but that of the latest game, and its earlier editions.
pub(super) fn past(games: &Games) -> Result<BTreeSet<usize>> {
    let latest = games.query_numbers("SELECT number FROM game ORDER BY number DESC LIMIT 1", [])?;
    let latest = BTreeSet::from_iter(latest);
    let present = recent(&Catalogue::of_events(games, &latest)?, &latest);
    Ok(games.numbers()?.into_iter().filter(|number| !present.contains(number)).collect())
}

/// Each entry and column that holds rows.
fn stored(games: &Games) -> Result<Vec<(usize, &'static str)>> {
    let mut all = Vec::new();
    for column in ["used", "whole"] {
        let ids =
            games.query_numbers(&format!("SELECT entry FROM list WHERE {column} NOT NULL"), [])?;
        all.extend(ids.into_iter().map(|id| (id, column)));
    }
    Ok(all)
}

fn store(games: &Games, list: ListAddition, used: &str, whole: Option<&str>) -> Result<()> {
    let id = games.log.append(&Action::List(list))?;
    games.connection.execute("INSERT INTO list VALUES (?, ?, ?)", (id as i64, used, whole))?;
    Ok(())
}

fn in_force(games: &Games) -> Result<Vec<(usize, ListAddition)>> {
    let entries = games.log.select("in_force AND kind = 'list'", [])?.into_iter();
    let lists = entries.filter_map(|entry| match entry.action {
        Action::List(list) => Some((entry.id, list)),
        _ => None,
    });
    Ok(lists.collect())
}

fn rows(games: &Games, id: usize, column: &str) -> Result<RatingList> {
    let query = format!("SELECT {column} FROM list WHERE entry = ?");
    from_json(&games.connection.query_row(&query, [id as i64], |row| row.get::<_, String>(0))?)
}

/// The catalogue's games that are not much earlier than these.
fn recent(catalogue: &Catalogue, numbers: &BTreeSet<usize>) -> BTreeSet<usize> {
    let month = |date: Date| 12 * u32::from(date.year) + u32::from(date.month.unwrap_or(1));
    let own = catalogue.listings.iter().filter(|listing| numbers.contains(&listing.number));
    let earliest = own.filter_map(|listing| listing.traits.date).map(month).min();
    let recent = catalogue.listings.iter().filter(|listing| {
        let months = listing.traits.date.map(month).zip(earliest);
        months.is_none_or(|(own, earliest)| own + LIST_MONTHS >= earliest)
    });
    recent.map(|listing| listing.number).collect()
}

/// Each as all their spellings, the best one first.
fn players(catalogue: &Catalogue, reach: &Reach) -> Vec<Vec<NameAndId>> {
    let plays = |identity: &&Identity| {
        let mut listings = identity.sides.iter().map(|side| &catalogue.listings[side.0]);
        !identity.is_anonymous && listings.any(|listing| reach.has(listing.number))
    };
    let spellings = |identity: &Identity| {
        let mut labels = Vec::from_iter(&identity.labels);
        labels.sort_by_key(|label| label.name != identity.name);
        let spellings = labels
            .into_iter()
            .map(|label| NameAndId { name: label.name.clone(), fide_id: label.fide_id });
        spellings.collect()
    };
    catalogue.identities.iter().filter(plays).map(spellings).collect()
}

/// Counts the ratings and marks that the matches give.
fn note(
    (games, catalogue): (&Games, &Catalogue),
    reach: &Reach,
    matches: &mut Matches,
    progress: &dyn Progress,
) -> Result<Note> {
    for listing in catalogue.listings.iter().filter(|listing| reach.has(listing.number)) {
        heed_stop(progress)?;
        if let Some(stored) = games.get(listing.number)? {
            let mut game = games.filed(&stored).into_owned();
            (game.pool, game.speed) = (listing.traits.pool, listing.traits.speed);
            matches.apply(&mut game);
        }
    }
    Ok(RatingFile::note(matches, progress))
}

fn unusable(cause: ListError) -> Error {
    Error::Refused(format!("cannot use the entry list: {cause}"))
}
