"""The usual kinds of chart, in one colour-blind-safe style.

Each takes a title that states the finding, and writes its own text alternative. Several series
are given as a mapping from their labels; a lone series needs none.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from reports.page.parts import WIDTH, Chart
from reports.page.words import PLAIN, POINTS, SHARE, Unit, listed
from reports.statistics.estimates import Estimate, Floats, Interval
from reports.statistics.tally import Histogram

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's palette, without its yellow.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
INK, GREY = "#22272e", "#7a828c"
_MARKERS = "osD^vPX"
_LONGEST_LABEL = 26
_LETTER = 7.7  # pixels across, on average, in a wide font
_MOST_BINS = 60
_MOST_DOTS, _MOST_DOTS_WITH_INTERVALS = 1000, 100

Series = Estimate | Sequence[Interval]


def dots(
    title: str,
    labels: Sequence[str],
    series: Series | Mapping[str, Series],
    axis: str,
    unit: Unit = PLAIN,
    *,
    reference: float | None = None,
    marks: Mapping[str, Sequence[float]] | None = None,
    band: tuple[float, float] | None = None,
    bars: bool = False,
    texts: Sequence[str] = (),
    note: str = "",
) -> Chart:
    """A row for each label, with dots or bars and their intervals.

    `reference` is a line across all rows and `band` a shaded range; `marks` are exact values, such
    as printed points. `texts` are written at the end of the rows.
    """
    intervals, rows = _intervals(series), np.arange(len(labels))
    step = 0.7 / max(1, len(intervals))

    def draw(axes: "Axes") -> None:
        for place, (each, colour, marker) in enumerate(_styled(intervals)):
            value, low, high = _columns(each)
            at = rows + (place - (len(intervals) - 1) / 2) * step
            if bars:
                axes.barh(at, np.nan_to_num(value), step * 0.9, color=colour)
            else:
                axes.plot(value, at, marker, color=colour, markersize=5)
            axes.plot(*_strokes(low, high, at), color=INK if bars else colour, linewidth=1.4)
        for values in (marks or {}).values():
            axes.plot(values, rows, "|", color=INK, markersize=11, markeredgewidth=1.8)
        if reference is not None:
            axes.axvline(reference, color=GREY, linewidth=1, linestyle="--")
        if band:
            axes.axvspan(*band, color=GREY, alpha=0.14, linewidth=0, zorder=0)
        if texts:
            ends = [row for each in intervals.values() for row in _columns(each)]
            _write_after(axes, np.fmax.reduce([*ends, *(marks or {}).values()]), texts)
        _by_rows(axes, labels, axis, unit)

    height = 56 + len(labels) * max(17 if len(labels) > 12 else 28, 10 * len(intervals) + 6)
    legend = [*_legend(intervals), *((label, INK) for label in marks or {})]
    alt = _described(axis, labels, intervals, unit)
    return Chart(title, alt, draw, height, _room_for(labels), legend, note)


changes = partial(dots, reference=0)
"""Dots on either side of no change."""
share_bars = partial(dots, unit=SHARE, bars=True)


def lines(
    title: str,
    x: Sequence[float] | Floats,
    series: Series | Mapping[str, Series],
    x_axis: str,
    y_axis: str,
    unit: Unit = PLAIN,
    *,
    reference: float | None = None,
    exact: Mapping[str, Sequence[float] | Floats] | None = None,
    joined: bool = True,
    least_span: float = 0.0,
    note: str = "",
) -> Chart:
    """Lines with their intervals as bands, or a scatter. `exact` curves are dashed.

    The upright axis covers at least `least_span`, so that a negligible change looks flat.
    """
    intervals = _intervals(series)

    def draw(axes: "Axes") -> None:
        for each, colour, marker in _styled(intervals):
            value, low, high = _columns(each)
            if joined:
                axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
                axes.plot(x, value, color=colour, marker=marker if len(x) <= 25 else "", ms=4)
            elif len(x) <= _MOST_DOTS_WITH_INTERVALS:
                axes.plot(*_strokes(low, high, np.array(x))[::-1], color=colour, lw=0.8, alpha=0.5)
                axes.plot(x, value, marker, color=colour, markersize=5, alpha=0.8, mew=0)
            else:
                every = -(-len(x) // _MOST_DOTS)
                axes.plot(x[::every], value[::every], "s", color=colour, ms=2.5, alpha=0.5, mew=0)
        for curve, colour in zip((exact or {}).values(), cycle(_exact_colours(intervals, exact))):
            axes.plot(x, curve, color=colour, linewidth=1.2, linestyle="--")
        if reference is not None:
            axes.axhline(reference, color=GREY, linewidth=1, linestyle="--")
        if least_span > np.ptp(ends := axes.get_ylim()):
            bottom = max(
                np.mean(ends) - least_span / 2, -np.inf if ends[1] < 0 else min(ends[0], 0)
            )
            axes.set_ylim(bottom, bottom + least_span)
        _scale(axes.xaxis, x_axis, whole=all(float(each).is_integer() for each in x))
        if len(x) <= 6:
            axes.set_xticks(x)
        _scale(axes.yaxis, y_axis, unit)

    alt = _described(f"{y_axis} by {x_axis}", [f"{each:.4g}" for each in x], intervals, unit)
    return Chart(title, alt, draw, legend=_legend(intervals) + _dashed(intervals, exact), note=note)


def curves(
    title: str,
    series: Mapping[str, Sequence[tuple[float, Interval]]],
    x_axis: str,
    y_axis: str,
    unit: Unit = PLAIN,
    *,
    reference: float | None = None,
    ringed: Sequence[tuple[float, float]] = (),
    note: str = "",
) -> Chart:
    """Lines with their intervals as bands, each at its own places along the level axis."""

    def draw(axes: "Axes") -> None:
        for points, colour, marker in _styled(series):
            x, (value, low, high) = [at for at, _ in points], _columns([y for _, y in points])
            axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
            axes.plot(x, value, color=colour, marker=marker, ms=4)
        for place in ringed:
            axes.plot(*place, "o", ms=12, markerfacecolor="none", mec=INK, markeredgewidth=1.5)
        if reference is not None:
            axes.axhline(reference, color=GREY, linewidth=1, linestyle="--")
        _scale(axes.xaxis, x_axis, whole=True)
        _scale(axes.yaxis, y_axis, unit)

    told = (
        f"{label}: {listed((f'{unit.number(y.value)} at {x:.3g}' for x, y in points), 12)}."
        for label, points in series.items()
    )
    alt = " ".join([f"{y_axis} by {x_axis}.", *told])
    return Chart(title, alt, draw, legend=_legend(series), note=note)


def histogram(
    title: str,
    series: Mapping[str, Histogram],
    axis: str,
    *,
    exact: Mapping[str, Histogram] | None = None,
    note: str = "",
) -> Chart:
    """Each series as shares of its own total. `exact` distributions are dashed."""
    series = {label: each for label, each in series.items() if each.total}
    edges = _edges([*series.values(), *(exact or {}).values()])

    def shares(each: Histogram) -> Floats:
        return np.histogram(each.values, edges, weights=each.counts)[0] / each.counts.sum()  # type: ignore[no-any-return]

    def draw(axes: "Axes") -> None:
        x = np.repeat(edges, 2)
        for each, colour, _ in _styled(series):
            y = np.pad(np.repeat(shares(each), 2), 1)
            axes.fill(x, y, color=colour, alpha=0.35 / len(series), linewidth=0)
            axes.plot(x, y, color=colour, linewidth=1.5)
        for each, colour in zip((exact or {}).values(), cycle(_exact_colours(series, exact))):
            axes.plot(x, np.pad(np.repeat(shares(each), 2), 1), "--", color=colour, linewidth=1.1)
        axes.set_ylim(bottom=0)
        width = round(edges[1] - edges[0])
        _scale(axes.xaxis, axis + (f", in steps of {width:,}" if width > 1 else ""), whole=True)
        _scale(axes.yaxis, "Share of games", SHARE)

    middles = (
        f"{label or 'All'}: 90% lie from {low:g} to {high:g}, around {median:g}"
        for label, each in series.items()
        for low, median, high in [each.quantile([0.05, 0.5, 0.95])]
    )
    alt = f"Distribution of {axis.lower()}. {'. '.join(middles)}."
    return Chart(title, alt, draw, legend=_legend(series) + _dashed(series, exact), note=note)


def ranges(title: str, series: Mapping[str, Histogram], axis: str, note: str = "") -> Chart:
    """A row for each distribution, for when they would hide each other as histograms."""
    shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    marks = {label: each.quantile(shares) for label, each in series.items() if each.total}
    low, lower, middle, upper, high = np.array(list(marks.values())).T
    rows = np.arange(len(marks))

    def draw(axes: "Axes") -> None:
        axes.axvline(0, color=GREY, linewidth=1, linestyle="--")
        axes.plot(*_strokes(low, high, rows), color=COLOURS[0], linewidth=2)
        axes.plot(*_strokes(lower, upper, rows), color=COLOURS[0], lw=12, solid_capstyle="butt")
        axes.plot(middle, rows, "o", color="white", markeredgecolor=INK, markersize=7)
        _by_rows(axes, list(marks), axis, whole=True)

    told = (f"{label}: {each[0]:g} to {each[-1]:g}" for label, each in marks.items())
    note = f"The line holds nine in ten, the bar the middle half, and the dot is the median. {note}"
    alt = f"{axis}, nine times in ten. {'; '.join(told)}."
    return Chart(title, alt, draw, 56 + 30 * len(marks), _room_for(list(marks)), note=note.strip())


def stacked(
    title: str,
    names: Sequence[str],
    sources: Sequence[str],
    points: Floats,
    axis: str = "Points in a game",
) -> Chart:
    """A bar for each name, of what it has from each source."""
    legend, rows = list(zip(sources, cycle(COLOURS))), np.arange(len(names))

    def draw(axes: "Axes") -> None:
        for side in (np.maximum(points, 0), np.minimum(points, 0)):
            starts = side.cumsum(axis=1) - side
            for source, (_, colour) in enumerate(legend):
                axes.barh(rows, side[:, source], 0.7, starts[:, source], color=colour, ec="white")
        _by_rows(axes, names, axis)

    told = (f"{n}: {listed(map(POINTS.number, row))}" for n, row in zip(names, points, strict=True))
    alt = f"{axis}, from {listed(sources)}. {'; '.join(told)}."
    return Chart(title, alt, draw, 56 + 28 * len(names), _room_for(names), legend)


def heat_map(
    title: str,
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    x_axis: str,
    y_axis: str,
    unit: Unit = PLAIN,
    *,
    centre: float = 0.0,
    deepest: float = np.inf,
    faint: Floats | None = None,
    note: str = "",
) -> Chart:
    """Numbered cells, blue above `centre` and orange below; the first row is at the top.

    Colours deepen up to `deepest` from it. `faint` cells are in brackets, for the undecided.
    """
    offsets = np.asarray(values, float) - centre
    reach = min(deepest, np.abs(offsets[np.isfinite(offsets)]).max(initial=1e-9))
    left = _room_for(rows) + (20 if y_axis else 0)
    longest = max((len(unit.number(each)) for each in np.ravel(values)), default=0)
    across = _LETTER * len(columns) * (longest + 1.5 * (faint is not None))
    width = max(WIDTH, left + across + 16)
    slanted = _LETTER * max(map(len, columns), default=0) * len(columns) > width - left

    def draw(axes: "Axes") -> None:
        from matplotlib.colors import LinearSegmentedColormap

        shades = LinearSegmentedColormap.from_list("", ["#ee9a55", "#ffffff", "#62aadb"])
        x, y = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
        axes.pcolormesh(x, y, offsets, cmap=shades, vmin=-reach, vmax=reach, ec="white", lw=1)
        for row, column in np.argwhere(np.isfinite(offsets)):
            text = unit.number(offsets[row, column] + centre)
            text = f"({text})" if faint is not None and faint[row, column] else text
            axes.text(column, row, text, ha="center", va="center")
        _label_rows(axes, rows)
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(x[1:] - 0.5, map(_short, columns), **(slant if slanted else {}))
        axes.set(xlabel=x_axis, ylabel=y_axis, frame_on=False)
        axes.grid(visible=False)
        if slanted:
            axes.figure.subplots_adjust(bottom=(below + 44) / height)

    below = 0.6 * _room_for(columns) - (0 if x_axis else 24) if slanted else 0
    height = 56 + 28 * len(rows) + below
    cells = (
        f"{label}: {', '.join(map(unit.number, row))}"
        for label, row in zip(rows, values, strict=True)
    )
    alt = f"{y_axis} by {x_axis} ({', '.join(columns)}). {'; '.join(cells)}."
    return Chart(title, alt, draw, height, left, note=note, width=width)


def _scale(axis: "Axis", label: str, unit: Unit = PLAIN, whole: bool = False) -> None:
    """Name a number axis, and write its ticks in a unit."""
    from matplotlib.ticker import MaxNLocator

    def tick(value: float, _: object) -> str:
        number = f"{round(value * (100 if unit.percent else 1), 9):z,.10g}".replace("-", "−")
        return number + ("%" if unit.percent and not unit.name else "")

    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(tick)
    axis.set_label_text(_short(label, 52))


def _by_rows(
    axes: "Axes", labels: Sequence[str], axis: str, unit: Unit = PLAIN, whole: bool = False
) -> None:
    _label_rows(axes, labels)
    axes.grid(axis="y", visible=False)
    _scale(axes.xaxis, axis, unit, whole)


def _write_after(axes: "Axes", ends: Floats, texts: Sequence[str]) -> None:
    """The axis grows to make room."""
    left, right = axes.get_xlim()
    for row, (end, text) in enumerate(zip(ends, texts, strict=True)):
        if np.isfinite(end):
            axes.annotate(text, (end, row), (8, 0), textcoords="offset points", va="center")
            share = (8 + _LETTER * len(text)) / axes.bbox.width
            right = max(right, left + (end - left) / max(0.3, 1 - share))
    axes.set_xlim(left, right)


def _label_rows(axes: "Axes", labels: Sequence[str]) -> None:
    """Plain text, as matplotlib's ticks cost several times as much."""
    axes.set(yticks=[], ylim=(max(1, len(labels)) - 0.5, -0.5))
    beside = axes.get_yaxis_transform()
    for row, label in enumerate(labels):
        axes.text(-0.02, row, _short(label), transform=beside, ha="right", va="center")
    axes.yaxis.set_label_coords(0.03, 0.55, axes.figure.transSubfigure)


def _room_for(labels: Sequence[str]) -> float:
    return 18 + max((_LETTER * len(_short(label)) for label in labels), default=0)


def _short(label: str, longest: int = _LONGEST_LABEL) -> str:
    label = " ".join(label.split())
    half = longest // 2
    return label if len(label) <= longest else f"{label[: half - 1]}…{label[-half:]}"


def _intervals(series: Series | Mapping[str, Series]) -> dict[str, Sequence[Interval]]:
    return {
        label: each.intervals() if isinstance(each, Estimate) else each
        for label, each in (series if isinstance(series, Mapping) else {"": series}).items()
    }


def _columns(intervals: Sequence[Interval]) -> Floats:
    return np.array([(each.value, each.low, each.high) for each in intervals]).reshape(-1, 3).T


def _strokes(low: Floats, high: Floats, at: Floats) -> tuple[Floats, Floats]:
    """Many level strokes as one broken line."""
    return np.column_stack([low, high, np.full(len(at), np.nan)]).ravel(), np.repeat(at, 3)


def _styled(series: Mapping[str, Any]) -> list[tuple[Any, str, str]]:
    return list(zip(series.values(), cycle(COLOURS), cycle(_MARKERS)))


def _legend(series: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(label, colour) for label, colour in zip(series, cycle(COLOURS)) if label]


def _exact_colours(series: Mapping[str, Any], exact: Mapping[str, Any] | None) -> Sequence[str]:
    """Curves with the labels of the series take their colours."""
    return COLOURS if list(series) == list(exact or {}) else (INK, GREY, *COLOURS[::-1])


def _dashed(series: Mapping[str, Any], exact: Mapping[str, Any] | None) -> list[tuple[str, str]]:
    colours = zip(exact or {}, cycle(_exact_colours(series, exact)))
    return [(f"{label} (dashed)", colour) for label, colour in colours if label not in series]


def _described(
    what: str, labels: Sequence[str], series: Mapping[str, Sequence[Interval]], unit: Unit
) -> str:
    def told(intervals: Sequence[Interval]) -> str:
        pairs = (pair for pair in zip(labels, intervals, strict=True) if pair[1].known)
        return listed((f"{label}: {unit.number(each.value)}" for label, each in pairs), 12)

    return " ".join(
        [f"{what}.", *(f"{name} {told(each)}.".strip() for name, each in series.items())]
    )


def _edges(histograms: Sequence[Histogram]) -> Floats:
    """Bins of whole numbers over all but the thinnest tails."""
    ends = np.array([each.quantile([0.0005, 0.9995]) for each in histograms] or [[0, 0]])
    low, high = ends.min(), ends.max()
    widths = (step * 10**power for power in range(12) for step in (1, 2, 5))
    width = next(width for width in widths if (high - low) / width <= _MOST_BINS)
    first = low // width - (low // width != 0)  # a margin, but counts never go below 0
    return np.arange(first, high // width + 3) * width - 0.5  # type: ignore[no-any-return]
