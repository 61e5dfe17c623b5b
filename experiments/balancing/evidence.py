"""What the games so far say of each setting. All settings are played on the same deals.

A *view* is an array by point, target and then a figure's low end, value and high end.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from experiments.balancing.check import level_for, temporary_run
from experiments.cases import BadRules, Case
from experiments.files.errors import log
from experiments.running.backends import Workers
from experiments.setup.experiment import Experiment
from experiments.setup.levers import Setting, Space
from reports.sections.targets import Target, judge
from reports.statistics.estimates import Floats
from simulator.jit.records import raw

LOW, VALUE, HIGH = range(3)
CONFIRMATIONS = 2  # at most; they share the error rate
UNKNOWN = 1e6  # the shortfall of a figure that cannot be told
_FEWEST_GAMES = 400
_ALWAYS_AFFORDABLE = 20_000
_GAMES_AT_ONCE = 200_000
_QUIET_SECONDS = 15
_CLEAR, _LIKELY = 2.5, 2.0  # standard errors


def sample_sizes(budget: int) -> list[int]:
    """Each is four times the last. The search stops short of the budget, so that what it can
    show, the confirmation can very likely show again."""
    most = max(budget // 2, min(budget, _ALWAYS_AFFORDABLE))
    sizes = [most >> shift for shift in range(30, 0, -2) if most >> shift >= _FEWEST_GAMES]
    return [*(size - size % 24 for size in sizes), most]  # whole sets of seatings


class Evidence:
    def __init__(
        self, experiment: Experiment, space: Space, targets: Sequence[Target], workers: Workers
    ) -> None:
        self.experiment, self.space, self.workers = experiment, space, workers
        self.targets, self.sizes = targets, sample_sizes(experiment.file.games)
        self.level = level_for(experiment, CONFIRMATIONS)
        self._errors_in_an_arm = float(ndtri((1 + self.level) / 2))
        self._low, self._high = np.array([[each.low, each.high] for each in targets], float).T
        self._scale = np.array([*map(_scale, targets)])
        self.games, self._told = 0, time.monotonic()
        self.refused: dict[Setting, str] = {}
        self.tried: dict[Setting, list[int]] = {}
        """A case for each point. Settings that differ only at other points share it."""
        self._numbers: dict[object, int] = {}
        self._cases: list[Case] = []
        self._seen: list[dict[int, Floats]] = []  # by case and stage: a place in `sizes`

    def playable(self, settings: Iterable[Setting]) -> list[Setting]:
        settings = list(dict.fromkeys(settings))
        for setting in settings:
            if setting not in self.tried and setting not in self.refused:
                try:
                    cases = (self.space.set_on(p, setting) for p in self.experiment.points)
                    self.tried[setting] = [*map(self._number, cases)]
                except BadRules as error:
                    self.refused[setting] = error.mistakes[0]
        return [setting for setting in settings if setting in self.tried]

    @property
    def played(self) -> list[Setting]:
        return [each for each, cases in self.tried.items() if all(self._seen[n] for n in cases)]

    def _number(self, case: Case) -> int:
        game = self.experiment.roster.game
        key = raw(game.packed(case.settings(game))), case.strategies, repr(case.weights)
        if key not in self._numbers:
            self._numbers[key] = len(self._cases)
            self._cases.append(replace(case, values={}))
            self._seen.append({})
        return self._numbers[key]

    def play(self, settings: Iterable[Setting], stage: int) -> None:
        self._play([n for setting in self.playable(settings) for n in self.tried[setting]], stage)

    def _play(self, numbers: Sequence[int], stage: int) -> None:
        todo = [n for n in dict.fromkeys(numbers) if stage not in self._seen[n]]
        games = self.sizes[stage]
        asks = any(target.figure.question for target in self.targets)
        at_once = 1 if asks else max(1, _GAMES_AT_ONCE // games)
        for batch in (todo[first : first + at_once] for first in range(0, len(todo), at_once)):
            cases = [self._cases[number] for number in batch]
            with temporary_run(self.experiment, cases, self.targets, self.workers) as played:
                judged = judge(played.play(games), self.targets, self.level)
            self._count(games * len(batch))
            for number in batch:  # where a target does not apply, it is as good as met
                self._seen[number][stage] = np.clip(0, self._low, self._high)[:, None].repeat(3, 1)
            for each in judged:
                row = each.interval.low, each.interval.value, each.interval.high
                self._seen[batch[each.point]][stage][self.targets.index(each.target)] = row

    def _count(self, games: int) -> None:
        self.games += games
        if time.monotonic() > self._told + _QUIET_SECONDS:
            log.info(f"Searching: {self.games:,} games under {len(self.tried):,} settings so far")
            self._told = time.monotonic()

    def _stage(self, number: int) -> int:
        return max(self._seen[number])

    def view(self, setting: Setting) -> Floats:
        """The latest figures, with the intervals that the largest sample would give them."""
        return np.array([self._projected(number) for number in self.tried[setting]])

    def _projected(self, number: int) -> Floats:
        stage = self._stage(number)
        seen = self._seen[number][stage]
        value, narrowing = seen[:, [VALUE]], np.sqrt(self.sizes[stage] / self.sizes[-1])
        return value + np.nan_to_num(seen - value) * narrowing  # type: ignore[no-any-return]

    def gaps(self, view: Floats) -> Floats:
        """By point and target: how far the interval lies outside the range, on its scale."""
        outside = np.maximum(0, np.maximum(self._low[:, None] - view, view - self._high[:, None]))
        return np.asarray(np.nan_to_num(outside.mean(axis=-1) / self._scale, nan=UNKNOWN))

    def shortfall(self, view: Floats) -> Floats:
        return self.gaps(view).sum(axis=(-2, -1))  # type: ignore[no-any-return]

    def effect(self, rival: Setting, setting: Setting) -> Floats:
        """By point and target: the rival's figure less the setting's, or 0 if it may be luck."""
        return np.array([*map(self._difference, self.tried[rival], self.tried[setting])])

    def _difference(self, one: int, other: int) -> Floats:
        stage = max(self._seen[one].keys() & self._seen[other].keys())
        a, b = self._seen[one][stage], self._seen[other][stage]
        arms = [np.fmax(x[:, HIGH] - x[:, VALUE], x[:, VALUE] - x[:, LOW]) for x in (a, b)]
        luck = np.hypot(arms[0], arms[1]) * _CLEAR / self._errors_in_an_arm
        difference = a[:, VALUE] - b[:, VALUE]
        return np.where(np.abs(difference) < luck, 0, difference)

    def shortfall_beside(self, rival: Setting, setting: Setting) -> float:
        """The rival's shortfall, counting only its clear differences from the setting."""
        view = self.view(setting) + self.effect(rival, setting)[..., None]
        return float(self.shortfall(np.where(np.isnan(view), self.view(rival), view)))

    def meets(self, setting: Setting) -> bool:
        """Plays on only at the points that are a close call, and only while there is hope."""
        if not self.playable([setting]):
            return False
        self.play([setting], 0)
        while close := [n for n in self.tried[setting] if not self._is_met(n)]:
            if not all(map(self._has_hope, close)):
                return False
            number = min(
                close, key=lambda n: (self._stage(n), -self.gaps(self._projected(n)).sum())
            )
            self._play([number], self._stage(number) + 1)
        return True

    def _is_met(self, number: int) -> bool:
        seen = self._seen[number][self._stage(number)]
        return bool(((self._low <= seen[:, LOW]) & (seen[:, HIGH] <= self._high)).all())

    def _has_hope(self, number: int) -> bool:
        stage = self._stage(number)
        low, value, high = self._seen[number][stage].T
        slack = _LIKELY / self._errors_in_an_arm - np.sqrt(self.sizes[stage] / self.sizes[-1])
        too_low = value + slack * (high - value) < self._low
        too_high = value - slack * (value - low) > self._high
        return stage + 1 < len(self.sizes) and not (too_low | too_high).any()


def _scale(target: Target) -> float:
    """A miss counts against the range's width, or against its bound if that is smaller."""
    sizes = (target.high - target.low, abs(target.low), abs(target.high))
    return min((size for size in sizes if 0 < size < np.inf), default=target.figure.smallest)
