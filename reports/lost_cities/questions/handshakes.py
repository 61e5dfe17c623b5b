"""Handshake risk: what each one wins and loses, and whether to play it now or later."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.lost_cities.handshakes import HANDSHAKE_RISK
from reports.lost_cities.questions import downside
from reports.lost_cities.questions.map_chart import map_chart
from reports.lost_cities.questions.maps import (
    AGAINST,
    POINTS_THAT_MATTER,
    Maps,
    cell_table,
    method_of,
)
from reports.lost_cities.questions.thresholds import (
    Rule,
    break_even_rows,
    break_even_table,
    misfits,
    rule_of,
)
from reports.page.parts import Cell, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, ORDINALS, WHOLE

_NARROW = 3  # the widest range of totals that is told without an "about"
_NOW_OR_LATER = "Points gained by playing a first handshake now, against waiting at least a turn."
_SPARE_TURNS = (
    "To count your spare turns, halve the draw pile, rounding up, and take off the number "
    "cards in your hand that fit your other expeditions."
)


def section(answers: Answers) -> Section:
    maps, played = Maps(answers), downside.played_of(answers)
    rules = [rule_of(maps, kind) for kind in range(maps.kinds)]
    cells = [cell for arm in AGAINST for cell in maps.by_cards(arm).cells()]
    by_spare = list(maps.by_spare.cells()) if maps.by_spare else []
    summary = {
        "handshake_risk": cells,
        "handshake_spare_turns": by_spare,
        "handshake_rule": _rule_rows(maps, rules),
        "handshake_break_even": break_even_rows(maps),
        "handshake_stakes": downside.rows(played),
    }
    findings: list[Finding] = []
    charts: list[Chart] = []
    tables = [downside.table(played)]
    if played.kinds:
        charts.append(downside.chart(played))
        findings += downside.findings(played, charts[0])
    if rules[0].total.known and maps.by_cards("wait").known[0, 0].any():
        drawn = _maps(maps, rules[0])
        charts += drawn
        by_hand = list(_least_sums(maps, rules[0]))
        tables = [*by_hand, *tables]
        findings += [
            replace(_now_or_later(maps, rules, drawn[0]), look_up=by_hand),
            *_what_it_is_worth(rules[0], drawn[0]),
        ]
        findings[0] = replace(findings[0], look_up=by_hand)
        columns = {f"{ORDINALS[k].title()} handshake": ("wait", k) for k in range(maps.kinds)}
        note = "Against waiting. The last column is where a first one beats never playing it."
        columns["First, against never"] = ("never", 0)
        tables += [_rule_table(maps, rules), break_even_table(maps, columns, note)]
    tables.append(cell_table("Every cell, by spare turns", maps.spare, by_spare))
    tables.append(cell_table("Every cell, by cards left", maps.cards, cells))
    never = "it may play no more handshakes in that suit"
    method = method_of(maps, "a player could play a handshake", never)
    findings = findings or [answers.too_few()]
    return Section(HANDSHAKE_RISK, findings, charts, tables, method, summary=summary)


def _now_or_later(maps: Maps, rules: list[Rule], chart: Chart) -> Finding:
    rule = rules[0]
    if rule.total.value == math.inf:
        text = "Now or later? Waiting is better than playing a first handshake, on any hand."
    elif misfits(maps, rule):
        text = "Now or later? No short rule fits this game, so read it from the map."
    else:
        about = "about " * (rule.total.high - rule.total.low > _NARROW)
        text = (
            f"Play a first handshake now if your sum in its suit plus your {maps.turns_name} "
            f"reaches {about}{rule.total.value:.0f}, with at least {rule.reserve} "
            f"{'spare' if maps.has_spare else 'left'}. Otherwise wait."
        )
    claims = [
        Claim(f"the total for a {ORDINALS[kind]} handshake", "", each.total.interval, WHOLE)
        for kind, each in enumerate(rules)
    ]
    return Finding(text, "", 85, chart, rule.total.interval, claims, action=_example(maps, rule))


def _what_it_is_worth(rule: Rule, chart: Chart) -> list[Finding]:
    """What it costs to go against the rule for one turn, on each side of it."""
    early, late = (-rule.sides[0]).interval(), rule.sides[1].interval()
    if not (math.isfinite(early.low) and math.isfinite(late.low)):
        return []
    lopsided = (rule.sides[0] + rule.sides[1]).interval()
    worse = "too soon" if lopsided.high < 0 else "too late" if lopsided.low > 0 else ""
    hardly = "only " * (late.verdict(POINTS_THAT_MATTER) == "negligible")
    text = (f"Playing {worse} is the worse mistake. " if worse else "") + (
        f"Playing just before the rule for a first handshake says so costs {early.value:z.1f} "
        f"points. Waiting a turn too long costs {hardly}{late.value:z.1f}."
    )
    return [Finding(text, "", 0, chart, early, claims=[Claim("the worse mistake", worse)])]


def _maps(maps: Maps, rule: Rule) -> list[Chart]:
    title = "Now or later, by the cards left in the draw pile alone"
    by_cards = map_chart(title, maps.by_cards("wait"), _NOW_OR_LATER)
    if not maps.by_spare:
        return [by_cards]
    note = f"{_SPARE_TURNS} {_NOW_OR_LATER}"
    title = "Now or later, by the sum in hand and the turns to spare"
    fits = np.isfinite(rule.total.value) and not misfits(maps, rule)
    return [map_chart(title, maps.by_spare, note, rule if fits else None), by_cards]


def _example(maps: Maps, rule: Rule) -> str:
    """A little before the middle of the deal, with an odd pile to show the rounding."""
    cards, held = maps.pile * 4 // 7 | 1, 3
    spare = (cards + 1) // 2 - held
    fits = maps.has_spare and not misfits(maps, rule)
    if not fits or spare < rule.reserve or not spare < rule.total.value < math.inf:
        return ""
    return (
        f"Say {cards} cards are left, and you hold {held} for other expeditions. "
        f"Of your {spare + held} turns, {spare} are spare. "
        f"So play it on a sum of {rule.total.value - spare:.0f} or more, and wait on less."
    )


def _least_sums(maps: Maps, rule: Rule) -> Iterator[Table]:
    """The rule, worked out for each size of the draw pile."""
    if not maps.has_spare or not math.isfinite(rule.total.value) or misfits(maps, rule):
        return

    def least(spare: int) -> str:
        return f"{max(0, rule.total.value - spare):.0f}+" if spare >= rule.reserve else "wait"

    held = range(maps.hand_size - 1)
    rows: list[list[Cell]] = [
        [f"{2 * turns} or {2 * turns - 1}", *(least(turns - cards) for cards in held)]
        for turns in range((maps.pile + 1) // 2, 0, -1)
    ]
    columns = ["Cards left", *(f"Holding {cards} for other expeditions" for cards in held)]
    note = (
        "Add up the number cards that you hold in the handshake's suit. Play it now on this sum or "
        "more, and wait on less. The columns count the number cards in your hand that fit your "
        "other expeditions."
    )
    yield Table("Play a first handshake now? The sum that it takes", columns, rows, note)


def _rule_table(maps: Maps, rules: list[Rule]) -> Table:
    columns: Columns = ["Handshake", f"Play when sum + {maps.turns_name} reaches"]
    columns += [f"And {maps.turns_name} are at least"]
    columns += [Column(f"Playing {where}", GAIN) for where in ("1 short", "just there")]
    rows: list[list[Cell]] = [
        [kind + 1, rule.total.in_a_cell, rule.reserve, *rule.edges]
        for kind, rule in enumerate(rules)
        if rule.total.known
    ]
    note = (
        "The last two columns are the points gained by playing now, on either side of the line. "
        "Waiting leaves you free to play the handshake later, or to discard it."
    )
    return Table("When to play a handshake", columns, rows, note)


def _rule_rows(maps: Maps, rules: list[Rule]) -> list[dict[str, Any]]:
    return [
        {"handshake": kind + 1, "total": rule.total.interval, "reserve": rule.reserve}
        | {"counts": maps.turns_name, "fits": not misfits(maps, rule, kind)}
        for kind, rule in enumerate(rules)
        if rule.total.known
    ]
