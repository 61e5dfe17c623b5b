"""Your own players. An experiment names one as "my_bots.py:hoarder".

A player gets what all can see (`table`), what only it can see (`me`), the `rules` and its own
luck (`rng`), and returns a legal move. Check yours with `balance validate my_bots.py`.
"""

from simulator import Moves, Stream, random_fraction, scratch
from simulator.magic_city import Rules, Seat, Table, legal_moves, moves, parts


def hoarder(table: Table, me: Seat, rules: Rules, rng: Stream) -> int:
    """Fills its reserve and completes every challenge that it can."""
    legal = scratch(Moves)
    legal_moves(table, me, rules, legal)
    best_move, best_liking = legal.items[0], -100.0
    for place in range(legal.length):
        move = legal.items[place]
        liking = liking_for(move) + random_fraction(rng)  # luck settles a tie
        if liking > best_liking:
            best_move, best_liking = move, liking
    return best_move


def liking_for(move: int) -> int:
    kind, _, _ = parts(move)
    if kind == moves.COMPLETE:
        return 3
    if kind == moves.RESERVE:
        return 2
    if kind == moves.USE:
        return 1
    if kind == moves.TAKE_BACK or kind == moves.RECALL:
        return -1
    return 0
