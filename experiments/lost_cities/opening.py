"""When to open an expedition that has no handshake.

`opening` has the forks of `handshake_risk` for the lowest `card` of an unstarted suit of which the
player holds no handshake, and its bans cover the suit.
"""

import numpy as np

from experiments.lost_cities.maps import (
    AGAINST,
    POINTS_THAT_MATTER,
    Maps,
    cell_table,
    mapped_cases,
    method_of,
)
from experiments.lost_cities.thresholds import break_even, break_even_table, map_chart
from experiments.questions.question import Question
from reports.analysis.answers import Answers
from reports.page.parts import Chart, Claim, Finding, Section
from reports.page.words import GAIN, POINTS, WHOLE, listed
from simulator.lost_cities import forks

TITLE = "When to open an expedition"
_WORDS = {"never": "never opening it", "wait": "waiting a turn"}


def section(answers: Answers) -> Section:
    maps = Maps(answers, by_handshake=False)
    cells = [cell for arm in AGAINST for cell in maps.by_cards(arm).cells()]
    cells = [{key: value for key, value in cell.items() if key != "handshake"} for cell in cells]
    findings = [*_worth_opening(maps), *_now_or_later(maps, answers.rules()["expedition_cost"])]
    charts: list[Chart] = [each.chart for each in findings if each.chart]
    columns = {f"Against {_WORDS[arm]}": (arm, 0) for arm in AGAINST}
    tables = [break_even_table(maps, columns)] if findings else []
    tables.append(cell_table("Every cell of the maps", maps.cards, cells))
    moment = "a player with no handshake of a suit could open it with its lowest number"
    method = method_of(maps, moment, "it may never open that suit")
    findings = findings or [answers.too_few()]
    return Section(TITLE, findings, charts, tables, method, summary={"opening": cells})


def _worth_opening(maps: Maps) -> list[Finding]:
    """Told for two stages that are fixed before the games are seen."""
    evens, stages = break_even(maps, "never"), maps.cards.places(maps.pile * np.array([0.8, 0.5]))
    places = zip(("early in the deal", "halfway through"), stages, strict=True)
    told = {when: evens[place] for when, place in places if evens[place].known}
    if not told or not maps.by_cards("never").known[0].any():
        return []
    pays = listed(f"{even.pays} {when}" for when, even in told.items())
    claims = [Claim(f"the sum needed {when}", "", told[when].interval, WHOLE) for when in told]
    text = f"Against never doing so, opening an expedition pays {pays}."
    return [Finding(text, "", 45, _chart(maps, "never"), claims[0].size, claims=claims)]


def _now_or_later(maps: Maps, cost: int) -> list[Finding]:
    """Over the cells of the deal's first half in which the hand covers the cost."""
    band, stage = (
        maps.hands.places(np.array(cost - 1)) + 1,
        maps.cards.places(np.array(maps.pile // 2)) + 1,
    )
    gains = maps.by_cards("wait").gain[0, 0, band:, stage:]
    if not (known := np.isfinite(gains.value)).any():
        return []
    gain = gains[known].average().interval()
    better = "now" if gain.low > 0 else "later" if gain.high < 0 else ""
    text = (
        {"now": "Do not wait. ", "later": "Do not hurry. "}.get(better, "")
        + "With the cost in hand and half the deal to go, opening now rather than waiting "
        + f"{'gains' if gain.value > 0 else 'costs'} {POINTS.show(abs(gain.value))}."
    )
    claims = [Claim("opening now, against waiting", better, gain, GAIN)]
    verdict = gain.verdict(POINTS_THAT_MATTER)
    return [Finding(text, verdict, 0, _chart(maps, "wait"), gain, claims=claims)]


def _chart(maps: Maps, arm: str) -> Chart:
    note = f"Points gained by opening the expedition now, against {_WORDS[arm]}."
    return map_chart(f"Opening now, against {_WORDS[arm]}", maps.by_cards(arm), note)


OPENING = Question(
    "opening",
    "When does it pay to open an expedition?",
    mapped_cases,
    games=120_000,
    method=forks.OPENINGS,
    sections=[section],
)
