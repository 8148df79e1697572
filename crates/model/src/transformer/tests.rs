use kempelen_games::{Reader, Speed};
use shakmaty::Chess;

use super::*;
use crate::{Conditions, Scale};

const GAME: &str = "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Be3 e5 7. Nb3 Be6 8. f3 Be7 \
    9. Qd2 O-O 10. O-O-O Nbd7 11. g4 b5 12. h4 Nb6 13. Qf2 Rb8 14. g5 Nfd7 15. Nd5 Bxd5 16. exd5 a5 *";

impl Dense for Matrix {
    fn apply(&self, rows: &Matrix) -> Matrix {
        product(rows, self)
    }
}

/// From the eighth move on, each position's probabilities and the place of its move.
fn predicted(net: &Transformer<impl Dense>, player: (Scale, Speed, f64)) -> Vec<(Vec<f32>, usize)> {
    let game = Reader::from_text(GAME).games().next().unwrap().unwrap();
    let mut now = Situation::new(Chess::new(), Conditions::new(player.0, player.1));
    game.moves[..14].iter().for_each(|&m| now.play(m));
    let each = game.moves[14..].iter().map(|&played| {
        let place = now.position.legal_moves().iter().position(|&m| m == played).unwrap();
        let all = net.predict(&[&now], Strength(player.2)).remove(0);
        now.play(played);
        (all, place)
    });
    each.collect()
}

const MASTER: (Scale, Speed, f64) = (Scale::EarlyFide, Speed::Classical, 2300.0);
const NOVICE: (Scale, Speed, f64) = (Scale::Lichess, Speed::Rapid, 1300.0);

#[test]
fn without_rounding_it_gives_the_probabilities_that_pytorch_does() {
    // In thousandths.
    let master =
        [563, 452, 943, 582, 809, 391, 897, 778, 82, 552, 136, 136, 253, 506, 174, 548, 998, 2];
    let novice =
        [75, 305, 245, 609, 738, 93, 406, 190, 395, 83, 27, 202, 299, 470, 107, 331, 912, 18];
    let exact = Transformer::<Matrix>::read();
    for (player, due) in [(MASTER, master), (NOVICE, novice)] {
        for ((all, place), due) in predicted(&exact, player).into_iter().zip(due) {
            assert!((1000.0 * all[place] - due as f32).abs() < 3.0, "{} for {due}", all[place]);
        }
    }
}

#[test]
fn rounding_adds_next_to_nothing_to_the_log_loss() {
    let exact = predicted(&Transformer::<Matrix>::read(), MASTER);
    let rounded = predicted(Transformer::built_in(), MASTER);
    let pairs = exact.iter().zip(&rounded).flat_map(|(a, b)| a.0.iter().zip(&b.0));
    let divergence = pairs.map(|(a, b)| a * (a / b).ln()).sum::<f32>() / exact.len() as f32;
    assert!(divergence < 0.002, "{divergence}");
}

/// A panel may run a screen again on another computer.
#[cfg(target_arch = "x86_64")]
#[test]
fn the_width_of_the_vectors_changes_no_digit() {
    let widest = predicted(Transformer::built_in(), MASTER);
    if let Some(avx2) = pulp::x86::V3::try_new() {
        crate::simd::CHOSEN.set(pulp::Arch::V3(avx2));
        assert_eq!(predicted(Transformer::built_in(), MASTER), widest);
    }
}
