"""Attacks on a chosen target, and what the victim of any attack can do about it."""

from simulator.cards.effect import DONE, FELL_SHORT, fire_card, waits_for
from simulator.cards.piles import has_card
from simulator.cards.vocabulary import ANYWHERE
from simulator.jit.kernels import kernel, seldom
from simulator.luck import random_below
from simulator.magic_city import cards, view, workers
from simulator.magic_city import moves as m
from simulator.magic_city.effects import DISCARDED, RESERVED
from simulator.magic_city.letters import letter
from simulator.magic_city.state import TAKEN, Rules, Seat, State, Table
from simulator.magic_city.triggers import awaited, fire
from simulator.magic_city.words import ATTACKED, REACTION


@kernel
def defend(state: State, rules: Rules, seat: int) -> int:
    """Before each unit of harm to the seat to move. One effect gives it one chance to react."""
    table, effect = state.table, state.table.effect
    if not view.is_exposed(table, seat) or view.is_disarmed(table, effect.owner):
        return FELL_SHORT
    if rules.lists.plain or effect.attacked >> seat & 1 or table.counting_votes:
        return DONE
    effect.attacked |= 1 << seat
    fire(table, rules, seat, ATTACKED)
    return m.TO_REACT if awaited(rules, REACTION) and _can_react(state, rules, seat) else DONE


@seldom
def _can_react(state: State, rules: Rules, seat: int) -> bool:
    hand, reserve, found = state.seats[seat].hand, state.table.players[seat].reserve, False
    for place in range(hand.length):
        found |= waits_for(rules.texts.of[hand.cards[place]], REACTION, ANYWHERE)
    for place in range(reserve.length):
        found |= waits_for(rules.texts.of[reserve.cards[place]], REACTION, RESERVED)
    return found


@kernel
def can_react_with(table: Table, me: Seat, rules: Rules, card: int, from_reserve: bool) -> bool:
    if not has_card(view.my_player(table).reserve if from_reserve else me.hand, card):
        return False
    return waits_for(rules.texts.of[card], REACTION, RESERVED if from_reserve else ANYWHERE)


@kernel
def react(state: State, rules: Rules, card: int, from_reserve: bool) -> None:
    table, effect, seat = state.table, state.table.effect, state.table.to_move
    if from_reserve:
        cards.discard_from_reserve(table.players[seat], rules, card)
    else:
        cards.discard_card(state, seat, card)
    effect.shielded |= 1 << seat
    effect.done -= table.pending != 0
    table.pending = 0
    place = RESERVED if from_reserve else ANYWHERE
    fire_card(effect, rules.texts, card, seat, REACTION, place, DISCARDED)


@kernel
def aim(state: State, rules: Rules, move: int) -> None:
    """The target may react once it knows what it stands to lose."""
    table = state.table
    kind, first, second = m.parts(move)
    victim = second if kind in (m.EVICT, m.KNOCK) else first
    if defend(state, rules, victim) == m.TO_REACT:
        table.to_move, table.decision, table.pending = victim, m.TO_REACT, move
    else:
        strike(state, rules, move)


@kernel
def strike(state: State, rules: Rules, move: int) -> None:
    table = state.table
    kind, first, second = m.parts(move)
    table.pending = 0
    if kind == m.EVICT:
        workers.recall(table, second, first)
    elif kind == m.KNOCK:
        cards.discard_from_reserve(table.players[second], rules, first)
    elif kind == m.TAKE_POINT:
        cards.score(table, first, TAKEN, -1)
        cards.score(table, table.effect.owner, TAKEN, 1)
    elif kind == m.STEAL:
        _steal(state, rules, table.effect.owner, first)


@seldom
def _steal(state: State, rules: Rules, thief: int, victim: int) -> None:
    """Everyone sees the card."""
    hand = state.seats[victim].hand
    card = hand.cards[random_below(state.dice, hand.length)]
    cards.leave_hand(state, victim, card)
    cards.enter_hand(state, thief, card)
    state.seats[victim].owned_letters -= letter(rules.designs[card].type)
    state.seats[thief].owned_letters += letter(rules.designs[card].type)
