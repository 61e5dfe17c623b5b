"""Playing a card, and resolving its effect in order, as far as it can."""

from simulator.bans import barred
from simulator.cards.piles import pop, push
from simulator.game import OVER
from simulator.jit.kernels import kernel
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view, workers
from simulator.magic_city.cards import draw_cards, enter_reserve, leave_hand, score, trash_card
from simulator.magic_city.challenges import any_open
from simulator.magic_city.letters import EVENT, HIRELING, letter
from simulator.magic_city.market import advance_market, delay
from simulator.magic_city.state import Rules, State, Step, Table

_NOT_BEGUN = -1


@kernel
def play_card(state: State, rules: Rules, kind: int, card: int, spot: int) -> None:
    """To the reserve, or to the table for exactly one use."""
    table, seat, design = state.table, state.table.active, rules.designs[card]
    player = table.players[seat]
    table.plays_left -= 1
    leave_hand(state, seat, card)
    if kind == m.RESERVE:
        state.usage[card][s.RESERVED] += 1
        enter_reserve(player, rules, card)
        return
    push(player.played, card)
    player.played_letters += letter(design.type)
    state.usage[card][s.USED_EFFECT if kind == m.EFFECT else s.USED_PLAIN] += 1
    if kind == m.EFFECT:
        table.effect_card, table.effect_step, table.units_left = card, 0, _NOT_BEGUN
        table.effect_trashed = False
    elif design.type == HIRELING:
        workers.place(table, rules, seat, spot)
    elif design.type == EVENT:
        workers.recall(table, seat, spot)
    else:
        score(table, seat, s.FROM_POLITICS, design.points)


@kernel
def resolve_effect(state: State, rules: Rules) -> None:
    """Go on with the effect until it is done, needs a decision, or has drawn the Election."""
    table = state.table
    design = rules.designs[table.effect_card]
    while table.effect_step < design.step_count:
        step = design.steps[table.effect_step]
        if table.units_left == _NOT_BEGUN:
            table.units_left = _begin_step(state, rules, step)
        while table.units_left > 0 and table.to_move != OVER:
            table.units_left -= 1
            table.decision = _next_unit(state, rules, step)
            if table.decision != m.NOTHING:
                return
        if table.to_move == OVER:
            break
        table.effect_step, table.units_left = table.effect_step + 1, _NOT_BEGUN
    table.effect_card = s.NO_CARD


@kernel
def _begin_step(state: State, rules: Rules, step: Step) -> int:
    """Do a step that needs no choice. Of any other, return the units to go through one by one."""
    table, seat = state.table, state.table.active
    player = table.players[seat]
    if step.verb == verb.SCORE:
        score(table, seat, s.FROM_EFFECTS, step.amount * view.things_counted(player, step.counted))
    elif step.verb == verb.DRAW:
        draw_cards(state, seat, step.amount)
    elif step.verb == verb.PLAY:
        table.plays_left += step.amount
    elif step.verb == verb.DISCOUNT:
        player.discount += step.amount
    elif step.verb == verb.HIRE:
        workers.hire(player, rules, step.amount)
    elif step.verb == verb.GAIN:
        table.rows = step.amount
        return 1
    elif not (is_attack(step.verb) and barred(table, s.ATTACK_BAN)):
        return step.amount * (rules.players - 1 if step.verb == verb.DISCARD else 1)
    return 0


@kernel
def is_attack(step_verb: int) -> bool:
    return verb.EVICT <= step_verb <= verb.TAKE


@kernel
def _next_unit(state: State, rules: Rules, step: Step) -> int:
    """The decision that one unit of a step needs; NOTHING if it needs none or comes to nothing."""
    table, me = state.table, state.seats[state.table.active]
    player = table.players[table.active]
    if step.verb == verb.DISCARD:
        return _ask_victim(table, rules, step.amount)
    if is_attack(step.verb):
        return _ask_for_target(table, rules, step.verb)
    if step.verb == verb.TRASH and me.hand.length:
        return m.TO_TRASH
    if step.verb == verb.GAIN and table.market[0] != s.NO_CARD:
        return m.TO_GAIN
    if step.verb == verb.PLACE and view.placeable(table):
        return m.TO_PLACE
    if step.verb == verb.RECALL and player.held:
        return m.TO_RECALL
    if step.verb == verb.MOVE and view.can_move(table, player):
        return m.TO_MOVE
    if step.verb == verb.SWAP and any_open(table, rules):
        return m.TO_SWAP
    if step.verb == verb.ADVANCE:
        advance_market(state, rules)
    if step.verb == verb.DELAY and delay(state) and not table.effect_trashed:
        trash_card(state, rules, table.active, pop(player.played))
        table.effect_trashed = True
    return m.NOTHING


@kernel
def _ask_victim(table: Table, rules: Rules, amount: int) -> int:
    """Clockwise, each opponent discards all that it must before the next one starts."""
    victim = view.next_seat(rules, table.active, rules.players - 1 - table.units_left // amount)
    if not view.can_attack(table, rules, victim) or table.players[victim].hand_count == 0:
        return m.NOTHING
    table.to_move = victim
    return m.TO_DISCARD


@kernel
def _ask_for_target(table: Table, rules: Rules, attack: int) -> int:
    for seat in range(rules.players):
        if view.can_attack(table, rules, seat):
            if attack == verb.EVICT and table.players[seat].held:
                return m.TO_EVICT
            if attack == verb.KNOCK and table.players[seat].reserve.length:
                return m.TO_KNOCK
            if attack == verb.TAKE and table.scores[seat] > 0:
                return m.TO_TAKE_POINT
    return m.NOTHING
