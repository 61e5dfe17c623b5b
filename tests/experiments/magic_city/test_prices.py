"""Challenge values: made-up demand with known prices, and real games."""

import json
import shlex
import shutil
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from experiments.files.errors import BadInput
from experiments.magic_city import price_sections, suggested
from experiments.magic_city.demand import demand_of, fair_prices
from experiments.magic_city.figures import challenge_share
from experiments.setup.experiment_file import Changes, read_assignments
from experiments.setup.study import load_experiment
from experiments.sweeping.resuming import study_named
from reports.analysis.answers import answers_to
from reports.data import RunData
from simulator.magic_city import GAME
from simulator.magic_city.settings import CHALLENGE_CLASSES, challenge_class
from tests.conftest import ROOT
from tests.support.asking import run_in_memory, table_of
from tests.support.pages import LAPTOP, PHONE, opened, page_faults
from tests.support.reports import played, written
from tests.support.worlds import MadeUp, asked, context, covers

TRAINED = [str(ROOT / "strategies/magic_city/learned.json")]  # As a file, it never trains anew.
FAIR = np.array([3, 6, 9, 12, 24])


@pytest.fixture(scope="module")
def wide():
    """The widely random lists, with hardly any games."""
    return asked("challenge_demand", 4)


def made_up_demand(wide, rng, fair=FAIR, luck=0.0, slope=1.5, offers=40, swapped=False):
    """At the fair prices each challenge is done in 3 offers of 10. Dear rivals lessen that."""
    demand = demand_of(wide)
    truth = (fair @ demand.members) * np.exp(0.2 * np.sin(np.arange(61)))
    by_training = rng.normal(0, luck, (3, 1)) + rng.normal(0, luck, (3, 5)) @ demand.members
    excess = np.log(demand.prices / truth) - by_training[np.array(wide.column("training")) - 1]
    rivals = demand.by_class(excess).mean(axis=1, keepdims=True)
    chances = expit(logit(0.3) + slope * (excess - 0.4 * rivals))
    case, challenge, game = np.indices((*chances.shape, offers), np.int32).reshape(3, -1)
    done = rng.random(len(case)) < chances[case, challenge]
    letters = pd.Categorical.from_codes(challenge, demand.letters)
    table = {"point": case, "game_id": game, "letters": letters, "completed_by": done - 1}
    table |= {"first_round": 1, "rounds_open": 9}
    if swapped:  # As many again are swapped away, whatever they pay.
        table = {
            name: np.tile(cells, 2) if np.ndim(cells) else cells for name, cells in table.items()
        }
        table["completed_by"][len(case) :] = -1
        table["rounds_open"] = np.repeat([9, 4], len(case))
    frames = {
        f"{wide.name}_challenges": pd.DataFrame(table),
        wide.name: table_of(wide).assign(score_0=150, score_1=150),
    }
    run = RunData(wide.run.manifest, MadeUp(frames, len(chances), offers))
    return answers_to(run, wide.name), truth


@pytest.mark.parametrize("luck", [0, 0.1])
def test_intervals_cover_the_true_prices_with_the_luck_of_training(wide, luck):
    rng, hits, errors = np.random.default_rng(1), [], []
    for _ in range(25):
        answers, truth = made_up_demand(wide, rng, luck=luck)
        found = fair_prices(answers)
        by_class = found.demand.by_class(truth)
        hits.append(
            [
                covers(found.challenges.fair, truth).mean(),
                covers(found.classes.fair, by_class).mean(),
            ]
        )
        errors.append(found.classes.fair.value / by_class - 1)
    assert (np.mean(hits, axis=0) >= 0.9).all()
    assert np.abs(np.mean(errors, axis=0)).max() < 0.02 + luck / 2


def test_an_offer_that_was_swapped_away_was_not_refused(wide):
    usual, swapped = (
        fair_prices(made_up_demand(wide, np.random.default_rng(1), swapped=each)[0]).classes.fair
        for each in (False, True)
    )
    assert swapped.value == pytest.approx(usual.value) and usual.value == pytest.approx(FAIR, 0.1)


def test_where_no_sane_price_is_enough_it_says_so(wide):
    answers, _ = made_up_demand(wide, np.random.default_rng(2), FAIR * [1, 1, 1, 1, 8])
    section = price_sections.section(answers)
    assert "Four of a kind, such as AAAA, pay 6, and no sane price" in section.findings[6].text
    table = section.tables[1]
    hardest = [row for row in table.rows if len(set(row[0])) == 1 and len(row[0]) == 4]
    assert {row[-1] for row in hardest} == {"left as a rare feat"}
    assert min(row[4] for row in hardest) == max(row[4] for row in table.rows)
    assert max(row[1] for row in hardest) < 20
    assert [np.isnan(row["fair"]) for row in section.summary["challenge_classes"]] == [
        0,
        0,
        0,
        0,
        1,
    ]


def test_players_who_ignore_prices_give_none(wide):
    answers, _ = made_up_demand(wide, np.random.default_rng(3), slope=0)
    assert price_sections.section(answers).findings[0].text.startswith("No price could be found")
    assert not np.isfinite(fair_prices(answers).classes.found.value).any()


def test_right_prices_raise_no_alarm(wide):
    answers, _ = made_up_demand(wide, np.random.default_rng(4), np.array([2, 3, 4, 5, 6]))
    assert (
        price_sections.section(answers).findings[0].text
        == "Every class of challenge pays about right."
    )


def test_a_harder_class_never_pays_less(wide):
    answers, _ = made_up_demand(wide, np.random.default_rng(5), np.array([6, 5, 14, 11, 24]))
    rows = [
        *zip(
            fair_prices(answers).challenges.names, suggested.suggested_points(answers), strict=True
        )
    ]
    by_class = [[p for text, p in rows if challenge_class(text) == n] for n in CHALLENGE_CLASSES]
    assert all(max(easy) <= min(hard) for easy, hard in pairwise(by_class))
    assert {type(points) for _, points in rows} == {int}


def test_the_same_prices_come_back_from_planted_ones():
    def classes(**points):
        answers = asked("challenge_values", 200, cards="engines", challenge_points=points)
        return fair_prices(answers).classes

    usual, planted = classes(), classes(pair=30, mixed4=1)
    assert planted.found.value.tolist() == usual.found.value.tolist()
    assert planted.printed.tolist() == [30, 3, 4, 1, 6] and planted.verdicts[0] == "too much"


def test_each_list_has_its_own_deals_and_three_trainings_share_the_lists():
    experiment = context(["challenge_demand"], 4, strategies=None)
    run = run_in_memory(experiment)
    games = run.tables.read("challenge_demand")
    assert set(games.strategy_0) == {"learned", "learned-2", "learned-3"}
    assert (
        len({run.manifest.strategies[n].weights["network"]["rows"] for n in games.strategy_0}) == 3
    )
    assert games.query("game_id == 0").election_draw.nunique() > 5


@pytest.fixture(scope="module")
def priced(tmp_path_factory):
    """A run's folder and its summary."""
    folder = tmp_path_factory.mktemp("priced")
    counts = {
        "challenge_demand": 300,
        "challenge_narrowing": 300,
        "challenge_values": 500,
        "challenge_curves": 100,
        "suggested_challenges": 800,
    }
    asked_for = {"questions": ["challenge_values"], "question_games": counts}
    counts["challenge_lists"] = 60
    wish = {"completion_share": 0.45}
    rules = {"generic_cost": 5, "challenge_points": {"AB": 1}}
    run = played(folder, games=4, strategies=TRAINED, wishes=wish, rules=rules, **asked_for)
    return folder, written(run)[2]


def test_the_suggested_list_meets_a_wished_share_on_fresh_deals(priced):
    summary = priced[1]
    assert len(summary["challenge_values"]) == 61
    assert {"letters", "printed", "fair", "low", "high"} <= summary["challenge_values"][0].keys()
    shares = [row["suggested"]["value"] for row in summary["suggested_completions"]]
    assert shares[:4] == pytest.approx([0.45] * 4, abs=0.08)
    in_all = summary["suggested_challenges"][1]["completions_per_offer"]["value"]
    assert in_all == pytest.approx(0.45, abs=0.04)
    pairs = [
        row["completed"]["value"] for row in summary["challenge_curves"] if row["class"] == "pair"
    ]
    assert pairs[0] < 0.45 < max(pairs)


@pytest.mark.slow
@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_the_list_downloads_from_the_page_and_loads_back(priced, browser, tmp_path, screen):
    tried = json.loads((priced[0] / "manifest.json").read_bytes())["lists"]["challenges"]
    with opened(browser, priced[0] / "report.html", screen) as page:
        assert page_faults(page) == []
        table = page.locator("details:has([data-name=what-each-challenge-should-pay])")
        for button in (page.locator(".headline .download"), table.locator(".save")):
            with page.expect_download() as download:
                button.click()
            download.value.save_as(sheet := tmp_path / download.value.suggested_filename)
            loaded = load_experiment("magic-city", Changes(set={"challenges": str(sheet)}))
            rows = [row.model_dump() for row in loaded.base.rules["challenges"].rows]
            assert rows == tried["suggested"]["rows"]


@pytest.mark.slow
def test_the_pages_command_tries_the_list_with_the_runs_own_rules(priced, browser, tmp_path):
    moved = shutil.copytree(priced[0], tmp_path / "Ann's new folder")
    with opened(browser, moved / "report.html", LAPTOP) as page:
        command = page.locator(".headline .command pre").first.text_content()
    _, verb, run, *options = shlex.split(command)
    changes = Changes(set=read_assignments("--set", options[1:-2:2]))
    (again,) = study_named(run, changes).parts
    rules = again.points[0].settings(again.roster.game)
    assert (verb, rules.generic_cost, again.file.wishes) == ("sweep", 5, {"completion_share": 0.45})
    suggested = [(row.letters, row.points) for row in again.base.rules["challenges"].rows]
    assert list(rules.priced_challenges) == suggested
    assert not rules.challenge_points and suggested != list(
        load_experiment("magic-city").base.settings(GAME).priced_challenges
    )


@pytest.mark.scheduled
def test_a_list_that_would_give_challenges_most_of_the_points_is_not_recommended():
    """To have most offers completed, fair prices must be far above what else there is to score."""
    wish = {"completion_share": 0.8}
    run = run_in_memory(context(["challenge_values"], 120, wishes=wish, strategies=TRAINED))
    lists, answers = (answers_to(run, name) for name in ("challenge_lists", "challenge_values"))
    assert challenge_share.of(lists).value[lists.where(step=1.0)].max() > 0.5
    assert suggested.step_of(answers) < 1
    assert "the fair price would unbalance the game" in suggested.reasons(answers)
    rows = suggested.section(answers_to(run, "suggested_challenges")).summary["suggested_game"]
    assert [row["players"] for row in rows] == [2, 3, 4]
    assert all(row["largest_source"].value < 0.5 for row in rows)
    assert suggested.advice(answers)[0].startswith("Try the suggested list")


def test_no_list_is_recommended_if_one_source_has_most_of_the_points_with_any():
    answers = asked("challenge_values", 200, spot_points=20)
    action, command = suggested.advice(answers)
    assert action.startswith("No list is recommended") and "worker spots" in action and not command


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (Changes(set={"completion_share": 30}), "must be from 0.05 to 0.8, not 30"),
        (Changes(vary={"completion_share": [0.2, 0.3]}), "has one value"),
    ],
)
def test_a_wrong_wish_is_refused(changes, message):
    with pytest.raises(BadInput, match=message):
        load_experiment("magic-city", changes)


def test_prices_is_another_name_for_the_challenge_values(wide):
    named = [[*context([name], 4).questions] for name in ("prices", "challenge_values")]
    assert named[0] == named[1] and "challenge_values" in named[0]
    answers, _ = made_up_demand(wide, np.random.default_rng(5), np.array([2, 3, 14, 5, 6]))
    verdicts = {r["card"]: r["verdict"] for r in price_sections.section(answers).summary["prices"]}
    assert (verdicts["AB"], verdicts["AAA"]) == ("fair", "too weak")
