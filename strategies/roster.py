"""The strategies on offer for a game."""

from collections.abc import Mapping, Sequence

from simulator.game import Game
from strategies.random import random_strategy
from strategies.search import search_strategy
from strategies.strategy import Strategy


def roster(
    game: Game, own: Sequence[Strategy], search_weights: Mapping[str, float]
) -> dict[str, Strategy]:
    """A game's own strategies, and those that every game has."""
    random = random_strategy(game)
    named = {strategy.name: strategy for strategy in own}
    about = "The same as random: this game has no heuristic."
    default = named.get("default") or random.variant("default", {}, about)
    search = search_strategy(game, default, search_weights)
    return {"default": default, "random": random, "search": search} | named
