"""Does slowing the game pay? A player barred from the discard piles, against itself when free.

`slowing` forks at the start, with the arms `free` and `barred`, and `result_ARM` is the game's
turns.
"""

from collections.abc import Iterator

import numpy as np

from experiments.cases import Case
from experiments.lost_cities.maps import POINTS_THAT_MATTER, for_each_player
from experiments.questions.question import Context, Question, heuristics
from reports.analysis.answers import Answers
from reports.analysis.forks import CHANCE, MARGIN, Forks, contrast
from reports.page import charts
from reports.page.parts import Cells, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, POINTS, Unit, counted
from reports.statistics.estimates import mean
from reports.statistics.tally import Measures, Rows
from simulator.lost_cities import forks

TITLE = "Does slowing the game pay?"
_TURNS = Unit("turns", signed=True)


def _measure(rows: Rows) -> Measures:
    longer = rows.sums(rows["result_free"] - rows["result_barred"])
    return contrast(rows, "free", "free", "barred") | {"longer": longer}


def _stalls(forks: Forks, case: int) -> str:
    share = forks.stalled[case] / forks.total("forks")[case]
    return f" A game stalled in {share:.0%} of those deals." if share >= 0.01 else ""


def section(answers: Answers) -> Section:
    forks = Forks(answers, measure=_measure)
    names, free = answers.column("players"), forks.contrast("free")
    if not free.known[0]:
        return Section(TITLE, [answers.too_few()])
    gains, wins = free.margin.intervals(), free.win.intervals()
    longer = mean(forks.sums["longer"], forks.sums["forks"]).intervals()
    judged = free.margin.verdicts(POINTS_THAT_MATTER)
    title = f"To {names[0]}, the discard piles are worth {GAIN.show(gains[0].value)}"
    chart = charts.changes(title, names, gains, "Points gained by being free to draw", bars=True)
    text = (
        f"To {names[0]} players, drawing from the discard piles is worth "
        f"{POINTS.show(gains[0].value)}, and changes the game's length by "
        f"{_TURNS.show(longer[0].value)}.{_stalls(forks, 0)}"
    )
    least, most = int(np.nanargmin(free.margin.value)), int(np.nanargmax(free.margin.value))
    ends = (f"{POINTS.show(gains[case].value)} to {names[case]}" for case in (least, most))
    trust = f"With other players it is worth from {', up to '.join(ends)}." if least != most else ""
    rank = 45 if judged[0] == "matters" else 20
    findings = [Finding(text, judged[0], rank, chart, gains[0], trust=trust)]
    counts = ("forks", "stalled", "overruled")
    columns: Columns = ["Players", MARGIN, "Verdict", CHANCE, Column("Turns", _TURNS)]
    cells: list[Cells] = [names, gains, judged, wins, longer, *map(forks.total, counts)]
    table = Table.of("What the discard piles are worth", [*columns, *map(str.title, counts)], cells)
    rows = table.records("players", "margin", "verdict", "win", "turns", *counts)
    method = (
        f"With each player in both seats, each of {counted(gains[0].count, 'deal')} is played "
        "twice: once with a seat, picked at random, barred from drawing discards, and once with it "
        f"free. Its rival is always free. {forks.mishaps()}\n\nA draw from a pile both "
        "delays the end and takes a known card, and this measures the two together. Under "
        f"{POINTS_THAT_MATTER:g} points is negligible; the verdicts hold together at 95%."
    )
    return Section(TITLE, findings, [chart], [table], method, summary={answers.name: rows})


def _slowing(context: Context) -> Iterator[Case]:
    cases = [context.base] if context.settings.discard_draws else []
    return for_each_player(context, cases, heuristics(context))


SLOWING = Question(
    "slowing",
    "What is it worth to draw from the discard piles, which slows the game?",
    _slowing,
    games=40_000,
    method=forks.DISCARD_DRAWS,
    sections=[section],
    repeated=False,
)
