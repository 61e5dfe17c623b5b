"""Where a strategy comes from, and the strategies in a user's file."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from types import FunctionType
from typing import Any

from experiments.files.errors import BadInput
from experiments.plugin.userfiles import UserFile, start_of
from experiments.plugin.weights import REMAKE, TRAINED
from simulator.errors import guess_or_choices
from simulator.jit.records import dtype_of
from strategies.strategy import Strategy

# These stand for `learned` with a training of its own. Each number is a line of trainings that
# shares nothing with the others, so that comparing lines shows the luck of training.
OTHER_LIST = "learned-other-list"
LINES = {"learned": 1, "learned-2": 2, "learned-3": 3, OTHER_LIST: 1}


def training_of(label: str) -> str:
    """All other labels for `learned` share its training."""
    return label if label in LINES else "learned"


@dataclass(frozen=True)
class StrategySource:
    """One of the game's strategies or a function in a user's file, with any other weights."""

    name: str
    file: UserFile | None = None
    weights: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_search(self) -> bool:
        return self.name.partition(":")[0] == "search" and not self.file

    @property
    def is_learned(self) -> bool:
        return self.name == "learned" and not self.file

    @property
    def teaches_itself(self) -> bool:
        """It is `learned`, and has yet to be given a network."""
        return self.is_learned and not self.weights.keys() & {"network", REMAKE}

    @property
    def awaits_remaking(self) -> bool:
        """It is a weights file of version 1.0, whose network has yet to be made anew."""
        return self.is_learned and REMAKE in self.weights and "network" not in self.weights

    def with_network(self, weights: Mapping[str, Any]) -> "StrategySource":
        """With the network of these weights. Its own named weights stay."""
        trained = {name: weights[name] for name in TRAINED if name in weights}
        usual = {"mixing": weights["training"]["mixing"]} if "training" in weights else {}
        return replace(self, weights={**usual, **self.weights, **trained})

    def may_be_called(self, label: str) -> bool:
        """Training and the questions call on these players by name."""
        if label in LINES:
            return self.is_learned
        if label == "random":
            return self.name == "random" and not self.file
        return self.is_search or label != "search"


def strategy_functions(file: UserFile) -> dict[str, FunctionType]:
    """The functions of a user's file that take (table, me, rules, rng) and perhaps weights."""
    return {
        name: value
        for name, value in functions_in(file).items()
        if list(inspect.signature(value).parameters)[3:] in (["rng"], ["rng", "weights"])
    }


def functions_in(file: UserFile) -> dict[str, FunctionType]:
    plain = {name: getattr(value, "py_func", value) for name, value in vars(file.module).items()}
    return {
        name: value
        for name, value in plain.items()
        if isinstance(value, FunctionType) and value.__code__.co_filename == file.path
    }


@cache
def users_strategy(file: UserFile, name: str) -> Strategy:
    function = functions_in(file).get(name)
    if function is None:
        nearest = guess_or_choices(name, strategy_functions(file))
        raise BadInput(f"{file.path}: it has no function {name!r}{nearest}")
    place = start_of(function)
    if function.__code__.co_argcount not in (4, 5):
        raise BadInput(f"{place}: a strategy takes (table, me, rules, rng), and perhaps weights")
    about = (inspect.getdoc(function) or "Your own strategy.").splitlines()[0]
    strategy = Strategy(name, about, function)
    try:
        dtype_of(strategy.weights_type)
    except (TypeError, NameError) as error:
        raise BadInput(f"{place}: write `weights: Weights`, a Record of yours ({error})") from None
    return strategy
