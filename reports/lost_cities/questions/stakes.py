"""What an expedition stands to lose and to win, and the picture of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from reports.lost_cities.questions.map_chart import SOFT_INK
from reports.page.charts import GREY, INK
from reports.page.parts import Chart, Column, Columns
from reports.page.words import POINTS, SHARE, WHOLE, Unit
from reports.statistics.estimates import Estimate, Floats, Interval, mean, rate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PERCENT = Unit(digits=0, percent=True)
COLUMNS: Columns = [
    Column("Ends below zero", SHARE),
    Column("And then loses", POINTS),
    Column("Otherwise makes", POINTS),
]
KEYS = ("backfires", "loses", "wins")
_LOSS, _WIN = ("#d55e00", "#f0c2a0"), ("#0072b2", "#a9cde4")
_LABEL_ROOM = 0.27  # of the chart's width, at each end


@dataclass(frozen=True)
class Stakes:
    """How often it ends below zero, what it then loses, and what it makes otherwise."""

    backfires: Estimate
    loses: Estimate
    wins: Estimate

    @classmethod
    def of(cls, count: Floats, losing: Floats, score: Floats, lost: Floats, known: Floats) -> Self:
        """From fold sums. `lost` adds up the scores below zero."""
        figures = rate(losing, count), mean(-lost, losing), mean(score - lost, count - losing)
        return cls(*(each.where(known) for each in figures))

    def __getitem__(self, key: Any) -> "Stakes":
        return Stakes(self.backfires[key], self.loses[key], self.wins[key])

    @property
    def cells(self) -> list[Interval]:
        return [each.interval() for each in (self.backfires, self.loses, self.wins)]


@dataclass(frozen=True)
class Bar:
    label: str
    stakes: Stakes
    pale: bool = False
    starts_group: bool = False


def stakes_chart(title: str, bars: Sequence[Bar], note: str) -> Chart:
    """Losses to the left and wins to the right, each with how often it comes."""
    rows = np.cumsum([1 + 0.45 * bar.starts_group for bar in bars])
    cells = [bar.stakes.cells for bar in bars]
    ends = np.nan_to_num(
        [
            (-np.fmax(loses.value, loses.high), np.fmax(wins.value, wins.high))
            for _, loses, wins in cells
        ]
    )
    room = max(np.ptp([0, *ends.ravel()]), 1) * _LABEL_ROOM / (1 - 2 * _LABEL_ROOM)

    def sides(share: Interval, loses: Interval, wins: Interval) -> list[tuple[Interval, str]]:
        both = ((loses.scaled(-1), share.value), (wins, 1 - share.value))
        return [(at, f"{WHOLE.change.number(at.value)} in {PERCENT.number(n)}") for at, n in both]

    def draw(axes: "Axes") -> None:
        for row, bar, each in zip(rows, bars, cells, strict=True):
            ink, beside = SOFT_INK if bar.pale else INK, axes.get_yaxis_transform()
            style: dict[str, Any] = {"va": "center", "c": ink}
            axes.text(-0.01, row, bar.label, ha="right", transform=beside, **style)
            for (end, text), colours in zip(sides(*each), (_LOSS, _WIN), strict=True):
                if end.known:
                    axes.barh(row, end.value, 0.78, color=colours[bar.pale])
                    axes.plot([end.low, end.high], [row, row], color=INK, linewidth=1.2)
                    side, gap = ("right", -0.07) if colours is _LOSS else ("left", 0.07)
                    farthest = max(np.nan_to_num([end.low, end.value, end.high]), key=abs)
                    axes.text(farthest + gap * room, row, text, ha=side, **style)
        axes.axvline(0, color=GREY, linewidth=1)
        axes.set(xlim=(ends.min() - room, ends.max() + room), ylim=(rows[-1] + 0.6, rows[0] - 0.6))
        axes.set(xticks=[], yticks=[], frame_on=False)
        axes.set_xlabel("The expedition's average score, and how often")
        axes.figure.subplots_adjust(bottom=24 / height, right=1)

    height = 40 + 25 * (rows[-1] - rows[0] + 1)
    told = (
        f"{bar.label}: {', '.join(text for end, text in sides(*each) if end.known)}"
        for bar, each in zip(bars, cells, strict=True)
    )
    legend = [("when it ends below zero", _LOSS[0]), ("otherwise", _WIN[0])]
    left = 6 + 7.4 * max(len(bar.label) for bar in bars)
    return Chart(title, f"Average scores. {'; '.join(told)}.", draw, height, left, legend, note)
