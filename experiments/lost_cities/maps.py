"""Maps of what playing a card now gains: by the suit's sum in hand, and by the time left."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from experiments.cases import Case
from experiments.questions.question import Context
from reports.analysis.answers import Answers
from reports.analysis.forks import (
    CHANCE,
    FEWEST_FORKS,
    MARGIN,
    TAIL,
    Contrast,
    Forks,
    gain_of,
    tail_of,
)
from reports.manifest import GAMES
from reports.page.parts import Cell, Column, Columns, Table
from reports.page.words import POINTS, WHOLE
from reports.statistics.estimates import Estimate, Floats, Interval, bonferroni, mean, spread
from reports.statistics.tally import Measure, Measures, Rows
from simulator.lost_cities import forks
from simulator.lost_cities.forks import HANDSHAKES
from simulator.lost_cities.state import LostCities

AGAINST = ("never", "wait")
POINTS_THAT_MATTER = 2.0
MOST_RESERVE = 8  # spare turns that a rule may ask for, whatever the sum
MOST_BANDS = 11  # that fit across a chart
_HINT = 0.68  # the level at which an edge that goes the other way is enough to withhold advice

Span = tuple[int, int]


class Advice(StrEnum):
    PLAY = "play"
    HOLD = "do not play"
    EITHER = "either"
    UNSURE = "too close to call"
    MIXED = "it depends"

    @classmethod
    def of(cls, gain: Interval, an_edge_loses: bool, an_edge_gains: bool) -> "Advice":
        if gain.verdict(POINTS_THAT_MATTER) == "negligible":
            return cls.EITHER
        if gain.low > 0:
            return cls.MIXED if an_edge_loses else cls.PLAY
        if gain.high < 0:
            return cls.MIXED if an_edge_gains else cls.HOLD
        return cls.UNSURE


@dataclass(frozen=True)
class Axis:
    """Rising bands of whole numbers. The first and the last also take all beyond them."""

    key: str
    title: str
    spans: Sequence[Span]

    @classmethod
    def of(cls, key: str, title: str, starts: Iterable[int], last: int) -> "Axis":
        starts = sorted({start for start in starts if start <= last})
        ends = [*(start - 1 for start in starts[1:]), last]
        return cls(key, title, list(zip(starts, ends, strict=True)))

    def __len__(self) -> int:
        return len(self.spans)

    def places(self, values: Floats) -> Floats:
        return np.searchsorted([start for start, _ in self.spans[1:]], values, "right")

    def at_edges(self, values: Floats) -> list[Floats]:
        """Which values are the first of their band, and which the last."""
        return [np.isin(values, ends) for ends in zip(*self.spans, strict=True)]


@dataclass(frozen=True)
class Map:
    """Playing now, less another arm. Every estimate is by case, kind, sum and time."""

    sums: Axis
    time: Axis
    against: str
    measures: dict[str, Any]

    @staticmethod
    def measure(cells: Rows, against: str, name: str, edges: Sequence[Floats]) -> Measures:
        """A fork counts for all the moments that it stands for."""
        gain, weight = gain_of(cells, "play", against), cells["one_in"] * 1.0
        at_edges = {
            f"{name} {what} at edge {place}": cells.where(edge).sums(values)
            for place, edge in enumerate(edges)
            for what, values in (("weight", weight), ("margin", weight * gain))
        }
        return at_edges | {
            f"{name} forks": cells.sums(),
            f"{name} weight": cells.sums(weight),
            f"{name} margin": cells.sums(weight * gain),
            f"{name} squares": cells.sums(weight * gain * gain),
            f"{name} win": cells.sums(weight * (cells["win_play"] - cells[f"win_{against}"])),
            f"{name} gains": cells.histogram(gain, weight),
        }

    def _sums(self, name: str) -> Any:
        return self.measures[f"{self.time.key} {self.against} {name}"]

    @cached_property
    def known(self) -> Floats:
        return Contrast(self.measures, f"{self.time.key} {self.against}").known

    @cached_property
    def gain(self) -> Estimate:
        return mean(self._sums("margin"), self._sums("weight")).where(self.known)

    @cached_property
    def level(self) -> float:
        """At which all of a case's cells hold together."""
        return bonferroni(int(self.known[0].sum()))

    @cached_property
    def signs(self) -> Floats:
        """1 where playing surely gains, -1 where it surely loses, and otherwise 0."""
        low, high = self.gain.limits(self.level)
        return (low > 0) * 1 - (high < 0)

    @cached_property
    def advice(self) -> Floats:
        """The first case's."""
        margins, weights = (
            np.array([self._sums(f"{what} at edge {place}")[0] for place in range(4)])
            for what in ("margin", "weight")
        )
        low, high = mean(margins, weights).limits(_HINT)
        loses, gains = (high < 0).any(axis=0).ravel(), (low > 0).any(axis=0).ravel()
        words = list(
            map(Advice.of, self.gain[0].intervals(self.level), loses.tolist(), gains.tolist())
        )
        return np.array(words, object).reshape(self.gain.shape[1:])

    def cells(self) -> Iterator[dict[str, Any]]:
        """The first case's, as rows for `summary.json`."""
        gain, weight, known = self.gain[0], self._sums("weight")[0], self.known[0]
        gains, sure, errors = gain.intervals(), gain.intervals(self.level), gain.error.ravel()
        wins = mean(self._sums("win")[0], weight).where(known).intervals()
        spreads = spread(self._sums("margin")[0], self._sums("squares")[0], weight).where(known)
        forks = self._sums("forks")[0].sum(axis=-1)
        for at, cell in enumerate(np.ndindex(gain.shape)):
            deviation = float(spreads.value[cell])
            yield {
                "handshake": cell[0] + 1,
                "hand_sum": self.sums.spans[cell[1]],
                self.time.key: self.time.spans[cell[2]],
                "against": self.against,
                "effect": gains[at].value,
                "low": gains[at].low,
                "high": gains[at].high,
                "forks": int(forks[cell]),
                "verdict": sure[at].verdict(POINTS_THAT_MATTER),
                "advice": self.advice[cell],
                "win": wins[at],
                "spread": deviation,
                "worst": tail_of(self._sums("gains")[(0, *cell)], TAIL, errors[at], deviation),
            }


class Maps(Forks):
    """A question's maps, and the finer sums that its thresholds come from.

    Version 1.0 did not record spare turns, so there all the turns left stand in for them.
    """

    def __init__(self, answers: Answers, by_handshake: bool = True) -> None:
        rules, steps = answers.rules(), HANDSHAKES.named(answers.cases()[0].fork_settings)
        numbers = range(rules["lowest_rank"], rules["highest_rank"] + 1)
        self.pile = rules["suits"] * (len(numbers) + rules["handshakes"]) - 2 * rules["hand_size"]
        self.hand_size: int = rules["hand_size"]
        self.kinds: int = rules["handshakes"] if by_handshake else 1
        self.has_spare = "spare_turns" in answers.tables.columns(GAMES)
        self.turns_name = "spare turns" if self.has_spare else "turns left"

        best, turns = sum(numbers[-rules["hand_size"] :]), (self.pile + 1) // 2
        self.hands = _by_sum(numbers[0], max(1, round(0.6 * steps["sum_step"])), best)
        self.cards, self.spare = _by_cards(self.pile), _by_spare(turns, rules["hand_size"])
        self._best_sum, self._best_total = best, best + turns
        self._drawn = [(self.cards, arm) for arm in AGAINST]
        if self.has_spare:
            self._drawn.append((self.spare, "wait"))

        columns = ["hand_sum", "cards_left", "one_in", *(["spare_turns"] if self.has_spare else [])]
        self._by_handshake = by_handshake
        super().__init__(answers, columns + (["handshake"] if by_handshake else []), self._measure)
        self._maps = {
            (time.key, arm): Map(self.hands, time, arm, self.sums) for time, arm in self._drawn
        }

    def _measure(self, rows: Rows) -> Measures:
        kind = rows["handshake"] - 1 if self._by_handshake else np.zeros(len(rows), np.int32)
        rows, hand, weight = rows.by(kind, self.kinds), rows["hand_sum"], rows["one_in"] * 1.0
        banded = rows.by(self.hands.places(hand), len(self.hands))
        measures: dict[str, Measure] = {}
        for time, arm in self._drawn:
            cells = banded.by(time.places(rows[time.key]), len(time))
            edges = [*self.hands.at_edges(hand), *time.at_edges(rows[time.key])]
            measures |= Map.measure(cells, arm, f"{time.key} {arm}", edges)

        gains = {arm: weight * gain_of(rows, "play", arm) for arm in AGAINST}
        stage = self.cards.places(rows["cards_left"])
        by_sum = rows.by(stage, len(self.cards)).by(hand, self._best_sum + 1)
        measures |= {f"by sum {arm}": by_sum.sums(gains[arm]) for arm in AGAINST}
        spare = rows["spare_turns"] if self.has_spare else (rows["cards_left"] + 1) // 2
        by_total = rows.by(np.clip(spare, 0, MOST_RESERVE), MOST_RESERVE + 1)
        by_total = by_total.by(np.maximum(hand + spare, 0), self._best_total + 1)
        return measures | {
            "by sum forks": by_sum.sums(),
            "by total forks": by_total.sums(),
            "by total weight": by_total.sums(weight),
            "by total wait": by_total.sums(gains["wait"]),
        }

    def by_cards(self, against: str) -> Map:
        return self._maps[self.cards.key, against]

    @property
    def by_spare(self) -> Map | None:
        """Against waiting."""
        return self._maps.get((self.spare.key, "wait"))


def _by_sum(lowest: int, step: int, best: int) -> Axis:
    """An empty suit is far worse than any other, so it has a band to itself."""
    starts = [0, *range(lowest, best + 1, step)][:MOST_BANDS]
    return Axis.of("hand_sum", "Sum in hand", starts, best)


def _by_cards(pile: int) -> Axis:
    """The answer turns quickly in the last few turns, so two bands there are halved."""
    step = -(-pile // MOST_BANDS)
    halves = (1 + step * 3 // 2, 1 + step * 5 // 2)
    return Axis.of("cards_left", "Cards left", [*range(1, pile + 1, step), *halves], pile)


def _by_spare(turns: int, hand_size: int) -> Axis:
    step = -(-turns // MOST_BANDS)
    starts = [min(0, 2 - hand_size), *range(max(step, 2), turns + 1, step)][:MOST_BANDS]
    return Axis.of("spare_turns", "Spare turns", starts, turns)


def span_name(span: Span, falling: bool = False) -> str:
    if span[0] < 0:
        return f"{span[1]} or fewer"
    return "–".join(map(str, sorted(set(span), reverse=falling)))


def cell_table(title: str, time: Axis, cells: Sequence[dict[str, Any]]) -> Table:
    first = ["Handshake"] if cells and "handshake" in cells[0] else []
    columns: Columns = [*first, "Sum in hand", time.title, "Against", MARGIN, "Advice"]
    columns += [CHANCE, Column("Spread", POINTS), Column("Worst 5%", WHOLE.change), "Forks"]
    rows: list[list[Cell]] = [
        [
            *(cell["handshake"] for _ in first),
            *(span_name(cell["hand_sum"]), span_name(cell[time.key]), cell["against"]),
            Interval(cell["effect"], cell["low"], cell["high"]),
            *(cell[key] for key in ("advice", "win", "spread", "worst", "forks")),
        ]
        for cell in cells
        if np.isfinite(cell["effect"])
    ]
    note = (
        "Each figure is the change from playing the card now: points of margin, and percentage "
        "points of the chance to win. Spread and worst 5% include the luck of the two games "
        "taking different courses."
    )
    return Table(title, columns, rows, note)


def method_of(maps: Maps, moment: str, never: str) -> str:
    return (
        f"{maps.played_by}. Games are stopped at moments when {moment}, whether or not the player "
        "means to, and played on three times with the same cards: it plays the card now, in place "
        "of whatever it had planned; it may not this turn, but is free after that (wait); or "
        f"{never} (never). The player knows of its ban. {maps.mishaps()}\n\nThe margin is the "
        "player's final score less its rival's. Common moments are sampled thinly and weighted "
        f"up again; a cell with under {FEWEST_FORKS} forks is left blank. Intervals are 95% for "
        "each cell, and the advice holds for all of a map's cells together: either, where the "
        f"difference is surely under {POINTS_THAT_MATTER:g} points, and otherwise the side that is "
        "surely better, unless an edge of the cell seems to go the other way (it depends). "
        "A threshold is the whole number that would have gained most over all the "
        "forks, and its range has those that are not surely worse. Every figure averages the "
        "positions that these players reach, and a card that they hold back counts on every turn."
    )


_DENSER = 6  # a game costs as much as a fork, so it is better to fork each game several times


def sampling_steps(settings: LostCities) -> tuple[int, int]:
    """How wide a band of sums is, and a stage of the deal. The bands reach past the cost."""
    numbers = range(settings.lowest_rank, settings.highest_rank + 1)
    usual_reach = sum(numbers) * min(1.0, 5 * settings.hand_size / (8 * settings.suits)) / 2
    reach = max(usual_reach, min(1.25 * settings.expedition_cost, 0.75 * sum(numbers)))
    draw_pile = settings.suits * (len(numbers) + settings.handshakes) - 2 * settings.hand_size
    return max(1, round(reach / (forks.SUM_BANDS - 1))), -(-draw_pile // forks.STAGES)


def mapped_cases(context: Context) -> list[Case]:
    sum_step, stage_step = sampling_steps(context.settings)
    close_total = context.settings.expedition_cost + sum_step - 1
    if context.roster.source_of(context.base.strategies[0]).is_learned:
        close_total += sum_step - 1  # It waits for better hands, so its close calls are higher.
    steps = forks.HANDSHAKES.settings(
        sum_step=sum_step, stage_step=stage_step, denser=_DENSER, close_total=close_total
    )
    return [context.base.labelled(steps)]


def for_each_player(context: Context, cases: list[Case], others: list[str]) -> Iterator[Case]:
    """With the experiment's own players first, and then each other one in both seats."""
    own = tuple(dict.fromkeys(context.base.strategies))
    for names in dict.fromkeys([own, *((name,) for name in others)]):
        for case in cases:
            yield replace(case, strategies=names, values={"players": " and ".join(names)})
