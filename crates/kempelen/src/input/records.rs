//! Every record that an input holds, second copies too.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use kempelen_games::{Entry, Exclusion, Game, ReadError, Reader, Selection, Skipped, Warning};
use tempfile::TempDir;

use super::{
    download::download,
    latest::Latest,
    settings::{Input, Origin, source_at},
    shard::{Shard, ShardAnalyses},
};
use crate::{
    error::{Error, Result},
    note::{Note, Notes},
    output::make_folder,
    progress::heed_stop,
};

#[expect(clippy::large_enum_variant, reason = "nearly every record is a game")]
pub(crate) enum InputItem {
    Game(Game, Option<ShardAnalyses>),
    Skipped(Skipped),
    Warning(Warning),
    /// It ends one file, and the next one follows.
    Unreadable(ReadError),
}

/// An input whose downloads have arrived.
pub(crate) struct InputItems<'a> {
    input: &'a Input,
    reader: Option<Reader>,
    shards: Vec<Shard>,
    /// Holds the downloads that are not kept.
    scratch: Option<TempDir>,
    pub notes: Notes,
    /// The highest index so far.
    pub numbered: usize,
    pub skipped: usize,
    /// The games so far, those among them that the filter admits, and those that were taken.
    found: [usize; 3],
}

impl InputItem {
    /// Warns of what is no game, and fails at a file that cannot be read.
    pub fn tell(self, input: &Input) -> Result<()> {
        match self {
            InputItem::Game(..) => {}
            InputItem::Skipped(skipped) => input.progress.warn(&skipped.to_string()),
            InputItem::Warning(warning) => input.progress.warn(&warning.to_string()),
            InputItem::Unreadable(error) => return Err(error.into()),
        }
        Ok(())
    }
}

impl<'a> InputItems<'a> {
    pub fn open(input: &'a Input) -> Result<InputItems<'a>> {
        input.ratings.as_ref().map(|list| list.open()).transpose()?;
        let mut records = InputItems {
            input,
            reader: None,
            shards: Vec::new(),
            scratch: None,
            notes: Notes::default(),
            numbered: 0,
            skipped: 0,
            found: [0; 3],
        };
        match &input.origin {
            Origin::Shards(_) if input.relabels() => {
                return Err(Error::Refused(
                    "give --pool and --speed to `kempelen evidence`".into(),
                ));
            }
            Origin::Shards(paths) => records.shards = Shard::list(paths)?,
            Origin::Text(_) => records.reader = Some(input.reader(&[])?),
            Origin::Files(paths) => {
                let files: Vec<_> =
                    paths.iter().map(|path| records.file(path)).collect::<Result<_>>()?;
                records.reader = Some(input.reader(&files)?);
            }
        }
        Ok(records)
    }

    /// Those of the analysers that made the shards' analyses.
    pub fn signatures(&self) -> BTreeSet<String> {
        self.shards.iter().map(|shard| shard.signature.clone()).collect()
    }

    /// A part may have none of its shards' players.
    pub fn may_be_empty(&self) -> bool {
        let has_games = self.shards.iter().any(|shard| shard.games > shard.skipped);
        self.input.may_be_empty || self.found[0] == 0 && has_games
    }

    /// In the order of the input, with the games that its filter admits. They are not yet
    /// [relabelled](Input::relabelled).
    pub fn visit(&mut self, visit: &mut dyn FnMut(InputItem) -> Result<()>) -> Result<()> {
        let input = self.input;
        let (players, mut latest) =
            (Selection::matching(&input.players), input.filter.max.map(Latest::new));
        let (mut found, mut undated, mut unfinished) = ([0; 3], 0, 0);
        let mut offer = |record: InputItem| -> Result<()> {
            heed_stop(&*input.progress)?;
            let InputItem::Game(game, analyses) = record else { return visit(record) };
            if !(input.is_over)(&game) {
                unfinished += 1;
                return Ok(());
            }
            found[0] += 1;
            if !input.filter.includes(game.date, input.speed.unwrap_or(game.speed.value)) {
                undated += usize::from(game.date.is_none() && input.filter.has_dates());
                return Ok(());
            }
            found[1] += 1;
            let due = match &mut latest {
                None => vec![(game, analyses)],
                Some(latest) if players.played_in(&game) => latest.push(game, analyses),
                Some(_) => return Ok(()),
            };
            found[2] += 1;
            due.into_iter().try_for_each(|(game, analyses)| visit(InputItem::Game(game, analyses)))
        };

        for entry in self.reader.take().into_iter().flat_map(Reader::keep_duplicates) {
            offer(match entry {
                Ok(Entry::Game(game)) => {
                    self.numbered = game.index;
                    InputItem::Game(game, None)
                }
                Ok(Entry::Skipped(skipped)) => {
                    (self.numbered, self.skipped) = (skipped.index, self.skipped + 1);
                    InputItem::Skipped(skipped)
                }
                Ok(Entry::Warning(warning)) => InputItem::Warning(warning),
                Err(error) => InputItem::Unreadable(error),
            })?;
        }
        for shard in &self.shards {
            shard.read(self.numbered, |game, analyses| {
                offer(InputItem::Game(game, Some(analyses)))
            })?;
            (self.numbered, self.skipped) =
                (self.numbered + shard.games, self.skipped + shard.skipped);
        }
        for (game, analyses) in latest.iter_mut().flat_map(Latest::take) {
            visit(InputItem::Game(game, analyses))?;
        }
        self.found = found;
        self.notes.add(Note::Undated { games: undated });
        self.notes.add(Note::Excluded { reason: Exclusion::InProgress, games: unfinished });
        Ok(())
    }

    /// Fails if the visit gave no game.
    pub fn check(&self) -> Result<()> {
        match self.found {
            _ if self.may_be_empty() => Ok(()),
            [0, ..] => Err(Error::NoGames),
            [_, 0, _] => Err(Error::Refused(
                "no game has these dates and speeds; `kempelen games` lists them".into(),
            )),
            [.., 0] => Err(Error::NoPlayer { near: Vec::new() }),
            _ => Ok(()),
        }
    }

    /// The path itself, or the file into which the source that it names was downloaded.
    fn file(&mut self, path: &Path) -> Result<PathBuf> {
        let Some(source) = source_at(path).transpose()? else { return Ok(path.into()) };
        let folder = match (self.input.caching.folder(), &mut self.scratch) {
            (Some(cache), _) => cache.join("downloads"),
            (None, Some(scratch)) => scratch.path().into(),
            (None, scratch) => scratch.insert(tempfile::tempdir()?).path().into(),
        };
        make_folder(&folder)?;
        let file = folder.join(format!("{}.pgn", source.file_stem()));
        let fetched = download(&source, &self.input.filter, &file, &*self.input.progress)?;
        self.notes.add(Note::IncompleteDownload { parts: fetched.missing.len() });
        Ok(file)
    }
}
