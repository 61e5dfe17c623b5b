"""The players that a question can call on."""

from experiments.plugin.cases import Case
from experiments.plugin.questions.question import Asking
from simulator.game import players_of


def heuristics(asking: Asking) -> list[str]:
    """The game's own players and the experiment's, each once, less `random` and any that search.

    `learned` is among them only where it plays already, as it may take minutes to train.
    """
    cast, seated = asking.cast, asking.cast.players_in(asking.base.strategies)
    distinct: dict[object, str] = {}
    for label in ("random", "default", *cast.shipped, *asking.base.strategies):
        strategy = cast.strategy(label, asking.base)
        if not cast.source_of(label).is_search and (label in seated or not strategy.load):
            distinct.setdefault((strategy.decide, repr(sorted(strategy.weights.items()))), label)
    return [label for label in distinct.values() if label != "random"]


def is_together(asking: Asking) -> bool:
    """Whether a player has no rival, but only partners or the game itself."""
    return bool(asking.cast.game.won) or players_of(asking.settings) == 1


def one_against(asking: Asking, player: str, rivals: str) -> Case:
    """One seat for `player`, and all the others for `rivals`; or, with no rival, every seat."""
    rivals = player if is_together(asking) else rivals
    field = [rivals] * (players_of(asking.settings) - 1)
    return asking.base.with_strategies(player, *field).labelled(player=player, rivals=rivals)
