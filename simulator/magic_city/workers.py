"""Workers, and the room on the board."""

from simulator.jit.kernels import kernel
from simulator.magic_city.state import GENERIC_MARKET, MARKET_1, TURN_ORDER, Player, Rules, Table

TURN_ORDER_PLACES = 4
MARKET_PLACES = 2


@kernel
def single_places(rules: Rules, spot: int) -> int:
    if spot == TURN_ORDER:
        return TURN_ORDER_PLACES
    return MARKET_PLACES if MARKET_1 <= spot <= GENERIC_MARKET else rules.single_places


@kernel
def place(table: Table, rules: Rules, seat: int, spot: int) -> None:
    """Take a single place, or the double if the singles are full."""
    player, bit = table.players[seat], 1 << spot
    if table.full & bit:
        table.doubled |= bit
        player.doubles |= bit
        player.pool -= 2
    else:
        table.singles[spot] += 1
        table.full |= bit if table.singles[spot] == single_places(rules, spot) else 0
        player.pool -= 1
    player.placed[spot] += 1
    player.held |= bit


@kernel
def recall(table: Table, seat: int, spot: int) -> None:
    """Give up one place. A double goes back whole."""
    player, bit = table.players[seat], 1 << spot
    if player.doubles & bit:
        table.doubled &= ~bit
        player.doubles &= ~bit
        player.pool += 2
    else:
        table.singles[spot] -= 1
        table.full &= ~bit
        player.pool += 1
    player.placed[spot] -= 1
    if player.placed[spot] == 0:
        player.held &= ~bit
    if seat == table.active:  # a place acts only if it is held without a break
        table.due &= player.held
        table.due_twice &= ~bit


@kernel
def hire(player: Player, rules: Rules, count: int) -> int:
    """Returns how many it gained."""
    hired = max(0, min(count, rules.max_workers - player.workers))
    player.workers += hired
    player.pool += hired
    return hired
