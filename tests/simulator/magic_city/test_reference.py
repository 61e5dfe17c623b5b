"""The compiled Magic City matches the plain one, move for move."""

import random

import pytest
from hypothesis import given, settings

from simulator.luck import luck_of
from simulator.magic_city import GAME
from simulator.magic_city import moves as m
from simulator.magic_city.settings import Card
from simulator.match import Match
from tests.support import drawn
from tests.support.games import rich_city, shipped_city
from tests.support.positions import engine_position, reference_position
from tests.support.reference import Reference


def play_both(rules, seed):
    """Returns the decisions that came up."""
    match, model, rng = (
        Match(GAME, rules, seed),
        Reference(rules, luck_of(seed, 0)),
        random.Random(seed),
    )
    game, choice, decisions = model.play(), None, set()
    while asked := send(game, choice):
        seat, options = asked
        assert engine_position(match) == reference_position(model)
        assert match.table.to_move == seat
        assert sorted(match.legal_moves()) == sorted(m.move_of(*option) for option in options)
        decisions.add(match.table.decision)
        choice = kind_first(rng, sorted(options))
        match.apply(m.move_of(*choice))
    assert match.over
    assert engine_position(match) == reference_position(model)
    return decisions


def send(game, choice):
    try:
        return game.send(choice)
    except StopIteration:
        return None


def kind_first(rng, options):
    """Each kind of move is equally likely, or those that name a spot would crowd out the rest."""
    kind = rng.choice(sorted({option[0] for option in options}))
    return rng.choice([option for option in options if option[0] == kind])


@pytest.mark.slow
@settings(max_examples=80)
@given(drawn.magic_city(), drawn.seeds)
def test_under_drawn_rules_and_card_lists(rules, seed):
    play_both(rules, seed)


def test_with_the_shipped_lists():
    for players in (2, 3, 4):
        play_both(shipped_city(players=players), seed=players)
        play_both(rich_city(players=players), seed=players)


def test_such_games_reach_every_kind_of_decision():
    cities = [drawn.random_city(random.Random(seed), players=2 + seed % 3) for seed in range(40)]
    texts = ("choose one: steal 1 or put 1 on deck", "return 1 from discards; reserve a card")
    texts += ("look at 2 and keep 1; when attacked: discard this to cancel",)
    cards = [Card(name=text, type="C", copies=20, effect=text) for text in texts]
    cities.append(shipped_city(cards=cards))
    reached = set().union(*(play_both(rules, seed=1) for rules in cities))
    assert reached == set(m.DECISIONS) - {m.NOTHING}
