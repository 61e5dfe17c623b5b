"""The chart of a map: panels of numbered cells, with the break-even line between their colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reports.lost_cities.questions.maps import Maps, span_name, telling
from reports.page.charts import INK
from reports.page.parts import Chart
from reports.page.words import WHOLE
from reports.statistics.estimates import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PAYS, COSTS, BLANK, SOFT_INK = "#4f9fd6", "#ec8b3c", "#f1f2f4", "#4d555e"
_GAP = 0.75  # between panels, in cells


@dataclass(frozen=True)
class Panel:
    title: str
    gains: Floats
    """This and the next two: by band and stage."""
    sure: Floats
    telling: Floats


def panel(maps: Maps, title: str, arm: str, kind: int = 0) -> Panel:
    gain = maps.contrast(arm).margin[0, kind]
    return Panel(title, gain.value, maps.signs(arm)[0, kind] != 0, telling(gain))


def map_chart(title: str, maps: Maps, panels: Sequence[Panel], note: str) -> Chart:
    stages, bands = len(maps.stages), [span_name(band) for band in maps.bands]
    bands[-1] = f"{maps.bands[-1][0]}+"
    starts = np.arange(len(panels)) * (stages + _GAP)
    sizes = np.abs([each.gains for each in panels])
    reach = np.quantile(sizes[np.isfinite(sizes)], 0.9) if np.isfinite(sizes).any() else 1

    def draw(axes: "Axes") -> None:
        for start, each in zip(starts, panels, strict=True):
            _cells(axes, start, each, max(reach, 1))
            _break_even(axes, start, each)
            axes.text(start + stages / 2, len(bands) + 0.2, each.title, ha="center", weight="bold")
            for edge, left in enumerate([*(stage[1] for stage in maps.stages), 0]):
                axes.text(
                    start + edge, -0.15, str(left), ha="center", va="top", size=11, c=SOFT_INK
                )
        for row, band in enumerate(bands):
            axes.text(-0.15, row + 0.5, band, ha="right", va="center", size=11, c=SOFT_INK)
        axes.set(xlim=(0, starts[-1] + stages), ylim=(0, len(bands) + 0.6))
        axes.set(xticks=[], yticks=[], frame_on=False)
        axes.set_xlabel("Cards left in the draw pile (early → late)", labelpad=24)
        axes.set_ylabel("Sum of the suit in hand", labelpad=41)

    columns = ", ".join(span_name(stage, True) for stage in maps.stages)
    alt = f"Points gained, by sum in hand, with {columns} cards left. " + " ".join(
        f"{each.title}, sum {band}: {', '.join(map(WHOLE.change.number, row))}."
        for each in panels
        for band, row in zip(bands, each.gains, strict=True)
    )
    legend = [("pays", PAYS), ("costs", COSTS), ("break-even line", INK)]
    note += (
        " In brackets: too close to zero to call; the line is dotted where no sure cell touches it."
        " Grey: too rare to measure."
    )
    return Chart(title, alt, draw, 76 + 34 * len(bands), 62, legend, note)


def _cells(axes: "Axes", start: float, shown: Panel, reach: float) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    shades = LinearSegmentedColormap.from_list("", [COSTS, "#ffffff", PAYS]).with_extremes(
        bad=BLANK
    )
    depth = np.sign(shown.gains) * np.sqrt(np.abs(shown.gains) / reach)  # small gains still show
    y, x = (np.arange(length + 1) for length in shown.gains.shape)
    axes.pcolormesh(start + x, y, depth, cmap=shades, vmin=-1, vmax=1, ec="white", lw=0.5)
    for band, stage in np.argwhere(np.isfinite(shown.gains)):
        gain = shown.gains[band, stage]
        text = WHOLE.number(gain)
        text, size = (text, 11) if shown.sure[band, stage] else (f"({text})", 9.5)
        axes.text(start + stage + 0.5, band + 0.47, text, ha="center", va="center", size=size)


def steps(shown: Panel) -> list[tuple[float, bool]]:
    """By stage: the top of the highest cell that costs, and whether a sure cell touches it."""
    found: list[tuple[float, bool]] = []
    for column, sure in zip(
        np.where(shown.telling, shown.gains, np.nan).T, shown.sure.T, strict=True
    ):
        losing = np.flatnonzero(column <= 0)
        top = int(losing[-1]) + 1 if len(losing) else 0
        firm = bool(sure[max(top - 1, 0) : top + 1].any())
        found.append((top, firm) if top or column[0] > 0 else (np.nan, False))
    return found


def _break_even(axes: "Axes", start: float, shown: Panel) -> None:
    """A dotted staircase, drawn over in full where it is firm."""
    heights, firm = np.repeat(steps(shown), 2, axis=0).T
    x = start + (np.arange(len(heights)) + 1) // 2
    axes.plot(x, heights, color=INK, linewidth=1.2, linestyle=":", clip_on=False)
    y = np.where(firm, heights, np.nan)
    axes.plot(x, y, color=INK, linewidth=2.6, solid_joinstyle="round", clip_on=False)
