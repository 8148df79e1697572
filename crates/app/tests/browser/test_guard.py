"""Who gets in, and what bad input does."""

import json

import pytest
from bidi import until
from program import rounds, run


def test_only_the_browser_with_the_ticket_gets_in_and_only_from_the_page(start):
    app = start()
    assert app.host.startswith("127.0.0.1:")
    for path in ["", "app.js", "home", "?ticket=0"]:
        assert app.request(path).status == 403
    page = app.request(f"?{app.ticket}")
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert {"HttpOnly", "SameSite=Strict", f"Path={app.base}"} < set(
        page.headers["Set-Cookie"].split("; ")
    )
    assert app.request(f"?{app.ticket}").status == 403

    app.cookie, event = page.headers["Set-Cookie"].split(";")[0], json.dumps({"name": "Open"})
    for headers in [
        {"Cookie": start().enter().cookie},
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
        {"Sec_Fetch_Site": "cross-site"},
    ]:
        assert app.request("home", **headers).status == 403, headers
        assert app.request("events", event, **headers).status == 403, headers
    assert app.request("events", event, Origin=None).status == 403
    assert app.ask("home")["events"] == []


def test_no_name_leads_out_of_the_folder(start, folder, tmp_path):
    (tmp_path / "games.pgn").write_text(rounds(1))
    run("casebook", "add", tmp_path / "outside.casebook", tmp_path / "games.pgn")
    app, before = start().enter(), set(tmp_path.iterdir())
    (folder / "link.casebook").symlink_to(tmp_path / "outside.casebook")
    for name in ["..%2Foutside", "link"]:
        assert app.request(f"event/{name}").status == 404
    assert app.ask("events", {"name": "../up"}) == "-up"
    for name in ["..", "NUL", "x" * 61, "-UP"]:
        assert app.request("events", json.dumps({"name": name})).status == 422

    path = json.dumps(str(tmp_path / "games.pgn"))
    assert app.request("download", path).status == 422
    assert app.request("event/-up/settings", f'{{"followed": {{"address": {path}}}}}').status == 422
    app.ask("upload?name=../../round.pgn", rounds(2).encode())
    app.ask("event/-up/add", {})
    assert (
        app.ask("upload?name=../copy.casebook", (tmp_path / "outside.casebook").read_bytes())
        == "-copy"
    )
    assert len(app.ask("event/-copy")["games"]) == 5
    assert set(tmp_path.iterdir()) == before


def test_uploads_have_a_limit(start):
    app = start().enter()
    limit = app.ask("home")["upload_limit"]
    response = app.request("upload?name=large.pgn", bytes(limit + 1))
    assert (response.status, response.text) == (413, "the app takes up to 100 MB at a time")
    assert app.ask("home")["waiting"] == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("photo.jpg", b"\xff\xd8\xff\xe0\0\0", "photo.jpg is no PGN"),
        ("cut.zip", b"PK\x03\x04 and no more", "cut.zip: the zip data is damaged"),
        ("old.pgn", rounds(3).replace("Ann", "Änne").encode("cp1252"), "did not decode"),
        ("list.csv", b"Club,Town\nKnights,Leeds", "Nor can it be read as an entry list"),
    ],
    ids=["picture", "archive", "encoding", "list"],
)
def test_a_bad_file_among_good_ones_changes_nothing(start, folder, name, content, cause):
    app = start().enter()
    app.ask("events", {"name": "Open", "unscreened": True})
    app.ask("upload?name=1.pgn", rounds(1).encode())
    app.ask("event/Open/add", {})
    before = (folder / "Open.casebook").read_bytes()
    app.ask("upload?name=2.pgn", rounds(2).encode())
    app.ask(f"upload?name={name}", content)
    assert cause in app.ask("event/Open/preview", {})["problem"]
    assert cause in app.request("event/Open/add", "{}").text
    assert (folder / "Open.casebook").read_bytes() == before


def test_a_player_whom_another_program_erases_leaves_the_page(start, folder):
    app = start().enter()
    app.start_event("Open", rounds(1))
    revision = app.analysed("Open")["revision"]
    run("casebook", "erase", folder / "Open.casebook", "Alder, Ann")
    until(lambda: app.ask("event/Open/status")["revision"] > revision)
    assert "Alder" not in app.request("event/Open").text + app.request("event/Open/field").text


def test_an_erasure_reaches_the_files_that_wait(start, folder):
    app = start().enter()
    app.start_event("Open", rounds(1))
    app.ask("upload?name=Alder.pgn", rounds(2).encode())
    app.ask("event/Open/correct", {"erase": {"player": "Alder, Ann"}})
    app.analysed("Open")
    assert "Alder" not in app.request("home").text + app.request("event/Open").text
    assert not any(b"Alder" in path.read_bytes() for path in folder.rglob("*") if path.is_file())
