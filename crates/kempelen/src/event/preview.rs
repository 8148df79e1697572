//! Adds a batch to an event, or shows what that would do. A preview is an addition that is rolled back.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use kempelen_games::{Column, ColumnKind, Game, Matches, Pool, Speed};
use serde::{Deserialize, Serialize};

use super::{
    batch::{Batch, BatchFile},
    changes::{self, GameChange, RatingChange},
    crosstable::{Crosstable, Participant},
    handle::Event,
    settings::{ListReading, Reading, choice},
};
use crate::{
    error::{Error, Result},
    input::{RatingFile, place_of},
    note::Note,
    progress::{Progress, Warnings},
    store::Mark,
    text::count,
};

/// What a user corrects in a preview.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// The IDs of the files that the preview showed. A batch with others is not added.
    pub files: Option<BTreeSet<usize>>,
    /// For all its files.
    pub reading: Reading,
    /// What outranks that for a file, by its ID.
    pub readings: BTreeMap<usize, Reading>,
    pub list: ListChoices,
    /// The round of all games of a file, by its ID.
    pub rounds: BTreeMap<usize, u32>,
    /// By [`Participant::handle`].
    pub players: BTreeMap<String, PlayerChoice>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ListChoices {
    #[serde(flatten)]
    pub reading: ListReading,
    /// Whether to forget the columns that were chosen for the list before.
    pub afresh: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct PlayerChoice {
    /// Another player's, or a better spelling.
    pub name: Option<String>,
    pub junior: Option<bool>,
    pub rating: Option<u16>,
}

/// What was understood of a batch.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Preview {
    pub files: Vec<FilePreview>,
    pub list: Option<ListPreview>,
    /// As they were read, before any [`PlayerChoice`].
    pub players: Vec<PlayerPreview>,
    /// The event's games that it corrects, and its players who get another rating or mark.
    pub games: Vec<GameChange>,
    pub ratings: Vec<RatingChange>,
    pub warnings: Vec<String>,
    /// Why it cannot be added. The rest is then only what came before the fault.
    pub problem: Option<String>,
}

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct FilePreview {
    pub id: usize,
    pub new: usize,
    pub known: usize,
    pub corrected: usize,
    pub dropped: usize,
    pub rounds: BTreeSet<u32>,
    pub events: BTreeSet<String>,
    /// The number of games of each.
    pub speeds: BTreeMap<Speed, usize>,
    pub pools: BTreeMap<Pool, usize>,
    /// Whether the tags of any game left that to a guess.
    pub speed_assumed: bool,
    pub pool_assumed: bool,
    #[serde(skip)]
    numbers: BTreeSet<usize>,
}

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ListPreview {
    pub rows: usize,
    /// Each heading, with what its column was taken for.
    pub columns: Vec<(String, Option<String>)>,
    /// Those that were chosen, now or for the list before, each as `KIND=NUMBER`.
    pub chosen: Vec<String>,
    /// How many players it gave a rating, and how many it marked as juniors.
    pub rated: usize,
    pub juniors: usize,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PlayerPreview {
    #[serde(flatten)]
    pub participant: Participant,
    /// Whether the event had no game of theirs.
    pub is_new: bool,
    /// The handles of those who may be the same person.
    pub like: Vec<String>,
}

impl Event {
    /// Changes nothing.
    pub fn preview(&mut self, batch: &Batch, choices: &Choices) -> Preview {
        self.offer(batch, choices, false)
    }

    /// Adds all of a batch, other than games in progress, or nothing. One undo takes it back.
    /// The entry list also holds for later games.
    pub fn add(&mut self, batch: &Batch, choices: &Choices) -> Result<Preview> {
        let waiting = BTreeSet::from_iter(batch.files().iter().map(|file| file.id));
        if choices.files.as_ref().is_some_and(|shown| *shown != waiting) {
            return Err(Error::Refused(
                "the files have changed since this preview; load the page again".into(),
            ));
        }
        match self.offer(batch, choices, true) {
            Preview { problem: Some(problem), .. } => Err(Error::Refused(problem)),
            added => Ok(added),
        }
    }

    fn offer(&mut self, batch: &Batch, choices: &Choices, keep: bool) -> Preview {
        let (mut preview, warnings) = (Preview::default(), Arc::<Warnings>::default());
        let done = self.transaction(keep, |event| {
            event.take(batch, choices, &mut preview, &warnings)?;
            event.correct(&choices.players)
        });
        preview.problem = done.err().map(|error| batch.named(&error.reason()));
        preview.warnings = warnings.to_vec().iter().map(|warning| batch.named(warning)).collect();
        preview
    }

    fn take(
        &mut self,
        batch: &Batch,
        choices: &Choices,
        preview: &mut Preview,
        warnings: &Arc<Warnings>,
    ) -> Result<()> {
        let before = self.crosstable()?;
        let (lists, files): (Vec<_>, Vec<_>) = batch.files().iter().partition(|file| file.is_list);
        for file in &files {
            let reading =
                choices.readings.get(&file.id).unwrap_or(&choices.reading).or(&choices.reading);
            let round = choices.rounds.get(&file.id).copied();
            preview.files.push(self.take_games(file, (&reading, round), warnings)?);
        }
        let own = BTreeSet::from_iter(preview.files.iter().flat_map(|file| &file.numbers).copied());
        let mut listed = own.clone();
        match lists[..] {
            [] if files.is_empty() => return Err(Error::NoGames),
            [] => {}
            [list] => {
                listed.extend(before.current().map(|game| game.index));
                let past =
                    before.games.iter().map(|game| game.index).filter(|own| !listed.contains(own));
                let shown = preview.list.insert(ListPreview::default());
                let file = self.read_list(list, &choices.list, shown, warnings)?;
                self.store.add_entry_list(&file, &list.name, past.collect())?;
            }
            [one, other, ..] => {
                return Err(Error::Refused(format!(
                    "neither {} nor {} has games, and an event takes one entry list",
                    one.name, other.name
                )));
            }
        }
        let note = self.store.check_entry_list(&listed, &**warnings)?;
        if let (Some(Note::RatingList { rated, juniors, .. }), Some(list)) =
            (note, &mut preview.list)
        {
            (list.rated, list.juniors) = (rated, juniors);
        }
        let after = self.crosstable()?;
        let open =
            own.iter().filter_map(|&number| after.game(number)).filter(|game| !game.has_result());
        if let games @ 1.. = open.count() {
            warnings.warn(&format!(
                "there is no result for {}; add them again once they are finished",
                count(games, "game")
            ));
        }
        preview.describe((&before, &after), &listed);
        Ok(())
    }

    fn take_games(
        &mut self,
        file: &BatchFile,
        (reading, round): (&Reading, Option<u32>),
        warnings: &Arc<Warnings>,
    ) -> Result<FilePreview> {
        if round == Some(0) {
            return Err(Error::Usage("rounds count from 1".into()));
        }
        let mut input = reading.input(&file.path)?.round(round).progress(warnings.clone());
        input.is_over = Arc::new(|game| !game.is_in_progress());
        input.name = Some(file.name.clone());
        let added = self.store.add(input).map_err(|error| match error {
            Error::NoGames => Error::Refused(format!("{} has no finished game", file.name)),
            error => error,
        })?;
        for note in added.notes.iter().filter(|note| matches!(note, Note::Excluded { .. })) {
            warnings.warn(&format!("{}: {note}", file.name));
        }
        Ok(FilePreview {
            id: file.id,
            new: added.new,
            known: added.known,
            corrected: added.corrected,
            dropped: added.dropped,
            numbers: added.numbers,
            ..FilePreview::default()
        })
    }

    fn read_list(
        &self,
        file: &BatchFile,
        choices: &ListChoices,
        preview: &mut ListPreview,
        warnings: &Warnings,
    ) -> Result<RatingFile> {
        let earlier =
            self.store.entry_lists()?.pop().filter(|_| !choices.afresh).unwrap_or_default().1;
        let list = choices.reading.of(&file.path)?.inheriting(&earlier, warnings)?;
        let headings = list.headings()?;
        let numbered = |column: &Column| {
            Some(choice(&Column {
                heading: (place_of(column, &headings)? + 1).to_string(),
                ..*column
            }))
        };
        preview.chosen = list.options.columns.iter().filter_map(numbered).collect();
        preview.columns = headings.into_iter().map(|heading| (heading, None)).collect();
        let Matches { columns, rows, .. } =
            Matches::read(list.open()?, &list.options, &[]).map_err(|cause| {
                let name = &file.name;
                Error::Refused(format!(
                    "{name} is no PGN, so export any games in it as that. Nor can it be read as an entry list: {cause}"
                ))
            })?;
        for column in columns.into_iter().filter(|column| column.kind != ColumnKind::Ignored) {
            let kind = Some(column.kind.to_string());
            match preview.columns.iter_mut().find(|own| own.0 == column.heading && own.1.is_none())
            {
                Some(own) => own.1 = kind,
                None => preview.columns.push((column.heading, kind)),
            }
        }
        preview.rows = rows;
        Ok(list)
    }

    /// Marks come first, since a merge gives up the name that they go by.
    fn correct(&mut self, players: &BTreeMap<String, PlayerChoice>) -> Result<()> {
        for (handle, &PlayerChoice { junior, rating, .. }) in players {
            if junior.is_some() || rating.is_some() {
                self.store.mark(handle, Mark { junior, rating })?;
            }
        }
        let mut merges =
            players.iter().filter_map(|(handle, own)| Some((handle, own.name.as_ref()?)));
        merges.try_for_each(|(handle, name)| self.store.merge(handle, name).map(drop))
    }
}

impl Preview {
    /// `listed` are the games that the batch bears on.
    fn describe(&mut self, (before, after): (&Crosstable, &Crosstable), listed: &BTreeSet<usize>) {
        (self.games, self.ratings) =
            (changes::games(before, after), changes::ratings(before, after));
        for file in &mut self.files {
            let games = || file.numbers.iter().filter_map(|&number| after.game(number));
            file.rounds = games().filter_map(Game::round).collect();
            file.events = games().filter_map(Game::event_name).map(str::to_owned).collect();
            for game in games() {
                *file.speeds.entry(game.speed.value).or_default() += 1;
                *file.pools.entry(game.pool.value).or_default() += 1;
                file.speed_assumed |= game.speed.guessed;
                file.pool_assumed |= game.pool.guessed;
            }
        }
        let known = HashSet::<usize>::from_iter(before.games.iter().map(|game| game.index));
        let like = |place: usize| {
            let pairs = after.alike.iter().filter(move |pair| pair.contains(&place));
            let others = pairs.flatten().filter(move |&&other| other != place);
            others.map(|&other| after.players[other].handle.clone()).collect()
        };
        let players = after.players.iter().enumerate();
        let players =
            players.filter(|(_, own)| own.sides.iter().any(|side| listed.contains(&side.0)));
        self.players.extend(players.map(|(place, participant)| PlayerPreview {
            is_new: !participant.sides.iter().any(|side| known.contains(&side.0)),
            like: like(place),
            participant: participant.clone(),
        }));
    }
}
