"""What a reader keeps and sees, both in a report and in the app, which share their views."""

import pytest
from bidi import until
from program import HELPED, TARGET, App, rounds, run

# That of the Rust tests, which have searched the same games.
CACHE = f"--cache={TARGET / 'tmp' / 'kempelen'}"


@pytest.fixture(scope="module")
def engine(request):
    return getattr(request, "param", "--no-engine")


@pytest.fixture(scope="module")
def files(tmp_path_factory, engine):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "games.pgn").write_text(rounds(1, 2, 3))
    run(
        "screen",
        folder / "games.pgn",
        engine,
        "--casebook",
        folder / "Open.casebook",
        "--report",
        folder / "report.html",
    )
    return folder


@pytest.fixture(scope="module")
def app(files, engine):
    app = App("app", "--no-browser", engine, "--folder", files).enter()
    app.analysed("Open")
    yield app
    app.kill()


@pytest.fixture(params=["report", "app"])
def players(request, browser, files):
    """The browser, on the list of players of a page that it has not seen."""
    if request.param == "report":
        browser.visit((files / "report.html").as_uri())
    else:
        browser.visit(request.getfixturevalue("app").new_address() + "#event/Open/players")
    browser.see("Rarity", "thead")
    yield browser
    browser.evaluate("placeName = null, place = {}, places.clear(), sessionStorage.clear()")


def position(browser):
    return browser.call("(own) => own.dataset.position", browser.find(".stage .board"))


def test_a_reload_and_the_way_back_keep_the_readers_place(players):
    players.see("No chess engine took part", ".caution")
    players.resize(1280, 400)
    players.click("Stated")
    players.type("Find a player", "le")
    names, scroll = players.texts("tbody a"), players.value("scrollY")
    assert (names, scroll > 0) == (["Cedar, Cleo", "Maple, Mia"], True)
    players.reload()
    until(lambda: players.texts("tbody a") == names)
    assert players.value("scrollY") == scroll
    assert "filtered by “le”, and shows only 2 of 10" in players.printed()[0]

    players.call("(own) => own.focus()", players.find("tbody a", names[1]))
    players.press("Enter")
    players.see(names[1], "h1")
    assert players.value("location.hash").endswith("player/maple-mia")
    players.back()
    until(lambda: players.value("document.activeElement.innerText") == names[1])


# Only an engine gives key moves.
@pytest.mark.parametrize("engine", [CACHE], ids=["engine"], indirect=True)
def test_a_phone_shows_all_columns_and_the_board_with_its_moves(players):
    players.resize(360, 640)
    shows = "own.checkVisibility() && own.getBoundingClientRect().right <= 360"
    cells = "[...document.querySelectorAll('td:not(:empty)')]"
    until(lambda: players.value(f"{cells}.every((own) => {shows})"))
    players.click(HELPED, "td a")
    until(lambda: any("won with" in table for table in players.texts("table")))
    players.click("", ".moment .board")
    players.see("Key move next", ".note")
    in_view = "[...document.querySelectorAll('.stage .board, .moves [aria-current]')].map((own) => own.getBoundingClientRect())"
    top, move = players.value(in_view)
    assert top["top"] >= 0 and top["bottom"] < move["bottom"] <= 640
    assert players.value("document.documentElement.scrollWidth") <= 360

    # Next plays the key move, and only that.
    before = position(players)
    players.click("Next")
    players.see("★", ".moves [aria-current]")
    after = position(players)
    moved = {new for old, new in zip(before, after, strict=True) if new not in (old, ".")}
    assert len({piece.isupper() for piece in moved}) == 1
    players.reload()
    assert position(players) == after


def test_an_address_names_the_same_player_after_the_next_round(chromium, tmp_path):
    page, ranks = tmp_path / "report.html", []
    for games in [rounds(1), rounds(2)]:
        (tmp_path / "games.pgn").write_text(games)
        run("rate", tmp_path / "games.pgn", "--no-engine", "--report", page)
        chromium.visit(f"{page.as_uri()}#player/elm-emil")
        chromium.reload()
        assert chromium.text("h1") == "Elm, Emil"
        ranks.append(chromium.value("DATA.keys"))
    assert ranks[0] != ranks[1]
    chromium.visit(f"{page.as_uri()}#player/3")
    chromium.see("is not in this report")
