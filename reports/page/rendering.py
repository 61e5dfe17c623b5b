"""A page as one HTML file that needs nothing else."""

import itertools
import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import quote

import jinja2
import numpy as np
from markupsafe import Markup

from reports.page.parts import WIDTH, Cell, Chart, Column, Page, Shown, Table
from reports.page.summary import Headline, Topic, headlines_of, topics_of
from reports.page.words import UNKNOWN, written
from reports.statistics.estimates import Interval

MOST_ROWS = 1000
_ROWS_SHOWN_UNFOLDED = 12
_LONG_TEXT = 22


def render(page: Page) -> str:
    from reports.page.drawing import LEAST_SCALE, svg_of

    chapters = [(chapter.title, topics_of(chapter)) for chapter in page.chapters]
    headlines = headlines_of(page, [topic for _, topics in chapters for topic in topics])
    at_the_top = {id(thing) for each in headlines for thing in (each.finding, each.chart)}
    anchors = _Anchors()
    return _template().render(
        page=page,
        LEAST_SCALE=LEAST_SCALE,
        chapters=chapters,
        several=len(chapters) > 1,
        headlines=headlines,
        below=lambda things: [each for each in things if id(each) not in at_the_top],
        anchor=anchors.of,
        drawn=lambda chart: Markup(svg_of(chart, f"c{anchors.next_number()}")),
    )


class _Anchors:
    def __init__(self) -> None:
        self._given: dict[Topic | Headline | Chart | Table, str] = {}
        self.next_number = itertools.count(1).__next__

    def of(self, thing: Topic | Headline | Chart | Table) -> str:
        if thing not in self._given:
            stem = _slug(thing.title) if isinstance(thing, Topic) else type(thing).__name__.lower()
            names = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
            self._given[thing] = next(name for name in names if name not in self._given.values())
        return self._given[thing]


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "untitled"


def _download(text: str) -> str:
    """The byte order mark tells Excel that the file is UTF-8."""
    return "data:text/csv;charset=utf-8," + quote("\ufeff" + text.removeprefix("\ufeff"))


def _columns(table: Table) -> Iterator[dict[str, Any]]:
    for place, column in enumerate(table.columns):
        cells = [row[place] for row in table.rows[:MOST_ROWS] if row[place] is not None]
        yield {
            "name": column if isinstance(column, str) else column.name,
            "saved_as": "" if isinstance(column, str) else column.saved_as,
            "number": not any(isinstance(cell, str | bool) for cell in cells),
            "interval": any(isinstance(getattr(cell, "figure", cell), Interval) for cell in cells),
        }


def _rows(table: Table) -> Iterator[Markup]:
    """Not in the template, as a wide sweep has tens of thousands of cells."""
    columns = [Column(each) if isinstance(each, str) else each for each in table.columns]
    for row in table.rows[:MOST_ROWS]:
        yield Markup("".join(itertools.starmap(_cell, zip(row, columns, strict=True))))


def _cell(cell: Cell, column: Column) -> str:
    """`data-n` holds the numbers for sorting and saving."""
    if isinstance(cell, Shown):
        return _cell(cell.figure, Column("", cell.unit))
    if isinstance(cell, str) and len(cell) > _LONG_TEXT:
        return Markup('<td class="text long">{}').format(cell)
    if isinstance(cell, str | bool | np.bool_):
        return Markup('<td class="text">{}').format(
            written(cell if isinstance(cell, str) else bool(cell))
        )
    interval = cell if isinstance(cell, Interval) else Interval(math.nan if cell is None else cell)
    if not interval.known:
        return f'<td data-n="">{UNKNOWN}'
    if not isinstance(cell, Interval | float):
        return f'<td data-n="{int(interval.value)}">' + f"{interval.value:,}".replace("-", "−")
    numbers = (interval.value, interval.low, interval.high)
    exact = " ".join(f"{number:.6g}" for number in numbers if math.isfinite(number))
    value, limits = column.unit.parts(interval)
    return f'<td data-n="{exact}">{value}' + (f"<small>{limits}</small>" if limits else "")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("reports.page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "columns": _columns,
        "rows": _rows,
        "slug": _slug,
        "download": _download,
    }
    environment.globals |= {"WIDTH": WIDTH, "MOST_ROWS": MOST_ROWS, "SHORT": _ROWS_SHOWN_UNFOLDED}
    return environment.get_template("page.html")
