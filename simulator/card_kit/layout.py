"""Where a game's state holds its piles, who sees each, and how they read in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import getitem
from typing import Any

import numpy as np

from simulator.card_kit.piles import FACE_UP, CardTable, Pile
from simulator.cards.piles import cards_in
from simulator.cards.steps import NOBODY
from simulator.game import player_name, players_of
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.records import Record, dtype_of
from simulator.settings import CARDS, sheets_of
from simulator.views import Row, field_rows

# Where a game's state holds its piles, and so who sees each.


Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Place:
    path: Path
    """The fields and indexes that lead from the state to a pile."""
    owner: int
    """Its index in an array that is as long as `seats`, or NOBODY."""

    @property
    def field(self) -> str:
        return next(step for step in reversed(self.path) if isinstance(step, str))

    @property
    def is_face_up(self) -> bool:
        return self.path[0] == "table"

    @property
    def is_held(self) -> bool:
        """Whether its owner alone sees it."""
        return self.path[0] == "seats"

    def __str__(self) -> str:
        steps = (f".{step}" if isinstance(step, str) else f"[{step}]" for step in self.path)
        return "".join(steps)[1:]

    def pile_in(self, state: Any) -> Any:
        return reduce(getitem, self.path, state)


class Layout:
    """Kernels find a pile by its index in `places`."""

    def __init__(self, state: type[Record]) -> None:
        self._state = dtype_of(state)
        self.seats: int = self._state["seats"].shape[0]
        self.places = [
            Place(path, self._owner(path)) for path, is_pile in fields_in(self._state) if is_pile
        ]
        self.hidden = [index for index, place in enumerate(self.places) if not place.is_face_up]

    def _owner(self, path: Path) -> int:
        layout = self._state
        for step in path:
            if isinstance(step, int) and layout.shape == (self.seats,):
                return step
            layout = layout[step] if isinstance(step, str) else _element(layout)
        return NOBODY

    @cached_property
    def numbers(self) -> np.ndarray[Any, Any]:
        """Each `Pile.number`."""
        numbers = np.full(len(self.places), FACE_UP)
        numbers[self.hidden] = range(1, len(self.hidden) + 1)
        return numbers

    @cached_property
    def holders(self) -> np.ndarray[Any, Any]:
        """The one seat that sees each, or NOBODY."""
        return np.array([place.owner if place.is_held else NOBODY for place in self.places])

    @cached_property
    def pile_at(self) -> Kernel:
        """(state, index)"""
        return _finder(self._state)

    @cached_property
    def seen_pile(self) -> Kernel:
        """(table, me, index), for a pile of the table or of that seat."""
        parts = [place.path[0] for place in self.places]
        on_table, in_seat = parts.count("table"), parts.count("seats") // self.seats
        first = {part: parts.index(part) for part in parts}
        table_start, seats_start = first.get("table", 0), first.get("seats", 0)
        table_pile = _finder(self._state["table"]) if on_table else _itself
        seat_pile = _finder(self._state["seats"].base) if in_seat else _itself

        @kernel
        def from_table(table: Any, me: Any, index: int) -> Any:
            return table_pile(table, index - table_start)

        @kernel
        def from_seat(table: Any, me: Any, index: int) -> Any:
            return seat_pile(me, (index - seats_start) % in_seat)

        @kernel
        def from_either(table: Any, me: Any, index: int) -> Any:
            if table_start <= index < table_start + on_table:
                return from_table(table, me, index)
            return from_seat(table, me, index)

        return from_either if on_table and in_seat else from_table if on_table else from_seat


def fields_in(layout: np.dtype[Any], path: Path = ()) -> Iterator[tuple[Path, bool]]:
    """The path to each pile, and to each number or array of numbers; and whether it is a pile."""
    if layout == dtype_of(Pile) or not layout.base.names:
        yield path, bool(layout.names)
    elif layout.shape:
        for index in range(layout.shape[0]):
            yield from fields_in(_element(layout), (*path, index))
    else:
        for name in layout.names or ():
            yield from fields_in(layout[name], (*path, name))


def _element(layout: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype((layout.base, layout.shape[1:]))


def _piles_in(layout: np.dtype[Any]) -> int:
    return sum(is_pile for _, is_pile in fields_in(layout))


def _finder(layout: np.dtype[Any], skipped: int = 0) -> Kernel:
    """(record or array, index): compiled code cannot look a field up, so each gets a test."""
    if layout == dtype_of(Pile):
        return _itself
    if layout.shape:
        inner, each = _finder(_element(layout)), _piles_in(_element(layout))

        @kernel
        def in_array(records: Any, index: int) -> Any:
            return inner(records[index // each], index % each)

        return in_array
    name, *later = [name for name in layout.names or () if _piles_in(layout[name])][skipped:]
    first, size = _finder(layout[name]), _piles_in(layout[name])
    others = _finder(layout, skipped + 1) if later else first

    @kernel
    def in_last_field(record: Any, index: int) -> Any:
        return first(record[name], index)

    @kernel
    def in_fields(record: Any, index: int) -> Any:
        return first(record[name], index) if index < size else others(record, index - size)

    return in_fields if later else in_last_field


@kernel
def _itself(pile: Pile, index: int) -> Pile:
    return pile


# A card game's table and piles in words, with each card by its name.


def card_name(settings: Any, card: int) -> str:
    rows = getattr(settings, CARDS) if CARDS in sheets_of(type(settings)) else ()
    return str(rows[card].name) if 0 <= card < len(rows) else f"card {card}"


def names_in(settings: Any, *piles: Any) -> str:
    counted = Counter(
        card_name(settings, card) for pile in piles for card in cards_in(pile)
    ).items()
    return (
        ", ".join(name + (f" ×{copies}" if copies > 1 else "") for name, copies in counted)
        or "empty"
    )


def changed_piles(layout: Layout, before: Any, after: Any, settings: Any) -> Iterator[str]:
    """Only those that everyone sees, since a person may be playing."""
    for place in filter(lambda place: place.is_face_up, layout.places):
        pile = place.pile_in(after)
        if cards_in(pile) != ([] if before is None else cards_in(place.pile_in(before))):
            name = str(place).removeprefix("table.")
            if place.owner != NOBODY:
                name = name.replace(f"[{place.owner}]", "", 1) + f" of {player_name(place.owner)}"
            yield f"{name}: {names_in(settings, pile)}"


def table_in_words(layout: Layout, table: Any, settings: Any) -> Iterator[Row]:
    """The game's own fields, and then the length of each pile that is not face up."""
    yield from _record_in_words(layout, table, settings, dtype_of(CardTable).names or ())
    for index in layout.hidden:
        if (place := layout.places[index]).owner < players_of(settings):
            label = place.field.replace("_", " ") + (
                f" of {player_name(place.owner)}" if place.owner >= 0 else ""
            )
            length = table.census.lengths[layout.numbers[index]]
            yield label, f"{length} card{'s' * int(length != 1)}"


def seat_in_words(layout: Layout, me: Any, settings: Any) -> Iterator[Row]:
    return _record_in_words(layout, me, settings, ["unused"])


def _record_in_words(
    layout: Layout, record: Any, settings: Any, leave_out: Sequence[str]
) -> Iterator[Row]:
    def rows(value: Any, label: str) -> Iterator[Row]:
        if value.dtype == dtype_of(Pile) and not value.shape:
            yield label, names_in(settings, value)
        elif value.shape[:1] == (layout.seats,) and not any(
            np.any(each["length"]) if each.dtype == dtype_of(Pile) else any(each.tobytes())
            for each in value[players_of(settings) :]
        ):
            for seat in range(players_of(settings)):
                yield from rows(value[seat], f"{label} of {player_name(seat)}")
        elif value.dtype.names and value.shape:
            for place, each in enumerate(value):
                yield from rows(each, f"{label} {place}")
        elif value.dtype.names:
            for name in value.dtype.names:
                yield from rows(value[name], f"{label} {name.replace('_', ' ')}")
        else:
            yield from field_rows(value, label)

    for name in (name for name in record.dtype.names if name not in leave_out):
        yield from rows(record[name], name.replace("_", " "))
