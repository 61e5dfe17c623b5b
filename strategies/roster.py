"""The strategies on offer for a game."""

import inspect
from collections.abc import Mapping, Sequence

from simulator.game import Game
from strategies.learned.player import learned_strategy
from strategies.random import random_strategy
from strategies.search import search_strategy
from strategies.strategy import Strategy


def roster(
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
