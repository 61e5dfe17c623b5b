"""The figures by which other rules, cards or players are compared."""

from dataclasses import dataclass, replace
from typing import Any

from reports.magic_city.questions.answers import (
    POINTS_THAT_MATTER,
    ROUNDS_THAT_MATTER,
    SHARE_THAT_MATTERS,
    Plain,
)
from reports.page.parts import Column
from reports.page.words import POINTS, ROUNDS, SHARE, Unit
from reports.statistics.estimates import Estimate, Interval


@dataclass(frozen=True)
class Outcome:
    name: str
    """As a sentence has it."""
    unit: Unit
    smallest: float
    estimate: Estimate

    @property
    def column(self) -> Column:
        name = self.name.removeprefix("the ")
        return Column(name[0].upper() + name[1:], self.unit)

    def changed(self, cases: Any, usual: Any) -> "Outcome":
        change = self.estimate[cases] - self.estimate[usual]
        return replace(self, unit=self.unit.change, estimate=change)

    @property
    def sized(self) -> Estimate:
        """In multiples of the smallest change that matters, so that unlike figures compare."""
        return self.estimate / self.smallest

    def unsized(self, sized: Interval) -> Interval:
        value, low, high = (self.smallest * each for each in (sized.value, sized.low, sized.high))
        return Interval(value, low, high, sized.count)


def outcomes_of(answers: Plain) -> list[Outcome]:
    """By case, the length first."""
    games, share = answers.games, answers.challenge_share
    return [
        Outcome("the length", ROUNDS, ROUNDS_THAT_MATTER, answers.rounds),
        Outcome("the mean score", POINTS, POINTS_THAT_MATTER, games.mean_score),
        Outcome("the challenges' share of points", SHARE, SHARE_THAT_MATTERS, share),
        Outcome("the first seat's wins", SHARE, SHARE_THAT_MATTERS, games.seat_wins[:, 0]),
    ]
