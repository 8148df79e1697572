"""Checks a coach's drills and examples against another engine at depth 20.

Usage: kempelen coach GAMES.pgn --player NAME --format jsonl | drills.py ENGINE

A position disagrees if a move that the coach recommends loses a pawn or more, or if one that it
refuses is within 0.3 pawns of the best.
"""

import json
import sys
from collections import Counter
from typing import Any

import chess
import chess.engine

DEPTH = chess.engine.Limit(depth=20)
AS_GOOD, BAD = 30, 100


def centipawns(line: Any) -> int:
    """As in the coach, a lead of five pawns is as good as any."""
    return int(max(-500, min(500, line["score"].relative.score(mate_score=10_000))))


def agrees(engine: Any, own: dict[str, Any]) -> bool:
    board = chess.Board(own["fen"])
    played, better = (board.parse_san(own[key].split()[1]) for key in ("played", "better"))
    good = [board.parse_uci(move) for move in own.get("solutions", [])] or [better]
    others = [move for move in board.legal_moves if move not in good]

    def best_of(moves: list[Any]) -> int:
        return centipawns(engine.analyse(board, DEPTH, root_moves=moves, game=object()))

    values = [best_of([move]) for move in good]
    # A drill refuses every other move, and an example only the one that was played.
    refused = best_of(others if "solutions" in own else [played])
    top = max(*values, refused)
    return top - min(values) < BAD and top - refused > AS_GOOD


def main() -> None:
    counts = Counter[str]()
    with chess.engine.SimpleEngine.popen_uci(sys.argv[1]) as engine:
        for player in map(json.loads, sys.stdin):
            examples = [own for priority in player["priorities"] for own in priority["examples"]]
            for own in [*player["drills"], *player["costliest"], *examples]:
                counts["drills" if "solutions" in own else "examples"] += 1
                if not agrees(engine, own):
                    counts["disagreements"] += 1
                    print(own["fen"], own["played"], own["better"], flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main()
