use std::{fs::File, path::PathBuf};

use kempelen_games::{
    Column, ColumnKind, ListError, ListOptions, Matches, NameAndId, RatingList, fold_name,
};

use crate::{
    error::{Error, Result, invalid},
    note::Note,
    progress::Progress,
    text::first_names,
};

/// A federation's whole list leaves far more names over than anyone would read.
const MOST_NAMES: usize = 50;

/// A rating list: CSV, fixed-width text, TRF, XML, an Excel workbook, or a zip of those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RatingFile {
    pub path: PathBuf,
    /// Its encoding, and any columns that are named by hand.
    pub options: ListOptions,
}

impl<P: Into<PathBuf>> From<P> for RatingFile {
    fn from(path: P) -> RatingFile {
        RatingFile { path: path.into(), options: ListOptions::default() }
    }
}

impl RatingFile {
    pub(crate) fn open(&self) -> Result<File> {
        File::open(&self.path).map_err(Error::file("use the rating list", &self.path))
    }

    /// All of its rows.
    pub(crate) fn read(&self) -> Result<RatingList> {
        RatingList::read_with(self.open()?, &self.options).map_err(|cause| self.failure(cause))
    }

    /// Finds each player's row, and warns of the names that it could not place.
    pub(crate) fn matches(
        &self,
        players: &[Vec<NameAndId>],
        may_match_nobody: bool,
        progress: &dyn Progress,
    ) -> Result<Matches> {
        let matches = Matches::read(self.open()?, &self.options, players);
        let matches = matches.map_err(|cause| self.failure(cause))?;
        RatingFile::warn(&matches, progress);
        if matches.matched + matches.ambiguous.len() == 0 && !may_match_nobody {
            return Err(Error::Refused(format!(
                "nobody in the rating list {} plays in these games. It was read with {}; \
                 --ratings-column names others, and `kempelen games` lists the players",
                self.path.display(),
                columns(&matches).join(", ")
            )));
        }
        Ok(matches)
    }

    /// Empty if it is no table.
    pub(crate) fn headings(&self) -> Result<Vec<String>> {
        Ok(RatingList::headings(self.open()?, self.options.encoding))
    }

    /// Names its columns by their headings where those are clear, since an update may move them.
    /// It also takes those that were named in an `earlier` list, if it has them and says nothing else.
    pub(crate) fn inheriting(&self, earlier: &[Column], progress: &dyn Progress) -> Result<Self> {
        let mut list = self.clone();
        if earlier.is_empty() && list.options.columns.is_empty() {
            return Ok(list);
        }
        let (headings, columns) = (self.headings()?, &mut list.options.columns);
        for column in columns.iter_mut() {
            let heading = place_of(column, &headings).map(|place| &headings[place]);
            let is_clear =
                |own: &&String| headings.iter().filter(|other| other == own).count() == 1;
            column.heading = heading.filter(is_clear).unwrap_or(&column.heading).clone();
        }
        let named = columns.clone();
        for column in earlier {
            let (place, is_used) =
                (place_of(column, &headings), column.kind != ColumnKind::Ignored);
            let overrules = |own: &Column| {
                is_used && own.kind == column.kind || place_of(own, &headings) == place
            };
            match place {
                _ if named.iter().any(overrules) => {}
                Some(_) => columns.push(column.clone()),
                None if is_used => progress.warn(&format!(
                    "the list before was read with {column}, and this one has no such column"
                )),
                None => {}
            }
        }
        Ok(list)
    }

    /// Of the names that could not be placed.
    pub(crate) fn warn(matches: &Matches, progress: &dyn Progress) {
        let pairs = |pairs: &[(String, String)], word: &str| {
            Vec::from_iter(pairs.iter().map(|(listed, player)| format!("{listed} {word} {player}")))
        };
        for (what, names) in [
            ("in the rating list, but matching no player", &matches.unmatched),
            (
                "in the rating list, but not used, as they match two players or are listed twice",
                &matches.ambiguous,
            ),
            ("matched by an initial or a FIDE ID alone", &pairs(&matches.loose, "as")),
            ("not matched, though they have one FIDE ID", &pairs(&matches.conflicting, "and")),
            ("not in the rating list, so their tags stand", &matches.unlisted),
        ] {
            if !names.is_empty() {
                progress.warn(&format!("{what}: {}", first_names(names, MOST_NAMES)));
            }
        }
    }

    fn failure(&self, cause: ListError) -> Error {
        Error::file("use the rating list", &self.path)(with_advice(cause))
    }

    /// For when the matches have been applied to all the games. It names no player.
    pub(crate) fn note(matches: &Matches, progress: &dyn Progress) -> Note {
        let Matches { matched, rated, juniors, ref unlisted, .. } = *matches;
        if rated == 0 {
            progress.warn(
                "the rating list gave nobody a rating; if it should, name that column with \
                 --ratings-column rating=HEADING",
            );
        }
        Note::RatingList {
            columns: columns(matches),
            players: matched + unlisted.len(),
            rated,
            juniors,
        }
    }
}

/// Where a column stands among some headings.
pub(crate) fn place_of(column: &Column, headings: &[String]) -> Option<usize> {
    let by_number = || column.heading.parse::<usize>().ok()?.checked_sub(1);
    let by_text = headings.iter().position(|own| fold_name(own) == fold_name(&column.heading));
    by_text.or_else(by_number).filter(|&place| place < headings.len())
}

fn columns(matches: &Matches) -> Vec<String> {
    matches.columns.iter().map(ToString::to_string).collect()
}

fn with_advice(error: ListError) -> std::io::Error {
    let advice = match error {
        ListError::Io(cause) => return cause,
        ListError::Undecodable { .. } => ", with --ratings-encoding",
        ListError::NoNames(_) => ", or pass --ratings-column name=HEADING",
        ListError::SeveralRatings(_) => ", or pass --ratings-column rating=HEADING",
        ListError::RatingsOrYears(_) => ", or pass --ratings-column rating=HEADING or born=HEADING",
        _ => "",
    };
    invalid(format!("{error}{advice}"))
}
