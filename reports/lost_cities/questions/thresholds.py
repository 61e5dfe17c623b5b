"""From which whole number a card pays: a rule for the table, and the sums for each stage."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from reports.analysis.forks import Contrast
from reports.lost_cities.questions.maps import AGAINST, MOST_RESERVE, Advice, Maps, span_name
from reports.page.parts import Cell, Table
from reports.statistics.estimates import FOLDS, Estimate, Floats, Interval, mean

_A_LITTLE = 4
_SURELY_WORSE = 2.4  # standard errors; more than the usual 2, as the best was picked for being so


@dataclass(frozen=True)
class Threshold:
    """Play from this number up. Infinity: never; NaN: cannot tell."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @classmethod
    def best(cls, gains: Floats, forks: Floats) -> "Threshold":
        """From fold sums for each whole number from 0. Only numbers that were seen can be named."""
        if not Contrast({"all forks": forks.sum(axis=0)}, "all").known:
            return cls()
        seen = np.flatnonzero(forks.any(axis=-1))
        numbers, totals = [*map(float, seen), math.inf], _from_each(gains[seen])
        best = int(totals.sum(axis=-1).argmax())
        lost = totals[best] - totals
        errors = lost.std(axis=-1, ddof=1) * math.sqrt(FOLDS)
        low, high = np.flatnonzero(lost.sum(axis=-1) <= _SURELY_WORSE * errors)[[0, -1]]
        if high - low == len(seen):
            return cls()
        return cls(numbers[best], numbers[low], numbers[high])

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)

    @property
    def pays(self) -> str:
        """To follow "it pays"."""
        if self.value == math.inf:
            return "not at all"
        return f"from a sum of {self.value:.0f}" if self.value else "on any hand"

    @property
    def in_a_cell(self) -> str:
        if not self.known:
            return "cannot tell"
        value, low, high = (
            "never" if each == math.inf else f"{each:.0f}"
            for each in (self.value, self.low, self.high)
        )
        return value + (f" ({low} to {high})" if low != high else "")

    @property
    def interval(self) -> Interval:
        ends = (each if each < math.inf else math.nan for each in (self.value, self.low, self.high))
        return Interval(*ends)  # type: ignore[arg-type]


def _from_each(gains: Floats) -> Floats:
    """The total from each place on, and then that of nothing."""
    return np.concatenate([gains[::-1].cumsum(axis=0)[::-1], np.zeros((1, *gains.shape[1:]))])


@dataclass(frozen=True)
class Rule:
    """Play now if the sum in hand and the spare turns add up to `total`, with `reserve` spare."""

    total: Threshold
    reserve: int
    gains: Estimate
    """Against waiting, by that total, where the player has the reserve."""
    sides: Estimate
    """The same, a little short of the total, and from it up."""

    @property
    def edges(self) -> list[Interval]:
        """The gains one short of the total, and just at it."""
        places = (self.total.value - 1, self.total.value)
        return [
            self.gains[int(at)].interval() if 0 <= at < math.inf else Interval(math.nan)
            for at in places
        ]

    def plays(self, hand_sum: float, spare: float) -> bool:
        return spare >= self.reserve and hand_sum + spare >= self.total.value


def rule_of(maps: Maps, kind: int = 0, case: int = 0) -> Rule:
    gains, weights, forks = (
        maps.sums[f"by total {name}"][case, kind] for name in ("wait", "weight", "forks")
    )
    # Of reserves that do equally well, the largest keeps to positions that were seen.
    reserves = range(MOST_RESERVE, 0, -1)
    reserve = max(reserves, key=lambda n: _from_each(gains[n:].sum(axis=(0, 2))).max())
    gain, weight, count = (each[reserve:].sum(axis=0) for each in (gains, weights, forks))
    total = Threshold.best(gain, count)
    curve = mean(gain, weight).where(Contrast({"all forks": count}, "all").known)

    def sides(whole: Floats) -> Floats:
        short = total.value - np.arange(len(whole))
        return np.stack([(short > 0) & (short <= _A_LITTLE), short <= 0]) @ whole

    return Rule(total, reserve, curve, mean(sides(gain), sides(weight)))


def misfits(maps: Maps, rule: Rule, kind: int = 0) -> int:
    """The cells of the map by spare turns whose advice is against the rule's from edge to edge."""
    if not maps.by_spare:
        return 0
    count = 0
    for (band, stage), advice in np.ndenumerate(maps.by_spare.advice[kind]):
        worst, best = zip(maps.hands.spans[band], maps.spare.spans[stage], strict=True)
        count += advice == Advice.HOLD and rule.plays(*worst)
        count += advice == Advice.PLAY and not rule.plays(*best)
    return count


def break_even(maps: Maps, against: str, kind: int = 0, case: int = 0) -> list[Threshold]:
    """The sum in hand from which playing pays, by rising cards left."""
    gains, forks = (maps.sums[f"by sum {name}"][case, kind] for name in (against, "forks"))
    return list(map(Threshold.best, gains, forks))


def break_even_rows(maps: Maps) -> list[dict[str, Any]]:
    return [
        {"handshake": kind + 1, "cards_left": stage, "against": arm, "sum": even.interval}
        | {"pays": even.pays if even.known else None}
        for arm in AGAINST
        for kind in range(maps.kinds)
        for stage, even in zip(maps.cards.spans, break_even(maps, arm, kind), strict=True)
    ]


def break_even_table(maps: Maps, columns: dict[str, tuple[str, int]], note: str) -> Table:
    """Each column is against an arm, for a kind."""
    evens = [break_even(maps, *each) for each in columns.values()]
    rows: list[list[Cell]] = [
        [span_name(stage, True), *(each[place].in_a_cell for each in evens)]
        for place, stage in enumerate(maps.cards.spans)
    ]
    title = "By cards left alone: the sum in hand from which to play"
    return Table(title, ["Cards left", *columns], rows[::-1], note)
