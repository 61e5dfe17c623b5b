"""The questions as a designer asks them: in a sweep, with any lists and few games."""

import json
import re

import pandas as pd
import pytest

from experiments.magic_city.questions import QUESTIONS
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import Study, load_experiment, load_study
from experiments.sweeping.report import stored_report, write_report
from experiments.sweeping.sweep import sweep
from tests.conftest import ROOT
from tests.support.worlds import asking, bare_rules

QUICK = [question.name for question in QUESTIONS if question.name != "stronger_players"]


def swept(folder, questions, games, **keys):
    study = Study("test", "", [asking(questions, games, **keys)])
    return sweep(study, folder / "run", Workers(1))


def sections_of(run):
    (chapter,) = stored_report(run).page.chapters
    return chapter.sections


def test_suggested_values_load_and_are_tried_on_fresh_deals(tmp_path):
    rules = bare_rules(tmp_path, challenges=["AA,0"] * 3, challenge_points={"pair": 30})
    run = swept(tmp_path, ["challenge_values", "suggested_challenges"], 200, rules=rules)
    write_report(run)
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    assert {"letters", "printed", "fair", "low", "high"} <= summary["challenge_values"][0].keys()
    printed, suggested = (row["challenge_share"] for row in summary["suggested_challenges"])
    assert suggested["high"] < printed["low"]
    assert len({plan.seed for plan in run.manifest.series.values()}) == 3
    path = tmp_path / "run/suggested-challenges.csv"
    loaded = load_experiment("magic-city", Changes(set={"challenges": str(path)}))
    assert [row.points for row in loaded.base.rules["challenges"].rows] == [2, 2, 2]
    offers = pd.read_parquet(tmp_path / "run/suggested_challenges_challenges")
    assert offers.groupby("point").points.max().tolist() == [30, 2]


@pytest.mark.slow
def test_every_question_gives_a_page_from_four_games(tmp_path):
    run = swept(tmp_path, [*QUICK, "stronger_players"], 4)
    write_report(run)
    told = " ".join(section.method for section in sections_of(run))
    assert [each.name for each in QUESTIONS if f"The table {each.name} has" not in told] == []
    assert not re.search(r"\bnan\b", " ".join(f.text for s in sections_of(run) for f in s.findings))


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"open_challenges": 0, "market_deck_size": 42},
        {"challenges": ("D,1", "AAAAAAAA,9"), "players": 4, "max_rounds": 1, "max_workers": 0},
        {"card_points": {f"Vote {n}": 0 for n in range(3)}, "draft_size": 1, "election_window": 0},
    ],
)
def test_odd_rules_and_players_give_sound_sentences(tmp_path, changes):
    rules = bare_rules(tmp_path, "<b>$5 & $10,Event,1,0,", **changes)
    run = swept(tmp_path, QUICK, 2, rules=rules, strategies=["random", "rusher"])
    sections = sections_of(run)
    texts = [each.text for section in sections for each in section.findings]
    texts += [chart.title for section in sections for chart in section.charts]
    assert {"Cards", "Open readings", "With other players"} <= {each.title for each in sections}
    assert [text for text in texts if re.search(r"\bnan\b|–", text)] == []


def test_the_shipped_studies_ask_what_they_promise():
    _, default = load_study("default", Changes()).parts
    assert list(default.questions) == ["challenge_values", "election_timer"]
    assert default.file.games * len(default.points) == 150_000
    full = load_experiment("magic-city-full")
    assert full.questions.keys() == full.cast.plugin.questions.keys()


def test_the_methods_page_names_every_question():
    page = (ROOT / "docs/methods-magic-city.md").read_text(encoding="utf-8")
    assert [each.name for each in QUESTIONS if f"`{each.name}`" not in page] == []
