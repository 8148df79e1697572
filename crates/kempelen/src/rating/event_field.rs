//! What the ratings in an event say of the players who come to it.

use std::{
    collections::{BTreeSet, HashMap},
    ops,
};

use kempelen_games::{Game, Pool};
use kempelen_model::Scale;
use shakmaty::Color;

use super::{calibration::RatingCalibration, posterior::Prior};
use crate::players::PlayerGames;

/// With fewer rated sides in other people's games, an event says nothing.
const FEWEST_SIDES: i64 = 30;
/// Ratings lag, and a newcomer may be in the wrong section.
const NARROWEST: f64 = 180.0;

/// The strengths in the games of some events.
#[derive(Default)]
pub(crate) struct EventFields(HashMap<(String, Pool), EventField>);

#[derive(Default)]
struct EventField {
    all: Moments,
    /// Of both sides of each player's games.
    by_name: HashMap<String, Moments>,
}

/// A count, a sum and a sum of squares. They are whole, so what is taken out leaves no trace.
#[derive(Clone, Copy, Default)]
struct Moments([i64; 3]);

impl EventFields {
    pub fn add(&mut self, game: &Game, calibration: &RatingCalibration) {
        let Some(key) = key(game) else { return };
        let transform = calibration.rater(Scale::of(game)).transform;
        let strengths = Color::ALL.into_iter().filter_map(|side| transform.stated(game, side));
        let both = strengths.map(|own| own.0 as i64).map(|own| Moments([1, own, own * own]));
        let (both, field) =
            (both.fold(Moments::default(), ops::Add::add), self.0.entry(key).or_default());
        field.all = field.all + both;
        for player in &game.players {
            let own = field.by_name.entry(player.name.clone()).or_default();
            *own = *own + both;
        }
    }

    /// From other people's games in the player's events, if most of the player's games are in such events.
    pub fn prior(&self, player: &PlayerGames) -> Option<Prior> {
        let names = BTreeSet::from_iter(player.tags().map(|tags| &tags.name));
        let others = player.sides.iter().filter_map(|(game, _)| {
            let field = self.0.get(&key(game)?)?;
            let own = names.iter().filter_map(|&name| field.by_name.get(name));
            let Moments([count, sum, squares]) = own.fold(field.all, |rest, &own| rest - own);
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
