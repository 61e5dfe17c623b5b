"""What each move is called, where that goes by the position as well as by its number."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.plugin.questions.moves.survey import Bytes, Sighting
from experiments.plugin.questions.moves.wording import (
    in_common,
    shortest,
    without_numbers,
    without_seats,
)

ANY_BYTE = -1
_FEWEST_REPEATS = 8  # of a byte's values, with the same words, before it is believed


@dataclass(frozen=True)
class Telling:
    words: dict[int, str]
    """By the value of the byte that tells them, or under ANY_BYTE."""
    column: int | None = None
    """Of that byte, in the survey's views."""


def tellings(
    sightings: Mapping[int, Sequence[Sighting]], views: Bytes, stated: Collection[str]
) -> dict[int, Telling]:
    """By move. Words that differ only in their numbers are one kind, unless the move is a slot.
    Those that the game has `stated` are taken as they are."""

    def cut(text: str, by: Callable[[str], str]) -> str:
        return text if text in stated else by(text)

    places = {move: [place for place, _ in seen] for move, seen in sightings.items()}
    words = {
        move: [cut(text, without_seats) or f"move {move}" for _, text in seen] or [f"move {move}"]
        for move, seen in sightings.items()
    }
    changing = [move for move in words if len(set(words[move])) > 1]
    stems = {move: [cut(text, without_numbers) for text in words[move]] for move in changing}
    by_numbers = {move for move in changing if len(set(stems[move])) == 1}
    told = {move: words[move] if move in by_numbers else stems[move] for move in changing}
    columns = {move: _telling_column(views[places[move]], told[move]) for move in changing}
    for move in by_numbers - _slots({move: (stems[move][0], columns[move]) for move in by_numbers}):
        columns[move] = None
    believed = sorted({column for column in columns.values() if column is not None})
    for move in changing:
        if columns[move] is None and move not in by_numbers and believed:
            at = _telling_column(views[places[move]][:, believed], told[move], repeats=0)
            columns[move] = None if at is None else believed[at]
    found = {}
    for move, said in words.items():
        if (column := columns.get(move)) is None:
            found[move] = Telling({ANY_BYTE: in_common(said)})
        else:
            values = views[places[move], column].tolist()
            found[move] = Telling(_by_value(values, told[move], said, stated), column)
    _share_among_slots(each.words for each in found.values() if each.column is not None)
    return found


def _telling_column(
    views: Bytes, told: Sequence[str], repeats: int = _FEWEST_REPEATS
) -> int | None:
    """The byte with the fewest values, of those whose value always goes with the same words."""
    codes = np.unique(told, return_inverse=True)[1]
    pairs = np.sort(views.astype(np.int32) << 16 | codes[:, None].astype(np.int32), axis=0)
    values = 1 + np.count_nonzero(np.diff(pairs >> 16, axis=0), axis=0)
    agree = values == 1 + np.count_nonzero(np.diff(pairs, axis=0), axis=0)
    # Words that are rare would agree with almost any byte, so only the others' repeats count.
    enough = len(told) >= values + repeats + (np.bincount(codes).max() if repeats else 0) // 2
    columns = np.flatnonzero(agree & enough)
    return int(columns[values[columns].argmin()]) if len(columns) else None


def _slots(moves: Mapping[int, tuple[str, int | None]]) -> set[int]:
    """Of moves with a stem and a column: those that read alike, each from a byte of its own."""
    known = {move: each for move, each in moves.items() if each[1] is not None}
    pairs, stems = Counter(known.values()), Counter(stem for stem, _ in known.values())
    return {move for move, each in known.items() if pairs[each] == 1 and stems[each[0]] > 1}


def _by_value(
    values: Sequence[int], told: Sequence[str], words: Sequence[str], stated: Collection[str]
) -> dict[int, str]:
    said = defaultdict(list)
    for stem, text in zip(told, words, strict=True):
        said[stem].append(text)
    common = {stem: in_common(each) for stem, each in said.items()}
    short = shortest(set(common.values()), stated)
    return {value: short[common[stem]] for value, stem in zip(values, told, strict=True)}


def _share_among_slots(slots: Iterable[dict[int, str]]) -> None:
    """A card that was seen in one slot is known in all that call their cards alike."""
    groups: list[tuple[dict[int, str], list[dict[int, str]]]] = []
    for slot in sorted(slots, key=len, reverse=True):
        for pooled, members in groups:
            shared = pooled.keys() & slot.keys()
            if len(shared) > 1 and all(pooled[value] == slot[value] for value in shared):
                pooled |= slot
                members.append(slot)
                break
        else:
            groups.append((dict(slot), [slot]))
    for pooled, members in groups:
        for slot in members:
            slot.update(pooled)
