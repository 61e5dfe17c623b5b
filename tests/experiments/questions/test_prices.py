"""`--ask prices` from end to end, on a planted truth and a null."""

import json
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest

from experiments.files.errors import BadInput
from experiments.questions.demand import _by_holding, _pair_sums
from experiments.questions.move_kinds import cards_by, word_columns
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_study
from experiments.training import retraining
from reports.analysis.moves import Catalogue, Kind
from tests.conftest import ROOT
from tests.support.runs import assert_same_rows, command

pytestmark = pytest.mark.slow

STALLS = ROOT / "tests/support/stalls.py"
GREEDY = ["--strategies", "default", "--jobs", 1]
LEARNED = ["--effort", 0.01, "--jobs", 1]
FAIR = {"Salt": (1, 2), "Rice": (2, 3), "Oats": (2, 3), "Tea": (3, 4), "Wine": (4, 5)}
FAIR |= {"Silk": (5, 6), "Gold": (6, 7)}
PLANTED = FAIR | {"Salt": (1, 9), "Silk": (5, 1)}


def experiment(folder, goods, *lines, sheet="goods.csv"):
    folder.mkdir(exist_ok=True)
    rows = [[name, *cells, "a note"] for name, cells in goods.items()]
    frame = pd.DataFrame(rows, columns=["name", "cost", "points", "flavour"])
    (frame.to_csv if sheet.endswith("csv") else frame.to_excel)(folder / sheet, index=False)
    shutil.copy(STALLS, folder)
    keys = ['game = "stalls.py"', "games = 200", *lines, "[rules]", f'goods = "{sheet}"']
    (folder / "game.toml").write_text("\n".join([*keys, "[question_games]", "groups = 300"]))
    return folder / "game.toml"


def swept(file, *options, out="run"):
    command("sweep", file, "--ask", "prices", *options, "--out", file.parent / out)
    return json.loads((file.parent / out / "summary.json").read_bytes())


def by_card(summary, key="prices"):
    return {row["card"]: row for row in summary[key]}


def out_of_line(summary):
    return {c: row["verdict"] for c, row in by_card(summary).items() if row["verdict"] != "fair"}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    file = experiment(tmp_path_factory.mktemp("prices"), PLANTED, sheet="goods.xlsx")
    return file, swept(file, *GREEDY, "--set", "group_by=cost")


def test_planted_cards_are_found_and_no_others(planted):
    assert out_of_line(planted[1]) == {"Salt": "too strong", "Silk": "too weak"}
    assert all(row["low"] <= row["fair"] <= row["high"] for row in planted[1]["prices"])


def test_twins_get_one_price_and_a_better_card_is_dearer(planted):
    fair = {card: row["fair"] for card, row in by_card(planted[1]).items()}
    assert abs(fair["Rice"] - fair["Oats"]) < 0.5
    assert fair["Silk"] < fair["Rice"] < fair["Tea"] < fair["Wine"] < fair["Gold"] < fair["Salt"]


def test_the_changes_are_tried_together(planted):
    tried, prices = by_card(planted[1], "price_changes"), by_card(planted[1])
    assert {card: (row["tried"], row["verdict"]) for card, row in tried.items()} == {
        card: (prices[card]["suggested"], "fair") for card in ("Salt", "Silk")
    }


def test_the_suggested_workbook_keeps_its_other_cells_and_is_a_mended_set(planted):
    file, summary = planted
    sheet = file.parent / "run/suggested-goods.xlsx"
    rows = list(openpyxl.load_workbook(sheet).active.values)[1:]
    prices = by_card(summary)
    assert rows == [(c, prices[c]["suggested"], p, "a note") for c, (_, p) in PLANTED.items()]
    mended = swept(file, *GREEDY, "--set", f"goods={sheet}", out="mended")
    assert not out_of_line(mended) and "price_changes" not in mended


def test_a_group_is_weighed_by_barring_it(planted):
    worth = {row["group"]: row["worth"] for row in planted[1]["groups"]}
    assert worth["5"]["value"] < worth["2"]["low"] and worth["2"]["high"] < worth["1"]["low"]


def test_a_payout_is_fair_where_it_is_taken_as_often_as_the_rest(tmp_path):
    goods = dict.fromkeys(["Rice", "Oats", "Tea", "Wine"], (1, 4)) | {"Silk": (1, 9)}
    summary = swept(experiment(tmp_path, goods, 'price_column = "points"'), *GREEDY)
    assert out_of_line(summary) == {"Silk": "too strong"}
    assert by_card(summary)["Silk"]["suggested"] == 4


@pytest.mark.scheduled
def test_players_who_ignore_the_column_price_nothing(tmp_path):
    file = experiment(tmp_path, FAIR, 'price_column = "points"')
    summary = swept(file, "--strategies", "random", "--jobs", 1)
    assert {(row["fair"], row["verdict"]) for row in summary["prices"]} == {(None, "not tested")}


@pytest.mark.parametrize(
    ("line", "said"),
    [('price_column = "pionts"', "'points'"), ('price_column = "name"', "no column of whole")],
)
def test_a_wrong_column_is_refused(tmp_path, line, said):
    told = command("sweep", experiment(tmp_path, FAIR, line), status=2).output
    assert "line 3: price_column" in told and said in told


def test_a_game_with_no_sheet_has_no_prices():
    assert (
        "no question 'prices'"
        in command("sweep", "lost-cities", "--ask", "prices", status=2).output
    )


def test_copies_are_trained_for_the_prices_once_and_kept_with_the_run(tmp_path, monkeypatch):
    file = experiment(tmp_path, PLANTED)
    file.write_text(file.read_text() + "\nprices = 10\nprice_changes = 10")
    swept(file, *LEARNED)
    players = json.loads((tmp_path / "run/manifest.json").read_bytes())["strategies"]
    labels = ["learned", "learned copied for prices 1", "learned copied for prices 2"]
    assert len({players[label]["weights"]["network"]["rows"] for label in labels}) == 3
    shutil.copytree(tmp_path / "run", tmp_path / "before")
    monkeypatch.setattr(retraining, "Stages", None)
    swept(file, *LEARNED)
    assert_same_rows(tmp_path / "before", tmp_path / "run", ["prices"])


def test_seats_are_counted_by_which_of_two_cards_they_took():
    rows = pd.DataFrame(
        [(0, -1, 0, 60), (0, 0, 2, 60), (0, 1, 1, 60), (1, -1, 0, 0), (1, 0, 1, 0), (1, 1, 0, 0)],
        columns=["seat_offered", "kind_offered", "times_taken", "sixtieths_won"],
    ).assign(point=0, game_id=0, percent_played=10)
    counts, wins = map(_by_holding, _pair_sums(rows, 2))
    assert np.array_equal([counts[:, 0, 1], wins[:, 0, 1]], [[1, 1, 0, 0], [1, 0, 0, 0]])


@pytest.mark.scheduled
def test_a_name_with_a_number_or_a_sign_is_priced_and_can_be_set(tmp_path):
    names = {"Salt": "E=mc2", "Rice": "Guard 1", "Oats": "Guard 2"}
    file = experiment(tmp_path, {names.get(name, name): row for name, row in PLANTED.items()})
    summary = swept(file, *GREEDY, "--games", 40)
    assert all(row["fair"] is not None for row in summary["prices"])
    assert any('good_cost."E=mc2"=' in (each["command"] or "") for each in summary["findings"])


def deck_builder(tmp_path, *rows, **rules):
    (tmp_path / "cards.csv").write_text("\n".join(["name,cost,faction,effect", *rows]))
    changes = Changes(set={"cards": str(tmp_path / "cards.csv"), **rules})
    (part,) = load_study("deck-builder", changes).parts
    return part.points[0].settings(part.roster.game)


def test_a_price_that_is_tried_leaves_the_first_decks_alone(tmp_path):
    rows = "Penny,0,,+1 coin", "Purse,5,,+3 coins", "Sling,2,,+2 damage"
    settings = deck_builder(tmp_path, *rows, **{"card_cost.Penny": 8})
    assert (settings.cards[0].cost, settings.stand_in) == (8, 0)


def test_a_card_for_sale_needs_a_cost(tmp_path):
    with pytest.raises(BadInput, match="has no cost; write 0"):
        deck_builder(tmp_path, "Penny,0,,+1 coin", "Sling,,,+2 damage")


def test_groups_go_by_labels_and_never_by_texts(tmp_path):
    cells = ["Red", "red", '"Red, Blue"', "Neutral"]
    settings = deck_builder(tmp_path, *(f"C{n},1,{f},+1 damage" for n, f in enumerate(cells)))
    kinds = [Kind(words="", name="", sheet="cards", card=f"C{n}") for n in range(4)]
    catalogue = Catalogue(kinds=kinds, found=[0, 1, 2, 3])
    assert word_columns(catalogue, settings) == ["type", "faction"]
    assert cards_by("faction", catalogue, settings) == {"Red": [0, 1, 2], "Blue": [2]}


@pytest.mark.scheduled
def test_a_card_that_no_payout_sells_is_not_tested_and_left_alone(tmp_path):
    goods = dict.fromkeys(["Rice", "Oats", "Tea", "Wine", "Silk", "Gold"], (1, 40)) | {
        "Dust": (1, 1)
    }
    file = experiment(tmp_path, goods, 'price_column = "points"')
    dust = by_card(swept(file, *GREEDY, "--games", 40))["Dust"]
    assert (dust["verdict"], dust["high"], dust["suggested"]) == ("not tested", None, 1)
