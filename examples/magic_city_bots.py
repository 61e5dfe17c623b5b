"""A Magic City strategy of your own. Try it with:

balance sweep magic-city --strategies examples/magic_city_bots.py:hoarder,default
"""

from simulator import Moves, Stream, random_fraction, scratch
from simulator.magic_city import POLITICS, SCORE, Rules, Seat, Table, card_at, legal_moves, parts
from simulator.magic_city import moves as kinds


def hoarder(table: Table, me: Seat, rules: Rules, rng: Stream) -> int:
    """Collects Politics cards and plays them for their points."""
    legal = scratch(Moves)
    legal_moves(table, me, rules, legal)
    best, most = legal.items[0], -1.0
    for place in range(legal.length):
        value = rating(table, rules, legal.items[place]) + random_fraction(rng) / 2  # breaks ties
        if value > most:
            best, most = legal.items[place], value
    return best


def rating(table: Table, rules: Rules, move: int) -> int:
    kind, first, _ = parts(move)
    if kind in (kinds.PICK, kinds.USE) and rules.designs[first].type == POLITICS:
        return 1 + rules.designs[first].points
    if kind in (kinds.BUY, kinds.GAIN):
        return rules.designs[card_at(table, first)].points
    if kind == kinds.COMPLETE or (kind == kinds.PLACE and first == SCORE):
        return 3
    return 0
