"""Lost Cities, and the helpers that a strategy for it is written with (`docs/strategies.md`)."""

from simulator.game import Game
from simulator.lost_cities import audit, moves, notation, recording, rules, settings, worlds
from simulator.lost_cities.cards import HANDSHAKE, has_rank, rank_sum
from simulator.lost_cities.moves import DECK, discard, is_legal, legal_moves, play
from simulator.lost_cities.state import (
    Rules,
    Seat,
    State,
    Table,
    card_count,
    drawable,
    expedition_score,
    fits_mine,
    fits_theirs,
    mine,
    multiplier,
    playable,
    theirs,
    top_discard,
    unseen,
)

GAME = Game(
    name="lost-cities",
    title="Lost Cities",
    settings=settings.LostCities,
    rules=Rules,
    pack=settings.pack,
    state=State,
    set_up=rules.set_up,
    legal_moves=legal_moves,
    is_legal=is_legal,
    random_move=moves.random_move,
    apply=rules.apply,
    imagine=worlds.imagine,
    record=recording.record,
    details=recording.DETAILS,
    columns={"rounds": ""},
    describe_move=notation.describe_move,
    narrate=notation.narrate,
    audit=audit.audit,
)

__all__ = [
    "DECK",
    "HANDSHAKE",
    "Rules",
    "Seat",
    "Table",
    "card_count",
    "discard",
    "drawable",
    "expedition_score",
    "fits_mine",
    "fits_theirs",
    "has_rank",
    "is_legal",
    "legal_moves",
    "mine",
    "multiplier",
    "play",
    "playable",
    "rank_sum",
    "theirs",
    "top_discard",
    "unseen",
]
