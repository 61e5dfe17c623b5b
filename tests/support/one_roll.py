"""One roll each, and the choice to add `push` to it. Tests end this text with a way to win."""

from simulator import (
    OVER,
    Array,
    Detail,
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
    write_row,
)

FACTIONS = ["Owls", "Foxes", "Hares"]


class Rules(Settings):
    players: int = parameter(2, "players", 1, 4)
    faces: int = parameter(100, "faces of the die, numbered from 0", 1, 100)
    push: int = parameter(0, "what a player may add to a roll", 0, 100)
    start: int = parameter(0, "the first player's points at the start", -100, 100)
    owls: int = parameter(0, "what the Owls add to their roll", -100, 100)
    threat: int = parameter(50, "what the first player must reach for all to win", 0, 200)


class Board(Table):
    factions: Array[int] = array(4)


class Hand(Record):
    roll: int


class State(Record):
    table: Board
    seats: Array[Hand] = array(4)
    dice: Stream


def set_up(state, rules, luck):
    start_stream(state.dice, luck, 0)
    state.table.scores[0] = rules.start
    for seat in range(rules.players):
        state.table.factions[seat] = random_below(state.dice, 3)


def legal_moves(table, me, rules, moves):
    add_move(moves, 0)
    add_move(moves, 1)


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    state.seats[seat].roll = random_below(state.dice, rules.faces)
    table.scores[seat] += state.seats[seat].roll + move * rules.push
    table.scores[seat] += rules.owls * (table.factions[seat] == 0)
    table.to_move = seat + 1 if seat + 1 < rules.players else OVER


def imagine(world, rules, rng):
    start_stream(world.dice, random_word(rng), 0)


def later_seat(state, rules, seat):
    return seat


def every_other_seat(table, rules, seat):
    return seat % 2


def threat_is_met(state, rules):
    return state.table.scores[0] >= rules.threat


def faction(state, rules, seat):
    return state.table.factions[seat]


def faction_by_score(state, rules, seat):
    return int(state.table.scores[seat] >= 50)


def record(state, rules, ledger):
    first = state.seats[0].roll
    write_row(ledger, 0, (first, int(first >= 75)))
    for seat in range(rules.players):
        write_row(ledger, 1, (seat, state.table.factions[seat], state.table.scores[seat]))


DETAILS = [
    Detail("games", ["first_roll", "opening"], lambda settings: {"opening": ["low", "high"]}),
    Detail("rolls", ["seat", "clan", "total"], lambda settings: {"clan": FACTIONS}),
]


def game_with(**way_to_win):
    return Game("one-roll", Rules, State, set_up, legal_moves, apply, imagine, **way_to_win)
