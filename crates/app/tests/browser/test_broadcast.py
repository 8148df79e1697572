"""A broadcast, from a stand-in for Lichess."""

import http.server
import threading

import pytest
from bidi import until
from program import games_of, rounds

ADDRESS, TOKEN = "lichess:broadcast/AbCd1234", "lip_Secret123"


class Lichess(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        status = 200 if self.path.startswith("/api/broadcast/AbCd1234.pgn") else 404
        if site.token and self.headers["Authorization"] != f"Bearer {site.token}":
            status = 401
        body = site.games.encode() if status == 200 else b""
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def site(monkeypatch):
    with http.server.HTTPServer(("127.0.0.1", 0), Lichess) as site:
        site.games, site.token = rounds(1), None
        monkeypatch.setenv("KEMPELEN_LICHESS_URL", f"http://127.0.0.1:{site.server_port}")
        threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        yield site
        site.shutdown()


def test_a_broadcast_is_pasted_and_followed(chromium, site, start):
    site.games = "".join(games_of(1)[:-1]) + games_of(1)[-1].replace("0-1", "*")
    chromium.visit(start().address)
    chromium.type("The event's name", "Cup")
    chromium.press("Enter")
    chromium.type("Address", "round-1.pgn")
    chromium.click("Get the games")
    chromium.find(".notice .problem")
    chromium.type("Address", ADDRESS)
    chromium.click("Get the games")
    chromium.see("left out 1 game", ".notice")
    chromium.click("Add to the event")
    chromium.see("Added 4 games")

    site.games = rounds(1)
    chromium.click("Add games")
    chromium.type("Address", ADDRESS)
    chromium.click("Follow it")
    chromium.see("5 games so far")
    chromium.click("Round sheet")
    chromium.see("5 games, and 5 in all")


def test_a_token_is_taken_on_the_page_and_stays_private(
    chromium, site, start, folder, settings_folder
):
    site.token, app = TOKEN, start().enter()
    app.ask("events", {"name": "Cup"})
    chromium.visit(app.new_address() + "#event/Cup/add")
    chromium.type("Address", ADDRESS)
    chromium.click("Follow it")
    chromium.see("enter one under Add games", ".problem")
    chromium.click("A broadcast may need")
    chromium.type("Lichess token", "my password")
    chromium.press("Enter")
    chromium.see("only letters, digits and underscores", ".notice")
    chromium.type("Lichess token", TOKEN)
    chromium.press("Enter")
    chromium.see("5 games so far")

    answers = [app.request(path).text for path in ["home", "event/Cup", "event/Cup/status"]]
    page = "[document.body.outerHTML, {...sessionStorage}, controls().map((own) => own.value)]"
    assert TOKEN not in str([answers, chromium.value(page)])
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert not any(TOKEN.encode() in path.read_bytes() for path in files)
    saved = settings_folder / "kempelen" / "lichess-token"
    assert saved.stat().st_mode & 0o777 == 0o600

    app.kill()
    # The app asks the site as soon as it starts, and then not for a minute.
    site.games = rounds(1, 2)
    app = start().enter()
    chromium.visit(app.new_address() + "#event/Cup/add")
    chromium.see("10 games so far")
    chromium.click("Kempelen has your Lichess token")
    chromium.click("Forget the token")
    until(lambda: app.ask("event/Cup/status")["troubles"])
    assert not saved.exists()
