"""Paths to victory: each style of play against each other, and where its points come from."""

from dataclasses import dataclass, replace
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from reports.analysis.match_ups import MatchUps, match_ups
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Finding, Section, Table
from reports.page.words import POINTS, SHARE, listed
from reports.questions.arms import GAIN, too_few, verdicts, was_asked
from reports.statistics.estimates import FOLDS, Estimate, Floats, bonferroni, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TITLE = "Paths to victory"
VIABLE = 0.05  # a style that wins this close to a fair share is a real alternative


@dataclass(frozen=True)
class Styles:
    played: MatchUps
    names: list[str]
    wins: Floats
    """This and the next: fold sums by lone style and then by rivals' style."""
    games: Floats

    @property
    def table(self) -> Estimate:
        return rate(self.wins, self.games)

    @property
    def overall(self) -> Estimate:
        return rate(self.wins.sum(axis=1), self.games.sum(axis=1))


@once
def styles_of(run: RunData) -> Styles:
    played = match_ups(run, "styles")
    names = list(dict.fromkeys(played.players + played.rivals))
    lone, rest = ([names.index(name) for name in side] for side in (played.players, played.rivals))
    wins, games = np.zeros((2, len(names), len(names), FOLDS))
    wins[lone, rest], games[lone, rest] = played.sums["wins"], played.sums["games"]
    if played.seats == 2:  # one match-up fills both cells
        wins[rest, lone], games[rest, lone] = (
            games[lone, rest] - wins[lone, rest],
            games[lone, rest],
        )
    return Styles(played, names, wins, games)


def section(run: RunData) -> Section | None:
    if not was_asked(run, "styles"):
        return None
    styles = styles_of(run)
    played, chart = styles.played, _chart(styles)
    judged = verdicts(played.wins - played.fair, VIABLE)
    figures = (played.wins.intervals(), played.lead.intervals(), judged)
    counts = (played.total("games"), played.total("stalled"))
    rows = list(zip(played.players, played.rivals, *figures, *counts, strict=True))
    columns: list[Column | str] = ["Style", "Against", Column("Wins", SHARE)]
    columns += [Column("Lead in points", GAIN), "Verdict", "Games", "Stalled"]
    keys = ("player", "rivals", "wins", "lead", "verdict", "games", "stalled")
    method = (
        f"In games of {played.seats} players, one seat plays one style and the rest another. "
        f"{played.told} A verdict says whether the wins are over {VIABLE:.0%} of games from a fair "
        "share. Verdicts, and the intervals in the sentences, hold together at 95% over all "
        "match-ups.\n\nThe styles are the players on offer. One that loses may be badly played "
        "rather than a bad plan, and a better plan may exist: balance train looks for one."
    )
    return Section(
        TITLE,
        _findings(styles, chart),
        [chart],
        [Table("Every match-up", columns, rows)],
        method,
        summary={"styles": [dict(zip(keys, row, strict=True)) for row in rows]},
    )


def _findings(styles: Styles, chart: Chart) -> list[Finding]:
    names, fair, level = styles.names, styles.played.fair, bonferroni(len(styles.played.players))
    if np.isnan(styles.overall.limits()).any():
        return [Finding(too_few("styles"), "undecided")]
    best = int(styles.overall.value.argmax())
    overall, against = styles.overall[best].interval(level), styles.table[:, best].intervals(level)
    others = [style for style in range(len(names)) if style != best]
    nearest = max(others, key=lambda style: np.nan_to_num(against[style].value))
    viable = [names[style] for style in others if against[style].low > fair - VIABLE]
    open_cases = [names[n] for n in others if against[n].low <= fair - VIABLE < against[n].high]
    first = (
        f"Of {len(names)} styles, {names[best]} does best: it wins {SHARE.show(overall)} over all "
        f"its match-ups, where a fair share is {SHARE.number(fair)}."
    )
    second = (
        f"The best answer to {names[best]} is {names[nearest]}, which wins "
        f"{SHARE.show(against[nearest])} against it. Styles sure to win at least "
        f"{SHARE.number(fair - VIABLE)} against it: {listed(viable) or 'none'}"
        + (f"; too close to tell: {listed(open_cases)}." if open_cases else ".")
    )
    edge = (styles.overall[best] - fair).interval(level).verdict(VIABLE)
    gap = (styles.table[nearest, best] - fair).interval(level).verdict(VIABLE)
    return [
        Finding(first, edge, 30, chart, overall),
        Finding(second, gap, 45 if gap == "matters" else 20, chart, against[nearest]),
    ]


def _chart(styles: Styles) -> Chart:
    order = np.argsort(-styles.overall.value, kind="stable")
    names, table, fair = [styles.names[n] for n in order], styles.table, styles.played.fair
    low, high = table.limits(bonferroni(len(styles.played.players)))
    return charts.heat_map(
        f"Over all match-ups, {names[0]} wins most and {names[-1]} least",
        table.value[order][:, order],
        names,
        names,
        "Against",
        "",
        replace(SHARE, digits=0),
        centre=fair,
        faint=~((low > fair) | (high < fair))[order][:, order],
        note="Games won by the style on the left. In brackets: it may be just a fair share.",
    )


def sources_section(run: RunData) -> Section | None:
    if not was_asked(run, "styles") or "seat" not in run.tables.columns("styles_points"):
        return None
    names = styles_of(run).names
    sources, points = points_by_source(run)
    if not sources or np.isnan(points.value).any():
        return None
    shares = points.value / np.maximum(1, np.abs(points.value).sum(axis=1, keepdims=True))
    leaning = shares - shares.mean(axis=0)
    style, source = np.unravel_index(leaning.argmax(), leaning.shape)
    interval = points[style, source].interval(bonferroni(leaning.size))
    chart = _stacked(
        f"Of all styles, {names[style]} leans most on {sources[source]}", names, sources, points
    )
    text = (
        f"The style that stands out most is {names[style]}: it takes {POINTS.show(interval)} a "
        f"game from {sources[source]}, where the average style takes "
        f"{POINTS.number(points.value[:, source].mean())}."
    )
    rows: list[list[Cell]] = [
        [name, *points[place].intervals()] for place, name in enumerate(names)
    ]
    columns: list[Column | str] = ["Style", *(Column(name, POINTS) for name in sources)]
    return Section(
        TITLE,
        [Finding(text, chart=chart, interval=interval)],
        [chart],
        [Table("Points in a game, by source", columns, rows)],
        "Each style's points in the match-ups above, over every seat that it filled.",
        watched=True,
    )


def points_by_source(run: RunData) -> tuple[list[str], Estimate]:
    """The sources are the first columns of the game's `points` that add up to its scores."""
    styles, keys = styles_of(run), ("point", "game_id", "seat")
    played, names = styles.played, styles.names
    columns = [name for name in run.tables.columns("styles_points") if name not in keys]
    lone, rest = (
        np.array([names.index(n) for n in side]) for side in (played.players, played.rivals)
    )

    def measure(rows: Rows) -> Measures:
        alone = rows["game_id"] % played.seats == rows["seat"]  # it moves one seat on each game
        by = rows.by(np.where(alone, lone[rows.points], rest[rows.points]), len(names))
        numbers = (name for name in columns if rows[name].dtype.kind in "if")
        values = {name: np.zeros(len(rows)) for name in columns} | {n: rows[n] for n in numbers}
        return {"seat": by.sums()} | {n: by.sums(np.nan_to_num(v)) for n, v in values.items()}

    sums = tally(run, "styles_points", ["seat", *columns], measure)
    points = np.stack([sums[name] for name in columns or ["seat"]], axis=2)
    adds_up = points.sum(axis=1).cumsum(axis=1) == played.sums["scores"][:, None]
    count = int(np.flatnonzero(adds_up.all(axis=(0, 2))).max(initial=-1)) + 1
    return columns[:count], mean(points.sum(axis=0)[:, :count], sums["seat"].sum(axis=0)[:, None])


def _stacked(title: str, names: list[str], sources: list[str], points: Estimate) -> Chart:
    legend = list(zip(sources, cycle(charts.COLOURS)))

    def draw(axes: "Axes") -> None:
        for side in (np.maximum(points.value, 0), np.minimum(points.value, 0)):
            starts = side.cumsum(axis=1) - side
            for source, (_, colour) in enumerate(legend):
                rows = np.arange(len(names))
                axes.barh(rows, side[:, source], 0.7, starts[:, source], color=colour, ec="white")
        charts.label_rows(axes, names)
        axes.grid(axis="y", visible=False)
        charts.scale(axes.xaxis, "Points in a game")

    told = (
        f"{n}: {listed(map(POINTS.number, row))}"
        for n, row in zip(names, points.value, strict=True)
    )
    alt = f"Points from {listed(sources)}. {'; '.join(told)}."
    return Chart(title, alt, draw, 56 + 28 * len(names), charts.room_for(names), legend)
