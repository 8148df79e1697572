//! A chess server's casebook.

use jiff::{SignedDuration, Timestamp};
use kempelen::{
    case::{Act, Status},
    site::{PostedGame, Reception, Role, Signal, Site},
    write_evidence,
};
use serde_json::json;

use crate::{
    behaviour::{SUBJECT, even_games},
    case::signed,
    *,
};

const HOST: &str = "Oak, Omar";

impl Folder {
    fn site(&self) -> Site {
        Site::open(&self.path("book")).unwrap()
    }
}

/// With the IDs `g1`, `g2` and so on.
fn numbered(games: &[String]) -> Vec<String> {
    let with_id = |(game, number)| format!("[GameId \"g{number}\"]\n{game}");
    games.iter().zip(1..).map(with_id).collect()
}

fn post(site: &Site, games: &[String]) -> Vec<Reception> {
    site.post_pgn(&games.concat(), "backend").unwrap().iter().map(|own| own.status).collect()
}

fn weigh(site: &Site, analyst: &Analyst) {
    while site.weigh(analyst).unwrap() > 0 {}
}

fn signal(site: &Site, signal: Value) -> kempelen::Result<()> {
    site.signal(&[serde_json::from_value::<Signal>(signal).unwrap()])
}

fn short_game() -> Value {
    json!({
        "id": "g1", "white": {"name": "ann", "rating": 420}, "black": {"name": "Ann"}, "result": "0-1",
        "moves": ["f2f3", "e5", "g4", "d6"], "clocks": [600, 599.5, 590, 581], "time_control": "600+0",
    })
}

#[test]
fn a_game_counts_once_however_often_it_comes_and_a_correction_takes_its_place() {
    let (folder, games) = (Folder::new(), numbered(&games_of(HELPED)));
    let site = folder.site();
    assert_eq!(post(&site, &games[..3]), [Reception::New; 3]);
    weigh(&site, &QUICK);
    let before = site.standing(HELPED).unwrap();
    assert_eq!(post(&site, &games[..3]), [Reception::Known; 3]);
    weigh(&site, &QUICK);
    assert_eq!((site.standing(HELPED).unwrap(), before.games), (before.clone(), 3));

    assert_eq!(post(&site, &[games[0].replace(HELPED, "turk")]), [Reception::Corrected]);
    weigh(&site, &QUICK);
    let games = [HELPED, "turk"].map(|name| folder.site().standing(name).unwrap().screened);
    assert_eq!((games, site.counts().unwrap().games), ([vec![2, 3], vec![1]], 3));
}

#[test]
fn a_correction_can_be_taken_back_and_leaves_no_wrong_name() {
    let (folder, right) = (Folder::new(), numbered(&games_of(HELPED)).remove(0));
    let (site, wrong) = (folder.site(), right.replace(HELPED, "wrong_kid"));
    let posted = post(&site, &[right.clone(), wrong, right]);
    assert_eq!(posted, [Reception::New, Reception::Corrected, Reception::Corrected]);
    assert_eq!(site.erase("wrong_kid").unwrap(), 0);
    assert!(!folder.text("book").contains("wrong_kid"));
    weigh(&site, &QUICK);
    assert_eq!(site.standing(HELPED).unwrap().screened, [1]);
}

#[test]
fn a_level_rests_on_the_games_that_were_played_last_in_whatever_order_they_came() {
    let (folder, game) = (Folder::new(), cut(&games_of(HELPED)[0], 8, "1-0"));
    let dated = |year: u16| game.replace("????.??.??", &format!("{year}.01.01"));
    let site = folder.site();
    post(&site, &numbered(&Vec::from_iter((1980..2022).rev().map(dated))));
    weigh(&site, &QUICK);
    assert_eq!(site.standing(HELPED).unwrap().screened, Vec::from_iter((1..=40).rev()));
}

#[test]
fn a_case_on_an_old_flag_tests_only_games_that_come_after_its_opening() {
    let (folder, mut games) = (Folder::new(), even_games(5));
    games.extend(event_games().iter().zip(2026..).map(|(game, year)| {
        let white = game.split("[White \"").nth(1).unwrap().split('"').next().unwrap();
        cut(game, 12, "1-0").replace(white, SUBJECT).replace("????.??.??", &format!("{year}.01.01"))
    }));
    let (site, games) = (folder.site(), numbered(&games));
    for part in [&games[..5], &games[5..]] {
        post(&site, part);
        weigh(&site, &QUICK);
    }
    let standing = site.standing(SUBJECT).unwrap();
    assert!(standing.in_queue && standing.screened.contains(&1), "{standing:?}");
    let case = site.open_case(&QUICK, SUBJECT, signed("")).unwrap();
    assert_eq!(case.follow_up.unwrap().games, [0; 0]);
}

#[test]
fn a_game_in_json_keeps_exact_names_low_ratings_and_clocks() {
    let folder = Folder::new();
    let post = |game| {
        let game = serde_json::from_value::<PostedGame>(game).unwrap();
        folder.site().post(&[game], "backend").unwrap().remove(0)
    };
    assert_eq!(post(short_game()).status, Reception::New);
    let loaded = folder.book().load(&Scope::default(), &()).unwrap();
    let game = &loaded.games()[0];
    assert_eq!((game.players.white.rating, loaded.players().len()), (Some(420), 2));
    assert!(game.to_pgn().contains("0:09:59.5"), "{}", game.to_pgn());

    for (field, value, cause) in [
        ("result", json!("*"), "in progress"),
        ("moves", json!(["f3", "e5", "g4", "Qh5"]), "Qh5"),
        ("moves", json!(["f3", "e5", "g4 {", "Qh4"]), "a move cannot be read"),
        ("clocks", json!([600]), "after each move"),
        ("started_at", json!("yesterday"), "started_at"),
        ("black", json!({"name": "ann"}), "both sides"),
        ("signals", json!([{"kind": "tab-switch", "ply": 5}]), "ply 5"),
    ] {
        let mut game = short_game();
        game[field] = value;
        let receipt = post(game);
        assert_eq!((&receipt.id, receipt.refused_id.as_deref()), (&None, Some("g1")));
        assert!(receipt.reason.as_ref().is_some_and(|own| own.contains(cause)), "{receipt:?}");
    }
    let mut marked = short_game();
    marked["signals"] = json!([{"kind": "tab-switch", "ply": 3}]);
    assert_eq!(post(marked).status, Reception::Known);
    let signals =
        "SELECT count(*) FROM signal JOIN account ON account = account.id WHERE name = 'ann'";
    assert_eq!(folder.database().query_row(signals, [], |row| row.get::<_, i64>(0)).unwrap(), 1);
}

#[test]
fn a_games_own_moves_have_no_part_in_when_it_is_judged() {
    let order = |last: &str| {
        let (folder, mut games) = (Folder::new(), games_of(HOST));
        games.retain(|game| !game.contains(HELPED));
        let pairing = games[7].split("\n\n").next().unwrap().replace("1/2-1/2", "1-0");
        games[7] = format!("{}\n\n{last}\n\n", pairing.replace("0-1", "1-0"));
        let site = folder.site();
        assert_eq!(post(&site, &numbered(&games)), [Reception::New; 8]);
        weigh(&site, &STOCKFISH);
        let waiting = site.waiting_games(16).unwrap().concat();
        Vec::from_iter(waiting.lines().filter(|own| own.contains("GameId")).map(String::from))
    };
    let moves = |game: &String| cut(game, 20, "1-0").split("\n\n").nth(1).unwrap().to_owned();
    let [first, second] = [0, 1].map(|place| order(&moves(&games_of(HELPED)[place])));
    assert_eq!((first.len(), first), (8, second));
}

#[test]
fn a_report_brings_the_judge_and_a_flag_goes_to_a_decision() {
    let (folder, games) = (Folder::new(), numbered(&even_games(6)));
    let site = folder.site();
    site.prepare(&STOCKFISH).unwrap();
    post(&site, &games[..3]);
    weigh(&site, &STOCKFISH);
    signal(&site, json!({"account": SUBJECT, "kind": "report", "game_id": "g1"})).unwrap();
    post(&site, &games[3..]);
    weigh(&site, &STOCKFISH);
    for _ in 0..5 {
        assert_eq!(site.judge(&STOCKFISH, 1).unwrap().0, 1);
    }
    // The reported game was chosen for its moves.
    let [flagged] = &site.queue(0, 10).unwrap()[..] else { panic!("one account is flagged") };
    assert_eq!((&*flagged.account, &flagged.screened[..]), (SUBJECT, &[2, 3, 4, 5, 6][..]));
    assert_eq!(site.changes(flagged.cursor - 1, 10).unwrap(), std::slice::from_ref(flagged));

    // The kept answers give the same finding again.
    let case = site.open_case(&STOCKFISH, SUBJECT, signed("")).unwrap();
    assert!((case.finding.score.unwrap() - flagged.score.unwrap()).abs() < 0.1, "{case:?}");
    let sides = site.game_moves(&STOCKFISH, "g2").unwrap().sides;
    assert!(sides.iter().all(|own| own.judged == (own.account == SUBJECT) && own.moves.len() > 5));

    site.add_to_case(&STOCKFISH, SUBJECT, Act::Decision(Status::Cleared), signed("No.")).unwrap();
    assert_eq!(site.queue(0, 10).unwrap(), []);
    assert_eq!(site.changes(flagged.cursor, 10).unwrap().len(), 1);
    let (labels, rows) = (site.labels().unwrap(), site.concordance().unwrap());
    assert_eq!(
        (&*labels[0].decision, &rows[0].level, rows[0].cleared),
        ("cleared", &flagged.level, 1)
    );
}

#[test]
fn analyses_from_other_machines_count_without_engine_time() {
    let (folder, games) = (Folder::new(), numbered(&games_of(HELPED)));
    let site = folder.site();
    post(&site, &games[..1]);
    weigh(&site, &STOCKFISH);
    let (shard, waiting) = (folder.path("shard.parquet"), site.waiting_games(10).unwrap().concat());
    write_evidence(&STOCKFISH, &Input::text(waiting), &shard, None).unwrap();
    assert_fails(folder.book().add(Input::shards([&shard])), "only through the API");
    assert_eq!(site.add_evidence(&[shard]).unwrap(), 2);
    assert_eq!(site.judge(&STOCKFISH, 0).unwrap().0, 2);
    assert_eq!(site.standing(HELPED).unwrap().screened, [1]);
    assert!(site.waiting_games(10).unwrap().is_empty());
}

#[test]
fn signals_are_shown_and_change_no_level() {
    let (folder, games) = (Folder::new(), numbered(&games_of(HELPED)));
    let site = folder.site();
    post(&site, &games[..4]);
    weigh(&site, &QUICK);
    let before = site.standing(HELPED).unwrap();
    let sides = site.game_moves(&QUICK, "g1").unwrap().sides;
    let ply = sides.iter().find(|own| own.account == HELPED).unwrap().moves[0].ply;
    let on = |ply| json!({"account": HELPED, "kind": "tab-switch", "game_id": "g1", "ply": ply});
    signal(&site, on(ply)).unwrap();
    assert_fails(signal(&site, on(ply + 1)), "not the account's");
    assert_fails(signal(&site, json!({"account": "nobody", "kind": "report"})), "no such account");
    weigh(&site, &QUICK);
    assert_eq!(site.standing(HELPED).unwrap(), before);
    let page = serde_json::to_string(&site.page(&QUICK, HELPED).unwrap()).unwrap();
    assert!(page.contains("tab-switch"));
}

#[test]
fn old_games_expire_and_free_their_room_unless_a_case_needs_them() {
    let folder = Folder::new();
    let site = folder.site();
    post(&site, &numbered(&event_games()));
    weigh(&site, &QUICK);
    site.open_case(&QUICK, HELPED, signed("")).unwrap();
    let after = |days: i64| {
        let gone = site.expire(Some(30), Timestamp::now() + SignedDuration::from_hours(24 * days));
        weigh(&site, &QUICK);
        (gone.unwrap(), site.counts().unwrap().bytes)
    };
    let (early, late) = (after(29), after(31));
    assert!((early.0, late.0) == (0, 36) && late.1 < early.1, "{early:?} {late:?}");
    let [helped, host] = [HELPED, HOST].map(|name| site.standing(name).unwrap());
    let summary = host.expired.unwrap();
    assert_eq!((helped.games, host.games, summary.games, &*summary.level), (9, 1, 8, "ordinary"));

    site.add_to_case(&QUICK, HELPED, Act::Decision(Status::Sanctioned), signed("Yes.")).unwrap();
    site.visit_unsanctioned(|game| panic!("game {} has a sanctioned player", game.index)).unwrap();
    assert_eq!((after(31).0, site.counts().unwrap().games), (9, 0));
    assert!(site.frozen_case_file(&site.case(&QUICK, HELPED).unwrap()).unwrap().contains(HELPED));
}

#[test]
fn an_erased_account_leaves_no_trace_and_its_games_do_not_bring_it_back() {
    let (folder, games) = (Folder::new(), numbered(&games_of(HELPED)));
    let site = folder.site();
    post(&site, &games[..4]);
    weigh(&site, &QUICK);
    site.open_case(&QUICK, HELPED, signed("Turk is suspect.")).unwrap();
    assert_eq!(site.erase(HELPED).unwrap(), 4);
    assert_eq!(post(&site, &games[..4]), [Reception::Known; 4]);
    assert_eq!(post(&site, &[games[0].replace(", ", " ")]), [Reception::Refused]);
    assert_fails(site.standing(HELPED), "no such account");
    assert_eq!(site.counts().unwrap().games, 4);
    for file in fs::read_dir(folder.path("")).unwrap() {
        assert!(!folder.text(file.unwrap().file_name().to_str().unwrap()).contains("Turk"));
    }
}

#[test]
fn a_token_is_stored_as_a_hash_and_can_be_revoked() {
    let folder = Folder::new();
    let secret = folder.site().add_token("Cleo", Role::Moderator).unwrap();
    assert!(!folder.text("book").contains(&secret[9..30]));
    let site = folder.site();
    assert_eq!(site.token(&secret).unwrap().unwrap().role, Role::Moderator);
    assert_fails(site.add_token("Cleo", Role::Admin), "already");
    folder.site().revoke_token("Cleo").unwrap();
    assert_eq!(site.token(&secret).unwrap(), None);
    assert_ne!(site.add_token("Cleo", Role::Admin).unwrap(), secret);
}
