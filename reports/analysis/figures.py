"""Named figures: what targets, `tune`, `compare` and `summary.json` call the report's numbers.

A game's report module, its `questions` and `reports.questions` each add theirs in `FIGURES`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from reports.data import RunData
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
    estimate: Callable[[RunData], Estimate]
    """One for each point; or a single one, from a question, which is asked at the first point."""
    question: str = ""
    """The question whose games it needs."""
    main: bool = False
    """Charted against whatever a sweep varies."""

    def of(self, run: RunData) -> Estimate:
        """An estimate for each point of the run, NaN where it cannot tell."""
        points = np.arange(len(run.cases()))
        if self.question and not any(run.tables.games_played(self.question)):
            return Estimate.exact(np.full(len(points), np.nan))
        estimate = self.estimate(run)
        return estimate if estimate.shape else estimate.where(points == 0)


Figures = Mapping[str, Figure]
