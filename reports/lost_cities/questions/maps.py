"""Maps of when a card pays: by the suit's sum in hand and the stage of the deal."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.forks import (
    CHANCE,
    FEWEST_FORKS,
    MARGIN,
    TAIL,
    Forks,
    contrast,
    gain_of,
    tail_of,
)
from reports.page.parts import Cell, Column, Columns, Table
from reports.page.words import POINTS, WHOLE
from reports.statistics.estimates import Estimate, Floats, Interval, bonferroni, mean
from reports.statistics.tally import Measures, Rows
from simulator.lost_cities.forks import HANDSHAKES, STAGES, SUM_BANDS

AGAINST = ("never", "wait")
POINTS_THAT_MATTER = 2.0

_ANYWHERE = [-math.inf, math.inf]  # limits that rule nothing out

Span = tuple[int, int]


@dataclass(frozen=True)
class BreakEven:
    """The sum in hand from which a card pays. Minus infinity: with every sum that was measured;
    infinity: with none; NaN: cannot tell."""

    value: float
    low: float
    high: float
    least: int
    """The lowest sum that was measured."""

    def word(self, value: float) -> str:
        if math.isfinite(value):
            return str(math.ceil(value))
        return "none" if value > 0 else f"{self.least} or less" if self.least else "any"

    def phrase(self, of: str = "a sum of ") -> str:
        """To follow "it pays"."""
        if self.value == math.inf:
            return "not at all"
        always = self.value == -math.inf and not self.least
        return "on any hand" if always else f"from {of}{self.word(self.value)}"

    @property
    def limits(self) -> str:
        low, high = self.word(self.low), self.word(self.high)
        return f" ({low} to {high})" if low != high else ""

    @property
    def in_a_cell(self) -> str:
        return "cannot tell" if math.isnan(self.value) else self.word(self.value) + self.limits

    @property
    def interval(self) -> Interval:
        """With the lowest sum measured standing for all below it."""
        ends = (max(each, self.least) for each in (self.value, self.low, self.high))
        return Interval(*(each if math.isfinite(each) else math.nan for each in ends))  # type: ignore[arg-type]


def crossing(sums: Floats, gains: Floats) -> float:
    """Where the line through the cells last rises through zero."""
    losing = np.flatnonzero(gains <= 0)
    if not len(losing):
        return -math.inf
    last = losing[-1]
    if last == len(gains) - 1:
        return math.inf
    return float(np.interp(0, gains[last : last + 2], sums[last : last + 2]))


def telling(gain: Estimate) -> Floats:
    """By band and stage, the cells that place the break-even. The best hands are rare, so cells
    that are too close to call are left out above a last sure cell that pays."""
    (low, high), kept = gain.limits(), np.isfinite(gain.value)
    for stage in range(kept.shape[1]):
        sure = np.flatnonzero((low[:, stage] > 0) | (high[:, stage] < 0))
        if len(sure) and low[sure[-1], stage] > 0:
            kept[sure[-1] + 1 :, stage] = False
    return kept


class Maps(Forks):
    """Every estimate is by case, kind (which handshake), band and stage, the earliest first."""

    def __init__(self, answers: Answers, by_handshake: bool = True) -> None:
        rules, steps = answers.rules(), HANDSHAKES.named(answers.cases()[0].fork_settings)
        numbers = range(rules["lowest_rank"], rules["highest_rank"] + 1)
        pile = rules["suits"] * (len(numbers) + rules["handshakes"]) - 2 * rules["hand_size"]
        self.kinds: int = rules["handshakes"] if by_handshake else 1
        self.bands = _spans(0, sum(numbers[-rules["hand_size"] :]), steps["sum_step"], SUM_BANDS)
        self.stages = _spans(1, pile, steps["stage_step"], STAGES)[::-1]

        def measure(rows: Rows) -> Measures:
            kind = rows["handshake"] - 1 if by_handshake else np.zeros(len(rows), np.int32)
            band = np.minimum(rows["hand_sum"] // steps["sum_step"], len(self.bands) - 1)
            stage = len(self.stages) - 1 - (rows["cards_left"] - 1) // steps["stage_step"]
            cells = rows.by(kind, self.kinds).by(band, len(self.bands)).by(stage, len(self.stages))
            measures = {"hand_sum": cells.sums(rows["hand_sum"])}
            for arm in AGAINST:
                measures |= contrast(cells, arm, "play", arm)
                measures[f"{arm} gains"] = cells.histogram(gain_of(rows, "play", arm))
            return measures

        columns = ["hand_sum", "cards_left", *["handshake"] * by_handshake]
        super().__init__(answers, columns, measure)

    @cached_property
    def level(self) -> float:
        """At which all cells of all maps hold together."""
        return bonferroni(len(AGAINST) * int(self.contrast("never").known.sum()))

    def signs(self, arm: str) -> Floats:
        """1 where playing surely gains, -1 where it surely loses, and otherwise 0."""
        low, high = self.contrast(arm).margin.limits(self.level)
        return (low > 0) * 1 - (high < 0)

    def break_even(self, arm: str, kind: int = 0, case: int = 0) -> list[BreakEven]:
        """By stage. Its limits are where the cells' own limits cross zero."""
        gain = self.contrast(arm).margin[case, kind]
        hands = mean(self.sums["hand_sum"], self.contrast(arm).forks).value[case, kind]
        curves, found = (gain.value, *gain.limits()[::-1]), []
        for stage, cells in enumerate(telling(gain).T):
            known = np.flatnonzero(cells)
            sums = [crossing(hands[known, stage], curve[known, stage]) for curve in curves]
            least = self.bands[known[0]][0] if len(known) else 0
            value, low, high = [math.nan] * 3 if not len(known) or sums[1:] == _ANYWHERE else sums
            found.append(BreakEven(value, low, high, least))
        return found

    def cells(self, arm: str) -> Iterator[dict[str, Any]]:
        """The first case's, as rows for `summary.json`."""
        found = self.contrast(arm)
        gain, win, spread = (e[0].intervals() for e in (found.margin, found.win, found.spread))
        sure, errors = found.margin[0].intervals(self.level), found.margin[0].error.ravel()
        for at, cell in enumerate(np.ndindex(self.kinds, len(self.bands), len(self.stages))):
            gains = self.sums[f"{arm} gains"][(0, *cell)]
            yield {
                "handshake": cell[0] + 1,
                "hand_sum": self.bands[cell[1]],
                "cards_left": self.stages[cell[2]],
                "against": arm,
                "effect": gain[at].value,
                "low": gain[at].low,
                "high": gain[at].high,
                "forks": gain[at].count,
                "verdict": sure[at].verdict(POINTS_THAT_MATTER),
                "win": win[at],
                "spread": spread[at].value,
                "worst": tail_of(gains, TAIL, errors[at], spread[at].value),
            }


def _spans(first: int, last: int, step: int, most: int) -> list[Span]:
    starts = list(range(first, last + 1, step))[:most]
    return list(zip(starts, [*(start - 1 for start in starts[1:]), last], strict=True))


def span_name(span: Span, falling: bool = False) -> str:
    return "–".join(map(str, sorted(set(span), reverse=falling)))


def stages_told(maps: Maps, arm: str) -> list[str]:
    """As in "from 13 (12 to 14) with 33–23", for each stage that can be told."""
    told: list[str] = []
    of = "a sum in hand of "
    for even, stage in zip(maps.break_even(arm), maps.stages, strict=True):
        if not math.isnan(even.value):
            cards = span_name(stage, True) + ("" if told else " cards left")
            told.append(f"{even.phrase(of)}{even.limits} with {cards}")
            of = "" if of in told[-1] else of
    return told


def cell_table(cells: list[dict[str, Any]]) -> Table:
    first = ["Handshake"] if cells and "handshake" in cells[0] else []
    columns: Columns = [*first, "Sum in hand", "Cards left", "Against", MARGIN, "Verdict"]
    columns += [CHANCE, Column("Spread", POINTS), Column("Worst 5%", WHOLE.change), "Forks"]
    rows: list[list[Cell]] = [
        [
            *(cell["handshake"] for _ in first),
            *(span_name(cell["hand_sum"]), span_name(cell["cards_left"], True), cell["against"]),
            Interval(cell["effect"], cell["low"], cell["high"]),
            *(cell[key] for key in ("verdict", "win", "spread", "worst", "forks")),
        ]
        for cell in cells
        if math.isfinite(cell["effect"])
    ]
    note = (
        "Each figure is the change from playing the card now: points of margin, and percentage "
        "points of the chance to win. Spread and worst 5% include the luck of the two games "
        "taking different courses."
    )
    return Table("Every cell of the maps", columns, rows, note)


def method_of(maps: Maps, moment: str, never: str) -> str:
    gain = maps.contrast("never").margin[0]
    reach = (gain.limits()[1] - gain.value)[np.isfinite(gain.value)]
    precision = (
        f" Half of the cells are known to within {np.median(reach):.1f} points, and "
        f"{(reach <= 1).sum()} of {len(reach)} to within 1."
        if len(reach)
        else ""
    )
    return (
        f"{maps.played_by}. Games are stopped at moments when {moment}, "
        "whether or not the player means to, and played on three times with the same cards: it "
        f"plays the card now; it may not this turn; or {never}. The player knows of its ban. "
        f"{maps.mishaps()}\n\nThe margin is the player's final score less its "
        "rival's. The sum in hand adds up the suit's numbers that it holds. Common moments are "
        f"sampled thinly, so that rare ones fill too; a cell with under {FEWEST_FORKS} forks "
        f"is left blank.{precision} Intervals are 95% for each cell. Verdicts and brackets hold "
        f"for all cells together, and under {POINTS_THAT_MATTER:g} points is negligible. The "
        "break-even sum is read off a straight line between neighbouring cells, leaving out the "
        "top ones if they are too close to call and the next surely pays. A cell averages "
        "the positions that these players reach. A card that they hold back is counted on every "
        "turn, so a cell leans towards positions that they turn down; in a good one, such as with "
        "turns to spare, the card can pay although its cell does not."
    )
