"""An experiment that is ready to play, and the series of its questions."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from experiments.cases import BadRules, Case, Series
from experiments.files.lists import Listed, shipped_list
from experiments.files.strategies import OTHER_LIST
from experiments.plugin.roster import Roster
from experiments.questions.question import Context, Question
from experiments.setup.experiment_file import ExperimentFile, ExperimentSource
from experiments.setup.points import STRATEGIES
from reports.data import RunData
from reports.manifest import GAMES, REPEAT
from simulator.game import Game
from simulator.luck import luck_of

FEWEST_QUESTION_GAMES = 4


@dataclass(frozen=True)
class Experiment:
    source: ExperimentSource
    file: ExperimentFile
    """Its keys, with the command line's games, seed and precision."""
    roster: Roster
    base: Case
    """What the points share."""
    points: Sequence[Case]
    questions: Mapping[str, int]
    """The games for each case of each question, in the order to ask them."""
    asked: Sequence[str] = ()
    """The questions that were named, which need or bring the others."""
    by_default: bool = False
    """None was named, so they are the game's usual ones."""
    scale: float = 1.0
    """How `--games` scales the questions' games."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """Its rules, vary and wishes as they were written, with those of the command line."""
    start_run: Path | None = None
    """The run whose weights `learned` starts from."""
    start_place: str = ""
    """Where that was named."""
    starts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Weights to start from in place of that run's, by the training that they are for."""
    is_hurried: bool = False
    """Somebody is waiting to play, so `learned` stops at its first player."""

    def with_questions(self, names: Iterable[str]) -> "Experiment":
        """With these questions, and all that they need and bring."""
        offered, names = self.roster.questions, list(names)
        brought = (each for name in names for each in (name, *offered[name].brings))
        counts, floor = (
            self.file.question_games,
            0 if "games" in self.source.content else self.file.games,
        )
        usual = {
            name: counts.get(name, offered[name].games) for name in with_needs(offered, brought)
        }
        questions = {
            name: max(FEWEST_QUESTION_GAMES, round(games * self.scale), min(games, floor))
            for name, games in usual.items()
        }
        return replace(self, questions=questions, asked=names)

    @property
    def series(self) -> Series:
        return Series(GAMES, self.points, self.file.games, self.file.seed, self.file.mirrored)

    def with_keys(self, **keys: Any) -> "Experiment":
        """With other values for keys of its file, such as games or seed."""
        return replace(self, file=self.file.model_copy(update=keys))


def with_needs(offered: Mapping[str, Question], names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield from with_needs(offered, offered[name].needs)
        yield name


def playable_points(experiment: Experiment, points: Iterable[Case]) -> Iterator[tuple[int, Case]]:
    """Each point with its players. One with a mistake, which is told on its own, gets the default
    rules, so that the other tables' mistakes can be told beside it."""
    for point in points:
        kept = {n: v for n, v in point.rules.items() if n == "players" or isinstance(v, Listed)}
        for case in (point, replace(point, rules=kept)):
            try:
                players = case.players(experiment.roster.game)
            except Exception:  # a user's own game may raise anything
                continue
            yield players, case
            break


# Who plays a question, and its second opinions: the other kind of player, and the other list.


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
    if not repeat or (repeat == PLAYERS and base.strategies == ("default",)):
        return 1
    return _SLOW_SHARE if repeat == PLAYERS and base.strategies == ("learned",) else _SHARE


def _other_kind(experiment: Experiment, base: Case) -> str:
    """In a game with no heuristic, the nearest thing is another training."""
    roster = experiment.roster
    if not any(roster.source_of(label).is_learned for label in roster.players_in(base.strategies)):
        return "learned"
    return "default" if roster.plugin.has_heuristic else "learned-2"


def _other_lists(experiment: Experiment, base: Case) -> Iterator[tuple[str, Case]]:
    """Only a stand-in has another: a designer's own list is the one that matters."""
    players = (OTHER_LIST if label == "learned" else label for label in base.strategies)
    seated = base.with_strategies(*players)
    for name, kind in experiment.roster.plugin.lists.items():
        own = base.rules[name]
        if kind.stand_in and own.label in kind.own_lists:
            lists = (shipped_list(kind, label) for label in kind.own_lists)
            if other := next((each for each in lists if each.rows != own.rows), None):
                yield REPEAT + name, seated.with_rules(**{name: other})


# From an experiment's questions to series that can be played.


def fresh_seed(seed: int, purpose: str) -> int:
    """A seed whose deals have nothing to do with those of the seed that it comes from."""
    return luck_of(seed, -1 - zlib.crc32(purpose.encode())) & (2**53 - 1)


def series_names(experiment: Experiment) -> list[str]:
    """Each question, and then its second opinions, in the order to ask them."""
    asked = map(experiment.roster.question, experiment.questions)
    return [each.name + repeat for each in asked for repeat in opinions(experiment, each)]


def cases_for(
    experiment: Experiment, name: str, earlier: RunData | None = None, practice: bool = False
) -> Iterator[Case]:
    """Those of a series, or what `learned` practises for it. Some may be unplayable."""
    question, roster = experiment.roster.question(name), experiment.roster
    repeat, given = name.removeprefix(question.name), experiment.file.wishes
    wishes = {key: given.get(key, wish.default) for key, wish in question.wishes.items()}
    make = question.practice if practice and question.practice else question.cases
    goals = [*experiment.file.targets, *experiment.file.precision]
    for_goals = question.name not in experiment.asked
    context = Context(
        roster, experiment.base, earlier, repeat, wishes, goals, for_goals, experiment.by_default
    )
    games, seed = experiment.questions[question.name], fresh_seed(experiment.file.seed, name)
    context = replace(context, games=games, seed=seed)
    everywhere = question.at_every_point and not repeat
    for place, point in enumerate(experiment.points[: None if everywhere else 1]):
        base = opinions(experiment, question, place)[repeat]
        if is_playable(base, roster.game):
            cases = make(replace(context, base=base))
            yield from (
                replace(each, values={**point.values, **each.values}) if everywhere else each
                for each in cases
            )


def question_series(experiment: Experiment, name: str, earlier: RunData | None = None) -> Series:
    question, game = experiment.roster.question(name), experiment.roster.game
    cases = [case for case in cases_for(experiment, name, earlier) if is_playable(case, game)]
    repeat, games = name.removeprefix(question.name), experiment.questions[question.name]
    share = question.share_per_case * share_of_games(repeat, opinions(experiment, question)[repeat])
    games = max(min(games, FEWEST_QUESTION_GAMES), round(games * share))
    return Series(name, cases, games, fresh_seed(experiment.file.seed, name), question.mirrored)


def planned_series(experiment: Experiment) -> list[Series]:
    """The plain games, and each question that has cases and needs no other's answer."""
    names = [n for n in series_names(experiment) if not experiment.roster.question(n).waits]
    asked = (question_series(experiment, name) for name in names)
    return [experiment.series, *(series for series in asked if series.cases)]


def is_playable(case: Case, game: Game) -> bool:
    try:
        case.settings(game)
    except BadRules:
        return False
    return True
