"""A user's strategies: their weights, a weights file, and the functions in a file of theirs."""

import inspect
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

from pydantic import ValidationError

from experiments.files.code import UserFile, start_of
from experiments.files.errors import BadInput, log, shown
from experiments.files.text import read_text
from reports.manifest import StoredTraining
from simulator.errors import guess_or_choices
from simulator.jit.records import dtype_of, new
from strategies import search
from strategies.learned.network import Network, read_network
from strategies.learned.numbering import numbering_in
from strategies.strategy import Strategy

REMOVED_WEIGHTS = frozenset(
    ("quest_slack", "quest_early", "quest_prize", "quest_pick", "quest_letter", "quest_spot")
)
"""They steered Magic City's heuristic in those questions alone."""


# Weights from a user: checking them, and reading the file that `balance train` writes.


WEIGHTS_FORMAT = 2
TRAINED = ("network", "training")  # what a trained `learned` has beside its named weights
REMAKE = "remake"  # in place of a network that is out of date: what that was trained for
_KEYS = ("format", "game", "strategy", "weights", "command", "rules", "against", "confirmation")
_LARGEST = 1e9
_SHARES_AND_SWITCHES = ("mixing", "rarest", "endgame", "abstains")
_FITTED = ("caution", "patience", "win_points")  # `train` may leave these of `search` below 0

T = TypeVar("T")


@dataclass(frozen=True)
class WeightsFile:
    game: str
    strategy: str
    weights: dict[str, Any]
    trained_for: Mapping[str, Any] = field(default_factory=dict)
    """The rules and rivals that it records."""

    def to_remake(self) -> dict[str, Any]:
        """In place of the weights of a `learned` whose network is out of date."""
        if not self.trained_for:
            raise BadInput('its "rules" must be a list of tables; mend it, or train again')
        return {REMAKE: self.trained_for}


def read_weights(path: Path) -> WeightsFile:
    def damaged(reason: object) -> BadInput:
        return BadInput(
            f"{path}: it is not a weights file as `balance train` writes it ({reason}); "
            "mend it, or train again"
        )

    try:
        saved = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise damaged(error) from None

    def value(key: str, kind: type[T]) -> T:
        found = saved.get(key) if isinstance(saved, dict) else None
        if not isinstance(found, kind):
            raise damaged(f'"{key}" is missing, or holds the wrong kind of value')
        return found

    if isinstance(saved, dict) and not saved.keys() & {"format", "strategy", "weights"}:
        raise BadInput(
            f"{path}: this is JSON with the keys {shown(list(saved))}, which balance does not "
            "read; the only JSON that it reads is a weights file from `balance train`"
        )
    if value("format", int) > WEIGHTS_FORMAT:  # before the other keys, which it may have changed
        raise BadInput(f"{path}: it is from a newer version of balance; upgrade to use it")
    file = WeightsFile(value("game", str), value("strategy", str), value("weights", dict))
    for key in saved.keys() - _KEYS:
        nearest = guess_or_choices(key, _KEYS)
        raise BadInput(f'{path}: there is no key {key!r}{nearest} (a weight goes in "weights")')
    if file.strategy.lower().endswith(".json"):
        raise damaged('"strategy" names another weights file')
    rules, against = saved.get("rules"), saved.get("against")
    if isinstance(rules, list) and rules and all(isinstance(each, dict) for each in rules):
        rivals = [*map(str, against)] if isinstance(against, list) else []
        file = replace(file, trained_for={"rules": rules, "against": rivals})
    return file


def _out_of_range(strategy: Strategy, name: str, value: float) -> list[str]:
    if strategy.weights_type is search.Weights and value < 0:
        return [f"{name} must be 0 or more, not {value}"]
    if name in _SHARES_AND_SWITCHES and not strategy.is_users and not 0 <= value <= 1:
        return [f"{name} must be from 0 to 1, not {value}"]
    return []


def check_weights(strategy: Strategy, weights: Mapping[str, Any], trained: bool = False) -> None:
    mistakes, valid = [], strategy.named_weights
    for name, value in weights.items():
        if name in REMOVED_WEIGHTS and not strategy.is_users:
            if not trained:
                log.warning("The weight %s is gone, with the ceilings that it served.", name)
        elif name not in valid:
            nearest = guess_or_choices(name, valid) or "; it has no weights"
            mistakes.append(f"{strategy.name} has no weight {name!r}{nearest}")
        elif type(value) not in (int, float, type(valid[name])) or not abs(value) <= _LARGEST:
            mistakes.append(
                f"{name} must be a number within a thousand million, not {shown(value)}"
            )
        elif dtype_of(strategy.weights_type)[name].kind != "f" and value != int(value):
            mistakes.append(f"{name} must be a whole number, not {value}")
        elif not (trained and name in _FITTED):
            mistakes += _out_of_range(strategy, name, value)
    if mistakes:
        raise BadInput(*mistakes)


def check_trained(strategy: Strategy, weights: Mapping[str, Any]) -> None:
    """Those of `learned` come with its network."""
    if strategy.load:
        named = {name: v for name, v in weights.items() if name not in TRAINED}
        check_weights(strategy, named)
        _check_network(weights)
    else:
        # A style's own switches, such as `stalls`, are not named weights.
        own = {n: v for n, v in strategy.weights.items() if n not in strategy.named_weights}
        named = {n: v for n, v in weights.items() if n not in own or v != own[n]}
        check_weights(strategy, named, trained=True)


def _check_network(weights: Mapping[str, Any]) -> None:
    try:
        if weights.keys() & set(TRAINED):
            read_network(weights.get("network", {}), new(Network))
            numbering_in(weights["network"])
            StoredTraining.model_validate(weights.get("training"))
    except ValidationError:
        raise BadInput(
            'its "training" or "numbering" is damaged; restore the file, or train again'
        ) from None
    except ValueError as error:
        raise BadInput(
            f'its "network" is damaged ({error}); restore the file, or train again'
        ) from None


# Where a strategy comes from, and the strategies in a user's file.


# These stand for `learned` with a training of its own. Each number is a line of trainings that
# shares nothing with the others, so that comparing lines shows the luck of training.
OTHER_LIST = "learned-other-list"
LINES = {"learned": 1, "learned-2": 2, "learned-3": 3, OTHER_LIST: 1}
ON_A_PLAN = "plan:"  # before a label: the same player, so that a case can give it other weights


def training_of(label: str) -> str:
    """All other labels for `learned` share its training."""
    label = label.removeprefix(ON_A_PLAN)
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
    def needs_training(self) -> bool:
        """It is `learned`, and has yet to be given a network."""
        return self.is_learned and not self.weights.keys() & {"network", REMAKE}

    @property
    def awaits_remaking(self) -> bool:
        """It is an older weights file, whose network has yet to be made anew."""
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
