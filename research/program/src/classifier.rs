use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use kempelen::{
    Error, Options, Store,
    output::write_whole,
    report::{Basis, Format},
};
use kempelen_lab::paper::{BinClassifier, Study, TUNED_FOREST, grid_search, write_placements};
use kempelen_learn::{ForestSettings, MOST_CLASSES, Method, SvmSettings};

use super::source::{CorpusArgs, stored_table, training_table};
use kempelen_cli::{
    args::{AnalystArgs, FormatArgs, InputArgs, PlayerArgs},
    console::Console,
};

#[derive(Args)]
#[command(
    after_help = "FILE may also be one table of features, named .parquet.\n\nExample:\n  kempelen lab classifier features.parquet -o forest.bins"
)]
pub struct Train {
    #[command(flatten)]
    input: InputArgs,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[arg(long, value_enum, default_value = "forest", ignore_case = true)]
    kind: ClassifierKind,
    /// How many equally full rating bins to tell apart
    #[arg(long, value_name = "N", default_value_t = Study::BINS as u8, value_parser = value_parser!(u8).range(2..=MOST_CLASSES as i64))]
    bins: u8,
    /// Trees in a forest
    #[arg(long, value_name = "N", default_value_t = TUNED_FOREST.trees as u16, value_parser = value_parser!(u16).range(1..=10_000))]
    trees: u16,
    /// Find the other settings by grid search, in place of the paper's
    #[arg(long)]
    search: bool,
    #[command(flatten)]
    choice: CorpusArgs,
    #[command(flatten)]
    analyst: AnalystArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum ClassifierKind {
    Forest,
    Svm,
}

impl Train {
    pub fn run(self, console: &Console) -> Result<()> {
        let Train { input, output, kind, bins, trees, search, choice, analyst } = self;
        input.guard(analyst.paths()).file(&output)?;
        analyst.threads.start()?;
        let table = training_table(&input, choice.sampling(), bins.into(), &analyst, console)?;
        let study = Study::new(&table.rows, bins.into())?;
        let usual = match kind {
            ClassifierKind::Forest => {
                Method::Forest(ForestSettings { trees: trees.into(), ..TUNED_FOREST })
            }
            ClassifierKind::Svm => Method::Svm(SvmSettings::default()),
        };
        let method = if search { grid_search(&study, usual, console)? } else { usual };
        console.clear();
        console.tell(format_args!("Training the {method}"));
        Ok(write_whole(&output, &BinClassifier::fit(&table, &study, method).to_bytes()?)?)
    }
}

#[derive(Args)]
#[command(
    after_help = "FILE may also be one table of features, named .parquet.\n\nExample:\n  kempelen lab classify games.pgn --classifier forest.bins"
)]
pub struct Classify {
    #[command(flatten)]
    input: InputArgs,
    /// What `kempelen lab classifier` wrote
    #[arg(long, value_name = "FILE")]
    classifier: PathBuf,
    /// Place each side of each game, and not each player
    #[arg(long)]
    per_game: bool,
    #[command(flatten)]
    players: PlayerArgs,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl Classify {
    pub fn run(self, console: &Console) -> Result<()> {
        let Classify { input, classifier: path, per_game, players, output, analyst } = self;
        analyst.threads.start()?;
        let classifier = BinClassifier::load(&path)
            .with_context(|| format!("cannot use the classifier {}", path.display()))?;
        let table = match stored_table(&input)? {
            Some(mut table) => {
                let (selection, had_rows) = (players.selection(), !table.rows.is_empty());
                table.rows.retain(|row| selection.includes(&row.name));
                ensure!(!table.rows.is_empty() || !had_rows, Error::NoPlayer { near: Vec::new() });
                table
            }
            None => {
                let (analyst, mut store) = (analyst.builder(console).build()?, Store::temporary()?);
                ensure!(analyst.analyser().engine.is_some(), Error::NoEngine("this"));
                store.add(input.input(console))?;
                analyst
                    .features(&store, &Options { scope: players.scope(), ..Options::default() })?
            }
        };
        let (placements, notes) =
            (classifier.place(&table.rows, per_game)?, classifier.notes(&table));
        let engine = table.engine.or(Some("unknown".into()));
        let basis = Basis { model: classifier.method().to_string(), engine, notes };
        if output.format() != Format::Table {
            console.tell_notes(&basis.notes);
        }
        Ok(write_placements(console.results(), output.format(), &placements, &basis)?)
    }
}
