"""`balance play`, as a person at the terminal meets it."""

import re
import shutil

import pytest
from click.testing import CliRunner

from experiments.commands import balance as cli
from experiments.running.replay import Replay
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from simulator.lost_cities.notation import card_names
from tests.conftest import ROOT

FERRY = str(ROOT / "examples" / "night_ferry.py")

pytestmark = pytest.mark.slow


def play(*arguments, typed, status=0):
    lines = "".join(f"{line}\n" for line in typed)
    words = ["play", *map(str, arguments)]
    result = CliRunner().invoke(cli, words, input=lines, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output if status else result.stdout


def swept(game, strategy, deal):
    experiment = load_experiment(game, Changes(seed=5, strategies=[strategy], questions=[]))
    return Replay(experiment.roster, experiment.series, 0, deal)


@pytest.mark.parametrize(
    ("game", "strategy", "seat"),
    [("lost-cities", "default", 0), ("magic-city", "default", 1), (FERRY, "random", 1)],
)
def test_a_person_who_moves_as_a_strategy_did_gets_that_whole_game(game, strategy, seat):
    replay, numbers = swept(game, strategy, 3), []
    while not (match := replay.match).over:
        move = replay.next_move()
        numbers += [match.legal_moves().index(move) + 1] * int(match.table.to_move == seat)
        match.apply(move)
    options = ["--seed", 5, "--deal", 3, "--seat", seat, "--strategies", strategy]
    text = play(game, *options, typed=numbers)
    assert text.splitlines()[-1] == "scores: {} {}".format(*match.scores)
    assert f"Game over. Player {match.scores.index(max(match.scores)) + 1} wins." in text
    assert len(re.findall(r"(?m)^1\. ", text)) == text.count("Your move") == len(numbers)
    assert not re.search(r"player 1 picks (?!a card)|stowaway of \d\n\d", text)


def test_a_mistyped_line_is_asked_again_and_changes_nothing():
    slips = ["", "0", "999", "-1", "1.5", "two", "²", "9" * 5000]
    text = play("lost-cities", "--seed", 1, typed=["u", *slips, " 2 ", "q"])
    assert text.count("is not on the list") == len(slips)
    assert "no move to take back" in text
    clean = play("lost-cities", "--seed", 1, typed=[2])
    assert text.partition("player 1 (you)")[2] == clean.partition("player 1 (you)")[2]
    assert clean.endswith("left unfinished, with these scores so far.\nscores: 0 0\n")


def test_an_undo_and_a_hint_leave_the_luck_as_it_was():
    options = ["lost-cities", "--seed", 2, "--strategies", "random"]
    straight = play(*options, typed=[1] * 8)
    wavering = play(*options, typed=[3, "h", 4, "u", "undo", *[1] * 8])
    assert straight.count("player 2 ") > 8
    assert wavering.rpartition("followed it.\n")[2] == straight.partition("(seat 1): random\n")[2]


def test_a_hint_names_the_default_players_move():
    replay = swept("lost-cities", "default", 0)
    move = replay.next_move()
    number, words = replay.match.legal_moves().index(move) + 1, replay.match.describe(move)
    text = play("lost-cities", "--seed", 5, typed=["h"])
    assert f"the default player would choose {number} ({words})" in text
    assert re.search(rf"\d% after {number} \({words}\)", text)


def test_only_cards_that_the_seat_has_seen_are_named():
    match = swept("lost-cities", "default", 0).match
    text = play("lost-cities", "--seed", 5, "--seat", 1, typed=["t", "h"])
    played = re.search(r"player 1 \w+ the (\w+) (\w+)", text).groups()
    named = set(re.findall(r"the (yellow|blue|white|green|red) (handshake|\d+)", text))
    assert {
        colour[0].upper() + rank.replace("handshake", "H") for colour, rank in named - {played}
    } == {*card_names(match.state.seats[1].hand)}


def test_a_card_game_tells_what_each_card_costs_and_does_and_what_the_rival_played():
    circus = ROOT / "examples" / "penny_circus.py"
    text = play(circus, "--strategies", "random", "--seed", 1, typed=[1] * 6)
    assert re.search(r"Acrobat +cost 3; Draw 1 card\. Then score 1 point\.", text)
    assert re.search(r"ring now: .*Acrobat", text)


def test_bad_options_name_the_cure():
    assert "seats are 0 to 1" in play("lost-cities", "--seat", 2, typed=[], status=2)
    assert "with --set" in play("magic-city-full", typed=[], status=2)


def test_a_fault_in_a_games_words_is_told_with_its_line(tmp_path):
    path = shutil.copy(FERRY, tmp_path / "ferry.py")
    words = "\n\ndef describe_seat(me, settings):\n    yield 'crates', me.boxes\n\n\ngame = Game("
    text = path.read_text().replace("\n\ngame = Game(", words)
    path.write_text(text.replace("audit=audit,", "audit=audit, describe_seat=describe_seat,"))
    told = play(path, "--strategies", "random", typed=[], status=2)
    assert re.search(r"ferry\.py, line \d+: .*boxes", told)
