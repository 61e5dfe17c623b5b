"""Cards and sets of cards.

A card is a suit (0 to 5) and a rank: its number, or HANDSHAKE. The ranks that a set holds in one
suit are the bits of one whole number, so `1 << 7 | 1 << 9` is the 7 and the 9.
"""

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.records import Array, Record, array

MAX_SUITS = 6
MAX_RANK = 15
MAX_HANDSHAKES = 6
SUIT_LENGTH = MAX_RANK + MAX_HANDSHAKES
HANDSHAKE = 0
ALL_RANKS = (2 << MAX_RANK) - 1

_HAS_NUMBER = np.arange(1 << MAX_RANK)[:, None] >> np.arange(MAX_RANK) & 1
_RANK_SUMS = (_HAS_NUMBER @ np.arange(1, MAX_RANK + 1)).astype(np.uint8)


class Cards(Record):
    ranks: Array[int] = array(MAX_SUITS)  # bit 0 says that there is a handshake
    handshakes: Array[int] = array(MAX_SUITS)


@kernel
def rank_sum(ranks: int) -> int:
    """The sum of the numbers in a set of ranks."""
    return np.int64(_RANK_SUMS[(ranks & ALL_RANKS) >> 1])  # type: ignore[return-value]


@kernel
def has_rank(ranks: int, rank: int) -> bool:
    return ranks >> rank & 1 == 1


@kernel
def add_card(cards: Cards, suit: int, rank: int) -> None:
    cards.ranks[suit] |= 1 << rank
    cards.handshakes[suit] += rank == HANDSHAKE


@kernel
def remove_card(cards: Cards, suit: int, rank: int) -> None:
    """Take a card out of a set, if it is there."""
    handshakes = max(0, cards.handshakes[suit] - (rank == HANDSHAKE))
    cards.handshakes[suit] = handshakes
    cards.ranks[suit] = cards.ranks[suit] & ~(1 << rank) | (handshakes > 0)


@kernel
def card_of(suit: int, rank: int) -> int:
    """A card as one number, as the draw pile holds it."""
    return suit << 4 | rank


@kernel
def suit_and_rank(card: int) -> tuple[int, int]:
    return card >> 4, card & 15
