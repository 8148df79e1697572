"""How strong a chess player is, and whether the play is human: evidence, never a verdict.

Each function takes PGN files (plain or compressed), folders or an open file, and returns an Arrow
table with the fields of the command of its name. The schema's metadata holds, as JSON, the run's
`messages` and its `basis`: the model, the engine, and notes on where figures are rough.

    >>> import io, kempelen
    >>> kempelen.read(io.StringIO("1. e4 e5 *"))["moves"].to_pylist()
    [['e2e4', 'e7e5']]

Calls with equal settings share one `Analyst`, whose methods say more of each job.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import pyarrow as pa

from . import _native
from . import options as o
from ._analyst import Analyst, shared
from ._casebook import Added, Casebook, Joined, Undone
from ._inputs import as_files
from ._native import Error, __version__
from ._results import InputWarning, NoteWarning, table, warn

__all__ = [
    "Added",
    "Analyst",
    "Casebook",
    "Error",
    "InputWarning",
    "Joined",
    "NoteWarning",
    "Undone",
    "__version__",
    "calibrate",
    "coach",
    "compare",
    "evidence",
    "features",
    "fetch",
    "follow_case",
    "merge",
    "open_case",
    "policy",
    "predict",
    "rate",
    "read",
    "screen",
]


def read(games: o.Games, **options: Unpack[o.ReadCall]) -> pa.Table:
    """A row for each game that could be read. Skipped games raise an `InputWarning`."""
    with as_files(games) as files:
        return table(_native.read(files, options))


def fetch(
    source: str | None = None, output: o.File | None = None, **options: Unpack[o.Filter]
) -> Path:
    """Makes or updates a PGN file from a source such as `lichess:NAME`, and returns its path."""
    path, messages = _native.fetch({**options, "source": source, "output": output})
    warn(messages)
    return path


def screen(games: o.Games | None = None, **options: Unpack[o.ScreenCall]) -> pa.Table:
    """A row for each player, the smallest p-value first. No level is a verdict."""
    analyst, rest = shared(options)
    return analyst.screen(games, **rest)


def rate(games: o.Games | None = None, **options: Unpack[o.RateCall]) -> pa.Table:
    """A rating with its 90% interval for each player, or for each side of each game."""
    analyst, rest = shared(options)
    return analyst.rate(games, **rest)


def coach(games: o.Games | None = None, **options: Unpack[o.CoachCall]) -> pa.Table:
    """A row for each player, with habits to work on and example positions."""
    analyst, rest = shared(options)
    return analyst.coach(games, **rest)


def compare(games: o.Games | None = None, **options: Unpack[o.CompareCall]) -> pa.Table:
    """How much two players' games differ, or who plays most like one."""
    analyst, rest = shared(options)
    return analyst.compare(games, **rest)


def open_case(
    casebook: o.File, name: str | int, *, by: str, note: str = "", **options: Unpack[o.OpenCaseCall]
) -> pa.Table:
    """Freezes the finding on a player, and returns the case as one row."""
    analyst, rest = shared(options)
    return analyst.open_case(casebook, name, by=by, note=note, **rest)


def follow_case(casebook: o.File, name: str | int, **options: Unpack[o.FollowCaseCall]) -> pa.Table:
    """A player's latest case as one row, with the test of their later games."""
    analyst, rest = shared(options)
    return analyst.follow_case(casebook, name, **rest)


def predict(games: o.Games, **options: Unpack[o.ReadCall]) -> pa.Table:
    """A row for each move: the model's first choice, and its probability for the move played."""
    analyst, rest = shared(options)
    return analyst.predict(games, **rest)


def features(games: o.Games, **options: Unpack[o.ReadCall]) -> pa.Table:
    """The rating paper's 30 features, in a row for each side of each game."""
    analyst, rest = shared(options)
    return analyst.features(games, **rest)


def policy(
    fen: str | Iterable[str],
    rating: int | Iterable[int] = 1500,
    pool: o.Pool | Iterable[o.Pool] = "lichess",
    speed: o.Speed | Iterable[o.Speed] = "rapid",
    **options: Unpack[o.Settings],
) -> pa.Table:
    """A row for each legal move with its probability. Lists of one length make a batch."""
    analyst, rest = shared(options)
    return analyst.policy(fen, rating, pool, speed, **rest)


def calibrate(games: o.Games, output: o.File, **options: Unpack[o.CalibrateCall]) -> pa.Table:
    """Fits a scale to the rating tags and saves it for `calibration`. Returns its accuracy."""
    analyst, rest = shared(options)
    return analyst.calibrate(games, output, **rest)


def evidence(games: o.Games, output: o.File, **options: Unpack[o.EvidenceCall]) -> None:
    """Analyses a shard of games, and writes a `.parquet` file for `merge`."""
    analyst, rest = shared(options)
    analyst.evidence(games, output, **rest)


def merge(evidence: o.Files, **options: Unpack[o.MergeCall]) -> pa.Table:
    """The screen of all the games in some files from `evidence`, or in folders of them."""
    analyst, rest = shared(options)
    return analyst.merge(evidence, **rest)
