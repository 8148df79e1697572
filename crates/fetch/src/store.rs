//! The PGN file, which is replaced whole or not at all.

use std::{
    collections::HashSet,
    fs::{self, File, Metadata},
    io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use crate::{
    FetchError,
    coverage::{DownloadedSpans, MARK},
    key::GameKey,
    pgn::{BYTE_ORDER_MARK, GameText, SplitError, Splitter},
};
use atomic_write_file::AtomicWriteFile;

/// Where a game's bytes lie, in the file or in the spool.
pub(crate) type Extent = Range<u64>;

pub(crate) struct DownloadFile {
    path: PathBuf,
    original: Option<Metadata>,
    preamble: Vec<u8>,
    existing: Vec<(GameKey, Extent)>,
    /// A nameless file with the text of new games, so that memory holds only their keys.
    spool: File,
    pub coverage: DownloadedSpans,
}

impl DownloadFile {
    /// Shows `visit` each game that the file has.
    pub fn open(path: &Path, visit: impl FnMut(GameKey, &GameText)) -> Result<Self, FetchError> {
        // A link is to stay a link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let unusable = |problem| FetchError::Unusable { file: path.clone(), problem };
        let original = fs::metadata(&path).ok();
        let (preamble, existing) = match &original {
            None => Default::default(),
            Some(metadata) if !metadata.is_file() => return Err(unusable("is not a plain file")),
            Some(metadata) if metadata.permissions().readonly() => {
                return Err(unusable("is read-only"));
            }
            Some(_) => index(&path, visit).map_err(|error| match error {
                SplitError::Io(cause) => failure(&path, cause),
                SplitError::OpenComment => unusable("ends in the middle of a comment"),
                SplitError::NotPgn | SplitError::TooLong => unusable("is not plain PGN"),
            })?,
        };
        let lines = String::from_utf8_lossy(&preamble);
        let coverage =
            DownloadedSpans::read(lines.trim_start_matches(BYTE_ORDER_MARK), existing.len())
                .ok_or_else(|| unusable("has download notes that this version cannot read"))?;
        let spool = tempfile::tempfile_in(folder(&path)).map_err(|cause| failure(&path, cause))?;
        Ok(Self { path, original, preamble, existing, spool, coverage })
    }

    pub fn games(&self) -> usize {
        self.existing.len()
    }

    /// Leaves the games with these ids out of what is saved.
    pub fn remove(&mut self, ids: &HashSet<u64>) {
        self.existing.retain(|(key, _)| !ids.contains(&key.id));
    }

    pub fn spool(&mut self, game: &str) -> Result<Extent, FetchError> {
        let text = format!("{}\n\n", game.trim_end());
        let mut append = || {
            let start = self.spool.stream_position()?;
            self.spool.write_all(text.as_bytes())?;
            Ok(start..start + text.len() as u64)
        };
        append().map_err(|cause| failure(&self.path, cause))
    }

    /// Merges in spooled games, given oldest first.
    pub fn save(
        self,
        new: &[(GameKey, Extent)],
        coverage: &DownloadedSpans,
    ) -> Result<(), FetchError> {
        if new.is_empty() && (self.existing.is_empty() || *coverage == self.coverage) {
            return Ok(());
        }
        let draft = self.draft(new, coverage);
        let state = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if fs::metadata(&self.path).ok().as_ref().map(state) != self.original.as_ref().map(state) {
            return Err(FetchError::Changed { file: self.path });
        }
        draft.and_then(AtomicWriteFile::commit).map_err(|cause| failure(&self.path, cause))
    }

    fn draft(
        &self,
        new: &[(GameKey, Extent)],
        coverage: &DownloadedSpans,
    ) -> io::Result<AtomicWriteFile> {
        let draft = AtomicWriteFile::open(&self.path)?;
        let mut out = BufWriter::new(draft.as_file());
        self.write_preamble(&mut out, &coverage.lines(self.existing.len() + new.len()))?;
        let mut new = new.iter().peekable();
        if !self.existing.is_empty() {
            let original = File::open(&self.path)?;
            for (key, extent) in &self.existing {
                while let Some((_, extent)) = new.next_if(|(other, _)| other < key) {
                    copy(&self.spool, extent, &mut out)?;
                }
                copy(&original, extent, &mut out)?;
            }
        }
        new.try_for_each(|(_, extent)| copy(&self.spool, extent, &mut out))?;
        out.into_inner()?;
        Ok(draft)
    }

    fn write_preamble(&self, out: &mut impl Write, notes: &str) -> io::Result<()> {
        let rest = self.preamble.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(&self.preamble);
        out.write_all(&self.preamble[..self.preamble.len() - rest.len()])?;
        out.write_all(notes.as_bytes())?;
        for line in rest.split(|&byte| byte == b'\n') {
            if !line.starts_with(MARK.as_bytes()) && !line.trim_ascii().is_empty() {
                out.write_all(&[line, b"\n"].concat())?;
            }
        }
        out.write_all(b"\n")
    }
}

type Index = (Vec<u8>, Vec<(GameKey, Extent)>);

fn index(path: &Path, mut visit: impl FnMut(GameKey, &GameText)) -> Result<Index, SplitError> {
    let (mut games, preamble) =
        Splitter::new(BufReader::new(File::open(path).map_err(SplitError::Io)?))?;
    let (mut existing, mut at) = (Vec::new(), preamble.len() as u64);
    while let Some(game) = games.next_game()? {
        let key = GameKey::of(&game);
        visit(key, &game);
        existing.push((key, at..at + game.length));
        at += game.length;
    }
    Ok((preamble, existing))
}

/// Copies a game, and sees to it that a blank line follows.
fn copy(mut from: &File, extent: &Extent, out: &mut impl Write) -> io::Result<()> {
    let mut game = vec![0; (extent.end - extent.start) as usize];
    from.seek(SeekFrom::Start(extent.start))?;
    from.read_exact(&mut game)?;
    while !game.ends_with(b"\n\n") && !game.ends_with(b"\n\r\n") {
        game.push(b'\n');
    }
    out.write_all(&game)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn failure(path: &Path, cause: io::Error) -> FetchError {
    FetchError::File { file: path.to_owned(), cause }
}
