import json
import subprocess

import pytest
from click.testing import CliRunner

from experiments.commands import balance as cli
from experiments.lost_cities import plugin
from experiments.lost_cities.referee import view_of
from simulator.jit.records import raw
from simulator.lost_cities import GAME
from simulator.lost_cities.notation import card_name, card_names, read_move
from simulator.lost_cities.state import LostCities
from simulator.match import Match
from tests.conftest import BALANCE, ROOT

# The moves are those of the yardstick's readable definition, written apart from this project.
LINES = (ROOT / "tests" / "data" / "yardstick-positions.jsonl").read_text().splitlines()
HAND = ["YH", "Y4", "Y7", "B2", "W9", "G3", "G10", "R5"]
START = {"hand": HAND, "mine": [], "theirs": [], "discards": [], "known": [], "deck": 44}
HOARDER = f"{ROOT / 'examples' / 'lost_cities_bots.py'}:hoarder"


def advise(strategy, *lines, options=()):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    return CliRunner().invoke(
        cli, ["advise", "lost-cities", "--strategy", strategy, *options], text
    )


def test_the_yardstick_matches_its_definition_move_for_move():
    expected = [json.loads(line)["move"] for line in LINES]
    assert advise("yardstick", *LINES).stdout.splitlines() == expected


@pytest.mark.parametrize("strategy", [*plugin.strategies, HOARDER])
def test_every_strategy_gives_legal_moves(strategy):
    moves = advise(strategy, *LINES[:12]).stdout.splitlines()
    for line, move in zip(LINES[:12], moves, strict=True):
        assert GAME.is_legal(*view_of(json.loads(line), LostCities()), read_move(move))


def test_a_written_position_is_the_view_that_play_gives():
    match = Match(GAME, LostCities(), seed=3)
    for _ in range(60):
        match.apply(GAME.random_move(*match.view, match.rngs[0]))
    table, me, _ = match.view
    piles = enumerate(table.discards)
    position = {
        "hand": card_names(me.hand),
        "mine": card_names(table.sides[0].expeditions),
        "theirs": card_names(table.sides[1].expeditions),
        "discards": [card_name(s, rank) for s, pile in piles for rank in pile.ranks[: pile.length]],
        "known": card_names(table.sides[1].known),
        "deck": int(table.cards_left),
    }
    assert position["known"] and position["discards"]
    written, seat, _ = view_of(position, LostCities())
    assert raw(seat) == raw(me)
    assert raw(written.off_table) == raw(table.off_table)
    assert raw(written.sides[1]) == raw(table.sides[1])
    assert written.open_piles == table.open_piles


def test_each_line_is_answered_before_the_next_is_sent():
    command = [BALANCE, "advise", "lost-cities", "--strategy", "yardstick"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for line in LINES[:2]:
            print(line, file=run.stdin, flush=True)
            assert run.stdout.readline() == json.loads(line)["move"] + "\n"
    assert run.returncode == 0


def test_the_seed_sets_the_luck():
    first, again, other = (advise("random", *LINES[:20], options=["--seed", n]) for n in "112")
    assert first.stdout == again.stdout != other.stdout


def test_rules_and_weights_can_be_set():
    position = START | {"hand": ["P9", "P10"], "deck": 68}
    options = ["--set", "suits=6", "--set", "hand_size=2", "--set"]
    eager, loath = (
        advise("default", position, options=[*options, f"weights.default.tempo={tempo}"]).stdout
        for tempo in (1000, -1000)
    )
    assert (eager, loath) == ("play P9 deck\n", "discard P9 deck\n")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"hand": HAND[1:]}, '"hand" has 7 cards'),
        ({"hand": None}, '"hand" must be a list'),
        ({"mine": ["Y4"], "deck": 43}, "Y4 is there 2 times"),
        ({"known": ["YH"] * 3}, "YH is there 4 times"),
        ({"mine": ["R9", "R8"], "deck": 42}, "R8 cannot follow R9"),
        ({"theirs": ["R9", "RH"], "deck": 42}, "RH cannot follow R9"),
        ({"discards": ["Y11"]}, "no card Y11"),
        ({"known": ["BH", "WH", "GH"] * 3}, '"known" has 9 cards'),
        ({"deck": 40}, "must be the number 44"),
        ({"deck": "44"}, "must be the number 44"),
    ],
)
def test_an_impossible_position_is_bad_input(change, words):
    done = advise("yardstick", START, "", START | change)
    assert (done.exit_code, len(done.stdout.splitlines())) == (2, 1)
    assert "line 3" in done.stderr
    assert words in done.stderr


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 5", "line 1: bot chose an illegal move"),
        ("return me.hand.ranks[table.cards_left]", "line 2: bot raised IndexError"),
        ("return open('x')", "cannot be compiled"),
    ],
)
def test_a_failing_strategy_is_named_with_its_line(tmp_path, body, words):
    (tmp_path / "bots.py").write_text(f"def bot(table, me, rules, rng):\n    {body}\n")
    done = advise(f"{tmp_path / 'bots.py'}:bot", START)
    assert done.exit_code == 1
    assert words in done.stderr


@pytest.mark.parametrize("strategy", ["search", "random"])
def test_one_position_and_seed_give_one_move(strategy):
    position = START | {"hand": ["YH", "G9", "G2", "GH", "G3", "G7", "W4", "BH"]}
    shuffled = START | {"hand": position["hand"][::-1]}
    moves = advise(strategy, position, START, shuffled, position).stdout.splitlines()
    assert moves[0] == moves[2] == moves[3]
