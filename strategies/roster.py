"""The strategies on offer for a game, and `random`, the simplest of them."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache

from simulator.game import Game
from simulator.hooks import Moves
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import scratch
from simulator.jit.records import Record
from simulator.luck import Stream, random_below
from strategies.learned.player import learned_strategy
from strategies.search import search_strategy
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


def strategies_for(
    game: Game, own: Sequence[Strategy], search_weights: Mapping[str, float]
) -> dict[str, Strategy]:
    """A game's own strategies, and those that every game has."""
    random, named = random_strategy(game), {strategy.name: strategy for strategy in own}
    default = named.get("default") or _default(game, random)
    search = search_strategy(game, default, search_weights)
    learned = named.get("learned") or learned_strategy(game)
    return {"default": default, "random": random, "search": search, "learned": learned} | named


def _default(game: Game, random: Strategy) -> Strategy:
    if game.heuristic is None:
        return random.variant("default", {}, "The same as random: this game has no heuristic.")
    about = inspect.getdoc(game.heuristic) or "The game's own heuristic."
    return Strategy("default", about.splitlines()[0], game.heuristic)
