"""No shipped player ends a game in defeat that it could surely have won that turn."""

import pytest

import experiments
from experiments.setup.study import load_experiment
from simulator.bans import bar, barred
from simulator.jit.records import new
from simulator.magic_city import GAME
from simulator.magic_city.state import ATTACK_BAN, State
from simulator.match import Match
from strategies.magic_city.endgame import _imagine_blanks
from tests.support.games import EARLIER_WEIGHTS

# Seed 1's games in which the players of release 1 did so.
THROWN_AWAY = [
    ("magic-city", "default", {}, [68, 77, 160, 205]),
    ("magic-city", "rusher", {}, [123, 320]),
    ("magic-city", "default", {"players": 4}, [123, 433, 537]),
    ("lost-cities", "gambler", {}, [106]),
]


@pytest.mark.parametrize(("game", "player", "rules", "thrown_away"), THROWN_AWAY)
def test_a_sure_win_is_taken_and_other_games_go_as_before(
    tmp_path, game, player, rules, thrown_away
):
    if game == "magic-city":
        rules, style = (
            rules | {"cards": "engines"},
            {"haste": 6, "hurry": 0.0} if player == "rusher" else {},
        )
        rules |= {
            f"weights.{player}.{n}": v
            for n, v in (EARLIER_WEIGHTS | style).items()
            if n != "endgame"
        }
    rows = experiments.run(
        game,
        out=tmp_path,
        questions=[],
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


@pytest.mark.parametrize("own", [True, False])
def test_the_search_for_a_sure_win_knows_only_its_own_seats_ban(own):
    match = Match(GAME, load_experiment("magic-city").points[0].settings(GAME))
    mover, world = match.table.to_move, new(State)
    seat = mover if own else 1 - mover
    bar(match.table, seat, ATTACK_BAN)
    _imagine_blanks(world, match.table, match.state.seats[mover], match.rules)
    world.table.to_move = seat
    assert barred(world.table, ATTACK_BAN) == own


@pytest.mark.parametrize("game", ["lost-cities", "magic-city"])
def test_learned_turns_a_few_results_by_sure_wins_and_leaves_most_games_alone(tmp_path, game):
    keys = {"game": game, "strategies": ["learned"], "games": 3000}
    keys["weights"] = {"learned": {"mixing": 1, "rarest": 0}}  # It then errs more often.
    keys["vary"] = {"weights.learned.endgame": [0, 1]}
    rows = experiments.run(keys, out=tmp_path, report=False).table()
    before, after = (rows[rows.point == point].set_index("game_id") for point in (0, 1))
    changed = (before.score_0 != after.score_0) | (before.score_1 != after.score_1)
    assert (before.win_0 != after.win_0).any() and changed.mean() < 0.02
