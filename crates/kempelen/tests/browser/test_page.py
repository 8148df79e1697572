"""The report as a reader meets it."""

import base64
import hashlib
import json
import random
import re
import subprocess
import time

import chess
import chess.pgn
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

HELPED = "Turk, Mechanical"


@pytest.fixture(scope="module")
def screen(report, event):
    return report("screen", event)


def every(browser, selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def text(browser, selector="body"):
    return browser.find_element(By.CSS_SELECTOR, selector).text


def column(browser, place):
    cells = every(browser, f"tbody tr:not([hidden]) td:nth-child({place})")
    return [cell.text for cell in cells]


def settle(browser):
    browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")


def click(browser, label):
    browser.find_element(By.XPATH, f'(//a|//button)[starts-with(., "{label}")]').click()
    settle(browser)


def visit(browser, address):
    browser.get(address)
    settle(browser)


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def position(browser):
    return every(browser, ".board")[0].get_attribute("data-position")


def squares(board):
    return "".join(str(board).split())


def test_the_field_is_plotted_searched_and_sorted_with_no_request(browser, screen):
    visit(browser, screen)
    assert column(browser, 1)[0] == HELPED
    assert len(every(browser, ".plot a .shape")) == 10
    assert len(every(browser, ".plot .band")) == 1

    click(browser, "Stated")
    ratings = [int(rating) for rating in column(browser, 5)]
    assert ratings == sorted(ratings, reverse=True)
    click(browser, "Stated")
    assert [int(rating) for rating in column(browser, 5)] == sorted(ratings)

    every(browser, "input")[0].send_keys("ann ALD")
    click(browser, "Alder")
    assert text(browser, "h1") == "Alder, Ann"
    assert len(every(browser, ".finding p")) == 2
    browser.back()
    settle(browser)
    assert column(browser, 1) == ["Alder, Ann"]

    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [
        e["params"]["request"] for e in events if e["method"] == "Network.requestWillBeSent"
    ]
    assert {request["url"] for request in requests} - {"data:,"} == {screen}


def test_a_key_move_shows_the_three_choices(browser, screen):
    visit(browser, f"{screen}#player/turk-mechanical")
    for part in ["Stated", "Estimated", "Game by game", "usual", "Centipawn loss", "Runs of"]:
        assert part in text(browser)
    every(browser, ".moment a")[0].click()
    settle(browser)
    for part in ["Key move", "Played:", "Engine:", "Players rated", "%"]:
        assert part in text(browser, ".note")
    side = "Black" if "..." in text(browser, ".note").partition("Played:")[2][:8] else "White"
    assert f"Pawns for {side}" in text(browser, ".timeline")
    assert every(browser, ".timeline .column.marked")
    press(browser, Keys.HOME)
    assert position(browser) == squares(chess.Board())
    press(browser, "k")
    assert "Key move" in text(browser, ".note")


def test_the_keyboard_steps_through_any_game(browser, report, tmp_path):
    """Random games that castle, promote and take en passant whenever they can."""
    rng, games, kinds = random.Random(7), [], set()
    while len(kinds) < 3 or len(games) < 2:
        board = chess.Board()
        while len(board.move_stack) < 90 and not board.is_game_over():
            tests = [board.is_castling, board.is_en_passant, lambda move: move.promotion]
            moves = list(board.legal_moves)
            odd = [(kind, move) for move in moves for kind in range(3) if tests[kind](move)]
            kind, move = rng.choice(odd) if odd else (None, rng.choice(moves))
            kinds |= {kind} - {None}
            board.push(move)
        game = chess.pgn.Game.from_board(board)
        game.headers.update(White="Ann", Black="Ben", TimeControl="600+0")
        for ply, node in enumerate(game.mainline()):
            node.set_clock(600 - ply)
        games.append(game)
    (tmp_path / "games.pgn").write_text("\n\n".join(map(str, games)))
    page = report("rate", tmp_path / "games.pgn", "--no-engine", "--player", "Ann")

    for index, game in enumerate(games, 1):
        visit(browser, f"{page}#player/ann/game/{index}")
        seen = browser.execute_script(
            """return Array.from({ length: arguments[0] }, () => {
                 dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
                 return document.querySelector(".board").dataset.position;
               })""",
            game.end().ply(),
        )
        assert seen == [squares(node.board()) for node in game.mainline()]
    press(browser, Keys.HOME, Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert position(browser) == seen[1]
    assert "9:59 left" in text(browser, ".note")
    assert "Time for each of White" in text(browser, ".beside")
    assert "Time left" in text(browser, ".beside")


def test_names_stay_text(browser, report, event, tmp_path):
    name = "</script><img src=x onerror=alert(1)><!-- /*data*/ &amp;"
    first = event.read_text().split("[Event ")[1]
    pgn = f"[Event {first}".replace("Alder, Ann", name).replace("Simulated", "<b>Open</b>")
    (tmp_path / "games.pgn").write_text(pgn)
    page = report("screen", tmp_path / "games.pgn", "--no-engine")
    own = "#player/script-img-src-x-onerror-alert-1-data-amp"
    for route in ["", own, "#player/rowan-rita", f"{own}/game/1", "#player/nobody/game/9"]:
        visit(browser, page + route)
        assert name in text(browser)
        assert not every(browser, "img")
    assert "<b>Open</b>" in text(browser)


def test_every_page_fits_a_phone_in_the_dark(browser, screen, report, event):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    dark = [{"name": "prefers-color-scheme", "value": "dark"}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": dark})
    rate = report("rate", event, "--no-engine")
    coach = report("coach", event, "--player", "Oak*")
    turk = "#player/turk-mechanical"
    pages = [screen, screen + turk, rate, rate + turk, coach]
    for page in [*pages, f"{coach}#player/oak-omar/game/2/20"]:
        visit(browser, page)
        assert every(browser, "main svg")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    paper = every(browser, "body")[0].value_of_css_property("background-color")
    assert paper == "rgba(22, 25, 29, 1)"


def test_a_case_file_prints_and_holds_the_games_that_it_hashed(browser, report, event, tmp_path):
    visit(browser, report("screen", event, "--player", HELPED, "--chosen", "complaint"))
    (tmp_path / "case.pdf").write_bytes(base64.b64decode(browser.print_page()))
    pdf = subprocess.check_output(["pdftotext", "-layout", tmp_path / "case.pdf", "-"], text=True)
    for part in [
        HELPED,
        "after a complaint",
        "Key moves",
        "Stockfish",
        "kempelen screen games.pgn",
    ]:
        assert part in pdf
    assert "Save games.pgn" not in pdf
    first = " ".join(pdf.split("\f")[0].split())
    assert len(re.findall(r"1 in \d", first)) == 1
    assert "score" not in first
    assert pdf.count("\f") <= 8

    saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
    click(browser, "Save games.pgn")
    saved, deadline = tmp_path / "games.pgn", time.monotonic() + 30
    while not (saved.exists() and saved.stat().st_size) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert hashlib.sha256(saved.read_bytes()).hexdigest() in "".join(pdf.split())
