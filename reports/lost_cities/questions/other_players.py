"""Whether the handshake map is the game's, or only its players'."""

import numpy as np

from reports.analysis.answers import Answers
from reports.lost_cities.handshakes import HANDSHAKE_RISK
from reports.lost_cities.questions.maps import POINTS_THAT_MATTER, Maps, span_name
from reports.page import charts
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, counted, listed
from reports.statistics.estimates import bonferroni


def section(answers: Answers) -> Section | None:
    if len(names := answers.column("players")) < 2:
        return None
    maps = Maps(answers)
    gains, signs = maps.contrast("never").margin, maps.signs("never")
    shifts = gains - gains[0]
    shift = shifts.sum().sum().sum() / np.isfinite(shifts.value).sum(axis=(1, 2, 3))
    shift = shift.where(np.arange(len(names)) > 0)
    agree, differ = ((signs * signs[0] == sign).sum(axis=(1, 2, 3)) for sign in (1, -1))
    if not (agree + differ)[1:].any():
        return Section(HANDSHAKE_RISK, [answers.too_few()])
    chart, most = _chart(maps, names, agree, differ), int(np.nanargmax(np.abs(shift.value)))
    judged = shift.verdicts(POINTS_THAT_MATTER)
    interval = shift[most].interval(bonferroni(len(names) - 1))
    against = [f"{names[case]} in {differ[case]}" for case in np.flatnonzero(differ)]
    text = (
        f"Other players ({listed(names[1:], 8)}) agree with {names[0]} on whether a handshake pays "
        f"in {agree[1:].sum()} of the {(agree + differ)[1:].sum()} cells where both are sure"
        f"{f' (they differ: {listed(against)})' if against else ''}. Its worth differs most for "
        f"{names[most]}, by {GAIN.show(interval)} in the average cell."
    )
    rows: list[list[Cell]] = [
        [name, *(even.in_a_cell for even in maps.break_even("never", case=case))]
        for case, name in enumerate(names)
    ]
    for case, row in enumerate(rows):
        compared = [shift[case].interval(), judged[case], int(agree[case]), int(differ[case])]
        row += compared if case else [None] * len(compared)
    columns: Columns = ["Players", *(f"{span_name(each, True)} left" for each in maps.stages)]
    columns += [Column("Average cell differs by", GAIN), "Verdict", "Cells agree", "Cells differ"]
    keys = ("shift", "verdict", "cells_agree", "cells_differ")
    summary = [{"players": row[0], **dict(zip(keys, row[-4:], strict=True))} for row in rows[1:]]
    method = (
        "The forks against never playing the handshake, with each player in both seats, on the "
        f"same {counted(answers.games_played[0], 'deal')}. {maps.mishaps()} "
        "A cell is sure when its interval, widened so that all cells hold together, leaves out "
        "zero. Each player reaches its own positions, so a difference may come from those as well "
        "as from how it plays on."
    )
    note = "By cards left: the sum in hand from which a first handshake pays, against never."
    table = Table("The map for other players", columns, rows, note)
    findings, keyed = [Finding(text, judged[most], 35, chart, interval)], {answers.name: summary}
    return Section(HANDSHAKE_RISK, findings, [chart], [table], method, summary=keyed)


def _chart(maps: Maps, names: list[str], agree: np.ndarray, differ: np.ndarray) -> Chart:
    evens = [maps.break_even("never", case=case) for case in range(len(names))]
    return charts.dots(
        f"Other players agree in {agree[1:].sum()} cells of the map, and differ in {differ.sum()}",
        names,
        {
            f"{span_name(stage, True)} cards left": [each[place].interval for each in evens]
            for place, stage in enumerate(maps.stages)
        },
        "Sum from which a first handshake pays",
        note="Against never playing it. No mark: it paid with no sum, or the games cannot tell.",
    )
