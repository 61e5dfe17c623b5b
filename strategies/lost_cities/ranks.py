"""Sets of ranks, as the players use them."""

from simulator.kernels import kernel
from simulator.lost_cities.cards import HANDSHAKE, MAX_RANK
from simulator.primitives import lowest_bit

NUMBERS = ~(1 << HANDSHAKE)


@kernel
def lowest_rank(ranks: int) -> int:
    """0 if there is none."""
    return lowest_bit(ranks) & MAX_RANK


@kernel
def below(rank: int) -> int:
    return (1 << rank) - 1
