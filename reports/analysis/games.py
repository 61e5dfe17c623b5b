"""The games table, scanned once for all that any game's report needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from reports.data import RunData
from reports.manifest import Outcome
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Table
from reports.page.words import GAIN, SHARE, counted
from reports.statistics.estimates import FOLDS, Estimate, Floats, mean, rate, spread
from reports.statistics.tally import Measure, Measures, Rows, once, tally


@dataclass(frozen=True)
class Games:
    """Every estimate is by point, and then by seat or strategy."""

    sums: dict[str, Any]
    players: Floats
    strategies: list[str]
    outcome: Outcome

    @property
    def count(self) -> Floats:
        return self.sums["games"]  # type: ignore[no-any-return]

    @cached_property
    def played(self) -> Floats:
        return self.count.sum(axis=-1).astype(np.int64)  # type: ignore[no-any-return]

    @property
    def stalled(self) -> Floats:
        return self.sums["stalled"].sum(axis=-1).astype(np.int64)  # type: ignore[no-any-return]

    @property
    def scores(self) -> Floats:
        """Fold sums of how many scores there are."""
        return self.count * self.players[:, None]

    def mean(self, name: str) -> Estimate:
        """For each game."""
        known = name in self.sums
        return mean(self.sums[name], self.count) if known else self.rate("games").where(False)

    def rate(self, name: str) -> Estimate:
        return rate(self.sums[name], self.count)

    @property
    def length(self) -> Estimate:
        return self.mean("length")

    @property
    def length_spread(self) -> Estimate:
        return spread(self.sums["length"], self.sums["length_squared"], self.count)

    @cached_property
    def even(self) -> Floats:
        """A player's even share of the wins. In teams, several players win each game."""
        if not (self.outcome.teams or self.outcome.cooperative):
            return 1 / self.players
        return mean(self._by_seat("win")[0].sum(axis=1), self.scores).value

    def _by_seat(self, name: str) -> tuple[Floats, Floats]:
        """Fold sums of it, and of the games that have the seat."""
        seats = np.arange(self.players.max())
        sums = np.stack([self.sums[f"{name}_{seat}"] for seat in seats], axis=1)
        return sums, self.count[:, None] * (seats < self.players[:, None])[..., None]

    @cached_property
    def seat_wins(self) -> Estimate:
        return rate(*self._by_seat("win"))

    @cached_property
    def seat_scores(self) -> Estimate:
        return mean(*self._by_seat("score"))

    @property
    def seat_advantage(self) -> Estimate:
        mirror_image = (self.players[:, None] == 2) & (np.arange(self.players.max()) == 1)
        return self.seat_wins.where(~mirror_image).largest(True, around=1 / self.players[:, None])

    @cached_property
    def strategy_wins(self) -> Estimate:
        """The share of wins for each seat that the strategy fills."""
        if len(self.strategies) == 1:
            return Estimate.exact(np.where(self.played, self.even, np.nan)[:, None])
        return rate(self.by_strategy("wins"), self.by_strategy("seats"))

    def wins_of(self, strategy: str) -> Estimate:
        if strategy not in self.strategies:
            return self.rate("games").where(False)
        return self.strategy_wins[:, self.strategies.index(strategy)]

    def score_of(self, strategy: str) -> Estimate:
        if strategy not in self.strategies:
            return self.rate("games").where(False)
        if len(self.strategies) == 1:
            return mean(self.sums["score"], self.scores)
        return self.strategy_scores[:, self.strategies.index(strategy)]

    @property
    def strategy_scores(self) -> Estimate:
        return mean(self.by_strategy("scores"), self.by_strategy("seats"))

    def by_strategy(self, name: str) -> Floats:
        """Only where there are several."""
        seats = range(self.players.max())
        return np.sum([self.sums[f"{name}_by_{seat}"] for seat in seats], axis=0)  # type: ignore[no-any-return]


@once
def games_of(run: RunData) -> Games:
    players, strategies = np.array([len(case.strategies) for case in run.cases()]), run.strategies
    length, seats = run.manifest.game.length, range(players.max())
    leads = ["lead_changes"] if "lead_changes" in run.tables.columns("games") else []
    outcome = run.manifest.game.outcome

    def measure(rows: Rows) -> Measures:
        scores = [rows[f"score_{seat}"] for seat in seats]
        if outcome.is_judged:
            best, second, shares = _as_judged(rows, outcome, seats)
        else:
            best, second = _top_two(scores)
            shares = _wins(scores, best)
        measures = (
            _lengths(rows, length) | _ends(rows, best, second) | (_leads(rows) if leads else {})
        )
        if outcome.is_judged:  # A tie-break may have settled a level score.
            measures["tied"] = rows.sums(np.any([(w > 0) & (w < 1) for w in shares], axis=0))
        for seat, wins in enumerate(shares):
            measures |= _seat(rows, seat, wins, strategies)
        return measures

    by_seat = ["score", "strategy"] if len(strategies) > 1 else ["score"]
    if outcome.is_judged:
        by_seat += ["win", *(["margin"] if not outcome.cooperative else [])]
        if outcome.teams:
            by_seat.append("team_score")
    columns = [length, "stalled", *leads, *(f"{name}_{n}" for name in by_seat for n in seats)]
    sums = tally(run, "games", columns, measure)
    for name in ("score", "score_squared"):
        sums[name] = sum(sums[f"{name}_{seat}"] for seat in seats)
    return Games(sums, players, strategies, outcome)


def _as_judged(rows: Rows, outcome: Outcome, seats: range) -> tuple[Floats, Floats, list[Floats]]:
    """The winning score and the runner-up's, and each seat's win. A team's scores are added."""
    name, direction = "team_score" if outcome.teams else "score", outcome.direction
    scores = np.array([rows[f"{name}_{seat}"] for seat in seats], float)
    wins = [np.nan_to_num(rows[f"win_{seat}"]) for seat in seats]
    if outcome.cooperative:
        total = np.nansum(scores, axis=0).astype(np.int64)
        return total, total, wins
    best = np.nanmax(direction * scores, axis=0).astype(np.int64)
    margin = np.nanmax([rows[f"margin_{seat}"] for seat in seats], axis=0).astype(np.int64)
    return direction * best, direction * (best - margin), wins


def _top_two(scores: list[Floats]) -> tuple[Floats, Floats]:
    """An empty seat's score is NaN."""
    if len(scores) == 1:
        return scores[0], scores[0]
    best, second = np.fmax(scores[0], scores[1]), np.fmin(scores[0], scores[1])
    for score in scores[2:]:
        best, second = np.fmax(best, score), np.fmax(second, np.minimum(best, score))
    return best, second


def _wins(scores: list[Floats], best: Floats) -> list[Floats]:
    """Quicker than reading the table's own columns."""
    won = [score == best for score in scores]
    share = 1 / sum(each.view(np.int8) for each in won)
    return [each * share for each in won]


def _seat(rows: Rows, seat: int, wins: Floats, strategies: list[str]) -> dict[str, Measure]:
    score = rows[f"score_{seat}"]
    seated = rows.where(~np.isnan(score)) if score.dtype.kind == "f" else rows
    moments = {f"score_{seat}": np.positive, f"score_squared_{seat}": np.square}
    measures = seated.profile(score, "", **moments) | {f"win_{seat}": rows.sums(wins)}
    if len(strategies) > 1:
        by = rows.by(rows.codes(f"strategy_{seat}", strategies), len(strategies))
        measures[f"seats_by_{seat}"] = by.sums()
        measures[f"wins_by_{seat}"] = by.sums(wins)
        measures[f"scores_by_{seat}"] = by.sums(score)
    return measures


def _lengths(rows: Rows, column: str) -> dict[str, Measure]:
    length, stalled = rows[column], rows.where(rows["stalled"] != 0)
    return rows.profile(
        length, "lengths", games=np.ones_like, length=np.positive, length_squared=np.square
    ) | {
        "shortest": rows.highest(-length),
        "stalled": stalled.sums(),
        "longest_stalled": stalled.highest(length),
    }


def _ends(rows: Rows, best: Floats, second: Floats) -> dict[str, Measure]:
    margin = np.abs(np.subtract(best, second, dtype=np.result_type(best, np.int64)))
    return {
        **rows.profile(best, "winners", winner=np.positive),
        **rows.profile(margin, margin=np.positive, tied=np.logical_not),
        "runners_up": rows.histogram(second),
        "widest_margin": rows.highest(margin),
    }


def _leads(rows: Rows) -> dict[str, Measure]:
    changes = rows["lead_changes"]
    return rows.profile(
        changes, "lead_change_counts", lead_changes=np.positive, wire_to_wire=np.logical_not
    ) | {"most_lead_changes": rows.highest(changes)}


# Games in which one seat has one strategy and all the others another.


class MatchUps:
    """How the lone player fared, at each of some points that have one number of players.

    `keys` are the names of a point's values for the lone strategy and for the others'.
    """

    def __init__(
        self,
        run: RunData,
        keys: tuple[str, str] = ("player", "rivals"),
        points: Sequence[int] = (),
    ) -> None:
        self._games, self._points = games_of(run), list(points or range(len(run.cases())))
        self.names, self.seats = run.strategies, int(self._games.players[self._points[0]])
        self.players, self.rivals = ([run.values[at][key] for at in self._points] for key in keys)
        self.lone = np.array([self.names.index(name) for name in self.players])
        self.rest = np.array([self.names.index(name) for name in self.rivals])
        self.fair, self._count = 1 / self.seats, self._games.count[self._points]
        if self._games.outcome.teams and np.isfinite(even := self._games.even[self._points]).any():
            self.fair = float(np.nanmean(even))
        self._won = self._games.by_strategy("wins")[self._points, self.lone]

    @property
    def sides(self) -> float:
        """How many share a win among equals: the seats, or else the teams."""
        return round(1 / self.fair, 9)

    @property
    def wins(self) -> Estimate:
        return rate(self._won, self._count)

    @property
    def lead(self) -> Estimate:
        """In points, over the average rival."""
        scores = self._games.by_strategy("scores")
        own, others = scores[self._points, self.lone], scores[self._points, self.rest]
        return mean(self._games.outcome.direction * (own - others / (self.seats - 1)), self._count)

    @property
    def grid(self) -> tuple[Floats, Floats]:
        """Fold sums of wins and of games, by lone strategy and then by the others'."""
        wins, games = np.zeros((2, len(self.names), len(self.names), FOLDS))
        wins[self.lone, self.rest], games[self.lone, self.rest] = self._won, self._count
        return wins, games

    @cached_property
    def both_ways(self) -> tuple[Floats, Floats]:
        """The grid, where with two players A against B also tells B against A."""
        wins, games = self.grid
        if self.seats > 2:
            return wins, games
        return wins + (games - wins).swapaxes(0, 1), games + games.swapaxes(0, 1)

    def shares(self, order: Floats) -> Estimate:
        """Of the wins, with the strategies in this order on both axes."""
        return rate(*(each[order][:, order] for each in self.both_ways))

    def chart(self, title: str, order: Floats, level: float, axis: str, note: str) -> Chart:
        """In brackets are the shares that cannot be told from a fair one at this level."""
        shares, names = self.shares(order), [self.names[place] for place in order]
        (low, high), fair, unit = shares.limits(level), self.fair, replace(SHARE, digits=0)
        faint = ~((low > fair) | (high < fair))
        return charts.heat_map(
            title, shares.value, names, names, axis, "", unit, centre=fair, faint=faint, note=note
        )

    def table(self, title: str, first: Mapping[str, Cells], last: Mapping[Column, Cells]) -> Table:
        """A row for each point: its wins and lead between these columns, and then its games."""
        own = {Column("Wins", SHARE): self.wins, Column("Lead in points", GAIN): self.lead}
        counts = [each[self._points] for each in (self._games.played, self._games.stalled)]
        cells = [*first.values(), *own.values(), *last.values(), *counts]
        return Table.of(title, [*first, *own, *last, "Games", "Stalled"], cells)

    @property
    def told(self) -> str:
        games, stalled = counted(self._games.played.sum(), "game"), self._games.stalled.sum()
        return (
            "Each deal is played with the lone player in every seat, and counts as one "
            f"observation. Of {games}, {stalled:,} stalled; they count too."
        )
