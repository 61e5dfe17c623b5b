"""A Lost Cities player whose moves depend on every name of `simulator.lost_cities`."""

from simulator import Moves, Record, Stream, scratch
from simulator.lost_cities import (
    DECK,
    HANDSHAKE,
    Rules,
    Seat,
    Table,
    card_count,
    discard,
    drawable,
    expedition_score,
    fits_mine,
    fits_theirs,
    has_rank,
    is_legal,
    legal_moves,
    mine,
    multiplier,
    play,
    playable,
    rank_sum,
    theirs,
    top_discard,
    unseen,
)  # fmt: skip


class Weights(Record):
    boldness: int = 3


def explorer(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Weights):
    """Stirs all that it sees into one number, and moves by that."""
    seen = table.cards_left + table.turns + table.rounds + table.scores[table.to_move]
    seen += drawable(table, me, rules) + rules.hand_size + weights.boldness
    for suit in range(rules.suits):
        seen += me.hand.handshakes[suit] + rank_sum(me.hand.ranks[suit]) + top_discard(table, suit)
        seen += card_count(theirs(table), suit) + expedition_score(mine(table), rules, suit)
        seen += multiplier(rules, mine(table).handshakes[suit]) + unseen(table, me, suit)
        seen += fits_mine(table, me, suit) % 7 + fits_theirs(table, suit) % 11
    suit = seen % rules.suits
    if has_rank(playable(table, me, suit), HANDSHAKE):
        return play(suit, HANDSHAKE, DECK)
    if is_legal(table, me, rules, discard(suit, 2, DECK)):
        return discard(suit, 2, DECK)
    moves = scratch(Moves)
    legal_moves(table, me, rules, moves)
    return moves.items[seen % moves.length]
