"""A fork's private challenge: the letters and the reserve room that it takes.

Its numbers are constants, not weights: plain games have no quest, so training could not fit them.
"""

from simulator.kernels import kernel
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.letters import count_of, letter_count, missing
from simulator.magic_city.state import NO_CARD, Rules, Seat, Table

# Each is a share of the lure.
PRIZE = 1.5
_LETTER = 0.5  # for owning all the letters that it lacks
SPOT = 0.6  # for a place on a spot that it needs


@kernel
def open_quest(me: Seat) -> int:
    return 0 if me.quest_done else me.quest


@kernel
def lacking(me: Seat) -> int:
    """The letters of my quest that I do not own."""
    return missing(open_quest(me), me.owned_letters)


@kernel
def letter_points(me: Seat, card_type: int) -> float:
    """What owning one more card of a type is worth to my quest."""
    if not count_of(lacking(me), card_type):
        return 0.0
    return _LETTER * me.quest_lure / letter_count(lacking(me))


@kernel
def needed_spots(table: Table, me: Seat, rules: Rules, purse: int) -> int:
    """A bit for each spot that would give my quest more room or a letter."""
    player = view.my_player(table)
    borrowed = not rules.cumulative_sizes and view.holds(player, s.RESERVE_SIZE)
    cramped = letter_count(me.quest) > view.reserve_limit(player, rules) - borrowed
    spots = cramped << s.RESERVE_SIZE
    for row in range(4 if lacking(me) else 0):
        if view.price(player, rules, row) <= purse and _on_sale(table, me, rules, row):
            spots |= 1 << s.MARKET_1 + row
    return spots


@kernel
def _on_sale(table: Table, me: Seat, rules: Rules, row: int) -> bool:
    start, stop = view.slots_of(rules, row)
    for slot in range(start, stop):
        card = view.card_at(table, slot)
        if card != NO_CARD and count_of(lacking(me), rules.designs[card].type):
            return True
    return False
