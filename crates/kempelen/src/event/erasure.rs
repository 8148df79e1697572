//! Erases a player from a casebook, and from the files around it.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use kempelen_games::{Encoding, Reader};

use super::{follower::files_in, handle::Event, scratch, settings::Followed};
use crate::{
    caching::Caching,
    error::Result,
    output::{folder_of, write_whole},
    store::{Erased, Spellings},
};

impl Event {
    /// Does what [`Store::erase`](crate::Store::erase) does. It also deletes the downloads and the
    /// waiting copies that have the name, and blanks it in the files of a folder that was followed.
    pub fn erase(&mut self, name: &str, caching: &Caching) -> Result<Erased> {
        let mut settings = self.settings()?;
        let (mut erased, spellings) = self.store.erase_spellings(name)?;
        let is_theirs = |own: &mut Followed| matches!(own, Followed::Address(address) if spellings.occur_in(address));
        if settings.followed.take_if(is_theirs).is_some() {
            self.save(&settings)?;
        }

        let downloads =
            caching.folder().into_iter().flat_map(|cache| fs::read_dir(cache.join("downloads")));
        let downloads = downloads.flatten().flatten().map(|entry| entry.path());
        for copy in downloads.chain(scratch::copies(&folder_of(self.path())?)) {
            let is_named =
                spellings.occur_in(&copy.file_stem().unwrap_or_default().to_string_lossy());
            if (is_named || may_have(&copy, &spellings)) && fs::remove_file(&copy).is_err() {
                erased.files.push(copy);
            }
        }

        let is_followed =
            settings.followed == Some(Followed::Folder) || self.store.has_followed()?;
        if is_followed && Event::folder_of(self.path()).is_dir() {
            let encodings = [Encoding::default(), settings.reading.encoding()?];
            let files = files_in(self.path())?.into_iter();
            erased.files.extend(files.filter(|file| !is_cleared(file, encodings, &spellings)));
        }
        Ok(erased)
    }
}

/// A compressed file or a workbook may have any name.
fn may_have(copy: &Path, spellings: &Spellings) -> bool {
    let has_name = |text: String| match text.contains("[White ") {
        true => blanked(text.as_bytes(), [Encoding::default(); 2], spellings) != text.as_bytes(),
        false => text.lines().any(|line| spellings.occur_in(line)),
    };
    fs::read_to_string(copy).map_or(copy.is_file(), |text| text.contains('\0') || has_name(text))
}

/// Blanks the name if the file is plain text, and tells whether it is free of it now.
fn is_cleared(file: &PathBuf, encodings: [Encoding; 2], spellings: &Spellings) -> bool {
    let blank = || -> Result<()> {
        let (bytes, modified) = (fs::read(file)?, file.metadata()?.modified()?);
        let blanked = blanked(&bytes, encodings, spellings);
        if !bytes.contains(&0) && blanked != bytes {
            write_whole(file, &blanked)?;
            // Its time tells which record of a game is the newest.
            File::options().write(true).open(file)?.set_modified(modified)?;
        }
        Ok(())
    };
    let is_named = spellings.occur_in(&file.file_stem().unwrap_or_default().to_string_lossy());
    let has_name = |encoding: &Encoding| {
        let games =
            Reader::open(std::slice::from_ref(file)).map(|own| own.encoding(*encoding).games());
        games
            .into_iter()
            .flatten()
            .flatten()
            .any(|game| game.tags().any(|tag| spellings.occur_in(tag.1)))
    };
    blank().is_ok() && !is_named && !encodings.iter().any(has_name)
}

/// With `?` for each tag's value and each comment that has the name. All other bytes stay.
fn blanked(pgn: &[u8], encodings: [Encoding; 2], spellings: &Spellings) -> Vec<u8> {
    let (mut blanked, mut rest, mut known) = (Vec::new(), pgn, HashMap::new());
    while let Some(start) = rest.iter().position(|byte| b"\"{;".contains(byte)) {
        let (before, inside) = rest.split_at(start + 1);
        let line = inside.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let end = match rest[start] {
            b'"' => line
                .windows(2)
                .position(|pair| pair == b"\"]")
                .or(line.iter().rposition(|&byte| byte == b'"')),
            b'{' => inside.iter().position(|&byte| byte == b'}'),
            _ => None,
        };
        let text;
        (text, rest) = inside.split_at(end.unwrap_or(line.len()));
        let has_name = |encoding: &Encoding| {
            io::read_to_string(encoding.decode(text)).is_ok_and(|text| spellings.occur_in(&text))
        };
        let is_clock = text.trim_ascii().starts_with(b"[%") && text.trim_ascii().ends_with(b"]");
        let is_theirs =
            !is_clock && *known.entry(text).or_insert_with(|| encodings.iter().any(has_name));
        blanked.extend(before.iter().chain(if is_theirs { b"?" } else { text }));
        blanked.extend(rest.split_off_first());
    }
    [&blanked, rest].concat()
}
