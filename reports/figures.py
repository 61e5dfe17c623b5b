"""Named figures: what targets, `tune`, `compare` and `summary.json` call the report's numbers.

A game's report module, its `questions` and `reports.questions` each add theirs in `FIGURES`.
"""

import importlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from reports.data import RunData
from reports.estimates import Estimate
from reports.words import Unit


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


def modules(report: str) -> list[ModuleType]:
    """A game's report module, if it has one, and the general questions."""
    return [importlib.import_module(name) for name in (report, "reports.questions") if name]


def catalogue(
    report: str, length: str, seats: int = 2, strategies: Iterable[str] = ()
) -> dict[str, Figure]:
    """A game's figures, from its report module and the name of its length column."""
    from reports.general.figures import general_figures  # which is built on this module

    own = (figure for module in modules(report) for figure in getattr(module, "FIGURES", ()))
    return {each.name: each for each in (*general_figures(length, seats, strategies), *own)}


def catalogue_of(run: RunData, report: str) -> dict[str, Figure]:
    """With a figure for each seat and each strategy of the run's plain games."""
    lineups = [case["strategies"] for case in run.cases()]
    strategies = dict.fromkeys(label for lineup in lineups for label in lineup)
    seats = max(map(len, lineups), default=2)
    return catalogue(report, run.manifest["game"]["length"], seats, strategies)
