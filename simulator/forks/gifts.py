"""Gifts: a third of the way in, one player is given something for nothing. Does it grow?"""

from collections.abc import Sequence
from typing import Any

from simulator.forks.fork import Fork, Moment
from simulator.game import NO_MOVE
from simulator.jit.kernels import Kernel, kernel
from simulator.luck import random_below
from simulator.play import margin_of

GIFT_POINTS = 5


class Gift(Moment):
    given: int


def gift_fork(gifts: Sequence[str], give: Kernel) -> Fork:
    """`give(state, rules, seat, gift)` hands over a gift, by its place in `gifts`, and returns
    whether the rules left room for it. That is the arm's result."""

    @kernel
    def change(state: Any, rules: Any, moment: Gift, arm: int) -> int:
        moment.given = arm > 0 and give(state, rules, moment.seat, arm - 1)
        return NO_MOVE

    arms, tags = ("nothing", *gifts), ("round", "lead")
    return Fork(arms, tags, find_third, change, was_given, timed=True, moment=Gift)


@kernel
def find_third(state: Any, rules: Any, moment: Gift) -> bool:
    """By rounds, if the game has enough of them, and otherwise by moves."""
    table = state.table
    by_rounds = table.rounds > (moment.usual_rounds + 1) // 3
    by_turns = table.turns >= moment.usual_turns // 3
    if by_rounds if moment.usual_rounds >= 3 else by_turns:
        moment.seat, moment.last = random_below(moment.rng, rules.players), True
        moment.tags[0], moment.tags[1] = table.rounds, margin_of(table, rules.players, moment.seat)
    return moment.last


@kernel
def was_given(state: Any, rules: Any, moment: Gift) -> int:
    return moment.given


@kernel
def give_points(state: Any, rules: Any, seat: int, gift: int) -> bool:
    state.table.scores[seat] += GIFT_POINTS * (state.table.judged_standing.direction or 1)
    return True


POINTS = gift_fork(("points",), give_points)
