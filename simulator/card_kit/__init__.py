"""A kit for card games of your own. `docs/card-games.md` explains the names in `__all__`."""

from simulator.card_kit.game import card_game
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
from simulator.card_kit.words import Words

__all__ = [
    "CardState",
    "CardTable",
    "Pile",
    "Words",
    "add_cards",
    "card_game",
    "count_in",
    "draw",
    "move_all",
    "move_card",
    "resolve_text",
    "shuffle_pile",
]
