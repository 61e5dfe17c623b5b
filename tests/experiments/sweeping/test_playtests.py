"""`balance compare RUN playtests.csv`, on sheets planted from real runs."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from experiments.commands.runs import compare_command
from experiments.files.errors import BadInput
from tests.support.reports import played
from tests.support.runs import rows

pytestmark = pytest.mark.slow
DECKS = {"players": [2, 3], "market_deck_size": [70, 100]}


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    vary = DECKS | {"strategies": ["default", "rusher"]}
    return played(tmp_path_factory.mktemp("city"), games=300, vary=vary).folder.path


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    """Games on other deals, as a sheet has them, by the size of the deck."""
    folder = tmp_path_factory.mktemp("people")
    table = rows(played(folder, games=5, seed=3, strategies=["default"], vary=DECKS).folder.path)
    table = table.rename(columns={f"score_{seat}": f"score_{seat + 1}" for seat in range(3)})
    columns = ["players", "rounds", "score_1", "score_2", "score_3"]
    return {size: own[columns] for size, own in table.groupby("market_deck_size")}


@pytest.fixture
def compare(tmp_path, capsys):
    def compared(run, sheet, *options):
        path, out = tmp_path / "playtests.csv", tmp_path / "out"
        path.write_text(sheet if isinstance(sheet, str) else sheet.to_csv(index=False), "utf-8")
        compare_command.main(
            [str(run), str(path), "--out", str(out), *options], standalone_mode=False
        )
        text = capsys.readouterr().out
        assert Path(text.splitlines()[-1]) == out / "compare.html"
        return " ".join(text.split()), json.loads((out / "compare.json").read_text("utf-8"))

    return compared


def test_a_sheet_from_the_same_rules_is_not_flagged(compare, city, people, tmp_path):
    sheet = people[70].assign(minutes=people[70]["rounds"] * 4, **{"<b>notes": "fun"})
    text, summary = compare(city, sheet, "--set", "market_deck_size=70")
    assert not summary["differs"]
    assert summary["most_alike"] == ["the default player"]
    assert "Your 10 games show no clear difference" in text
    assert "could go unnoticed" in text
    games = rows(city).query("players == 2 and market_deck_size == 100 and strategies == 'default'")
    minutes = {row["setting"]: row["mean"]["value"] for row in summary["minutes"]}
    assert minutes["2 players, market_deck_size = 100"] == pytest.approx(4 * games["rounds"].mean())
    page = (tmp_path / "out/compare.html").read_text("utf-8")
    assert "&lt;b&gt;notes" in page
    assert "<b>notes" not in page
    for finding in summary["findings"]:
        assert finding["action"]
        assert len(finding["text"].split()) <= 25
        assert len(re.findall(r"\d[\d.,]*", finding["text"])) <= 3


def test_a_sheet_from_other_rules_is_flagged(compare, city, people):
    text, summary = compare(city, people[100].assign(market_deck_size=70.0))
    assert summary["differs"]
    assert re.search(r"about [\d.]+ rounds longer", text)
    assert "Check that the run has the rules" in text


def test_each_row_is_set_beside_its_own_setting(compare, city, people):
    sheet = pd.concat(own.assign(market_deck_size=size) for size, own in people.items())
    sheet.loc[len(sheet) + 100] = [4, 20, None, None, None, 70]
    text, summary = compare(city, sheet)
    assert (summary["games"], summary["differs"]) == (20, False)
    assert len({row["point"] for row in summary["places"]}) == 4
    assert "1 game with 4 players cannot be compared" in text
    assert "--vary players=2,3,4" in text


@pytest.mark.parametrize(
    ("sheet", "options", "message"),
    [
        ("players,rounds\n2,14", [], r"settings of market_deck_size \(70 and 100\).*--set"),
        ("players,rounds\n4,14", [], "--vary players=2,3,4"),
        ("players,rounds\n2,14", ["--set", "market_deck_size=80"], "size=70,100,80"),
        ("players,rounds\n2,14", ["--set", "market_deck=70"], "market_deck_size"),
        ("players,fun\n2,5", ["--set", "market_deck_size=70"], "no game has its rounds"),
        ("players,score_1,score_2\n3,5,6", [], "row 2: it has 3 players and the scores 5, 6"),
        ("players,rounds,minutes\n2,14,1:15", [], "row 2, column C.*not a number of minutes"),
        ("Spieler,rounds\n2,14", [], "--column players="),
    ],
)
def test_what_cannot_be_compared_is_refused_with_its_cure(compare, city, sheet, options, message):
    with pytest.raises(BadInput, match=message):
        compare(city, sheet, *options)


def test_a_game_of_turns_for_two(compare, tmp_path):
    run = played(tmp_path / "run", "lost-cities").folder.path
    text, summary = compare(run, "rounds,score_1,score_2\n3,40,55\n3,61,12\n3,-4,38")
    assert [gap["measure"] for gap in summary["gaps"]] == ["average_score", "lead"]
    assert summary["differs"]  # people beat random play
    assert "this game's are in turns" in text
    assert "3 games can show only a large difference" in text
