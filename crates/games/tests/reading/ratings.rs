//! Ratings outside the `Elo` tags.

use kempelen_games::Game;

use crate::{Found, only_game, with_tags};

fn white(game: &Game) -> (&str, Option<u16>) {
    (&game.players.white.name, game.players.white.rating)
}

#[test]
fn a_rating_within_a_name_is_taken_out_of_it() {
    for (written, name, rating) in [
        ("Alder, Ann (1900)", "Alder, Ann", Some(1900)),
        ("Alder, Ann [1900]", "Alder, Ann", Some(1900)),
        ("(1900) Ann Alder", "Ann Alder", Some(1900)),
        ("Alder, Ann 1900", "Alder, Ann", Some(1900)),
        ("Alder, Ann - 1900", "Alder, Ann", Some(1900)),
        ("redowl(1900)", "redowl", Some(1900)),
        ("Alder, Ann (1950?)", "Alder, Ann", Some(1950)),
        ("Alder, Ann (Elo 1950)", "Alder, Ann", Some(1950)),
        ("Alder, Ann (1950 DWZ)", "Alder, Ann", Some(1950)),
        ("Alder, Ann (WFM 2111)", "Alder, Ann", Some(2111)),
        ("Alder, Ann (ENG, 1900)", "Alder, Ann (ENG)", Some(1900)),
        ("Alder, Ann (1950 FIDE)", "Alder, Ann", Some(1950)),
        ("Alder, Ann (1900/12)", "Alder, Ann", Some(1900)),
        ("Alder, Ann (1950*)", "Alder, Ann", Some(1950)),
        ("Alder, Ann (1950E)", "Alder, Ann", Some(1950)),
        ("Alder, Ann (TSV 1860)", "Alder, Ann (TSV 1860)", None),
        ("Test Player 1001", "Test Player 1001", None),
        ("Alder, Ann (unrated)", "Alder, Ann", None),
        ("Alder, Ann (2)", "Alder, Ann (2)", None),
        ("Alder, Ann (München 1860)", "Alder, Ann (München 1860)", None),
        ("Player 1001", "Player 1001", None),
        ("(1900)", "(1900)", None),
    ] {
        let game = with_tags(&format!("[White \"{written}\"]"));
        assert_eq!(white(&game), (name, rating));
        assert_eq!(white(&only_game(&game.to_pgn())), (name, rating));
    }
}

#[test]
fn a_number_that_may_be_a_year_of_birth_needs_another_sign() {
    for (tags, due) in [
        ("", ("Lee, Kim (1985)", None)),
        (r#"[WhiteElo "1400"]"#, ("Lee, Kim (1985)", Some(1400))),
        (r#"[WhiteElo "1979"]"#, ("Lee, Kim", Some(1979))),
        (r#"[Black "Birch, Ben (1800)"]"#, ("Lee, Kim", Some(1985))),
    ] {
        assert_eq!(white(&with_tags(&format!(r#"[White "Lee, Kim (1985)"] {tags}"#))), due);
    }
    for name in ["Kim Lee (ENG 1900)", "Kim Lee 1900"] {
        let game = with_tags(&format!(r#"[White "{name}"] [WhiteElo "1912"]"#));
        assert_eq!(white(&game), ("Kim Lee", Some(1912)));
    }
    Found::in_text(r#"[White "Lee, Kim (1985)"] 1. e4 *"#).assert_warns("year of birth");
}

#[test]
fn a_name_that_a_user_gave_keeps_its_number() {
    let mut game = with_tags(r#"[White "Lee, Kim"] [WhiteUSCF "1500"]"#);
    (game.players.white.name, game.players.white.rating) = ("Lee, Kim (1200)".into(), None);
    assert_eq!(white(&only_game(&game.to_pgn())), ("Lee, Kim (1200)", None));
}

#[test]
fn a_national_rating_serves_where_there_is_no_other() {
    let rating = |tags: &str| with_tags(tags).players.white.rating;
    for kind in
        ["USCF", "DWZ", "ECF", "CFC", "KNSB", "ICU", "NationalRating", "_Rtg", "FideElo", "ICCF"]
    {
        assert_eq!(
            rating(&format!(r#"[WhiteElo "0"] [White{kind} "1900"]"#)),
            Some(1900),
            "{kind}"
        );
    }
    for (tags, due) in [
        (r#"[WhiteUSCF "1900"] [WhiteElo "1800"]"#, Some(1800)),
        (r#"[WhiteUSCF "1900"] [WhiteFideRating "1800"]"#, Some(1800)),
        (r#"[WhiteBlitzElo "1900"] [WhiteStandardElo "1800"]"#, Some(1800)),
        (r#"[WhiteUSCF "12345678"]"#, None),
        (r#"[WhiteECF "180"]"#, None),
        (r#"[WhiteClub "1860 München"] [WhiteRatingDiff "1200"] [WhiteUSCFId "1900"]"#, None),
        (r#"[WhiteUSCF "1900"] [Site "lichess.org"]"#, None),
    ] {
        assert_eq!(rating(tags), due, "{tags}");
    }
    Found::in_text(r#"[WhiteUSCF "1900"] [BlackUSCF "1800"] 1. e4 *"#).assert_warns("USCF tag");
}
