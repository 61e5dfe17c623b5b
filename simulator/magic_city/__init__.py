"""Magic City, and the helpers that a strategy for it is written with (`docs/strategies.md`)."""

from simulator.game import Game
from simulator.magic_city import (
    effects,
    facts,
    moves,
    notation,
    packing,
    phases,
    recording,
    settings,
    worlds,
)
from simulator.magic_city.legal import is_legal, legal_moves
from simulator.magic_city.moves import move_of, parts
from simulator.magic_city.state import (
    EVENT,
    EXTRA_CARD,
    FREE_CARD,
    GENERIC_MARKET,
    HAND_SIZE,
    HIRE,
    HIRELING,
    MAGIC,
    MARKET_1,
    MARKET_2,
    MARKET_3,
    POLITICS,
    RESERVE_SIZE,
    SCORE,
    SWAP_CHALLENGE,
    TURN_ORDER,
    Rules,
    Seat,
    State,
    Table,
)
from simulator.magic_city.view import (
    card_at,
    challenge_letters,
    hand_limit,
    holds,
    letters_short,
    my_player,
    reserve_limit,
)

GAME = Game(
    name="magic-city",
    title="Magic City",
    settings=settings.MagicCity,
    rules=Rules,
    pack=packing.pack,
    state=State,
    set_up=phases.set_up,
    legal_moves=legal_moves,
    is_legal=is_legal,
    apply=phases.apply,
    imagine=worlds.imagine,
    record=recording.record,
    details=recording.DETAILS,
    columns={"turns": "decisions"},
    describe_move=notation.describe_move,
    narrate=notation.narrate,
    describe_table=notation.describe_table,
    describe_seat=notation.describe_seat,
    announce=notation.announce,
    audit=worlds.audit,
    facts=facts.add_facts,
    tags=facts.add_tags,
)

__all__ = [
    "EVENT", "EXTRA_CARD", "FREE_CARD", "GENERIC_MARKET", "HAND_SIZE", "HIRE", "HIRELING", "MAGIC",
    "MARKET_1", "MARKET_2", "MARKET_3", "POLITICS", "RESERVE_SIZE", "SCORE", "SWAP_CHALLENGE",
    "TURN_ORDER", "Rules", "Seat", "Table", "card_at", "challenge_letters", "effects", "hand_limit",
    "holds", "is_legal", "legal_moves", "letters_short", "move_of", "moves", "my_player", "parts",
    "reserve_limit",
]  # fmt: skip
