//! The step of a screen that each game needs, done anywhere and kept in shards for a store to absorb.

use std::{
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use atomic_write_file::AtomicWriteFile;
use kempelen_games::{Game, Platform, Player, fold_name};
use rayon::prelude::*;
use shakmaty::{ByColor, Color};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    analysis::{AnalysisCache, GameAnalyser, Slot},
    analyst::Analyst,
    error::{Error, Result},
    input::{
        Input, InputItem, InputItems,
        shard::{FORMAT, ShardRow, checksum},
    },
    output::{Guard, has_extension, make_folder},
    parquet_file::{ParquetWriter, record_batch},
    progress::Uncounted,
    text::count,
};

/// Games for each thread at a time.
const BATCH: usize = 250;
/// The bytes that wait to be written, in all parts together.
const BUFFER: usize = 64 << 20;

/// The file of one part of the players. It has no name until it is whole.
struct PartFile {
    writer: ParquetWriter<AtomicWriteFile>,
    rows: Vec<ShardRow>,
    bytes: usize,
}

/// Catches the bytes that an analyser would store.
#[derive(Default)]
struct CaughtBytes(OnceLock<Vec<u8>>);

/// Writes the input's games with the analysis of each side, to a file named `.parquet`.
///
/// With `parts`, the players are divided among so many files of that name, in folders `part-1` and
/// so on beside it. Each part is then merged by itself.
pub fn write_evidence(
    analyst: &Analyst,
    input: &Input,
    output: &Path,
    parts: Option<u16>,
) -> Result<()> {
    let (mut records, failure) = (InputItems::open(input)?, Error::file("write", output));
    let mut guard = Guard::reading(input.paths());
    let mut files = Vec::new();
    for path in paths(output, parts)? {
        guard.file(&path)?;
        files.push(PartFile::create(&path).map_err(&failure)?);
    }
    let analyser = analyst.whole_analyser();
    let (mut waiting, mut done) = (Vec::new(), 0);
    let mut write = |games: &mut Vec<Game>| -> Result<()> {
        let rows = games.par_iter().with_max_len(1).map(|game| row(analyser, game));
        let rows: Vec<_> = analyst.run(|| rows.collect::<Result<_>>())?;
        done += rows.len();
        analyser.progress.status(&format!("Analysed {}", count(done, "game")));
        let mut rows = games.drain(..).zip(rows);
        rows.try_for_each(|(game, row)| distribute(&mut files, &game, &row)).map_err(&failure)
    };
    let batch = BATCH * analyst.run(rayon::current_num_threads);
    records.visit(&mut |record| {
        let InputItem::Game(game, _) = record else { return record.tell(input) };
        waiting.push(input.relabelled(game));
        if waiting.len() == batch { write(&mut waiting) } else { Ok(()) }
    })?;
    write(&mut waiting)?;
    records.check()?;

    // The last part gets its name last.
    let parts = files.len();
    for (number, mut file) in (1..).zip(files) {
        let metadata = [
            ("format", FORMAT.to_owned()),
            ("signature", analyser.signature()),
            ("with_engine", analyser.engine.is_some().to_string()),
            ("part", format!("{number} of {parts}")),
            ("games", records.numbered.to_string()),
            ("skipped", records.skipped.to_string()),
        ];
        file.flush().and_then(|()| file.writer.finish(metadata)?.commit()).map_err(&failure)?;
    }
    Ok(())
}

fn paths(output: &Path, parts: Option<u16>) -> Result<Vec<PathBuf>> {
    if !has_extension(output, "parquet") {
        return Err(Error::Refused(format!(
            "the name of {} must end in .parquet",
            output.display()
        )));
    }
    let whole = std::path::absolute(output)?;
    let (folder, name) = (whole.parent().unwrap_or(&whole), whole.file_name().unwrap_or_default());
    make_folder(folder)?;
    let path = |part| {
        let folder = folder.join(format!("part-{part}"));
        make_folder(&folder).map(|()| folder.join(name))
    };
    parts.map_or(Ok(vec![output.into()]), |parts| (1..=parts.max(1)).map(path).collect())
}

fn row(analyser: GameAnalyser, game: &Game) -> Result<ShardRow> {
    let (index, pgn) = (game.index, game.to_pgn());
    // A merge knows the game only from this text.
    let game = &Game::from_pgn(&pgn, index, game.file.clone()).map_err(Error::Refused)?;
    let analysis = |side| -> Result<_> {
        let (packed, progress) = (CaughtBytes::default(), &Uncounted(analyser.progress));
        if !game.is_chess960() && game.exclusion(side).is_none() {
            GameAnalyser { cache: Some(&packed), progress, ..analyser }.analyse((game, side))?;
        }
        Ok(Some(packed.0.into_inner().unwrap_or_default()))
    };
    let ByColor { white, black } = game.players.as_ref().map(|player| player.name.clone());
    Ok(ShardRow {
        index: index as i64,
        checksum: checksum(index, &pgn),
        white,
        black,
        pgn,
        white_evidence: analysis(Color::White)?,
        black_evidence: analysis(Color::Black)?,
    })
}

/// A game goes to the part of each of its players, with that player's analysis.
fn distribute(files: &mut [PartFile], game: &Game, row: &ShardRow) -> io::Result<()> {
    let parts = files.len();
    let [white, black] = Color::ALL.map(|side| part_of(&game.players[side], parts));
    for part in [white].into_iter().chain((black != white).then_some(black)) {
        let (mut own, file) = (row.clone(), &mut files[part]);
        own.white_evidence.take_if(|_| white != part);
        own.black_evidence.take_if(|_| black != part);
        let analyses = own.white_evidence.iter().chain(&own.black_evidence);
        file.bytes += own.pgn.len() + analyses.map(Vec::len).sum::<usize>();
        file.rows.push(own);
        if file.bytes * parts.max(8) >= BUFFER {
            file.flush()?;
        }
    }
    Ok(())
}

/// Off the two sites, only all games together tell who is who, so those players share a part.
fn part_of(player: &Player, parts: usize) -> usize {
    let is_online = player.platform != Platform::Other;
    if is_online {
        (xxh3_64(fold_name(&player.name).as_bytes()) % parts as u64) as usize
    } else {
        0
    }
}

impl PartFile {
    fn create(path: &Path) -> io::Result<PartFile> {
        let writer = ParquetWriter::new(AtomicWriteFile::open(path)?, &ShardRow::fields())?;
        Ok(PartFile { writer, rows: Vec::new(), bytes: 0 })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.bytes = 0;
        self.writer.write_group(&record_batch(&ShardRow::fields(), self.rows.drain(..))?)
    }
}

impl AnalysisCache for CaughtBytes {
    fn get(&self, _: Slot) -> Option<Vec<u8>> {
        None
    }

    fn put(&self, _: Slot, bytes: Vec<u8>) {
        self.0.get_or_init(|| bytes);
    }
}
