"""Bids: a value and a move in one whole number, so that the best move is simply the largest bid.

Values leave their low bits clear, so adding a value to a bid keeps its move. Only a choice among
spots or cards is ever left in those bits, so no weights can make a bid name an illegal move.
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
    """The best bid so far. Bids from `ceiling` up are left out, to find the next best move."""

    best: int
    ceiling: int


@kernel
def value_of(points: float) -> int:
    return int(max(-_MOST, min(points, _MOST)) * _GRAIN) << _MOVE_BITS


@kernel
def move_in(bid: int) -> int:
    return bid & _MOVE_MASK


@kernel
def value_in(bid: int) -> int:
    return bid & ~_MOVE_MASK


@kernel
def scaled(value: int, factor: float) -> int:
    return value_of(value / POINT * factor)


@kernel
def higher(best: int, bid: int, ceiling: int) -> int:
    return max(best, bid if bid < ceiling else ILLEGAL)


@kernel
def consider(choice: Choice, bid: int) -> None:
    choice.best = higher(choice.best, bid, choice.ceiling)
