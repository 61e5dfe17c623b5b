"""A game with a deck for each age, whose spent cards all go face down on one pile."""

import random
from collections import Counter

import pytest

import simulator.card_kit as kit
from simulator import (
    OVER,
    Array,
    Record,
    Settings,
    Stream,
    add_move,
    array,
    random_below,
    start_stream,
)
from simulator.cards.piles import cards_in
from simulator.invariants import broken_invariants
from simulator.jit.records import new

SEATS, AGE = 3, 8  # An age has so many cards, and two stay in its deck.


class Rules(Settings):
    players: int = SEATS
    one_deck: bool = False


class Seat(Record):
    hand: kit.Pile


class State(kit.CardState):
    table: kit.CardTable
    seats: Array[Seat] = array(SEATS)
    decks: Array[kit.Pile] = array(2)
    face_down: kit.Pile


def deal(state, rules, age):
    deck = state.decks[0 if rules.one_deck else age]
    kit.move_all(state, deck, state.face_down)
    for card in range(AGE):
        kit.add_cards(state, deck, 30 * age + card)
    kit.shuffle_pile(state, deck)
    for seat in range(SEATS):
        kit.draw(state, deck, state.seats[seat].hand, 2)


def legal_moves(table, me, rules, moves):
    add_move(moves, 0)


def apply(state, rules, move):
    table = state.table
    kit.move_all(state, state.seats[table.to_move].hand, state.face_down)
    table.to_move += 1
    if table.to_move == SEATS and table.rounds == 1:
        table.rounds, table.to_move = 2, 0
        deal(state, rules, 1)
    elif table.to_move == SEATS:
        table.to_move = OVER


GAME = kit.card_game(
    name="ages",
    settings=Rules,
    state=State,
    set_up=lambda state, rules, luck: deal(state, rules, 0),
    legal_moves=legal_moves,
    apply=apply,
)


@pytest.mark.parametrize("one_deck", [False, True])
def test_an_imagined_hand_holds_any_unseen_card_of_this_age_and_no_other(one_deck):
    settings = Rules(one_deck=one_deck)
    state, rules = new(State), GAME.packed(settings)
    state.table.rounds = 1
    GAME.set_up(state, rules, 1)
    for _ in range(SEATS + 1):  # The first seat has now mixed two of its cards with the old ones.
        GAME.apply(state, rules, 0)
    imagined, rng = set(), random.Random(1)
    for _ in range(40):
        world = new(State)
        world.table, world.seats[1] = state.table, state.seats[1]
        GAME.imagine(world, rules, new(Stream, position=rng.getrandbits(60)))
        assert list(GAME.audit(world, settings)) == []
        imagined |= set(cards_in(world.seats[2].hand))
    assert imagined == set(range(30, 30 + AGE)) - set(cards_in(state.seats[1].hand))


def test_a_card_shuffled_in_after_the_deal_is_as_likely_anywhere_in_the_deck():
    state, rules = new(State), GAME.packed(Rules())
    GAME.set_up(state, rules, 1)
    kit.add_cards(state, state.decks[0], 99)
    rng, places = new(Stream, position=1), Counter()
    for _ in range(300):
        world = new(State)
        world.table, world.seats[0] = state.table, state.seats[0]
        GAME.imagine(world, rules, rng)
        places[cards_in(world.decks[0]).index(99)] += 1
    assert sorted(places) == [0, 1, 2] and max(places.values()) < 125


class WithDie(State):
    die: int


def hide_die(state, rules, luck):
    deal(state, rules, 0)
    state.die = random_below(state.dice, 6)


def score_die(state, rules, move):
    state.table.scores[state.table.to_move] += state.die
    apply(state, rules, move)


def roll(world, rules, rng):
    world.die = random_below(rng, 6)


def roll_alike(world, rules, rng):
    start_stream(world.dice, 7, 0)
    world.die = random_below(world.dice, 6)


@pytest.mark.slow
@pytest.mark.parametrize(("imagine", "is_sound"), [(roll, True), (roll_alike, False)])
def test_the_kits_own_draws_do_not_hide_an_imagine_that_ignores_rng(imagine, is_sound):
    parts = {"set_up": hide_die, "legal_moves": legal_moves, "apply": score_die}
    game = kit.card_game(name="die", settings=Rules, state=WithDie, imagine=imagine, **parts)
    found = "".join(broken_invariants(game, Rules(), games=4))
    assert not found if is_sound else "`imagine` ignores `rng`" in found
