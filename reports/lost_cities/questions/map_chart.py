"""The chart of a map: numbered cells, coloured by their advice."""

from typing import TYPE_CHECKING

import numpy as np

from reports.lost_cities.questions.maps import (
    MOST_BANDS,
    POINTS_THAT_MATTER,
    Advice,
    Map,
    span_name,
)
from reports.lost_cities.questions.thresholds import Rule
from reports.page.charts import INK
from reports.page.parts import Chart
from reports.page.words import WHOLE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SOFT_INK = "#4d555e"
COLOURS = {
    Advice.PLAY: "#7fbbe6",
    Advice.HOLD: "#f6c79f",
    Advice.EITHER: "#dcecd5",
    Advice.UNSURE: "#e4e6ea",
    Advice.MIXED: "#e6d3ec",
}


def map_chart(title: str, shown: Map, note: str, rule: Rule | None = None) -> Chart:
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
        if rule:
            axes.plot(*_outline(shown, rule), color=INK, linewidth=2, clip_on=False)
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
    legend += [("the rule, at each cell's middle", INK)] * bool(rule)
    return Chart(title, alt, draw, height, 68, legend, f"{note} Blank: too rare to measure.")


def _outline(shown: Map, rule: Rule) -> tuple[list[int], list[int]]:
    """A staircase under the cells whose middle hand the rule plays."""
    x: list[int] = []
    y: list[int] = []
    for stage, turns in enumerate(shown.time.spans):
        waits = sum(not rule.plays(sum(hands) / 2, sum(turns) / 2) for hands in shown.sums.spans)
        x, y = [*x, stage, stage + 1], [*y, waits, waits]
    first = max(0, 2 * (y[::2].count(len(shown.sums))) - 1)
    return x[first:], y[first:]
