"""What a fork's table says, for any game: each arm is one way to play on from a moment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.manifest import GAMES
from reports.page.parts import Column
from reports.page.words import GAIN, WIN_GAIN, counted
from reports.statistics.estimates import Estimate, Floats, Interval, mean, rate, spread
from reports.statistics.tally import Histogram, Measure, Measures, Rows, tally
from simulator.forks.fork import ARM_COLUMNS

FEWEST_FORKS, FEWEST_FOLDS = 50, 20  # with fewer, a skewed gain's interval is too hopeful
TAIL = 0.05
WINS_THAT_MATTER = 0.03  # for one card or move
MARGIN, CHANCE = Column("Margin", GAIN), Column("Chance to win", WIN_GAIN)


class Forks(Answers):
    """A question's forks, summed up case by case. All cases and arms are paired by deal.

    A lone arm is set against itself in other cases, by `margin` and `wins`. Several arms are set
    against each other, by a `Contrast` that `measure` asks for, from the arms and these `columns`.
    """

    def __init__(
        self,
        answers: Answers,
        columns: Sequence[str] = (),
        measure: Callable[[Rows], Measures] = lambda rows: {},
    ) -> None:
        super().__init__(answers.run, answers.name)
        arms = arms_of(answers)

        def measure_all(rows: Rows) -> Measures:
            sums = {"forks": rows.sums()}
            for mishap in ("stalled", "overruled"):
                sums[mishap] = rows.sums(np.any([rows[f"{mishap}_{a}"] for a in arms], axis=0))
            if len(arms) == 1:
                sums |= {f"all {n}": rows.sums(rows[f"{n}_{arms[0]}"]) for n in ARM_COLUMNS}
            return {**sums, **measure(rows)}

        of_arms = (f"{name}_{arm}" for arm in arms for name in ARM_COLUMNS)
        self.sums = tally(answers, GAMES, [*columns, *of_arms], measure_all)

    def total(self, name: str) -> Floats:
        """A count by case, such as of "forks", or of those where an arm "stalled"."""
        return self.sums[name].sum(axis=-1).astype(int)  # type: ignore[no-any-return]

    @property
    def stalled(self) -> Floats:
        return self.total("stalled")

    @property
    def margin(self) -> Estimate:
        return mean(self.sums["all margin"], self.sums["forks"])

    @property
    def wins(self) -> Estimate:
        return rate(self.sums["all win"], self.sums["forks"])

    def contrast(self, name: str) -> "Contrast":
        return Contrast(self.sums, name)

    @property
    def account(self) -> str:
        """Of a lone arm."""
        moves = self.sums["all overruled"].sum()
        broken = f" {counted(moves, 'move')} broke a ban, and the default player moved instead."
        return super().account + (broken if moves else "")

    def mishaps(self, bans: bool = True) -> str:
        """Of several arms."""
        forks = counted(self.total("forks").sum(), "fork")
        told = f"In {self.stalled.sum():,} of {forks} a game stalled; it counts as it stood."
        if overruled := self.total("overruled").sum():
            return told + (
                f" In {overruled:,} the player broke its ban and was overruled: default made that "
                "move for it. A player that does not know of a ban plans badly, which overstates "
                "what the ban costs."
            )
        return told + (" No player broke a ban." if bans else "")


def arms_of(answers: Answers) -> list[str]:
    columns = answers.tables.columns(GAMES)
    return [name.removeprefix("margin_") for name in columns if name.startswith("margin_")]


@dataclass(frozen=True)
class Contrast:
    """One arm less another, for each group of forks. Too few forks give "cannot tell"."""

    sums: Mapping[str, Any]
    name: str

    @property
    def forks(self) -> Floats:
        return self.sums[f"{self.name} forks"]  # type: ignore[no-any-return]

    @property
    def known(self) -> Floats:
        enough = self.forks.sum(axis=-1) >= FEWEST_FORKS
        return enough & (np.count_nonzero(self.forks, axis=-1) >= FEWEST_FOLDS)  # type: ignore[no-any-return]

    @property
    def margin(self) -> Estimate:
        return mean(self.sums[f"{self.name} margin"], self.forks).where(self.known)

    @property
    def win(self) -> Estimate:
        return mean(self.sums[f"{self.name} win"], self.forks).where(self.known)

    @property
    def spread(self) -> Estimate:
        totals = (self.sums[f"{self.name} {each}"] for each in ("margin", "squares", "forks"))
        return spread(*totals).where(self.known)


def contrast(rows: Rows, name: str, arm: str, other: str) -> dict[str, Measure]:
    """The measures behind a `Contrast` of this name."""
    gain = gain_of(rows, arm, other).astype(float)
    return {
        f"{name} forks": rows.sums(),
        f"{name} margin": rows.sums(gain),
        f"{name} squares": rows.sums(gain**2),
        f"{name} win": rows.sums(rows[f"win_{arm}"] - rows[f"win_{other}"]),
    }


def gain_of(rows: Rows, arm: str, other: str) -> Floats:
    return rows[f"margin_{arm}"] - rows[f"margin_{other}"]


def tail_of(histogram: Histogram, share: float, mean_error: float, deviation: float) -> Interval:
    """A quantile. Forks of one deal, or of unequal weight, count for as little as in the mean."""
    if not histogram.total or not np.isfinite(mean_error):
        return Interval(np.nan)
    alike = histogram.total * (mean_error / deviation) ** 2 if deviation else 1
    return histogram.quantile_interval(share, per_deal=max(1, round(alike)))
