"""Lost Cities in notation (`BH`, `play G5 B`) and in words, and the audit."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from simulator.game import OVER, MoveWords, player_name
from simulator.jit.records import as_numpy
from simulator.lost_cities.rules import DECK, discard, parts, play
from simulator.lost_cities.state import (
    HANDSHAKE,
    MAX_RANK,
    SUITS,
    Cards,
    LostCities,
    Seat,
    State,
    Table,
    expedition_score,
    has_rank,
    pack,
    suit_and_rank,
)

_COLOURS = dict(zip(SUITS, ("yellow", "blue", "white", "green", "red", "purple"), strict=True))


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


def _rank_words(name: str) -> str:
    return "handshake" if name[1:] == "H" else name[1:]


def _card_words(name: str) -> str:
    return f"the {_COLOURS[name[0]]} {_rank_words(name)}"


def _of_suit(names: Iterable[str], suit: int) -> str:
    return ", ".join(_rank_words(name) for name in names if name[0] == SUITS[suit])


def _by_colour(cards: Cards) -> str:
    held = ((_COLOURS[each], _of_suit(card_names(cards), n)) for n, each in enumerate(SUITS))
    return "; ".join(f"{colour} {ranks}" for colour, ranks in held if ranks)


def _move_words(table: Table, move: int) -> str:
    discards, suit, rank, source = parts(move)
    if not (0 <= move < 1 << 25 and suit < len(SUITS) and (source == DECK or source < len(SUITS))):
        return move_name(move)
    drawn = "from the draw pile"
    if source != DECK:
        pile, colour = table.discards[source], _COLOURS[SUITS[source]]
        drawn = f"from the empty {colour} discards"
        if pile.length:
            top = card_name(source, pile.ranks[pile.length - 1])
            drawn = f"{_card_words(top)} from the discards"
    verb = "discards" if discards else "plays"
    return MoveWords(verb, _card_words(card_name(suit, rank)), f"and draws {drawn}")


def describe_move(state: State, settings: LostCities, move: int) -> str:
    return _move_words(state.table, move)


def narrate(before: State | None, after: State, settings: LostCities) -> Iterator[str]:
    """Each card that comes from the draw pile, and the scoring."""
    if before is None:
        return
    left = before.table.cards_left
    if _ends_deal(before.table, after.table):
        yield from (f"    {line}" for line in scoring(before.table, after.table, settings))
    elif after.table.cards_left < left:
        drawn = _card_words(card_name(*suit_and_rank(before.deck[left - 1])))
        yield f"    the card drawn is {drawn}, which leaves {left - 1}"


def _ends_deal(before: Table, after: Table) -> bool:
    return after.to_move < 0 or before.rounds < after.rounds


def scoring(before: Table, after: Table, settings: LostCities) -> Iterator[str]:
    """Each expedition's score, if the move between these two tables ended a deal."""
    if not _ends_deal(before, after):
        return
    for seat in range(2):
        cards = after.finished[before.rounds - 1][seat]
        for suit in range(settings.suits):
            if played := _of_suit(card_names(cards), suit):
                score = expedition_score(cards, pack(settings), suit)
                yield f"{player_name(seat)} scores {score} for {_COLOURS[SUITS[suit]]} {played}"


def describe_table(table: Table, settings: LostCities) -> Iterator[tuple[str, ...]]:
    rules, suits = pack(settings), range(settings.suits)
    sides = [table.sides[seat].expeditions for seat in range(2)]
    worth = [[expedition_score(side, rules, suit) for suit in suits] for side in sides]
    names = [card_names(side) for side in sides]
    if settings.deals > 1:
        yield "deal", f"{table.rounds} of {settings.deals}"
    yield "draw pile", f"{table.cards_left} left"
    yield "", player_name(0), player_name(1), "discards, top last"
    for suit in suits:
        pile = table.discards[suit]
        discards = _of_suit((card_name(suit, pile.ranks[n]) for n in range(pile.length)), suit)
        played = (_expedition(names[seat], suit, worth[seat][suit]) for seat in range(2))
        yield _COLOURS[SUITS[suit]], *played, discards
    yield "worth now", *(str(sum(each)) for each in worth), ""
    known = [_by_colour(table.sides[seat].known) for seat in range(2)]
    if any(known):
        yield "seen to hold", *known, ""


def _expedition(played: list[str], suit: int, worth: int) -> str:
    ranks = _of_suit(played, suit)
    return f"{ranks} ({worth:+})" if ranks else ""


def describe_seat(me: Seat, settings: LostCities) -> Iterator[tuple[str, ...]]:
    yield "hand", _by_colour(me.hand)


def announce(before: Table, after: Table, settings: LostCities, move: int) -> Iterator[str]:
    yield _move_words(before, move)
    yield from scoring(before, after, settings)


def audit(state: State, settings: LostCities) -> Iterator[str]:
    """Yields each invariant that the last move broke."""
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
        deals = list(table.finished)[: table.rounds if table.to_move == OVER else table.rounds - 1]
        scores = [expedition_score(d[seat], rules, s) for d in deals for s in range(settings.suits)]
        if sum(scores) != table.scores[seat]:
            yield f"seat {seat}'s score is not the sum of its expeditions"
