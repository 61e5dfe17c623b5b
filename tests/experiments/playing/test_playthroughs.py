"""The notable games that a sweep writes out for its report, and the chances in them."""

import gzip
import json
import shutil

import pytest

import experiments
from experiments.cases import Case, Series
from experiments.playing.playthroughs import chances
from experiments.plugin.roster import Roster
from experiments.running.replay import Replay
from experiments.store.folder import FILE, read_playthroughs
from experiments.store.stored_run import StoredRun
from experiments.sweeping.report import write_report
from reports.manifest import GAMES
from simulator.game import NO_MOVE
from simulator.match import Match
from tests.support.games import subject

pytestmark = pytest.mark.slow

VIEWER = '<details class="viewer"'


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    options = {"games": 100, "questions": [], "jobs": 1, "strategies": ["default", "yardstick"]}
    return experiments.run("lost-cities", out=tmp_path_factory.mktemp("run"), **options)


@pytest.fixture
def folder(swept, tmp_path):
    return shutil.copytree(swept.path, tmp_path / "run")


def rebuilt(folder):
    write_report(StoredRun.open(folder))
    return (folder / "report.html").read_text("utf-8")


def test_a_written_out_game_is_the_recorded_one(swept):
    run = StoredRun.open(swept.path)
    (game,) = read_playthroughs(run.folder, run.manifest)
    row = swept.table().iloc[game.game_id]
    assert game.players == [row.strategy_0, row.strategy_1]
    assert (game.wins, len(game.steps) - 1) == ([row.win_0, row.win_1], row.turns)
    assert game.steps[-1].table[0] == [
        "scores",
        f"player 1: {row.score_0}, player 2: {row.score_1}",
    ]
    assert game.chances and all(sum(each) == pytest.approx(1) for each in game.chances.values())


def test_a_report_shows_them_without_playing(folder, monkeypatch):
    monkeypatch.delattr(Match, "__init__")
    assert rebuilt(folder).count(VIEWER) == 1


@pytest.mark.parametrize(
    ("change", "warning"),
    [({"format": 2}, "newer balance"), ({"games": [{}]}, "damaged"), ({"run": 0}, "")],
)
def test_a_report_does_without_a_file_that_it_cannot_use(folder, caplog, change, warning):
    content = json.loads(gzip.decompress((folder / FILE).read_bytes()))
    (folder / FILE).write_bytes(gzip.compress(json.dumps(content | change).encode()))
    run = StoredRun.open(folder)
    assert read_playthroughs(run.folder, run.manifest) == []
    assert warning in caplog.text


def test_a_run_without_them_keeps_its_commands(folder):
    (folder / FILE).unlink()
    page = rebuilt(folder)
    assert VIEWER not in page and "balance replay" in page


def test_chances_in_kuhn_poker_are_the_exact_ones_and_ignore_the_hidden_card():
    roster = Roster(subject("benchmarks/games/kuhn_poker.py").source)
    replay = Replay(roster, Series(GAMES, [Case({}, ("random",))], 1, 1), 0, 0)
    state = replay.match.state
    state.seats[0].card, state.seats[1].card = 2, 3
    positions = [(state, 0), (state, 1), (state, NO_MOVE)]
    found, count = chances(replay, positions, 4000, seconds=60)
    # A pass is followed by a fold one time in four, and a bet by the rival's one time in two.
    assert [each[0] for each in found] == pytest.approx([3 / 8, 3 / 4, 9 / 16], abs=0.03)
    assert count == 4000
    assert chances(replay, positions, 4000, seconds=-1)[1] == 0
