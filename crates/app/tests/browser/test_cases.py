"""An officer takes a flag to a letter, a decision and an appeal."""

from program import GAMES, HELPED, TARGET

OWN = [game.replace("????.??.??", "2026.03.14") for game in GAMES if HELPED in game]


def record(browser, action, text):
    browser.click(action)
    browser.type("", text, "dialog textarea")
    browser.click("Save", "dialog button")
    browser.see(text, ".steps")


def test_a_case_goes_from_a_flag_to_an_appeal(chromium, start, tmp_path):
    # The cache is that of the Rust tests, which have searched the same games.
    app = start(engine=["--cache", TARGET / "tmp" / "kempelen"]).enter()
    app.start_event("League", "".join(OWN[:4]))
    app.analysed("League")
    chromium.visit(app.new_address() + "#event/League")
    chromium.click(HELPED, ".watched a")
    assert chromium.saved("Save the moves").startswith("name,index,game_id,url,ply")
    chromium.click("Open a case")
    chromium.type("", "C. Clerk", "dialog [name=author]")
    chromium.click("Open the case")
    chromium.see("The finding as it stood")
    finding, page = chromium.text(".finding"), chromium.saved("Save that day's")

    app.ask("upload?name=later.pgn", "".join(OWN[4:]).encode())
    app.ask("event/League/add", {})
    chromium.see("the finding is confirmed")

    [case] = app.analysed("League")["cases"]
    query = "author=C. Clerk&reply_to=clerk@league.example&reply_by=2026-04-01"
    path = f"event/League/case/{case['id']}/letter.html?{query}"
    (tmp_path / "letter.html").write_text(app.request(path).text)

    record(chromium, "Record the reply", "I had <b>prepared</b> it all.")
    chromium.click("Decide")
    chromium.set("", "sanctioned", "dialog select")
    chromium.type("", "The later games confirm it.", "dialog textarea")
    chromium.click("Save", "dialog button")
    chromium.see("It is sanctioned.")
    record(chromium, "Record an appeal", "The panel was biased.")
    chromium.see("sanctioned, under appeal")
    assert chromium.text(".steps").count("C. Clerk") == 4
    assert chromium.text(".finding") == finding
    assert chromium.saved("Save that day's") == page

    chromium.click("Decide")
    chromium.set("", "cleared", "dialog select")
    chromium.type("", "The appeal succeeds.", "dialog textarea")
    chromium.click("Save", "dialog button")
    chromium.see("It is cleared.")
    assert app.analysed("League")["findings"]["players"] == []

    chromium.visit((tmp_path / "letter.html").as_uri())
    [paper] = chromium.printed()
    for part in [HELPED, "is confirmed", "clerk@league.example by 2026-04-01"]:
        assert part in " ".join(paper.split())
    assert chromium.value("document.scripts.length") == 0


def test_another_officers_copy_is_joined_and_similar_players_are_listed(chromium, start):
    app = start().enter()
    for name, games in [("Mine", GAMES[:15]), ("Theirs", GAMES[10:25])]:
        app.start_event(name, "".join(games))
    chromium.visit(app.new_address() + "#event/Mine/cases")
    chromium.click("Join another")
    chromium.set("", "Theirs", "dialog select")
    chromium.click("Join", "dialog button")
    chromium.see("brought 10 new games")
    chromium.click("Players", ".tabs a")
    chromium.click("Alder, Ann")
    chromium.click("Similar players")
    chromium.see("Likeness", "dialog")
    assert len(chromium.texts("dialog tbody tr")) == 9
