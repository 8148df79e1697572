//! Taking in finished games, any number of times with the same effect.

use jiff::Timestamp;
use kempelen_games::{Entry, Game, Pool, Reader, Signature};
use serde::Serialize;
use shakmaty::Color;
use utoipa::ToSchema;

use super::{
    handle::{Site, id_hash},
    posted::PostedGame,
    signals::MoveSignal,
};
use crate::{
    error::{Error, Result},
    store::{Ledger, side_number},
};

pub const MOST_GAMES_A_POST: usize = 2000;
/// In bytes, of an ID or an account's name.
const LONGEST_NAME: usize = 200;

/// What became of one game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Receipt {
    /// The one under which it is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Any that a refused game came with. Nothing new is stored under it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused_id: Option<String>,
    pub status: Reception,
    /// Why it was refused.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reception {
    New,
    Known,
    Corrected,
    Refused,
}

/// A game or why it cannot be read, with any ID that it came with, and its signals.
type Posting<'a> = (Result<Game, String>, Option<String>, &'a [MoveSignal]);

impl Site {
    /// A game's ID is its `GameId` tag, or else the end of its address, or else a hash of it. All that
    /// is not refused is on the disk when this returns. The log names the `sender`.
    pub fn post_pgn(&self, pgn: &str, sender: &str) -> Result<Vec<Receipt>> {
        self.receive(read(pgn).map(|game| (game, None, &[][..])), sender)
    }

    pub fn post(&self, games: &[PostedGame], sender: &str) -> Result<Vec<Receipt>> {
        self.receive(
            games.iter().map(|own| (own.to_game(), Some(own.id.clone()), &own.signals[..])),
            sender,
        )
    }

    fn receive<'a>(
        &self,
        offers: impl Iterator<Item = Posting<'a>>,
        sender: &str,
    ) -> Result<Vec<Receipt>> {
        let offers = Vec::from_iter(offers.take(MOST_GAMES_A_POST + 1));
        if offers.is_empty() {
            return Err(Error::NoGames);
        } else if offers.len() > MOST_GAMES_A_POST {
            return Err(Error::Refused(format!("one post has up to {MOST_GAMES_A_POST} games")));
        }
        self.store.change_ledger(|ledger| {
            let receipts = offers.into_iter().map(|(game, id, signals)| {
                let id = id.or_else(|| game.as_ref().ok().map(id_of)).filter(|own| !own.is_empty());
                let status = match game.and_then(|game| check(game, signals)) {
                    Ok(game) => ledger.receive(game, signals, sender)?,
                    Err(reason) => Err(reason),
                };
                let (status, reason) =
                    (*status.as_ref().unwrap_or(&Reception::Refused), status.err());
                let (id, refused_id) = if reason.is_none() { (id, None) } else { (None, id) };
                Ok(Receipt { id, refused_id, status, reason })
            });
            receipts.collect()
        })
    }
}

/// Each game, or why it was skipped.
pub(super) fn read(pgn: &str) -> impl Iterator<Item = Result<Game, String>> {
    Reader::from_text(pgn).pool(Pool::Site).keep_duplicates().filter_map(|entry| match entry {
        Ok(Entry::Game(game)) => Some(Ok(game)),
        Ok(Entry::Skipped(own)) => Some(Err(own.reason)),
        Ok(Entry::Warning(_)) => None,
        Err(error) => Some(Err(error.to_string())),
    })
}

fn id_of(game: &Game) -> String {
    game.address().game_id.unwrap_or_else(|| {
        let names = game.players.as_ref().map(|own| own.name.as_str());
        let all = (Signature::of(game).keys(), game.time_key(), names.white, names.black);
        format!(
            "{:032x}",
            xxhash_rust::xxh3::xxh3_128(&postcard::to_stdvec(&all).expect("it is plain data"))
        )
    })
}

/// Returns it with its ID, and with no more than a screen needs.
fn check(mut game: Game, signals: &[MoveSignal]) -> Result<Game, String> {
    let (id, players) = (id_of(&game), &game.players);
    let is_live =
        game.tag("Termination").is_some_and(|own| own.eq_ignore_ascii_case("unterminated"));
    if game.result.is_none() || is_live {
        return Err("it has no result, and a game in progress is never analysed".into());
    } else if [&id, &players.white.name, &players.black.name]
        .iter()
        .any(|own| own.len() > LONGEST_NAME)
    {
        return Err(format!("an ID or a name has up to {LONGEST_NAME} bytes"));
    } else if players.white.name == players.black.name && !players.white.is_anonymous() {
        return Err("one account has both sides".into());
    }
    signals.iter().try_for_each(|own| own.check(&game))?;
    game.keep_for_a_site(&id);
    Ok(game)
}

impl Ledger<'_> {
    fn receive(
        &self,
        game: Game,
        signals: &[MoveSignal],
        sender: &str,
    ) -> Result<Result<Reception, String>> {
        let id = id_of(&game);
        let (known, counts) = (self.posted(&id)?, Color::ALL.map(|side| counts(&game, side)));
        let stored = known.map(|number| self.game(number)).transpose()?.flatten();
        if let Some(stored) =
            stored.filter(|own| Color::ALL.iter().any(|&side| own.is_erased(side)))
        {
            // The new record might bring the name back, on either side.
            let is_kept = |side| {
                stored.is_erased(side) || stored.players[side].name == game.players[side].name
            };
            let is_same = (&stored.moves, stored.result) == (&game.moves, game.result)
                && Color::ALL.into_iter().all(is_kept);
            let why = "one of its players was erased, so it takes no correction";
            return Ok(if is_same { Ok(Reception::Known) } else { Err(why.into()) });
        }
        let movers =
            Vec::from_iter(signals.iter().map(|own| game.mover(usize::from(own.ply.get()) - 1)));
        let (number, status) = match known {
            Some(number) if self.knows(number, &game)? => (number, Reception::Known),
            _ => {
                let players = game.players.clone();
                let number = self.tell(known, game, sender)?;
                let row = (number as i64, id_hash(&id), Timestamp::now().as_second());
                self.run("INSERT OR IGNORE INTO posted VALUES (?, ?, ?)", row)?;
                for (side, counts) in Color::ALL.into_iter().zip(counts) {
                    let name = Some(&players[side])
                        .filter(|own| !own.is_anonymous())
                        .map(|own| &*own.name);
                    self.enter(side_number((number, side)), name, counts)?;
                }
                (number, if known.is_some() { Reception::Corrected } else { Reception::New })
            }
        };
        let mut marks = movers.into_iter().zip(signals);
        marks.try_for_each(|(side, own)| self.mark((number, side), own)).map(|()| Ok(status))
    }

    /// Gives a side to an account, with nothing weighed yet.
    fn enter(&self, side: usize, name: Option<&str>, counts: bool) -> Result<()> {
        let before =
            self.number("DELETE FROM played WHERE side = ? RETURNING account", [side as i64])?;
        if let Some(account) = before.map(|own| own as i64) {
            let marks = "DELETE FROM signal WHERE account = ?1 AND game = ?2
                AND (SELECT name FROM account WHERE id = ?1) IS NOT ?3";
            self.run(marks, (account, side as i64 / 2, name))?;
            self.outdate(account)?;
        }
        let Some(name) = name else { return Ok(()) };
        self.run("INSERT OR IGNORE INTO account (name) VALUES (?)", [name])?;
        let (account, state) = (self.account(name)?, if counts { "new" } else { "excluded" });
        self.run(
            "INSERT INTO played (side, account, state) VALUES (?, ?, ?)",
            (side as i64, account, state),
        )?;
        self.outdate(account)
    }
}

fn counts(game: &Game, side: Color) -> bool {
    game.exclusion(side).is_none() && !game.is_chess960() && !game.is_correspondence()
}
