"""What each effect verb does, in a function that is named as the verb is.

Each returns the decision that it needs, or NOTHING if it needs none or comes to nothing.
"""

from simulator.cards.piles import pop
from simulator.cards.verbs import dispatcher
from simulator.jit.kernels import kernel
from simulator.magic_city import cards, market, view, workers
from simulator.magic_city import moves as m
from simulator.magic_city.challenges import any_open
from simulator.magic_city.effects import VERB_TABLE
from simulator.magic_city.state import FROM_EFFECTS, NO_CARD, Rules, State, Step
from simulator.magic_city.view import can_attack, my_player


def draw(state: State, rules: Rules, step: Step) -> int:
    cards.draw_cards(state, state.table.active, step.amount)
    return m.NOTHING


def play(state: State, rules: Rules, step: Step) -> int:
    state.table.plays_left += step.amount
    return m.NOTHING


def trash(state: State, rules: Rules, step: Step) -> int:
    return m.TO_TRASH if my_player(state.table).hand_count else m.NOTHING


def gain(state: State, rules: Rules, step: Step) -> int:
    state.table.rows = step.amount
    return m.TO_GAIN if state.table.market[0] != NO_CARD else m.NOTHING


def discount(state: State, rules: Rules, step: Step) -> int:
    my_player(state.table).discount += step.amount
    return m.NOTHING


def score(state: State, rules: Rules, step: Step) -> int:
    points = step.amount * view.things_counted(my_player(state.table), step.counted)
    cards.score(state.table, state.table.active, FROM_EFFECTS, points)
    return m.NOTHING


def place(state: State, rules: Rules, step: Step) -> int:
    return m.TO_PLACE if view.placeable(state.table) else m.NOTHING


def recall(state: State, rules: Rules, step: Step) -> int:
    return m.TO_RECALL if my_player(state.table).held else m.NOTHING


def move(state: State, rules: Rules, step: Step) -> int:
    return m.TO_MOVE if view.can_move(state.table, my_player(state.table)) else m.NOTHING


def hire(state: State, rules: Rules, step: Step) -> int:
    workers.hire(my_player(state.table), rules, step.amount)
    return m.NOTHING


def evict(state: State, rules: Rules, step: Step) -> int:
    for seat in range(rules.players):
        if can_attack(state.table, rules, seat) and state.table.players[seat].held:
            return m.TO_EVICT
    return m.NOTHING


def discard(state: State, rules: Rules, step: Step) -> int:
    """Clockwise, each opponent discards all that it must before the next one starts."""
    table = state.table
    steps = rules.players - 1 - table.units_left // step.amount
    victim = view.next_seat(rules, table.active, steps)
    if not can_attack(table, rules, victim) or table.players[victim].hand_count == 0:
        return m.NOTHING
    table.to_move = victim
    return m.TO_DISCARD


def knock(state: State, rules: Rules, step: Step) -> int:
    for seat in range(rules.players):
        if can_attack(state.table, rules, seat) and state.table.players[seat].reserve.length:
            return m.TO_KNOCK
    return m.NOTHING


def take(state: State, rules: Rules, step: Step) -> int:
    for seat in range(rules.players):
        if can_attack(state.table, rules, seat) and state.table.scores[seat] > 0:
            return m.TO_TAKE_POINT
    return m.NOTHING


def swap(state: State, rules: Rules, step: Step) -> int:
    return m.TO_SWAP if any_open(state.table, rules) else m.NOTHING


def advance(state: State, rules: Rules, step: Step) -> int:
    market.advance_market(state, rules)
    return m.NOTHING


def delay(state: State, rules: Rules, step: Step) -> int:
    table = state.table
    if market.delay(state) and not table.effect_trashed:
        cards.trash_card(state, rules, table.active, pop(my_player(table).played))
        table.effect_trashed = True
    return m.NOTHING


carry_out = dispatcher({code: kernel(globals()[verb.word]) for code, verb in VERB_TABLE.items()})
