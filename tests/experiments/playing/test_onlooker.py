"""What a seat is told, in a game that has not said which of its words are secret."""

import random
from dataclasses import replace

import pytest

from experiments.playing.session import Onlooker
from simulator.invariants import continued
from simulator.jit.records import clone
from simulator.match import Match
from tests.support.games import shipped_city, stream, subject

pytestmark = pytest.mark.slow

FERRY = subject("examples/night_ferry.py").game


def told(match, seat, move):
    before = clone(match.state)
    match.apply(move)
    return Onlooker(match, seat).told(before, move)


def test_a_list_of_moves_is_the_same_whatever_is_hidden():
    match = Match(FERRY, FERRY.settings())
    worlds = [continued(match, match.imagined(stream(seed))) for seed in range(8)]
    assert len({world.describe(0) for world in worlds}) > 1
    (listed,) = {tuple(Onlooker(world, 0).words_for(match.legal_moves())) for world in worlds}
    assert listed[0] == "casts off with a load of 0 and a stowaway of ?"
    assert list(listed[1:]) == [match.describe(move) for move in match.legal_moves()[1:]]


def test_moves_that_show_on_the_table_are_told_in_the_games_words():
    match, rng, whole = Match(FERRY, FERRY.settings(players=3)), random.Random(1), []
    while not match.over:
        move = rng.choice(match.legal_moves())
        true_words, (words, *_) = match.describe(move), told(match, 0, move)
        assert words in (true_words, "moves")
        whole.append(words == true_words)
    assert sum(whole) > 0.9 * len(whole)


def test_words_about_a_rivals_hand_are_left_out():
    def describe_move(state, settings, move):
        return f"loads a {move} and draws a {state.deck[state.table.deck_size - 1]}"

    match = Match(replace(FERRY, describe_move=describe_move), FERRY.settings())
    move = match.legal_moves()[1]
    assert told(match, 1, move)[:2] == [f"loads a {move} and draws a ?", "deck size now: 41"]


def test_a_secret_move_is_told_alike_whichever_it_was():
    game = replace(subject("magic-city").game, announce=None)
    match = Match(game, shipped_city())
    picks = match.legal_moves()[:3]
    move_names = [told(continued(match, clone(match.state)), 1, move) for move in picks]
    assert move_names == [["picks ?"]] * 3
