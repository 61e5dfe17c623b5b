"""How far each figure moved from one run to another."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from reports.analysis.figures import Figure, Figures
from reports.comparison.inputs import RETRAINED, Difference, Pair, differences, paired_points
from reports.comparison.prices import PriceChange, price_changes, price_section
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Cell, Chapter, Chart, Finding, Section, Shown, Table
from reports.page.summary import bullet
from reports.page.words import SHARE_CHANGES, counted, listed
from reports.report import RunReport
from reports.sections.about import games_in, warnings
from reports.sections.players import MAY_MOVE
from reports.statistics.estimates import Estimate, Interval, Verdict, bonferroni

_ORDER = [Verdict.MATTERS, Verdict.UNDECIDED, Verdict.NEGLIGIBLE]


@dataclass(frozen=True)
class FigureChange:
    figure: Figure
    pair: Pair
    before: Interval
    after: Interval
    change: Interval

    @property
    def verdict(self) -> Verdict:
        return self.change.verdict(self.figure.smallest)

    @property
    def is_real(self) -> bool:
        """Whether it is more than luck, however small."""
        return self.change.low > 0 or self.change.high < 0

    @property
    def scaled(self) -> Interval:
        """The change, in multiples of the smallest that matters."""
        return self.change.scaled(1 / self.figure.smallest)

    @property
    def name(self) -> str:
        return self.figure.title + (f" ({self.pair.label})" if self.pair.label else "")

    @property
    def claim(self) -> str:
        """For a headline."""
        unit, verb = self.figure.unit, "rose" if self.change.value > 0 else "fell"
        text = (
            f"{self.figure.title} {verb if self.is_real else 'went'} from "
            f"{unit.number(self.before.value)} to {unit.show(self.after.value)}."
        )
        return text + (f" That is with {self.pair.label}." if self.pair.label else "")

    def __str__(self) -> str:
        unit = self.figure.unit
        return (
            f"{self.name}: {unit.number(self.before.value)} → {unit.number(self.after.value)}, "
            f"a change of {unit.change.show(self.change)}."
        )


def moves(
    runs: tuple[RunData, RunData],
    figures: tuple[Figures, Figures],
    pairs: Sequence[Pair],
    same: bool,
) -> list[FigureChange]:
    """Those that matter first. The intervals hold for all of them at once.

    Between runs of the `same` games, nothing is left to luck.
    """
    old_points, new_points = [each.before for each in pairs], [each.after for each in pairs]
    estimates = {
        figure: (figures[0][name].of(runs[0])[old_points], figure.of(runs[1])[new_points])
        for name, figure in figures[1].items()
        if name in figures[0]
    }
    level = bonferroni(sum(np.isfinite(a.value + b.value).sum() for a, b in estimates.values()))
    found = []
    for figure, (old, new) in estimates.items():
        change = Estimate.exact(new.value - old.value) if same else new - old
        rows = zip(pairs, old.intervals(), new.intervals(), change.intervals(level), strict=True)
        found += [FigureChange(figure, *row) for row in rows if row[-1].known]
    return sorted(
        found,
        key=lambda each: (
            _ORDER.index(each.verdict),
            not each.is_real,
            not (each.figure.is_length and each.verdict == Verdict.MATTERS),
            -abs(each.scaled.value),
        ),
    )


_MOST_TOLD = 8
_MOST_CHARTED = 9
_MOST_PRINTED = 20
_MOST_ROUGH_DOUBTS = 3
_EDITED = "The cards that changed"
_MOST_IN_A_HEADLINE = 2
_SAME_INPUTS = "The two runs have the same inputs."
_NOTHING_MATTERS = {
    Verdict.UNDECIDED: "These games do not show a change that matters.",
    Verdict.NEGLIGIBLE: "Nothing changed by enough to matter.",
}
_ACTIONS = {
    Verdict.MATTERS: "If that is more than you wanted, try half the change and compare again.",
    Verdict.UNDECIDED: "Run both again with more games (--games) to tell.",
    Verdict.NEGLIGIBLE: "Keep whichever feels better at the table, or try a bolder change.",
}
_UNRECORDED = Difference(
    "something that the runs do not record, such as a file that your code reads",
    "some games",
    "other games",
)


@dataclass(frozen=True)
class Comparison:
    """Two runs of one game."""

    before: RunReport
    after: RunReport
    is_rough: bool = False
    """The later run is a first look, with fewer games and questions, which are no edit."""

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
        if self.is_rough:
            return [each for each in found if not re.match(r"games\b|questions\.", each.what)]
        if found or self._partial:
            return found
        moved = any(each.change.value for each in self._moves(same=True))
        return [_UNRECORDED] if moved else []

    @property
    def _partial(self) -> bool:
        return self.before.run.partial or self.after.run.partial

    @property
    def _same_games(self) -> bool:
        return not (self.differences or self._partial or self.is_rough)

    @property
    def paired(self) -> bool:
        return self.before.run.manifest.seed == self.after.run.manifest.seed

    @cached_property
    def moves(self) -> list[FigureChange]:
        return self._moves(self._same_games)

    @cached_property
    def item_moves(self) -> list[FigureChange]:
        return self._moves(self._same_games, items=True)

    @cached_property
    def prices(self) -> list[PriceChange]:
        return price_changes(self.before, self.after, self.differences, self.is_rough)

    @cached_property
    def _edited(self) -> list[dict[str, Figure]]:
        """In each run, the figures of the rows that say something else in the other."""
        old, new = self.before.item_figures, self.after.item_figures
        names = [name for name in new if name in old and old[name].subject != new[name].subject]
        return [{name: figures[name] for name in names} for figures in (old, new)]

    @cached_property
    def edit_moves(self) -> list[FigureChange]:
        """They were picked before any game, so no other figure widens their intervals."""
        old, new = self._edited
        return moves((self.before.run, self.after.run), (old, new), self.pairs, False)

    @property
    def _edits_told(self) -> list[str]:
        if self._edited[0] and not self.edit_moves and not self.is_rough:
            question = next(iter(self._edited[0].values())).question
            return [f"To see what each is worth now, run both with --ask {question}."]
        return [f"{each} {self._standing(each)}".strip() for each in self.edit_moves]

    def _standing(self, move: FigureChange) -> str:
        if not (verdict := move.figure.verdict):
            return _beside_the_average(move)
        was = verdict(self.before.run, move.pair.before)
        if now := verdict(self.after.run, move.pair.after):
            return f"It is {'still' if was == now else 'now'} {now}."
        return f"It no longer shows as {was}." if was else ""

    def _moves(self, same: bool, items: bool = False) -> list[FigureChange]:
        old, new = (p.item_figures if items else p.figures for p in (self.before, self.after))
        new = {name: each for name, each in new.items() if name not in self._edited[1]}
        return moves((self.before.run, self.after.run), (old, new), self.pairs, same)

    @property
    def pairing(self) -> str:
        if self.paired:
            return "Both runs have the same seed, so games are compared deal by deal."
        return "The seeds differ, so games cannot be paired; one seed gives narrower intervals."

    @property
    def _is_unadapted(self) -> bool:
        """A rule differs, the players do not, and one of them has not learned both rules."""
        runs = self.before.run, self.after.run
        changed = {re.split("[.: ]", each.what)[0] for each in self.differences}
        players = [run.manifest.strategies[label] for run in runs for label in run.strategies]
        is_fixed = any(each.caveats or not each.training for each in players)
        return (
            is_fixed and "strategies" not in changed and bool(changed & {*runs[1].manifest.rules})
        )

    def notices(self) -> Iterator[str]:
        sides = {"before": self.before.run, "after": self.after.run}
        parts = {"before": self.before, "after": self.after}
        told = {side: [*warnings(p.run), *p.outline.notices(p.run)] for side, p in parts.items()}
        if any(each.after.startswith(RETRAINED) for each in self.differences):
            yield (
                "The players were trained anew between the runs. The intervals leave out the luck "
                "of training, so take a small change with care."
            )
        elif self._is_unadapted:
            yield f"The players were not trained for the change. {MAY_MOVE}"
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
        if self._edits_told:
            sections.insert(1, self._edits())
        if self.item_moves:
            sections.append(self._figures("Item by item", self.item_moves, 0))
        if self.prices:
            sections.insert(0, price_section(self.prices))
        return Chapter(self.title, sections)

    @property
    def described(self) -> str:
        before, after = (games_in(part.run) for part in (self.before, self.after))
        return f"{counted(before, 'game')} of {self.title} before, and {after:,} after."

    def _inputs(self) -> Section:
        count = len(self.differences)
        text = (
            f"There {'are' if count > 1 else 'is'} {counted(count, 'change')}."
            if count
            else _SAME_INPUTS
        )
        table = Table("Every difference", ["What", "Before", "After"], self.differences)
        return Section("What was changed", [Finding(text)], tables=[table])

    def _edits(self) -> Section:
        if not (found := self.edit_moves):
            return Section(_EDITED, [Finding(text) for text in self._edits_told])
        chart = _chart(found)
        findings = [
            Finding(f"{m.claim} {self._standing(m)}".strip(), m.verdict, interval=m.change)
            for m in found[:_MOST_TOLD]
        ]
        findings[0] = replace(findings[0], rank=95, chart=chart, action=self._action(found[0]))
        return Section(_EDITED, findings, [chart], [_table(_EDITED, found)])

    def _figures(self, title: str, found: Sequence[FigureChange], rank: float) -> Section:
        if not found:
            return Section(title, [Finding("No figure is known in both runs.", rank=rank)])
        chart = _chart(found)
        lead = replace(self._lead(found), rank=rank, chart=chart)
        findings = [lead if rank else replace(lead, action="", trust=""), Finding(_tally(found))]
        method = (
            f"{self.pairing} A change matters if its whole interval is beyond the smallest change "
            "worth a designer's attention, and is negligible if its whole interval is within that. "
            f"The changes' intervals hold for all {len(found):,} at once."
        )
        return Section(title, findings, [chart], [_table(title, found)], method)

    def _lead(self, found: Sequence[FigureChange]) -> Finding:
        """The largest change that matters, the others by name, and what caused them."""
        top = found[0]
        others = dict.fromkeys(m.figure.title for m in found if m.verdict == Verdict.MATTERS)
        others.pop(top.figure.title, None)
        told = [_NOTHING_MATTERS.get(top.verdict) or top.claim]
        if others:
            told.append(f"Also moved: {listed(map(str.lower, others), 4)}.")
        changed = [f"Changed: {each}." for each in self.differences[:_MOST_IN_A_HEADLINE]]
        more = len(self.differences) - len(changed)
        told += [
            *(changed or [_SAME_INPUTS]),
            *([f"{more:,} more are listed below."] if more else []),
        ]
        trust = f"Tried only with {listed(self.after.run.strategies)} players."
        text, action = " ".join(told), self._action(top)
        return Finding(text, top.verdict, interval=top.change, trust=trust, action=action)

    def _action(self, top: FigureChange) -> str:
        return "" if self.is_rough else _ACTIONS[top.verdict]

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "game": self.after.run.manifest.game.name,
            "paired": self.paired,
            "differences": [each._asdict() for each in self.differences],
            "prices": [each.row for each in self.prices],
            "figures": [_row(each) for each in self.moves],
            "edited": [_row(each) for each in self.edit_moves],
            "items": [_row(each) for each in self.item_moves],
        }

    def lines(self) -> Iterator[str]:
        yield from _block("Prices", list(map(str, self.prices)))
        inputs = list(map(str, self.differences))
        if self.moves:
            lead = self.moves[0]
            yield from (self.described, _NOTHING_MATTERS.get(lead.verdict) or lead.claim, "")
        yield from _block(f"{self.title}: what was changed", inputs or ["Nothing."])
        yield from _block(_EDITED, self._edits_told)
        every = [*self.moves, *(each for each in self.item_moves if each.is_real)]
        headings = {Verdict.MATTERS: "Moved", Verdict.UNDECIDED: "Undecided: more games would tell"}
        for verdict, heading in headings.items():
            told = [str(each) for each in every if each.verdict == verdict]
            is_brief = self.is_rough and verdict == Verdict.UNDECIDED
            yield from _block(heading, told, _MOST_ROUGH_DOUBTS if is_brief else _MOST_PRINTED)
        if self.is_rough:
            yield _tally(every)
            return
        small = [each for each in every if each.verdict == Verdict.NEGLIGIBLE]
        rest = dict.fromkeys(each.name for each in small if not each.is_real)
        unmoved = [f"No change shown in: {listed(rest, 12)}."] if rest else []
        yield from _block("Negligible", [*unmoved, *(str(each) for each in small if each.is_real)])
        yield _tally(every)
        yield self.pairing


def _beside_the_average(move: FigureChange) -> str:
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


def _block(heading: str, items: Sequence[str], most: int = _MOST_PRINTED) -> list[str]:
    more = len(items) - most
    shown = [
        *items[:most],
        *([f"... and {more:,} more in the report"] if more > 0 else []),
    ]
    return [heading, *(bullet("*", item) for item in shown), ""] if items else []


def _tally(found: Sequence[FigureChange]) -> str:
    counts = Counter(each.verdict for each in found)
    return (
        f"Of {counted(len(found), 'figure')}: {counts[Verdict.MATTERS]:,} moved enough to matter, "
        f"{counts[Verdict.NEGLIGIBLE]:,} negligible, {counts[Verdict.UNDECIDED]:,} undecided."
    )


def _chart(found: Sequence[FigureChange]) -> Chart:
    shown = found[:_MOST_CHARTED]
    labels = [each.name for each in shown]
    series = [each.scaled for each in shown]
    axis = "Times the least change that matters"
    note = "A change within the grey band is too small to matter."
    return charts.changes(
        "How far each figure moved", labels, series, axis, band=(-1, 1), note=note
    )


def _table(title: str, found: Sequence[FigureChange]) -> Table:
    where = ["Setting"] if any(each.pair.label for each in found) else []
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


def _row(move: FigureChange) -> dict[str, Any]:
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
