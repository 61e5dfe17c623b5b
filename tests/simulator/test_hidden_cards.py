"""A seat's view gives no hidden card away, and imagined worlds are drawn fairly from it."""

from collections import Counter

import pytest

from simulator import lost_cities, magic_city
from simulator.invariants import continued, same
from simulator.jit.records import clone
from simulator.lost_cities.notation import card_names
from simulator.magic_city import moves as m
from simulator.magic_city.pieces import delay
from simulator.magic_city.settings import Card
from simulator.match import Match
from tests.support.chance import assert_mean_near, assert_uniform
from tests.support.games import shipped_city, stream, subject
from tests.support.lost_cities import after, offers
from tests.support.positions import listed


def worlds(match, count):
    rng = stream(1)
    return (match.imagined(rng) for _ in range(count))


@pytest.mark.parametrize("name", ["lost-cities", "magic-city"])
def test_the_table_tells_nothing_of_the_deal(name):
    game = subject(name).game
    one, other = (
        Match(game, game.settings(**subject(name).shipped_lists), seed) for seed in (1, 2)
    )
    assert same(one.table, other.table)
    assert not same(one.state.seats[0], other.state.seats[0])


def test_the_table_tells_nothing_of_a_pick():
    match = Match(magic_city.GAME, shipped_city())
    trials = [continued(match, clone(match.state)) for _ in range(2)]
    for trial, pick in zip(trials, match.legal_moves(), strict=False):
        trial.apply(pick)
    assert same(trials[0].table, trials[1].table)


def test_a_rival_keeps_the_card_that_it_took_and_the_rest_are_dealt_evenly():
    match = Match(lost_cities.GAME, lost_cities.GAME.settings(handshakes=0, hand_size=4))
    card = min(offers(match, "discard")).split()[1]
    after(match, f"discard {card} deck")
    after(match, min(move for move in offers(match, "play") if move.endswith(card[0])))
    held = Counter(
        name for world in worlds(match, 1000) for name in card_names(world.seats[1].hand)
    )
    assert held.pop(card) == 1000
    assert len(held) == match.table.cards_left + 3
    assert_uniform(
        [place for place, n in enumerate(held.values()) for _ in range(n)], 0, len(held) - 1
    )


def city_after(draws):
    """A game of 11 possible Election draws, 19 to 29, whose market moves only in phase 4."""
    cards = (Card(name="Only", type="C", copies=60),)
    match = Match(magic_city.GAME, shipped_city(cards=cards, starting_workers=0, reserve_size=0))
    match.state.election_draw = 29
    while match.table.draws < draws:
        last = match.legal_moves()[-1]
        match.apply(m.move_of(m.DONE) if match.table.decision == m.TO_PLAY else last)
    return match


@pytest.mark.parametrize(("draws", "earliest"), [(0, 19), (18, 19), (19, 20), (26, 27)])
def test_the_election_is_equally_likely_in_the_places_left(draws, earliest):
    assert_uniform([world.election_draw for world in worlds(city_after(draws), 1100)], earliest, 29)


def test_a_delay_does_not_reopen_places_that_were_seen():
    match = city_after(24)
    for _ in range(3):
        delay(match.state)
    assert match.table.draws == 21
    assert_uniform([world.election_draw for world in worlds(match, 500)], 25, 29)


def test_cards_left_out_of_the_game_are_as_likely_as_those_in_it():
    cards = [Card(name=f"Card {number}", type="C", copies=1) for number in range(120)]
    match = Match(magic_city.GAME, shipped_city(cards=cards))
    in_play = {*listed(match.state.market_deck), *listed(match.state.seats[1].pack)}
    tops = [listed(world.market_deck)[-1] for world in worlds(match, 1000)]
    assert not set(tops) & set(listed(match.state.seats[0].pack))
    assert_mean_near([card in in_play for card in tops], 50 / 110, slack=0)


def test_imagined_worlds_differ_in_their_luck_and_their_challenges():
    imagined = list(worlds(city_after(1), 20))
    assert len({world.draw_rngs[0].position for world in imagined}) == 20
    assert len({world.challenge_deck[world.challenge_top] for world in imagined}) > 10


def test_imagined_worlds_differ_in_the_deals_to_come():
    match = Match(lost_cities.GAME, lost_cities.GAME.settings(deals=2, max_turns=1))
    trials = [continued(match, world) for world in worlds(match, 5)]
    for trial in trials:
        trial.apply(match.legal_moves()[0])
    assert len({tuple(card_names(trial.state.seats[0].hand)) for trial in trials}) == 5
