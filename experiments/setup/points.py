"""From `[vary]` to the points of a sweep: every combination, or a space-filling sample."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from experiments.cases import Case, column_value
from experiments.files.errors import BadInput, shown
from experiments.setup.experiment_file import MAX_POINTS

STRATEGIES = "strategies"
WEIGHTS = "weights"


@dataclass(frozen=True)
class Span:
    """Any real number between two bounds; only a sample can cover it."""

    low: float
    high: float


Axis = Sequence[Any] | Span


def dotted(table: Mapping[str, Any], leaves: Sequence[str] = ()) -> Iterator[tuple[str, Any]]:
    """A nested table's values under dotted keys. A table with a key in `leaves` is one value."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value and not any(leaf in value for leaf in leaves):
            yield from ((f"{key}.{inner}", leaf) for inner, leaf in dotted(value, leaves))
        else:
            yield key, value


def axis_of(values: Any, sampled: bool) -> Axis:
    if isinstance(values, Mapping):
        return _range(values, sampled)
    if not isinstance(values, list | tuple | range) or not values:
        raise BadInput(f"must be a list of values, such as [8, 10], not {shown(values)}")
    if len(set(map(repr, values))) < len(values):
        raise BadInput("a value is listed twice; keep one")
    return list(values)


def _range(bounds: Mapping[str, Any], sampled: bool) -> Axis:
    numbers = all(is_number(value) and abs(value) < 1e15 for value in bounds.values())
    if not numbers or not {"from", "to"} <= set(bounds) <= {"from", "to", "step"}:
        raise BadInput("a range is written {from = 60, to = 100, step = 5}; step may be left out")
    low, high, step = bounds["from"], bounds["to"], bounds.get("step", 1)
    if high < low or step < 1e-9:
        raise BadInput("a range must go upwards, by a step above 0")
    if "step" not in bounds and not (isinstance(low, int) and isinstance(high, int)):
        if sampled:
            return Span(low, high)
        raise BadInput("a range of fractions needs a step, or `sample` to say how many points")
    count = math.floor((high - low) / step + 1e-9) + 1
    if count > MAX_POINTS:
        raise BadInput(f"it has {count:,} values, over the limit of {MAX_POINTS:,} points")
    return [round(low + step * place, 9) for place in range(count)]


def combinations(axes: Mapping[str, Axis], sample: int | None, seed: int) -> list[dict[str, Any]]:
    if sample:
        return [dict(zip(axes, row, strict=True)) for row in _sample(axes, sample, seed)]
    lists = [axis for axis in axes.values() if not isinstance(axis, Span)]
    if (count := math.prod(map(len, lists))) > MAX_POINTS:
        raise BadInput(
            f"that makes {count:,} points, over the limit of {MAX_POINTS:,}; "
            "vary less, or take a sample, as with `sample = 200`"
        )
    return [dict(zip(axes, row, strict=True)) for row in itertools.product(*lists)]


def _sample(axes: Mapping[str, Axis], count: int, seed: int) -> Iterator[list[Any]]:
    from scipy.stats import qmc  # slow to import, and seldom needed

    if not axes:
        raise BadInput("a sample needs parameters to vary")
    for shares in qmc.LatinHypercube(len(axes), rng=seed).random(count):
        yield [_at(axis, float(share)) for axis, share in zip(axes.values(), shares, strict=True)]


def _at(axis: Axis, share: float) -> Any:
    if isinstance(axis, Span):
        return round(axis.low + share * (axis.high - axis.low), 6)
    return axis[int(share * len(axis))]


def assigned(case: Case, key: str, value: Any) -> Case:
    """The case with one thing set: `hand_size`, `card_points.Hex`, `market_deck_size.3` (for three
    players), `strategies`, or `weights.default.greed`."""
    name, _, inner = key.partition(".")
    if key == STRATEGIES:
        return replace(case, strategies=tuple(strategy_list(value)))
    if name == WEIGHTS:
        label, weight = label_and_weight(key)
        return replace(
            case, weights={**case.weights, label: {**case.weights.get(label, {}), weight: value}}
        )
    if not inner:
        return case.with_rules(**{name: value})
    table = case.rules.get(name, {})
    if not isinstance(table, Mapping):  # one value for all becomes one for each player count
        table = dict.fromkeys("23456", table) if inner.isdigit() else {}
    return case.with_rules(**{name: {**table, inner: value}})


def label_and_weight(key: str) -> tuple[str, str]:
    """Of a key such as `weights.default.greed`. A label may hold dots, and a weight may not."""
    label, _, weight = key.partition(".")[2].rpartition(".")
    return label, weight


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def strategy_list(value: Any) -> list[str]:
    names = value.replace("+", ",").split(",") if isinstance(value, str) else value
    if (
        not isinstance(names, list | tuple)
        or not names
        or not all(isinstance(n, str) for n in names)
    ):
        raise BadInput(
            f'must be a list of names, such as ["default", "random"], not {shown(value)}'
        )
    return [name.strip() for name in names]


def point_of(base: Case, values: Mapping[str, Any]) -> Case:
    for key, value in values.items():
        base = assigned(base, key, value)
    return replace(base, values={key: column_value(value) for key, value in values.items()})
