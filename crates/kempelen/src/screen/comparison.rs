//! Whether two names are one person's.

use std::slice;

use serde::Serialize;

use super::{
    calibration::{ScreenCalibration, Unmeasured},
    findings::Level,
    stylometry::{Aspect, STRETCH},
};
use crate::{
    analysis::Analyser,
    error::{Error, Result},
    players::{PlayerGames, usual_speeds},
};

/// The latest games of one name, set against the earliest of another who began later.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    pub first: String,
    pub second: String,
    /// How many of each one's were compared.
    pub first_games: usize,
    pub second_games: usize,
    /// The share of real players whose games differ as much from one stretch to the next. A high
    /// one does not show that the names are one person's.
    pub same_player_p_value: f32,
    /// What differs, the most telling first. Empty unless the p-value is under 0.01.
    pub aspects: Vec<Aspect>,
}

/// Takes two players.
pub(crate) fn compare(
    analyser: Analyser,
    calibration: &ScreenCalibration,
    mut players: Vec<PlayerGames>,
) -> Result<Comparison> {
    let refuse = |why: String| Err(Error::Refused(why));
    players.sort_by_cached_key(|player| player.sides[0].0.time_key());
    let (first, second) = (&players[0], &players[1]);
    if let Some(PlayerGames { name, .. }) = players.iter().find(|own| own.sides.len() < STRETCH[0])
    {
        return refuse(format!(
            "a comparison needs {} games of each, and {name} has fewer",
            STRETCH[0]
        ));
    }
    let Some(model) =
        calibration.behaviour.stylometry(first).filter(|_| calibration.is_of(&analyser))
    else {
        return refuse(Unmeasured::Model.to_string());
    };
    let [own, others] = [first, second].map(|player| usual_speeds(slice::from_ref(player)));
    if first.scale.pool() != second.scale.pool() || !own.iter().any(|speed| others.contains(speed))
    {
        return refuse("people play differently in another pool or at another speed, so these games do not compare".into());
    }

    let earlier = &first.sides[first.sides.len().saturating_sub(STRETCH[1])..];
    let later = &second.sides[..second.sides.len().min(STRETCH[1])];
    let both = PlayerGames { name: String::new(), sides: [earlier, later].concat(), ..*first };
    let analyser = Analyser { engine: None, help: Some(&calibration.help), ..analyser };
    let analyses = analyser.analyse_all(&both.sides)?;
    let contrast = model.contrast(
        &Vec::from_iter(analyses.iter().map(|own| &own.profile)),
        earlier.len(),
        &both.sides,
    );
    let p_value = model.given.p_value_of_record(contrast.score(), &both, model.players);
    Ok(Comparison {
        first: first.name.clone(),
        second: second.name.clone(),
        first_games: earlier.len(),
        second_games: later.len(),
        same_player_p_value: p_value,
        aspects: if p_value < Level::WATCH { contrast.aspects() } else { Vec::new() },
    })
}
