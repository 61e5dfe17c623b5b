"""The move that every style makes, and those that `search` may try in its place."""

from simulator.game import Moves, add_move
from simulator.jit.kernels import kernel
from simulator.luck import Stream
from simulator.magic_city import moves as m
from simulator.magic_city.state import Rules, Seat, Table
from strategies.magic_city import endgame
from strategies.magic_city.bidding import best_bid
from strategies.magic_city.bids import NO_CEILING, POINT, move_in
from strategies.magic_city.weights import Weights

_SHORTLIST = 3
_DOUBT = 3 * POINT  # a move that is rated further below the best is not worth a search
_ROUTINE = (m.TO_PAY, m.TO_DISCARD, m.TO_SWAP, m.TO_SPEND, m.TO_TAKE_POINT, m.TO_KNOCK)


@kernel
def decide(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Weights) -> int:
    move = move_in(best_bid(table, me, rules, weights, NO_CEILING))
    if weights.endgame and not weights.abstains and endgame.may_turn_the_game(table, me, rules):
        return endgame.rescued(table, me, rules, weights, move)
    return move


@kernel
def shortlist(table: Table, me: Seat, rules: Rules, weights: Weights, moves: Moves) -> None:
    """Its own move first, then the next best that are near it in value."""
    bid = best_bid(table, me, rules, weights, NO_CEILING)
    floor = bid - _DOUBT
    for _ in range(1 if table.decision in _ROUTINE else _SHORTLIST):
        if bid > floor and not _is_listed(moves, move_in(bid)):
            add_move(moves, move_in(bid))
            bid = best_bid(table, me, rules, weights, bid)


@kernel
def _is_listed(moves: Moves, move: int) -> bool:
    found = False
    for place in range(moves.length):
        found |= moves.items[place] == move
    return found
