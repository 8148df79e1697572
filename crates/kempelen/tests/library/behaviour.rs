//! Bots, clocks, stand-ins and thrown games.

use kempelen::{
    Aspect, Level, Reason, Screening,
    analysis::CountedPositions,
    screen::{STYLES, Stated, Weigher},
};
use kempelen_games::shakmaty::{CastlingMode, Chess, Color, Move, Position, san::San};
use kempelen_model::{Conditions, Model, Policy, Scale, Situation, Strength};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::*;

pub const SUBJECT: &str = "Subject";

/// How the subject, who has White, plays.
#[derive(Clone, Copy)]
struct Manner {
    opening: &'static [&'static str],
    choose: fn(&Policy, &mut StdRng) -> Move,
    /// The subject's seconds and the opponent's, from the probability of the move.
    seconds: [fn(f32, &mut StdRng) -> u32; 2],
}

const PERSON: Manner = Manner { opening: &[], choose: drawn, seconds: [thoughtful; 2] };

fn drawn(policy: &Policy, rng: &mut StdRng) -> Move {
    *policy.moves().choose_weighted(rng, |&m| policy.probability(m, Strength(1600.0))).unwrap()
}

fn thoughtful(probability: f32, rng: &mut StdRng) -> u32 {
    (30.0 * (1.05 - probability) * rng.random_range(-1.2..0.8_f32).exp()) as u32
}

/// Lichess games at 30+5, on consecutive days from the `first`.
fn games(manner: Manner, first: u64, count: u64) -> String {
    let game = |day: u64| {
        let mut situation =
            Situation::new(Chess::new(), Conditions::new(Scale::Lichess, Speed::Classical));
        let (rng, mut clocks, mut text) =
            (&mut StdRng::seed_from_u64(day), [1800; 2], String::new());
        for ply in 0..64 {
            let (position, side) = (situation.position(), ply % 2);
            if position.is_game_over() {
                break;
            }
            let policy = &Model::built_in().policies(&[(&situation, None)])[0];
            let known = manner.opening.get(ply / 2).filter(|_| side == 0);
            let known = known.and_then(|san| san.parse::<San>().unwrap().to_move(position).ok());
            let m = known.unwrap_or_else(|| [manner.choose, drawn][side](policy, rng));
            let seconds = manner.seconds[side](policy.probability(m, Strength(1600.0)), rng);
            clocks[side] = if ply < 2 { 1800 } else { clocks[side] + 5 - seconds };
            text += &format!(
                "{} {{[%clk 0:{:02}:{:02}]}} ",
                m.to_uci(CastlingMode::Standard),
                clocks[side] / 60,
                clocks[side] % 60
            );
            situation.play(m);
        }
        let result = situation.position().outcome().known().map_or("1/2-1/2", |own| own.as_str());
        let tags = format!(
            r#"[White "{SUBJECT}"] [Black "P{day}"] [WhiteElo "1600"] [Date "2025.03.{day:02}"]"#
        );
        format!("{tags} [Site \"lichess.org\"] [TimeControl \"1800+5\"] {text}{result}\n")
    };
    (first..first + count).map(game).collect()
}

pub fn usual_games(count: u64) -> String {
    games(PERSON, 1, count)
}

/// Those of a player who takes three seconds over every move.
pub fn even_games(count: u64) -> Vec<String> {
    let manner = Manner { seconds: [|_, _| 3, thoughtful], ..PERSON };
    games(manner, 1, count).lines().map(|game| format!("{game}\n")).collect()
}

fn screen(input: Input) -> Screening {
    QUICK.screen(&store_of(input), &only(SUBJECT)).unwrap().players.remove(0)
}

fn said(pgn: &str) -> String {
    written(&QUICK.screen(&store(pgn), &only(SUBJECT)).unwrap(), Format::Table)
}

#[test]
fn a_bot_that_always_plays_the_likeliest_move_is_named_as_one() {
    let imitator =
        games(Manner { choose: |policy, _| policy.argmax(Strength(1500.0)), ..PERSON }, 1, 10);
    assert_eq!(screen(Input::text(&imitator)).reasons, [Reason::Bot]);
    assert!(said(&imitator).contains("like a bot's"));
}

#[test]
fn even_think_times_flag_an_online_player_and_a_faulty_record_flags_nobody() {
    let timed = |seconds| games(Manner { seconds, ..PERSON }, 1, 5);
    let person = screen(Input::text(timed([thoughtful; 2])));
    assert!(person.findings.level == Level::Ordinary && person.think_time.unwrap().even_games < 2);

    let even = timed([|_, _| 3, thoughtful]);
    for pgn in [&even, &timed([|_, rng| rng.random_range(12..=16), thoughtful])] {
        let player = screen(Input::text(pgn));
        assert_eq!(player.reasons, [Reason::Clock], "{player:?}");
        assert!(player.think_time.unwrap().percentile < 5.0 && player.key_games.len() > 1);
    }
    assert!(said(&even).contains("the think times are more even"));

    let [even_late, usual_late] =
        [screen(Input::text(&even)), person].map(|own| own.after_move_20.score.unwrap());
    assert!(even_late > usual_late + 1.0, "{even_late} {usual_late}");
    let mut late = only(SUBJECT);
    late.screen.from_move = 28;
    let prepared = QUICK.screen(&store(&even), &late).unwrap().players.remove(0);
    assert!(prepared.reasons.is_empty(), "{prepared:?}");

    let over_the_board = Input::text(&even).pool(Pool::Fide);
    let (replayed, stuck) = (timed([|_, _| 3; 2]), timed([|_, _| 5, thoughtful]));
    for input in [
        over_the_board,
        Input::text(replayed),
        Input::text(stuck),
        Input::text(timed([|_, _| 0, thoughtful])),
    ] {
        let player = screen(input);
        assert_eq!((player.findings.level, player.think_time.unwrap().games), (Level::Ordinary, 0));
    }
}

#[test]
fn a_stand_in_is_found_with_the_game_and_what_changed_and_two_names_can_be_compared() {
    let london = Manner { opening: &["d4", "Bf4", "e3", "c3"], ..PERSON };
    let (owner, later) = (games(london, 1, 12), games(london, 13, 8));
    let guest = games(Manner { opening: &["e4", "Nc3", "g3", "Bg2"], ..PERSON }, 13, 8);
    assert_eq!(screen(Input::text(&later)).same_player_p_value, None);
    let same = screen(Input::text(owner.clone() + &later));
    assert!(same.same_player_p_value > Some(0.1) && same.history.is_none());

    let changed = screen(Input::text(owner.clone() + &guest));
    assert!(changed.same_player_p_value < Some(0.01) && changed.findings.level == Level::Ordinary);
    let change = changed.history.unwrap().change.unwrap();
    assert_eq!((change.index, &change.aspects[..]), (13, &[Aspect::Repertoire][..]));
    assert!(said(&(owner.clone() + &guest)).contains("The repertoire changed around game 13"));

    let seller = games(Manner { opening: &["e4", "Nc3", "g3", "Bg2"], ..PERSON }, 1, 6);
    let bought = screen(Input::text(seller + &games(london, 7, 19)));
    assert_eq!(bought.history.unwrap().change.unwrap().index, 7);

    let compare = |second: &str, names| {
        let store = store(&(owner.clone() + &second.replace(SUBJECT, "Subtle")));
        QUICK.compare(&store, &only(names)).map(|mut results| results.players.remove(0))
    };
    assert!(compare(&later, "Sub*").unwrap().aspects.is_empty());
    assert_eq!(compare(&guest, "Sub*").unwrap().aspects, [Aspect::Repertoire]);
    assert_fails(compare(&guest, "*"), "or of two");
    assert_fails(compare(&games(london, 13, 2), "Sub*"), "Subtle has fewer");
}

#[test]
fn thrown_games_are_named_and_raise_no_level() {
    let quit = |day: usize| {
        let moves =
            format!("e4 e5 Nf3 Nc6 Bc4 Bc5 d3 Nf6 {} d6", ["a3", "h3", "c3", "b3", "a4"][day % 5]);
        format!(
            r#"[White "{SUBJECT}"] [Black "Q{day}"] [WhiteElo "1600"] [Date "2025.03.{day}"] [Site "lichess.org"] [TimeControl "1800+5"] {moves} 0-1"#
        ) + "\n"
    };
    let usual = games(PERSON, 1, 8);
    assert_eq!(screen(Input::text(&usual)).underplay, None);
    let player = screen(Input::text(usual + &String::from_iter((20..25).map(quit))));
    assert!(player.underplay.unwrap().games.ends_with(&[9, 10, 11, 12, 13]));
    assert_eq!(player.findings.level, Level::Ordinary);
}

#[test]
fn instant_moves_have_hardly_any_part_in_a_delayed_run() {
    let like_an_engine = |policy: &Policy, _: &mut StdRng| {
        let guesses = policy.moves().iter().zip(policy.engine());
        *guesses.max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0
    };
    let pgn =
        games(Manner { choose: like_an_engine, seconds: [|_, _| 2, thoughtful], ..PERSON }, 1, 1);
    let game = kempelen_games::Reader::from_text(&pgn).games().next().unwrap().unwrap();
    let calibration = kempelen::Calibration::built_in(false).screen();
    let [timed, untimed] = [calibration.behaviour.clock.as_ref(), None].map(|clock| {
        let weigher = Weigher { model: Model::built_in(), help: &calibration.help, clock };
        let likelihood = weigher.weigh(((&game, Color::White), Stated::Missing), None, |_| true);
        ["runs", "delayed runs"].map(|name| {
            let place = STYLES.iter().position(|style| style.name == name).unwrap();
            likelihood.help.others[place].at(Strength(1600.0))
        })
    });
    assert_eq!(untimed, [timed[0]; 2]);
    assert!(timed[1].abs() < timed[0].abs() / 10.0, "{timed:?}");
}

#[test]
fn a_delay_does_not_depend_on_the_move_played() {
    let clock = kempelen::Calibration::built_in(false).screen().behaviour.clock.as_ref().unwrap();
    let [natural, odd] = ["exd5", "a3"].map(|last| {
        let pgn = format!(
            "[Site \"lichess.org\"] [TimeControl \"180+0\"] e4 {{[%clk 0:03:00]}} e6 {{[%clk 0:03:00]}} \
             c4 {{[%clk 0:02:58]}} d5 {{[%clk 0:02:57]}} {last} {{[%clk 0:02:50]}} *"
        );
        let game = kempelen_games::Reader::from_text(&pgn).games().next().unwrap().unwrap();
        let times = CountedPositions::new(Model::built_in(), (&game, Color::White)).think_times();
        clock.delay(Some(times.last().unwrap()))
    });
    assert!(natural > 1.0 && natural == odd, "{natural} {odd}");
}
