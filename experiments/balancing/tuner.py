"""`tune` from end to end: search, fit the players to the new rules, and confirm on fresh deals."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from experiments.balancing.check import ERROR_RATE, check
from experiments.balancing.evidence import CONFIRMATIONS, VALUE, Evidence
from experiments.balancing.search import Search
from experiments.files.errors import BadInput, log
from experiments.files.strategies import StrategySource, training_of
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment, fresh_seed, is_playable
from experiments.setup.levers import AS_NOW, Lever, Setting, Space
from experiments.setup.order import Order
from experiments.setup.points import WEIGHTS
from experiments.setup.targets import required_targets, with_target_questions
from experiments.setup.tune_table import order_of
from experiments.training.fitting import Training, confirm, evolve, trainable
from experiments.training.learners import with_trained
from reports.page.words import counted, listed
from reports.sections.targets import Judged, Status, worst
from reports.sections.tuning import Alternative, RuleChange, Tuning

_MOST_SEARCHES = 3  # with retraining
_FEWEST_GAMES_BEFORE = 5000
_MOST_PRACTISED = 96  # cases for `learned`, before the search

# These are for retraining a heuristic.
_GENERATIONS = 20
_BUDGET_FOR_A_TRIAL = 200  # a trial has this many times fewer games than a point's budget
_FEWEST_GAMES, _MOST_GAMES = 48, 1200


@dataclass(frozen=True)
class Tuned:
    space: Space
    setting: Setting
    experiment: Experiment
    """It has the setting in force at its points, and any retrained players."""
    account: Tuning


def refuse_unless_tunable(experiment: Experiment, retrain: bool) -> None:
    required_targets(experiment)
    order = order_of(experiment)
    if not order.space.levers:
        raise BadInput(
            f"{experiment.source.path or experiment.source.name} does not say what may change. "
            "Give it a [tune] table with lines such as hand_size = [4, 9]"
        )
    order.start()
    if retrain:
        if not _trainable_players(experiment):
            raise BadInput(
                "--retrain: none of the players has weights that it can fit; "
                "leave it out, or let `default` play"
            )
        if _sets_weights(experiment):
            raise BadInput("--retrain: weights are varied or set by rule too; keep one of the two")
        for link in order.links:
            if any(term.key.startswith(f"{WEIGHTS}.") for term in (link.low, link.high)):
                raise BadInput(f"{link.place}: --retrain keeps no order among weights; drop one")


def tune(experiment: Experiment, workers: Workers, retrain: bool = False) -> Tuned:
    refuse_unless_tunable(experiment, retrain)
    return _Tuner(experiment, workers, retrain).tuned()


@dataclass(frozen=True)
class _Answer:
    setting: Setting
    experiment: Experiment
    evidence: Evidence
    confirmation: Sequence[Judged] = ()


class _Tuner:
    def __init__(self, experiment: Experiment, workers: Workers, retrain: bool) -> None:
        self.workers = workers
        self.targets, self.order = required_targets(experiment), order_of(experiment)
        self.space, self.breaches = self.order.space, self.order.breaches()
        self.allowed = [*map(_allowed, self.space.levers)]
        self.trainable = [] if _sets_weights(experiment) else _trainable_players(experiment)
        # What `learned` does under rules that it never met says little, so it always adapts.
        source_of = experiment.roster.source_of
        self.adapting = [each for each in self.trainable if retrain or source_of(each).is_learned]
        self.given = replace(
            experiment, roster=with_trained(with_target_questions(experiment), workers).roster
        )
        self.current = self._fitted(self.given)
        self.searches: list[Evidence] = []

    @cached_property
    def _for_all_settings(self) -> dict[str, StrategySource]:
        """Each `learned`, trained across the settings that the search may try."""
        labels = [each for each in self.adapting if self.given.roster.source_of(each).is_learned]
        points, game = self.current.points, self.given.roster.game
        settings = self.space.spread(max(2, _MOST_PRACTISED // len(points))) if labels else []
        cases = [
            replace(self.space.set_on(p, each), values={}) for each in settings for p in points
        ]
        cases = [
            *(replace(p, values={}) for p in points),
            *(c for c in cases if is_playable(c, game)),
        ]
        roster = _retrained(replace(self.current, points=cases), labels, self.workers)
        return {label: roster.source_of(label) for label in labels}

    def tuned(self) -> Tuned:
        is_out_of_bounds = self.space.cost(self.space.home) > 0
        if is_out_of_bounds and not self.breaches:
            frozen = Space([_frozen(each) for each in self.space.levers], self.space.counts)
            if self._evidence(self.current, frozen).meets(frozen.home):
                self.space, self.order = frozen, Order(self.given, frozen)
        answer = self._answer()
        account = self._account(answer)
        if account.status == Status.MISSED:
            notes = [*self._blame(answer, account.short_of), *account.notes]
            alternatives = list(_alternatives(answer.evidence, self.order))
            account = replace(account, alternatives=alternatives, notes=notes)
        return Tuned(self.space, answer.setting, answer.experiment, account)

    def _answer(self) -> _Answer:
        """If the search's deals were lucky, it searches again on those that showed it up."""
        seed, games = self.given.file.seed, self.given.file.games
        answer = self._searched(self.order.start(), self.current, seed)
        for attempts_left in reversed(range(CONFIRMATIONS)):
            seed = fresh_seed(seed, "confirming a tuning")
            judged = self._judged(answer.experiment, seed, games, "Confirming")
            if worst(judged) == Status.MET or not attempts_left or not _seems_met(answer):
                break
            log.info("Fresh games do not bear it out, so the search goes on.")
            again = self._searched(answer.setting, answer.experiment, seed)
            if not _seems_met(again):
                break
            answer = again
        return replace(answer, confirmation=judged)

    def _searched(self, setting: Setting, found: Experiment, seed: int) -> _Answer:
        """With retraining, rules and heuristics take turns; the players always have the last."""
        for _ in range(_MOST_SEARCHES):
            untuned = replace(found, points=self.current.points)
            if wide := self._for_all_settings:
                named = {**found.roster.named, **wide}
                untuned = replace(untuned, roster=replace(found.roster, named=named))
            evidence = self._evidence(untuned.with_keys(seed=seed), self.space)
            start, roster = setting, found.roster
            setting = Search(evidence, self.order).best_from(start)
            found = replace(found, points=[self.space.set_on(p, setting) for p in untuned.points])
            found = found if setting == start else self._fitted(found)
            if all(
                found.roster.source_of(n) == roster.source_of(n)
                for n in self.adapting
                if n not in wide
            ):
                break
        return _Answer(setting, found, evidence)

    def _account(self, answer: _Answer) -> Tuning:
        before, file = answer.confirmation, self.given.file
        if self.space.changes(answer.setting):
            games = max(file.games // 4, min(file.games, _FEWEST_GAMES_BEFORE))
            seed = fresh_seed(file.seed, "the current design")
            before = self._judged(self.current, seed, games, "The current design")
        return Tuning(
            [*map(_move, self.space.levers, answer.setting, self.allowed)],
            before,
            answer.confirmation,
            [],
            len({each for search in self.searches for each in search.played}),
            sum(search.games for search in self.searches),
            list(self._notes(answer)),
            retrained=answer.experiment.roster is not self.given.roster,
            order=[*map(str, self.order.links)],
        )

    def _evidence(self, experiment: Experiment, space: Space) -> Evidence:
        self.searches.append(Evidence(experiment, space, self.targets, self.workers))
        return self.searches[-1]

    def _fitted(self, experiment: Experiment) -> Experiment:
        return replace(experiment, roster=_retrained(experiment, self.adapting, self.workers))

    def _judged(self, experiment: Experiment, seed: int, games: int, what: str) -> list[Judged]:
        fresh = experiment.with_keys(seed=seed)
        return check(fresh, self.workers, ERROR_RATE / CONFIRMATIONS, [games], what)

    def _blame(self, answer: _Answer, short_of: Sequence[str]) -> Iterator[str]:
        """Says if a setting that breaks the order meets more of the targets, and loses none."""
        evidence, names = answer.evidence, [target.figure.name for target in self.targets]
        if not self.order.links:
            return
        for setting in Search(evidence, self.order).out_of_order(answer.setting):
            gaps = evidence.gaps(evidence.view(setting)).sum(axis=0)
            missed = {name for name, gap in zip(names, gaps, strict=True) if gap}
            if missed < set(short_of):
                yield (
                    "The order seems to stand in the way of "
                    f"{listed(name for name in short_of if name not in missed)}, which may be met "
                    f"with {self.space.show(setting)} (not confirmed). But then "
                    f"{listed(self.order.breaches(setting))}."
                )
                return

    def _notes(self, answer: _Answer) -> Iterator[str]:
        found = answer.experiment
        if self.breaches:
            yield (
                f"The current design breaks the order: {listed(self.breaches)}. "
                "These changes mend that."
            )
        if refused := self.searches[-1].refused:
            setting, reason = next(iter(refused.items()))
            yield (
                f"The rules refused {counted(len(refused), 'setting')}, such as "
                f"{self.space.show(setting)} ({reason})."
            )
        old, new = self.given.roster, found.roster
        if fitted := [each for each in self.adapting if not old.source_of(each).is_learned]:
            better = [each for each in fitted if old.source_of(each) != new.source_of(each)]
            yield (
                f"Retraining improved {listed(better)}; the tuned experiment has the new weights."
                if better
                else "Retraining found no better weights, so the players are as they were."
            )
        if self.space.changes(answer.setting) and self.trainable != self.adapting:
            yield (
                "The players were not retrained for these rules, and players who adapt to them "
                "may move the figures. --retrain allows for that."
            )


def _seems_met(answer: _Answer) -> bool:
    return answer.evidence.meets(answer.setting)


def _frozen(lever: Lever) -> Lever:
    return replace(lever, options=[lever.now[0] if len(lever.now) == 1 else AS_NOW])


def _allowed(lever: Lever) -> str:
    if lever.is_scale and len(lever.options) > 4:
        return f"{lever.options[0]} to {lever.options[-1]}"
    return "; ".join(map(lever.show, lever.options))


def _move(lever: Lever, place: int, allowed: str) -> RuleChange:
    value, options, changed = lever.values[place], lever.options, lever.costs[place] > 0
    at_limit = changed and lever.is_scale and place in (0, len(options) - 1)
    words = lever.key + (f" for {lever.players} players" if lever.players else "")
    before, after = lever.show(AS_NOW), lever.show(value)
    return RuleChange(
        lever.name, words, before, after, allowed, changed, at_limit, getattr(value, "label", value)
    )


def _alternatives(evidence: Evidence, order: Order) -> Iterator[Alternative]:
    """For each target, the setting that comes nearest to it, and then nearest to the rest."""
    space, kept = evidence.space, [each for each in evidence.played if not order.breaches(each)]
    values = {setting: evidence.view(setting)[..., [VALUE]] for setting in kept}
    gaps = {setting: evidence.gaps(view).sum(axis=0) for setting, view in values.items()}
    for number, target in enumerate(evidence.targets):
        best = min(gaps, key=lambda s: (gaps[s][number], gaps[s].sum(), space.cost(s)))
        figures = {
            each: float(max(column, key=each.distance))
            for each, column in zip(evidence.targets, values[best][..., 0].T, strict=True)
        }
        yield Alternative(target, bool(gaps[best][number] == 0), space.show(best), figures)


def _sets_weights(experiment: Experiment) -> bool:
    return any(point.weights for point in experiment.points)


def _trainable_players(experiment: Experiment) -> list[str]:
    """Each `learned` that has no network of its own, and the players that CMA-ES can fit."""
    roster, found = experiment.roster, []
    for label in roster.players_in(
        each for point in experiment.points for each in point.strategies
    ):
        source = roster.source_of(label)
        if source.is_learned:
            if roster.needs_training(label):
                found.append(label)
        elif not source.is_search:
            with suppress(BadInput):
                trainable(Training(roster, label, experiment.points, (), 0, Workers()))
                found.append(label)
    return found


def _retrained(experiment: Experiment, labels: Sequence[str], workers: Workers) -> Roster:
    """A heuristic's new weights are kept only where fresh games show that they beat the old."""
    roster, seed = experiment.roster, fresh_seed(experiment.file.seed, "retraining")
    games = min(_MOST_GAMES, max(_FEWEST_GAMES, experiment.file.games // _BUDGET_FOR_A_TRIAL))
    learners = [label for label in labels if roster.source_of(label).is_learned]
    if learners:
        starts = {training_of(label): roster.source_of(label).weights for label in learners}
        starts = {name: weights for name, weights in starts.items() if "training" in weights}
        untrained = replace(experiment, roster=roster.untrained(*learners), starts=starts)
        fresh = with_trained(with_target_questions(untrained), workers).roster
        roster = roster if fresh == roster else fresh
    for label in (label for label in labels if label not in learners):
        training = Training(
            roster, label, experiment.points, (), seed, workers, games, _GENERATIONS
        )
        weights = evolve(training, quiet=True)
        confirmation = confirm(training, weights)
        log.info("Retrained %s. %s", label, confirmation)
        if confirmation.low > 0:
            roster = roster.reweighted(label, label, weights)
    return roster
