//! Fitting what people, helpers and bots choose.
//!
//! They are all asked in the same real positions, so the weights tell their moves apart and cannot
//! learn where a simulator's games tend to go.

pub(crate) mod bots;
pub(crate) mod network;

use anyhow::{Result, ensure};
use kempelen::{
    Calibration, PlayerGames, Progress, Side, Strength,
    analysis::{
        Chooser, CountedPositions, HelpModel, Helper, OUTPUTS, OutcomeNet, Outcomes, judge::BUDGETS,
    },
};
use kempelen_engine::Engine;
use kempelen_model::Model;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    bank::{AdvisedMoves, Bank, Searcher, strength},
    play::Agent,
};

const FORMAT: &str = "kempelen-styles 5";
/// Their weights are for searches or bots that no screen has any more.
const EARLIER_FORMATS: [&str; 3] = ["kempelen-styles 2", "kempelen-styles 3", "kempelen-styles 4"];

/// The person's choice comes first.
pub(crate) type OutcomeExample = network::Example<OUTPUTS>;

/// What `lab styles` writes and `lab calibrate` reads.
#[derive(Serialize, Deserialize)]
pub struct Styles {
    format: String,
    with_engine: HelpModel,
    without_engine: HelpModel,
}

impl Styles {
    pub fn built_in() -> Styles {
        let help = |with_engine| Calibration::built_in(with_engine).screen().help.clone();
        Styles { format: FORMAT.into(), with_engine: help(true), without_engine: help(false) }
    }

    pub fn parse(text: &str, progress: &dyn Progress) -> Result<Styles> {
        let document: serde_json::Value = serde_json::from_str(text)?;
        let format = document["format"].as_str().unwrap_or_default();
        if EARLIER_FORMATS.contains(&format) {
            progress.warn(
                "these styles are of an earlier screen, so the built-in ones take their place",
            );
            return Ok(Styles::built_in());
        }
        ensure!(format == FORMAT, "its format is {format:?}, and this version reads {FORMAT:?}");
        Ok(serde_json::from_value(document)?)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("weights are plain data") + "\n"
    }

    pub fn help(self, with_engine: bool) -> HelpModel {
        if with_engine { self.with_engine } else { self.without_engine }
    }

    /// From those of the players' games that the `engine` has judged in the bank. Without
    /// `generators`, the bots stay the built-in ones.
    pub fn fit(
        (model, engine): (&Model, &Engine),
        (bank, players): (&Bank, &[PlayerGames]),
        generators: &[&dyn Agent],
        progress: &dyn Progress,
    ) -> Result<Styles> {
        let players = bank.judged_by(engine.name(), players, 1);
        let sides = Vec::from_iter(
            players.iter().flat_map(|own| own.sides.iter().map(|&side| (half_of(own), side))),
        );
        progress.begin("Reading the bank", sides.len() as u64);
        let both = sides.par_iter().map(|&(half, side)| {
            progress.advance(1);
            Ok((half, examples(model, (bank, engine.name()), side)?))
        });
        let both = both.collect::<Result<Vec<_>>>()?;
        let advised =
            both.iter().flat_map(|own| &own.1[1]).filter(|own| own.choices.len() > 1).count();
        ensure!(
            advised > 0,
            "the bank has no advice in these games; run `lab bank` with an --adviser"
        );

        progress.status("Fitting");
        let bots = if generators.is_empty() {
            Styles::built_in().with_engine.bots().clone()
        } else {
            let league = bots::LeagueChoices::ask((model, engine), generators, &players)?;
            progress.note(&format!("The bots were asked in {} positions", league.positions()));
            league.fit(None)
        };
        let help = |mode: usize, name| {
            let [first, second] = [0, 1].map(|half| {
                let own = both.iter().filter(|own| own.0 == half).flat_map(|own| &own.1[mode]);
                let (positions, (net, loss)) = (own.clone().count(), network::fit(own.collect()));
                progress
                    .note(&format!("{name} an engine: {positions} positions, log loss {loss:.4}"));
                net
            });
            HelpModel::new(OutcomeNet::joined([&first, &second]), bots.clone())
        };
        let (with_engine, without_engine) = rayon::join(|| help(0, "With"), || help(1, "Without"));
        progress.note(&format!("{} players, and advice in {advised} positions", players.len()));
        Ok(Styles { format: FORMAT.into(), with_engine, without_engine })
    }
}

/// Which half of the network learns from this player.
pub(crate) fn half_of(player: &PlayerGames) -> usize {
    // Players are drawn in the order of the plain hash, so this one has a seed.
    (xxh3_64_with_seed(player.name.as_bytes(), 1) % 2) as usize
}

/// With the judge's answers at each budget that the bank has, and without an engine.
fn examples(
    model: &Model,
    (bank, engine): (&Bank, &str),
    side: Side,
) -> Result<[Vec<OutcomeExample>; 2]> {
    let (counted, advice, strength) =
        (CountedPositions::new(model, side), bank.advice(side)?, strength(side));
    let of = |own: &Outcomes| {
        example(own, strength, advice.as_ref().and_then(|all| AdvisedMoves::of(all, own, strength)))
    };
    let mut judged = Vec::new();
    for budget in BUDGETS {
        let all = bank.judged(&Searcher::judge(engine, budget), side)?.unwrap_or_default();
        judged.extend(counted.outcomes(Some(&all)).iter().map(of));
    }
    Ok([judged, counted.outcomes(None).iter().map(of).collect()])
}

pub(crate) fn example(
    outcomes: &Outcomes,
    strength: Strength,
    advice: Option<AdvisedMoves>,
) -> OutcomeExample {
    let helped = advice
        .into_iter()
        .flat_map(|own| [(own.helper, own.best), (Helper::Disguise, own.disguised)])
        .filter_map(|(helper, m)| Some((Chooser::Helper(helper).terms(), outcomes.of(m)?)));
    let own = (Chooser::Person(strength).terms(), outcomes.played());
    OutcomeExample {
        features: outcomes.features(),
        choices: [own].into_iter().chain(helped).collect(),
    }
}
