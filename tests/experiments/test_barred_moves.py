"""A fork bars moves in a user's game, whose rules and players know nothing of bans."""

from dataclasses import replace

import pytest

from experiments.files.errors import BalanceError
from simulator.bans import bar_move
from simulator.forks.fork import Fork, at_first_move
from simulator.game import NO_MOVE
from simulator.jit.kernels import kernel
from tests.support.asking import forked

FERRY = "examples/night_ferry.py"


@kernel
def bar_loading(state, rules, moment, arm):
    """Casting off is move 0, and the others load a crate."""
    for move in range((7, 1, 0)[arm], 7):
        bar_move(state.table, moment.seat, move)
    return NO_MOVE


@kernel
def score(state, rules, moment):
    return state.table.scores[moment.seat]


LOADING = Fork(("free", "loads", "all"), (), at_first_move, bar_loading, score, bars_moves=True)


@pytest.mark.parametrize("strategy", ["random", "search:random"])
def test_a_barred_move_is_never_made_while_there_is_another(monkeypatch, strategy):
    forks = forked(monkeypatch, LOADING, 20, strategy, game=FERRY)
    assert forks.result_free.mean() > 5 and not forks.overruled_free.any()
    assert forks.overruled_loads.any()
    assert not forks.result_loads.any()
    assert (forks.result_all == forks.result_free).all() and not forks.overruled_all.any()


def test_a_fork_must_say_that_it_bars_moves(monkeypatch):
    with pytest.raises(BalanceError, match="must set `bars_moves`"):
        forked(monkeypatch, replace(LOADING, bars_moves=False), 20, "random", game=FERRY)
