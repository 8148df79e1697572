"""The judge's work for `kempelen serve`, as one round of Ray tasks."""

from pathlib import Path
from tempfile import TemporaryDirectory

from .. import _native
from .job import Call, Options, complete

# That is about a minute of a core.
GAMES_A_TASK = 40


def judge(casebook: Path, most: int, work: Path, options: Options, resources: Options) -> int:
    """Returns how many sides it has judged. What is done goes into the casebook even on a failure."""
    games = _native.waiting_games(casebook, most)
    work.mkdir(parents=True, exist_ok=True)
    # No copy of a game may outlast the site's retention period.
    with TemporaryDirectory(dir=work) as folder:
        calls: dict[Path, Call] = {}
        for first in range(0, len(games), GAMES_A_TASK):
            shard, output = Path(folder, f"{first}.pgn"), Path(folder, f"{first}.parquet")
            shard.write_text("".join(games[first : first + GAMES_A_TASK]), encoding="utf-8")
            calls[output] = ("evidence", ([shard], output), {**options, "cache": False})
        try:
            complete("Judging batches", calls, resources)
        finally:
            sides = _native.add_evidence(casebook, [own for own in calls if own.exists()])
    return sides
