"""Demand for challenges: from games at random prices to fair ones and their intervals.

Within a class, the log odds of a completion are taken to be linear in the logarithms of the
challenge's own price and of each class's average price. The prices were drawn by lot, so what
follows them was caused by them.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from experiments.magic_city.figures import OFFER_COLUMNS, in_order, real_offers
from reports.analysis.answers import Answers
from reports.statistics.estimates import Estimate, Floats, Interval, Limits, student
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.magic_city.settings import (
    MAX_CHALLENGE_POINTS,
    MAX_LETTERS,
    MagicCity,
    challenge_class,
)

LEAST_PRICE = 0.5  # a fair price may lie below 1, though no list can say so
_PURE_FACTORS = {3: 1.4} | dict.fromkeys(range(4, MAX_LETTERS + 1), 2.0)
_FEWEST_COMPLETIONS = 30
_SANE_SHARE = 2 / 3  # of a typical final score: the most that one challenge should pay
_LEAST_SLOPE = 0.2  # below it, players hardly heed the price
_NEAR_THE_TOP, _STEP = 0.4, 0.5  # in the logarithm of a price
_RIDGE = 0.5  # keeps a challenge that was never completed finite


def usual_price(letters: str, scale: float) -> float:
    """The middle of the prices to try. It ignores the printed points, so they cannot sway it."""
    factor = _PURE_FACTORS.get(len(letters), 1) if len(set(letters)) == 1 else 1
    return 0.75 * len(letters) ** 2 * scale * factor


def highest_price(letters: str, scale: float) -> float:
    """Players train on none above it."""
    return min(3 * usual_price(letters, scale), MAX_CHALLENGE_POINTS)


@dataclass(frozen=True)
class _Curve:
    """A class's coefficients: of each member, of its own price and of each class's."""

    members: Floats
    own: float
    classes: Floats


class Demand:
    """`offers` and `completed` are fold sums, and they and `prices` are by case and challenge."""

    def __init__(self, answers: Answers) -> None:
        rules = answers.rules()
        self.answers = answers
        self.letters = list(dict.fromkeys(row["letters"] for row in rules["challenges"]))
        of_each = [challenge_class(letters) for letters in self.letters]
        self.classes = in_order(of_each)
        self.members: Floats = np.array(self.classes)[:, None] == np.array(of_each)
        tops = [highest_price(letters, answers.values[0]["scale"]) for letters in self.letters]
        first_step = answers.beside("challenge_demand")  # Later ones' prices would feed the limit.
        self.highest = np.minimum(tops, max(1, round(_SANE_SHARE * mean_score(first_step))))
        tried = answers.rule("challenge_points")
        self.prices = np.array([[each[letters] for letters in self.letters] for each in tried])

        def measure(rows: Rows) -> Measures:
            each = real_offers(rows).by(rows.codes("letters", self.letters), len(self.letters))
            return {"offers": each.sums(), "completed": each.sums(rows["completed_by"] >= 0)}

        sums = tally(answers, "challenges", OFFER_COLUMNS, measure)
        self.offers, self.completed = sums["offers"], sums["completed"]

    @property
    def share(self) -> float:
        return float(self.answers.values[0]["completion_share"])

    def by_class(self, values: Floats) -> Floats:
        """The mean over each class's challenges, which are on the last axis."""
        means = [values[..., members].mean(axis=-1) for members in self.members]
        return np.stack(means, axis=-1)

    def log_prices(self, cases: Sequence[int]) -> Floats:
        """By challenge, where all are completed in the wanted share of their offers at once.

        A price stops at the highest sane one, and is NaN where players hardly heed it.
        """
        logs = np.log(self.prices[cases])
        tried, tops = self.by_class(logs), np.log(self.highest)
        curves = [self._curve(cases, members, logs, tried) for members in self.members]
        wanted, levels = scipy.special.logit(self.share), tried.mean(axis=0)
        # Demand levels off at high prices, where no curve is needed to see that it falls short.
        is_short = self._falls_short(cases) & (levels > self.by_class(tops) - _NEAR_THE_TOP)
        found = np.where(is_short @ self.members, tops, np.nan)
        for _ in range(80):  # Each class's price moves the others' demand, so they are relaxed.
            for place, (curve, members) in enumerate(zip(curves, self.members, strict=True)):
                if curve:
                    needed = (wanted - curve.members - curve.classes @ levels) / curve.own
                    found[members] = np.clip(needed, np.log(LEAST_PRICE), tops[members])
                    pull = curve.own / (curve.own + abs(curve.classes[place])) / 2
                    levels[place] += pull * (found[members].mean() - levels[place])
        return found

    def log_guesses(self, cases: Sequence[int]) -> Floats:
        """As `log_prices`; but where there is no curve, a step from those tried towards the aim."""
        found, tried = self.log_prices(cases), np.log(self.prices[cases]).mean(axis=0)
        stepped = tried + np.where(self._falls_short(cases) @ self.members, _STEP, -_STEP)
        return np.where(np.isnan(found), np.minimum(stepped, np.log(self.highest)), found)

    def _falls_short(self, cases: Sequence[int]) -> Floats:
        """By class."""
        done, offers = (each[cases].sum(axis=(0, -1)) for each in (self.completed, self.offers))
        return np.asarray(self.members @ done < self.share * (self.members @ offers))

    def _curve(
        self, cases: Sequence[int], members: Floats, logs: Floats, levels: Floats
    ) -> _Curve | None:
        offers, done = (
            each[cases][:, members].sum(axis=-1).ravel() for each in (self.offers, self.completed)
        )
        if min(done.sum(), (offers - done).sum()) < _FEWEST_COMPLETIONS:
            return None
        count = int(members.sum())
        prices = np.column_stack([logs[:, members].ravel(), np.repeat(levels, count, axis=0)])
        middles = prices.mean(axis=0)
        design = np.hstack([np.tile(np.eye(count), (len(cases), 1)), prices - middles])
        fitted = logistic_regression(design, done, offers)
        slopes = fitted[count:]
        if count == 1:  # Its own price is its class's.
            own = 1 + int(np.flatnonzero((self.members == members).all(axis=1))[0])
            slopes[0], slopes[own] = slopes[0] + slopes[own], 0
        curve = _Curve(fitted[:count] - slopes @ middles, slopes[0], slopes[1:])
        return curve if curve.own > _LEAST_SLOPE else None


demand_of = once(Demand)


def mean_score(answers: Answers) -> float:
    return float(answers.games.sums["score"].sum() / answers.games.scores.sum())


def logistic_regression(design: Floats, hits: Floats, tries: Floats) -> Floats:
    """The coefficients, by Newton's method."""
    fitted, ridge = np.zeros(design.shape[1]), _RIDGE * np.eye(design.shape[1])
    for _ in range(25):
        chances = scipy.special.expit(design @ fitted)
        curvature = design.T * (tries * chances * (1 - chances)) @ design + ridge
        step = np.linalg.solve(curvature, design.T @ (hits - tries * chances) - ridge @ fitted)
        fitted += step
        if np.abs(step).max() < 1e-6:
            break
    return fitted


# Fair prices with their intervals: each training gives its own, and their spread is the doubt.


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

    @property
    def rows(self) -> list[tuple[str, float, Interval, str]]:
        """Each name, printed price, fair price and verdict."""
        printed = (int(each) if each.is_integer() else each for each in self.printed)
        return [*zip(self.names, printed, self.fair.intervals(), self.verdicts, strict=True)]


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
