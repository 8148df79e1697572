use std::fs;

use kempelen_engine::{Engine, find_stockfish};
use kempelen_games::{Date, Pool, Reader, Speed};
use kempelen_model::{
    Book, Conditions, DEPTHS, EngineFeatures, Model, Policy, Scale, Situation, Strength,
    transformer::Transformer,
};
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use shakmaty::{CastlingMode, Chess, Move, Position, Role};

const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/human.safetensors");

/// The situation before the last move.
fn before_last(pgn: &str) -> Situation {
    let game = Reader::from_text(pgn).pool(Pool::Lichess).games().next().unwrap().unwrap();
    Situation::along(&game).last().unwrap()
}

fn policy(situation: &Situation) -> Policy {
    Model::built_in().policies(&[(situation, None)]).remove(0)
}

fn argmax(policy: &Policy, rating: f32) -> String {
    policy.argmax(Scale::Lichess.strength(rating)).to_uci(CastlingMode::Standard).to_string()
}

fn random_situations(games: usize) -> Vec<Situation> {
    let mut rng = StdRng::seed_from_u64(3);
    let mut all = Vec::new();
    for _ in 0..games {
        let mut now = Situation::new(Chess::new(), Conditions::new(Scale::Fide, Speed::Classical));
        while let Some(&m) = now.position().legal_moves().choose(&mut rng)
            && now.position().fullmoves().get() < 120
        {
            all.push(now.clone());
            now.play(m);
        }
    }
    all
}

#[test]
fn probabilities_are_positive_and_sum_to_one_in_any_position() {
    for situation in random_situations(10) {
        let policy = policy(&situation);
        assert_eq!(policy.moves(), &situation.position().legal_moves()[..]);
        for probabilities in [
            policy.probabilities(Strength(0.0)),
            policy.probabilities(Strength(9999.0)),
            policy.engine().to_vec(),
        ] {
            assert!(probabilities.iter().all(|&probability| probability > 0.0));
            assert!((probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-4);
        }
    }
}

#[test]
fn a_policy_does_not_depend_on_its_batch() {
    let situations = random_situations(1);
    let turns: Vec<_> = situations.iter().map(|situation| (situation, None)).collect();
    for (situation, together) in situations.iter().zip(Model::built_in().policies(&turns)) {
        assert_eq!(
            together.probabilities(Strength(1500.0)),
            policy(situation).probabilities(Strength(1500.0))
        );
    }
}

#[test]
fn people_take_back_a_queen() {
    let policy = policy(&before_last("1. d4 e5 2. dxe5 d6 3. exd6 Qxd6 4. Qxd6 Bxd6 *"));
    assert!(policy.argmax(Strength(1500.0)).is_capture());
}

#[test]
fn stronger_players_allow_scholars_mate_less_often() {
    let situation = before_last("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 *");
    let blunder = "g8f6".parse::<shakmaty::uci::UciMove>().unwrap();
    let blunder = blunder.to_move(situation.position()).unwrap();
    let probabilities =
        [800.0, 1500.0, 2200.0].map(|r| policy(&situation).probability(blunder, Strength(r)));
    assert!(
        probabilities[0] > probabilities[1] && probabilities[1] > probabilities[2],
        "{probabilities:?}"
    );
}

#[test]
fn with_an_engine_the_model_sees_a_combination() {
    // Légal's mate: the bishop checks, and the knight mates next move.
    let situation = before_last("1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ *");
    let engine = Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap();
    let analysis = engine.analyse(situation.position(), DEPTHS).unwrap();
    let informed =
        &Model::built_in().policies(&[(&situation, Some(EngineFeatures::new(&analysis, None)))])[0];
    assert_eq!(argmax(informed, 2200.0), "c4f7");
    let check = informed.argmax(Strength(2200.0));
    assert!(
        informed.probability(check, Strength(2200.0))
            > policy(&situation).probability(check, Strength(2200.0))
    );
}

#[test]
fn a_win_that_was_missed_once_is_expected_to_be_missed_again() {
    // Qa5+ has won the bishop since move 3.
    let pgn = "1. d4 Nf6 2. Bg5 c6 3. e3 a6 4. a3 Qa5+ *";
    let game = Reader::from_text(pgn).pool(Pool::Lichess).games().next().unwrap().unwrap();
    let situations: Vec<_> = Situation::along(&game).collect();
    let engine = Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap();
    let [before, now] =
        [5, 7].map(|ply| engine.analyse(situations[ply].position(), DEPTHS).unwrap());
    let best = now.best().unwrap().first;
    assert_eq!(before.best().unwrap().first, best);
    let [fresh, missed] = [None, Some(&before)].map(|before| {
        let policy = &Model::built_in()
            .policies(&[(&situations[7], Some(EngineFeatures::new(&now, before)))])[0];
        policy.probability(best.to_move(situations[7].position()).unwrap(), Strength(1500.0))
    });
    assert!(missed < fresh, "{missed} {fresh}");
}

#[test]
fn the_book_knows_main_lines_and_not_nonsense() {
    let known = |pgn| Book::built_in().contains(before_last(pgn).position());
    assert!(known("1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Be3 e5 7. Nb3 *"));
    assert!(!known("1. a4 h5 2. Ra3 Rh6 3. Rf3 Rb6 4. Rxf7 *"));
}

#[test]
fn fide_ratings_convert_by_date() {
    let on =
        |year, month| Scale::at(Pool::Fide, Some(Date { year, month: Some(month), day: None }));
    assert_eq!(on(2024, 2).strength(1700.0).0, 1700.0);
    assert_eq!(on(2024, 3).strength(1700.0).0.round(), 1500.0);
    assert_eq!(on(2024, 3).strength(2300.0).0, 2300.0);
    for rating in [1400.0, 1999.0, 2500.0] {
        assert_eq!(Scale::Fide.rating(Scale::Fide.strength(rating)).round(), rating);
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let whole = fs::read(WEIGHTS).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let load = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        Model::load(file.path()).map_err(|error| error.to_string())
    };
    assert_eq!(load(&whole).unwrap().fingerprint(), Model::built_in().fingerprint());
    assert!(load(&whole[..whole.len() / 2]).err().unwrap().contains("not a whole"));
    assert!(load(b"").err().unwrap().contains("not a whole"));

    let mut newer = whole.clone();
    newer[whole.windows(7).position(|bytes| bytes == b"model 3").unwrap() + 6] = b'9';
    assert!(load(&newer).err().unwrap().contains("kempelen-human-model 9"));

    let mut spoilt = whole.clone();
    spoilt[whole.len() - 2..].fill(0xff);
    assert!(load(&spoilt).err().unwrap().contains("out of range"));
}

#[test]
fn the_transformer_reads_any_position_alone_as_it_does_among_others() {
    let all = random_situations(3);
    let (asked, net) = (Vec::from_iter(all.iter().step_by(9)), Transformer::built_in());
    for (&situation, found) in asked.iter().zip(net.probabilities(&asked, Strength(9000.0))) {
        assert_eq!(found.len(), situation.position().legal_moves().len());
        assert!(
            found.iter().all(|&own| own > 0.0) && (found.iter().sum::<f32>() - 1.0).abs() < 1e-4
        );
        assert_eq!(net.probabilities(&[situation], Strength(9000.0)), [found]);
    }
}

#[test]
fn the_transformer_expects_a_queen_at_a_promotion() {
    let situation = before_last("[FEN \"8/1P6/8/8/8/5k2/8/K7 w - - 0 60\"]\n\n60. b8=Q *");
    let found = Transformer::built_in().probabilities(&[&situation], Strength(1500.0)).remove(0);
    let is_queen = |m: &Move| m.promotion() == Some(Role::Queen);
    assert!(found[situation.position().legal_moves().iter().position(is_queen).unwrap()] > 0.9);
}
