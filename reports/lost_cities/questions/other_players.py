"""Whether the advice on handshakes is the game's, or only its players'."""

import numpy as np

from reports.analysis.answers import Answers
from reports.lost_cities.handshakes import HANDSHAKE_RISK
from reports.lost_cities.questions.maps import POINTS_THAT_MATTER, Maps
from reports.lost_cities.questions.thresholds import rule_of
from reports.page import charts
from reports.page.parts import Cell, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, WHOLE, counted
from reports.statistics.estimates import Interval


def section(answers: Answers) -> Section | None:
    if len(names := answers.column("players")) < 2:
        return None
    maps = Maps(answers)
    totals = [rule_of(maps, case=case).total for case in range(len(names))]
    gains, signs = maps.by_cards("never").gain, maps.by_cards("never").signs
    shifts = gains - gains[0]
    shift = shifts.sum().sum().sum() / np.isfinite(shifts.value).sum(axis=(1, 2, 3))
    shift = shift.where(np.arange(len(names)) > 0)
    agree, differ = ((signs * signs[0] == sign).sum(axis=(1, 2, 3)) for sign in (1, -1))
    if not (agree + differ)[1:].any():
        return Section(HANDSHAKE_RISK, [answers.too_few()])
    judged, sizes = shift.verdicts(POINTS_THAT_MATTER), [each.interval for each in totals]
    rows: list[list[Cell]] = [
        [name, each.in_a_cell] for name, each in zip(names, totals, strict=True)
    ]
    for case, row in enumerate(rows):
        compared = [shift[case].interval(), judged[case], int(agree[case]), int(differ[case])]
        row += compared if case else [None] * len(compared)
    axis = f"Sum + {maps.turns_name} from which to play"
    columns: Columns = ["Players", axis, Column("Average cell differs by", GAIN), "Verdict"]
    note = "The last four columns compare the maps against never playing the handshake."
    table = Table(
        "The rule for other players", [*columns, "Cells agree", "Cells differ"], rows, note
    )
    keys = ("shift", "verdict", "cells_agree", "cells_differ")
    summary = [
        {"players": row[0], "total": size, **dict(zip(keys, row[2:], strict=True))}
        for row, size in zip(rows[1:], sizes[1:], strict=True)
    ]
    text = (
        f"Other players agree on whether a handshake pays in {agree[1:].sum():,} of "
        f"{(agree + differ)[1:].sum():,} clear cases."
    )
    findings = [Finding(text, "", 35), *_totals(names, sizes, axis)]
    drawn = [each.chart for each in findings if each.chart]
    deals = counted(answers.games_played[0], "deal")
    method = (
        f"The same forks with each player in both seats, on {deals}. "
        f"{maps.mishaps()} A case is a cell of the maps against never, and is clear when both "
        "players' intervals, widened so that all cells hold together, leave out zero. Each player "
        "reaches its own positions, so a difference may come from those as well as from how it "
        "plays on."
    )
    return Section(
        HANDSHAKE_RISK, findings, drawn, [table], method, summary={answers.name: summary}
    )


def _totals(names: list[str], totals: list[Interval], axis: str) -> list[Finding]:
    """A total with no upper limit is little more than a guess, so only its lower one counts."""
    known = {name: each for name, each in zip(names, totals, strict=True) if np.isfinite(each.high)}
    if len(known) < 2:
        return []
    values = [each.value for each in known.values()]
    most = np.nanmax([*values, *(each.low for each in totals)])
    span = " to ".join(dict.fromkeys(map(WHOLE.number, (min(values), most))))
    span += " or more" * bool(most > max(values))
    text = f"From player to player, a first handshake is best played from a total of {span}"
    note = "Players whose games set no upper limit on it are in the table."
    chart = charts.dots(
        "The rule's total for each player",
        list(known),
        list(known.values()),
        axis,
        WHOLE,
        note=note,
    )
    return [Finding(f"{text}.", chart=chart)]
