"""From an experiment's questions to series that can be played."""

import zlib
from dataclasses import replace

from experiments.plugin.cases import BadRules, Case, Series
from experiments.plugin.questions.question import Asking
from experiments.setup.experiment import Experiment
from reports.data import RunData
from simulator.game import Game
from simulator.luck import luck_of


def fresh_seed(seed: int, purpose: str) -> int:
    """A seed whose deals have nothing to do with those of the seed that it comes from."""
    return luck_of(seed, -1 - zlib.crc32(purpose.encode())) & (2**53 - 1)


def question_series(experiment: Experiment, name: str, earlier: RunData | None = None) -> Series:
    question, cast = experiment.cast.plugin.questions[name], experiment.cast
    asking = Asking(cast, replace(experiment.points[0], values={}), earlier)
    cases = [case for case in question.cases(asking) if is_playable(case, cast.game)]
    seed = fresh_seed(experiment.file.seed, name)
    return Series(name, cases, experiment.questions[name], seed, question.mirrored)


def planned_series(experiment: Experiment) -> list[Series]:
    """The plain games, and each question that has cases and needs no other's answer."""
    names = [n for n in experiment.questions if not experiment.cast.plugin.questions[n].needs]
    asked = (question_series(experiment, name) for name in names)
    return [experiment.series, *(series for series in asked if series.cases)]


def is_playable(case: Case, game: Game) -> bool:
    try:
        case.settings(game)
    except BadRules:
        return False
    return True
