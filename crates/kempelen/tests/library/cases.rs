//! Files as arbiters and officers bring them, from the file to the result.

use kempelen::{RatingFile, report::GameList};
use serde_json::json;

use crate::*;

fn path(name: &str) -> PathBuf {
    let folders = ["tests/cases", "../games/tests/fixtures/cases", "../games/tests/fixtures/lists"];
    let paths = folders.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name));
    paths.into_iter().find(|path| path.exists()).unwrap()
}

fn games(name: &str) -> Vec<Value> {
    list(&json(GameList::read(Input::files([path(name)]), &Scope::default())), "games").to_vec()
}

fn screen(input: Input) -> Vec<kempelen::Screening> {
    let mut players = QUICK.screen(&store_of(input), &all()).unwrap().players;
    players.sort_by_key(|player| player.name.to_lowercase());
    players
}

#[test]
fn games_are_read_as_they_were_played() {
    for (name, field, due) in [
        ("daily.pgn", "clocks", json!(null)),
        ("imported.pgn", "pool", json!("fide")),
        ("seconds-first.pgn", "time_control", json!("7200+30")),
        ("broadcast-control.pgn", "time_control", json!("7200+30")),
        ("two-hours.pgn", "speed", json!("classical")),
        ("rapid-city.pgn", "speed_assumed", json!(true)),
        ("fics.pgn", "time_control", json!("120+12")),
        ("fics.pgn", "speed", json!("rapid")),
        ("blitzmeisterschaft.pgn", "speed", json!("blitz")),
        ("event-type.pgn", "speed", json!("blitz")),
        ("playchess.pgn", "speed", json!("blitz")),
        ("uscf.pgn", "white_elo", json!(1900)),
        ("uscf.pgn", "black_elo", json!(1800)),
        ("own-site.pgn", "pool", json!("chesscom")),
        ("own-site.pgn", "white_elo", json!(850)),
        ("own-site.pgn", "speed", json!("rapid")),
    ] {
        assert_eq!(games(name)[0][field], due, "{name}");
    }
    assert_eq!(
        ["growing.pgn", "swapped.pgn", "penalised.pgn"].map(|name| games(name).len()),
        [1; 3]
    );
    assert_eq!(games("fics.pgn")[0]["clocks"][0].as_f64(), Some(132.0));
    assert_ne!(games("growing.pgn")[0]["result"], "*");
    assert!(games("armageddon.pgn").iter().all(|game| game["speed"] != "classical"));
}

#[test]
fn the_right_players_are_screened_on_the_right_games() {
    let screen = |name| screen(Input::files([path(name)]));
    let of = |file, name: &str| screen(file).into_iter().find(|player| player.name.contains(name));
    assert_eq!(
        Vec::from_iter(screen("titled-online.pgn").iter().map(|player| player.pool)),
        [Pool::Lichess; 3]
    );
    assert!(of("declared-bot.pgn", "oakbot").is_none() && of("in-progress.pgn", "Oak").is_none());
    assert_eq!(of("coach-game.pgn", "alder").unwrap().games, 1);
    assert!(of("new-account.pgn", "alder").unwrap().provisional);
    assert_eq!(["Oak", "Alder"].map(|name| of("shared-id.pgn", name).unwrap().games), [1, 1]);
    assert!(screen("spellings.pgn").iter().any(|player| player.games >= 5));
    assert!(screen("old-grades.pgn").iter().all(|player| player.stated_rating.is_none()));
    assert_eq!(of("yo.pgn", "Берёзов").unwrap().games, 2);
    assert_eq!(of("rating-in-name.pgn", "Alder").unwrap().games, 3);
    assert!(of("chesskid.pgn", "Computer").is_none());
    assert_eq!(of("chesskid.pgn", "RedOwl").unwrap().games, 1);
    assert_eq!(screen("own-site.pgn").len(), 6);
    for name in ["iccf.pgn", "iccf-days.pgn"] {
        let levels = Vec::from_iter(screen(name).iter().map(|player| json!(player.findings.level)));
        assert_eq!(levels, ["not-measured"; 2], "{name}");
    }
}

#[test]
fn the_lists_of_federations_and_programs_give_ratings_and_marks() {
    let listed = |games, list| screen(Input::files([path(games)]).ratings(path(list)));
    for (games, list) in
        [("two.pgn", "german.csv"), ("two-ids.pgn", "fide-list.txt"), ("two.pgn", "event.trf")]
    {
        let alder = &listed(games, list)[0];
        assert!(alder.stated_rating == Some(2111) && alder.junior, "{list}");
    }
    for list in ["canadian.csv", "english.csv"] {
        let alder = &listed("two.pgn", list)[0];
        assert!(alder.stated_rating == Some(2111) && !alder.provisional, "{list}");
    }
    let french = listed("two.pgn", "french.csv");
    assert!(listed("two.pgn", "dutch.csv")[0].junior && french[0].junior);
    assert!(french[1].provisional || french[1].stated_rating.is_none());
    for (games, list, due) in [
        ("pair.pgn", "girls.csv", [true, true]),
        ("pair.pgn", "pairings.csv", [false, false]),
        ("event-date.pgn", "born.csv", [true, false]),
    ] {
        let found = listed(games, list).into_iter().map(|it| (it.stated_rating, it.junior));
        assert_eq!(Vec::from_iter(found), [(Some(2111), due[0]), (Some(1412), due[1])], "{list}");
    }
}

#[test]
fn a_list_has_its_own_encoding_and_columns() {
    let ratings = |list: RatingFile| {
        let players = screen(Input::files([path("accents.pgn")]).ratings(list));
        let mut ratings = Vec::from_iter(players.iter().filter_map(|player| player.stated_rating));
        ratings.sort_unstable();
        ratings
    };
    let mut excel = RatingFile::from(path("excel.csv"));
    let add = |list: RatingFile| {
        Store::temporary().unwrap().add(Input::files([path("two.pgn")]).ratings(list))
    };
    assert_fails(add(excel.clone()), "--ratings-encoding");
    excel.options.encoding = "windows-1252".parse().unwrap();
    assert_eq!([ratings(path("accents.csv").into()), ratings(excel)], [[1412, 2111]; 2]);

    let folder = Folder::new();
    let mut list =
        RatingFile::from(folder.write("list.csv", "Name;Rating;Club\nAlder, Ann;1500;1720"));
    list.options.columns.push("rating=Club".parse().unwrap());
    assert_eq!(
        screen(Input::files([path("two.pgn")]).ratings(list.clone()))[0].stated_rating,
        Some(1720)
    );
    assert!(add(list).unwrap().notes[0].to_string().contains("\"Club\" as the rating"));
}
