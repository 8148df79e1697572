use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use kempelen_core::{Effort, Repertoire, ScreeningPlan};
use kempelen_report::write_screening;

use super::{Analysis, Reading};
use crate::{
    console::Console,
    input::{Input, NO_GAMES},
};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen screen round-*.pgn
  kempelen screen season.zip --effort quick
  kempelen screen season.zip --player 'Alder*' --effort deep --book repertoire.pgn --format json")]
pub struct Screen {
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    analysis: Analysis,
}

/// How hard to look, and at which moves.
#[derive(Args)]
pub struct Scope {
    /// How much engine time to spend [default: standard, or quick without an engine]
    #[arg(long, value_enum, ignore_case = true)]
    effort: Option<EffortName>,
    /// Count no move before the one with this number
    #[arg(long, value_name = "N", default_value_t = 1)]
    from_move: u32,
    /// More positions that count for nothing: PGN with variations, or a Polyglot .bin; may be repeated
    #[arg(long, value_name = "FILE")]
    book: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum EffortName {
    /// The model alone, with no engine
    Quick,
    /// A shallow search for all, and depth 10 for the players still in doubt
    Standard,
    /// Depth 12, for more of them
    Deep,
}

impl Screen {
    pub fn run(self, console: &Console) -> Result<()> {
        let Screen { scope, mut analysis } = self;
        let book = scope.prepare(&mut analysis.reading, console)?;
        let plan = scope.plan(&book);
        let (players, basis) = analysis.run(console, |analyst, games| {
            let (field, left_out) = analysis.reading.players.field(games, console)?;
            let notes =
                [left_out, scope.notes(), field.doubts(), analyst.screening_caveats(&field, plan)];
            Ok((analyst.screen_with(&field, plan)?, notes.concat()))
        })?;
        Ok(write_screening(console.results(), analysis.output.format(), &players, &basis)?)
    }
}

impl Scope {
    /// Reads the books, and spares a quick screen the engine.
    pub fn prepare(&self, reading: &mut Reading, console: &Console) -> Result<Repertoire> {
        let wants_engine = self.effort.is_some_and(|effort| effort != EffortName::Quick);
        if wants_engine && reading.tools.no_engine {
            console.warn("with --no-engine, any --effort is quick");
        }
        reading.tools.no_engine |= self.effort == Some(EffortName::Quick);
        let mut book = Repertoire::default();
        for path in &self.book {
            add(&mut book, path, &reading.input, console)
                .with_context(|| format!("cannot use the book {}", path.display()))?;
        }
        Ok(book)
    }

    pub fn plan<'a>(&self, book: &'a Repertoire) -> ScreeningPlan<'a> {
        let mut plan = ScreeningPlan::default();
        plan.effort = match self.effort {
            Some(EffortName::Quick) => Effort::Quick,
            Some(EffortName::Standard) | None => Effort::Standard,
            Some(EffortName::Deep) => Effort::Deep,
        };
        (plan.from_move, plan.book) = (self.from_move, Some(book));
        plan
    }

    /// What a panel needs to know to repeat the run.
    fn notes(&self) -> Vec<String> {
        let from = (self.from_move > 1)
            .then(|| format!("Moves before move {} count for nothing.", self.from_move));
        let book = |path: &PathBuf| format!("Positions in {} count for nothing.", path.display());
        from.into_iter().chain(self.book.iter().map(book)).collect()
    }
}

fn add(book: &mut Repertoire, path: &Path, options: &Input, console: &Console) -> Result<()> {
    let input = options.with_files(vec![path.to_owned()]);
    if input.named("bin").is_some() {
        return Ok(book.add_polyglot(&fs::read(path)?)?);
    }
    let mut any = false;
    for game in input.stream(console)? {
        let game = game?;
        any = true;
        if book.add_game(&game) > 0 {
            let (file, line) = (&game.file, game.line);
            console.warn(format_args!(
                "{file}:{line}: a variation counts only up to a move that cannot be played"
            ));
        }
    }
    ensure!(any, "{NO_GAMES}; a book is PGN, or a Polyglot file whose name ends in .bin");
    Ok(())
}
