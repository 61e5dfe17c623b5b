"""A fork's private challenge: the letters, the reserve room and the time that it takes.

Plays are dearest early, when they build an engine, so a quest waits until its time runs short.
"""

from simulator.jit.kernels import kernel
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.letters import count_of, letter_count, missing
from simulator.magic_city.state import NO_CARD, Player, Rules, Seat, Table
from strategies.magic_city.tables import Stage
from strategies.magic_city.weights import Weights

_ROUNDS_TO_BUY = 1  # and then to draw, for each letter that it lacks
_RAMP = 2.0  # rounds over which a quest becomes pressing


@kernel
def open_quest(me: Seat) -> int:
    return 0 if me.quest_done else me.quest


@kernel
def lacking(me: Seat) -> int:
    """The letters of my quest that I do not own."""
    return missing(open_quest(me), me.owned_letters)


@kernel
def _urgency(player: Player, me: Seat, w: Weights, rounds: float) -> float:
    """From 0, while so many rounds are ample to fill the reserve, to 1."""
    needed = view.letters_short(player, me.quest) + w.quest_slack
    return max(0.0, min(1.0, 1 + (needed - rounds) / _RAMP))


@kernel
def prize(player: Player, me: Seat, w: Weights, stage: Stage) -> float:
    share = max(1.0 * w.quest_early, w.quest_prize * _urgency(player, me, w, stage.left))
    return me.quest_lure * share / 100


@kernel
def spot_points(player: Player, me: Seat, w: Weights, stage: Stage) -> float:
    """What a spot that the quest needs is worth. Its work must be done before the reserving."""
    rounds = stage.left - 1 - _ROUNDS_TO_BUY * letter_count(lacking(me))
    return me.quest_lure * _urgency(player, me, w, rounds) * w.quest_spot / 100


@kernel
def letter_points(me: Seat, card_type: int, percent: int) -> float:
    """What owning one more card of a type is worth to my quest."""
    return me.quest_lure * percent / 100 if count_of(lacking(me), card_type) else 0.0


@kernel
def needed_spots(table: Table, me: Seat, rules: Rules, purse: int) -> int:
    """A bit for each spot that would give my quest more room or a letter."""
    player = view.my_player(table)
    borrowed = not rules.cumulative_sizes and view.holds(player, s.RESERVE_SIZE)
    cramped = letter_count(me.quest) > _room(player, me, rules) - borrowed
    spots = cramped << s.RESERVE_SIZE
    for row in range(4 if lacking(me) else 0):
        if view.price(table, rules, row) <= purse and _on_sale(table, me, rules, row):
            spots |= 1 << s.MARKET_1 + row
    return spots


@kernel
def _room(player: Player, me: Seat, rules: Rules) -> int:
    """The reserve places for my quest's letters: a card that enlarges it takes one itself."""
    room = view.reserve_limit(player, rules)
    for place in range(player.reserve.length):
        design = rules.designs[player.reserve.cards[place]]
        room -= design.extra_reserve > 0 and count_of(me.quest, design.type) == 0
    return room


@kernel
def _on_sale(table: Table, me: Seat, rules: Rules, row: int) -> bool:
    start, stop = view.slots_of(rules, row)
    for slot in range(start, stop):
        card = view.card_at(table, slot)
        if card != NO_CARD and count_of(lacking(me), rules.designs[card].type):
            return True
    return False
