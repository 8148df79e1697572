//! A finding as it stood when its case was opened.

use jiff::{SignedDuration, Timestamp};
use kempelen_games::{Date, Game, GameAddress};
use serde::{Deserialize, Serialize};

use super::{record::Case, step::Signed};
use crate::{
    analyst::Analyst,
    error::{Error, Result},
    note::Note,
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
    /// Whether the p-value is only a bound.
    #[serde(default)]
    pub extrapolated: bool,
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
    /// The date of its latest game, other than any that lies in the future.
    pub until: Option<Date>,
    pub explanations: Explanations,
    /// The highest number of any game then. A site's later games have higher ones.
    #[serde(default)]
    pub last_number: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FrozenGame {
    pub index: usize,
    pub date: Option<String>,
    pub round: Option<u32>,
    #[serde(flatten)]
    pub address: GameAddress,
}

impl FrozenGame {
    fn of(game: &Game) -> FrozenGame {
        FrozenGame {
            index: game.index,
            date: game.date.map(|date| date.to_string()),
            round: game.round(),
            address: game.address(),
        }
    }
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
            extrapolated: player.findings.extrapolated,
            score: player.findings.score,
            sentences: [plain::rarity(player)].into_iter().chain(plain::seen(player)).collect(),
            games: games.iter().map(FrozenGame::of).collect(),
            version: results.provenance.version.into(),
            engine: results.provenance.engine.clone(),
        };
        // A mistyped year must not make every later game an earlier one.
        let tomorrow = (Timestamp::now() + SignedDuration::from_hours(24)).to_string();
        let dates = games.iter().filter_map(|game| game.date);
        let until = dates.filter(|date| date.to_string() < tomorrow).max();
        let plan =
            FollowUpPlan { last_number: 0, until, explanations: player.explanations.clone() };
        store.open_case(name, (finding, plan, &page), player.pool, signed)
    }

    /// Gives a case the test of its player's later games.
    pub fn follow_case(&self, store: &Store, case: Case) -> Result<Case> {
        let Some(scope) = case.scope() else { return Ok(case) };
        let results =
            self.screen_for(store, &Options { scope, ..Options::default() }, Some(&case))?;
        let follow_up = results.players.into_iter().find_map(|player| player.case?.follow_up);
        if follow_up.is_none() {
            self.analyser().progress.warn(plain::NOT_FOLLOWED);
        }
        let later = follow_up.as_ref().map_or(&[][..], |own| &own.games);
        let later = store.load_games(&results.view, later)?.iter().map(FrozenGame::of).collect();
        let corrections = results.notes.iter().filter(|note| note.is_correction());
        Ok(Case {
            follow_up,
            later,
            corrections: corrections.map(Note::to_string).collect(),
            ..case
        })
    }
}
