"""A card game with one deck for all, and texts that ask for each kind of decision."""

import simulator.card_kit as kit
from simulator import OVER, Array, Record, Row, Rows, Settings, add_move, array, parameter, sheet

words = kit.Words()
DUSK = words.event("at dusk")


class Card(Row):
    copies: int = parameter(1, "copies", 0, 20)
    effect: str = words.column()


class Rules(Settings):
    players: int = parameter(3, "players", 2, 3)
    cards: Rows[Card] = sheet("magpies.csv")


class Tree(Record):
    berries: int
    nest: kit.Pile


class Garden(kit.CardTable):
    trees: Array[Tree] = array(3)
    discards: kit.Pile


class Seat(Record):
    hand: kit.Pile


class State(kit.CardState):
    deck: kit.Pile
    table: Garden
    seats: Array[Seat] = array(3)


@words.count("berries")
def berries(table, me, rules, seat):
    return table.trees[seat].berries


@words.count("cards in the nest")
def nested(table, me, rules, seat):
    return table.trees[seat].nest.length


@words.verb("gain N berries", "+N berries", "+N berry")
def gather(state, rules, seat, amount):
    state.table.trees[seat].berries += amount


@words.verb("pay N berries", paid_from=berries)
def pay(state, rules, seat, amount):
    state.table.trees[seat].berries -= amount


@words.verb("score N points")
def score(state, rules, seat, amount):
    state.table.scores[seat] += amount
    if state.table.scores[seat] >= 50:
        state.table.to_move = OVER


@words.verb("draw N cards")
def draw(state, rules, seat, amount):
    hand = state.seats[seat].hand
    return kit.draw(state, state.deck, hand, amount, discards=state.table.discards) == amount


@words.verb("stash N cards", choose_from="hand")
def stash(state, rules, seat, card):
    kit.move_card(state, state.seats[seat].hand, state.table.trees[seat].nest, card)


def set_up(state, rules, luck):
    for card in range(len(rules.cards)):
        kit.add_cards(state, state.deck, card, rules.cards[card].copies)
    kit.shuffle_pile(state, state.deck)
    for seat in range(rules.players):
        kit.draw(state, state.deck, state.seats[seat].hand, 3)


def legal_moves(table, me, rules, moves):
    add_move(moves, 0)
    for card in range(len(rules.cards)):
        if kit.count_in(me.hand, card):
            add_move(moves, 1 + card)


def apply(state, rules, move):
    seat = state.table.to_move
    if move == 0:
        end_turn(state, rules)
    else:
        kit.move_card(state, state.seats[seat].hand, state.table.discards, move - 1)
        kit.resolve_text(state, rules, seat, move - 1)


def end_turn(state, rules):
    table = state.table
    draw(state, rules, table.to_move, 1)
    table.to_move = (table.to_move + 1) % rules.players
    if table.to_move == 0 and table.rounds == 8:
        table.to_move = OVER
        for seat in range(rules.players):
            nest = table.trees[seat].nest
            for place in range(nest.length):
                kit.resolve_text(state, rules, seat, nest.cards[place], DUSK)
    elif table.to_move == 0:
        table.rounds += 1


PARTS = {
    "name": "magpies",
    "settings": Rules,
    "state": State,
    "words": words,
    "set_up": set_up,
    "legal_moves": legal_moves,
    "apply": apply,
    "after_texts": end_turn,
}
game = kit.card_game(**PARTS)
