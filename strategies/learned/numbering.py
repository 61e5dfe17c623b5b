"""Knowing a sheet's cards by their names, though a game numbers them by their rows.

A network keeps the numbers that cards and moves had when it first met them. In a sheet with other
rows, the card kit's cards are matched to those by name, and moves by their words. Where that cannot
be done, each order of the rows is learned apart, so that no card is taken for another.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import count
from random import Random
from typing import Any
from zlib import crc32

from pydantic import BaseModel, Field

from simulator.facts import CARD_NUMBERS, MAX_TRAITS, MOVE_PLACES, Renumbering, place_of_move
from simulator.game import Game
from simulator.jit.records import as_numpy, new
from simulator.match import Match
from simulator.settings import CARDS, Row, Settings, cells_in, language_of, sheets_of, word_for
from strategies.learned.network import rules_key

_POSITIONS, _LONGEST_GAME, _LOOKS = 3_000, 500, 6  # the last is for each move
_TRAIT = 0.2  # the amount of a trait of size 1, beside 1 for the move itself
_NAME = "\0"  # stands for a card's name in a move's words

Order = dict[str, list[str]]  # the names in each sheet
Named = tuple[dict[str, int], list[str]]  # moves by their words, and the verbs among those
_surveys: dict[tuple[Game, str], Named] = {}


class RowsMoved(ValueError):
    def __init__(self) -> None:
        super().__init__(
            "the rows of the sheet have moved since it was trained, and its cards cannot be matched"
        )


class Numbering(BaseModel):
    orders: list[Order] = Field(min_length=1)
    """Those that it learned apart. The first gave the numbers."""
    cards: list[str]
    """By number. Each new card is added at the end."""
    moves: dict[str, int]
    """By their words; none if the game's cards cannot be matched."""
    verbs: list[str] = []
    """The words of those that name a card, less its name. They go by their moves' numbers, so
    rewording one changes nothing."""
    usual: dict[str, dict[str, float]] = {}
    """The numbers in each card's row when it was first met."""

    @classmethod
    def of(cls, game: Game, settings: Settings) -> "Numbering":
        order = _order(settings)
        moves, verbs = _moves_by_words(game, settings) if game.matches_cards else ({}, [])
        return cls(orders=[order], cards=order.get(CARDS, []), moves=moves, verbs=verbs)

    def including(self, settings: Settings) -> "Numbering":
        """Ready to be trained for these sheets too."""
        order = _order(settings)
        if self._can_match(order):
            usual = {row.name: _numbers(row) for row in getattr(settings, CARDS)} | self.usual
            return self.model_copy(update={"cards": self._cards_with(order), "usual": usual})
        if any(_agree(order, each) for each in self.orders):
            return self
        return self.model_copy(update={"orders": [*self.orders, order]})

    def renumbering(self, game: Game, settings: Settings) -> Renumbering:
        """Raises RowsMoved."""
        order, found = _order(settings), new(Renumbering)
        if self._can_match(order) and game.matches_cards:
            numbers = {name: number for number, name in enumerate(self._cards_with(order))}
            found.cards = len(order[CARDS])
            for row, name in enumerate(order[CARDS]):
                found.card_shifts[row] = numbers[name] - row
            is_first = order == self.orders[0]
            moves = self.moves if is_first else _moves_by_words(game, settings.as_listed())[0]
            self._add_moves(found, moves, getattr(settings, CARDS))
            return found
        for place, each in enumerate(self.orders):
            if _agree(order, each):
                found.order = place
                return found
        raise RowsMoved

    def _add_moves(self, found: Renumbering, moves: Mapping[str, int], rows: Sequence[Row]) -> None:
        about = {
            verb.replace(_NAME, row.name): (number, card)
            for number, verb in enumerate(self.verbs, 1)
            for card, row in enumerate(rows)
        }
        for words, move in sorted(moves.items(), key=lambda pair: pair[1])[: MOVE_PLACES // 2]:
            known = self.moves.get(words, crc32(words.encode()) >> 1)
            place = place_of_move(found, move)
            as_numpy(found.moves)[place] = (move + 1) % 2**31, known, *about.get(words, (0, 0))
        for card, row in enumerate(rows):
            own = ((words, _root(number) * _TRAIT) for words, number in _traits(row))
            traits, said = found.traits[card], [*self._changes(row), *own][:MAX_TRAITS]
            traits.length = len(said)
            for place, (words, amount) in enumerate(said):
                traits.keys[place], traits.amounts[place] = crc32(words.encode()) >> 1, amount

    def _changes(self, row: Row) -> Iterator[tuple[str, float]]:
        """A changed number is told loudly, or the card's name would drown it out."""
        usual = self.usual.get(row.name, {})
        for column, number in _numbers(row).items():
            if change := _root(number) - _root(usual.get(column, number)):
                way = f"{column} {'up' if change > 0 else 'down'}"
                yield from ((way, abs(change)), (f"{way} {row.name}", abs(change)))

    def _cards_with(self, order: Order) -> list[str]:
        return list(dict.fromkeys([*self.cards, *order[CARDS]]))

    def _can_match(self, order: Order) -> bool:
        others = {name: rows for name, rows in order.items() if name != CARDS}
        is_kit = bool(self.moves) and CARDS in order
        return (
            is_kit
            and _agree(others, self.orders[0])
            and len(self._cards_with(order)) <= CARD_NUMBERS
        )


def _root(number: float) -> float:
    return math.copysign(math.sqrt(min(abs(number), 100)), number)


def _numbers(row: Row) -> dict[str, float]:
    return {column: value for column, value in row if type(value) in (int, float)}


def _traits(row: Row) -> Iterator[tuple[str, float]]:
    """Each number that is not 0, each choice, and each clause of its text with its first figure."""
    for column, value in row:
        if language_of(type(row).model_fields[column]):
            label = ""
            for clause, end in re.findall(r"([^.;:]+)([.;:]?)", value.lower()):
                if end == ":":
                    label = clause
                    continue
                figure = re.search(r"\d+", clause)
                stem = re.sub(r"\d+|\ban?\b|s\b|\s", "", label + clause)
                yield f"{column} {stem}", int(figure[0][:9]) if figure else 1
        elif isinstance(value, IntEnum):
            yield f"{column} {word_for(value)}", 1
        elif not isinstance(value, str) and value:
            yield column, value


def numbering_in(network: Mapping[str, Any]) -> Numbering | None:
    """A game with no sheet has none, and nor have the networks of release 2."""
    return Numbering.model_validate(network["numbering"]) if "numbering" in network else None


def renumbering_for(game: Game, settings: Settings, network: Mapping[str, Any]) -> Renumbering:
    """Raises RowsMoved. A network that kept no names has its rows told by their cells."""
    if numbering := numbering_in(network):
        return numbering.renumbering(game, settings)
    if sheets_of(game.settings):
        then, now = _rows(network["usual_rules"]), _rows(cells_in(game.packed(settings)))
        if any(row != then.get(place) and row in then.values() for place, row in now.items()):
            raise RowsMoved
    return new(Renumbering)


def _rows(cells: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """Each row's cells, less any number of a text, which is only its place."""
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    for key, value in cells.items():
        if found := re.fullmatch(r"((\w+)\[\d+\])\.(.*)", key):
            rows[found[1]][f"{found[2]}.{found[3]}"] = value
    return {
        place: {
            column: value
            for column, value in row.items()
            if not any(other.startswith(f"{column} ") for other in row)
        }
        for place, row in rows.items()
    }


def _order(settings: Settings) -> Order:
    return {name: _names(getattr(settings, name)) for name in sheets_of(type(settings))}


def _names(rows: Sequence[Row]) -> list[str]:
    """A row that repeats another is told from it by a count."""
    seen, names = Counter[str](), []
    for row in rows:
        seen[row.name] += 1
        names.append(row.name if seen[row.name] == 1 else f"{row.name} #{seen[row.name]}")
    return names


def _agree(order: Order, other: Order) -> bool:
    """Whether each name that both have is in the same row of both."""
    return all(
        other[sheet].index(name) == row
        for sheet in order.keys() & other.keys()
        for row, name in enumerate(order[sheet])
        if name in other[sheet]
    )


def _moves_by_words(game: Game, settings: Settings) -> Named:
    """The moves that are always about the same card, or about none. It is empty if no move names
    a card. A count tells moves with the same words apart."""
    if (key := (game, rules_key(settings))) not in _surveys:
        names = [row.name for row in getattr(settings, CARDS, ())]
        families: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)  # moves by their rows
        for move, heard in sorted(_heard(game, settings, names).items()):
            if len({row for _, row in heard}) == 1:
                for words, row in heard:
                    like = next(n for n in count() if row not in families[words, n])
                    families[words, like][row] = move
        found: dict[str, int] = {}
        for (words, like), moves in families.items():
            for row, move in _with_unseen(moves, len(names)).items():
                named = words.replace(_NAME, names[row]) if row >= 0 else words
                found.setdefault(f"{named} #{like}", move)
        verbs = [f"{words} #{like}" for words, like in families if _NAME in words]
        _surveys[key] = (found, verbs) if verbs else ({}, [])
    return _surveys[key]


def _heard(game: Game, settings: Settings, names: list[str]) -> dict[int, set[tuple[str, int]]]:
    """In random games, each move's words and the row that they name first, or -1. Figures are left
    out, since an edit may change a price."""
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    a_name = re.compile(rf"(?<!\w)({longest_first})(?!\w)")
    heard: dict[int, set[tuple[str, int]]] = defaultdict(set)
    looks, lot, deals = Counter[int](), Random(0), count()
    match = None
    for _ in range(_POSITIONS if names else 0):
        if match is None or match.over or match.table.turns >= _LONGEST_GAME:
            match = Match(game, settings, 0, next(deals))
        moves = match.legal_moves()
        for move in moves:
            looks[move] += 1
            if looks[move] <= _LOOKS:
                with suppress(Exception):  # It may be written only for moves that are then made.
                    words = match.describe(move)
                    named = a_name.search(words)
                    words = re.sub(r"\d+", "", a_name.sub(_NAME, words, count=1))
                    heard[move].add((words, names.index(named[1]) if named else -1))
        if moves:
            match.apply(lot.choice(moves))
    return heard


def _with_unseen(moves: dict[int, int], rows: int) -> dict[int, int]:
    """Random players may never afford the dearest card. Its move is known if the others' numbers
    go up with their rows, one for one."""
    firsts = {move - row for row, move in moves.items()}
    if len(moves) < 2 or len(firsts) > 1:
        return moves
    return {row: min(firsts) + row for row in range(rows)}
