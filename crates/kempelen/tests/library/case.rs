//! From a flag to a decision.

use kempelen::{
    Chosen, Level,
    case::{Act, Case, Letter, Signed, Status},
    screen::FollowUpOutcome,
    store::Part,
};

use crate::*;

const HOST: &str = "Oak, Omar";

pub fn signed(text: &str) -> Signed {
    Signed::new("C. Clerk", text).unwrap()
}

fn helped_games(rounds: std::ops::Range<usize>) -> Input {
    Input::text(games_of(HELPED)[rounds].concat())
}

/// An honest player's games, as if the helped one had played them later.
fn honest_games() -> Input {
    let games = games_of(HOST).into_iter().filter(|game| !game.contains(HELPED));
    Input::text(String::from_iter(games).replace(HOST, HELPED).replace("[Round \"", "[Round \"1"))
}

fn flagged(folder: &Folder) -> (Store, Case) {
    let mut book = folder.book();
    book.add(helped_games(0..4)).unwrap();
    let case = STOCKFISH.open_case(&mut book, HELPED, Chosen::All, signed("")).unwrap();
    assert!(case.finding.p_value < Some(Level::WATCH), "{case:?}");
    (book, case)
}

fn outcome(book: &Store) -> Option<(FollowUpOutcome, Vec<usize>)> {
    let own = STOCKFISH.follow_case(book, book.case(HELPED).unwrap()).unwrap().follow_up?;
    Some((own.outcome, own.games))
}

#[test]
fn later_games_confirm_a_finding_which_stays_as_it_stood() {
    let folder = Folder::new();
    let (mut book, case) = flagged(&folder);
    let page = book.frozen_case_file(&case).unwrap();
    assert_eq!(outcome(&book), Some((FollowUpOutcome::Undecided, vec![])));
    assert!(page.contains("<script>") && page.contains(HELPED));

    book.add(helped_games(0..5)).unwrap();
    assert_eq!(outcome(&book), Some((FollowUpOutcome::Undecided, vec![5])));
    book.add(helped_games(5..9)).unwrap();
    assert_eq!(outcome(&book).unwrap().0, FollowUpOutcome::Confirmed);
    assert!(
        written(&STOCKFISH.screen(&book, &only(HELPED)).unwrap(), Format::Table)
            .contains("is confirmed")
    );

    let letter = |book: &Store| {
        let case = STOCKFISH.follow_case(book, book.case(HELPED).unwrap()).unwrap();
        case.letter(&Letter::new("Clerk", "", "").unwrap())
    };
    assert!(letter(&book).contains("Game 5, round 5 (a later game)"));
    book.drop_games(Part { numbers: &[6], events: &[] }).unwrap();
    assert!(letter(&book).contains("dropped 1 game"));
    book.undo().unwrap();
    let weaker = written(&QUICK.screen(&book, &only(HELPED)).unwrap(), Format::Table);
    assert!(weaker.contains("not tested") && !weaker.contains("no action"), "{weaker}");

    // Neither a weaker screen nor a choice of games gives another outcome.
    let quick = json(QUICK.screen(&book, &only(HELPED)));
    assert!(
        quick["players"][0]["case"]["follow_up"].is_null()
            && notes(&quick).contains("They flag Turk")
    );
    let mut latest = only(HELPED);
    latest.scope.filter.max = Some(2);
    assert!(json(STOCKFISH.screen(&book, &latest))["players"][0]["case"]["follow_up"].is_null());

    book.merge(HELPED, "Turk, Max").unwrap();
    let now = book.case("Turk, Max").unwrap();
    assert_eq!((&now.finding, book.frozen_case_file(&now).unwrap()), (&case.finding, page));
}

#[test]
fn a_cleared_player_returns_to_the_list_only_on_new_evidence() {
    let folder = Folder::new();
    let (mut book, _) = flagged(&folder);
    book.add(honest_games()).unwrap();
    assert_eq!(outcome(&book).unwrap().0, FollowUpOutcome::NotRepeated);
    book.undo().unwrap();

    let is_listed = |book: &Store| {
        let player = STOCKFISH.screen(book, &only(HELPED)).unwrap().players.remove(0);
        assert!(player.findings.level.is_flagged());
        player.is_listed()
    };
    assert!(is_listed(&book));
    book.add_to_case(HELPED, Act::Decision(Status::Cleared), signed("It was preparation."))
        .unwrap();
    assert!(!is_listed(&book));
    assert!(
        written(&STOCKFISH.screen(&book, &only(HELPED)).unwrap(), Format::Table)
            .contains("Cleared, with no new")
    );
    book.add(helped_games(4..9)).unwrap();
    assert!(is_listed(&book));
}

#[test]
fn a_game_from_before_the_finding_is_no_later_game() {
    let (folder, games) = (Folder::new(), games_of(HELPED));
    let on = |place: usize, date| Input::text(games[place].replace("????.??.??", date));
    let mut book = folder.book();
    book.add(on(0, "2026.03.10")).unwrap();
    book.add(on(4, "2962.03.03")).unwrap();
    QUICK.open_case(&mut book, HELPED, Chosen::AfterComplaint, signed("")).unwrap();
    for (place, date) in [(1, "2026.03.09"), (2, "2026.03.10"), (3, "2026.04.??")] {
        book.add(on(place, date)).unwrap();
    }
    let case = QUICK.follow_case(&book, book.case(HELPED).unwrap()).unwrap();
    assert!(case.follow_up_sentence().unwrap().contains("2 games from before the case"));
    assert_eq!(case.follow_up.unwrap().games, [4, 5]);
}

#[test]
fn an_earlier_case_can_be_appealed_while_a_later_one_is_open() {
    let folder = Folder::new();
    let mut book = folder.book();
    book.add(Input::text(round(1))).unwrap();
    let first = QUICK.open_case(&mut book, HELPED, Chosen::All, signed("")).unwrap();
    book.add_to_case(HELPED, Act::Decision(Status::Sanctioned), signed("Yes")).unwrap();
    book.add(Input::text(round(2))).unwrap();
    QUICK.open_case(&mut book, HELPED, Chosen::All, signed("")).unwrap();
    let handle = format!("case:{}", first.id);
    assert_fails(book.add_to_case(HELPED, Act::Appeal, signed("No")), &handle);
    assert_eq!(
        book.add_to_case(&handle, Act::Appeal, signed("No")).unwrap().finding,
        first.finding
    );
    assert_fails(book.add_to_case(HELPED, Act::Decision(Status::Cleared), signed("So")), &handle);
    book.add_to_case(&handle, Act::Decision(Status::Cleared), signed("So")).unwrap();
    let statuses = book.cases().unwrap().into_iter().map(|own| own.status);
    assert_eq!(Vec::from_iter(statuses), [Status::Cleared, Status::Open]);
}

#[test]
fn each_step_has_its_author_and_its_place() {
    let folder = Folder::new();
    let mut book = folder.book();
    book.add(Input::text(round(1))).unwrap();
    assert_fails(book.add_to_case(HELPED, Act::Note, signed("x")), "no case on");
    assert_fails(Signed::new(" ", "x"), "author");
    let open = |book: &mut Store| QUICK.open_case(book, HELPED, Chosen::All, signed(""));
    open(&mut book).unwrap();
    assert_fails(open(&mut book), "not decided yet");
    assert_fails(book.add_to_case(HELPED, Act::Appeal, signed("x")), "nothing was decided");
    assert_fails(
        book.add_to_case(HELPED, Act::Decision(Status::Sanctioned), signed(" ")),
        "reasons",
    );

    let mut take = |act| {
        let case = book.add_to_case(HELPED, act, signed("One.\r\nTwo.\u{1b}")).unwrap();
        (case.status, case.under_appeal)
    };
    assert_eq!(take(Act::Reply), (Status::Open, false));
    assert_eq!(take(Act::Decision(Status::Sanctioned)), (Status::Sanctioned, false));
    assert_eq!(take(Act::Appeal), (Status::Sanctioned, true));
    assert_eq!(take(Act::Decision(Status::Cleared)), (Status::Cleared, false));
    assert_eq!(undo(&mut book).unwrap(), "the decision (cleared) in a case, by C. Clerk");
    let case = json(folder.book().case(HELPED))["case"].clone();
    let steps = list(&case, "steps");
    assert!(case["under_appeal"] == true && steps[2]["status"] == "sanctioned");
    assert!(
        steps[1]["text"] == "One.\nTwo.\u{fffd}"
            && steps[1]["time"].as_str().unwrap().ends_with('Z')
    );
}

#[test]
fn a_letter_is_plain_text_about_one_player() {
    let (folder, name) = (Folder::new(), "<script>alert(1)</script> & Co");
    let games = games_of(HELPED)[..2].concat().replace(HELPED, name);
    let mut book = folder.book();
    book.add(Input::text(
        games.replacen("[Round", "[Link \"javascript://x/1\"]\n[Round", 1)
            + "[Link \"https://a.example/g/7\"]"
            + &games_of(HELPED)[2].replace(HELPED, name),
    ))
    .unwrap();
    let case = QUICK.open_case(&mut book, name, Chosen::All, signed("A private remark")).unwrap();
    let letter = case.letter(&Letter::new("<b>Clerk</b>", "", "2027-03-01").unwrap());
    for part in [
        "&lt;script&gt;",
        "&lt;b&gt;Clerk",
        "by 2027-03-01",
        "href=\"https://a.example/g/7\"",
        &case.finding.sentences[0][..20],
    ] {
        assert!(letter.contains(part), "{part} {letter}");
    }
    let mut others = book.people().unwrap().into_iter().map(|own| own.name).chain([
        "<script".into(),
        "javascript".into(),
        "private".into(),
    ]);
    assert!(others.all(|other| !letter.contains(&other)));
}

#[test]
fn an_erasure_reaches_into_cases() {
    let (folder, games) = (Folder::new(), games_of(HELPED));
    let [own, other] =
        [true, false].map(|has| games.iter().find(|game| game.contains("Rowan") == has).unwrap());
    let side = if own.contains("[White \"Rowan") { "White" } else { "Black" };
    let mut book = folder.book();
    book.add(Input::text(format!(
        "[Link \"https://a.example/g/Zq81xT\"]\n[{side}FideId \"7654321\"]\n{own}{other}"
    )))
    .unwrap();
    for name in [HELPED, "Rowan, Rita"] {
        QUICK
            .open_case(&mut book, name, Chosen::All, signed("Rita Rowan complained, of board 3."))
            .unwrap();
    }
    assert!(
        ["Rowan", "Zq81xT", "7654321"].iter().all(|trace| book
            .frozen_case_file(&book.case(HELPED).unwrap())
            .unwrap()
            .contains(trace))
    );
    book.erase("Rowan, Rita").unwrap();
    assert!(
        ["Rowan", "Rita", "Zq81xT", "7654321"]
            .iter()
            .all(|trace| !folder.text("book").contains(trace))
    );
    let [case] = &book.cases().unwrap()[..] else { panic!("one case is left") };
    assert_eq!(case.steps[0].signed.text, "? ? complained, of board 3.");
    assert!(book.frozen_case_file(case).unwrap().contains(HELPED));

    book.erase(HELPED).unwrap();
    assert!(book.cases().unwrap().is_empty() && !folder.text("book").contains("Clerk"));
}

#[test]
fn all_players_are_ranked_by_their_likeness_to_one() {
    let (folder, games) = (Folder::new(), games_of(HELPED));
    let later = games[5..]
        .iter()
        .fold(EVENT.to_owned(), |all, game| all.replace(game, &game.replace(HELPED, "Newcomer")));
    let mut book = folder.book();
    book.add(Input::text(later)).unwrap();
    let pairs = QUICK.compare(&book, &only(HELPED)).unwrap().players;
    assert!(pairs.len() == 10 && pairs.iter().all(|pair| pair.first == HELPED));
    assert!(pairs.is_sorted_by(|a, b| a.likeness >= b.likeness));
    let both = Options { scope: Scope::players([HELPED, &pairs[0].second]), ..all() };
    assert_eq!(QUICK.compare(&book, &both).unwrap().players[0].likeness, pairs[0].likeness);
}
