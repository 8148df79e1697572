use std::{io, path::PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use kempelen::{
    Analyst, Chosen, Store,
    case::{Act, Letter, Signed, Status},
    output::{Guard, write_private},
};

use crate::{
    args::{AnalystArgs, FormatArgs},
    console::Console,
};

#[derive(Subcommand)]
#[command(after_help = "Examples:
  kempelen case open league.casebook 'Alder, Ann' --by 'C. Cedar'
  kempelen case show league.casebook 'Alder, Ann'
  kempelen case letter league.casebook 'Alder, Ann' --by 'C. Cedar' --reply-by 2027-03-01 -o letter.html
  kempelen case reply league.casebook 'Alder, Ann' --by 'C. Cedar' - < answer.txt
  kempelen case decide league.casebook 'Alder, Ann' cleared --by 'C. Cedar' 'The later games do not repeat it.'

`kempelen casebook undo` takes back a step, and `kempelen casebook join` brings in another officer's.")]
pub enum CaseCommand {
    /// Freeze the finding on a player, so that their later games are tested alone
    Open {
        #[command(flatten)]
        subject: SubjectArgs,
        #[command(flatten)]
        author: Author,
        /// Why it is opened
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        note: String,
        /// Someone complained about the player, which the case file must say
        #[arg(long)]
        complaint: bool,
        #[command(flatten)]
        tools: ToolArgs,
    },
    /// List the cases
    List {
        /// The casebook's file
        casebook: PathBuf,
        #[command(flatten)]
        format: FormatArgs,
    },
    /// Show a player's latest case, with the test of their later games
    Show {
        #[command(flatten)]
        subject: SubjectArgs,
        #[command(flatten)]
        format: FormatArgs,
        #[command(flatten)]
        tools: ToolArgs,
    },
    /// Add a note
    Note {
        #[command(flatten)]
        subject: SubjectArgs,
        #[command(flatten)]
        text: TextArgs,
    },
    /// Write a one-page letter that tells the player what was found and how to answer
    Letter {
        #[command(flatten)]
        subject: SubjectArgs,
        #[command(flatten)]
        author: Author,
        /// The web page to write
        #[arg(short, long, value_name = "OUT.html")]
        output: PathBuf,
        /// Where the answer should go [default: to the author]
        #[arg(long, value_name = "ADDRESS", default_value = "", hide_default_value = true)]
        reply_to: String,
        /// The last day for it
        #[arg(long, value_name = "DATE")]
        reply_by: Option<String>,
        #[command(flatten)]
        tools: ToolArgs,
    },
    /// Record the player's reply
    Reply {
        #[command(flatten)]
        subject: SubjectArgs,
        #[command(flatten)]
        text: TextArgs,
    },
    /// Record a decision, with its reasons
    Decide {
        #[command(flatten)]
        subject: SubjectArgs,
        /// referred, cleared, sanctioned, or open again
        status: Status,
        #[command(flatten)]
        text: TextArgs,
    },
    /// Record an appeal against the decision
    Appeal {
        #[command(flatten)]
        subject: SubjectArgs,
        #[command(flatten)]
        text: TextArgs,
    },
    /// Write the case file as it stood when the case was opened
    Finding {
        #[command(flatten)]
        subject: SubjectArgs,
        /// The web page to write
        #[arg(short, long, value_name = "OUT.html")]
        output: PathBuf,
    },
}

#[derive(Args)]
pub struct SubjectArgs {
    /// The casebook's file
    casebook: PathBuf,
    /// The player's whole name, FIDE ID, or handle such as lichess:NAME; or case:ID for an earlier case
    name: String,
}

#[derive(Args)]
pub struct Author {
    /// Your name, for the record
    #[arg(long, value_name = "NAME", env = "KEMPELEN_AUTHOR", hide_env_values = true)]
    by: String,
}

#[derive(Args)]
pub struct TextArgs {
    /// The text, or - for standard input
    text: String,
    #[command(flatten)]
    author: Author,
}

#[derive(Args)]
pub struct ToolArgs {
    #[command(flatten)]
    analyst: AnalystArgs,
    /// Another calibration, such as your own pool's from `kempelen calibrate`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

impl CaseCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            CaseCommand::Open { subject, author, note, complaint, tools } => {
                let (signed, mut store) = (Signed::new(&author.by, &note)?, subject.store()?);
                let chosen = if complaint { Chosen::AfterComplaint } else { Chosen::All };
                let case =
                    tools.build(console)?.open_case(&mut store, &subject.name, chosen, signed)?;
                console.clear();
                console.tell(format_args!(
                    "Opened a case on {}, at {}. Add their later games as usual; `kempelen case show` tests them.",
                    case.name, case.finding.level
                ));
                Ok(())
            }
            CaseCommand::List { casebook, format } => {
                format.print(&Store::open_existing(casebook)?.cases()?, console)
            }
            CaseCommand::Show { subject, format, tools } => {
                let store = subject.store()?;
                format.print(
                    &tools.build(console)?.follow_case(&store, store.case(&subject.name)?)?,
                    console,
                )
            }
            CaseCommand::Letter { subject, author, output, reply_to, reply_by, tools } => {
                Guard::reading(tools.analyst.paths().chain(&tools.calibration)).file(&output)?;
                let (letter, store) = (
                    Letter::new(&author.by, &reply_to, &reply_by.unwrap_or_default())?,
                    subject.store()?,
                );
                let case = tools.build(console)?.follow_case(&store, store.case(&subject.name)?)?;
                Ok(write_private(&output, case.letter(&letter).as_bytes())?)
            }
            CaseCommand::Finding { subject, output } => {
                Guard::default().file(&output)?;
                let store = subject.store()?;
                let page = store.frozen_case_file(&store.case(&subject.name)?)?;
                Ok(write_private(&output, page.as_bytes())?)
            }
            CaseCommand::Note { subject, text } => subject.add(Act::Note, text, console),
            CaseCommand::Reply { subject, text } => subject.add(Act::Reply, text, console),
            CaseCommand::Appeal { subject, text } => subject.add(Act::Appeal, text, console),
            CaseCommand::Decide { subject, status, text } => {
                subject.add(Act::Decision(status), text, console)
            }
        }
    }
}

impl SubjectArgs {
    fn store(&self) -> kempelen::Result<Store> {
        Store::open_existing(&self.casebook)
    }

    fn add(
        &self,
        act: Act,
        TextArgs { mut text, author }: TextArgs,
        console: &Console,
    ) -> Result<()> {
        if text == "-" {
            text = io::read_to_string(io::stdin()).context("cannot read the text as UTF-8")?;
        }
        let case = self.store()?.add_to_case(&self.name, act, Signed::new(&author.by, &text)?)?;
        console.tell(format_args!("Recorded the {act} in the case on {}.", case.name));
        Ok(())
    }
}

impl ToolArgs {
    fn build(&self, console: &Console) -> Result<Analyst> {
        self.analyst.build(self.calibration.clone(), console)
    }
}
