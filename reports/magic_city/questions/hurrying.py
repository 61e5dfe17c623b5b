"""Who gains by hurrying the Election."""

from collections.abc import Iterator

import numpy as np

from reports.magic_city.questions.answers import (
    SHARE_THAT_MATTERS,
    Plain,
    by_count,
    by_size,
    overall,
)
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import SHARE
from reports.questions.arms import simultaneous
from reports.statistics.estimates import stack


def section(answers: Plain) -> Section:
    """A part of the timer's section."""
    chart, (finding, table) = _chart(answers), _shorter_deck(answers)
    method = (
        "To see who gains, one player of a style sits among default players, in every seat in "
        "turn. The rusher hurries whether it is ahead or behind."
    )
    return Section("", [_rusher(answers, chart), *finding], [chart], table, method)


def _chart(answers: Plain) -> Chart:
    cases = {style: answers.cases(field=f"one {style}") for style in ("rusher", "passive")}
    counts = answers.column("players", cases["rusher"])
    wins = {f"one {style}": answers.wins_of(style)[each] for style, each in cases.items()}
    share = SHARE.number(wins["one rusher"].value[0])
    return charts.dots(
        f"A lone rusher wins {share} of {counts[0]}-player games",
        [f"{count} players" for count in counts],
        wins,
        "Share of wins, among default players",
        SHARE,
        marks={"even share": [1 / count for count in counts]},
        bars=True,
    )


def _rusher(answers: Plain, chart: Chart) -> Finding:
    cases = answers.cases(field="one rusher")
    wins, counts = answers.wins_of("rusher")[cases], answers.column("players", cases)
    gains = simultaneous(wins - 1 / np.array(counts))
    lead = (
        "Hurrying pays"
        if all(each.low > 0 for each in gains)
        else "Hurrying at all costs does not pay"
        if all(each.high < 0 for each in gains)
        else "Hurrying has no sure effect across player counts"
    )
    shares = by_count(SHARE, simultaneous(wins), counts)
    text = f"{lead}: a lone rusher among default players wins {shares}."
    return Finding(text, overall(gains, SHARE_THAT_MATTERS), 0, chart, gains[0])


def _shorter_deck(answers: Plain) -> tuple[list[Finding], list[Table]]:
    pairs = dict(_short_and_long(answers))
    if not pairs:
        return [], []
    short, long = (
        stack([answers.wins_of(style)[cases[end]] for style, cases in pairs.items()])
        for end in (0, 1)
    )
    styles, gains = list(pairs), simultaneous(short - long)
    small, large = answers.column("to", pairs[styles[0]])
    order = by_size(gains)
    best, worst = (f"{styles[p]}, at {SHARE.change.show(gains[p])}" for p in (order[0], order[-1]))
    text = (
        f"With a market deck of {small} in place of {large}, the style whose wins against default "
        f"fare best is {best}, and the one that fares worst is {worst}."
    )
    columns = [Column(f"Wins, deck of {size}", SHARE) for size in (small, large)]
    rows = zip(styles, short.intervals(), long.intervals(), (short - long).intervals(), strict=True)
    table = Table(
        "Who gains from a shorter timer",
        ["Style", *columns, Column("Gain from the shorter", SHARE.change)],
        list(rows),
    )
    return [Finding(text, overall(gains, SHARE_THAT_MATTERS), interval=gains[order[0]])], [table]


def _short_and_long(answers: Plain) -> Iterator[tuple[str, list[int]]]:
    for field in answers.distinct("field", change="market_deck_size"):
        cases = answers.cases(field=field, change="market_deck_size")
        if field.startswith("one ") and len(cases) == 2:
            yield field.removeprefix("one "), cases
