"""When `learned` trains, what it starts from, and where its weights go."""

import json
import os
import shutil
from pathlib import Path

import pytest

import experiments
from experiments.files.errors import BadInput, BalanceError
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.training import self_play, stages
from experiments.training.plan import training_cases
from strategies.learned.trainer import Trainer
from tests.conftest import ROOT
from tests.support.learning import (
    FERRY,
    GAMES,
    KUHN,
    PIG,
    results,
    trained,
    use_own_cache,
    watch_trainings,
    weights_of,
)
from tests.support.runs import rows

pytestmark = pytest.mark.slow
BRIEF = 0.004


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    use_own_cache(monkeypatch, tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache"


@pytest.fixture
def trainings(monkeypatch):
    return watch_trainings(monkeypatch)


def sweep(game=FERRY, out="run", **options):
    options = {"games": 200, "effort": BRIEF, "questions": [], "report": False} | options
    return experiments.run(game, out=out, **options)


def test_a_seed_gives_the_same_weights_for_any_jobs(own_cache):
    first = weights_of(trained(FERRY, jobs=1, effort=BRIEF))
    shutil.rmtree(own_cache)
    assert weights_of(trained(FERRY, jobs=2, effort=BRIEF)) == first
    assert weights_of(trained(FERRY, effort=BRIEF, seed=2))["network"] != first["network"]


def test_an_interrupted_training_goes_on_to_the_same_weights(own_cache, monkeypatch):
    whole = weights_of(trained(FERRY, effort=BRIEF))
    shutil.rmtree(own_cache)
    steps, step = [], Trainer.step

    def stopping(trainer, threads):
        steps.append(int(trainer.progress.step))
        if len(steps) == 4:
            raise KeyboardInterrupt
        step(trainer, threads)

    monkeypatch.setattr(Trainer, "step", stopping)
    monkeypatch.setattr(stages, "_SAVE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        trained(FERRY, effort=BRIEF)
    assert weights_of(trained(FERRY, effort=BRIEF)) == whole
    assert steps[:6] == [0, 1, 2, 3, 3, 4]


def test_it_is_seated_by_default_and_one_training_serves_every_point(trainings):
    table = sweep(vary={"players": [2, 3], "capacity": [10, 14]}).table()
    assert set(table.strategy_0) == {"learned"}
    sweep(out="one point", set={"players": 3}, from_run="run")
    assert [len(plan.spec.covers) for plan in trainings] == [4]


@pytest.mark.scheduled
def test_an_edited_card_needs_less_training_than_an_edited_rule(trainings):
    sheet = (ROOT / "experiments/magic_city/cards.csv").read_text("utf-8")
    Path("cards.csv").write_text(
        sheet.replace("Glamour,Magic,2,0,score 2", "Glamour,Magic,2,0,score 3")
    )
    for rules in ({"cards": "cards.csv"}, {"cards": "cards.csv", "hand_size": 6}):
        trained("magic-city", effort=BRIEF, rules=rules)
    assert [plan.is_edit for plan in trainings] == [True, False]


def test_a_run_keeps_its_weights_and_extends_with_no_cache(own_cache, trainings):
    sweep(games=400, out="whole")
    sweep()
    shutil.rmtree(own_cache)
    sweep(games=400)
    assert len(trainings) == 1
    assert rows("run").equals(rows("whole"))
    with pytest.raises(BadInput, match="weights of the strategy learned have changed"):
        sweep(effort=2 * BRIEF)


def test_a_damaged_cache_is_trained_again(own_cache):
    first = weights_of(trained(FERRY, effort=BRIEF))
    for path in own_cache.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert weights_of(trained(FERRY, effort=BRIEF)) == first


@pytest.mark.parametrize("game", ["lost-cities", "magic-city"])
def test_shipped_weights_serve_the_shipped_rules_and_every_question_but_moves_and_plans(
    game, trainings
):
    questions = sorted(load_experiment(game).roster.questions.keys() - {"moves", "plans"})
    weights = weights_of(
        trained(game, questions=questions, strategies=None, seed=5, second_opinions=True)
    )
    assert not trainings
    assert weights["network"] == load_experiment(game).roster.strategy("learned").weights["network"]


def test_training_covers_the_bans_and_prices_that_questions_try():
    changes = Changes(strategies=["learned"], questions=["worker_spots", "suggested_challenges"])
    practice = [
        each for group in training_cases(load_experiment("magic-city", changes)) for each in group
    ]
    assert len({each.case.fork_settings for each in practice if "Ban" in each.key}) == 13
    assert len({each.settings.priced_challenges[-1] for each in practice}) > 5


def test_a_game_can_name_its_own_heuristic(trainings):
    source = Path(PIG).read_text().replace("imagine)", "imagine, heuristic=hold_at_20)")
    Path("pig.py").write_text(source)
    table = sweep("pig.py", strategies=None).table()
    own = sweep("pig.py", out="own", strategies=["pig.py:hold_at_20"]).table()
    assert set(table.strategy_0) == {"default"} and not trainings
    assert table.score_0.equals(own.score_0)


@pytest.mark.scheduled
def test_a_games_own_facts_and_tags_are_what_it_sees():
    """Told nothing of its card, it can do no better than play blind."""
    hooks = "def facts(table, me, rules, facts):\n    add_fact(facts, 0, table.turns)\n\n"
    source = Path(KUHN).read_text().replace("payoffs=True", "payoffs=True, facts=facts")
    Path("blind.py").write_text(
        source.replace("game = ", f"from simulator import add_fact\n{hooks}game = ")
    )
    blind, seeing = (trained(game, effort=0.05, warm_start=False) for game in ("blind.py", KUHN))
    assert len(weights_of(blind)["network"]["slots"]) < len(weights_of(seeing)["network"]["slots"])


def test_a_fault_that_only_training_meets_has_its_line():
    fault = "    table.scores[table.turns // 9 * 100] += 0\n    if move == ROLL:"
    source = Path(PIG).read_text().replace("    if move == ROLL:", fault, 1)
    Path("pig.py").write_text(source.replace("table.turns // 9", "table.at_stake // 70"))
    with pytest.raises(BalanceError, match=r"pig\.py, line \d+.*IndexError"):
        trained("pig.py", effort=0.3)


@pytest.mark.scheduled
def test_search_builds_on_any_player_and_its_long_shots_find_a_blind_spot():
    pig = trained(PIG, effort=BRIEF, rules={"goal": 30})
    assert pig.roster.policy_of("search") == "learned"
    Path("bots.py").write_text("def timid(table, me, rules, rng):\n    return table.at_stake > 0\n")
    assert results(pig, "search:bots.py:timid", "bots.py:timid", 200).mean() > 0.6
    with pytest.raises(BadInput, match="cannot build on a search"):
        pig.roster.including("search:search")
    city = load_experiment("magic-city", Changes(set={"weights.search.budget": 600}))
    plain = results(city, "search", "default", 40)
    city = load_experiment(
        "magic-city", Changes(set={"weights.search.budget": 600, "weights.search.long_shots": 3})
    )
    assert not (results(city, "search", "default", 40) == plain).all()


@pytest.mark.scheduled
def test_the_report_says_how_good_it_is_and_warns_of_a_weak_one():
    sweep(KUHN, effort=0.2, report=True)
    (learned,) = json.loads(Path("run/summary.json").read_text())["learned"]
    assert len(learned["curve"]) == 2 * self_play.SNAPSHOTS - 1 and not learned["too_weak"]
    assert learned["ladder"][0]["rival"] == "random"
    sweep(
        "magic-city",
        out="weak",
        strategies=["learned"],
        set={"spot_points": 2},
        games=4,
        report=True,
    )
    assert "too weak" not in Path("weak/report.html").read_text("utf-8")
    content = {"game": "magic-city", "warm_start": False, "rules": {"spot_points": 3}}
    sweep(content, out="weaker", strategies=["learned"], games=4, report=True)
    assert "learned loses to default" in Path("weaker/report.html").read_text("utf-8")


@pytest.mark.scheduled
def test_check_tournament_train_and_tune_work_with_it(balance, tmp_path, trainings):
    shutil.copy(FERRY, tmp_path)
    Path("x.toml").write_text(
        f'game = "night_ferry.py"\ngames = 2000\neffort = {BRIEF}\n'
        "[targets]\nmean_rounds = [1, 8]\n[tune]\ncopies = [3, 8]\n"
    )
    assert "mean_rounds" in balance("check", "x.toml", status=1).stdout
    assert "players retrained for each design" in balance("tune", "x.toml", "--out", "t").stdout
    searched_with = {case.settings.copies for case in trainings[1].groups[0]}
    assert searched_with == set(range(3, 9))
    assert "network" not in Path("t/tuned.toml").read_text()
    balance("train", "x.toml", "--out", "w.json")
    assert json.loads(Path("w.json").read_text())["format"] == 2
    balance("train", "x.toml", "--strategy", "w.json", "--against", "random", "--out", "v.json")
    ranks = balance("tournament", "x.toml", "--strategies", "learned,v.json,random", "--games", 48)
    assert "v.json" in ranks.stdout + next(Path("runs").glob("*/report.html")).read_text("utf-8")


@pytest.mark.scheduled
def test_stored_weights_play_the_same_on_any_processor_and_back_end(balance, tmp_path):
    Path("x.toml").write_text(f"game = {json.dumps(KUHN)}\nwarm_start = false\n")
    sweep = ["sweep", "x.toml", "--games", 4000, "--effort", BRIEF, "--ask", "none", "--no-report"]
    balance(*sweep, "--out", "here", "--jobs", 1)
    plainest = os.environ | {"NUMBA_CPU_NAME": "generic", "BALANCE_CACHE_DIR": str(tmp_path / "c")}
    balance(*sweep, "--out", "there", "--jobs", 2, "--backend", "processes", env=plainest)
    assert rows("here").equals(rows("there"))


@pytest.mark.scheduled
def test_a_game_that_can_be_stalled_for_ever_ends_and_is_reported():
    sweep(str(GAMES / "standoff.py"), effort=0.05, report=True)
    assert rows("run").turns.max() < 30_000
    assert "If a player can stall at no cost" in Path("run/report.html").read_text("utf-8")
