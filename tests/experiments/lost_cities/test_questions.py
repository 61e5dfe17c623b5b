"""Lost Cities' questions, on real games and on tables with a planted truth."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from experiments.sweeping.report import part_of
from reports.analysis.answers import answers_to
from reports.analysis.general_figures import sd_score
from reports.data import RunData
from reports.lost_cities.expeditions import expeditions_started
from reports.lost_cities.questions import downside, handshakes, other_players, scoring, slowing
from reports.lost_cities.questions.map_chart import Panel, panel, steps
from reports.lost_cities.questions.maps import AGAINST, Maps
from reports.page.rendering import render
from reports.page.summary import as_json
from reports.report import report_of
from reports.statistics.estimates import Interval
from tests.support.asking import DEAF, ask, covered, run_in_memory, table_of

RISK = "handshake_risk"
NOISE = 20


@dataclass
class OneTable:
    frame: pd.DataFrame

    def columns(self, table):
        return list(self.frame)

    def scan(self, table, columns, reduce):
        return (reduce(part[columns]) for _, part in self.frame.groupby("point"))

    def games_played(self, series):
        return self.frame.groupby("point").game_id.nunique().tolist()


@pytest.fixture(scope="module")
def manifests():
    return {name: ask(name, 4).run.manifest for name in (RISK, "handshake_players")}


def made_up(manifests, rows, question=RISK):
    return answers_to(RunData(manifests[question], OneTable(rows)), question)


def forks(gain, seed, deals=12_000, point=0):
    """Each deal is forked three times in one cell with the same luck, so it is one observation."""
    rng = np.random.default_rng(seed)
    places = {"handshake": (1, 4), "hand_sum": (0, 30), "cards_left": (1, 45)}
    rows = pd.DataFrame({name: rng.integers(*ends, deals) for name, ends in places.items()})
    rows = rows.assign(point=point, game_id=np.arange(deals), chosen=1, one_in=1)
    for arm in ("play", *AGAINST):
        margin = (gain(rows) + rng.normal(0, NOISE, deals)) * (arm == "play")
        margin = np.round(margin).astype(np.int32)
        outcome = {"margin": margin, "result": margin, "win": 1.0 * (margin > 0)}
        outcome |= {"stalled": False, "overruled": 0}
        rows = rows.assign(**{f"{name}_{arm}": each for name, each in outcome.items()})
    return rows.loc[rows.index.repeat(3)]


def from_thirteen(rows):
    return 2 * (rows.hand_sum - 13)


def test_the_map_finds_a_planted_break_even_and_its_intervals_cover(manifests):
    hits, tails, evens = [], [], []
    for seed in range(10):
        maps = Maps(made_up(manifests, forks(from_thirteen, seed)))
        for cell in maps.cells("never"):
            truth, worst = 2 * (cell["hand_sum"][0] + 2 - 13), cell["worst"]
            hits.append(cell["low"] <= truth <= cell["high"])
            tails.append(worst.low <= truth + norm.ppf(0.05) * np.sqrt(NOISE**2 + 8) <= worst.high)
        evens += [even for kind in range(3) for even in maps.break_even("never", kind)]
    assert 0.92 < np.mean(hits) < 0.98 and np.mean(tails) > 0.9
    assert np.mean([even.value for even in evens]) == pytest.approx(13, abs=0.2)
    assert covered(evens, 13) > 0.92


def map_with(manifests, by_band):
    """Each cell's mean is just as given, and known to within about 2 points."""
    rows = forks(lambda _: 0, 1).iloc[::3].assign(handshake=1, cards_left=44)
    noise = np.where(rows.groupby(rows.hand_sum // 5).cumcount() % 2, 40, -40)
    rows["margin_play"] = rows["result_play"] = noise + np.array(by_band)[rows.hand_sum // 5]
    return Maps(made_up(manifests, rows))


def test_only_a_sure_last_cell_overturns_the_break_even(manifests):
    noisy, sure = (map_with(manifests, [-9, -4, 4, 9, 14, last]) for last in (-1, -9))
    assert noisy.break_even("never")[0].value == pytest.approx(9.5, abs=0.3)
    assert steps(panel(noisy, "", "never"))[0] == (2, True)
    assert sure.break_even("never")[0].phrase() == "not at all"


def test_a_break_even_that_could_be_anywhere_is_not_told(manifests):
    assert map_with(manifests, [0] * 6).break_even("never")[0].in_a_cell == "cannot tell"
    gains = np.array([[-9.0], [-1], [1], [9]])
    assert steps(Panel("", gains, abs(gains) > 2, np.isfinite(gains))) == [(2, False)]


def test_a_map_of_nothing_is_sure_of_no_cell(manifests):
    runs = [made_up(manifests, forks(lambda _: 0, seed)) for seed in range(20)]
    assert sum(Maps(run).signs("never").any() for run in runs) <= 2
    assert "matters" not in [each.verdict for each in handshakes.section(runs[0]).findings]


def test_thinly_sampled_moments_count_for_as_many_as_they_stand_for(manifests):
    gains, tails = [], []
    for seed in range(60):
        rows = forks(lambda rows: 100 * (rows.hand_sum >= 15), seed, deals=3000)
        rows["one_in"] = np.where(rows.hand_sum >= 15, 9, 1)
        played = downside.played_of(made_up(manifests, rows))
        gains += played.mean("margin").intervals()
        tails.append(played.tail("play", 0))
    assert 0.9 < covered(gains, 90) < 0.99
    assert covered(tails, 0) > 0.9  # half of the lower tenth


def test_a_player_with_another_map_is_found_and_its_equals_are_not(manifests):
    manifest = manifests["handshake_players"]
    cases = range(len(manifest.series["handshake_players"].cases))
    gains = [(lambda rows: -from_thirteen(rows)) if n == 2 else from_thirteen for n in cases]
    gains[1] = lambda rows: from_thirteen(rows) + 5
    rows = pd.concat(forks(gain, point, point=point) for point, gain in enumerate(gains))
    found = other_players.section(made_up(manifests, rows, "handshake_players")).summary[
        "handshake_players"
    ]
    assert found[0]["shift"].low < 5 < found[0]["shift"].high and found[0]["verdict"] == "matters"
    assert found[1]["cells_differ"] > 40 and found[1]["cells_agree"] == 0
    assert all(row["verdict"] == "negligible" and not row["cells_differ"] for row in found[2:])


def test_two_seeds_of_real_games_agree_within_their_intervals():
    one, other = (Maps(ask(RISK, 20_000, seed=s)).contrast("never").margin for s in (1, 2))
    differences = [each for each in (one - other).intervals() if each.known]
    assert len(differences) > 40 and covered(differences, 0) > 0.85


@pytest.mark.parametrize(
    ("question", "cost", "sign"), [(RISK, 0, 1), (RISK, 80, -1), ("opening", 80, -1)]
)
def test_a_card_pays_when_expeditions_are_free_and_costs_when_they_are_dear(question, cost, sign):
    answers = ask(question, 15_000, rules={"expedition_cost": cost})
    early = Maps(answers, question == RISK).contrast("never").margin[0, 0, :, :2]
    assert (early.average().average() * sign).interval().low > 5


def test_the_summary_has_the_promised_rows_with_null_where_it_cannot_tell():
    rows = json.loads(as_json(handshakes.section(ask(RISK, 3000)).summary))[RISK]
    assert len(rows) == 2 * 3 * 6 * 4 and {row["against"] for row in rows} == {"never", "wait"}
    assert [rows[0][key] for key in ("handshake", "hand_sum", "cards_left")] == [
        1,
        [0, 4],
        [34, 44],
    ]
    assert {row["effect"] is None for row in rows} == {True, False}
    for row in rows:
        assert (
            row["low"] is row["high"] is row["effect"] or row["low"] < row["effect"] < row["high"]
        )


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
    experiment = experiment_of(ExperimentSource("test", written | keys), Changes())
    run = run_in_memory(experiment.with_keys(second_opinions=False))
    report = report_of(run.manifest, [part_of(run)])
    texts = [finding["text"] for finding in json.loads(as_json(report.summary))["findings"]]
    assert "Luck and skill" in render(report.page)
    assert not [text for text in texts if {"nan", "inf", "–"} & set(text.split())]
