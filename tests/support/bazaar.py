"""A tiny game with a sheet: each turn brings coins, which buy one card or are saved."""

from enum import IntEnum

from simulator import (
    OVER,
    Array,
    Game,
    Record,
    Row,
    Rows,
    Settings,
    Stream,
    Table,
    add_move,
    array,
    parameter,
    random_below,
    scratch,
    sheet,
    start_stream,
)

SAVE = 99


class Kind(IntEnum):
    PRIZE = 0
    MARKET_STALL = 1


class Card(Row):
    cost: int
    points: int = parameter(0, "what it scores", 0, 50)
    kind: Kind = Kind.PRIZE
    rebate: float = parameter(0.0, "the share of its cost that comes back", 0, 1)
    again: bool = False

    def conflicts(self):
        if self.again and not self.cost:
            yield "again", "a free card with another turn would never end"


class Rules(Settings):
    players: int = parameter(2, "players", 2, 2)
    cards: Rows[Card] = sheet("bazaar.csv", most=6)


class Square(Table):
    coins: Array[int] = array(2)
    stalls: Array[int] = array(2)


class Nothing(Record):
    pass


class State(Record):
    table: Square
    seats: Array[Nothing] = array(2)


def set_up(state, rules, luck):
    rng = scratch(Stream)
    start_stream(rng, luck, 0)
    for seat in range(2):
        state.table.coins[seat] = random_below(rng, 6)


def legal_moves(table, me, rules, moves):
    add_move(moves, SAVE)
    for number, card in enumerate(rules.cards):
        if card.cost <= table.coins[table.to_move]:
            add_move(moves, number)


def apply(state, rules, move):
    table, seat = state.table, state.table.to_move
    if move != SAVE:
        card = rules.cards[move]
        table.coins[seat] -= card.cost - int(card.cost * card.rebate / 2)
        table.scores[seat] += card.points
        table.stalls[seat] += card.kind == Kind.MARKET_STALL
        if card.again:
            return
    table.coins[seat] += 2 + table.stalls[seat]
    if seat == 1 and table.rounds == 5:
        table.to_move = OVER
    else:
        table.rounds += seat
        table.to_move = 1 - seat


def imagine(world, rules, rng):
    pass


def describe_move(state, settings, move):
    if move == SAVE:
        return "save"
    return f"buy {settings.cards[move].name} for {settings.cards[move].cost}"


game = Game("bazaar", Rules, State, set_up, legal_moves, apply, imagine, "Bazaar", describe_move)
