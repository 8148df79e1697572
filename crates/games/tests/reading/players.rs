use kempelen_games::{IdentityResolver, Player, fold_name};

use crate::with_tags;

fn player(name: &str, tags: &str) -> Player {
    with_tags(&format!("[White \"{name}\"] {tags}")).players.white
}

#[test]
fn folding_ignores_only_what_makes_no_second_person() {
    for (one, other) in [
        ("Alder, Ann", " alder,ANN"),
        ("Alder  A.", "Alder,\u{a0}A"),
        ("Zoë", "ZOE\u{308}"),
        ("Groß", "GROSS"),
        ("Берёзов Пётр", "БЕРЕЗОВ ПЕТР"),
        ("Ивано\u{301}в", "Иванов"),
        ("Ștefan", "Ştefan"),
        ("İlker", "Ilker"),
        ("O’Neil", "O'Neil"),
        ("أحمد", "احمد"),
    ] {
        assert_eq!(fold_name(one), fold_name(other));
    }
    for (one, other) in [("Li Na", "Lina"), ("Zoë", "Zoe"), ("a_b", "a-b")] {
        assert_ne!(fold_name(one), fold_name(other));
    }
}

#[test]
fn ids_come_before_names() {
    let first = player("Alder, Ann", "[WhiteFideId \"1\"]");
    let renamed = player("Alder-Birch, Ann", "[WhiteFideId \"1\"]");
    let namesake = player("Alder, Ann", "[WhiteFideId \"2\"]");
    let bare = player("alder,ann", "");

    let resolver = IdentityResolver::of([&bare, &first, &renamed]);
    assert_eq!(resolver.id(&first), resolver.id(&renamed));
    assert_eq!(resolver.id(&first), resolver.id(&bare));

    let resolver = IdentityResolver::of([&bare, &first, &namesake]);
    assert_ne!(resolver.id(&first), resolver.id(&namesake));
    assert!(![resolver.id(&first), resolver.id(&namesake)].contains(&resolver.id(&bare)));
}

#[test]
fn a_site_makes_another_player_and_a_city_does_not() {
    let players = ["Oslo", "Bergen", "lichess.org", "Chess.com"]
        .map(|site| player("ann", &format!("[Site \"{site}\"]")));
    let resolver = IdentityResolver::of(&players);
    let [oslo, bergen, lichess, chesscom] = players.map(|player| resolver.id(&player));
    assert_eq!(oslo, bergen);
    assert!(oslo != lichess && oslo != chesscom && lichess != chesscom);
}

#[test]
fn the_spelling_shown_does_not_depend_on_order() {
    let mut players =
        ["ALDER, ANN", "Alder,Ann", "Alder, Ann", "alder, ann"].map(|name| player(name, ""));
    for _ in 0..players.len() {
        players.rotate_left(1);
        let resolver = IdentityResolver::of(&players);
        assert_eq!(resolver.name(&resolver.id(&players[0])), "Alder, Ann");
    }
}

#[test]
fn unknown_players_are_never_one_person() {
    for name in ["?", "", "NN", "N.N.", "Anonymous", "?, ?"] {
        let players = with_tags(&format!("[White \"{name}\"] [Black \"{name}\"]")).players;
        let resolver = IdentityResolver::of(players.iter());
        assert!(players.white.is_anonymous(), "{name}");
        assert_ne!(resolver.id(&players.white), resolver.id(&players.black));
    }
    assert!(!player("?", "[WhiteFideId \"1\"]").is_anonymous());
}
