"""What `learned` must practise for an experiment: its points, and what its questions try."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from experiments.plugin.cases import Case
from experiments.plugin.cast import Cast
from experiments.plugin.questions.question import Asking
from experiments.setup.experiment import Experiment
from experiments.setup.planning import is_playable, question_series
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
    fork: Fork | None = None
    share: float = 1.0

    @cached_property
    def settings(self) -> Settings:
        return self.case.settings(self.cast.game)

    @cached_property
    def key(self) -> str:
        """It starts with the key of the rules."""
        packed = packed_checksum(self.cast, self.settings)
        fork = [self.fork.moment.__name__, *self.case.fork_settings] if self.fork else []
        return " ".join(map(str, [rules_key(self.settings), *[packed] * bool(packed), *fork]))


def needs_training(cast: Cast, case: Case) -> bool:
    return any(map(cast.needs_training, cast.players_in(case.strategies)))


def practice_for(experiment: Experiment) -> list[list[Practice]]:
    """The points, then each question's cases; but only where `learned` is to play."""
    cast, groups = experiment.cast, []
    seen: set[str] = set()
    for cases, fork in _cases(experiment):
        wanted = (case for case in cases if needs_training(cast, case))
        group = {each.key: each for each in (Practice(cast, case, fork) for case in wanted)}
        groups.append([each for key, each in group.items() if key not in seen])
        seen |= group.keys()
    return [group for group in groups if group]


def _cases(experiment: Experiment) -> Iterator[tuple[Sequence[Case], Fork | None]]:
    yield experiment.points, None
    cast = experiment.cast
    for name in experiment.questions:
        question = cast.plugin.questions[name]
        fork = question.method
        rehearsed = fork if isinstance(fork, Fork) and fork.rehearsal else None
        if question.practice:
            cases = question.practice(Asking(cast, experiment.points[0]))
            yield [case for case in cases if is_playable(case, cast.game)], rehearsed
        else:
            yield question_series(experiment, name).cases, rehearsed


def shared_out(groups: Sequence[Sequence[Practice]]) -> list[Practice]:
    """The first group gets most of the games, and the others share the rest evenly."""
    others = len(groups) - 1
    shares = [1 - _QUESTIONS_SHARE, *[_QUESTIONS_SHARE / max(others, 1)] * others]
    return [
        replace(group[place * len(group) // count], share=share / count)
        for group, share in zip(groups, shares, strict=True)
        for count in [min(len(group), _MOST_CASES)]
        for place in range(count)
    ]
