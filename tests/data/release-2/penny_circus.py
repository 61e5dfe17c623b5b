"""Penny Circus, a small deck-builder for 2 to 4 players. `docs/card-games.md` walks through it.

Each player starts with a troupe of buskers. On your turn the acts in your hand enter the ring one
by one, and do what they say. You may then hire any acts on the bill that you can pay for, and keep
the coins left over. The act that has waited longest then leaves the bill. After the last night
comes the finale, and the most points win.
"""

from typing import Any

import simulator.card_kit as kit
from simulator import (
    OVER,
    Array,
    Moves,
    Record,
    Row,
    Rows,
    Settings,
    add_move,
    array,
    parameter,
    sheet,
)

SEATS = 4
END_TURN = 0
HIRE = 1  # HIRE + card hires that card

words = kit.Words()
FINALE = words.event("at the finale")


class Card(Row):
    cost: int = parameter(0, "coins to hire it", 0, 20)
    copies: int = parameter(0, "copies at the agency", 0, 10)
    starting: int = parameter(0, "copies in each player's first troupe", 0, 12)
    effect: str = words.column()


class Rules(Settings):
    players: int = parameter(2, "players", 2, SEATS)
    nights: int = parameter(12, "turns for each player", 1, 30)
    hand_size: int = parameter(4, "acts in a hand", 1, 10)
    bill_size: int = parameter(5, "acts on offer", 1, 10)
    late_points: int = parameter(1, "starting points for each player before you", 0, 10)
    cards: Rows[Card] = sheet("penny_circus.csv")


class Fairground(kit.CardTable):  # everyone sees it
    coins: Array[int] = array(SEATS)
    bill: kit.Pile
    passed_over: kit.Pile
    ring: kit.Pile
    resting: Array[kit.Pile] = array(SEATS)


class Seat(Record):  # one seat sees it
    hand: kit.Pile


class State(kit.CardState):  # nobody sees the rest
    table: Fairground
    seats: Array[Seat] = array(SEATS)
    decks: Array[kit.Pile] = array(SEATS)
    agency: kit.Pile


@words.verb("draw N cards", "+N cards")
def draw(state: State, rules: Rules, seat: int, amount: int) -> None:
    kit.draw(state, state.decks[seat], state.seats[seat].hand, amount, state.table.resting[seat])


@words.verb("gain N coins", "+N coins")
def earn(state: State, rules: Rules, seat: int, amount: int) -> None:
    state.table.coins[seat] += amount


@words.verb("score N points", "+N points")
def score(state: State, rules: Rules, seat: int, amount: int) -> None:
    state.table.scores[seat] += amount


@words.verb("lose N points")
def lose(state: State, rules: Rules, seat: int, amount: int) -> None:
    state.table.scores[seat] -= amount


@words.count("acts in the ring")
def acts_in_ring(table: Fairground, me: Seat, rules: Rules, seat: int) -> int:
    return table.ring.length


def set_up(state: State, rules: Rules, luck: int) -> None:
    for card in range(len(rules.cards)):
        kit.add_cards(state, state.agency, card, rules.cards[card].copies)
        for seat in range(rules.players):
            kit.add_cards(state, state.decks[seat], card, rules.cards[card].starting)
    kit.shuffle_pile(state, state.agency)
    for seat in range(rules.players):
        state.table.scores[seat] = seat * rules.late_points
        kit.shuffle_pile(state, state.decks[seat])
        draw(state, rules, seat, rules.hand_size)
    start_turn(state, rules)


def start_turn(state: State, rules: Rules) -> None:
    table = state.table
    kit.draw(
        state, state.agency, table.bill, rules.bill_size - table.bill.length, table.passed_over
    )
    next_act(state, rules)


def next_act(state: State, rules: Rules) -> None:
    """The kit calls this again each time that a text has resolved."""
    seat = state.table.to_move
    hand = state.seats[seat].hand
    if hand.length > 0:
        card = hand.cards[0]
        kit.move_card(state, hand, state.table.ring, card)
        kit.resolve_text(state, rules, seat, card)


def legal_moves(table: Fairground, me: Seat, rules: Rules, moves: Moves) -> None:
    add_move(moves, END_TURN)
    for card in range(len(rules.cards)):
        if kit.count_in(table.bill, card) and rules.cards[card].cost <= table.coins[table.to_move]:
            add_move(moves, HIRE + card)


def apply(state: State, rules: Rules, move: int) -> None:
    table, seat = state.table, state.table.to_move
    if move != END_TURN:
        table.coins[seat] -= rules.cards[move - HIRE].cost
        kit.move_card(state, table.bill, table.resting[seat], move - HIRE)
        return
    if table.bill.length > 0:
        kit.move_card(state, table.bill, table.passed_over, table.bill.cards[0])
    kit.move_all(state, table.ring, table.resting[seat])
    if table.rounds < rules.nights:
        draw(state, rules, seat, rules.hand_size)
    elif seat == rules.players - 1:
        finale(state, rules)
        return
    table.to_move = (seat + 1) % rules.players
    if table.to_move == 0:
        table.rounds += 1
    start_turn(state, rules)


def finale(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        troupe = state.table.resting[seat]
        kit.move_all(state, state.decks[seat], troupe)
        for place in range(troupe.length):
            kit.resolve_text(state, rules, seat, troupe.cards[place], FINALE)
    state.table.to_move = OVER


def describe_move(state: Any, settings: Rules, move: int) -> str:
    return "ends the turn" if move == END_TURN else f"hires {settings.cards[move - HIRE].name}"


game = kit.card_game(
    name="penny-circus",
    title="Penny Circus",
    settings=Rules,
    state=State,
    words=words,
    set_up=set_up,
    legal_moves=legal_moves,
    apply=apply,
    after_texts=next_act,
    describe_move=describe_move,
)
