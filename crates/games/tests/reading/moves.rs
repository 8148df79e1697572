use crate::{Found, only_game};

fn uci(pgn: &str) -> String {
    only_game(pgn).uci_moves().join(" ")
}

#[track_caller]
fn refusal(pgn: &str) -> String {
    let found = Found::in_text(pgn);
    assert_eq!(found.counts(), (0, 1), "{pgn}");
    found.skipped[0].reason.clone()
}

#[test]
fn one_game_in_many_hands() {
    for pgn in [
        "1.e4 d5 2.exd5 Nf6 3.Bb5+ Bd7 4.Nf3 Bxb5 5.d3 Qxd5 6.O-O",
        "e4 d5 exd5 Nf6 Bb5 Bd7 Nf3 Bb5 d3 Qd5 OO",
        "1 e4 d5 2 ed5 Nf6 3 Bb5 ch Bd7 4 Nf3 B:b5 5 d3 Qd5: 6 o-o",
        "1) e4, d5 2) ed, Nf6 3) Bb5, Bd7 4) Nf3, B×b5 5) Pd3, Qxd5 6) 0–0",
        "1. e4 1…d5 2. e:d5 2 … ♞f6 3. ♗b5† ♝d7 4. ♘f3 ♝xb5 5. ♙d3 ♛xd5 6. O‑O",
        "1.\u{a0}e4\u{a0}d5\t2. exd5 nf6 3. bb5+ bd7 4. nf3 bxb5 5. d3 qxd5 6. 0-0",
        "1. E4 D5 2. EXD5 NF6 3. BB5+ BD7 4. NF3 BXB5 5. D3 QXD5 6. O-O",
        "1. e2–e4 d7-d5 2. e4xd5 Ng8—f6 3. f1b5 c8d7 4. g1f3 Bd7:b5 5. d2d3 d8d5 6. Ke1-g1",
        "1. e4! d5?!2. exd5± Nf6 +- 3. Bb5+!? = Bd7 +/= 4. Nf3$1 -/+ Bxb5 ∞ 5. d3 TN Qxd5 ⩲ 6. e1h1",
        "1. e4 d5 [1... e5 2. Nf3 (2. f4 1-0)] 2. exd5 (=) Nf6 [White is better]\n% 3. d4\n3. Bb5+ Bd7\r4. Nf3 Bxb5 5. d3 Qxd5 6. O-O Black resigns.",
        "1. e4 d5 2. exd5 Sf6 3. Lb5+ Ld7 4. Sf3 Lxb5 5. d3 Dxd5 6. 0-0",
        "1. e4 d5 2. exd5 Cf6 3. Fb5+ Fd7 4. Cf3 Fxb5 5. d3 Dxd5 6. O-O",
        "1. e4 d5 2. exd5 Cf6 3. Ab5+ Ad7 4. Cf3 Axb5 5. d3 Dxd5 6. O-O",
        "1. e4 d5 2. exd5 Pf6 3. Lb5+ Ld7 4. Pf3 Lxb5 5. d3 Dxd5 6. O-O",
    ] {
        assert_eq!(uci(pgn), "e2e4 d7d5 e4d5 g8f6 f1b5 c8d7 g1f3 d7b5 d2d3 d8d5 e1g1", "{pgn}");
    }
}

#[test]
fn promotions() {
    let after = |word| format!("[FEN \"8/4P3/8/8/8/k7/8/K7 w - - 0 1\"] 1. {word} *");
    for word in ["e8=B", "e8B", "e8(B)", "e8=(B)", "e8/B", "e8b", "e7e8b", "e8=♗", "e7-e8=B+!"] {
        assert_eq!(uci(&after(word)), "e7e8b", "{word}");
    }
    assert_eq!(refusal(&after("e8")), "1. e8 is not a legal move");
}

#[test]
fn en_passant() {
    for word in ["exd6", "exd6ep", "exd6e.p.", "exd6 ep", "exd6 e.p.+", "exd6 (e.p.)", "e5d6"] {
        assert!(only_game(&format!("1. e4 a6 2. e5 d5 3. {word} *")).moves[4].is_en_passant());
    }
}

#[test]
fn a_french_king_is_not_an_english_rook() {
    let start = "1. e4 e5 2. Cf3 Cf6 3. Fc4 Fc5 4. Rf1 *";
    assert!(uci(start).ends_with("e1f1"));
    Found::in_text(start).assert_warns("piece letters read as French");
    assert!(uci("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. Rf1 *").ends_with("h1f1"));
}

#[test]
fn doubtful_moves_are_refused_by_name() {
    for (pgn, reason) in [
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 *", "3. Nd2 could be more than one move"),
        (
            "1. e4 e5 2. nf3 nc6 3. nc3 bb4 4. d3 d6 5. bd2 bxc3 6. bxc3 *",
            "6. bxc3 could be more than one move",
        ),
        ("1. e4 d5 2. d5 *", "2. d5 is not a legal move"),
        ("1. e4 e5 2. Nf3 Nc6 3. bc4 *", "3. bc4 is not a legal move"),
        ("1. e4 e5 2. Nf3 Sc6 *", "2... Sc6 cannot be read as a move"),
        ("1. e4 e5 2. N f3 *", "2. N cannot be read as a move"),
        ("1. e4 e5 2. Кf3 *", "2. Кf3 cannot be read as a move"),
        ("1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. О-О *", "4. О-О cannot be read as a move"),
        (
            "1. e4 e5 2. Sf3 Sc6 3. Lb6 *",
            "3. Lb6 is not a legal move (with German or Scandinavian piece letters)",
        ),
        ("1. e4 Z0 2. d4 *", "1... Z0 is a null move"),
        ("1. e4 e5 2. Ke4 Nc6 *", "2. Ke4 is not a legal move"),
        ("1. e4 e5 2. Nf3) Nc6 *", "a bracket closes that was never opened"),
    ] {
        assert_eq!(refusal(pgn), reason);
    }
}

#[test]
fn kings_that_signal_a_result_are_dropped() {
    let found = Found::in_text("1. f3 e5 2. g4 Qh4# 3. Kd4 Kxe5 0-1");
    assert_eq!(found.games[0].moves.len(), 4);
    found.assert_warns("dropped 3. Kd4");
}

#[test]
fn moves_that_may_be_lost_give_a_warning() {
    Found::in_text("1. e4 e5 3. Nf3 Nc6 *").assert_warns("2. Nf3 is numbered 3");
    Found::in_text("1. e4 e5; 2. Nf3 Nc6 *").assert_warns("after a semicolon");
    Found::in_text("1. e4 e5 {open 2. Nf3 {shut} *").assert_warns("may hide moves");
    Found::in_text("1. e4 e5 1-0 2. Nf3 Nc6").assert_warns("not a game: 2. Nf3 Nc6");
    Found::in_text("1. e4 e5 2. Nf3\n").assert_warns("may be cut short");
}

#[test]
fn games_need_no_tags() {
    let found =
        Found::in_text("Standings\n1. Alder 3\n2. Birch 2\n\n1. e4 e5 1-0 1. d4 d5\n\n1. c4 c5 *");
    let firsts: Vec<_> = found.games.iter().map(|game| game.uci_moves().remove(0)).collect();
    assert_eq!(firsts, ["e2e4", "d2d4", "c2c4"]);
    assert_eq!(found.skipped, []);
    found.assert_warns("not a game: Standings");
}

#[test]
fn starting_positions() {
    let shuffled = only_game("[FEN \"1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 0 1\"] 1. O-O-O *");
    assert!(shuffled.is_chess960());
    assert_eq!(shuffled.uci_moves(), ["e1b1"]);
    assert_eq!(uci("[FEN \"4k3/8/8/8/8/8/4P3/4K3 b KQkq - 0 30\"] 1... Kd7 2. e4 *"), "e8d7 e2e4");
    assert!(refusal("[FEN \"8/8/8/8/8/8/4P3/4K3 w - - 0 1\"] 1. e4 *").contains("FEN"));
    assert!(refusal("[Variant \"Three-check\"] 1. e4 *").contains("Three-check"));
}
