//! Downloads, from a stand-in for the two sites.

use crate::{
    stand_in::{Mishap, StandIn},
    *,
};

/// Alder's games as a site gives them, one on the first day of each month.
pub fn online(site: &str, count: usize) -> String {
    let game = |(month, game): (usize, &String)| {
        let tags = format!(
            "[Date \"2025.{month:02}.01\"]\n[UTCTime \"12:00:00\"]\n[TimeControl \"600+0\"]"
        );
        let game = game.replace("[Date \"????.??.??\"]", &tags).replace("Alder, Ann", "Alder");
        game.replace("Over the board", &site.replace("ID", &format!("game000{month}")))
    };
    (1..=count).zip(&games_of("Alder")).map(game).collect()
}

pub const LICHESS: &str = "https://lichess.org/ID";

fn connected() -> (StandIn, Sandbox) {
    let (sites, mut sandbox) = (StandIn::start(), Sandbox::with(&[]));
    sandbox.env = sites.env().map(|(name, value)| (name.into(), value.into())).into();
    sites.set_games("lichess:alder", &online(LICHESS, 3));
    sites.set_games("chesscom:alder", &online("Chess.com", 3));
    (sites, sandbox)
}

#[test]
fn a_second_fetch_adds_what_is_new_and_a_failed_one_changes_nothing() {
    let (sites, sandbox) = connected();
    assert!(sandbox.run("fetch https://lichess.org/@/Alder").err.contains("3 new"));
    let saved = sandbox.text("lichess-alder.pgn");

    sites.set_games("lichess:alder", &online(LICHESS, 5));
    sites.suffer([Mishap::Cut(900)]);
    sandbox.fails("fetch lichess:alder", "cannot download lichess:alder");
    assert_eq!(sandbox.text("lichess-alder.pgn"), saved);
    assert!(
        sandbox.run("fetch lichess:alder").err.contains("2 new; lichess-alder.pgn now has 5 games")
    );

    sandbox.fails("fetch lichess:alder --speeds bullet -o none.pgn", "no finished games of these");
    assert_eq!(sandbox.run("fetch chesscom:Alder --max 2 -o -").out.matches("[Event ").count(), 2);
    assert_eq!(sandbox.files(), ["lichess-alder.pgn"]);
}

#[test]
fn a_players_source_is_analysed_for_that_player_within_the_range() {
    let (_sites, sandbox) = connected();
    let games = |options: &str| {
        let ratings =
            sandbox.json(&format!("rate lichess:alder --no-engine --cache cache {options}"));
        assert_eq!(list(&ratings, "players").len(), 1);
        player(&ratings, "Alder")["games"].clone()
    };
    // The later runs find more in the cache than they ask for.
    assert_eq!(["", "--max 2", "--since 2025-03", "--until 2025-02-01"].map(games), [3, 2, 1, 2]);

    let screen =
        sandbox.run("screen chess.com/member/alder --no-engine --no-cache --casebook book");
    assert!((screen.out + &screen.err).contains("those after the game"));
    assert!(sandbox.run("coach lichess:alder --max 1").out.contains("Alder"));
    assert_eq!(sandbox.files(), ["book", "cache"]);
}

#[test]
fn a_source_in_the_wrong_place_or_form_gets_advice() {
    let (sites, sandbox) = connected();
    sandbox.fails("lab openings lichess:alder -o out", "`kempelen fetch lichess:alder`");
    sandbox.fails("screen https://lichess.org/team/some-club", "lichess.org/team/some-club");
    assert_eq!(finish(sandbox.start("fetch alder")).status, 2);
    assert!(sites.take_requests().is_empty());
}

#[test]
fn a_pasted_round_gives_its_whole_event_and_its_corrections_and_the_token_stays_private() {
    const TOKEN: &str = "lip_Secret123";
    const FETCH: &str = "fetch https://lichess.org/broadcast/open/round-1/Round001 -o open.pgn";
    let (sites, mut sandbox) = connected();
    let round = |id: &str| online(&format!("https://lichess.org/broadcast/open/r/{id}/ID"), 2);
    sites.set_group(&[("SectionA", &["Round001"]), ("SectionB", &["Round002"])]);
    sites.set_games("lichess:round/Round001", &round("Round001"));
    sites.set_games("lichess:round/Round002", &round("Round002"));
    sites.accept_token(TOKEN);
    sandbox.env.push(("LICHESS_TOKEN".into(), TOKEN.into()));
    let told = sandbox.run(FETCH).err;
    assert!(told.contains("4 new") && told.contains("lichess:section/SectionB"), "{told}");
    assert!(sites.take_requests().iter().all(|it| it.headers.contains_key("authorization")));
    assert!(!(told + &sandbox.text("open.pgn")).contains(TOKEN));

    sites.set_games("lichess:round/Round002", &round("Round002").replace("600+0", "900+10"));
    assert!(sandbox.run(FETCH).err.contains("0 new, 2 updated; open.pgn now has 4 games"));
}
