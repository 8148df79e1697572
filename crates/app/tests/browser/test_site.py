"""A site's backend and its moderators meet `kempelen serve`."""

import io
import random
import re
import subprocess
import sys

import chess.pgn
import pytest
from bidi import until
from program import GAMES, HELPED, ROOT, run
from site_server import Server

NAME = "<b>turk"


def timed(number, text):
    """The helped player takes three seconds over every move, which flags them with any engine."""
    game, chance, clocks = chess.pgn.read_game(io.StringIO(text)), random.Random(number), [1800] * 2
    own = "White" if game.headers["White"] == HELPED else "Black"
    game.headers.update({own: NAME, "GameId": f"g{number}", "TimeControl": "1800+5"})
    for ply, node in enumerate(game.mainline()):
        is_own = (ply % 2 == 0) == (own == "White")
        clocks[ply % 2] += 5 - (3 if is_own else int(chance.lognormvariate(2, 1)))
        node.set_clock(clocks[ply % 2])
    return f"{game}\n\n"


OWN = [timed(*own) for own in enumerate(game for game in GAMES if HELPED in game)]
READ = ["GET /v1/games/{id}", "GET /v1/players/{account}", "GET /v1/queue", "GET /v1/changes"]
READ += ["GET /v1/labels", "GET /v1/labels.csv", "GET /v1/concordance"]
CASE = "/v1/players/{account}/case"
RIGHTS = {
    "backend": [*READ, "POST /v1/games", "POST /v1/signals", "DELETE /v1/players/{account}"],
    "moderator": [*READ, "GET /v1/players/{account}/page", f"GET {CASE}", f"POST {CASE}"]
    + [f"GET {CASE}/finding", f"GET {CASE}/letter"],
    "monitor": ["GET /metrics"],
}


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "site.casebook", "--no-engine") as server:
        server.admin = server.first_token()
        yield server


def test_a_token_does_only_what_its_role_allows_and_nothing_once_it_is_revoked(server):
    paths = server.ask(None, "/openapi.json")["paths"]
    offered = {f"{method.upper()} {path}" for path, own in paths.items() for method in own}

    def allowed(token):
        statuses = {own: server.request(token, *own.split()).status for own in offered}
        return {own for own, status in statuses.items() if status not in (401, 403)}

    assert allowed(server.admin) == offered
    assert allowed(None) == allowed("kempelen_0") == {"GET /health"}
    for role, rights in RIGHTS.items():
        token = server.add_token(role, role)
        assert allowed(token) == {"GET /health", *rights}
        run("site", "revoke", server.casebook, role)
        assert allowed(token) == {"GET /health"}


def test_an_acknowledged_game_outlasts_a_kill_and_limits_are_kept(server):
    def statuses(server, token, pgn):
        return [own["status"] for own in server.ask(token, "/v1/games", pgn)]

    live = '[GameId "live"] [White "ann"] [Black "ben"] [Result "*"]\n\n1. e4 e5 *\n\n'
    assert statuses(server, server.admin, OWN[0] + live) == ["new", "refused"]
    server.process.kill()
    with Server(server.casebook, "--no-engine") as again:
        assert statuses(again, server.admin, OWN[0]) == ["known"]
        assert again.request(server.admin, "GET", "/v1/games/live").status == 404
        assert "openapi.json" in again.request(server.admin, "GET", "/v1/games/").text
        many = again.request(server.admin, "POST", "/v1/games", live * 2001)
        assert many.status == 422 and "2000" in many.text
        assert again.metrics(server.admin)["games_stored"] == 1


def test_the_guides_client_works(server, tmp_path):
    guide = (ROOT / "docs" / "guides" / "server.md").read_text()
    [client] = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    assert len(client.splitlines()) <= 20
    (tmp_path / "games.pgn").write_text("".join(OWN))
    server.ask(server.admin, "/v1/games", "".join(OWN[:5]))
    until(lambda: server.ask(server.admin, "/v1/changes")["players"])
    settings = {"KEMPELEN_URL": server.address.rstrip("/"), "KEMPELEN_TOKEN": server.admin}
    said = subprocess.check_output([sys.executable, "-c", client], env=settings, cwd=tmp_path)
    assert NAME in said.decode()


def test_a_moderator_takes_a_flag_to_a_decision(chromium, tmp_path):
    with Server(tmp_path / "site.casebook") as server:
        backend, moderator = server.first_token(), server.add_token("C. Cedar", "moderator")
        server.ask(backend, "/v1/games", OWN[0])
        server.ask(backend, "/v1/signals", [{"account": NAME, "kind": "report"}])
        server.ask(backend, "/v1/games", "".join(OWN[1:5]))
        chromium.visit(server.address)
        chromium.type("", "kempelen_0", "[name=token]")
        chromium.click("Sign in", "form button")
        chromium.see("That token is unknown")
        chromium.type("", moderator, "[name=token]")
        until(lambda: len(server.ask(backend, f"/v1/players/{NAME}")["screened"]) == 5)
        sides = server.ask(backend, "/v1/games/g1")["sides"]
        [moves] = [own["moves"] for own in sides if own["account"] == NAME]
        marks = [{"account": NAME, "kind": "blur", "game_id": "g1", "ply": m["ply"]} for m in moves]
        server.ask(backend, "/v1/signals", marks)

        chromium.click("Sign in", "form button")
        chromium.click(NAME)
        chromium.see("1 report")
        chromium.see("blur")
        chromium.click("Open a case")
        chromium.click("Open the case")
        chromium.click("Write to the player")
        assert "turk" in chromium.saved("Save the letter")
        chromium.click("Decide")
        chromium.set("", "sanctioned", "dialog select")
        chromium.type("", "It is plain.", "dialog textarea")
        chromium.click("Save", "dialog button")
        chromium.see("Decision: sanctioned · C. Cedar")
        chromium.click("Queue")
        chromium.see("Nobody needs a moderator.")
        chromium.click("Decisions")
        chromium.see("100%")
        assert f"{NAME},sanctioned" in chromium.saved("Save the decisions")
