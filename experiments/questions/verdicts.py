"""The verdicts on a card, and the sentences, charts and tables that every test of cards shares."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reports.analysis.answers import Answers
from reports.analysis.points import short_label
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Columns, Table
from reports.page.words import PERCENT, SHARE_POINTS, Unit, listed
from reports.statistics.estimates import Interval

TOO_STRONG, TOO_WEAK, FAIR = "too strong", "too weak", "fair"
VALUE = Unit()
_MOST_POINTS_SHOWN = 8


def are(names: Iterable[str], most: int = 4) -> str:
    """As in "Hex is", or "Hex and Glamour are"."""
    names = list(names)
    return f"{listed(names, most)} {'are' if names[1:] else 'is'}"


def price_record(card: str, printed: float, fair: Interval, verdict: str) -> dict[str, Any]:
    """A row of `prices` in summary.json."""
    limits = {"fair": fair.value, "low": fair.low, "high": fair.high}
    return {"card": card, "printed": printed, **limits, "verdict": verdict}


def price_chart(
    title: str, axis: str, rows: Iterable[tuple[str, float, Interval]], **more: Any
) -> Chart:
    """From each row's name, printed value and fair value."""
    names, printed, fair = zip(*rows, strict=True)
    return charts.dots(
        title, names, {"Fair": fair}, axis, VALUE, marks={"Printed": printed}, **more
    )


def demand_chart(
    curves: Mapping[str, Sequence[tuple[float, Interval]]], price: str, demand: str, **more: Any
) -> Chart:
    return charts.curves(f"Demand for {listed(curves, 3)}", curves, price, demand, PERCENT, **more)


def loss_chart(
    title: str, names: Sequence[str], losses: Sequence[Interval], note: str = ""
) -> Chart:
    axis = "Wins lost without it, in percentage points"
    return charts.changes(title, names, losses, axis, SHARE_POINTS, bars=True, note=note)


def changes_table(figures: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> Table:
    """A row has a card, what it says now, what was tried, the figures and a verdict."""
    columns: Columns = ["Card", "Now", "Try", *figures, "Verdict then"]
    return Table("The suggested changes, tried together on fresh deals", columns, rows)


def by_point(
    answers: Answers, title: str, thing: str, unit: Unit, by_case: Sequence[Mapping[str, Interval]]
) -> Table:
    """One figure of each card or move, at the first few settings of a sweep."""
    shown = by_case[:_MOST_POINTS_SHOWN]
    columns = [Column(short_label(answers.run, case), unit) for case in range(len(shown))]
    names = dict.fromkeys(name for each in shown for name in each)
    rows: list[list[Cell]] = [[name, *(each.get(name) for each in shown)] for name in names]
    note = "summary.json has every setting." if len(by_case) > len(shown) else ""
    return Table(f"{title}, at each setting", [thing, *columns], rows, note)
