mod common;
mod stand_in;

use std::fs;

use common::*;
use stand_in::Mishap;

const PASTED: &str = "https://lichess.org/broadcast/fen-open/round-1/Round1of";
const FIRST: &str = "lichess:round/Round1of";

fn relayed(number: usize, round: &str, id: usize) -> Played {
    let address = format!("https://lichess.org/broadcast/fen-open/round/{round}/Game{id:04}");
    played(number, "2024.01.05").tag("GameURL", &address)
}

/// Two tournaments of two rounds, of which the first rounds have a game each.
fn large_open() -> Bench {
    let bench = Bench::with(FIRST, &[relayed(1, "Round1of", 1)]);
    bench.set("lichess:round/Round1lo", &[relayed(2, "Round1lo", 2)]);
    bench.site.set_group(&[
        ("TopBoard", &["Round1of", "Round2of"]),
        ("LowBoard", &["Round1lo", "Round2lo"]),
    ]);
    bench
}

#[test]
fn a_rounds_address_leads_to_later_rounds() {
    let bench = Bench::with(FIRST, &[relayed(1, "Round1of", 1)]);
    bench.site.set_group(&[("TopBoard", &["Round1of", "Round2of"])]);
    assert_eq!(bench.fetch(PASTED).total, 1);
    bench.set("lichess:round/Round2of", &[relayed(2, "Round2of", 2)]);
    let fetched = bench.fetch(PASTED);
    assert_eq!((fetched.new, fetched.updated, bench.numbers()), (1, 0, vec![1, 2]));
    assert_eq!(bench.paths(), ["/api/broadcast/-/-/Round1of", "/api/broadcast/TopBoard.pgn"]);
}

#[test]
fn any_round_or_tournament_leads_to_the_whole_group() {
    for source in [PASTED, "lichess:broadcast/Round2lo", "lichess.org/broadcast/fen/LowBoard"] {
        let bench = large_open();
        let fetched = bench.fetch(source);
        let parts = Vec::from_iter(fetched.tournaments.iter().map(|it| it.source.to_string()));
        assert_eq!(parts, ["lichess:section/TopBoard", "lichess:section/LowBoard"]);
        assert_eq!((bench.numbers(), fetched.missing), (vec![1, 2], vec![]), "{source}");
    }
    let message = large_open().failure("lichess.org/broadcast/fen/Group001");
    assert!(message.contains("any of its rounds"), "{message}");
}

#[test]
fn a_part_of_a_group_can_be_asked_for() {
    let bench = large_open();
    assert!(bench.fetch("lichess:section/LowBoard").missing.is_empty());
    assert_eq!(bench.numbers(), [2]);

    let bench = large_open();
    let told = bench.fetch(FIRST).missing[0].to_string();
    assert!(told.contains("one of 2 tournaments, and lichess:broadcast/Round1of"), "{told}");
    assert_eq!(bench.numbers(), [1]);
}

#[test]
fn a_tournament_that_fails_is_named_and_costs_no_other() {
    for mishap in [Mishap::Html(500), Mishap::Html(404), Mishap::Cut(100)] {
        let bench = large_open();
        bench.site.suffer([Mishap::None, mishap]);
        let missing = bench.fetch(PASTED).missing;
        assert!(missing[0].to_string().contains("\"Section TopBoard\""), "{missing:?}");
        assert_eq!(bench.numbers(), [2]);
        assert_eq!(bench.fetch(PASTED).new, 1);
    }
}

#[test]
fn a_group_that_is_refused_or_malformed_is_an_error() {
    let bench = large_open();
    let astray = r#"{"tour":{"id":"../account","name":"Open"}}"#;
    for (mishap, words) in
        [(Mishap::Html(401), "need a token"), (Mishap::Body(astray.into()), "malformed ID")]
    {
        bench.site.suffer([mishap]);
        assert!(bench.failure(PASTED).contains(words), "{words}");
        assert_eq!(bench.paths().len(), 1);
    }
}

#[test]
fn a_corrected_game_takes_the_place_of_its_old_copy() {
    let (game, other) = (relayed(1, "Round1of", 1), relayed(2, "Round1of", 2));
    for (corrected, words) in [
        (Played { result: "0-1", ..game.clone() }, "[Result \"0-1\"]"),
        (game.clone().at("5400+30"), "5400+30"),
        (game.clone().tag("WhiteFideId", "4600123"), "4600123"),
        (relayed(3, "Round1of", 1), "[Black \"3\"]"),
        // A round that was reset has new IDs.
        (Played { result: "0-1", ..relayed(1, "Round1of", 7) }, "Game0007"),
    ] {
        let bench = Bench::with(FIRST, &[game.clone(), other.clone()]);
        bench.fetch(FIRST);
        bench.set(FIRST, &[corrected, other.clone()]);
        let fetched = bench.fetch(FIRST);
        assert_eq!((fetched.new, fetched.updated, fetched.total), (0, 1, 2), "{words}");
        assert!(bench.text().contains(words) && bench.numbers().len() == 2, "{words}");
        let saved = bench.text();
        assert_eq!((bench.fetch(FIRST).updated, bench.text()), (0, saved));
    }
}

#[test]
fn a_game_stays_until_a_finished_copy_replaces_it() {
    let (game, rematch) = (relayed(1, "Round1of", 1), relayed(1, "Round1of", 2));
    let bench = Bench::with(FIRST, std::slice::from_ref(&game));
    bench.fetch(FIRST);
    let saved = bench.text();
    for sent in [vec![game.clone().going_on()], vec![rematch.clone().going_on()], vec![]] {
        bench.set(FIRST, &sent);
        assert_eq!((bench.fetch(FIRST).updated, &bench.text()), (0, &saved));
    }
    bench.set(FIRST, &[game, rematch]);
    assert_eq!(bench.fetch(FIRST).total, 2);
}

#[test]
fn a_change_by_hand_stays_until_the_site_makes_one() {
    let game = relayed(1, "Round1of", 1);
    let bench = Bench::with(FIRST, std::slice::from_ref(&game));
    bench.fetch(FIRST);
    fs::write(&bench.file, bench.text().replace("Alder", "Alder, Ann")).unwrap();
    assert!(bench.fetch(FIRST).updated == 0 && bench.text().contains("Alder, Ann"));
    bench.set(FIRST, &[Played { result: "0-1", ..game }]);
    assert!(bench.fetch(FIRST).updated == 1 && bench.text().contains("0-1"));
}

#[test]
fn a_download_without_checksums_is_corrected_too() {
    let games = [1, 2].map(|number| relayed(number, "Round1of", number));
    let bench = Bench::with(FIRST, &[games[0].clone(), games[1].clone().at("900+10")]);
    let earlier = String::from_iter(games.iter().map(|game| game.pgn(FIRST)));
    fs::write(&bench.file, format!("% kempelen-fetch 1 games 2\n\n{earlier}")).unwrap();
    assert_eq!((bench.fetch(FIRST).updated, bench.numbers()), (1, vec![1, 2]));
    assert!(bench.text().contains("900+10"));
}
