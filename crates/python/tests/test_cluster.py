"""A real Ray cluster of two nodes on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import kempelen
import pyarrow.parquet
import pytest

PROGRAM = Path(sys.executable).with_name("kempelen-ray")

pytestmark = pytest.mark.filterwarnings("ignore::kempelen.InputWarning")


@pytest.fixture
def shards(games):
    """Online and over the board, in shards of which one is empty and one repeats a game."""
    online = [game.replace("Over the board", "lichess.org") for game in games[:6]]
    texts = {"a/1.pgn": online[:3], "a/2.pgn": [], "a.pgn": online[2:], "b.PGN": games[6:14]}
    Path("shards/a").mkdir(parents=True)
    for name, own in texts.items():
        Path("shards", name).write_text("".join(own))
    return "shards"


@pytest.fixture
def address(tmp_path, monkeypatch):
    # With these, Ray stays on loopback, reports to nobody and asks no cloud where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    cluster.add_node(num_cpus=1, include_dashboard=False)
    cluster.add_node(num_cpus=1, resources={"stockfish": 1})
    assert cluster.address.startswith("127.0.0.1:")
    yield cluster.address
    cluster.shutdown()


def held_workers(count):
    deadline = time.monotonic() + 120
    while len(workers := set(Path("held").read_text().split())) < count:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return workers


def test_a_killed_worker_and_a_restarted_job_give_the_single_runs_answer(
    shards, address, command, watched_engine
):
    engine = watched_engine(
        "[ -e hold ] && echo $PPID >> held; while [ -e hold ]; do sleep 0.1; done"
    )
    p_values = kempelen.screen(shards, effort="quick")["p_value"].drop_null().to_pylist()
    triage = f"--triage={max(0.01, 1.001 * sorted(p_values)[1])}"
    Path("held").touch()
    Path("hold").touch()
    job = [PROGRAM, shards, "--work=work", "--parts=3", "--address", address, "-o", "out.jsonl"]
    job += ["--engine", engine, "--engine-resource=stockfish", "--cache=cache", triage]

    with subprocess.Popen(job) as driver:
        try:
            os.kill(int(held_workers(1).pop()), signal.SIGKILL)
            # Ray gives the task to a new worker.
            held_workers(2)
        finally:
            driver.kill()
            Path("hold").unlink()
    assert not Path("out.jsonl").exists()
    done = {file: file.stat().st_mtime_ns for file in Path("work").rglob("*.parquet")}

    subprocess.run(job, check=True, timeout=240)
    assert len(done) == 12 and all(file.stat().st_mtime_ns == then for file, then in done.items())
    single = command("screen", shards, triage, "--format=jsonl", "--cache=cache")
    assert Path("out.jsonl").read_bytes() == single
    assert {json.loads(line)["effort"] for line in single.splitlines()} == {"quick", "standard"}


def test_a_sites_games_are_judged_for_a_server_that_has_no_engine_time(games, address):
    serve = [PROGRAM.with_name("kempelen"), "serve", "site", "--listen=127.0.0.1:0"]
    with subprocess.Popen(
        [*serve, "--engine-hours=0"], stdout=subprocess.PIPE, text=True
    ) as server:
        url, token = (server.stdout.readline().strip() for _ in range(2))

        def ask(path, body=None):
            request = Request(url + path, body, {"Authorization": f"Bearer {token}"})
            with build_opener(ProxyHandler({})).open(request) as answer:
                return json.load(answer)

        def wait_for(field):
            deadline = time.monotonic() + 60
            while not ask("v1/players/Alder,%20Ann")[field]:
                assert time.monotonic() < deadline
                time.sleep(0.1)

        try:
            ask("v1/games", games[0].encode())
            wait_for("games")
            job = [PROGRAM, "site", "--work=work", "--address", address]
            subprocess.run(job, check=True, timeout=240)
            wait_for("screened")
        finally:
            server.kill()
    assert list(Path("work").iterdir()) == []


def test_a_local_ray_takes_a_rating_list_and_spreads_players_over_the_board(games):
    Path("shards").mkdir()
    Path("shards/1.pgn").write_text("".join(games[:6]))
    Path("shards/2.pgn").write_text("".join(games[6:12]).replace("Alder, Ann", "Ann Alder"))
    Path("list.csv").write_text("Name,Rating,Junior\nAlder Ann,1500,yes")
    job = [PROGRAM, "shards", "--work=work", "--effort=quick", "--parts=3", "--ratings=list.csv"]
    subprocess.run([*job, "-o", "out.parquet"], check=True, timeout=240)

    players = pyarrow.parquet.read_table("out.parquet")
    assert (
        players.to_pylist()
        == kempelen.screen("shards", effort="quick", ratings="list.csv").to_pylist()
    )
    assert players["junior"].to_pylist().count(True) == 1
    assert len(list(Path("work").rglob("quick-*-of-3.screen"))) == 3
