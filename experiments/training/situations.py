"""What `learned` must practise for an experiment: its points, and what its questions try."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from experiments.plugin.cases import Case
from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import training_of
from experiments.plugin.questions import Question
from experiments.setup.experiment import Experiment
from experiments.setup.planning import cases_for, is_playable, series_names
from experiments.store.manifest import packed_checksum
from simulator.forks.fork import Fork
from simulator.settings import Settings
from strategies.learned.stored import rules_key

_QUESTIONS_SHARE = 0.3  # of the games
_MOST_CASES = 128  # of the points, and of each question; more would only fill memory


@dataclass(frozen=True)
class Practice:
    """A case as training sees it: its rules, and any fork that players must be ready for."""

    cast: Cast
    case: Case
    question: Question | None = None
    share: float = 1.0

    @property
    def fork(self) -> Fork | None:
        return self.question.rehearsal if self.question else None

    @property
    def fork_settings(self) -> Sequence[int]:
        return self.question.load(self.cast, self.case) if self.question and self.fork else ()

    @cached_property
    def settings(self) -> Settings:
        return self.case.settings(self.cast.game)

    @cached_property
    def key(self) -> str:
        """It starts with the key of the rules."""
        packed = packed_checksum(self.cast, self.settings)
        fork = [self.fork.moment.__name__, *self.case.fork_settings] if self.fork else []
        return " ".join(map(str, [rules_key(self.settings), *[packed] * bool(packed), *fork]))


def practice_for(experiment: Experiment, pupil: str = "learned") -> list[list[Practice]]:
    """The points, then each question's cases; but only where the pupil's training is needed.

    The points have most of the games. Questions that name no share split the rest evenly.
    """
    cast, groups, shares = experiment.cast, [], []
    seen: set[str] = set()

    def plays_in(case: Case) -> bool:
        labels = filter(cast.needs_training, cast.players_in(case.strategies))
        return pupil in map(training_of, labels)

    for cases, question, share in _cases(experiment):
        wanted = (case for case in cases if plays_in(case) and is_playable(case, cast.game))
        group = {each.key: each for each in (Practice(cast, case, question) for case in wanted)}
        if new := [each for key, each in group.items() if key not in seen]:
            groups.append(new)
            shares.append(share)
        seen |= group.keys()
    even = _QUESTIONS_SHARE / max(1, shares.count(0))
    return [
        [replace(each, share=share or even) for each in group]
        for group, share in zip(groups, shares, strict=True)
    ]


def _cases(experiment: Experiment) -> Iterator[tuple[Iterable[Case], Question | None, float]]:
    yield experiment.points, None, 1 - _QUESTIONS_SHARE
    for name in series_names(experiment):
        question = experiment.cast.question(name)
        yield cases_for(experiment, name, practice=True), question, question.practice_share


def shared_out(groups: Sequence[Sequence[Practice]]) -> list[Practice]:
    """Each group's share of the games, spread over its cases."""
    return [
        replace(group[place * len(group) // count], share=group[0].share / count)
        for group in groups
        for count in [min(len(group), _MOST_CASES)]
        for place in range(count)
    ]
