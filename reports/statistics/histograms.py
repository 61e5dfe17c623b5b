"""Counts of whole numbers, kept sparse, so that any range of values fits."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy

from reports.statistics.estimates import LEVEL, Floats, Interval, Limits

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
