"""Night Ferry, a small game for 2 to 4 smugglers. `docs/your-own-game.md` walks through it.

Crates weigh 1 to 6, and each player holds a few in secret. On your turn, load a crate that fits
on the ferry and draw another, or cast off. Then a stowaway, the deck's top crate, climbs aboard.
Everyone scores the weight that they loaded; but if the stowaway overloads the ferry, whoever
loaded most loses it all. The game ends with the crossing that empties the deck.
"""

from collections.abc import Iterator
from typing import Any

from simulator import (
    OVER,
    Array,
    Game,
    Moves,
    Record,
    Settings,
    Stream,
    Table,
    add_move,
    array,
    parameter,
    scratch,
    shuffle,
    start_stream,
)

HEAVIEST = 6
MOST_COPIES = 20
SEATS = 4
CAST_OFF = 0  # every other move is the weight of the crate to load


class Rules(Settings):
    players: int = parameter(2, "players", 2, SEATS)
    copies: int = parameter(8, "crates of each weight", 1, MOST_COPIES)
    hand_size: int = parameter(3, "crates in a hand", 1, 10)
    capacity: int = parameter(14, "the weight that the ferry bears", HEAVIEST, 100)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.players * self.hand_size >= HEAVIEST * self.copies:
            yield "copies", "the hands would leave no deck; add copies"


class Quay(Table):
    """What everyone sees."""

    deck_size: int
    load: int
    aboard: Array[int] = array(SEATS)  # the weight that each seat has loaded
    shown: Array[int] = array(HEAVIEST + 1)  # by weight, the crates seen so far


class Hand(Record):
    """What one seat alone sees."""

    crates: Array[int] = array(HEAVIEST + 1)  # by weight


class State(Record):
    table: Quay
    seats: Array[Hand] = array(SEATS)
    deck: Array[int] = array(HEAVIEST * MOST_COPIES)  # nobody sees it


def set_up(state: State, rules: Rules, luck: int) -> None:
    rng = scratch(Stream)
    start_stream(rng, luck, 0)
    shuffle_unseen(state, rules, rng)
    for seat in range(rules.players):
        for _ in range(rules.hand_size):
            state.seats[seat].crates[draw(state)] += 1


def shuffle_unseen(state: State, rules: Rules, rng: Stream) -> None:
    """Make a deck of every crate that the seat to move has not seen."""
    table, me = state.table, state.seats[state.table.to_move]
    table.deck_size = 0
    for weight in range(1, HEAVIEST + 1):
        for _ in range(rules.copies - table.shown[weight] - me.crates[weight]):
            state.deck[table.deck_size] = weight
            table.deck_size += 1
    shuffle(state.deck, table.deck_size, rng)


def draw(state: State) -> int:
    state.table.deck_size -= 1
    return state.deck[state.table.deck_size]


def legal_moves(table: Quay, me: Hand, rules: Rules, moves: Moves) -> None:
    add_move(moves, CAST_OFF)
    if table.deck_size > 1:  # the last crate is kept for the stowaway
        for weight in range(1, HEAVIEST + 1):
            if me.crates[weight] > 0 and table.load + weight <= rules.capacity:
                add_move(moves, weight)


def apply(state: State, rules: Rules, move: int) -> None:
    table, seat = state.table, state.table.to_move
    if move == CAST_OFF:
        cross(state, rules)
    else:
        table.shown[move] += 1
        table.load += move
        table.aboard[seat] += move
        state.seats[seat].crates[move] -= 1
        state.seats[seat].crates[draw(state)] += 1
    table.to_move = (seat + 1) % rules.players if table.deck_size > 0 else OVER


def cross(state: State, rules: Rules) -> None:
    table, stowaway = state.table, draw(state)
    table.shown[stowaway] += 1
    overloaded, most = table.load + stowaway > rules.capacity, max(table.aboard)
    for seat in range(rules.players):
        if not (overloaded and table.aboard[seat] == most):
            table.scores[seat] += table.aboard[seat]
        table.aboard[seat] = 0
    table.load = 0
    if table.deck_size > 0:
        table.rounds += 1


def imagine(world: State, rules: Rules, rng: Stream) -> None:
    """Deal the other hands and the deck afresh, from what the seat to move has not seen."""
    shuffle_unseen(world, rules, rng)
    for seat in range(rules.players):
        if seat != world.table.to_move:
            for _ in range(rules.hand_size):
                world.seats[seat].crates[draw(world)] += 1


def describe_move(state: Any, settings: Rules, move: int) -> str:
    if move != CAST_OFF:
        return f"loads a {move}"
    stowaway = state.deck[state.table.deck_size - 1]
    return f"casts off with a load of {state.table.load} and a stowaway of {stowaway}"


def audit(state: Any, settings: Rules) -> Iterator[str]:
    deck = list(state.deck[: state.table.deck_size])
    for weight in range(1, HEAVIEST + 1):
        held = sum(hand.crates[weight] for hand in state.seats)
        count = deck.count(weight) + held + state.table.shown[weight]
        if count != settings.copies:
            yield f"there are {count} crates of weight {weight}, not {settings.copies}"


game = Game(
    name="night-ferry",
    title="Night Ferry",
    settings=Rules,
    state=State,
    set_up=set_up,
    legal_moves=legal_moves,
    apply=apply,
    imagine=imagine,
    describe_move=describe_move,
    audit=audit,
)
