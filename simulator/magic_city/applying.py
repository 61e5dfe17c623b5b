"""What each move does."""

from simulator.jit.kernels import kernel
from simulator.magic_city import cards, challenges, view, workers
from simulator.magic_city import moves as m
from simulator.magic_city.market import acquire
from simulator.magic_city.phases import carry_on, end_turn
from simulator.magic_city.resolving import play_card
from simulator.magic_city.set_up import pick
from simulator.magic_city.state import (
    BY_EFFECTS,
    BY_FREE_CARDS,
    BY_PURCHASES,
    NO_CARD,
    TAKEN,
    Rules,
    State,
    Table,
)


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    table, seat = state.table, state.table.to_move
    kind, first, second = m.parts(move)
    asked, table.decision = table.decision, m.NOTHING
    if kind in (m.RESERVE, m.EFFECT, m.USE):
        play_card(state, rules, kind, first, second)
    elif kind == m.DONE:
        decline(table, rules, asked)
    elif kind == m.PICK:
        pick(state, rules, first)
    elif kind == m.TAKE_BACK:
        cards.take_back(state, rules, seat, first)
    elif kind in (m.PLACE, m.RECALL, m.MOVE):
        shift_worker(table, rules, kind, first, second)
        table.plays_left = 0 if asked == m.TO_ACT else table.plays_left
    elif kind in (m.BUY, m.GAIN) or asked == m.TO_PAY:
        trade(state, rules, kind, first)
    elif kind == m.DISCARD:
        cards.discard_card(state, seat, first)
    elif kind == m.TRASH:
        cards.leave_hand(state, seat, first)
        cards.trash_card(state, rules, seat, first)
    elif kind == m.SWAP:
        challenges.swap(state, first)
    elif kind == m.COMPLETE:
        challenges.complete(state, rules, first)
    elif kind == m.SPEND:
        challenges.spend(state, rules, first)
    elif kind == m.EVICT:
        workers.recall(table, second, first)
    elif kind == m.KNOCK:
        cards.discard_from_reserve(table.players[second], rules, first)
    elif kind == m.TAKE_POINT:
        cards.score(table, first, TAKEN, -1)
        cards.score(table, table.active, TAKEN, 1)
    carry_on(state, rules)


@kernel
def decline(table: Table, rules: Rules, asked: int) -> None:
    if asked == m.TO_TAKE_BACK:
        table.begun = True
    elif asked == m.TO_PLAY:
        table.plays_left = 0
    elif asked == m.TO_COMPLETE:
        end_turn(table, rules)


@kernel
def shift_worker(table: Table, rules: Rules, kind: int, first: int, second: int) -> None:
    if kind != m.PLACE:
        workers.recall(table, table.active, first)
    if kind != m.RECALL:
        workers.place(table, rules, table.active, first if kind == m.PLACE else second)


@kernel
def trade(state: State, rules: Rules, kind: int, choice: int) -> None:
    """Choose a card, pay for it card by card, then take it. A whole hand is paid unasked."""
    table = state.table
    player = table.players[table.active]
    if kind == m.DISCARD:
        cards.discard_card(state, table.active, choice)
        table.owed -= 1
    else:
        table.slot = choice
        table.owed = view.price(player, rules, table.rows) if kind == m.BUY else 0
        player.purchases += kind == m.BUY
        unpaid = BY_FREE_CARDS if table.effect_card == NO_CARD else BY_EFFECTS
        state.taken_by = BY_PURCHASES if kind == m.BUY else unpaid
    if table.owed == player.hand_count:
        cards.discard_hand(state, table.active)
        table.owed = 0
    if table.owed:
        table.decision = m.TO_PAY
    else:
        acquire(state, rules, table.slot)
