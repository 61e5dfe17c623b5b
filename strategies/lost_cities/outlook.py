"""What `default` reads from a position: the facts of each suit, and the price of a turn."""

import numpy as np

from simulator.bans import barred
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits, lowest_bit
from simulator.jit.records import Array, Record, array
from simulator.lost_cities.state import (
    HANDSHAKE,
    PILE_DRAWS,
    Rules,
    Seat,
    Table,
    card_count,
    fits_mine,
    fits_theirs,
    mine,
    multiplier,
    playable,
    rank_sum,
    theirs,
    unseen,
    unseen_handshakes,
)
from strategies.lost_cities.clock import my_turns, turns_to_go
from strategies.lost_cities.ranks import NUMBERS, below, lowest_rank, pile_top
from strategies.lost_cities.ratings import NONE, move_of, only_if, rated
from strategies.lost_cities.weights import Weights

LANES = 8  # room for every suit, in a whole number of vector registers
_BY_SUIT = array(LANES, dtype=np.int32)  # 32 bits become fractions several at a time
_STANDARD_RANKS = 2 + 10


class Outlook(Record):
    """Each array goes by suit, so that all the suits can be rated at once."""

    turns: int  # mine, this one included
    spare_turns: int  # those not needed for cards that fit a started expedition
    piles_matter: bool  # there is still a turn to take a discard, and one to play it
    share: float  # of the unseen cards, that I expect to draw and play
    reject_share: float  # more, of those that the rival cannot play
    price: float  # of a turn
    # Sets of ranks
    hand: Array[int] = _BY_SUIT
    fits: Array[int] = _BY_SUIT  # that I could still play
    playable: Array[int] = _BY_SUIT  # that I may play now
    held: Array[int] = _BY_SUIT  # the numbers in hand that fit, and that I have time for
    hoped: Array[int] = _BY_SUIT  # the unseen numbers that fit
    rival_fits: Array[int] = _BY_SUIT
    # Sums of numbers
    in_view: Array[int] = _BY_SUIT  # played or held
    hoped_sum: Array[int] = _BY_SUIT
    reject_sum: Array[int] = _BY_SUIT  # hoped for, and of no use to the rival
    gap_sum: Array[int] = _BY_SUIT  # hoped for, but below the lowest held
    # The rest
    length: Array[int] = _BY_SUIT  # of my expedition
    multiplier: Array[int] = _BY_SUIT
    rival_multiplier: Array[int] = _BY_SUIT  # 0 if it has not started
    held_handshakes: Array[int] = _BY_SUIT
    unseen_handshakes: Array[int] = _BY_SUIT
    top: Array[int] = _BY_SUIT  # the rank on the discard pile, or -1


@kernel
def look_ahead(table: Table, me: Seat, rules: Rules, weights: Weights, outlook: Outlook) -> None:
    outlook.turns = my_turns(table)
    outlook.piles_matter = rules.discard_draws & (turns_to_go(table) > 2)
    fair_share = (outlook.turns - 1) / (table.cards_left + rules.hand_size)
    tenth = (
        0.025 * min(4, outlook.turns - 1) * (rules.discard_draws & (not barred(table, PILE_DRAWS)))
    )
    outlook.share = weights.hope * fair_share + weights.hope_of_discards * tenth
    outlook.reject_share = weights.hope_of_rejects * tenth
    for suit in range(rules.suits):
        read_cards(table, me, rules, weights, outlook, suit)
    price_turns(table, rules, weights, outlook)
    for _ in range(-outlook.spare_turns):
        give_up_cheapest(rules, outlook)
    for suit in range(rules.suits):
        add_up(table, outlook, suit)


@kernel
def read_cards(
    table: Table, me: Seat, rules: Rules, weights: Weights, outlook: Outlook, suit: int
) -> None:
    fits = fits_mine(table, me, suit) & ~(weights.shuns_handshakes << HANDSHAKE)
    outlook.hand[suit], outlook.fits[suit] = me.hand.ranks[suit], fits
    outlook.playable[suit] = playable(table, me, suit) & fits
    outlook.held[suit] = me.hand.ranks[suit] & fits & NUMBERS
    outlook.hoped[suit] = unseen(table, me, suit) & fits
    outlook.rival_fits[suit] = fits_theirs(table, suit)
    outlook.length[suit] = card_count(mine(table), suit)
    outlook.multiplier[suit] = multiplier(rules, mine(table).handshakes[suit])
    rival_multiplier = multiplier(rules, theirs(table).handshakes[suit])
    outlook.rival_multiplier[suit] = rival_multiplier * (theirs(table).ranks[suit] != 0)
    outlook.held_handshakes[suit] = me.hand.handshakes[suit]
    outlook.unseen_handshakes[suit] = unseen_handshakes(table, me, suit)
    outlook.top[suit] = pile_top(table, suit)


@kernel
def price_turns(table: Table, rules: Rules, weights: Weights, outlook: Outlook) -> None:
    """A turn costs more as the cards that I hold, or hope for, fill the turns left."""
    held, waiting, hoped, raised = 0, 0, 0, 0
    for suit in range(rules.suits):
        started = outlook.length[suit] > 0
        held += count_bits(outlook.held[suit])
        waiting += count_bits(outlook.held[suit]) * started
        hoped += count_bits(outlook.hoped[suit]) * started
        raised += outlook.multiplier[suit] - 1
    load = waiting + weights.unstarted_load * (held - waiting)
    load += weights.hoped_load * outlook.share * hoped
    pressure = max(0.0, min(load / outlook.turns, 1.5) - weights.ease)
    dearer = 1 + weights.handshake_price * raised / rules.suits
    card_size = (rules.lowest_rank + rules.highest_rank) / _STANDARD_RANKS
    outlook.price = weights.turn_price * pressure * dearer * card_size
    outlook.spare_turns = outlook.turns - waiting


@kernel
def give_up_cheapest(rules: Rules, outlook: Outlook) -> None:
    """Of the cards waiting for a started expedition, forget the one that would score least."""
    best = NONE
    for suit in range(rules.suits):
        points = lowest_bit(outlook.held[suit]) * outlook.multiplier[suit]
        waits = (outlook.held[suit] != 0) & (outlook.length[suit] > 0)
        best = max(best, rated(-points, only_if(waits, suit)))
    outlook.held[move_of(best)] &= outlook.held[move_of(best)] - 1


@kernel
def add_up(table: Table, outlook: Outlook, suit: int) -> None:
    held, hoped = outlook.held[suit], outlook.hoped[suit]
    outlook.in_view[suit] = rank_sum(mine(table).ranks[suit] | held)
    outlook.hoped_sum[suit] = rank_sum(hoped)
    outlook.reject_sum[suit] = rank_sum(hoped & ~outlook.rival_fits[suit])
    outlook.gap_sum[suit] = rank_sum(hoped & below(lowest_rank(held)))
