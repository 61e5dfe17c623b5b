"""No shipped player ends a game in defeat that it could surely have won that turn."""

import pytest

import experiments

# Seed 1's games in which the players of release 1 did so.
THROWN_AWAY = [
    ("magic-city", "default", {}, [68, 77, 160, 205]),
    ("magic-city", "rusher", {}, [123, 320]),
    ("magic-city", "default", {"players": 4}, [123, 433, 537]),
    ("lost-cities", "gambler", {}, [106]),
    ("lost-cities", "learned", {}, [1701]),
]


@pytest.mark.parametrize(("game", "player", "rules", "thrown_away"), THROWN_AWAY)
def test_a_sure_win_is_taken_and_other_games_go_as_before(
    tmp_path, game, player, rules, thrown_away
):
    rows = experiments.run(
        game,
        out=tmp_path,
        games=thrown_away[-1] + 1,
        strategies=[player],
        set=rules,
        vary={f"weights.{player}.endgame": [0, 1]},
        report=False,
    ).table()
    before, after = (
        rows[rows.point == point].set_index("game_id").filter(regex="^(score|win)_")
        for point in (0, 1)
    )
    assert list(before.index[(before != after).any(axis=1)]) == thrown_away
    assert (after.filter(like="win").loc[thrown_away].max(axis=1) == 1).all()
    if 205 in thrown_away:
        assert list(before.loc[205].filter(like="score")) == [80, 78]
        assert after.win_1[205] == 1
