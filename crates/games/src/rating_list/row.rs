//! What one row says of one player.

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::{
    cell::{self, JUNIOR_AGE},
    column::{ColumnKind as Kind, RatingScale as Scale},
    error::ListError,
};
use crate::{Game, Pool, Speed, other_ratings::RatedName, remark::excerpt};

/// FIDE has never rated anyone lower, so over the board a lower figure is on another scale.
const LOWEST_OVER_THE_BOARD: u16 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ListRow {
    line: u64,
    /// A name, a username, or both.
    pub names: Vec<String>,
    pub fide_id: Option<u64>,
    pub facts: RowFacts,
    /// Why a cell cannot be read. Totals and footers have such cells, and name no player.
    pub fault: Option<Box<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RowFacts {
    ratings: Vec<Rating>,
    born: Option<u16>,
    junior: bool,
    /// Whether the list has a column for it, and so can also take the mark away.
    tells_juniors: bool,
    provisional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Rating {
    scale: Scale,
    speed: Speed,
    value: u16,
    provisional: bool,
}

impl ListRow {
    /// `None` if it names nobody.
    pub fn read(line: u64, kinds: &[Kind], cells: &[String]) -> Option<ListRow> {
        let mut row = ListRow { line, ..ListRow::default() };
        row.facts.tells_juniors = kinds
            .iter()
            .any(|it| matches!(it, Kind::Junior | Kind::Birth | Kind::Age | Kind::Remarks));
        let cells = || kinds.iter().copied().zip(cells);
        let cell = |wanted| cells().find(|it| it.0 == wanted && !it.1.is_empty()).map(|it| it.1);
        let (name, surname) = (cell(Kind::Name), cell(Kind::Surname));
        let mut whole = match (surname, name, cell(Kind::GivenName)) {
            (Some(surname), Some(name), None) if name.contains(surname.as_str()) => {
                Some(name.clone())
            }
            (Some(surname), _, Some(given)) | (Some(surname), Some(given), None) => {
                Some(format!("{surname}, {given}"))
            }
            (None, Some(name), Some(given)) if !name.contains(given.as_str()) => {
                Some(format!("{name}, {given}"))
            }
            _ => name.or(surname).cloned(),
        };
        let has_ratings = kinds.iter().any(|kind| kind.is_rating());
        if let Some(rated) = whole.as_deref().filter(|_| !has_ratings).and_then(RatedName::of)
            && !(rated.may_be_year && row.facts.tells_juniors)
        {
            row.take(Kind::RATING, &rated.rating).ok()?;
            whole = Some(rated.name);
        }
        row.names = whole.into_iter().chain(cell(Kind::Username).cloned()).collect();
        let mut follows_rating = false;
        for (kind, cell) in cells() {
            let ratings = row.facts.ratings.len();
            if !cell.is_empty()
                && (kind != Kind::RatingStatus || follows_rating)
                && let Err(wanted) = row.take(kind, cell)
            {
                row.fault.get_or_insert(format!("\"{}\" is not {wanted}", excerpt(cell)).into());
            }
            follows_rating = row.facts.ratings.len() > ratings;
        }
        (!row.names.is_empty() || row.fide_id.is_some()).then_some(row)
    }

    fn take(&mut self, kind: Kind, text: &str) -> Result<(), &'static str> {
        let facts = &mut self.facts;
        let is_yes = || cell::yes_or_no(text).ok_or("yes or no");
        match kind {
            _ if kind.is_number() && cell::is_missing(text) => {}
            // A spreadsheet may have rounded it, and then the name still serves.
            Kind::FideId => self.fide_id = cell::number(text),
            // The lowest of the old English grades.
            Kind::Rating(..) if text.len() <= 2 && cell::number(text).is_some() => {}
            Kind::Rating(scale, speed) => {
                let (value, provisional) = cell::rating(text).ok_or("a rating from 100 to 4500")?;
                facts.ratings.push(Rating { scale, speed, value, provisional });
            }
            Kind::RatingStatus => {
                if let Some(rating) = facts.ratings.last_mut() {
                    rating.provisional |= matches!(text, "P" | "E");
                }
            }
            Kind::Birth => {
                facts.born = Some(cell::birth_year(text).ok_or("a year or date of birth")?);
            }
            Kind::Age if cell::is_age_class(text) => facts.junior |= cell::says_junior(text),
            Kind::Age => facts.junior |= cell::number(text).ok_or("an age")? < JUNIOR_AGE.into(),
            Kind::Junior => facts.junior |= cell::says_junior(text) || is_yes()?,
            Kind::Provisional => facts.provisional |= cell::says_provisional(text) || is_yes()?,
            Kind::Remarks => {
                facts.junior |= cell::says_junior(text);
                facts.provisional |= cell::says_provisional(text);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether it is what a list of pairings has in place of an opponent.
    pub fn is_bye(&self) -> bool {
        const BYES: [&str; 7] =
            ["bye", "not paired", "spielfrei", "exempt", "descansa", "libre", "-"];
        matches!(&self.names[..], [name] if BYES.iter().any(|bye| bye.eq_ignore_ascii_case(name)))
    }

    pub fn label(&self) -> String {
        let by_id = || format!("FIDE ID {}", self.fide_id.unwrap_or_default());
        self.names.first().cloned().unwrap_or_else(by_id)
    }

    pub fn check(&self) -> Result<&RowFacts, ListError> {
        let error = |problem: &str| ListError::Row { line: self.line, problem: problem.into() };
        self.fault.as_deref().map(error).map_or(Ok(&self.facts), Err)
    }
}

impl RowFacts {
    /// Returns whether it had a rating for this game.
    pub fn give(&self, game: &mut Game, side: Color) -> bool {
        let listed = self.rating(game.pool.value, game.speed.value);
        let year = game.date.map_or_else(cell::this_year, |date| date.year);
        let player = &mut game.players[side];
        if let Some(rating) = listed {
            (player.rating, player.provisional) = (Some(rating.value), rating.provisional);
        }
        player.provisional |= self.provisional && player.rating.is_some();
        player.junior &= !self.tells_juniors;
        player.junior |= self.junior || self.born.is_some_and(|born| year <= born + JUNIOR_AGE);
        listed.is_some()
    }

    /// Within each group of scales, the game's own speed comes before the standard rating.
    fn rating(&self, pool: Pool, speed: Speed) -> Option<&Rating> {
        let (groups, lowest): ([&[Scale]; 3], _) = match pool {
            Pool::Fide => (
                [&[Scale::Fide, Scale::Unstated], &[Scale::National], &[Scale::Online]],
                LOWEST_OVER_THE_BOARD,
            ),
            // Ratings over the board lie far below a site's, and would make anyone look too strong.
            _ => ([&[Scale::Online, Scale::Unstated], &[], &[]], 0),
        };
        let rank = |rating: &Rating| {
            let speeds = [speed, speed.max(Speed::Blitz), Speed::Classical];
            let speed = speeds.iter().position(|&speed| speed == rating.speed)?;
            groups.iter().enumerate().find_map(|(group, scales)| {
                Some((group, speed, scales.iter().position(|&scale| scale == rating.scale)?))
            })
        };
        let usable = self.ratings.iter().filter(|it| it.value >= lowest && rank(it).is_some());
        usable.min_by_key(|rating| rank(rating))
    }
}
