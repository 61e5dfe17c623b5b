"""Telling cards that something has happened. What they do waits for the effect in hand to end."""

from simulator.cards.effect import fire_card, fire_pile
from simulator.cards.vocabulary import ANY_TYPE, ANYWHERE, ON_TABLE
from simulator.jit.kernels import kernel
from simulator.magic_city.effects import RESERVED
from simulator.magic_city.state import Rules, Table


@kernel
def awaited(rules: Rules, event: int) -> bool:
    """Whether any text of the game waits for it, which few do."""
    return rules.lists.events >> event & 1 == 1


@kernel
def fire(table: Table, rules: Rules, seat: int, event: int, about: int = ANY_TYPE) -> None:
    """For a seat's cards on the table, and then those in its reserve."""
    if awaited(rules, event):
        player = table.players[seat]
        fire_pile(table.effect, rules.texts, player.ongoing, seat, event, ON_TABLE, about)
        fire_pile(table.effect, rules.texts, player.reserve, seat, event, RESERVED, about)


@kernel
def fire_own(table: Table, rules: Rules, seat: int, card: int, event: int, now: int) -> None:
    """For the card that it happened to, which is `now` in that place."""
    if awaited(rules, event):
        fire_card(table.effect, rules.texts, card, seat, event, ANYWHERE, now)
