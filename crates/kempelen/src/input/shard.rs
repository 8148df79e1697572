//! One shard's games and their analyses, as Parquet.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use arrow_schema::{DataType, Field, FieldRef};
use kempelen_games::Game;
use serde::{Deserialize, Serialize};
use shakmaty::ByColor;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    error::{Error, Result, invalid},
    output::has_extension,
    parquet_file::ParquetReader,
};

/// A change to the columns or the metadata needs a new version. The analyses have their own seal.
pub(crate) const FORMAT: &str = "kempelen-evidence 2";
/// It has the same columns, with the evidence of an earlier method.
const EARLIER_FORMAT: &str = "kempelen-evidence 1";

/// What a file of evidence says of itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shard {
    pub path: PathBuf,
    /// That of the analyser that made it.
    pub signature: String,
    pub with_engine: bool,
    /// Such as `3 of 8`.
    pub part: String,
    /// The shard's games, with those that were skipped or are in other parts.
    pub games: usize,
    pub skipped: usize,
    is_earlier: bool,
}

/// The analyses of one game, as an analysis cache holds it.
pub(crate) struct ShardAnalyses {
    pub with_engine: bool,
    /// `None` for a side whose player is in another part, and empty if it has no analysis.
    pub sides: ByColor<Option<Vec<u8>>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ShardRow {
    pub index: i64,
    pub checksum: i64,
    pub white: String,
    pub black: String,
    pub pgn: String,
    #[serde(with = "serde_bytes")]
    pub white_evidence: Option<Vec<u8>>,
    #[serde(with = "serde_bytes")]
    pub black_evidence: Option<Vec<u8>>,
}

impl ShardRow {
    pub fn fields() -> [FieldRef; 7] {
        [
            ("index", DataType::Int64),
            ("checksum", DataType::Int64),
            ("white", DataType::Utf8),
            ("black", DataType::Utf8),
            ("pgn", DataType::Utf8),
            ("white_evidence", DataType::Binary),
            ("black_evidence", DataType::Binary),
        ]
        .map(|(name, kind)| Arc::new(Field::new(name, kind, name.ends_with("evidence"))))
    }
}

impl Shard {
    /// Those in some files and folders. A game is in the parts of both its players, so it is an
    /// error if they are of several parts.
    pub fn list(paths: &[PathBuf]) -> Result<Vec<Shard>> {
        let mut shards = Vec::<Shard>::new();
        for path in paths {
            for file in files_in(path).map_err(Error::file("read", path))? {
                let shard = Shard::open(&file).map_err(Error::file("read", &file))?;
                if let Some(first) = shards.first().filter(|first| first.part != shard.part) {
                    return Err(Error::Refused(format!(
                        "{} is of part {}, and the first file of part {}; merge each part by itself",
                        file.display(),
                        shard.part,
                        first.part
                    )));
                }
                shards.push(shard);
            }
        }
        Ok(shards)
    }

    fn open(path: &Path) -> io::Result<Shard> {
        let reader = ParquetReader::open(File::open(path)?).map_err(damaged)?;
        let format: String = value(&reader, "format")?;
        if format != FORMAT && format != EARLIER_FORMAT {
            return Err(invalid(format!(
                "its format is {format:?}, and this version of Kempelen reads {FORMAT:?}"
            )));
        }
        Ok(Shard {
            path: path.into(),
            signature: value(&reader, "signature")?,
            with_engine: value(&reader, "with_engine")?,
            part: value(&reader, "part")?,
            games: value::<u32>(&reader, "games")? as usize,
            skipped: value::<u32>(&reader, "skipped")? as usize,
            is_earlier: format == EARLIER_FORMAT,
        })
    }

    /// Visits its games in order, with indices that follow the games `before` it.
    pub(crate) fn read(
        &self,
        before: usize,
        mut visit: impl FnMut(Game, ShardAnalyses) -> Result<()>,
    ) -> Result<()> {
        let (failure, name) = (Error::file("read", &self.path), self.path.to_string_lossy());
        let (file, name) = (File::open(&self.path).map_err(&failure)?, Arc::<str>::from(name));
        let mut reader = ParquetReader::open(file).map_err(damaged).map_err(&failure)?;
        while let Some(rows) = reader.next_rows::<ShardRow>().map_err(damaged).map_err(&failure)? {
            for row in rows {
                let index = row.index as usize;
                if checksum(index, &row.pgn) != row.checksum || index > self.games {
                    return Err(failure(damaged("a game is not as it was written")));
                }
                let game = Game::from_pgn(&row.pgn, before + index, name.clone());
                let sides = ByColor { white: row.white_evidence, black: row.black_evidence };
                let sides =
                    sides.map(|side| if self.is_earlier { side.map(|_| Vec::new()) } else { side });
                let analyses = ShardAnalyses { with_engine: self.with_engine, sides };
                visit(game.map_err(damaged).map_err(&failure)?, analyses)?;
            }
        }
        Ok(())
    }
}

/// A damaged analysis can be worked out again, but a damaged game would pass for another.
pub(crate) fn checksum(index: usize, pgn: &str) -> i64 {
    xxh3_64_with_seed(pgn.as_bytes(), index as u64) as i64
}

fn files_in(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| has_extension(file, "parquet"));
    files.sort();
    if files.is_empty() {
        return Err(invalid("it has no .parquet file; merge each part's folder by itself"));
    }
    Ok(files)
}

fn value<T: FromStr>(reader: &ParquetReader, key: &str) -> io::Result<T> {
    let value = reader.metadata.get(key).and_then(|text| text.parse().ok());
    value.ok_or_else(|| damaged(format!("it does not state its {key}")))
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    invalid(format!(
        "it is not a whole file of evidence ({cause}); make it with `kempelen evidence`"
    ))
}
