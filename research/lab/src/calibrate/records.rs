//! The per-game likelihoods that a calibration is fitted to, as a small file. They hold no name and
//! no move, and let the fit be repeated without the games or an engine.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use kempelen::{
    PlayerGames, ScaleTransform, Side,
    analysis::{GameAnalyser, HelpModel, judge::budget},
    curve::Strength,
    screen::{self, ClockModel, GameLikelihood, PackedLikelihood, ScreenCalibration, Weigher},
};
use rayon::prelude::*;

use crate::{
    bank::{Bank, Searcher},
    styles::half_of,
};

const VERSION: u8 = 6;

/// One player's games in time order.
pub type Record = Vec<GameLikelihood>;

#[derive(Default)]
pub struct Records {
    /// Their [`origin`].
    pub origin: String,
    pub engine: Option<String>,
    /// Real players.
    pub honest: Vec<Record>,
    /// For each other engine, some players' games as that one and as the first has them.
    pub others: Vec<(String, Vec<[Record; 2]>)>,
}

type PackedRecord = Vec<PackedLikelihood>;
type Stored = (String, Option<String>, Vec<PackedRecord>, Vec<(String, Vec<[PackedRecord; 2]>)>);

/// What makes records as a screen would, with no search.
#[derive(Clone, Copy)]
pub(super) struct Recorder<'a> {
    pub analyser: GameAnalyser<'a>,
    pub help: &'a HelpModel,
    pub clock: Option<&'a ClockModel>,
    /// With the judge's name; `None` for a screen without an engine.
    pub bank: Option<(&'a Bank, &'a str)>,
}

impl Recorder<'_> {
    pub fn records(self, players: &[PlayerGames]) -> Result<Vec<Record>> {
        self.analyser.progress.begin("Weighing games", players.len() as u64);
        let halves = self.help.halves();
        let records = players.par_iter().with_max_len(1).map(|player| {
            let (transform, mut seen) =
                (ScaleTransform { scale: player.scale, own: None }, HashSet::new());
            let unseen = Recorder { help: &halves[1 - half_of(player)], ..self };
            let games = player.sides.iter().map(|&side| unseen.game(side, transform, &mut seen));
            games.collect::<Result<_>>().inspect(|_| self.analyser.progress.advance(1))
        });
        records.collect()
    }

    /// The positions that the player has `seen` before do not count.
    fn game(
        self,
        side: Side,
        transform: ScaleTransform,
        seen: &mut HashSet<u64>,
    ) -> Result<GameLikelihood> {
        let judged = |(bank, engine): (&Bank, _)| {
            let judged = bank.judged(&Searcher::judge(engine, budget(side)), side)?;
            judged.context("the bank was filled with another opening book; run `lab bank` again")
        };
        let (judged, Recorder { help, clock, .. }) = (self.bank.map(judged).transpose()?, self);
        let (weigher, stated) =
            (Weigher { model: self.analyser.model, help, clock }, screen::stated(side, transform));
        Ok(weigher.weigh((side, stated), judged.as_deref(), |key| seen.insert(key)))
    }
}

impl Records {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let pack = |games: &Record| Vec::from_iter(games.iter().map(PackedLikelihood::of));
        let others = self.others.iter().map(|(name, pairs)| {
            (name.clone(), pairs.iter().map(|pair| pair.each_ref().map(pack)).collect())
        });
        let stored: Stored = (
            self.origin.clone(),
            self.engine.clone(),
            self.honest.iter().map(pack).collect(),
            others.collect(),
        );
        Ok([
            first_line(VERSION).as_bytes(),
            &zstd::encode_all(&postcard::to_stdvec(&stored)?[..], 15)?,
        ]
        .concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Records> {
        if (2..VERSION).map(first_line).any(|earlier| bytes.starts_with(earlier.as_bytes())) {
            bail!(
                "its likelihoods are of an earlier screen's score; make them again with `lab calibrate`"
            );
        }
        let body = bytes
            .strip_prefix(first_line(VERSION).as_bytes())
            .context("it is no file of likelihoods that this version reads")?;
        let (origin, engine, honest, others): Stored =
            postcard::from_bytes(&zstd::decode_all(body)?)?;
        let unpack = |games: &PackedRecord| {
            games
                .iter()
                .map(|own| own.unpack().context("a game is damaged"))
                .collect::<Result<Record>>()
        };
        let others = others.into_iter().map(|(name, pairs)| {
            let pairs = pairs.iter().map(|[other, first]| Ok([unpack(other)?, unpack(first)?]));
            Ok((name, pairs.collect::<Result<_>>()?))
        });
        let (honest, others) =
            (honest.iter().map(unpack).collect::<Result<_>>()?, others.collect::<Result<_>>()?);
        Ok(Records { origin, engine, honest, others })
    }
}

fn first_line(version: u8) -> String {
    format!("kempelen-likelihoods {version}\n")
}

/// Names the method and the styles by which a calibration's likelihoods are made.
pub fn origin(calibration: &ScreenCalibration) -> String {
    format!("{} {:016x}", calibration.method, calibration.help.fingerprint())
}

/// The median of a record's stated strengths.
pub fn stated(record: &[GameLikelihood]) -> Option<Strength> {
    let mut all: Vec<_> = record.iter().filter_map(|game| game.covariates.stated.tag()).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.get(all.len() / 2).copied()
}
