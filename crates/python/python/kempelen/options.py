"""The keywords of each job. They are the command's options, and `None` stands for the default."""

import datetime
import os
from collections.abc import Iterable
from typing import IO, Literal, TypedDict

File = str | os.PathLike[str]
Files = File | Iterable[File]
Games = Files | IO[str] | IO[bytes]
"""Files, folders, sources such as `lichess:NAME`, or an open file."""
Players = str | int | Iterable[str | int]
"""Names, FIDE IDs, or handles such as `lichess:NAME`. `*` stands for any text."""
Pool = Literal["lichess", "chesscom", "fide", "site"]
Field = Literal["beginners", "club", "strong", "masters"]
"""What kind of players are rated, which an estimate then leans towards."""
Speed = Literal["bullet", "blitz", "rapid", "classical"]
Status = Literal["open", "referred", "cleared", "sanctioned"]


class Threads(TypedDict, total=False):
    threads: int | None
    """How many cores to use, with an engine process for each. By default, all."""


class Cache(Threads, total=False):
    cache: File | bool | None
    """The folder that keeps the engine's answers and downloads, or False for none."""


class Settings(Cache, total=False):
    """What makes an `Analyst`."""

    engine: File | bool | None
    """A UCI engine, or False for none. By default, the installed Stockfish."""
    model: File | None
    calibration: File | None


class Reading(Threads, total=False):
    pool: Pool | None
    speed: Speed | None
    encoding: str | None


class Read(Reading, total=False):
    player: Players | None


class Evidence(Reading, total=False):
    parts: int | None
    """Divides the players among so many files, in the folders `part-1` and so on."""
    allow_empty: bool


class Calibrate(Read, total=False):
    name: str | None
    """What results are to call the scale."""


class Filter(TypedDict, total=False):
    since: str | int | datetime.date | None
    until: str | int | datetime.date | None
    speeds: Speed | Iterable[Speed] | None
    max: int | None
    """Only the latest games of each file or source."""
    game_list: File | None
    """A file that lists Lichess games to download, by their addresses or IDs."""


class Records(Reading, Filter, total=False):
    ratings: File | None
    """A rating list, which overrides the tags and marks juniors and provisional players."""
    ratings_encoding: str | None
    ratings_column: str | Iterable[str] | None
    """Which column holds what, such as `rating=DWZ`."""
    event: str | None
    """Files the games that join a casebook under this event. Otherwise it picks the event."""


class Job(Read, Records, total=False):
    casebook: File | None
    """Adds the games to this casebook, and works on all that it holds."""
    current: bool
    """Lists only those of the casebook's players who are in the events of these games."""
    report: File | None
    """Where to write a web page."""
    case_file: File | None
    """Where to write such a page for one player."""
    annotate: File | None
    """Where to write the games with the findings as comments."""
    anonymise: bool
    name_key: File | None
    """Where to write which player has which number."""


class Rate(Job, total=False):
    per_game: bool
    field: Field | None


class Coach(Job, total=False):
    rating: int | None
    positions: int | None
    """The most examples for each habit."""
    field: Field | None
    progress_from: str | int | datetime.date | None
    """The first day of the later of two periods. By default each has half of the games."""
    drills: File | None
    """Where to write the drills as PGN."""


class Screening(Job, total=False):
    effort: Literal["quick", "standard", "deep"] | None
    triage: bool | float | None
    """Uses the engine only on players whose p-value without it is under this, or under 0.1."""
    from_move: int | None
    book: Files | None
    history: bool
    chosen: Literal["all", "complaint", "picked"] | None
    """How the games were chosen, which a case file must say."""
    moves: File | None
    """Where to write a row for each move that counts, as CSV."""


class Screen(Screening, total=False):
    per_move: bool
    """Returns those rows in place of the players."""


class Compare(Read, total=False):
    casebook: File | None


class OpenCase(Threads, total=False):
    complaint: bool
    """Someone complained about the player, which the case file must say."""


class FollowCase(Threads, total=False):
    letter: File | None
    """Where to write a letter to the player. It needs `by`."""
    by: str | None
    reply_to: str | None
    reply_by: str | datetime.date | None


class Merge(Screening, total=False):
    allow_empty: bool


class Add(Records, Cache): ...


# A function of the package takes an analyst's settings together with its job's options.
class ReadCall(Read, Settings): ...


class CompareCall(Compare, Settings): ...


class OpenCaseCall(OpenCase, Settings): ...


class FollowCaseCall(FollowCase, Settings): ...


class EvidenceCall(Evidence, Settings): ...


class CalibrateCall(Calibrate, Settings): ...


class RateCall(Rate, Settings): ...


class CoachCall(Coach, Settings): ...


class ScreenCall(Screen, Settings): ...


class MergeCall(Merge, Settings): ...
