"""What one suit may come to, and so what each of its cards is worth to `default`."""

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits
from simulator.jit.records import Record
from simulator.lost_cities.state import HANDSHAKE, Rules
from strategies.lost_cities.outlook import Outlook
from strategies.lost_cities.ratings import larger
from strategies.lost_cities.weights import Weights


class Prospect(Record):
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
