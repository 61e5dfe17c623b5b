"""`learned`, with its shipped weights."""

from pathlib import Path

from simulator.jit.kernels import kernel
from simulator.magic_city import GAME
from simulator.magic_city.state import Rules, Seat, Table
from strategies.learned.player import learned_strategy, shipped_weights
from strategies.magic_city import endgame


@kernel
def _finish(table: Table, me: Seat, rules: Rules, step: int, planned: int) -> int:
    if endgame.may_turn_the_game(table, me, rules):
        return endgame.sure_win(table, me, rules, step, planned)
    return planned


LEARNED = learned_strategy(GAME, shipped_weights(Path(__file__).with_suffix(".json")), _finish)
OTHER_WEIGHTS = [Path(__file__).with_name(f"learned-{name}.json") for name in ("plain", 2, 3)]
