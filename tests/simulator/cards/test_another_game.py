"""The language serves a game that is not Magic City, from two verbs, a zone and an event."""

import pytest

from simulator import Array, Record, Stream, Table, array
from simulator.cards import steps as e
from simulator.cards.interpreter import interpreter
from simulator.cards.meaning import meaning_of
from simulator.cards.piles import Pile, push
from simulator.cards.reading import read_text
from simulator.cards.steps import Texts, write_texts
from simulator.cards.vocabulary import ON_TABLE, Count, Event, Verb, Vocabulary
from simulator.jit.compiler import compiled
from simulator.jit.kernels import kernel
from simulator.jit.records import new

CHOOSING, DAWN = 1, 0
WORDS = Vocabulary(
    {
        0: Verb("mine", "mine N gold | PLUS gold", "mine {n} gold", for_others=True),
        1: Verb("sell", "sell N gold", "sell {n} gold for a point each"),
    },
    counts={0: Count("gold", "gold"), 1: Count("CARDS in camp", "card{s} in camp")},
    events={DAWN: Event("at dawn", "at dawn", "at dawn")},
)


class Camp(Table):
    effect: e.Effect
    gold: Array[int] = array(2)
    camp: Pile


class Seat(Record):
    pass


class State(Record):
    table: Camp
    seats: Array[Seat] = array(2)
    dice: Stream


class Rules(Record):
    players: int = 2
    texts: Texts


@kernel
def mine(state, rules, seat, amount, step):
    state.table.gold[seat] += amount
    return e.DONE


@kernel
def sell(state, rules, seat, amount, step):
    if state.table.gold[seat] < amount:
        return e.FELL_SHORT
    state.table.gold[seat] -= amount
    state.table.scores[seat] += amount
    return e.DONE


@kernel
def count(table, me, rules, seat, what, card_type):
    return table.camp.length if what else table.gold[seat]


resolve = interpreter(WORDS, {0: mine, 1: sell}, CHOOSING, count)
TEXT = "+3 gold. Sell 2 gold or each opponent mines 1 gold. "
TEXT += "At dawn, if ahead: mine 1 gold per card in camp"


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_card_is_played_and_triggered(is_compiled):
    run = compiled(resolve, (State, Rules), "a test").run if is_compiled else resolve
    state, rules = new(State), new(Rules)
    table = state.table
    write_texts(rules.texts, WORDS, {0: read_text(WORDS, TEXT)})
    e.begin(table.effect, 0, 0, ON_TABLE, rules.texts.starts[0])
    assert (run(state, rules), table.effect.options) == (CHOOSING, 2)
    e.answer(table.effect, 0)
    assert (run(state, rules), list(table.gold), table.scores[0]) == (e.DONE, [1, 0], 2)
    push(table.camp, 0)
    push(table.camp, 0)
    e.fire_pile(table.effect, rules.texts, table.camp, 0, DAWN, ON_TABLE, 0)
    assert (run(state, rules), list(table.gold)) == (e.DONE, [5, 0])


def test_it_is_read_back_and_corrected_in_the_games_own_words():
    assert "choose one: sell 2 gold for a point each; or each opponent mines 1 gold" in meaning_of(
        WORDS, read_text(WORDS, TEXT)
    )
    with pytest.raises(ValueError, match="begin a step with a word such as: mine, sell"):
        read_text(WORDS, "draw 1")
