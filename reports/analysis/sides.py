"""How each team and each faction fares, and each faction against each other."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from reports.data import RunData
from reports.statistics.estimates import Estimate, Floats, mean, rate
from reports.statistics.tally import Measure, Measures, Rows, once, tally


@dataclass(frozen=True)
class Sides:
    """Teams or factions. Every estimate is by point, and then by name."""

    names: list[str]
    sums: dict[str, Any]
    payoffs: bool

    def _ratio(self, total: Floats, count: Floats) -> Estimate:
        return (mean if self.payoffs else rate)(total, count)

    @cached_property
    def results(self) -> Estimate:
        """The win rate, or the mean payoff."""
        return self._ratio(self.sums["results"], self.sums["played"])

    @cached_property
    def fair(self) -> Estimate:
        """What they get on average, which each would get if they were even."""
        return self._ratio(*(self.sums[name].sum(axis=1) for name in ("results", "played")))

    @property
    def edges(self) -> Estimate:
        return self.results - self.fair[:, None]

    @property
    def advantage(self) -> Estimate:
        return self.edges.largest(absolute=True)

    @property
    def match_ups(self) -> Estimate:
        """The result of one faction, with another at the table."""
        return self._ratio(self.sums["pair results"], self.sums["pairs"])

    def keeps_a_seat(self, point: int, faction: int, players: int) -> bool:
        """Whether it sits in one seat far more often than a lot would put it there."""
        by_seat = self.sums["seated"][point, faction].sum(axis=-1)
        lot = by_seat.sum() / players
        return bool(players > 1 and by_seat.max() > 1.2 * lot + 4 * np.sqrt(lot))


def _seats(run: RunData) -> range:
    return range(max(len(case.strategies) for case in run.cases()))


def _added(sums: dict[str, Any]) -> dict[str, Any]:
    """Sums named as "played 0" and "played 1", added up under "played"."""
    totals: dict[str, Any] = {}
    for key, each in sums.items():
        name = key.rstrip("0123456789 ")
        totals[name] = totals.get(name, 0) + each
    return totals


def _result_column(run: RunData) -> str:
    outcome = run.manifest.game.outcome
    return "win" if not outcome.payoffs else "team_score" if outcome.teams else "score"


@once
def teams_of(run: RunData) -> Sides:
    """A team counts once in a game, whatever its size."""
    outcome, seats, result = run.manifest.game.outcome, _seats(run), _result_column(run)

    def measure(rows: Rows) -> Measures:
        teams = [rows.codes(f"team_{seat}", outcome.teams) for seat in seats]
        measures: dict[str, Measure] = {}
        for seat in seats:
            is_first = ~(np.array(teams[: seat + 1]) == teams[seat])[:seat].any(axis=0)
            by = rows.where(is_first).by(teams[seat], len(outcome.teams))
            measures[f"played {seat}"] = by.sums()
            measures[f"results {seat}"] = by.sums(rows[f"{result}_{seat}"])
        return measures

    columns = [f"{name}_{seat}" for name in ("team", result) for seat in seats]
    return Sides(outcome.teams, _added(tally(run, "games", columns, measure)), outcome.payoffs)


@once
def factions_of(run: RunData) -> Sides:
    """Rivals who all play one faction tell nothing of it, so their games are left out."""
    outcome, seats, result = run.manifest.game.outcome, _seats(run), _result_column(run)
    count = len(outcome.factions)

    def measure(rows: Rows) -> Measures:
        factions = np.array([rows.codes(f"faction_{seat}", outcome.factions) for seat in seats])
        teams = [rows.codes(f"team_{seat}", outcome.teams) for seat in seats if outcome.teams]
        seated = factions >= 0
        if not outcome.cooperative:
            is_mixed = (seated & (factions != factions[0])).any(axis=0)
            rows = rows.where(is_mixed | (seated.sum(axis=0) == 1))
        measures: dict[str, Measure] = {}
        for seat in seats:
            by = rows.by(factions[seat], count)
            measures[f"played {seat}"] = by.sums()
            measures[f"results {seat}"] = by.sums(rows[f"{result}_{seat}"])
            measures[f"seated {seat}"] = by.by(np.full(len(rows), seat), len(seats)).sums()
        return measures | _pairs(rows, factions, teams)

    def _pairs(rows: Rows, factions: Floats, teams: list[Floats]) -> dict[str, Measure]:
        measures: dict[str, Measure] = {}
        for seat, other in permutations(seats, 2):
            met = rows.where(teams[seat] != teams[other]) if teams else rows
            by = met.by(factions[seat], count).by(factions[other], count)
            measures[f"pairs {seat}{other}"] = by.sums()
            measures[f"pair results {seat}{other}"] = by.sums(rows[f"{result}_{seat}"])
        return measures

    by_seat = ["faction", result, *["team"] * bool(outcome.teams)]
    columns = [f"{name}_{seat}" for name in by_seat for seat in seats]
    return Sides(outcome.factions, _added(tally(run, "games", columns, measure)), outcome.payoffs)
