"""The games table, scanned once for all that any game's report needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reports.data import RunData
from reports.estimates import Estimate, Floats, mean, rate, spread
from reports.tally import Measure, Measures, Rows, once, tally


@dataclass(frozen=True)
class Games:
    """Every estimate is by point, and then by seat or strategy."""

    sums: dict[str, Any]
    players: Floats
    strategies: list[str]

    @property
    def count(self) -> Floats:
        return self.sums["games"]  # type: ignore[no-any-return]

    @cached_property
    def played(self) -> Floats:
        return self.count.sum(axis=-1).astype(np.int64)  # type: ignore[no-any-return]

    @property
    def scores(self) -> Floats:
        """Fold sums of how many scores there are."""
        return self.count * self.players[:, None]  # type: ignore[no-any-return]

    def mean(self, name: str) -> Estimate:
        """For each game."""
        return (
            mean(self.sums[name], self.count)
            if name in self.sums
            else self.rate("games").where(False)
        )

    def rate(self, name: str) -> Estimate:
        return rate(self.sums[name], self.count)

    @property
    def length_spread(self) -> Estimate:
        return spread(self.sums["length"], self.sums["length_squared"], self.count)

    @property
    def mean_score(self) -> Estimate:
        return mean(self.sums["score"], self.scores)

    @property
    def score_spread(self) -> Estimate:
        return spread(self.sums["score"], self.sums["score_squared"], self.scores)

    @cached_property
    def seat_wins(self) -> Estimate:
        seats = np.arange(self.players.max())
        wins = np.stack([self.sums[f"win_{seat}"] for seat in seats], axis=1)
        return rate(wins, self.count[:, None] * (seats < self.players[:, None])[..., None])

    @property
    def seat_advantage(self) -> Estimate:
        offsets = self.seat_wins - 1 / self.players[:, None]
        mirror_image = (self.players[:, None] == 2) & (np.arange(self.players.max()) == 1)
        return offsets.where(~mirror_image).largest(absolute=True)

    @cached_property
    def strategy_wins(self) -> Estimate:
        """The share of wins for each seat that the strategy fills."""
        if len(self.strategies) == 1:
            return Estimate.exact(np.where(self.played, 1 / self.players, np.nan)[:, None])
        return rate(self.by_strategy("wins"), self.by_strategy("seats"))

    @property
    def strategy_scores(self) -> Estimate:
        return mean(self.by_strategy("scores"), self.by_strategy("seats"))

    def by_strategy(self, name: str) -> Floats:
        """Only where there are several."""
        return sum(self.sums[f"{name}_by_{seat}"] for seat in range(self.players.max()))  # type: ignore[no-any-return]


@once
def games_of(run: RunData) -> Games:
    lineups = [case["strategies"] for case in run.cases()]
    players = np.array([len(lineup) for lineup in lineups])
    strategies = list(dict.fromkeys(label for lineup in lineups for label in lineup))
    length, seats = run.manifest["game"]["length"], range(players.max())
    optional = [name for name in ("lead_changes",) if name in run.tables.columns("games")]

    def measure(rows: Rows) -> Measures:
        scores = [rows[f"score_{seat}"].astype(float) for seat in seats]
        wins = _wins(scores)
        measures = _lengths(rows, length) | _scores(rows, scores)
        measures |= {name: rows.sums(rows[name]) for name in optional}
        for seat in seats:
            measures[f"win_{seat}"] = rows.sums(wins[seat])
            if len(strategies) > 1:
                by = rows.by(rows.codes(f"strategy_{seat}", strategies), len(strategies))
                measures[f"seats_by_{seat}"] = by.sums()
                measures[f"wins_by_{seat}"] = by.sums(wins[seat])
                measures[f"scores_by_{seat}"] = by.sums(scores[seat])
        if optional:
            measures["most_lead_changes"] = rows.highest(rows["lead_changes"])
            measures["wire_to_wire"] = rows.sums(rows["lead_changes"] == 0)
            measures["lead_change_counts"] = rows.histogram(rows["lead_changes"])
        return measures

    by_seat = ["score", "strategy"] if len(strategies) > 1 else ["score"]
    columns = [length, "stalled", *optional, *(f"{name}_{n}" for name in by_seat for n in seats)]
    return Games(tally(run, "games", columns, measure), players, strategies)


def _wins(scores: list[Floats]) -> Floats:
    """Quicker than reading the table's own columns. An empty seat's score is NaN."""
    best = np.array(scores) == np.fmax.reduce(scores)
    return best / best.sum(axis=0, dtype=np.int8)  # type: ignore[no-any-return]


def _lengths(rows: Rows, column: str) -> dict[str, Measure]:
    length, stalled = rows[column].astype(float), rows["stalled"] != 0
    return {
        "games": rows.sums(),
        "stalled": rows.sums(stalled),
        "length": rows.sums(length),
        "length_squared": rows.sums(length**2),
        "lengths": rows.histogram(rows[column]),
        "shortest": rows.highest(-length),
        "first_stalled": rows.highest(np.where(stalled, 1, -np.inf)),
    }


def _scores(rows: Rows, scores: list[Floats]) -> dict[str, Measure]:
    best, second = np.maximum(scores[0], scores[1]), np.minimum(scores[0], scores[1])
    total, squares = scores[0] + scores[1], scores[0] ** 2 + scores[1] ** 2
    for score in scores[2:]:
        second, best = (
            np.where(score > second, np.minimum(best, score), second),
            np.fmax(best, score),
        )
        total, squares = total + np.nan_to_num(score), squares + np.nan_to_num(score) ** 2
    margin = best - second
    return {
        "score": rows.sums(total),
        "score_squared": rows.sums(squares),
        "winner": rows.sums(best),
        "winners": rows.histogram(best),
        "runners_up": rows.histogram(second),
        "margin": rows.sums(margin),
        "tied": rows.sums(margin == 0),
        "widest_margin": rows.highest(margin),
    }
