"""The real program, and the example's games."""

import http.client
import json
import os
import subprocess
from pathlib import Path
from urllib.parse import quote, urlsplit

from bidi import until

ROOT = Path(__file__).parents[4]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PROGRAM = TARGET / "release" / "kempelen"
EXAMPLE = ROOT / "examples" / "simulated-event.pgn"
GAMES = [f"[Event {game}" for game in EXAMPLE.read_text().split("[Event ")[1:]]
HELPED = "Turk, Mechanical"


def games_of(*rounds):
    return [game for number in rounds for game in GAMES[5 * number - 5 : 5 * number]]


def rounds(*numbers):
    return "".join(games_of(*numbers))


def run(*arguments):
    return subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True).stdout


class App:
    """One run of `kempelen app`. It also asks as a browser would, once it has entered."""

    def __init__(self, *arguments, program=PROGRAM, environment=None):
        self.process = subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | (environment or {}),
        )
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.host, self.base, self.ticket, self.cookie = parts.netloc, parts.path, parts.query, ""

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def new_address(self):
        """As Enter in the program's window gives it."""
        print(file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def enter(self):
        self.cookie = self.request(f"?{self.ticket}").headers["Set-Cookie"].split(";")[0]
        return self

    def request(self, path, body=None, **headers):
        own = {
            "Cookie": self.cookie,
            "Origin": f"http://{self.host}",
            "Content-Type": "application/json",
        }
        own |= {name.replace("_", "-"): value for name, value in headers.items()}
        connection = http.client.HTTPConnection(self.host)
        method, own = "GET" if body is None else "POST", {k: v for k, v in own.items() if v}
        connection.request(method, self.base + quote(path, safe="/?=%&"), body, own)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def ask(self, path, *body):
        response = self.request(
            path, *(own if isinstance(own, bytes) else json.dumps(own) for own in body)
        )
        assert response.status == 200, response.text
        return json.loads(response.text)

    def start_event(self, name, pgn):
        self.ask("events", {"name": name})
        self.ask("upload?name=games.pgn", pgn.encode())
        self.ask(f"event/{name}/add", {})

    def analysed(self, name):
        return until(lambda: (event := self.ask(f"event/{name}"))["is_current"] and event)
