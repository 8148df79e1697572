//! Moderators' cases, and what their decisions say of the levels.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;

use super::{handle::Site, standing::MOST_FOLLOWED, work::Tools};
use crate::{
    Game,
    analyst::Analyst,
    case::{Act, Case, Signed, Status},
    error::{Error, Result},
    provenance::Chosen,
    store::Scope,
};

/// A moderator's decision, beside the finding that it was about.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Label {
    pub account: String,
    /// `cleared` or `sanctioned`.
    pub decision: String,
    pub under_appeal: bool,
    pub decided_at: String,
    pub moderator: String,
    /// When the case was opened, like the next two.
    pub level: String,
    pub p_value: Option<f32>,
    pub score: Option<f32>,
}

/// How the cases that were opened at one level have ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Concordance {
    pub level: String,
    pub sanctioned: usize,
    pub cleared: usize,
    pub undecided: usize,
}

impl Site {
    /// Freezes the finding in the games that the account's level rests on.
    pub fn open_case(&self, analyst: &Analyst, account: &str, signed: Signed) -> Result<Case> {
        let none = || {
            Error::Refused(
                "no game of this account has been screened yet, so there is no finding".into(),
            )
        };
        let ((mut store, _), reports) =
            (self.screened(account)?.ok_or_else(none)?, self.standing(account)?.reports);
        let chosen = if reports > 0 { Chosen::AfterComplaint } else { Chosen::All };
        analyst.open_case(&mut store, &handle(account), chosen, signed)?;
        self.restated(analyst, account)
    }

    pub fn add_to_case(
        &self,
        analyst: &Analyst,
        account: &str,
        act: Act,
        signed: Signed,
    ) -> Result<Case> {
        self.store.change_ledger(|ledger| {
            let case = ledger.cases(Some(account))?.pop().ok_or(Error::Unknown("case"))?;
            let latest = ledger.number(
                "SELECT max(side) / 2 FROM played WHERE account = ?",
                [ledger.account(account)?],
            )?;
            ledger.add_to_case(&case, (act, signed), latest.into_iter().collect())
        })?;
        self.restated(analyst, account)
    }

    /// An account's latest, with the test of its later games.
    pub fn case(&self, analyst: &Analyst, account: &str) -> Result<Case> {
        self.store.read_ledger(|ledger| {
            let case = ledger.cases(Some(account))?.pop().ok_or(Error::Unknown("case"))?;
            let tools = Tools::of(analyst);
            let games = ledger.weighed(ledger.account(account)?, tools.weight(), MOST_FOLLOWED)?;
            Ok(Case { follow_up: tools.follow(&case, &games).follow_up, ..case })
        })
    }

    /// The web page that was made when a case was opened.
    pub fn frozen_case_file(&self, case: &Case) -> Result<String> {
        self.store.frozen_case_file(case)
    }

    /// One for each case that is closed, the earliest first.
    pub fn labels(&self) -> Result<Vec<Label>> {
        let label = |case: Case| {
            let step = case.steps.into_iter().rfind(|step| matches!(step.act, Act::Decision(_)))?;
            case.status.is_closed().then(|| Label {
                account: case.name,
                decision: case.status.to_string(),
                under_appeal: case.under_appeal,
                decided_at: step.time,
                moderator: step.signed.author,
                level: case.finding.level,
                p_value: case.finding.p_value,
                score: case.finding.score,
            })
        };
        Ok(self
            .store
            .read_ledger(|ledger| ledger.cases(None))?
            .into_iter()
            .filter_map(label)
            .collect())
    }

    /// Visits the games in which nobody has been sanctioned, from which a calibration can be fitted.
    pub fn visit_unsanctioned(&self, mut visit: impl FnMut(Game) -> Result<()>) -> Result<()> {
        let labels =
            self.labels()?.into_iter().filter(|own| own.decision == Status::Sanctioned.name());
        let sanctioned = BTreeSet::from_iter(labels.map(|own| own.account));
        self.store.visit_games(&Scope::default(), &(), |game| {
            let is_left_out = game.players.iter().any(|own| sanctioned.contains(&own.name));
            if is_left_out { Ok(()) } else { visit(game) }
        })
    }

    /// For each level at which a case was opened.
    pub fn concordance(&self) -> Result<Vec<Concordance>> {
        let mut rows = BTreeMap::<_, Concordance>::new();
        for case in self.store.read_ledger(|ledger| ledger.cases(None))? {
            let row = rows.entry(case.finding.level).or_default();
            *match case.status {
                Status::Sanctioned => &mut row.sanctioned,
                Status::Cleared => &mut row.cleared,
                Status::Open | Status::Referred => &mut row.undecided,
            } += 1;
        }
        Ok(rows.into_iter().map(|(level, row)| Concordance { level, ..row }).collect())
    }

    fn restated(&self, analyst: &Analyst, account: &str) -> Result<Case> {
        self.store.change_ledger(|ledger| {
            ledger.restate(ledger.account(account)?, &Tools::of(analyst))
        })?;
        self.case(analyst, account)
    }
}

/// What the library's jobs call an account by, so that none is taken for another or for a FIDE ID.
pub(super) fn handle(account: &str) -> String {
    format!("server:{account}")
}
