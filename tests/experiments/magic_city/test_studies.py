"""The questions as a designer asks them: in a sweep, with any lists and few games."""

import re

import pytest

from experiments.files.lists import shipped_list
from experiments.magic_city import QUESTIONS
from experiments.magic_city.lists import CARDS
from experiments.plugin.plugin import GameSource, game_names
from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes
from experiments.setup.study import Study, load_experiment, load_study
from experiments.sweeping.report import stored_report, write_report
from experiments.sweeping.sweep import sweep
from tests.conftest import ROOT
from tests.support.asking import table_of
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


def test_the_plain_deck_has_the_same_names_and_plays_as_the_notes_tell():
    usage = asked("usage", 600, ["learned"], cards="plain")
    games, cards = table_of(usage), table_of(usage, "cards")
    assert 2 <= (cards.plain + cards.effect).sum() / (2 * games.rounds.sum()) <= 3.2
    assert (games[["score_0", "score_1"]].max(axis=1) <= 69).mean() > 0.7
    bought = table_of(asked("scores", 200, ["learned"], cards="plain"), "points").query(
        "point == 0"
    )
    assert bought.purchases.mean() > 0.7 * cards.acquired.sum() / (2 * len(games))
    plain, first = (shipped_list(CARDS, name) for name in ("plain", "shipped"))
    assert [card.name for card in plain.rows] == [card.name for card in first.rows]
    assert plain.stand_in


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
    assert {"Cards", "Open readings", "With other players"} <= {each.title for each in sections}
    assert [text for text in texts if re.search(r"\bnan\b|–", text)] == []


def test_the_shipped_studies_ask_what_they_promise():
    _, default = load_study("default", Changes()).parts
    assert list(default.questions) == [
        "challenge_demand",
        "challenge_narrowing",
        "challenge_values",
        "challenge_curves",
        "suggested_challenges",
        "election_timer",
        "hurrying",
        "scores",
    ]
    assert default.file.games * len(default.points) == 150_000
    full = load_experiment("magic-city-full")
    assert full.questions.keys() == full.roster.plugin.questions.keys()


def test_the_methods_page_names_every_question():
    page = (ROOT / "docs/methods.md").read_text(encoding="utf-8")
    names = {name for game in game_names() for name in GameSource(game).plugin.questions}
    assert [name for name in names if f"`{name}`" not in page] == []
