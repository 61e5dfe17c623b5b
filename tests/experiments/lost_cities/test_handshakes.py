"""Handshakes and openings, on tables with a planted truth and on real games."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from benchmarks.handshake_rule import against_default, at_edges, fresh_forks, reversed_among
from experiments.lost_cities import handshakes
from experiments.lost_cities.handshakes import other_players_section
from experiments.lost_cities.maps import AGAINST, Advice, Maps
from experiments.lost_cities.stakes import played_of
from experiments.lost_cities.thresholds import break_even, misfits, rule_of
from reports.analysis.answers import answers_to
from reports.data import RunData
from reports.page.summary import as_json
from tests.support.asking import ask, covered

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
    rows["spare_turns"] = (rows.cards_left + 1) // 2 - rng.integers(0, 5, deals)
    for arm in ("play", *AGAINST):
        margin = (gain(rows) + rng.normal(0, NOISE, deals)) * (arm == "play")
        margin = np.round(margin).astype(np.int32)
        outcome = {"margin": margin, "result": margin, "win": 1.0 * (margin > 0)}
        outcome |= {"stalled": False, "overruled": 0}
        rows = rows.assign(**{f"{name}_{arm}": each for name, each in outcome.items()})
    return rows.loc[rows.index.repeat(3)]


def from_thirteen(rows):
    return 2 * (rows.hand_sum - 12.5)


def by_a_rule(rows):
    """As in real games, the gain is steep below the line, and small above it."""
    gain = np.minimum(2 * (rows.hand_sum + rows.spare_turns - 18.5), 3)
    return np.where(rows.spare_turns >= 3, gain, -15)


def test_the_map_finds_a_planted_break_even_and_its_intervals_cover(manifests):
    hits, tails, evens = [], [], []
    for seed in range(6):
        maps = Maps(made_up(manifests, forks(from_thirteen, seed, deals=40_000)))
        for cell in maps.by_cards("never").cells():
            if 2 <= cell["hand_sum"][0] < 29:
                truth, worst = 2 * (np.mean(cell["hand_sum"]) - 12.5), cell["worst"]
                hits.append(cell["low"] <= truth <= cell["high"])
                if np.isfinite(worst.low):
                    tails.append(worst.low <= truth + norm.ppf(0.05) * NOISE <= worst.high)
        evens += [even for kind in range(3) for even in break_even(maps, "never", kind)]
    assert 0.92 < np.mean(hits) < 0.98 and np.mean(tails) > 0.9
    assert np.mean([even.value for even in evens]) == pytest.approx(13, abs=0.3)
    assert covered(evens, 13) > 0.92


def test_a_planted_rule_comes_back(manifests):
    runs = [Maps(made_up(manifests, forks(by_a_rule, seed, deals=40_000))) for seed in range(6)]
    rules = [rule_of(maps, kind) for maps in runs for kind in range(3)]
    assert np.median([rule.total.value for rule in rules]) == 19
    assert np.median([rule.reserve for rule in rules]) == 3
    assert covered([rule.total for rule in rules], 19) > 0.85
    assert not any(misfits(maps, rule_of(maps)) for maps in runs)


def test_there_is_one_rule_and_one_table_and_it_says_where_it_hardly_matters(manifests):
    def gently(rows):
        return np.where(
            rows.spare_turns >= 3, 0.35 * (rows.hand_sum + rows.spare_turns - 21.5), -15
        )

    answers = made_up(manifests, forks(gently, 1, deals=200_000))
    section, rule = handshakes.section(answers), rule_of(Maps(answers))
    low, high = rule.close
    assert low <= 21 < 22 <= high < low + 9
    (told,) = (each for each in section.findings if "Play a first handshake now" in each.text)
    assert f"From a total of {low} to {high} it hardly matters" in told.text
    assert len(told.look_up) == 1 and len(section.tables) == len(section.charts) == 2


def test_no_rule_is_offered_where_none_of_that_form_fits(manifests):
    def middling_hands(rows):
        return np.where(rows.hand_sum.between(5, 19), 30, -12)

    section = handshakes.section(made_up(manifests, forks(middling_hands, 1, deals=40_000)))
    assert "No short rule fits" in " ".join(each.text for each in section.findings)
    assert not section.summary["handshake_rule"][0]["fits"]


def test_a_cell_whose_edge_goes_the_other_way_gives_no_advice(manifests):
    rows = forks(lambda rows: np.where(rows.cards_left == 28, -40, 40), 1, deals=60_000)
    cells = Maps(made_up(manifests, rows)).by_cards("wait").cells()
    advice = pd.DataFrame(cell for cell in cells if cell["forks"] > 300)
    at_edge = advice.cards_left == (25, 28)
    assert (advice.advice[at_edge] == Advice.MIXED).mean() > 0.9
    assert (advice.advice[~at_edge] == Advice.PLAY).all()


def test_a_map_of_nothing_is_sure_of_no_cell_and_gives_no_rule(manifests):
    runs = [made_up(manifests, forks(lambda _: 0, seed, deals=20_000)) for seed in range(10)]
    maps = [Maps(run) for run in runs]
    assert all(each.by_spare.known.sum() > 100 for each in maps)
    assert sum(each.by_spare.signs.any() for each in maps) <= 2
    assert sum(rule_of(each, kind).total.known for each in maps for kind in range(3)) <= 6
    assert "matters" not in [each.verdict for each in handshakes.section(runs[0]).findings]


def test_a_table_without_spare_turns_gets_a_rule_by_the_turns_left(manifests):
    def by_turns(rows):
        return 8 * (rows.hand_sum + (rows.cards_left + 1) // 2 - 24.5)

    rows = forks(by_turns, 1, deals=40_000).drop(columns="spare_turns")
    section = handshakes.section(made_up(manifests, rows))
    assert "plus your turns left reaches 25" in " ".join(each.text for each in section.findings)
    assert section.summary["handshake_spare_turns"] == []


def test_thinly_sampled_moments_count_for_as_many_as_they_stand_for(manifests):
    gains, tails, shares = [], [], []
    for seed in range(60):
        rows = forks(lambda rows: 100 * (rows.hand_sum >= 15), seed, deals=3000)
        rows["one_in"] = np.where(rows.hand_sum >= 15, 9, 1)
        played = played_of(made_up(manifests, rows))
        gains += played.mean("margin").intervals()
        tails.append(played.tail("play", 0))
        shares += played.stakes("play").backfires.intervals()
    assert 0.9 < covered(gains, 90) < 0.99
    assert covered(tails, 0) > 0.9  # half of the lower tenth
    assert covered(shares, 0.049) > 0.9


def test_a_cell_weighs_its_forks_by_the_moments_that_they_stand_for(manifests):
    rows = forks(lambda rows: 100 * (rows.cards_left % 2), 1, deals=40_000)
    rows["one_in"] = np.where(rows.cards_left % 2, 9, 1)
    gain = Maps(made_up(manifests, rows)).by_cards("wait").gain
    assert np.nanmean(gain.value) == pytest.approx(90, abs=1)


def test_planted_stakes_come_back(manifests):
    rows = forks(lambda _: 0, 1)
    loses = rows.game_id % 5 == 0
    rows["result_play"] = np.where(loses, -6, 12) * (1 + rows.handshake)
    rows["result_never"] = np.where(loses, -6, 12) * rows.handshake
    rows["margin_play"] = rows.result_play - rows.result_never
    first, further = handshakes.section(made_up(manifests, rows)).findings[:2]
    assert "a good bet: it adds 8 points" in first.text
    assert "below zero 20% of the time, and 20% without the handshake" in first.text
    assert "loss is 12 points with it, and 6 without" in first.text
    assert "a win 12 points larger and a loss 6 points larger" in further.text


def test_a_player_with_another_map_is_found_and_its_equals_are_not(manifests):
    manifest = manifests["handshake_players"]
    cases = range(len(manifest.series["handshake_players"].cases))
    gains = [(lambda rows: -from_thirteen(rows)) if n == 2 else from_thirteen for n in cases]
    gains[1] = lambda rows: from_thirteen(rows) + 5
    rows = pd.concat(forks(gain, point, 40_000, point) for point, gain in enumerate(gains))
    found = other_players_section(made_up(manifests, rows, "handshake_players")).summary[
        "handshake_players"
    ]
    assert found[0]["shift"].low < 5 < found[0]["shift"].high and found[0]["verdict"] == "matters"
    assert found[1]["cells_differ"] > 40 and found[1]["cells_agree"] == 0
    assert all(row["verdict"] == "negligible" and not row["cells_differ"] for row in found[2:])


def test_two_seeds_of_real_games_agree_within_their_intervals():
    one, other = (Maps(ask(RISK, 5000, seed=s)).by_cards("never").gain for s in (1, 2))
    differences = [each for each in (one - other).intervals() if each.known]
    assert len(differences) > 40 and covered(differences, 0) > 0.85


@pytest.mark.parametrize(
    ("question", "cost", "sign"), [(RISK, 0, 1), (RISK, 80, -1), ("opening", 80, -1)]
)
def test_a_card_pays_when_expeditions_are_free_and_costs_when_they_are_dear(question, cost, sign):
    answers = ask(question, 3000, rules={"expedition_cost": cost})
    early = Maps(answers, question == RISK).by_cards("never").gain[0, 0, :, 7:]
    assert (early.average().average() * sign).interval().low > 5


def test_the_summary_has_the_promised_rows_with_null_where_it_cannot_tell():
    rows = json.loads(as_json(handshakes.section(ask(RISK, 1000)).summary))[RISK]
    assert len(rows) == 2 * 3 * 11 * 13 and {row["against"] for row in rows} == {"never", "wait"}
    assert [rows[0][key] for key in ("handshake", "hand_sum", "cards_left")] == [
        1,
        [0, 1],
        [1, 4],
    ]
    assert {row["effect"] is None for row in rows} == {True, False}
    for row in rows:
        assert (
            row["low"] is row["high"] is row["effect"] or row["low"] < row["effect"] < row["high"]
        )


@pytest.fixture(scope="module")
def published():
    return json.loads(as_json(handshakes.section(ask(RISK, 30_000)).summary))


def with_totals(summary, more):
    rows = summary["handshake_rule"]
    moved = [row | {"total": {"value": row["total"]["value"] + more}} for row in rows]
    return summary | {"handshake_rule": moved}


@pytest.mark.slow
def test_a_bot_that_follows_the_rule_does_no_worse_than_default(published):
    wins, _ = against_default(published, 40_000)
    assert wins.interval().low > 0.49 and wins.interval().high > 0.5
    assert against_default(with_totals(published, -10), 4000)[0].interval().high < 0.5
    assert against_default({"handshake_rule": []}, 200)[1].value == 0


@pytest.mark.slow
def test_no_advice_is_reversed_at_its_edge_on_fresh_deals(published):
    fresh = fresh_forks(30_000)
    edges = at_edges(published, fresh)
    assert len(edges) > 500 and reversed_among(edges) == []
    assert {cell["advice"] for cell in published[RISK]} >= {Advice.PLAY, Advice.HOLD}
    too_soon = with_totals(published, -10) | {RISK: [], "handshake_spare_turns": []}
    assert "rule 1, at the total" in reversed_among(at_edges(too_soon, fresh))
