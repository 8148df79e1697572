use crate::Found;

const BEFORE: &str = "[Event \"1\"]\n[White \"Ann\"]\n[Black \"Ben\"]\n\n1. d4 {fine} d5 1-0\n\n";
const AFTER: &str = "[Event \"3\"]\n[White \"Cy\"]\n[Black \"Di\"]\n\n1. c4 {fine} c5 0-1\n";

#[track_caller]
fn assert_only_the_middle_is_skipped(middle: &str, reason: &str) {
    let found = Found::in_text(&format!("{BEFORE}[Event \"2\"]\n{middle}{AFTER}"));
    let games: Vec<_> = found
        .games
        .iter()
        .map(|game| (game.index, game.tags().count(), game.moves.len()))
        .collect();
    assert_eq!(games, [(1, 3, 2), (3, 3, 2)], "{reason}");
    assert_eq!(found.skipped.len(), 1, "{reason}");
    assert!(found.skipped[0].reason.contains(reason), "{}", found.skipped[0]);
}

#[test]
fn a_broken_game_leaves_its_neighbours_whole() {
    for (middle, reason) in [
        ("1. e4 {open e5 1-0\n\n", "comment is never closed"),
        ("1. e4 {open", "comment is never closed"),
        ("1. e4 e5 {open 2. Nf3 Nc6 {shut} 3. d4 *\n", "comment is never closed"),
        ("1. e4 (1. d4 (1. c4) e5 1-0\n\n", "variation is never closed"),
        ("1. e4 shut} e5 *\n", "1... shut cannot be read"),
        ("1. e4 e5 2. N", "2. N cannot be read"),
        ("\n", "no moves"),
    ] {
        assert_only_the_middle_is_skipped(middle, reason);
    }
}

#[test]
fn games_without_tags_are_not_swallowed_either() {
    for opener in ['{', '('] {
        let found = Found::in_text(&format!("1. e4 {opener} e5 1-0\n\n1. d4 {{fine}} d5 *"));
        assert_eq!(found.counts(), (1, 1), "{opener}");
        assert_eq!(found.games[0].uci_moves(), ["d2d4", "d7d5"]);
    }
}

#[test]
fn limits_refuse_one_game() {
    let tags: String = (0..501).map(|n| format!("[Tag{n} \"\"]\n")).collect();
    for (middle, reason) in [
        (format!("[Site \"{}\"]\n1. e4 *\n", "x".repeat(20_000)), "tag Site is longer"),
        (format!("{tags}1. e4 *\n"), "more than 500 tags"),
        (format!("{}*\n", "Nf3 Nf6 Ng1 Ng8 ".repeat(5001)), "more than 20000 plies"),
        (format!("1. e4 {{{}}} e5 *\n", "é ".repeat(1 << 20)), "longer than 1048576 bytes"),
        (format!("1. e4 {} *\n", "(".repeat(100_000)), "variation is never closed"),
    ] {
        assert_only_the_middle_is_skipped(&middle, reason);
    }
}

#[test]
fn text_between_games_gives_one_warning() {
    let found =
        Found::in_text(&format!("{BEFORE}Round 2 :-{{\n======\n1. Alder 1-0 Birch\n\n{AFTER}"));
    assert_eq!((found.counts(), found.warnings.len()), ((2, 0), 1));
    found.assert_warns(":7: passed over text that is not a game: Round 2");
}

#[test]
fn a_file_that_stops_within_a_game_is_cut_short() {
    for end in ["1. e4 e5 2.", "1. e4 e5 2. Nf3", "1. e4 e5 2. Nf", "1. e4 {[%clk 0:1", "[Whi"] {
        let found = Found::in_text(&format!("{BEFORE}[Event \"2\"]\n{end}"));
        assert_eq!(found.counts(), (1, 1), "{end}");
        assert!(found.skipped[0].reason.contains("cut short"), "{}", found.skipped[0]);
    }
}

/// Each of these would take minutes if any scan started over.
#[test]
fn floods_are_read_in_linear_time() {
    for flood in ["{", "[", "[a \"", "\"]", "1 {\n", "\\", " ", "\n", "{[a \"b\"]\n", "(", "é", "%"]
    {
        let found =
            Found::in_text(&format!("{}\n\n{AFTER}", flood.repeat(1_100_000 / flood.len())));
        let last = found.games.last().map(|game| game.uci_moves());
        assert_eq!(last.unwrap_or_default(), ["c2c4", "c7c5"], "{flood:?}");
    }
}
