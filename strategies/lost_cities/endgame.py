"""Sure wins: on the game's last turn, the final scores can simply be counted."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import copy_record, scratch
from simulator.lost_cities.rules import DECK, discard, parts, play
from simulator.lost_cities.state import (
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
