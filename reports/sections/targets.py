"""Design targets: which are met, missed or undecided."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from reports.analysis.figures import Figure, Figures
from reports.analysis.games import games_of
from reports.analysis.points import short_label
from reports.data import RunData
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Chart, Finding, Section, Shown, Table
from reports.page.words import SHARE, Unit, counted, listed
from reports.statistics.estimates import FEWEST_GAMES, Interval, bonferroni

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MOST_POINTS_CHARTED = 24
_FEWEST_CARDS_TOGETHER = 3
_MOST_CARDS_NAMED, _MOST_CARDS_CHARTED = 5, 12


class Status(StrEnum):
    """Worst first."""

    MISSED = "missed"
    UNDECIDED = "undecided"
    MET = "met"


_RANKS_AND_ACTIONS = {
    Status.MISSED: (100, "List the rules that may change under [tune], and run balance tune."),
    Status.UNDECIDED: (80, "Play more games (--games) to tell."),
    Status.MET: (60, "Keep it so: run balance check after each change."),
}


@dataclass(frozen=True)
class Target:
    figure: Figure
    low: float
    high: float

    def __str__(self) -> str:
        """As in "12 to 15 rounds", or "at least 25%"."""
        unit = self.figure.unit
        low, high = (f"{end * (100 if unit.percent else 1):,.10g}" for end in (self.low, self.high))
        suffix = f" {unit.name}" if unit.name else ("%" if unit.percent else "")
        if self.low == self.high:
            return f"exactly {low}{suffix}"
        if math.isinf(self.high):
            return f"at least {low}{suffix}"
        return (f"at most {high}" if math.isinf(self.low) else f"{low} to {high}") + suffix

    def distance(self, value: float) -> float:
        """How far outside the range it is; below 0 inside."""
        return max(self.low - value, value - self.high) if math.isfinite(value) else math.inf

    def status(self, interval: Interval) -> Status:
        if interval.high < self.low or interval.low > self.high:
            return Status.MISSED
        inside = self.low <= interval.low and interval.high <= self.high
        return Status.MET if inside else Status.UNDECIDED

    def show(self, figure: Interval | float) -> str:
        interval = figure if isinstance(figure, Interval) else Interval(figure)
        return self.unit_for(interval).show(figure) if interval.known else "not known"

    def unit_for(self, interval: Interval) -> Unit:
        """With enough digits to see on which side of a bound each number lies."""
        unit, numbers = self.figure.unit, (interval.value, interval.low, interval.high)
        pairs = [(n, end) for n in numbers for end in (self.low, self.high) if n != end]
        for _ in range(3):
            if any(math.isfinite(n) and unit.number(n) == unit.number(end) for n, end in pairs):
                unit = replace(unit, digits=unit.digits + 1)
        return unit


@dataclass(frozen=True)
class Judged:
    """One target at one point."""

    target: Target
    point: int
    label: str
    """The point in words; empty if nothing is varied."""
    interval: Interval
    games: int
    stalled: int = 0

    @property
    def status(self) -> Status:
        return self.target.status(self.interval)

    def __str__(self) -> str:
        where, figure = self.label and f" with {self.label}", self.target.show(self.interval)
        return f"{self.target.figure.name}{where} is {figure}; the target is {self.target}"

    @property
    def cell(self) -> Shown:
        return Shown(self.interval, self.target.unit_for(self.interval))

    @property
    def row(self) -> dict[str, Any]:
        """For `summary.json`."""
        names = {"figure": self.target.figure.name, "point": self.point, "label": self.label}
        verdict = {"target": [self.target.low, self.target.high], "verdict": self.status.value}
        counts = {"games": self.games, "stalled": self.stalled}
        return names | verdict | vars(self.interval) | counts


def targets_of(ranges: Mapping[str, Sequence[float | None]], figures: Figures) -> list[Target]:
    """An open end is None, as JSON has no infinity."""
    return [
        Target(figures[name], -math.inf if low is None else low, math.inf if high is None else high)
        for name, (low, high) in ranges.items()
        if name in figures
    ]


def worst(judged: Sequence[Judged]) -> Status:
    found = {each.status for each in judged}
    return next((status for status in Status if status in found), Status.UNDECIDED)


def judge(run: RunData, targets: Sequence[Target], level: float) -> list[Judged]:
    """Each target at each point that it applies to, by an interval at this level."""
    played, stalled = run.games_played, games_of(run).stalled
    return [
        Judged(target, point, short_label(run, point), interval, played[point], int(stalled[point]))
        for target in targets
        for point, interval in enumerate(cautious_intervals(target.figure, run, level))
        if target.figure.applies(run.cases()[point].strategies)
    ]


def cautious_intervals(figure: Figure, run: RunData, level: float) -> list[Interval]:
    """A verdict rests on the far tails of an interval, where the usual ones are too narrow."""
    estimate = figure.of(run)
    played = np.inf if figure.question else np.array(run.games_played)
    games = np.minimum(estimate.count, played)  # a count may be of points or rounds
    low, high = estimate.cautious_limits(games, level)
    if figure.unit == SHARE:
        low = np.where(estimate.value >= 0, np.maximum(low, 0), low)
    return [
        replace(interval, low=float(low[point]), high=float(high[point]))
        for point, interval in enumerate(estimate.intervals(level))
    ]


def sections(run: RunData, figures: Figures) -> list[Section]:
    """They come first in the report of any run whose manifest has targets."""
    targets = targets_of(run.manifest.targets, figures)
    judged = judge(run, targets, bonferroni(len(targets) * len(run.cases())))
    method = f"{METHOD} They are widened so that all hold together with 95% confidence."
    questions = {each.figure.name: each.figure.question or GAMES for each in targets}
    if asked := [
        n for n, each in questions.items() if len(run.cases(each)) != len(run.cases()) > 1
    ]:
        method += (
            "\n\nA sweep asks most questions at the first setting only, so elsewhere "
            f"{listed(asked)} cannot be told. `balance check` asks them at every setting."
        )
    return [section_of(judged, method)] if judged else []


METHOD = (
    "A target is met when the figure's whole interval lies inside its range at every setting, and "
    "missed when the whole interval lies outside it at any setting. Otherwise it is undecided, and "
    f"more games may tell. Fewer than {FEWEST_GAMES} games give no interval."
)


def by_target(judged: Sequence[Judged]) -> Iterator[tuple[Target, list[Judged]]]:
    for target in dict.fromkeys(each.target for each in judged):
        yield target, [each for each in judged if each.target == target]


def groups_of(targets: Iterable[Target]) -> list[list[Target]]:
    """Cards that have the same target are told together. Any other target is a group of one."""
    alike: dict[object, list[Target]] = {}
    for each in dict.fromkeys(targets):
        key = (each.figure.of_card, each.low, each.high) if each.figure.card else each
        alike.setdefault(key, []).append(each)
    return [
        group
        for own in alike.values()
        for group in ([own] if len(own) >= _FEWEST_CARDS_TOGETHER else [[each] for each in own])
    ]


def told_together(targets: Iterable[Target]) -> set[str]:
    return {each.figure.name for group in groups_of(targets) if group[1:] for each in group}


def by_group(judged: Sequence[Judged]) -> Iterator[list[Judged]]:
    for group in map(set, groups_of(each.target for each in judged)):
        yield [each for each in judged if each.target in group]


def _worst_first(judged: Iterable[Judged]) -> list[Judged]:
    return sorted(
        judged, key=lambda j: (list(Status).index(j.status), -j.target.distance(j.interval.value))
    )


def _cards(group: Sequence[Judged]) -> list[Judged]:
    """Each card at its worst point, the worst first; none if the group is one target."""
    cards = _worst_first(_worst_first(own)[0] for _, own in by_target(group))
    return cards if cards[1:] else []


def section_of(judged: Sequence[Judged], method: str) -> Section:
    findings = [finding_of(own, chart_of({"": own})) for own in by_group(judged)]
    findings.sort(key=lambda finding: -finding.rank)
    drawn = [finding.chart for finding in findings if finding.chart]
    summary = {"targets": [each.row for each in judged]}
    return Section("Design targets", findings, drawn, [_table(judged)], method, summary=summary)


def finding_of(own: Sequence[Judged], chart: Chart | None) -> Finding:
    """One target, told by its worst point; or a group's, by its worst cards."""
    status = worst(own)
    rank, action = _RANKS_AND_ACTIONS[status]
    alike = [each for each in own if each.status == status]
    told = max(alike, key=lambda each: each.target.distance(each.interval.value))
    target, value = told.target, told.interval.value
    verb = {Status.MISSED: "misses", Status.UNDECIDED: "may miss", Status.MET: "meets"}[status]
    size = target.unit_for(told.interval).show(value) if told.interval.known else "not known"
    text = f"{target.figure.title} {verb} the target of {target}."
    if cards := _cards(own):
        text = f"{target.figure.of_card} {verb} the target of {target} {_for_cards(cards)}"
        action = _NEVER_OFFERED if _is_never_offered(told) else action
    elif len(own) > 1:
        closest = "Nearest to a bound" if status == Status.MET else "At worst"
        text += f" {closest} it is {size}. That is with {told.label}."
        if alike != own:
            text += f" It is {status} in {len(alike):,} of {len(own):,} settings."
    else:
        text += f" It is {size}."
    return Finding(text, status.value, rank, chart, told.interval, action=action)


def _for_cards(cards: Sequence[Judged]) -> str:
    def named(each: Judged) -> str:
        interval, where = each.interval, each.label and f" with {each.label}"
        size = each.target.unit_for(interval).show(interval.value)
        return f"{each.target.figure.card} ({size if interval.known else 'not known'}{where})"

    status = cards[0].status
    if status == Status.MET:
        return f"for all {len(cards):,} cards. Nearest to a bound is {named(cards[0])}."
    alike = [each for each in cards if each.status == status]
    names = listed(map(named, alike), _MOST_CARDS_NAMED)
    text = f"for {len(alike):,} of {len(cards):,} cards: {names}."
    doubts = [each.target.figure.card for each in cards if each.status == Status.UNDECIDED]
    if doubts and status == Status.MISSED:
        text += f" It is undecided for {listed(doubts, _MOST_CARDS_NAMED)}."
    return text


_NEVER_OFFERED = "If a card is never offered, its own target of [-inf, inf] leaves it out."


def _is_never_offered(judged: Judged) -> bool:
    return bool(judged.target.figure.card) and math.isnan(judged.interval.value)


def chart_of(series: Mapping[str, Sequence[Judged]]) -> Chart | None:
    """One target's figure at each point, or a group's for each card, over its range as a band.
    The last series is judged."""
    last, note = [*series.values()][-1], "The green band is the target."
    target, figure = last[0].target, last[0].target.figure
    title, labels = figure.title, [each.label for each in last]
    if cards := _cards(last):
        if len(cards) > _MOST_CARDS_CHARTED:
            note += f" These are the worst {_MOST_CARDS_CHARTED} of {len(cards):,} cards."
        if any(each.label for each in cards):
            note += " Each card is at its worst setting."
        ranked = _worst_first(each for own in series.values() for each in own)
        labels = [*dict.fromkeys(each.target.figure.card for each in ranked)][:_MOST_CARDS_CHARTED]
        found = {
            name: {j.target.figure.card: j for j in _cards(own)} for name, own in series.items()
        }
        series = {name: [own[card] for card in labels] for name, own in found.items()}
        last, title = [*series.values()][-1], f"{figure.of_card} of each card"
    if len(last) > _MOST_POINTS_CHARTED or not any(each.interval.known for each in last):
        return None
    chart = charts.dots(
        f"{title}, against its target",
        labels,
        {name: [each.interval for each in own] for name, own in series.items()},
        (figure.of_card if cards else title)
        + (f" ({figure.unit.name})" if figure.unit.percent and figure.unit.name else ""),
        figure.unit,
        note=note,
    )

    def draw(axes: "Axes") -> None:
        chart.draw(axes)
        ends = [*axes.get_xlim(), *filter(math.isfinite, (target.low, target.high))]
        margin = 0.06 * (max(ends) - min(ends))
        left, right = min(ends) - margin, max(ends) + margin
        band = max(target.low, left), min(target.high, right)
        axes.axvspan(*band, color=charts.COLOURS[2], alpha=0.16, zorder=0)
        axes.set_xlim(left, right)

    return replace(chart, draw=draw, height=max(chart.height, 100))


def _table(judged: Sequence[Judged]) -> Table:
    varied = any(each.label for each in judged)
    rows = [
        [
            each.target.figure.name,
            *([each.label] if varied else []),
            str(each.target),
            each.cell,
            each.status.value,
            each.games,
        ]
        for each in sorted(judged, key=lambda each: list(Status).index(each.status))
    ]
    columns = ["Figure", *(["Setting"] if varied else []), "Target", "Measured", "Verdict", "Games"]
    return Table("Every target at every setting", columns, rows)


# The verdicts of `check`, and of `tune`'s confirmation, in words.


_MOST_LINES_FOR_A_TARGET = 12


def verdict_lines(judged: Sequence[Judged]) -> Iterator[str]:
    """A line for each target at each point; of many points, only the worst. Of a group's cards,
    only those that are not met."""
    for own in by_group(judged):
        target, most = own[0].target, _MOST_LINES_FOR_A_TARGET
        if cards := _cards(own):
            own, most = cards, min(most, sum(each.status != Status.MET for each in cards))
        elif len(own) > most:
            own = _worst_first(own)
        for each in own[:most]:
            word = each.status.upper() if each.status == Status.MISSED else each.status
            yield f"{word:<10} {each} [{counted(each.games, 'game')}]"
        if (rest := own[most:]) and cards:
            which = counted(len(rest), "other card") if most else f"all {len(rest):,} cards"
            name, is_met = target.figure.name.partition(".")[0], worst(rest) == Status.MET
            told = f"{name} for {which}" + ("" if is_met else f": {_tallied(rest)}")
            yield f"{Status.MET if is_met else '':<10} {told}; the target is {target}"
        elif rest:
            yield f"{'':<10} {target.figure.name} at the other points: {_tallied(rest)}"
    yield from stall_notices(judged)


def stall_notices(judged: Sequence[Judged]) -> Iterator[str]:
    points = {each.point: each for each in judged}.values()
    if stalled := sum(each.stalled for each in points):
        games = counted(sum(each.games for each in points), "game")
        yield f"{stalled:,} of {games} stalled, and count as they stood at the cap on their length."


def _tallied(judged: Sequence[Judged]) -> str:
    counts = Counter(each.status for each in judged)
    return listed(f"{counts[status]:,} {status}" for status in Status if counts[status])


def targets_that_are(judged: Sequence[Judged], status: Status) -> list[str]:
    return [target.figure.name for target, own in by_target(judged) if worst(own) == status]


def check_text(judged: Sequence[Judged], error_rate: float, strict: bool) -> str:
    missed, open_ = (targets_that_are(judged, each) for each in (Status.MISSED, Status.UNDECIDED))
    ending = [f"Missed: {listed(missed)}."] if missed else []
    if open_:
        ending.append(f"Undecided: {listed(open_)}. {advice(judged)}")
    if open_ and not missed:
        ending.append("That fails with --strict." if strict else "That passes without --strict.")
    risk = f"The chance of any wrong verdict is at most {100 * error_rate:g}%."
    return "\n".join([*verdict_lines(judged), "", *(ending or ["Every target is met."]), risk])


def advice(judged: Sequence[Judged]) -> str:
    """What to do about the undecided."""
    needed = max(_games_needed(each) for each in judged if each.status == Status.UNDECIDED)
    if any(map(_is_never_offered, judged)):
        return f"More games (--games) may tell. {_NEVER_OFFERED}"
    if math.isfinite(needed):
        return f"About {float(f'{needed:.1g}'):,.0f} games a point (--games) should tell."
    return "More games (--games) may tell, unless a figure lies right on a bound."


def _games_needed(judged: Judged) -> float:
    interval = judged.interval
    arm, room = (interval.high - interval.low) / 2, abs(judged.target.distance(interval.value))
    return 2 * judged.games * max(1, arm / room) ** 2 if room > arm / 3 > 0 else math.inf


def check_section(judged: Sequence[Judged], error_rate: float) -> Section:
    return section_of(
        judged,
        f"{METHOD}\n\nEach point was judged whenever its games had doubled, until all its targets "
        "were decided. The intervals are widened for every look, target and point, so the chance "
        f"of any wrong verdict is at most {100 * error_rate:g}%.",
    )
