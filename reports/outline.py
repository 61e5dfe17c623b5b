"""What a game adds to the report that any game has."""

import importlib
from collections.abc import Iterable
from types import ModuleType

from reports.analysis.figures import Figure
from reports.analysis.general_figures import general_figures
from reports.data import RunData


def modules(report: str) -> list[ModuleType]:
    """A game's report module, if it has one, and the general questions."""
    return [importlib.import_module(name) for name in (report, "reports.questions") if name]


def catalogue(
    report: str, length: str, seats: int = 2, strategies: Iterable[str] = ()
) -> dict[str, Figure]:
    """A game's figures, from its report module and the name of its length column."""
    own = (figure for module in modules(report) for figure in getattr(module, "FIGURES", ()))
    return {each.name: each for each in (*general_figures(length, seats, strategies), *own)}


def catalogue_of(run: RunData, report: str) -> dict[str, Figure]:
    """With a figure for each seat and each strategy of the run's plain games."""
    lineups = [case.strategies for case in run.cases()]
    strategies = dict.fromkeys(label for lineup in lineups for label in lineup)
    seats = max(map(len, lineups), default=2)
    return catalogue(report, run.manifest.game.length, seats, strategies)
