use std::io::{Cursor, Write};

use kempelen_games::{
    Encoding, Game, ListError, ListOptions, Matches, NameAndId, Pool, RatingList, Speed,
};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Found, fixture};

const GAMES: &str = r#"
[Date "2025.03.01"] [White "Alder, Ann"] [Black "Müller, Jörg"] [WhiteElo "1500"] [BlackFideId "4600123"] 1. e4 *
[Date "2025.03.01"] [White "Lee, Kim"] [Black "Lee, Kai"] [BlackElo "2000"] 1. d4 *
"#;

fn applied(list: &[u8]) -> Result<(Vec<Game>, Matches), ListError> {
    let mut games = Found::in_text(GAMES).games;
    let matches = RatingList::read(list, Encoding::default())?.apply(&mut games)?;
    Ok((games, matches))
}

/// Of Alder and Müller: the rating, and whether it is provisional and a junior's.
fn facts(list: &str) -> [(Option<u16>, bool, bool); 2] {
    let (games, _) = applied(list.as_bytes()).unwrap_or_else(|error| panic!("{error} in {list}"));
    let players = &games[0].players;
    [&players.white, &players.black].map(|p| (p.rating, p.provisional, p.junior))
}

#[test]
fn a_list_means_the_same_however_it_was_saved() {
    for list in [
        "Name,Rating\n\"Alder, Ann\",1850\n\"Müller, Jörg\",2105\n",
        "Name,Rating\nAlder, Ann,1850\nMüller, Jörg,2105",
        "\u{feff}NAME;ELO\r\n\r\nALDER ANN;1850\r\n;\r\nMULLER, JORG;2105\r\n",
        "sep=;\nName;Rating\nAlder, Ann;1.850\nMüller, Jörg;2105,0\n",
        "Club Open 2025\nStarting rank\n\nNo.\t\tName\tFideID\tFED\tRtgI\tRtgN\n\
         1\tFM\tMueller, Joerg\t4600123\tGER\t2105\t2050\n2\t\tAlder, Ann\t\tENG\t0\t1850\n",
        "Surname,First name,Grade\nAlder,Ann,1850\nMüller,Jörg,2105\nAverage,,1977.5\n",
        "| Player | Rating |\n|---|---|\n| Ann Alder | 1850 |\n| FM Jörg Müller | 2105 |\n",
        "Klubi;Kuka;Luku\nFen Knights;Ann Alder;1850\nFen Knights;Jörg Müller;2105\n",
        "Name\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}Elo\nAlder, Ann   1850\nMüller, Jörg 2105\n",
        "Alder, Ann;1850\rMüller, Jörg;2105\r",
        "Name;Grade;Rating (Jan 2026);Rtg +/-\nAlder, Ann;7;1850;-3\nMüller, Jörg;;2105;12\n",
        "Name;Rating;Notes\nAlder, Ann;1850;paid 3 Jun, U18 coach\nMüller, Jörg;2105;not provisional\n",
        "Name;Blitz;Standard\nAlder, A.;1400;1850\nMüller, Jörg;1900;2105\n",
    ] {
        assert_eq!(facts(list), [(Some(1850), false, false), (Some(2105), false, false)], "{list}");
    }
    let wide = "\u{feff}Name\tRating\nMüller, Jörg\t2105".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(applied(&wide.collect::<Vec<_>>()).unwrap().0[0].players.black.rating, Some(2105));
}

#[test]
fn juniors_and_provisional_players_are_marked_in_the_usual_ways() {
    for list in [
        "Name;Rating;Junior;Provisional\nAlder, Ann;1850;yes;\nMüller, Jörg;2105;FALSE;x",
        "Name;Rating;Typ\nAlder, Ann;1850;U16\nMüller, Jörg;2105?;S50",
        "Name;Rating;Born\nAlder, Ann;1850;2005\nMüller, Jörg;2105P;31.12.2004",
        "Name;Rating;DOB;Status\nAlder, Ann;1850;3/14/11;\nMüller, Jörg;2105;1970-01-02;provisional",
    ] {
        assert_eq!(facts(list), [(Some(1850), false, true), (Some(2105), true, false)], "{list}");
    }
    assert_eq!(facts("Name,Rating,Junior\nAnn Alder,unrated,y")[0], (Some(1500), false, true));
    for list in ["Name,Typ\nAnn Alder,U16w", "Name,Age\nAnn Alder,Under 12"] {
        assert_eq!(facts(list)[0], (Some(1500), false, true), "{list}");
    }
}

#[test]
fn names_that_fit_nobody_or_two_are_reported_and_not_used() {
    let list = "Name;Rating\nLee, K.;1200\nCedar, Cy;1300\nAlder, Ann;1400\nAlder, Ann;1600";
    let (games, matches) = applied(list.as_bytes()).unwrap();
    assert_eq!(matches.unmatched, ["Cedar, Cy"]);
    assert_eq!(matches.ambiguous, ["Lee, K.", "Alder, Ann", "Alder, Ann"]);
    let ratings: Vec<_> = games.iter().flat_map(|game| &game.players).map(|p| p.rating).collect();
    assert_eq!(ratings, [Some(1500), None, None, Some(2000)]);

    let mistyped = applied(b"Name;FIDE ID;Rating\nCedar, Cy;4600123;1700").unwrap().1;
    assert_eq!(mistyped.conflicting, [("Cedar, Cy".into(), "Müller, Jörg".into())]);
    assert_eq!(mistyped.matched, 0);
    let cyrillic = applied("Name;FIDE ID;Rating\nМюллер Йорг;4600123;1700".as_bytes()).unwrap().1;
    assert_eq!(cyrillic.loose, [("Мюллер Йорг".into(), "Müller, Jörg".into())]);
    let namesake = applied("Name;FIDE ID;Rating\nMüller, Jörg;999999;1700".as_bytes()).unwrap();
    assert_eq!((namesake.1.matched, namesake.0[0].players.black.rating), (0, None));
}

#[test]
fn a_list_that_cannot_be_used_says_why() {
    for (list, cause) in [
        ("", "headings"),
        ("Name;Club\nAlder, Ann;Leeds", "headings"),
        ("Name;Old Rating;New Rating\nAlder, Ann;1500;1600", "Old Rating and New Rating"),
        ("No.;Club;Rating\n1;Leeds Knights;1850", "no name column among No., Club, Rating"),
        ("Name;Zahl\nAlder, Ann;1985", "ratings or years of birth"),
        ("Name;Rating\n\"Alder, Ann;1850\nLee, Kim;1400\n", "line 2: a quote is not closed"),
        ("<players><player><name>Alder, Ann</name></player>", "XML data is damaged"),
        ("Name;Rating\n", "lists nobody"),
        ("PK\u{3}\u{4}\0\0", "zip data is damaged"),
        ("%PDF\0", "as CSV"),
        ("Name;Rating\n\nAlder, Ann;18500", "line 3: \"18500\" is not a rating"),
        ("Name;Junior\nAlder, Ann;perhaps", "line 2: \"perhaps\" is not yes or no"),
    ] {
        let error = applied(list.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Alder is a junior rated 2111, and Birch an adult rated 1412.
const TWO: &str = r#"[Date "2025.03.01"] [White "Alder, Ann"] [Black "Birch, Ben"] 1. e4 *"#;

fn list_file(name: &str) -> Vec<u8> {
    std::fs::read(fixture("lists").join(name)).unwrap()
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn in_two(list: &[u8], columns: &[&str], change: impl Fn(&mut Game)) -> (Game, Matches) {
    let mut games = Found::in_text(TWO).games;
    change(&mut games[0]);
    let columns = columns.iter().map(|column| column.parse().unwrap()).collect();
    let matches = RatingList::read_with(list, &ListOptions { columns, ..Default::default() })
        .and_then(|list| list.apply(&mut games))
        .unwrap_or_else(|error| panic!("{error} in {}", String::from_utf8_lossy(list)));
    (games.remove(0), matches)
}

/// As `2111j 1412?`, with `j` for a junior and `?` for a provisional rating.
fn summary(game: &Game) -> String {
    let sides = game.players.iter().map(|it| {
        let marks =
            [(it.provisional, "?"), (it.junior, "j")].map(|(is, mark)| if is { mark } else { "" });
        format!("{}{}", it.rating.unwrap_or(0), marks.concat())
    });
    sides.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_lists_of_federations_and_pairing_programs_are_read() {
    for line in String::from_utf8(list_file("expected.tsv")).unwrap().lines() {
        let (name, expected) = line.split_once('\t').unwrap();
        let list = list_file(name);
        let clubs = b"ZPS,Vereinsname\nC0101,Fenton Knights";
        let zip =
            zipped(&[("README.txt", b"Ratings, monthly."), (name, &list), ("clubs.csv", clubs)]);
        for bytes in [list, zip] {
            assert_eq!(summary(&in_two(&bytes, &[], |_| {}).0), expected, "{name}");
        }
    }
}

#[test]
fn the_rating_follows_the_speed_and_pool_of_each_game() {
    for name in ["fide-list.txt", "fide-list.xml", "german.csv", "italian.csv"] {
        for (speed, expected) in [(Speed::Rapid, "2011j 1412"), (Speed::Blitz, "1911j 1412")] {
            let (game, _) = in_two(&list_file(name), &[], |game| game.speed.value = speed);
            assert_eq!(summary(&game), expected, "{name}");
        }
    }
    let list = b"Name;Rating;FIDE\nAlder, Ann;2300;2111\nBirch, Ben;750;";
    assert_eq!(summary(&in_two(list, &[], |_| {}).0), "2111 0");
    assert_eq!(summary(&in_two(list, &[], |game| game.pool.value = Pool::ChessCom).0), "2300 750");
}

#[test]
fn three_digit_grades_are_no_ratings() {
    for heading in ["Grade", "Rating", "ECF"] {
        let list = format!("Name;{heading};Age\nAlder, Ann;180;12\nBirch, Ben;95;40");
        let (game, matches) = in_two(list.as_bytes(), &[], |_| {});
        assert_eq!((summary(&game).as_str(), matches.rated), ("0j 0", 0));
    }
}

#[test]
fn the_columns_are_reported_and_others_can_be_named() {
    let list = b"Coach;Who;DWZ;Elo;Seit\nCedar, Cy;Alder, Ann;1851;2111;2019";
    let (game, matches) = in_two(list, &["name=who", "rating=3", "ignore=Seit"], |_| {});
    assert_eq!(summary(&game), "1851 0");
    let taken: Vec<_> = matches.columns.iter().map(ToString::to_string).collect();
    assert_eq!(taken, ["\"Who\" as the name", "\"DWZ\" as the rating"]);

    let options = ListOptions { columns: vec!["born=Jg".parse().unwrap()], ..Default::default() };
    let error = RatingList::read_with(&list[..], &options).unwrap_err();
    assert_eq!(error.to_string(), "it has no column \"Jg\", only Coach, Who, DWZ, Elo, Seit");
}

#[test]
fn names_meet_without_their_accents_but_must_decode() {
    let players = ["Grünwald, Jörg", "Bjørkøy, Søren"]
        .map(|name| vec![NameAndId { name: name.into(), fide_id: None }]);
    let read = |list: &[u8], encoding: &str| {
        let options = ListOptions { encoding: encoding.parse().unwrap(), columns: Vec::new() };
        Matches::read(list, &options, &players).map(|matches| matches.matched)
    };
    assert_eq!(read(b"Name;Rtg\nGruenwald, Joerg;2111\nBjorkoy, Soren;1412", "utf-8").unwrap(), 2);
    let excel = b"Name;Rtg\r\nGr\xfcnwald, J\xf6rg;2111\r\nBj\xf8rk\xf8y, S\xf8ren;1412\r\n";
    assert_eq!(read(excel, "windows-1252").unwrap(), 2);
    assert!(matches!(read(excel, "utf-8"), Err(ListError::Undecodable { line: 2, .. })));
}

#[test]
fn a_federation_list_matches_no_part_of_a_name_and_keeps_no_strangers() {
    let others: String = (0..10_000).map(|number| format!("Elm, E{number};1500\n")).collect();
    let list = format!("Name;Rating\nAlder, A.;1200\n{others}Birch, Ben;1412");
    let (game, matches) = in_two(list.as_bytes(), &[], |_| {});
    assert_eq!(
        (summary(&game).as_str(), matches.rows, matches.unmatched.len()),
        ("0 1412", 10_002, 0)
    );
}

#[test]
fn a_damaged_list_is_read_or_refused_and_the_same_in_one_pass() {
    let mut rng = StdRng::seed_from_u64(1);
    let players = [vec![NameAndId { name: "Alder, Ann".into(), fide_id: Some(4_600_123) }]];
    for name in [
        "fide-list.txt",
        "fide-list.xml",
        "event.trf",
        "french.csv",
        "entrants.xlsx",
        "entrants.xls",
    ] {
        for _ in 0..20 {
            let mut list = list_file(name);
            let at = rng.random_range(0..list.len());
            let noise = ["", "é", "\"", "\n", ";", "<", "  "][rng.random_range(0..7)];
            list.splice(at..list.len().min(at + rng.random_range(0..9)), noise.bytes());
            let held = RatingList::read(&list[..], Encoding::default());
            let streamed = Matches::read(&list[..], &ListOptions::default(), &players);
            assert_eq!(held.and_then(|list| list.match_players(&players)).ok(), streamed.ok());
        }
    }
}

#[test]
fn a_mistyped_id_gives_nobody_the_rating_of_a_relative() {
    for (name, due) in [
        ("Müller, Hans", None),
        ("Oak, Jörg", None),
        ("Mulder, Ann", None),
        ("Mueller, J.", Some(1700)),
        ("Jorg Muler", Some(1700)),
    ] {
        assert_eq!(facts(&format!("Name;FIDE ID;Rating\n{name};4600123;1700"))[1].0, due, "{name}");
    }
}

#[test]
fn a_rating_over_the_board_is_not_given_to_online_games() {
    let online = |game: &mut Game| {
        (game.pool.value, game.players.white.rating) = (Pool::Lichess, Some(2600));
    };
    let list = b"Name;FIDE rating;DWZ;Born\nAlder, Ann;2111;2050;2012\nBirch, Ben;;1412;1960";
    assert_eq!(summary(&in_two(list, &[], online).0), "2600j 0");
    assert_eq!(summary(&in_two(list, &["rating=DWZ"], online).0), "2050j 1412");
}

#[test]
fn age_groups_are_known_in_the_forms_of_many_federations() {
    let is_junior = |heading: &str, group: &str| {
        let list = format!("Name;Rtg;{heading}\nAlder, Ann;2111;{group}");
        in_two(list.as_bytes(), &[], |_| {}).0.players.white.junior
    };
    for group in
        "G14|B08|G-12|GU10|U14G|F16|W18|O12|D10|Sub-12|12U|14 & under|Girls U10|до 13|Д11|BenF"
            .split('|')
    {
        assert!(["Gr", "Section", "Luokka"].iter().all(|it| is_junior(it, group)), "{group}");
    }
    for group in ["S50", "O18", "U1800", "B", "G2", "12", "Open", "with Birch, Ben"] {
        assert!(!is_junior("Gr", group) && !is_junior("Luokka", group), "{group}");
    }
    assert!(!is_junior("Board", "B12") && !is_junior("Table", "C7"));
}

#[test]
fn a_year_after_a_juniors_name_is_no_rating() {
    assert_eq!(summary(&in_two(b"Name;Typ\nAlder, Ann (2012);U14", &[], |_| {}).0), "0j 0");
}

#[test]
fn a_list_of_pairings_gives_both_players_their_ratings() {
    for list in [
        "Bo.;No.;;White;Rtg;Pts.;Result;Pts.;;Black;Rtg;No.\n1;1;WFM;Alder, Ann;2111;0;1 - 0;0;;Birch, Ben;1412;2",
        "Br.;Nr.;Name;Elo;Pkt.;Ergebnis;Pkt.;Name;Elo;Nr.\n1;1;Alder, Ann;2111;0;1 - 0;0;Birch, Ben;1412;2",
        "Round 2\n\nBrett,Weiß,DWZ,Schwarz,DWZ\n1,Ben Birch,1412,Ann Alder,2111\n2,Cy Cedar,1500,spielfrei,",
        "Ech.;Elo;Blancs;Res.;Noirs;Elo\n1;2111;ALDER Ann;1-0;BIRCH Ben;1412",
        "White;Black;WhiteElo;BlackElo\nAlder, Ann;Birch, Ben;2111;1412",
        "Black player;Rating (Black);White player;Rating (White)\nBirch, Ben;1412;Alder, Ann;2111",
        "Player 1;Rating 1;Player 2;Rating 2\nAnn Alder;2111;Ben Birch;1412",
        "Белые;Рейтинг;Чёрные;Рейтинг\nAlder, Ann;2111;Birch, Ben;1412",
        "Blanques;Elo;Negres;Elo\nAnn Alder;2111;Ben Birch;1412",
        "Name;Rating;Opponent;Rating\nAnn Alder;2111;Ben Birch;1412",
        "Bo.;1;Fen Club;Rtg;-;2;Oak Knights;Rtg;1:0\n1.1;;Alder, Ann;2111;-;;Birch, Ben;1412;1-0",
        "White;Result;Black\nAlder, Ann (2111);1-0;Birch, Ben (1412)",
        "Bo  White       Rtg   Black       Rtg\n 1  Alder, Ann  2111  Birch, Ben  1412",
        // These have one player in a row.
        "Name;Rating;White;Black\nAlder, Ann;2111;3;2\nBirch, Ben;1412;2;3",
        "Name;Rating;Coach\nAlder, Ann;2111;Oak, Ben\nBirch, Ben;1412;Oak, Ben",
    ] {
        let (game, matches) = in_two(list.as_bytes(), &[], |_| {});
        assert_eq!(summary(&game), "2111 1412", "{list}");
        assert!(matches.unmatched.iter().all(|name| name == "Cy Cedar"), "{list}");
    }
    let list = b"White;Rtg;Black;Rtg\n;2111;Birch, Ben;1412";
    assert_eq!(summary(&in_two(list, &[], |_| {}).0), "0 1412");
    let list =
        b"White;Typ;Elo;DWZ;Black;Typ;Elo;DWZ\nAlder, Ann;;2111;2050;Birch, Ben;U16;1412;1300";
    assert_eq!(summary(&in_two(list, &[], |_| {}).0), "2111 1412j");
    assert_eq!(summary(&in_two(list, &["rating=DWZ"], |_| {}).0), "2050 1300j");
}

#[test]
fn a_trf_has_national_ratings_on_lines_of_their_own() {
    let line = |code, rank: u8, name, rating, born| {
        format!("{code} {rank:4}      {name:33} {rating:>4} ENG {:11} {born:10}\n", "")
    };
    let list = [
        "012 Fen Open\n172 ENG FIDON\n".to_owned(),
        line("001", 1, "Alder, Ann", "2111", "1970/00/00"),
        line("001", 2, "Birch, Ben", "", ""),
        line("ENG", 1, "", "2200", ""),
        line("WLS", 2, "", "1700", ""),
        line("ENG", 2, "", "1412", "2012/00/00"),
        line("XXA", 2, "", "1999", ""),
        "012 Fen Minor\n".to_owned(),
        line("001", 2, "Cedar, Cy", "", ""),
        line("ENG", 2, "", "1100", ""),
    ];
    let list = list.concat().into_bytes();
    assert_eq!(summary(&in_two(&list, &[], |_| {}).0), "2111 1412j");
    assert_eq!(summary(&in_two(&list, &["rating=National rating"], |_| {}).0), "2200 1412j");
}
