use kempelen_games::{Appearance, Inferred, RoundsADay, Speed::*, shakmaty::Color};

use crate::{case, only_game, with_tags};

#[test]
fn every_sign_of_the_speed_counts() {
    for (name, due) in [
        ("two-hours", &[Classical][..]),
        ("rapid-city", &[Classical]),
        ("armageddon", &[Blitz, Blitz]),
        ("seconds-first", &[Classical]),
        ("broadcast-control", &[Classical]),
    ] {
        assert_eq!(Vec::from_iter(case(name).iter().map(|game| game.speed.value)), due, "{name}");
    }
    let armageddon = &case("armageddon")[0];
    assert_eq!([0, 1].map(|ply| armageddon.clock_before(ply)), [Some(600.0), Some(420.0)]);
    for (pgn, due) in [
        ("[Event \"Blitz Memorial\"] 1. e4 {[%clk 1:30:00]} *", Classical),
        ("[TimeControl \"300\"] 1. e4 {[%clk 1:30:00]} *", Classical),
        ("1. e4 {[%clk 0:10:00]} e5 2. d4 {[%clk 0:10:04]} *", Rapid),
        ("1. e4 {[%clk 0:00:05]} *", Classical),
    ] {
        assert_eq!(only_game(pgn).speed.value, due, "{pgn}");
    }
}

#[test]
fn daily_games_have_no_clocks() {
    let game = &case("daily")[0];
    assert!(game.is_correspondence() && game.clocks.is_empty());
    assert!(!case("two-hours")[0].is_correspondence());
}

#[test]
fn a_tag_tells_of_a_berserk() {
    let game = only_game(
        r#"[Site "lichess.org"] [TimeControl "180+2"] [WhiteBerserk "true"]
           1. e4 {[%emt 0:00:00]} e5 2. d4 {[%emt 0:00:05]} *"#,
    );
    assert_eq!(Color::ALL.map(|side| game.is_berserk(side)), [true, false]);
    assert_eq!(game.clocks[2], Some(85.0));
}

#[test]
fn rounds_a_day_correct_a_guess() {
    let correct = |date: fn(u32) -> String, speed| {
        let game = |round| {
            with_tags(&format!("[White \"A\"] [Round \"{round}\"] [Date \"{}\"]", date(round)))
        };
        let sides =
            Vec::from_iter((1..=10).map(|round| Appearance::of(&game(round), Color::White)));
        RoundsADay::of(&sides).map_or(speed, |rounds| rounds.correct(speed)).value
    };
    let daily = |round| format!("2025.03.{round}");
    assert_eq!(correct(daily, Inferred::guess(Rapid)), Classical);
    assert_eq!(correct(daily, Inferred::known(Rapid)), Rapid);
    assert_eq!(
        correct(|round| format!("2025.03.0{}", 1 + round / 6), Inferred::guess(Classical)),
        Rapid
    );
    assert_eq!(correct(|_| "2025.03.01".into(), Inferred::guess(Classical)), Classical);
    assert_eq!(correct(|round| format!("{}.03.01", 2010 + round), Inferred::guess(Blitz)), Blitz);
}

#[test]
fn an_events_name_tells_its_speed_in_many_languages() {
    for (due, names) in [
        (
            Blitz,
            "Fentoner Blitzmeisterschaft|Weihnachtsblitz 2025|Stadt-Blitz-Einzelmeisterschaft|\
            BlitzMM|Lynturnering|\
            Blitz Fenton|NK Snelschaken|NM i lynsjakk|SM i blixtschack|Pikashakin SM|Hraðskákmót|\
            Turniej szachów błyskawicznych|Přebor v bleskovém šachu|Villámsakk bajnokság|\
            Torneo Relámpago|Torneo Lampo Natale|Yıldırım Satranç Turnuvası|Блицтурнир|\
            Первенство по блицу|Brzopotezni turnir|全国超快棋锦标赛|Titled Tuesday|Fenton blz|\
            Rated game, 3m + 0s|Wertungspartie, 5m + 0s|Club night 3+2|5-Minuten-Turnier|Fen 5'+3\"",
        ),
        (
            Rapid,
            "Schnellschachopen|Vereins-Schnellturnier|Aktivschach|Rapidturnier|Open Rapide de Noël|\
            Torneo Rapid Navidad|Semilampo|Torneo Semi-Lampo|Ajedrez Activo|Hurtigsjakk|Snabbschack|\
            Szachy szybkie|Кубок по быстрым шахматам|Hızlı Satranç|Catur Cepat|快棋赛|Fen Allegro|\
            Rapid 2025 Sunday|Rapid- und Blitzturnier|\
            Schnell- und Blitzschach|Quads G/30|Game in 15|Fen Rapid Grand Prix|Fen Open 15+10|Fen 25 min|Blitz 10+5",
        ),
        (
            Classical,
            "Blitzingen Open|Public Library Open|Brooklyn Open|Schnell Memorial|Quick Family Trust|\
            Yıldırım Belediyesi|SK Blitz Meisterschaft|Boards 1+2|Rounds 4+5|Seniors 50+|U10+U12|\
            U 8+10|Girls G14|Open '25|Fen 90+30|Group 3+5|Fen 2 Men|Open 2h + 30 min|\
            Open 40/120, G/30|Open 1.5+30|Liga 2024/25 + 10|Bezirksliga 1+3|Kreisklasse 3+5|Tables 1+5",
        ),
    ] {
        for name in names.split('|') {
            assert_eq!(with_tags(&format!("[Event \"{name}\"]")).speed.value, due, "{name}");
        }
    }
}

#[test]
fn a_tag_for_the_speed_outranks_the_name_and_yields_to_the_time_control() {
    for (tags, due) in [
        (r#"[EventType "swiss (blitz)"]"#, Inferred::known(Blitz)),
        (r#"[EventType "tourn (rapid)"] [Event "Blitz Cup"]"#, Inferred::known(Rapid)),
        (r#"[TimeControl "Rapid"]"#, Inferred::known(Rapid)),
        (r#"[EventType "swiss"] [Event "Blitz Cup"]"#, Inferred::guess(Blitz)),
        (r#"[Section "Blitz"] [Event "Rapid & Blitz"]"#, Inferred::guess(Blitz)),
        (r#"[EventType "swiss (blitz)"] [TimeControl "900+10"]"#, Inferred::known(Rapid)),
    ] {
        assert_eq!(with_tags(tags).speed, due, "{tags}");
    }
}

#[test]
fn correspondence_games_are_known_by_any_of_their_tags() {
    for tags in [
        r#"[Site "ICCF"] [TimeControl "40/120"]"#,
        r#"[Site "https://www.iccf.com/game?id=17"]"#,
        r#"[Site "ICCF email"]"#,
        r#"[Site "corr."]"#,
        r#"[Site "LSS"]"#,
        r#"[Site "BdF-Schachserver"]"#,
        r#"[Source "ICCF"]"#,
        r#"[WhiteICCF "2400"]"#,
        r#"[Site "gameknot.com"]"#,
        r#"[EventType "tourn (corr)"]"#,
        r#"[Mode "EM"]"#,
        r#"[Event "Deutsche Fernschachmeisterschaft"]"#,
        r#"[Event "Championnat par correspondance"]"#,
        r#"[Event "Турнир по переписке"]"#,
        r#"[Event "Let's Play!"]"#,
        r#"[TimeControl "10/40"]"#,
        r#"[TimeControl "10/50d"]"#,
        r#"[TimeControl "50d+1d"]"#,
        r#"[TimeControl "10 Züge in 40 Tagen"]"#,
    ] {
        let game = with_tags(tags);
        assert!(game.is_correspondence() && game.time_control.is_none(), "{tags}");
    }
    for tags in [
        r#"[Site "Correggio ITA"]"#,
        r#"[Site "San José CR"]"#,
        r#"[Event "Postal Workers Open"]"#,
        r#"[Event "Correspondence Club Blitz"] [TimeControl "180+2"]"#,
        r#"[Site "gameknot.com"] [TimeControl "300"]"#,
        r#"[TimeControl "40/90"]"#,
        r#"[TimeControl "10/5"]"#,
        r#"[TimeControl "G/30 d5"]"#,
        r#"[TimeControl "G/30+5d"]"#,
    ] {
        assert!(!with_tags(tags).is_correspondence(), "{tags}");
    }
}
