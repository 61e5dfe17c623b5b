"""The sheet of a game that is built on the card kit, as the card loop sees it."""

import re
from collections.abc import Mapping
from typing import Any

from experiments.files.lists import overrides_of
from experiments.questions.card_worth import Deck, Design
from experiments.questions.cards import CardLoop, is_count
from experiments.questions.prices import COST
from experiments.questions.question import Question
from simulator.card_kit.game import CardGame
from simulator.card_kit.swaps import card_swaps
from simulator.cards.steps import END
from simulator.game import Game
from simulator.settings import CARDS, language_of, sheets_of

_KINDS = ("type", "kind", "faction")
_POINTS = re.compile(r"points|vp|score")


def _designs(rules: Mapping[str, Any]) -> list[Design]:
    """A report runs none of a user's code, so this goes by the stored cells alone."""
    rows = rules.get(CARDS)
    if not isinstance(rows, list) or not all(isinstance(r, dict) and "name" in r for r in rows):
        return []
    tables = {rule: cells for rule, cells in rules.items() if isinstance(cells, dict)}
    rows = [_overridden(row, tables) for row in rows]
    sold = [row for row in rows if row.get("copies")] or rows
    starters = [row for row in rows if row.get("starting") and row not in sold]
    plain = max(starters, key=lambda row: row["starting"])["name"] if starters else ""
    return [
        Design(
            row["name"],
            ", ".join(str(row[column]) for column in _KINDS if row.get(column)),
            _text(row),
            in_box=row in sold,
            generic=row["name"] if row in starters else plain,
            cost=row[COST] if type(row.get(COST)) in (int, float) else 0,
        )
        for row in rows
    ]


def _overridden(row: dict[str, Any], tables: Mapping[str, Any]) -> dict[str, Any]:
    """A rule such as `card_cost` ends with its column's name; the longest that fits is meant."""
    edited = dict(row)
    for rule, cells in tables.items():
        if row["name"] in cells and (fits := [c for c in row if rule.endswith(f"_{c}")]):
            edited[max(fits, key=len)] = cells[row["name"]]
    return edited


def _text(row: Mapping[str, Any]) -> str:
    """The plain text comes first, and then the other cells, each after its column's name."""
    cells = {
        column: cell
        for column, cell in row.items()
        if cell and cell is not True and cell != "none" and column not in ("name", COST, *_KINDS)
    }
    plain = [str(cells.pop(column)) for column in ("effect", "text") if column in cells]
    others = (f"{c.replace('_', ' ')}: {v}" for c, v in cells.items() if not is_count(c, v))
    return "; ".join([*plain, *others])


DECK = Deck(_designs)
REPORTED = CardLoop(DECK, None, ()).questions
"""For the report of a run whose game is not at hand."""


def card_questions(game: Game) -> list[Question]:
    """None unless the game is built on the kit, and its players have cards of their own."""
    if not isinstance(game, CardGame) or not (fork := card_swaps(game, game.changes_hands)):
        return []
    fields = sheets_of(game.settings)[CARDS].row.model_fields
    numbers = [c for c, f in fields.items() if f.annotation is int and not is_count(c, 0)]
    texts = [c for c, f in fields.items() if (words := language_of(f)) and words.is_text]
    columns = [column for column in (*numbers, *texts) if column != COST]

    def underrated(settings: Any) -> list[str]:
        """Points and texts for the end suit a late purchase. A game that counts points as cards
        are gained, and has no hook for it, may miss those of any card."""
        points, rules = [c for c in numbers if _POINTS.search(c)], game.packed(settings)
        return [
            row.name
            for card, row in enumerate(settings.cards if COST in fields else ())
            if any(getattr(row, column) or not game.changes_hands for column in points)
            or (texts and rules.texts.steps[rules.texts.starts[card]].verb == END)
        ]

    return CardLoop(DECK, fork, columns, overrides_of(game.settings), (), underrated).questions
