//! Findings 1 and 2: how well the generators play, and how like people.

use std::cmp::Reverse;

use anyhow::Result;
use kempelen_lab::{
    markdown::table,
    play::{GreedyAgent, MatchScore},
};

use super::{
    claim::Claim,
    estimate::IntervalEstimate,
    evaluator::Evaluator,
    networks::{
        BASELINE, BASIC, MACHINES, Networks, PRETRAINED_BASIC, PRETRAINED_STOCK, STOCK, name_of,
    },
    page::{ResultsPage, row},
    prediction::MovePrediction,
};
use crate::{
    DataSet,
    chart::{Chart, Series, side_by_side},
    data::Triple,
    encoding::Squares,
};

/// Added to each pair's count, so that a move which a sample lacks costs a finite amount.
const SMOOTHING: f64 = 0.5;
const PAIRS_SHOWN: usize = 150;

pub(super) fn report(
    networks: &Networks,
    evaluator: &Evaluator,
    page: &mut ResultsPage,
) -> Result<()> {
    play(networks, evaluator, page)?;
    let predictions = networks.generators.iter().map(|generator| evaluator.predictions(generator));
    let predictions = predictions.collect::<Result<Vec<_>>>()?;
    agreement(&predictions, evaluator, page)?;
    divergences(evaluator.held_out, &moves_of_machines(networks, evaluator)?, page)
}

/// Each machine's move in each held-out position.
pub(super) fn moves_of_machines(
    networks: &Networks,
    evaluator: &Evaluator,
) -> Result<Vec<Vec<Squares>>> {
    let drawn =
        networks.generators.iter().map(|generator| Ok(drawn(&evaluator.predictions(generator)?)));
    drawn.chain([evaluator.held_out.triples.iter().map(Triple::engine).collect()]).collect()
}

pub(super) fn drawn(predictions: &[MovePrediction]) -> Vec<Squares> {
    predictions.iter().map(|prediction| prediction.drawn).collect()
}

fn play(networks: &Networks, evaluator: &Evaluator, page: &mut ResultsPage) -> Result<()> {
    let baseline = &networks.generators[BASELINE];
    let scores = networks.generators.iter().enumerate().map(|(machine, generator)| match machine {
        BASELINE => evaluator.score(&GreedyAgent(baseline), baseline, baseline),
        _ => evaluator.score(generator, generator, baseline),
    });
    let scores = scores.collect::<Result<Vec<_>>>()?;
    let share = |machine: usize| IntervalEstimate::from(scores[machine]);
    let rows = [BASIC, STOCK, PRETRAINED_BASIC, PRETRAINED_STOCK, BASELINE].map(|machine| {
        let MatchScore { wins, draws, losses } = scores[machine];
        let name =
            if machine == BASELINE { "baseline, always its top move" } else { name_of(machine) };
        [row(name, [wins, draws, losses]), vec![share(machine).percent()]].concat()
    });
    page.fill("games", evaluator.games);
    page.fill("matches", table(&["Generator", "Won", "Drawn", "Lost", "Score, %"], rows));

    let beats = |machine| {
        Claim::above(
            0.5,
            format!("{} scores over 50%", name_of(machine)),
            share(machine),
            IntervalEstimate::percent,
        )
    };
    // Weak players draw most games, so a score would flatter one who cannot play.
    let fails = |machine: usize| {
        let MatchScore { wins, draws, losses } = scores[machine];
        let won = MatchScore { wins, draws: 0, losses: draws + losses };
        Claim::below(
            0.05,
            format!("{} wins under 5% of its games", name_of(machine)),
            won.into(),
            IntervalEstimate::percent,
        )
    };
    let lead = share(PRETRAINED_BASIC).less(share(PRETRAINED_STOCK));
    page.finding(
        "1. Pre-trained GANs beat the baseline, and the others never learn to play",
        [
            beats(PRETRAINED_BASIC),
            beats(PRETRAINED_STOCK),
            Claim::above(
                0.0,
                "pre-trained BasicGAN scores more, by points of percentage",
                lead,
                IntervalEstimate::percent,
            ),
            fails(BASIC),
            fails(STOCK),
        ],
    );
    Ok(())
}

fn agreement(
    predictions: &[Vec<MovePrediction>],
    evaluator: &Evaluator,
    page: &mut ResultsPage,
) -> Result<()> {
    let triples = &evaluator.held_out.triples;
    let engine = triples.iter().map(Triple::engine).collect::<Result<Vec<_>>>()?;
    let rows = predictions.iter().enumerate().map(|(machine, predictions)| {
        let cells = [
            evaluator
                .average(|place| (predictions[place].argmax == triples[place].human).into())
                .percent(),
            evaluator
                .average(|place| (predictions[place].argmax == engine[place]).into())
                .percent(),
            evaluator.average(|place| predictions[place].confidence.into()).percent(),
            evaluator.average(|place| predictions[place].log_loss.into()).plain(),
        ];
        row(name_of(machine), cells)
    });
    let headings = [
        "Generator",
        "Top move is the person's, %",
        "Top move is Stockfish's, %",
        "Top move's weight, %",
        "Log loss",
    ];
    page.fill("agreement", table(&headings, rows));
    let alike = evaluator.average(|place| (triples[place].human == engine[place]).into());
    page.fill("people-and-engine", alike.percent());
    Ok(())
}

/// The distribution of moves over those of the sides whose game has an even number, or an odd one.
fn distribution(
    data: &DataSet,
    sides: &[usize],
    parity: usize,
    m: impl Fn(usize) -> Squares,
) -> Vec<f64> {
    let mut counts = vec![SMOOTHING; Squares::COUNT];
    let sides = sides.iter().map(|&side| &data.sides[side]).filter(|side| side.game % 2 == parity);
    sides.flat_map(|side| side.triples.clone()).for_each(|place| counts[m(place).index()] += 1.0);
    let total: f64 = counts.iter().sum();
    counts.iter().map(|count| count / total).collect()
}

/// From people's moves in half of the games, to the given moves in the other half.
pub(super) fn divergence(data: &DataSet, sides: &[usize], moves: &[Squares]) -> f64 {
    let people = distribution(data, sides, 0, |place| data.triples[place].human);
    let other = distribution(data, sides, 1, |place| moves[place]);
    people.iter().zip(other).map(|(p, q)| p * (p / q).ln()).sum()
}

fn divergences(data: &DataSet, machines: &[Vec<Squares>], page: &mut ResultsPage) -> Result<()> {
    let people: Vec<_> = data.triples.iter().map(|triple| triple.human).collect();
    let estimate =
        |statistic: &dyn Fn(&[usize]) -> f64| IntervalEstimate::of(data.sides.len(), statistic);
    let of = |machine: usize, sides: &[usize]| divergence(data, sides, &machines[machine]);
    let floor = |sides: &[usize]| divergence(data, sides, &people);
    let rows = (0..MACHINES).map(|machine| {
        let cells = [
            estimate(&|sides| of(machine, sides)),
            estimate(&|sides| of(machine, sides) - floor(sides)),
        ];
        row(name_of(machine), cells.map(IntervalEstimate::plain))
    });
    let rows = [row("other people: the floor", [estimate(&floor).plain(), String::new()])]
        .into_iter()
        .chain(rows);
    page.fill("divergences", table(&["Moves of", "KL divergence", "Above the floor"], rows));

    let rises = |from: usize, to: usize| {
        let about = format!("{} lies further than {}, by nats", name_of(to), name_of(from));
        Claim::above(
            0.0,
            about,
            estimate(&|sides| of(to, sides) - of(from, sides)),
            IntervalEstimate::plain,
        )
    };
    page.finding(
        "2. Divergence from people rises: baseline, pre-trained BasicGAN, the StockGANs, BasicGAN",
        [
            rises(BASELINE, PRETRAINED_BASIC),
            rises(PRETRAINED_BASIC, PRETRAINED_STOCK),
            rises(PRETRAINED_BASIC, STOCK),
            rises(PRETRAINED_STOCK, BASIC),
            rises(STOCK, BASIC),
        ],
    );

    let sides = &Vec::from_iter(0..data.sides.len());
    let (ranking, mut pairs) =
        (distribution(data, sides, 0, |place| people[place]), Vec::from_iter(0..Squares::COUNT));
    pairs.sort_by_key(|&pair| Reverse(ranking[pair].to_bits()));
    let line = |name: &str, moves: &[Squares]| {
        let shares = distribution(data, sides, 1, |place| moves[place]);
        Series::new(
            name,
            (1..)
                .map(f64::from)
                .zip(pairs[..PAIRS_SHOWN].iter().map(|&pair| 100.0 * shares[pair]))
                .collect(),
        )
    };
    let charts = (0..MACHINES).map(|machine| {
        let lines = [line("people", &people), line(name_of(machine), &machines[machine])];
        Chart::new(
            format!("{}: % of moves", name_of(machine)),
            "pairs of squares, people's commonest first",
            lines,
        )
    });
    page.plot("distributions.svg", side_by_side(&charts.collect::<Vec<_>>())?);
    Ok(())
}
