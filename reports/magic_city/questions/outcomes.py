"""The figures by which other rules, cards or players are compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reports.analysis.answers import Answers
from reports.analysis.general_figures import mean_score
from reports.magic_city.figures import challenge_share
from reports.page.parts import Cells, Column, Table
from reports.page.words import POINTS, ROUNDS, SHARE, Unit
from reports.statistics.estimates import Estimate

POINTS_THAT_MATTER = 1.0
ROUNDS_THAT_MATTER = 0.5
SHARE_THAT_MATTERS = 0.02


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


def outcome_table(title: str, first: Mapping[str, Cells], outcomes: Sequence[Outcome]) -> Table:
    """A row for each case: these columns, and then the outcomes."""
    cells = [*first.values(), *(each.estimate for each in outcomes)]
    return Table.of(title, [*first, *(each.column for each in outcomes)], cells)


def outcomes_of(answers: Answers) -> list[Outcome]:
    """By case, the length first."""
    games, share = answers.games, challenge_share.of(answers)
    return [
        Outcome("the length", ROUNDS, ROUNDS_THAT_MATTER, answers.games.length),
        Outcome("the mean score", POINTS, POINTS_THAT_MATTER, mean_score.of(answers)),
        Outcome("the challenges' share of points", SHARE, SHARE_THAT_MATTERS, share),
        Outcome("the first seat's wins", SHARE, SHARE_THAT_MATTERS, games.seat_wins[:, 0]),
    ]
