"""Levers: the values that `tune` may move, and what counts as a small change."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from random import Random
from typing import Any

from experiments.cases import Case, by_player_count, column_value
from experiments.setup.points import WEIGHTS, assigned, is_number
from reports.page.words import written

AS_NOW = "(as now)"  # for a rule that has no one value now, such as 60, 80 or 100 by player count
EVERY = "*"  # in place of a card's name
NAMED_EVERY = f"a card is called {EVERY}, so this is for it alone; rename it to mean every card"
COST_OF_TOUCHING = 0.25  # beside 1 for a move from one bound to the other

Setting = tuple[int, ...]
"""A place in each lever's values."""


@dataclass(frozen=True, eq=False)
class Lever:
    key: str
    players: int | None
    """The one player count that it is for."""
    options: Sequence[Any]
    """Numbers are in rising order."""
    now: Sequence[Any] = ()
    """The distinct values in force in the current design."""
    card: str = ""
    """Whose cell it is, in a column that is tuned as a whole."""
    is_unnamed: bool = False
    """It comes from `*`, so it is left alone unless a change helps, even outside the bounds."""

    @property
    def name(self) -> str:
        return f"{self.key}.{self.players}" if self.players else self.key

    @cached_property
    def is_scale(self) -> bool:
        return all(map(is_number, self.options))

    def allows(self, value: Any) -> bool:
        if self.is_scale and is_number(value):
            return bool(self.options[0] <= value <= self.options[-1])
        return value in self.options

    @cached_property
    def values(self) -> list[Any]:
        may_stay = len(self.now) != 1 and all(map(self.allows, self.now))
        may_stay |= self.is_unnamed and not (len(self.now) == 1 and self.now[0] in self.options)
        return [*self.options, *([AS_NOW] if may_stay else [])]

    @cached_property
    def costs(self) -> list[float]:
        return [self._cost(value) for value in self.values]

    def _cost(self, value: Any) -> float:
        """Choices that are not numbers are as far apart as they are listed."""
        if value is AS_NOW or list(self.now) == [value]:
            return 0
        if not (self.is_scale and self.now and all(map(is_number, self.now))):
            here = next((self.options.index(v) for v in self.now if v in self.options), -1)
            return COST_OF_TOUCHING + abs(self.options.index(value) - here) / len(self.options)
        distance = sum(abs(value - now) for now in self.now) / len(self.now)
        return float(COST_OF_TOUCHING + distance / (self.options[-1] - self.options[0] or 1))

    @property
    def home(self) -> int:
        """The place nearest to the current design."""
        return self.costs.index(min(self.costs))

    def around(self, place: int) -> list[int]:
        """The places worth a try from here: 1, 4, 16, ... steps each way, or every other choice."""
        last = len(self.options) - 1
        places = set(range(last + 1))
        if self.is_scale and last > 3:
            centre = place if place <= last else last // 2
            strides = [0, *(4**power for power in range(math.ceil(math.log(last, 4)) + 1))]
            places = {min(last, max(0, centre + way * n)) for n in strides for way in (-1, 1)}
        return sorted((places | {self.home}) - {place})

    def set_on(self, case: Case, value: Any, counts: Sequence[int]) -> Case:
        """`counts` are the player counts in play, for a rule that becomes a table of them."""
        name, _, inner = self.key.partition(".")
        held: Any = case.rules.get(name)
        if value is AS_NOW or (self.is_unnamed and list(self.now) == [value]):
            return case
        if name == WEIGHTS or not (self.players or (inner and by_player_count(held))):
            return assigned(case, self.key, value)
        shared = {} if held is None else dict.fromkeys(map(str, counts), held)
        table = dict(held) if by_player_count(held) else shared
        for count in map(str, [self.players] if self.players else counts):
            table[count] = {**table.get(count, {}), inner: value} if inner else value
        return case.with_rules(**{name: dict(sorted(table.items()))})

    def show(self, value: Any) -> str:
        if value is AS_NOW:
            return ", ".join(map(self.show, self.now)) or "as it is"
        if value == {}:
            return "not set"
        return written(value if isinstance(value, list | Mapping) else column_value(value))


@dataclass(frozen=True)
class Space:
    """Every setting of the levers."""

    levers: Sequence[Lever]
    counts: Sequence[int]
    """The players at each point."""

    @property
    def home(self) -> Setting:
        return tuple(lever.home for lever in self.levers)

    @property
    def size(self) -> int:
        return math.prod(len(lever.values) for lever in self.levers)

    def spread(self, most: int) -> list[Setting]:
        """Every setting if they are few, or else a Latin hypercube that has each lever's ends."""
        sizes = [len(lever.values) for lever in self.levers]
        if self.size <= most:
            return list(product(*map(range, sizes)))
        columns = [[round(n * (size - 1) / (most - 1)) for n in range(most)] for size in sizes]
        for number, column in enumerate(columns[1:]):
            Random(number).shuffle(column)
        return list(zip(*columns, strict=True))

    def cost(self, setting: Setting) -> float:
        return round(sum(lever.costs[at] for lever, at in self._pairs(setting)), 9)

    def neighbours(self, setting: Setting, number: int) -> list[Setting]:
        """The settings that differ in one lever."""
        places = self.levers[number].around(setting[number])
        return [(*setting[:number], place, *setting[number + 1 :]) for place in places]

    def all_neighbours(self, setting: Setting, numbers: Iterable[int]) -> list[Setting]:
        return [each for number in numbers for each in self.neighbours(setting, number)]

    def set_on(self, case: Case, setting: Setting) -> Case:
        for lever, at in self._pairs(setting):
            case = lever.set_on(case, lever.values[at], sorted(set(self.counts)))
        return case

    def changes(self, setting: Setting) -> list[tuple[Lever, Any]]:
        return [(lever, lever.values[at]) for lever, at in self._pairs(setting) if lever.costs[at]]

    def show(self, setting: Setting) -> str:
        changes = (f"{lever.name} = {lever.show(value)}" for lever, value in self.changes(setting))
        return ", ".join(changes) or "the current design"

    def _pairs(self, setting: Setting) -> Iterator[tuple[Lever, int]]:
        return zip(self.levers, setting, strict=True)
