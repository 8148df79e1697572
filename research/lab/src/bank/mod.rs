//! The bank: engines' answers in real players' games, which are searched once and then kept.
//!
//! It holds no names and no games, and no model of ours has a part in it. Whoever has the games can
//! fit and compare screens on it without an engine.

mod budgets;
mod filling;
mod outcome;
mod packing;
mod volume;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use kempelen::{Side, output::has_extension};
use kempelen_engine::Judgement;

use self::volume::{EXTENSION, Volume};
pub use self::{filling::Filling, volume::Searcher};

/// A folder with a file for each engine and budget.
pub struct Bank {
    folder: PathBuf,
    volumes: Vec<Volume>,
}

impl Bank {
    pub fn open(folder: &Path) -> Result<Bank> {
        let entries = fs::read_dir(folder).and_then(|all| all.map(|one| Ok(one?.path())).collect());
        let mut paths: Vec<_> =
            entries.with_context(|| format!("cannot read the bank {}", folder.display()))?;
        paths.retain(|path| has_extension(path, EXTENSION));
        paths.sort();
        let load = |path: &PathBuf| {
            Volume::load(path).with_context(|| format!("cannot use {}", path.display()))
        };
        Ok(Bank { folder: folder.into(), volumes: paths.iter().map(load).collect::<Result<_>>()? })
    }

    /// Each searcher, with the number of sides that it has answered for.
    pub fn contents(&self) -> impl Iterator<Item = (&Searcher, usize)> {
        self.volumes.iter().map(|volume| (&volume.searcher, volume.len()))
    }

    pub fn answers(&self, searcher: &Searcher, side: Side) -> Result<Option<Vec<Judgement>>> {
        let volume = self.volumes.iter().find(|volume| volume.searcher == *searcher);
        volume.map_or(Ok(None), |volume| volume.get(side))
    }

    /// The answers of whichever adviser was asked.
    pub fn advice(&self, side: Side) -> Result<Option<(&Searcher, Vec<Judgement>)>> {
        let advisers = self.volumes.iter().filter(|volume| volume.searcher.is_adviser);
        let mut found = advisers.filter_map(|volume| {
            volume.get(side).transpose().map(|answers| Ok((&volume.searcher, answers?)))
        });
        found.next().transpose()
    }

    fn put(&mut self, searcher: &Searcher, side: Side, judgements: &[Judgement]) {
        let known = self.volumes.iter().position(|volume| volume.searcher == *searcher);
        let place = known.unwrap_or_else(|| {
            self.volumes.push(Volume::new(&self.folder, searcher.clone()));
            self.volumes.len() - 1
        });
        self.volumes[place].put(side, judgements);
    }

    fn save(&mut self) -> Result<()> {
        self.volumes.iter_mut().try_for_each(Volume::save)
    }
}
