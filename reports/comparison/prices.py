"""The rows of the price list that changed from one run to another."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reports.comparison.inputs import ABSENT, Difference
from reports.manifest import PRICES
from reports.page import charts
from reports.page.parts import Cell, Column, Finding, Section, Table
from reports.page.words import Unit
from reports.report import RunReport
from reports.statistics.estimates import Interval

_UNIT = Unit()
_MOST_IN_A_HEADLINE = 2
_MOST_CHARTED = 9


@dataclass(frozen=True)
class Price:
    printed: float
    fair: Interval
    verdict: str

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Price":
        fair, low, high = (math.nan if row[k] is None else row[k] for k in ("fair", "low", "high"))
        return cls(row["printed"], Interval(fair, low, high), str(row["verdict"]))

    @property
    def row(self) -> dict[str, Any]:
        fair = {"fair": self.fair.value, "low": self.fair.low, "high": self.fair.high}
        return {"printed": self.printed, **fair, "verdict": self.verdict}

    @property
    def gap(self) -> Interval:
        fair, printed = self.fair, self.printed
        return Interval(fair.value - printed, fair.low - printed, fair.high - printed)

    def __str__(self) -> str:
        fair = f", fair at {_UNIT.show(self.fair)}" if self.fair.known else ""
        return f"printed {self.printed:g}{fair}: {self.verdict}"


@dataclass(frozen=True)
class PriceChange:
    card: str
    before: Price | None
    after: Price | None

    @property
    def row(self) -> dict[str, Any]:
        """For `compare.json`."""
        before, after = (each.row if each else None for each in (self.before, self.after))
        return {"card": self.card, "before": before, "after": after}

    @property
    def claim(self) -> str:
        """For a headline."""
        was, now = self.before, self.after
        if not now:
            return f"{self.card} is gone."
        when = "still" if was and was.verdict == now.verdict else "now"
        fair = f" Its fair value is {_UNIT.number(now.fair.value)}." if now.fair.known else ""
        return f"{self.card} is {when} {now.verdict}, at {now.printed:g}.{fair}"

    def __str__(self) -> str:
        return f"{self.card}: {self.after or 'removed'}. Before: {self.before or 'not listed'}."


def price_changes(
    before: RunReport, after: RunReport, differences: Sequence[Difference], is_rough: bool
) -> list[PriceChange]:
    """The edited rows, and then those whose fair value or verdict has moved. In a rough run a
    verdict may differ only for want of games, so that alone does not count."""
    if not all(PRICES in part.run.manifest.questions for part in (before, after)):
        return []
    old, new = (
        {row["card"]: Price.of(row) for row in part.summary.get(PRICES, ())}
        for part in (before, after)
    )
    edited, moved = [], []
    for card in new | old:
        change = PriceChange(card, was := old.get(card), now := new.get(card))
        is_edited = any(f": {card}, " in each.what for each in differences)
        if not was or not now or was.printed != now.printed or is_edited:
            edited.append(change)
        elif (
            was.fair.high < now.fair.low
            or now.fair.high < was.fair.low
            or (was.verdict != now.verdict and not is_rough)
        ):
            moved.append(change)
    return [*edited, *moved]


def price_section(changes: Sequence[PriceChange]) -> Section:
    def cells(price: Price | None) -> list[Cell]:
        return [f"{price.printed:g}", price.fair, price.verdict] if price else [ABSENT, None, ""]

    names = ("Printed", "Fair", "Verdict")
    columns = [Column(f"{name} {when}", _UNIT) for when in ("before", "now") for name in names]
    rows = [[each.card, *cells(each.before), *cells(each.after)] for each in changes]
    table = Table("Prices: before and after", ["Card", *columns], rows)
    text = " ".join(each.claim for each in changes[:_MOST_IN_A_HEADLINE])
    gaps = {
        each.card: now.gap
        for each in changes[:_MOST_CHARTED]
        if (now := each.after) and now.fair.known
    }
    title, axis = "How far each is from fair now", "Fair value less printed value"
    drawn = [charts.changes(title, [*gaps], [*gaps.values()], axis)] if gaps else []
    lead = Finding(text, rank=100, chart=next(iter(drawn), None))
    return Section("Prices", [lead], drawn, [table])
