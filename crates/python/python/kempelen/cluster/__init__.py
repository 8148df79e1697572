"""`kempelen-ray`: screens a folder of shards on a Ray cluster, or judges a site's games there."""

import argparse
import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from .._native import Error, check_output, files_in, join, waiting_games

EXAMPLES = """examples:
  kempelen-ray shards/ --work scratch/ -o players.parquet
  kempelen-ray /shared/shards --work /shared/scratch --address auto --parts 256 -o players.jsonl
  kempelen-ray site.casebook --work /shared/scratch --address auto --max 50000

Run the same command again to go on after a failure."""

# A part of this many bytes of compressed games takes a merge a few minutes.
BYTES_A_PART = 100 << 20
# So little of a resource that it marks nodes, and does not limit their tasks.
MARK = 0.001
MOST_NOTES = 20


def parser() -> argparse.ArgumentParser:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(
        prog="kempelen-ray",
        description="Screens everyone without an engine, and those in doubt with Stockfish.\n"
        "The result is that of `kempelen screen SHARDS --triage`.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("shards", type=path, help="a folder of PGN files, or the casebook of `kempelen serve`")
    add("-o", "--output", type=path, help="for a folder: a file named .parquet or .jsonl")
    add("--max", type=int, default=10_000, metavar="N", help="for a casebook: the most games")
    add("--work", type=path, required=True, help="a folder for evidence, at one path on all nodes")
    add("--address", help="the Ray cluster, or auto (default: start a local one)")
    add("--parts", type=int, help="groups of players that are merged apart (default: by size)")
    add("--triage", type=float, default=0.1, metavar="P", help="the p-value that leaves a doubt")
    add("--effort", choices=["quick", "standard", "deep"], default="standard")
    add("--engine", metavar="PATH", help="on the workers (default: their Stockfish)")
    add("--engine-resource", metavar="NAME", help="a Ray resource of the nodes that have it")
    add("--cache", type=path, metavar="DIR", help="on each worker's own disk")
    add("--pool", choices=["lichess", "chesscom", "fide", "site"])
    add("--speed", choices=["bullet", "blitz", "rapid", "classical"])
    add("--encoding")
    add("--ratings", type=path, metavar="FILE", help="a rating list")
    add("--ratings-encoding", metavar="NAME", help="default: that of the games")
    add("--ratings-column", action="append", default=[], metavar="KIND=HEADING")
    add("--from-move", type=int, default=1, metavar="N")
    add("--book", type=path, action="append", default=[], metavar="FILE")
    add("--calibration", type=path, metavar="FILE")
    return parser


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """A local Ray stays on loopback, and reports to nobody."""
    with TemporaryDirectory() as home:
        if address is None:
            # Without this file at home, Ray asks the clouds' metadata servers where it runs.
            Path(home, "ray_bootstrap_config.yaml").write_text("{}")
            os.environ.update(
                PYTHONUSERBASE=site.getuserbase(),
                HOME=home,
                USERPROFILE=home,  # Windows has its home here.
                RAY_USAGE_STATS_ENABLED="0",
                RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
            )
        # Ray reads its environment when it is imported.
        import ray

        ray.init(address or "local", include_dashboard=None if address else False)
        try:
            yield
        except ray.exceptions.RayError as error:
            raise Error(getattr(error, "cause", error)) from error
        finally:
            ray.shutdown()


def resources(options: argparse.Namespace) -> dict[str, float]:
    return {options.engine_resource: MARK} if options.engine_resource else {}


def judge(options: argparse.Namespace) -> None:
    try:
        # Ray takes seconds to start, so a wrong file is refused first.
        waiting_games(options.shards, 0)
        with connected(options.address):
            from . import serving

            tools = {"engine": options.engine or True, "calibration": options.calibration}
            sides = serving.judge(
                options.shards, options.max, options.work, tools, resources(options)
            )
    except (Error, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    print(f"The server will take the analyses of {sides} sides.", file=sys.stderr)


def screen(options: argparse.Namespace, shards: list[Path]) -> None:
    from .job import Job

    def some(names: str) -> dict[str, object]:
        return {name: getattr(options, name) for name in names.split()}

    size = sum(shard.stat().st_size for shard in shards)
    screens = Job(
        shards=shards,
        work=options.work,
        parts=options.parts or min(512, 2 + size // BYTES_A_PART),
        reading=some("pool speed encoding"),
        counting=some(
            "from_move book calibration encoding ratings ratings_encoding ratings_column"
        ),
        searching=some("effort triage engine cache"),
        resources=resources(options),
    ).run()
    basis, *notes = join(screens, options.output).messages
    print(basis, *notes[:MOST_NOTES], sep="\n", file=sys.stderr)
    if notes[MOST_NOTES:]:
        all_notes = screens[0].parents[1] / "notes.txt"
        all_notes.write_text("".join(f"{note}\n" for note in notes), encoding="utf-8")
        print(f"All notes are in {all_notes}.", file=sys.stderr)
    if notes:
        print("A note that counts games or players may be about one part alone.", file=sys.stderr)


def main() -> None:
    usage = parser()
    options = usage.parse_args()
    if find_spec("ray") is None:
        sys.exit("error: this needs Ray; install it with `pip install ray`")
    if options.shards.is_file() and options.output is None:
        if options.max < 1:
            usage.error("--max is at least 1")
        return judge(options)
    if (
        options.output is None
        or options.output.suffix.lower() not in (".parquet", ".jsonl")
        or not options.output.parent.is_dir()
    ):
        usage.error("the output must be in a folder that exists, and be named .parquet or .jsonl")
    if not 0.01 <= options.triage <= 1 or options.parts not in (None, *range(1, 513)):
        usage.error("--triage lies between 0.01 and 1, and --parts between 1 and 512")
    if options.address is None:
        # A local Ray has a home folder of its own, which would take the cache with it.
        options.cache = options.cache or options.work / "cache"
    shards = files_in(options.shards) if options.shards.is_dir() else []
    if not shards:
        sys.exit(f"error: {options.shards} is no folder with PGN files")
    try:
        others = [*options.book, options.ratings, options.calibration]
        check_output(options.output, [*shards, *filter(None, others)])
        with connected(options.address):
            screen(options, shards)
    except (Error, OSError, ValueError) as error:
        sys.exit(f"error: {error}\nWhat is done is kept in {options.work}, for the next run.")
