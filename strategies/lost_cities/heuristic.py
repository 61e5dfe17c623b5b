"""`default`: rate each suit's sensible plays and discards in points, then pick the draw."""

from simulator.game import Moves, add_move
from simulator.kernels import kernel
from simulator.lost_cities.cards import HANDSHAKE, MAX_RANK, MAX_SUITS, has_rank
from simulator.lost_cities.moves import DECK, discard, parts, play, sources, with_source
from simulator.lost_cities.state import (
    Rules,
    Seat,
    Table,
    fits_theirs,
    mine,
    multiplier,
    playable,
    theirs,
    top_discard,
)
from simulator.luck import Stream
from simulator.primitives import lowest_bit, scratch
from simulator.records import Array, Record, array
from strategies.lost_cities.clock import drags_on, turns_to_go
from strategies.lost_cities.outlook import NUMBERS, Outlook, card_worth, look_ahead, numbers_worth
from strategies.lost_cities.weights import Weights

NEVER = -1e300
CHOICES_IN_A_SUIT = 4
SHORTLIST = 4


class Choices(Record):
    """Ways to place a card. Their draws are still to be chosen."""

    moves: Array[int] = array(CHOICES_IN_A_SUIT * MAX_SUITS)
    ratings: Array[float] = array(CHOICES_IN_A_SUIT * MAX_SUITS)


@kernel
def heuristic(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Weights) -> int:
    outlook, choices = scratch(Outlook), scratch(Choices)
    look_ahead(table, me, rules, weights, outlook)
    rate_choices(table, me, rules, weights, outlook, choices)
    move = choices.moves[best_choice(rules, choices)]
    return with_source(move, best_source(table, me, rules, weights, outlook, move, 0))


@kernel
def shortlist(table: Table, me: Seat, rules: Rules, weights: Weights, moves: Moves) -> None:
    """Its own move, the next best ways to place a card, and its own with the next best draw."""
    outlook, choices = scratch(Outlook), scratch(Choices)
    look_ahead(table, me, rules, weights, outlook)
    rate_choices(table, me, rules, weights, outlook, choices)
    for _ in range(SHORTLIST):
        best = best_choice(rules, choices)
        if choices.ratings[best] > NEVER:
            move, choices.ratings[best] = choices.moves[best], NEVER
            source = best_source(table, me, rules, weights, outlook, move, 0)
            add_move(moves, with_source(move, source))
    move = moves.items[0]
    taken = parts(move)[3]
    other = best_source(table, me, rules, weights, outlook, move, 1 << taken)
    if other != taken:
        add_move(moves, with_source(move, other))


@kernel
def rate_choices(
    table: Table, me: Seat, rules: Rules, weights: Weights, outlook: Outlook, choices: Choices
) -> None:
    """In each suit: play or discard a handshake, or the lowest number."""
    for suit in range(rules.suits):
        first, hand = CHOICES_IN_A_SUIT * suit, me.hand.ranks[suit]
        allowed = playable(table, me, suit) & outlook.suits[suit].fits
        rank = lowest_bit(outlook.suits[suit].held) & MAX_RANK
        rating = rate_number(table, weights, outlook, suit, rank)
        offer(choices, first, play(suit, rank, DECK), rating, has_rank(allowed & NUMBERS, rank))
        rating = rate_handshake(weights, outlook, suit)
        offer(choices, first + 1, play(suit, HANDSHAKE, DECK), rating, has_rank(allowed, HANDSHAKE))
        cover = weights.cover * gift(table, rules, weights, suit, top_discard(table, suit))
        rank = lowest_bit(hand & NUMBERS) & MAX_RANK
        rating = cover + rate_discard(table, rules, weights, outlook, suit, rank)
        offer(choices, first + 2, discard(suit, rank, DECK), rating, hand > 1)
        rating = cover + rate_discard(table, rules, weights, outlook, suit, HANDSHAKE)
        offer(choices, first + 3, discard(suit, HANDSHAKE, DECK), rating, has_rank(hand, HANDSHAKE))


@kernel
def offer(choices: Choices, place: int, move: int, rating: float, legal: bool) -> None:
    choices.moves[place], choices.ratings[place] = move, rating if legal else NEVER


@kernel
def best_choice(rules: Rules, choices: Choices) -> int:
    best, highest = 0, NEVER
    for place in range(CHOICES_IN_A_SUIT * rules.suits):
        if choices.ratings[place] > highest:
            best, highest = place, choices.ratings[place]
    return best


@kernel
def rate_number(table: Table, weights: Weights, outlook: Outlook, suit: int, rank: int) -> float:
    """It saves a turn later, and shuts out every lower card."""
    prospect, top = outlook.suits[suit], top_discard(table, suit)
    gap = outlook.share * numbers_worth(prospect, prospect.hoped & (1 << rank) - 1)
    on_pile = card_worth(prospect, max(top, 0)) * ((top >= 0) & (top < rank) & (outlook.turns > 1))
    shut_out = weights.gap_fear * gap + weights.pile_gap_fear * on_pile
    shut_out += prospect.handshakes_to_come * prospect.handshake
    hurry = weights.hurry * ((outlook.spare_turns <= 0) & (mine(table).ranks[suit] != 0))
    saved = weights.tempo + outlook.price + hurry
    return saved - shut_out - weights.start_fear * prospect.start_risk


@kernel
def rate_handshake(weights: Weights, outlook: Outlook, suit: int) -> float:
    """It saves a turn later, and gives up the chance to wait and see."""
    prospect = outlook.suits[suit]
    risk = weights.handshake_fear * prospect.handshake_risk
    return weights.tempo + outlook.price - risk - weights.start_fear * prospect.start_risk


@kernel
def rate_discard(
    table: Table, rules: Rules, weights: Weights, outlook: Outlook, suit: int, rank: int
) -> float:
    prospect = outlook.suits[suit]
    loss = max(prospect.chance, weights.keep_unstarted) * card_worth(prospect, rank)
    return -weights.keep * loss - weights.gift_fear * gift(table, rules, weights, suit, rank)


@kernel
def gift(table: Table, rules: Rules, weights: Weights, suit: int, rank: int) -> float:
    """What a card on a pile is worth to the rival, who needs one turn to take it and one to play."""
    usable = (rank >= 0) & has_rank(fits_theirs(table, suit), max(rank, 0))
    usable &= rules.discard_draws & (turns_to_go(table) > 2)
    points = weights.gift_handshake if rank == HANDSHAKE else rank + weights.gift_card
    chance = 1.0 if theirs(table).ranks[suit] else weights.gift_unstarted
    return usable * chance * points * multiplier(rules, theirs(table).handshakes[suit])


@kernel
def best_source(
    table: Table, me: Seat, rules: Rules, weights: Weights, outlook: Outlook, move: int, barred: int
) -> int:
    """The best place to draw from after this move. `barred` has a bit for each one to pass over."""
    discards, suit_used, rank_used, _ = parts(move)
    piles = sources(table, me, rules, discards, suit_used) & ~(barred | 1 << DECK)
    if piles == 0 or (drags_on(table, rules) and not weights.stalls):
        return DECK
    source = DECK
    best = NEVER if barred >> DECK else rate_deck(table, rules, weights, outlook, discards)
    for suit in range(rules.suits):
        prospect, rank = outlook.suits[suit], max(top_discard(table, suit), 0)
        same_suit = suit == suit_used
        started = same_suit | (mine(table).ranks[suit] != 0)
        chance = 1.0 if started else weights.pile_unstarted * prospect.chance
        in_time = (turns_to_go(table) > 1) & ~(same_suit & (rank < rank_used))
        worth = in_time * chance * card_worth(prospect, rank)
        if has_rank(piles, suit) & (worth > best):
            source, best = suit, worth
    return source


@kernel
def rate_deck(
    table: Table, rules: Rules, weights: Weights, outlook: Outlook, discards: bool
) -> float:
    """What a pile's card must beat: the average unseen card, and the turn that a delay gives.

    With an even number of cards left that turn is mine; with an odd number it is the rival's.
    """
    total = 0.0
    for suit in range(rules.suits):
        prospect = outlook.suits[suit]
        total += prospect.chance * numbers_worth(prospect, prospect.hoped)
    average = total / (table.cards_left + rules.hand_size) * (outlook.turns > 1)
    my_gain = weights.extra_turn * outlook.price * ((outlook.spare_turns <= 0) & (not discards))
    delay = -weights.rival_turn if table.cards_left & 1 else my_gain
    return weights.deck_worth * average + weights.pile_reluctance - delay
