use std::{env, path::PathBuf};

use anyhow::Result;
use clap::Args;
use kempelen::{
    Analyst, Caching, Input, Job, Options, PageKind, Results, Scope, Store, command_line,
    report::ToPage,
};

use super::{
    documents::DocumentArgs,
    format::FormatArgs,
    reading::ReadingArgs,
    records::{HEADING, RecordArgs},
};
use crate::console::Console;

/// What `screen`, `merge`, `rate` and `coach` share: games come in, and results and documents go out.
#[derive(Args)]
#[command(mut_arg("files", |files| files
    .required(false)
    .required_unless_present_any(["casebook", "game_list"])
    .help("PGN files (plain, .gz, .bz2, .zst or .zip), folders, - for standard input, or sources as for `kempelen fetch`")
))]
pub struct JobArgs {
    #[command(flatten)]
    pub format: FormatArgs,
    #[command(flatten)]
    pub reading: ReadingArgs,
    #[command(flatten)]
    documents: DocumentArgs,
    /// Add the games to this casebook, which may be new, and work on all the games in it
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    casebook: Option<PathBuf>,
    /// List only the casebook's players who play in the events of the files given
    #[arg(long, requires = "casebook", help_heading = HEADING)]
    current: bool,
    #[command(flatten)]
    records: RecordArgs,
    /// Only a coach's command has an option for it.
    #[arg(skip)]
    pub drills: Option<PathBuf>,
    /// Only a screen's has.
    #[arg(skip)]
    pub moves: Option<PathBuf>,
}

impl JobArgs {
    /// It names no file if the job is on a casebook alone.
    pub fn input(&self) -> Result<Input> {
        Ok(Input::files(self.records.files(&self.reading.input)?))
    }

    /// Runs a job with its own `options`, writes its documents, and has its results printed.
    pub fn run<P>(
        &self,
        (input, options): (Input, Options),
        work: fn(&Analyst, &Store, &Options) -> kempelen::Result<Results<P>>,
        print: impl FnOnce(&Results<P>) -> Result<()>,
        console: &Console,
    ) -> Result<()>
    where
        Results<P>: ToPage,
    {
        let JobArgs { reading, records, .. } = self;
        let input = records.applied_to(input, &reading.input, console);
        let mut job = Job::new(input.caching(reading.analyst.caching()));
        (job.casebook, job.documents) = (self.casebook.clone(), self.documents.documents());
        (job.documents.drills, job.documents.moves) = (self.drills.clone(), self.moves.clone());
        job.options = Options { anonymise: self.documents.anonymise, ..options };
        job.options.scope = Scope { current: self.current, ..reading.players.scope() };

        reading.analyst.threads.start()?;
        let mut builder = reading.analyst.builder(console).calibration(reading.calibration.clone());
        if reading.analyst.no_cache && job.documents.page().is_some() {
            // A page asks again for some of what the analysis has searched.
            builder = builder.caching(Caching::Memory);
        }
        let also_read = reading.analyst.paths().chain(&reading.calibration);
        let (analyst, store) = (builder.build()?, job.open(also_read.chain(&records.game_list))?);
        let Job { options, documents, .. } = job;
        let mut results = work(&analyst, &store, &options)?;
        // It may hold other players' names.
        if !options.anonymise
            && options.page != Some(PageKind::CaseFile)
            && results.players.len() > 1
        {
            let words = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
            let words = Vec::from_iter(["kempelen".into()].into_iter().chain(words));
            results.provenance.settings.push(("Command", command_line(&words)));
        }
        // A file that cannot be written does not cost the results, nor a closed pipe the files.
        let (written, printed) = (documents.write(&analyst, &store, &results), print(&results));
        written?;
        printed
    }
}
