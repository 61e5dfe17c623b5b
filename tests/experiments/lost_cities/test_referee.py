import json

import pytest
from click.testing import CliRunner

from experiments.commands import balance as cli
from tests.conftest import ROOT

TRACES = ROOT / "tests" / "data" / "lost-cities-traces.jsonl"
GAMES = [json.loads(line) for line in TRACES.read_text().splitlines()]
GAME = GAMES[0]  # seat 0 holds W3 R6 W10 R5 RH W4 R10 W7, and seat 1 GH BH Y10 R3 W5 G3 G2 R9


def referee(text):
    return CliRunner().invoke(cli, ["referee", "-"], input=text)


def verdict(game):
    return {"scores": game["scores"], "legal": game["legal"]}


def test_it_agrees_with_every_trace_in_scores_and_legal_counts(balance):
    printed = balance("referee", TRACES).stdout.splitlines()
    assert len(GAMES) == 200
    assert [json.loads(line) for line in printed] == [verdict(game) for game in GAMES]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_marks_windows_line_ends_and_blank_lines_are_fine(encoding):
    done = referee(f"\r\n{json.dumps(GAME)}\r\n \r\n{json.dumps(GAME)}".encode(encoding))
    assert [json.loads(line) for line in done.stdout.splitlines()] == [verdict(GAME)] * 2


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"moves": ["play Y2 deck"]}, "turn 1: 'play Y2 deck' is illegal: a card must come from"),
        ({"moves": ["play W7 deck", "play G2 deck", "play W3 deck"]}, "numbers must rise"),
        ({"moves": ["play R5 deck", "play G2 deck", "play RH deck"]}, "handshakes go before"),
        ({"moves": ["discard W3 W"]}, "may not draw the card just discarded"),
        ({"moves": ["discard W3 B"]}, "the B discard pile is empty"),
        ({"moves": ["discard W3 P"]}, "no P suit"),
        ({"moves": ["play W7 deck", "pass"]}, "turn 2: 'pass' is not a move"),
        ({"moves": ["play W7 deck", None]}, "turn 2: cannot read null"),
        ({"moves": GAME["moves"][:-1]}, f"turn {len(GAME['moves'])}: the move is missing"),
        ({"moves": [*GAME["moves"], "play W7 deck"]}, "the deal is over"),
        ({"moves": "play W7 deck"}, '"moves" must be a list'),
        ({"deck": GAME["deck"][1:]}, "it lacks W3"),
        ({"deck": ["R6", *GAME["deck"][1:]]}, "lacks W3 and has too many of R6"),
        ({"deck": ["P3", *GAME["deck"][1:]]}, "no card P3"),
        ({"deck": ["three"]}, "'three' is not a card"),
        ({"game": "magic-city"}, 'it must be "lost-cities"'),
        ({"game": ["lost-cities"]}, 'it must be "lost-cities"'),
    ],
)
def test_a_mistake_is_named_with_its_line_after_the_games_before_it(change, words):
    done = referee(f"{json.dumps(GAME)}\n\n{json.dumps(GAME | change)}\n")
    assert (done.exit_code, json.loads(done.stdout)) == (2, verdict(GAME))
    assert "line 3" in done.stderr
    assert words in done.stderr


@pytest.mark.parametrize("text", ["{", "[1]", "[" * 100_000, "9" * 5000, b"\xff\x00\x01", "{}"])
def test_a_line_that_is_no_game_is_bad_input(text):
    done = referee(text)
    assert done.exit_code == 2
    assert "line 1" in done.stderr


def test_an_empty_or_missing_file_is_bad_input(tmp_path):
    assert referee("\n").exit_code == 2
    assert CliRunner().invoke(cli, ["referee", str(tmp_path / "none.jsonl")]).exit_code == 2
