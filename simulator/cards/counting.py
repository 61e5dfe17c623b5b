"""Counts and amounts, and what some steps would come to, all from one seat's view."""

from typing import Any

import numpy as np

from simulator.cards import vocabulary as v
from simulator.cards.sides import HIGHEST_WINS, Sides
from simulator.cards.steps import AFFORD, CHOOSE, END, JUMP, MAX_STEPS, TEST, Step, Texts
from simulator.jit.kernels import Kernel, kernel, seldom
from simulator.jit.primitives import scratch
from simulator.jit.records import Array, Record, array

TO_THE_END = 1 << 30


class Preview(Record):
    """The units of each verb that some steps are likely to bring."""

    verbs: int  # a bit for each
    yours: Array[float] = array(v.MAX_VERBS, dtype=np.float32)
    theirs: Array[float] = array(v.MAX_VERBS, dtype=np.float32)


class _Chances(Record):
    of: Array[float] = array(MAX_STEPS + 1)  # reaching each step


@kernel
def count_nothing(table: Any, me: Any, rules: Any, seat: int, count: int, card_type: int) -> int:
    return 0


@kernel
def option_steps(texts: Texts, choice: int, option: int) -> tuple[int, int]:
    """The first step of an option, and the one after its last."""
    for _ in range(option):
        choice = texts.steps[choice].jump
    return choice + 1, texts.steps[choice].jump


def counting(own_count: Kernel, sides: Sides = HIGHEST_WINS) -> tuple[Kernel, Kernel]:
    """`count` and `amount`, each (table, me, rules, seat, step)."""
    stands = sides.stands

    @kernel
    def count(table: Any, me: Any, rules: Any, seat: int, step: Step) -> Any:
        if step.counted >= 0:
            return own_count(table, me, rules, seat, step.counted, step.counted_type)
        if step.counted == v.POINTS:
            return table.scores[seat]
        if step.counted == v.DID:
            return int(table.effect.did)
        if step.counted == v.THAT_MANY:
            return table.effect.done
        return stands(table, rules, seat, step.counted)

    @kernel
    def amount(table: Any, me: Any, rules: Any, seat: int, step: Step) -> Any:
        if step.counted == v.FLAT:
            return step.amount
        things = max(0, count(table, me, rules, seat, step))
        return min(step.amount * (things if step.every == 1 else things // step.every), step.most)

    return count, amount


def previewer(own_count: Kernel = count_nothing) -> Kernel:
    """(table, me, rules, start, preview[, stop]): adds what those steps would do for the seat to
    move, by the counts as they stand. Each option of a choice is taken to be as likely, and
    others to have as many things as that seat."""
    count, amount = counting(own_count)

    @kernel
    def chance_to_pass(table: Any, me: Any, rules: Any, at: int) -> float:
        step, seat = rules.texts.steps[at], table.to_move
        if step.counted in (v.DIE, v.DID):
            return 1.0 if step.counted == v.DID else 1 - (step.amount - 1) / v.DIE_SIDES
        found = count(table, me, rules, seat, step)
        if step.verb == AFFORD:
            return (
                1.0 if found >= amount(table, me, rules, seat, rules.texts.steps[at + 2]) else 0.0
            )
        return 1.0 if step.amount <= found <= step.most else 0.0

    @seldom
    def preview(
        table: Any, me: Any, rules: Any, start: int, found: Preview, stop: int = TO_THE_END
    ) -> None:
        chances = scratch(_Chances).of
        chances[0] = 1.0
        for at in range(start, stop):
            step, here = rules.texts.steps[at], chances[at - start]
            if step.verb == END:
                return
            if step.verb == CHOOSE:
                for option in range(step.amount):
                    chances[option_steps(rules.texts, at, option)[0] - start] += here / step.amount
                continue
            goes_on = 0.0 if step.verb == JUMP else 1.0
            if step.verb in (TEST, AFFORD):
                goes_on = chance_to_pass(table, me, rules, at)
            chances[at + 1 - start] += here * goes_on
            if goes_on < 1:
                chances[step.jump - start] += here * (1 - goes_on)
            if step.verb >= 0 and here > 0:
                is_known = step.counted != v.THAT_MANY
                units = amount(table, me, rules, table.to_move, step) if is_known else 1
                _add(found, step, here * (min(units, 2) if step.optional else units))

    return preview


@kernel
def _add(found: Preview, step: Step, units: float) -> None:
    found.verbs |= 1 << step.verb
    if step.who in (v.YOU, v.EVERY_PLAYER):
        found.yours[step.verb] += units
    if step.who != v.YOU:
        found.theirs[step.verb] += units
