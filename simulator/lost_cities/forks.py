"""Lost Cities' interventions: a handshake, an expedition's first card, the discard piles."""

from dataclasses import replace

import numpy as np

from simulator.bans import bar
from simulator.forks.fork import Fork, Moment, at_first_move
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from simulator.jit.primitives import count_bits, lowest_bit
from simulator.lost_cities.rules import parts, play
from simulator.lost_cities.state import (
    ALL_RANKS,
    HANDSHAKE,
    HOLD_BACK,
    NEVER_PLAY,
    PILE_DRAWS,
    Rules,
    Seat,
    State,
    Table,
    expedition_score,
    fits_mine,
    has_rank,
    mine,
    playable,
    rank_sum,
)
from simulator.luck import random_below

# Moments are sampled by band of the suit's sum in hand, and by stage of the deal.
SUM_BANDS = 6
STAGES = 4
_PLAY, _WAIT, _NEVER = range(3)

# One moment in so many is forked, by stage (the last comes first) and band, so that common ones
# leave time for rare and noisy ones. The odds suit `default` under the printed rules; they change
# how precise a figure is, never what it measures. Stored runs are extended with the same odds.
_HANDSHAKE_ODDS = np.array(
    [
        [
            [150, 200, 200, 200, 100, 60],
            [200, 200, 150, 80, 25, 20],
            [200, 150, 60, 40, 15, 15],
            [300, 300, 100, 60, 15, 8],
        ],
        [[1, 1, 1, 2, 3, 8], [1, 3, 6, 12, 12, 20], [1, 10, 15, 30, 15, 15], [1, 15, 25, 20, 8, 3]],
        [[1, 1, 1, 1, 1, 3], [1, 1, 1, 4, 5, 6], [1, 1, 4, 6, 4, 2], [1, 1, 2, 2, 1, 1]],
    ]
)
_CLOSE_ODDS = 3
_OPENING_ODDS = np.array(
    [
        [40, 200, 200, 200, 100, 80],
        [60, 300, 250, 200, 50, 50],
        [80, 400, 200, 120, 50, 50],
        [100, 300, 200, 120, 50, 25],
    ]
)


class CardChoice(Moment):
    """A card that could be played now."""

    sum_step: int = 0  # the width of a band
    stage_step: int = 0
    denser: int = 0  # the odds are divided by this
    close_total: int = 0  # of sum and spare turns; close calls, near it, are forked most
    suit: int
    rank: int
    deal: int
    next_suit: int  # to look at before the same move


@kernel
def cell_of(state: State, moment: CardChoice, hand_sum: int) -> tuple[int, int]:
    stage = (state.table.cards_left - 1) // moment.stage_step
    return min(stage, STAGES - 1), min(hand_sum // moment.sum_step, SUM_BANDS - 1)


@kernel
def shortened(odds: int, moment: CardChoice) -> int:
    return -(-odds // max(1, moment.denser))


@kernel
def spare_turns(table: Table, me: Seat, rules: Rules, suit: int) -> int:
    """My turns left if nobody draws a discard, less the numbers held for my other expeditions."""
    spare = (table.cards_left + 1) // 2
    for other in range(rules.suits):
        if other != suit and mine(table).ranks[other]:
            spare -= count_bits((me.hand.ranks[other] & fits_mine(table, me, other)) >> 1)
    return spare


@kernel
def find_handshake(state: State, rules: Rules, moment: CardChoice) -> bool:
    table, me = state.table, state.seats[state.table.to_move]
    for suit in range(moment.next_suit, rules.suits):
        if has_rank(playable(table, me, suit), HANDSHAKE):
            played, held = mine(table).handshakes[suit], rank_sum(me.hand.ranks[suit])
            stage, band = cell_of(state, moment, held)
            odds = shortened(_HANDSHAKE_ODDS[min(played, 2), stage, band], moment)
            total = held + spare_turns(table, me, rules, suit)
            if moment.close_total and abs(total - moment.close_total) < moment.sum_step:
                odds = min(odds, _CLOSE_ODDS)
            if random_below(moment.rng, odds) == 0:
                return mark(state, rules, moment, suit, HANDSHAKE, played + 1, odds)
    moment.next_suit = 0
    return False


@kernel
def find_opening(state: State, rules: Rules, moment: CardChoice) -> bool:
    """The lowest number of an unstarted suit. With a handshake in hand, that would come first."""
    table, me = state.table, state.seats[state.table.to_move]
    for suit in range(moment.next_suit, rules.suits):
        held = me.hand.ranks[suit]
        if held and not has_rank(held, HANDSHAKE) and not mine(table).ranks[suit]:
            stage, band = cell_of(state, moment, rank_sum(held))
            odds = shortened(_OPENING_ODDS[stage, band], moment)
            if random_below(moment.rng, odds) == 0:
                return mark(state, rules, moment, suit, lowest_bit(held), lowest_bit(held), odds)
    moment.next_suit = 0
    return False


@kernel
def mark(
    state: State, rules: Rules, moment: CardChoice, suit: int, rank: int, first_tag: int, odds: int
) -> bool:
    """Fork on this card, and then go on to the next suit."""
    table, tags = state.table, moment.tags
    moment.seat, moment.again = table.to_move, True
    moment.suit, moment.rank, moment.deal, moment.next_suit = suit, rank, table.rounds, suit + 1
    me = state.seats[moment.seat]
    tags[0], tags[1], tags[2] = first_tag, rank_sum(me.hand.ranks[suit]), table.cards_left
    tags[3], tags[4] = moment.planned == play_now(moment), odds
    tags[5] = spare_turns(table, me, rules, suit)
    return True


@kernel
def play_now(moment: CardChoice) -> int:
    """The card, with the draw that the player had planned."""
    return play(moment.suit, moment.rank, parts(moment.planned)[3])


@kernel
def play_wait_or_never(state: State, rules: Rules, moment: CardChoice, arm: int) -> int:
    table, ranks = state.table, 1 << HANDSHAKE if moment.rank == HANDSHAKE else ALL_RANKS
    if arm == _WAIT:
        bar(table, moment.seat, HOLD_BACK + moment.suit, ranks)
    elif arm == _NEVER:
        bar(table, moment.seat, NEVER_PLAY + moment.suit, ranks)
    return play_now(moment) if arm == _PLAY else NO_MOVE


@kernel
def suit_score(state: State, rules: Rules, moment: CardChoice) -> int:
    expeditions = state.table.finished[moment.deal - 1][moment.seat]
    return expedition_score(expeditions, rules, moment.suit)


@kernel
def bar_discard_draws(state: State, rules: Rules, moment: Moment, arm: int) -> int:
    if arm == 1:
        bar(state.table, moment.seat, PILE_DRAWS)
    return NO_MOVE


@kernel
def turns_played(state: State, rules: Rules, moment: Moment) -> int:
    return state.table.turns


_ARMS = ("play", "wait", "never")
_TAGS = ("hand_sum", "cards_left", "chosen", "one_in", "spare_turns")

HANDSHAKES = Fork(
    _ARMS,
    ("handshake", *_TAGS),
    find_handshake,
    play_wait_or_never,
    suit_score,
    moment=CardChoice,
    brief_arms=(_PLAY, _WAIT),
)
OPENINGS = replace(HANDSHAKES, tags=("card", *_TAGS), find=find_opening)
DISCARD_DRAWS = Fork(
    ("free", "barred"),
    (),
    at_first_move,
    bar_discard_draws,
    turns_played,
    rehearsal=bar_discard_draws,
)
