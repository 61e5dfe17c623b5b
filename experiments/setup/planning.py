"""From an experiment's questions to series that can be played."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

from experiments.plugin.cases import BadRules, Case, Series
from experiments.plugin.questions.question import Asking
from experiments.setup.experiment import FEWEST_QUESTION_GAMES, Experiment
from experiments.setup.opinions import opinions, share_of_games
from reports.data import RunData
from simulator.game import Game
from simulator.luck import luck_of


def fresh_seed(seed: int, purpose: str) -> int:
    """A seed whose deals have nothing to do with those of the seed that it comes from."""
    return luck_of(seed, -1 - zlib.crc32(purpose.encode())) & (2**53 - 1)


def series_names(experiment: Experiment) -> list[str]:
    """Each question, and then its second opinions, in the order to ask them."""
    asked = map(experiment.cast.question, experiment.questions)
    return [each.name + repeat for each in asked for repeat in opinions(experiment, each)]


def cases_for(
    experiment: Experiment, name: str, earlier: RunData | None = None, practice: bool = False
) -> Iterator[Case]:
    """Those of a series, or what `learned` practises for it. Some may be unplayable."""
    question, cast = experiment.cast.question(name), experiment.cast
    repeat, given = name.removeprefix(question.name), experiment.file.wishes
    wishes = {key: given.get(key, wish.default) for key, wish in question.wishes.items()}
    make = question.practice if practice and question.practice else question.cases
    goals = [*experiment.file.targets, *experiment.file.precision]
    for_goals = question.name not in experiment.asked
    everywhere = question.at_every_point and not repeat
    for place, point in enumerate(experiment.points[: None if everywhere else 1]):
        base = opinions(experiment, question, place)[repeat]
        if is_playable(base, cast.game):
            cases = make(Asking(cast, base, earlier, repeat, wishes, goals, for_goals))
            yield from (
                replace(each, values={**point.values, **each.values}) if everywhere else each
                for each in cases
            )


def question_series(experiment: Experiment, name: str, earlier: RunData | None = None) -> Series:
    question, game = experiment.cast.question(name), experiment.cast.game
    cases = [case for case in cases_for(experiment, name, earlier) if is_playable(case, game)]
    repeat, games = name.removeprefix(question.name), experiment.questions[question.name]
    share = question.share_per_case * share_of_games(repeat, opinions(experiment, question)[repeat])
    games = max(min(games, FEWEST_QUESTION_GAMES), round(games * share))
    return Series(name, cases, games, fresh_seed(experiment.file.seed, name), question.mirrored)


def planned_series(experiment: Experiment) -> list[Series]:
    """The plain games, and each question that has cases and needs no other's answer."""
    names = [n for n in series_names(experiment) if not experiment.cast.question(n).waits]
    asked = (question_series(experiment, name) for name in names)
    return [experiment.series, *(series for series in asked if series.cases)]


def is_playable(case: Case, game: Game) -> bool:
    try:
        case.settings(game)
    except BadRules:
        return False
    return True
