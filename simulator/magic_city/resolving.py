"""Playing a card, and resolving its effect in order, as far as it can."""

import numpy as np

from simulator.bans import barred
from simulator.cards.piles import push
from simulator.game import OVER
from simulator.jit.kernels import kernel
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import workers
from simulator.magic_city.cards import enter_reserve, leave_hand, score
from simulator.magic_city.effects import ATTACKS, EACH_OPPONENT, ONCE, VERB_TABLE
from simulator.magic_city.letters import EVENT, HIRELING, letter
from simulator.magic_city.state import Rules, State, Step, Table
from simulator.magic_city.verbs import carry_out

_NOT_BEGUN = -1
_RUNS = np.array([VERB_TABLE[code].runs for code in sorted(VERB_TABLE)])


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
            table.units_left = _units(table, rules, step)
        while table.units_left > 0 and table.to_move != OVER:
            table.units_left -= 1
            table.decision = carry_out(state, rules, step)
            if table.decision != m.NOTHING:
                return
        if table.to_move == OVER:
            break
        table.effect_step, table.units_left = table.effect_step + 1, _NOT_BEGUN
    table.effect_card = s.NO_CARD


@kernel
def _units(table: Table, rules: Rules, step: Step) -> int:
    """How often the step's verb is carried out."""
    if ATTACKS >> step.verb & 1 and barred(table, s.ATTACK_BAN):
        return 0
    if _RUNS[step.verb] == ONCE:
        return 1
    return step.amount * (rules.players - 1 if _RUNS[step.verb] == EACH_OPPONENT else 1)
