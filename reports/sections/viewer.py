"""Stepping through a notable game in the page: its curve of chances and its turning point."""

import base64
import gzip
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reports.manifest import Playthrough
from reports.page.charts import COLOURS
from reports.page.parts import Chapter, Section
from reports.page.words import PERCENT
from reports.sections.about import WORTH_A_LOOK
from reports.statistics.estimates import Floats
from simulator.game import player_name

_DASHES = ("none", "7 4", "2 4", "10 4 2 4", "14 4", "4 7")
# The largest of a hundred swings that are only noise seldom passes this many standard errors.
_BEYOND_NOISE = 3.3
_METHOD = """\
The chance to win is an estimate. At the start of a turn, all that the player to move cannot see \
is dealt afresh, and the same players finish the game many times; a search is replaced by the \
quick player that it builds on. The curve averages the latest such estimates, one for each player, \
since each player knows only their own cards. It is the chance with these players, not with \
perfect ones, and in a long game some turns are skipped. The last point is the result.

The turning point is the curve's largest step towards that result. Luck may have caused it as well \
as a move, and the last move counts only if it upset the favourite.

The moves weighed are the player's own shortlist, in its own order. A player with no shortlist \
shows the other legal moves, if they are few. You see every hand here; the players did not."""


def notable_games(chapter: Chapter) -> list[tuple[int, int]]:
    """The point and id of each, once."""
    games = (game for each in chapter.sections if each.title == WORTH_A_LOOK for game in each.games)
    return list(dict.fromkeys((game.point, game.game_id) for game in games))


def with_viewers(chapter: Chapter, playthroughs: Sequence[Playthrough]) -> Chapter:
    """A notable game that is written out gets a viewer, which takes over its command."""
    sections = [
        _watchable(each, playthroughs) if each.title == WORTH_A_LOOK else each
        for each in chapter.sections
    ]
    return replace(chapter, sections=sections)


def _watchable(section: Section, playthroughs: Sequence[Playthrough]) -> Section:
    written = {(each.point, each.game_id): each for each in playthroughs}
    viewers: dict[tuple[int, int], Viewer] = {}
    commands = []
    for game, (why, command) in zip(section.games, section.commands, strict=True):
        if (key := (game.point, game.game_id)) in written:
            title = f"{viewers[key].title} {why}" if key in viewers else why
            viewers[key] = Viewer(title, command, written[key])
        else:
            commands.append((why, command))
    method = _METHOD if viewers else ""
    return replace(section, viewer=list(viewers.values()), commands=commands, method=method)


@dataclass(frozen=True)
class Viewer:
    """What `watch.html` shows of one game."""

    title: str
    command: str
    game: Playthrough

    @property
    def moves(self) -> int:
        return len(self.game.steps) - 1

    @cached_property
    def steps(self) -> list[int]:
        """Those at which the curve has a point."""
        return [*sorted(self.game.chances), self.moves] if self.game.chances else []

    @cached_property
    def curve(self) -> Floats:
        """By point and seat. One seat's view alone would zigzag with the turns."""
        views, seats = [self.game.chances[step] for step in self.steps[:-1]], len(self.game.wins)
        means = [np.mean(views[max(0, n + 1 - seats) : n + 1], axis=0) for n in range(len(views))]
        return np.array([*means, self.game.wins] if views else [])

    @cached_property
    def turning_point(self) -> int | None:
        """The point that ends the curve's largest step towards the result."""
        if not self.steps:
            return None
        distances = np.abs(self.curve - self.game.wins).max(axis=1)
        gains, seats = -np.diff(distances), len(self.game.wins)
        gains[: seats - 1] = 0  # So far, the curve has only been taking in each seat's view.
        if not self._is_upset:
            gains[-1] = 0
        return int(gains.argmax()) + 1 if gains.max() > 0 else None

    @property
    def _is_upset(self) -> bool:
        """Whether the result was not the likeliest one before the last step."""
        last, wins = self.curve[-2], np.array(self.game.wins)
        if np.ptp(wins) == 0:  # All won or lost together.
            return bool(np.abs(last - wins).max() > 0.5)
        return bool(last[wins > 0].max() < last.max())

    @property
    def turning_step(self) -> int | None:
        return None if self.turning_point is None else self.steps[self.turning_point]

    @property
    def story(self) -> str:
        wins, result, point = self.game.wins, self.game.result, self.turning_point
        if not self.steps:
            return f"{result} These players are too slow for their chances to be estimated here."
        if point is None:
            return f"{result} The game has no turning point."
        first, last = self.steps[point - 1] + 1, self.steps[point]
        moves = f"move {last}" if first == last else f"moves {first} to {last}"
        change = self.curve[point] - self.curve[point - 1]
        seat = max(range(len(wins)), key=lambda seat: (wins[seat], abs(change[seat])))
        before, after = map(PERCENT.number, self.curve[point - 1 : point + 1, seat])
        noise = _BEYOND_NOISE * math.sqrt(0.5 / self.game.playouts) / len(wins)
        doubt = (
            " So small a swing may be only the estimate's noise."
            if last < self.moves and bool(abs(change[seat]) < noise)
            else ""
        )
        return (
            f"{result} The turning point is {moves}, where {player_name(seat)}’s chance goes "
            f"from {before} to {after}.{doubt}"
        )

    @property
    def precision(self) -> str:
        error = 100 / math.sqrt(self.game.playouts)
        return (
            f"Estimated from {self.game.playouts:,} games played on from each turn: "
            f"give or take up to {error:.0f} percentage points."
        )

    @property
    def seats(self) -> list[dict[str, str]]:
        """Each one's name, and its line on a chart 100 units square."""

        def line(seat: int) -> str:
            points = zip(self.steps, self.curve, strict=True)
            return " ".join(f"{self.across(n)},{100 - 100 * y[seat]:.1f}" for n, y in points)

        return [
            {
                "name": f"{player_name(seat).capitalize()} (seat {seat}, {name})",
                "colour": COLOURS[seat],
                "dashes": _DASHES[seat],
                "line": line(seat),
            }
            for seat, name in enumerate(self.game.players)
        ]

    @property
    def has_rounds(self) -> bool:
        """A table's first row is its round, if it has any, and else the scores."""
        first, last = (self.game.steps[end].table[0] for end in (0, -1))
        return first[0] != "scores" and first != last

    def across(self, step: int) -> str:
        return f"{100 * step / self.moves:.2f}"

    @property
    def packed(self) -> str:
        """For `watch.js`. Most of a table repeats from move to move, so it shrinks twentyfold."""
        chances = [list(map(PERCENT.number, each)) for each in self.curve]
        curve = list(zip(self.steps, chances, strict=True))
        steps = self.game.model_dump(include={"steps"})["steps"]
        text = json.dumps({"steps": steps, "curve": curve}, separators=(",", ":"))
        return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
