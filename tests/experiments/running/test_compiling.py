"""Child processes compile what a run needs, so that the run itself compiles next to nothing."""

import os

import pytest


@pytest.mark.scheduled
def test_a_large_game_is_compiled_by_children_and_only_once(balance, tmp_path):
    sweep = ("sweep", "magic-city", "--games", 10, "--ask", "none", "--no-report", "--jobs", 2)
    empty = os.environ | {"BALANCE_CACHE_DIR": str(tmp_path / "cache")}
    cold, warm = (balance(*sweep, "--out", out, env=empty).stderr for out in ("one", "two"))
    assert "2 parts" in cold and "machine code" not in warm
    assert "Magic City: the rules" not in cold and "Magic City: the player" not in cold
