"""`random`, for every game."""

from functools import cache

from simulator.game import Game, Moves
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Record
from simulator.luck import Stream, random_below
from strategies.strategy import Strategy


@cache
def random_strategy(game: Game) -> Strategy:
    decide = game.random_move or _uniform(game.legal_moves)
    return Strategy("random", "Makes any legal move.", decide)


def _uniform(legal_moves: Kernel) -> Kernel:
    @kernel
    def random(table: Record, me: Record, rules: Record, rng: Stream) -> int:
        moves = scratch(Moves)
        legal_moves(table, me, rules, moves)
        if moves.length == 0:
            raise ValueError("the game is not over, yet the seat to move has no legal move")
        return moves.items[random_below(rng, moves.length)]

    return random
