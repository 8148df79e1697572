//! All that a screen with an engine knows of a position: the judge's answer, and the transformer's.

use kempelen_engine::{Budget, Cache, CacheError, Judgement, Questions};
use kempelen_model::{Conditions, Situation, Strength, net::softmax, transformer::Transformer};

use crate::players::Side;

/// The transformer is asked about one strength, and the model says how other players differ. Help is
/// hardest to see in strong players, so it is theirs.
const STRENGTH: Strength = Strength(2200.0);
/// A probability is kept as one byte, with so many steps to a unit of its log.
const STEPS: f32 = 24.0;

/// One position that counts.
pub struct Judged {
    pub judgement: Judgement,
    pub budget: Budget,
    /// The transformer's probability of each legal move.
    pub people: Vec<f32>,
}

impl Judged {
    /// Of those of a side's positions in which neither player leads by six pawns.
    pub fn all(
        (game, _): Side,
        (mut answers, budget): (Vec<Judgement>, Budget),
        cache: Option<&Cache>,
    ) -> Result<Vec<Judged>, CacheError> {
        answers.retain(|own| !own.best().score.is_hopeless());
        let plies = &Vec::from_iter(answers.iter().map(|own| own.ply));
        let predict = || {
            let all = Vec::from_iter(Situation::along(game));
            predict(&Vec::from_iter(plies.iter().map(|&ply| &all[ply])))
        };
        let Conditions { scale, speed, .. } = Conditions::of(game);
        let questions =
            Questions { start: &game.start, moves: &game.moves, plies, alternatives: &[] };
        let predictions = match cache {
            Some(cache) => {
                let model = format!("{} {scale:?} {speed:?}", Judged::method());
                cache.prediction(&model, questions, predict)?
            }
            None => predict(),
        };
        let each = answers.into_iter().zip(predictions);
        Ok(each.map(|(answer, bytes)| Judged::with(answer, budget, &bytes)).collect())
    }

    /// Of a position in a game that is under way.
    pub fn new(situation: &Situation, judgement: Judgement, budget: Budget) -> Judged {
        Judged::with(judgement, budget, &predict(&[situation])[0])
    }

    /// Names all that shapes the transformer's answers. The word tells how its sums are rounded.
    pub(super) fn method() -> String {
        format!("transformer {:016x} u8i7 {} {STEPS}", Transformer::fingerprint(), STRENGTH.0)
    }

    fn with(judgement: Judgement, budget: Budget, bytes: &[u8]) -> Judged {
        let people = softmax(bytes.iter().map(|&own| -f32::from(own) / STEPS).collect());
        Judged { judgement, budget, people }
    }
}

fn predict(situations: &[&Situation]) -> Vec<Vec<u8>> {
    let byte = |probability: &f32| (-probability.ln() * STEPS).round() as u8;
    let all = Transformer::built_in().probabilities(situations, STRENGTH);
    all.iter().map(|own| own.iter().map(byte).collect()).collect()
}

#[cfg(test)]
mod tests {
    use kempelen_engine::{Line, Score};
    use kempelen_games::{Game, Reader, Speed};
    use shakmaty::{Color, uci::UciMove};

    use super::*;
    use crate::analysis::judge::BUDGETS;

    fn game() -> Game {
        let pgn = include_str!("../../../../examples/simulated-event.pgn");
        Reader::from_text(pgn).games().next().unwrap().unwrap()
    }

    /// If this fails on one kind of processor, results differ between computers. If it fails on all,
    /// as after a change to the inputs or to the order of legal moves, change `Judged::method`.
    #[test]
    fn the_answers_are_those_that_caches_hold() {
        let all = Vec::from_iter(Situation::along(&game()).step_by(5));
        let bytes = predict(&Vec::from_iter(&all)).concat();
        assert_eq!(xxhash_rust::xxh3::xxh3_64(&bytes), 6_749_044_920_107_041_785);
    }

    #[test]
    fn a_cache_changes_no_answer_and_tells_speeds_apart() {
        let (mut game, cache) = (game(), Cache::in_memory().unwrap());
        let mut people = |speed, cache| {
            game.speed.value = speed;
            let answers = [(20, 30), (22, 2000), (24, -30)].map(|(ply, lead)| {
                let lines = vec![Line { first: UciMove::Null, score: Score::Centipawns(lead) }];
                Judgement { ply, lines, others: Vec::new(), choices: Vec::new() }
            });
            let all = Judged::all((&game, Color::White), (answers.into(), BUDGETS[0]), cache);
            Vec::from_iter(all.unwrap().into_iter().map(|own| (own.judgement.ply, own.people)))
        };
        let speeds = [Speed::Blitz, Speed::Classical];
        let fresh = speeds.map(|speed| people(speed, None));
        assert!(fresh[0] != fresh[1] && fresh[0].iter().map(|own| own.0).eq([20, 24]));
        for _ in 0..2 {
            assert_eq!(speeds.map(|speed| people(speed, Some(&cache))), fresh);
        }
    }
}
