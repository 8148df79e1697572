use std::{
    fs,
    io::{Cursor, Write},
};

use kempelen_games::Reader;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Found, clean_text};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn game_of(name: &str) -> Vec<u8> {
    format!("[White \"{name}\"]\n\n1. e4 *\n").into_bytes()
}

fn whites(found: &Found) -> Vec<&str> {
    found.games.iter().map(|game| game.players.white.name.as_str()).collect()
}

#[test]
fn joined_compressed_streams_are_read_to_the_end() {
    for compress in [gzip, bzip2, zstd] {
        let found = Found::in_bytes(&[compress(&game_of("a")), compress(&game_of("b"))].concat());
        assert_eq!(whites(&found), ["a", "b"]);
        assert_eq!(found.errors.len() + found.warnings.len(), 0);
    }
}

#[test]
fn a_zip_is_read_like_a_folder() {
    let archive = zip(&[
        ("round/2.PGN.gz", &gzip(&game_of("b"))),
        ("round/1.pgn", &game_of("a")),
        ("round/3.zip", &zip(&[("games.txt", &game_of("c"))])),
        ("__MACOSX/round/._1.pgn", b"\0\x05\x16\x07"),
        ("notes.txt", b"1. e4 e5"),
    ]);
    for bytes in [gzip(&archive), archive] {
        let found = Found::in_bytes(&bytes);
        assert_eq!(whites(&found), ["a", "b", "c"]);
        assert!(found.games[0].file.ends_with("/round/1.pgn"));
        assert_eq!(found.warnings.len(), 1);
        found.assert_warns("passed over notes.txt");
    }
}

#[test]
fn a_folder_is_read_in_sorted_order() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    for (name, bytes) in [
        ("c.PGN.ZST", zstd(&game_of("c"))),
        ("b/b.pgn", game_of("b")),
        ("a.PGN", game_of("a")),
        ("._a.PGN", game_of("hidden")),
        ("ratings.csv.gz", gzip(b"name,rating")),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let found = Found::at(folder.path());
    assert_eq!(whites(&found), ["a", "b", "c"]);
    assert_eq!(found.games[2].index, 3);
    found.assert_warns("passed over ratings.csv.gz");
}

#[test]
fn a_cut_compressed_file_is_an_error() {
    let text = clean_text().into_bytes();
    for bytes in [gzip(&text), bzip2(&text), zstd(&text), zip(&[("a.pgn", &text)])] {
        let found = Found::in_bytes(&bytes[..bytes.len() * 2 / 3]);
        assert_eq!(found.errors.len(), 1);
        assert!(found.errors[0].contains("damaged or cut short"), "{}", found.errors[0]);
    }
}

#[test]
fn other_failures_name_their_cause() {
    let missing = Reader::open(&["no-such-file.pgn".into()]).err().unwrap();
    assert!(missing.to_string().starts_with("cannot read no-such-file.pgn"));
    assert!(Found::in_bytes(b"7z\xbc\xaf\x27\x1c").errors[0].contains("unpack it first"));
    let nested = (0..5).fold(game_of("a"), |bytes, _| gzip(&bytes));
    assert!(Found::in_bytes(&nested).errors[0].contains("more than 4 times"));
    let unmarked: Vec<u8> = game_of("a").iter().flat_map(|&byte| [byte, 0]).collect();
    Found::in_bytes(&unmarked).assert_warns("--encoding");
}

#[test]
fn undecoded_signs_cost_no_game() {
    let found = Found::in_bytes(b"1. e2\x96e4 e5 \xb1 {tr\xe8s bien} \xbd\x96\xbd\n\n1. d4 1\x960");
    let results: Vec<_> = found.games.iter().map(|game| game.result.unwrap().to_string()).collect();
    assert_eq!(results, ["1/2-1/2", "1-0"]);
    found.assert_warns("--encoding");
}

#[test]
fn line_ends_and_letters_survive_the_edge_of_a_buffer() {
    for line_end in ["\n", "\r\n", "\r"] {
        let game = format!("[White \"Zoë ♘\"]{line_end}{line_end}1. e4 *{line_end}");
        for shift in 0..game.len() {
            let found = Found::in_text(&format!("{}{game}1. d4 *", " ".repeat((1 << 20) - shift)));
            assert_eq!(whites(&found), ["Zoë ♘", "?"], "{line_end:?} {shift}");
            assert_eq!(found.games[1].line, 4, "{line_end:?} {shift}");
        }
    }
}
