"""Puts `kempelen serve` to work as a chess server would, on real games under another site's name.

Usage: serve.py load GAMES.pgn      posts 220,000 games, and times the queue meanwhile
       serve.py kills GAMES.pgn     kills the server at random, and looks for the acknowledged games
       serve.py schema GAMES.pgn    runs schemathesis, which must be on the PATH
       serve.py budget REAL.pgn HINTED.pgn

The last gives the judge a tenth of the games. The players that count have names that start with `s`.
Each planted account has the games of five hinted players of about one rating.
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))

from site_server import Server

POST = 100
DAY = 20_000
JUDGED = 0.1


def read(path: str) -> list[str]:
    return [f"[Event {game}" for game in Path(path).read_text().split("[Event ")[1:]]


def posts(games: Iterator[str]) -> Iterator[list[str]]:
    """The games as a site's own, a minute apart."""
    start = datetime(2026, 1, 1, tzinfo=UTC)
    own = (
        f'[Site "chess.example"]\n[GameId "g{number}"]\n'
        + (start + timedelta(minutes=number)).strftime('[Date "%Y.%m.%d"]\n[UTCTime "%T"]\n')
        + re.sub(r"\[(Site|Link|GameId|Round|\w*Date|UTCTime) .*\n", "", game)
        for number, game in enumerate(games)
    )
    while some := list(islice(own, POST)):
        yield some


@contextmanager
def site(*options: str) -> Iterator[tuple[Any, str]]:
    with tempfile.TemporaryDirectory() as folder, Server(f"{folder}/site", *options) as server:
        yield server, server.first_token()


def load(path: str) -> None:
    with site() as (server, token):
        times, batches, reader = (
            list[float](),
            posts(cycle(read(path))),
            server.add_token("m", "moderator"),
        )

        def watch() -> None:
            with suppress(OSError):
                while True:
                    start = time.perf_counter()
                    server.ask(reader, "/v1/queue")
                    times.append(1000 * (time.perf_counter() - start))
                    time.sleep(0.05)

        threading.Thread(target=watch, daemon=True).start()
        print("stored games, seconds for the last 20,000, and the queue's median and worst in ms")
        for _ in range(11):
            times.clear()
            start = time.perf_counter()
            for batch in islice(batches, DAY // POST):
                server.ask(token, "/v1/games", "".join(batch))
            seconds, stored = time.perf_counter() - start, server.metrics(token)["games_stored"]
            print(f"{stored:7.0f} {seconds:5.1f} {statistics.median(times):5.1f} {max(times):5.0f}")


def kills(path: str) -> None:
    with site() as (first, token):
        first.process.kill()
        batches, acknowledged, chance = (
            posts(cycle(read(path))),
            list[list[str]](),
            random.Random(1),
        )
        for _ in range(20):
            with Server(first.casebook) as server, suppress(OSError):
                threading.Timer(chance.uniform(0.1, 2), server.process.kill).start()
                for batch in batches:
                    server.ask(token, "/v1/games", "".join(batch))
                    acknowledged.append(batch)
        with Server(first.casebook) as server:
            again = [
                own
                for batch in acknowledged
                for own in server.ask(token, "/v1/games", "".join(batch))
            ]
        lost = sum(own["status"] in ("new", "corrected") for own in again)
        print(f"20 kills lost {lost} of {len(again)} acknowledged games")


def schema(path: str) -> None:
    with site() as (server, token):
        games = read(path)[:6]
        server.ask(token, "/v1/games", re.sub(r'White ".*"', 'White "red_owl"', "".join(games)))
        # The description cannot say which moves are legal, or which step a case may take next.
        options = ["--exclude-checks=positive_data_acceptance", "--rate-limit=150/s", "-n30"]
        options += ["--header", f"Authorization: Bearer {token}"]
        command = ["schemathesis", "run", f"{server.address}openapi.json", *options]
        subprocess.run(command, check=True, cwd=Path(server.casebook).parent)


def seasons(path: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for game in read(path):
        for name in re.findall(r'\[(?:White|Black) "(s\w+)"', game):
            found[name].append(game)
    return found


def rating(name: str, game: str) -> int:
    [side] = re.findall(rf'\[(\w+) "{name}"', game)
    return int(re.findall(rf'{side}Elo "(\d+)', game)[0])


def budget(real_path: str, hinted_path: str) -> None:
    real, hinted = seasons(real_path), seasons(hinted_path)
    planted = defaultdict[str, list[str]](list)
    for place, name in enumerate(sorted(hinted, key=lambda own: rating(own, hinted[own][0]))):
        account = f"planted{place // 5}"
        planted[account] += [game.replace(name, account) for game in hinted[name]]
    # Everyone plays all through the run.
    chance = random.Random(1)
    timed = {
        game: (place + chance.random()) / len(own)
        for own in (real | planted).values()
        for place, game in enumerate(own)
    }
    with site("--engine-hours=1000") as (server, token):
        flagged, cursor, posted = set[str](), 0, 0
        for batch in posts(iter(sorted(timed, key=timed.__getitem__))):
            server.ask(token, "/v1/games", "".join(batch))
            posted += len(batch)
            while server.metrics(token)["sides_judged_total"] < 2 * JUDGED * posted:
                time.sleep(0.05)
            while (changes := server.ask(token, f"/v1/changes?cursor={cursor}"))["players"]:
                flagged |= {own["account"] for own in changes["players"] if own["in_queue"]}
                cursor = changes["cursor"]
        end = server.metrics(token)
        for title, names in [("planted", planted), ("real", real)]:
            judged = [len(server.ask(token, f"/v1/players/{own}")["screened"]) for own in names]
            print(
                f"{len(flagged & set(names))} of {len(names)} {title} accounts were flagged;",
                end=" ",
            )
            print(f"the judge saw {sum(judged)} of their {sum(map(len, names.values()))} games")
        print(f"{end['sides_judged_total']:.0f} of {2 * posted} sides were judged,", end=" ")
        print(f"in {end['engine_seconds_total']:.0f} seconds of one core")
        print(f"a game takes {end['casebook_bytes'] / end['games_stored']:.0f} bytes")


if __name__ == "__main__":
    jobs: dict[str, Any] = {"load": load, "kills": kills, "schema": schema, "budget": budget}
    if len(sys.argv) < 3 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
