//! A finding as it stood when its case was opened.

use kempelen_games::{Date, GameAddress};
use serde::{Deserialize, Serialize};

use super::{record::Case, step::Signed};
use crate::{
    analyst::Analyst,
    error::{Error, Result},
    options::{Options, PageKind},
    provenance::Chosen,
    report::{ToPage, screening::plain},
    screen::Explanations,
    store::{Scope, Store},
};

/// No later game, correction or release changes it.
/// [`Store::frozen_case_file`] has the whole page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FrozenFinding {
    pub level: String,
    pub p_value: Option<f32>,
    pub score: Option<f32>,
    /// What it says in words, which name nobody.
    pub sentences: Vec<String>,
    /// Those that were screened, the earliest first.
    pub games: Vec<FrozenGame>,
    /// Kempelen's.
    pub version: String,
    pub engine: Option<String>,
}

/// What a finding sets for the test of the later games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FollowUpPlan {
    /// The date of its latest game.
    pub until: Option<Date>,
    pub explanations: Explanations,
    /// The highest number of any game then. A site's later games have higher ones.
    #[serde(default)]
    pub last_number: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FrozenGame {
    /// Its number in the copy of the casebook in which the case was opened.
    pub index: usize,
    pub date: Option<String>,
    pub round: Option<u32>,
    #[serde(flatten)]
    pub address: GameAddress,
}

impl Analyst {
    /// Screens all of a player's games, and keeps the finding and its case file for good. The player
    /// goes by their whole name, their FIDE ID, or a handle such as `lichess:NAME`.
    pub fn open_case(
        &self,
        store: &mut Store,
        name: &str,
        chosen: Chosen,
        signed: Signed,
    ) -> Result<Case> {
        if chosen == Chosen::Picked {
            return Err(Error::Usage(
                "a case rests on all of a player's games, not on picked ones".into(),
            ));
        }
        let scope = Scope { side: Some(store.side_for_a_case(name)?), ..Scope::default() };
        let options = Options {
            scope,
            page: Some(PageKind::CaseFile),
            chosen: Some(chosen),
            ..Options::default()
        };
        let mut results = self.screen(store, &options)?;
        // An earlier case is no part of this finding.
        results.players[0].case = None;
        let (page, player) = (results.to_page(self, store)?, &results.players[0]);
        let games = store
            .load_games(&results.view, &Vec::from_iter(player.sides.iter().map(|side| side.0)))?;
        let finding = FrozenFinding {
            level: player.findings.level.to_string(),
            p_value: player.findings.p_value,
            score: player.findings.score,
            sentences: [plain::rarity(player)].into_iter().chain(plain::seen(player)).collect(),
            games: Vec::from_iter(games.iter().map(|game| FrozenGame {
                index: game.index,
                date: game.date.map(|date| date.to_string()),
                round: game.round(),
                address: game.address(),
            })),
            version: results.provenance.version.into(),
            engine: results.provenance.engine.clone(),
        };
        let until = games.iter().filter_map(|game| game.date).max();
        let plan =
            FollowUpPlan { last_number: 0, until, explanations: player.explanations.clone() };
        store.open_case(name, (finding, plan, &page), player.pool, signed)
    }

    /// Gives a case the test of its player's later games.
    pub fn follow_case(&self, store: &Store, case: Case) -> Result<Case> {
        let Some(scope) =
            case.scope().filter(|_| case.sides.iter().any(|side| !case.known[0].contains(&side.0)))
        else {
            return Ok(case);
        };
        let players =
            self.screen_for(store, &Options { scope, ..Options::default() }, Some(&case))?.players;
        let follow_up = players.into_iter().find_map(|player| player.case?.follow_up);
        Ok(Case { follow_up, ..case })
    }
}
