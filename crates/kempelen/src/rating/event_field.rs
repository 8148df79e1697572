//! What the ratings in an event say of the players who come to it.

use std::{
    collections::{BTreeSet, HashMap},
    ops,
};

use kempelen_games::{Game, Pool};
use kempelen_model::Scale;
use shakmaty::{ByColor, Color};

use super::{calibration::RatingCalibration, posterior::Prior};
use crate::players::PlayerGames;

/// With fewer rated sides in other people's games, an event says nothing.
const FEWEST_SIDES: i64 = 30;
/// Ratings lag, and a newcomer may be in the wrong section.
const NARROWEST: f64 = 180.0;

/// The strengths in the games of some events. A player is found by their games, since they may go by an alias.
#[derive(Default)]
pub(crate) struct EventFields {
    /// A number for each event, and for each player in it.
    numbers: HashMap<((String, Pool), Option<String>), usize>,
    /// By those numbers: of both sides of all the event's games, or of the player's.
    moments: Vec<Moments>,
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
        let strengths = Color::ALL.into_iter().filter_map(|side| transform.stated(game, side));
        let both = strengths.map(|own| own.0 as i64).map(|own| Moments([1, own, own * own]));
        let both = both.fold(Moments::default(), ops::Add::add);
        let mut count = |name: Option<&String>| {
            let next = self.numbers.len();
            let number = *self.numbers.entry((key.clone(), name.cloned())).or_insert(next);
            self.moments.resize(self.numbers.len(), Moments::default());
            self.moments[number] = self.moments[number] + both;
            number
        };
        let numbers = (count(None), game.players.as_ref().map(|own| count(Some(&own.name))));
        self.games.insert(game.index, numbers);
    }

    /// From other people's games in the player's events, if most of the player's games are in such events.
    pub fn prior(&self, player: &PlayerGames) -> Option<Prior> {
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
