"""Rated moves, and the tables that make the heuristic's decisions mostly look-ups.

A rated move is a value and a move in one whole number, so that the best move is the largest. Values
leave their low bits clear, so adding one to a rated move keeps the move. Only a choice among spots
or cards is ever left in those bits, so no weights can make it an illegal move.

The tables are worked out once for a set of rules and weights. Unless it says otherwise, a `float`
in them is in points, and an `int` is a value or a rated move.
"""

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.records import Array, Record, array
from simulator.magic_city.packing import FLAT, PLAIN_VERBS
from simulator.magic_city.state import GENERICS, MAX_CHALLENGES, MAX_DESIGNS, MAX_PLAIN_STEPS, SPOTS

_MOVE_BITS = 24
_MOVE_MASK = (1 << _MOVE_BITS) - 1
_GRAIN = 1024  # steps in a point
_MOST = 4000.0  # points; no sum of values this size comes near those below

POINT = _GRAIN << _MOVE_BITS
NEVER = -(10**6) * POINT  # a move that is made only when the rules leave no other
RISKY = NEVER // 10  # and one that could force such a move
ILLEGAL = -(10**8) * POINT
NO_CEILING = (1 << 63) - 1


class BestMove(Record):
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
def consider(choice: BestMove, rated: int) -> None:
    choice.best = higher(choice.best, rated, choice.ceiling)


DESIGNS = GENERICS + MAX_DESIGNS
STAGES_A_ROUND = 2
STAGES = 16 * STAGES_A_ROUND  # a player plans no further than this
LOW_SPOTS = 6  # sets of these have one run of a table, and sets of the other spots a second
SPOT_SETS = (1 << LOW_SPOTS) + (1 << SPOTS - LOW_SPOTS)
MOST_COST = 20

# A term is a part of an effect whose value depends on the position: a verb, or one of these.
PER = PLAIN_VERBS  # plus the thing counted
GAIN_FROM = PER + FLAT  # plus the dearest row, from 0
TERMS = GAIN_FROM + 3

NO_PLAIN_USE = 2  # as for Magic; any other use goes by the card's type


class Rating(Record):
    """What one design is good for."""

    type: int
    needs: int  # a bit for each of its terms
    counts: int  # what it scores for each thing counted, packed: see `planning.points_per`
    effect: Array[int] = array(2)  # its terms aside: with plays to spare, and as the last play
    plain: int
    use: int  # which plain use it has
    term_count: int
    terms: Array[int] = array(MAX_PLAIN_STEPS, dtype=np.uint8)
    amounts: Array[int] = array(MAX_PLAIN_STEPS, dtype=np.int8)
    worth: float  # of an ordinary play of it
    opening: float  # the same in the draft
    lasting: float  # of a round in the reserve
    counted: int  # what it scores for each of, or FLAT
    each: float  # and how much


class Stage(Record):
    """Values that depend on the time left."""

    left: float  # rounds to come after this one
    uses: float  # how often a card gained now would be played
    span: float  # the rounds that a worker is placed for
    hire: int  # this and the next two are one unit of an effect
    discard: int
    knock: int
    presence: int  # of any place on the board
    per_worker: int  # this and the next two are for each point that my cards score by them
    per_reserve_card: int
    per_challenge: int
    spots: Array[int] = array(SPOTS)
    best_spot: Array[int] = array(SPOT_SETS)  # of each set, rated
    worst_spot: Array[int] = array(SPOT_SETS)  # rated for giving up
    reserving: Array[int] = array(DESIGNS)  # challenges aside
    gaining: Array[int] = array(DESIGNS)


class RatingTables(Record):
    threshold: float  # the worth above which a card improves a deck
    spread: float  # of the worth of the market cards
    rival_share: float  # what a point lost by one rival is worth
    combo: int  # this and the next two are the weights of those names, as values
    discount: int
    take_point: int
    too_dear: Array[int] = array(MOST_COST + 1)  # by cards to pay with: a bit for each market space
    prizes: Array[int] = array(MAX_CHALLENGES)
    sizes: Array[int] = array(MAX_CHALLENGES)  # in letters
    ratings: Array[Rating] = array(DESIGNS)
    stages: Array[Stage] = array(STAGES)
