//! Each player's rating, from all their games and from each alone.

use kempelen_engine::EngineError;
use kempelen_games::{GameAddress, Pool, Speed};
use kempelen_model::Scale;
use rayon::prelude::*;
use serde::Serialize;
use shakmaty::Color;

use super::{
    calibration::{Estimate, FEWEST_MOVES, Rater, RatingCalibration},
    event_field::Fields,
    phases::{self, Phases},
    trend::{self, Period, Trend},
};
use crate::{
    analysis::{GameAnalyser, Likelihoods, TELLING_GAME},
    curve::Strength,
    note::Note,
    players::PlayerGames,
    scale::ScaleTransform,
};

/// An interval that spans more strength than this makes an estimate rough.
const WIDEST: f64 = 750.0;

impl Estimate {
    pub(crate) fn is_rough(self, transform: ScaleTransform) -> bool {
        let [low, high] = [self.low, self.high].map(|own| transform.strength(own.into()).0);
        high - low > WIDEST
    }
}

/// A player's rating from all their games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerRating {
    pub name: String,
    pub fide_id: Option<u64>,
    pub games: usize,
    /// Unforced moves.
    pub moves: usize,
    /// `None` with fewer than ten of those outside the book, in games of twelve or more.
    #[serde(flatten, serialize_with = "Estimate::or_nulls")]
    pub estimate: Option<Estimate>,
    /// Whether its interval is so wide that it leans much on the usual player.
    pub rough: bool,
    /// The latest rating tag, on `scale`. It has no part in the estimate.
    #[serde(skip)]
    pub stated_rating: Option<u16>,
    pub pool: Pool,
    /// What the numbers mean, such as `FIDE since March 2024`.
    pub scale: String,
    /// Whether the estimate lies where few of the calibration's players were rated.
    pub extrapolated: bool,
    pub phases: Phases,
    /// Empty unless the games are of several speeds.
    pub speeds: Vec<SpeedRating>,
    /// Needs ten games of twelve moves or more, with dates that span four weeks, like `periods`.
    pub trend: Option<Trend>,
    /// Stretches of about as many games each, the earliest first.
    pub periods: Vec<Period>,
    /// What it would take to give what is left out, in sentences.
    pub missing: Vec<String>,
    /// The index of each game and the player's colour in it, the earliest first.
    #[serde(skip)]
    pub sides: Vec<(usize, Color)>,
    /// From each of those games alone.
    #[serde(skip)]
    pub by_game: Vec<GameRating>,
}

/// A player's rating from their games at one speed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SpeedRating {
    pub speed: Speed,
    pub games: usize,
    #[serde(flatten, serialize_with = "Estimate::or_nulls")]
    pub estimate: Option<Estimate>,
}

/// A player's rating from one game alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameRating {
    pub index: usize,
    #[serde(flatten)]
    pub address: GameAddress,
    pub name: String,
    /// `None` if the game or the player has too few moves.
    #[serde(flatten, serialize_with = "Estimate::or_nulls")]
    pub estimate: Option<Estimate>,
}

/// The likelihoods of each of a player's games.
pub fn likelihoods(
    analyser: GameAnalyser,
    player: &PlayerGames,
) -> Result<Vec<Likelihoods>, EngineError> {
    let sides = player.sides.par_iter().with_max_len(1);
    sides.map(|&side| Ok(analyser.first_pass(side)?.likelihoods)).collect()
}

/// Each player's rating, and the notes on it.
pub(crate) fn rate(
    analyser: GameAnalyser,
    calibration: &RatingCalibration,
    fields: &Fields,
    player: &PlayerGames,
) -> Result<(PlayerRating, Vec<Note>), EngineError> {
    let rater = fields.rater(calibration, player);
    let rating = rater.player(player, &likelihoods(analyser, player)?);
    let notes = rater.notes(fields, player, &rating);
    Ok((rating, notes))
}

impl Rater<'_> {
    /// What this rating leans towards and leaves out, and where its scale rests on little data.
    fn notes(self, fields: &Fields, player: &PlayerGames, rating: &PlayerRating) -> Vec<Note> {
        let (Rater { transform, pool, .. }, scale) = (self, || rating.scale.clone());
        let is_converted = transform.scale == Scale::Fide && transform.own.is_none();
        let [low, high] = pool.range.map(|strength| transform.rating(Strength(strength)));
        let beyond =
            || Note::LittleData { scale: scale(), low, high, players: vec![rating.name.clone()] };
        let notes = [
            is_converted.then(|| Note::ConvertedScale { scale: scale() }),
            rating.extrapolated.then(beyond),
            fields.note(self),
            player.unrated_note(),
        ];
        notes.into_iter().flatten().collect()
    }

    fn speeds(self, player: &PlayerGames, games: &[Likelihoods]) -> Vec<SpeedRating> {
        let told =
            || player.sides.iter().zip(games).filter(|(own, _)| Likelihoods::are_told_by(own.0));
        let each = Speed::ALL.into_iter().filter_map(|speed| {
            let own = || told().filter(|(own, _)| own.0.speed.value == speed).map(|(_, game)| game);
            let games = own().count();
            (1..told().count()).contains(&games).then(|| SpeedRating {
                speed,
                games,
                estimate: self.estimate_of_player(&own().sum()),
            })
        });
        each.collect()
    }

    fn player(self, player: &PlayerGames, games: &[Likelihoods]) -> PlayerRating {
        let all: Likelihoods = games.iter().sum();
        let posterior = self.posterior(&all);
        let ([strength], [low, high]) = (posterior.quantiles([0.5]), self.pool.range);
        let estimate = self.estimate_of_player(&all);
        let (trend, periods) = estimate.and(self.over_time(&player.sides, games, strength)).unzip();
        let missing = match estimate {
            None => vec![format!(
                "A rating takes {} moves outside the opening book, in finished games of {TELLING_GAME} moves or more; there are {}.",
                FEWEST_MOVES[0], all.telling
            )],
            Some(_) => phases::missing(&all)
                .into_iter()
                .chain(trend.is_none().then(|| trend::missing(&player.sides, games)))
                .collect(),
        };
        let tags =
            player.sides.iter().rev().find_map(|&(game, side)| self.transform.stated(game, side));
        PlayerRating {
            name: player.name.clone(),
            fide_id: player.fide_id,
            games: games.len(),
            moves: all.moves(),
            estimate,
            rough: estimate.is_some_and(|own| own.is_rough(self.transform)),
            stated_rating: tags.map(|strength| self.transform.rating(strength)),
            missing,
            pool: player.scale.pool(),
            scale: self.transform.to_string(),
            extrapolated: estimate.is_some() && !(low..=high).contains(&strength.0),
            phases: estimate.map(|_| self.phases(&all, posterior)).unwrap_or_default(),
            speeds: self.speeds(player, games),
            trend,
            periods: periods.unwrap_or_default(),
            sides: player.indices(),
            by_game: player
                .sides
                .iter()
                .zip(games)
                .map(|((game, _), own)| GameRating {
                    index: game.index,
                    address: game.address(),
                    name: player.name.clone(),
                    estimate: estimate.and(self.estimate_of_game(own)),
                })
                .collect(),
        }
    }
}
