//! Erases a player from a casebook, and from the files around it.

use std::{
    collections::{BTreeSet, HashMap},
    fs::{self, File},
    io,
    ops::Range,
    path::Path,
};

use kempelen_games::{Encoding, Game, Reader};
use shakmaty::Color;

use super::{follower::files_in, handle::Event, scratch, settings::Followed};
use crate::{
    caching::Caching,
    error::Result,
    output::{folder_of, write_whole},
    store::{Erased, Target, is_of_a_player},
};

/// Looks through one file.
struct Search<'a> {
    target: &'a Target,
    /// For the texts that are not UTF-8.
    encoding: Encoding,
    alike: &'a mut BTreeSet<String>,
    /// Whether something stays that may be the name.
    is_doubtful: bool,
}

/// A tag's value or a comment.
struct Passage {
    /// Empty for a comment.
    tag: String,
    place: Range<usize>,
}

impl Event {
    /// Does what [`Store::erase`](crate::Store::erase) does. It also deletes the downloads and the
    /// waiting copies that have the name, and blanks it in the files of a folder that was followed.
    pub fn erase(&mut self, name: &str, caching: &Caching) -> Result<Erased> {
        let mut settings = self.settings()?;
        let (mut erased, target) = self.store.erase_target(name)?;
        let (target, encoding) = (&target, settings.reading.encoding()?);
        let is_theirs = |own: &mut Followed| matches!(own, Followed::Address(address) if target.spellings.may_occur_in(address));
        if settings.followed.take_if(is_theirs).is_some() {
            self.save(&settings)?;
        }

        let downloads =
            caching.folder().into_iter().flat_map(|cache| fs::read_dir(cache.join("downloads")));
        let downloads = downloads.flatten().flatten().map(|entry| entry.path());
        for copy in downloads.chain(scratch::copies(&folder_of(self.path())?)) {
            let mut search =
                Search { target, encoding, alike: &mut erased.alike, is_doubtful: false };
            let stays = match search.finds_in_copy(&copy) {
                true => fs::remove_file(&copy).is_err(),
                false => search.is_doubtful,
            };
            erased.files.extend(stays.then_some(copy));
        }

        let is_followed =
            settings.followed == Some(Followed::Folder) || self.store.has_followed()?;
        if is_followed && Event::folder_of(self.path()).is_dir() {
            for file in files_in(self.path())? {
                let mut search =
                    Search { target, encoding, alike: &mut erased.alike, is_doubtful: false };
                if search.blank(&file).is_err() || search.is_doubtful {
                    erased.files.push(file);
                }
            }
        }
        Ok(erased)
    }
}

impl Search<'_> {
    /// A compressed file or a workbook may have any name.
    fn finds_in_copy(&mut self, copy: &Path) -> bool {
        let is_named = self.finds(&copy.file_stem().unwrap_or_default().to_string_lossy());
        let has_name = |text: String| match text.contains("[White ") {
            _ if is_named || text.contains('\0') => true,
            true => self.blanked(text.as_bytes()) != text.as_bytes(),
            false => text.lines().any(|line| self.finds(line)),
        };
        fs::read_to_string(copy).map_or(copy.is_file(), has_name)
    }

    /// Only plain text can be changed.
    fn blank(&mut self, file: &Path) -> Result<()> {
        let (bytes, modified) = (fs::read(file)?, file.metadata()?.modified()?);
        let mut stays = self.finds(&file.file_stem().unwrap_or_default().to_string_lossy());
        if bytes.contains(&0) {
            for encoding in [Encoding::default(), self.encoding] {
                let games = Reader::open(&[file.into()]).map(|own| own.encoding(encoding).games());
                for game in games.into_iter().flatten().flatten() {
                    let pgn = game.to_pgn();
                    stays |= self.blanked(pgn.as_bytes()) != pgn.as_bytes();
                }
            }
        } else {
            let blanked = self.blanked(&bytes);
            if blanked != bytes {
                write_whole(file, &blanked)?;
                // Its time tells which record of a game is the newest.
                File::options().write(true).open(file)?.set_modified(modified)?;
            }
        }
        self.is_doubtful |= stays;
        Ok(())
    }

    /// Whether a text surely has the name.
    fn finds(&mut self, text: &str) -> bool {
        let is_sure = self.target.spellings.occur_in(text);
        self.is_doubtful |= !is_sure && self.target.spellings.may_occur_in(text);
        is_sure
    }

    /// With `?` for each tag's value and each comment that is surely theirs. All other bytes stay.
    fn blanked(&mut self, pgn: &[u8]) -> Vec<u8> {
        let (mut blanked, mut done, mut known) = (Vec::new(), 0, HashMap::new());
        for game in texts_by_game(pgn) {
            let (target, encoding) = (self.target, self.encoding);
            let decode = |text: &Passage| {
                let bytes = &pgn[text.place.clone()];
                let text = String::from_utf8(bytes.into());
                text.or_else(|_| io::read_to_string(encoding.decode(bytes))).unwrap_or_default()
            };
            let texts = Vec::from_iter(game.iter().map(|text| (text, decode(text))));
            let mut is_near = |(text, value): &(&Passage, String)| {
                let bytes = &pgn[text.place.clone()];
                *known.entry(bytes).or_insert_with(|| target.spellings.touch(value))
            };
            if !texts.iter().any(&mut is_near) {
                continue;
            }
            let (mut sides, mut has_namesake) = (Vec::new(), false);
            let header = header(&texts);
            self.is_doubtful |= header.is_none();
            for side in Color::ALL {
                let Some(player) = header.as_ref().map(|game| &game.players[side]) else { break };
                if !target.is(player) {
                    has_namesake |= target.is_in(&player.name);
                    self.alike.extend(target.alike_player(player));
                } else if target.shares(player) {
                    (self.is_doubtful, has_namesake) = (true, true);
                } else {
                    sides.push(side.fold_wb("white", "black"));
                }
            }
            for (Passage { tag, place }, value) in texts.iter().filter(|own| is_near(own)) {
                let is_theirs = match is_of_a_player(tag) {
                    true => sides.iter().any(|side| tag.to_ascii_lowercase().starts_with(side)),
                    false if has_namesake => {
                        self.is_doubtful |= target.spellings.may_occur_in(value);
                        false
                    }
                    false => self.finds(value),
                };
                if is_theirs {
                    blanked.extend(pgn[done..place.start].iter().chain(b"?"));
                    done = place.end;
                }
            }
        }
        [&blanked, &pgn[done..]].concat()
    }
}

/// A game with these tags. It gets a move, since one that has not begun also has its players.
fn header(texts: &[(&Passage, String)]) -> Option<Game> {
    let is_wanted = |tag: &str| !["", "fen", "setup", "variant"].contains(&&*tag.to_lowercase());
    let tags = texts.iter().filter(|(text, _)| is_wanted(&text.tag));
    let tags = String::from_iter(tags.map(|(text, value)| format!("[{} \"{value}\"]\n", text.tag)));
    Reader::from_text(&(tags + "\n1. e4 *")).games().flatten().next()
}

/// Without the comments that hold only a clock.
fn texts_by_game(pgn: &[u8]) -> Vec<Vec<Passage>> {
    let (mut games, mut done, mut has_moves) = (Vec::<Vec<Passage>>::new(), 0, false);
    while let Some(gap) = pgn[done..].iter().position(|byte| b"\"{;".contains(byte)) {
        let (before, start) = (&pgn[done..done + gap], done + gap + 1);
        let (opening, inside) = (pgn[start - 1], &pgn[start..]);
        let line = || inside.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let end = match opening {
            b'"' => line()
                .windows(2)
                .position(|pair| pair == b"\"]")
                .or_else(|| line().iter().rposition(|&byte| byte == b'"')),
            b'{' => inside.iter().position(|&byte| byte == b'}'),
            _ => None,
        };
        let place = start..start + end.unwrap_or_else(|| line().len());
        done = pgn.len().min(place.end + 1);

        let bracket = before.iter().rposition(|&byte| byte == b'[').filter(|_| opening == b'"');
        let (moves, tag) = before.split_at(bracket.unwrap_or(before.len()));
        let tag = String::from_utf8_lossy(tag).trim_start_matches('[').trim().to_owned();
        has_moves |= moves.iter().any(|byte| byte.is_ascii_alphanumeric() || *byte == b'*');
        let repeats =
            |game: &Vec<Passage>| is_of_a_player(&tag) && game.iter().any(|own| own.tag == tag);
        if games.last().is_none_or(|game| bracket.is_some() && has_moves || repeats(game)) {
            games.push(Vec::new());
            has_moves = false;
        }
        let text = pgn[place.clone()].trim_ascii();
        if let Some(game) = games.last_mut()
            && !(text.starts_with(b"[%") && text.ends_with(b"]"))
        {
            game.push(Passage { tag, place });
        }
    }
    games
}
