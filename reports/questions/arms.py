"""What a fork's table says: one arm against another, and the words that go with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reports.data import RunData
from reports.page.words import POINTS, SHARE, counted, listed
from reports.statistics.estimates import (
    Estimate,
    Floats,
    Interval,
    Verdict,
    bonferroni,
    mean,
    spread,
)
from reports.statistics.histograms import Histogram
from reports.statistics.tally import Measure, Rows
from simulator.fork import ARM_COLUMNS

FEWEST_FORKS, FEWEST_FOLDS = 50, 20  # with fewer, a skewed gain's interval is too hopeful
GAIN, WIN_GAIN = POINTS.change, SHARE.change
TAIL = 0.05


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


def arm_columns(arms: Iterable[str]) -> list[str]:
    return [f"{name}_{arm}" for arm in arms for name in ARM_COLUMNS]


def mishaps(rows: Rows, arms: Sequence[str]) -> dict[str, Measure]:
    """The measures behind `mishaps_told`."""
    in_any_arm = {
        name: np.any([rows[f"{name}_{arm}"] != 0 for arm in arms], axis=0)
        for name in ("stalled", "overruled")
    }
    return {"forks": rows.sums()} | {name: rows.sums(met) for name, met in in_any_arm.items()}


def mishaps_told(sums: Mapping[str, Any], bans: bool = True) -> str:
    forks, stalled, overruled = (sums[name].sum() for name in ("forks", "stalled", "overruled"))
    told = f"In {stalled:,.0f} of {counted(forks, 'fork')} a game stalled; it counts as it stood."
    if overruled:
        return told + (
            f" In {overruled:,.0f} the player broke its ban and was overruled: default made that "
            "move for it. A player that does not know of a ban plans badly, which overstates what "
            "the ban costs."
        )
    return told + (" No player broke a ban." if bans else "")


def tail_of(histogram: Histogram, share: float, mean_error: float, deviation: float) -> Interval:
    """A quantile. Forks of one deal, or of unequal weight, count for as little as in the mean."""
    if not histogram.total or not np.isfinite(mean_error):
        return Interval(np.nan)
    alike = histogram.total * (mean_error / deviation) ** 2 if deviation else 1
    return histogram.quantile_interval(share, per_deal=max(1, round(alike)))


def simultaneous(estimate: Estimate, among: int = 0) -> list[Interval]:
    """Intervals, flattened, that hold together over all of them, or over `among`."""
    return estimate.intervals(bonferroni(among or int(np.isfinite(estimate.value).sum())))


def verdicts(estimate: Estimate, smallest: float, among: int = 0) -> list[Verdict]:
    return [interval.verdict(smallest) for interval in simultaneous(estimate, among)]


def was_asked(run: RunData, question: str) -> bool:
    return any(run.tables.games_played(question))


def played_by(run: RunData, question: str, case: int = 0) -> str:
    """As in "2 players (default), on 40,000 deals"."""
    lineup, games = run.cases(question)[case].strategies, run.tables.games_played(question)[case]
    return f"{len(lineup)} players ({listed(dict.fromkeys(lineup))}) on {counted(games, 'deal')}"


def too_few(question: str) -> str:
    return (
        "There were too few games to tell. Raise --games, or "
        f"{question} under [question_games] in the experiment file."
    )
