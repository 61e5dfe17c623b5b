"""The default report, from a small run of the default study, as its reader meets it."""

import json
import re
import shlex

import pytest
from filelock import FileLock

from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import STUDIES, Study, load_experiment
from experiments.sweeping.sweep import sweep
from tests.conftest import run_balance
from tests.support.pages import PHONE, opened, page_faults, unfold
from tests.support.reports import written

pytestmark = pytest.mark.slow


def default_study(folder, city_games):
    games = {"lost-cities": 185_000, "magic-city": city_games}
    parts = [
        load_experiment(str(STUDIES / "default" / f"{name}.toml"), Changes(games=n, effort=0.02))
        for name, n in games.items()
    ]
    run = sweep(Study("default", "", parts), folder, Workers(1))
    written(run)
    return run.folder.path


@pytest.fixture(scope="module")
def folder(tmp_path_factory, testrun_uid):
    """Workers share it, since it is the slowest thing that the tests make."""
    shared = tmp_path_factory.getbasetemp().parent / f"default-{testrun_uid}"
    with FileLock(f"{shared}.lock"):
        return shared if (shared / "report.html").exists() else default_study(shared, 600)


def summary_in(folder):
    return json.loads((folder / "summary.json").read_bytes())


@pytest.fixture(scope="module")
def city(folder):
    return summary_in(folder)["parts"]["magic-city"]


def figure(summary, name):
    return [point["figures"][name]["value"] for point in summary["points"]]


def test_a_figure_that_appears_twice_agrees_with_itself(city, folder):
    rounds, share = figure(city, "mean_rounds"), figure(city, "challenge_share")
    timer = [row["rounds"]["value"] for row in city["election_timer"] if not row["change"]]
    fit = {row["figure"]: row["found"]["value"] for row in city["fit"]}
    assert timer == rounds
    assert fit["points from challenges"] == share[0]
    assert city["suggested_challenges"][0]["challenge_share"]["value"] == share[0]
    watched = [r for r in city["challenge_classes_watched"] if r["point"] == 0]
    printed = [row["printed"]["value"] for row in city["suggested_completions"]]
    assert printed == [row["completions_per_offer"]["value"] for row in watched]

    page = (folder / "report.html").read_text("utf-8")
    todays = re.findall(r"(?:Games last|today&#39;s last) (\d+\.\d)", page)
    assert len(todays) >= 3 and set(todays) == {f"{rounds[0]:.1f}"}
    tracks = re.findall(r"[Aa] (?:score )?track of (\d+)|score_track=(\d+)", page)
    assert len({"".join(each) for each in tracks}) == 1
    told = {each["text"] for each in city["findings"]}
    answers = {row["answer"] for row in city["worries"]}
    assert answers - told == {"Not asked in this run."}


def test_each_worry_has_an_answer_and_something_to_try_or_else_a_command(city, folder):
    page = (folder / "report.html").read_text("utf-8")
    unasked = [row["worry"] for row in city["worries"] if row["answer"].startswith("Not asked")]
    assert len(city["worries"]) == 8 and all(row["action"] for row in city["worries"])
    assert unasked == ["Kingmaking", "Paths to victory"]
    assert all(f"sweep ./magic-city --ask {name}" in page for name in ("kingmaking", "plans"))


def test_a_plain_sweep_agrees_with_the_headline(city, tmp_path):
    run_balance("sweep", "magic-city", "--games", 600, "--out", "plain", cwd=tmp_path)
    plain = summary_in(tmp_path / "plain")
    for name in ("mean_rounds", "challenge_share"):
        assert figure(plain, name) == figure(city, name)[:1]


def test_it_fits_a_phone_and_prints_in_fifteen_pages(browser, folder):
    with opened(browser, folder / "report.html", PHONE) as page:
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 15
        assert page_faults(page) == []
        unfold(page)
        too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"
        page.wait_for_function(f"({too_wide})([...document.querySelectorAll('.scroll')]) == 0")
        assert page.locator(".stacked").count() > 10


@pytest.mark.scheduled
def test_every_command_runs_from_the_pages_folder_and_gives_what_it_promised(browser, tmp_path):
    folder = default_study(tmp_path, 4_000)  # With fewer games, it may recommend no list.
    city = summary_in(folder)["parts"]["magic-city"]
    text = (folder / "report.html").read_text("utf-8")
    with opened(browser, folder / "report.html", PHONE) as page:
        shown = page.locator(".command pre").count()
    pattern = r'class="command">(?:<p>([^<]*)</p>)?<pre>([^<]*)</pre>'
    commands = {command: purpose for purpose, command in re.findall(pattern, text)}
    assert shown >= len(commands) > 8
    promises = 0
    for number, (command, purpose) in enumerate(commands.items()):
        _, verb, *words = shlex.split(command)
        out = ["--out", f"followed-{number}"] if verb == "sweep" else []
        done = run_balance(verb, *words, *out, cwd=folder)
        assert done.stdout
        if wanted := re.search(r"such as (\d+) rounds", purpose):
            rounds = figure(summary_in(folder / out[1]), "mean_rounds")
            assert rounds == pytest.approx([int(wanted[1])], abs=0.7)
            promises += 1
        elif "suggested-challenges" in command:
            followed, promised = summary_in(folder / out[1]), city["suggested_game"]
            for name, key, slack in (
                ("mean_rounds", "rounds", 0.7),
                ("challenge_share",) * 2 + (0.05,),
            ):
                wanted = [row[key]["value"] for row in promised]
                assert figure(followed, name) == pytest.approx(wanted, abs=slack)
            assert max(figure(followed, "off_track_rate")) < 0.02
            promises += 1
    assert promises == 2
