"""A kit for card games of your own. `docs/card-games.md` explains the names in `__all__`."""

from simulator.card_kit.game import card_game
from simulator.card_kit.layout import names_in
from simulator.card_kit.piles import (
    CardState,
    CardTable,
    Pile,
    add_cards,
    count_in,
    draw,
    move_all,
    move_card,
    shuffle_pile,
)
from simulator.card_kit.resolving import resolve_text
from simulator.card_kit.texts import (
    ANY_TIME,
    COUNTS,
    DRAWS,
    IDLE,
    PLAYERS_CHOICE,
    USES_HAND,
    has_event,
    stays,
    timing,
)
from simulator.card_kit.words import Words
from simulator.card_kit.zones import Zones
from simulator.cards.piles import cards_in

__all__ = [
    "ANY_TIME",
    "COUNTS",
    "DRAWS",
    "IDLE",
    "PLAYERS_CHOICE",
    "USES_HAND",
    "CardState",
    "CardTable",
    "Pile",
    "Words",
    "Zones",
    "add_cards",
    "card_game",
    "cards_in",
    "count_in",
    "draw",
    "has_event",
    "move_all",
    "move_card",
    "names_in",
    "resolve_text",
    "shuffle_pile",
    "stays",
    "timing",
]
