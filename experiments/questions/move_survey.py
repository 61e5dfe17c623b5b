"""Which moves a game offers and what each is called, from a few games stepped from Python."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from random import Random
from typing import Any

import numpy as np

from simulator.forks.kinds import VIEW_BYTES
from simulator.game import OVER, PLACE, Game, MoveWords
from simulator.hooks import Moves
from simulator.jit.records import as_numpy, dtype_of, new, raw
from simulator.match import Match
from simulator.settings import Settings, sheets_of
from strategies.strategy import Bot, Strategy

# The verb and object of a move whose game gives only its words.


GAP = "…"
_NUMBER = re.compile(r"(?<![\w.])[-+−$]?\d+(\.\d+)?(?!\w)")
_PLURAL = re.compile(rf"({GAP} \w+)s\b")
_SEAT = re.compile(r"\b(seat|player) \d+\b")
_JOINTS = "with|for|from|at|and|to|on|in|by|then|into|onto"
_CLAUSE = re.compile(rf"[,:;]| \(| (?:{_JOINTS})\b")
_LOOSE_END = re.compile(rf"( (an?|the|of|{GAP}))+$")
_PARTS = re.compile(rf"(\S+) ?((?:(?:{_JOINTS}|an?|the) )*\S*) ?(.*)")
_GIVING_UP = re.compile(
    r"\b(discard|trash|scrap|scuttle|retire|sacrifice|destroy|sink|banish|exile)(e?s)?\b",
    re.IGNORECASE,
)


def read_words(words: str, names: Sequence[str]) -> MoveWords:
    """The object is the first of these names that the words hold, or else their second word."""
    if found := _named_in(words, names):
        verb, rest = words[: found.start()].strip(), words[found.end() :]
        return MoveWords(verb or PLACE, found[0], rest)
    verb, thing, rest = _PARTS.findall(words)[0]
    return MoveWords(verb, thing, rest)


def loses_card(words: MoveWords, names: Collection[str]) -> bool:
    """As the game says, or else by the verb."""
    if words.takes is None:
        return words.object in names and bool(_GIVING_UP.search(words.verb))
    return not words.takes


def _named_in(words: str, names: Sequence[str]) -> re.Match[str] | None:
    """Only a whole name counts; the longest, where several start alike."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.search(rf"(?<!\w)(?:{either})(?!\w)", words) if names else None


def without_seats(words: str) -> str:
    return _SEAT.sub(rf"\1 {GAP}", words)


def without_numbers(words: str) -> str:
    return _PLURAL.sub(r"\1", _NUMBER.sub(GAP, words))


def shortened(words: str) -> str:
    """Up to the first clause that has a number or a gap: "buys Hex for 3" is "buys Hex"."""
    starts = [clause.start() for clause in _CLAUSE.finditer(words)]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        if start and GAP in without_numbers(words[start:end]):
            return words[:start]
    return _LOOSE_END.sub("", words)


def shortest(wordings: Collection[str], stated: Collection[str]) -> dict[str, str]:
    """Each shortened, where that still tells it from the others and the game has not stated it."""
    short = {words: words if words in stated else shortened(words) for words in wordings}
    counts = Counter(short.values())
    return {words: cut if counts[cut] == 1 else words for words, cut in short.items()}


def in_common(wordings: Iterable[str]) -> str:
    """With a gap wherever they differ."""
    counts = Counter(wordings)
    if len(counts) == 1:
        return next(iter(counts))
    split = [words.split() for words in counts]
    shared = [each[0] if len(set(each)) == 1 else GAP for each in zip(*split, strict=False)]
    if len(set(map(without_numbers, counts))) == 1:
        return " ".join(shared)
    if start := " ".join(takewhile(GAP.__ne__, shared)):
        return f"{start} {GAP}"
    likeliest = Counter(words.split()[0] for words in counts.elements()).most_common(3)
    return " or ".join(sorted(verb for verb, _ in likeliest)) + f" {GAP}"


# A few games stepped from Python, to see which moves a game offers and what it calls them.


_POSITIONS, _FEWEST_GAMES, _MOST_GAMES, _LONGEST_GAME = 4_000, 8, 400, 2_000
_FIRST_LOOKS, _LATER_LOOKS = 12, 1 / 16  # at a move whose words have not changed so far

Sighting = tuple[int, str]  # the number of a position, and a move's words there
Bytes = np.ndarray[Any, np.dtype[np.uint8]]


@dataclass(frozen=True)
class Position:
    legal: Sequence[int]
    made: int
    turn: tuple[int, int, int]
    """The game, the round and the seat."""
    view: bytes
    scores: Sequence[int]


class Survey:
    def __init__(self, game: Game, settings: Settings, players: Sequence[Strategy] = ()) -> None:
        """Random play comes first. The `players`, by seat, reach what only good play does."""
        self.game, self.settings, self._lot = game, settings, Random(0)
        self.positions: list[Position] = []
        self.sightings: dict[int, list[Sighting]] = defaultdict(list)
        self.stated: dict[str, MoveWords] = {}
        """Those of the sightings' words whose verb and object the game gave."""
        self._changing: set[int] = set()
        self._names = [row.name for n in sheets_of(game.settings) for row in getattr(settings, n)]
        self._numbered = [name for name in self._names if GAP != without_numbers(name) != name]
        self._deals = self.longest = 0
        self.lengths = self._play(())
        self.by_chance = len(self.positions)
        """So many of the first positions are from random play."""
        if players:
            rules = game.packed(settings)
            distinct = {id(each): each for each in players}
            bots = {key: Bot(each, game, rules) for key, each in distinct.items()}
            self.lengths = self._play([bots[id(each)] for each in players])

    def _play(self, bots: Sequence[Bot]) -> list[int]:
        lengths: list[int] = []
        while len(lengths) < (_MOST_GAMES if sum(lengths) < _POSITIONS else _FEWEST_GAMES):
            before, self._deals = len(self.positions), self._deals + 1
            with suppress(Exception):  # The question's own games will meet it, and explain it.
                self._play_out(Match(self.game, self.settings, 0, self._deals), bots)
            lengths.append(len(self.positions) - before)
        self.longest = max(self.longest, *lengths)
        return lengths

    def _play_out(self, match: Match, bots: Sequence[Bot]) -> None:
        """Python is slow to reach a record's fields, so each is fetched as seldom as may be."""
        table, moves = match.table, new(Moves)
        seats, listed = list(match.state.seats), as_numpy(moves.items)
        scores = as_numpy(table.scores)
        for _ in range(_LONGEST_GAME):
            if (seat := int(table["to_move"])) == OVER:
                return
            view = table, seats[seat], match.rules
            legal = listed[: match.engine.legal_moves.run(*view, moves)].tolist()
            made = bots[seat].move(view, match.rngs[seat]) if bots else self._lot.choice(legal)
            for move in legal:
                self._listen(match, move)
            seen = raw(table)[:VIEW_BYTES] + raw(seats[seat])[:VIEW_BYTES]
            turn = self._deals, int(table["rounds"]), seat
            self.positions.append(Position(legal, made, turn, seen, scores.tolist()))
            match.apply(made)

    def _listen(self, match: Match, move: int) -> None:
        heard = self.sightings[move]
        if len(heard) < _FIRST_LOOKS or move in self._changing or self._lot.random() < _LATER_LOOKS:
            with suppress(Exception):  # It may be written only for moves that are then made.
                words = match.describe(move)
                if not isinstance(words, MoveWords) and _named_in(words, self._numbered):
                    words = read_words(words, self._names)  # Or its number would be cut out.
                if isinstance(words, MoveWords):
                    self.stated[words.kind], words = words, words.kind
                heard.append((len(self.positions), " ".join(words.split())))
                if heard[-1][1] != heard[0][1]:
                    self._changing.add(move)

    @cached_property
    def views(self) -> tuple[list[int], Bytes]:
        """The places of the bytes that ever change, and each position's values there."""
        if not self.positions:
            return [], np.zeros((0, 0), np.uint8)
        joined = b"".join(each.view for each in self.positions)
        views = np.frombuffer(joined, np.uint8).reshape(len(self.positions), -1)
        columns = np.flatnonzero((views != views[0]).any(axis=0))
        of_table = min(VIEW_BYTES, dtype_of(self.game.table_type).itemsize)
        places = columns + (VIEW_BYTES - of_table) * (columns >= of_table)
        return places.tolist(), views[:, columns]


# What each move is called, where that goes by the position as well as by its number.


ANY_BYTE = -1
_FEWEST_REPEATS = 8  # of a byte's values, with the same words, before it is believed


@dataclass(frozen=True)
class MoveNames:
    words: dict[int, str]
    """By the value of the byte that tells them, or under ANY_BYTE."""
    column: int | None = None
    """Of that byte, in the survey's views."""


def move_names(
    sightings: Mapping[int, Sequence[Sighting]], views: Bytes, stated: Collection[str]
) -> dict[int, MoveNames]:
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
    columns = {move: _naming_column(views[places[move]], told[move]) for move in changing}
    for move in by_numbers - _slots({move: (stems[move][0], columns[move]) for move in by_numbers}):
        columns[move] = None
    believed = sorted({column for column in columns.values() if column is not None})
    for move in changing:
        if columns[move] is None and move not in by_numbers and believed:
            at = _naming_column(views[places[move]][:, believed], told[move], repeats=0)
            columns[move] = None if at is None else believed[at]
    found = {}
    for move, said in words.items():
        if (column := columns.get(move)) is None:
            found[move] = MoveNames({ANY_BYTE: in_common(said)})
        else:
            values = views[places[move], column].tolist()
            found[move] = MoveNames(_by_value(values, told[move], said, stated), column)
    _share_among_slots(each.words for each in found.values() if each.column is not None)
    return found


def _naming_column(views: Bytes, told: Sequence[str], repeats: int = _FEWEST_REPEATS) -> int | None:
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
