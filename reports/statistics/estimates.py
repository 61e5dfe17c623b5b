"""Figures with their uncertainty, by a delete-a-group jackknife over folds of deals.

`tally` gives *fold sums*: plain arrays whose last axis is the fold. Add or index them to
pool or pick groups, then make an `Estimate` with `mean`, `rate` or `spread`. Arithmetic on
estimates goes fold by fold, so a difference between points, cases or runs that share their deals
is paired, and one between unrelated games is still right.

    gain = mean(sums["margin"][1], sums["games"][1]) - mean(sums["margin"][0], sums["games"][0])
    gain.interval(), gain.interval().verdict(smallest=1.0)
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

FOLDS = 61  # a prime, so that every fold sees every seating
LEVEL = 0.95
FEWEST_GAMES = 30  # for a cautious interval
_FOLDS_TO_TRUST_NO_SPREAD = 20

Floats = NDArray[Any]
Limits = tuple[Floats, Floats]


class Verdict(StrEnum):
    MATTERS = "matters"
    NEGLIGIBLE = "negligible"
    UNDECIDED = "undecided"


def bonferroni(comparisons: int, level: float = LEVEL) -> float:
    """The level for each of several intervals, so that all hold together at `level`."""
    return 1 - (1 - level) / max(1, comparisons)


@dataclass(frozen=True)
class Interval:
    """One figure with its interval, as a page shows it. NaN is "cannot tell"."""

    value: float
    low: float = math.nan
    high: float = math.nan
    count: int = 0

    @property
    def known(self) -> bool:
        return math.isfinite(self.value)

    def scaled(self, factor: float) -> "Interval":
        return Interval(self.value * factor, self.low * factor, self.high * factor, self.count)

    def verdict(self, smallest: float) -> Verdict:
        """Whether the whole interval lies beyond, or within, the smallest effect that matters."""
        if self.low >= smallest or self.high <= -smallest:
            return Verdict.MATTERS
        within = -smallest < self.low and self.high < smallest
        return Verdict.NEGLIGIBLE if within else Verdict.UNDECIDED


def overall(intervals: Sequence[Interval], smallest: float) -> Verdict:
    """It matters if any does, and is negligible only if all are."""
    verdicts = {each.verdict(smallest) for each in intervals}
    if Verdict.MATTERS in verdicts:
        return Verdict.MATTERS
    return Verdict.NEGLIGIBLE if verdicts == {Verdict.NEGLIGIBLE} else Verdict.UNDECIDED


def by_size(intervals: Sequence[Interval], size: Callable[[float], float] = float) -> list[int]:
    """The places of the known intervals, largest first."""
    known = [place for place, each in enumerate(intervals) if each.known]
    return sorted(known, key=lambda place: -size(intervals[place].value))


@dataclass(frozen=True, eq=False)
class Estimate:
    """An array of figures. It indexes, broadcasts and does + - * / as numpy does."""

    value: Floats
    replicates: Floats
    """On one more axis, the value without each fold; their squared offsets sum to the variance."""
    count: Floats
    """The rows behind it; after arithmetic, the smaller count."""
    folds: Floats
    """The folds that have data."""
    is_rate: bool = False
    unseen: ArrayLike = 0.0
    """What one more event would add to a rate that has so far been never, or always."""
    bounds: Callable[[float], Limits] | None = None
    """Its interval at a level, where the replicates cannot give one."""

    __array_ufunc__ = None  # so that `array * estimate` comes here

    @classmethod
    def exact(cls, value: ArrayLike) -> "Estimate":
        """A number known without error, or NaN for one that cannot be told."""
        value = np.asarray(value, float)
        endless = np.full(value.shape, np.inf)
        replicates = np.broadcast_to(value[..., None], (*value.shape, FOLDS))
        return cls(value, replicates, endless, endless)

    @property
    def shape(self) -> tuple[int, ...]:
        return np.shape(self.value)

    @property
    def error(self) -> Floats:
        """The standard error."""
        variance = np.square(self.replicates - self.value[..., None]).sum(axis=-1)
        return np.where(self.folds > 1, np.sqrt(variance), np.nan)

    def limits(self, level: float = LEVEL) -> Limits:
        if self.bounds:
            return self.bounds(level)
        t, error = student(self.folds - 1, level), self.error
        flat = error <= 1e-12 * np.abs(self.value)
        with np.errstate(all="ignore"):
            if self.is_rate:
                rows = np.where(flat, self.count, self.value * (1 - self.value) / error**2)
                return _wilson(self.value, rows, t)
            reach = np.hypot(t * error, t**2 * np.asarray(self.unseen))
        reach = np.where(flat & (self.folds < _FOLDS_TO_TRUST_NO_SPREAD), np.nan, reach)
        return self.value - reach, self.value + reach

    def cautious_limits(self, games: Floats, level: float) -> Limits:
        """`limits`, widened for a verdict that rests on their far tails."""
        (low, high), value, tail = self.limits(level), self.value, (1 - level) / 2
        with np.errstate(all="ignore"):
            if self.is_rate:  # Clopper and Pearson's interval holds even for one or two events
                rows = np.minimum(self.count, value * (1 - value) / self.error**2)
                rows = np.where(np.isnan(rows), games, rows)
                hits, misses = value * rows, (1 - value) * rows
                rare, beta = np.minimum(hits, misses) < FEWEST_GAMES, scipy.special.betaincinv
                low = np.where(rare, np.fmin(low, beta(hits, misses + 1, tail)), low)
                high = np.where(rare, np.fmax(high, beta(hits + 1, misses, 1 - tail)), high)
            elif not self.bounds:  # for a lopsided figure, and for what has not happened yet
                stretch = 1 + 2 / np.sqrt(games)
                unseen = np.where((low == 0) & (high == 0), -math.log(tail) / games, 0)
                low, high = value - (value - low) * stretch, value + (high - value) * stretch
                high = high + unseen
        enough = games >= FEWEST_GAMES
        return np.where(enough, low, np.nan), np.where(enough, high, np.nan)

    def intervals(self, level: float = LEVEL) -> list[Interval]:
        """Every figure, flattened. Far quicker than indexing them one by one."""
        count = np.nan_to_num(self.count, posinf=0).astype(np.int64)
        columns = (np.ravel(each).tolist() for each in (self.value, *self.limits(level), count))
        return [Interval(*row) for row in zip(*columns, strict=True)]

    def interval(self, level: float = LEVEL) -> Interval:
        (only,) = self.intervals(level)
        return only

    def simultaneous(self) -> list[Interval]:
        """Every figure, flattened, with intervals that hold for all the known ones at once."""
        return self.intervals(bonferroni(int(np.isfinite(self.value).sum())))

    def verdicts(self, smallest: float) -> list[Verdict]:
        return [interval.verdict(smallest) for interval in self.simultaneous()]

    def __getitem__(self, key: Any) -> "Estimate":
        key, bounds = key if isinstance(key, tuple) else (key,), self.bounds
        return Estimate(
            np.asarray(self.value[key]),
            self.replicates[(*key, slice(None))],
            np.asarray(self.count[key]),
            np.asarray(self.folds[key]),
            self.is_rate,
            np.broadcast_to(self.unseen, self.shape)[key],
            bounds and (lambda level: (bounds(level)[0][key], bounds(level)[1][key])),
        )

    def where(self, known: ArrayLike) -> "Estimate":
        """The same, but "cannot tell" wherever `known` is false."""
        return replace(self * np.where(known, 1.0, np.nan), is_rate=self.is_rate)

    def map(self, function: Callable[[Floats], Floats]) -> "Estimate":
        """A smooth, element-wise function of it, such as `np.sqrt`."""
        return combine(function, self)

    def sum(self, axis: int = -1) -> "Estimate":
        """Along an axis, leaving out what cannot be told."""
        axis, known = axis % len(self.shape), np.isfinite(self.value)
        blank = np.where(known.any(axis), 0.0, np.nan)
        return Estimate(
            np.asarray(np.where(known, self.value, 0).sum(axis) + blank),
            np.where(known[..., None], self.replicates, 0).sum(axis) + blank[..., None],
            np.asarray(np.where(known, self.count, 0).sum(axis)),
            np.asarray(np.where(known, self.folds, np.inf).min(axis, initial=np.inf)),
        )

    def average(self, axis: int = -1) -> "Estimate":
        return combine(np.divide, self.sum(axis), np.isfinite(self.value).sum(axis))

    def weighted(self, weights: Floats) -> "Estimate":
        """`weights @ self`, for a row of estimates that are all known."""
        used, bounds = weights != 0, self.bounds

        def weighted_bounds(level: float) -> Limits:
            low, high = self.limits(level)
            ups, downs = np.maximum(weights, 0), np.minimum(weights, 0)
            return ups @ low + downs @ high, ups @ high + downs @ low

        return Estimate(
            weights @ self.value,
            weights @ self.replicates,
            np.where(used, self.count, 0).max(axis=-1),  # they may share their deals
            np.where(used, self.folds, np.inf).min(axis=-1),
            self.is_rate and bool((weights >= 0).all()),
            np.abs(weights * self.unseen).max(axis=-1),
            bounds and weighted_bounds,
        )

    def largest(self, absolute: bool = False, around: Floats | float = 0.0) -> "Estimate":
        """The largest along the last axis, with a simultaneous interval.

        If `absolute`, the largest distance from `around`.
        """
        known = np.isfinite(self.value)

        @cache
        def bounds(level: float) -> Limits:
            share = (1 - level) / np.maximum(1, known.sum(axis=-1, keepdims=True))
            low, high = self.limits(1 - (share.min(initial=1) if self.bounds else share))
            if absolute:
                low, high = low - around, high - around
                low, high = np.maximum(0, np.maximum(low, -high)), np.maximum(high, -low)
            low, high = (np.where(known, each, -np.inf).max(axis=-1) for each in (low, high))
            return np.where(np.isinf(low), np.nan, low), np.where(np.isinf(high), np.nan, high)

        offsets = combine(np.subtract, self, around)
        sizes = (
            combine(np.multiply, offsets, np.where(offsets.value < 0, -1, 1)) if absolute else self
        )
        best = np.where(known, sizes.value, -np.inf).argmax(axis=-1)
        return replace(sizes[(*np.indices(best.shape), best)], bounds=bounds)

    def __add__(self, other: "Operand") -> "Estimate":
        return combine(np.add, self, other)

    def __sub__(self, other: "Operand") -> "Estimate":
        return combine(np.subtract, self, other)

    def __rsub__(self, other: "Operand") -> "Estimate":
        return combine(np.subtract, other, self)

    def __mul__(self, other: "Operand") -> "Estimate":
        return combine(np.multiply, self, other)

    def __truediv__(self, other: "Operand") -> "Estimate":
        return combine(np.divide, self, other)

    def __rtruediv__(self, other: "Operand") -> "Estimate":
        return combine(np.divide, other, self)

    def __neg__(self) -> "Estimate":
        return self * -1

    __radd__, __rmul__ = __add__, __mul__


Operand = Estimate | ArrayLike


def combine(function: Callable[..., Floats], *operands: Operand) -> Estimate:
    """An element-wise function of estimates and plain numbers."""
    terms = [each if isinstance(each, Estimate) else Estimate.exact(each) for each in operands]

    def of(*arrays: Floats) -> Floats:
        with np.errstate(all="ignore"):
            result = function(*arrays)
        return np.where(np.isfinite(result), result, np.nan)

    @cache
    def bounds(level: float) -> Limits:
        uncertain = sum(np.isfinite(term.folds).any() for term in terms)
        ends = [term.limits(bonferroni(int(uncertain), level)) for term in terms]
        sides = np.ndindex((2,) * len(terms))
        corners = [of(*(end[at] for end, at in zip(ends, side, strict=True))) for side in sides]
        return np.min(corners, axis=0), np.max(corners, axis=0)

    value = of(*(term.value for term in terms))
    unseen = np.zeros(value.shape)
    for place in range(len(terms)):
        nudged = of(*(t.value + np.multiply(t.unseen, at == place) for at, t in enumerate(terms)))
        unseen = np.maximum(unseen, np.abs(nudged - value))
    return Estimate(
        value,
        of(*(term.replicates for term in terms)),
        np.min(np.broadcast_arrays(*(term.count for term in terms)), axis=0),
        np.min(np.broadcast_arrays(*(term.folds for term in terms)), axis=0),
        unseen=unseen,
        bounds=bounds if any(term.bounds for term in terms) else None,
    )


def stack(estimates: Sequence[Estimate]) -> Estimate:
    """Estimates of one shape, side by side along a new last axis."""

    @cache
    def bounds(level: float) -> Limits:
        low, high = zip(*(each.limits(level) for each in estimates), strict=True)
        return np.stack(low, axis=-1), np.stack(high, axis=-1)

    return Estimate(
        np.stack([each.value for each in estimates], axis=-1),
        np.stack([each.replicates for each in estimates], axis=-2),
        np.stack([each.count for each in estimates], axis=-1),
        np.stack([each.folds for each in estimates], axis=-1),
        all(each.is_rate for each in estimates),
        np.stack([np.broadcast_to(each.unseen, each.shape) for each in estimates], axis=-1),
        bounds if any(each.bounds for each in estimates) else None,
    )


def jackknife(function: Callable[..., Floats], count: Floats, *sums: Floats) -> Estimate:
    """Any statistic `function(count, *sums)` of totals that does not grow with the sample."""
    by_fold = np.broadcast_arrays(count, *sums)
    totals = [each.sum(axis=-1, keepdims=True) for each in by_fold]
    folds = np.count_nonzero(by_fold[0], axis=-1, keepdims=True).astype(float)
    with np.errstate(all="ignore"):
        value = function(*totals)
        value = np.where(np.isfinite(value), value, np.nan)
        without = function(*(total - each for total, each in zip(totals, by_fold, strict=True)))
        replicates = value + (without - value) * np.sqrt((folds - 1) / folds)
    return Estimate(value[..., 0], replicates, totals[0][..., 0], folds[..., 0])


def mean(total: Floats, count: Floats) -> Estimate:
    """From fold sums: the mean of a column, or any ratio of two totals."""
    return jackknife(lambda count, total: total / count, count, total)


def rate(hits: Floats, count: Floats) -> Estimate:
    """A mean between 0 and 1. Its interval is Wilson's, so it stays honest near both ends."""
    share = mean(hits, count)
    never_or_always = (share.value == 0) | (share.value == 1)
    unseen = np.where(never_or_always, 1 / np.maximum(share.count, 1), 0)
    return replace(share, is_rate=True, unseen=unseen)


def spread(total: Floats, squares: Floats, count: Floats) -> Estimate:
    """The standard deviation, from fold sums of a column and of its squares."""

    def deviation(count: Floats, total: Floats, squares: Floats) -> Floats:
        return np.sqrt(np.maximum(0, squares - total**2 / count) / (count - 1))  # type: ignore[no-any-return]

    return jackknife(deviation, count, total, squares)


def student(freedom: Floats | float, level: float | Floats) -> Floats:
    """How many standard errors an interval reaches to each side."""
    freedom = np.where(freedom > 0, np.minimum(freedom, 1e6), np.nan)
    return np.asarray(scipy.special.stdtrit(freedom, (1 + level) / 2))


def _wilson(share: Floats, rows: Floats, t: Floats) -> Limits:
    pull = t**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)
