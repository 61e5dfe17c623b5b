"""Replaying a written-down game under the standard rules."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from experiments.files.errors import BadInput
from experiments.lost_cities.referee_input import cards_in, texts_in
from reports.page.words import counted
from simulator.jit.primitives import highest_bit
from simulator.lost_cities import GAME
from simulator.lost_cities.notation import (
    card_name,
    card_names,
    read_move,
    whole_deck,
)
from simulator.lost_cities.rules import deal, parts
from simulator.lost_cities.state import HANDSHAKE, SUITS, LostCities, card_of, has_rank, mine
from simulator.match import Match


def referee(written: Mapping[str, Any]) -> dict[str, list[int]]:
    """The scores, and how many legal moves each turn had."""
    match, legal = _dealt(written), []
    moves = texts_in(written, "moves", '["play Y2 deck", "discard BH Y"]')
    for turn, text in enumerate(moves, 1):
        try:
            legal.append(_make_move(match, text))
        except ValueError as error:
            raise BadInput(f"turn {turn}: {error}") from None
    if not match.over:
        raise BadInput(
            f"turn {len(moves) + 1}: the move is missing; a deal ends when the draw pile is empty, "
            f"and it still has {counted(match.table.cards_left, 'card')}"
        )
    return {"scores": match.scores, "legal": legal}


def _dealt(written: Mapping[str, Any]) -> Match:
    settings = LostCities()
    deck = cards_in(written, "deck", settings)
    _check_whole([card_name(*card) for card in deck], whole_deck(settings))
    match = Match(GAME, settings)
    for place, card in enumerate(reversed(deck)):
        match.state.deck[place] = card_of(*card)
    match.table.cards_left = len(deck)
    deal(match.state, match.rules)
    return match


def _check_whole(deck: list[str], whole: list[str]) -> None:
    missing, surplus = Counter(whole) - Counter(deck), Counter(deck) - Counter(whole)
    faults = [
        f"{words} {' '.join(list(cards.elements())[:10])}{' ...' * (cards.total() > 10)}"
        for words, cards in (("lacks", missing), ("has too many of", surplus))
        if cards
    ]
    if faults:
        raise BadInput(
            f'"deck" must hold each of the {len(whole)} cards once; it {" and ".join(faults)}'
        )


def _make_move(match: Match, text: str) -> int:
    """Returns how many legal moves there were."""
    move, legal = read_move(text), match.legal_moves()
    if move not in legal:
        raise ValueError(f"{text!r} is illegal: {_broken_rule(match, move)}")
    match.apply(move)
    return len(legal)


def _broken_rule(match: Match, move: int) -> str:
    if match.over and match.table.stalled:
        return f"the deal is over, as it is stopped and scored after {match.rules.max_turns} turns"
    if match.over:
        return "the deal is over, as it ends the moment the last card of the draw pile is drawn"
    table, me, rules = match.view
    discards, suit, rank, source = parts(move)
    if not has_rank(me.hand.ranks[suit], rank):
        hand = " ".join(card_names(me.hand))
        return f"a card must come from the hand, and seat {table.to_move} holds {hand}"
    top = highest_bit(mine(table).ranks[suit])
    if not discards and rank < top:
        rule = "handshakes go before any number" if rank == HANDSHAKE else "numbers must rise"
        return f"{rule}, and that expedition already has {card_name(suit, top)}"
    if discards and source == suit:
        return "a player may not draw the card just discarded"
    if source >= rules.suits:
        return f"this game has no {SUITS[source]} suit to draw from"
    return f"the {SUITS[source]} discard pile is empty, so there is nothing to draw"
