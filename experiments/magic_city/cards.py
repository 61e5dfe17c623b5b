"""Magic City's cards as the card loop sees them, and what players were seen to do with them.

`usage` has plain games that keep `usage_cards` (by game and card: `picked`, `seen_in_draft`,
`offered`, `acquired`, `drawn`, `plain`, `effect`, `reserved`), `usage_spots` (by seat and spot:
`times_acted`) and `usage_decks` (each `card` that a `seat` ends with, and whether it `won`).
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from experiments.magic_city import bans
from experiments.magic_city.lists import OVERRIDES
from experiments.questions.card_worth import Deck, Design, Usage
from experiments.questions.cards import CardLoop
from experiments.questions.question import Question
from reports.analysis.answers import RARELY, Answers, needs_every_case
from reports.analysis.moves import CARDS_TITLE
from reports.page.parts import Column, Finding, Section, Table
from reports.page.words import PLAIN, SHARE, Unit, listed
from reports.statistics.estimates import Estimate, Floats, by_size, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.magic_city.effects import read_effect
from simulator.magic_city.forks import CARD_SWAPS
from simulator.magic_city.settings import GENERIC_CARDS, Card, MagicCity
from simulator.magic_city.state import LETTERS, TYPE_NAMES

_USAGE = ("seen_in_draft", "picked", "offered", "acquired", "drawn", "plain", "effect", "reserved")
_MOST_NAMED = 5


def _design(card: Card) -> Design:
    kind = LETTERS.index(card.type)
    points = f"{card.points} point{'s' if card.points != 1 else ''}" if card.type == "A" else ""
    text = ", or ".join(filter(None, [points, card.effect])) + (
        " (no recall)" if card.no_recall else ""
    )
    is_simulated = not read_effect(card.effect).not_simulated
    return Design(
        card.name, TYPE_NAMES[kind], text, card.copies > 0, GENERIC_CARDS[kind].name, is_simulated
    )


def _designs(rules: Mapping[str, Any]) -> list[Design]:
    return [*map(_design, MagicCity(**rules).designs)]


def _names(usage: Answers) -> list[str]:
    return [card.name for card in MagicCity(**usage.rules()).designs]


@once
def _uses(usage: Answers) -> dict[str, Floats]:
    """Fold sums by design."""
    names = _names(usage)

    def measure(rows: Rows) -> Measures:
        by_card = rows.by(rows.codes("card", names), len(names))
        return {name: by_card.sums(rows[name]) for name in _USAGE}

    return {k: sums[0] for k, sums in tally(usage, "cards", ["card", *_USAGE], measure).items()}


def _usage(answers: Answers, names: list[str]) -> Usage | None:
    if not (usage := answers.beside("usage")).complete:
        return None
    known = _names(usage)
    n = {name: sums[[*map(known.index, names)]] for name, sums in _uses(usage).items()}
    played = (n["plain"] + n["effect"] + n["reserved"]).sum(axis=-1)
    columns = {
        Column("Picked, when in a pack", SHARE): rate(n["picked"], n["seen_in_draft"]),
        Column("Effect used, when drawn", SHARE): mean(n["effect"], n["drawn"]),
    }
    return Usage(columns, played < RARELY * n["drawn"].sum(axis=-1))


DECK = Deck(_designs, _usage)


@needs_every_case
def usage_section(answers: Answers) -> Section:
    names, n = _names(answers), _uses(answers)
    market = np.arange(len(names)) >= len(GENERIC_CARDS)
    columns = {
        Column("Taken, when in the market", SHARE): rate(n["acquired"], n["offered"]).where(market),
        Column("Taken in a game", PLAIN): mean(n["acquired"], answers.games.count[0]),
        Column("Plain uses a draw", PLAIN): mean(n["plain"], n["drawn"]),
        Column("Reserved a draw", PLAIN): mean(n["reserved"], n["drawn"]),
    }
    generics = mean(n["acquired"][~market].sum(axis=0), answers.games.count[0]).interval()
    text = f"Players buy {Unit('generic cards', 2).show(generics)} in a game, all told."
    findings = [Finding(text, interval=generics)]
    if answers.tables.columns("decks"):
        held, wins = _in_winning_decks(answers, names)
        columns |= {
            Column("Copies in a winning deck", PLAIN): held,
            Column("Its owner wins", SHARE): wins,
        }
        most = by_size(held.intervals())[:_MOST_NAMED]
        findings.insert(
            0, Finding(f"Winning decks most often hold {listed(names[p] for p in most)}.")
        )
    method = (
        f"Seen in ordinary games of {answers.who()}. These rates show what the players believe of "
        f"a card, and not what it is worth. {answers.account}"
    )
    table = Table.of(
        "How each card is used, and who holds it", ["Card", *columns], [names, *columns.values()]
    )
    keys = (
        "card",
        "taken_when_offered",
        "taken",
        "plain_uses",
        "reserved",
        "in_winning_deck",
        "owner_wins",
    )
    summary = {"card_usage": table.records(*keys[: len(table.columns)])}
    return Section(CARDS_TITLE, findings, [], [table], method, watched=True, summary=summary)


def _in_winning_decks(answers: Answers, names: list[str]) -> tuple[Estimate, Estimate]:
    """By design: its copies in a game's winning decks, and the share of its copies that are."""

    def measure(rows: Rows) -> Measures:
        by_card = rows.by(rows.codes("card", names), len(names))
        return {"owned": by_card.sums(), "won": by_card.sums(rows["won"])}

    sums = tally(answers, "decks", ["card", "won"], measure)
    return mean(sums["won"][0], answers.games.count[0]), rate(sums["won"][0], sums["owned"][0])


USAGE = Question(
    "usage",
    "How often each card is picked, bought and played, and each spot used.",
    lambda context: [context.base.labelled()],
    games=6_000,
    details=("cards", "spots", "decks"),
    adapted=True,
    sections=[usage_section, bans.spot_usage_section],
)
CARD_LOOP = CardLoop(DECK, CARD_SWAPS, ("points", "effect"), OVERRIDES, (USAGE.name,))
