"""An event from the entry list to a complaint, as an arbiter runs it."""

import json
import zipfile

from bidi import until
from program import HELPED, games_of, rounds, run

ENTRANTS = "Nr;Spieler;Wertung;Jahrgang\n1;Alder, Ann;2290;1980\n2;Rowan, Rita;1540;1975\n3;Müller, Jörg;1500;1960\n"


def analysed(browser):
    """Waits on the round sheet until it shows the findings of all games."""
    browser.click("Round sheet")
    browser.see("An ordinary result clears nobody")
    until(lambda: "not analysed yet" not in browser.text())


def add(browser, games):
    browser.click("Add to the event")
    browser.see(f"Added {games} game")


def test_a_whole_event_with_a_restart(browser, start, folder, tmp_path):
    app = start()
    browser.visit(app.address)
    browser.see("stockfishchess.org")
    browser.type("The event's name", "Spring: Open")
    browser.press("Enter")

    # The entry list comes before any game, in an old encoding and with a heading of its own.
    (tmp_path / "list.csv").write_bytes(ENTRANTS.encode("cp1252"))
    browser.see("Add games", "h1")
    browser.choose(tmp_path / "list.csv")
    browser.set("Encoding of the list", "windows-1252")
    browser.see("It has 3 rows")
    browser.set("Column Wertung", "rating")
    until(lambda: "as it was found" in browser.value("document.body.textContent"))
    browser.click("Add to the event")
    browser.see("The entry list is kept")

    browser.drop("round-1.pgn", "This is a letter, and no game.")
    browser.see("round-1.pgn has no finished game")
    assert browser.value("document.querySelector('button.main').disabled")

    with zipfile.ZipFile(tmp_path / "round 1.zip", "w") as archive:
        archive.writestr("1.pgn", rounds(1).replace('[Round "1"]', '[Round "?"]'))
    browser.click("Remove")
    browser.see("Add games", "h1")
    browser.choose(tmp_path / "round 1.zip")
    browser.see("10 players")
    assert (
        browser.value("document.querySelector('[aria-label=\"Rating of Alder, Ann\"]').value")
        == "2290"
    )
    browser.type("Round of", "1")
    browser.press("Tab")
    until(lambda: browser.value("document.querySelector('[aria-label^=Round]').placeholder") == "1")
    browser.click("Oak, Omar is a junior", "input")
    add(browser, 5)
    browser.see("Round 1", "h1")

    # Round 2 lacks a game, and has a second spelling and a second version of a game.
    second = games_of(2)
    retyped = second[0].split("\n1. ")[0] + "\n1. a3 h6 2. b3 0-1\n\n"
    second[3] = second[3].replace("Maple, Mia", "Mapel, Mia")
    browser.drop("round-2.pgn", "".join([*second[:2], *second[3:], retyped]))
    browser.see("Same as Maple, Mia")
    add(browser, 5)

    app.kill()
    browser.see("Kempelen has stopped")
    app = start()
    browser.visit(app.address)
    browser.click("Spring- Open")
    analysed(browser)
    browser.see("No game in round 2: Elm, Emil; Maple, Mia; Oak, Omar")
    browser.see("two versions of one game")
    [page] = browser.printed()
    for part in ["Round 2", "Newly flagged", "No chess engine", "Game 6", "Mapel, Mia"]:
        assert part in page

    browser.click("Drop 6")
    browser.see("Dropped game 6")
    browser.click("Undo", ".notice button")
    browser.see("Took back the drop")
    browser.click("Drop 10")
    browser.see("Dropped game 10")
    browser.click("Merge…")
    browser.click("Maple, Mia")
    browser.click("Merge", "button")
    browser.see("No two names look like one person's")

    # The other rounds come through the folder. A game without a result waits.
    browser.click("Add games")
    browser.click("Follow this folder")
    browser.see("Stop following")
    last = games_of(4)[-1].replace("1-0", "*")
    (folder / "Spring- Open" / "boards.pgn").write_text(
        games_of(2)[2] + rounds(3) + "".join(games_of(4)[:-1]) + last
    )
    browser.click("Round sheet")
    browser.see("No game in round 4: Maple, Mia; Oak, Omar")
    (folder / "Spring- Open" / "boards.pgn").write_text(rounds(4))
    browser.see("No game is missing or doubled")
    analysed(browser)

    # The app and the command are two ways to one result.
    casebook = folder / "Spring- Open.casebook"
    players = json.loads(run("screen", "--casebook", casebook, "--no-engine", "--format=json"))[
        "players"
    ]
    assert {p["name"] for p in players if p["junior"]} == {"Oak, Omar"}
    assert {p["name"]: p["stated_rating"] for p in players}["Rowan, Rita"] == 1540
    flagged = {p["name"] for p in players if p["level"] in ["watch", "review"]}
    assert set(browser.texts(".watched tr:not(:has(.ordinary)) a")) == flagged
    browser.click("Players")
    browser.see("Rarity", "thead")
    assert browser.texts("tbody a") == [p["name"] for p in players]

    browser.click("Complaint")
    browser.set("", "oak-omar")
    browser.click("Make the case file")
    browser.see("after a complaint")
    first, second = browser.printed()
    for part in [
        "Case file",
        "Oak, Omar",
        "honest players",
        "Round",
        HELPED,
        "scored 1 from 4 games",
        "performance of",
    ]:
        assert part in first
    for part in ["Made on 20", 'kempelen screen games.pgn "--player=Oak, Omar"']:
        assert part in second
    assert "Maple, Mia (" in first + second and "1.e4" in first + second
    # Firefox numbers the pages in its own footer, which it leaves out here.
    assert browser.name == "firefox" or "Page 2 of 2" in second

    browser.click("Rating and coaching")
    browser.set("", "alder-ann")
    browser.click("Estimate the rating")
    browser.see("like those of a player rated about")

    browser.click("Games", ".tabs a")
    browser.click("Alder, Ann – Larch, Luis")
    browser.click("Replace this game")
    browser.set("", "1. e4 Ke7 1-0", "textarea")
    browser.click("Replace", "button")
    browser.see("Ke7 is not a legal move", "dialog")
    browser.set("", games_of(4)[3].replace("1-0", "1/2-1/2"), "textarea")
    browser.click("Replace", "button")
    browser.see("Replaced game")
    browser.see("1/2-1/2", ".moves")

    browser.click("Players")
    browser.see("Rarity", "thead")
    browser.click("Birch, Ben", "td a")
    browser.click("Split…")
    browser.click("Game 2:")
    browser.click("Split", "button")
    browser.see("Gave 1 game of Birch, Ben to Birch, Ben (2)")
    analysed(browser)
    browser.click("Players")
    browser.click("Rowan, Rita", "td a")
    browser.click("Mark as a junior")
    browser.see("Not a junior")
    browser.see("Game by game")
    browser.click("Erase…")
    browser.click("Erase for good")
    browser.see("Erased the player from")
    assert "Rowan" not in browser.text()

    browser.click("Quit")
    browser.see("Everything is saved")
    assert app.process.wait(30) == 0
    assert b"Rowan" not in casebook.read_bytes()
    assert sorted(path.name for path in folder.iterdir()) == ["Spring- Open", casebook.name]


def test_a_wrong_file_is_dropped_whole_and_an_outdated_page_does_no_harm(chromium, start):
    app = start().enter()
    app.start_event("Cup", rounds(1, 2) + rounds(3).replace("Simulated", "Other"))
    chromium.visit(app.new_address() + "#event/Cup/games")
    chromium.click("Drop several games…")
    chromium.click("Other classical")
    chromium.click("Drop", "dialog button")
    chromium.see("Dropped 5 games")

    mark = {"mark": {"player": "Oak, Omar", "mark": {"junior": True}}}
    assert app.request("event/Cup/correct", json.dumps(mark)).status == 200
    chromium.click("Undo", ".notice button")
    chromium.see("Took back the drop of 5 games")
    assert [entry["kind"] for entry in app.ask("event/Cup")["log"] if entry["in_force"]] == [
        "games",
        "mark",
        "withdrawal",
    ]
    chromium.click("Undo the withdrawal")
    chromium.see("Took back the withdrawal")

    chromium.click("Complaint")
    chromium.set("", "oak-omar")
    chromium.click("Give numbers for names")
    chromium.click("Make the case file")
    chromium.see("Someone dropped 1 game of this player")
    assert "oak" not in chromium.value("location.href")

    # A further game of the player withdraws the case file.
    app.ask("upload?name=4.pgn", rounds(4).encode())
    app.ask("event/Cup/add", {})
    chromium.see("Make the case file")


def test_a_sheet_full_of_faults_is_still_one_page_and_names_stay_text(chromium, start):
    name = "<img src=x onerror=alert(1)>"
    pairs = [
        (r, f"Longname-{a}{'x' * 9}, Anna", f"Longname-{b}{'y' * 9}, Bert")
        for r in range(1, 10)
        for a, b in zip(range(r, 60 + r), range(200 - 20 * r, 300), strict=False)
        if a % (r + 1)
    ]
    pairs += [(9, white, name) for _, white, _ in pairs[-8:]]
    app = start().enter()
    app.start_event(
        "Mess",
        "".join(
            f'[Event "Mess"] [Round "{r}"] [White "{w}"] [Black "{b}"] 1. e4 1-0\n'
            for r, w, b in pairs
        ),
    )
    chromium.visit(app.new_address() + "#event/Mess")
    chromium.see(name)
    [page] = chromium.printed()
    assert "more, which the screen shows" in page
    assert not chromium.texts("img")


def test_following_from_an_empty_event_shows_the_games_and_keeps_what_is_typed(
    chromium, start, folder
):
    chromium.visit(start().address)
    chromium.type("The event's name", "Cup")
    chromium.press("Enter")
    chromium.click("Follow this folder")
    chromium.see("No game so far")
    chromium.type("Address", "half an addr")
    (folder / "Cup" / "boards.pgn").write_text(rounds(1))
    chromium.see("5 games so far")
    chromium.see("Round sheet", ".tabs")
    assert chromium.value("document.activeElement.value") == "half an addr"


def test_the_sheet_names_a_player_who_is_not_measured(chromium, start):
    app = start().enter()
    app.start_event("Cup", rounds(1))
    app.ask("event/Cup/correct", {"mark": {"player": "Alder, Ann", "mark": {"rating": 4000}}})
    chromium.visit(app.new_address() + "#event/Cup")
    chromium.see("check that it is right. Alder, Ann")
    assert "check that it is right. Alder, Ann" in chromium.printed()[0]


def test_a_name_is_found_without_its_accents_and_a_rename_is_undone_in_place(chromium, start):
    app = start().enter()
    app.start_event("Cup", rounds(1).replace("Alder, Ann", "Sørensen, Łucja"))
    chromium.visit(app.new_address() + "#event/Cup/games")
    chromium.type("Find a player", "lucja soren")
    chromium.see("1 of 5")

    chromium.click("Players", ".tabs a")
    chromium.see("Rarity", "thead")
    chromium.click("Sørensen", "td a")
    chromium.see("Game by game")
    chromium.click("Merge…")
    chromium.type("", "Alder, Ann", "[name=into]")
    chromium.press("Enter")
    chromium.see("Alder, Ann", "h1")
    chromium.click("Undo", ".notice button")
    chromium.see("Sørensen, Łucja", "h1")


def test_chess960_castling_is_drawn(chromium, start):
    # On each side one piece stays where it is, or takes the other's square.
    fen = "1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1"
    tags = f'[White "Ann"] [Black "Ben"] [Variant "Chess960"] [FEN "{fen}"]'
    app = start().enter()
    app.start_event("Cup", f"{tags} 1. O-O O-O-O 1-0")
    chromium.visit(app.new_address() + "#event/Cup/game/1/2")
    position = chromium.call("(own) => own.dataset.position", chromium.find(".stage .board"))
    assert (position[:8], position[-8:]) == ("..kr..r.", ".R...RK.")
