"""Attacks: what they would achieve, and whom to hit."""

from simulator.kernels import kernel
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import Rules, Table
from simulator.primitives import lowest_bit, scratch
from strategies.magic_city.outlook import Choice, Outlook, consider
from strategies.magic_city.spots import Board, rate_spots
from strategies.magic_city.weights import Weights

_THREAT = 0.1  # for each point that a target has: of equal blows, the leader gets it


@kernel
def choose_target(choice: Choice, table: Table, rules: Rules, w: Weights, look: Outlook) -> None:
    for seat in range(rules.players):
        if not view.can_attack(table, rules, seat):
            continue
        threat = _THREAT * table.scores[seat]
        if table.decision == m.TO_EVICT:
            _consider_evicting(choice, table, rules, w, look, seat, threat)
        elif table.decision == m.TO_KNOCK:
            _consider_knocking(choice, table, rules, w, look, seat, threat)
        elif table.scores[seat] > 0:
            consider(choice, move_of(m.TAKE_POINT, seat), threat)


@kernel
def _consider_evicting(
    choice: Choice, table: Table, rules: Rules, w: Weights, look: Outlook, seat: int, threat: float
) -> None:
    board, held = scratch(Board), table.players[seat].held
    rate_spots(board, table.players[seat], rules, w, look)
    while held:
        spot = lowest_bit(held)
        held &= held - 1
        consider(choice, move_of(m.EVICT, spot, seat), board.values[spot] + threat)


@kernel
def _consider_knocking(
    choice: Choice, table: Table, rules: Rules, w: Weights, look: Outlook, seat: int, threat: float
) -> None:
    """Knock out a card that works in the reserve, or else one that will weaken their deck."""
    reserve = table.players[seat].reserve
    for place in range(reserve.length):
        card = reserve.cards[place]
        value = w.ratings[card].lasting * look.left + rules.designs[card].any_letter
        value -= w.thinning * w.ratings[card].worth * look.uses
        consider(choice, move_of(m.KNOCK, card, seat), value + threat)


@kernel
def best_eviction(table: Table, rules: Rules, w: Weights, look: Outlook, seat: int) -> float:
    """The value to a rival of the best place that it holds."""
    board, held, best = scratch(Board), table.players[seat].held, 0.0
    rate_spots(board, table.players[seat], rules, w, look)
    while held:
        best = max(best, board.values[lowest_bit(held)])
        held &= held - 1
    return best
