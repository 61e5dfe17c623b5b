"""What `tune` found: the changes, the figures before and after, and any trade-off."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

from reports.page.parts import Chart, Finding, Section, Table
from reports.page.words import counted, listed
from reports.sections.targets import (
    METHOD,
    Judged,
    Status,
    Target,
    advice,
    by_group,
    chart_of,
    finding_of,
    stall_notices,
    targets_that_are,
    told_together,
    verdict_lines,
    worst,
)

_MOST_CHANGES_TOLD = 4


@dataclass(frozen=True)
class RuleChange:
    """One lever, before and after, in words."""

    name: str
    words: str
    before: str
    after: str
    allowed: str
    changed: bool
    at_limit: bool
    value: Any
    """As an experiment has it."""


@dataclass(frozen=True)
class Alternative:
    """Of the settings tried, the one that best serves one target."""

    target: Target
    reached: bool
    setting: str
    figures: Mapping[Target, float]
    """Each at its worst point, from the search's own games."""


@dataclass(frozen=True)
class CellChange:
    tab: str | None
    cell: str
    what: str
    old: str
    new: str


@dataclass(frozen=True)
class SheetCopy:
    """The changes to one of the designer's files."""

    source: str
    copy: str
    """Where it was written. If it could not be, this is empty and the notes say why."""
    cells: Sequence[CellChange]
    notes: Sequence[str]

    @property
    def headline(self) -> str:
        cells = counted(len(self.cells), "cell")
        if self.copy:
            return f"Copy of {self.source}, with {cells} changed: {self.copy}"
        return f"{self.source} has {cells} to change by hand." if self.cells else f"{self.source}:"


@dataclass(frozen=True)
class Tuning:
    moves: Sequence[RuleChange]
    before: Sequence[Judged]
    after: Sequence[Judged]
    alternatives: Sequence[Alternative]
    settings_tried: int
    games: int
    notes: Sequence[str] = ()
    retrained: bool = False
    """The figures are not those of the players as the experiment has them."""
    order: Sequence[str] = ()
    """Each step of the order that was kept."""

    @property
    def status(self) -> Status:
        """Undecided only while every estimate is within its range."""
        return Status.MISSED if self.short_of else worst(self.after)

    @property
    def short_of(self) -> list[str]:
        """The figures with an estimate outside their target."""
        outside = (each for each in self.after if each.target.distance(each.interval.value) > 0)
        return list(dict.fromkeys(each.target.figure.name for each in outside))

    @property
    def changes(self) -> list[RuleChange]:
        return [move for move in self.moves if move.changed]

    @property
    def conclusion(self) -> str:
        players = (
            " These figures are with players retrained for each design." if self.retrained else ""
        )
        order = " The order is kept." if self.order else ""
        return self._outcome() + order + players

    def _outcome(self) -> str:
        changes = counted(len(self.changes), "change")
        if self.status == Status.MET:
            if not self.changes:
                return "The design already meets every target, so nothing is changed."
            return f"With {changes}, every target is met on fresh games."
        if self.status == Status.UNDECIDED:
            names = listed(targets_that_are(self.after, Status.UNDECIDED))
            return (
                f"With {changes}, every estimate is within its target, but the games leave {names} "
                f"undecided. {advice(self.after)}"
            )
        missed = targets_that_are(self.after, Status.MISSED)
        unsure = [name for name in self.short_of if name not in missed]
        short = [f"falls short on {listed(missed)}"] if missed else []
        if unsure:
            short.append(f"seems to fall short on {listed(unsure)} (undecided)")
        nearest = f"has {changes}" if self.changes else "is the current design"
        return (
            f"No setting was found that meets every target, among {self.settings_tried:,} tried. "
            f"The nearest {nearest}, and {', and '.join(short)}."
        )

    @property
    def weighed(self) -> list[Alternative]:
        """Of cards that are told together, only the few that fall furthest short."""
        cards = told_together(each.target for each in self.alternatives)
        ranked = sorted(self.after, key=lambda each: -each.target.distance(each.interval.value))
        short = cards.intersection(self.short_of)
        names = dict.fromkeys(n for each in ranked if (n := each.target.figure.name) in short)
        cards -= set(list(names)[:_MOST_CHANGES_TOLD])
        return [each for each in self.alternatives if each.target.figure.name not in cards]

    def trade_offs(self) -> Iterator[str]:
        reachable = [each.target for each in self.alternatives if each.reached]
        for each in self.weighed:
            figures = {t: t.show(value) for t, value in each.figures.items()}
            name, own = each.target.figure.name, figures.pop(each.target)
            if name not in self.short_of:
                continue
            lost = [
                f"{target.figure.name} is {text}"
                for target, text in figures.items()
                if target in reachable and target.distance(each.figures[target]) > 0
            ]
            if not each.reached:
                yield f"{name} was not met even alone: at best {own}, with {each.setting}."
            elif lost:
                yield (
                    f"{name} may be met with {each.setting} (not confirmed), "
                    f"but then {listed(lost)}."
                )
        if limits := [move.name for move in self.moves if move.at_limit and self.alternatives]:
            yield f"At a bound: {listed(limits)}. Wider bounds, or more rules in [tune], may help."


def tuning_text(tuning: Tuning) -> str:
    lines = [tuning.conclusion]
    lines += [f"  {move.name}: {move.before} -> {move.after}" for move in tuning.changes]
    if tuning.before is not tuning.after:
        lines += ["", "Before:", *verdict_lines(tuning.before)]
    lines += ["", "After, on fresh games:" if tuning.changes else "On fresh games:"]
    lines += verdict_lines(tuning.after)
    if trade_offs := list(tuning.trade_offs()):
        lines += ["", "The trade-off, by the search's rough figures at the worst point:"]
        lines += [f"  {line}" for line in trade_offs]
    return "\n".join([*lines, *([""] if tuning.notes else []), *tuning.notes, ""])


def copy_text(copy: SheetCopy) -> str:
    lines = [
        f"{f'{each.tab}!' if each.tab else ''}{each.cell}, {each.what}: "
        f"{each.old or 'blank'} -> {each.new or 'blank'}"
        for each in copy.cells
    ]
    indented = (f"  {' '.join(line.split())}" for line in (*lines, *copy.notes))
    return "\n".join([copy.headline, *indented])


def tuning_sections(
    tuning: Tuning, commands: Sequence[tuple[str, str]], copies: Sequence[SheetCopy] = ()
) -> list[Section]:
    figures = _before_and_after(tuning)
    # The conclusion shows a target that is not met, if there is one.
    worst_first = sorted(figures.findings, key=lambda finding: -finding.rank)
    chart = next((finding.chart for finding in worst_first if finding.chart), None)
    sections = [_changes(tuning, commands, chart), *_cells(copies), figures]
    return [*sections, _trade_off(tuning)] if any(tuning.trade_offs()) else sections


def _action(tuning: Tuning) -> str:
    if not tuning.changes:
        widen = "Widen the bounds under [tune], or let more rules move."
        return widen if tuning.status == Status.MISSED else "Keep the design as it is."
    told = [f"Change {m.words} from {m.before} to {m.after}." for m in tuning.changes]
    more = len(told) - _MOST_CHANGES_TOLD
    lead = ["This comes nearest."] if tuning.status == Status.MISSED else []
    return " ".join(
        [*lead, *told[:_MOST_CHANGES_TOLD], *([f"The table has {more} more."] if more > 0 else [])]
    )


def _changes(tuning: Tuning, commands: Sequence[tuple[str, str]], chart: Chart | None) -> Section:
    findings = [Finding(tuning.conclusion, tuning.status.value, 200, chart, action=_action(tuning))]
    findings += map(Finding, tuning.notes)
    rows = [
        [move.name, move.before, move.after if move.changed else "unchanged", move.allowed]
        for move in sorted(tuning.moves, key=lambda move: not move.changed)
    ]
    method = (
        f"The search played {counted(tuning.games, 'game')} under "
        f"{counted(tuning.settings_tried, 'setting')}, all on the same deals, with more games only "
        "for close calls. It first got as near to the targets as it could, and then gave back "
        "every change that was not needed. Each rule that changes counts a quarter, plus the share "
        "of its allowed range that it moves. It does not try every setting, so a smaller change "
        "may exist."
    )
    if tuning.order:
        method += f" It kept this order at every point: {'; '.join(tuning.order)}."
    summary = {
        "verdict": tuning.status.value,
        "changes": {move.name: move.value for move in tuning.changes},
        "settings_tried": tuning.settings_tried,
        "search_games": tuning.games,
    }
    table = Table("The rules that were free to move", ["Rule", "Before", "After", "Allowed"], rows)
    return Section(
        "What to change", findings, [], [table], method, False, summary, commands=commands
    )


def _cells(copies: Sequence[SheetCopy]) -> Iterator[Section]:
    columns = ["Tab", "Cell", "What", "Old", "New"]
    tables = [
        Table(each.source, columns, [(c.tab or "", *astuple(c)[1:]) for c in each.cells])
        for each in copies
        if each.cells
    ]
    findings = [Finding(text) for each in copies for text in (each.headline, *each.notes)]
    if copies:
        summary = {"sheets": [asdict(each) for each in copies]}
        yield Section("Your sheets", findings, tables=tables, summary=summary)


def _before_and_after(tuning: Tuning) -> Section:
    same, pairs = tuning.before is tuning.after, map(by_group, (tuning.before, tuning.after))
    findings = [
        replace(finding_of(after, chart_of(series)), action="")
        for before, after in zip(*pairs, strict=True)
        for series in [{"": after} if same else {"Before": before, "After": after}]
    ]
    rows = [
        [
            after.target.figure.name + (after.label and f", {after.label}"),
            str(after.target),
            *(cell for j in (before, after) for cell in (j.cell, j.status.value)),
        ]
        for before, after in zip(tuning.before, tuning.after, strict=True)
    ]
    columns = ["Figure", "Target", "Before", "Verdict before", "After", "Verdict after"]
    games = [max(each.games for each in judged) for judged in (tuning.before, tuning.after)]
    return Section(
        "Before and after",
        [*findings, *map(Finding, stall_notices(tuning.after))],
        [finding.chart for finding in findings if finding.chart],
        [Table("Every target at every setting", columns, rows)],
        f"These figures come from deals that the search never saw: {games[0]:,} games a point "
        f"before, and {games[1]:,} after. {METHOD} The intervals are widened so that all of one "
        "design's hold together with 95% confidence.",
        summary={
            "before": [each.row for each in tuning.before],
            "targets": [each.row for each in tuning.after],
        },
    )


def _trade_off(tuning: Tuning) -> Section:
    targets = [each.target for each in tuning.weighed]
    rows = [
        [
            each.target.figure.name,
            each.setting,
            *(target.show(each.figures[target]) for target in targets),
        ]
        for each in tuning.weighed
    ]
    columns = ["Target put first", "Setting", *(f"{t.figure.name} ({t})" for t in targets)]
    summary = [
        {"figure": each.target.figure.name, "reached": each.reached, "setting": each.setting}
        | {"figures": {target.figure.name: value for target, value in each.figures.items()}}
        for each in tuning.alternatives
    ]
    return Section(
        "The trade-off",
        [Finding(text, rank=190) for text in tuning.trade_offs()],
        tables=[Table("If one target comes first", columns, rows)],
        method="Each figure is at its worst point. They are rough: they come from the search's "
        "own games and were not confirmed.",
        summary={"trade_offs": summary},
    )
