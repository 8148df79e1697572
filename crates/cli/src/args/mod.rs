//! The groups of options that commands share, each with the library's value that it stands for.

mod analyst;
mod documents;
mod filter;
mod format;
mod input;
mod job;
mod players;
mod reading;
mod records;
mod screen;

pub use analyst::{AnalystArgs, HEADING as ANALYST_HEADING, Threads};
pub use documents::HEADING as REPORTS_HEADING;
pub use filter::FilterArgs;
pub use format::FormatArgs;
pub use input::InputArgs;
pub use job::JobArgs;
pub use players::PlayerArgs;
pub use reading::ReadingArgs;
pub use records::RecordArgs;
pub use screen::ScreenArgs;
