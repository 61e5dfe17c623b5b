"""The yardstick: a fixed, simple opponent that other players' strength is measured against."""

from simulator.bans import barred
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits, either, lowest_bit
from simulator.lost_cities.rules import DECK, MOVE_BITS, discard, parts, play, with_source
from simulator.lost_cities.state import (
    HANDSHAKE,
    HOLD_BACK,
    Rules,
    Seat,
    Table,
    drawable,
    fits_mine,
    fits_theirs,
    has_rank,
    mine,
    rank_sum,
    theirs,
    top_discard,
    unseen,
)
from simulator.luck import Stream
from strategies.lost_cities.position import move_of

POINT = 256  # ratings are whole 256ths of a point, so that no rounding can change a move
NEVER = -(1 << 30)
_PLACES = 16  # more than the moves that it rates


@kernel
def yardstick(table: Table, me: Seat, rules: Rules, rng: Stream) -> int:
    """Rate one play and one discard in each suit, take the first best, then pick the draw."""
    turns_left = (table.cards_left + 1) >> 1
    share = 200 * turns_left // (table.cards_left + rules.hand_size)  # of unseen points, in 256ths
    waiting = 0  # cards in hand that fit a started expedition
    for suit in range(rules.suits):
        fitting = me.hand.ranks[suit] & fits_mine(table, me, suit)
        waiting += cards_among(me, suit, fitting) * (mine(table).ranks[suit] != 0)
    best = rated(NEVER, 0, 0)
    for suit in range(rules.suits):
        hand, fits = me.hand.ranks[suit], fits_mine(table, me, suit)
        hoped = unseen(table, me, suit) & fits
        in_view = rank_sum(mine(table).ranks[suit] | hand & fits)
        outlook = (in_view - rules.expedition_cost) * POINT + share * rank_sum(hoped)
        rank = lowest_bit(hand & fits) & 15
        skipped = share * rank_sum(hoped & (1 << rank) - 1)
        rating = rate_play(table, me, suit, rank, outlook, skipped, turns_left - waiting)
        best = max(best, rated(rating, 2 * suit, play(suit, rank, DECK)))
        rank = lowest_bit(hand) & 15
        rating = rate_discard(table, me, suit, rank, outlook)
        best = max(best, rated(rating, 2 * suit + 1, discard(suit, rank, DECK)))
    move = move_of(best)
    return with_source(move, best_source(table, me, rules, parts(move)[1]))


@kernel
def rated(rating: int, place: int, move: int) -> int:
    """All three in one number, so that `max` finds the first best move without a branch."""
    return ((rating * _PLACES - place) << MOVE_BITS) + move


@kernel
def cards_among(me: Seat, suit: int, ranks: int) -> int:
    return count_bits(ranks >> 1) + (ranks & 1) * me.hand.handshakes[suit]


@kernel
def rate_play(
    table: Table, me: Seat, suit: int, rank: int, outlook: int, skipped: int, spare_turns: int
) -> int:
    """Start only with a good outlook and the time to follow it up; hurry when time is short."""
    fitting = me.hand.ranks[suit] & fits_mine(table, me, suit)
    opening = min(outlook - 4 * POINT, 2 * POINT) - skipped
    opening = opening if spare_turns > cards_among(me, suit, fitting) else -4096 * POINT
    hurry = rank_sum(fitting) * POINT * (spare_turns <= 0)
    following = (POINT - skipped + hurry) * (1 + mine(table).handshakes[suit])
    following = either(rank == HANDSHAKE, outlook - 4 * POINT, following)
    rating = following if mine(table).ranks[suit] else opening
    return rating if has_rank(fitting & ~barred(table, HOLD_BACK + suit), rank) else NEVER


@kernel
def rate_discard(table: Table, me: Seat, suit: int, rank: int, outlook: int) -> int:
    """What the card would have been worth to me, and is to the rival. A handshake counts as 4."""
    loss = POINT // 2 if outlook > 0 else POINT // 8
    loss = either(mine(table).ranks[suit] != 0, POINT * (1 + mine(table).handshakes[suit]), loss)
    gift = 200 * (1 + theirs(table).handshakes[suit])
    gift = either(theirs(table).ranks[suit] != 0, gift, POINT // 8)
    loss *= fits_mine(table, me, suit) >> rank & 1
    gift *= fits_theirs(table, suit) >> rank & 1
    worth = 4 if rank == HANDSHAKE else rank
    return -worth * (loss + gift) if me.hand.ranks[suit] else NEVER


@kernel
def best_source(table: Table, me: Seat, rules: Rules, suit_used: int) -> int:
    """The pile card worth most to a started expedition, but none of the suit just used."""
    source, best = DECK, 0
    piles = drawable(table, me, rules) & ~(1 << suit_used)
    while piles:
        suit = lowest_bit(piles)
        piles &= piles - 1
        rank = top_discard(table, suit)
        useful = (fits_mine(table, me, suit) >> rank & 1) * (mine(table).ranks[suit] != 0)
        worth = useful * rank * (1 + mine(table).handshakes[suit])
        if worth > best:
            source, best = suit, worth
    return source
