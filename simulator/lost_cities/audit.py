"""The invariants that hold after every move."""

from collections import Counter
from collections.abc import Iterator

from simulator.game import OVER
from simulator.lost_cities.cards import suit_and_rank
from simulator.lost_cities.notation import card_name, card_names, whole_deck
from simulator.lost_cities.settings import LostCities, pack
from simulator.lost_cities.state import State, expedition_score


def audit(state: State, settings: LostCities) -> Iterator[str]:
    table = state.table
    deck = [card_name(*suit_and_rank(card)) for card in list(state.deck)[: table.cards_left]]
    hands = [card_names(seat.hand) for seat in state.seats]
    on_table = [name for side in table.sides for name in card_names(side.expeditions)]
    for suit, pile in enumerate(table.discards):
        on_table += [card_name(suit, rank) for rank in list(pile.ranks)[: pile.length]]
    if sorted(deck + hands[0] + hands[1] + on_table) != sorted(whole_deck(settings)):
        yield "a card was lost or copied"
    if sorted(deck + hands[0] + hands[1]) != sorted(card_names(table.off_table)):
        yield "the count of cards off the table is wrong"
    rules = pack(settings)
    for seat, hand in enumerate(hands):
        if len(hand) != settings.hand_size:
            yield f"seat {seat} holds {len(hand)} cards"
        if Counter(card_names(table.sides[seat].known)) - Counter(hand):
            yield f"seat {seat} is known to hold a card that it does not"
        deals = list(state.table.finished)[: table.rounds - (table.to_move != OVER)]
        scores = [expedition_score(d[seat], rules, s) for d in deals for s in range(settings.suits)]
        if sum(scores) != table.scores[seat]:
            yield f"seat {seat}'s score is not the sum of its expeditions"
