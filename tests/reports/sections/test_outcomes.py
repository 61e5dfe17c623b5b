"""One small game for each way to win. Each has one roll a player, so the answers are known."""

import json
import tomllib

import pytest

from tests.conftest import ROOT
from tests.support.runs import command, rows

pytestmark = pytest.mark.slow

ONE_ROLL = (ROOT / "tests/support/one_roll.py").read_text("utf-8")
BY_LOT = ["--strategies", "random", "--ask", "none", "--games", 40_000, "--jobs", 1]
LEARNING = ["--ask", "none", "--games", 4000, "--effort", 0.02, "--jobs", 1]
COOPERATIVE = "won=threat_is_met"


def game_file(folder, way_to_win):
    path = folder / "game.py"
    path.write_text(f"{ONE_ROLL}\n\ngame = game_with({way_to_win})\n", "utf-8")
    return path


def swept(folder, way_to_win, *options, **rules):
    settings = [f"--set={name}={value}" for name, value in rules.items()]
    game_file(folder, way_to_win)
    # These games share a name, and one must not start from what another taught.
    (folder / "x.toml").write_text("game = 'game.py'\nwarm_start = false\n")
    command("sweep", folder / "x.toml", *options, *settings, "--out", folder / "run")
    return json.loads((folder / "run" / "summary.json").read_bytes())


def figure(summary, name, point=0):
    return summary["points"][point]["figures"][name]["value"]


def near(value, within=0.01):
    return pytest.approx(value, abs=within)


def said(summary, section):
    return " ".join(each["text"] for each in summary["findings"] if each["section"] == section)


def share_of_wins(lead, faces=100):
    """Of a player who adds `lead` to a roll, against one who adds nothing."""
    gaps = [mine + lead - theirs for mine in range(faces) for theirs in range(faces)]
    return sum((gap > 0) + (gap == 0) / 2 for gap in gaps) / len(gaps)


def test_where_the_lowest_score_wins_a_head_start_is_a_burden(tmp_path):
    summary = swept(tmp_path, "lowest_wins=True", *BY_LOT, start=20)
    assert figure(summary, "seat_0_win_share") == near(1 - share_of_wins(20))
    games = rows(tmp_path / "run")
    assert ((games.win_0 == 1) == (games.score_0 < games.score_1)).all()
    assert figure(summary, "mean_winning_score") == near(
        games[["score_0", "score_1"]].min(axis=1).mean()
    )


def test_a_tie_break_leaves_no_win_shared(tmp_path):
    summary = swept(tmp_path, "tie_break=later_seat", *BY_LOT, faces=2)
    assert figure(summary, "seat_1_win_share") == near(0.75)
    assert figure(summary, "tie_rate") == 0


@pytest.mark.parametrize("players", [1, 3])
def test_the_win_rate_of_a_cooperative_game_is_its_difficulty(tmp_path, players):
    summary = swept(tmp_path, COOPERATIVE, *BY_LOT, "--vary=threat=11,67,98", players=players)
    assert [figure(summary, "win_rate", at) for at in range(3)] == near([0.89, 0.33, 0.02])
    assert "seat_0_win_share" not in summary["points"][0]["figures"]
    assert "easiest with threat = 11" in said(summary, "Difficulty")
    assert not said(summary, "Seats")


def test_a_team_wins_together_by_its_total(tmp_path):
    teams = 'teams=["North", "South"], team=every_other_seat'
    summary = swept(tmp_path, teams, *BY_LOT, players=4, faces=2, start=1)
    # North is behind only with 0 against 2, and level with 0 against 1 or 1 against 2.
    assert figure(summary, "team_win_share.North") == near(1 - 1 / 16 - (4 / 16) / 2)
    games = rows(tmp_path / "run")
    assert (games.win_0 == games.win_2).all() and (games.win_0 + games.win_1 == 1).all()
    assert "North" in said(summary, "Teams")


def test_payoffs_are_judged_by_their_size(tmp_path):
    summary = swept(tmp_path, "payoffs=True", *BY_LOT, faces=3, start=2)
    assert [figure(summary, f"seat_{seat}_payoff") for seat in (0, 1)] == near([3, 1], 0.02)
    assert "The first player has the best of it" in said(summary, "Seats")


@pytest.mark.parametrize("owls", [0, 14])
def test_a_planted_faction_is_found_and_even_ones_raise_no_alarm(tmp_path, owls):
    summary = swept(tmp_path, "factions=FACTIONS, faction=faction", *BY_LOT, owls=owls)
    assert figure(summary, "faction_win_share.Owls") == near(share_of_wins(owls), 0.015)
    met = {(row["faction"], row["with"]): row["result"] for row in summary["faction_match_ups"]}
    assert met["Foxes", "Hares"]["value"] == near(0.5, 0.02)
    assert met["Foxes", "Owls"]["value"] == near(1 - share_of_wins(owls), 0.02)
    opening = command("report", tmp_path / "run").stdout.partition("* ")[2]
    assert opening.startswith("Factions [matters]\n  Owls") == bool(owls)


def test_a_faction_that_moves_decide_is_observed_and_gets_no_advice(tmp_path):
    summary = swept(tmp_path, "factions=FACTIONS, faction=faction_by_score", *BY_LOT, push=50)
    assert figure(summary, "faction_win_share.Foxes") == 1
    (found,) = (each for each in summary["findings"] if each["section"] == "Factions")
    assert found["watched"] and not found["verdict"] and not found.get("action")
    assert "own moves decide" in found["text"]


@pytest.mark.scheduled
@pytest.mark.parametrize(
    ("way_to_win", "pushes"), [("lowest_wins=True", False), (COOPERATIVE, True)]
)
@pytest.mark.parametrize("player", ["learned", "search:random"])
def test_players_play_for_the_declared_outcome(tmp_path, way_to_win, pushes, player):
    swept(tmp_path, way_to_win, *LEARNING, "--strategies", player, faces=4, push=4, threat=5)
    assert (rows(tmp_path / "run").score_0 >= 4).mean() == near(float(pushes), 0.1)


def test_tune_sets_the_difficulty(tmp_path):
    game_file(tmp_path, COOPERATIVE)
    (tmp_path / "x.toml").write_text(
        "game = 'game.py'\nstrategies = ['random']\ngames = 20_000\n"
        "[targets]\nwin_rate = [0.2, 0.3]\n[tune]\nthreat = [0, 100]\n"
    )
    command("tune", tmp_path / "x.toml", "--jobs", 1, "--out", tmp_path / "tuned")
    tuned = tomllib.loads((tmp_path / "tuned" / "tuned.toml").read_text("utf-8"))
    assert 70 <= tuned["rules"]["threat"] <= 80


def test_what_a_game_records_is_reported_and_can_be_a_target(tmp_path):
    summary = swept(tmp_path, "details=DETAILS, record=record", *BY_LOT, owls=30)
    assert figure(summary, "mean_first_roll") == near(49.5, 0.5)
    assert figure(summary, "share_opening.high") == near(0.25)
    assert figure(summary, "rolls.per_game") == 2
    assert figure(summary, "rolls.mean_total.Owls") == near(79.5, 0.6)
    assert "first roll" in said(summary, "Your own figures")
    for wanted, status in (("[40, 60]", 0), ("[60, 70]", 1)):
        top = "game = 'game.py'\nstrategies = ['random']\n"
        (tmp_path / "x.toml").write_text(f"{top}[targets]\nrolls.mean_total.Owls = {wanted}\n")
        command("check", tmp_path / "x.toml", "--jobs", 1, status=status)


@pytest.mark.parametrize(
    ("way_to_win", "message", "status"),
    [
        ("faction=faction", "go together", 2),
        (f"{COOPERATIVE}, tie_break=later_seat", "has no use", 2),
        ('factions=["Owls", "Foxes"], faction=faction', "a place in the list of `factions`", 1),
    ],
)
def test_a_faulty_declaration_is_refused(tmp_path, way_to_win, message, status):
    refused = command(
        "sweep", game_file(tmp_path, way_to_win), *BY_LOT, "--out", tmp_path / "run", status=status
    )
    assert message in " ".join(refused.output.split())
