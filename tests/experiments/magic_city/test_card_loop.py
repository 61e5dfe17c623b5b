"""The card loop: values, pairs and suggested changes, in sweeps, `compare` and targets."""

import json

import numpy as np
import pandas as pd
import pytest

from experiments.files.errors import BadInput
from experiments.magic_city.cards import DECK, usage_section
from experiments.questions.card_sections import changes_section, pairs_section, values_section
from experiments.questions.cards import versions
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from reports.analysis.answers import answers_to
from simulator.forks.interventions import OWN_TAGS, RIVAL_TAGS
from simulator.magic_city.settings import Card
from tests.support.asking import run_in_memory, table_of
from tests.support.worlds import asked, bare_rules, context, covers, made_up

VOTES = [f"Ballot {number},Politics,8,2," for number in range(12)]
DICE = [f"Dice {number},Event,8,0,roll 4+: score 4" for number in range(4)]
EVEN = {"hand_size": 2, "starting_workers": 0, "open_challenges": 0, "market_deck_size": 44}


def listed(folder, *cards, votes=VOTES):
    """Twelve equal cards, and these."""
    (folder / "cards.csv").write_text("\n".join(["name,type,copies,points,effect", *votes, *cards]))
    return EVEN | {"cards": str(folder / "cards.csv")}


def verdicts(answers):
    rows = values_section(DECK, answers).summary["card_values"]
    return {row["card"]: row["verdict"] for row in rows}


def test_equal_cards_raise_no_alarm(tmp_path):
    equal = [f"Dice {number},Magic,8,0,roll 4+: score 4" for number in range(12)]
    answers = asked("cards", 600, **listed(tmp_path, *equal, votes=[]))
    assert set(verdicts(answers).values()) <= {"fair", "undecided"}
    assert (
        values_section(DECK, answers).findings[0].text.startswith("No card is surely out of line")
    )
    assert pairs_section(answers.beside("card_pairs")).findings[0].text.startswith("No pair")
    assert not answers.beside("card_changes").played


def test_a_strong_card_and_a_useless_one_are_found_and_mended(tmp_path):
    answers = asked(
        "cards", 1500, **listed(tmp_path, *DICE, "Crown,Magic,2,0,score 4", "Dud,Magic,2,0,score 1")
    )
    found = verdicts(answers)
    assert found.pop("Crown") == "too strong" and found.pop("Dud") in ("too weak", "not tested")
    assert {found[vote.partition(",")[0]] for vote in VOTES} <= {"fair", "undecided"}
    rows = changes_section(DECK, answers.beside("card_changes")).summary["card_changes"]
    assert {row["card"]: (row["try"], row["result"]) for row in rows[:2]} == {
        "Crown": ("score 2", "confirmed"),
        "Dud": ("score 2", "confirmed"),
    }
    assert (
        "Winning decks most often hold" in usage_section(answers.beside("usage")).findings[0].text
    )


def test_a_pair_that_is_strong_only_together_is_found(tmp_path):
    pair = (
        "Lock,Event,2,0,score 2; at the election: score 9 per magic owned",
        "Key,Magic,2,0,score 2",
    )
    answers = asked("cards", 600, **listed(tmp_path, *pair))
    rows = pairs_section(answers.beside("card_pairs")).summary["card_pairs"]
    (found,) = (row for row in rows if row["stronger_together"])
    assert (found["card"], found["with"]) == ("Lock", "Key")
    assert found["points"].value == pytest.approx(9, abs=2.5)


def test_a_chosen_card_is_not_its_own_average_when_games_are_few(tmp_path):
    rules = listed(tmp_path, *DICE, "Crown,Magic,2,0,score 9")
    experiment = context(["cards"], 8, rules=rules, wishes={"only_cards": ["Crown"]})
    assert verdicts(answers_to(run_in_memory(experiment), "cards")) == {"Crown": "too strong"}


@pytest.mark.slow
def test_intervals_cover_made_up_worths(tmp_path):
    real, rng, hits = asked("cards", 4, **listed(tmp_path)), np.random.default_rng(1), []
    names, truth = DECK.worth(real).names, np.r_[[-3] * 4, np.linspace(-4, 4, 12)]
    for _ in range(40):
        drawn = rng.integers(len(names), size=(6, 1, 2000))
        margin = (
            truth[drawn[:3]].sum(axis=0) - truth[drawn[3:]].sum(axis=0) + rng.normal(0, 20, 2000)
        )
        cards = dict(zip((*OWN_TAGS, *RIVAL_TAGS), np.array(names)[drawn], strict=True))
        trial = made_up(real, **cards, margin_subject=margin, win_subject=margin > 0)
        hits.append(covers(DECK.worth(trial).margin[0], truth))
    assert np.mean(hits) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize(
    ("players", "draft", "own", "rivals"), [(2, 10, 3, 3), (3, 10, 3, 0), (2, 2, 2, 2)]
)
def test_the_swaps_suit_the_players_and_the_draft(tmp_path, players, draft, own, rivals):
    rules = bare_rules(tmp_path, players=players, draft_size=draft)
    rows = table_of(asked("cards", 4, **rules))
    assert (rows[[*OWN_TAGS]] != "").sum(axis=1).eq(own).all()
    assert (rows[[*RIVAL_TAGS]] != "").sum(axis=1).eq(rivals).all()
    assert set(rows[rows.card == "Generic Magic"].type) == {"C"}


def test_versions_change_one_number_and_the_least_first():
    card = Card(name="X", type="A", points=1, effect="pay 2 cards: score 10")
    found = [(each.points, each.effect) for each in versions(card, ("points", "effect"))]
    assert found[:2] == [(1, "pay 2 cards: score 9"), (1, "pay 2 cards: score 11")]
    assert all((points != 1) + (text != card.effect) == 1 for points, text in found)
    assert versions(Card(name="X", type="C", effect="draw a card"), ("points", "effect")) == []


def test_a_misspelt_card_is_refused():
    with pytest.raises(BadInput, match=r"--set only_cards: there is no card 'Glamor'.*Glamour"):
        load_experiment("magic-city", Changes(set={"only_cards": "Hex, Glamor"}))


EXPERIMENT = """
game = "magic-city"
games = 200
strategies = ["default"]
second_opinions = false
[question_games]
cards = 300
usage = 100
card_pairs = 50
card_versions = 50
card_changes = 50
[rules]
cards = "cards.csv"
starting_workers = 0
open_challenges = 0
market_deck_size = 44
"""


@pytest.mark.slow
def test_one_changed_cell_shows_in_a_sweep_and_in_compare(tmp_path, balance):
    (tmp_path / "x.toml").write_text(EXPERIMENT)
    sweep = ["sweep", "x.toml", "--ask", "cards", "--set", "only_cards=Crown", "--jobs", 1]
    listed(tmp_path, *DICE, "Crown,Magic,2,0,score 6")
    balance(*sweep, "--out", "before", "--no-report")
    balance(*sweep, "--out", "both", "--vary", "card_effect.Crown=score 6,score 2")
    listed(tmp_path, *DICE, "Crown,Magic,2,0,score 2")
    balance(*sweep, "--out", "after", "--no-report")
    told = " ".join(balance("compare", "before", "after", "--out", "c").stdout.split())
    assert "The cards that changed * Wins added by Crown" in told and "too strong" not in told
    wins = json.loads((tmp_path / "c/compare.json").read_bytes())["parts"][0]["edited"][0]
    summary = json.loads((tmp_path / "both/summary.json").read_bytes())
    by_point = [row["wins"]["value"] for row in summary["card_values_by_point"]]
    assert by_point == pytest.approx([wins["before"], wins["after"]])
    assert by_point[0] > 0.15 > 0.04 > abs(by_point[1])
    assert "card_wins.Crown" in {each["figure"] for each in summary["effects"]}
    assert (pd.read_parquet(tmp_path / "after/cards").card == "Crown").mean() > 0.15


@pytest.mark.slow
def test_tune_brings_a_card_to_a_target(tmp_path, balance):
    listed(tmp_path, *DICE, "Crown,Politics,2,6,")
    wanted = "[targets]\ncard_wins.Crown = [-0.05, 0.05]\n[tune]\ncard_points.Crown = [1, 6]\n"
    (tmp_path / "x.toml").write_text(EXPERIMENT.replace("cards = 300", "cards = 600") + wanted)
    assert "card_wins.Crown" in balance("check", "x.toml", "--jobs", 1, status=1).stdout
    balance("tune", "x.toml", "--out", "t", "--jobs", 1, "--no-report")
    assert "Crown = 2" in (tmp_path / "t/tuned.toml").read_text()
