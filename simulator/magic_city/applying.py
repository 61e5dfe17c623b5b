"""What each move does."""

from simulator.cards.effect import answer
from simulator.cards.piles import remove
from simulator.jit.kernels import kernel, seldom
from simulator.magic_city import attacks, cards, challenges, view, workers
from simulator.magic_city import moves as m
from simulator.magic_city.market import acquire
from simulator.magic_city.phases import carry_on, end_turn
from simulator.magic_city.resolving import place_worker, play_card
from simulator.magic_city.set_up import pick
from simulator.magic_city.state import (
    BY_EFFECTS,
    BY_FREE_CARDS,
    BY_PURCHASES,
    RESERVED,
    Rules,
    State,
    Table,
)


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    table, seat = state.table, state.table.to_move
    kind, first, second = m.parts(move)
    asked, table.decision, table.other_types = table.decision, m.NOTHING, 0
    if kind in (m.RESERVE, m.EFFECT, m.USE):
        play_card(state, rules, kind, first, second)
    elif kind == m.DONE:
        decline(state, rules, asked)
    elif kind == m.PICK:
        pick(state, rules, first)
    elif kind == m.TAKE_BACK:
        cards.take_back(state, rules, seat, first)
    elif kind in (m.PLACE, m.RECALL, m.MOVE):
        shift_worker(table, rules, kind, first, second)
        table.plays_left -= rules.plays_per_round if asked == m.TO_ACT else 0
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
    elif kind in (m.EVICT, m.KNOCK, m.TAKE_POINT, m.STEAL):
        attacks.aim(state, rules, move)
    else:
        answer_a_text(state, rules, kind, first, second)
    carry_on(state, rules)


@seldom
def answer_a_text(state: State, rules: Rules, kind: int, choice: int, second: int) -> None:
    table, seat = state.table, state.table.to_move
    if kind == m.CHOOSE:
        answer(table.effect, choice)
    elif kind == m.REACT:
        attacks.react(state, rules, choice, second == 1)
    elif kind == m.RETURN:
        remove(table.players[seat].discards, choice)
        cards.enter_hand(state, seat, choice)
    elif kind == m.PUT_BACK:
        cards.put_on_deck(state, seat, choice)
    elif kind == m.STOW:
        cards.leave_hand(state, seat, choice)
        cards.enter_reserve(table.players[seat], rules, choice)
        state.usage[choice][RESERVED] += 1
    else:
        cards.keep(state, seat, choice)
        table.owed -= 1
        if table.owed:
            table.decision = m.TO_KEEP
        else:
            cards.discard_the_rest(state, seat)


@kernel
def decline(state: State, rules: Rules, asked: int) -> None:
    table = state.table
    if asked == m.TO_TAKE_BACK:
        table.begun = True
    elif asked == m.TO_PLAY:
        table.plays_left = 0
    elif asked == m.TO_COMPLETE:
        end_turn(table, rules)
    elif asked == m.TO_BUY:
        table.effect.done = 0
    else:
        attacks.strike(state, rules, table.pending)


@kernel
def shift_worker(table: Table, rules: Rules, kind: int, first: int, second: int) -> None:
    if kind == m.PLACE:
        place_worker(table, rules, table.to_move, first)
        return
    workers.recall(table, table.to_move, first)
    if kind == m.MOVE:
        workers.place(table, rules, table.to_move, second)


@seldom
def trade(state: State, rules: Rules, kind: int, choice: int) -> None:
    """Choose a card, pay for it card by card, then take it. A whole hand is paid unasked."""
    table, seat = state.table, state.table.to_move
    player = table.players[seat]
    if kind == m.DISCARD:
        cards.discard_card(state, seat, choice)
        table.owed -= 1
    else:
        table.slot = choice
        table.owed = view.price(table, rules, table.rows) if kind == m.BUY else 0
        player.purchases += kind == m.BUY
        unpaid = BY_EFFECTS if table.effect.running else BY_FREE_CARDS
        state.taken_by = BY_PURCHASES if kind == m.BUY else unpaid
    if table.owed == player.hand_count:
        cards.discard_hand(state, seat)
        table.owed = 0
    if table.owed:
        table.decision = m.TO_PAY
    else:
        acquire(state, rules, table.slot, kind != m.GAIN)
