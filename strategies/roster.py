"""The strategies on offer for a game."""

from collections.abc import Sequence

from simulator.game import Game
from strategies.random import random_strategy
from strategies.strategy import Strategy


def roster(game: Game, own: Sequence[Strategy]) -> dict[str, Strategy]:
    """A game's own strategies, and those that every game has."""
    random = random_strategy(game)
    named = {strategy.name: strategy for strategy in own}
    about = "The same as random: this game has no heuristic."
    default = named.get("default") or random.variant("default", {}, about)
    return {"default": default, "random": random} | named
