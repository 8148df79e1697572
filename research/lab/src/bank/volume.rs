//! One engine's answers at one budget, as a file that only grows.
//!
//! After the line that names the format come Zstandard frames: the searcher, and then a batch of
//! sides for each save. Earlier bytes never change, so each version adds little to a git history.

use std::{
    array,
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use kempelen::{Side, output::write_whole};
use kempelen_engine::{Budget, Judgement};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::stored::expect_format;
use kempelen::analysis::packing::{Packed, pack, unpack};

const FORMAT: &str = "kempelen-bank 1";
pub(super) const EXTENSION: &str = "bank";

/// Whose answers a volume holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Searcher {
    /// An adviser stands for the engine of someone who takes help. Any other is a judge.
    pub is_adviser: bool,
    pub engine: String,
    pub budget: Budget,
}

pub(super) struct Volume {
    pub searcher: Searcher,
    path: PathBuf,
    sides: HashMap<u64, Packed>,
    unsaved: Vec<u64>,
}

/// Some sides' keys, and each of their columns.
type VolumePart = (Vec<u64>, [Vec<Vec<i32>>; 4]);

impl Searcher {
    pub fn judge(engine: &str, budget: Budget) -> Searcher {
        Searcher { is_adviser: false, engine: engine.into(), budget }
    }
}

impl Volume {
    pub fn new(folder: &Path, searcher: Searcher) -> Volume {
        let Searcher { is_adviser, engine, budget: Budget { nodes, lines } } = &searcher;
        let role = if *is_adviser { "adviser" } else { "judge" };
        let engine = engine.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let path = folder.join(format!("{role}-{engine}-{nodes}-{lines}.{EXTENSION}"));
        Volume { searcher, path, sides: HashMap::new(), unsaved: Vec::new() }
    }

    pub fn load(path: &Path) -> Result<Volume> {
        let bytes = fs::read(path)?;
        expect_format(&bytes, FORMAT)?;
        let body = zstd::decode_all(bytes.get(FORMAT.len() + 1..).context("it is cut short")?)?;
        let (searcher, mut rest) = postcard::take_from_bytes(&body)?;
        let mut sides = HashMap::new();
        while !rest.is_empty() {
            let ((keys, columns), after): (VolumePart, _) = postcard::take_from_bytes(rest)?;
            let mut columns = columns.map(Vec::into_iter);
            let mut packed = || columns.each_mut().map(|own| own.next().unwrap_or_default());
            sides.extend(keys.into_iter().map(|key| (key, packed())));
            rest = after;
        }
        Ok(Volume { searcher, path: path.to_owned(), sides, unsaved: Vec::new() })
    }

    pub fn len(&self) -> usize {
        self.sides.len()
    }

    pub fn has(&self, side: Side) -> bool {
        self.sides.contains_key(&key(side))
    }

    pub fn get(&self, side: Side) -> Result<Option<Vec<Judgement>>> {
        self.sides
            .get(&key(side))
            .map(|packed| {
                unpack(side.0, packed).context("the bank's answers do not fit their game")
            })
            .transpose()
    }

    pub fn put(&mut self, side: Side, judgements: &[Judgement]) {
        self.sides.insert(key(side), pack(side.0, judgements));
        self.unsaved.push(key(side));
    }

    pub fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let mut bytes = match self.path.exists() {
            true => fs::read(&self.path)?,
            false => [format!("{FORMAT}\n").into_bytes(), frame(&self.searcher)?].concat(),
        };
        let column = |n: usize| Vec::from_iter(self.unsaved.iter().map(|key| &self.sides[key][n]));
        // A frame has its own table of frequencies, and the frames' bytes are read as one batch.
        bytes.extend(frame(&self.unsaved)?);
        for column in array::from_fn::<_, 4, _>(column) {
            bytes.extend(frame(&column)?);
        }
        write_whole(&self.path, &bytes)?;
        self.unsaved.clear();
        Ok(())
    }
}

fn frame(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 19)?;
    encoder.include_checksum(true)?;
    Ok(postcard::to_io(value, encoder)?.finish()?)
}

/// It rests on the moves alone, so it names nobody.
fn key((game, color): Side) -> u64 {
    let start = shakmaty::Position::board(&game.start);
    xxh3_64(format!("{start} {} {color}", game.uci_moves().join(" ")).as_bytes())
}
