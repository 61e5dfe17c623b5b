"""The fork that tells one seat, drawn by lot, to end the game soon."""

from typing import Any

from simulator.bans import hurry
from simulator.forks.fork import Fork, Moment, at_first_move
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from simulator.jit.records import Record


class Haste(Moment):
    haste: int = 0


@kernel
def give_haste(state: Any, rules: Record, moment: Haste, arm: int) -> int:
    hurry(state.table, moment.seat, moment.haste)
    return NO_MOVE


@kernel
def rounds_played(state: Any, rules: Record, moment: Moment) -> int:
    return state.table.rounds  # type: ignore[no-any-return]


HASTE = Fork(
    ("subject",), (), at_first_move, give_haste, rounds_played, moment=Haste, rehearsal=give_haste
)
