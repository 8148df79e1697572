//! Numbers for names. They go into the games themselves, so that no result can show a name.

use std::{collections::HashMap, ops::Deref, sync::Once};

use kempelen_games::Game;
use serde::Serialize;
use shakmaty::Color;

use super::{catalogue::Catalogue, summary::place_of};
use crate::progress::Progress;

/// One line of the key to an anonymised result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Alias {
    pub alias: String,
    pub name: String,
    pub fide_id: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases {
    pub key: Vec<Alias>,
    /// By a game's number: its players' places in the key, and its event's number.
    games: HashMap<usize, ([Option<usize>; 2], Option<usize>)>,
}

impl Aliases {
    /// Numbers players and events as they first appear in the admitted listings.
    pub(super) fn new(catalogue: &Catalogue, admitted: &[bool]) -> Aliases {
        let (Aliases { mut key, mut games }, mut places, mut events) =
            (Aliases::default(), HashMap::new(), HashMap::new());
        for (listing, _) in
            catalogue.listings.iter().zip(admitted).filter(|(_, admitted)| **admitted)
        {
            let players = Color::ALL.map(|side| {
                let identity = Some(&catalogue.identities[listing.player(side)])
                    .filter(|own| !own.is_anonymous)?;
                Some(*places.entry(listing.player(side)).or_insert_with(|| {
                    let (name, fide_id) = (
                        identity.name.clone(),
                        identity.labels.iter().find_map(|label| label.fide_id),
                    );
                    key.push(Alias { alias: format!("Player {}", key.len() + 1), name, fide_id });
                    key.len() - 1
                }))
            });
            let next = events.len() + 1;
            let event = listing.event.as_ref().map(|event| *events.entry(event).or_insert(next));
            games.insert(listing.number, (players, event));
        }
        Aliases { key, games }
    }

    pub(super) fn name(&self, game: usize, side: Color) -> &str {
        self.games[&game].0[place_of(side)].map_or("?", |place| &self.key[place].alias)
    }

    /// Changes the names, the IDs, the event and the address, and nothing that bears on a figure.
    pub fn rename(&self, game: &mut Game) {
        self.give_names(game);
        game.remove_address();
    }

    fn give_names(&self, game: &mut Game) {
        for side in Color::ALL {
            let name = self.name(game.index, side).to_owned();
            (game.players[side].name, game.players[side].fide_id) = (name, None);
        }
        if let Some(event) = self.games[&game.index].1 {
            game.set_event(&format!("Event {event}"));
        }
    }

    /// For a game that is written out: also drops all free text, and the junior mark of a side
    /// that `is_subject` denies.
    pub fn conceal(&self, game: &mut Game, is_subject: impl Fn(Color) -> bool) {
        for side in Color::ALL {
            let is_junior = game.players[side].junior && is_subject(side);
            game.conceal(side, self.name(game.index, side));
            game.players[side].junior = is_junior;
        }
        self.give_names(game);
    }
}

/// For an anonymised job, whose messages are often passed on with its result. A warning may quote
/// any file, so it says only that there were some.
pub(crate) struct Nameless<P>(P, Once);

impl<P> Nameless<P> {
    pub fn new(progress: P) -> Nameless<P> {
        Nameless(progress, Once::new())
    }
}

impl<P: Deref<Target: Progress> + Send + Sync> Progress for Nameless<P> {
    fn note(&self, text: &str) {
        self.0.note(text);
    }

    fn warn(&self, _: &str) {
        let text = "some warnings are left out, as they may name players; a run without --anonymise shows them";
        self.1.call_once(|| self.0.warn(text));
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}
