//! The moves behind a standing. They are worked out when they are asked for, from the judge's kept answers.

use serde::Serialize;
use shakmaty::Color;
use utoipa::ToSchema;

use super::handle::Site;
use crate::{
    analyst::Analyst,
    error::{Error, Result},
    options::{Options, PageKind},
    provenance::Chosen,
    report::{Page, ToPage},
    screen::{Effort, MoveEvidence},
    store::{Scope, Store, side_number},
};

/// The evidence in one game. One game alone never shows anything.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct GameMoves {
    pub id: String,
    /// Those that can be screened, White's first.
    pub sides: Vec<SideMoves>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct SideMoves {
    pub account: String,
    /// Whether the judge has searched this side. Otherwise the figures are the model's alone.
    pub judged: bool,
    /// Of this game alone.
    pub score: Option<f32>,
    /// Those that count.
    pub moves: Vec<MoveEvidence>,
}

impl Site {
    pub fn game_moves(&self, analyst: &Analyst, id: &str) -> Result<GameMoves> {
        let (number, sides) = self.store.read_ledger(|ledger| {
            let number = ledger.posted(id)?.ok_or(Error::Unknown("game"))?;
            let query = "SELECT judged NOT NULL FROM played WHERE side = ? AND state != 'excluded'";
            let sides = Color::ALL.into_iter().map(|side| {
                Ok((side, ledger.number(query, [side_number((number, side)) as i64])?))
            });
            Ok((number, sides.collect::<Result<Vec<_>>>()?))
        })?;
        let store = self.store_of([number])?;
        let sides = sides.into_iter().filter_map(|(side, judged)| Some((side, judged? > 0))).map(
            |(side, judged)| {
                let mut options = Options {
                    scope: Scope { side: Some((number, side)), ..Scope::default() },
                    ..Options::default()
                };
                (options.screen.moves, options.screen.effort) =
                    (true, if judged { Effort::Standard } else { Effort::Quick });
                let own = analyst.screen(&store, &options)?.players.remove(0);
                Ok(SideMoves {
                    account: own.name,
                    judged,
                    score: own.findings.score,
                    moves: own.counted_moves,
                })
            },
        );
        Ok(GameMoves { id: id.into(), sides: sides.collect::<Result<_>>()? })
    }

    /// Of the games that an account's level rests on, with the site's signals. `None` if there are none yet.
    pub fn page(&self, analyst: &Analyst, account: &str) -> Result<Option<Page>> {
        let Some((store, scope)) = self.screened(account)? else { return Ok(None) };
        let options = Options {
            scope,
            page: Some(PageKind::CaseFile),
            chosen: Some(Chosen::All),
            ..Options::default()
        };
        let mut results = analyst.screen(&store, &options)?;
        // The case has a view of its own, which also reads the games beyond these.
        results.players[0].case = None;
        let mut page = results.to_page(analyst, &store)?;
        page.add_signals(
            &results.players[0],
            &self.store.read_ledger(|ledger| ledger.signals(ledger.account(account)?))?,
        );
        Ok(Some(page))
    }

    /// A store of the games that an account's level rests on, and the account within it.
    pub(super) fn screened(&self, account: &str) -> Result<Option<(Store, Scope)>> {
        let games = self.standing(account)?.screened;
        let side = self.store.read_ledger(|ledger| {
            let game =
                games.iter().find_map(|&number| ledger.game(number).transpose()).transpose()?;
            Ok(game
                .and_then(|game| Some((game.index, game.players.find(|own| own.name == account)?))))
        })?;
        side.map(|side| Ok((self.store_of(games)?, Scope { side: Some(side), ..Scope::default() })))
            .transpose()
    }
}
