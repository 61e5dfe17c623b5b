"""The questions for any game: each finds a planted truth, finds nothing in a null, and covers."""

import numpy as np
import pytest
from scipy.stats import binom

from experiments.questions import kingmaking, leaders, skill, styles
from experiments.questions.leaders import gifts_of, runaway_section
from reports.analysis.games import MatchUps
from tests.conftest import ROOT
from tests.support.asking import ask, covered, table_of

PLANTED = str(ROOT / "tests/support/planted.py")


def planted(question, games, seed=1, **rules):
    return ask(question, games, PLANTED, seed=seed, rules=rules, effort=0.1)


def chance_to_win(head_start):
    """Exactly, for two players who each roll six dice."""
    lead = np.ones(1)
    for _ in range(12):
        lead = np.convolve(lead, np.full(10, 0.1))
    margins = np.arange(len(lead)) - 54 + head_start
    return lead[margins > 0].sum() + lead[margins == 0].sum() / 2


@pytest.mark.scheduled
@pytest.mark.slow
def test_the_ladder_finds_the_players_who_take_an_edge():
    rows = skill.section(planted("skill", 600, edge=3)).summary["skill"]
    assert [row["player"] for row in rows][-1] == "idle"
    assert {row["player"]: row["wins"].low > 0.7 for row in rows} == {
        "keen": True,
        "search": True,
        "idle": False,
    }
    assert all(row["verdict"] == "matters" and row["games_to_tell"].value < 10 for row in rows)


@pytest.mark.scheduled
def test_the_ladder_finds_no_skill_in_dice():
    section = skill.section(planted("skill", 200, players=3))
    assert all(
        row["wins"].value == pytest.approx(1 / 3, abs=0.01) for row in section.summary["skill"]
    )
    assert not any(row["verdict"] == "matters" for row in section.summary["skill"])
    assert "do not show which is the better player" in section.findings[0].text


@pytest.mark.parametrize("share", [0.52, 0.6, 0.75, 0.3])
def test_that_many_games_tell_the_better_player_and_far_fewer_do_not(share):
    def told(games):
        wins = binom(int(games), max(share, 1 - share))
        return wins.sf(games / 2) + wins.pmf(games / 2) / 2

    games = skill.games_to_tell(share, 2)
    assert told(games) >= 0.95 > told(int(0.8 * games))


@pytest.mark.scheduled
@pytest.mark.slow
def test_match_ups_cover_the_exact_chance():
    wins = (MatchUps(planted("styles", 600, seed, edge=1)).wins for seed in range(100))
    assert covered((each.interval() for each in wins), chance_to_win(6)) >= 0.88


@pytest.mark.parametrize("players", [2, 3])
def test_styles_find_the_better_path_and_where_its_points_come_from(players):
    answers = planted("styles", 1200, edge=2, players=players)
    first, second, untrained = styles.section(answers).findings
    assert "keen does best" in first.text and first.verdict == "matters"
    assert second.verdict == untrained.verdict == "not tested" and "idle" in untrained.text
    sources, points = styles.points_by_source(answers)
    assert sources == ["dice", "moves"]  # rolls are counted too, but are no points
    assert points.value[:, 1].tolist() == [12, 0]
    assert points.value[:, 0] == pytest.approx(27, abs=0.5)


def test_equal_styles_are_both_viable():
    first, second = styles.section(planted("styles", 1200)).findings
    assert first.verdict == second.verdict == "negligible"
    assert "against it: none" not in second.text


@pytest.mark.scheduled
@pytest.mark.slow
def test_a_gift_that_may_be_doubled_grows_by_half():
    runs = [planted("runaway_leader", 300, seed, doubling=True) for seed in range(100)]
    assert 0.88 <= covered((gifts_of(run).growth.interval() for run in runs), 2.5) < 1
    wins = (gifts_of(run).contrast("points").win.interval() for run in runs)
    assert covered(wins, chance_to_win(5) - 0.5) >= 0.88
    (finding,) = runaway_section(runs[0]).findings
    assert " grows" in finding.text and finding.verdict == "matters"
    assert set(table_of(runs[0])["round"]) == {3}


def test_a_gift_that_nothing_touches_stays_as_it_was():
    (finding,) = runaway_section(planted("runaway_leader", 300, players=3)).findings
    assert "still exactly 5" in finding.text and finding.verdict == "negligible"


def test_a_gift_that_the_rules_wipe_out_gives_no_verdict():
    (finding,) = runaway_section(planted("runaway_leader", 300, forgetting=True)).findings
    assert "cannot tell" in finding.text and finding.verdict == "undecided"


def test_magic_city_gives_a_worker_too_where_there_is_room():
    free, full = (
        ask("runaway_leader", 100, "magic-city", rules={"max_workers": most}) for most in (20, 1)
    )
    assert gifts_of(free).contrast("worker").forks.sum() >= 99
    assert gifts_of(free).contrast("worker").spread.value > 0
    forks = table_of(full)
    assert not forks.result_worker.any() and forks.margin_worker.equals(forks.margin_nothing)
    assert "no room for a worker" in runaway_section(full).method


@pytest.mark.slow
def test_the_halfway_leader_wins_as_often_as_the_dice_say():
    half = np.ones(1)
    for _ in range(6):
        half = np.convolve(half, np.full(10, 0.1))
    leads = np.arange(len(half)) - 27
    holds = [half[leads > -lead].sum() + half[leads == -lead].sum() / 2 for lead in leads[28:]]
    found = (
        leaders.halfway_leader_wins.estimate(planted("leader_chances", 400, seed))
        for seed in range(100)
    )
    assert 0.88 <= covered((f.interval() for f in found), np.average(holds, weights=half[28:])) < 1


def test_a_lead_that_is_forgotten_is_worth_a_fair_share():
    rows = leaders.leader_section(planted("leader_chances", 9000, forgetting=True, players=3))
    wins = [row["wins"].value for row in rows.summary["leader_chances"][:4]]
    assert wins == pytest.approx([1 / 3] * 4, abs=0.02)


@pytest.mark.slow
def test_a_hopeless_player_who_names_the_winner_is_a_kingmaker_once_a_game():
    answers = planted("kingmaking", 200, outcast=True, crown=True)
    choices = table_of(answers)
    assert (choices.query("turn == 17")[["seat", "hopeless", "swing"]] == [2, 1, 1000]).all().all()
    assert (choices.query("turn < 17").swing == 0).all()
    assert kingmaking.per_game(answers).value[kingmaking.DECISIVE] == pytest.approx(1)
    assert kingmaking.section(answers).findings[0].verdict == "matters"


def test_a_hopeless_player_without_a_say_makes_no_king():
    answers = planted("kingmaking", 200, outcast=True)
    assert kingmaking.shares(answers).value.tolist() == [0, 0, 0]
    assert kingmaking.section(answers).findings[0].verdict == "negligible"


def test_kingmaking_covers_the_true_share():
    """Of the outcast's two late choices one names the winner; nobody else is ever hopeless."""
    runs = (planted("kingmaking", 60, seed, outcast=True, crown=True) for seed in range(20))
    assert covered((kingmaking.shares(run)[1].interval() for run in runs), 0.5) >= 0.85


@pytest.mark.parametrize("question", ["kingmaking", "runaway_leader", "leader_chances"])
def test_a_question_that_makes_no_sense_for_one_deal_of_lost_cities_has_no_cases(question):
    assert not ask(question, 4).cases()


@pytest.mark.parametrize(
    ("keys", "budget"),
    [
        ({}, 1000),
        ({"weights": {"search": {"budget": 70}}}, 70),
        ({"rules": {"weights.search.budget": 80}}, 80),
    ],
)
def test_search_climbs_the_ladder_on_a_small_budget_unless_given_one(keys, budget):
    assert (
        f"about {budget:,} moves"
        in skill.section(ask("skill", 4, PLANTED, effort=0.01, **keys)).method
    )
