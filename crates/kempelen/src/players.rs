use std::collections::HashMap;

use kempelen_games::{Game, Player, Speed, fold_name};
use kempelen_model::Scale;
use shakmaty::Color;

use crate::{analysis::Likelihoods, curve::Strength, note::Note, scale::ScaleTransform};

/// A game, and one of its two sides.
pub type Side<'a> = (&'a Game, Color);

/// One player's games in one rating pool.
#[derive(Clone, Debug)]
pub struct PlayerGames<'a> {
    pub name: String,
    pub fide_id: Option<u64>,
    /// The scale of the player's latest game, on which their results are given.
    pub scale: Scale,
    /// The earliest first.
    pub sides: Vec<Side<'a>>,
}

impl<'a> PlayerGames<'a> {
    /// From at least one side, all of one player and pool.
    pub fn new(name: &str, mut sides: Vec<Side<'a>>) -> PlayerGames<'a> {
        sides.sort_by_cached_key(|&(game, _)| game.time_key());
        PlayerGames::in_order(name, sides)
    }

    /// The same for sides of which the earliest is first.
    pub(crate) fn in_order(name: &str, sides: Vec<Side<'a>>) -> PlayerGames<'a> {
        let (game, color) = sides[0];
        let name = if game.players[color].is_anonymous() {
            format!("? (game {}, {color})", game.index)
        } else {
            name.to_owned()
        };
        let latest = sides.iter().filter_map(|(game, _)| game.date).max();
        let fide_id = sides.iter().find_map(|&(game, color)| game.players[color].fide_id);
        PlayerGames { name, fide_id, scale: Scale::at(game.pool.value, latest), sides }
    }

    /// Only the games in which the player has a rating tag, if there are any.
    pub fn rated(&self) -> Option<PlayerGames<'a>> {
        let mut rated = self.clone();
        rated.sides.retain(|&(game, color)| game.players[color].rating.is_some());
        (!rated.sides.is_empty()).then_some(rated)
    }

    /// How many the player made.
    pub fn moves(&self) -> u64 {
        self.sides.iter().map(|&(game, color)| game.plies_of(color).count() as u64).sum()
    }

    /// Why the player's tags deserve a second look before a result is believed.
    pub(crate) fn notes(&self) -> impl Iterator<Item = Note> + use<> {
        let (ratings, players) =
            (|| self.tags().filter_map(|tags| tags.rating), || vec![self.name.clone()]);
        let is_far_apart =
            ratings().max().zip(ratings().min()).is_some_and(|(high, low)| high - low > 400);
        let is_mixed =
            self.sides.windows(2).any(|pair| pair[0].0.speed.value != pair[1].0.speed.value);
        let notes = [
            is_far_apart.then(|| Note::RatingsFarApart { players: players() }),
            is_mixed.then(|| Note::MixedSpeeds { players: players() }),
            self.unrated_note(),
        ];
        notes.into_iter().flatten()
    }

    /// If some of the games have no part in a rating.
    pub(crate) fn unrated_note(&self) -> Option<Note> {
        let has_some = self.sides.iter().any(|(game, _)| !Likelihoods::are_told_by(game));
        has_some.then(|| Note::NotRated { players: vec![self.name.clone()] })
    }

    pub fn is_anonymous(&self) -> bool {
        self.tags().all(Player::is_anonymous)
    }

    /// The median of the player's rating tags, as a strength. Provisional ones count only if all are.
    pub fn stated(&self, transform: ScaleTransform) -> Option<Strength> {
        self.stated_by_game(transform).last()?
    }

    /// The same after each game, from that one and the earlier ones.
    pub(crate) fn stated_by_game(
        &self,
        transform: ScaleTransform,
    ) -> impl Iterator<Item = Option<Strength>> {
        let (mut established, mut provisional) = (Vec::new(), Vec::new());
        self.sides.iter().map(move |&(game, color)| {
            if let Some(Strength(new)) = transform.stated(game, color) {
                let tags = if game.players[color].provisional {
                    &mut provisional
                } else {
                    &mut established
                };
                tags.insert(tags.partition_point(|&old| old <= new), new);
            }
            median(&established).or(median(&provisional)).map(Strength)
        })
    }

    /// Whether the player has rating tags, and all of them are provisional.
    pub fn is_provisional(&self) -> bool {
        let mut rated = self.tags().filter(|player| player.rating.is_some()).peekable();
        rated.peek().is_some() && rated.all(|player| player.provisional)
    }

    pub(crate) fn indices(&self) -> Vec<(usize, Color)> {
        self.sides.iter().map(|&(game, color)| (game.index, color)).collect()
    }

    /// The player as each game's tags have them.
    pub(crate) fn tags(&self) -> impl Iterator<Item = &Player> {
        self.sides.iter().map(|&(game, color)| &game.players[color])
    }
}

/// What stands for each of some players in a page's address: the name, which unlike a rank outlasts
/// the next round. Namesakes add the side with the lowest index of theirs.
pub(crate) fn keys<'a>(
    players: impl Iterator<Item = (&'a str, &'a [(usize, Color)])> + Clone,
) -> Vec<String> {
    let slug = |name| {
        let folded = fold_name(name);
        let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Vec::from_iter(words).join("-")
    };
    let mut bearers = HashMap::<_, usize>::new();
    players.clone().for_each(|(name, _)| *bearers.entry(slug(name)).or_default() += 1);
    let key = |(name, sides): (_, &[(usize, Color)])| match (
        slug(name),
        sides.iter().min_by_key(|side| side.0),
    ) {
        (slug, Some((index, side))) if bearers[&slug] > 1 || slug.is_empty() => {
            format!("{slug}~{index}{}", side.char())
        }
        (slug, _) => slug,
    };
    players.map(key).collect()
}

/// The speeds that make up a tenth of the players' games or more.
pub(crate) fn usual_speeds(players: &[PlayerGames]) -> Vec<Speed> {
    let sides = players.iter().flat_map(|player| &player.sides);
    let all: Vec<_> = sides.map(|(game, _)| game.speed.value).collect();
    let is_usual = |speed: &Speed| all.iter().filter(|&own| own == speed).count() * 10 >= all.len();
    Speed::ALL.into_iter().filter(is_usual).collect()
}

pub(crate) fn median(sorted: &[f64]) -> Option<f64> {
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}
