"""What a page is made of. All text is plain text: the page escapes it.

A section is written by a function that a game's `Outline` or a `Question` names. It gives None when
the run has nothing for it. `rendering.render` makes a page of any sections.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from reports.page.words import PLAIN, Unit
from reports.statistics.estimates import Estimate, Interval, Verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TRUST = "second_opinions"  # the one key of a summary to which several sections add rows
WIDTH, TEXT_SIZE = 440, 13.6  # of a chart, whose text is still 11 pixels when a phone shrinks it


@dataclass(frozen=True)
class Shown:
    """A cell with a unit of its own, for a table with a figure in each row."""

    figure: float | Interval
    unit: Unit


Cell = str | bool | int | float | Interval | Shown | None
Cells = Estimate | Iterable[Cell]


@dataclass(frozen=True, eq=False)
class Chart:
    """Made by `reports.page.charts`. It is drawn only when a page is."""

    title: str
    """States the finding."""
    alt: str
    draw: Callable[["Axes"], object]
    height: float = 270
    """In pixels."""
    left: float = 58
    """Room for the labels of the upright axis."""
    legend: Sequence[tuple[str, str]] = ()
    """Each label and its colour."""
    note: str = ""
    width: float = WIDTH
    """A wider one scrolls on a phone."""


@dataclass(frozen=True)
class Column:
    name: str
    unit: Unit = PLAIN
    """For floats and intervals. Whole numbers and text are shown as they are."""
    saved_as: str = ""
    """Its header in a saved table that loads as a list."""


Columns = list[Column | str]


@dataclass(frozen=True, eq=False)
class Table:
    """An interval shows under its value, and is saved as three columns. Long tables fold away."""

    title: str
    columns: Sequence[Column | str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    @classmethod
    def of(
        cls, title: str, columns: Iterable[Column | str], cells: Iterable[Cells], note: str = ""
    ) -> Self:
        """From the cells of each column."""
        lists = (each.intervals() if isinstance(each, Estimate) else each for each in cells)
        return cls(title, list(columns), list(zip(*lists, strict=True)), note)

    def in_order(self, places: Iterable[int]) -> Self:
        return replace(self, rows=[self.rows[place] for place in places])

    def records(self, *keys: str) -> list[dict[str, Cell]]:
        """The rows for `summary.json`, from a key for each column."""
        return [dict(zip(keys, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Claim:
    """One thing that a finding says, in a form that second opinions can bear out."""

    about: str
    """A few words, such as "rounds with 2 players". They match it with the others' claim."""
    answer: str = ""
    """What the designer would act on, such as "too little"; empty if the games cannot tell."""
    size: Interval = Interval(math.nan)  # noqa: RUF009
    unit: Unit = PLAIN


@dataclass(frozen=True)
class Finding:
    text: str
    """The claim first. One that has a rank is read by itself, so each of its sentences has at most
    25 words and three numbers, and leaves the intervals to its chart."""
    verdict: Verdict | str = ""
    """Also "met" or "missed"; empty for a plain description."""
    rank: float = 0
    """Above 0 it may open the report, highest first: 100 a missed target, 90 a headline's caused
    answer, 70 a watched headline, 50 anything else that matters, 20 worth knowing."""
    chart: Chart | None = None
    """If it opens the page, this goes with it."""
    interval: Interval | None = None
    """Its size and interval, for `summary.json`."""
    claims: Sequence[Claim] = ()
    """The main one first."""
    trust: str = ""
    """What second opinions made of its claims. `reports.analysis.trust` writes it."""
    action: str = ""
    """What the designer might try."""
    command: str = ""
    """It tries that. Its paths are as in a section's `commands`."""
    look_up: Sequence[Table | Chart] = ()
    """Those of its topic that answer a question about one case. A headline links to them."""


@dataclass(frozen=True)
class NotableGame:
    why: str
    point: int
    game_id: int


@dataclass(frozen=True, eq=False)
class Section:
    """Sections with one title show under one heading, the watched ones last."""

    title: str
    findings: Sequence[Finding] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    method: str = ""
    """How this was measured, and by which players. A blank line starts a paragraph."""
    watched: bool = False
    """Its figures were seen in ordinary games, and do not show what caused them."""
    summary: Mapping[str, Any] = field(default_factory=dict)
    """Keys for `summary.json`. NaN becomes null, and an interval its value, low, high and count."""
    files: Mapping[str, str] = field(default_factory=dict)
    """CSV text to write beside the report, and to download from it, by file name."""
    games: Sequence[NotableGame] = ()
    """Plain games that are worth a look."""
    commands: Sequence[tuple[str, str]] = ()
    """Commands to suggest, each after what it is for. A path that starts with `./`, or is `.`, is
    from the page's folder, and the page fills in where that is now."""
    stand_in: bool = False
    """Its figures come from a list that is ours, and not the designer's."""
    viewer: Sequence[Any] = ()
    """Games to step through."""


@dataclass(frozen=True)
class Chapter:
    """One game's sections. A page with a single chapter does not show its title."""

    title: str
    sections: Sequence[Section]


@dataclass(frozen=True)
class Page:
    title: str
    chapters: Sequence[Chapter]
    subtitle: str = ""
    notices: Sequence[str] = ()
    """What the reader must know before any finding."""
    command: str = ""
    """The command that made it."""
    of_targets: bool = False
    """Its verdicts are met and missed, so its key explains those."""
    repeat: str = ""
    """A command that plays it again from the page's own folder."""
    version: str = ""
    """With one, an open tab reloads when `changes.js` beside the page names another."""
