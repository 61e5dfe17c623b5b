"""Does slowing the game pay? A player barred from the discard piles, against itself when free."""

from typing import Any

import numpy as np

from reports.data import RunData
from reports.lost_cities.questions.maps import POINTS_THAT_MATTER
from reports.page import charts
from reports.page.parts import Column, Finding, Section, Table
from reports.page.words import Unit, counted
from reports.questions import arms
from reports.questions.arms import GAIN, WIN_GAIN, Contrast
from reports.statistics.estimates import bonferroni, mean
from reports.statistics.tally import Measures, Rows, tally

TITLE = "Does slowing the game pay?"
_ARMS = ("free", "barred")
_TURNS = Unit("turns", signed=True)


def _measure(rows: Rows) -> Measures:
    longer = rows.sums(rows["result_free"] - rows["result_barred"])
    return arms.mishaps(rows, _ARMS) | arms.contrast(rows, "free", *_ARMS) | {"longer": longer}


def _stalls(sums: dict[str, Any], case: int) -> str:
    share = sums["stalled"][case].sum() / sums["forks"][case].sum()
    return f" A game stalled in {share:.0%} of those deals." if share >= 0.01 else ""


def section(run: RunData) -> Section | None:
    if not arms.was_asked(run, "slowing"):
        return None
    sums = tally(run, "slowing", arms.arm_columns(_ARMS), _measure)
    names, free = (
        [case.values["players"] for case in run.cases("slowing")],
        Contrast(sums, "free"),
    )
    if not free.known[0]:
        return Section(TITLE, [Finding(arms.too_few("slowing"), "undecided")])
    gains, wins = free.margin.intervals(), free.win.intervals()
    longer = mean(sums["longer"], sums["forks"]).intervals()
    judged = arms.verdicts(free.margin, POINTS_THAT_MATTER)
    chart = charts.dots(
        f"To {names[0]}, the discard piles are worth {GAIN.show(gains[0].value)}",
        names,
        {"": gains},
        "Points gained by being free to draw",
        reference=0,
        bars=True,
    )
    text = (
        f"For {names[0]}, being free to draw from the discard piles changes the margin by "
        f"{GAIN.show(gains[0])}, the chance to win by {WIN_GAIN.show(wins[0])} and the game's "
        f"length by {_TURNS.show(longer[0])}.{_stalls(sums, 0)}"
    )
    findings = [Finding(text, judged[0], 45 if judged[0] == "matters" else 20, chart, gains[0])]
    if least := int(np.nanargmin(free.margin.value)):
        interval = free.margin[least].interval(bonferroni(len(names)))
        text = (
            f"They do least for {names[least]}: {GAIN.show(interval)}, for a change in length of "
            f"{_TURNS.show(longer[least])}.{_stalls(sums, least)}"
        )
        findings.append(Finding(text, judged[least], 0, chart, interval))
    counts = (
        sums[name].sum(axis=-1).astype(int).tolist() for name in ("forks", "stalled", "overruled")
    )
    rows = list(zip(names, gains, judged, wins, longer, *counts, strict=True))
    columns: list[Column | str] = ["Players", Column("Margin", GAIN), "Verdict"]
    columns += [
        Column("Chance to win", WIN_GAIN),
        Column("Turns", _TURNS),
        "Forks",
        "Stalled",
        "Overruled",
    ]
    keys = ("players", "margin", "verdict", "win", "turns", "forks", "stalled", "overruled")
    method = (
        f"With each player in both seats, each of {counted(gains[0].count, 'deal')} is played "
        "twice: once with a seat, picked at random, barred from drawing discards, and once with it "
        f"free. Its rival is always free. {arms.mishaps_told(sums)}\n\nA draw from a pile both "
        "delays the end and takes a known card, and this measures the two together. Under "
        f"{POINTS_THAT_MATTER:g} points is negligible; the verdicts hold together at 95%."
    )
    return Section(
        TITLE,
        findings,
        [chart],
        [Table("What the discard piles are worth", columns, rows)],
        method,
        summary={"slowing": [dict(zip(keys, row, strict=True)) for row in rows]},
    )
