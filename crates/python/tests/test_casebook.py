import io
from pathlib import Path

import kempelen
import pytest


def names(book):
    return set(book.players()["name"].to_pylist())


def test_rounds_add_up_to_the_commands_screen(pgn, same):
    book = kempelen.Casebook("open.casebook")
    with pytest.raises(FileNotFoundError):
        book.players()
    assert book.add(pgn(0, 4), event="Cup") == (4, 0, 0, 0)
    players = kempelen.screen(pgn(3, 6), casebook=book, effort="quick")
    same(players, "players", "screen", "--casebook", book, "--effort=quick")
    same(book.players(), "players", "casebook", "players", book)
    same(book.games("Alder*"), "games", "casebook", "games", book, "--player=Alder*")
    assert sum(kempelen.rate(book, event="Cup", engine=False)["games"].to_pylist()) == 8
    assert len(kempelen.read(io.StringIO(book.export()))) == 6
    with pytest.raises(kempelen.Error, match="picked games would spoil"):
        kempelen.screen(pgn(6, 7), casebook=book, chosen="picked", engine=False)
    assert len(book.games()) == 6


def test_an_addition_is_withdrawn_and_comes_back(pgn, same):
    book = kempelen.Casebook("open.casebook")
    book.add(pgn(0, 4))
    book.add(pgn(3, 6))
    assert book.withdraw(1).games == 4
    assert len(book.games()) == 3
    assert book.log()["in_force"].to_pylist() == [False, True, True]
    same(book.log(), "entries", "casebook", "log", book)
    book.undo()
    assert len(book.games()) == 6
    with pytest.raises(kempelen.Error, match="does not exist"):
        book.withdraw([1, 9])


def test_corrections_are_made_and_taken_back(pgn):
    book = kempelen.Casebook(Path("open.casebook"))
    book.add(pgn(0, 8))
    before, own = names(book), book.games("Alder, Ann")["index"].to_pylist()

    assert book.merge("Alder, Ann", into="Aspen, Ann") == len(own)
    assert names(book) ^ before == {"Alder, Ann", "Aspen, Ann"}
    assert book.undo().name == "Aspen, Ann"

    assert book.split("Alder, Ann", "Alder, Ann (Leeds)", game=own[0]) == 1
    assert names(book) - before == {"Alder, Ann (Leeds)"}
    book.undo()

    assert book.drop(game=[1, 2]) == 2
    with pytest.warns(kempelen.InputWarning, match="dropped before"):
        assert book.add(pgn(0, 8)).dropped == 2
    assert book.undo().games == 2
    assert names(book) == before and len(book.games()) == 8

    with pytest.raises(ValueError, match="name an event"):
        book.drop()
    with pytest.raises(kempelen.Error, match="nobody in it"):
        book.erase("Nobody")
    assert book.erase("Alder, Ann", cache="cache") == len(own)
    assert b"Alder" not in Path(book).read_bytes()


def test_a_case_is_opened_followed_decided_and_joined(pgn, same):
    book, name = kempelen.Casebook("open.casebook"), "Alder, Ann"
    book.add(pgn(0, 10))
    [case] = kempelen.open_case(book, name, by="C. Clerk", engine=False).to_pylist()
    book.add(pgn(10, 20))
    followed = kempelen.follow_case(book, name, letter="letter.html", by="C. Clerk", engine=False)
    assert followed["follow_up"][0]["outcome"].as_py() == "undecided"
    assert case["finding"]["sentences"][0][:20] in Path("letter.html").read_text()
    book.note(name, "A note.", by="C. Clerk")
    book.reply(name, "A reply.", by="C. Clerk")
    with pytest.raises(ValueError, match="open, referred"):
        book.decide(name, "banned", "No.", by="C. Clerk")
    book.decide(name, "sanctioned", "Reasons.", by="C. Clerk")
    book.appeal(name, "Grounds.", by="C. Clerk")
    book.finding(name, "finding.html")
    assert name in Path("finding.html").read_text()

    other = kempelen.Casebook("other.casebook")
    other.add(pgn(0, 1))
    assert other.join(book).games == 19
    [joined] = other.cases().to_pylist()
    acts = ["opening", "note", "reply", "decision", "appeal"]
    assert [step["act"] for step in joined["steps"]] == acts
    alike = kempelen.compare(book, player=name, engine=False)
    same(alike, "comparisons", "compare", "--casebook", book, "--player", name)
    moves = kempelen.screen(book, player=name, per_move=True, moves="moves.csv", engine=False)
    assert len(moves) == len(Path("moves.csv").read_text().splitlines()) - 1 > 20
