"""Where people's games fall among simulated games, and whether chance accounts for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from reports.data import RunData
from reports.statistics.estimates import Interval, bonferroni
from reports.statistics.histograms import Histogram
from reports.statistics.tally import Measure, Measures, Rows, once, tally

LENGTH, SCORE, LEAD = MEASURES = "length", "average_score", "lead"
USUAL = (0.05, 0.95)
FEWEST_SIMULATED = 100  # to know how far games spread

_POWER = 0.8  # how often a gap must be found, to say that the games would show it
_ODD = 0.01  # the chance that a sheet of ordinary games has one that is called odd
_ROUNDING = 1 / 12  # the variance of rounding to a whole number


@dataclass(frozen=True)
class Playtest:
    """One game that people played."""

    row: int
    players: int
    length: int | None = None
    scores: Sequence[int] = ()
    """Every player's, or none."""
    minutes: float | None = None

    @cached_property
    def figures(self) -> dict[str, float]:
        """The measures that were written down. None of them depends on the order of the seats."""
        found: dict[str, float] = {} if self.length is None else {LENGTH: self.length}
        if self.scores:
            found[SCORE] = sum(self.scores) / self.players
        if len(self.scores) > 1:
            *_, second, best = sorted(self.scores)
            found[LEAD] = best - second
        return found


@dataclass(frozen=True)
class Simulated:
    """One measure of the simulated games at one point."""

    histogram: Histogram

    @cached_property
    def mean(self) -> float:
        return float(np.average(self.histogram.values, weights=self.histogram.counts))

    @cached_property
    def variance(self) -> float:
        offsets = self.histogram.values - self.mean
        return float(np.average(offsets**2, weights=self.histogram.counts))

    @cached_property
    def usual(self) -> tuple[float, float]:
        low, high = self.histogram.quantile(USUAL)
        return float(low), float(high)

    def _below(self, value: Any, ties: bool) -> Any:
        counts = np.append(0, self.histogram.counts.cumsum())
        return counts[np.searchsorted(self.histogram.values, value, "right" if ties else "left")]

    def place(self, value: Any) -> Any:
        """The share of the games that are below a value, with half of those that equal it."""
        below = (self._below(value, False) + self._below(value, True)) / 2
        return (below + 0.5) / (self.histogram.total + 1)

    def rarity(self, value: float) -> float:
        """The chance of a value at least as far out, on either side."""
        total = self.histogram.total
        beyond = min(self._below(value, True), total - self._below(value, False))
        return float(2 * (beyond + 1) / (total + 1))

    def normal_score(self, value: float) -> float:
        """Van der Waerden's. Ties make its variance less than 1, so a test by it is cautious."""
        return float(scipy.special.ndtri(self.place(value))) - self._mean_normal_score

    @cached_property
    def _mean_normal_score(self) -> float:
        scores = scipy.special.ndtri(self.place(self.histogram.values))
        return float(np.average(scores, weights=self.histogram.counts))

    def log_likelihood(self, value: float) -> float:
        """Under a normal curve with these games' mean and variance."""
        variance = self.variance + _ROUNDING
        return -((value - self.mean) ** 2 / variance + math.log(variance)) / 2


@once
def _histograms(run: RunData) -> dict[str, Any]:
    seats = range(max(len(case.strategies) for case in run.cases()))
    length, strategies = run.manifest.game.length, run.strategies

    def measure(rows: Rows) -> Measures:
        scores = np.array([rows[f"score_{seat}"] for seat in seats], float)
        top = -np.sort(-scores, axis=0)[:2]  # an empty seat's NaN sorts last
        found: dict[str, Measure] = {
            LENGTH: rows.histogram(rows[length]),
            SCORE: rows.histogram(np.nansum(scores, axis=0)),
            LEAD: rows.histogram(np.nan_to_num(top[0] - top[-1])),
        }
        by_seat = [
            rows.by(rows.codes(f"strategy_{seat}", strategies), len(strategies)).histogram(score)
            for seat, score in enumerate(scores)
        ]
        for each in by_seat[1:]:
            by_seat[0].add(each)
        return found | {"by_strategy": by_seat[0]}

    columns = [length, *(f"{name}_{seat}" for name in ("score", "strategy") for seat in seats)]
    return tally(run, "games", columns, measure)


def simulated_at(run: RunData, point: int) -> dict[str, Simulated]:
    """By measure."""
    found = {name: _histograms(run)[name][point] for name in MEASURES}
    totals, players = found[SCORE], len(run.cases()[point].strategies)
    found[SCORE] = Histogram(totals.values / players, totals.counts)
    return {name: Simulated(each) for name, each in found.items()}


def scores_of(run: RunData, point: int, strategy: str) -> Simulated:
    """Of the seats that one strategy fills."""
    return Simulated(_histograms(run)["by_strategy"][point, run.strategies.index(strategy)])


@dataclass(frozen=True)
class Placed:
    """One measure of one playtest, with the simulated games that are like it."""

    game: Playtest
    point: int
    value: float
    among: Simulated

    @property
    def is_usual(self) -> bool:
        return self.among.usual[0] <= self.value <= self.among.usual[1]


@dataclass(frozen=True)
class Gap:
    """How one measure of all the playtests stands to the simulation."""

    measure: str
    placed: Sequence[Placed]
    level: float

    def _sum_variance(self, variances: Mapping[int, float]) -> float:
        """Of a sum over the playtests. Those at one point share the luck of its simulated games."""
        points = [each.point for each in self.placed]
        totals = {each.point: each.among.histogram.total for each in self.placed}
        counts = {point: points.count(point) for point in totals}
        return sum(variances[at] * n * (1 + n / totals[at]) for at, n in counts.items())

    @cached_property
    def _critical(self) -> float:
        return float(scipy.special.ndtri((1 + self.level) / 2))

    @cached_property
    def z(self) -> float:
        """By ranks, so that one mistyped score cannot carry it."""
        total = sum(each.among.normal_score(each.value) for each in self.placed)
        return total / math.sqrt(self._sum_variance({each.point: 1 for each in self.placed}))

    @property
    def differs(self) -> bool:
        return abs(self.z) > self._critical

    @cached_property
    def _error(self) -> float:
        variances = {each.point: each.among.variance for each in self.placed}
        return math.sqrt(self._sum_variance(variances)) / len(self.placed)

    @cached_property
    def size(self) -> Interval:
        """The people's mean, less the simulation's."""
        gap = float(np.mean([each.value - each.among.mean for each in self.placed]))
        reach = self._critical * self._error
        return Interval(gap, gap - reach, gap + reach, len(self.placed))

    @property
    def shows_from(self) -> float:
        """The smallest true gap that so many games find four times in five."""
        return (self._critical + float(scipy.special.ndtri(_POWER))) * self._error


@dataclass(frozen=True)
class Placing:
    """The playtests among the games of one line-up of simulated players."""

    label: str
    gaps: Sequence[Gap]
    """For each measure that some playtest has."""

    @classmethod
    def of(
        cls, run: RunData, label: str, games: Sequence[Playtest], points: Sequence[int]
    ) -> "Placing":
        """`points` has the one that is like each game."""
        simulated = {point: simulated_at(run, point) for point in set(points)}
        measures = [name for name in MEASURES if any(name in game.figures for game in games)]

        def placed(name: str) -> list[Placed]:
            return [
                Placed(game, point, game.figures[name], simulated[point][name])
                for game, point in zip(games, points, strict=True)
                if name in game.figures
            ]

        return cls(label, [Gap(name, placed(name), bonferroni(len(measures))) for name in measures])

    @property
    def differs(self) -> bool:
        return any(gap.differs for gap in self.gaps)

    @property
    def placed(self) -> list[Placed]:
        return [each for gap in self.gaps for each in gap.placed]

    @cached_property
    def log_likelihood(self) -> float:
        return sum(each.among.log_likelihood(each.value) for each in self.placed)

    @property
    def odd_rows(self) -> list[int]:
        """Those with a figure so far out that it may be a slip of the pen."""
        placed = self.placed
        odd = (each for each in placed if _is_odd(each, _ODD / len(placed)))
        return sorted({each.game.row for each in odd})


def _is_odd(placed: Placed, rarity: float) -> bool:
    """A small run has no rare enough value, so twice as far out as all its games will do."""
    among = placed.among
    if among.histogram.total < FEWEST_SIMULATED:
        return False
    furthest = np.abs(among.histogram.values[[0, -1]] - among.mean).max()
    return among.rarity(placed.value) < rarity or abs(placed.value - among.mean) > 2 * furthest
