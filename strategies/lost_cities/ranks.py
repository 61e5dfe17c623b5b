"""Sets of ranks, as the players use them."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import lowest_bit
from simulator.lost_cities.state import HANDSHAKE, MAX_RANK, Table

NUMBERS = ~(1 << HANDSHAKE)


@kernel
def lowest_rank(ranks: int) -> int:
    """0 if there is none."""
    return lowest_bit(ranks) & MAX_RANK


@kernel
def below(rank: int) -> int:
    return (1 << rank) - 1


@kernel
def pile_top(table: Table, suit: int) -> int:
    """As `top_discard`, with no branch."""
    pile = table.discards[suit]
    return pile.ranks[max(0, pile.length - 1)] | (pile.length > 0) - 1
