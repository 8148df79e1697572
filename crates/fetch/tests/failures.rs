mod common;
mod stand_in;

use std::{cell::Cell, time::Duration};

use common::*;
use kempelen_fetch::{Client, Notice, Token};
use stand_in::{Mishap, StandIn};

const TOKEN: &str = "lip_Secret123";
const MINUTE: Duration = Duration::from_secs(60);

#[track_caller]
fn assert_says(message: String, words: &str) {
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_bad_answer_is_explained_and_leaves_the_file_alone() {
    for source in [LICHESS, CHESSCOM] {
        let bench = Bench::with(source, &monthly(2));
        for total in [2, 4] {
            for (mishap, words) in [
                (Mishap::Cut(0), "cut short"),
                (Mishap::Cut(20), "cut short"),
                (Mishap::Cut(usize::MAX), "cut short"),
                (Mishap::CutCleanly(20), "cut short"),
                (Mishap::Html(200), "web page"),
                (Mishap::Html(403), "403"),
                (Mishap::Html(502), "502"),
                (Mishap::Html(404), "an account that exists"),
                (Mishap::Body("\n<html>".into()), "web page"),
                (Mishap::Body(r#"{"error":"oops"}"#.into()), "instead of games"),
                (Mishap::Body("oops".into()), "instead of games"),
            ] {
                bench.site.suffer([mishap]);
                assert_says(bench.failure(source), words);
            }
            assert_eq!(bench.fetch(source).total, total);
            bench.set(source, &monthly(4));
        }
    }
}

#[test]
fn a_stream_that_ends_anywhere_inside_a_game_is_noticed() {
    let bench = Bench::with(LICHESS, &monthly(2));
    let length = monthly(1)[0].pgn(LICHESS).trim_end().len();
    for at in length + 4..2 * length + 3 {
        bench.site.suffer([Mishap::CutCleanly(at)]);
        assert_says(bench.failure(LICHESS), "cut short");
    }
}

#[test]
fn a_month_that_fails_loses_no_game() {
    for mishap in [Mishap::Html(404), Mishap::Html(500), Mishap::CutCleanly(50)] {
        let bench = Bench::with(CHESSCOM, &monthly(4));
        bench.site.suffer([Mishap::None, Mishap::None, mishap]);
        let [missing] = &bench.fetch(CHESSCOM).missing[..] else { panic!("not one month") };
        assert_says(missing.to_string(), "the month 2024-03");
        assert_eq!(bench.numbers(), [1, 2, 4]);
        assert_eq!((bench.fetch(CHESSCOM).missing, bench.received()), (Vec::new(), 2));
        assert_eq!(bench.numbers(), [1, 2, 3, 4]);
    }
}

#[test]
fn a_site_that_stops_answering_is_left_alone_and_what_came_is_kept() {
    let bench = Bench::with(CHESSCOM, &monthly(4));
    let overloaded = Mishap::TooManyRequests(Some(86_400));
    bench.site.suffer([Mishap::None, overloaded.clone()]);
    assert_says(bench.failure(CHESSCOM), "too many requests");
    bench.site.suffer([Mishap::None, Mishap::None, overloaded]);
    assert_eq!((bench.fetch(CHESSCOM).missing.len(), bench.paths().len()), (3, 3));
    assert_eq!(bench.numbers(), [4]);
    assert_eq!(bench.fetch(CHESSCOM).total, 4);
}

#[test]
fn a_refusal_from_lichess_gives_the_address_that_makes_a_token() {
    let source = "lichess:round/AbCd1234";
    let mut bench = Bench::with(source, &monthly(1));
    for token in [None, Some(TOKEN)] {
        bench.client = client(&bench.site, token, MINUTE);
        for mishap in [Mishap::Html(401), Mishap::Html(403), Mishap::TooManyRequests(None)] {
            bench.site.suffer(vec![mishap; 4]);
            let address = "https://lichess.org/account/oauth/token/create?scopes[]=study:read";
            assert_says(bench.failure(source), address);
        }
    }
}

#[test]
fn a_stalled_stream_and_an_endless_game_are_given_up() {
    let mut bench = Bench::with(LICHESS, &monthly(2));
    bench.site.suffer([Mishap::Body(format!("[Event \"?\"]\n\n{}", "1. e4 ".repeat(200_000)))]);
    assert_says(bench.failure(LICHESS), "too long");
    bench.client = client(&bench.site, None, Duration::from_millis(300));
    bench.site.suffer([Mishap::Stall(50)]);
    assert_says(bench.failure(LICHESS), "timeout");
}

#[test]
fn closed_and_unknown_accounts_are_told_apart() {
    for source in [LICHESS, CHESSCOM] {
        let bench = Bench::with(source, &monthly(1));
        assert_says(bench.failure(&format!("{source}x")), "check the spelling");
        bench.site.close_account(source);
        assert_says(bench.failure(source), "is closed");
    }
    let bench = Bench::with(LICHESS, &[]);
    for event in ["arena", "swiss", "broadcast", "round"] {
        assert_says(bench.failure(&format!("lichess:{event}/AbCd1234")), "does not know");
    }
    assert_says(bench.failure("chesscom:tournament/open-1"), "does not know");
}

#[test]
fn too_many_requests_mean_a_minute_or_more_but_not_for_ever() {
    thread_local!(static SLEPT: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    let mut bench = Bench::with(LICHESS, &monthly(1));
    let (url, sleep) = (bench.site.url(), |wait| SLEPT.set(SLEPT.get() + wait));
    bench.client = Client::with(url, url, None, MINUTE, sleep).unwrap();
    bench.site.suffer([None, Some(5), Some(120)].map(Mishap::TooManyRequests));
    assert_eq!(bench.fetch(LICHESS).total, 1);
    assert_eq!(bench.notices.borrow()[..3], [MINUTE, MINUTE, 2 * MINUTE].map(Notice::Waiting));
    assert_eq!(SLEPT.get(), 4 * MINUTE);

    for waits in [vec![None; 4], vec![Some(86_400)]] {
        bench.site.suffer(waits.into_iter().map(Mishap::TooManyRequests));
        assert_says(bench.failure(LICHESS), "too many requests");
    }
}

#[test]
fn the_token_goes_to_lichess_and_nowhere_else() {
    let mut bench = Bench::with(LICHESS, &monthly(1));
    bench.set(CHESSCOM, &monthly(1));
    bench.client = client(&bench.site, Some(TOKEN), MINUTE);
    let refusal = bench.failure(LICHESS);
    assert_says(refusal.clone(), "LICHESS_TOKEN");

    bench.site.accept_token(TOKEN);
    for source in [LICHESS, CHESSCOM] {
        bench.fetch(source);
        for request in bench.site.take_requests() {
            assert_eq!(request.headers.contains_key("authorization"), source == LICHESS);
        }
    }
    assert!(!format!("{refusal} {:?} {}", bench.client, bench.text()).contains(TOKEN));
}

#[test]
fn unsafe_settings_are_refused_before_any_request() {
    let local = "http://127.0.0.1";
    for (address, words) in [
        ("http://lichess.invalid", "must begin with https"),
        ("http://localhost@lichess.invalid", "is not an address"),
        ("lichess.invalid", "is not an address"),
    ] {
        let error = Client::with(address, local, TOKEN.parse().ok(), MINUTE, |_| {}).unwrap_err();
        assert!(!format!("{error} {error:?}").contains(TOKEN));
        assert_says(error.to_string(), words);
    }
    let error = format!("{TOKEN}\nX: y").parse::<Token>().unwrap_err();
    assert!(!format!("{error} {error:?} {:?}", TOKEN.parse::<Token>()).contains(TOKEN));
    assert_says(error.to_string(), "only letters");
}

#[test]
fn redirects_and_links_are_followed_only_on_the_same_server() {
    let (bench, other) = (Bench::with(CHESSCOM, &monthly(1)), StandIn::start());
    let archives = "/pub/player/alder/games/archives";
    for source in [LICHESS, CHESSCOM] {
        bench.site.suffer([Mishap::Redirect(format!("{}{archives}", other.url()))]);
        assert_says(bench.failure(source), "another host");
    }
    bench.site.suffer(vec![Mishap::Redirect(archives.into()); 4]);
    assert_says(bench.failure(CHESSCOM), "301");

    let links = format!(r#"{{"archives":["{}/pub/player/alder/games/2024/01"]}}"#, other.url());
    let moved = Mishap::Redirect(format!("{}{archives}", bench.site.url()));
    bench.site.suffer([moved, Mishap::Body(links)]);
    assert_eq!(bench.fetch(CHESSCOM).total, 1);
    assert!(other.take_requests().is_empty());
}
