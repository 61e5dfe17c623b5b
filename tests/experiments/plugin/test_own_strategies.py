"""A designer's own strategy: compiled, cached, debugged, and stopped politely when it is wrong."""

import json
import os
import re

import pytest

from experiments.files.errors import BadInput, BalanceError
from experiments.sweeping.recorded_games import debugged_game, recorded_game
from tests.support.runs import play, rows

BOT = """import numpy as np
from simulator import Record, lowest_bit
from simulator.lost_cities import DECK, discard, play, playable

EAGER = True

class Weights(Record):
    eagerness: float = 1.0

def first_suit(me):
    suit = 0
    while me.hand.ranks[suit] == 0:
        suit += 1
    return suit

def tidy(table, me, rules, rng, weights: Weights):
    suit = first_suit(me)
    if table.turns == 30:
        FAULT
    if EAGER and weights.eagerness > 0 and playable(table, me, suit):
        return play(suit, lowest_bit(playable(table, me, suit)), DECK)
    return discard(suit, lowest_bit(me.hand.ranks[suit]), DECK)
"""


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(fault="pass", text=BOT):
        (tmp_path / "bots.py").write_text(text.replace("FAULT", fault))
        return {"strategies": ["bots.py:tidy", "yardstick"], "games": 10}

    return write


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise ValueError('oops')", "line 19: at move 31, tidy raised ValueError: oops"),
        ("suit = me.hand.ranks[table.turns]", "line 19: at move 31, tidy raised IndexError"),
        (
            "return play(suit, 15, DECK)",
            r"line 16: at move 31, tidy chose an illegal move: plays the \w+ 15",
        ),
        ("suit = int(1 / table.scores[5])", "line 19: at move 31, tidy raised ZeroDivisionError"),
        ("suit %= table.scores[5]", "line 19: at move 31, tidy raised ZeroDivisionError"),
        ("return -7", "line 16: at move 31, tidy chose an illegal move"),
        ("table.scores[0] = 500", "line 16: at move 31, tidy raised RuntimeError: it changed"),
        ("weights.eagerness += 1", "line 16: at move 31, tidy raised RuntimeError: it changed"),
        ("rules.expedition_cost = 0", "line 16: tidy wrote to the rules"),
        ("suit = table.deck[0]", "line 19: tidy cannot be compiled: .*deck"),
        ("open('notes.txt')", "line 19: tidy cannot be compiled"),
        ("suit = np.random.randint(3)", "line 16: tidy cannot be compiled: .*random_below"),
        ("return tidy(table, me, rules, rng, weights)", "line 16: .*calls itself"),
        ("return 0.5", "line 16: .*whole number"),
        ("return", "line 16: .*whole number"),
    ],
)
def test_a_fault_is_told_with_its_file_and_line(tmp_path, bot, fault, message):
    with pytest.raises(BalanceError, match=f"bots.py, {message}") as failure:
        play(tmp_path / "run", **bot(fault))
    assert failure.value.exit_status == 1
    assert len(str(failure.value)) < 600
    assert ("balance replay" in str(failure.value)) == ("compiled:" not in str(failure.value))
    assert not list(tmp_path.glob("run/*/*.parquet"))
    play(tmp_path / "run", **bot())  # once it is mended, the same folder takes it
    assert len(rows(tmp_path / "run")) == 10


def test_a_mistyped_file_or_function_is_bad_input(tmp_path, bot):
    with pytest.raises(BadInput, match=r"bots\.py, line 19: SyntaxError"):
        play(tmp_path / "run", **bot("if"))
    bot()
    with pytest.raises(BadInput, match="did you mean 'tidy'"):
        play(tmp_path / "run", strategies=["bots.py:tiddy"])


def test_the_failed_game_can_be_watched_uncompiled(tmp_path, bot, capsys):
    with pytest.raises(BalanceError):
        play(tmp_path / "run", **bot("raise ValueError('oops')"))
    bot("print(f'cards left: {table.cards_left!r:.40}')")
    assert list(debugged_game(tmp_path / "run", "games", 0, 0))[-1].startswith("scores: ")
    assert "cards left" in capsys.readouterr().out


def test_the_suggested_replay_fails_at_the_same_line(tmp_path, bot):
    with pytest.raises(BalanceError, match=r"replay .* --uncompiled"):
        play(tmp_path / "run", **bot("suit = int(table.scores[4] / table.scores[5] > 1)"))
    with pytest.raises(BalanceError, match=r"bots\.py, line 19: .* ZeroDivisionError"):
        list(debugged_game(tmp_path / "run", "games", 0, 0))


def test_no_replay_is_suggested_that_would_show_nothing(tmp_path, bot):
    with pytest.raises(BalanceError, match=r"^\S*bots\.py, line 19: .*nobody plays") as failure:
        play(tmp_path / "run", **bot("suit += table.scores[table.to_move - 1] * 0"))
    assert "balance replay" not in str(failure.value)


@pytest.mark.slow
@pytest.mark.parametrize("function", ["tidy(table", "first_suit(me"])
def test_an_unimported_annotation_is_told_with_its_line(bot, balance, function):
    bot(text=BOT.replace(f"def {function}", f"def {function}: Board"))
    told = rf"bots\.py, line {16 if 'tidy' in function else 10}: .*'Board' is not defined"
    assert re.search(told, balance("validate", "bots.py", status=2).stderr)


def test_replay_uses_the_runs_own_copy_and_agrees_with_plain_python(tmp_path, bot):
    play(tmp_path / "run", **bot())
    uncompiled = list(debugged_game(tmp_path / "run", "games", 0, 3))
    edited = bot(text=BOT.replace("EAGER = True", "EAGER = False"))
    row = rows(tmp_path / "run").iloc[3]
    assert recorded_game(tmp_path / "run", "games", 0, 3) == uncompiled
    assert uncompiled[-1] == f"scores: {row.score_0} {row.score_1}"
    with pytest.raises(BadInput, match=r"code of the strategy bots\.py:tidy has changed"):
        play(tmp_path / "run", **edited)


def test_a_new_comment_does_not_stop_a_run_from_resuming(tmp_path, bot):
    play(tmp_path / "run", **bot())
    play(tmp_path / "run", **bot(text="# Notes.\n" + BOT) | {"games": 20})
    assert len(rows(tmp_path / "run")) == 20


def test_replay_says_which_version_it_needs_when_play_has_changed(tmp_path, bot):
    play(tmp_path / "run", **bot())
    path = tmp_path / "run" / "manifest.json"
    manifest = json.loads(path.read_text().replace("EAGER = True", "EAGER = False"))
    manifest["versions"]["balance-sim"] = "0.9"
    path.write_text(json.dumps(manifest))
    with pytest.raises(BadInput, match=r"would now go otherwise.*since balance 0\.9"):
        recorded_game(tmp_path / "run", "games", 0, 0)


def test_weights_can_be_swept_with_no_code(tmp_path, bot):
    play(tmp_path / "run", **bot(), vary={"weights.bots.py:tidy.eagerness": [1, -1]})
    scores = rows(tmp_path / "run").query("strategy_0 != 'yardstick'").groupby("point")["score_0"]
    assert list(scores.apply(any)) == [True, False]


@pytest.mark.scheduled
@pytest.mark.slow
def test_a_second_start_compiles_nothing_and_an_edit_only_what_it_touches(tmp_path, bot, balance):
    cache = os.environ | {"BALANCE_CACHE_DIR": str(tmp_path / "cache")}

    def compiled(out):
        options = ["--strategies", "bots.py:tidy", "--games", 5, "--no-report", "--out", out]
        return re.findall(
            "Compiling .*: (.*)", balance("sweep", "lost-cities", *options, env=cache).stderr
        )

    bot()
    assert {"the rules", "the player tidy"} <= set(compiled("first"))
    assert compiled("second") == []
    bot(text=BOT.replace("EAGER = True", "EAGER = False"))
    assert compiled("edited") == ["the player tidy"]
    assert rows(tmp_path / "second")["score_0"].any()
    assert not rows(tmp_path / "edited")["score_0"].any()
