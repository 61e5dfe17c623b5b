"""Targets and `check`. Run as a module, it measures the rate of wrong verdicts at length."""

import json
import math
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom

from experiments.balancing.check import check, looks
from experiments.files.errors import BadInput
from experiments.running.backends import Workers
from experiments.setup.study import load_experiment
from reports.analysis.figures import Figure
from reports.page.words import ROUNDS, SHARE
from reports.sections.targets import Target, cautious_intervals
from reports.statistics.estimates import FOLDS, Interval, rate
from tests.support.reports import experiment
from tests.support.timer import TIMER, command, exact_rounds, timer

TRUTH = exact_rounds()


def checked(tables, error_rate=0.05, **changes):
    return check(timer(tables, **changes), Workers(1), error_rate, what="")


def verdicts(low, seeds, games, error_rate):
    target = f"[targets]\nmean_rounds = [{low}, inf]"
    runs = (checked(target, error_rate, seed=seed, games=games) for seed in range(seeds))
    return Counter(judged.status.value for (judged,) in runs)


@pytest.mark.scheduled
def test_on_a_bound_few_verdicts_are_given():
    """A miss is wrong here, and a pass would be wrong for a bound a hair's breadth higher."""
    seen = verdicts(TRUTH, seeds=50, games=2400, error_rate=0.3)
    assert 0 < seen["met"] + seen["missed"] <= 0.3 * 50


def test_beside_a_bound_verdicts_are_right():
    assert verdicts(TRUTH - 0.4, seeds=6, games=4800, error_rate=0.05) == {"met": 6}
    assert verdicts(TRUTH + 0.4, seeds=6, games=4800, error_rate=0.05) == {"missed": 6}


@pytest.mark.parametrize("expected", [0.02, 0.1, 0.5, 2, 5, 10])
def test_the_interval_of_a_rare_event_holds_in_both_tails(expected):
    games, level, events = 10 * FOLDS, 0.99, np.arange(45)
    hits = (np.arange(FOLDS) < events[:, None]).astype(float)
    figure = Figure("rare", "", "", SHARE, 0, lambda _: rate(hits, np.full(hits.shape, 10.0)))
    run = SimpleNamespace(cases=lambda: events, games_played=[games] * len(events))
    intervals, truth = cautious_intervals(figure, run, level), expected / games
    chances = binom.pmf(events, games, truth)
    assert chances[[each.low > truth for each in intervals]].sum() <= 0.005
    assert chances[[each.high < truth for each in intervals]].sum() <= 0.005


def test_what_has_not_happened_yet_is_not_ruled_out():
    (few,) = checked("[targets]\nstall_rate = [0, 0.002]", games=600)
    (many,) = checked("[targets]\nstall_rate = [0, 0.002]", games=50_000)
    assert (few.status, many.status) == ("undecided", "met")
    assert many.games < 50_000


def test_a_handful_of_games_decides_nothing():
    judged = checked("[targets]\nmean_rounds = [0, 99]\nchallenge_share = [0.9, 1]", games=12)
    assert [each.status for each in judged] == ["undecided", "undecided"]


def test_each_point_stops_when_it_is_decided():
    tables = f"[vary]\nelection_window = [2, 10]\n[targets]\nmean_rounds = [{TRUTH}, 99]"
    easy, hard = checked(tables, games=2000)
    assert (easy.status, easy.games, easy.label) == ("met", 600, "election window = 2")
    assert (hard.status, hard.games, hard.point) == ("undecided", 2000, 1)


def test_games_that_overflow_to_disk_give_the_same_figures(monkeypatch):
    target = f"[targets]\nmean_rounds = [{TRUTH}, 99]"
    (in_memory,) = checked(target, games=1500)
    monkeypatch.setattr("experiments.balancing.check.MOST_GAMES_IN_MEMORY", 1000)
    assert checked(target, games=1500)[0].interval == in_memory.interval
    assert in_memory.games == 1500


@pytest.mark.slow
def test_a_question_is_asked_at_every_point():
    tables = "[vary]\nelection_window = [0, 10]\n[question_games]\nrunaway_leader = 100_000\n"
    judged = checked(tables + "[targets]\ngift_growth = [-50, 50]")
    assert [each.status for each in judged] == ["met", "met"]
    assert judged[0].interval != judged[1].interval


def test_a_seat_is_judged_only_where_it_exists():
    tables = "[vary]\nplayers = [2, 3]\n[targets]\nseat_2_win_share = [0, 1]"
    assert [each.point for each in checked(tables, set={"market_deck_size": 25})] == [1]


@pytest.mark.parametrize("budget", [1, 600, 700, 100_000, 2_000_000_000])
def test_looks_rise_to_the_budget(budget):
    counts = looks(budget)
    assert counts == sorted(set(counts)) and counts[-1] == budget and len(counts) < 25


def test_a_near_miss_is_shown_with_enough_digits():
    target = Target(Figure("rounds", "", "", ROUNDS, 1, None), 12, math.inf)
    assert target.show(Interval(11.96, 11.93, 11.99)) == "11.96 rounds (11.93 to 11.99)"


def test_every_mistake_is_told_at_once():
    tables = """
        hand_size = 0
        [targets]
        mean_round = [1, 2]
        sd_rounds = [3, 2]
        tie_rate = 0.1
        stall_rate = [nan, 1]
        [precision]
        mean_score = 0
        [tune]
        reserve_size = [9, 8]
    """
    with pytest.raises(BadInput) as error:
        timer(tables, precision={"luck": 1})
    told = ("hand_size", "'mean_rounds'?", "[2, 3]", "tie_rate", "stall_rate", "above 0", "--prec")
    told += ("[8, 9]",)
    assert [words for words in told if words not in str(error.value)] == []


@pytest.mark.parametrize(
    ("wanted", "flags", "status", "words"),
    [
        ("[5, 7]", [], 0, "Every target is met"),
        ("[12, 15]", [], 1, "the target is 12 to 15 rounds"),
        ("[6, 9]", [], 0, "Undecided: mean_rounds"),
        ("[6, 9]", ["--strict"], 1, "Undecided: mean_rounds"),
    ],
)
def test_exit_status(tmp_path, monkeypatch, wanted, flags, status, words):
    monkeypatch.chdir(tmp_path)
    Path("a.toml").write_text(f"{TIMER}[targets]\nmean_rounds = {wanted}")
    assert words in command("check", "a.toml", "--games", 600, *flags, status=status).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["a.toml"]


def test_no_targets_is_bad_input():
    assert "[targets]" in command("check", "magic-city", status=2).stderr


@pytest.mark.parametrize(("name", "status"), [("sweep", 0), ("check", 1)])
def test_reports_show_each_verdict(tmp_path, name, status):
    targets = "mean_rounds = [6, 9]\nsd_rounds = [-inf, 1]\nstall_rate = [0, 0.1]"
    (tmp_path / "a.toml").write_text(f"{TIMER}[targets]\n{targets}")
    command(name, tmp_path / "a.toml", "--games", 600, "--out", tmp_path / "run", status=status)
    rows = json.loads((tmp_path / "run/summary.json").read_text())["targets"]
    assert [row["verdict"] for row in rows] == ["undecided", "missed", "met"]
    assert rows[1]["target"] == [None, 1]
    assert "the target of at most 1 rounds." in (tmp_path / "run/report.html").read_text("utf-8")
    assert not any("Infinity" in path.read_text() for path in tmp_path.glob("run/*.json"))


def test_the_shipped_study_is_sound():
    study = load_experiment("magic-city-rebalance")
    assert len(study.points) == len(study.file.targets) == 3


if __name__ == "__main__":
    for low in (TRUTH, TRUTH + 0.02):
        print(f"truth {TRUTH}, target from {low}:", dict(verdicts(low, 400, 4800, 0.05)))


@pytest.mark.parametrize(
    ("wanted", "cure"), [([0, 5], "write 0.25 for 25%"), ([0, 0], r"as in \[0, 0.001\]")]
)
def test_a_share_that_any_game_or_none_would_meet_is_refused(wanted, cure):
    with pytest.raises(BadInput, match=cure):
        experiment("lost-cities", targets={"stall_rate": wanted})
