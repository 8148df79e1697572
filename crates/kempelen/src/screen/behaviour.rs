use kempelen_games::Pool;
use serde::{Deserialize, Serialize};

use super::{clock::ClockModel, stylometry::Stylometry, tail::NullDistribution};
use crate::players::PlayerGames;

/// How real players use their time, keep their habits and vary in form. No engine has a part in it.
/// A part is missing if the calibration had too few players for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Behaviour {
    pub clock: Option<ClockModel>,
    pub stylometries: Vec<Stylometry>,
    /// With the number of players that it rests on.
    pub underplay: Option<(NullDistribution, usize)>,
}

impl Behaviour {
    pub(super) fn tails(&self) -> impl Iterator<Item = &NullDistribution> {
        let changes = self.stylometries.iter().flat_map(|own| [&own.scanned, &own.given]);
        changes.chain(self.underplay.as_ref().map(|(tail, _)| tail))
    }

    pub fn stylometry(&self, player: &PlayerGames) -> Option<&Stylometry> {
        self.stylometries.iter().find(|own| own.online == (player.scale.pool() != Pool::Fide))
    }
}
