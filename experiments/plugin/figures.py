"""A game's sections and named figures, with those of its questions."""

from collections.abc import Iterable
from dataclasses import replace

from experiments.plugin.plugin import Plugin
from experiments.plugin.questions import GENERAL_QUESTIONS
from reports.analysis.figures import Figure
from reports.outline import Outline


def outline_of(plugin: Plugin | None) -> Outline:
    """A game's own outline, with its questions' sections and figures: the general ones last."""
    own, general = plugin.report if plugin else Outline(), {q.name: q for q in GENERAL_QUESTIONS}
    offered = plugin.questions if plugin else general
    questions = [q for q in offered.values() if q.name not in general]
    questions += [offered[name] for name in general]
    figures = (replace(figure, question=q.name) for q in questions for figure in q.figures)
    answers = [(q.name, write) for q in questions for write in q.sections]
    return replace(own, figures=(*own.figures, *figures), answers=(*own.answers, *answers))


def game_figures(
    plugin: Plugin, seats: int = 2, strategies: Iterable[str] = ()
) -> dict[str, Figure]:
    """The figures that a run of the game will have, by name."""
    return outline_of(plugin).catalogue(plugin.game.length, seats, list(strategies))
