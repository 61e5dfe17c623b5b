"""The table and a hand in words, for a person who plays or watches."""

from collections.abc import Iterator

from simulator.lost_cities.notation import SUITS, card_name, card_names, move_name, scoring
from simulator.lost_cities.settings import LostCities, pack
from simulator.lost_cities.state import Seat, Table, expedition_score

_COLOURS = dict(zip(SUITS, ("yellow", "blue", "white", "green", "red", "purple"), strict=True))


def describe_table(table: Table, settings: LostCities) -> Iterator[tuple[str, ...]]:
    rules, suits = pack(settings), range(settings.suits)
    sides = [table.sides[seat].expeditions for seat in range(2)]
    worth = [[expedition_score(side, rules, suit) for suit in suits] for side in sides]
    names = [card_names(side) for side in sides]
    if settings.deals > 1:
        yield "deal", f"{table.rounds} of {settings.deals}"
    yield "draw pile", f"{table.cards_left} left"
    yield "", "seat 0", "seat 1", "discards, top last"
    for suit in suits:
        pile = table.discards[suit]
        discards = " ".join(card_name(suit, pile.ranks[place]) for place in range(pile.length))
        played = (_expedition(names[seat], suit, worth[seat][suit]) for seat in range(2))
        yield _COLOURS[SUITS[suit]], *played, discards
    yield "worth now", *(str(sum(each)) for each in worth), ""
    known = [" ".join(card_names(table.sides[seat].known)) for seat in range(2)]
    if any(known):
        yield "seen to hold", *known, ""


def _expedition(played: list[str], suit: int, worth: int) -> str:
    names = [name for name in played if name[0] == SUITS[suit]]
    return f"{' '.join(names)} ({worth:+})" if names else ""


def describe_seat(me: Seat, settings: LostCities) -> Iterator[tuple[str, ...]]:
    yield "hand", " ".join(card_names(me.hand))


def announce(before: Table, after: Table, settings: LostCities, move: int) -> Iterator[str]:
    yield move_name(move)
    yield from scoring(before, after, settings)
