import os
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache, partial
from typing import Any, Self, Unpack

import pyarrow as pa

from . import _native
from . import options as o
from ._casebook import Casebook
from ._inputs import as_files, broadcast
from ._results import table, warn

# These tell where Stockfish and the cache are.
ENVIRONMENT = ("PATH", "HOME", "XDG_CACHE_HOME")


class Analyst:
    """The model and the engines, which stay alive between calls. Threads may share one.

    A copy in another process, by pickling or forking, starts engines of its own.
    """

    def __init__(self, **settings: Unpack[o.Settings]) -> None:
        self._threads = settings.pop("threads", None)
        self._settings = settings
        self._by_process: dict[int, _native.Analyst] = {}
        self._native()

    def screen(self, games: o.Games | None = None, **options: Unpack[o.Screen]) -> pa.Table:
        """A row for each player, the smallest p-value first. `games` may be a `Casebook`.

        `p_value` is how rarely honest players show as much. It is not the chance that a player is
        honest, and no level is a verdict.
        """
        return self._job("screen", games, options)

    def rate(self, games: o.Games | None = None, **options: Unpack[o.Rate]) -> pa.Table:
        """A rating with its 90% interval for each player, or for each side of each game."""
        return self._job("rate", games, options)

    def coach(self, games: o.Games | None = None, **options: Unpack[o.Coach]) -> pa.Table:
        """A row for each player, with habits to work on and example positions."""
        return self._job("coach", games, options)

    def compare(self, games: o.Games | None = None, **options: Unpack[o.Compare]) -> pa.Table:
        """How much two players' games differ for those of one person.

        With one `player`, it has a row for each of the others, the most alike first.
        """
        return self._job("compare", games, options)

    def open_case(
        self,
        casebook: o.File,
        name: str | int,
        *,
        by: str,
        note: str = "",
        **options: Unpack[o.OpenCase],
    ) -> pa.Table:
        """Freezes the finding on a player, and returns the case as one row."""
        native, texts = self._native(), [str(name), by, note]
        outcome = _native.open_case(native, casebook, texts, self._options(options))
        return table(outcome, native.messages)

    def follow_case(
        self, casebook: o.File, name: str | int, **options: Unpack[o.FollowCase]
    ) -> pa.Table:
        """A player's latest case as one row, with the test of their later games."""
        native = self._native()
        outcome = _native.follow_case(native, casebook, str(name), self._options(options))
        return table(outcome, native.messages)

    def predict(self, games: o.Games, **options: Unpack[o.Read]) -> pa.Table:
        """A row for each move: the model's first choice, and its probability for the one played."""
        with as_files(games) as files:
            return self._table("predict", options, files)

    def features(self, games: o.Games, **options: Unpack[o.Read]) -> pa.Table:
        """The rating paper's 30 features, in a row for each side of each game."""
        with as_files(games) as files:
            return self._table("features", options, files)

    def policy(
        self,
        fen: str | Iterable[str],
        rating: int | Iterable[int] = 1500,
        pool: o.Pool | Iterable[o.Pool] = "lichess",
        speed: o.Speed | Iterable[o.Speed] = "rapid",
        **options: Unpack[o.Threads],
    ) -> pa.Table:
        """A row for each legal move with its probability, the likeliest first.

        Lists of one length make a batch, whose queries `index` numbers from 1.
        """
        return self._table("policy", options, broadcast(fen, rating, pool, speed))

    def calibrate(self, games: o.Games, output: o.File, **options: Unpack[o.Calibrate]) -> pa.Table:
        """Fits a scale to the rating tags and saves it for `calibration`. Returns its accuracy."""
        with as_files(games) as files:
            return self._table("calibrate", options, files, output)

    def evidence(self, games: o.Games, output: o.File, **options: Unpack[o.Evidence]) -> None:
        """Analyses a shard of games, and writes a `.parquet` file for `merge`."""
        native = self._native()
        with as_files(games) as files:
            outcome = native.evidence(files, output, self._options(options))
        warn(native.messages + outcome.messages)

    def merge(self, evidence: o.Files, **options: Unpack[o.Merge]) -> pa.Table:
        """The screen of all the games in some files from `evidence`, or in folders of them."""
        with as_files(evidence) as files:
            return self._table("merge", options, files)

    def close(self) -> None:
        """Ends the engines once no call uses them. A later call starts them again."""
        self._by_process.pop(os.getpid(), None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        settings: o.Settings = {**self._settings, "threads": self._threads}
        return partial(Analyst, **settings), ()

    def _native(self) -> _native.Analyst:
        """A fork leaves its parent's engines alone."""
        known = self._by_process.get(os.getpid())
        return known or self._by_process.setdefault(os.getpid(), _native.Analyst(self._settings))

    def _options(self, options: Mapping[str, object]) -> Mapping[str, object]:
        return {"threads": self._threads, **options}

    def _table(self, job: str, options: Mapping[str, object], *arguments: object) -> pa.Table:
        native = self._native()
        return table(getattr(native, job)(*arguments, self._options(options)), native.messages)

    def _job(self, job: str, games: o.Games | None, options: Mapping[str, object]) -> pa.Table:
        if isinstance(games, Casebook):
            games, options = None, {**options, "casebook": games}
        with as_files(games, may_be_empty=True) as files:
            return self._table(job, options, files)


def shared(options: Mapping[str, Any]) -> tuple[Analyst, dict[str, Any]]:
    """The analyst for the settings among a function's options, and the other options."""
    rest = dict(options)
    settings = {name: rest.pop(name, None) for name in ("engine", "cache", "model", "calibration")}
    if not all(isinstance(value, Hashable) for value in settings.values()):
        raise ValueError(f"each of {', '.join(settings)} takes one path")
    if rest.get("effort") == "quick":
        settings["engine"] = False
    stamps = [stamp(settings[name]) for name in ("engine", "model", "calibration")]
    surroundings = (os.getcwd(), *map(os.environ.get, ENVIRONMENT), *stamps)
    return kept(surroundings, **settings), rest


@lru_cache(maxsize=4)
def kept(_surroundings: object, **settings: Any) -> Analyst:
    return Analyst(**settings)


def stamp(file: object) -> object:
    """Changes when the file does, so that a new calibration under an old name is read."""
    if not isinstance(file, str | os.PathLike) or not os.path.exists(file):
        return None
    status = os.stat(file)
    return status.st_size, status.st_mtime_ns
