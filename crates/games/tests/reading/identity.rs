use std::collections::BTreeSet;

use kempelen_games::{Appearance, Finding, Game, IdentityResolver, PlayerId, shakmaty::Color};
use rand::{
    RngExt, SeedableRng,
    rngs::StdRng,
    seq::{IndexedRandom, SliceRandom},
};

use crate::{case, records};

fn appearances(games: &[Game]) -> Vec<Appearance> {
    games.iter().flat_map(|game| Color::ALL.map(|side| Appearance::of(game, side))).collect()
}

/// How many people had White, and the findings.
fn resolve(games: &[Game]) -> (usize, Vec<Finding>) {
    let resolver = IdentityResolver::resolve(&appearances(games));
    let whites = games.iter().map(|game| resolver.identify(&Appearance::of(game, Color::White)));
    (BTreeSet::from_iter(whites).len(), resolver.findings().to_vec())
}

/// A game for each name and its tags: unless these say otherwise, in successive rounds of one event.
fn event(whites: &[(&str, &str)]) -> Vec<Game> {
    let game = |(round, (name, tags)): (u32, &(&str, &str))| {
        let usual = format!("[Black \"rival{round}\"] [Round \"{round}\"] [Event \"Open\"]");
        let mut game = String::from(*tags);
        for tag in usual.split_inclusive(']').filter(|tag| !tags.contains(&tag.trim()[..7])) {
            game += tag;
        }
        format!("[White \"{name}\"] {game} 1. e4 1-0\n")
    };
    records(&(1..).zip(whites).map(game).collect::<String>())
}

fn people(names: &[&str]) -> usize {
    resolve(&event(&Vec::from_iter(names.iter().map(|&name| (name, ""))))).0
}

#[test]
fn six_spellings_in_one_event_are_one_player() {
    let (people, findings) = resolve(&case("spellings"));
    let [Finding::Joined { name, spellings }] = &findings[..] else { panic!("{findings:?}") };
    // One differs only by a rating, which is no part of the name.
    assert_eq!((people, name.as_str(), spellings.len()), (1, "Grünwald, Jörg", 5));
}

#[test]
fn spellings_that_can_only_be_one_person_are_joined() {
    for names in [
        &["Bjørkøy, Søren", "Bjorkoy, Soren", "Bjoerkoey, Soeren", "S. Bjørkøy"][..],
        &["Bär, Åse", "Baer, Aase", "Bar, Ase"],
        &["Mueller, Hans", "Muller, Hans", "Dr. Hans Müller", "Müller, Hans (GER)"],
        &["Łukasz Wójcik", "Wojcik, Lukasz", "WOJCIK Lukasz IM"],
        &["Đurić, Ana", "Djuric, Ana", "Duric, Ana"],
        &["O'Neil, Jean-Luc", "ONeil, Jean Luc", "O’Neil, J.-L."],
        &["van der Berg, Jan", "Jan van der Berg", "van der Berg, J"],
        &["van der Berg, Jan", "Berg, Jan van der", "Jan van der Berg", "Berg, J. van der"],
        &["García, José María", "Garcia, Jose M", "Garcia, J.M."],
        &["Петров, Иван", "Petrov, Ivan"],
        &["Берёзов Пётр", "Березов Петр", "Petr Berezov"],
        &["Alder, Ann (1900)", "Alder, Ann (1950)", "Alder, Ann (1962)", "Alder, Ann"],
        &["Alder, Ann (1950)", "Alder, Ann (1975)", "Alder, Ann (2001)"],
    ] {
        assert_eq!(people(names), 1, "{names:?}");
    }
}

#[test]
fn spellings_that_may_be_several_people_are_kept_apart() {
    for names in [
        &["Alder, Ann", "Alder, Alex", "Alder, A."][..],
        &["Alder, Ann", "Alder, Anna", "Alder"],
        &["Wang, Yue", "Wang, Yu"],
        &["Novak, Michael", "Novak, Michal"],
        &["Martin, Thomas", "Thomas, Martin"],
        &["Martin, Thomas", "Thomas, M"],
        &["Garcia Lopez, Ana", "Lopez Garcia, Ana"],
        &["Alder, Al", "Alder, Al (Jr)", "Alder, Al Sr."],
        &["Alder, Al (1961)", "Alder, Al (1998)"],
        &["Im, Sung Jae", "Sung, Jae"],
        &["ann_alder", "ann-alder", "alder-ann", "annalder"],
    ] {
        assert_eq!(people(names), names.len(), "{names:?}");
    }
}

#[test]
fn a_round_a_game_an_id_or_a_site_shows_two_people() {
    let online = r#"[Site "lichess.org"]"#;
    for (first, second) in [
        ("", r#"[Round "1.2"]"#),
        ("", r#"[Black "Müller, Hans"]"#),
        (r#"[WhiteFideId "1"]"#, r#"[WhiteFideId "2"]"#),
        (online, online),
    ] {
        let (people, findings) =
            resolve(&event(&[("Müller, Hans", first), ("Mueller, Hans", second)]));
        assert_eq!((people, findings), (2, vec![]), "{second}");
    }
}

#[test]
fn across_events_a_merge_is_only_suggested() {
    let other = r#"[Event "Cup"]"#;
    let (people, findings) = resolve(&event(&[("Müller, Hans", ""), ("Mueller, Hans", other)]));
    assert!(people == 2 && matches!(findings[..], [Finding::SuggestedMerge { .. }]));
    assert_eq!(resolve(&event(&[("Müller, Hans", ""), ("MÜLLER,HANS", other)])), (1, vec![]));
    let names = [("Alder, Ann", ""), ("Alder, A", ""), ("Alder, A", other), ("Alder, Al", other)];
    assert_eq!(resolve(&event(&names)).0, 3);
}

#[test]
fn an_id_joins_only_similar_names() {
    let (people, findings) = resolve(&case("shared-id"));
    assert!(people == 2 && matches!(findings[..], [Finding::SharedId { fide_id: 5_700_001, .. }]));
    let (id, elsewhere) = (r#"[WhiteFideId "7"]"#, r#"[WhiteFideId "7"] [Event "Cup"]"#);
    for (name, due) in
        [("Alder,A", 1), ("Aldre, Ann", 1), ("?", 1), ("Alder, Ben", 2), ("Oak, Ann", 2)]
    {
        assert_eq!(resolve(&event(&[("Alder, Ann", id), (name, elsewhere)])).0, due, "{name}");
    }
    let mistyped = [("Alder, Ann", id), ("Oak, Omar", id), ("Oak, Omar", r#"[WhiteFideId "8"]"#)];
    assert_eq!(resolve(&event(&mistyped)).0, 2);
}

#[test]
fn a_titled_online_player_is_one_player() {
    let games = records(
        r#"[Event "rated rapid game"] [Site "lichess.org"] [White "alder"] [WhiteFideId "4"] 1. e4 *
           [Event "Spring Arena"] [Site "lichess.org"] [White "Alder"] 1. d4 *"#,
    );
    assert_eq!(resolve(&games), (1, vec![]));
}

#[test]
fn two_games_in_a_round() {
    let twice = |first, second| resolve(&event(&[("Alder, Ann", first), ("Alder, Ann", second)]));
    let (people, findings) = twice("", r#"[Round "1"]"#);
    assert!(people == 1 && matches!(findings[..], [Finding::TwoGamesInRound { round: 1, .. }]));
    let (people, findings) = twice(r#"[WhiteElo "2100"]"#, r#"[Round "1"] [WhiteElo "1400"]"#);
    assert!(people == 2 && matches!(findings[..], [Finding::Namesakes { .. }]));

    let double_round = twice("", r#"[Round "1"] [Black "rival1"]"#);
    let next_year = twice(r#"[Date "2024.03.01"]"#, r#"[Round "1"] [Date "2025.03.01"]"#);
    let placeholder = resolve(&event(&[("Alder, Ann", r#"[Round "1"]"#); 4]));
    assert_eq!([double_round, next_year, placeholder], [(); 3].map(|()| (1, vec![])));
}

#[test]
fn namesakes_who_meet_are_two() {
    for ratings in ["", r#"[WhiteElo "2100"] [BlackElo "1400"]"#] {
        let sides =
            appearances(&event(&[("Alder, Al", &format!("[Black \"Alder, Al\"] {ratings}"))]));
        let resolver = IdentityResolver::resolve(&sides);
        assert_ne!(resolver.identify(&sides[0]), resolver.identify(&sides[1]));
    }
}

#[test]
fn order_repeats_and_storage_change_nothing() {
    let names =
        ["Müller, Hans", "Mueller, H", "Hans Muller", "Müller, Heinz", "Oak, Omar", "Oak,O"];
    let mut rng = StdRng::seed_from_u64(5);
    for _ in 0..200 {
        let mut game = || {
            let [white, black] = [(); 2].map(|()| names.choose(&mut rng).unwrap());
            let [event, round, id, elo] = [2, 9, 9, 3].map(|end| rng.random_range(0..end));
            format!(
                "[Event \"E{event}\"] [Round \"{round}\"] [White \"{white}\"] [Black \"{black}\"] \
                 [WhiteFideId \"{}\"] [WhiteElo \"1{elo}00\"] 1. e4 *\n",
                id / 7 * id
            )
        };
        let sides = appearances(&records(&[(); 6].map(|()| game()).concat()));
        let stored = serde_json::to_string(&[&sides[..], &sides[..4]].concat()).unwrap();
        let mut shuffled: Vec<Appearance> = serde_json::from_str(&stored).unwrap();
        shuffled.shuffle(&mut rng);
        let [one, other] = [&sides, &shuffled].map(IdentityResolver::resolve);
        assert_eq!(one.findings(), other.findings());
        for pair in sides.chunks(2) {
            let ids = |resolver: &IdentityResolver| -> Vec<PlayerId> {
                pair.iter().map(|side| resolver.identify(side)).collect()
            };
            assert_eq!(ids(&one), ids(&other));
            assert_ne!(ids(&one)[0], ids(&one)[1], "{pair:?}");
        }
    }
}

#[test]
fn namesakes_in_two_events_are_told_apart_by_their_ratings() {
    for (tags, due) in [
        (r#"[Event "Cup"] [Date "2025.06.01"] [WhiteElo "2300"]"#, 2),
        (r#"[Event "Cup"] [Date "2025.06.01"] [WhiteElo "1500"]"#, 1),
        (r#"[Event "Cup"] [Date "2029.06.01"] [WhiteElo "2300"]"#, 1),
        (r#"[Date "2025.03.02"] [WhiteElo "2300"]"#, 1),
    ] {
        let first = ("Lee, Kim", r#"[Date "2025.03.01"] [WhiteElo "1200"]"#);
        assert_eq!(resolve(&event(&[first, ("Lee, Kim", tags)])).0, due, "{tags}");
    }
}
