"""Texts that are not plain, and the decisions that only they bring.

They are rated roughly, by a fixed worth for each verb. That keeps a heuristic's moves sensible,
but is no ground for judging a card: `learned` is.
"""

import numpy as np

from simulator.cards import steps as e
from simulator.cards.interpreter import Preview, option_steps
from simulator.cards.piles import Pile
from simulator.cards.steps import CHOOSE, END, MAX_STEPS, TEST, Texts
from simulator.cards.vocabulary import ANYWHERE, DID, EVERY_PLAYER, FLAT, MAX_VERBS, THAT_MANY, YOU
from simulator.jit.kernels import cold, kernel
from simulator.jit.primitives import lowest_bit, scratch
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import view
from simulator.magic_city.legal import is_legal
from simulator.magic_city.moves import move_of
from simulator.magic_city.state import Rules, Seat, Table
from simulator.magic_city.view import preview
from strategies.magic_city.tables import NEVER, POINT, BestMove, consider, value_of
from strategies.magic_city.weights import Weights

MOVES_THE_MARKET = sum(1 << each for each in (verb.GAIN, verb.ADVANCE, verb.DELAY, verb.COPY))

_POINTS = {
    verb.SCORE: 1.0, verb.LOSE: -1.0, verb.TAKE: 1.5, verb.DRAW: 0.4, verb.PLAY: 1.5,
    verb.DISCARD: -0.3, verb.TRASH: -0.1, verb.PUT_BACK: -0.2, verb.RETURN: 0.6, verb.LOOK: 0.25,
    verb.DRAW_TO: 0.15, verb.DISCARD_TO: -0.2, verb.STEAL: 1.2, verb.COPY: 1.5, verb.GAIN: 0.7,
    verb.BUY: 0.3, verb.DISCOUNT: 0.2, verb.PAY_MORE: -0.2, verb.BONUS: 0.2, verb.IMMUNE: 0.3,
    verb.HIRE: 1.5, verb.PLACE: 1.2, verb.MOVE: 0.2, verb.RECALL: -0.5, verb.EVICT: 1.2,
    verb.KNOCK: 0.4, verb.STOW: 0.3, verb.RESERVE_THIS: 0.3, verb.TRASH_THIS: -2.0,
    verb.GROW_HAND: 1.0, verb.GROW_RESERVE: 0.4, verb.LARGER_HAND: 0.4,
}  # fmt: skip
_UNIT = np.array([_POINTS.get(number, 0.0) for number in range(MAX_VERBS)])  # to whoever does it
_USUAL_COUNT = 2.5
_USUAL_CHANCE = 0.6  # that a condition holds, an option is taken or an event comes in a round


@kernel
def usual_points(texts: Texts, start: int) -> float:
    """Of the steps from there to their end, in an ordinary position."""
    points, chance = 0.0, 1.0
    for at in range(start, start + MAX_STEPS):
        step = texts.steps[at]
        if step.verb == END:
            break
        if step.verb in (TEST, CHOOSE):
            chance *= _USUAL_CHANCE
        elif step.verb >= 0 and step.who != EVERY_PLAYER:
            units = step.amount * (1.0 if step.counted == FLAT else _USUAL_COUNT / step.every)
            worth = _UNIT[step.verb] * min(units, 1.0 if step.optional else step.most)
            points += chance * (worth if step.who == YOU else -worth)
    return points


@kernel
def points_a_round(texts: Texts, card: int, place: int) -> float:
    """While its card lies there. For ANYWHERE, what its own events bring in all."""
    text, points = texts.of[card], 0.0
    for number in range(text.trigger_count):
        if text.triggers[number].place == place:
            points += _USUAL_CHANCE * usual_points(texts, text.triggers[number].start)
    for lasting in range(0 if place == ANYWHERE else MAX_VERBS):
        points += abs(_UNIT[lasting]) * text.standing[place][lasting]
    return points


@cold
def choose_for_text(choice: BestMove, table: Table, me: Seat, rules: Rules, w: Weights) -> None:
    asked, player = table.decision, view.my_player(table)
    if asked == m.TO_CHOOSE:
        for option in range(table.effect.options):
            consider(choice, _option_value(table, me, rules, w, option) + move_of(m.CHOOSE, option))
    elif asked == m.TO_STEAL:
        for seat in range(rules.players):
            if is_legal(table, me, rules, move_of(m.STEAL, seat)):
                consider(choice, value_of(table.scores[seat] / 8) + move_of(m.STEAL, seat))
    elif asked == m.TO_REACT:
        consider(choice, move_of(m.DONE) - 100 * POINT)
        _consider_cards(choice, table, me, rules, w, me.hand, move_of(m.REACT), -0.1)
        _consider_cards(choice, table, me, rules, w, player.reserve, move_of(m.REACT, 0, 1), -0.2)
    elif asked == m.TO_RETURN:
        _consider_cards(choice, table, me, rules, w, player.discards, m.RETURN, 1.0)
    elif asked == m.TO_KEEP:
        _consider_cards(choice, table, me, rules, w, me.pack, m.KEEP, 1.0)
    else:
        kind = m.STOW if asked == m.TO_STOW else m.PUT_BACK
        _consider_cards(choice, table, me, rules, w, me.hand, kind, -1.0)


@cold
def _consider_cards(
    choice: BestMove,
    table: Table,
    me: Seat,
    rules: Rules,
    w: Weights,
    pile: Pile,
    move: int,
    sign: float,
) -> None:
    for place in range(pile.length):
        card = pile.cards[place]
        if is_legal(table, me, rules, move + move_of(0, card)):
            value = value_of(sign * w.tables.ratings[card].worth)
            consider(choice, value + move + move_of(0, card))


@kernel
def _option_value(table: Table, me: Seat, rules: Rules, w: Weights, option: int) -> int:
    effect = table.effect
    texts, step = rules.texts, rules.texts.steps[effect.step]
    if effect.asking == e.TARGET:  # Harm goes to the leader, and a gift to the last.
        score = table.scores[view.next_seat(rules, effect.owner, option + 1)]
        return value_of(score / 8 * (1 if _UNIT[step.verb] < 0 else -1))
    found = scratch(Preview)
    if effect.asking == e.OPTION:
        start, stop = option_steps(texts, effect.step, option)
        preview(table, me, rules, start, found, stop)
    elif option == e.ACCEPT:
        found.verbs, found.yours[step.verb] = 1 << step.verb, 1.0
    if w.abstains and found.verbs & MOVES_THE_MARKET:
        return NEVER
    points = 0.0
    while found.verbs:
        each = lowest_bit(found.verbs)
        found.verbs &= found.verbs - 1
        points += _UNIT[each] * (found.yours[each] - found.theirs[each])
    if option == e.ACCEPT and effect.options == 2:
        points += _what_follows(texts, (effect.step if effect.asking == e.OFFER else step.jump) + 1)
    return value_of(points)


@kernel
def _what_follows(texts: Texts, at: int) -> float:
    """What the step there brings for accepting an offer, if it is `if you do` or `that many`."""
    looks_back = texts.steps[at].counted in (DID, THAT_MANY)
    return usual_points(texts, at + (texts.steps[at].verb == TEST)) if looks_back else 0.0
