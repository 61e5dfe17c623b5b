"""Ceilings: the margin given up for a challenge, over how often it is completed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.figures import FigureList
from reports.analysis.forks import FEWEST_FORKS, Forks
from reports.magic_city.figures import class_words, in_order
from reports.magic_city.questions.outcomes import Outcome
from reports.page import charts
from reports.page.parts import Chart
from reports.page.words import POINTS
from reports.statistics.estimates import Estimate, Interval, mean, rate, stack
from reports.statistics.tally import once
from simulator.magic_city.components import MAX_CHALLENGE_POINTS, challenge_class
from simulator.magic_city.settings import MagicCity

LEAST_COMPLETION = 0.5
MISPRICING_THAT_MATTERS = 0.5  # beyond it, another whole number is nearer
FIGURES = FigureList()


class Prices:
    """One for each group of cases. The cost is the margin given up, completed or not."""

    def __init__(self, forks: Forks, control: int, groups: Sequence[Sequence[int]]) -> None:
        members = np.array([np.bincount(cases, minlength=len(forks.values)) for cases in groups])
        games = members @ forks.sums["forks"]
        self.cost = forks.margin[control] - mean(members @ forks.sums["all margin"], games)
        self.completion = rate(members @ forks.sums["all result"], games)

    @property
    def ceiling(self) -> Estimate:
        return (self.cost / self.completion).where(self.completion.value >= LEAST_COMPLETION)


@dataclass(frozen=True)
class Priced:
    """Challenges, or their classes."""

    names: list[str]
    printed: list[float]
    prices: Prices

    @property
    def overpaid(self) -> Estimate:
        return Estimate.exact(self.printed) - self.prices.ceiling


def printed_by_class(rules: dict[str, Any]) -> dict[str, float]:
    """The mean printed points."""
    rows = [
        (challenge_class(text), points) for text, points in MagicCity(**rules).priced_challenges
    ]
    names = in_order([name for name, _ in rows])
    return {name: fmean(points for each, points in rows if each == name) for name in names}


class Quests(Forks):
    """`challenges` has a row for each of the list's, so a challenge with two copies has two."""

    def __init__(self, answers: Answers) -> None:
        super().__init__(answers)
        (control,), rows = self.where(quest="none"), MagicCity(**self.rules()).priced_challenges
        letters, printed = [row[0] for row in rows], printed_by_class(self.rules())
        cases = np.array([self.where(quest=each)[0] for each in letters])
        singly = Prices(self, control, cases[:, None].tolist())
        self.challenges = Priced(letters, [points for _, points in rows], singly)
        classes = np.array([challenge_class(each) for each in letters])
        by_class = Prices(self, control, [cases[classes == name].tolist() for name in printed])
        self.classes = Priced(list(printed), list(printed.values()), by_class)


quests_of = once(Quests)


def ceiling_outcomes(answers: Answers, column: str) -> tuple[list[Outcome], str]:
    """Each class's ceiling by the values of a column, and an account of the games.

    The question's quests are each drawn from a whole class.
    """
    if not answers.complete:
        return [], ""
    forks = Forks(answers)
    classes = in_order([name for name in forks.distinct("quest") if name != "none"])

    def ceilings(**values: Any) -> Estimate:
        (control,), *groups = (forks.where(quest=name, **values) for name in ("none", *classes))
        return Prices(forks, control, groups).ceiling

    by_class = stack([ceilings(**{column: each}) for each in forks.distinct(column)])
    return [
        Outcome(
            f"the ceiling of {class_words(name)}", POINTS, MISPRICING_THAT_MATTERS, by_class[place]
        )
        for place, name in enumerate(classes)
    ], forks.account


def ceiling_chart(
    cause: str, if_none: str, ceilings: Mapping[str, Estimate], printed: Mapping[str, float]
) -> Chart:
    """The classes' ceilings, with a series for each form that some `cause` takes."""
    values = np.array([each.value for each in ceilings.values()])
    widest = np.fmax.reduce(np.fmax.reduce(values) - np.fmin.reduce(values))
    title = f"{cause} moves a class's ceiling by up to {POINTS.number(widest)}"
    title, marks = title if np.isfinite(widest) else if_none, {"printed": list(printed.values())}
    note = "A dot is missing where under half of the attempts succeed."
    return charts.dots(
        title, [*map(class_words, printed)], ceilings, "Ceiling, in points", marks=marks, note=note
    )


@FIGURES.add("Worst challenge mispricing", POINTS, MISPRICING_THAT_MATTERS)
def worst_challenge_mispricing(answers: Answers) -> Estimate:
    """The widest gap between a challenge's printed points and its ceiling, where it has one."""
    return quests_of(answers).challenges.overpaid.largest(absolute=True)


def list_at_ceilings(answers: Answers) -> list[tuple[str, int]]:
    """The list that the first edition tried."""
    listed = quests_of(answers).challenges
    return suggestions(listed.names, listed.printed, listed.prices.ceiling.intervals())


def suggestions(
    letters: Sequence[str], printed: Sequence[float], ceilings: Sequence[Interval]
) -> list[tuple[str, int]]:
    """Ceilings, rounded, wherever their interval rules the printed ones out.

    A challenge whose price cannot be told costs at least as much as any that it contains.
    """
    rows = list(zip(letters, printed, ceilings, strict=True))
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


def _rounded(printed: float, ceilings: Interval) -> int:
    if ceilings.count >= FEWEST_FORKS and (printed < ceilings.low or printed > ceilings.high):
        return min(max(1, round(ceilings.value)), MAX_CHALLENGE_POINTS)
    return round(printed)
