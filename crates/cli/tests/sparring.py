"""Whole games against `kempelen uci`, with python-chess as the chess program and the arbiter."""

import random
import sys

import chess
from chess.engine import Limit, SimpleEngine


def start(**options):
    engine = SimpleEngine.popen_uci([sys.argv[1], "uci"], timeout=60)
    engine.configure(options)
    return engine


def play(board, white, black, limit, **settings):
    game = object()
    while not board.is_game_over(claim_draw=True):
        move = (white if board.turn else black).play(board, limit, game=game, **settings).move
        assert move in board.legal_moves, (board.fen(), move)
        board.push(move)
    return board.outcome(claim_draw=True).winner


with start(UCI_Elo=2400, Pool="fide") as strong, start(UCI_Elo=700) as weak:
    clock = Limit(white_clock=600, black_clock=600, white_inc=5, black_inc=5)
    wins = 0
    for seed in range(1, 7):
        strong.configure({"Seed": seed})
        weak.configure({"Seed": seed})
        wins += play(chess.Board(), strong, weak, clock) == chess.WHITE
        wins += play(chess.Board(), weak, strong, clock) == chess.BLACK
    assert wins >= 9, wins

    limits = [
        Limit(time=0.01),
        Limit(depth=3),
        Limit(nodes=1),
        Limit(white_clock=0.001, black_clock=86400, remaining_moves=1),
    ]
    rng = random.Random(1)
    for limit in limits:
        play(chess.Board.from_chess960_pos(rng.randrange(960)), weak, strong, limit, ponder=True)
        play(chess.Board("4k3/PP6/8/8/3Pp3/8/6pp/4K3 b - d3 0 1"), weak, weak, limit)

    with strong.analysis(chess.Board()) as analysis:
        first = analysis.get()["pv"][0]
        analysis.stop()
        assert analysis.wait().move == first
    strong.ping()
