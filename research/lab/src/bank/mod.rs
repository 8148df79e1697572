//! The bank: engines' answers in real players' games, which are searched once and then kept.
//!
//! It holds no names and no games, and no model of ours has a part in it. Whoever has the games can
//! fit and compare screens on it without an engine.

mod advice;
mod budgets;
mod census;
mod filling;
mod follow_up;
mod helped;
mod planting;
mod race;
mod split;
mod volume;

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::{Context, Result};
use kempelen::{
    PlayerGames, Side, Strength,
    analysis::{
        Judged,
        judge::{budget, open_plies},
    },
    output::has_extension,
};
use kempelen_engine::{Cache, Judgement};
use kempelen_model::Scale;

pub(crate) use self::advice::AdvisedMoves;
use self::volume::{EXTENSION, Volume};
pub use self::{filling::Filling, follow_up::FOLLOWED, volume::Searcher};

/// A folder with a file for each engine and budget.
pub struct Bank {
    folder: PathBuf,
    volumes: Vec<Volume>,
    /// The transformer's answers, in a folder within. Without it, as on a read-only disk, they are made each time.
    cache: OnceLock<Option<Cache>>,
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
        let volumes = paths.iter().map(load).collect::<Result<_>>()?;
        Ok(Bank { folder: folder.into(), volumes, cache: OnceLock::new() })
    }

    /// Each searcher, with the number of sides that it has answered for.
    pub fn contents(&self) -> impl Iterator<Item = (&Searcher, usize)> {
        self.volumes.iter().map(|volume| (&volume.searcher, volume.len()))
    }

    /// The engines that have judged, the one with the most sides first.
    pub fn judges(&self) -> Vec<&str> {
        let mut sides = BTreeMap::<_, usize>::new();
        for (judge, count) in self.contents().filter(|(searcher, _)| !searcher.is_adviser) {
            *sides.entry(judge.engine.as_str()).or_default() += count;
        }
        let mut names = Vec::from_iter(sides.keys().copied());
        names.sort_by_key(|name| Reverse(sides[name]));
        names
    }

    /// The first of the [judges](Bank::judges), or an empty name if there is none.
    pub fn main_judge(&self) -> &str {
        self.judges().first().copied().unwrap_or_default()
    }

    /// `None` too for answers from the time of another opening book.
    pub fn answers(&self, searcher: &Searcher, side: Side) -> Result<Option<Vec<Judgement>>> {
        let answers = self.volume(searcher).map_or(Ok(None), |volume| volume.get(side))?;
        Ok(answers.filter(|all| all.iter().map(|own| own.ply).eq(open_plies(side))))
    }

    /// The same answers, for the positions that count.
    pub fn judged(&self, judge: &Searcher, side: Side) -> Result<Option<Vec<Judged>>> {
        let Some(answers) = self.answers(judge, side)? else { return Ok(None) };
        let cache = self
            .cache
            .get_or_init(|| Cache::open(&self.folder.join("cache")).ok().map(Cache::dispensable));
        Ok(Some(Judged::all(side, (answers, judge.budget), cache.as_ref())?))
    }

    /// Each player's games that an engine has judged as a screen would, if those are at least so many.
    pub fn judged_by<'a>(
        &self,
        engine: &str,
        players: &[PlayerGames<'a>],
        fewest: usize,
    ) -> Vec<PlayerGames<'a>> {
        let judged = players.iter().filter_map(|player| {
            let sides =
                Vec::from_iter(player.sides.iter().copied().filter(|&side| self.has(engine, side)));
            (sides.len() >= fewest).then(|| PlayerGames {
                name: player.name.clone(),
                sides,
                ..*player
            })
        });
        judged.collect()
    }

    /// The answers of whichever adviser was asked.
    pub fn advice(&self, side: Side) -> Result<Option<(&Searcher, Vec<Judgement>)>> {
        let advisers = self.volumes.iter().filter(|volume| volume.searcher.is_adviser);
        let mut found = advisers.filter_map(|volume| {
            volume.get(side).transpose().map(|answers| Ok((&volume.searcher, answers?)))
        });
        found.next().transpose()
    }

    /// Whether an engine has judged a side as a screen would.
    fn has(&self, engine: &str, side: Side) -> bool {
        self.volume(&Searcher::judge(engine, budget(side))).is_some_and(|own| own.has(side))
    }

    fn volume(&self, searcher: &Searcher) -> Option<&Volume> {
        self.volumes.iter().find(|volume| volume.searcher == *searcher)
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

/// By the rating tag, which every side of a bank has.
pub(crate) fn strength((game, color): Side) -> Strength {
    Scale::of(game).strength(game.players[color].rating.unwrap_or_default().into())
}
