"""Handshake risk, and when to open an expedition: the sections made of maps."""

import math
from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.lost_cities.handshakes import HANDSHAKE_RISK
from reports.lost_cities.questions import downside
from reports.lost_cities.questions.map_chart import map_chart, panel
from reports.lost_cities.questions.maps import (
    AGAINST,
    POINTS_THAT_MATTER,
    Maps,
    cell_table,
    method_of,
    span_name,
    stages_told,
)
from reports.page.parts import Cell, Chart, Finding, Section, Table
from reports.page.words import GAIN, WHOLE, listed

_PANELS = ("1st", "2nd", "3rd")


def section(answers: Answers) -> Section:
    maps, played = Maps(answers), downside.played_of(answers)
    cells = [cell for arm in AGAINST for cell in maps.cells(arm)]
    summary = {"handshake_risk": cells, "handshake_break_even": _break_even_rows(maps)}
    never = "it may play no more handshakes in that suit"
    method = method_of(maps, "a player could play a handshake", never)
    if not stages_told(maps, "never"):
        return Section(HANDSHAKE_RISK, [answers.too_few()], method=method, summary=summary)
    charts = [_handshake_chart(maps, arm) for arm in AGAINST]
    findings = [_when_it_pays(maps, "a first handshake", charts[0], 90)]
    tables = [_break_even_table(maps), cell_table(cells)]
    if played.kinds:
        charts.append(downside.chart(played))
        players = listed(dict.fromkeys(answers.lineup()))
        findings += downside.findings(played, players, charts[-1])
        tables.insert(1, downside.table(played))
    findings.append(_waiting(maps, charts[1]))
    return Section(HANDSHAKE_RISK, findings, charts, tables, method, summary=summary)


def opening_section(answers: Answers) -> Section:
    maps, title = Maps(answers, by_handshake=False), "When to open an expedition"
    cells = [cell for arm in AGAINST for cell in maps.cells(arm)]
    cells = [{key: value for key, value in cell.items() if key != "handshake"} for cell in cells]
    moment = "a player with no handshake of a suit could open it with its lowest number"
    method = method_of(maps, moment, "it may never open that suit")
    findings, charts = [answers.too_few()], []
    if stages_told(maps, "never"):
        against = {"never": "Against never", "wait": "Against waiting a turn"}
        panels = [panel(maps, words, arm) for arm, words in against.items()]
        note = "Average points gained by opening the expedition now."
        charts = [map_chart(f"Opening pays {_ends(maps)}", maps, panels, note)]
        findings = [_when_it_pays(maps, "opening an expedition", charts[0], 45)]
        findings.append(_waiting(maps, charts[0]))
    return Section(title, findings, charts, [cell_table(cells)], method, summary={"opening": cells})


def _ends(maps: Maps) -> str:
    """As in "from a sum of 5 early in the deal, and not at all near its end"."""
    evens = maps.break_even("never")
    early, late = evens[0], evens[-1]
    if math.isnan(early.value) or math.isnan(late.value):
        return stages_told(maps, "never")[0]
    if early.phrase() == late.phrase():
        return f"{early.phrase()}, both early in the deal and near its end"
    return f"{early.phrase()} early in the deal, and {late.phrase()} near its end"


def _handshake_chart(maps: Maps, arm: str) -> Chart:
    kinds = [k for k, _ in enumerate(_PANELS[: maps.kinds]) if maps.contrast(arm).known[0, k].any()]
    panels = [panel(maps, f"{_PANELS[kind]} handshake", arm, kind) for kind in kinds]
    if arm == "never":
        note = "Average points gained by playing it now, against never playing it."
        return map_chart(f"A first handshake pays {_ends(maps)}", maps, panels, note)
    gains = np.array([each.gains for each in panels])
    best, worst = (WHOLE.change.number(each) for each in (np.nanmax(gains), np.nanmin(gains)))
    title = f"Now or later? Playing it at once is worth {best} points at best, and {worst} at worst"
    note = "Average points gained by playing it now, against waiting at least a turn."
    return map_chart(title, maps, panels, note)


def _when_it_pays(maps: Maps, what: str, chart: Chart, rank: float) -> Finding:
    """Its size is told for a middling hand, which is fixed before the games are seen."""
    gains = maps.contrast("never").margin[0, 0]
    known = np.isfinite(gains.value)
    band = min(np.flatnonzero(known.any(axis=1)), key=lambda n: abs(n - (len(maps.bands) - 1) // 2))
    stages = list(dict.fromkeys(np.flatnonzero(known[band])[[0, -1]]))
    sizes = (
        f"{GAIN.show(gains[band, at].interval())} with {span_name(maps.stages[at], True)} left"
        for at in stages
    )
    text = (
        f"On average, {what} pays {listed(stages_told(maps, 'never'))}. On a sum of "
        f"{span_name(maps.bands[band])}, doing it now rather than never is worth {listed(sizes)}."
    )
    largest = gains[band, max(stages, key=lambda stage: abs(gains.value[band, stage]))]
    verdict = largest.interval(maps.level).verdict(POINTS_THAT_MATTER)
    return Finding(text, verdict, rank, chart, largest.interval())


def _waiting(maps: Maps, chart: Chart) -> Finding:
    """The cells are picked for their size, so their intervals are ones that hold for all cells."""
    gains, signs = maps.contrast("wait").margin[0], maps.signs("wait")[0]
    known = gains[np.isfinite(gains.value)]
    best, worst = (
        known[n].interval(maps.level) for n in (known.value.argmax(), known.value.argmin())
    )
    text = (
        f"Waiting a turn is surely better than playing now in {(signs < 0).sum()} of the map's "
        f"{len(known.value)} cells, and surely worse in {(signs > 0).sum()}. Playing now is worth "
        f"{GAIN.show(best)} at best, and {GAIN.show(worst)} at worst."
    )
    verdict = known.largest(absolute=True).interval().verdict(POINTS_THAT_MATTER)
    return Finding(text, verdict, 0, chart, max(best, worst, key=lambda each: abs(each.value)))


def _break_even_rows(maps: Maps) -> list[dict[str, Any]]:
    return [
        {"handshake": kind + 1, "cards_left": stage, "against": arm, "sum": even.interval}
        | {"pays": None if math.isnan(even.value) else even.phrase()}
        for arm in AGAINST
        for kind in range(maps.kinds)
        for stage, even in zip(maps.stages, maps.break_even(arm, kind), strict=True)
    ]


def _break_even_table(maps: Maps) -> Table:
    stages = [f"{span_name(stage, True)} cards left" for stage in maps.stages]
    rows: list[list[Cell]] = [
        [kind + 1, arm, *(even.in_a_cell for even in maps.break_even(arm, kind))]
        for arm in AGAINST
        for kind in range(maps.kinds)
        if maps.contrast(arm).known[0, kind].any()
    ]
    return Table("The sum in hand from which it pays", ["Handshake", "Against", *stages], rows)
