"""From games at prices drawn by lot to each card's demand curve, fair value and verdict."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from pydantic import BaseModel

from experiments.questions.verdicts import FAIR, TOO_STRONG, TOO_WEAK
from reports.analysis.answers import NOT_TESTED, Answers
from reports.manifest import GAMES
from reports.statistics.estimates import (
    FEWEST_GAMES,
    LEVEL,
    Floats,
    Interval,
    bonferroni,
    mean,
    rate,
    student,
)
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.forks.demand import DEMAND_COLUMNS
from simulator.forks.kinds import NO_KIND
from simulator.play import WHOLE_WIN

if TYPE_CHECKING:
    import pandas as pd

CHANGES = "price_changes"
TOLERANCE = 0.25  # of a printed value, and at least 1: a smaller gap does not matter
_WITHIN_REACH = 0.5  # of the players who meet a card; a price that fewer can pay counts for less
_KNOWN = 0.35  # of the players who are offered a card; if fewer take it, they may lack its plan
_RESPONDS = 0.05  # the least change in the usual card's demand, over the values tried
_LAST_RESORT = 2  # A player who takes a card only after passing it so often counts as half a buyer.
_UNWANTED = 0.1  # of its chances
_LEAST_STRETCH = 0.6
_WIDEST = 2  # tolerances; with a wider gap, or a wider interval, a card is not called fair
_SURE_PAIR, _PAIR_THAT_MATTERS = 4, 0.03  # in standard errors, and in wins


class Design(BaseModel):
    """What is priced. A series keeps it in the notes of its first case."""

    sheet: str
    column: str
    rule: str
    """The one that sets the column's cells."""
    is_cost: bool
    """Or else it is a payout."""
    printed: dict[str, int]
    """For every row."""
    cards: list[str]
    """Those that players can take, in the order of their kinds."""
    levels: list[list[int]]
    """By card, the values that it is tried at."""
    tried: list[str]
    """A player was trained to take each of these, and did no better."""
    unsimulated: list[str]
    """A part of each one's text is not simulated."""
    least: int
    most: int
    """This and the last are the limits of the column."""


@dataclass(frozen=True)
class Price:
    card: str
    printed: int
    fair: Interval
    verdict: str
    suggested: int
    is_bound: bool = False
    """Its fair value lies beyond all that were tried."""

    @property
    def gap(self) -> float:
        """In tolerances."""
        return (self.fair.value - self.printed) / tolerance(self.printed)


def tolerance(printed: int) -> float:
    return max(1.0, TOLERANCE * abs(printed))


class Demand:
    """Arrays are by case and card. Two separate trainings each play half of the cases."""

    def __init__(self, answers: Answers) -> None:
        cases = answers.cases()
        self.answers, self.design = answers, Design(**cases[0].notes["design"])
        cards, rule = self.design.cards, self.design.rule
        self.printed = np.array([self.design.printed[card] for card in cards])
        self.prices = np.array([[*map(values.get, cards)] for values in answers.rule(rule)])
        self.trainings = np.array(answers.column("training"))
        self._folds = tally(answers, GAMES, DEMAND_COLUMNS, self._measure)
        # Players may want one copy of a card dearly, and no more. A draft hands out every copy.
        self._demand = ("buyers", "met") if self.design.is_cost else ("taken", "offered")
        self._sums = {name: each.sum(axis=-1) for name, each in self._folds.items()}

    def _measure(self, rows: Rows) -> Measures:
        by, took = rows.by(rows["kind_offered"], len(self.printed)), rows["times_taken"] > 0
        return {
            "seats": rows.sums(rows["kind_offered"] == NO_KIND),
            "met": by.sums(),
            "takers": by.sums(took),
            "buyers": by.sums(took * np.where(rows["times_passed"] < _LAST_RESORT, 1, 0.5)),
            "offered": by.sums(rows["times_offered"]),
            "taken": by.sums(rows["times_taken"]),
            "when": by.sums(took * rows["percent_played"] / 100),
        }

    def curve(self, card: int) -> list[tuple[float, Interval]]:
        """Its demand at each value where it was often offered."""
        values = np.unique(self.prices[:, card])
        at = (self.prices[:, card] == values[:, None]).astype(float)
        shares = rate(*(at @ self._folds[name][:, card] for name in self._demand))
        points = zip(values.tolist(), shares.intervals(), strict=True)
        return [(value, share) for value, share in points if share.count >= FEWEST_GAMES]

    def when(self, card: int) -> Interval:
        """At its printed value, how much of a game has gone when a player first takes it."""
        at = self.prices[:, card] == self.printed[card]
        return mean(*(self._folds[n][at, card].sum(axis=0) for n in ("when", "takers"))).interval()

    def _share(self, card: int, cases: Floats, *ratio: str) -> tuple[Floats, Floats]:
        """The values that it had in these cases, and at each its demand, or another ratio."""
        values = np.unique(self.prices[cases, card])
        at = (self.prices[:, card] == values[:, None]) & cases
        sums = (self._sums[name] for name in ratio or self._demand)
        above, below = (at @ (each[:, card] if each.ndim > 1 else each) for each in sums)
        return values, above / np.maximum(1, below)

    def _area(self, card: int, cases: Floats) -> float:
        """The area under a demand curve is the most that players will pay, on average."""
        values, demand = self._share(card, cases)
        met = self._share(card, cases, "met", "seats")[1]
        demand = demand * np.minimum(1, met / max(1e-9, _WITHIN_REACH * met.max()))
        return float(np.interp(np.arange(1, values.max() + 1), values, demand).sum())

    def _fair_costs(self, cases: Floats) -> Floats:
        """Cards compete for few purchases, so areas run low. They are moved and stretched to the
        set's own costs, but never squeezed far, or a set with one cost would look even. Below the
        middle they fall to 0, which is what a card that nobody takes is worth."""
        areas = np.array([self._area(card, cases) for card in range(len(self.printed))])
        stretch = max(_LEAST_STRETCH, _spread(self.printed) / max(1e-9, _spread(areas)))
        shift = np.median(self.printed - stretch * areas)
        share = np.minimum(1, areas / max(1e-9, float(np.median(areas)))) if shift > 0 else 1
        return np.asarray(stretch * areas + shift * share)

    def _fair_payouts(self, cases: Floats) -> Floats:
        """Each card pays in its own way. It is fair where it is taken as often as the usual one.
        A card that is taken less leaves more for the rest, so the usual share moves with it."""
        kept = (self.prices == self.printed) & cases[:, None]
        taken, offered = (self._sums[name] * kept for name in self._demand)
        shares = taken.sum(axis=0) / np.maximum(1, offered.sum(axis=0))
        way, found = -1 if self.slope < 0 else 1, []
        for card in range(len(self.printed)):
            values, demand = self._share(card, cases)
            at = self.prices[:, card] == values[:, None]
            seen, due = (at @ np.delete(n, card, 1).sum(axis=1) for n in (taken, offered * shares))
            lead = demand - np.median(shares) * (seen + 1) / (due + 1)
            found.append(np.interp(0, _rising(way * lead), values))
        return np.array(found)

    @cached_property
    def slope(self) -> float:
        """How much more often the usual card is taken at its highest value than at its lowest."""
        every = self.trainings > 0
        curves = (self._share(n, every)[1] for n in range(len(self.printed)))
        return float(np.median([each[-1] - each[0] for each in curves]))

    @property
    def responds(self) -> bool:
        return abs(self.slope) >= _RESPONDS

    @cached_property
    def rows(self) -> list[Price]:
        """For every row of the sheet, in its order."""
        found = {each.card: each for each in self._priced()} if self.responds else {}
        return [
            found.get(card) or Price(card, printed, Interval(math.nan), NOT_TESTED, printed)
            for card, printed in self.design.printed.items()
        ]

    @property
    def changes(self) -> dict[str, int]:
        """The value to try, for each card that is out of line."""
        return {each.card: each.suggested for each in self.rows if each.suggested != each.printed}

    def _priced(self) -> list[Price]:
        """The two trainings' gap holds all the luck of prices, deals and that training. One gap
        says little, so a card's error is at least the set's."""
        fair_in = self._fair_costs if self.design.is_cost else self._fair_payouts
        one, other = (fair_in(self.trainings == number) for number in (1, 2))
        units = np.array([*map(tolerance, self.printed)])
        gaps = np.abs(one - other) / 2 / units
        errors = units * np.maximum(gaps, np.sqrt(np.mean(gaps**2)))
        offered = np.flatnonzero(self._sums["offered"].sum(axis=0)).tolist()
        return [self._price(n, (one[n] + other[n]) / 2, errors[n]) for n in offered]

    def _price(self, card: int, value: float, error: float) -> Price:
        design, cards, every = self.design, len(self.printed), self.trainings > 0
        name, printed, levels = design.cards[card], int(self.printed[card]), design.levels[card]
        reach, joint = error * student(cards, np.array([LEVEL, bonferroni(cards)]))
        value = float(max(value, design.least))
        fair = Interval(value, float(max(value - reach, design.least)), float(value + reach))
        gap, is_bound = value - printed, value >= max(levels)
        is_off_scale = is_bound and not design.is_cost
        fair = replace(fair, high=math.nan) if is_off_scale else fair
        suggested = min(design.most, max(round(fair.value), min(printed, *levels)))
        is_known = self._share(card, every, "takers", "met")[1].max() >= _KNOWN
        # If no payout draws players to a card, they lack its plan, and more would not help.
        if name in design.unsimulated or (is_off_scale and self.is_unwanted(name)):
            verdict = NOT_TESTED
        elif abs(gap) - joint <= tolerance(printed) or suggested == printed:
            verdict = FAIR if max(reach, abs(gap)) <= _WIDEST * tolerance(printed) else NOT_TESTED
        elif (gap > 0) == (self.slope < 0):
            # Cards that players cannot use lift the set's scale, so they must truly pay more too.
            pay_more = not design.is_cost or self._area(card, every) > printed + tolerance(printed)
            verdict = TOO_STRONG if pay_more else NOT_TESTED
        else:
            verdict = TOO_WEAK if is_known or name in design.tried else NOT_TESTED
        if verdict not in (TOO_STRONG, TOO_WEAK):
            suggested = printed
        return Price(name, printed, fair, verdict, suggested, is_bound)

    def is_unwanted(self, card: str) -> bool:
        """Whether players pass it over nearly always, even at the best value that was tried."""
        shares = self._share(self.design.cards.index(card), self.trainings > 0, "taken", "offered")
        return bool(shares[1][0 if self.slope < 0 else -1] < _UNWANTED)

    @cached_property
    def partners(self) -> dict[str, str]:
        """For some cards, the one with which their takers win most, beyond what each adds alone."""
        cards = self.design.cards
        columns = ["point", "game_id", *DEMAND_COLUMNS]
        parts = self.answers.tables.scan(GAMES, columns, lambda rows: _pair_sums(rows, len(cards)))
        counts, wins = (_by_holding(each) for each in np.sum([*parts], axis=0))
        with np.errstate(all="ignore"):
            both, one, other, neither = wins / counts
            errors = np.sqrt((0.25 / counts).sum(axis=0))  # No share of a win varies more.
        gains = both - one - other + neither
        is_sure = gains > np.maximum(_SURE_PAIR * errors, _PAIR_THAT_MATTERS)
        gains = np.where(is_sure & (both > np.maximum(one, other)), gains, 0)
        return {a: cards[row.argmax()] for a, row in zip(cards, gains, strict=True) if row.any()}


@once
def demand_of(answers: Answers) -> Demand:
    return Demand(answers)


def _spread(values: Floats) -> float:
    return float(np.abs(values - np.median(values)).mean())


def _rising(values: Floats) -> Floats:
    """Halfway between the nearest rising curves above and below."""
    level = (np.maximum.accumulate(values) + np.minimum.accumulate(values[::-1])[::-1]) / 2
    return np.asarray(level + 1e-9 * np.arange(len(values)))


def _pair_sums(rows: "pd.DataFrame", cards: int) -> Floats:
    """The seats that took both of two cards, and their wins. A last card stands for every seat.
    Only the first half counts, since a late purchase tells more of the game than of the card."""
    kinds = rows["kind_offered"].to_numpy()
    seats = rows.groupby(["point", "game_id", "seat_offered"]).ngroup().to_numpy()
    took, wins = np.zeros((seats.max(initial=-1) + 1, cards + 1)), np.zeros(len(rows))
    took[seats, kinds] = (rows["times_taken"] > 0) & (rows["percent_played"] < 50) | (
        kinds == NO_KIND
    )
    wins[seats] = rows["sixtieths_won"] / WHOLE_WIN
    return np.array([took.T @ took, took.T @ (took * wins[: len(took), None])])


def _by_holding(sums: Floats) -> Floats:
    """For each pair: with both, with either alone, and with neither."""
    both, one, every = sums[:-1, :-1], sums[:-1, -1:], sums[-1, -1]
    return np.array([both, one - both, one.T - both, every - one - one.T + both])
