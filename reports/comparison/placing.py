"""Where people's games fall among simulated games, and whether chance accounts for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy

from reports.data import RunData
from reports.manifest import Outcome
from reports.page.words import the_players, written
from reports.statistics.estimates import Interval, bonferroni
from reports.statistics.tally import Histogram, Measure, Measures, Rows, once, tally

WON, LENGTH, SCORE, LEAD = MEASURES = "won", "length", "average_score", "lead"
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
    won: bool | None = None
    """By all together in a co-operative game; else by the first team, or the first player."""

    def figures(self, outcome: Outcome) -> dict[str, float]:
        """The measures that were written down. None of them depends on the order of the seats."""
        found: dict[str, float] = {} if self.length is None else {LENGTH: self.length}
        if self.won is not None:
            found[WON] = int(self.won)
        if self.scores:
            found[SCORE] = sum(self.scores) / self.players
        if len(self.scores) > 1 and not outcome.cooperative:
            *_, second, best = sorted(outcome.direction * score for score in self.scores)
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


class SimulatedWins(Simulated):
    """Of games that were won (1) or lost (0)."""

    @cached_property
    def shape(self) -> tuple[float, float]:
        """Of the beta distribution for the true share of wins, from Jeffreys's prior."""
        wins = float(self.histogram.values @ self.histogram.counts)
        return wins + 0.5, self.histogram.total - wins + 0.5

    @cached_property
    def mean(self) -> float:
        return self.shape[0] / sum(self.shape)

    def log_likelihood(self, value: float) -> float:
        return math.log(self.mean if value else 1 - self.mean)


@once
def _wins(run: RunData) -> Any:
    """Ties are left out, as they are of the playtests."""
    teams = run.manifest.game.outcome.teams
    seats = range(max(len(case.strategies) for case in run.cases()) if teams else 1)

    def measure(rows: Rows) -> Measures:
        wins = rows["win_0"]
        if teams:
            members = [rows.codes(f"team_{seat}", teams) == 0 for seat in seats]
            wins = np.select(members, [rows[f"win_{seat}"] for seat in seats], np.nan)
        return {WON: rows.where((wins == 0) | (wins == 1)).histogram(wins)}

    names = ("win", "team") if teams else ("win",)
    return tally(run, "games", [f"{name}_{seat}" for name in names for seat in seats], measure)[WON]


@once
def _histograms(run: RunData) -> dict[str, Any]:
    seats = range(max(len(case.strategies) for case in run.cases()))
    length, strategies = run.manifest.game.length, run.strategies
    direction = run.manifest.game.outcome.direction

    def measure(rows: Rows) -> Measures:
        scores = np.array([rows[f"score_{seat}"] for seat in seats], float)
        top = -np.sort(-direction * scores, axis=0)[:2]  # an empty seat's NaN sorts last
        found: dict[str, Measure] = {
            LENGTH: rows.histogram(rows[length]),
            SCORE: rows.histogram(np.nansum(scores, axis=0)),
            LEAD: rows.histogram(np.nan_to_num(top[0] - top[-1])),
            "all_zero": rows.histogram(np.nansum(np.abs(scores), axis=0) == 0),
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
    """By measure, but for wins."""
    found = {name: _histograms(run)[name][point] for name in (LENGTH, SCORE, LEAD)}
    totals, players = found[SCORE], len(run.cases()[point].strategies)
    found[SCORE] = Histogram(totals.values / players, totals.counts)
    return {name: Simulated(each) for name, each in found.items()}


class ZeroShares(NamedTuple):
    seats: float
    games: float
    """In which every seat scores 0."""


@once
def zero_shares(run: RunData) -> ZeroShares:
    """How often a score of 0 is a true one, over the whole run."""

    def share(name: str, value: int) -> float:
        found = [_histograms(run)[name][point] for point in run.played_points]
        hits = sum(each.counts[each.values == value].sum() for each in found)
        return float(hits / sum(each.total for each in found))

    return ZeroShares(share("by_strategy", 0), share("all_zero", 1))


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


class WinGap(Gap):
    """Wins are few and all or nothing, so their count is tested exactly."""

    @property
    def wins(self) -> int:
        return int(sum(each.value for each in self.placed))

    @cached_property
    def expected(self) -> float:
        return float(np.mean([each.among.mean for each in self.placed]))

    @cached_property
    def z(self) -> float:
        """From the chance of a count so far out, which allows for the simulation's own luck."""
        chances = np.ones(1)
        for point, games in Counter(each.point for each in self.placed).items():
            among = next(each.among for each in self.placed if each.point == point)
            assert isinstance(among, SimulatedWins)
            own = scipy.stats.betabinom.pmf(np.arange(games + 1), games, *among.shape)
            chances = np.convolve(chances, own)
        fewer, more = chances[: self.wins + 1].sum(), chances[self.wins :].sum()
        size = -float(scipy.special.ndtri(np.clip(min(fewer, more), 1e-300, 0.5)))
        return size if more < fewer else -size

    @cached_property
    def share(self) -> Interval:
        """The people's share of wins, with Clopper and Pearson's interval."""
        games = len(self.placed)
        low, high = scipy.stats.binomtest(self.wins, games).proportion_ci(self.level)
        return Interval(self.wins / games, low, high, games)

    @cached_property
    def size(self) -> Interval:
        share = self.share
        value, low, high = (each - self.expected for each in (share.value, share.low, share.high))
        return Interval(value, low, high, share.count)

    @property
    def shows_from(self) -> float:
        """Whichever way it lies, so at the widest spread that wins can have."""
        spread = 0.5 / math.sqrt(len(self.placed))
        return min(1, (self._critical + float(scipy.special.ndtri(_POWER))) * spread)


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
        figures = [game.figures(run.manifest.game.outcome) for game in games]
        measures = [name for name in MEASURES if any(name in each for each in figures)]
        if WON in measures:
            for point, own in simulated.items():
                own[WON] = SimulatedWins(_wins(run)[point])

        def gap(name: str) -> Gap:
            placed = [
                Placed(game, point, own[name], simulated[point][name])
                for game, own, point in zip(games, figures, points, strict=True)
                if name in own
            ]
            return (WinGap if name == WON else Gap)(name, placed, bonferroni(len(measures)))

        return cls(label, [gap(name) for name in measures])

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
        placed = [each for gap in self.gaps if gap.measure != WON for each in gap.placed]
        odd = (each for each in placed if _is_odd(each, _ODD / len(placed)))
        return sorted({each.game.row for each in odd})


def _is_odd(placed: Placed, rarity: float) -> bool:
    """A small run has no rare enough value, so twice as far out as all its games will do."""
    among = placed.among
    if among.histogram.total < FEWEST_SIMULATED:
        return False
    furthest = np.abs(among.histogram.values[[0, -1]] - among.mean).max()
    return among.rarity(placed.value) < rarity or abs(placed.value - among.mean) > 2 * furthest


PLAYERS = "players"
Setting = Mapping[str, str]  # by rule, its value as an experiment file has it


def _seats_players(run: RunData, name: str) -> bool:
    """Whether a varied key says who plays, and not what the rules are."""
    of_a_tournament = run.is_tournament and name in ("one", "field")
    return of_a_tournament or name == "strategies" or name.startswith("weights.")


def varied_rules(run: RunData) -> list[str]:
    """Without the player count."""
    return [name for name in run.varied if name != PLAYERS and not _seats_players(run, name)]


def fixed_rules(run: RunData) -> list[str]:
    """Those that are not varied, with the cells of lists, such as `card_cost.Smithy`."""
    return [name for name in _rule_values(run, 0) if name != PLAYERS and name not in run.varied]


def _rule_values(run: RunData, point: int) -> dict[str, Any]:
    rules, lists = run.rules(point), run.manifest.lists
    rows = [row for name in lists for row in rules[name] if "name" in row]
    values: dict[str, Any] = {}
    for rule, value in rules.items():
        if isinstance(value, Mapping):
            column = next((c for row in rows for c in row if rule.endswith(f"_{c}")), None)
            cells = {row["name"]: row[column] for row in rows if column in row} | dict(value)
            values |= {f"{rule}.{key}": cell for key, cell in cells.items()}
        elif rule not in lists:
            values[rule] = value
    return values


def setting_at(run: RunData, point: int, also: Iterable[str] = ()) -> Setting:
    """The player count, the varied rules, and these fixed ones."""
    values = run.values[point]
    rules = {name: written(values[name]) for name in varied_rules(run) if name in values}
    if fixed := [name for name in also if name != PLAYERS and name not in rules]:
        known = _rule_values(run, point)
        rules |= {name: written(known.get(name, "none")) for name in fixed}
    return {PLAYERS: str(len(run.cases()[point].strategies))} | rules


def setting_label(run: RunData, point: int) -> str:
    """As in "3 players, draft_size = 8"."""
    players, *rules = setting_at(run, point).items()
    return ", ".join([f"{players[1]} players", *(f"{name} = {value}" for name, value in rules)])


def line_ups(run: RunData) -> dict[str, list[int]]:
    """The played points of each line-up, under a label such as "the default player"."""
    keys = [name for name in run.varied if _seats_players(run, name)]
    found: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for point in run.played_points:
        found[tuple(map(run.values[point].get, keys))].append(point)

    def label(points: list[int]) -> str:
        values = run.values[points[0]]
        if run.is_tournament:
            return f"{values['one']} against {values['field']}"
        names = (name for point in points for name in run.cases()[point].strategies)
        weights = [f"{k.rpartition('.')[2]} = {written(values[k])}" for k in keys if "." in k]
        return the_players(names) + (f" ({', '.join(weights)})" if weights else "")

    return {label(points): points for points in found.values()}
