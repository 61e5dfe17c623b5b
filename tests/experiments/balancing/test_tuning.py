"""`tune` against the no-purchase timer, whose answers are known."""

import itertools
import json
import re
import tomllib
from pathlib import Path

import pytest
import tomlkit

from experiments.balancing.search import Search
from experiments.balancing.tuned_files import _update, tuned_toml
from experiments.balancing.tuner import tune
from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput
from experiments.files.lists import edited_list
from experiments.files.sheets import read_list
from experiments.magic_city import plugin
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.setup.tune_table import levers_of
from simulator.jit.records import raw
from tests.support.timer import TIMER, command, exact_rounds, timer

COUNTS = "[vary]\nplayers = [2, 3, 4]\n"


def tuned(rounds, levers, more="", games=1000, **changes):
    tables = f"{more}[targets]\nmean_rounds = {rounds}\n[tune]\n{levers}"
    return tune(timer(tables, games=games, **changes), Workers(1)).account


def changes(account):
    return {move.name: move.value for move in account.changes}


@pytest.mark.parametrize("deck", [25, 31, 40])
def test_it_finds_the_one_answer(deck):
    rounds = exact_rounds(deck)
    account = tuned([rounds - 0.5, rounds + 0.5], "market_deck_size = [10, 40]")
    assert changes(account) == {"market_deck_size": deck} and account.status == "met"


@pytest.mark.parametrize(
    "levers",
    [
        "market_deck_size.each = [24, 40]",
        "market_deck_size = {2 = [24, 40], 3 = [24, 40], 4 = {choices = [26, 28, 30, 32]}}",
    ],
)
def test_it_finds_the_answer_for_each_player_count(levers):
    account = tuned([9.5, 10.5], levers, COUNTS, set={"market_deck_size": 26})
    decks = {n: deck for n in (2, 3, 4) for deck in range(41) if exact_rounds(deck, n) == 10}
    assert changes(account) == {f"market_deck_size.{n}": deck for n, deck in decks.items()}


def test_whole_bounds_do_not_round_the_figures():
    rules = {"market_deck_size": 30, "election_window": 9}
    account = tuned([8, 9], "market_deck_size = [24, 40]", set=rules)
    assert exact_rounds(changes(account)["market_deck_size"], window=9) == 8.5


def test_an_answer_that_fresh_games_refute_is_searched_for_again(monkeypatch):
    best_from, lucky = Search.best_from, []

    def fooled_at_first(search, start):
        if lucky:
            return best_from(search, start)
        lucky.append((1,))
        search.evidence.meets = lambda _: True
        return lucky[0]

    monkeypatch.setattr(Search, "best_from", fooled_at_first)
    account = tuned([9.5, 10.5], "market_deck_size = [24, 40]")
    assert changes(account) == {"market_deck_size": 28} and account.status == "met"


def test_of_many_answers_it_takes_the_smallest_change():
    levers = "market_deck_size = [24, 34]\nelection_window = [0, 10]\nspot_points = [0, 3]"
    answers = (
        (0.25 * (deck > 24) + 0.25 * (window < 10) + (deck - 24 + 10 - window) / 10, deck, window)
        for deck, window in itertools.product(range(24, 35), range(11))
        if 17.6 < exact_rounds(deck, window=window) < 30
    )
    _, deck, window = min(answers)
    expected = {"market_deck_size": deck, "election_window": window}
    assert changes(tuned([17.6, 30], levers)) == expected


@pytest.mark.parametrize("bounds", [[24, 40], [26, 40]])
def test_a_design_that_meets_its_targets_is_left_alone(bounds):
    account = tuned([5, 20], f"market_deck_size = {bounds}\ndiscard_hand.choices = [true, false]")
    assert not account.changes and account.status == "met"


def test_choices_may_be_words_and_lists():
    levers = 'market_costs.choices = [[1, 2, 3], [20, 20, 20]]\nsize_spots.choices = ["cumulative"]'
    tables = f"[targets]\nmean_purchases = [0, 0.05]\n[tune]\n{levers}"
    rules = {"generic_copies": 0, "market_deck_size": 60, "draft_size": 10}
    experiment = timer(tables, games=600, strategies=["default"], set=rules)
    assert changes(tune(experiment, Workers(1)).account) == {"market_costs": [20, 20, 20]}


def test_a_real_value_is_tuned_between_whole_bounds():
    tables = "[targets]\nmean_rounds = [1, 2]\n[tune]\nweights.passive.own_points = [0, 2]"
    (lever,) = levers_of(timer(tables)).levers
    assert 0.37 in lever.values and lever.values[-1] == 2


@pytest.mark.scheduled
def test_a_real_value_moves_no_further_than_it_must(tmp_path):
    (tmp_path / "a.toml").write_text("""
        game = "lost-cities"
        games = 600
        weights.default.hope = 1.0
        targets.expeditions_started = [0, 3]
        tune.weights.default.hope = [0, 1]
    """)
    found = tune(load_experiment(str(tmp_path / "a.toml")), Workers(1)).account
    assert 0 < changes(found)["weights.default.hope"] < 1
    assert 2.7 < found.after[0].interval.value < 3 < found.before[0].interval.value


@pytest.mark.slow
def test_a_gain_that_only_many_games_can_show_is_found(tmp_path):
    (tmp_path / "a.toml").write_text("""
        game = "lost-cities"
        strategies = ["yardstick"]
        games = 200_000
        targets.mean_score = [21.15, 30]
        tune.bonus_points.choices = [20, 33]
    """)
    found = tune(load_experiment(str(tmp_path / "a.toml")), Workers(1)).account
    assert changes(found) == {"bonus_points": 33} and found.status == "met"


def test_conflicting_targets_are_shown_as_a_trade_off(tmp_path):
    tables = "[targets]\nmean_rounds = [9.2, 20]\nsd_rounds = [2.5, 9]\n"
    (tmp_path / "a.toml").write_text(f"{TIMER}{tables}[tune]\nelection_window = [0, 10]")
    done = command("tune", tmp_path / "a.toml", "--games", 600, "--out", tmp_path / "t", status=1)
    assert "No setting was found" in done.stdout and "but then sd_rounds is" in done.stdout
    assert "mean_rounds may be met" in done.stdout and "sd_rounds may be met" not in done.stdout
    assert "The players were not retrained" in done.stdout
    assert "inside the target" in (tmp_path / "t/report.html").read_text("utf-8")
    summary = json.loads((tmp_path / "t/summary.json").read_text())
    assert summary["verdict"] == "missed"
    assert [each["reached"] for each in summary["trade_offs"]] == [True, True]


def test_out_of_reach_it_goes_to_the_bound_and_changes_nothing_else():
    account = tuned([50, 60], "market_deck_size = [24, 30]\nspot_points = [0, 3]", games=600)
    assert changes(account) == {"market_deck_size": 30} and account.status == "missed"
    assert not account.alternatives[0].reached


def test_the_tuned_file_works_from_anywhere_and_spares_the_users_files(tmp_path, monkeypatch):
    design, out = tmp_path / "design", tmp_path / "runs/out"
    for folder in (design, out):
        folder.mkdir(parents=True)
    (design / "mine.csv").write_text("letters,points\nAB,2\nCD,2\nAC,2\nBD,2\nAAAA,6\n")
    (tmp_path / "cards.csv").write_bytes(plugin.lists["cards"].shipped.read_bytes())
    weights = {"format": 1, "game": "magic-city", "strategy": "default", "weights": {}}
    (design / "bot.json").write_text(json.dumps(weights))
    (design / "a.toml").write_text("""
        game = "magic-city"
        strategies = ["bot.json"]
        rules = {challenges = "mine.csv", market_deck_size = 46}
        targets.challenge_share = [0.3, inf]
        tune.challenge_points.pair = [1, 30]
    """)
    (out / "tuned.toml").write_text("# mine")
    monkeypatch.chdir(tmp_path)
    command("tune", "design/a.toml", "--games", 600, "--out", out, "--set", "cards=cards.csv")
    assert (out / "tuned.toml").read_text() == "# mine"
    points = tomllib.loads((out / "tuned-2.toml").read_text())["rules"]["challenge_points"]["pair"]
    sheet = read_list(out / "tuned-challenges.csv", plugin.lists["challenges"], SheetOptions())
    assert points > 2 and [row.points for row in sheet] == [points] * 4 + [6]
    monkeypatch.chdir(design)
    again = load_experiment(str(out / "tuned-2.toml"))
    assert again.file.games == 600 and len(again.base.rules["challenges"].rows) == 5
    assert not tune(again, Workers(1)).account.changes


def test_it_will_not_replace_the_file_that_it_starts_from(tmp_path):
    tables = "[targets]\nmean_rounds = [1, 9]\n[tune]\nhand_size = [4, 6]"
    (tmp_path / "tuned.toml").write_text(TIMER + tables)
    done = command("tune", tmp_path / "tuned.toml", "--out", tmp_path, status=2)
    assert "starts from" in done.stderr


@pytest.mark.slow
def test_retrained_weights_go_into_the_tuned_file():
    """A player that shuns points is easy to improve."""
    tables = """
        [weights.passive]
        own_points = -1.0
        score_spot = -0.1
        [targets]
        mean_rounds = [7.5, 8.5]
        [tune]
        market_deck_size = [24, 30]
    """
    given = timer(tables, games=1000)
    found = tune(given, Workers(1), retrain=True)
    written = tomllib.loads(tuned_toml(given, Changes(), found, Path()))
    assert written["rules"]["market_deck_size"] == 26
    weights = found.experiment.roster.strategy("passive").named_weights
    assert weights != given.roster.strategy("passive").named_weights
    assert written["weights"]["passive"].items() <= weights.items()
    assert written["weights"]["passive"]["score_spot"] != -0.1
    assert "players retrained" in found.account.conclusion


def test_overrides_are_written_into_their_lists():
    name = timer("").base.rules["cards"].rows[0].name
    rules = {"challenge_points": {"BA": 9, "pair": 4}, "card_points": {name: 3}}
    rules |= {"card_copies": {name: 5}, "card_effect": {name: "take 1"}}
    settings = timer("", set=rules).base.settings(plugin.game)
    lists = {n: tuple(edited_list(n, plugin.overrides, settings)) for n in plugin.lists}
    assert [row.points for row in lists["challenges"][:7]] == [9, 4, 4, 4, 4, 4, 4]
    assert lists["cards"][0].points == 3
    plain = settings.model_copy(update=lists | {rule: {} for rule in rules})
    assert raw(plugin.game.packed(plain)) == raw(plugin.game.packed(settings))


def test_a_table_can_be_tuned_for_each_player_count():
    experiment = timer(
        f"{COUNTS}[tune]\nchallenge_points.pure3.each = [1, 9]", set={"market_deck_size": 26}
    )
    space = levers_of(experiment)
    assert [lever.now for lever in space.levers] == [[4]] * 3
    cases = (space.set_on(point, (0, 3, 8)) for point in experiment.points)
    assert [case.settings(plugin.game).challenge_points["pure3"] for case in cases] == [1, 4, 9]


@pytest.mark.parametrize(
    ("lever", "words"),
    [
        ("hand_sise = [4, 6]", "did you mean 'hand_size'"),
        ("hand_size = [6, 4]", r"write \[4, 6\]"),
        ("hand_size = [4, 5, 6]", "choices"),
        ("hand_size = [4.5, 6]", "whole number"),
        ("hand_size = [0, 6]", "at least 1"),
        ("hand_size = [1, inf]", "two bounds"),
        ("hand_size.choices = []", "list of values"),
        ("hand_size.3 = [4, 6]", "no point has 3 players"),
        ('"hand_size.2" = [4, 6]\nhand_size = [4, 6]', "tuned twice"),
        ("election_window = [4, 6]", "both varied and tuned"),
        ("challenge_points.pairs = [1, 4]", "did you mean 'pair'"),
        ('size_spots.choices = ["always"]', "cumulative"),
        ("weights.passive.nerve = [0, 1]", "no weight"),
        ("players = [2, 4]", "cannot be tuned"),
        ('cards.choices = ["none.csv"]', "no such file"),
    ],
)
def test_mistakes_name_their_cure(lever, words):
    with pytest.raises(BadInput, match=words):
        timer(f"[vary]\nelection_window = [8, 10]\n[tune]\n{lever}")


def test_bounds_that_the_rules_refuse_are_bad_input():
    with pytest.raises(BadInput, match="refuse every setting"):
        tuned([50, 60], "market_deck_size = [5, 9]")


@pytest.mark.parametrize(
    "text", ["rules.players = 3\nseed = 1\n", "seed = 1\n[rules]\nplayers = 3\n\n# Next.\n"]
)
def test_a_tuned_value_goes_next_to_the_other_rules(text):
    wanted = {"rules": {"players": 3, "card_points": {"Hex": 2}}, "seed": 1}
    _update(document := tomlkit.parse(text), wanted)
    assert tomllib.loads(document.as_string()) == wanted
    assert re.search("players = 3\n.*card_points", document.as_string())


def test_the_tuned_file_keeps_the_users_comments(tmp_path):
    tables = """# None for now.
[weights]
# default.haste = 2
# Why we vary it.
[vary.challenge_points]
pair = [2, 3]  # As in the notes.
[targets]  # From the playtest.
mean_rounds = [9.5, 10.5]
[tune]
market_deck_size = [24, 40]  # The box holds no more.
"""
    given = timer(tables, games=1000)
    text = tuned_toml(given, Changes(), tune(given, Workers(1)), tmp_path)
    assert tables in text
    assert tomllib.loads(text)["rules"] == {"draft_size": 1, "market_deck_size": 28}
