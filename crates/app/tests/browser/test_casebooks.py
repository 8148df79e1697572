"""Events as files: renamed, deleted, copied and replaced."""

import json
import shutil

import pytest
from bidi import until
from program import ROOT, rounds, run


def test_an_event_is_renamed_and_deleted(browser, start, folder):
    app = start().enter()
    app.start_event("Cup", rounds(1))
    app.start_event("Opne", rounds(1, 2))
    app.ask("event/Opne/settings", {"followed": "folder"})
    (folder / "Opne" / "boards.pgn").write_text(rounds(2))
    browser.visit(app.new_address())
    browser.click("Rename Opne")
    browser.type("The new name", "cup")
    browser.press("Enter")
    browser.see("There is an event called cup already", "dialog")
    browser.type("The new name", "Open")
    browser.press("Enter")
    browser.see("stop following it first", "dialog")
    app.ask("event/Opne/settings", {"followed": None})
    browser.press("Enter")
    browser.click("Open", "td a")
    browser.see("5 games, and 10 in all")
    assert {path.name for path in folder.iterdir()} == {"Cup.casebook", "Open", "Open.casebook"}

    browser.click("Kempelen")
    browser.click("Delete Open")
    browser.click("Delete for good")
    browser.see("are still there")
    assert browser.texts("td a") == ["Cup"]
    assert {path.name for path in folder.rglob("*")} == {"Cup.casebook", "Open", "boards.pgn"}


def test_a_damaged_event_can_be_deleted_and_a_name_can_change_its_case(start, folder):
    app = start().enter()
    (folder / "Torn.casebook").write_text("no casebook")
    assert app.ask("event/Torn/delete", None) is None
    app.start_event("cup", rounds(1))
    assert app.request("event/cup/rename", json.dumps("..")).status == 422
    assert app.ask("event/cup/rename", "Cup") == "Cup"
    assert len(app.analysed("Cup")["games"]) == 5
    assert [path.name for path in folder.iterdir()] == ["Cup.casebook"]


def test_every_event_follows_its_folder_after_a_restart_and_on_another_laptop(start, folder):
    app, names = start().enter(), ["A", "B", "C"]
    for name in names:
        app.ask("events", {"name": name, "unscreened": True})
        app.ask(f"event/{name}/settings", {"followed": "folder"})
    app.kill()
    for name in names:
        (folder / name).rmdir()

    # Asking for an event would open it, so only the files are looked at.
    app = start().enter()
    for name in names:
        until((folder / name).is_dir)
        (folder / name / "boards.pgn").write_text(rounds(1))
    for name in names:
        until(lambda name=name: b"Alder" in (folder / f"{name}.casebook").read_bytes())
        assert app.ask(f"event/{name}/status")["troubles"] == []


@pytest.mark.parametrize("put", [shutil.copyfile, shutil.move])
def test_a_casebook_that_is_replaced_on_disk_is_shown_and_added_to(chromium, start, folder, put):
    app, other = start().enter(), folder.parent / "other.casebook"
    app.start_event("Open", rounds(1))
    app.analysed("Open")
    chromium.visit(app.new_address() + "#event/Open")
    chromium.see("Round 1", "h1")
    (folder.parent / "2.pgn").write_text(rounds(2))
    run("casebook", "add", other, folder.parent / "2.pgn")
    put(other, folder / "Open.casebook")
    chromium.see("Round 2", "h1")

    app.ask("upload?name=3.pgn", rounds(3).encode())
    app.ask("event/Open/add", {})
    app.kill()
    assert {game["round"] for game in start().enter().ask("event/Open")["games"]} == {2, 3}


def test_an_older_casebook_stays_as_it_is_until_it_is_opened(chromium, start, folder):
    stored = ROOT / "crates" / "kempelen" / "tests" / "stored" / "casebook-1-corrected.sqlite"
    folder.mkdir()
    old = shutil.copy2(stored, folder / "Old.casebook")
    (folder.parent / "1.pgn").write_text(rounds(1))
    run("casebook", "add", folder / "New.casebook", folder.parent / "1.pgn")
    chromium.visit(start().address)
    chromium.see("Old")
    assert old.read_bytes() == stored.read_bytes()
    chromium.click("Old", "td a")
    chromium.click("History")
    chromium.see("Addition of", "tbody")
