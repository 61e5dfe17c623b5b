"""A tuning from end to end: search, retrain if asked, and confirm on fresh deals."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from experiments.checking import check
from experiments.errors import BadInput
from experiments.experiment import Experiment, with_points
from experiments.questions.planning import fresh_seed
from experiments.running.backends import Workers
from experiments.targets import required_targets
from experiments.tuning.evidence import VALUE, Evidence
from experiments.tuning.levers import AS_NOW, Lever, Setting, Space
from experiments.tuning.reading import levers_of
from experiments.tuning.retraining import pupils, retrained
from experiments.tuning.search import Search
from reports.targets import Judged, Status
from reports.tuning import Alternative, Move, Tuning
from reports.words import counted, listed

log = logging.getLogger("balance")

_MOST_SEARCHES = 3  # with --retrain


@dataclass(frozen=True)
class Tuned:
    space: Space
    setting: Setting
    experiment: Experiment
    """With the setting in force at its points, and any retrained players."""
    account: Tuning


def refuse_unless_tunable(experiment: Experiment, retrain: bool) -> None:
    required_targets(experiment)
    if not experiment.file.tune:
        raise BadInput(
            f"{experiment.written.path or experiment.written.name} does not say what may change. "
            "Give it a [tune] table with lines such as hand_size = [4, 9]"
        )
    if retrain:
        pupils(experiment)


def tune(experiment: Experiment, workers: Workers, retrain: bool = False) -> Tuned:
    refuse_unless_tunable(experiment, retrain)
    return _Tuner(experiment, workers, retrain).tuned()


class _Tuner:
    def __init__(self, experiment: Experiment, workers: Workers, retrain: bool) -> None:
        self.workers, self.retrain = workers, retrain
        self.targets, self.space = required_targets(experiment), levers_of(experiment)
        self.given, self.current = experiment, self._fitted(experiment)
        self.searches: list[Evidence] = []

    def tuned(self) -> Tuned:
        allowed = [*map(_allowed, self.space.levers)]
        if self.space.cost(self.space.home):  # the bounds leave out the current design
            frozen = Space([_frozen(each) for each in self.space.levers], self.space.counts)
            if self._evidence(self.current, frozen).meets(frozen.home):
                self.space = frozen
        setting, found = self._searched()
        games, is_changed = self.given.file.games, bool(self.space.changes(setting))
        after = self._confirmed(found, games, "Confirming")
        fewer = max(games // 10, min(games, 5000))
        before = self._confirmed(self.current, fewer, "The current design") if is_changed else after
        evidence = self.searches[-1]
        account = Tuning(
            [*map(_move, self.space.levers, setting, allowed)],
            before,
            after,
            [],
            len({each for search in self.searches for each in search.played}),
            sum(search.games for search in self.searches),
            list(self._notes(found)),
        )
        if account.status == Status.MISSED:
            account = replace(account, alternatives=list(_alternatives(evidence)))
        return Tuned(self.space, setting, found, account)

    def _searched(self) -> tuple[Setting, Experiment]:
        """With retraining, rules and players take turns; the players always have the last."""
        setting, found = self.space.home, self.current
        for _ in range(_MOST_SEARCHES):
            evidence = self._evidence(replace(self.current, cast=found.cast), self.space)
            start, setting = setting, Search(evidence).best_from(setting)
            points = [self.space.set_on(point, setting) for point in self.current.points]
            if setting == start:
                return setting, with_points(found, points)
            found, cast = self._fitted(with_points(found, points)), found.cast
            if found.cast is cast:
                break
        return setting, found

    def _evidence(self, experiment: Experiment, space: Space) -> Evidence:
        self.searches.append(Evidence(experiment, space, self.targets, self.workers))
        return self.searches[-1]

    def _fitted(self, experiment: Experiment) -> Experiment:
        if not self.retrain:
            return experiment
        return replace(experiment, cast=retrained(experiment, self.workers))

    def _confirmed(self, experiment: Experiment, games: int, what: str) -> Sequence[Judged]:
        seed = fresh_seed(experiment.file.seed, "confirming a tuning")
        fresh = with_points(experiment, experiment.points, seed=seed)
        return check(fresh, self.workers, counts=[games], what=what)

    def _notes(self, found: Experiment) -> Iterator[str]:
        if refused := self.searches[-1].refused:
            setting, reason = next(iter(refused.items()))
            yield (
                f"The rules refused {counted(len(refused), 'setting')}, such as "
                f"{self.space.show(setting)} ({reason})."
            )
        if self.retrain:
            old, new = self.given.cast, found.cast
            better = [each for each in pupils(found) if old.source_of(each) != new.source_of(each)]
            yield (
                f"Retraining improved {listed(better)}; the tuned experiment has the new weights."
                if better
                else "Retraining found no better weights, so the players are as they were."
            )


def _frozen(lever: Lever) -> Lever:
    return replace(lever, options=[lever.now[0] if len(lever.now) == 1 else AS_NOW])


def _allowed(lever: Lever) -> str:
    if lever.is_scale and len(lever.options) > 4:
        return f"{lever.options[0]} to {lever.options[-1]}"
    return "; ".join(map(lever.show, lever.options))


def _move(lever: Lever, place: int, allowed: str) -> Move:
    value, options, changed = lever.values[place], lever.options, lever.costs[place] > 0
    at_limit = changed and lever.is_scale and place in (0, len(options) - 1)
    before, after = lever.show(AS_NOW), lever.show(value)
    return Move(
        lever.name, before, after, allowed, changed, at_limit, getattr(value, "label", value)
    )


def _alternatives(evidence: Evidence) -> Iterator[Alternative]:
    """For each target, the setting that comes nearest to it, and then nearest to the rest."""
    space, values = evidence.space, {s: evidence.view(s)[..., [VALUE]] for s in evidence.played}
    gaps = {setting: evidence.gaps(view).sum(axis=0) for setting, view in values.items()}
    for number, target in enumerate(evidence.targets):
        best = min(gaps, key=lambda s: (gaps[s][number], gaps[s].sum(), space.cost(s)))
        figures = {
            each: float(max(column, key=each.distance))
            for each, column in zip(evidence.targets, values[best][..., 0].T, strict=True)
        }
        yield Alternative(target, bool(gaps[best][number] == 0), space.show(best), figures)
