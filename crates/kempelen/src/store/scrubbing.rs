//! Takes a name out of one record, and keeps it out of later records of that game.

use kempelen_games::Player;
use shakmaty::Color;

use super::{
    correction::Label,
    games::bit,
    history::{GameRecord, Version},
    slot::is_same_person,
    versions::revisions,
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

    /// Takes from a new record what erasures took from the earlier ones.
    pub fn scrub_like(&mut self, history: &[Version]) {
        let records = || history.iter().map(|version| &version.record);
        let Some(old) = records().rfind(|own| own.scrubbed != 0) else { return };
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
            } else if old.game.is_erased(was) {
                self.erase_side(side);
            } else {
                self.rename_side(side, &old.game.players[was]);
            }
        }
        if old.scrubbed & TAGS != 0 {
            self.strip(old.game.event());
        }
        let same =
            records().find(|own| own.scrubbed != 0 && revisions(&own.game, &self.game).is_empty());
        self.pgn = same.map_or_else(|| self.game.to_pgn(), |same| same.pgn.clone());
    }
}
