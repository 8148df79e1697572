"""Each job gives what the command does."""

import datetime
import doctest
import gzip
import io
import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import kempelen
import pandas as pd
import polars as pl
import pyarrow.parquet
import pytest

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
ENDING = "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1"


def test_the_jobs_with_an_engine_run_from_the_installed_wheel(pgn, same, command):
    assert "site-packages" in kempelen.__file__
    two = pgn(0, 2)
    players = kempelen.screen(two)
    same(players, "players", "screen", two)
    assert "Stockfish" in json.loads(players.schema.metadata[b"basis"])["engine"]
    assert players["history"].null_count == 4

    coaching = kempelen.coach(two, player="Rowan*", rating=1400, positions=1)
    same(coaching, "players", "coach", two, "--player=Rowan*", "--rating=1400", "--positions=1")

    command("features", two, "-o", "features.parquet")
    features, saved = kempelen.features(two), pyarrow.parquet.read_metadata("features.parquet")
    assert features.equals(pyarrow.parquet.read_table("features.parquet"))
    for key in [b"format", b"engine", b"scale"]:
        assert features.schema.metadata[key] == saved.metadata[key]


def test_the_options_are_the_commands(games, same):
    dated = [
        game.replace("????.??.??", f"2025.{1 + number % 12:02}.01")
        for number, game in enumerate(games[:16])
    ]
    Path("all.pgn").write_text("".join(dated))
    Path("one.pgn").write_text(games[0] + "1. e4 {[%clk 0:01:00.5]} e5 2. d4 {[%clk 0:00:58]} *")
    Path("list.csv").write_text("Name;Club;DWZ\nRowan, Rita;1;1700\nOak, Omar;2;1500", "utf-16")

    same(kempelen.read(["one.pgn"], engine=False), "games", "games", "one.pgn")
    moves = kempelen.predict("one.pgn", player=["Alder*"], pool="lichess", engine=False, threads=1)
    same(moves, "moves", "predict", "one.pgn", "--player=Alder*", "--pool=lichess", "--no-engine")

    dates = {"since": datetime.date(2025, 3, 1), "until": 2025, "speeds": ["classical"], "max": 9}
    flags = ["--since=2025-03-01", "--until=2025", "--speeds=classical", "--max=9", "--no-engine"]
    same(kempelen.rate("all.pgn", engine=False, **dates), "players", "rate", "all.pgn", *flags)
    by_game = kempelen.rate("one.pgn", engine=False, per_game=True, since=None)
    same(by_game, "games", "rate", "one.pgn", "--no-engine", "--per-game")

    options = {"history": True, "from_move": 5, "book": "one.pgn", "ratings": "list.csv"}
    with pytest.warns(kempelen.InputWarning, match="not in the rating list"):
        players = kempelen.screen("all.pgn", effort="quick", ratings_column="rating=DWZ", **options)
    flags = ["--history", "--from-move=5", "--book=one.pgn", "--ratings=list.csv"]
    same(
        players,
        "players",
        "screen",
        "all.pgn",
        "--effort=quick",
        "--ratings-column=rating=DWZ",
        *flags,
    )
    assert 1700 in players["stated_rating"].to_pylist()


def test_two_names_are_compared_and_a_field_moves_the_estimate(event, pgn, same):
    pair = kempelen.compare(event, player=["Rowan*", "Oak*"])
    same(pair, "comparisons", "compare", event, "--player=Rowan*", "--player=Oak*")

    one = pgn(0, 1)
    low, high = (kempelen.rate(one, engine=False, field=kind) for kind in ["beginners", "masters"])
    same(high, "players", "rate", one, "--no-engine", "--field=masters")
    assert low["rating"][0].as_py() + 200 < high["rating"][0].as_py()


def test_drills_are_written(event):
    coaching = kempelen.coach(event, player="Oak*", drills="drills.pgn")
    assert Path("drills.pgn").read_text().count("[FEN ") == len(coaching["drills"][0]) > 0


def test_policy_gives_the_whole_distribution_singly_and_in_batches(same):
    analyst = kempelen.Analyst(engine=False)
    one = analyst.policy(START, 1100, "fide", "classical")
    flags = ["--rating=1100", "--pool=fide", "--speed=classical", "--no-engine"]
    same(one, "moves", "policy", START, *flags)
    assert len(one) == 20 and sum(one["probability"].to_pylist()) == pytest.approx(1, abs=1e-4)

    batch = kempelen.policy([START, ENDING], [1100, 2000], "fide", "classical", engine=False)
    assert batch[:20].equals(one)
    assert set(batch[20:]["rating"].to_pylist()) == {2000}
    assert set(analyst.policy(ENDING, range(1000, 1300, 100))["index"].to_pylist()) == {1, 2, 3}
    assert analyst.policy([]).schema.names == one.schema.names


def test_a_scale_is_fitted_and_a_new_file_under_its_name_is_read(games, pgn):
    def division(number):
        """Copies with other dates and names count as other games."""
        text = "".join(games[:17]).replace("????.??.??", f"202{number}.01.01")
        return re.sub(r'(\[(White|Black) "[^"]*)', rf"\1 {'ABC'[number] * 5}", text)

    Path("league.pgn").write_text("".join(map(division, range(3))))
    for name in ["County", "National league"]:
        accuracy = kempelen.calibrate("league.pgn", "own.json", name=name, engine=False)
        assert accuracy["estimates"][0].as_py() >= 100
        ratings = kempelen.rate(pgn(0, 1), calibration="own.json", engine=False)
        assert name in ratings["scale"][0].as_py()


def test_evidence_merges_to_the_screen(pgn):
    files = [pgn(0, 3), pgn(3, 6)]
    for number, file in enumerate(files):
        kempelen.evidence(file, f"evidence/{number}.parquet", engine=False)
    assert kempelen.merge("evidence").equals(kempelen.screen(files, effort="quick"))


def test_documents_are_written_and_replace_no_games(pgn):
    two = pgn(0, 2)
    options = {"report": "page.html", "annotate": "noted.pgn", "name_key": "key.csv"}
    players = kempelen.screen(two, engine=False, anonymise=True, **options)
    assert "Alder" in Path("key.csv").read_text()
    for text in [
        str(players["name"]),
        Path("page.html").read_text(),
        Path("noted.pgn").read_text(),
    ]:
        assert "Player" in text and "Alder" not in text

    kempelen.screen(two, engine=False, player="Alder*", chosen="complaint", case_file="case.html")
    assert "after a complaint" in Path("case.html").read_text()
    assert Path("case.html").stat().st_mode & 0o777 == 0o600

    for call in [
        lambda: kempelen.rate(two, engine=False, report=two),
        lambda: kempelen.calibrate(two, pgn(2, 3), engine=False),
    ]:
        with pytest.raises(kempelen.Error, match="would be overwritten"):
            call()


def test_a_source_is_fetched_or_rated(games, monkeypatch):
    tags = '[Date "2025.01.01"]\n[UTCTime "12:00:00"]\n[TimeControl "600+0"]'
    game = games[0].replace('[Date "????.??.??"]', tags).replace("Alder, Ann", "Alder")

    class Lichess(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                game.replace("Over the board", "https://lichess.org/game0001").encode()
            )

    with HTTPServer(("127.0.0.1", 0), Lichess) as site:
        monkeypatch.setenv("KEMPELEN_LICHESS_URL", f"http://127.0.0.1:{site.server_port}")
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        file = kempelen.fetch("lichess:alder", since=2025)
        ratings = kempelen.rate("lichess:alder", engine=False, cache=False)
        site.shutdown()
    assert file == Path("lichess-alder.pgn") and len(kempelen.read(file)) == 1
    assert ratings["name"].to_pylist() == ["Alder"]


def test_pandas_and_polars_take_a_table_without_a_copy(pgn):
    moves = kempelen.predict(pgn(0, 2), engine=False)
    address = moves["probability"].chunk(0).buffers()[1].address
    assert pl.from_arrow(moves)["probability"].to_numpy(allow_copy=False).ctypes.data == address
    column = moves.to_pandas(types_mapper=pd.ArrowDtype)["probability"].array
    assert column.__arrow_array__().chunk(0).buffers()[1].address == address
    assert len(pl.from_arrow(kempelen.screen(pgn(0, 2), engine=False))) == 4


def test_open_files_are_read(games):
    assert kempelen.read(io.BytesIO(gzip.compress(games[0].encode())))["index"].to_pylist() == [1]
    for start in ["", "\ufeff"]:
        text = io.StringIO(f'{start}[White "Ø"] 1. e4 *')
        assert kempelen.read(text, encoding="latin1")["white"].to_pylist() == ["Ø"]
    assert doctest.testmod(kempelen) == (0, 2)


def test_warnings_and_notes_are_raised_and_kept(games):
    broken = "".join(f'[Round "{number}"] 1. e4 Ke7 *\n\n' for number in range(25))
    with pytest.warns(Warning) as caught:
        ratings = kempelen.rate(io.StringIO(broken + games[0]), engine=False)
    raised = {kempelen.InputWarning: [], kempelen.NoteWarning: []}
    for warning in caught:
        assert warning.filename == __file__
        raised[warning.category].append(str(warning.message))
    assert "Ke7 is not a legal move" in raised[kempelen.InputWarning][0]
    assert raised[kempelen.InputWarning][20:] == ["and 5 more warnings"]
    assert raised[kempelen.NoteWarning] == json.loads(ratings.schema.metadata[b"basis"])["notes"]
    assert any("Skipped 25 games" in note for note in raised[kempelen.NoteWarning])
    assert ratings.schema.metadata[b"messages"].count(b"Ke7") == 25


def test_failures_are_ordinary_exceptions(pgn):
    Path("--help").write_text("no games here")
    one = pgn(0, 1)
    for error, words, call in [
        (FileNotFoundError, "missing.pgn", lambda: kempelen.rate("missing.pgn")),
        (FileNotFoundError, "missing.pgn", lambda: kempelen.read("missing.pgn")),
        (FileNotFoundError, "model", lambda: kempelen.rate(one, model="missing")),
        (FileNotFoundError, "list", lambda: kempelen.rate(one, ratings="missing")),
        (ValueError, "lichess", lambda: kempelen.rate(one, pool="mars")),
        (ValueError, "colour", lambda: kempelen.read(one, colour="white")),
        (ValueError, "effort", lambda: kempelen.rate(one, effort="deep")),
        (ValueError, "standard", lambda: kempelen.screen(one, effort="some")),
        (ValueError, "threads", lambda: kempelen.read(one, threads=0)),
        (ValueError, "engine", lambda: kempelen.rate(one, engine=["a", "b"])),
        (ValueError, "0.01", lambda: kempelen.screen(one, triage=2)),
        (ValueError, "triage", lambda: kempelen.screen(one, triage=True, engine=False)),
        (ValueError, "anonymise", lambda: kempelen.screen(one, name_key="key.csv")),
        (ValueError, "StringIO", lambda: kempelen.read("1. e4 *\n")),
        (ValueError, "empty", lambda: kempelen.read(one, player=[])),
        (ValueError, "name some games", lambda: kempelen.screen([])),
        (ValueError, "position 2", lambda: kempelen.policy([START, "8/8 w"])),
        (ValueError, "one length", lambda: kempelen.policy([START], [1000, 2000])),
        (ValueError, "3500", lambda: kempelen.policy(START, 9000)),
        (kempelen.Error, "no games", lambda: kempelen.read("--help")),
        (kempelen.Error, "matches nobody", lambda: kempelen.screen(one, player="--no-engine")),
        (kempelen.Error, "UCI", lambda: kempelen.screen(one, engine="/bin/true")),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_the_wheel_brings_the_command(pgn, command):
    arguments = ["rate", pgn(0, 1), "--no-engine"]
    for program in [[Path(sys.executable).with_name("kempelen")], [sys.executable, "-mkempelen"]]:
        assert subprocess.check_output([*program, *arguments]) == command(*arguments)
    assert subprocess.run([*program, "rate"], check=False).returncode == 2
