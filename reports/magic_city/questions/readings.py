"""The open readings of the rules, ranked by how far each moves the headline figures."""

import numpy as np

from reports.analysis.answers import ANSWERS, JOINT, Answers, needs_every_case, rank_of
from reports.magic_city.questions.outcomes import (
    POINTS_THAT_MATTER,
    ROUNDS_THAT_MATTER,
    SHARE_THAT_MATTERS,
    Outcome,
    outcome_table,
    outcomes_of,
)
from reports.page import charts
from reports.page.parts import Chart, Claim, Finding, Section
from reports.statistics.estimates import Interval, by_size, overall, stack


@needs_every_case
def section(answers: Answers) -> Section:
    names = answers.distinct("reading")
    outcomes = outcomes_of(answers)
    changes = [each.changed(slice(1, None), 0) for each in outcomes]
    sized = stack([each.sized for each in changes])
    flat = sized.simultaneous()
    sizes = [flat[at : at + len(changes)] for at in range(0, len(flat), len(changes))]
    order = sorted(range(len(sizes)), key=lambda place: -_reach(sizes[place]))
    title = f"{names[1 + order[0]]} moves the headline figures most"
    labels = [names[1 + place].replace(" = ", " ") for place in order]
    series = [_distance(sizes[place][_surest(sizes[place])]) for place in order]
    note = "For each reading, the figure that it most surely moves. A size of 1 just matters."
    chart = charts.dots(title, labels, series, "Size of the change", reference=1, note=note)
    findings = [
        _finding(names[1 + place], changes, sizes[place], chart, place == order[0])
        for place in order
    ]
    method = (
        f"Each reading is changed alone, on the same deals, with {answers.who()}. "
        "Readings are ranked by their largest sure change, in multiples of the "
        f"smallest that matters: {ROUNDS_THAT_MATTER:g} rounds, {POINTS_THAT_MATTER:g} point of "
        f"score, or {100 * SHARE_THAT_MATTERS:g} percentage points of a share. "
        f"{JOINT} {answers.account}"
    )
    table = outcome_table("Figures under each reading", {"Reading": names}, outcomes)
    table = table.in_order([0, *(1 + place for place in order)])
    summary = {"open_readings": [names[1 + place] for place in order]}
    return Section("Open readings", findings, [chart], [table], method, summary=summary)


def _distance(size: Interval) -> Interval:
    """From no change, whichever way."""
    low, high = (size.low, size.high) if size.value >= 0 else (-size.high, -size.low)
    return Interval(abs(size.value), float(np.maximum(0, low)), high, size.count)


def _surest(sizes: list[Interval]) -> int:
    """By the near end of the interval, so that a noisy figure does not win by luck."""
    return max(by_size(sizes, abs), key=lambda at: np.nan_to_num(_distance(sizes[at]).low))


def _reach(sizes: list[Interval]) -> float:
    return float(np.nan_to_num(_distance(sizes[_surest(sizes)]).low))


def _finding(
    name: str, changes: list[Outcome], sizes: list[Interval], chart: Chart, is_first: bool
) -> Finding:
    most = _surest(sizes)
    change = sizes[most].scaled(changes[most].smallest)
    verdict = overall([each for each in sizes if each.known], 1)
    is_lead = is_first and bool(rank_of(verdict))
    text = f"{name} changes {changes[most].name} by {changes[most].unit.show(change.value)}."
    action = "Settle this reading of the rules first." * is_lead
    claims = [Claim(name, ANSWERS[verdict])]
    return Finding(text, verdict, rank_of(verdict) * is_lead, chart, change, claims, action=action)
