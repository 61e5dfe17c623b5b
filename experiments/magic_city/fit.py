"""How well a card list fits what the designer's notes tell of real games.

`fit` has plain games with the tables `points`, `cards` and `market`, and gives
`summary.json` its `fit`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from experiments.magic_city import figures
from experiments.magic_city.timer import market_draws
from experiments.questions.question import Question
from reports.analysis.answers import Answers, needs_every_case
from reports.analysis.points import at_point
from reports.page.parts import Cell, Finding, Section, Shown, Table
from reports.page.words import PLAIN, SHARE, Unit, listed
from reports.statistics.estimates import Estimate, Floats, Interval, mean, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import EVENT, LETTERS

TITLE = "How the cards fit the notes"
_NOTE = (
    "The rows on the track ask only whether scores are of the size that the notes tell of. Whether "
    "the track is long enough is a stricter test, under “Score track”."
)
_METHOD = (
    "The notes describe no finished game, only rules and aims, so the ranges are our inference "
    "from them. A row that the cards decide tells whether this list plays like the designer's own. "
    "One that the rules decide is a finding about the game."
)


@dataclass(frozen=True)
class Row:
    name: str
    low: float
    high: float
    unit: Unit
    found: Interval
    is_of_cards: bool = True

    @property
    def is_off(self) -> bool:
        return self.found.value < self.low or self.found.value > self.high

    @property
    def range(self) -> str:
        low, high = (
            f"{100 * n:g}%" if self.unit.percent else f"{n:g}" for n in (self.low, self.high)
        )
        if not self.low:
            return f"under {high}"
        return f"over {low}" if self.high == math.inf else f"{low} to {high}"


def rows_of(answers: Answers) -> Iterator[Row]:
    (run, point), games = answers.source_of(0), answers.games
    cards, players = _cards(answers), len(answers.lineup())
    purchases = figures.points_of(answers)["purchases"]

    yield Row(
        "cards played a round",
        2,
        3,
        PLAIN,
        mean(cards["played"], games.sums["length"] * players).interval(),
    )
    is_by_players = run is not answers and run.varied == ["players"]
    for place in run.shown_points if is_by_players else [point]:
        name = "winners past the track" + (at_point(run, place) if is_by_players else "")
        yield Row(name, 0, 0.1, SHARE, figures.off_track_rate.of(run)[place].interval())
    largest = figures.source_shares(run).largest()[point]
    yield Row("points from the largest source", 0, 0.5, SHARE, largest.interval())
    free = rate(cards["acquired"] - purchases, cards["acquired"])
    yield Row("cards gained without buying", 0, 0.25, SHARE, free.interval())
    yield Row("market draws caused by effects", 0, 0.2, SHARE, _by_effects(answers).interval())
    yield Row("workers at the end", 2, 5, PLAIN, figures.mean_workers.of(run)[point].interval())
    share = figures.challenge_share.of(run)[point]
    yield Row("points from challenges", 0.15, 0.4, SHARE, share.interval(), False)
    none = rate(games.count - _with_a_challenge(answers), games.count)
    yield Row("games with no challenge completed", 0, 0.1, SHARE, none.interval(), False)
    recalls = rate(cards["recalls"], cards["events"])
    yield Row("Events played to recall a worker", 0.1, math.inf, SHARE, recalls.interval(), False)


def _by_effects(answers: Answers) -> Estimate:
    """The timer's section tells it too, so its games are used where there are any."""
    timer = answers.beside("election_timer")
    same = timer.where(change="none", players=len(answers.lineup()))
    source, case = (timer, same[0]) if timer.complete and same else (answers, 0)
    draws = market_draws(source)[case]
    return draws[-1] / draws.sum()


def _cards(answers: Answers) -> dict[str, Floats]:
    """A card counts as played whether it goes to the table or to the reserve."""
    designs = MagicCity(**answers.rules()).designs
    events = [card.name for card in designs if card.type == LETTERS[EVENT]]

    def measure(rows: Rows) -> Measures:
        used, of_events = (
            rows["plain"] + rows["effect"],
            rows.where(rows.codes("card", events) >= 0),
        )
        return {
            "played": rows.sums(used + rows["reserved"]),
            "acquired": rows.sums(rows["acquired"]),
            "events": of_events.sums(used),
            "recalls": of_events.sums(rows["plain"]),
        }

    return tally(answers, "cards", ["card", "plain", "effect", "reserved", "acquired"], measure)


def _with_a_challenge(answers: Answers) -> Floats:
    def measure(rows: Rows) -> Measures:
        completing = rows.frame[rows["completed"] > 0]
        firsts = completing.index[~completing.duplicated(["point", "game_id"])]
        return {"games": rows.sums(rows.frame.index.isin(firsts))}

    return np.asarray(tally(answers, "points", ["completed"], measure)["games"])


@needs_every_case
def section(answers: Answers) -> Section:
    rows = [row for row in rows_of(answers) if row.found.known]
    cards, rules = (
        [r.name for r in rows if r.is_off and r.is_of_cards == n] for n in (True, False)
    )
    text, action = "These cards play as the designer's notes tell.", ""
    if cards:
        text = f"These cards play unlike the designer's notes, in {listed(cards)}."
        action = "If your own games go otherwise, check the list against your cards."
    findings = [Finding(text, rank=30 * bool(cards), action=action)]
    if rules:
        findings.append(Finding(f"The rules fall short of the notes' aims in {listed(rules)}."))
    cells: list[list[Cell]] = [
        [
            row.name[0].upper() + row.name[1:],
            row.range,
            Shown(row.found, row.unit),
            "no" if row.is_off else "yes",
            "cards" if row.is_of_cards else "rules",
        ]
        for row in rows
    ]
    table = Table(
        "The fit", ["Figure", "The notes", "Here", "In range", "Decided by"], cells, _NOTE
    )
    summary = [
        {"figure": row.name, "range": row.range, "found": row.found, "in_range": not row.is_off}
        | {"decided_by": "cards" if row.is_of_cards else "rules"}
        for row in rows
    ]
    method = f"{_METHOD} {answers.account}"
    return Section(TITLE, findings, [], [table], method, summary={answers.name: summary})


FIT = Question(
    "fit",
    "Whether the cards play as the designer's notes tell of real games.",
    lambda context: [context.base.labelled()],
    games=2_000,
    details=("points", "cards", "market"),
    adapted=True,
    repeated=False,
    sections=[section],
)
