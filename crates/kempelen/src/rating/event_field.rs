//! What the ratings in an event say of the players who come to it.

use std::{
    collections::{BTreeSet, HashMap},
    ops,
};

use kempelen_games::{Game, Pool};
use kempelen_model::Scale;
use shakmaty::{ByColor, Color};

use super::{
    calibration::{Rater, RatingCalibration},
    field::Field,
    posterior::Prior,
};
use crate::{curve::Strength, note::Note, players::PlayerGames};

/// With fewer rated sides in other people's games, an event says nothing.
const FEWEST_SIDES: i64 = 30;
/// A player's rating counts in so many games at most, or the master of a simul would be its field.
const GAMES_A_PLAYER: usize = 6;
/// Ratings lag, and a newcomer may be in the wrong section.
const NARROWEST: f64 = 180.0;

/// Among whom players are rated: the field that was named, or else those of their events.
#[derive(Default)]
pub struct Fields {
    pub(crate) named: Option<Field>,
    pub(crate) events: EventFields,
}

impl Fields {
    pub(crate) fn rater<'a>(
        &self,
        calibration: &'a RatingCalibration,
        player: &PlayerGames,
    ) -> Rater<'a> {
        let named = self.named.map(|own| own.prior(player.scale.pool()));
        Rater {
            field: named.or_else(|| self.events.prior(player)),
            ..calibration.rater(player.scale)
        }
    }

    /// What the estimates of one of these raters lean towards.
    pub(crate) fn note(&self, Rater { transform, field, .. }: Rater) -> Option<Note> {
        let (scale, rating) = (transform.to_string(), transform.rating(Strength(field?.mean)));
        Some(self.named.map_or(Note::EventField, |field| Note::Field { field, scale, rating }))
    }
}

/// The strengths in the games of some events. A player is found by their games, since they may go by an alias.
#[derive(Default)]
pub(crate) struct EventFields {
    /// A number for each event, and for each player in it.
    numbers: HashMap<((String, Pool), Option<String>), usize>,
    /// By those numbers: of both sides of all the event's games, or of the player's.
    moments: Vec<Moments>,
    /// By a player's number, their games so far.
    played: Vec<usize>,
    /// By a game's index, the numbers of its event and its players.
    games: HashMap<usize, (usize, ByColor<usize>)>,
}

/// A count, a sum and a sum of squares. They are whole, so what is taken out leaves no trace.
#[derive(Clone, Copy, Default)]
struct Moments([i64; 3]);

impl EventFields {
    pub fn add(&mut self, game: &Game, calibration: &RatingCalibration) {
        let Some(key) = key(game) else { return };
        let transform = calibration.rater(Scale::of(game)).transform;
        let mut number = |name: Option<&String>| {
            let next = self.numbers.len();
            *self.numbers.entry((key.clone(), name.cloned())).or_insert(next)
        };
        let (event, players) =
            (number(None), game.players.as_ref().map(|own| number(Some(&own.name))));
        self.moments.resize(self.numbers.len(), Moments::default());
        self.played.resize(self.numbers.len(), 0);
        for side in Color::ALL {
            self.played[players[side]] += 1;
            let strength = transform
                .stated(game, side)
                .filter(|_| self.played[players[side]] <= GAMES_A_PLAYER);
            let Some(own) = strength.map(|own| own.0 as i64) else { continue };
            for number in [event, players.white, players.black] {
                self.moments[number] = self.moments[number] + Moments([1, own, own * own]);
            }
        }
        self.games.insert(game.index, (event, players));
    }

    /// From other people's games in the player's events, if most of the player's games are in such events.
    fn prior(&self, player: &PlayerGames) -> Option<Prior> {
        let own = player.sides.iter().filter_map(|&(game, side)| {
            self.games.get(&game.index).map(|(event, players)| (*event, players[side]))
        });
        let names = BTreeSet::from_iter(own.clone());
        let others = own.filter_map(|(event, _)| {
            let own = names.range((event, 0)..(event + 1, 0)).map(|name| self.moments[name.1]);
            let Moments([count, sum, squares]) = own.fold(self.moments[event], ops::Sub::sub);
            (count >= FEWEST_SIDES).then(|| [sum, squares].map(|own| own as f64 / count as f64))
        });
        let others = Vec::from_iter(others);
        let [mean, square] =
            [0, 1].map(|n| others.iter().map(|own| own[n]).sum::<f64>() / others.len() as f64);
        let spread = (square - mean * mean).max(NARROWEST * NARROWEST).sqrt();
        (2 * others.len() > player.sides.len()).then_some(Prior { mean, spread, heavy_tails: true })
    }
}

/// A site's `Rated blitz game` is no event, and has no rounds.
fn key(game: &Game) -> Option<(String, Pool)> {
    game.round().and(game.event_key()).map(|event| (event, game.pool.value))
}

impl ops::Add for Moments {
    type Output = Moments;

    fn add(self, other: Moments) -> Moments {
        Moments([0, 1, 2].map(|n| self.0[n] + other.0[n]))
    }
}

impl ops::Sub for Moments {
    type Output = Moments;

    fn sub(self, other: Moments) -> Moments {
        Moments([0, 1, 2].map(|n| self.0[n] - other.0[n]))
    }
}
