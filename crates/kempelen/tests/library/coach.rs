use kempelen::{Motif, coach::Choice, report::ToPage};
use kempelen_engine::{Depths, Score};
use kempelen_games::{
    Reader,
    shakmaty::{CastlingMode, Chess, EnPassantMode, Position, fen::Fen, san::San, uci::UciMove},
};

use crate::*;

const PUPIL: &str = "Oak, Omar";
/// No rating by hand, and three positions a habit.
const USUAL: (Option<u16>, usize) = (None, 3);
const SCHOLARS_MATE: &str = r#"[White "Alder"] [Black "Birch"]
1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"#;

fn coaching(
    pgn: &str,
    name: &str,
    plan: (Option<u16>, usize),
) -> kempelen::Results<kempelen::Coaching> {
    let mut options = only(name);
    (options.coaching.rating, options.coaching.positions) = plan;
    STOCKFISH.coach(&store(pgn), &options).unwrap()
}

fn coach(pgn: &str, name: &str, plan: (Option<u16>, usize)) -> Value {
    json(Ok(coaching(pgn, name, plan)))["players"][0].take()
}

fn habits_that_are<'a>(player: &'a Value, standing: &str) -> Vec<&'a str> {
    let habits = list(player, "habits").iter().filter(|habit| habit["standing"] == standing);
    habits.map(|habit| habit["habit"].as_str().unwrap()).collect()
}

#[test]
fn the_estimate_is_that_of_a_rating_and_leans_towards_the_same_field() {
    let coached = json(Ok(coaching(EVENT, PUPIL, (None, 0))));
    let rated = json(STOCKFISH.rate(&store(EVENT), &only(PUPIL)));
    assert_eq!(coached["players"][0]["estimate"]["rating"], rated["players"][0]["rating"]);
    assert!(notes(&coached).contains("same events"));
}

#[test]
fn three_priorities_come_with_positions_from_the_players_own_games() {
    let player = coach(EVENT, PUPIL, USUAL);
    assert_eq!((&player["rating"], list(&player, "habits").len()), (&1600.into(), 19));

    let games: Vec<_> = Reader::from_text(EVENT).games().map(Result::unwrap).collect();
    let (priorities, mut seen) = (list(&player, "priorities"), Vec::new());
    assert_eq!(priorities.len(), 3);
    assert!(priorities.is_sorted_by_key(|priority| -number(&priority["gain"])));
    for priority in priorities {
        let is_lower =
            habits_that_are(&player, "lower").contains(&priority["habit"].as_str().unwrap());
        assert_eq!(priority["proven"], is_lower);
        assert!((1..=3).contains(&list(priority, "examples").len()));
        assert!(!habits_that_are(&player, "higher").contains(&priority["habit"].as_str().unwrap()));
        let mut indices =
            Vec::from_iter(list(priority, "examples").iter().map(|own| own["index"].as_u64()));
        indices.sort();
        assert!(indices.is_sorted_by(|a, b| a < b), "{priority}");
        for example in list(priority, "examples") {
            let [index, ply] =
                ["index", "ply"].map(|key| example[key].as_u64().unwrap() as usize - 1);
            let (game, mut position) = (&games[index], games[index].start.clone());
            game.moves[..ply].iter().for_each(|&m| position.play_unchecked(m));
            assert_eq!(game.players[position.turn()].name, PUPIL);
            assert_eq!(
                example["fen"],
                Fen::from_position(&position, EnPassantMode::Legal).to_string()
            );
            let [played, better] = ["played", "better"].map(|key| {
                let san = example[key].as_str().unwrap().split(' ').nth(1).unwrap();
                san.parse::<San>().unwrap().to_move(&position).unwrap()
            });
            assert!(played == game.moves[ply] && better != played && !seen.contains(&(index, ply)));
            seen.push((index, ply));
        }
    }
}

#[test]
fn habits_far_from_the_rating_are_placed_in_another_band() {
    let overrated = (Some(2500), 1);
    let player = coach(EVENT, PUPIL, overrated);
    assert!(habits_that_are(&player, "lower").contains(&"middlegame"), "{player}");
    let letter = written(&coaching(EVENT, PUPIL, overrated), Format::Table);
    assert!(
        letter.contains("Typical of a lower band than yours")
            && letter.contains("points in ten games")
    );
    assert!(
        letter.lines().all(|line| line.chars().count() <= 100 || line.starts_with("The usual")),
        "{letter}"
    );
    // Priorities rest on the moves, and not on the rating.
    assert_eq!(
        player["priorities"][0]["gain"],
        coach(EVENT, PUPIL, (None, 0))["priorities"][0]["gain"]
    );

    let helped = coach(EVENT, HELPED, (Some(1400), 0));
    assert!(!habits_that_are(&helped, "higher").is_empty(), "{helped}");
    assert_eq!(habits_that_are(&helped, "lower"), [""; 0]);
}

#[test]
fn a_player_who_will_not_castle_is_told_so() {
    let openings = ["e4 e5 Nf3 Nc6 Bc4 Bc5", "d4 d5 Nf3 Nf6 e3 e6 Bd3 c5", "Nf3 Nf6 g3 e6 Bg2 d5"];
    let game = |n: usize| {
        let (opening, waiting) = (openings[n % 3], ["h3", "a3", "b3", "c3"][n % 4]);
        format!(
            "[White \"Alder\"] [WhiteElo \"2000\"] [Black \"B{n}\"] 1. {opening} Kf1 Qe7 {waiting} *\n\n"
        )
    };
    let player = coach(&(0..24).map(game).collect::<String>(), "Alder", USUAL);
    assert!(habits_that_are(&player, "lower").contains(&"castling"), "{player}");
    assert_eq!(player["facts"]["games_castled"], 0);
    let castling =
        list(&player, "priorities").iter().find(|priority| priority["habit"] == "castling");
    assert!(castling.unwrap()["examples"][0]["played"].as_str().unwrap().ends_with("Kf1"));
}

#[test]
fn one_game_shows_its_costly_move_and_no_habit() {
    let player = coach(SCHOLARS_MATE, "birch", USUAL);
    assert_eq!(habits_that_are(&player, "too-few").len(), 19);
    assert_eq!((list(&player, "priorities").len(), &player["rating_estimated"]), (0, &true.into()));
    assert_eq!(player["costliest"][0]["played"], "3... Nf6");
    assert_eq!(player["costliest"][0]["explanation"], "3... Nf6 allows mate in 1: 4. Qxf7#.");
    assert!(
        player["facts"]["first_mistake"] == 3.0
            && player["estimate"].is_null()
            && player["rating"].is_null()
    );

    assert!(
        written(&coaching(SCHOLARS_MATE, "birch", USUAL), Format::Table)
            .contains("too little to tell")
    );
    let csv = written(&coaching(SCHOLARS_MATE, "birch", USUAL), Format::Csv);
    assert!(csv.lines().any(|line| line.starts_with("Birch,blunders,1,")), "{csv}");
}

#[test]
fn coaching_needs_a_player_an_engine_and_a_finished_game() {
    assert_fails(STOCKFISH.coach(&store(SCHOLARS_MATE), &only("Cedar")), "matches nobody");
    assert_fails(QUICK.coach(&store(SCHOLARS_MATE), &only("Birch")), "needs an engine");
    let live =
        store(r#"[White "Alder"] [Site "https://lichess.org/AbCd1234"] [Result "*"] 1. e4 e5 *"#);
    assert_fails(STOCKFISH.coach(&live, &only("Alder")), "in progress");
}

/// Lichess's own program tagged these puzzles. Each starts with the mistake and its refutation.
#[test]
fn motifs_agree_with_the_tags_of_public_puzzles() {
    let engine = STOCKFISH.analyser().engine.unwrap();
    let kinds = [
        ("fork", Motif::Fork, 26),
        ("skewer", Motif::Skewer, 28),
        ("discoveredAttack", Motif::DiscoveredAttack, 25),
        ("hangingPiece", Motif::HangingPiece, 20),
        ("pin", Motif::Pin, 16),
    ];
    for (tag, motif, least) in kinds {
        let rows = include_str!("../puzzles/lichess.tsv")
            .lines()
            .map(|row| Vec::from_iter(row.split('\t')));
        let agrees = |row: &Vec<&str>| {
            let position: Chess =
                row[2].parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
            let mut moves = row[3].split(' ').map(|uci| uci.parse::<UciMove>().unwrap());
            let chosen = moves.next().unwrap().to_move(&position).unwrap();
            let reply = moves.next().unwrap().to_move(&position.clone().play(chosen).unwrap()).ok();
            let best = engine
                .analyse(&position, Depths::new(0, 8))
                .unwrap()
                .best()
                .unwrap()
                .first
                .to_move(&position)
                .unwrap();
            let choice = Choice {
                position: &position,
                chosen,
                best,
                reply,
                scores: [0, -400].map(Score::Centipawns),
            };
            choice.fault().is_some_and(|fault| fault.motif == motif && !fault.missed)
        };
        let agreed = rows.filter(|row| row[1] == tag).filter(agrees).count();
        println!("{tag}: {agreed} of 30");
        assert!(agreed >= least, "{tag}: {agreed} of 30");
    }
}

/// Twelve games a week apart, with clocks. In the first six, White gives a bishop on f7 at once.
fn sacrificer() -> String {
    let game = |n: usize| {
        let fourth = if n < 6 { "Bxf7+ Kxf7" } else { "d3 Nf6" };
        let (waiting, reply) = (["a3", "h3", "a4"][n % 3], ["a6", "h6"][n / 3 % 2]);
        let moves = format!(
            "e4 e5 Nf3 Nc6 Bc4 Bc5 {fourth} O-O d6 Nc3 {reply} {waiting} Bb6 Kh1 Bd7 Qe2 Qe7"
        );
        let mut clocks = [600; 2];
        let moves = moves.split(' ').enumerate().map(|(ply, m)| {
            clocks[ply % 2] -= if ply == 6 || ply < 2 { 0 } else { 9 };
            format!("{m} {{[%clk 0:{:02}:{:02}]}} ", clocks[ply % 2] / 60, clocks[ply % 2] % 60)
        });
        let (date, result) = (
            format!("2025.{:02}.{:02}", 1 + n / 4, 1 + n % 4 * 7),
            if n < 6 { "0-1" } else { "1-0" },
        );
        format!(
            "[Site \"lichess.org\"] [White \"Alder\"] [Black \"B{n}\"] [Date \"{date}\"] [TimeControl \"600+0\"] {}{result}\n",
            String::from_iter(moves)
        )
    };
    (0..12).map(game).collect()
}

#[test]
fn a_pupil_who_sacrifices_on_f7_is_told_so_with_openings_clock_and_progress() {
    let player = coach(&sacrificer(), "Alder", USUAL);
    let first =
        list(&player, "priorities").iter().find(|own| own["habit"] == "sacrifices").unwrap();
    assert_eq!([&first["habit"], &first["squares"]], ["sacrifices", "f7"], "{player}");
    assert!(first["on_squares"] == 6 && number(&first["confidence"]) > 0.8);
    assert!(
        first["examples"][0]["explanation"]
            .as_str()
            .unwrap()
            .starts_with("4. Bxf7+ gives a bishop for a pawn")
    );

    let repeated =
        list(&player, "repeated_mistakes").iter().find(|own| own["played"] == "4. Bxf7+");
    assert_eq!(list(repeated.unwrap(), "games").len(), 6);
    let opening = &player["openings"][0];
    assert_eq!(
        [&opening["colour"], &opening["moves"]],
        ["white", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5"]
    );
    assert!(opening["games"] == 12 && opening["points"] == 6.0);
    assert_eq!(player["time_use"]["hastiest"][0]["played"], "4. Bxf7+", "{}", player["time_use"]);

    let trend =
        &list(&player, "habits").iter().find(|own| own["habit"] == "sacrifices").unwrap()["trend"];
    assert!(trend["earlier_lapses"] == 6 && trend["later_lapses"] == 0);
    let mut options = only("Alder");
    options.coaching.progress_from = Some("2025-02-08".parse().unwrap());
    let periods =
        STOCKFISH.coach(&store(&sacrificer()), &options).unwrap().players.remove(0).periods;
    assert_eq!((periods[0].games, periods[1].from.as_str()), (5, "2025-02-08"));
}

#[test]
fn drills_are_written_as_games_with_the_mistake_as_a_side_line() {
    let store = store(EVENT);
    let (mut drills, mut pgn) = (Vec::new(), String::new());
    for pupil in [PUPIL, "Rowan, Rita", "Maple, Mia"] {
        let results = STOCKFISH.coach(&store, &only(pupil)).unwrap();
        let own = &results.players[0].drills;
        assert!(own.is_sorted_by_key(|own| own.solved - own.solved_above));
        drills.extend_from_slice(own);
        pgn += &results.to_page(&STOCKFISH, &store).unwrap().to_drills_pgn();
    }
    assert!(drills.len() >= 5);
    let games = Vec::from_iter(Reader::from_text(&pgn).games().map(Result::unwrap));
    assert_eq!(games.len(), drills.len());
    for (game, drill) in games.iter().zip(drills) {
        assert_eq!(
            Fen::from_position(&game.start, EnPassantMode::Legal).to_string(),
            drill.example.fen
        );
        assert!(drill.solutions.contains(&game.uci_moves()[0]));
        assert!(pgn.contains(&format!("({} $", drill.example.played)));
        assert_eq!(kempelen::Repertoire::default().add_game(game), 0, "every side line is legal");
    }
}

#[test]
fn a_move_that_only_a_shallow_search_faults_is_never_named() {
    let game = |reply: &str| {
        format!(
            r#"[White "Alder"] [Black "{reply}"]
            [FEN "2r5/p3kppp/1prp2qn/1Q6/4PP2/P3B3/1PP3PP/2KR3R w - - 0 10"] 10. Rd2 {reply} *

            "#
        )
    };
    let player = coach(&(game("Kf8") + &game("Qxe4")), "Alder", USUAL);
    for named in ["costliest", "drills", "repeated_mistakes"] {
        assert!(list(&player, named).is_empty(), "{player}");
    }
}

#[test]
fn the_coach_says_that_it_has_no_rating() {
    let text = written(&coaching(SCHOLARS_MATE, "Birch", USUAL), Format::Table);
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(text.contains("no rating, and too little to estimate one"), "{text}");
}
