"""`balance init`, and `balance validate` on each kind of file."""

import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from experiments.commands import balance as cli
from tests.conftest import ROOT
from tests.support.sheets import HEADER, HEADERS, HEX, as_xlsx

DATA = ROOT / "tests" / "data" / "sheets"


@pytest.fixture
def starter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(cli, ["init"]).exit_code == 0
    return tmp_path


def validated(*arguments, status=0):
    result = CliRunner().invoke(cli, ["validate", *arguments, "--json"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    answer = json.loads(result.stdout)
    assert answer["ok"] == (status == 0) == (not answer["mistakes"])
    return answer


def test_init_overwrites_nothing(starter):
    (starter / "cards.csv").write_text("mine")
    (starter / "my_bots.py").unlink()
    assert "Kept  cards.csv" in CliRunner().invoke(cli, ["init"]).stdout
    assert (starter / "cards.csv").read_text() == "mine"
    assert (starter / "my_bots.py").is_file()
    assert CliRunner().invoke(cli, ["init", "cards.csv"]).exit_code == 2


@pytest.mark.slow
@pytest.mark.parametrize("game", ["night-ferry", "penny-circus"])
def test_init_starts_a_game_of_ones_own(tmp_path, game):
    done = CliRunner().invoke(cli, ["init", str(tmp_path), "--game", game])
    experiment = tmp_path / f"{game.replace('-', '_')}.toml"
    assert experiment.name in done.stdout.splitlines()[-1]
    assert validated(str(experiment))["game"] == game


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "validate big.csv --game penny_circus.py",
        "sweep penny_circus.py --set cards=big.csv --vary players=2,4,3",
    ],
)
def test_more_cards_than_the_kit_has_room_for_are_blamed_on_the_sheet(
    command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(cli, ["init", ".", "--game", "penny-circus"])
    acts = 30 if command.startswith("sweep") else 31
    rows = ["name,cost,copies,starting,effect", "Busker,0,0,6,+1 coin"]
    rows += [f"Act {number},2,10,0,+1 coin" for number in range(acts)]
    (tmp_path / "big.csv").write_text("\n".join(rows))
    done = CliRunner().invoke(cli, command.split())
    assert done.exit_code == 2
    assert "big.csv: with " in done.stderr and "over 320 cards" in done.stderr


def test_the_starter_files_are_sound(starter):
    assert len(validated("cards.csv")["lists"]["cards"]["rows"]) == 60
    assert len(validated("challenges.csv")["lists"]["challenges"]["rows"]) == 61
    assert validated("experiment.toml")["rules"]["cards"] == "cards.csv"
    strategies = validated("my_bots.py")
    assert strategies["game"] == "magic-city"
    assert list(strategies["strategies"]) == ["my_bots.py:hoarder"]


def test_the_starters_suggestions_work(starter):
    text = (starter / "experiment.toml").read_text().partition("# If your sheet")[0]
    text = re.sub(r"(?m)^# (?=draft_size|card_|mean_rounds)", "", text)
    (starter / "experiment.toml").write_text(text)
    assert validated("experiment.toml")["points"] == 6


def test_targets_are_shown_as_ranges(starter):
    text = CliRunner().invoke(cli, ["validate", "magic-city-rebalance"]).stdout
    assert "mean_rounds: 12 to 15" in text
    assert "challenge_share: at least 0.25" in text


def test_a_list_is_shown_as_it_was_read(starter):
    (starter / "mine.csv").write_text("Title;Art;Type;Qty;VP;Effect\nHex;a.png;magic;3;;TAKE 1\n")
    text = CliRunner().invoke(cli, ["validate", "mine.csv"]).stdout
    assert re.search(r"Hex +C +3 +0 +take 1", text)
    assert "'Qty' as copies" in text
    assert "Columns ignored: 'Art'" in text
    assert "only 3 copies" in validated("mine.csv")["warnings"][0]


def test_a_workbook_may_hold_both_lists(starter):
    book = as_xlsx(Deck=[HEADERS, HEX], Goals=[["Letters", "Points"], ["AB", 2]])
    (starter / "all.xlsx").write_bytes(book)
    lists = validated("all.xlsx")["lists"]
    assert {name: each["sheet"] for name, each in lists.items()} == {
        "cards": "Deck",
        "challenges": "Goals",
    }
    assert not any("alone" in each for each in validated("all.xlsx")["warnings"])
    assert list(validated("all.xlsx#goals")["lists"]) == ["challenges"]


def test_an_experiment_says_how_its_sheets_are_read(starter):
    book = DATA / "tab-per-type.xlsx"
    assert "'Hireling' could each be the cards" in validated(str(book), status=2)["mistakes"][0]
    start = f"game = 'magic-city'\n[rules]\ncards = '{book}'\n[sheets.cards]\n"
    toml = starter / "a.toml"
    toml.write_text(start + "sheet = ['Politics', 'Event', 'Magic']\nwords.type.Magic = 'D'")
    text = CliRunner().invoke(cli, ["validate", "a.toml"]).stdout
    assert "5 cards, under the headers in row 1 of sheet 'Politics', row 1 of sheet 'Event'" in text
    assert re.search("Charm +D", text)
    toml.write_text(start + "sheet = [1]\nencoding = 'hex'")
    sheet, encoding = validated("a.toml", status=2)["mistakes"][:2]
    assert "line 5: sheets.cards.sheet: must be a name in quotes, or a list" in sheet
    assert "line 6: sheets.cards.encoding: 'hex' is not an encoding" in encoding


def test_a_list_with_unknown_headers_is_not_taken_for_either_kind():
    file = str(DATA / "foreign-headers.csv")
    (line,) = validated(file, status=2)["mistakes"]
    assert "--game magic-city" in line
    what, cards, challenges, *_ = validated(file, "--game", "magic-city", status=2)["mistakes"]
    assert "'Nome', 'Tipo', 'Pontos', 'Efeito', 'Qty' do not say what list this is" in what
    assert cards.startswith("if it holds cards, they need name, type, points, effect")
    assert challenges.startswith("if it holds challenges")


def test_endings_in_capitals_are_read(starter):
    (starter / "CARDS.ODS").write_bytes((DATA / "cards.ods").read_bytes())
    assert validated("CARDS.ODS#Cards")["lists"]["cards"]["rows"][0]["name"] == "Rally"
    (starter / "A.TOML").write_text('game = "magic-city"')
    assert validated("A.TOML")["kind"] == "experiment"
    (starter / "A.PY").write_text("x = 1")
    assert "it has no strategy" in validated("A.PY", status=2)["mistakes"][0]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.csv", HEADER + "".join(f"C{n},C,240,0,\n" for n in range(9)), "at most 2000 copies"),
        ("a.csv", HEADER + "Generic Magic,C,2,0,", "give each its own name"),
        ("a.csv", "letters,points\nABE,2", "row 2, column A (letters)"),
        ("a.toml", 'game = "magic-cty"', "did you mean 'magic-city'"),
        ("a.json", "[1]", "not a weights file"),
        ("a.py", "x = 1", "it has no strategy"),
        ("a.py", "def f(:", "line 1: SyntaxError"),
        ("a.py", "def f(table, me, rules, rng):\n    return 0", "add --game"),
    ],
    ids=lambda text: text[-20:],
)
def test_bad_input_is_listed_in_the_json_too(starter, name, text, words):
    (starter / name).write_text(text)
    assert words in validated(name, status=2)["mistakes"][0]


def test_a_strategy_is_played(starter):
    (starter / "a.py").write_text("def f(table, me, rules, rng):\n    return -5\n")
    (mistake,) = validated("a.py:f", "--game", "lost-cities", status=1)["mistakes"]
    assert "a.py, line 1" in mistake
    assert "illegal move" in mistake


def test_trained_weights_are_shown(starter):
    saved = {"format": 1, "game": "lost-cities", "strategy": "search", "weights": {"budget": 1}}
    (starter / "W.JSON").write_text(json.dumps(saved))
    assert validated("W.JSON")["strategies"]["W.JSON"]["weights"]["budget"] == 1


def test_help_imports_nothing_slow():
    code = (
        "import sys; from experiments.commands import balance\n"
        "balance(['--help'], standalone_mode=False)\n"
        "print({'numba', 'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "validate" in done.stdout
    assert done.stdout.endswith("set()\n")


def test_the_shell_completes_a_command():
    asked = {"_BALANCE_COMPLETE": "bash_complete", "COMP_WORDS": "balance val", "COMP_CWORD": "1"}
    assert CliRunner().invoke(cli, env=asked, prog_name="balance").stdout == "plain,validate\n"


def test_a_strategy_for_another_game_is_told_so(starter):
    (mistake,) = validated("my_bots.py:hoarder", "--game", "lost-cities", status=1)["mistakes"]
    assert "written for magic-city, and the game here is lost-cities" in mistake
