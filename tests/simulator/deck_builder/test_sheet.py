"""From a designer's sheet and experiment to what `validate` says of them."""

import csv
import re
from pathlib import Path

import pytest

from benchmarks.sheets import played
from experiments.files.errors import BadInput
from experiments.running.backends import Workers
from experiments.running.runner import play_cases
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.starter import starter_files, write_starter
from experiments.validating import validate
from simulator.deck_builder.rules import Card, words
from simulator.jit.compiler import _compiled
from simulator.match import Match
from tests.conftest import ROOT

GAMES = ROOT / "benchmarks/games"
KINDS = [
    Card(name="Silver", cost=0, type="Treasure"),
    Card(name="Gold", cost=0, type="Treasure"),
    Card(name="Curse", cost=0),
    Card(name="Ogre", cost=0, monster=True),
    Card(name="Duchy", cost=0, type="Victory"),
    Card(name="Old Ember Mk. 2", cost=0, type="Action - Attack, ship", faction="Sea Folk"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def understood(sheet, rules="life = 20"):
    Path("cards.csv").write_text(sheet, "utf-8")
    Path("game.toml").write_text(f'game = "deck-builder"\n[rules]\ncards = "cards.csv"\n{rules}')
    return validate("game.toml")


def read(text):
    sheet = words.texts([*KINDS, Card(name="It", cost=0, faction="Ember", effect=text)])
    if sheet.faults:
        raise ValueError(sheet.faults[-1][2])
    return sheet.texts[-1]


def test_init_writes_an_experiment_and_a_sheet_with_no_warning():
    list(write_starter(starter_files("deck-builder"), Path("mine")))
    assert sorted(each.name for each in Path("mine").iterdir()) == ["cards.csv", "experiment.toml"]
    assert validate("mine/experiment.toml")["warnings"] == []
    rows = validate("mine/cards.csv")["lists"]["cards"]["rows"]
    assert rows[2]["meaning"] == "Gain 2 coins. Scrap: Gain 1 damage."


def test_three_columns_are_enough_and_what_is_assumed_is_told():
    found = understood("Card name,Cost,Effect,Art\nAxe,2,+3 damage,a.png\nCoin,1,+$1,b.png", "")
    assert found["lists"]["cards"]["ignored_columns"] == ["Art"]
    assert "each first deck is 10 of Coin" in found["warnings"][0]


@pytest.mark.parametrize(
    ("headers", "cells", "ignored"), [("Price", "2", []), ("Price,Cost", "7,2", ["Price"])]
)
def test_price_is_the_cost_where_no_other_column_is(headers, cells, ignored):
    found = understood(f"name,{headers},effect\nAxe,{cells},+3 damage")["lists"]["cards"]
    assert (found["rows"][0]["cost"], found["ignored_columns"]) == (2, ignored)


def test_every_unknown_word_is_told_at_once_and_can_be_explained():
    sheet = "name,cost,starting,effect,scrap\nAxe,2,5,+3 wounds,\nWell,1,5,Gain 2 mana.,drw a card"
    with pytest.raises(BadInput) as error:
        understood(sheet)
    whole, *cells = str(error.value).splitlines()
    assert [re.search(r"row \d, column \w", each)[0][4:] for each in cells] == [
        *("2, column D", "3, column D", "3, column E")
    ]
    assert "did you mean 'draw'?" in cells[2]
    assert "card language: drw, mana, wounds." in whole and "words.effect" in whole
    own = (
        'life = 9\n[sheets.cards]\nwords.effect = {mana = "coins", wound = "damage", drw = "draw"}'
    )
    rows = understood(sheet, own)["lists"]["cards"]["rows"]
    assert rows[1]["meaning"] == "Gain 2 coins. Scrap: Draw 1 card."


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("life = 0", "the game cannot end"),
        ('end_pile = "Axes"', "did you mean 'Axe'"),
        ('end_pile = "Axe"', "mark it `always`"),
        ("empty_piles = 2", "only 0 piles"),
        ('life = 5\ncard_effect.Axe = "+1 dmage"', "did you mean 'damage'"),
        ('life = 5\ncard_ally.Axe = "+1 coin"', "needs a faction"),
        ("life = 5\ncard_guard.Axe = true", "give it a defense"),
        ("life = 5\ncard_monster.Axe = true", "nobody owns a monster"),
        ('life = 5\ncard_effect.Axe = "+1 damage; at end of turn: draw 1"', "your next turn"),
    ],
)
def test_rules_that_make_no_game_are_refused(rules, message):
    with pytest.raises(BadInput, match=message):
        understood("name,cost,copies,starting,effect\nAxe,1,3,5,+1 damage", rules)


def test_what_counts_for_nothing_is_told():
    sheet = "name,cost,copies,starting,effect\nAxe,1,3,5,+1 buy; heal 1; not simulated: sing"
    warnings = understood(sheet, "rounds = 5")["warnings"]
    assert len(warnings) == 3 and all(each.endswith("for nothing, on Axe") for each in warnings)


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("+1 Card +2 Actions +$1", "draw 1; +2 actions; +1 coin"),
        ("{Gain 3 Combat} {Ember Ally}: {Gain 1 Trade}", "+3 damage; Ember ally: +1 coin"),
        ("Gain 1 coin and 2 health.", "+1 coin; heal 2"),
        ("{Gain 1 trade} Draw a card. <hr> {Sacrifice}: +1 buy", "+1 coin, draw 1; scrap: +1 buy"),
        ("Attack: Each foe chooses and discards a ship.", "each opponent discards a ship"),
        ("If your hand is empty, +2 health.", "if no cards in hand: heal 2"),
        ("Gain a Gold.", "gain 1 Gold card from the market to your discards"),
        (
            "Worth 2 VP per 3 Duchies you have (round down).",
            "at the end: score 2 per 3 Duchy cards owned",
        ),
        ("While this is in play, ships cost $2 less.", "ship cards cost 2 less"),
        ("Banish a Sea Folk ship in the center row.", "trash a Sea Folk ship from the row"),
        ("If you've played an Attack, +1 Buy.", "if you have at least 1 attack played: +1 buy"),
        ("Destroy target base and/or draw a card.", "may destroy a base; may draw 1"),
        ("Add 1 Trade Draw a card. Ally: Add 2 Combat", "+1 coin; draw 1; ally: +2 damage"),
        ("Trash a ship. +$ equal to its cost.", "trash a ship. +1 coin per coin it costs"),
        ("Gain 2 ships each costing up to $3.", "gain 2 ships costing up to 3"),
        ("Choose one: +1 Buy; +2 Cards; or +$1.", "choose one: +1 buy or draw 2 or +1 coin"),
        (
            "Choose two: +1 Buy; +$2; +3 VP. The choices must be different.",
            "choose two: +1 buy or +2 coins or score 3",
        ),
        (
            "Each foe with 2 or more ships in their hand trashes a ship and draws a card.",
            "each opponent does this: if at least 2 ships in hand: trash a ship and draw 1",
        ),
    ],
)
def test_printed_wordings_are_read(printed, plain):
    assert read(printed) == read(plain)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("gain 2 cards", "write 'draw 2'"),
        ("gain 2 gold", "a card or an amount"),
        ("+1 coin per Ember card", "as in 'in play'"),
        ("+1 coin per card in your deck", "'cards owned'"),
        ("draw a card. If it is a treasure, +1 coin", "reveal a card first"),
        ("each opponent discards a card. Gain a copy of it", "the same player"),
        ("each opponent reveals the top card of their deck. Trash a revealed card", "no cards"),
        ("put a card from your deck in your hand", "nobody can pick from a deck"),
        ("trash a card from an opponent's hand", "each opponent discards"),
        ("each turn: +1 coin", "put 'stays;' before it"),
        ("at the end: draw a card", "use only 'score' and 'lose'"),
        ("Sea Folk ally: +1 coin", "the card's own kind"),
        ("reward: +1 coin", "the column `monster`"),
        ("monsters cost 1 less", "never costs less"),
        ("reveal the top card of the market deck", "gained, trashed or added to the row"),
        ("each opponent does this: trash this", "their own cards"),
        ("each foe with 4 or more cards in hand discards a card and +1 coin", "cannot read 'with'"),
        ("each foe may discard a card. If they do, you draw 1", "cannot read 'they'"),
        ("if behind, +1 coin draw a card", "cannot read 'draw'"),
        ("choose two: +1 coin or +1 buy", "three options"),
    ],
)
def test_it_never_guesses(text, cure):
    with pytest.raises(ValueError, match=re.escape(cure)):
        read(text)


def test_the_manuals_texts_are_read():
    page = (ROOT / "docs/card-language.md").read_text("utf-8")
    rows = page.split("## In a deck-builder")[1].split("\n### ")[0]
    cells = re.findall(r"^\|.*?\|(.*?)\|", rows, re.M)
    texts = [read(form) for cell in cells for form in re.findall("`(.*?)`", cell)]
    assert len(texts) > 50 and all(
        any(each.bodies) or each.triggers or each.standing for each in texts
    )


def test_another_sheet_compiles_nothing():
    def start(name):
        experiment = load_experiment(name)
        match = Match(experiment.roster.game, experiment.base.settings(experiment.roster.game))
        match.apply(match.legal_moves()[0])
        return _compiled.cache_info().misses

    assert start("deck-builder") == start(str(GAMES / "kingdom_sheet_fixed.toml"))


def test_a_varied_last_round_does_not_hide_the_games_length():
    experiment = load_experiment("deck-builder", Changes(set={"life": 5}, vary={"rounds": [90]}))
    cases = [experiment.points[0].with_strategies("random")]
    games = play_cases(experiment.roster, cases, 5, seed=1, workers=Workers(1))
    assert games["rounds"].max() < 20 and set(games["rule_rounds"]) == {90}


def test_all_but_one_of_kingdoms_cards_are_whole_texts():
    with (GAMES / "kingdom_sheet.csv").open() as file:
        texts = [row["effect"] for row in csv.DictReader(file) if not row["always"]]
    assert sum(bool(text) and "not simulated" not in text for text in texts) == 24
    assert validate(str(GAMES / "kingdom_sheet.toml"))["kind"] == "experiment"


@pytest.mark.scheduled
@pytest.mark.parametrize(("name", "rounds"), [("wrack", 0.05), ("kingdom", 0.4)])
def test_a_sheet_plays_as_the_game_in_python_does(name, rounds):
    """Kingdom's Python makes some small choices by rule of thumb, which the sheet leaves open."""
    python, sheet = played(str(GAMES / f"{name}.py")), played(str(GAMES / f"{name}_sheet.toml"))
    assert sheet.rounds[0] == pytest.approx(python.rounds[0], abs=rounds)
    assert sheet.first_wins[0] == pytest.approx(python.first_wins[0], abs=0.012)
    assert name != "wrack" or sheet.games_a_second > python.games_a_second / 2
