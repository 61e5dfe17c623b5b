"""Rules that misfire: planted ones, a sound game, and Magic City's."""

from experiments.questions.misfires import section
from tests.conftest import ROOT
from tests.support.asking import ask

BRIBES = str(ROOT / "tests/support/bribes.py")


def findings(game=BRIBES, games=400, **keys):
    return section(ask("misfires", games, game, **keys)).findings


def test_a_reward_that_costs_more_than_it_pays_is_better_declined():
    declined, unused = findings()
    assert "A player who “takes the bribe” whenever it can wins" in declined.text
    assert declined.verdict == "matters" and declined.interval.low > 0.4
    assert unused.text.startswith("These players hardly ever make the move “sulks”. ")


def test_a_reward_that_pays_raises_no_alarm():
    (unused,) = findings(rules={"fine": 0})
    assert unused.text.startswith("These players hardly ever make the move “sulks”. ")


def test_players_who_use_everything_show_no_misfire():
    (only,) = findings(rules={"fine": 1}, strategies=["random"])
    assert only.text == "No rule is shown to go unused. No reward is shown to be better declined."


def test_in_magic_city_nobody_plays_an_event_to_recall_a_worker():
    told = " ".join(each.text for each in findings("magic-city", 300, strategies=["learned"]))
    assert "“plays … to recall a worker”" in told and "places a worker" not in told
