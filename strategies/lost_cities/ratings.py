"""A rating and its move as one whole number, so that `max` picks the best with no branch."""

import numpy as np

from simulator.jit.kernels import kernel
from simulator.lost_cities.rules import MOVE_BITS

NONE = -1  # no move; it stays NONE when rated, below every move
_STEPS = 1024  # to a point
_MOST_STEPS = 2.0**31 - 1


@kernel
def only_if(legal: bool, move: int) -> int:
    return move | legal - 1


@kernel
def rated(rating: float, move: int) -> int:
    """By way of 32 bits, which a processor converts several at a time."""
    steps = -larger(-larger(rating * _STEPS, -_MOST_STEPS), -_MOST_STEPS)
    return int(np.int32(steps)) + (1 << 31) << MOVE_BITS | move


@kernel
def larger(first: float, second: float) -> float:
    """One instruction, where `max` takes several to look out for NaN."""
    return first if first > second else second


@kernel
def move_of(choice: int) -> int:
    return choice & (1 << MOVE_BITS) - 1
