"""Handshake risk: what each one wins and loses, and whether to play it now or later.

`handshake_risk` has the arms `play`, `wait` and `never`, and `result_ARM` is that expedition's
final score. Its columns are `handshake` (1 for the expedition's first), `hand_sum`, `cards_left`,
`spare_turns` (not in runs of version 1.0, whose rule counts all the turns left), `chosen` (1 if the
player meant to play it) and `one_in`: the fork stands for that many such moments, and weighs as
much in every figure. The risk goes by the expedition's own score, because the difference between
two games also holds the luck of their taking different courses.

The rule is a total of hand sum and spare turns, with a reserve of spare turns: the whole numbers
that gain most over `wait`. The total's range has those within 2.4 standard errors of the best. No
rule is offered if a whole cell of the map contradicts it. The maps have bands of 3 points, by 2
spare turns or by 4 cards left (2 near the end), sized to the rules.

`summary.json` gains these lists of rows:

    handshake_risk         handshake, hand_sum and cards_left (each [from, to]), against, effect,
                           low, high, forks, verdict, advice, win, spread, worst
    handshake_spare_turns  the same against `wait`, with spare_turns in place of cards_left
    handshake_rule         handshake, total (null for never), reserve, counts, fits
    handshake_break_even   handshake, cards_left, against, sum, pays
    handshake_stakes       handshake, expedition, backfires, loses, wins, worst, margin, win, forks
    handshake_scoring      from `scoring_rules`: backfires, loses, wins

`handshake_players` has the same forks for each of the `players` but `random`, `search` and
`staller`.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from experiments.cases import Case
from experiments.lost_cities import stakes
from experiments.lost_cities.expeditions import HANDSHAKE_RISK
from experiments.lost_cities.maps import (
    AGAINST,
    POINTS_THAT_MATTER,
    Maps,
    for_each_player,
    mapped_cases,
    method_of,
    span_name,
)
from experiments.lost_cities.stakes import FIGURES, played_of, stakes_table
from experiments.lost_cities.thresholds import (
    HARDLY,
    Rule,
    break_even_rows,
    map_chart,
    misfits,
    rule_of,
)
from experiments.questions.question import Context, Question, heuristics
from reports.analysis.answers import Answers
from reports.page import charts
from reports.page.parts import Cell, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, POINTS, WHOLE, counted
from reports.statistics.estimates import Interval
from simulator.lost_cities import forks

_NARROW = 3  # the widest range of totals that is told without an "about"
_NOW_OR_LATER = "Points gained by playing a first handshake now, against waiting at least a turn."
_SPARE_TURNS = (
    "To count your spare turns, halve the draw pile, rounding up, and take off the number "
    "cards in your hand that fit your other expeditions."
)


def section(answers: Answers) -> Section:
    maps, played = Maps(answers), played_of(answers)
    rules = [rule_of(maps, kind) for kind in range(maps.kinds)]
    cells = [cell for arm in AGAINST for cell in maps.by_cards(arm).cells()]
    by_spare = list(maps.by_spare.cells()) if maps.by_spare else []
    summary = {
        "handshake_risk": cells,
        "handshake_spare_turns": by_spare,
        "handshake_rule": _rule_rows(maps, rules),
        "handshake_break_even": break_even_rows(maps),
        "handshake_stakes": stakes.stakes_rows(played),
    }
    findings: list[Finding] = []
    drawn: list[Chart] = []
    tables = [stakes_table(played)]
    if played.kinds:
        drawn.append(stakes.risk_chart(played))
        findings += stakes.risk_findings(played, drawn[0])
    if rules[0].total.known and maps.by_cards("wait").known[0, 0].any():
        drawn.append(chart := _chart(maps, rules[0]))
        by_hand = list(_least_sums(maps, rules[0]))
        tables = [*by_hand, *tables]
        findings.append(replace(_now_or_later(maps, rules[0], chart), look_up=by_hand))
        findings += _what_it_is_worth(rules[0], chart) if _fits(maps, rules[0]) else []
        findings[0] = replace(findings[0], look_up=by_hand)
    never = "it may play no more handshakes in that suit"
    method = method_of(maps, "a player could play a handshake", never)
    findings = findings or [answers.too_few()]
    return Section(HANDSHAKE_RISK, findings, drawn, tables, method, summary=summary)


def _fits(maps: Maps, rule: Rule) -> bool:
    return math.isfinite(rule.total.value) and not misfits(maps, rule)


def _now_or_later(maps: Maps, rule: Rule, chart: Chart) -> Finding:
    if rule.total.value == math.inf:
        text = "Now or later? Waiting is better than playing a first handshake, on any hand."
    elif misfits(maps, rule):
        text = "Now or later? No short rule fits this game, so read it from the map."
    else:
        about = "about " if rule.total.high - rule.total.low > _NARROW else ""
        text = (
            f"Play a first handshake now if your sum in its suit plus your {maps.turns_name} "
            f"reaches {about}{rule.total.value:.0f}, with at least {rule.reserve} "
            f"{'spare' if maps.has_spare else 'left'}. Otherwise wait."
        )
        if close := rule.close:
            text += (
                f" From a total of {close[0]} to {close[1]} it hardly matters: now or next turn "
                "differ by under a point."
            )
    claims = [Claim("the total for a first handshake", "", rule.total.interval, WHOLE)]
    return Finding(text, "", 85, chart, rule.total.interval, claims, action=_example(maps, rule))


def _what_it_is_worth(rule: Rule, chart: Chart) -> list[Finding]:
    """What it costs to go against the rule for one turn, on each side of it."""
    early, late = rule.band_at(rule.total.value - 1), rule.band_at(rule.total.value)
    if not (early.known and late.known):
        return []
    before, after = (
        f"{'gains' if each.value > 0 else 'costs'} {POINTS.show(abs(each.value))}"
        for each in (early, late)
    )
    text = f"Just short of the rule's total, playing now {before}. At it or just over, it {after}."
    return [Finding(text, "", 0, chart, early)]


def _chart(maps: Maps, rule: Rule) -> Chart:
    """A map is drawn only where there is no rule, or the two would differ on close calls."""
    if not (_fits(maps, rule) and rule.bands):
        note = f"{_SPARE_TURNS} {_NOW_OR_LATER}" if maps.by_spare else _NOW_OR_LATER
        return map_chart("Now or later", maps.by_spare or maps.by_cards("wait"), note)
    return charts.changes(
        f"Playing now, by the sum in hand plus the {maps.turns_name}",
        [
            f"{span_name(span)}: {'play' if span[0] >= rule.total.value else 'wait'}"
            for span, _ in rule.bands
        ],
        [gain for _, gain in rule.bands],
        "Points gained by playing now, not next turn",
        GAIN,
        band=(-HARDLY, HARDLY),
        note="In the grey band it hardly matters." + (f" {_SPARE_TURNS}" if maps.has_spare else ""),
    )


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
    if not (maps.has_spare and _fits(maps, rule)):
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


def _rule_rows(maps: Maps, rules: list[Rule]) -> list[dict[str, Any]]:
    return [
        {"handshake": kind + 1, "total": rule.total.interval, "reserve": rule.reserve}
        | {"counts": maps.turns_name, "fits": not misfits(maps, rule, kind)}
        for kind, rule in enumerate(rules)
        if rule.total.known
    ]


# Whether the advice on handshakes is the game's, or only its players'.


def other_players_section(answers: Answers) -> Section | None:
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
    if most > max(values):
        span += " or more"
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


def _handshakes(context: Context) -> list[Case]:
    return mapped_cases(context) if context.settings.handshakes else []


def _handshakes_of_others(context: Context) -> Iterator[Case]:
    """Two players who stall seldom reach the end of a deal, so they have no map."""
    others = [
        n for n in heuristics(context) if not context.roster.strategy(n).weights.get("stalls")
    ]
    return for_each_player(context, _handshakes(context), others)


RISK_QUESTION = Question(
    "handshake_risk",
    "What does a handshake risk, and should it be played now or later?",
    _handshakes,
    games=30_000,
    method=forks.HANDSHAKES,
    adapted=True,
    sections=[section],
    figures=FIGURES,
)
HANDSHAKE_PLAYERS = Question(
    "handshake_players",
    "Does the rule for when to play a handshake hold for other players?",
    _handshakes_of_others,
    games=60_000,
    method=forks.HANDSHAKES,
    sections=[other_players_section],
    repeated=False,
)
