"""Rated moves: a value and a move in one whole number, so that the best move is the largest.

Values leave their low bits clear, so adding one to a rated move keeps the move. Only a choice among
spots or cards is ever left in those bits, so no weights can make it an illegal move.
"""

from simulator.jit.kernels import kernel
from simulator.jit.records import Record

_MOVE_BITS = 24
_MOVE_MASK = (1 << _MOVE_BITS) - 1
_GRAIN = 1024  # steps in a point
_MOST = 4000.0  # points; no sum of values this size comes near those below

POINT = _GRAIN << _MOVE_BITS
NEVER = -(10**6) * POINT  # a move that is made only when the rules leave no other
RISKY = NEVER // 10  # and one that could force such a move
ILLEGAL = -(10**8) * POINT
NO_CEILING = (1 << 63) - 1


class Choice(Record):
    """The best rated move so far. Those from `ceiling` up are left out, to find the next best."""

    best: int
    ceiling: int


@kernel
def value_of(points: float) -> int:
    return int(max(-_MOST, min(points, _MOST)) * _GRAIN) << _MOVE_BITS


@kernel
def move_in(rated: int) -> int:
    return rated & _MOVE_MASK


@kernel
def value_in(rated: int) -> int:
    return rated & ~_MOVE_MASK


@kernel
def scaled(value: int, factor: float) -> int:
    return value_of(value / POINT * factor)


@kernel
def higher(best: int, rated: int, ceiling: int) -> int:
    return max(best, rated if rated < ceiling else ILLEGAL)


@kernel
def consider(choice: Choice, rated: int) -> None:
    choice.best = higher(choice.best, rated, choice.ceiling)
