use std::path::{Path, PathBuf};

use kempelen_model::file;

use crate::{
    coach::CoachingPlan,
    error::{Error, Result, invalid},
    input::Input,
    note::Note,
    output::has_extension,
    provenance::Chosen,
    rating::Field,
    screen::{Effort, ScreenOptions},
    store::Scope,
    text::sha256,
};

/// What an [`Analyst`](crate::Analyst) is asked to do with a store. Each job reads its own part.
///
/// ```
/// use kempelen::{Options, Scope};
///
/// let mut options = Options { scope: Scope::players(["Alder*"]), ..Options::default() };
/// options.scope.filter.since = Some("2026".parse()?);
/// options.screen.from_move = 12;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub scope: Scope,
    /// Gives players and events numbers for names, in the result and in all that is made from it.
    pub anonymise: bool,
    /// The page that will be made from the result. A job that would not fit is refused at once.
    pub page: Option<PageKind>,
    /// How the games came to be screened.
    pub chosen: Option<Chosen>,
    pub screen: ScreenOptions,
    /// Where the positions of the screen's book are from. [`Options::add_book`] fills both.
    pub books: Vec<BookFile>,
    pub coaching: CoachingPlan,
    /// What kind of players are rated or coached.
    pub field: Option<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageKind {
    Report,
    /// For exactly one player.
    CaseFile,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookFile {
    pub path: PathBuf,
    /// `None` for a folder or a stream.
    pub sha256: Option<String>,
}

impl Options {
    /// Makes more positions count for nothing in a screen: those of a Polyglot `.bin` file, or of
    /// PGN with its variations. The PGN is read with the encoding and the progress of `like`.
    pub fn add_book(&mut self, path: &Path, like: &Input) -> Result<()> {
        let failure = Error::file("use the book", path);
        if has_extension(path, "bin") {
            let bytes = file::load(path).map_err(&failure)?;
            self.screen.book.add_polyglot(&bytes).map_err(invalid).map_err(&failure)?;
        } else {
            let mut any = false;
            for game in like.with_files([path]).stream()? {
                let game = game?;
                any = true;
                if self.screen.book.add_game(&game) > 0 {
                    let fault = "a variation counts only up to a move that cannot be played";
                    like.progress.warn(&format!("{}:{}: {fault}", game.file, game.line));
                }
            }
            if !any {
                let advice = "a book is PGN, or a Polyglot file whose name ends in .bin";
                return Err(failure(invalid(format!("{}; {advice}", Error::NoGames))));
            }
        }
        let bytes = path.is_file().then(|| file::load(path).ok()).flatten();
        self.books.push(BookFile { path: path.into(), sha256: bytes.as_deref().map(sha256) });
        Ok(())
    }

    /// A file's name can hold a player's.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        if self.anonymise { "FILE".into() } else { path.display().to_string() }
    }

    pub(crate) fn screen_notes(&self) -> impl Iterator<Item = Note> {
        let from_move = self.screen.from_move;
        let notes = [
            self.chosen.filter(|&chosen| chosen != Chosen::All).map(Note::Chosen),
            (from_move > 1).then_some(Note::FromMove(from_move)),
        ];
        let books = self.books.iter().map(|book| Note::Book { file: self.name_of(&book.path) });
        notes.into_iter().flatten().chain(books)
    }

    /// The command's arguments for a screen with these options.
    pub(crate) fn screen_arguments(&self, effort: Effort) -> Vec<String> {
        let ScreenOptions { from_move, triage, .. } = self.screen;
        let arguments = [
            (effort != Effort::Standard).then(|| format!("--effort={effort}")),
            triage.map(|limit| format!("--triage={limit}")),
            (from_move > 1).then(|| format!("--from-move={from_move}")),
            self.chosen.map(|chosen| format!("--chosen={}", chosen.name())),
        ];
        let books = self.books.iter().map(|book| format!("--book={}", self.name_of(&book.path)));
        arguments.into_iter().flatten().chain(books).collect()
    }

    pub(crate) fn coaching_arguments(&self) -> Vec<String> {
        let CoachingPlan { rating, positions, progress_from } = self.coaching;
        let arguments = [
            rating.map(|rating| format!("--rating={rating}")),
            Some(format!("--positions={positions}")),
            progress_from.map(|date| format!("--progress-from={date}")),
        ];
        arguments.into_iter().flatten().chain(self.rating_arguments()).collect()
    }

    pub(crate) fn rating_arguments(&self) -> Vec<String> {
        Vec::from_iter(self.field.map(|field| format!("--field={field}")))
    }

    pub(crate) fn book_settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.books.iter().filter_map(|BookFile { path, sha256 }| {
            Some(("Book", format!("{}, with SHA-256 {}", self.name_of(path), sha256.as_ref()?)))
        })
    }
}
