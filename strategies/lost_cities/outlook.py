"""What `default` reads from a position: each suit's facts and prospects, and the price of a turn.

This is a hot path, so booleans are multiplied where a branch would cost time.
"""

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
from strategies.lost_cities.position import (
    NONE,
    NUMBERS,
    below,
    larger,
    lowest_rank,
    move_of,
    my_turns,
    only_if,
    pile_top,
    rated,
    turns_to_go,
)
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


class Prospect(Record):
    """What one suit may come to, and so what each of its cards is worth."""

    fits: int  # the ranks that I could still play
    chance: float  # that the expedition is started, now or later
    per_point: float  # what one more point is worth, handshakes counted
    per_card: float  # what one more card is worth: towards the bonus, less the turn it takes
    handshake: float  # what one more handshake is worth, if I may wait and see
    handshakes_to_come: float
    start_risk: float  # what starting now loses against waiting to see
    handshake_risk: float  # the same, for playing a handshake now


@kernel
def project(
    rules: Rules, weights: Weights, outlook: Outlook, suit: int, prospect: Prospect
) -> None:
    """The suit's final score, from the cards played, those held and a share of those unseen."""
    share, held, started = outlook.share, count_bits(outlook.held[suit]), outlook.length[suit] > 0
    hoped_points = share * outlook.hoped_sum[suit] + outlook.reject_share * outlook.reject_sum[suit]
    profit = outlook.in_view[suit] + hoped_points - rules.expedition_cost
    to_play = held + share * count_bits(outlook.hoped[suit])
    coming = handshakes_to_come(weights, outlook, suit)
    bonus, per_card = hope_of_bonus(rules, weights, outlook.length[suit] + to_play + coming)
    prospect.fits, prospect.per_card = outlook.fits[suit], per_card - outlook.price

    step = rules.handshake_step
    gain = step * (profit + weights.handshake_optimism) + prospect.per_card
    likely, prospect.handshake = option(gain, step * weights.handshake_doubt * hoped_points)
    prospect.handshake_risk, prospect.handshakes_to_come = prospect.handshake - gain, coming
    prospect.per_point = outlook.multiplier[suit] + step * coming * likely

    score = profit + bonus + coming * prospect.handshake - outlook.price * to_play
    score += weights.start_optimism - weights.overrun_fear * max(0, held - outlook.spare_turns)
    likely, worth = option(score, weights.start_doubt * hoped_points)
    prospect.chance = 1.0 if started else likely
    prospect.start_risk = 0.0 if started else worth - score


@kernel
def handshakes_to_come(weights: Weights, outlook: Outlook, suit: int) -> float:
    held = weights.held_handshake * outlook.held_handshakes[suit]
    hoped = weights.hoped_handshake * outlook.share * outlook.unseen_handshakes[suit]
    return (held + hoped) * (outlook.fits[suit] >> HANDSHAKE & 1)


@kernel
def hope_of_bonus(rules: Rules, weights: Weights, length: float) -> tuple[float, float]:
    """The bonus that an expedition of about this length may earn, and what one more card adds."""
    per_card = ratio(0.5, larger(weights.bonus_reach, 0.5))
    chance = 0.5 + (length - rules.bonus_length) * per_card
    now, with_one_more = within_0_and_1(chance), within_0_and_1(chance + per_card)
    points = weights.hope_of_bonus * rules.bonus_points
    return points * now, points * (with_one_more - now)


@kernel
def option(gain: float, doubt: float) -> tuple[float, float]:
    """For a gain known to within `doubt`: the chance that it is positive, and its worth to one
    who may wait and take it only then."""
    doubt = larger(doubt, 0.01)
    chance = within_0_and_1(0.5 + 0.5 * ratio(gain, doubt))
    return chance, larger(gain, chance * chance * doubt)


@kernel
def card_worth(prospect: Prospect, rank: int) -> float:
    """What a card would add to the expedition, if that is started; 0 for rank -1, no card."""
    number, handshake = rank * prospect.per_point + prospect.per_card, prospect.handshake
    worth = larger(handshake if rank == HANDSHAKE else number, 0.0)
    return worth * (prospect.fits >> max(rank, 0) & (rank >= 0))


@kernel
def numbers_worth(prospect: Prospect, ranks: int, rank_sum: int) -> float:
    return larger(rank_sum * prospect.per_point + count_bits(ranks) * prospect.per_card, 0.0)


@kernel
def within_0_and_1(value: float) -> float:
    return -larger(-larger(value, 0.0), -1.0)


@kernel
def ratio(top: float, bottom: float) -> float:
    """With no check for zero, which would keep the suits from being rated at once."""
    return float(np.divide(top, bottom))
