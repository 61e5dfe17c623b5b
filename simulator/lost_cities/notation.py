"""Cards and moves in writing: `Y2`, `BH`, `discard BH deck`, `play G5 B`."""

import re
from collections.abc import Iterator

from simulator.jit.records import as_numpy
from simulator.lost_cities.cards import HANDSHAKE, MAX_RANK, Cards, has_rank
from simulator.lost_cities.moves import DECK, discard, parts, play
from simulator.lost_cities.settings import LostCities, pack
from simulator.lost_cities.state import State, Table, expedition_score

SUITS = "YBWGRP"


def card_name(suit: int, rank: int) -> str:
    letter = SUITS[suit] if suit < len(SUITS) else f"(suit {suit})"
    return f"{letter}{'H' if rank == HANDSHAKE else rank}"


def card_names(cards: Cards) -> list[str]:
    """By suit, each from its handshakes up."""
    ranks, handshakes = as_numpy(cards.ranks).tolist(), as_numpy(cards.handshakes).tolist()
    return [
        card_name(suit, rank)
        for suit in range(len(SUITS))
        for rank in [HANDSHAKE] * handshakes[suit] + list(range(1, MAX_RANK + 1))
        if has_rank(ranks[suit], rank)
    ]


def whole_deck(settings: LostCities) -> list[str]:
    numbers = range(settings.lowest_rank, settings.highest_rank + 1)
    ranks = [HANDSHAKE] * settings.handshakes + list(numbers)
    return [card_name(suit, rank) for suit in range(settings.suits) for rank in ranks]


def read_card(text: str) -> tuple[int, int]:
    """A card's suit and rank."""
    found = re.fullmatch(rf"([{SUITS}])(H|1[0-5]|[1-9])", text.strip().upper())
    if not found:
        raise ValueError(f"{text!r} is not a card; write a suit and a number or H, as in Y2 or BH")
    return SUITS.index(found[1]), HANDSHAKE if found[2] == "H" else int(found[2])


def move_name(move: int) -> str:
    if not 0 <= move < 1 << 25:
        return f"move number {move}"
    discards, suit, rank, source = parts(move)
    place = "deck" if source == DECK else SUITS[source] if source < len(SUITS) else f"pile {source}"
    return f"{'discard' if discards else 'play'} {card_name(suit, rank)} {place}"


def read_move(text: str) -> int:
    found = re.fullmatch(rf"(PLAY|DISCARD)\s+(\S+)\s+(DECK|[{SUITS}])", text.strip().upper())
    if not found:
        raise ValueError(f"{text!r} is not a move; write it as in 'discard BH deck' or 'play G5 B'")
    source = DECK if found[3] == "DECK" else SUITS.index(found[3])
    return (play if found[1] == "PLAY" else discard)(*read_card(found[2]), source)


def describe_move(state: State, settings: LostCities, move: int) -> str:
    return move_name(move)


def narrate(before: State | None, after: State, settings: LostCities) -> Iterator[str]:
    """The hands at each deal, each card drawn, and the scoring."""
    if before is not None and _ends_deal(before.table, after.table):
        yield from (f"    {line}" for line in scoring(before.table, after.table, settings))
    elif before is not None:
        seat = before.table.to_move
        hand = " ".join(card_names(after.seats[seat].hand))
        yield f"    holds {hand}; {after.table.cards_left} cards left"
    if before is None or before.table.rounds < after.table.rounds:
        yield f"deal {after.table.rounds}"
        for seat in range(2):
            yield f"    seat {seat} holds {' '.join(card_names(after.seats[seat].hand))}"


def _ends_deal(before: Table, after: Table) -> bool:
    return after.to_move < 0 or before.rounds < after.rounds


def scoring(before: Table, after: Table, settings: LostCities) -> Iterator[str]:
    """Each expedition's score, if the move between these two tables ended a deal."""
    for seat in range(2 if _ends_deal(before, after) else 0):
        cards = after.finished[before.rounds - 1][seat]
        for suit in range(settings.suits):
            if played := [name for name in card_names(cards) if name[0] == SUITS[suit]]:
                score = expedition_score(cards, pack(settings), suit)
                yield f"seat {seat} scores {score} for {' '.join(played)}"
