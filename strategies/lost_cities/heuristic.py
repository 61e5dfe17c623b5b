"""`default`: rate each suit's sensible plays and discards in points, then pick the draw.

All suits are rated at once in vector lanes, so booleans are multiplied in place of branches.
"""

from simulator.hooks import Moves, add_move
from simulator.jit.kernels import in_lanes, kernel
from simulator.jit.primitives import copy_record, scratch
from simulator.jit.records import Array, Record, array
from simulator.lost_cities.rules import DECK, discard, parts, play, sources, with_source
from simulator.lost_cities.state import HANDSHAKE, Rules, Seat, Table, has_rank
from simulator.luck import Stream
from strategies.lost_cities.outlook import (
    LANES,
    Outlook,
    Prospect,
    card_worth,
    look_ahead,
    numbers_worth,
    project,
)
from strategies.lost_cities.position import (
    NONE,
    NUMBERS,
    below,
    drags_on,
    ends_game,
    larger,
    last_move,
    lowest_rank,
    move_of,
    only_if,
    rated,
    turns_to_go,
)
from strategies.lost_cities.weights import Weights

PLACINGS = 4  # in a suit: to play a handshake or a number, or to discard either
SHORTLISTED = 4
_ABOVE_ALL = 1 << 62


class Ratings(Record):
    outlook: Outlook
    placings: Array[Array[int]] = array(PLACINGS, LANES)  # rated; their draws are still to choose
    best: Array[int] = array(LANES)  # of those
    draws: Array[int] = array(LANES)  # from the pile, rated
    top_worth: Array[float] = array(LANES)  # of the pile's card, to a started expedition
    unseen_worth: Array[float] = array(LANES)


@kernel
def heuristic(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Weights) -> int:
    ratings, best = scratch(Ratings), NONE
    rate_suits(table, me, rules, weights, ratings)
    for suit in range(rules.suits):
        best = max(best, ratings.best[suit])
    move = move_of(best)
    move = with_source(move, best_source(table, me, rules, weights, ratings, move, 0))
    if weights.endgame and ends_game(table, rules, move):
        return last_move(table, me, rules, move)
    return move


@kernel
def shortlist(table: Table, me: Seat, rules: Rules, weights: Weights, moves: Moves) -> None:
    """Its own move, the next best ways to place a card, and its own with the next best draw."""
    ratings, last = scratch(Ratings), _ABOVE_ALL
    rate_suits(table, me, rules, weights, ratings)
    for _ in range(SHORTLISTED):
        last = next_best(ratings, last)
        if last != NONE:
            source = best_source(table, me, rules, weights, ratings, move_of(last), 0)
            add_move(moves, with_source(move_of(last), source))
    move = moves.items[0]
    taken = parts(move)[3]
    other = best_source(table, me, rules, weights, ratings, move, 1 << taken)
    if other != taken:
        add_move(moves, with_source(move, other))


@in_lanes(LANES)
def rate_suits(table: Table, me: Seat, rules: Rules, weights: Weights, ratings: Ratings) -> None:
    """Its loop compiles to vector instructions only while it is a `while`
    loop that reads nothing by suit but the outlook, and calls nothing that can raise."""
    outlook, prospect, suit = ratings.outlook, scratch(Prospect), 0
    look_ahead(table, me, rules, weights, outlook)
    own_rules, own_weights = scratch(Rules), scratch(Weights)  # these can be read with no guard
    copy_record(own_rules, rules)
    copy_record(own_weights, weights)
    while suit < LANES:
        project(own_rules, own_weights, outlook, suit, prospect)
        rate_placings(own_weights, ratings, suit, prospect)
        rate_draws(own_weights, ratings, suit, prospect)
        suit += 1


@kernel
def rate_placings(weights: Weights, ratings: Ratings, suit: int, prospect: Prospect) -> None:
    """Of the numbers it would play only the lowest that fits, and discard only the lowest."""
    outlook, placings = ratings.outlook, ratings.placings
    hand, playable = outlook.hand[suit], outlook.playable[suit]
    first, lowest = lowest_rank(outlook.held[suit]), lowest_rank(hand & NUMBERS)
    move = only_if(has_rank(playable, HANDSHAKE), play(suit, HANDSHAKE, DECK))
    placings[0][suit] = rated(rate_handshake(weights, outlook, prospect), move)
    move = only_if(has_rank(playable & NUMBERS, first), play(suit, first, DECK))
    placings[1][suit] = rated(rate_number(weights, outlook, suit, prospect, first), move)
    move = only_if(has_rank(hand, HANDSHAKE), discard(suit, HANDSHAKE, DECK))
    placings[2][suit] = rated(rate_discard(weights, outlook, suit, prospect, HANDSHAKE), move)
    move = only_if(lowest > HANDSHAKE, discard(suit, lowest, DECK))
    placings[3][suit] = rated(rate_discard(weights, outlook, suit, prospect, lowest), move)
    ratings.best[suit] = max(
        placings[0][suit], placings[1][suit], placings[2][suit], placings[3][suit]
    )


@kernel
def rate_handshake(weights: Weights, outlook: Outlook, prospect: Prospect) -> float:
    """It saves a turn later, and gives up the chance to wait and see."""
    risk = weights.handshake_fear * prospect.handshake_risk
    return weights.tempo + outlook.price - risk - weights.start_fear * prospect.start_risk


@kernel
def rate_number(
    weights: Weights, outlook: Outlook, suit: int, prospect: Prospect, rank: int
) -> float:
    """It saves a turn later, and shuts out every lower card."""
    top, jumped = outlook.top[suit], outlook.hoped[suit] & below(rank)
    gap = outlook.share * numbers_worth(prospect, jumped, outlook.gap_sum[suit])
    on_pile = card_worth(prospect, top) * ((top < rank) & outlook.piles_matter)
    shut_out = weights.gap_fear * gap + weights.pile_gap_fear * on_pile
    shut_out += prospect.handshakes_to_come * prospect.handshake
    hurry = weights.hurry * ((outlook.spare_turns <= 0) & (outlook.length[suit] > 0))
    saved = weights.tempo + outlook.price + hurry
    return saved - shut_out - weights.start_fear * prospect.start_risk


@kernel
def rate_discard(
    weights: Weights, outlook: Outlook, suit: int, prospect: Prospect, rank: int
) -> float:
    rival_fits = has_rank(outlook.rival_fits[suit], rank)
    keep = weights.keep - weights.take_back * (outlook.piles_matter & (not rival_fits))
    loss = keep * larger(prospect.chance, weights.keep_unstarted) * card_worth(prospect, rank)
    return -loss - gift(weights, outlook, suit, rank) * (outlook.piles_matter & rival_fits)


@kernel
def gift(weights: Weights, outlook: Outlook, suit: int, rank: int) -> float:
    """What a card that fits the rival's expedition is worth to it."""
    number, handshake = rank + weights.gift_card, weights.gift_handshake
    factor = larger(weights.gift_unstarted, 1.0 * outlook.rival_multiplier[suit])
    return weights.gift_fear * factor * (handshake if rank == HANDSHAKE else number)


@kernel
def rate_draws(weights: Weights, ratings: Ratings, suit: int, prospect: Prospect) -> None:
    outlook = ratings.outlook
    hoped = numbers_worth(prospect, outlook.hoped[suit], outlook.hoped_sum[suit])
    ratings.unseen_worth[suit] = prospect.chance * hoped
    ratings.top_worth[suit] = card_worth(prospect, outlook.top[suit])
    chance = larger(weights.pile_unstarted * prospect.chance, 1.0 * (outlook.length[suit] > 0))
    ratings.draws[suit] = rated(chance * ratings.top_worth[suit], suit)


@kernel
def next_best(ratings: Ratings, last: int) -> int:
    best = NONE
    for place in range(PLACINGS):
        for suit in range(LANES):
            choice = ratings.placings[place][suit]
            best = max(best, only_if(choice < last, choice))
    return best


@kernel
def best_source(
    table: Table,
    me: Seat,
    rules: Rules,
    weights: Weights,
    ratings: Ratings,
    move: int,
    excluded: int,
) -> int:
    """The best place to draw from after this move. `excluded` has a bit for each to pass over."""
    discards, suit_used, rank_used, _ = parts(move)
    piles = sources(table, me, rules, discards, suit_used) & ~(excluded | 1 << DECK)
    if turns_to_go(table) == 1 or (drags_on(table, rules) and not weights.stalls):
        return DECK
    deck = only_if(not has_rank(excluded, DECK), DECK)
    best = rated(rate_deck(table, rules, weights, ratings, discards), deck)
    still_fits = ratings.outlook.top[suit_used] >= rank_used
    after_my_play = rated(ratings.top_worth[suit_used] * still_fits, suit_used)
    for suit in range(rules.suits):
        draw = ratings.draws[suit]
        best = max(
            best, only_if(has_rank(piles, suit), after_my_play if suit == suit_used else draw)
        )
    return DECK if best == NONE else move_of(best)


@kernel
def rate_deck(
    table: Table, rules: Rules, weights: Weights, ratings: Ratings, discards: bool
) -> float:
    """What a pile's card must beat: the average unseen card, and the turn that a delay gives.

    With an even number of cards left that turn is mine; with an odd number it is the rival's.
    """
    outlook, total = ratings.outlook, 0.0
    for suit in range(rules.suits):
        total += ratings.unseen_worth[suit]
    average = total / (table.cards_left + rules.hand_size) * (outlook.turns > 1)
    my_gain = weights.extra_turn * outlook.price * ((outlook.spare_turns <= 0) & (not discards))
    delay = -weights.rival_turn if table.cards_left & 1 else my_gain
    return weights.deck_worth * average + weights.pile_reluctance - delay
