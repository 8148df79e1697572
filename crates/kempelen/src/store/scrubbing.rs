//! Takes a name out of one record, and keeps it out of later records of that game.

use kempelen_games::Player;
use shakmaty::Color;

use super::{
    action::Addition,
    correction::Label,
    games::bit,
    history::{GameRecord, Version},
    slot::is_same_person,
    spellings::Spellings,
    target::row,
    versions::{self, revisions},
};

/// Beside the [bits](bit) of the sides.
pub(super) const TAGS: u8 = 4;

impl GameRecord {
    pub fn erase_side(&mut self, side: Color) {
        let player = &mut self.game.players[side];
        (player.rating, player.provisional) = (None, false);
        self.game.erase(side);
        self.scrubbed |= bit(side);
    }

    /// For a side that a split gave to someone else.
    pub fn rename_side(&mut self, side: Color, heir: &Player) {
        Label::of(heir).give_to(&mut self.game.players[side]);
        self.scrubbed |= bit(side);
    }

    /// Drops the free text, and perhaps renames the event.
    pub fn strip(&mut self, event: Option<&str>) {
        let (is_junior, game) = (self.game.players.black.junior, &mut self.game);
        game.strip(Color::White);
        game.players.black.junior = is_junior;
        event.into_iter().for_each(|event| game.set_event(event));
        self.scrubbed |= TAGS;
    }

    /// Takes from a new record what erasures took from the earlier ones, and returns those names.
    pub fn scrub_like(&mut self, history: &[Version]) -> Spellings {
        let records = || history.iter().map(|version| &version.record);
        let Some(old) = records().rfind(|own| own.scrubbed != 0) else {
            return Spellings::default();
        };
        let mut taken = Vec::new();
        let meets =
            |side: Color| is_same_person(&self.game.players[side], &old.game.players[!side]);
        let is_swapped = Color::ALL.into_iter().any(meets);
        for side in Color::ALL {
            let (was, name) = (side ^ is_swapped, &self.game.players[side].name);
            // A correction may have given the side to someone else.
            let mut players = records().flat_map(|own| &own.game.players);
            if old.scrubbed & bit(was) == 0
                || players.any(|own| own.name == *name && !own.is_anonymous())
            {
                continue;
            }
            taken.push(Label::of(&self.game.players[side]));
            if old.game.is_erased(was) {
                self.erase_side(side);
            } else {
                self.rename_side(side, &old.game.players[was]);
            }
        }
        if old.scrubbed & TAGS != 0 {
            let event = self.game.event().filter(|&own| Some(own) != old.game.event());
            taken.extend(event.map(|event| row(event, None)));
            self.strip(old.game.event());
        }
        let same =
            records().find(|own| own.scrubbed != 0 && revisions(&own.game, &self.game).is_empty());
        self.pgn = same.map_or_else(|| self.game.to_pgn(), |same| same.pgn.clone());
        Spellings::of(&taken)
    }
}

impl Addition {
    /// Loses what has the names that were taken from one of its records. Returns whether it had any.
    pub fn scrub(&mut self, taken: &Spellings, history: &[Version]) -> bool {
        let file = self.file.take_if(|file| taken.touch(file));
        let event = self.labels.event.take_if(|event| taken.may_occur_in(event));
        if event.is_some() {
            self.labels.event = versions::current(history).and_then(|own| own.stored.event);
        }
        file.is_some() || event.is_some()
    }
}
