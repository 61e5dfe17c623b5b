"""A few games stepped from Python, to see which moves a game offers and what it calls them."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from simulator.forks.kinds import VIEW_BYTES
from simulator.game import OVER, Game, Moves, MoveWords
from simulator.jit.records import as_numpy, dtype_of, new, raw
from simulator.match import Match
from simulator.settings import Settings
from strategies.strategy import Bot, Strategy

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


class Survey:
    def __init__(self, game: Game, settings: Settings, players: Sequence[Strategy] = ()) -> None:
        """Random play comes first. The `players`, by seat, reach what only good play does."""
        self.game, self.settings, self._lot = game, settings, Random(0)
        self.positions: list[Position] = []
        self.sightings: dict[int, list[Sighting]] = defaultdict(list)
        self.stated: dict[str, MoveWords] = {}
        """Those of the sightings' words whose verb and object the game gave."""
        self._changing: set[int] = set()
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
            self.positions.append(Position(legal, made, turn, seen))
            match.apply(made)

    def _listen(self, match: Match, move: int) -> None:
        heard = self.sightings[move]
        if len(heard) < _FIRST_LOOKS or move in self._changing or self._lot.random() < _LATER_LOOKS:
            with suppress(Exception):  # It may be written only for moves that are then made.
                words = match.describe(move)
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
