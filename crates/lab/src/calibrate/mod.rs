//! Calibration on real players whom the model never saw.

mod rating;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use kempelen_core::{
    Analyst, Calibration, Field, Progress,
    fitting::{
        Entrant, Evidence, FEWEST_MOVES, HonestScores, Observation, PoolCalibration, Prior,
        Purpose, well_covered,
    },
};
use kempelen_engine::Engine;

use kempelen_model::{Model, Scale};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

/// Games in a run. Each length gets a table of honest scores, if enough players have such a run.
const RUN_LENGTHS: [usize; 6] = [1, 2, 5, 10, 20, 40];
const FEWEST_PLAYERS: usize = 100;
/// So that a handful of like players cannot make the prior a certainty.
const NARROWEST_PRIOR: f64 = 100.0;

/// How much of the field to use. Players with more games are preferred.
#[derive(Clone, Copy, Debug)]
pub struct CalibrationPlan {
    pub players_a_scale: usize,
    pub games_a_player: usize,
}

/// One player's observed games.
type Season = Vec<Observation>;

/// Fits a calibration to the field's rated players.
pub fn calibrate(
    model: &Model,
    engine: Option<&Engine>,
    field: Field,
    plan: CalibrationPlan,
    progress: &dyn Progress,
) -> Result<Calibration> {
    let analyst = Analyst::new(engine).with_model(model).with_progress(progress);
    let (mut pools, mut scarce) = (Vec::new(), Vec::new());
    for (scale, field) in by_scale(field, plan) {
        let seasons = analyst.survey(&field, Purpose::Screening, |_, season| season)?;
        progress.note(&format!("{scale}: {} players", seasons.len()));
        let strengths = || seasons.iter().map(|season| rating::stated(season));
        let (Prior { mean, spread }, range) = (Prior::of(strengths()), well_covered(strengths()));
        let prior = Prior { mean, spread: spread.max(NARROWEST_PRIOR) };
        let honest: Vec<_> =
            RUN_LENGTHS.iter().filter_map(|&games| honest_scores(&seasons, games, prior)).collect();
        if honest.is_empty() {
            scarce.push((scale, prior, range));
        } else {
            let (speeds, rating) = (field.usual_speeds(), rating::fit(&seasons, prior));
            pools.push(PoolCalibration {
                scale,
                own_scale: None,
                borrowed_from: None,
                speeds,
                prior,
                range,
                rating,
                honest,
            });
        }
    }
    // Scales with too few players borrow from today's Lichess if they can: they are online too.
    pools.sort_by_key(|pool| pool.scale != Scale::Lichess);
    let lender = pools.first().cloned().with_context(|| {
        format!("calibration needs {FEWEST_PLAYERS} rated players of one pool who have {FEWEST_MOVES} counted moves")
    })?;
    pools.extend(scarce.into_iter().map(|(scale, prior, range)| PoolCalibration {
        scale,
        prior,
        range,
        borrowed_from: Some(lender.scale),
        ..lender.clone()
    }));
    Ok(Calibration::new(model, engine, pools))
}

fn by_scale(field: Field, plan: CalibrationPlan) -> BTreeMap<Scale, Field> {
    let mut fields = BTreeMap::new();
    for mut entrant in field.rated().entrants {
        entrant.sides.truncate(plan.games_a_player);
        let field = fields.entry(entrant.scale.as_learned());
        field.or_insert(Field { entrants: Vec::new() }).entrants.push(entrant);
    }
    // Ties fall by a hash, since the order of names says something about players.
    let preference = |e: &Entrant| (std::cmp::Reverse(e.sides.len()), xxh3_64(e.name.as_bytes()));
    for field in fields.values_mut() {
        field.entrants.sort_by_key(preference);
        field.entrants.truncate(plan.players_a_scale);
    }
    fields
}

fn honest_scores(seasons: &[Season], games: usize, prior: Prior) -> Option<HonestScores> {
    let runs_of = |season: &Season| -> Vec<Evidence> {
        let runs = season.chunks_exact(games).map(|run| Evidence::new(run, prior));
        runs.filter(|run| run.moves >= FEWEST_MOVES).collect()
    };
    let players: Vec<_> = seasons.par_iter().map(runs_of).filter(|runs| !runs.is_empty()).collect();
    if players.len() < FEWEST_PLAYERS {
        return None;
    }
    let (mut moves, scores): (Vec<_>, _) =
        players.iter().flatten().map(|run| (run.moves, run.score)).unzip();
    moves.sort_unstable();
    Some(HonestScores::fit(moves[moves.len() / 2], players.len(), scores))
}
