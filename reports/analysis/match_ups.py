"""Games in which one seat has one strategy and all the others another."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reports.data import RunData
from reports.page.words import counted
from reports.statistics.estimates import Estimate, Floats, mean, rate
from reports.statistics.tally import Measures, Rows, tally


@dataclass(frozen=True)
class MatchUps:
    """By case: how the lone player fared."""

    players: list[str]
    rivals: list[str]
    seats: int
    sums: dict[str, Any]

    @property
    def fair(self) -> float:
        return 1 / self.seats

    @property
    def wins(self) -> Estimate:
        return rate(self.sums["wins"], self.sums["games"])

    @property
    def lead(self) -> Estimate:
        """In points, over the average rival."""
        return mean(self.sums["lead"], self.sums["games"])

    def total(self, name: str) -> list[int]:
        return [int(each) for each in self.sums[name].sum(axis=-1)]

    @property
    def told(self) -> str:
        stalled, games = (sum(self.total(name)) for name in ("stalled", "games"))
        return (
            "Each deal is played with the lone player in every seat, and counts as one "
            f"observation. Of {counted(games, 'game')}, {stalled:,} stalled; they count too."
        )


def match_ups(run: RunData, question: str) -> MatchUps:
    cases = run.cases(question)
    players, rivals = ([case.values[key] for case in cases] for key in ("player", "rivals"))
    seats, names = range(len(cases[0].strategies)), list(dict.fromkeys(players))
    lone = np.array([names.index(player) for player in players])

    def measure(rows: Rows) -> Measures:
        here = np.array([rows.codes(f"strategy_{n}", names) == lone[rows.points] for n in seats])

        def by_seat(name: str) -> Floats:
            return np.array([rows[f"{name}_{seat}"] for seat in seats], float)

        scores = by_seat("score")
        lead = (scores * here).sum(axis=0) - (scores * ~here).sum(axis=0) / (len(seats) - 1)
        return {
            "games": rows.sums(),
            "stalled": rows.sums(rows["stalled"] != 0),
            "wins": rows.sums((by_seat("win") * here).sum(axis=0)),
            "lead": rows.sums(lead),
            "scores": rows.sums(scores.sum(axis=0)),
        }

    columns = [f"{name}_{seat}" for name in ("strategy", "score", "win") for seat in seats]
    return MatchUps(
        players, rivals, len(seats), tally(run, question, ["stalled", *columns], measure)
    )
