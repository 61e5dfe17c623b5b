"""A rating and its move as one whole number, so that `max` picks the best with no branch."""

from simulator.kernels import kernel

NONE = -1  # no move; it stays NONE when rated, below every move
_MOVE_BITS, _RATING_BITS = 25, 37
_STEPS = 1024  # to a point


@kernel
def only_if(legal: bool, move: int) -> int:
    return move | legal - 1


@kernel
def rated(rating: float, move: int) -> int:
    level = int(rating * _STEPS) + (1 << _RATING_BITS - 1) & (1 << _RATING_BITS) - 1
    return level << _MOVE_BITS | move


@kernel
def move_of(choice: int) -> int:
    return choice & (1 << _MOVE_BITS) - 1
