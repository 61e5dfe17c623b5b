"""The questions as a designer asks them: in a sweep, with any lists and few games."""

import re

import pytest

from experiments.files.lists import shipped_list
from experiments.magic_city import QUESTIONS, fit
from experiments.magic_city.lists import CARDS
from experiments.plugin.plugin import GameSource, game_names
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import Study, load_experiment, load_study
from experiments.sweeping.report import stored_report, write_report
from experiments.sweeping.sweep import sweep
from tests.conftest import ROOT
from tests.support.worlds import asked, bare_rules, context

QUICK = [
    question.name
    for question in QUESTIONS
    if question.name not in ("stronger_players", "kingmaking")
]

# These feed other questions' sections, need more games or `learned`, or word their own account.
UNTOLD = {
    "challenge_demand",
    "suggested_challenges",
    "challenge_lists",
    "secret_agendas",
    "hurrying",
    "scores",
    "card_versions",
    "card_changes",
}
UNTOLD |= {"challenge_narrowing", "runaway_leader", "leader_chances", "kingmaking"}


def swept(folder, questions, games, **keys):
    study = Study("test", "", [context(questions, games, **keys)])
    return sweep(study, folder / "run", Workers(1))


def sections_of(run):
    (chapter,) = stored_report(run).page.chapters
    return chapter.sections


def fit_of(cards):
    rows = fit.section(asked("fit", 1000, ["learned"], cards=cards)).summary["fit"]
    return {row["figure"] for row in rows if row["decided_by"] == "cards" and not row["in_range"]}


def test_the_shipped_deck_plays_as_the_notes_tell_and_the_one_with_engines_does_not():
    assert fit_of("shipped") == set()
    assert fit_of("engines") >= {"cards played a round", "cards gained without buying"}
    names = {
        tuple(card.name for card in shipped_list(CARDS, n).rows)
        for n in ("shipped", "engines", "plain")
    }
    assert len(names) == 1


def test_the_fit_has_the_exact_figures_of_a_game_with_no_choices(tmp_path):
    rows = fit.section(asked("fit", 20, **bare_rules(tmp_path, reserve_size=0))).summary["fit"]
    found = {row["figure"]: row["found"].value for row in rows}
    assert found["cards played a round"] == 2 and found["workers at the end"] == 0
    assert (
        found["games with no challenge completed"] == found["points from the largest source"] == 1
    )


@pytest.mark.slow
def test_every_question_gives_a_page_from_four_games(tmp_path):
    run = swept(tmp_path, [*QUICK, "stronger_players", "kingmaking"], 4)
    write_report(run)
    told = " ".join(section.method for section in sections_of(run))
    untold = {each.name for each in QUESTIONS if f"The table {each.name} has" not in told}
    assert untold <= {*UNTOLD, "styles"}  # That one is not asked here.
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
    assert {"Cards and moves", "Open readings", "With other players"} <= {
        each.title for each in sections
    }
    assert [text for text in texts if re.search(r"\bnan\b|–", text)] == []


def test_the_shipped_studies_ask_what_they_promise():
    _, default = load_study("default", Changes()).parts
    headlines = {"challenge_values", "suggested_challenges", "election_timer", "fit", "misfires"}
    assert headlines < default.questions.keys()
    assert {point.strategies for point in default.points} == {("learned",)}
    full = load_experiment("magic-city-full")
    assert full.questions.keys() == full.roster.plugin.questions.keys()


def test_the_methods_page_names_every_question():
    page = (ROOT / "docs/methods.md").read_text(encoding="utf-8")
    names = {name for game in game_names() for name in GameSource(game).plugin.questions}
    assert [name for name in names if f"`{name}`" not in page] == []
