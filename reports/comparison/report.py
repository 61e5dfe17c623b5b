"""A comparison as a page, as data and as text for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reports.analysis.figures import Figure
from reports.comparison.inputs import Difference, Pair, differences, paired_points
from reports.comparison.moves import Move, moves
from reports.page import charts
from reports.page.parts import Cell, Chapter, Chart, Finding, Section, Shown, Table
from reports.page.summary import bullet
from reports.page.words import SHARE_CHANGES, counted, listed
from reports.report import Part
from reports.sections.about import warnings
from reports.statistics.estimates import Verdict

_MOST_TOLD = 8
_MOST_CHARTED = 14
_MOST_PRINTED = 20
_EDITED = "The cards that changed"
_UNRECORDED = Difference(
    "something that the runs do not record, such as a file that your code reads",
    "some games",
    "other games",
)


@dataclass(frozen=True)
class Comparison:
    """Two runs of one game."""

    before: Part
    after: Part

    @property
    def title(self) -> str:
        return self.after.run.manifest.game.title

    @cached_property
    def pairs(self) -> list[Pair]:
        return paired_points(self.before.run, self.after.run)

    @cached_property
    def differences(self) -> list[Difference]:
        """The same recorded inputs give the same games, unless a user's code reads others."""
        found = differences(self.before.run, self.after.run, self.pairs)
        if found or self._partial:
            return found
        moved = any(each.change.value for each in self._moves(same=True))
        return [_UNRECORDED] if moved else []

    @property
    def _partial(self) -> bool:
        return self.before.run.partial or self.after.run.partial

    @property
    def _same_games(self) -> bool:
        return not self.differences and not self._partial

    @property
    def paired(self) -> bool:
        return self.before.run.manifest.seed == self.after.run.manifest.seed

    @cached_property
    def moves(self) -> list[Move]:
        return self._moves(self._same_games)

    @cached_property
    def item_moves(self) -> list[Move]:
        return self._moves(self._same_games, items=True)

    @cached_property
    def _edited(self) -> list[dict[str, Figure]]:
        """In each run, the figures of the rows that say something else in the other."""
        old, new = self.before.item_figures, self.after.item_figures
        names = [name for name in new if name in old and old[name].subject != new[name].subject]
        return [{name: figures[name] for name in names} for figures in (old, new)]

    @cached_property
    def edit_moves(self) -> list[Move]:
        """They were picked before any game, so no other figure widens their intervals."""
        old, new = self._edited
        return moves((self.before.run, self.after.run), (old, new), self.pairs, False)

    @property
    def _edits_told(self) -> list[str]:
        if self._edited[0] and not self.edit_moves:
            question = next(iter(self._edited[0].values())).question
            return [f"To see what each is worth now, run both with --ask {question}."]
        return [f"{each} {_standing(each)}".strip() for each in self.edit_moves]

    def _moves(self, same: bool, items: bool = False) -> list[Move]:
        old, new = (p.item_figures if items else p.figures for p in (self.before, self.after))
        new = {name: each for name, each in new.items() if name not in self._edited[1]}
        return moves((self.before.run, self.after.run), (old, new), self.pairs, same)

    @property
    def pairing(self) -> str:
        if self.paired:
            return "Both runs have the same seed, so games are compared deal by deal."
        return "The seeds differ, so games cannot be paired; one seed gives narrower intervals."

    def notices(self) -> Iterator[str]:
        sides = {"before": self.before.run, "after": self.after.run}
        parts = {"before": self.before, "after": self.after}
        told = {side: [*warnings(p.run), *p.outline.notices(p.run)] for side, p in parts.items()}
        if any(each.what.endswith(".network") for each in self.differences):
            yield (
                "The players were trained anew between the runs. The intervals leave out the luck "
                "of training, so take a small change with care."
            )
        for side, run in sides.items():
            for text in told[side]:
                shared = all(text in each for each in told.values())
                yield text if shared else f"{run.folder}: {text}"
            matched = {getattr(pair, side) for pair in self.pairs}
            if left := [point for point in range(len(run.cases())) if point not in matched]:
                yield f"{run.folder}: points with no match are left out: {listed(left)}."

    @property
    def chapter(self) -> Chapter:
        sections = [self._inputs(), self._figures("Figures that moved", self.moves, 90)]
        if told := self._edits_told:
            findings = [Finding(text, rank=95) for text in told[:_MOST_TOLD]]
            sections.insert(
                1, Section(_EDITED, findings, tables=[_table(_EDITED, self.edit_moves)])
            )
        if self.item_moves:
            sections.append(self._figures("Item by item", self.item_moves, 60))
        return Chapter(self.title, sections)

    def _inputs(self) -> Section:
        told = list(map(str, self.differences))
        more = f"; and {len(told) - 4:,} more" if len(told) > 4 else ""
        text = f"{'; '.join(told[:4])}{more}." if told else "The two runs have the same inputs."
        table = Table("Every difference", ["What", "Before", "After"], self.differences)
        return Section(
            "What was changed", [Finding(text, rank=100), Finding(self.pairing)], tables=[table]
        )

    def _figures(self, title: str, found: Sequence[Move], rank: float) -> Section:
        if not found:
            return Section(title, [Finding("No figure is known in both runs.", rank=rank)])
        chart = _chart(found)
        notable = [each for each in found if each.verdict == Verdict.MATTERS or each.is_real]
        findings = [
            Finding(str(m), m.verdict, rank * (m.verdict != Verdict.NEGLIGIBLE), chart, m.change)
            for m in notable[:_MOST_TOLD]
        ]
        opens = not any(each.rank for each in findings)
        findings.append(Finding(_tally(found), rank=rank * opens, chart=chart))
        method = (
            f"{self.pairing} A change matters if its whole interval is beyond the smallest change "
            "worth a designer's attention, and is negligible if its whole interval is within that. "
            f"The changes' intervals hold for all {len(found):,} at once."
        )
        return Section(title, findings, [chart], [_table(title, found)], method)

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "game": self.after.run.manifest.game.name,
            "paired": self.paired,
            "differences": [each._asdict() for each in self.differences],
            "figures": [_row(each) for each in self.moves],
            "edited": [_row(each) for each in self.edit_moves],
            "items": [_row(each) for each in self.item_moves],
        }

    def lines(self) -> Iterator[str]:
        inputs = list(map(str, self.differences))
        yield from _block(f"{self.title}: what was changed", inputs or ["Nothing."])
        yield from _block(_EDITED, self._edits_told)
        every = [*self.moves, *(each for each in self.item_moves if each.is_real)]
        headings = {Verdict.MATTERS: "Moved", Verdict.UNDECIDED: "Undecided: more games would tell"}
        for verdict, heading in headings.items():
            yield from _block(heading, [str(each) for each in every if each.verdict == verdict])
        small = [each for each in every if each.verdict == Verdict.NEGLIGIBLE]
        rest = dict.fromkeys(each.name for each in small if not each.is_real)
        unmoved = [f"No change shown in: {listed(rest, 12)}."] if rest else []
        yield from _block("Negligible", [*unmoved, *(str(each) for each in small if each.is_real)])
        yield _tally(self.moves)
        yield self.pairing


def _standing(move: Move) -> str:
    """Of a share of wins that is 0 for an average row."""
    if not move.figure.unit.percent:
        return ""
    was, now = (each.verdict(move.figure.smallest) for each in (move.before, move.after))
    if now == Verdict.MATTERS:
        when = "still" if was == now and move.before.value * move.after.value > 0 else "now"
        return f"It is {when} too {'strong' if move.after.value > 0 else 'weak'}."
    return (
        "It is near the average." if now == Verdict.NEGLIGIBLE else "It is not surely out of line."
    )


def _block(heading: str, items: Sequence[str]) -> list[str]:
    more = len(items) - _MOST_PRINTED
    shown = [*items[:_MOST_PRINTED], *[f"... and {more:,} more in the report"] * (more > 0)]
    return [heading, *(bullet("*", item) for item in shown), ""] if items else []


def _tally(found: Sequence[Move]) -> str:
    counts = Counter(each.verdict for each in found)
    return (
        f"Of {counted(len(found), 'figure')}: {counts[Verdict.MATTERS]:,} moved enough to matter, "
        f"{counts[Verdict.NEGLIGIBLE]:,} negligible, {counts[Verdict.UNDECIDED]:,} undecided."
    )


def _chart(found: Sequence[Move]) -> Chart:
    top, shown = found[0], found[:_MOST_CHARTED]
    titles = {
        Verdict.MATTERS: f"The largest move: {top.name}",
        Verdict.UNDECIDED: "No figure is shown to have moved enough to matter",
        Verdict.NEGLIGIBLE: "Every change is negligible",
    }
    labels = [each.name for each in shown]
    series = [each.scaled for each in shown]
    axis = "Change, in smallest steps"
    note = "A step is the smallest change that matters, so the grey band is negligible."
    return charts.changes(titles[top.verdict], labels, series, axis, band=(-1, 1), note=note)


def _table(title: str, found: Sequence[Move]) -> Table:
    where = ["Point"] if any(each.pair.label for each in found) else []
    rows: list[list[Cell]] = [
        [
            each.figure.title,
            *(each.pair.label for _ in where),
            Shown(each.before, each.figure.unit),
            Shown(each.after, each.figure.unit),
            Shown(each.change, each.figure.unit.change),
            Shown(each.figure.smallest, each.figure.unit),
            each.verdict,
        ]
        for each in found
    ]
    columns = ["Figure", *where, "Before", "After", "Change", "Matters from", "Verdict"]
    return Table(f"{title}: before and after", columns, rows, SHARE_CHANGES)


def _row(move: Move) -> dict[str, Any]:
    return {
        "figure": move.figure.name,
        "points": [move.pair.before, move.pair.after],
        "before": move.before.value,
        "after": move.after.value,
        "change": move.change.value,
        "low": move.change.low,
        "high": move.change.high,
        "verdict": move.verdict,
    }
