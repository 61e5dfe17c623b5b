"""What a replay tells beside the moves."""

import re

import pytest

from experiments.cases import Case, Series
from experiments.plugin.roster import Roster
from experiments.running.replay import Replay
from reports.manifest import GAMES
from tests.support.games import subject, tables_of

pytestmark = pytest.mark.slow

CITY = subject("magic-city")


@pytest.fixture(scope="module")
def game():
    """The row and the replay of a game with several lead changes, and much use of the spot."""
    tables = tables_of("magic-city", ("default",), 100, **CITY.shipped_lists)
    games = tables.read("games")
    games["spot"] = tables.read("points").groupby("game_id").spot.sum()
    row = games.loc[games.query("lead_changes > 1").spot.idxmax()]
    series = Series(GAMES, [Case(CITY.shipped_lists, ("default",))], 100, 1)
    return row, "\n".join(Replay(Roster(CITY.source), series, 0, int(row.game_id)).lines())


def test_each_recorded_lead_change_is_marked(game):
    row, text = game
    changes = re.findall(r"lead change \d+: player \d overtakes player \d, (\d+) to (\d+)", text)
    assert len(changes) == row.lead_changes > 1
    assert all(int(ahead) > int(behind) for ahead, behind in changes)


def test_a_card_scores_what_it_says_and_the_spot_scores_apart(game):
    row, text = game
    plays = re.findall(r"to score ([1-9]\d*)\n(?:    (?:why|\*\*).*\n)+(.*)\n(.*)", text)
    assert all(f"scores +{points} for Politics" in first for points, first, _ in plays)
    assert re.search(r"then, as workers act, player \d scores \+1 from the score spot", text)
    assert sum(map(int, re.findall(r"player 1 scores ([+-]\d+)", text))) == row.score_0
    assert text.endswith(f"scores: {row.score_0} {row.score_1}")


def test_every_move_has_a_reason_that_names_only_other_moves(game):
    row, text = game
    moves = re.findall(r"(?m)^\d+\. player \d (.*)\n    why: ([^:\n]*)(?:: (.*))?", text)
    assert len(moves) == row.decisions
    assert sum("ahead of" in why for _, why, _ in moves) > len(moves) / 5
    assert not any(move in others.split(" | ") for move, _, others in moves)
