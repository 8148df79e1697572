//! Findings 3 and 4: which discriminator catches which machine in people's positions, and from how
//! many moves.

use std::iter;

use anyhow::Result;
use kempelen_lab::markdown::table;
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::{
    claim::Claim,
    estimate::{IntervalEstimate, mean},
    evaluator::Evaluator,
    networks::{BASIC, MACHINES, Networks, STOCKFISH, TrainedDiscriminator, name_of},
    page::{ResultsPage, row},
    similarity::moves_of_machines,
};
use crate::{
    chart::{Chart, Series, side_by_side},
    encoding::Squares,
};

const FALSE_ALARMS: f64 = 0.05;
/// The last stands for a whole game.
const LENGTHS: [usize; 6] = [1, 2, 5, 10, 20, usize::MAX];
/// The machines whose discriminators the paper has: the GANs and the engine.
const THE_PAPERS: std::ops::Range<usize> = BASIC..MACHINES;

/// For each move of each side, one discriminator's log odds that it is a machine's.
struct MachineLogits {
    people: Vec<Vec<f32>>,
    machines: Vec<Vec<Vec<f32>>>,
}

/// The scores of the same units, as people played them and as a machine did.
pub(super) struct PairedScores {
    pub people: Vec<f64>,
    pub machine: Vec<f64>,
}

impl PairedScores {
    /// The share of the machine's units above the score that few enough of people's exceed.
    fn caught_among(&self, places: &[usize]) -> f64 {
        let mut people: Vec<_> = places.iter().map(|&place| self.people[place]).collect();
        let allowed = (FALSE_ALARMS * places.len() as f64) as usize;
        let (_, &mut threshold, _) = people.select_nth_unstable_by(allowed, |a, b| b.total_cmp(a));
        mean(places.iter().map(|&place| self.machine[place] > threshold))
    }

    pub fn caught(&self) -> IntervalEstimate {
        IntervalEstimate::share(self.people.len(), |places| self.caught_among(places))
    }
}

impl MachineLogits {
    /// Each side scores the mean of so many of its moves, drawn at random.
    fn paired_scores(&self, machine: usize, length: usize) -> PairedScores {
        let [people, machine] = [&self.people, &self.machines[machine]].map(|sides| {
            let rng = &mut StdRng::seed_from_u64(1);
            sides.iter().map(|moves| mean(moves.sample(rng, length).copied())).collect()
        });
        PairedScores { people, machine }
    }

    fn by_length(&self, machine: usize) -> [IntervalEstimate; LENGTHS.len()] {
        LENGTHS.map(|length| self.paired_scores(machine, length).caught())
    }
}

/// A cell of a matrix, in bold where the discriminator was trained against the machine.
pub(super) fn marked(cell: String, is_known: bool) -> String {
    if is_known { format!("**{cell}**") } else { cell }
}

pub(super) fn report(
    networks: &Networks,
    evaluator: &Evaluator,
    page: &mut ResultsPage,
) -> Result<()> {
    let (data, machines) = (evaluator.held_out, moves_of_machines(networks, evaluator)?);
    let logits_of = |detector: &TrainedDiscriminator, m: &dyn Fn(usize) -> Squares| {
        let sides = data.sides[..evaluator.games].iter().map(|side| {
            side.triples
                .clone()
                .map(|place| (data.triples[place].position.clone(), m(place)))
                .collect()
        });
        evaluator.machine_logits(&detector.net, &sides.collect::<Vec<_>>())
    };
    let all = networks.detectors().map(|detector| {
        let machines = machines.iter().map(|moves| logits_of(detector, &|place| moves[place]));
        Ok(MachineLogits {
            people: logits_of(detector, &|place| data.triples[place].human)?,
            machines: machines.collect::<Result<_>>()?,
        })
    });
    let all = all.collect::<Result<Vec<_>>>()?;
    matrices(networks, &all, page);

    let on_top_moves = (BASIC..STOCKFISH).map(|gan| {
        let (detector, predictions) =
            (&networks.specialists[gan], evaluator.predictions(&networks.generators[gan])?);
        let machines = vec![logits_of(detector, &|place| predictions[place].argmax)?];
        let own = MachineLogits { people: all[gan].people.clone(), machines };
        Ok(row(
            format!("{}, on its top moves", detector.name),
            own.by_length(0).map(IntervalEstimate::whole_percent),
        ))
    });
    by_length(networks, &all, on_top_moves.collect::<Result<_>>()?, page)
}

fn matrices(networks: &Networks, all: &[MachineLogits], page: &mut ResultsPage) {
    let rows = networks.detectors().zip(all).map(|(detector, own)| {
        let cell = |machine| {
            marked(
                own.paired_scores(machine, usize::MAX).caught().whole_percent(),
                detector.trained_against.contains(&machine),
            )
        };
        row(&detector.name, (0..MACHINES).map(cell))
    });
    page.fill("matrix", table(&row("Discriminator", (0..MACHINES).map(name_of)), rows));

    let flagged = |sides: &[Vec<f32>]| {
        format!("{:.0}", 100.0 * mean(sides.iter().flatten().map(|&odds| odds > 0.0)))
    };
    let rows = networks.detectors().zip(all).map(|(detector, own)| {
        let cell = |machine: usize| {
            marked(flagged(&own.machines[machine]), detector.trained_against.contains(&machine))
        };
        row(&detector.name, iter::once(flagged(&own.people)).chain((0..MACHINES).map(cell)))
    });
    page.fill(
        "single-moves",
        table(&row("Discriminator", iter::once("people").chain((0..MACHINES).map(name_of))), rows),
    );

    let catches = |about, own: &MachineLogits, machine| {
        Claim::above(
            0.5,
            about,
            own.paired_scores(machine, usize::MAX).caught(),
            IntervalEstimate::percent,
        )
    };
    let claims = THE_PAPERS.flat_map(|own| {
        let others = (0..MACHINES).filter(|&machine| machine != own);
        let others =
            others.map(|machine| (machine, all[own].paired_scores(machine, usize::MAX).caught()));
        let (machine, most) =
            others.max_by(|a, b| a.1.value.total_cmp(&b.1.value)).expect("there are others");
        let about = "and under 50% of any other's";
        let mut misses = Claim::below(0.5, about, most, IntervalEstimate::percent);
        misses.estimate += &format!(", {}", name_of(machine));
        catches(format!("that of {} catches over 50% of its games", name_of(own)), &all[own], own)
            .and_then(misses)
    });
    page.finding("3. A discriminator catches its own generator, and misses the others", claims);

    let claims = networks.leagues.iter().zip(&all[MACHINES..]).flat_map(|(league, own)| {
        let left_out = (0..MACHINES).filter(|machine| !league.trained_against.contains(machine));
        left_out.map(|machine| {
            catches(format!("the {} catches over 50% of its games", league.name), own, machine)
        })
    });
    page.open_question("a league's discriminator catches a machine that was left out", claims);
}

fn by_length(
    networks: &Networks,
    all: &[MachineLogits],
    more_rows: Vec<Vec<String>>,
    page: &mut ResultsPage,
) -> Result<()> {
    let caught: Vec<_> = (0..MACHINES).map(|own| all[own].by_length(own)).collect();
    let rows =
        networks.specialists.iter().zip(&caught).map(|(detector, caught)| {
            row(&detector.name, caught.map(IntervalEstimate::whole_percent))
        });
    let headings = LENGTHS
        .map(|length| if length == usize::MAX { "whole game".into() } else { length.to_string() });
    page.fill("lengths", table(&row("Discriminator", headings), rows.chain(more_rows)));

    let whole = mean(all[0].people.iter().map(|moves| moves.len() as f64));
    let lines = caught.iter().enumerate().map(|(machine, caught)| {
        let points = LENGTHS
            .iter()
            .zip(caught)
            .map(|(&length, caught)| (whole.min(length as f64), 100.0 * caught.value));
        Series::new(name_of(machine), points.collect())
    });
    page.plot(
        "lengths.svg",
        side_by_side(&[Chart::new("% caught by its own discriminator", "moves seen", lines)])?,
    );

    let claims = THE_PAPERS.flat_map(|own| {
        let [single, .., whole] = caught[own];
        let about = format!("that of {} catches over 80% from a game", name_of(own));
        let is_weak =
            Claim::below(0.5, "and under 50% from one move", single, IntervalEstimate::percent);
        Claim::above(0.8, about, whole, IntervalEstimate::percent).and_then(is_weak)
    });
    page.finding("4. It is weak on single moves, and strong on games", claims);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::PairedScores;

    #[test]
    fn the_threshold_lets_one_person_in_twenty_exceed_it() {
        let people: Vec<_> = (1..=100).map(f64::from).collect();
        let caught = |lead: f64| {
            let machine = people.iter().map(|score| score + lead).collect();
            PairedScores { people: people.clone(), machine }.caught().value
        };
        assert_eq!([caught(0.0), caught(45.0), caught(95.0)], [0.05, 0.5, 1.0]);
    }
}
