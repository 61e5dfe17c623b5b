"""A user's strategy that knows nothing of bans, and never draws from a discard pile."""

from simulator import lowest_bit
from simulator.lost_cities import DECK, discard, play


def deaf(table, me, rules, rng):
    for suit in range(rules.suits):
        if me.hand.handshakes[suit] and not table.sides[table.to_move].passed[suit]:
            return play(suit, 0, DECK)
    suit = 0
    while not me.hand.ranks[suit]:
        suit += 1
    return discard(suit, lowest_bit(me.hand.ranks[suit]), DECK)
