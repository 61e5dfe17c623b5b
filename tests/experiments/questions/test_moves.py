"""`--ask moves` from end to end, in a game whose move numbers stand for slots."""

import json

import pytest

from tests.conftest import ROOT
from tests.support.runs import assert_same_rows, command, rows

pytestmark = pytest.mark.slow

STALLS = ROOT / "tests/support/stalls.py"
GREEDY = ["--strategies", "default", "--ask", "moves", "--games", 1000, "--jobs", 1]
PLANT, FAIR = "good_points.Salt=20", "good_points.Salt=3"


def swept(out, *options):
    command("sweep", STALLS, *options, "--out", out)
    return json.loads((out / "summary.json").read_bytes())


def by_move(records):
    return {row["move"]: row for row in records}


def told(summary):
    return [each for each in summary["findings"] if each["section"] == "Cards and moves"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("moves")


@pytest.fixture(scope="module")
def fair(folder):
    return swept(folder / "fair", *GREEDY, "--set", FAIR)


@pytest.fixture(scope="module")
def planted(folder):
    return swept(folder / "planted", *GREEDY, "--set", PLANT)


def test_a_card_is_one_kind_whatever_its_slot(fair):
    goods = ["Dust", "Salt", "Sea Salt", "Tea", "Silk", "Gold"]
    assert by_move(fair["moves"]).keys() == {"rests", *(f"takes {good}" for good in goods)}
    assert all(row["low"] <= row["worth"] <= row["high"] for row in fair["moves"])


def test_use_and_worth_are_exact_where_the_rules_fix_them(fair):
    dust, gold = (by_move(fair["moves"])[f"takes {good}"] for good in ("Dust", "Gold"))
    assert (dust["use"], dust["worth"], dust["verdict"]) == (0, 0, "not tested")
    assert gold["use"] == 1 and gold["low"] > 0


def test_a_fair_game_raises_no_alarm_and_what_is_never_offered_is_not_tested(fair):
    assert "matters" not in [each["verdict"] for each in told(fair)]
    assert any("Moon" in each["text"] and each["verdict"] == "not tested" for each in told(fair))


def test_a_planted_card_opens_the_report(planted, folder):
    assert [row["card"] for row in planted["moves"] if row["verdict"] == "dominant"] == ["Salt"]
    printed = command("report", folder / "planted").stdout
    assert printed.partition("* ")[2].startswith("Cards and moves [matters]\n  Salt is too strong.")
    assert "good_cost.Salt=" in printed


def test_the_prize_that_is_hardest_to_get_is_essential_and_no_alarm(folder):
    summary = swept(folder / "prize", *GREEDY, "--set", "good_points.Gold=60")
    assert by_move(summary["moves"])["takes Gold"]["verdict"] == "essential"
    assert "matters" not in [each["verdict"] for each in told(summary)]


def test_compare_tells_that_an_edit_ended_the_alarm(fair, planted, folder):
    printed = command("compare", folder / "planted", folder / "fair", "--out", folder / "both")
    assert "It no longer shows as dominant." in " ".join(printed.stdout.split())


def test_a_run_that_lost_a_part_resumes_to_the_same_rows(fair, folder):
    swept(folder / "again", *GREEDY, "--set", FAIR)
    min((folder / "again" / "moves").iterdir()).unlink()
    swept(folder / "again", *GREEDY, "--set", FAIR)
    assert_same_rows(folder / "fair", folder / "again", ["moves"])


def experiment(folder, targets, more=""):
    path = folder / "experiment.toml"
    top = f"game = '{STALLS}'\nstrategies = ['default']\ngames = 2000\n"
    path.write_text(f"{top}[rules]\n{PLANT}\n[targets]\n{targets}\n{more}")
    return path


def test_tune_finds_a_value_at_which_the_card_is_fair_and_still_taken(folder):
    targets = "move_worth.Salt = [-inf, 0.3]\nmove_use.Salt = [0.5, inf]"
    path = experiment(folder, targets, "[tune]\ngood_points.Salt = {choices = [0, 4, 20]}")
    command("tune", path, "--jobs", 1, "--out", folder / "tuned")
    assert "good_points.Salt=4" in (folder / "tuned" / "tuned.toml").read_text()


def test_the_strongest_move_fails_a_check_and_a_misspelt_one_is_refused(folder):
    command("check", experiment(folder, "strongest_move = [-inf, 0.15]"), "--jobs", 1, status=1)
    refused = command("check", experiment(folder, "move_use.Slat = [0.1, 1]"), status=2)
    assert "move_use.Salt" in refused.output


@pytest.mark.scheduled
def test_it_is_asked_by_default_of_a_player_that_knows_its_bans(folder):
    summary = swept(folder / "plain", "--games", 300, "--effort", 0.05, "--jobs", 1)
    assert by_move(summary["moves"])["takes Gold"]["use"] > 0.8
    barred = rows(folder / "plain", "moves")
    assert not barred.overruled_barred.any()
    assert (barred.score_barred < barred.score_free).mean() > 0.2
    assert "has adapted to them" in (folder / "plain" / "report.html").read_text("utf-8")


@pytest.mark.scheduled
def test_a_sweep_says_whether_its_players_adapted(folder):
    """Salt is to be left at 0 points and taken at 20. Nobody can afford the Moon."""
    varied = (
        "--vary",
        "good_points.Salt=0,20",
        "--vary",
        "good_points.Moon=50,40",
        "--ask",
        "none",
    )
    for players, wanted in (("learned", True), ("default", False)):
        options = ("--strategies", players, "--games", 300, "--effort", 0.08, "--jobs", 1)
        summary = swept(folder / players, *varied, *options)
        adapted = {row["parameter"]: row["adapted"] for row in summary["effects"]}
        assert adapted == {"good_points.Salt": wanted, "good_points.Moon": False}
        bounds = {row["figure"] for row in summary["effects"] if row["bound"]}
        assert "mean_score" in bounds and "mean_rounds" not in bounds
        page = (folder / players / "report.html").read_text("utf-8")
        assert ("were not trained for each value" in page) != wanted
