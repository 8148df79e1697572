import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Unpack

import pyarrow as pa

from . import _native
from . import options as o
from ._inputs import as_files
from ._results import table, warn


class Added(NamedTuple):
    new: int
    known: int
    corrected: int
    """Known games that the new records changed."""
    dropped: int
    """Known games that were dropped, and stay so."""


class Undone(NamedTuple):
    name: str | None
    """The file that had been added, or the player who had been marked or given games."""
    games: int | None
    """How many games it was about."""


class Joined(NamedTuple):
    entries: int
    """Those that came or were taken back."""
    games: int
    """Those that this copy lacked."""
    conflicts: list[str]
    """A sentence for each case that the two copies decided differently."""


@dataclass(frozen=True)
class Casebook:
    """Games and evidence over many events, in one file that `add` makes.

    Pass it to `screen`, `rate` or `coach` in place of games. Where a name fits two players, give
    the FIDE ID, or the site as in `lichess:NAME`.
    """

    path: o.File

    def add(self, games: o.Games | None = None, **options: Unpack[o.Add]) -> Added:
        """Adds games, without analysing them yet. If it fails, it adds none."""
        with as_files(games, may_be_empty=bool(options.get("game_list"))) as files:
            counts, messages = self._native().add(files, options)
        warn(messages)
        return Added(*counts)

    def players(self) -> pa.Table:
        return table(self._native().players())

    def games(self, player: o.Players | None = None) -> pa.Table:
        """A row for each game. Its `index` is the number that `split` and `drop` take."""
        return table(self._native().games({"player": player}))

    def export(self, player: o.Players | None = None) -> str:
        """The games as PGN, with the names and ratings that the casebook has for them."""
        pgn, messages = self._native().export({"player": player})
        warn(messages)
        return pgn

    def merge(self, name: str | int, into: str | int) -> int:
        """Counts one name's games, also later ones, as another's. Returns how many there are."""
        return self._native().merge(str(name), str(into))

    def split(
        self,
        name: str | int,
        namesake: str | int,
        *,
        event: str | Iterable[str] = (),
        game: int | Iterable[int] = (),
    ) -> int:
        """Gives some of a name's games to a namesake. Returns how many."""
        return self._native().split(str(name), str(namesake), {"event": event, "game": game})

    def drop(self, *, event: str | Iterable[str] = (), game: int | Iterable[int] = ()) -> int:
        """Sets games aside, also if they are added again. Returns how many."""
        return self._native().drop({"event": event, "game": game})

    def join(self, other: o.File) -> Joined:
        """Takes in the games, corrections and cases that another officer's copy has."""
        return Joined(*self._native().join(other))

    def cases(self) -> pa.Table:
        """A row for each case that `open_case` opened, with its finding and its steps."""
        return table(self._native().cases())

    def note(self, name: str | int, text: str, *, by: str) -> None:
        """Adds a note to a player's latest case."""
        self._native().note([str(name), by, text])

    def reply(self, name: str | int, text: str, *, by: str) -> None:
        """Records the player's reply."""
        self._native().reply([str(name), by, text])

    def decide(self, name: str | int, status: o.Status, reasons: str, *, by: str) -> None:
        """Records a decision, which also ends any appeal."""
        self._native().decide([str(name), by, reasons], status)

    def appeal(self, name: str | int, grounds: str, *, by: str) -> None:
        """Records an appeal, which is pending until the next decision."""
        self._native().appeal([str(name), by, grounds])

    def finding(self, name: str | int, output: o.File) -> None:
        """Writes the case file as it stood when the case was opened."""
        self._native().finding(str(name), output)

    def log(self) -> pa.Table:
        """A row for each addition and correction. Its `id` is the number that `withdraw` takes."""
        return table(self._native().log())

    def undo(self) -> Undone:
        """Takes back the latest addition, correction or withdrawal, but never an erasure."""
        return Undone(*self._native().undo())

    def withdraw(self, entry: int | Iterable[int]) -> Undone:
        """Takes back entries of the log, however old they are. `undo` brings them back."""
        return Undone(*self._native().withdraw({"entry": entry}))

    def erase(self, name: str | int, *, cache: o.File | bool | None = None) -> int:
        """Removes a player's names, ratings and evidence for good. Returns from how many games.

        Their opponents keep those games. Downloads in the cache that have the name are deleted.
        Your own files, reports and copies of the casebook still have it.
        """
        games, messages = self._native().erase(str(name), {"cache": cache})
        warn(messages)
        return games

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def _native(self) -> _native.Casebook:
        return _native.Casebook(self.path)
