"""Magic City's gifts, for the question of the runaway leader: points, or a worker."""

from simulator.forks.gifts import GIFT_POINTS, gift_fork
from simulator.jit.kernels import kernel
from simulator.magic_city import cards, workers
from simulator.magic_city.state import GIFTED, Rules, State


@kernel
def give(state: State, rules: Rules, seat: int, gift: int) -> bool:
    if gift == 0:
        cards.score(state.table, seat, GIFTED, GIFT_POINTS)
        return True
    player = state.table.players[seat]
    owned = player.workers
    workers.hire(player, rules, 1)
    return player.workers > owned


POINTS_OR_WORKER = gift_fork(("points", "worker"), give)
