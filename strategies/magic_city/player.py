"""The one evaluation behind every style: each decision goes to the part that knows about it."""

import math

from simulator.game import NO_MOVE, Moves, add_move
from simulator.kernels import kernel
from simulator.luck import Stream
from simulator.magic_city import moves as m
from simulator.magic_city.state import Rules, Seat, Table
from simulator.primitives import scratch
from strategies.magic_city import attacks, deck, goals, playing, spots
from strategies.magic_city.outlook import Choice, Outlook, look_ahead
from strategies.magic_city.weights import Weights

SHORTLIST = 3
DOUBT = 2.0  # a move that is rated this many points below the best is not worth a search
_ROUTINE = (m.TO_PAY, m.TO_DISCARD, m.TO_SWAP, m.TO_SPEND, m.TO_TAKE_POINT, m.TO_KNOCK)


@kernel
def decide(table: Table, me: Seat, rules: Rules, rng: Stream, weights: Weights) -> int:
    choice = scratch(Choice)
    _choose(choice, table, me, rules, weights, math.inf)
    return choice.move


@kernel
def shortlist(table: Table, me: Seat, rules: Rules, weights: Weights, moves: Moves) -> None:
    """Its own move first, then the next best that are near it in value."""
    choice = scratch(Choice)
    _choose(choice, table, me, rules, weights, math.inf)
    add_move(moves, choice.move)
    floor = choice.value - DOUBT
    while moves.length < SHORTLIST and table.decision not in _ROUTINE:
        _choose(choice, table, me, rules, weights, choice.value)
        if not choice.value > floor:
            return
        add_move(moves, choice.move)


@kernel
def _choose(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, ceiling: float
) -> None:
    choice.move, choice.value, choice.ceiling = NO_MOVE, -math.inf, ceiling
    asked, look = table.decision, scratch(Outlook)
    if asked in (m.TO_PAY, m.TO_DISCARD, m.TO_TRASH):
        deck.choose_loss(choice, table, me, w)
        return
    look_ahead(look, table, me, rules, w)
    if asked in (m.TO_ACT, m.TO_PLAY):
        playing.choose_play(choice, table, me, rules, w, look)
    elif asked in (m.TO_PICK, m.TO_BUY, m.TO_GAIN):
        _choose_card(choice, table, me, rules, w, look)
    elif asked in (m.TO_PLACE, m.TO_RECALL, m.TO_MOVE):
        _choose_spot(choice, table, me, rules, w, look)
    elif asked == m.TO_TAKE_BACK:
        goals.choose_take_back(choice, table, me, rules, w, look, scratch(goals.Goal))
    elif asked == m.TO_COMPLETE:
        goals.choose_completion(choice, table, me, rules, w, look)
    elif asked == m.TO_SPEND:
        goals.choose_spending(choice, table, rules, w, look)
    elif asked == m.TO_SWAP:
        goals.choose_swap(choice, table, me, rules)
    else:
        attacks.choose_target(choice, table, rules, w, look)


@kernel
def _choose_card(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> None:
    fit = scratch(deck.Fit)
    deck.find_fit(fit, table, me, w, look)
    if table.decision == m.TO_PICK:
        deck.choose_pick(choice, me, w, fit)
    else:
        deck.choose_from_market(choice, table, me, rules, w, look, fit)


@kernel
def _choose_spot(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, look: Outlook
) -> None:
    board = scratch(spots.Board)
    spots.rate_my_spots(board, table, me, rules, w, look)
    if table.decision == m.TO_PLACE:
        spots.consider_placing(choice, board, table, me, 0.0)
    elif table.decision == m.TO_RECALL:
        spots.consider_recalling(choice, board, table, me, w, 0.0)
    else:
        spots.choose_move(choice, board, table, me)
