"""The invariant checks notice each fault, planted in a small counting game."""

import itertools

import pytest

from simulator import (
    OVER,
    Array,
    Game,
    Record,
    Settings,
    Stream,
    Table,
    add_move,
    array,
    parameter,
    random_below,
    random_word,
    start_stream,
)  # fmt: skip
from simulator.invariants import broken_invariants
from simulator.jit.records import new

FAULTS = (
    "", "has not ended", "neither a seat nor OVER", "has no legal move", "listed more than once",
    "is listed as legal, but is refused", "is not listed as legal, but is accepted",
    "yet it changed the state", "a point was lost", "changed the table", "who imagines it",
    "imagined world: a coin was forged", "gave another game", "describe_move gave", "narrate gave",
)  # fmt: skip
(
    SOUND, ENDLESS, NO_SEAT, STUCK, TWICE, STRICT, LAX, MEDDLING, LEAKY,
    TABLE_CHANGED, SEAT_CHANGED, FORGED, UNREPEATABLE, MUTE, BABBLING,
) = range(len(FAULTS))  # fmt: skip
CLOCK = itertools.count()


class Counting(Settings):
    players: int = 2
    fault: int = parameter(SOUND, "the fault to plant")


class Rules(Record):
    fault: int
    start: int


class Seat(Record):
    points: int


class State(Record):
    table: Table
    seats: Array[Seat] = array(2)
    coins: int


def set_up(state, rules, luck):
    state.seats[0].points = state.table.scores[0] = rules.start


def legal_moves(table, me, rules, moves):
    for move in range(0 if rules.fault == STUCK and table.turns == 3 else 2):
        add_move(moves, 0 if rules.fault == TWICE else move)


def is_legal(table, me, rules, move):
    me.points += rules.fault == MEDDLING and move > 1
    return 0 <= move < (1 if rules.fault == STRICT else 3 if rules.fault == LAX else 2)


def apply(state, rules, move):
    table = state.table
    table.scores[table.to_move] += move
    state.seats[table.to_move].points += move * (rules.fault != LEAKY)
    table.to_move = 2 if rules.fault == NO_SEAT else 1 - table.to_move
    if table.turns == 20 and rules.fault != ENDLESS:
        table.to_move = OVER


def imagine(world, rules, rng):
    table = world.table
    world.seats[1 - table.to_move].points = table.scores[1 - table.to_move]
    table.rounds += rules.fault == TABLE_CHANGED
    world.seats[table.to_move].points += rules.fault == SEAT_CHANGED
    world.coins += rules.fault == FORGED


def audit(state, settings):
    if [seat.points for seat in state.seats] != list(state.table.scores[:2]):
        yield "a point was lost"
    if state.coins:
        yield "a coin was forged"


def pack(settings):
    return new(Rules, fault=settings.fault, start=next(CLOCK) * (settings.fault == UNREPEATABLE))


GAME = Game(
    "counting", Counting, State, set_up, legal_moves, apply, imagine,
    is_legal=is_legal, audit=audit, rules=Rules, pack=pack,
    describe_move=lambda state, settings, move: None if settings.fault == MUTE else f"adds {move}",
    narrate=lambda before, after, settings: [7] * (settings.fault == BABBLING),
)  # fmt: skip


def test_a_sound_game_passes():
    assert list(broken_invariants(GAME, Counting(), games=3)) == []


@pytest.mark.parametrize("fault", range(1, len(FAULTS)), ids=FAULTS[1:])
def test_a_fault_is_named_with_its_place(fault):
    message, *_ = broken_invariants(GAME, Counting(fault=fault), seed=5, most_moves=100)
    assert message.startswith("game 0 of seed 5, ")
    assert FAULTS[fault] in message


class Guessing(Record):
    table: Table
    seats: Array[Seat] = array(2)
    die: int
    dice: Stream
    moves_made: int


def hide_die(state, rules, luck):
    start_stream(state.dice, luck, 0)
    state.die = random_below(state.dice, 2)


def guess(state, rules, move):
    table = state.table
    table.scores[table.to_move] += (move == state.die) + random_below(state.dice, 1)
    state.moves_made += 1
    table.to_move = OVER if table.turns == 9 else 1 - table.to_move


def imagine_both(world, rules, rng):
    world.die = random_below(rng, 2)
    start_stream(world.dice, random_word(rng), 0)


def imagine_no_stream(world, rules, rng):
    world.die = random_below(rng, 2)


def imagine_one_stream(world, rules, rng):
    world.die = random_below(rng, 2)
    start_stream(world.dice, 7, 0)


def imagine_nothing(world, rules, rng):
    pass


def guess_without_dice(state, rules, move):
    table = state.table
    table.scores[table.to_move] += move == state.die
    table.to_move = OVER if table.turns == 9 else 1 - table.to_move


def count_moves(state, rules, move):
    state.moves_made += 1
    state.table.to_move = OVER if state.table.turns == 9 else 1 - state.table.to_move


@pytest.mark.parametrize(
    ("play", "imagine", "fault"),
    [
        (guess, imagine_both, ""),
        (guess, imagine_no_stream, "does not start `dice` from `rng`"),
        (guess, imagine_one_stream, "does not start `dice` from `rng`"),
        (guess_without_dice, imagine_nothing, "`imagine` ignores `rng`"),
        (count_moves, imagine_nothing, ""),
    ],
)
def test_whatever_is_hidden_and_matters_must_be_imagined_from_rng(play, imagine, fault):
    game = Game("guessing", Counting, Guessing, hide_die, legal_moves, play, imagine)
    found = "".join(broken_invariants(game, Counting(), games=6))
    assert fault in found and bool(found) == bool(fault)
