"""Lost Cities' questions on the discard piles and the scoring rules, and every section at once."""

import json

import numpy as np
import pytest

from experiments.lost_cities import scoring, slowing
from experiments.lost_cities.expeditions import expeditions_started
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from experiments.sweeping.report import part_of
from reports.analysis.figures import sd_score
from reports.page.rendering import render
from reports.page.summary import as_json
from reports.report import report_of
from reports.statistics.estimates import Interval
from tests.support.asking import DEAF, ask, covered, run_in_memory, table_of

RISK = "handshake_risk"


def test_the_piles_are_worth_something_only_to_a_player_who_draws_from_them():
    answers = ask("slowing", 600, strategies=[DEAF])
    rows = {row["players"]: row for row in slowing.section(answers).summary["slowing"]}
    assert rows[DEAF]["margin"] == Interval(0, 0, 0, 600)
    assert rows[DEAF]["verdict"] == "negligible"
    assert rows["default"]["margin"].low > 0 and rows["default"]["turns"].low > 0
    assert rows["staller"]["stalled"] > 0


def test_scoring_rules_move_what_they_should_and_nothing_else():
    """The yardstick takes no notice of the bonus, so only its scores can change with it."""
    answers = ask("scoring_rules", 500, strategies=["yardstick"])
    section = scoring.section(answers)
    rows = {(row["rule"], row["value"]): row for row in section.summary["scoring_rules"]}
    now, dear = rows["as they are", None], rows["expedition_cost", 30]
    assert dear["expeditions"].high < now["expeditions"].low
    assert rows["bonus_points", 40]["bonus_rate"] == now["bonus_rate"]
    assert rows["bonus_length", 6]["bonus_rate"].low > now["bonus_rate"].high
    assert rows["handshake_step", 3]["sd_score"].low > now["sd_score"].high
    assert [each.verdict for each in section.findings] == [
        "matters",
        "negligible",
        *["matters"] * 2,
    ]
    expeditions = table_of(answers, "expeditions").query("point == 0")
    assert now["expeditions"].value == len(expeditions) / 1000


def test_the_risk_under_other_rules_is_that_of_the_expeditions_with_a_handshake():
    answers = ask("scoring_rules", 500, strategies=["yardstick"])
    section = scoring.risk_section(answers)
    rows = {(row["rule"], row["value"]): row for row in section.summary["handshake_scoring"]}
    now = rows["as they are", None]
    scores = table_of(answers, "expeditions").query("point == 0 and handshakes_played > 0").score
    assert now["backfires"].value == pytest.approx((scores < 0).mean())
    assert now["loses"].value == pytest.approx(-scores[scores < 0].mean())
    assert now["wins"].value == pytest.approx(scores[scores >= 0].mean())
    assert rows["handshake_step", 3]["loses"].low > now["loses"].high
    claims = {claim.about: claim.answer for claim in section.findings[0].claims}
    assert claims["backfires with bonus_points = 40"] == "about the same"


def test_changes_in_scoring_cover_their_long_run_values():
    def change(games, seed):
        answers = ask("scoring_rules", games, seed=seed, strategies=["yardstick"])
        by_case = (figure.of(answers) for figure in (expeditions_started, sd_score))
        return [each[1:5] - each[0] for each in by_case]

    runs = [change(200, seed) for seed in range(30)]
    for gauge in range(2):
        truth = np.mean([run[gauge].value for run in runs], axis=0)
        assert covered((r for run in runs for r in (run[gauge] - truth).intervals()), 0) > 0.88


@pytest.mark.slow
@pytest.mark.parametrize(
    ("games", "keys"),
    [
        (4, {}),
        (4, {"game": "magic-city"}),
        (150, {"rules": {"handshakes": 0, "discard_draws": False, "deals": 3}}),
        (400, {"rules": {"suits": 6, "lowest_rank": 1, "highest_rank": 15, "handshakes": 6}}),
        (400, {"rules": {"suits": 1, "highest_rank": 3, "handshakes": 1, "hand_size": 1}}),
    ],
)
def test_every_section_survives_few_games_and_other_rules(games, keys):
    names = ["skill", "styles", "runaway_leader", "leader_chances", "kingmaking"]
    if "game" not in keys:
        names += [RISK, "handshake_players", "opening", "slowing", "scoring_rules"]
    counts = dict.fromkeys(names, games) | {"skill": 4, "styles": 4}
    written = {"game": "lost-cities", "games": 4, "questions": names, "question_games": counts}
    written["strategies"] = ["default"]
    experiment = experiment_of(ExperimentSource("test", written | keys), Changes())
    run = run_in_memory(experiment.with_keys(second_opinions=False))
    report = report_of(run.manifest, [part_of(run)])
    texts = [finding["text"] for finding in json.loads(as_json(report.summary))["findings"]]
    assert "Luck and skill" in render(report.page)
    assert not [text for text in texts if {"nan", "inf", "–"} & set(text.split())]
