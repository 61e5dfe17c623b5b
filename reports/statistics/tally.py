"""Reducing a table of any size to small sums, part by part, so that memory stays flat.

@once
    def gains(answers: Answers) -> dict[str, Any]:
        def measure(rows: Rows) -> Measures:
            gain, by_seat = rows["margin_play"] - rows["margin_wait"], rows.by(rows["seat"], 2)
            return {"n": by_seat.sums(), "gain": by_seat.sums(gain), "all": rows.histogram(gain)}

        return tally(answers, GAMES, ["seat", "margin_play", "margin_wait"], measure)

Each `sums` comes back as fold sums for `estimates`, of shape (points, *groups, FOLDS),
where a question's points are its cases. A table with no rows gives zeros.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from math import prod
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

import numpy as np
import scipy

from reports.data import RunData
from reports.manifest import StoredCase
from reports.statistics.estimates import FOLDS, LEVEL, Floats, Interval, Limits

if TYPE_CHECKING:
    import pandas as pd


# Counts of whole numbers, kept sparse, so that any range of values fits.


_SPAN = 2**34  # a key is a group's number of these, plus a value offset by half of one
_MOST_DENSE_CELLS = 2**21
_MOST_PIECES = 64


@dataclass(frozen=True)
class Histogram:
    values: Floats
    """Rising; each was seen at least once."""
    counts: Floats

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def quantile(self, share: Any) -> Any:
        """The lowest value with at least this share of the counts at or below it."""
        if not self.total:
            return np.full(np.shape(share), np.nan)[()]
        places = np.searchsorted(self.counts.cumsum(), np.multiply(share, self.total) - 1e-9)
        return self.values[np.minimum(places, len(self.values) - 1)].astype(float)

    def quantile_limits(self, share: float, level: float = LEVEL, per_deal: int = 1) -> Limits:
        """By order statistics, counting games that share a deal as one."""
        deals = max(self.total / per_deal, 1)
        reach = (
            scipy.special.ndtri((1 + level) / 2) * np.sqrt(share * (1 - share) / deals) + 1 / deals
        )
        shares = np.array([share - reach, share + reach])
        low, high = np.where((shares > 0) & (shares < 1), self.quantile(shares), np.nan)
        return low, high

    def quantile_interval(self, share: float, per_deal: int = 1) -> Interval:
        low, high = self.quantile_limits(share, per_deal=per_deal)
        return Interval(float(self.quantile(share)), float(low), float(high), self.total)


class Histograms:
    """A histogram for each point and group: `histograms[point]`, or `histograms[point, group]`.

    With fewer indexes than groupings, the rest are pooled.
    """

    def __init__(self, keys: Floats, counts: Floats, groups: tuple[int, ...]) -> None:
        self._pieces, self._groups = [(keys, counts)], groups

    @classmethod
    def counted(
        cls,
        values: Floats,
        weights: Floats | None,
        group: Any,
        first_point: int,
        groups: tuple[int, ...],
    ) -> Self:
        if not len(values):
            return cls(np.zeros(0, np.int64), np.zeros(0), groups)
        values = values if values.dtype.kind == "i" else values.astype(np.int64)
        low = int(values.min())
        width = int(values.max()) - low + 1
        if (cells := width * (int(np.max(group)) + 1)) <= _MOST_DENSE_CELLS:
            counts = np.bincount(values - low + group * width, weights, cells)
            return cls.dense(counts.reshape(-1, width), low, first_point, groups)
        keys, counts = _summed(np.int64(_SPAN) * group + values, weights)
        return cls(keys + _start(first_point, groups), counts, groups)

    @classmethod
    def dense(cls, counts: Floats, low: int, first_point: int, groups: tuple[int, ...]) -> Self:
        """From a row for each group, with a count for each value from `low` up."""
        group, place = np.nonzero(counts)
        keys = group * _SPAN + place + low
        return cls(keys + _start(first_point, groups), counts[group, place], groups)

    def add(self, other: Self) -> None:
        self._pieces += other._pieces
        if len(self._pieces) > _MOST_PIECES:
            self._merged()

    def _merged(self) -> tuple[Floats, Floats]:
        if len(self._pieces) > 1:
            self._pieces = [_summed(*map(np.concatenate, zip(*self._pieces, strict=True)))]
        return self._pieces[0]

    def __getitem__(self, key: int | tuple[int, ...]) -> Histogram:
        first, *inner = key if isinstance(key, tuple) else (key,)
        for place, size in zip(inner, self._groups, strict=False):
            first = first * size + place
        pooled = int(np.prod(self._groups[len(inner) :])) * _SPAN
        keys, counts = self._merged()
        start, stop = np.searchsorted(keys, [int(first) * pooled, (int(first) + 1) * pooled])
        return Histogram(*_summed(keys[start:stop] % _SPAN - _SPAN // 2, counts[start:stop]))


def _summed(keys: Floats, counts: Floats | None) -> tuple[Floats, Floats]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, counts, len(distinct))


def _start(point: int, groups: tuple[int, ...]) -> int:
    return point * int(np.prod(groups)) * _SPAN + _SPAN // 2


T = TypeVar("T")
Run = TypeVar("Run", bound=RunData)


class Measure(Protocol):
    def add(self, other: Self) -> None: ...


Measures = Mapping[str, Measure]


@dataclass
class _Sums:
    first_point: int
    sums: Floats

    def add(self, other: Self) -> None:
        self.sums[other.first_point :][: len(other.sums)] += other.sums


@dataclass
class Extreme:
    """The game with the highest value of something; of equals, the first."""

    value: float = -np.inf
    point: int = 0
    game_id: int = 0

    @property
    def found(self) -> bool:
        return self.value > -np.inf

    def add(self, other: Self) -> None:
        if (-other.value, other.point, other.game_id) < (-self.value, self.point, self.game_id):
            self.value, self.point, self.game_id = other.value, other.point, other.game_id


class Rows:
    """Some games' rows, the games in no set order. `rows[name]` is a column of `rows.frame`."""

    def __init__(self, frame: "pd.DataFrame", games_per_deal: Floats) -> None:
        self.frame, self.points = frame, frame["point"].to_numpy()
        first, last = (self.points.min(), self.points.max()) if len(frame) else (0, -1)
        self._first = int(first)
        self._shape: tuple[int, ...] = (
            int(last - first + 1) if len(frame) else len(games_per_deal),
        )
        self._group: Any = self.points - first if last > first else 0
        deals, per_deal = self["game_id"], games_per_deal[first : last + 1]
        if (per_deal > 1).any():
            deals = deals // per_deal[self._group]
        self._fold = deals - deals // FOLDS * FOLDS  # several times quicker than %
        self._kept: Any = slice(None)
        self._cells: Floats | None = None

    def __getitem__(self, name: str) -> Floats:
        """Whole numbers are 32 bits wide: make them floats before multiplying them."""
        return self.frame[name].to_numpy()

    def __len__(self) -> int:
        return len(self.frame)

    def codes(self, name: str, labels: Sequence[str]) -> Floats:
        """A text column as places in `labels`; -1 for a blank or any other text."""
        column = self.frame[name].astype("category").cat
        places = {label: place for place, label in enumerate(labels)}
        lookup = np.array([*(places.get(text, -1) for text in column.categories), -1], np.int32)
        return lookup.take(column.codes.to_numpy())

    def by(self, group: Floats, groups: int) -> "Rows":
        """One more axis for what is measured. Rows outside 0 to `groups` - 1 are left out."""
        outside = len(group) and (group.min() < 0 or group.max() >= groups)
        rows = self.where((group >= 0) & (group < groups)) if outside else copy.copy(self)
        grouped = np.ndim(self._group) or group.dtype != np.int32
        rows._group = np.int32(groups) * self._group + group if grouped else group
        rows._shape = (*self._shape, groups)
        rows._cells = None
        return rows

    def at(self, points: Sequence[int]) -> "Rows":
        """Measure only these points, in this order. It comes before any `by`."""
        places = np.full(max([self._first + self._shape[0], *points]) + 1, -1, np.int32)
        places[list(points)] = range(len(points))
        group = places.take(self.points)
        rows = self.where(group >= 0)
        rows._first, rows._shape, rows._group = 0, (len(points),), group
        return rows

    def where(self, kept: Floats) -> "Rows":
        """Measure only some rows. Columns and values still have an entry for every row."""
        rows = copy.copy(self)
        rows._kept, rows._cells = kept if isinstance(self._kept, slice) else self._kept & kept, None
        return rows

    def sums(self, values: Floats | None = None) -> Measure:
        """Fold sums of values, of which none that is kept may be blank; with none, of rows."""
        if self._cells is None:
            self._cells = self._cell_numbers().astype(np.intp)
        weights = None if values is None else values[self._kept]
        return self._as_sums(np.bincount(self._cells, weights, prod(self._shape) * FOLDS))

    def _cell_numbers(self) -> Floats:
        grouped = np.ndim(self._group)
        return (self._group * FOLDS + self._fold if grouped else self._fold)[self._kept]  # type: ignore[no-any-return]

    def _as_sums(self, by_cell: Floats) -> Measure:
        return _Sums(self._first, by_cell.astype(float).reshape(*self._shape, FOLDS))

    def profile(
        self, values: Floats, histogram: str = "", **functions: Callable[[Floats], Floats]
    ) -> dict[str, Measure]:
        """Fold sums of several functions of whole numbers, and their histogram if it is named.

        For the largest tables: it counts each value in each fold once, and works from the counts.
        """
        kept, cells = values[self._kept], prod(self._shape) * FOLDS
        low, high = (int(kept.min()), int(kept.max())) if len(kept) else (0, 0)
        width = high - low + 1
        if kept.dtype.kind != "i" or cells * width > 4 * len(kept):
            floats = values.astype(float)
            measures = {name: self.sums(function(floats)) for name, function in functions.items()}
            return measures | ({histogram: self.histogram(values)} if histogram else {})
        keys = self._cell_numbers() * width
        keys += kept - low
        counts = np.bincount(keys, minlength=cells * width).reshape(-1, FOLDS, width)
        floats, weights = np.arange(low, high + 1.0), counts.astype(float)
        measures = {name: self._as_sums(weights @ each(floats)) for name, each in functions.items()}
        if histogram:
            by_group = counts.sum(axis=1)
            measures[histogram] = Histograms.dense(by_group, low, self._first, self._shape[1:])
        return measures

    def histogram(self, values: Floats, weights: Floats | None = None) -> Histograms:
        """How often each whole number comes, by point and group."""
        group = self._group[self._kept] if np.ndim(self._group) else 0
        weights = None if weights is None else weights[self._kept]
        return Histograms.counted(values[self._kept], weights, group, self._first, self._shape[1:])

    def highest(self, values: Floats) -> Extreme:
        """Blanks are passed over."""
        values = values[self._kept]
        top = np.fmax.reduce(values) if len(values) else np.nan
        if np.isnan(top):
            return Extreme()
        best = values == top
        points, game_ids = self.points[self._kept][best], self["game_id"][self._kept][best]
        point = points.min()
        return Extreme(float(top), int(point), int(game_ids[points == point].min()))


def tally(
    run: RunData, table: str, columns: Sequence[str], measure: Callable[[Rows], Measures]
) -> dict[str, Any]:
    """Everything that `measure` returns, over the whole table. Its keys must never vary."""
    import pandas as pd  # slow to import, and a plug-in names its sections without it

    plans = (plan for plan in run.manifest.series.values() if table in plan.tables)
    cases: Sequence[StoredCase] = next((plan.cases for plan in plans), [])
    per_deal = np.array([case.games_per_deal for case in cases], np.int32)
    columns = list(dict.fromkeys(["point", "game_id", *columns]))
    nothing = pd.DataFrame({name: np.zeros(0, np.int32) for name in columns})
    totals = dict(measure(Rows(nothing, per_deal)))
    for part in run.tables.scan(
        table, columns, lambda frame: measure(Rows(frame, per_deal)) if len(frame) else {}
    ):
        for name, measured in part.items():
            totals[name].add(measured)
    return {name: each.sums if isinstance(each, _Sums) else each for name, each in totals.items()}


def once(function: Callable[[Run], T]) -> Callable[[Run], T]:
    """Remember what is worked out from a run, until the run has more games."""

    @wraps(function)
    def remembered(run: Run) -> T:
        played = [sum(run.tables.games_played(name)) for name in run.manifest.series]
        if function not in run.remembered or run.remembered[function][0] != played:
            run.remembered[function] = played, function(run)
        return run.remembered[function][1]  # type: ignore[no-any-return]

    return remembered
