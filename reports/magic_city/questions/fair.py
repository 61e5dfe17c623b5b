"""Fair prices with their intervals: each training gives its own, and their spread is the doubt."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from reports.analysis.answers import Answers
from reports.magic_city.questions.demand import LEAST_PRICE, Demand, demand_of
from reports.statistics.estimates import Estimate, Floats, Limits, student
from reports.statistics.tally import once
from simulator.magic_city.settings import MagicCity

TOO_LITTLE, TOO_MUCH, ABOUT_RIGHT = "too little", "too much", "about right"
TOO_HARD = "all that is sane, yet too little"
_LEAST_GAP, _LEAST_SHARE_OFF = 1.0, 0.2  # nearer than either, a price is about right
_NEARLY_ALL = 0.97  # a price this near the highest sane one has not been found


@dataclass(frozen=True)
class Priced:
    """Challenges, or their classes."""

    names: list[str]
    printed: Floats
    found: Estimate
    """Up to the highest sane price."""
    highest: Floats

    @property
    def is_beyond(self) -> Floats:
        """Even the highest sane price is not enough."""
        return self.found.value >= _NEARLY_ALL * self.highest

    @property
    def fair(self) -> Estimate:
        return self.found.where(~self.is_beyond)

    @property
    def overpaid(self) -> Estimate:
        return Estimate.exact(self.printed) - self.found

    @property
    def verdicts(self) -> list[str]:
        """Empty where the games cannot tell."""
        (low, high), fair = self.found.limits(), self.found.value
        slack = np.maximum(_LEAST_GAP, _LEAST_SHARE_OFF * fair)
        is_near = np.abs(self.printed - fair) <= slack
        cases = {
            TOO_LITTLE: (self.printed < low) & ~is_near,
            TOO_HARD: self.is_beyond,
            ABOUT_RIGHT: is_near & (high - low <= 4 * slack),
            TOO_MUCH: (self.printed > high) & ~is_near,
        }
        return [*map(str, np.select([*cases.values()], [*cases], ""))]


@dataclass(frozen=True)
class FairPrices:
    demand: Demand
    challenges: Priced
    classes: Priced
    by_training: Floats
    """Each training's own price for each class."""


@once
def fair_prices(answers: Answers) -> FairPrices:
    demand = demand_of(answers)
    groups = answers.distinct("training")
    fitted, logs = (
        np.array([of(answers.where(training=each)) for each in groups])
        for of in (demand.log_prices, demand.log_guesses)
    )
    logs[:, np.isnan(fitted).mean(axis=0) > 0.5] = np.nan  # A lone curve may be luck.
    count, class_logs = len(groups), demand.by_class(logs)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # All may be unknown.
        # Three trainings can agree by luck, so no class is taken to be surer than the average.
        variances = class_logs.var(axis=0, ddof=1)
        variances[variances < 1e-12] = np.nan  # Each training stopped at the same limit.
        class_errors = np.sqrt(np.nan_to_num(np.fmax(variances, np.nanmean(variances))) / count)
    own_variances = demand.by_class((logs - _spread(demand, class_logs)).var(axis=0, ddof=1))
    own_errors = _spread(demand, np.sqrt(own_variances / count))
    own_freedom = _spread(demand, (demand.members.sum(axis=1) - 1) * (count - 1))

    def class_reach(level: float) -> Floats:
        return np.asarray(student(count - 1, level) * class_errors)

    def reach(level: float) -> Floats:
        own = np.nan_to_num(student(own_freedom, level) * own_errors)
        return np.hypot(_spread(demand, class_reach(level)), own)  # type: ignore[no-any-return]

    printed = dict(MagicCity(**answers.run.rules()).priced_challenges)
    points = np.array([printed[letters] for letters in demand.letters], float)
    prices, games = np.exp(logs.mean(axis=0)), answers.played
    singly = Priced(demand.letters, points, _estimate(prices, reach, games), demand.highest)
    by_class = _estimate(demand.by_class(prices), class_reach, games)
    classes = Priced(
        demand.classes, demand.by_class(points), by_class, demand.by_class(demand.highest)
    )
    return FairPrices(demand, singly, classes, demand.by_class(np.exp(logs)))


def _spread(demand: Demand, by_class: Floats) -> Floats:
    """Each class's value, for each of its challenges."""
    return by_class[..., demand.members.argmax(axis=0)]


def _estimate(prices: Floats, reach: Callable[[float], Floats], games: int) -> Estimate:
    """`reach` gives half the width of each interval at a level, in logarithms."""

    def bounds(level: float) -> Limits:
        factor = np.exp(reach(level))
        return np.where(prices > LEAST_PRICE, prices / factor, 0), prices * factor

    sizes = np.full(len(prices), float(games))
    return replace(Estimate.exact(prices), count=sizes, folds=sizes, bounds=bounds)
