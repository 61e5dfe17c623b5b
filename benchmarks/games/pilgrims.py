"""Pilgrims: work for a point or two, or pray. The tenth prayer wins; whistling does nothing."""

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
)

FARM, FISH, TRADE, PRAY, WHISTLE = range(5)
WORDS = ("farms", "fishes", "trades", "prays", "whistles")


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)
    days: int = parameter(14, "rounds", 10, 30)


class Village(Table):
    prayers: Array[int] = array(2)
    price: int


class Seat(Record):
    nothing: int


class State(Record):
    table: Village
    seats: Array[Seat] = array(2)
    rng: Stream


def set_up(state, rules, luck):
    start_stream(state.rng, luck, 0)
    state.table.price = random_below(state.rng, 5)


def legal_moves(table, me, rules, moves):
    for move in range(5):
        add_move(moves, move)


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    if move == FARM:
        table.scores[seat] += 2
    elif move == FISH:
        table.scores[seat] += random_below(state.rng, 5)
    elif move == TRADE:
        table.scores[seat] += table.price
    elif move == PRAY:
        table.prayers[seat] += 1
        if table.prayers[seat] == 10:
            table.scores[seat] += 60
    table.price = random_below(state.rng, 5)
    table.to_move = OVER if seat == 1 and table.rounds == rules.days else 1 - seat
    table.rounds += table.to_move == 0


def imagine(world, rules, rng):
    start_stream(world.rng, random_word(rng), 0)


def describe_move(state, settings, move):
    return WORDS[move]


game = Game(
    name="pilgrims",
    title="Pilgrims",
    settings=Rules,
    state=State,
    set_up=set_up,
    legal_moves=legal_moves,
    apply=apply,
    imagine=imagine,
    describe_move=describe_move,
)
