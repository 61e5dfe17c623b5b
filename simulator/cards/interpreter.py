"""The one interpreter of card texts, made for a game from its verbs' functions and its counts.

The game's rules have `players` and `texts`. Its table has an `effect`, and its
state a stream called `dice`. A text is begun or queued with the kernels of `steps.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from simulator.cards import steps as e
from simulator.cards import vocabulary as v
from simulator.cards.steps import (
    AFFORD,
    CHOOSE,
    DONE,
    END,
    FELL_SHORT,
    JUMP,
    MAX_STEPS,
    TEST,
    Effect,
    Step,
    Texts,
)
from simulator.cards.vocabulary import UP_TO, Vocabulary
from simulator.game import OVER
from simulator.jit.kernels import Kernel, cold, kernel
from simulator.jit.primitives import count_bits, either, lowest_bit, nth_bit, scratch
from simulator.jit.records import Array, Record, array
from simulator.luck import random_below

# Who is against whom, and who is winning, by a game's way to win.


@dataclass(frozen=True)
class Sides:
    seats: Kernel
    """(table, rules, seat, who): a bit for each that is meant, counted clockwise from the seat."""
    stands: Kernel
    """(table, rules, seat, count): 1 if it is BEHIND, AHEAD or LAST, and else 0."""


@kernel
def _own_seat(table: Any, rules: Any, seat: int) -> int:
    return seat


def sides(team: Kernel | None = None, direction: int = 1) -> Sides:
    """`team` is (table, rules, seat), and `direction` is what a point is worth."""
    team_of = team or _own_seat

    @kernel
    def merit(table: Any, rules: Any, seat: int) -> Any:
        team, points = team_of(table, rules, seat), 0
        for other in range(rules.players):
            if team_of(table, rules, other) == team:
                points += table.scores[other]
        return direction * points

    @cold
    def stands(table: Any, rules: Any, seat: int, count: int) -> int:
        team, mine = team_of(table, rules, seat), merit(table, rules, seat)
        opponents = above = below = 0
        for other in range(rules.players):
            if team_of(table, rules, other) != team:
                theirs = merit(table, rules, other)
                opponents += 1
                above += theirs > mine
                below += theirs < mine
        if count == v.BEHIND or opponents == 0:
            return int(above > 0)
        return int((below if count == v.AHEAD else above) == opponents)

    @cold
    def seats(table: Any, rules: Any, seat: int, who: int) -> int:
        found = 0
        for steps in range(rules.players):
            other = (seat + steps) % rules.players
            if who == v.THE_LEADER:
                is_meant = not stands(table, rules, other, v.BEHIND)
            elif who == v.EACH_OPPONENT:
                is_meant = team_of(table, rules, other) != team_of(table, rules, seat)
            else:
                is_meant = who == v.EVERY_PLAYER or steps > 0
            if is_meant:
                found |= 1 << steps
        return found

    return Sides(seats, stands)


HIGHEST_WINS = sides()


# Counts and amounts, and what some steps would come to, all from one seat's view.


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

    @cold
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


@kernel
def _undefended(state: Any, rules: Any, seat: int) -> int:
    return DONE


@kernel
def _own_part(state: Any, seat: int) -> Any:
    return state.seats[seat]


def interpreter(
    words: Vocabulary,
    functions: Mapping[int, Kernel],
    choosing: int,
    own_count: Kernel = count_nothing,
    defend: Kernel = _undefended,
    sides: Sides = HIGHEST_WINS,
    view: Kernel = _own_part,
) -> Kernel:
    """(state, rules): resolves until nothing waits, and returns DONE, or until the seat to move
    must decide, and returns that decision. Call it again once the decision is made.

    `functions` are (state, rules, seat, amount, step), by verb. Each returns DONE, FELL_SHORT, or
    the game's number, above 0, for the decision that it needs.
    `choosing` is the decision that the game passes on to `effect.answer`.
    `own_count` is (table, me, rules, seat, count, card_type), and `view(state, seat)` is its `me`.
    `defend` is (state, rules, seat), before each unit of an attack. It returns as a verb does.
    """
    count, amount = counting(own_count, sides)
    seats = sides.seats
    do_unit = _unit_doer(words, _dispatcher(functions), choosing, defend)
    each_unit = words.verb_bits("each_unit")
    do_whole = _dispatcher({n: f for n, f in functions.items() if not each_unit >> n & 1})

    @kernel
    def passes(state: Any, rules: Any, step: Step) -> Any:
        table, effect = state.table, state.table.effect
        me = view(state, effect.owner)
        if step.counted == v.DIE:
            effect.rolls, effect.die = effect.rolls + 1, 1 + random_below(state.dice, v.DIE_SIDES)
            return effect.die >= step.amount
        found = count(table, me, rules, effect.owner, step)
        if step.verb == AFFORD:
            cost = rules.texts.steps[effect.step + 2]
            return found >= amount(table, me, rules, effect.owner, cost)
        return step.amount <= found <= step.most

    @cold
    def steer(state: Any, rules: Any, step: Step) -> int:
        effect = state.table.effect
        if step.verb == CHOOSE:
            if not effect.answer:
                return _ask(effect, e.OPTION, step.amount, choosing)
            effect.step = option_steps(rules.texts, effect.step, _answer(effect))[0]
            effect.done, effect.did = 0, False
        elif step.verb in (TEST, AFFORD) and passes(state, rules, step):
            effect.step += 1
        else:
            effect.step = step.jump
        return DONE

    @kernel
    def begin_step(state: Any, rules: Any, step: Step, by_unit: bool) -> None:
        """Nearly every step is about its owner alone, who is then made its subject at once."""
        table, effect = state.table, state.table.effect
        effect.begun, effect.accepted, effect.done = True, False, 0
        effect.subject, effect.seats_left, effect.units_left = effect.owner, 0, 0
        effect.amount = 1
        if not step.per_theirs:
            effect.amount = amount(table, view(state, effect.owner), rules, effect.owner, step)
        if step.who == v.YOU or effect.amount == 0:
            effect.units_left = either(by_unit, effect.amount, min(effect.amount, 1))
        elif step.who != v.AN_OPPONENT:
            effect.seats_left = seats(table, rules, effect.owner, step.who)
        elif effect.target != e.NOBODY:
            effect.seats_left = 1 << (effect.target - effect.owner + rules.players) % rules.players

    @kernel
    def next_subject(state: Any, rules: Any, step: Step, by_unit: bool) -> None:
        """Each does all of its units before the next one starts."""
        table, effect = state.table, state.table.effect
        seat = (effect.owner + lowest_bit(effect.seats_left)) % rules.players
        effect.subject, effect.accepted = seat, False
        effect.seats_left &= effect.seats_left - 1
        if step.per_theirs:
            effect.amount = amount(table, view(state, seat), rules, seat, step)
        effect.units_left = either(by_unit, effect.amount, min(effect.amount, 1))

    @cold
    def act(state: Any, rules: Any, step: Step) -> Any:
        table, effect = state.table, state.table.effect
        by_unit = (each_unit >> step.verb & 1 == 1) | (step.optional == UP_TO)
        if not effect.begun:
            if step.who == v.AN_OPPONENT and effect.target == e.NOBODY:
                opponents = seats(table, rules, effect.owner, v.EACH_OPPONENT)
                if count_bits(opponents) > 1 and not effect.answer:
                    return _ask(effect, e.TARGET, count_bits(opponents), choosing)
                if opponents:
                    steps = nth_bit(opponents, _answer(effect))
                    effect.target = (effect.owner + steps) % rules.players
            begin_step(state, rules, step, by_unit)
        while table.to_move != OVER and (effect.units_left > 0 or effect.seats_left):
            if effect.units_left == 0:
                next_subject(state, rules, step, by_unit)
                continue
            decision = do_unit(state, rules, step, either(by_unit, 1, effect.amount))
            if decision != DONE:
                return decision
        _finish(effect, rules.texts, step)
        return DONE

    @kernel
    def act_at_once(state: Any, rules: Any, step: Step) -> Any:
        """As `act`, but quicker, for most steps: the owner must do it, and all in one go."""
        table, effect = state.table, state.table.effect
        size = amount(table, view(state, effect.owner), rules, effect.owner, step)
        effect.amount, effect.subject, effect.seats_left, effect.units_left = (
            size,
            effect.owner,
            0,
            0,
        )
        outcome = do_whole(state, rules, effect.owner, size, step) if size else FELL_SHORT
        effect.begun, effect.done = True, either(outcome == FELL_SHORT, 0, size)
        if outcome > DONE:
            return outcome
        _finish(effect, rules.texts, step)
        return DONE

    @kernel
    def resolve(state: Any, rules: Any) -> Any:
        table, effect = state.table, state.table.effect
        while table.to_move != OVER and (
            effect.running or (effect.queued and e.begin_next(effect))
        ):
            step = rules.texts.steps[effect.step]
            if step.verb == END:
                _end(effect)
                continue
            table.to_move = effect.owner
            if step.verb < 0:
                decision = steer(state, rules, step)
            elif step.who | step.optional | effect.begun | each_unit >> step.verb & 1:
                decision = act(state, rules, step)
            else:
                decision = act_at_once(state, rules, step)
            if decision != DONE:
                return decision
        return DONE

    return resolve


def _unit_doer(words: Vocabulary, carry_out: Kernel, choosing: int, defend: Kernel) -> Kernel:
    harms, lets_stop = words.verb_bits("harms"), words.verb_bits("lets_stop")

    @kernel
    def do_unit(state: Any, rules: Any, step: Step, size: int) -> Any:
        table, effect = state.table, state.table.effect
        table.to_move, outcome = effect.subject, DONE
        if effect.subject != effect.owner and harms >> step.verb & 1:
            outcome = defend(state, rules, effect.subject)
        if (
            outcome == DONE
            and step.optional
            and not (effect.accepted or lets_stop >> step.verb & 1)
        ):
            if not effect.answer:
                return _ask(effect, e.OFFER, 2, choosing)
            effect.accepted = step.optional != UP_TO
            outcome = DONE if _answer(effect) == e.ACCEPT else FELL_SHORT
        if outcome == DONE:
            effect.units_left -= 1
            outcome = carry_out(state, rules, effect.subject, size, step)
            effect.done += 0 if outcome == FELL_SHORT else size
        if outcome == FELL_SHORT:
            effect.units_left = 0
        return max(outcome, DONE)

    return do_unit


def _dispatcher(functions: Mapping[int, Kernel]) -> Kernel:
    """Compiled code cannot look a function up, but LLVM makes a jump table of these tests."""
    if not functions:
        return _no_verb
    tests = [*functions.items(), *[(-1, _no_verb)] * 3][:4]
    (a, do_a), (b, do_b), (c, do_c), (d, do_d) = tests
    others = _dispatcher(dict([*functions.items()][4:]))

    @kernel
    def dispatch(state: Any, rules: Any, seat: int, amount: int, step: Step) -> Any:
        if step.verb == a:
            return do_a(state, rules, seat, amount, step)
        if step.verb == b:
            return do_b(state, rules, seat, amount, step)
        if step.verb == c:
            return do_c(state, rules, seat, amount, step)
        if step.verb == d:
            return do_d(state, rules, seat, amount, step)
        return others(state, rules, seat, amount, step)

    return dispatch


@kernel
def _no_verb(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
    return FELL_SHORT


@kernel
def _ask(effect: Effect, asking: int, options: int, decision: int) -> int:
    effect.asking, effect.options = asking, options
    return decision


@kernel
def _answer(effect: Effect) -> int:
    """It is used up. Where nothing was asked, the first option."""
    option, effect.answer = max(0, effect.answer - 1), 0
    return option


@kernel
def _finish(effect: Effect, texts: Texts, step: Step) -> None:
    effect.did = effect.done >= (1 if step.optional == UP_TO else max(1, effect.amount))
    effect.begun = False
    effect.step += 1
    if effect.copying:
        effect.return_step, effect.text = effect.step, effect.copying - 1
        effect.step, effect.copying = texts.starts[effect.text], 0


@kernel
def _end(effect: Effect) -> None:
    effect.running = effect.return_step > 0
    effect.text, effect.step, effect.return_step = effect.source, effect.return_step, 0
    effect.did = True
    effect.shielded = effect.shielded if effect.running else 0
