"""No result depends on what was run before, unless the user names that run."""

import json
import re
import shutil
from pathlib import Path

import pytest

import experiments
from experiments.files.errors import BadInput
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from experiments.training import self_play
from experiments.training.learners import trainings_for
from simulator.jit.records import new
from simulator.luck import Stream
from simulator.match import Match
from strategies.learned.numbering import Numbering, RowsMoved
from strategies.learned.trainer import Trainer
from strategies.strategy import Bot
from tests.conftest import ROOT
from tests.support import bazaar
from tests.support.learning import FERRY, use_own_cache, watch_trainings
from tests.support.runs import command, rows

pytestmark = pytest.mark.slow
BRIEF = 0.004
CIRCUS = (ROOT / "examples/penny_circus.py").read_text("utf-8")
HEADER, *CARDS = (ROOT / "examples/penny_circus.csv").read_text("utf-8").splitlines()
WHOLE_BILL = {"bill_size": 10, "hand_size": 8}
SHEETS = {
    "edited": [CARDS[0], CARDS[1], CARDS[2].replace(",", ",1", 1), *CARDS[3:]],
    "sorted": sorted(CARDS),
    "inserted": ["Usher,1,2,0,+1 coin", *CARDS],
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    use_own_cache(monkeypatch, tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    Path("circus.py").write_text(CIRCUS, "utf-8")
    save(CARDS)
    return tmp_path / "cache"


@pytest.fixture
def trainings(monkeypatch):
    return watch_trainings(monkeypatch)


def save(cards, name="penny_circus.csv"):
    Path(name).write_text("\n".join([HEADER, *cards]), "utf-8")


def sweep(game="circus.py", **options):
    options = {"games": 200, "effort": BRIEF, "questions": [], "report": False} | options
    return experiments.run(game, jobs=1, **options).path


def weights_in(run):
    return json.loads(Path(run, "manifest.json").read_bytes())["strategies"]["learned"]["weights"]


def key(game="circus.py"):
    return trainings_for(load_experiment(game, Changes(questions=[])))["learned"].key


@pytest.mark.parametrize(
    "change",
    ["inserted", *(pytest.param(n, marks=pytest.mark.scheduled) for n in ("edited", "sorted"))],
)
def test_a_warm_cache_gives_the_rows_of_an_empty_one(change, own_cache):
    sweep()
    save(SHEETS[change])
    warm = sweep()
    shutil.rmtree(own_cache)
    assert rows(warm).equals(rows(sweep(out="cold")))


def test_the_cache_saves_the_same_training(trainings):
    assert rows(sweep(out="one")).equals(rows(sweep(out="two")))
    assert len(trainings) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    words=words,", "    words=words, lowest_wins=True,"),
        ("    words=words,", "    words=words, payoffs=True,"),
        ("nights: int = parameter(12", "nights: int = parameter(11"),
        ("    bill: kit.Pile", "    bill: kit.Pile\n    tips: int"),
    ],
)
def test_whatever_defines_a_game_is_in_its_key_and_closes_its_folder(old, new):
    assert old in CIRCUS
    before, folder = key(), sweep(strategies=["random"])
    Path("circus.py").write_text(f"# A remark.\n{CIRCUS}", "utf-8")
    assert key() == before
    Path("circus.py").write_text(CIRCUS.replace(old, new), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("experiments.setup.reader.try_game", lambda *_: None)  # It would compile.
        assert key() != before
        with pytest.raises(BadInput, match="cannot take this run"):
            sweep(out=folder, games=400, strategies=["random"])


def test_a_folder_that_was_not_named_lends_nothing():
    first = sweep(FERRY, games=400)
    assert sweep(FERRY, games=600) == first
    assert len(rows(sweep(FERRY, games=200))) == 200
    briefer = sweep(FERRY, games=600, effort=BRIEF / 2)
    assert briefer != first and weights_in(briefer)["training"]["effort"] == BRIEF / 2


@pytest.mark.scheduled
def test_from_reuses_a_player_that_serves_and_trains_on_one_that_does_not(trainings):
    first = sweep(out="first")
    assert weights_in(sweep(from_run=first, seed=2))["network"] == weights_in(first)["network"]
    save(SHEETS["inserted"])
    Path("design").mkdir()
    Path("design/x.toml").write_text('game = "../circus.py"\nfrom = "../first"\n')
    second = sweep("design/x.toml", out="second")
    assert [plan.is_edit for plan in trainings] == [False, True]
    assert weights_in(second)["training"]["earlier_games"] == weights_in(first)["training"]["games"]
    with pytest.raises(BadInput, match="had another start"):
        sweep(from_run=sweep(out="other", seed=3), out=second)
    shutil.rmtree(first)
    command("sweep", second, "--out", "again", "--no-report", "--jobs", 1)
    assert rows("again").equals(rows(second))


def test_from_must_name_a_run_of_this_game_in_which_learned_played():
    with pytest.raises(BadInput, match="--from nowhere: nowhere is not a run's folder"):
        sweep(from_run="nowhere")
    with pytest.raises(BadInput, match="a run of night-ferry, not of penny-circus"):
        sweep(from_run=sweep(FERRY, strategies=["random"]))
    with pytest.raises(BadInput, match="learned did not play in that run"):
        sweep(from_run=sweep(strategies=["random"], out="random"))
    assert not Path("runs/circus").exists()


def first_scores(cards):
    """How w.json rates each move, where the bill has every act and the Juggler came last."""
    save(cards)
    experiment = load_experiment("circus.py", Changes(strategies=["w.json"], set=WHOLE_BILL))
    roster, (point,) = experiment.roster, experiment.points
    settings = point.settings(roster.game)
    for match in (Match(roster.game, settings, 1, deal) for deal in range(200)):
        bill = match.table.bill
        if settings.cards[bill.cards[bill.length - 1]].name == "Juggler":
            break
    bot = Bot(roster.strategy("w.json", point), roster.game, match.rules)
    bot.move(match.view, new(Stream))
    return {match.describe(m): bot.weights.scores[n] for n, m in enumerate(match.legal_moves())}


@pytest.mark.scheduled
def test_it_knows_a_card_by_its_name_in_any_row():
    one_each = [re.sub(r",4,0,", ",1,0,", card) for card in CARDS[:9]]
    save(one_each)
    rules = [word for rule, value in WHOLE_BILL.items() for word in ("--set", f"{rule}={value}")]
    command("train", "circus.py", *rules, "--generations", 20, "--games", 100, "--out", "w.json")
    trained = first_scores(one_each)
    assert len(set(trained.values())) == 9
    for cards in (sorted(one_each), ["Usher,1,0,0,+1 coin", *one_each]):
        assert first_scores(cards) == pytest.approx(trained, abs=1e-4)


@pytest.mark.scheduled
def test_rewording_a_move_or_playing_first_costs_no_training(balance, monkeypatch):
    steps, step = [], Trainer.step
    monkeypatch.setattr(Trainer, "step", lambda *given: (steps.append(1), step(*given)))
    balance("play", "circus.py", "--effort", BRIEF, input="q\n")
    for_play = len(steps)
    first = sweep(out="first", questions=["moves"], games=40)
    assert len(steps) - for_play == round(BRIEF * self_play._LAST_STEPS)
    steps.clear()
    assert CIRCUS.count('"hires') == 1
    Path("circus.py").write_text(CIRCUS.replace('"hires', '"engages'), "utf-8")
    second = sweep(out="second", questions=["moves"], games=40)
    assert not steps and rows(first).equals(rows(second))
    assert "engages" in json.dumps(weights_in(second)["network"]["numbering"])


def test_orders_that_cannot_be_matched_are_learned_apart():
    def settings(*names):
        return bazaar.Rules(cards=[bazaar.Card(name=name, cost=1) for name in names])

    known = Numbering.of(bazaar.game, settings("a", "b"))
    assert known.renumbering(bazaar.game, settings("a", "b", "c")).order == 0
    with pytest.raises(RowsMoved):
        known.renumbering(bazaar.game, settings("b", "a"))
    twice = Numbering.of(bazaar.game, settings("a", "a", "b"))
    assert twice.including(settings("a", "a", "b", "c")) == twice
    both = known.including(settings("b", "a"))
    assert both.renumbering(bazaar.game, settings("b", "a")).order == 1
