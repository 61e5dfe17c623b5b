"""Who gains by hurrying the Election."""

from collections.abc import Iterator

import numpy as np

from reports.analysis.answers import Answers
from reports.magic_city.questions.outcomes import SHARE_THAT_MATTERS
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import SHARE, WIN_GAIN, by_count
from reports.statistics.estimates import by_size, overall, stack


def section(answers: Answers) -> Section:
    """A part of the timer's section."""
    chart, (finding, table) = _chart(answers), _shorter_deck(answers)
    method = (
        "To see who gains, one player of a style sits among default players, in every seat in "
        "turn. The rusher hurries whether it is ahead or behind."
    )
    return Section("", [_rusher(answers, chart), *finding], [chart], table, method)


def _chart(answers: Answers) -> Chart:
    cases = {style: answers.where(field=f"one {style}") for style in ("rusher", "passive")}
    counts = answers.column("players", cases["rusher"])
    wins = {f"one {style}": answers.games.wins_of(style)[each] for style, each in cases.items()}
    share = SHARE.number(wins["one rusher"].value[0])
    title = f"A lone rusher wins {share} of {counts[0]}-player games"
    labels = [f"{count} players" for count in counts]
    axis = "Share of wins, among default players"
    marks = {"even share": [1 / count for count in counts]}
    return charts.share_bars(title, labels, wins, axis, marks=marks)


def _rusher(answers: Answers, chart: Chart) -> Finding:
    cases = answers.where(field="one rusher")
    wins, counts = answers.games.wins_of("rusher")[cases], answers.column("players", cases)
    gains = (wins - 1 / np.array(counts)).simultaneous()
    lead = "Hurrying has no sure effect across player counts"
    if all(each.low > 0 for each in gains):
        lead = "Hurrying pays"
    elif all(each.high < 0 for each in gains):
        lead = "Hurrying at all costs does not pay"
    shares = by_count(SHARE, wins.simultaneous(), counts)
    text = f"{lead}: a lone rusher among default players wins {shares}."
    return Finding(text, overall(gains, SHARE_THAT_MATTERS), 0, chart, gains[0])


def _shorter_deck(answers: Answers) -> tuple[list[Finding], list[Table]]:
    pairs = dict(_short_and_long(answers))
    if not pairs:
        return [], []
    short, long = (
        stack([answers.games.wins_of(style)[cases[end]] for style, cases in pairs.items()])
        for end in (0, 1)
    )
    styles, gains = list(pairs), (short - long).simultaneous()
    small, large = answers.column("to", pairs[styles[0]])
    order = by_size(gains)
    best, worst = (f"{styles[p]}, at {WIN_GAIN.show(gains[p])}" for p in (order[0], order[-1]))
    text = (
        f"With a market deck of {small} in place of {large}, the style whose wins against default "
        f"fare best is {best}, and the one that fares worst is {worst}."
    )
    columns = [Column(f"Wins, deck of {size}", SHARE) for size in (small, large)]
    columns.append(Column("Gain from the shorter", WIN_GAIN))
    cells = (styles, short, long, short - long)
    table = Table.of("Who gains from a shorter timer", ["Style", *columns], cells)
    return [Finding(text, overall(gains, SHARE_THAT_MATTERS), interval=gains[order[0]])], [table]


def _short_and_long(answers: Answers) -> Iterator[tuple[str, list[int]]]:
    for field in answers.distinct("field", change="market_deck_size"):
        cases = answers.where(field=field, change="market_deck_size")
        if field.startswith("one ") and len(cases) == 2:
            yield field.removeprefix("one "), cases
