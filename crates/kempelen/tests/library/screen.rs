use std::ops::Range;

use kempelen::{
    Effort, GapSide, Level, Reason, Screening, Unmeasured,
    report::PerMove,
    screen::Circumstance::{self, Critical, Endgame, Losing, Middlegame, Opening, Quiet, Winning},
};

use crate::*;

/// Rated 1900, and never helped.
const HONEST: &str = "Hazel, Hana";

fn screen(
    analyst: &Analyst,
    input: Input,
    name: &str,
    set: impl FnOnce(&mut Options),
) -> Screening {
    let mut options = only(name);
    set(&mut options);
    analyst.screen(&store_of(input), &options).unwrap().players.remove(0)
}

fn plain(analyst: &Analyst, pgn: &str, name: &str) -> Screening {
    screen(analyst, Input::text(pgn), name, |_| ())
}

fn helped(set: impl FnOnce(&mut Options)) -> Screening {
    screen(&STOCKFISH, Input::text(games_of(HELPED).concat()), HELPED, set)
}

fn honest_rated(tag: &str) -> String {
    games_of(HONEST).concat().replace("\"1900\"", &format!("\"{tag}\""))
}

fn evidence(player: &Screening) -> (usize, Option<f32>, Option<f32>) {
    (player.findings.moves, player.findings.score, player.findings.p_value)
}

#[test]
fn the_helped_player_of_the_example_stands_out_alone() {
    // The three strongest are searched five times as long, so they get three rounds.
    let screen = |pgn: &str, names: &[&str]| {
        let options = Options { scope: Scope::players(names.iter().copied()), ..all() };
        STOCKFISH.screen(&store(pgn), &options).unwrap()
    };
    let results = screen(EVENT, &["Elm*", "Hazel*", "Larch*", "Maple*", "Oak*", "Rowan*", HELPED]);
    let strong =
        screen(&String::from_iter((1..=3).map(round)), &["Alder*", "Birch*", "Cedar*"]).players;
    assert!(strong.iter().all(|own| own.findings.level == Level::Ordinary));
    let (first, others) = results.players.split_first().unwrap();
    assert_eq!((first.name.as_str(), first.findings.level), (HELPED, Level::Review));
    assert_eq!(first.reasons, [Reason::Engine]);
    assert!(
        others.iter().all(|own| own.findings.level == Level::Ordinary && own.reasons.is_empty())
    );
    assert!(others.is_sorted_by_key(|player| player.findings.p_value));
    for player in results.players.iter().chain(&strong) {
        let nodes = if player.stated_rating >= Some(2000) { 60_000 } else { 20_000 };
        let search = player.deep_search.unwrap();
        assert_eq!((search.nodes, search.moves), (nodes, player.findings.moves), "{}", player.name);
    }
    assert!(first.help_at_most >= Some(0.9));
    assert!(others.iter().all(|own| own.help_at_most.is_some_and(|share| share < 0.6)));
    let (own, usual) = first.observed.zip(first.expected).unwrap();
    assert!(own.t1 > usual.t1 && own.centipawn_loss < usual.centipawn_loss);

    let games = event_games();
    let was_helped = |key: &&kempelen::KeyMove| {
        let tag = games[key.index - 1].split("[HelpedPlies \"").nth(1).unwrap();
        tag.split('"').next().unwrap().split(',').any(|ply| ply.parse() == Ok(key.ply))
    };
    assert!(first.key_moves[..5].iter().filter(was_helped).count() >= 4);
    assert!(first.key_moves.iter().all(|key| key.nodes.is_some() && key.human_probability < 0.35));

    let kinds = Vec::from_iter(first.breakdown.iter().map(|row| (row.circumstance, row.moves)));
    let moves = |some: &[Circumstance]| {
        kinds.iter().filter(|own| some.contains(&own.0)).map(|own| own.1).sum::<usize>()
    };
    for family in [
        &[Opening, Middlegame, Endgame][..],
        &[Critical, Quiet],
        &[Losing, Circumstance::Level, Winning],
    ] {
        assert_eq!(moves(family), first.findings.moves);
    }
    assert!(first.pattern.is_some() && !first.runs.is_empty());
    assert!(others.iter().all(|own| own.runs.is_empty() && own.pattern.is_none()));

    let table = written(&results, Format::Table);
    for words in
        ["At review: Turk, Mechanical.", "rarer than 1 in", "Without game", "not a verdict"]
    {
        assert!(table.contains(words), "{table}");
    }
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
    assert!(!table.to_lowercase().contains("cheat"));
}

#[test]
fn each_counted_move_has_a_row_with_its_games_address() {
    let games = games_of(HELPED)
        .into_iter()
        .enumerate()
        .map(|(number, game)| format!("[Link \"https://relay.example/game/{number}\"]\n{game}"));
    let (store, mut options) = (store(&String::from_iter(games)), only(HELPED));
    options.screen.moves = true;
    let results = STOCKFISH.screen(&store, &options).unwrap();
    let (player, rows) = (&results.players[0], json(Ok(PerMove(&results.players))));
    let rows = list(&rows, "moves");
    let mean =
        |of: &dyn Fn(&Value) -> f64| (rows.iter().map(of).sum::<f64>() / rows.len() as f64) as f32;
    let observed = player.observed.unwrap();
    assert_eq!(rows.len(), player.findings.moves);
    assert!((mean(&|row| (row["engine_rank"] == 1).into()) - observed.t1).abs() < 1e-4);
    assert!((mean(&|row| number(&row["centipawn_loss"])) - observed.centipawn_loss).abs() < 1e-3);
    let in_runs = rows.iter().filter(|row| row["in_run"] == true).count();
    assert_eq!(in_runs, player.runs.iter().map(|run| run.moves).sum::<usize>());
    let id = |row: &Value| row["game_id"].as_str().unwrap().parse::<f64>().unwrap();
    assert!(rows.iter().all(|row| id(row) == number(&row["index"]) - 1.0));
    assert!(player.key_moves[0].address.url.as_ref().unwrap().starts_with("https://relay."));

    let hidden = STOCKFISH.screen(&store, &Options { anonymise: true, ..options }).unwrap();
    let texts = [written(&hidden, Format::Json), written(&PerMove(&hidden.players), Format::Csv)];
    assert!(hidden.players[0].findings == player.findings && !texts.concat().contains("relay."));
}

#[test]
fn a_later_game_changes_nothing_before_it() {
    let scores = |rounds| {
        let rerated = |n| round(n).replace("1560", if n > 4 { "1900" } else { "1560" });
        let pgn: String = (1..=rounds).map(rerated).collect();
        let player =
            screen(&STOCKFISH, Input::text(pgn), HELPED, |options| options.screen.history = true);
        let games = player.history.unwrap().games;
        let looks =
            Vec::from_iter(games.iter().map(|own| (own.running_score, own.running_p_value)));
        (looks, player.findings.p_value)
    };
    let ((early, _), (late, p_value)) = (scores(4), scores(9));
    assert_eq!((&early[..], late[8].1), (&late[..4], p_value));
}

#[test]
fn one_game_alone_makes_no_review() {
    for game in games_of(HELPED) {
        let input = Input::text(game.replace("1560", "1400"));
        let player = screen(&STOCKFISH, input, HELPED, |_| ());
        assert!(player.findings.level < Level::Review, "{player:?}");
    }
}

#[test]
fn help_in_some_games_is_traced_to_them() {
    let (host, mut longest) = ("Oak, Omar", games_of(HELPED));
    longest.retain(|game| !game.contains(host));
    longest.sort_by_key(|game| std::cmp::Reverse(game.len()));
    let borrowed = longest[..3].iter().map(|game| {
        let renamed = game.replace(HELPED, host).replace("1560", "1600");
        renamed.replace("[Round \"", "[Round \"1")
    });
    let others = games_of(host).into_iter().filter(|game| !game.contains(HELPED));
    let found = plain(&STOCKFISH, &borrowed.chain(others).collect::<String>(), host);
    assert!(found.key_games.iter().take(2).all(|game| game.index <= 3), "{found:?}");
    assert!(found.key_moves[..5].iter().all(|key| key.index <= 3), "{found:?}");
    assert!(found.key_games[0].score_without < found.findings.score.unwrap());
}

#[test]
fn play_far_above_a_rating_adds_to_the_score_and_play_below_it_does_not() {
    let [right, low, absurd, high] = ["1900", "1700", "1200", "2700"]
        .map(|tag| plain(&QUICK, &honest_rated(tag), HONEST).findings);
    let sides = [&right, &absurd, &high].map(|own| own.against_rating.unwrap().side);
    assert_eq!(sides, [GapSide::Near, GapSide::Above, GapSide::Below]);
    assert!([&right, &low, &high].iter().all(|own| own.level == Level::Ordinary));
    assert!(absurd.score > right.score);
    assert!((high.score.unwrap() - high.unlike_a_person.unwrap().score).abs() < 0.01);
    assert_eq!(absurd.unlike_a_person.unwrap().score, right.unlike_a_person.unwrap().score);
}

#[test]
fn unrated_and_provisional_players_are_screened_as_of_any_rating() {
    let unrated = plain(&QUICK, &honest_rated("?"), HONEST).findings;
    assert!(unrated.against_rating.is_none() && unrated.level == Level::Ordinary);
    assert_eq!(unrated.p_value, Some(unrated.unlike_a_person.unwrap().p_value));
    for tag in ["1400?", "1400P12", "(1400)"] {
        let provisional = plain(&QUICK, &honest_rated(tag), HONEST).findings;
        let any_rating = provisional.unlike_a_person.unwrap();
        assert_eq!((Some(any_rating.score), provisional.level), (unrated.score, unrated.level));
        assert!(provisional.p_value >= Some(any_rating.p_value), "{tag}");
        assert!(provisional.against_rating.unwrap().low > 0);
    }
    let settled = plain(&QUICK, &honest_rated("1400?").replacen("1400?", "1900", 1), HONEST);
    assert_eq!((settled.stated_rating, settled.findings.level), (Some(1900), Level::Ordinary));
    let helped = plain(&STOCKFISH, &games_of(HELPED).concat().replace("1560", "?"), HELPED);
    assert!(helped.findings.score > Some(1.0), "{helped:?}");
}

#[test]
fn a_mark_on_a_rating_never_strengthens_a_finding() {
    let p_values = |pgn: String| {
        let results = QUICK.screen(&store(&pgn), &with_history()).unwrap();
        let mut players = results.players;
        players.sort_by(|a, b| a.name.cmp(&b.name));
        let of_one = |player: Screening| {
            assert!(
                player.findings.unlike_a_person.map(|own| own.p_value) >= player.findings.p_value
            );
            let looks = player.history.unwrap().games.into_iter().map(|own| own.running_p_value);
            looks.chain([player.findings.p_value, player.after_move_20.p_value])
        };
        Vec::from_iter(players.into_iter().flat_map(of_one))
    };
    let retagged = |rounds: Range<usize>, change: i32, mark: &str| {
        let line = |line: &str| match line.split_once("Elo \"") {
            Some((tag, rest)) => {
                format!("{tag}Elo \"{}{mark}\"]\n", rest[..4].parse::<i32>().unwrap() + change)
            }
            None => format!("{line}\n"),
        };
        String::from_iter(String::from_iter(rounds.map(round)).lines().map(line))
    };
    // A mark on some games takes their tags out of the stated rating.
    for (first, change) in [(1, 0), (5, -300), (5, 300)] {
        let [plain, marked] = ["", "?"]
            .map(|mark| p_values(retagged(1..first, change, "") + &retagged(first..10, 0, mark)));
        assert!(plain.iter().zip(&marked).all(|(plain, marked)| marked >= plain), "{change}");
        assert!(plain.len() == marked.len() && plain != marked);
    }
}

#[test]
fn tags_that_say_nothing_new_change_no_figure() {
    let figures = |pgn: &str| {
        let player = screen(&QUICK, Input::text(pgn).pool(Pool::Fide), HONEST, |_| ());
        (evidence(&player), player.findings.level, player.estimate)
    };
    for (event, control) in [("Open", "5400+30"), ("Rapid", "900+10"), ("Blitz", "180+2")] {
        let games = games_of(HONEST).into_iter().map(|game| {
            let is_dropped =
                |line: &&str| line.starts_with("[Event ") || line.starts_with("[TimeC");
            let rest = Vec::from_iter(game.lines().filter(|line| !is_dropped(line)));
            format!("[Event \"Lakeside {event}\"]\n{}\n", rest.join("\n"))
        });
        let bare = String::from_iter(games);
        let tagged = |tag: &str| bare.replace("[Result ", &format!("{tag}\n[Result "));
        let timed = tagged(&format!("[TimeControl \"{control}\"]"));
        let clocks = (10..40).fold(timed.clone(), |pgn, number| {
            pgn.replace(
                &format!(" {number}. "),
                &format!(" {{[%clk 0:00:{}]}} {number}. ", 60 - number),
            )
        });
        let titled = tagged("[WhiteTitle \"GM\"]\n[BlackTitle \"GM\"]");
        let reworded = bare.replace("Lakeside", "31st International Masters");
        for pgn in [timed, clocks, titled, reworded] {
            assert!(pgn != bare && figures(&pgn) == figures(&bare), "{}", &pgn[..400]);
        }
    }
}

#[test]
fn online_a_time_control_and_clocks_leave_the_rating_and_the_level() {
    let games = games_of(HONEST).into_iter().map(|game| {
        game.replace("Simulated classical round-robin", "Rated game").replace("Over the board", "?")
    });
    let bare = String::from_iter(games);
    let kinds = [(Speed::Blitz, 180, 2), (Speed::Rapid, 900, 10), (Speed::Classical, 2700, 45)];
    for (pool, (speed, base, increment)) in
        [Pool::Lichess, Pool::ChessCom].into_iter().flat_map(|pool| kinds.map(|kind| (pool, kind)))
    {
        let control = format!("[TimeControl \"{base}+{increment}\"]\n[Result ");
        let timed = (2..100).fold(bare.replace("[Result ", &control), |pgn, number: u32| {
            let left = base * 20 / (20 + number * number / 15);
            let clock = format!("{{[%clk 0:{:02}:{:02}]}}", left / 60, left % 60);
            pgn.replace(&format!(" {number}. "), &format!(" {clock} {number}. "))
        });
        let input = |pgn: &str| Input::text(pgn).pool(pool).speed(speed);
        let [before, after] = [&bare, &timed].map(|pgn| screen(&QUICK, input(pgn), HONEST, |_| ()));
        assert_eq!(
            (before.estimate, before.findings.level),
            (after.estimate, after.findings.level)
        );
        let [before, after] = [&bare, &timed].map(|pgn| {
            let rated = STOCKFISH.rate(&store_of(input(pgn)), &only(HONEST)).unwrap();
            rated.players[0].estimate.unwrap().rating
        });
        assert_eq!(before, after, "{pool} {speed}");
    }
}

#[test]
fn preparation_counts_for_nothing() {
    let (folder, games) = (Folder::new(), games_of(HELPED));
    let quick =
        |set: &dyn Fn(&mut Options)| screen(&QUICK, Input::text(games.concat()), HELPED, set);
    let with_book = |pgn: &str| {
        quick(&|options| options.add_book(&folder.write("book", pgn), &Input::text("")).unwrap())
    };
    let (whole, later) = (quick(&|_| ()), quick(&|options| options.screen.from_move = 21));
    assert!(later.findings.moves < whole.findings.moves);
    assert_eq!(later.findings.score, whole.after_move_20.score);
    let searched = helped(|options| options.screen.from_move = 21).key_moves;
    assert!(!searched.is_empty() && searched.iter().all(|key| key.ply > 40));

    let known = with_book(EVENT);
    assert_eq!((known.findings.moves, known.findings.level), (0, Level::TooFewMoves));
    assert!(known.key_moves.is_empty());

    // A whole game as a side line of another.
    let (moves, _) = games[0].split("\n\n").nth(1).unwrap().rsplit_once([' ', '\n']).unwrap();
    let partly = with_book(&format!("1. h4 ({moves}) 1... h5 *"));
    assert_eq!(evidence(&partly), evidence(&plain(&QUICK, &games[1..].concat(), HELPED)));
    assert_ne!(evidence(&partly), evidence(&whole));
}

#[test]
fn a_bad_book_is_named_with_its_fault() {
    let folder = Folder::new();
    let add = |path: PathBuf| all().add_book(&path, &Input::text(""));
    assert_fails(add(folder.write("book.BIN", "no book at all")), "not a whole Polyglot book");
    assert_fails(add(folder.write("book.pgn", "no book at all")), "a book is PGN");
    assert_fails(add("missing.bin".into()), "cannot use the book missing.bin");
}

#[test]
fn a_line_played_again_counts_once() {
    let game = games_of(HELPED).into_iter().max_by_key(String::len).unwrap();
    let on = |day| game.replace("????.??.??", &format!("2025.{day:02}.01"));
    let [once, often] =
        [1, 12].map(|months| plain(&QUICK, &(1..=months).map(on).collect::<String>(), HELPED));
    assert!(often.games == 12 && once.findings.score.is_some());
    assert_eq!(evidence(&once), evidence(&often));
}

#[test]
fn a_decided_game_adds_no_moves() {
    let pgn = r#"[White "A"] [Black "B"] [FEN "4k3/8/8/8/8/8/PPP5/RQ2K3 w - - 0 40"]
                 40. a4 Ke7 41. a5 Ke6 42. b4 Ke5 43. c3 Ke6 44. Kd2 Ke5 45. a6 Kd6 1-0"#;
    assert!(
        [&QUICK, &STOCKFISH].iter().all(|analyst| plain(analyst, pgn, "A").findings.moves == 0)
    );
}

#[test]
fn each_effort_says_what_it_did() {
    let efforts = [Effort::Quick, Effort::Standard, Effort::Deep];
    let [quick, standard, deep] = efforts.map(|own| helped(|options| options.screen.effort = own));
    assert_eq!([quick.effort, standard.effort, deep.effort], efforts);
    assert_eq!(quick, plain(&QUICK, &games_of(HELPED).concat(), HELPED));
    assert!(quick.observed.is_none() && quick.findings.score < standard.findings.score);
    assert_eq!(deep.findings, standard.findings);
    assert!(quick.key_moves.is_empty() && quick.breakdown.is_empty());

    let said = |analyst: &Analyst| {
        let results = analyst.screen(&store(&games_of(HONEST).concat()), &only(HONEST)).unwrap();
        (results.players[0].help_at_most, written(&results, Format::Table))
    };
    let (with, without) = (said(&STOCKFISH), said(&QUICK));
    assert!(with.0 < without.0 && with.1.contains("moves rule out help on more than"), "{with:?}");
    assert!(without.1.contains("Without an engine's search, these"), "{without:?}");
}

#[test]
fn there_is_no_level_where_false_alarms_were_not_measured() {
    let reason = |input: Input| {
        let findings = screen(&QUICK, input, HONEST, |_| ()).findings;
        assert!(findings.score.is_some());
        assert_eq!(findings.level == Level::NotMeasured, findings.not_measured.is_some());
        findings.not_measured
    };
    let games = |rating, pool, speed| Input::text(honest_rated(rating)).pool(pool).speed(speed);
    assert_eq!(reason(games("2850", Pool::Fide, Speed::Classical)), None);
    assert_eq!(reason(games("1900", Pool::Lichess, Speed::Blitz)), None);
    assert_eq!(reason(games("1900", Pool::ChessCom, Speed::Blitz)), None);
    assert_eq!(reason(games("3300", Pool::Fide, Speed::Classical)), Some(Unmeasured::Rating));
    let bullet = Some(Unmeasured::Speed(Speed::Bullet));
    assert_eq!(reason(games("1900", Pool::Fide, Speed::Bullet)), bullet);
    assert_eq!(reason(games("1900", Pool::Lichess, Speed::Bullet)), None);
    assert_eq!(reason(games("1900", Pool::ChessCom, Speed::Bullet)), bullet);
}
