"""Runaway leader: what a gift grows into."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Finding, Section, Table
from reports.page.words import POINTS
from reports.questions import arms
from reports.questions.arms import GAIN, WIN_GAIN, Contrast
from reports.statistics.estimates import Estimate, bonferroni, mean
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.gifts import GIFT_POINTS

TITLE = "Runaway leader"
GROWTH_THAT_MATTERS = 1.0
STANDINGS = ("behind", "level", "ahead")


@dataclass(frozen=True)
class Gifts:
    names: list[str]
    sums: dict[str, Any]

    def overall(self, gift: str) -> Contrast:
        return Contrast(self.sums, gift)

    def by_standing(self, gift: str) -> Contrast:
        return Contrast(self.sums, f"{gift} by standing")

    @property
    def growth(self) -> Estimate:
        return self.overall("points").margin[0] - GIFT_POINTS

    @property
    def level(self) -> float:
        """Each gift's worth, and what the standing adds to it, are judged together."""
        return bonferroni(2 * len(self.names))


@once
def gifts_of(run: RunData) -> Gifts:
    columns = run.tables.columns("runaway_leader")
    every = [name.removeprefix("margin_") for name in columns if name.startswith("margin_")]

    def measure(rows: Rows) -> Measures:
        measures = arms.mishaps(rows, every) | {"round": rows.sums(rows["round"])}
        for gift in every[1:]:
            given = rows.where(rows[f"result_{gift}"] == 1)
            measures |= arms.contrast(given, gift, gift, "nothing")
            by_standing = given.by(np.sign(rows["lead"]) + 1, len(STANDINGS))
            measures |= arms.contrast(by_standing, f"{gift} by standing", gift, "nothing")
        return measures

    wanted = ["round", "lead", *arms.arm_columns(every)]
    return Gifts(every[1:], tally(run, "runaway_leader", wanted, measure))


def section(run: RunData) -> Section | None:
    if not arms.was_asked(run, "runaway_leader"):
        return None
    gifts = gifts_of(run)
    if not gifts.growth.interval().known:
        return Section(TITLE, [Finding(arms.too_few("runaway_leader"), "undecided")])
    chart, rows = _gift_chart(gifts), _gift_rows(gifts)
    others = [gift for gift in gifts.names[1:] if gifts.overall(gift).known[0]]
    columns: list[Column | str] = ["Gift", "To a player who is", Column("Final margin", GAIN)]
    keys = ("gift", "standing", "margin", "win", "forks")
    return Section(
        TITLE,
        [_growth(gifts, chart), *(_worth(gifts, gift, chart) for gift in others)],
        [chart],
        [
            Table(
                "What a gift changes", [*columns, Column("Chance to win", WIN_GAIN), "Forks"], rows
            )
        ],
        _gift_method(run, gifts),
        summary={"runaway_leader": [dict(zip(keys, row, strict=True)) for row in rows]},
    )


def _growth(gifts: Gifts, chart: Chart) -> Finding:
    points, growth = gifts.overall("points"), gifts.growth
    worth, verdict = (
        points.margin.interval(),
        growth.interval(gifts.level).verdict(GROWTH_THAT_MATTERS),
    )
    gift = f"A gift of {GIFT_POINTS} points, a third of the way in,"
    if points.spread.value[0] == 0 and worth.value == 0:
        text = f"{gift} was lost in every game: this game works its scores out afresh."
        return Finding(f"{text} So a gift cannot tell whether leads grow.", "undecided")
    text = f"{gift} changes the chance to win by {WIN_GAIN.show(points.win.interval())}. "
    if points.spread.value[0] == 0 and worth.value == GIFT_POINTS:
        text += (
            f"It was still exactly {GIFT_POINTS} at the end of every game: points buy nothing "
            "here, and these players take no notice of who leads."
        )
    else:
        course = {"negligible": "hardly changes", "undecided": "may or may not change"}.get(
            verdict, "grows" if growth.value > 0 else "shrinks"
        )
        text += f"The gift itself {course}: by the end it is worth {POINTS.show(worth)}."
    return Finding(text, verdict, 55 if verdict == "matters" else 25, chart, growth.interval())


def _worth(gifts: Gifts, gift: str, chart: Chart) -> Finding:
    overall, by_standing = gifts.overall(gift), gifts.by_standing(gift).margin[0]
    room = overall.forks.sum() / gifts.sums["forks"].sum()
    whom = f", for the {room:.0%} of players with room for one," if room < 0.995 else ""
    text = (
        f"A free {gift} at that moment{whom} changes the final margin by "
        f"{GAIN.show(overall.margin.interval())}, and the chance to win by "
        f"{WIN_GAIN.show(overall.win.interval())}."
    )
    if (extra := (by_standing[2] - by_standing[0]).interval()).known:
        text += (
            f" Its worth to a leader, less that to a player who is behind, is {GAIN.show(extra)}."
        )
    verdict = overall.margin.interval(gifts.level).verdict(GROWTH_THAT_MATTERS)
    return Finding(text, verdict, 20, chart, overall.margin.interval())


def _named(gift: str) -> str:
    return f"{GIFT_POINTS} points" if gift == "points" else f"a {gift}"


def _gift_chart(gifts: Gifts) -> Chart:
    worth = POINTS.show(float(gifts.overall("points").margin.value[0]))
    return charts.dots(
        f"A gift of {GIFT_POINTS} points is worth {worth} by the end",
        [f"Given when {standing}" for standing in STANDINGS],
        {_named(gift): gifts.by_standing(gift).margin[0] for gift in gifts.names},
        "Change in the final margin, in points",
        reference=GIFT_POINTS,
        bars=True,
        note=f"A gift of points that ends beyond the dashed line, at {GIFT_POINTS}, has grown.",
    )


def _gift_rows(gifts: Gifts) -> list[list[Cell]]:
    return [
        [_named(gift), standing, margin, win, margin.count]
        for gift in gifts.names
        for each, labels in (
            (gifts.overall(gift), ["anywhere"]),
            (gifts.by_standing(gift), STANDINGS),
        )
        for standing, margin, win in zip(
            labels, each.margin.intervals(), each.win.intervals(), strict=True
        )
    ]


def _gift_method(run: RunData, gifts: Gifts) -> str:
    forks = gifts.sums["forks"]
    refused = "".join(
        f" In {count:,.0f} the rules had no room for {_named(gift)}; its figures leave those out."
        for gift in gifts.names
        if (count := (forks - gifts.overall(gift).forks).sum())
    )
    return (
        f"Played by {arms.played_by(run, 'runaway_leader')}. Each game is stopped a third of the "
        f"way in (in round {mean(gifts.sums['round'], forks).value[0]:.1f} on average), judged by "
        "the length of a game on another deal. A player picked at random gets the gift, and the "
        "game is played on with it and without it, on the same luck. "
        f"{arms.mishaps_told(gifts.sums, bans=False)}{refused}"
        "\n\nThe margin is the lead over the best rival. A change of under "
        f"{GROWTH_THAT_MATTERS:g} point is negligible; the verdicts hold together at 95%. People "
        "may gang up on a leader more than these players do."
    )
