//! Evaluations of trained networks. Each result is cached under a hash of its inputs. The names in
//! the keys and the serialised fields are part of that format.

use std::{fs, hash::Hash, path::Path};

use anyhow::{Result, ensure};
use kempelen::{Progress, output::write_whole};
use kempelen_lab::play::{Agent, Match, MatchScore};
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use shakmaty::Chess;
use xxhash_rust::xxh3::Xxh3;

use super::{
    estimate::IntervalEstimate,
    prediction::{MovePrediction, average, predictions},
};
use crate::{
    DataSet, Generator,
    encoding::{Squares, planes_of_moves},
    generator::BATCH,
    net::Net,
};

/// Part of each hash, so that results in another format are worked out anew.
const FORMAT: &str = "kempelen-gan-measurement 1";

pub(super) struct Evaluator<'a> {
    pub held_out: &'a DataSet,
    pub games: usize,
    folder: &'a Path,
    pub progress: &'a dyn Progress,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        held_out: &'a DataSet,
        games: usize,
        folder: &'a Path,
        progress: &'a dyn Progress,
    ) -> Result<Evaluator<'a>> {
        held_out.require_engine()?;
        let sides = held_out.sides.len();
        ensure!(
            games <= sides,
            "`games` is {games}, and the held-out data set has {sides} sides of games"
        );
        Ok(Evaluator { held_out, games, folder, progress })
    }

    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: impl Hash,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let mut hash = Xxh3::new();
        (FORMAT, key).hash(&mut hash);
        let path = self.folder.join(format!("{:016x}", hash.digest()));
        if let Some(answer) =
            fs::read(&path).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok())
        {
            return Ok(answer);
        }
        let answer = work()?;
        write_whole(&path, &postcard::to_stdvec(&answer)?)?;
        Ok(answer)
    }

    /// One for each held-out position.
    pub fn predictions(&self, generator: &Generator) -> Result<Vec<MovePrediction>> {
        self.cached(("guesses", generator.net.fingerprint()?, self.held_out.fingerprint()), || {
            predictions(generator, self.held_out, self.progress)
        })
    }

    /// The mean of a value of each held-out position, which is given its place.
    pub fn average(&self, value: impl Fn(usize) -> f64) -> IntervalEstimate {
        average(self.held_out, value)
    }

    /// Of a `player` who is, or is made from, the `generator`.
    pub fn score(
        &self,
        player: &dyn Agent,
        generator: &Generator,
        opponent: &Generator,
    ) -> Result<MatchScore> {
        let nets = [generator.net.fingerprint()?, opponent.net.fingerprint()?];
        self.cached(("score", player.name(), nets, self.games), || {
            let pairing = Match {
                players: [player, opponent],
                games: self.games,
                longest: Match::LONGEST,
                seed: 1,
            };
            Ok(MatchScore::of(&pairing.play(self.progress)?))
        })
    }

    /// For each move of each sequence, the discriminator's log odds that it is a machine's.
    pub fn machine_logits(
        &self,
        discriminator: &Net,
        sequences: &[Vec<(Chess, Squares)>],
    ) -> Result<Vec<Vec<f32>>> {
        self.cached(("suspicions", discriminator.fingerprint()?, sequences), || {
            let moves: Vec<_> = sequences.iter().flatten().collect();
            self.progress.begin("Scoring moves", moves.len() as u64);
            let passes = moves.par_chunks(BATCH).map(|moves| {
                let odds = discriminator
                    .forward(&planes_of_moves(moves.iter().map(|(position, m)| (position, *m)))?)?;
                self.progress.advance(moves.len() as u64);
                Ok(odds.neg()?.flatten_all()?.to_vec1::<f32>()?)
            });
            let mut odds = passes.collect::<Result<Vec<_>>>()?.into_iter().flatten();
            Ok(sequences.iter().map(|moves| odds.by_ref().take(moves.len()).collect()).collect())
        })
    }
}
