use std::{io::Write, num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use clap::Subcommand;
use kempelen::{
    Analyst, Calibration, Error, FeatureTable, PlayerGames,
    analysis::GameAnalyser,
    output::write_whole,
    screen::{HORIZON, ScreenCalibration},
};
use kempelen_engine::Budget;
use kempelen_lab::{
    bank::{Bank, FOLLOWED},
    calibrate::{first_games, long_record_figures},
    coach::coaching_figures,
    evaluate::{MoveFigures, ScreeningTrial, bot_figures, rating_figures, screening_figures},
    evasion::EvasionStudy,
    paper::contest,
};

use super::coach::{PupilArgs, coach_of};
use kempelen_cli::{
    args::{ReadingArgs, ScreenArgs},
    console::Console,
};

/// Each prints tables in Markdown. Give only players whom the model never saw.
#[derive(Subcommand)]
pub enum Evaluate {
    /// Move prediction in each rating band
    Moves {
        /// Also draw reliability plots
        #[arg(long, value_name = "FILE.svg")]
        plot: Option<PathBuf>,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// Rating estimates by number of games, rating band and opponent
    Ratings {
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// False alarms among real players, and detection among those of `lab seasons`
    Screening {
        /// Also screen each player's first so many games
        #[arg(long, value_name = "N,...", value_delimiter = ',')]
        games: Vec<NonZeroUsize>,
        /// Also find how many real players reach a level after any of so many rounds
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=50))]
        rounds: Option<u8>,
        #[command(flatten)]
        scope: ScreenArgs,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// The evidence that a helped move leaves, for each size of search in a bank
    Budgets {
        /// The folder that `lab bank` filled from these games
        #[arg(long, value_name = "DIR")]
        bank: PathBuf,
        /// A size to compare, as NODES:LINES; may be repeated [default: all that the bank has]
        #[arg(long, value_name = "SIZE", value_parser = super::bank::budget)]
        budget: Vec<Budget>,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// How much simulated help each of several statistics finds among the players of a bank
    Race {
        /// The folder that `lab bank` filled from these games
        #[arg(long, value_name = "DIR")]
        bank: PathBuf,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// How many real players the built-in levels flag at some look in 50 to 300 games
    LongRecords {
        /// The folder that `lab bank` filled from these games [default: a screen without an engine]
        #[arg(long, value_name = "DIR")]
        bank: Option<PathBuf>,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// How often a case's test of later games confirms real players, and those whose simulated help goes on
    FollowUp {
        /// The folder that `lab bank` filled from these games
        #[arg(long, value_name = "DIR")]
        bank: PathBuf,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// How many rating points a disguised engine can gain in a bank's positions, and seldom be flagged
    Evasion {
        /// The folder that `lab bank` filled from these games
        #[arg(long, value_name = "DIR")]
        bank: PathBuf,
        /// The games of each match that checks a gain
        #[arg(long, value_name = "N", default_value = "120")]
        games: NonZeroUsize,
        /// Also draw the gain against detection
        #[arg(long, value_name = "FILE.svg")]
        plot: Option<PathBuf>,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// How often the screen flags ChessGAN's generators, also when each is left out of its training
    Bots {
        /// A generator's file; give at least two
        #[arg(long, value_name = "FILE", required = true)]
        generator: Vec<PathBuf>,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// Whether the coach's first priority finds a planted weakness, and holds in real players' other games
    Coaching {
        /// Simulated pupils for each weakness
        #[arg(long, value_name = "N", default_value_t = 4)]
        planted: usize,
        #[command(flatten)]
        pupils: PupilArgs,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// Rating estimates against the rating paper's forest, on its tasks
    Paper {
        /// The features of these games and others
        #[arg(long, value_name = "FILE.parquet")]
        table: PathBuf,
        #[command(flatten)]
        reading: ReadingArgs,
    },
}

impl Evaluate {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Evaluate::Moves { plot, reading } => {
                if let Some(path) = &plot {
                    reading.guard().file(path)?;
                }
                print(&reading, console, |analyst, players| {
                    let figures = MoveFigures::measure(analyst, players)?;
                    if let Some(path) = &plot {
                        write_whole(path, figures.plot()?.as_bytes())?;
                    }
                    Ok((figures.table(), analyst.interval_notes(players)))
                })
            }
            Evaluate::Ratings { reading } => print(&reading, console, |analyst, players| {
                Ok((rating_figures(analyst, players)?, analyst.interval_notes(players)))
            }),
            Evaluate::Screening { games, rounds, scope, mut reading } => {
                let options = scope.options(&mut reading, console)?;
                let lengths = &games.into_iter().map(NonZeroUsize::get).collect::<Vec<_>>();
                let (plan, rounds) = (options.screen, rounds.map_or(0, usize::from));
                let trial = ScreeningTrial { options: &plan, lengths, rounds };
                print(&reading, console, |analyst, players| {
                    Ok((screening_figures(analyst, players, &trial)?, Vec::new()))
                })
            }
            Evaluate::Budgets { bank, budget, reading } => {
                let bank = Bank::open(&bank)?;
                print(&reading, console, |analyst, players| {
                    let model = analyst.analyser().model;
                    Ok((bank.compare_budgets(model, &budget, players, console)?, Vec::new()))
                })
            }
            Evaluate::Race { bank, reading } => {
                let bank = Bank::open(&bank)?;
                print(&reading, console, |analyst, players| {
                    let players = first_games(players, HORIZON);
                    let tools = (analyst.analyser().model, screen_of(analyst, true));
                    Ok((bank.race(tools, &players, console)?, Vec::new()))
                })
            }
            Evaluate::LongRecords { bank, reading } => {
                let bank = bank.as_deref().map(Bank::open).transpose()?;
                print(&reading, console, |analyst, players| {
                    let tools = (analyst.analyser(), screen_of(analyst, bank.is_some()));
                    Ok((long_record_figures(tools, bank.as_ref(), players)?, Vec::new()))
                })
            }
            Evaluate::FollowUp { bank, reading } => {
                let bank = Bank::open(&bank)?;
                print(&reading, console, |analyst, players| {
                    let GameAnalyser { model, engine, .. } = analyst.analyser();
                    let tools = (
                        model,
                        engine.ok_or(Error::NoEngine("this"))?,
                        analyst.calibration().screen(),
                    );
                    Ok((
                        bank.follow_up(tools, &first_games(players, 2 * FOLLOWED), console)?,
                        Vec::new(),
                    ))
                })
            }
            Evaluate::Evasion { bank, games, plot, reading } => {
                plot.iter().try_for_each(|path| reading.guard().file(path))?;
                let (bank, games) = (&Bank::open(&bank)?, games.get());
                print(&reading, console, |analyst, players| {
                    let GameAnalyser { model, engine, progress, .. } = analyst.analyser();
                    let engine = engine.ok_or(Error::NoEngine("this"))?;
                    let calibration = analyst.calibration().screen();
                    let study = EvasionStudy { model, engine, calibration, bank, games, progress };
                    let evasion = study.run(&first_games(players, HORIZON))?;
                    if let Some(path) = &plot {
                        write_whole(path, evasion.plot()?.as_bytes())?;
                    }
                    Ok((evasion.table(), Vec::new()))
                })
            }
            Evaluate::Bots { generator, reading } => {
                let league = super::player::generators(&generator)?;
                print(&reading, console, |analyst, players| {
                    let GameAnalyser { model, engine, .. } = analyst.analyser();
                    let tools = (model, engine.ok_or(Error::NoEngine("this"))?);
                    let league = Vec::from_iter(league.iter().map(Box::as_ref));
                    Ok((
                        bot_figures(tools, &league, &first_games(players, 1), console)?,
                        Vec::new(),
                    ))
                })
            }
            Evaluate::Coaching { planted, pupils, reading } => {
                print(&reading, console, |analyst, players| {
                    Ok((
                        coaching_figures(coach_of(analyst)?, players, pupils.pupils(), planted)?,
                        Vec::new(),
                    ))
                })
            }
            Evaluate::Paper { table, reading } => {
                let table = FeatureTable::read_parquet(&table)?;
                print(&reading, console, |analyst, players| {
                    Ok((contest(analyst, players, &table)?, analyst.interval_notes(players)))
                })
            }
        }
    }
}

/// `measure` returns tables and their notes.
fn print(
    reading: &ReadingArgs,
    console: &Console,
    measure: impl FnOnce(&Analyst, &[PlayerGames]) -> Result<(String, Vec<kempelen::Note>)>,
) -> Result<()> {
    let (analyst, store, options) = reading.open(console)?;
    let loaded = store.load(&options.scope, console)?;
    let (tables, notes) = measure(&analyst, &loaded.players())?;
    console.tell_notes(&[loaded.notes, notes].concat());
    let mut out = console.results();
    writeln!(out, "{tables}")?;
    Ok(out.flush()?)
}

/// A bank stands in for the engine, so an analyst who has none may need the screen with one.
fn screen_of(analyst: &Analyst, with_engine: bool) -> &ScreenCalibration {
    let own = Some(analyst.calibration()).filter(|own| own.needs_engine() == with_engine);
    own.unwrap_or(Calibration::built_in(with_engine)).screen()
}
