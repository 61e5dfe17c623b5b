"""Moves, and which are legal. A move is a whole turn: place a card, then draw one."""

from simulator.game import Moves, add_move_if
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits, lowest_bit, nth_bit
from simulator.lost_cities.cards import MAX_RANK, has_rank
from simulator.lost_cities.state import Rules, Seat, Table, drawable, playable
from simulator.luck import Stream, random_below

DECK = 7  # as a move's source; any other source is the suit of a discard pile
_DISCARD = 1 << 24
MOVE_BITS = _DISCARD.bit_length()


@kernel
def play(suit: int, rank: int, source: int) -> int:
    """Put a card on my expedition, then draw from `source`: DECK or a suit."""
    return suit | rank << 8 | source << 16


@kernel
def discard(suit: int, rank: int, source: int) -> int:
    return play(suit, rank, source) | _DISCARD


@kernel
def parts(move: int) -> tuple[bool, int, int, int]:
    """Whether the move discards, then its suit, rank and source."""
    return move >= _DISCARD, move & 255, move >> 8 & 255, move >> 16 & 255


@kernel
def with_source(move: int, source: int) -> int:
    return move & ~(255 << 16) | source << 16


@kernel
def sources(table: Table, me: Seat, rules: Rules, discards: bool, suit: int) -> int:
    """A bit for each place to draw from: never the pile just discarded onto."""
    return drawable(table, me, rules) & ~(discards << suit) | 1 << DECK


@kernel
def is_legal(table: Table, me: Seat, rules: Rules, move: int) -> bool:
    discards, suit, rank, source = parts(move)
    if move >> MOVE_BITS or suit >= rules.suits or rank > MAX_RANK or source > DECK:
        return False
    allowed = playable(table, me, suit) | me.hand.ranks[suit] * discards
    return allowed >> rank & sources(table, me, rules, discards, suit) >> source & 1 == 1


@kernel
def legal_moves(table: Table, me: Seat, rules: Rules, moves: Moves) -> None:
    after_a_play = sources(table, me, rules, False, 0)
    for suit in range(rules.suits):
        held, plays = me.hand.ranks[suit], playable(table, me, suit)
        while held:
            rank, left = lowest_bit(held), after_a_play
            held &= held - 1
            while left:
                source = lowest_bit(left)
                left &= left - 1
                add_move_if(moves, has_rank(plays, rank), play(suit, rank, source))
                add_move_if(moves, source != suit, discard(suit, rank, source))


@kernel
def random_move(table: Table, me: Seat, rules: Rules, rng: Stream) -> int:
    """Uniform among the distinct plays and discards, then uniform among the draws."""
    options = 0
    for suit in range(rules.suits):
        options += count_bits(_actions(table, me, suit))
    choice, suit = random_below(rng, options), 0
    while choice >= count_bits(_actions(table, me, suit)):
        choice -= count_bits(_actions(table, me, suit))
        suit += 1
    action = nth_bit(_actions(table, me, suit), choice)
    discards, rank = action > MAX_RANK, action & MAX_RANK
    allowed = sources(table, me, rules, discards, suit)
    source = nth_bit(allowed, random_below(rng, count_bits(allowed)))
    return play(suit, rank, source) | _DISCARD * discards


@kernel
def _actions(table: Table, me: Seat, suit: int) -> int:
    """A bit for each rank that I can play, and above those one for each that I can discard."""
    return playable(table, me, suit) | me.hand.ranks[suit] << MAX_RANK + 1
