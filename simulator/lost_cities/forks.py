"""Lost Cities' interventions: a handshake, an expedition's first card, the discard piles."""

import numpy as np

from simulator.forks.fork import Fork, Moment
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from simulator.jit.primitives import lowest_bit
from simulator.lost_cities.cards import ALL_RANKS, HANDSHAKE, has_rank, rank_sum
from simulator.lost_cities.moves import parts, play
from simulator.lost_cities.state import Rules, State, expedition_score, mine, playable
from simulator.luck import random_below

# A map has a cell for each band of the suit's sum in hand and each stage of the deal.
SUM_BANDS = 6
STAGES = 4
SUM_STEP, STAGE_STEP = range(2)  # a case's settings: the width of a band, and of a stage
_SUIT, _RANK, _DEAL, _NEXT_SUIT = range(4)  # a moment's notes
_PLAY, _WAIT, _NEVER = range(3)

# One moment in so many is forked, by stage (the last comes first) and band, so that common cells
# leave time for rare and noisy ones. The odds suit `default` under the printed rules; they change
# how precise a cell is, never what it measures.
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
_OPENING_ODDS = np.array(
    [
        [40, 200, 200, 200, 100, 80],
        [60, 300, 250, 200, 50, 50],
        [80, 400, 200, 120, 50, 50],
        [100, 300, 200, 120, 50, 25],
    ]
)


@kernel
def cell_of(state: State, moment: Moment, hand_sum: int) -> tuple[int, int]:
    stage = (state.table.cards_left - 1) // moment.settings[STAGE_STEP]
    return min(stage, STAGES - 1), min(hand_sum // moment.settings[SUM_STEP], SUM_BANDS - 1)


@kernel
def find_handshake(state: State, rules: Rules, moment: Moment) -> bool:
    table, me = state.table, state.seats[state.table.to_move]
    for suit in range(moment.notes[_NEXT_SUIT], rules.suits):
        if has_rank(playable(table, me, suit), HANDSHAKE):
            played = mine(table).handshakes[suit]
            stage, band = cell_of(state, moment, rank_sum(me.hand.ranks[suit]))
            odds = _HANDSHAKE_ODDS[min(played, 2), stage, band]
            if random_below(moment.rng, odds) == 0:
                return mark(state, moment, suit, HANDSHAKE, played + 1, odds)
    moment.notes[_NEXT_SUIT] = 0
    return False


@kernel
def find_opening(state: State, rules: Rules, moment: Moment) -> bool:
    """The lowest number of an unstarted suit. With a handshake in hand, that would come first."""
    table, me = state.table, state.seats[state.table.to_move]
    for suit in range(moment.notes[_NEXT_SUIT], rules.suits):
        held = me.hand.ranks[suit]
        if held and not has_rank(held, HANDSHAKE) and not mine(table).ranks[suit]:
            stage, band = cell_of(state, moment, rank_sum(held))
            odds = _OPENING_ODDS[stage, band]
            if random_below(moment.rng, odds) == 0:
                return mark(state, moment, suit, lowest_bit(held), lowest_bit(held), odds)
    moment.notes[_NEXT_SUIT] = 0
    return False


@kernel
def mark(state: State, moment: Moment, suit: int, rank: int, first_tag: int, odds: int) -> bool:
    """Fork on this card, and then go on to the next suit."""
    table, tags, notes = state.table, moment.tags, moment.notes
    moment.seat, moment.again = table.to_move, True
    notes[_SUIT], notes[_RANK], notes[_DEAL], notes[_NEXT_SUIT] = suit, rank, table.rounds, suit + 1
    hand_sum = rank_sum(state.seats[moment.seat].hand.ranks[suit])
    tags[0], tags[1], tags[2] = first_tag, hand_sum, table.cards_left
    tags[3], tags[4] = moment.planned == play_now(moment), odds
    return True


@kernel
def play_now(moment: Moment) -> int:
    """The card, with the draw that the player had planned."""
    return play(moment.notes[_SUIT], moment.notes[_RANK], parts(moment.planned)[3])


@kernel
def play_wait_or_never(state: State, rules: Rules, moment: Moment, arm: int) -> int:
    me, suit = state.seats[moment.seat], moment.notes[_SUIT]
    ranks = 1 << HANDSHAKE if moment.notes[_RANK] == HANDSHAKE else ALL_RANKS
    if arm == _WAIT:
        me.paused[suit] = ranks
    elif arm == _NEVER:
        me.banned[suit] = ranks
    return play_now(moment) if arm == _PLAY else NO_MOVE


@kernel
def suit_score(state: State, rules: Rules, moment: Moment) -> int:
    expeditions = state.table.finished[moment.notes[_DEAL] - 1][moment.seat]
    return expedition_score(expeditions, rules, moment.notes[_SUIT])


@kernel
def find_start(state: State, rules: Rules, moment: Moment) -> bool:
    moment.seat, moment.last = random_below(moment.rng, 2), True
    return True


@kernel
def bar_discard_draws(state: State, rules: Rules, moment: Moment, arm: int) -> int:
    state.seats[moment.seat].draw_pile_only = arm == 1
    return NO_MOVE


@kernel
def turns_played(state: State, rules: Rules, moment: Moment) -> int:
    return state.table.turns


_ARMS = ("play", "wait", "never")
_TAGS = ("hand_sum", "cards_left", "chosen", "one_in")

HANDSHAKES = Fork(_ARMS, ("handshake", *_TAGS), find_handshake, play_wait_or_never, suit_score)
OPENINGS = Fork(_ARMS, ("card", *_TAGS), find_opening, play_wait_or_never, suit_score)
DISCARD_DRAWS = Fork(("free", "barred"), (), find_start, bar_discard_draws, turns_played)
