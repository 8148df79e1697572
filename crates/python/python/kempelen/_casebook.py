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
