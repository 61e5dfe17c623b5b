"""A Lost Cities strategy of your own. Try it with:

balance sweep lost-cities --strategies examples/lost_cities_bots.py:hoarder,default
"""

from simulator import Stream, count_bits, lowest_bit
from simulator.lost_cities import (
    DECK,
    Rules,
    Seat,
    Table,
    discard,
    fits_theirs,
    has_rank,
    mine,
    play,
    playable,
    rank_sum,
    theirs,
)


def hoarder(table: Table, me: Seat, rules: Rules, rng: Stream) -> int:
    """Starts an expedition only when its hand nearly pays for it, and hates to feed the rival."""
    best, move = -1_000_000, 0
    for suit in range(rules.suits):
        hand, fitting = me.hand.ranks[suit], playable(table, me, suit)  # a bit for each rank
        pays = 4 * rank_sum(fitting) >= 3 * rules.expedition_cost
        in_time = 2 * count_bits(fitting) <= table.cards_left
        if fitting and (mine(table).ranks[suit] or (pays and in_time)):
            rank = lowest_bit(fitting)  # a handshake is rank 0
            rating, option = 100 - rank, play(suit, rank, DECK)
        elif hand:
            rank = lowest_bit(hand)
            feeds = theirs(table).ranks[suit] != 0 and has_rank(fits_theirs(table, suit), rank)
            rating, option = -rank - 10 * feeds - rank_sum(fitting), discard(suit, rank, DECK)
        else:
            continue
        if rating > best:
            best, move = rating, option
    return move
