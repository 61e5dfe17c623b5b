"""What `default` makes of a position: the price of a turn, and what each suit may come to."""

from simulator.kernels import kernel
from simulator.lost_cities.cards import HANDSHAKE, MAX_SUITS, rank_sum
from simulator.lost_cities.state import (
    Rules,
    Seat,
    Table,
    card_count,
    fits_mine,
    mine,
    multiplier,
    unseen,
    unseen_handshakes,
)
from simulator.primitives import count_bits, lowest_bit
from simulator.records import Array, Record, array
from strategies.lost_cities.clock import turns_to_go
from strategies.lost_cities.weights import Weights

NUMBERS = ~(1 << HANDSHAKE)


class Prospect(Record):
    """One suit of mine."""

    fits: int  # the ranks that I could still play
    held: int  # the numbers in hand that fit, less those that I have no time for
    hoped: int  # the unseen numbers that fit
    chance: float  # that the expedition is started, now or later
    per_point: float  # what one more point is worth, handshakes counted
    per_card: float  # what one more card is worth: towards the bonus, less the turn it takes
    handshake: float  # what one more handshake is worth, if I may wait and see
    handshakes_to_come: float
    start_risk: float  # what starting now loses against waiting to see
    handshake_risk: float  # the same, for playing a handshake now


class Outlook(Record):
    turns: int  # mine, this one included
    spare_turns: int  # those not needed for cards that fit a started expedition
    share: float  # of the unseen cards, that I expect to draw and play
    price: float  # of a turn
    suits: Array[Prospect] = array(MAX_SUITS)


@kernel
def look_ahead(table: Table, me: Seat, rules: Rules, weights: Weights, outlook: Outlook) -> None:
    outlook.turns = turns_to_go(table) + 1 >> 1
    fair_share = (outlook.turns - 1) / (table.cards_left + rules.hand_size)
    let_go = 0.1 * weights.hope_of_discards * min(1.0, 0.25 * (outlook.turns - 1))
    outlook.share = weights.hope * fair_share + let_go * rules.discard_draws
    price_turns(table, me, rules, weights, outlook)
    for _ in range(-outlook.spare_turns):
        give_up_cheapest(table, rules, outlook)
    for suit in range(rules.suits):
        project(table, me, rules, weights, outlook, suit)


@kernel
def price_turns(table: Table, me: Seat, rules: Rules, weights: Weights, outlook: Outlook) -> None:
    """A turn costs more as the cards that I hold, or hope for, fill the turns left."""
    waiting, unstarted, hoped = 0, 0, 0
    for suit in range(rules.suits):
        prospect, started = outlook.suits[suit], mine(table).ranks[suit] != 0
        prospect.fits = fits_mine(table, me, suit) & ~(weights.shuns_handshakes << HANDSHAKE)
        prospect.held = me.hand.ranks[suit] & prospect.fits & NUMBERS
        prospect.hoped = unseen(table, me, suit) & prospect.fits
        waiting += count_bits(prospect.held) * started
        unstarted += count_bits(prospect.held) * (not started)
        hoped += count_bits(prospect.hoped) * started
    load = waiting + weights.unstarted_load * unstarted + weights.hoped_load * outlook.share * hoped
    outlook.price = weights.turn_price * max(0.0, min(load / outlook.turns, 1.5) - weights.ease)
    outlook.spare_turns = outlook.turns - waiting


@kernel
def give_up_cheapest(table: Table, rules: Rules, outlook: Outlook) -> None:
    """Of the cards waiting for a started expedition, forget the one that would score least."""
    cheapest, least = 0, 1 << 30
    for suit in range(rules.suits):
        held = outlook.suits[suit].held
        points = lowest_bit(held) * multiplier(rules, mine(table).handshakes[suit])
        if (held != 0) & (mine(table).ranks[suit] != 0) & (points < least):
            cheapest, least = suit, points
    outlook.suits[cheapest].held &= outlook.suits[cheapest].held - 1


@kernel
def project(
    table: Table, me: Seat, rules: Rules, weights: Weights, outlook: Outlook, suit: int
) -> None:
    """The suit's final score, from the cards played, those held and a share of those unseen."""
    prospect, played, share = outlook.suits[suit], mine(table), outlook.share
    hoped_points = share * rank_sum(prospect.hoped)
    profit = rank_sum(played.ranks[suit] | prospect.held) + hoped_points - rules.expedition_cost
    held = count_bits(prospect.held)
    to_play = held + share * count_bits(prospect.hoped)

    coming = weights.held_handshake * me.hand.handshakes[suit]
    coming += weights.hoped_handshake * share * unseen_handshakes(table, me, suit)
    coming *= prospect.fits & 1
    length = card_count(played, suit) + to_play + coming
    bonus, per_card = hope_of_bonus(rules, weights, length)
    prospect.per_card = per_card - outlook.price

    gain = rules.handshake_step * (profit + weights.handshake_optimism) + prospect.per_card
    doubt = rules.handshake_step * weights.handshake_doubt * hoped_points
    likely, prospect.handshake = option(gain, doubt)
    prospect.handshake_risk, prospect.handshakes_to_come = prospect.handshake - gain, coming
    factor = multiplier(rules, played.handshakes[suit])
    prospect.per_point = factor + rules.handshake_step * coming * likely

    score = profit + bonus + coming * prospect.handshake - outlook.price * to_play
    score += weights.start_optimism - weights.overrun_fear * max(0, held - outlook.spare_turns)
    likely, worth = option(score, weights.start_doubt * hoped_points)
    started = played.ranks[suit] != 0
    prospect.chance = 1.0 if started else likely
    prospect.start_risk = 0.0 if started else worth - score


@kernel
def hope_of_bonus(rules: Rules, weights: Weights, length: float) -> tuple[float, float]:
    """The bonus that an expedition of about this length may earn, and what one more card adds."""
    per_card = 0.5 / max(0.5, weights.bonus_reach)
    chance = 0.5 + (length - rules.bonus_length) * per_card
    now, with_one_more = within_0_and_1(chance), within_0_and_1(chance + per_card)
    points = weights.hope_of_bonus * rules.bonus_points
    return points * now, points * (with_one_more - now)


@kernel
def option(gain: float, doubt: float) -> tuple[float, float]:
    """For a gain known to within `doubt`: the chance that it is positive, and its worth to one
    who may wait and take it only then."""
    doubt = max(doubt, 0.01)
    chance = within_0_and_1(0.5 + 0.5 * gain / doubt)
    return chance, max(gain, chance * chance * doubt)


@kernel
def within_0_and_1(value: float) -> float:
    return min(1.0, max(0.0, value))


@kernel
def card_worth(prospect: Prospect, rank: int) -> float:
    """What a card would add to the expedition, if that is started."""
    worth = (
        prospect.handshake if rank == HANDSHAKE else rank * prospect.per_point + prospect.per_card
    )
    return max(0.0, worth) * (prospect.fits >> rank & 1)


@kernel
def numbers_worth(prospect: Prospect, ranks: int) -> float:
    return max(0.0, rank_sum(ranks) * prospect.per_point + count_bits(ranks) * prospect.per_card)
