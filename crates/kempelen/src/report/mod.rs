//! Results as tables and web pages for people, and as JSON, CSV and Arrow for programs.
//!
//! ```
//! use kempelen::report::{Format, Tabular, ToPage};
//! use kempelen::{Analyst, Input, Options, Store};
//!
//! let (analyst, mut store) = (Analyst::builder().build()?, Store::temporary()?);
//! store.add(Input::text(r#"[White "Alder"] [Black "Birch"] 1. e4 e5 1-0"#))?;
//! let ratings = analyst.rate(&store, &Options::default())?;
//!
//! ratings.write(&mut std::io::stdout(), Format::Csv)?;
//! assert_eq!(ratings.to_arrow()?.num_rows(), 2);
//! assert!(ratings.to_page(&analyst, &store)?.to_html().contains("Alder"));
//! # Ok::<(), kempelen::Error>(())
//! ```

mod aliases;
mod arrow;
mod casebook;
mod cases;
mod coaching;
mod comparison;
mod documents;
mod features;
mod games;
mod moves;
mod page;
mod partial;
mod ratings;
mod results;
mod row;
pub(crate) mod screening;
mod site;
mod tabular;
mod writer;

pub use arrow_array::RecordBatch;
pub use casebook::FiledGame;
pub use documents::Documents;
pub use games::GameList;
pub use page::{Detail, Page, STYLE, ToPage, VIEWS};
pub use partial::PartialScreen;
pub use results::{PerGame, PerMove};
pub use row::{Row, or_blank};
pub use tabular::Tabular;
pub use writer::{Basis, Format, Report, write_rows};
