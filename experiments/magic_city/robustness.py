"""Whether the headline findings hold under other readings of the rules, and for other players.

`open_readings` has plain games, with the column `reading`. `size_spots`, `discard_hand` and
`election_end` take their other value, and `open_challenges` 4, 6 or 8. A reading's rank is its
largest sure change to the length, the mean score, the challenges' share or the first seat's wins.

`other_players` has plain games in which every seat plays one style, with the column `field`.
`stronger_players` seats `search` with a `budget` of 2,000.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from experiments.cases import Case
from experiments.magic_city.figures import (
    POINTS_THAT_MATTER,
    ROUNDS_THAT_MATTER,
    SHARE_THAT_MATTERS,
    MainFigure,
    outcome_table,
    outcomes_of,
)
from experiments.magic_city.timer import no_purchase_mean
from experiments.questions.question import Context, Question
from reports.analysis.answers import ANSWERS, JOINT, Answers, needs_every_case, rank_of
from reports.page import charts
from reports.page.parts import Chart, Claim, Finding, Section
from reports.page.words import ROUNDS
from reports.statistics.estimates import Interval, bonferroni, by_size, overall, stack

# The open readings of the rules, ranked by how far each moves the headline figures.


@needs_every_case
def readings_section(answers: Answers) -> Section:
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
    name: str, changes: list[MainFigure], sizes: list[Interval], chart: Chart, is_first: bool
) -> Finding:
    most = _surest(sizes)
    change = sizes[most].scaled(changes[most].smallest)
    verdict = overall([each for each in sizes if each.known], 1)
    is_lead = is_first and bool(rank_of(verdict))
    text = f"{name} changes {changes[most].name} by {changes[most].unit.show(change.value)}."
    action = "Settle this reading of the rules first." if is_lead else ""
    claims = [Claim(name, ANSWERS[verdict])]
    return Finding(text, verdict, rank_of(verdict) * is_lead, chart, change, claims, action=action)


# Whether the headline findings are the game's, or only those of the players who gave them.


TITLE = "With other players"


@needs_every_case
def players_section(answers: Answers) -> Section:
    fields = [" and ".join(dict.fromkeys(answers.lineup(c))) for c in range(len(answers.values))]
    outcomes = outcomes_of(answers)
    table = outcome_table("Figures by who plays", {"Players": fields}, outcomes)
    method = (
        f"The headline figures are measured again with all {len(answers.lineup())} seats playing "
        "another style. A verdict that matters here means that who plays changes the figure. "
        f"{JOINT} {answers.account}"
    )
    return Section(TITLE, [_timer(answers, fields)], [], [table], method)


def _timer(answers: Answers, fields: list[str]) -> Finding:
    rounds, exact = answers.games.length.simultaneous(), no_purchase_mean(answers.rules())
    longest, *_, shortest = by_size(rounds)
    sooner = sum(each.high < exact for each in rounds)
    text = (
        f"For {sooner} of {len(fields)} fields the Election surely comes before the no-purchase "
        f"{exact:.3g} rounds: from {ROUNDS.show(rounds[shortest])} with {fields[shortest]} to "
        f"{ROUNDS.show(rounds[longest])} with {fields[longest]}."
    )
    moves = (answers.games.length[1:] - answers.games.length[0]).simultaneous()
    return Finding(text, overall(moves, ROUNDS_THAT_MATTER))


@needs_every_case
def search_section(searching: Answers) -> Section | None:
    if not (usual := searching.beside("other_players")).complete:
        return None
    findings = []
    for new, old in zip(outcomes_of(searching)[:3], outcomes_of(usual)[:3], strict=True):
        change = (new.estimate[0] - old.estimate[0]).interval(bonferroni(3))
        before, after = (each.unit.show(float(each.estimate.value[0])) for each in (old, new))
        text = (
            f"When everyone searches, {new.name} goes from {before} to {after}, a change of "
            f"{new.unit.change.show(change)}."
        )
        if change.known:
            findings.append(Finding(text, change.verdict(new.smallest), interval=change))
    budget = searching.cases()[0].weights["search"]["budget"]
    method = f"Search plays out up to {budget:,} moves for a decision. {searching.account}"
    return Section(TITLE, findings, method=method)


READINGS = {
    "size_spots": ("cumulative", "while_present"),
    "discard_hand": (False, True),
    "election_end": ("immediate", "finish_round"),
    "open_challenges": (4, 6, 8),
}
SCORING_STYLES = ("politician", "challenge-chaser", "engine-builder", "attacker")
SEARCH_BUDGET = 2_000


def reading_cases(context: Context) -> Iterator[Case]:
    yield context.base.labelled(reading="as set")
    for name, choices in READINGS.items():
        for choice in choices:
            if choice != getattr(context.settings, name):
                reading = f"{name} = {str(choice).lower()}"
                yield context.base.with_rules(**{name: choice}).labelled(reading=reading)


def player_cases(context: Context) -> Iterator[Case]:
    yield context.base.labelled(field="as set")
    for style in (*SCORING_STYLES, "rusher"):
        if {style} != set(context.base.strategies):
            yield context.base.with_strategies(style).labelled(field=style)


def search_cases(context: Context) -> Iterator[Case]:
    searching = context.base.with_strategies("search").labelled(field="search")
    yield replace(searching, weights={"search": {"budget": SEARCH_BUDGET}})


OPEN_READINGS = Question(
    "open_readings",
    "The open readings of the rules, ranked by how far each moves the headline figures.",
    reading_cases,
    games=10_000,
    details=("points",),
    adapted=True,
    sections=[readings_section],
)
OTHER_PLAYERS = Question(
    "other_players",
    "The main figures when everyone plays one of the heuristic's other styles.",
    player_cases,
    games=10_000,
    details=("points",),
    repeated=False,
    sections=[players_section],
)
STRONGER_PLAYERS = Question(
    "stronger_players",
    "The game's length and the challenges' share when everyone searches. Slow.",
    search_cases,
    games=100,
    details=("points",),
    needs=("other_players",),
    repeated=False,
    sections=[search_section],
)
