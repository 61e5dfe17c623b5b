"""The one evaluation behind every style: each decision goes to the part that knows about it."""

from simulator.jit.kernels import kernel
from simulator.jit.primitives import scratch
from simulator.magic_city import moves as m
from simulator.magic_city.state import Rules, Seat, Table
from strategies.magic_city import attacks, deck, goals, playing, spots, texts
from strategies.magic_city.outlook import stage_now
from strategies.magic_city.tables import Stage
from strategies.magic_city.values import ILLEGAL, Choice
from strategies.magic_city.weights import Weights


@kernel
def best_rated(table: Table, me: Seat, rules: Rules, w: Weights, ceiling: int) -> int:
    choice, asked = scratch(Choice), table.decision
    choice.best, choice.ceiling = ILLEGAL, ceiling
    if asked in (m.TO_ACT, m.TO_PLAY):
        playing.choose_play(choice, table, me, rules, w, stage_now(table, rules, w))
    elif asked == m.TO_PICK:
        deck.choose_pick(choice, table, me, w)
    elif asked in (m.TO_PAY, m.TO_DISCARD, m.TO_TRASH):
        deck.choose_loss(choice, table, me, w)
    elif asked >= m.TO_CHOOSE:
        texts.choose_for_text(choice, table, me, rules, w)
    else:
        _choose_other(choice, table, me, rules, w, stage_now(table, rules, w))
    return choice.best


@kernel
def _choose_other(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    asked = table.decision
    if asked == m.TO_BUY:
        deck.choose_purchase(choice, table, me, rules, w, stage)
    elif asked == m.TO_GAIN:
        deck.consider_market(choice, table, me, rules, w, stage, 0.0)
    elif asked == m.TO_TAKE_BACK:
        goals.choose_take_back(choice, table, me, rules, w, stage)
    elif asked == m.TO_COMPLETE:
        goals.choose_completion(choice, table, me, rules, w, stage)
    elif asked == m.TO_SPEND:
        goals.choose_spending(choice, table, rules, stage)
    elif asked == m.TO_SWAP:
        goals.choose_swap(choice, table, rules)
    elif asked in (m.TO_PLACE, m.TO_RECALL, m.TO_MOVE):
        _choose_spot(choice, table, me, rules, w, stage)
    else:
        attacks.choose_target(choice, table, rules, w, stage)


@kernel
def _choose_spot(
    choice: Choice, table: Table, me: Seat, rules: Rules, w: Weights, stage: Stage
) -> None:
    board = scratch(spots.Board)
    spots.read_board(board, table, rules, w, stage)
    if table.decision == m.TO_PLACE:
        spots.consider_placing(choice, board, table, stage, 0)
    elif table.decision == m.TO_RECALL:
        spots.consider_recalling(choice, board, table, w, stage, 0)
    else:
        spots.choose_move(choice, board, table, stage)
