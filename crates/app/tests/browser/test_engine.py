"""The app with Stockfish, which a gate can hold up."""

import os
import shutil

from bidi import until
from program import GAMES, HELPED, PROGRAM, TARGET, App, games_of

STOCKFISH = shutil.which("stockfish", path=f"{os.environ['PATH']}:/usr/games")
GATED = """#!/bin/sh
while read -r line; do
    case $line in go*) while [ -e "$0.closed" ]; do sleep 0.05; done ;; esac
    echo "$line"
done | "{}"
"""


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def test_analysis_is_stopped_and_resumed_and_outlasts_a_restart(chromium, start, tmp_path):
    (tmp_path / "1.pgn").write_text(games_of(1)[1] + games_of(2)[2])
    gate = script(tmp_path / "engine.closed", "")
    engine = [
        "--engine",
        script(tmp_path / "engine", GATED.format(STOCKFISH)),
        "--cache",
        tmp_path / "cache",
    ]
    app = start(tmp_path / "1.pgn", engine=engine)
    chromium.visit(app.address)
    chromium.see("Which event are these for? 1.pgn")
    chromium.type("The event's name", "Open")
    chromium.press("Enter")
    chromium.click("Add to the event")
    chromium.see("Analysing: 0%")
    chromium.see("not analysed yet")

    chromium.click("Games", ".tabs a")
    chromium.click("Elm, Emil")
    chromium.find(".board")
    chromium.click("Stop")
    chromium.click("Resume")
    chromium.see("Analysing")
    app.kill()

    gate.unlink()
    app = start(engine=engine).enter()
    chromium.visit(app.new_address() + "#event/Open/player/oak-omar")
    chromium.see("By kind of position")
    assert "No chess engine" not in chromium.text()
    chromium.click("Coaching")
    chromium.set("", "beginners", "[name=field]")
    chromium.click("Find habits")
    chromium.see("Save the drills")
    assert "[FEN " in app.request("event/Open/drills.pgn").text
    assert "--field=beginners" in chromium.text()
    chromium.see("Oak, Omar", "h1")


def test_the_sheet_tells_who_is_flagged_and_what_to_do(chromium, start):
    # The cache is that of the Rust tests, which have searched the same games.
    app = start(engine=["--cache", TARGET / "tmp" / "kempelen"]).enter()
    games = "".join([game for game in GAMES if HELPED in game][:4])
    app.start_event("Open", games.replace("????.??.??", "2026.03.14"))
    [player] = app.analysed("Open")["findings"]["players"]
    chromium.visit(app.new_address() + "#event/Open")
    chromium.see(HELPED, ".watched")
    assert "Flagged before" not in chromium.text()
    assert player["advice"] in chromium.text(".watched")
    [page] = chromium.printed()
    assert HELPED in page
    chromium.click(HELPED, ".watched a")
    chromium.see(player["rarity"].removeprefix("rarer than "), ".finding")
    chromium.see("Where the evidence lies")
    frames = "[...document.querySelectorAll('.scroll')]"
    assert chromium.value(f"{frames}.every((own) => own.scrollWidth <= own.clientWidth)")
    chromium.click("", ".moment .board")
    chromium.see("Pawns for")

    # The arbiter has now seen that sheet.
    app.ask("upload?name=5.pgn", b'[Round "5"] [White "Eve"] [Black "Fay"] 1. e4 e5 1-0')
    app.ask("event/Open/add", {})
    chromium.click("Round sheet")
    chromium.see("Nobody is newly flagged")
    chromium.see(HELPED, ".watched")


def test_a_double_click_opens_the_browser_with_the_engine_beside_the_program(tmp_path):
    opened = tmp_path / "opened"
    program = shutil.copy(PROGRAM, tmp_path)
    script(
        tmp_path / "stockfish-own-build",
        f"#!/bin/sh\n{STOCKFISH} | sed -u 's/^id name .*/id name Beside/'",
    )
    browser = script(tmp_path / "browser", f'#!/bin/sh\necho "$1" >{opened}')
    environment = {
        "BROWSER": str(browser),
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(TARGET / "tmp"),
    }
    (tmp_path / "round.pgn").write_text(games_of(1)[0])
    for files in [[], [tmp_path / "round.pgn"]]:
        app = App(*files, program=program, environment=environment)
        try:
            until(lambda app=app: opened.exists() and opened.read_text().strip() == app.address)
            home = app.enter().ask("home")
        finally:
            app.kill()
        assert (home["engine"], home["folder"]) == ("Beside", str(tmp_path / "Kempelen"))
        assert [file["name"] for file in home["waiting"]] == [path.name for path in files]
