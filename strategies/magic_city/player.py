"""The move that every style makes, and those that `search` may try in its place."""

from simulator.game import Moves, add_move, has_move
from simulator.jit.kernels import kernel
from simulator.luck import Stream
from simulator.magic_city import moves as m
from simulator.magic_city.state import Rules, Seat, Table
from strategies.magic_city import endgame
from strategies.magic_city.evaluation import best_rated
from strategies.magic_city.values import NO_CEILING, POINT, move_in
from strategies.magic_city.weights import Weights

_SHORTLIST = 3
_DOUBT = 3 * POINT  # a move that is rated further below the best is not worth a search
_ROUTINE = (m.TO_PAY, m.TO_DISCARD, m.TO_SWAP, m.TO_SPEND, m.TO_TAKE_POINT, m.TO_KNOCK)


@kernel
def decide(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Weights) -> int:
    move = move_in(best_rated(table, me, rules, weights, NO_CEILING))
    if weights.endgame and not weights.abstains and endgame.may_turn_the_game(table, me, rules):
        return endgame.search_turn(table, me, rules, weights, move)
    return move


@kernel
def shortlist(table: Table, me: Seat, rules: Rules, weights: Weights, moves: Moves) -> None:
    """Its own move first, then the next best that are near it in value."""
    rated = best_rated(table, me, rules, weights, NO_CEILING)
    floor = rated - _DOUBT
    for _ in range(1 if table.decision in _ROUTINE else _SHORTLIST):
        if rated > floor and not has_move(moves, move_in(rated)):
            add_move(moves, move_in(rated))
            rated = best_rated(table, me, rules, weights, rated)
