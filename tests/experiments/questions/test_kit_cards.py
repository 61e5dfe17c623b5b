"""The card loop in games that are built on the kit."""

import numpy as np
import pytest

from experiments.plugin.plugin import GameSource
from experiments.questions.card_sections import changes_section, values_section
from experiments.questions.kit_cards import DECK
from experiments.setup.experiment import cases_for
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.setup.targets import figures_of
from simulator.card_kit.layout import Layout
from simulator.card_kit.piles import replace_card
from simulator.card_kit.worlds import audit_cards
from simulator.match import Match
from tests.conftest import ROOT
from tests.support.asking import ask

CIRCUS = str(ROOT / "examples/penny_circus.py")
EVEN = [f"Act {cost}{twin},{cost},2,0,Score {cost} points" for cost in range(1, 7) for twin in "ab"]
FEW = {"card_pairs": 30, "card_versions": 2000, "card_changes": 500}


def circus(folder, games, *cards):
    """Nobody can hire an act, so each is worth just what it scores."""
    rows = ["name,cost,copies,starting,effect", "Busker,0,0,8,Score 1 point", *EVEN, *cards]
    (folder / "acts.csv").write_text("\n".join(rows))
    keys = {"rules": {"cards": str(folder / "acts.csv"), "nights": 4}, "strategies": ["random"]}
    answers = ask("cards", games, CIRCUS, question_games={"cards": games, **FEW}, **keys)
    rows = values_section(DECK, answers).summary["card_values"]
    return answers, {row["card"]: row["verdict"] for row in rows}


@pytest.mark.scheduled
def test_a_dear_card_is_not_too_strong_for_being_worth_more(tmp_path):
    answers, verdicts = circus(tmp_path, 500)
    worth = DECK.worth(answers)
    assert np.ptp(worth.own_wins.value[0]) > 0.25
    assert set(verdicts.values()) == {"fair"} and "Busker" not in verdicts
    assert not answers.beside("card_changes").played


def test_cards_that_are_off_the_trend_are_named_and_get_another_text(tmp_path):
    planted = "Bargain,1,2,0,Score 6 points", "Dud,6,2,0,Score 1 point"
    planted += ('Encore,6,2,0,"At the finale, score 1 point"',)
    answers, verdicts = circus(tmp_path, 500, *planted)
    assert (verdicts.pop("Bargain"), verdicts.pop("Dud")) == ("too strong", "too weak")
    assert verdicts.pop("Encore") == "not tested"
    assert set(verdicts.values()) == {"fair"}
    rows = changes_section(DECK, answers.beside("card_changes")).summary["card_changes"]
    tried = {row["card"]: int(row["try"].split()[1]) for row in rows}
    assert tried["Bargain"] <= 2 and 4 <= tried["Dud"] <= 8
    assert {row["result"] for row in rows} == {"confirmed"}
    assert values_section(DECK, answers).findings[0].action.startswith("Try Bargain as “Score")


@pytest.mark.scheduled
def test_points_go_with_a_card_that_is_swapped_in(tmp_path):
    rows = [f"Land {cost}{twin},{cost},2,0,{cost}," for cost in range(1, 7) for twin in "ab"]
    head = "name,cost,copies,starting,points,effect", "Rock,0,0,10,1,"
    (tmp_path / "cards.csv").write_text("\n".join([*head, *rows]))
    rules = {"cards": str(tmp_path / "cards.csv"), "rounds": 2}
    keys = {"rules": rules, "strategies": ["random"], "question_games": {"cards": 300, **FEW}}
    rows = values_section(DECK, ask("cards", 300, "deck-builder", **keys)).summary["card_values"]
    gains = {row["card"]: row["over_generic"].value for row in rows}
    assert (gains["Land 1a"], gains["Land 6a"]) == pytest.approx((0, 5), abs=0.7)


@pytest.mark.scheduled
def test_where_a_swap_may_miss_points_no_card_can_be_weak():
    changes = Changes(questions=["cards"], strategies=["random"])
    experiment = load_experiment(str(ROOT / "benchmarks/games/kingdom.py"), changes)
    (case,) = cases_for(experiment, "cards")
    assert {"Province", "Gardens"} <= {*case.notes["underrated"]}


def test_a_replaced_card_leaves_the_census_true():
    experiment = load_experiment(CIRCUS, Changes(questions=[]))
    game = experiment.roster.game
    state = Match(game, experiment.points[0].settings(game)).state
    deck, cards = state.decks[1], int(state.table.census.cards)
    assert [replace_card(state, deck, place, 3) for place in (0, deck.length - 1)] == [0, 0]
    assert list(deck.cards[: deck.length]) == [3, 0, 0, 3] and state.table.census.cards == cards
    assert not [*audit_cards(Layout(game.state), state, str)]


def test_a_cell_that_a_rule_sets_is_part_of_the_design():
    row = {"name": "Wall", "cost": 2, "copies": 3, "hull": 4, "faction": "rust", "effect": "Heal 1"}
    (design,) = DECK.designs({"cards": [row], "card_cost": {"Wall": 5}, "card_hull": {"Wall": 6}})
    assert (design.cost, design.type, design.text) == (5, "rust", "Heal 1; hull: 6")


def test_only_card_games_have_the_question_and_none_asks_it_by_default():
    assert "cards" not in GameSource.find("examples/night_ferry.py", ROOT).plugin.questions
    experiment = load_experiment(CIRCUS, Changes())
    assert "cards" in experiment.roster.questions and "cards" not in experiment.questions


def test_a_target_can_name_a_card_only_where_cards_can_be_swapped():
    circus, ferry = (
        load_experiment(str(ROOT / "examples" / n), Changes())
        for n in ("penny_circus.py", "night_ferry.py")
    )
    assert "card_wins.Clown" in figures_of(circus)
    assert not [name for name in figures_of(ferry) if "card" in name]


@pytest.mark.scheduled
def test_players_who_never_hold_a_card_are_told_of(tmp_path):
    (tmp_path / "acts.csv").write_text("\n".join(["name,cost,copies,starting,effect", *EVEN]))
    rules = {"cards": str(tmp_path / "acts.csv")}
    answers = ask("cards", 4, CIRCUS, rules=rules, strategies=["random"])
    assert values_section(DECK, answers).findings[0].text.startswith("No card could be swapped")
