//! Two officers' copies of one casebook.

use kempelen::{
    Chosen,
    case::{Act, Status},
    store::{Mark, Part},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{case::signed, *};

fn copies() -> ([Folder; 2], [Store; 2]) {
    let folders = [Folder::new(), Folder::new()];
    folders[0].book().add(Input::text(round(1))).unwrap();
    folders[1].write("book", folders[0].bytes("book"));
    let books = folders.each_ref().map(Folder::book);
    (folders, books)
}

/// Without the games' numbers, which are each copy's own.
fn contents(book: &Store) -> Vec<String> {
    let loaded = book.load(&Scope::default(), &()).unwrap();
    let cases = book.cases().unwrap().into_iter().flat_map(|case| {
        case.steps
            .into_iter()
            .map(move |step| format!("{} {} {:?}", case.name, step.act, step.signed))
    });
    let mut all = Vec::from_iter(loaded.games().iter().map(|game| game.to_pgn()).chain(cases));
    all.sort();
    all
}

#[test]
fn each_copy_gains_what_the_other_was_told() {
    let (folders, [mut one, mut other]) = copies();
    one.add(Input::text(round(2))).unwrap();
    QUICK.open_case(&mut one, HELPED, Chosen::All, signed("Mine")).unwrap();
    let list = folders[1].write("list.csv", "name,rating\n\"Alder, Ann\",1777\n");
    other.add(Input::text(round(3) + &round(2)).ratings(list)).unwrap();
    other.drop_games(Part { numbers: &[6], events: &[] }).unwrap();
    other.merge("Oak, Omar", "Oakley, Omar").unwrap();
    let case = QUICK.open_case(&mut other, HELPED, Chosen::All, signed("Theirs")).unwrap();
    other.add_to_case(HELPED, Act::Decision(Status::Referred), signed("To the panel")).unwrap();

    let (before, theirs) = (contents(&one), contents(&other));
    assert_eq!(one.join(&other).unwrap().games, 5);
    let (joined, cases) = (contents(&one), one.cases().unwrap());
    assert!(theirs.iter().all(|own| joined.contains(own)) && contents(&other) == theirs);
    assert_eq!((cases.len(), cases[0].status, cases[0].steps.len()), (1, Status::Referred, 3));
    assert_eq!(one.join(&other).unwrap().entries, 0);
    // The finding is the one that the decision rested on, with this copy's numbers of the games.
    assert_eq!(cases[0].finding.sentences, case.finding.sentences);
    assert!(
        cases[0]
            .finding
            .games
            .iter()
            .all(|own| cases[0].sides.iter().any(|side| side.0 == own.index))
    );

    // A join that was undone takes nothing from the other copy, and can be made again.
    one.undo().unwrap();
    assert_eq!(contents(&one), before);
    other.join(&one).unwrap();
    one.join(&other).unwrap();
    assert!(contents(&one) == joined && contents(&other) == joined);
    assert_eq!(other.case(HELPED).unwrap().steps.len(), 3);
    assert!(other.frozen_case_file(&case).unwrap().contains(HELPED));
    assert_fails(one.join(&folders[0].book()), "two casebooks");
}

#[test]
fn decisions_that_differ_are_named() {
    let (_folders, [mut one, mut other]) = copies();
    QUICK.open_case(&mut one, HELPED, Chosen::All, signed("")).unwrap();
    one.add_to_case(HELPED, Act::Decision(Status::Referred), signed("To the panel")).unwrap();
    assert!(other.join(&one).unwrap().conflicts.is_empty());
    one.add_to_case(HELPED, Act::Decision(Status::Cleared), signed("No")).unwrap();
    other.add_to_case(HELPED, Act::Decision(Status::Sanctioned), signed("Yes")).unwrap();
    assert!(
        one.join(&other).unwrap().conflicts[0].contains("cleared here and sanctioned in the other")
    );
}

#[test]
fn a_join_brings_back_no_erased_name() {
    let (folders, [mut one, mut other]) = copies();
    other.add(Input::text(round(2))).unwrap();
    one.erase("Rowan, Rita").unwrap();
    assert_fails(one.join(&other), "of the other copy was erased from only one");
    assert_fails(other.join(&one), "of this copy was erased from only one");
    other.erase("Rowan, Rita").unwrap();
    assert_eq!(one.join(&other).unwrap().games, 5);
    assert!(!folders[0].text("book").contains("Rowan") && contents(&one) == contents(&other));
}

#[test]
fn after_any_histories_two_copies_agree_once_each_has_joined_the_other() {
    let games = event_games();
    for seed in 0..12 {
        let (rng, (_folders, mut books)) = (&mut StdRng::seed_from_u64(seed), copies());
        for step in 0..10 {
            let side = rng.random_range(0..2);
            let [book, other] = books.get_disjoint_mut([side, 1 - side]).unwrap();
            let name = book.people().unwrap().pop().map(|own| own.name).unwrap_or_default();
            // Some of these are refused, which must change nothing either.
            let _ = match rng.random_range(0..7) {
                0 | 1 => {
                    book.add(Input::text(games[rng.random_range(0..20)..][..3].concat())).map(drop)
                }
                2 => book
                    .drop_games(Part { numbers: &[rng.random_range(2..6)], events: &[] })
                    .map(drop),
                3 if side == 0 => {
                    book.mark(&name, Mark { rating: Some(1000 + step), junior: None })
                }
                4 if book.log().unwrap().len() > 1 && book.latest().unwrap()[0].id > 1 => {
                    book.undo().map(drop)
                }
                5 => book.withdraw(&[rng.random_range(2..8)]).map(drop),
                _ => book.join(other).map(drop),
            };
        }
        let [one, other] = &mut books;
        one.join(other).unwrap();
        other.join(one).unwrap();
        assert!(contents(one) == contents(other), "{seed}: {:#?} {:#?}", one.log(), other.log());
    }
}
