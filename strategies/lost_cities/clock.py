"""How much time a player has left."""

from simulator.jit.kernels import kernel
from simulator.lost_cities.state import Rules, Table


@kernel
def turns_to_go(table: Table) -> int:
    """Both players' turns, this one included, if neither draws from a pile."""
    return max(1, min(table.cards_left, table.last_turn - table.turns))


@kernel
def my_turns(table: Table) -> int:
    return turns_to_go(table) + 1 >> 1


@kernel
def drags_on(table: Table, rules: Rules) -> bool:
    """Whether piles have been drawn from as often as there are cards, or the deal could stall.

    A player who then keeps to the draw pile ends the deal, whatever the rival does.
    """
    cards = rules.suits * (rules.highest_rank - rules.lowest_rank + 1 + rules.handshakes)
    until_stall = table.last_turn - table.turns
    deck_draws = cards - 2 * rules.hand_size - table.cards_left
    pile_draws = rules.max_turns - until_stall - deck_draws
    return pile_draws >= cards or until_stall <= 2 * table.cards_left
