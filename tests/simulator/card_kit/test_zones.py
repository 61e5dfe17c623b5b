"""A game in Python has the standard words, over piles and columns of its own."""

import pytest

import simulator.card_kit as kit
from simulator import Array, Moves, Record, Row, Rows, Settings, add_move, array, sheet
from simulator.jit.records import new

words = kit.Words()
words.resource("berries", "berry")


class Bird(Row):
    family: str = words.kinds("its family")
    song: str = words.column()


class Rules(Settings):
    players: int = 2
    cards: Rows[Bird] = sheet("birds.csv")


class Garden(kit.CardTable):
    berries: Array[int] = array(2)
    nests: Array[kit.Pile] = array(2)
    flown: kit.Pile


class Seat(Record):
    held: kit.Pile


class State(kit.CardState):
    table: Garden
    seats: Array[Seat] = array(2)
    sky: kit.Pile


@words.verb("score N points")
def score(state, rules, seat, amount):
    state.table.scores[seat] += 10 * amount


PILES = {"hand": "held", "deck": "sky", "discards": "flown", "nest": "nests"}
zones = kit.Zones(words, Rules, State, **PILES)


def set_up(state, rules, luck):
    kit.add_cards(state, state.sky, 2, 2)
    for card in (1, 2):
        kit.add_cards(state, state.seats[0].held, card)


def legal_moves(table, me, rules, moves):
    add_move(moves, 0)


def apply(state, rules, move):
    kit.resolve_text(state, rules, 0, 0)


game = kit.card_game(
    name="birds",
    settings=Rules,
    state=State,
    words=words,
    set_up=set_up,
    legal_moves=legal_moves,
    apply=apply,
)


def after(song):
    birds = Bird(name="Lark", song=song), Bird(name="Jay", family="crow"), Bird(name="Wren")
    settings, state, moves = Rules(cards=birds), new(State), new(Moves)
    rules = game.packed(settings)
    game.set_up(state, rules, 1)
    game.apply(state, rules, 0)
    game.legal_moves(state.table, state.seats[0], rules, moves)
    return state, [game.describe_move(state, settings, m) for m in moves.items[: moves.length]]


def test_its_own_zones_kinds_and_resources_combine_with_the_standard_words():
    state, _ = after("draw 1; put a crow in your nest; +2 berries per crow in your nest")
    assert (kit.cards_in(state.table.nests[0]), state.table.berries[0]) == ([1], 2)
    assert kit.cards_in(state.seats[0].held) == [2, 2]
    assert after("discard a card")[1] == ["discards Jay from hand", "discards Wren from hand"]


def test_its_own_verb_comes_before_the_standard_one():
    assert after("score 2 points")[0].table.scores[0] == 20


def test_a_zone_that_it_lacks_is_refused():
    with pytest.raises(ValueError, match="this game has no zone 'trash'"):
        after("trash a card")
    with pytest.raises(ValueError, match="did you mean 'nests'"):
        kit.Zones(kit.Words(), Rules, State, **PILES | {"nest": "nest"})
