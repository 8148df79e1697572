//! The matrix on games that the machines really played, where whole-game discriminators and
//! Kempelen's own screen can take part.

use std::{collections::BTreeMap, iter};

use anyhow::{Context, Result, ensure};
use kempelen::features::positions;
use kempelen_lab::{
    markdown::table,
    play::{Agent, EngineAgent, HumanAgent, Match},
};
use kempelen_model::Scale;
use shakmaty::{ByColor, CastlingMode, Chess, Color, Position, uci::UciMove};

use super::{
    detection::{PairedScores, marked},
    estimate::mean,
    evaluator::Evaluator,
    networks::{MACHINES, Networks, TrainedDiscriminator, name_of},
    page::{ResultsPage, row},
    screening::{self, GAMES_A_PLAYER, PlayedSide},
    sequence::{Sequence, SequenceClassifier},
    setup::GanStudy,
};
use crate::{DataSet, encoding::Squares};

/// A shorter game gives too little to judge, and a longer one is cut.
const PLIES: std::ops::RangeInclusive<usize> = 20..=120;

pub(super) struct League<'a> {
    study: &'a GanStudy<'a>,
    evaluator: &'a Evaluator<'a>,
    /// Held-out players' games, one player after another.
    real: Vec<PlayedSide>,
    /// Plays against every machine.
    person: HumanAgent<'a>,
}

/// A row of the matrix. Its scores are for people, and then for each column.
struct MatrixRow<'a> {
    name: String,
    trained_against: &'a [usize],
    /// Of each game, and of each player.
    scores: Vec<[Vec<f64>; 2]>,
}

/// Of the matrix's columns.
fn names() -> impl Iterator<Item = &'static str> {
    (0..MACHINES).map(name_of).chain(["human-move model"])
}

fn played_sides(data: &DataSet) -> impl Iterator<Item = PlayedSide> {
    let sides = data.sides.iter().map(|side| (&data.games[side.game], side.colour));
    sides.filter(|(game, _)| game.start == Chess::new() && game.moves.len() >= *PLIES.start()).map(
        |(game, colour)| {
            let mut game = game.clone();
            game.moves.truncate(*PLIES.end());
            // Machines have no clocks.
            game.clocks.clear();
            (game, colour)
        },
    )
}

fn sequences(played_sides: &[PlayedSide]) -> Vec<Sequence> {
    let of = |(game, colour): &PlayedSide| {
        let own = positions(game)
            .into_iter()
            .zip(&game.moves)
            .filter(|(position, _)| position.turn() == *colour);
        own.map(|(position, &m)| (position, Squares::of(m, *colour))).collect()
    };
    played_sides.iter().map(of).collect()
}

/// The mean of each game's values, and of each player's.
fn means(games: &[Vec<f32>]) -> [Vec<f64>; 2] {
    [1, GAMES_A_PLAYER].map(|count| {
        games.chunks(count).map(|games| mean(games.iter().flatten().copied())).collect()
    })
}

impl<'a> League<'a> {
    pub fn new(study: &'a GanStudy, evaluator: &'a Evaluator) -> Result<League<'a>> {
        let (mut by_player, mut real) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (game, colour) in played_sides(evaluator.held_out) {
            let own = by_player.entry(game.players[colour].name.clone()).or_default();
            own.push((game, colour));
            real.extend(own.iter().filter(|_| own.len() == GAMES_A_PLAYER).cloned());
        }
        let (wanted, found) = (study.plan.players, real.len() / GAMES_A_PLAYER);
        ensure!(
            wanted <= found,
            "`players` is {wanted}, and {found} held-out players have {GAMES_A_PLAYER} games"
        );
        real.truncate(wanted * GAMES_A_PLAYER);
        let ratings: Vec<_> =
            real.iter().filter_map(|(game, colour)| game.players[!*colour].rating).collect();
        ensure!(!ratings.is_empty(), "the held-out players' opponents have no ratings");
        let person = HumanAgent {
            model: study.model,
            scale: Scale::of(&real[0].0),
            rating: mean(ratings) as u16,
        };
        Ok(League { study, evaluator, real, person })
    }

    /// The same games, with their tags and no more than their lengths, played anew by a machine.
    /// The place after the last machine is the human-move model's.
    fn replayed(
        &self,
        networks: &Networks,
        machine: usize,
        real: &[PlayedSide],
        seed: u64,
    ) -> Result<Vec<PlayedSide>> {
        let searcher = EngineAgent { engine: self.study.engine, depth: self.study.plan.depth };
        let (player, weights): (&dyn Agent, _) = match networks.generators.get(machine) {
            Some(generator) => (generator, generator.net.fingerprint()?),
            None if machine < MACHINES => (&searcher, 0),
            None => (&self.person, 0),
        };
        let most = Color::ALL.map(|colour| real.iter().filter(|side| side.1 == colour).count());
        let games = 2 * most[0].max(most[1]);
        let pairing = Match { players: [player, &self.person], games, longest: *PLIES.end(), seed };
        let key = (
            "games",
            player.name(),
            weights,
            self.person.name(),
            self.study.model.fingerprint(),
            games,
            seed,
        );
        let played: Vec<Vec<UciMove>> = self.evaluator.cached(key, || {
            let played = pairing.play(self.study.progress)?;
            Ok(played
                .iter()
                .map(|game| game.moves.iter().map(|m| m.to_uci(CastlingMode::Standard)).collect())
                .collect())
        })?;
        let mut played =
            ByColor::new_with(|colour| played.iter().skip(colour.is_black().into()).step_by(2));
        let played_sides = real.iter().cloned().map(|(mut game, colour)| {
            let (moves, mut position) =
                (played[colour].next().context("a game is missing")?, Chess::new());
            let moves = moves
                .iter()
                .take(game.moves.len())
                .map(|uci| uci.to_move(&position).inspect(|&m| position.play_unchecked(m)));
            game.moves = moves.collect::<Result<_, _>>()?;
            Ok((game, colour))
        });
        played_sides.collect()
    }

    pub fn report(
        &self,
        networks: &Networks,
        training: &DataSet,
        page: &mut ResultsPage,
    ) -> Result<()> {
        let machines =
            (0..=MACHINES).map(|machine| self.replayed(networks, machine, &self.real, 1));
        let columns =
            iter::once(Ok(self.real.clone())).chain(machines).collect::<Result<Vec<_>>>()?;
        let moves: Vec<_> = columns.iter().map(|played_sides| sequences(played_sides)).collect();

        let mut matrix_rows = Vec::new();
        for TrainedDiscriminator { name, net, trained_against } in networks.detectors() {
            let scores =
                moves.iter().map(|games| Ok(means(&self.evaluator.machine_logits(net, games)?)));
            matrix_rows.push(MatrixRow {
                name: name.clone(),
                trained_against,
                scores: scores.collect::<Result<_>>()?,
            });
        }
        for league in &networks.leagues {
            let scores = self
                .read(networks, league, training, &moves)?
                .iter()
                .map(|games| means(games))
                .collect();
            matrix_rows.push(MatrixRow {
                name: format!("whole games, {}", league.name),
                trained_against: &league.trained_against,
                scores,
            });
        }
        let whose = iter::once("people").chain(names());
        let scores = screening::report(self.study, whose.zip(&columns), page)?;
        matrix_rows.push(MatrixRow {
            name: "`kempelen screen`".into(),
            trained_against: &[],
            scores,
        });

        for (unit, blank) in ["one-game", "five-games"].into_iter().enumerate() {
            let rows = matrix_rows.iter().map(|MatrixRow { name, trained_against, scores }| {
                let cells = scores[1..].iter().enumerate().map(|(machine, own)| {
                    let paired_scores = PairedScores {
                        people: scores[0][unit].clone(),
                        machine: own[unit].clone(),
                    };
                    marked(
                        paired_scores.caught().whole_percent(),
                        trained_against.contains(&machine),
                    )
                });
                row(name, cells)
            });
            page.fill(blank, table(&row("Discriminator", names()), rows));
        }
        page.fill("players", self.study.plan.players);
        page.fill("rating", self.person.rating);
        page.fill("depth", self.study.plan.depth);
        Ok(())
    }

    /// Trains a sequence classifier on the league's trunk and members, and gives it each column's
    /// games.
    fn read(
        &self,
        networks: &Networks,
        league: &TrainedDiscriminator,
        training: &DataSet,
        columns: &[Vec<Sequence>],
    ) -> Result<Vec<Vec<Vec<f32>>>> {
        let GanStudy { plan, progress, .. } = *self.study;
        let real: Vec<_> =
            played_sides(training).take(plan.games * league.trained_against.len()).collect();
        ensure!(!real.is_empty(), "the discriminators' data set has no game long enough to read");
        let played = league.trained_against.iter().map(|&machine| {
            self.replayed(networks, machine, &real[..plan.games.min(real.len())], 2)
        });
        let played = played.collect::<Result<Vec<_>>>()?.concat();
        let (mut people, mut machines) = (sequences(&real), sequences(&played));
        // Only played games ever end early, which the classifier must not learn.
        for (person, machine) in people.iter_mut().zip(&mut machines) {
            person.truncate(machine.len());
            machine.truncate(person.len());
        }
        self.evaluator.cached(
            ("reading", league.net.fingerprint()?, &people, &machines, columns, plan.reader_steps),
            || {
                let classifier = SequenceClassifier::train(
                    &league.net,
                    &people,
                    &machines,
                    plan.reader_steps,
                    progress,
                )?;
                let each = |games: &Vec<_>| {
                    Ok(classifier
                        .machine_logits(games, progress)?
                        .into_iter()
                        .map(|odds| vec![odds])
                        .collect())
                };
                columns.iter().map(each).collect()
            },
        )
    }
}
