"""Who plays a question, and its second opinions: the other kind of player, and the other list."""

from collections.abc import Iterator
from dataclasses import replace

from experiments.plugin.cases import Case
from experiments.plugin.lists import shipped_list
from experiments.plugin.own_strategies import OTHER_LIST
from experiments.plugin.questions.question import Question
from experiments.setup.experiment import Experiment
from experiments.setup.points import STRATEGIES
from reports.manifest import REPEAT

PLAYERS = f"{REPEAT}players"
_SHARE, _SLOW_SHARE = 1 / 3, 1 / 8  # of the question's games; `learned` is the slow one


def opinions(experiment: Experiment, question: Question, point: int = 0) -> dict[str, Case]:
    """The case that each of a question's series starts from, by what follows the name."""
    first = experiment.points[point]
    base = replace(first, values={})
    is_named = experiment.file.strategies or STRATEGIES in first.values
    if question.adapted and not is_named:
        base = base.with_strategies("learned")
    found = {"": base}
    if question.repeated and experiment.file.second_opinions:
        found |= {PLAYERS: base.with_strategies(_other_kind(experiment, base))}
        found |= dict(_other_lists(experiment, base)) if question.on_other_lists else {}
    return found


def share_of_games(repeat: str, base: Case) -> float:
    is_slower = repeat == PLAYERS and base.strategies == ("learned",)
    return _SLOW_SHARE if is_slower else _SHARE if repeat else 1


def _other_kind(experiment: Experiment, base: Case) -> str:
    """In a game with no heuristic, the nearest thing is another training."""
    cast = experiment.cast
    if not any(cast.source_of(label).is_learned for label in cast.players_in(base.strategies)):
        return "learned"
    return "default" if cast.plugin.has_heuristic else "learned-2"


def _other_lists(experiment: Experiment, base: Case) -> Iterator[tuple[str, Case]]:
    """Only a stand-in has another: a designer's own list is the one that matters."""
    players = (OTHER_LIST if label == "learned" else label for label in base.strategies)
    seated = base.with_strategies(*players)
    for name, kind in experiment.cast.plugin.lists.items():
        label = base.rules[name].label
        others = [each for each in kind.own_lists if each != label]
        if kind.stand_in and label in kind.own_lists and others:
            yield REPEAT + name, seated.with_rules(**{name: shipped_list(kind, others[0])})
