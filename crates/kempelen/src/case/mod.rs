//! From a flag to a decision. A case freezes a finding, tests the player's later games alone, and
//! keeps who said and decided what. All of it is in the casebook's log.
//!
//! ```
//! use kempelen::case::{Act, Signed, Status};
//! use kempelen::{Analyst, Chosen, Input, Store};
//!
//! let (analyst, folder) = (Analyst::builder().build()?, tempfile::tempdir()?);
//! let mut store = Store::open(folder.path().join("league.casebook"))?;
//! store.add(Input::text(r#"[White "Alder, Ann"] [Black "Birch, Ben"] 1. e4 e5 1-0"#))?;
//!
//! let signed = Signed::new("C. Cedar", "An opponent complained.")?;
//! analyst.open_case(&mut store, "Alder, Ann", Chosen::AfterComplaint, signed)?;
//! let signed = Signed::new("C. Cedar", "One move shows nothing.")?;
//! let case = store.add_to_case("Alder, Ann", Act::Decision(Status::Cleared), signed)?;
//! assert_eq!((case.status, case.steps.len()), (Status::Cleared, 2));
//! # Ok::<(), kempelen::Error>(())
//! ```

mod finding;
mod letter;
mod record;
mod step;

pub(crate) use finding::FollowUpPlan;
pub use finding::{FrozenFinding, FrozenGame};
pub use letter::Letter;
pub use record::{Case, CaseProgress};
pub use step::{Act, Signed, Status, Step};
