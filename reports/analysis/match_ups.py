"""Games in which one seat has one strategy and all the others another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from reports.analysis.games import games_of
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cells, Chart, Column, Table
from reports.page.words import GAIN, SHARE, counted
from reports.statistics.estimates import FOLDS, Estimate, Floats, mean, rate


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
