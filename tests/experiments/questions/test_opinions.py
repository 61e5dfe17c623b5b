"""Second opinions: which are asked, and what a finding then says of them."""

import pytest

from experiments.setup.experiment import question_series, series_names
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from reports.analysis.trust import trusted
from reports.page.parts import Claim, Finding, Section
from reports.page.words import ROUNDS
from reports.statistics.estimates import Interval
from tests.conftest import ROOT
from tests.support.learning import FERRY
from tests.support.reports import played, written


def openings(game, question, **changes):
    experiment = load_experiment(game, Changes(questions=[question], **changes))
    firsts = {n: question_series(experiment, n).cases[0] for n in series_names(experiment)}
    return {
        name.removeprefix(question): (
            *case.strategies,
            *((case.rules.get("cards") and [case.rules["cards"].label]) or []),
        )
        for name, case in firsts.items()
    }


def test_adapted_players_lead_and_one_thing_changes_at_a_time():
    assert openings("magic-city", "scores") == {
        "": ("learned", "shipped"),
        "@players": ("default", "shipped"),
        "@cards": ("learned-other-list", "engines"),
    }


def test_players_who_are_named_lead():
    assert openings("magic-city", "scores", strategies=["rusher"], set={"cards": "plain"}) == {
        "": ("rusher", "plain"),
        "@players": ("learned", "plain"),
        "@cards": ("rusher", "shipped"),
    }


def test_a_designers_own_list_is_never_swapped():
    own = {"cards": str(ROOT / "experiments/magic_city/plain.csv")}
    assert list(openings("magic-city", "scores", set=own)) == ["", "@players"]


def test_a_game_with_no_heuristic_gets_a_second_training():
    assert openings(FERRY, "runaway_leader") == {"": ("learned",), "@players": ("learned-2",)}


def test_they_can_be_left_out():
    assert list(openings("magic-city", "scores", second_opinions=False)) == [""]


class Told:
    """Answers that hold their own claim."""

    name, player_words = "question", "learned players"

    def __init__(self, answer, size=float("nan"), **others):
        self.claim = Claim("the length", answer, Interval(size), ROUNDS)
        self.second_opinions = others


@pytest.mark.parametrize(
    ("others", "trust"),
    [
        ({}, "Tried only with learned players."),
        ({"A": Told("long"), "B": Told("long")}, "Holds with A and B."),
        (
            {"A": Told("long"), "B": Told("short")},
            "Holds with A. It differs with B (the length: short).",
        ),
        ({"A": Told(""), "B": Told("not tested")}, "The games with A and B cannot tell."),
        ({"A": Told("long", 14.2)}, "Holds with A. The length: 10.0 rounds here and 14.2 with A."),
    ],
)
def test_a_finding_says_what_holds_and_what_moves(others, trust):
    def write(answers):
        return Section("", [Finding("", claims=[answers.claim]), Finding("An aside.")])

    findings = trusted(write, Told("long", 10.0, **others)).findings
    trust = "Found with learned players. " * bool(others) + trust
    assert [finding.trust for finding in findings] == [trust, ""]


def test_a_report_has_the_other_decks_figures_and_marks_each_stand_in_finding(tmp_path):
    asked = {"questions": ["scores"], "question_games": {"scores": 900}, "second_opinions": True}
    text, page, summary = written(played(tmp_path, games=4, strategies=None, **asked))
    beyond = {
        row["with"]: row["size"]["value"]
        for row in summary["second_opinions"]
        if row["about"] == "winners beyond the track with 2 players"
    }
    assert beyond["default players"] > beyond["learned players"]
    assert beyond["the other stand-in cards"] > beyond["learned players"]
    tracks = [each for each in summary["findings"] if each["section"] == "Score track"]
    assert len(tracks) == 3 and all(each["stand_in"] and each["trust"] for each in tracks)
    assert "stand-in]" in text and "How far to trust it" in page
