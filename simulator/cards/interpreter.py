"""The one interpreter of card texts, made for a game from its verbs' functions and its counts.

The game's rules have `players` and `texts`. Its table has an `effect`, and its
state a stream called `dice`. A text is begun or queued with the kernels of `effect.py`.
"""

from collections.abc import Mapping
from typing import Any

from simulator.cards import effect as e
from simulator.cards import vocabulary as v
from simulator.cards.counting import count_nothing, counting, option_steps
from simulator.cards.effect import DONE, FELL_SHORT, Effect
from simulator.cards.sides import HIGHEST_WINS, Sides
from simulator.cards.steps import AFFORD, CHOOSE, END, TEST, Step, Texts
from simulator.cards.syntax import UP_TO
from simulator.cards.vocabulary import Vocabulary
from simulator.game import OVER
from simulator.jit.kernels import Kernel, kernel, seldom
from simulator.jit.primitives import count_bits, either, lowest_bit, nth_bit
from simulator.luck import random_below


@kernel
def _undefended(state: Any, rules: Any, seat: int) -> int:
    return DONE


def interpreter(
    words: Vocabulary,
    functions: Mapping[int, Kernel],
    choosing: int,
    own_count: Kernel = count_nothing,
    defend: Kernel = _undefended,
    sides: Sides = HIGHEST_WINS,
) -> Kernel:
    """(state, rules): resolves until nothing waits, and returns DONE, or until the seat to move
    must decide, and returns that decision. Call it again once the decision is made.

    `functions` are (state, rules, seat, amount, step), by verb. Each returns DONE, FELL_SHORT, or
    the game's number, above 0, for the decision that it needs.
    `choosing` is the decision that the game passes on to `effect.answer`.
    `own_count` is (table, me, rules, seat, count, card_type).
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
        me = state.seats[effect.owner]
        if step.counted == v.DIE:
            effect.rolls, effect.die = effect.rolls + 1, 1 + random_below(state.dice, v.DIE_SIDES)
            return effect.die >= step.amount
        found = count(table, me, rules, effect.owner, step)
        if step.verb == AFFORD:
            cost = rules.texts.steps[effect.step + 2]
            return found >= amount(table, me, rules, effect.owner, cost)
        return step.amount <= found <= step.most

    @seldom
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
            effect.amount = amount(table, state.seats[effect.owner], rules, effect.owner, step)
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
            effect.amount = amount(table, state.seats[seat], rules, seat, step)
        effect.units_left = either(by_unit, effect.amount, min(effect.amount, 1))

    @seldom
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
        size = amount(table, state.seats[effect.owner], rules, effect.owner, step)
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
    harms = words.verb_bits("harms")

    @kernel
    def do_unit(state: Any, rules: Any, step: Step, size: int) -> Any:
        table, effect = state.table, state.table.effect
        table.to_move, outcome = effect.subject, DONE
        if effect.subject != effect.owner and harms >> step.verb & 1:
            outcome = defend(state, rules, effect.subject)
        if outcome == DONE and step.optional and not effect.accepted:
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
