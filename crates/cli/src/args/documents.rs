use std::path::PathBuf;

use clap::Args;
use kempelen::report::Documents;

pub const HEADING: &str = "Reports";

#[derive(Args)]
#[command(next_help_heading = HEADING)]
pub struct DocumentArgs {
    /// Write a web page with the players, their games and key moves. It opens offline
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Write a web page for one --player alone, to print for a panel
    #[arg(long, value_name = "OUT.html", conflicts_with = "report")]
    case_file: Option<PathBuf>,
    /// Write the games with the findings as comments, for ChessBase or a Lichess study
    #[arg(long, value_name = "OUT.pgn")]
    annotate: Option<PathBuf>,
    /// Replace the names of players and events with numbers, in all results
    #[arg(long, alias = "anonymize")]
    pub anonymise: bool,
    /// With --anonymise, write which player has which number
    #[arg(long, value_name = "OUT.csv", requires = "anonymise")]
    name_key: Option<PathBuf>,
}

impl DocumentArgs {
    pub fn documents(&self) -> Documents {
        Documents {
            report: self.report.clone(),
            case_file: self.case_file.clone(),
            annotated: self.annotate.clone(),
            name_key: self.name_key.clone(),
            ..Documents::default()
        }
    }
}
