"""The sliding market, and the Election that ends the game."""

from simulator.cards.piles import pop, push
from simulator.game import OVER
from simulator.jit.kernels import kernel
from simulator.magic_city.effects import DISCARDED
from simulator.magic_city.letters import letter
from simulator.magic_city.state import (
    ACQUIRED,
    BY_CLEAN_UP,
    BY_EFFECTS,
    CLEAN_UP_PHASE,
    NO_CARD,
    OFFERED,
    Rules,
    State,
)
from simulator.magic_city.triggers import fire, fire_own
from simulator.magic_city.view import GENERIC_SLOT, card_at
from simulator.magic_city.words import BOUGHT, GAINED, YOU_BUY


@kernel
def acquire(state: State, rules: Rules, slot: int, bought: bool) -> None:
    """A bought or taken card goes to the discards of the seat to move."""
    table, seat = state.table, state.table.to_move
    card = card_at(table, slot)
    push(table.players[seat].discards, card)
    fire_own(table, rules, seat, card, GAINED, DISCARDED)
    if bought:
        fire_own(table, rules, seat, card, BOUGHT, DISCARDED)
        fire(table, rules, seat, YOU_BUY, rules.designs[card].type)
    state.seats[seat].owned_letters += letter(rules.designs[card].type)
    state.usage[card][ACQUIRED] += 1
    if slot >= GENERIC_SLOT:
        table.generics[card] -= 1
    else:
        _slide(state, rules, slot, state.taken_by)


@kernel
def advance_market(state: State, rules: Rules) -> None:
    """Discard the card in slot 1."""
    if state.table.market[0] != NO_CARD:
        push(state.table.market_discards, state.table.market[0])
        _slide(state, rules, 0, BY_CLEAN_UP if state.table.phase == CLEAN_UP_PHASE else BY_EFFECTS)


@kernel
def _slide(state: State, rules: Rules, gap: int, cause: int) -> None:
    market, last = state.table.market, 3 * rules.market_row_size - 1
    for slot in range(gap, last):
        market[slot] = market[slot + 1]
    state.draws_by[cause] += not state.table.election_drawn
    market[last] = _draw(state, rules)


@kernel
def _draw(state: State, rules: Rules) -> int:
    """The market deck's top card; NO_CARD from the Election on."""
    table = state.table
    if table.election_drawn:
        return NO_CARD
    table.draws += 1
    if table.draws == state.election_draw:
        table.election_drawn = True
        if not rules.finish_round or table.phase == CLEAN_UP_PHASE:
            table.to_move = OVER
        return NO_CARD
    card = pop(table.delayed if table.delayed.length else state.market_deck)
    state.usage[card][OFFERED] += 1
    return card


@kernel
def delay(state: State) -> bool:
    """Put the latest market discard back on top of the deck, if there is one."""
    table = state.table
    if table.election_drawn or table.market_discards.length == 0:
        return False
    push(table.delayed, pop(table.market_discards))
    table.draws -= 1
    state.draws_by[BY_EFFECTS] -= 1
    return True
