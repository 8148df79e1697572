"""Files that are corrected, and additions that are taken back."""

import contextlib
import io
import itertools
import threading

import chess.pgn
from bidi import until
from program import games_of, rounds

ENTRANTS = "Name;Rating;Ours\nAlder, Ann;1900;{}\nRowan, Rita;1100;1540\n"


def edited(pgn, last_move=False, **tags):
    game = chess.pgn.read_game(io.StringIO(pgn))
    game.headers.update(tags)
    if last_move:
        before = game.end().parent
        played = before.variations.pop().move
        before.add_variation(next(move for move in before.board().legal_moves if move != played))
    return f"{game}\n\n"


def last_move(pgn):
    return chess.pgn.read_game(io.StringIO(pgn)).end().san()


@contextlib.contextmanager
def board_program(path, finished):
    """Rewrites its file in place, more often than the app looks, as a clock in it runs down."""
    stop = threading.Event()

    def write():
        for tick in itertools.count():
            clock = f"{{[%clk 1:{59 - tick // 60 % 60:02}:{59 - tick % 60:02}]}}"
            live = f'[White "Eve"]\n[Black "Fay"]\n[Result "*"]\n\n1. e4 {clock} *\n'
            path.write_text("".join(finished) + live)
            if stop.wait(0.4):
                return

    thread = threading.Thread(target=write)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def shows(browser, games):
    """Waits until the list of games has just these, with their rounds, players and results."""
    tags = [chess.pgn.read_headers(io.StringIO(game)) for game in games]
    wanted = sorted(
        [own["Round"], f"{own['White']} – {own['Black']}", own["Result"]] for own in tags
    )

    def rows():
        return sorted(row.split("\t")[1:4] for row in browser.texts("tbody tr"))

    until(lambda: rows() == wanted, lambda: f"{rows()} is not {wanted}")


def test_a_round_from_a_board_program_ends_as_its_corrected_games(browser, start, folder):
    app, first, right = start().enter(), games_of(1), games_of(2)
    app.start_event("Open", rounds(1))
    browser.visit(app.new_address() + "#event/Open/add")
    browser.click("Follow this folder")
    browser.see("Stop following")
    browser.evaluate("location.hash = '#event/Open/games/all'")
    swapped = {"White": "Larch, Luis", "Black": "Turk, Mechanical"}
    wrong = [
        edited(right[0], last_move=True),
        edited(right[1], Result="1-0"),
        edited(right[2], Round="3"),
        edited(right[3], White="Mapel, Mia"),
        edited(right[4], **swapped, WhiteElo="1770", BlackElo="1560"),
    ]
    live = wrong[:4]
    with board_program(folder / "Open" / "live.pgn", live):
        shows(browser, first + wrong[:4])

        # One result is corrected in a file of its own, and stays so as the live file grows.
        (folder / "Open" / "board-2.pgn").write_text(right[1])
        shows(browser, [*first, wrong[0], right[1], *wrong[2:4]])
        live.append(wrong[4])
        shows(browser, [*first, wrong[0], right[1], *wrong[2:]])

        live[:] = [right[0], wrong[1], *right[2:]]
        shows(browser, first + right)
        assert [game["number"] for game in app.ask("event/Open")["games"]] == [*range(1, 11)]
        assert last_move(app.ask("event/Open/pgn/6")) == last_move(right[0])

        app.kill()
        browser.visit(start().address + "#event/Open/games/all")
        live.append(games_of(3)[0])
        shows(browser, [*first, *right, live[-1]])

    browser.click("Round sheet")
    browser.see("11 in all · 10 players")
    browser.see("No two names look like one person's")
    assert "two versions" not in browser.text()
    browser.click("History")
    browser.click("Withdraw the addition of 1 game from board-2.pgn")
    browser.see("Withdrew")
    browser.evaluate("location.hash = '#event/Open/games/all'")
    shows(browser, first + live)


def test_the_preview_tells_what_changes_and_any_addition_is_taken_back(chromium, start):
    app = start().enter()
    app.start_event("Open", rounds(1))
    chromium.visit(app.new_address() + "#event/Open")
    chromium.see("Round 1", "h1")
    chromium.drop("fixed.pgn", edited(games_of(1)[0], Result="0-1"))
    chromium.see("Game 1: Alder, Ann – Rowan, Rita\tresult\t1-0\t0-1", ".changes")
    chromium.click("Add to the event")
    chromium.see("and corrected 1")
    chromium.click("Undo", ".notice button")
    chromium.see("Took back the addition of 1 game from fixed.pgn")
    assert app.ask("event/Open")["games"][0]["result"] == "1-0"

    chromium.click("History")
    chromium.click("Withdraw the addition of 5 games")
    chromium.see("Withdrew")
    assert chromium.texts(".tabs a") == ["Add games", "History"]
    chromium.click("Undo the withdrawal")
    chromium.click("Games", ".tabs a")
    shows(chromium, games_of(1))


def test_an_updated_list_keeps_its_columns_and_a_wrong_one_is_withdrawn(chromium, start):
    def rating():
        return app.ask("event/Open")["players"][0]["rating"]

    app = start().enter()
    app.start_event("Open", rounds(1))
    chromium.visit(app.new_address() + "#event/Open")
    chromium.see("Round 1", "h1")
    chromium.drop("first.csv", ENTRANTS.format(2290))
    chromium.see("Alder, Ann\trating\t2310\t1900", ".changes")
    chromium.set("Column Ours", "rating")
    chromium.see("2310\t2290", ".changes")
    chromium.click("Add to the event")
    chromium.see("The entry list is kept")

    chromium.drop("second.csv", ENTRANTS.format(2300))
    chromium.see("2290\t2300", ".changes")
    assert chromium.call("(own) => own.value", chromium.find("select", "Column Ours")) == "rating"
    chromium.set("Column Ours", "")
    chromium.see("2290\t1900", ".changes")
    chromium.click("Add to the event")
    chromium.see("The entry list is kept")
    chromium.click("History")
    for name, left in [("second.csv", 2290), ("first.csv", 2310)]:
        chromium.click(f"Withdraw the entry list {name}")
        chromium.see(f"Withdrew the entry list {name}")
        assert rating() == left


def test_an_encoding_and_a_speed_belong_to_one_file(chromium, start):
    app = start().enter()
    app.ask("events", {"name": "Open", "unscreened": True})
    app.ask("upload?name=old.pgn", games_of(1)[0].replace("Ann", "Änne").encode("cp1252"))
    app.ask("upload?name=new.pgn", games_of(1)[1].replace("Omar", "Ömer").encode())
    chromium.visit(app.new_address() + "#event/Open/add")
    chromium.see("did not decode")
    chromium.set("Encoding of old.pgn", "windows-1252")
    chromium.see("4 players")
    chromium.set("Speed of new.pgn", "rapid")
    chromium.see("As stated")
    chromium.click("Add to the event")
    chromium.see("Added 2 games")
    assert {"Alder, Änne", "Oak, Ömer"} < set(chromium.texts("td a"))
    assert ["rapid" in app.ask(f"event/Open/pgn/{game}").lower() for game in [1, 2]] == [
        False,
        True,
    ]

    chromium.drop("next.pgn", rounds(2))
    chromium.see("Classical, ", "[aria-label='Speed of next.pgn']")
