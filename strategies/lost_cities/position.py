"""What Lost Cities' players share: sets of ranks, the time left, sure wins, and rated moves."""

import numpy as np

from simulator.jit.kernels import kernel
from simulator.jit.primitives import copy_record, lowest_bit, scratch
from simulator.lost_cities.rules import DECK, MOVE_BITS, discard, parts, play
from simulator.lost_cities.state import (
    HANDSHAKE,
    MAX_RANK,
    Cards,
    Rules,
    Seat,
    Table,
    add_card,
    expedition_score,
    has_rank,
    mine,
    playable,
    theirs,
)

NUMBERS = ~(1 << HANDSHAKE)


@kernel
def lowest_rank(ranks: int) -> int:
    """Returns 0 if there is none."""
    return lowest_bit(ranks) & MAX_RANK


@kernel
def below(rank: int) -> int:
    return (1 << rank) - 1


@kernel
def pile_top(table: Table, suit: int) -> int:
    """As `top_discard`, with no branch."""
    pile = table.discards[suit]
    return pile.ranks[max(0, pile.length - 1)] | (pile.length > 0) - 1


@kernel
def turns_to_go(table: Table) -> int:
    """Both players' turns, this one included, if neither draws from a pile."""
    return max(1, min(table.cards_left, table.last_turn - table.turns))


@kernel
def my_turns(table: Table) -> int:
    return turns_to_go(table) + 1 >> 1


@kernel
def drags_on(table: Table, rules: Rules) -> bool:
    """Whether piles have been drawn from as often as there are cards, or the deal could stall.

    A player who then keeps to the draw pile ends the deal, whatever the rival does.
    """
    cards = rules.suits * (rules.highest_rank - rules.lowest_rank + 1 + rules.handshakes)
    until_stall = table.last_turn - table.turns
    deck_draws = cards - 2 * rules.hand_size - table.cards_left
    pile_draws = rules.max_turns - until_stall - deck_draws
    return pile_draws >= cards or until_stall <= 2 * table.cards_left


# Sure wins: on the game's last turn, the final scores can simply be counted.


@kernel
def ends_game(table: Table, rules: Rules, move: int) -> bool:
    return table.cards_left == 1 and table.rounds == rules.deals and parts(move)[3] == DECK


@kernel
def last_move(table: Table, me: Seat, rules: Rules, planned: int) -> int:
    """The planned move, unless it fails to win and another does."""
    lead = table.scores[table.to_move] - table.scores[1 - table.to_move]
    for suit in range(rules.suits):
        lead += expedition_score(mine(table), rules, suit)
        lead -= expedition_score(theirs(table), rules, suit)
    if lead + _gain(table, rules, planned) > 0:
        return planned
    for suit in range(rules.suits):
        for rank in range(rules.highest_rank + 1):
            move = play(suit, rank, DECK)
            if has_rank(playable(table, me, suit), rank) and lead + _gain(table, rules, move) > 0:
                return move
            if lead > 0 and has_rank(me.hand.ranks[suit], rank):
                return discard(suit, rank, DECK)
    return planned


@kernel
def _gain(table: Table, rules: Rules, move: int) -> int:
    discards, suit, rank, _ = parts(move)
    after = scratch(Cards)
    copy_record(after, mine(table))
    if not discards:
        add_card(after, suit, rank)
    return expedition_score(after, rules, suit) - expedition_score(mine(table), rules, suit)


# A rating and its move are one whole number, so that `max` picks the best with no branch.


NONE = -1  # no move; it stays NONE when rated, below every move
_STEPS = 1024  # to a point
_MOST_STEPS = 2.0**31 - 1


@kernel
def only_if(legal: bool, move: int) -> int:
    return move | legal - 1


@kernel
def rated(rating: float, move: int) -> int:
    """By way of 32 bits, which a processor converts several at a time."""
    steps = -larger(-larger(rating * _STEPS, -_MOST_STEPS), -_MOST_STEPS)
    return int(np.int32(steps)) + (1 << 31) << MOVE_BITS | move


@kernel
def larger(first: float, second: float) -> float:
    """One instruction, where `max` takes several to look out for NaN."""
    return first if first > second else second


@kernel
def move_of(choice: int) -> int:
    return choice & (1 << MOVE_BITS) - 1
