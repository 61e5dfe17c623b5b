"""A game that declares a sheet gets the reader, a copy in the run, and a rule for every cell."""

import json
import pickle
import re
from pathlib import Path

import pytest

import experiments
from experiments.files.columns import number
from experiments.files.errors import BadInput
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.training.plan import spec_for, training_cases
from experiments.validating import validate
from simulator.facts import Renumbering
from simulator.jit.compiler import _compiled
from simulator.jit.records import new
from strategies.learned.player import rule_numbers, unusual_rules
from tests.conftest import ROOT
from tests.support.runs import assert_same_rows, command, rows
from tests.support.sheets import as_xlsx

GAME = (ROOT / "tests/support/bazaar.py").read_text("utf-8")
SHEET = (ROOT / "tests/support/bazaar.csv").read_text("utf-8")
SWEEP = ["sweep", "design/game.py", "--strategies", "random", "--ask", "none", "--jobs", 1]
DECLARED = 'sheet("bazaar.csv", most=6)'
WITH_TEXT = """
from simulator.settings import Language

class Lengths(Record):
    of: Array[int] = array(6)

def tidy(text):
    if "fly" in text:
        raise ValueError("there is no verb 'fly'")
    return text.lower()

def write(rules, texts):
    rules.lengths.of[: len(texts)] = [len(text) for text in texts]

WORDS = Language(tidy, lambda text: f"It says {text}.", {"lengths": Lengths}, write)

class Card(Row):
    notes: str = WORDS.column("what it does")
"""


@pytest.fixture(autouse=True)
def design(tmp_path, monkeypatch):
    """The game is not in the working directory, which its sheet must not depend on."""
    monkeypatch.chdir(tmp_path)
    Path("design").mkdir()
    write()


def write(game=GAME, sheet=SHEET):
    Path("design/game.py").write_text(game, "utf-8")
    Path("design/bazaar.csv").write_text(sheet, "utf-8")


@pytest.fixture
def untried(monkeypatch):
    """Trial games would compile each edited game."""
    monkeypatch.setattr("experiments.setup.reader.try_game", lambda *_: None)


def loaded(**changes):
    return load_experiment("design/game.py", Changes(questions=[], **changes))


def packed(experiment):
    game = experiment.roster.game
    return [game.packed(point.settings(game)) for point in experiment.points]


def read(name="design/bazaar.csv", kind="cards"):
    return validate(name, "design/game.py")["lists"][kind]["rows"]


def test_each_kind_of_column_is_read():
    cards = read()
    assert [card["name"] for card in cards] == ["Trinket", "Fruit Stand", "Old Rug", "Crown"]
    assert [list(card.values())[1:] for card in cards[1:]] == [
        [3, 0, "market_stall", 0.0, False],
        [5, 4, "prize", 0.5, False],
        [9, 10, "prize", 0.0, True],
    ]


@pytest.mark.parametrize("cell", ["0.125", "0,125", ".125", "12.5%", "12,5 %", "1.25E-01"])
def test_a_fraction_is_read_as_it_is_typed(cell):
    assert number(cell) == 0.125


@pytest.mark.parametrize("cell", ["1,500", "1.500", "nan", "1e999", "1.2.3", "=A1"])
def test_a_doubtful_fraction_is_refused(cell):
    with pytest.raises(ValueError, match=re.escape(cell)):
        number(cell)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("Crown,9,10", "Crown,9,51", r"row 5, column C \(VP\): must be at most 50"),
        ("Crown,9", "Crown,", r"row 5, column B \(Cost\): it is blank"),
        ("Crown,9", "Crown,0", r"row 5, column F \(Again\): a free card"),
        ("Market stall", "Market stal", "did you mean 'market_stall'"),
        ("Rebate", "Refund", "there is no column 'rebate'"),
        ("Crown", "A,1\nB,1\nC,1\nCrown", "it has 7 cards, and the game has room for 6; raise"),
    ],
)
def test_a_mistake_in_the_sheet_has_its_place(old, new, told):
    write(sheet=SHEET.replace(old, new))
    with pytest.raises(BadInput, match=f"bazaar.csv.*{told}"):
        loaded()


def test_a_default_beyond_its_limits_makes_a_blank_cell_a_mistake():
    write(
        GAME.replace('scores", 0, 50', 'scores", 1, 50'), SHEET.replace("Rug,5,4", "Rug,5,\u22124")
    )
    with pytest.raises(BadInput, match=r"row 3, .*at least 1, not 0\n.*row 4, .*not -4"):
        loaded()


def test_a_heading_is_not_played_as_a_row():
    game = GAME.replace("cost: int", "cost: int = 1")
    write(game, SHEET + "Treasures,,,,,,\n")
    with pytest.raises(BadInput, match="row 6: 'Treasures' stands alone"):
        read()
    write(game, SHEET.replace("Crown,9", "Crown,") + "Pebble,,,,,,\n")
    (warning,) = validate("design/bazaar.csv", "design/game.py")["warnings"]
    assert "row 6, column A (Card): only its name" in warning


def test_a_sheet_alone_is_pointed_to_its_game_which_is_not_run():
    write(GAME + "\nopen('ran', 'w')")
    with pytest.raises(BadInput, match=r"^\S+: to read it .* add --game design.game\.py$"):
        validate("design/bazaar.csv")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "sheet",
    [SHEET, "name,type,weight,points,effect\nSmithy,Action,4,0,+1 buy\nGold,Treasure,6,0,+3 coins"],
)
def test_another_games_sheet_gets_one_line_wherever_it_is_saved(sheet):
    Path("saved.csv").write_text(sheet, "utf-8")
    with pytest.raises(BadInput, match=r"^saved.csv: [^\n]* add --game YOUR_GAME.py[^\n]*$"):
        validate("saved.csv")


def test_identical_rows_are_copies_and_a_set_cell_changes_each(untried):
    write(sheet=SHEET + "Anvil,3,N/A,Prize,n/a,,\n" * 2)
    (rules,) = packed(loaded(set={"card_cost.Anvil": 7}))
    assert [(card.cost, card.points) for card in rules.cards][3:] == [(9, 10), (7, 0), (7, 0)]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("Rows[Card]", "Card", r"write `cards: Rows\[Card\]"),
        ("== Kind.MARKET_STALL", '== "Market stall"', r"write Kind\.MARKET_STALL"),
        ("most=6", "most=0", "`most` must be"),
        ("cost: int", "cost: list[int]", "the column 'cost' is of no kind"),
        ("cost: int", "size: int", "numpy keeps the name 'size'"),
        ("    cards:", "    card_cost: int = 1\n    cards:", "'card_cost' sets a cell"),
    ],
)
def test_a_mistake_in_the_declaration_has_its_line(old, new, told):
    write(GAME.replace(old, new))
    line = GAME[: GAME.index(old)].count("\n") + 1
    with pytest.raises(BadInput, match=f"line {line}: .*{told}"):
        loaded()


@pytest.mark.parametrize(
    ("key", "value", "told"),
    [
        ("card_cost.Crwn", 3, "no such card; did you mean 'Crown'"),
        ("card_points.Crown", 51, "must be at most 50"),
        ("card_cost.Crown", 0, "a free card"),
        ("card_kind.Crown", "priz", "did you mean 'prize'"),
        ("cards.Crown.cost", 3, "that cell is called card_cost.Crown"),
    ],
)
def test_a_cell_that_is_set_is_checked_as_one_that_is_typed(key, value, told):
    with pytest.raises(BadInput, match=f"--set {key}: .*{told}"):
        loaded(set={key: value})


def unusual(rules, usual):
    return unusual_rules(rules, rule_numbers(usual, new(Renumbering)), new(Renumbering))


def test_a_column_of_rules_text_reaches_the_rules_and_is_read_back(untried):
    game = GAME.replace("class Card(Row):\n", WITH_TEXT)
    write(game)
    assert read()[0]["meaning"] == "It says cheap."
    plain, other = packed(loaded(vary={"card_notes.Trinket": ["CHEAP", "dear"]}))
    assert [plain.lengths.of[card.notes] for card in plain.cards] == [5, 0, 0, 11]
    assert other.lengths.of[0] == 4
    assert [unusual(each, plain).length for each in (plain, other)] == [0, 1]
    write(game, SHEET.replace("cheap", "fly 2"))
    with pytest.raises(BadInput, match=r"row 2, column G \(Notes\): there is no verb 'fly'"):
        loaded()


def test_two_lists_of_one_class_share_a_workbook_and_their_rules(untried):
    both = 'sheet("all.xlsx#Shop")\n    spares: Rows[Card] = sheet("all.xlsx#Box")'
    write(GAME.replace(DECLARED, both))
    header, *cards = (line.split(",") for line in SHEET.splitlines())
    book = as_xlsx(Shop=[header, *cards[:3]], Box=[header, cards[3]])
    Path("design/all.xlsx").write_bytes(book)
    assert [card["name"] for card in read("design/all.xlsx", "spares")] == ["Crown"]
    (rules,) = packed(loaded(set={"card_cost.Crown": 7, "card_cost.Trinket": 1}))
    assert (list(rules.cards["cost"]), list(rules.spares["cost"])) == ([1, 3, 5], [7])


def test_a_worker_needs_neither_the_sheet_nor_the_games_classes(untried):
    experiment = loaded(set={"card_kind.Crown": "market stall"})
    (point,), game = experiment.points, experiment.roster.game
    assert game.settings.__module__.encode() not in (sent := pickle.dumps(point))
    Path("design/bazaar.csv").unlink()
    assert pickle.loads(sent).settings(game) == point.settings(game)


def test_a_training_serves_a_cell_however_it_was_changed(untried):
    def entry(**changes):
        experiment = loaded(**changes)
        return spec_for(experiment, training_cases(experiment), "learned")

    before, varied = entry(), entry(vary={"card_cost.Crown": [7, 8]})
    write(sheet=SHEET.replace("Crown,9", "Crown,7"))
    assert varied.serves(edited := entry())
    assert before.nearly_serves(edited)
    assert not before.serves(edited)


def test_learned_is_told_of_the_cell_that_varies(untried):
    usual, other = packed(loaded(vary={"card_points.Crown": [10, 3]}))
    told = unusual(other, usual)
    assert list(told.numbers[: told.length]) == [3]


@pytest.mark.slow
def test_a_run_outlives_its_sheet_and_compare_names_the_cells():
    assert validate("design/game.py")["lists"]["cards"]["rows"] == read()
    command(*SWEEP, "--games", 50, "--no-report", "--out", "old")
    command(*SWEEP, "--games", 80, "--no-report", "--out", "set", "--set", "card_cost.Crown=4")
    write(sheet=SHEET.replace("Crown,9", "Crown,4"))
    command(*SWEEP, "--games", 80, "--no-report", "--out", "edited")
    assert_same_rows("set", "edited", ["games"])
    assert rows("edited").score_0.mean() > rows("old").score_0.mean() + 3
    assert "Crown, cost: 9 to 4" in command(*SWEEP, "--out", "old", status=2).output
    assert "cards: Crown, cost: 9 → 4" in command("compare", "old", "set").stdout

    Path("design/bazaar.csv").unlink()
    command(*SWEEP, "--games", 80, "--no-report", "--out", "old", "--set", "cards=old")
    write()
    command(*SWEEP, "--games", 80, "--no-report", "--out", "whole")
    assert_same_rows("old", "whole", ["games"])
    Path("design/bazaar.csv").unlink()
    game_id = rows("set").score_0.idxmax()
    assert "buy Crown for 4" in command("replay", "set", game_id).stdout


@pytest.mark.slow
def test_a_sheet_of_another_length_plays_its_own_rows_and_compiles_nothing():
    options = {"strategies": ["random"], "questions": [], "games": 50, "jobs": 1, "report": False}
    experiments.run("design/game.py", out="first", **options)
    Path("one.csv").write_text(SHEET.splitlines()[0] + "\nGem,2,7,,,,\n", "utf-8")
    compiled = _compiled.cache_info().misses
    experiments.run("design/game.py", out="gems", set={"cards": "one.csv"}, **options)
    assert _compiled.cache_info().misses == compiled
    assert {score % 7 for score in rows("gems").score_0} == {0}
    moves = re.findall(r"player \d (save|buy.*)", command("replay", "gems", 0).stdout)
    assert set(moves) == {"save", "buy Gem for 2"}


@pytest.mark.slow
def test_tune_changes_one_cell_in_a_copy_of_the_sheet():
    Path("aim.toml").write_text(
        'game = "design/game.py"\nstrategies = ["random"]\ngames = 1000\n'
        "[targets]\nmean_score = [5, 100]\n"
        '[tune]\ncard_cost.Crown = {choices = [4, 9]}\ncard_kind.Crown = {choices = ["prize"]}\n'
    )
    assert "With 1 change," in command("tune", "aim.toml", "--jobs", 1, "--out", "tuned").stdout
    assert Path("tuned/bazaar-tuned.csv").read_text("utf-8") == SHEET.replace("Crown,9", "Crown,4")
    assert Path("design/bazaar.csv").read_text("utf-8") == SHEET
    told = json.loads(command("validate", "tuned/tuned.toml", "--json").stdout)
    assert told["rules"]["card_cost"]["Crown"] == 4
