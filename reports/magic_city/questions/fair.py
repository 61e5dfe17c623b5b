"""Fair points: the margin given up for a challenge, over how often it is completed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from reports.data import RunData
from reports.magic_city.questions.answers import Forks, is_answered
from reports.questions.arms import FEWEST_FORKS
from reports.statistics.estimates import Estimate, Interval, mean, rate, stack
from reports.statistics.tally import once
from simulator.magic_city.components import MAX_CHALLENGE_POINTS, challenge_class
from simulator.magic_city.settings import MagicCity

LEAST_COMPLETION = 0.5
MISPRICING_THAT_MATTERS = 0.5  # beyond it, another whole number is nearer


@dataclass(frozen=True)
class Prices:
    cost: Estimate
    """The margin given up, whether or not the challenge was completed."""
    completion: Estimate

    @classmethod
    def of(cls, forks: Forks, control: int, groups: Sequence[Sequence[int]]) -> "Prices":
        """One price for each group of cases."""
        members = np.array([np.bincount(cases, minlength=len(forks.values)) for cases in groups])
        games, margin, done = (members @ forks.sums[n] for n in ("games", "margin", "result"))
        return cls(forks.margin[control] - mean(margin, games), rate(done, games))

    @property
    def fair(self) -> Estimate:
        return (self.cost / self.completion).where(self.completion.value >= LEAST_COMPLETION)


@dataclass(frozen=True)
class Priced:
    """Challenges, or their classes."""

    names: list[str]
    printed: list[float]
    prices: Prices

    @property
    def overpaid(self) -> Estimate:
        return Estimate.exact(self.printed) - self.prices.fair


@dataclass(frozen=True)
class ChallengeValues:
    forks: Forks
    challenges: Priced
    """A row for each of the list's, so a challenge with two copies has two."""
    classes: Priced


def printed_points(rules: dict[str, Any]) -> list[tuple[str, int]]:
    return MagicCity(**rules).priced_challenges


def printed_by_class(rules: dict[str, Any]) -> dict[str, float]:
    """The mean printed points."""
    rows = [(challenge_class(letters), points) for letters, points in printed_points(rules)]
    names = in_order([name for name, _ in rows])
    return {name: fmean(points for each, points in rows if each == name) for name in names}


def in_order(classes: Sequence[str]) -> list[str]:
    """Shortest first, and mixed before pure."""
    return sorted(set(classes), key=lambda name: (name.replace("pair", "2")[-1], name))


@once
def challenge_values(run: RunData) -> ChallengeValues:
    forks = Forks(run, "challenge_values")
    (control,), rows = forks.cases(quest="none"), printed_points(forks.rules())
    letters, points = [row[0] for row in rows], np.array([row[1] for row in rows])
    cases = np.array([forks.cases(quest=each)[0] for each in letters])
    classes = np.array([challenge_class(each) for each in letters])
    printed = printed_by_class(forks.rules())
    by_class = Prices.of(forks, control, [cases[classes == name].tolist() for name in printed])
    return ChallengeValues(
        forks,
        Priced(letters, points.tolist(), Prices.of(forks, control, cases[:, None].tolist())),
        Priced(list(printed), list(printed.values()), by_class),
    )


def class_prices(forks: Forks, classes: Sequence[str], **values: Any) -> Prices:
    """From the cases with these values, whose quests are drawn from a whole class."""
    (control,) = forks.cases(quest="none", **values)
    return Prices.of(forks, control, [forks.cases(quest=name, **values) for name in classes])


def fair_by(forks: Forks, column: str, classes: Sequence[str]) -> Estimate:
    """By class, and then by each value of a column."""
    prices = (class_prices(forks, classes, **{column: each}) for each in forks.distinct(column))
    return stack([each.fair for each in prices])


def worst_mispricing(run: RunData) -> Estimate:
    return challenge_values(run).challenges.overpaid.largest(absolute=True)


def suggested_list(run: RunData) -> list[tuple[str, int]]:
    if not is_answered(run, "challenge_values"):
        return []
    listed = challenge_values(run).challenges
    return suggestions(listed.names, listed.printed, listed.prices.fair.intervals())


def suggestions(
    letters: Sequence[str], printed: Sequence[float], fair: Sequence[Interval]
) -> list[tuple[str, int]]:
    """Fair points, rounded, wherever their interval rules the printed ones out.

    A challenge whose price cannot be told costs at least as much as any that it contains.
    """
    rows = list(zip(letters, printed, fair, strict=True))
    measured = [
        (text, _rounded(points, interval)) for text, points, interval in rows if interval.known
    ]

    def at_least(text: str, points: float) -> int:
        within = (value for part, value in measured if Counter(part) < Counter(text))
        return max([round(points), *within])

    return [
        (text, _rounded(points, interval) if interval.known else at_least(text, points))
        for text, points, interval in rows
    ]


def _rounded(printed: float, fair: Interval) -> int:
    if fair.count >= FEWEST_FORKS and (printed < fair.low or printed > fair.high):
        return min(max(1, round(fair.value)), MAX_CHALLENGE_POINTS)
    return round(printed)
