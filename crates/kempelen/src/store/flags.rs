//! Whom a casebook's screens with an engine have flagged, so that a weaker screen does not hide it.

use std::collections::BTreeSet;

use super::{
    handle::Store,
    log::{from_json, to_json},
    settings::Setting,
    share::side_number,
};
use crate::{error::Result, note::Note, screen::Screening};

impl Store {
    /// Keeps what a screen with an engine found, if it was of the players' `whole` records. Tells
    /// of earlier findings where it had no engine.
    pub(crate) fn recall_flags(&self, players: &[Screening], whole: bool) -> Result<Option<Note>> {
        let stored =
            self.setting(Setting::Flagged)?.map(|json| from_json(&String::from_utf8_lossy(&json)));
        let before: Option<BTreeSet<usize>> = stored.transpose()?;
        let sides =
            |player: &Screening| Vec::from_iter(player.sides.iter().copied().map(side_number));
        let (searched, others): (Vec<_>, Vec<_>) =
            players.iter().partition(|own| own.deep_search.is_some());

        let mut flagged = before.clone().unwrap_or_default();
        for player in &searched {
            sides(player).iter().for_each(|side| _ = flagged.remove(side));
            flagged.extend(sides(player).first().filter(|_| player.is_listed()));
        }
        if whole && !searched.is_empty() && before.as_ref() != Some(&flagged) {
            self.set(Setting::Flagged, Some(to_json(&flagged).as_bytes()))?;
        }
        let was_flagged = |player: &&&Screening| {
            sides(player).iter().any(|side| flagged.contains(side))
                && player.case.as_ref().is_none_or(|own| !own.is_settled)
        };
        let players = Vec::from_iter(others.iter().filter(was_flagged).map(|own| own.name.clone()));
        let tells = before.is_some() && (searched.is_empty() || !players.is_empty());
        Ok(tells.then_some(Note::FlaggedWithEngine { players }))
    }
}
