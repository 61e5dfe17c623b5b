"""A card game's table and piles in words, with each card by its name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simulator.card_kit.layout import Layout
from simulator.card_kit.state import CARDS, CardTable, Pile
from simulator.cards.piles import cards_in
from simulator.game import players_of
from simulator.jit.records import dtype_of
from simulator.rows import sheets_of
from simulator.views import Row, field_rows


def card_name(settings: Any, card: int) -> str:
    rows = getattr(settings, CARDS) if CARDS in sheets_of(type(settings)) else ()
    return str(rows[card].name) if 0 <= card < len(rows) else f"card {card}"


def _listed(pile: Any, settings: Any) -> str:
    counted = Counter(card_name(settings, card) for card in cards_in(pile)).items()
    return ", ".join(name + f" ×{copies}" * (copies > 1) for name, copies in counted) or "empty"


def changed_piles(layout: Layout, before: Any, after: Any, settings: Any) -> Iterator[str]:
    """Only those that everyone sees, since a person may be playing."""
    for place in filter(lambda place: place.is_face_up, layout.places):
        pile = place.pile_in(after)
        if cards_in(pile) != ([] if before is None else cards_in(place.pile_in(before))):
            yield f"{str(place).removeprefix('table.')}: {_listed(pile, settings)}"


def table_in_words(layout: Layout, table: Any, settings: Any) -> Iterator[Row]:
    """The game's own fields, and then the length of each pile that is not face up."""
    yield from _record_in_words(layout, table, settings, dtype_of(CardTable).names or ())
    for index in layout.hidden:
        if (place := layout.places[index]).owner < players_of(settings):
            label = place.field.replace("_", " ") + f" of seat {place.owner}" * (place.owner >= 0)
            length = table.census.lengths[layout.numbers[index]]
            yield label, f"{length} card{'s' * int(length != 1)}"


def seat_in_words(layout: Layout, me: Any, settings: Any) -> Iterator[Row]:
    return _record_in_words(layout, me, settings, ["unused"])


def _record_in_words(
    layout: Layout, record: Any, settings: Any, leave_out: Sequence[str]
) -> Iterator[Row]:
    def rows(value: Any, label: str) -> Iterator[Row]:
        if value.dtype == dtype_of(Pile) and not value.shape:
            yield label, _listed(value, settings)
        elif value.shape[:1] == (layout.seats,) and not any(
            np.any(each["length"]) if each.dtype == dtype_of(Pile) else any(each.tobytes())
            for each in value[players_of(settings) :]
        ):
            for seat in range(players_of(settings)):
                yield from rows(value[seat], f"{label} of seat {seat}")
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
