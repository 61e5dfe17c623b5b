"""From which number a card pays: a rule for the table, and the chart of a map."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

from experiments.lost_cities.maps import (
    AGAINST,
    MOST_BANDS,
    MOST_RESERVE,
    POINTS_THAT_MATTER,
    Advice,
    Map,
    Maps,
    Span,
    span_name,
)
from reports.analysis.forks import Contrast
from reports.page.parts import Cell, Chart, Table
from reports.page.words import WHOLE
from reports.statistics.estimates import FOLDS, Floats, Interval, Verdict, mean

if TYPE_CHECKING:
    from matplotlib.axes import Axes


HARDLY = POINTS_THAT_MATTER / 2
_BAND, _BANDS = 4, 3  # totals in a band, and bands on each side of the rule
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
    bands: Sequence[tuple[Span, Interval]]
    """Playing now against waiting, where the player has the reserve, for bands of that total on
    both sides of the rule's. Every figure about the rule is read from these."""

    def band_at(self, total: float) -> Interval:
        found = (gain for (low, high), gain in self.bands if low <= total <= high)
        return next(found, Interval(math.nan))

    @property
    def close(self) -> Span | None:
        """The totals around the rule's at which the choice hardly matters."""
        spans = []
        for side in (-1, 1):
            beyond = [each for each in self.bands if (each[0][0] >= self.total.value) == (side > 0)]
            spans += [span for span, _ in takewhile(_hardly_matters, beyond[::side])]
        return (min(spans)[0], max(spans)[1]) if spans else None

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
    if not math.isfinite(total.value):
        return Rule(total, reserve, [])
    starts = int(total.value) + _BAND * np.arange(-_BANDS, _BANDS)
    members = (np.arange(len(gain)) - starts[:, None]) // _BAND == 0
    known = Contrast({"all forks": members @ count}, "all").known
    found = mean(members @ gain, members @ weight).where(known).intervals()
    spans = [(max(0, start), start + _BAND - 1) for start in starts.tolist()]
    return Rule(total, reserve, [each for each in zip(spans, found, strict=True) if each[1].known])


def _hardly_matters(band: tuple[Span, Interval]) -> bool:
    is_small = band[1].verdict(POINTS_THAT_MATTER) == Verdict.NEGLIGIBLE
    return is_small and abs(band[1].value) < HARDLY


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


def break_even_table(maps: Maps, columns: dict[str, tuple[str, int]]) -> Table:
    """Each column is against an arm, for a kind."""
    evens = [break_even(maps, *each) for each in columns.values()]
    rows: list[list[Cell]] = [
        [span_name(stage, True), *(each[place].in_a_cell for each in evens)]
        for place, stage in enumerate(maps.cards.spans)
    ]
    title = "By cards left alone: the sum in hand from which to play"
    return Table(title, ["Cards left", *columns], rows[::-1])


# The chart of a map: numbered cells, coloured by their advice.


SOFT_INK = "#4d555e"
COLOURS = {
    Advice.PLAY: "#7fbbe6",
    Advice.HOLD: "#f6c79f",
    Advice.EITHER: "#dcecd5",
    Advice.UNSURE: "#e4e6ea",
    Advice.MIXED: "#e6d3ec",
}


def map_chart(title: str, shown: Map, note: str) -> Chart:
    """Of the first kind, with the start of the deal on the left."""
    gains, advice = shown.gain.value[0, 0, :, -MOST_BANDS:], shown.advice[0, :, -MOST_BANDS:]
    bands = ["0", *map(span_name, shown.sums.spans[1:-1]), f"{shown.sums.spans[-1][0]}+"]
    stages = shown.time.spans[-MOST_BANDS:]
    if stages != shown.time.spans:
        note += f" The last {stages[0][0] - 1} cards are in the table."

    def draw(axes: "Axes") -> None:
        for band, stage in np.argwhere(np.isfinite(gains)):
            x, y = stage + np.array([0, 1, 1, 0]), band + np.array([0, 0, 1, 1])
            axes.fill(x, y, color=COLOURS[advice[band, stage]], ec="white", lw=1)
            text = WHOLE.number(gains[band, stage])
            axes.text(stage + 0.5, band + 0.46, text, ha="center", va="center")
        for row, name in enumerate(bands):
            at = (len(stages) + 0.12, row + 0.46)
            axes.text(*at, name, ha="right", va="center", c=SOFT_INK)
        for column, (low, high) in enumerate(stages):
            name = f"≤{high}" if low < 0 else f"{high}\n{low}" if low < high else str(low)
            axes.text(column + 0.5, -0.15, name, ha="center", va="top", c=SOFT_INK)
        axes.set(xlim=(len(stages), 0), ylim=(0, len(bands)), xticks=[], yticks=[], frame_on=False)
        axes.set_xlabel(f"{shown.time.title} (early → late)", labelpad=40)
        axes.set_ylabel("Sum of the suit in hand", labelpad=48)
        axes.figure.subplots_adjust(bottom=60 / height, right=0.995)

    height = 70 + 25 * len(bands)
    columns = ", ".join(span_name(stage, True) for stage in stages[::-1])
    alt = f"Points gained, by sum in hand and {shown.time.title.lower()} ({columns}). " + " ".join(
        f"Sum {band}: {', '.join(map(WHOLE.change.number, row[::-1]))}."
        for band, row in zip(bands, gains, strict=True)
    )
    words = {
        Advice.PLAY: "play now",
        Advice.HOLD: "wait" if shown.against == "wait" else "never play",
        Advice.EITHER: f"either: within {POINTS_THAT_MATTER:g} points",
        Advice.UNSURE: Advice.UNSURE.value,
        Advice.MIXED: "it depends: the cell's edges differ",
    }
    legend = [(words[each], colour) for each, colour in COLOURS.items() if each in advice]
    return Chart(title, alt, draw, height, 68, legend, f"{note} Blank: too rare to measure.")
