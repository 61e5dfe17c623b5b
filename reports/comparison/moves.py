"""How far each figure moved from one run to another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reports.analysis.figures import Figure, Figures
from reports.comparison.inputs import Pair
from reports.data import RunData
from reports.statistics.estimates import Estimate, Interval, Verdict, bonferroni

_ORDER = [Verdict.MATTERS, Verdict.UNDECIDED, Verdict.NEGLIGIBLE]


@dataclass(frozen=True)
class Move:
    figure: Figure
    pair: Pair
    before: Interval
    after: Interval
    change: Interval

    @property
    def verdict(self) -> Verdict:
        return self.change.verdict(self.figure.smallest)

    @property
    def is_real(self) -> bool:
        """Whether it is more than luck, however small."""
        return self.change.low > 0 or self.change.high < 0

    @property
    def scaled(self) -> Interval:
        """The change, in multiples of the smallest that matters."""
        return self.change.scaled(1 / self.figure.smallest)

    @property
    def name(self) -> str:
        return self.figure.title + (f" ({self.pair.label})" if self.pair.label else "")

    @property
    def claim(self) -> str:
        """For a headline."""
        unit, verb = self.figure.unit, "rose" if self.change.value > 0 else "fell"
        text = (
            f"{self.figure.title} {verb if self.is_real else 'went'} from "
            f"{unit.number(self.before.value)} to {unit.show(self.after.value)}."
        )
        return text + f" That is with {self.pair.label}." * bool(self.pair.label)

    def __str__(self) -> str:
        unit = self.figure.unit
        return (
            f"{self.name}: {unit.number(self.before.value)} → {unit.number(self.after.value)}, "
            f"a change of {unit.change.show(self.change)}."
        )


def moves(
    runs: tuple[RunData, RunData],
    figures: tuple[Figures, Figures],
    pairs: Sequence[Pair],
    same: bool,
) -> list[Move]:
    """Those that matter first. The intervals hold for all of them at once.

    Between runs of the `same` games, nothing is left to luck.
    """
    old_points, new_points = [each.before for each in pairs], [each.after for each in pairs]
    estimates = {
        figure: (figures[0][name].of(runs[0])[old_points], figure.of(runs[1])[new_points])
        for name, figure in figures[1].items()
        if name in figures[0]
    }
    level = bonferroni(sum(np.isfinite(a.value + b.value).sum() for a, b in estimates.values()))
    found = []
    for figure, (old, new) in estimates.items():
        change = Estimate.exact(new.value - old.value) if same else new - old
        rows = zip(pairs, old.intervals(), new.intervals(), change.intervals(level), strict=True)
        found += [Move(figure, *row) for row in rows if row[-1].known]
    return sorted(
        found,
        key=lambda each: (_ORDER.index(each.verdict), not each.is_real, -abs(each.scaled.value)),
    )
