"""Runs in a folder, and their rows."""

import time
from pathlib import Path

import pandas as pd
from click.testing import CliRunner

from experiments.commands import balance as cli
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_study
from experiments.sweeping.sweep import sweep


def play(out, game="lost-cities", jobs=1, **changes):
    changes = {"second_opinions": False} | changes
    return sweep(load_study(game, Changes(**changes)), out, Workers(jobs))


def command(*arguments, status=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(run, table="games"):
    frame = pd.read_parquet(Path(run, table))
    return frame.sort_values(["point", "game_id"], kind="stable", ignore_index=True)


def assert_same_rows(first, second, tables=("games", "expeditions")):
    for table in tables:
        pd.testing.assert_frame_equal(rows(first, table), rows(second, table))


def wait_for_parts(folder, process, count=1):
    while len(list(folder.glob("games/p*.parquet"))) < count:
        assert process.poll() is None
        time.sleep(0.01)
