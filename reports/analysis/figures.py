"""Named figures: what targets, `tune`, `compare` and `summary.json` call the report's numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reports.analysis.answers import answers_to
from reports.data import RunData
from reports.page.parts import Column
from reports.page.words import Unit
from reports.statistics.estimates import Estimate


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    """A few words, for an axis or a column."""
    about: str
    unit: Unit
    smallest: float
    """The smallest change that matters. Shares are fractions."""
    estimate: Callable[[Any], Estimate]
    """From a run, one for each point; from a question's `Answers`, perhaps only the first's."""
    question: str = ""
    """The question whose games it needs. A `Question` fills it in."""
    main: bool = False
    """Charted against whatever a sweep varies."""
    applies: Callable[[Sequence[str]], bool] = lambda lineup: True
    """A seat's or a strategy's own figure says nothing of a game that lacks it."""
    subject: str = ""
    """For a row of a list, all that the row says, so that `compare` can tell an edited one."""
    verdict: Callable[[RunData, int], str] | None = None
    """The report's word for that row at a point, if the figure alone does not give it."""

    @property
    def column(self) -> Column:
        return Column(self.title, self.unit)

    def of(self, run: RunData) -> Estimate:
        """An estimate for each point of the run, NaN where it cannot tell."""
        if not self.question:
            return self.estimate(run)
        answers, points = answers_to(run, self.question), np.arange(len(run.cases()))
        if not answers.played:
            return Estimate.exact(np.full(len(points), np.nan))
        found = self.estimate(answers)
        if found.shape == points.shape:
            return found
        return (found[0] if found.shape else found).where(points == 0)


Figures = Mapping[str, Figure]


class FigureList(list[Figure]):
    def add(
        self, title: str, unit: Unit, smallest: float, main: bool = False
    ) -> Callable[[Callable[[Any], Estimate]], Figure]:
        """Make a function a figure of its name. The docstring is what `balance list` says of it."""

        def declare(estimate: Callable[[Any], Estimate]) -> Figure:
            text = " ".join((estimate.__doc__ or "").split()).removesuffix(".")
            about = text[:1].lower() + text[1:]
            self.append(Figure(estimate.__name__, title, about, unit, smallest, estimate, "", main))
            return self[-1]

        return declare
