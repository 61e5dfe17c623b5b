"""Lists that go beyond plain texts, from the sheet to the report."""

import json

import pytest

from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput
from experiments.files.sheets import read_list, write_list
from experiments.magic_city.lists import CHALLENGES
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_study
from experiments.validating import as_text, validate
from simulator.magic_city.settings import Challenge
from tests.conftest import ROOT
from tests.support.runs import rows

SHEETS = ROOT / "tests" / "data" / "sheets"
FEUD = "stays; when attacked: each opponent loses 1; each round: each opponent loses 1"


def meanings(file, kind="cards"):
    return [row.get("meaning") for row in validate(str(file))["lists"][kind]["rows"]]


def test_false_friends_are_refused_or_read_back(tmp_path):
    sheet = SHEETS / "false-friends.csv"
    with pytest.raises(BadInput, match=r"row 2.*write 'you discard 1'"):
        validate(str(sheet))
    (tmp_path / "cards.csv").write_text(sheet.read_text().replace("Discard", "You discard"))
    text = as_text("cards", validate(str(tmp_path / "cards.csv")))
    assert "= Draw 2 cards. Then discard 1 card from your hand" in text
    assert "= Take one market card, without paying, from the cheapest 2 rows." in text


def test_near_prose_is_read():
    assert meanings(SHEETS / "near-prose.csv") == [
        "Draw 2 cards.",
        "Draw 1 card.",
        "Draw 1 card. Then score 2 points.",
        "Draw 2 cards.",
        "Draw 1 card. Then get 1 more play.",
        "Draw 1 card. Then get 1 more play.",
        "If you have at least 1 Event card played to the table this round, draw 1 card.",
    ]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("spots", "Spot,Effect\nBank,+2 points", ["Score 2 points."]),
        ("agendas", "Agenda,Effect\nA,lose 1\nB,lose 1", ["At the Election: lose 1 point."] * 2),
        ("challenges", "Letters,Points,Reward\nAB,2,\nCD,1,hire", [None, "Hire 1 worker."]),
    ],
)
def test_the_other_lists_are_read_back(tmp_path, kind, text, expected):
    (tmp_path / "list.csv").write_text(text)
    assert meanings(tmp_path / "list.csv", kind) == expected


def test_a_written_list_keeps_a_reward_that_only_a_later_row_has(tmp_path):
    listed = (Challenge(letters="AB", points=2), Challenge(letters="C", points=1, reward="+1 card"))
    (tmp_path / "list.csv").write_text(write_list(listed))
    assert read_list(tmp_path / "list.csv", CHALLENGES, SheetOptions()) == listed


@pytest.mark.parametrize(
    ("changes", "seated"),
    [
        ({}, "learned"),
        ({"vary": {"card_effect.Glamour": ["score 2", "if behind: score 3"]}}, "learned"),
        ({"set": {"cards": "rich"}, "strategies": ["default"]}, "default"),
        ({"set": {"cards": "rich", "weights.default.draw": 2}}, "default"),
    ],
)
def test_learned_is_seated_unless_the_experiment_speaks_of_players(changes, seated):
    (experiment,) = load_study("magic-city", Changes(**changes)).parts
    assert {point.strategies for point in experiment.points} == {(seated,)}


@pytest.mark.slow
def test_the_report_tells_what_it_must(tmp_path, balance):
    (tmp_path / "spots.csv").write_text("spot,effect\nBank,score 2\nDocks,gain 1\n")
    rules = ["cards=rich", "agendas=example", "spots=spots.csv", "score_track=20"]
    rules += [f"card_effect.Duellist={FEUD}", "card_copies.Duellist=30"]
    options = [word for rule in rules for word in ("--set", rule)]
    options += ["--strategies", "default", "--games", 200, "--jobs", 1, "--out", "run"]
    balance("sweep", "magic-city", *options)
    page = (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    cut = (rows(tmp_path / "run").cut_chains > 0).sum()
    assert 0 < cut < 200 and f"In {cut} of 200 games, a chain was cut short" in page
    assert "Not simulated, in whole or in part: Musical Chairs." in page
    assert "it can only guess at what some of these cards, spots and agendas are worth" in page
    assert "The winner passes its last space, 20, in" in page
    points = rows(tmp_path / "run", "points")
    sources = ["politics", "effects", "spot", "challenges", "taken", "agendas"]
    scores = rows(tmp_path / "run")[["score_0", "score_1"]].to_numpy().ravel()
    assert (points[sources].sum(axis=1) == scores).all()
    summary = json.loads((tmp_path / "run" / "summary.json").read_bytes())
    assert {row["agenda"] for row in summary["agendas"]} == set(points.agenda)
    assert "player 1's agenda" in balance("replay", "run", 0).stdout
