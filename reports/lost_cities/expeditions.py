"""The expeditions table, scanned once, and the figures that come from it."""

from typing import Any

import numpy as np

from reports.analysis.figures import FigureList
from reports.analysis.games import games_of
from reports.data import RunData
from reports.page.words import PLAIN, POINTS, SHARE
from reports.statistics.estimates import Estimate, Floats, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally

FIGURES = FigureList()


@once
def expeditions_of(run: RunData) -> dict[str, Any]:
    """Fold sums by point and by handshakes played."""
    groups, bonus_lengths = 1 + max(run.rule("handshakes")), np.array(run.rule("bonus_length"))
    one_length = len(set(bonus_lengths)) == 1

    def measure(rows: Rows) -> Measures:
        score, handshakes = rows["score"], rows["handshakes_played"]
        bonus_length = bonus_lengths[0] if one_length else bonus_lengths.take(rows.points)
        kinds = rows.by(handshakes, groups).by(rows["cards"] >= bonus_length, 2)
        return kinds.profile(
            score,
            "scores",
            started=np.ones_like,
            score=np.positive,
            negative=lambda x: x < 0,
            lost=lambda x: np.minimum(x, 0),
        ) | {"worst": rows.highest(-score * (handshakes > 0))}

    sums = tally(run, "expeditions", ["handshakes_played", "cards", "score"], measure)
    either = {name: sums[name].sum(axis=2) for name in ("started", "score", "negative", "lost")}
    return sums | either | {"bonus": sums["started"][:, :, 1]}


def _all(run: RunData, name: str) -> Floats:
    return expeditions_of(run)[name].sum(axis=1)  # type: ignore[no-any-return]


def _for_each_hand(run: RunData, total: Floats) -> Estimate:
    return mean(total, games_of(run).scores) / run.rule("deals")


@FIGURES.add("Expeditions started", PLAIN, 0.1, main=True)
def expeditions_started(run: RunData) -> Estimate:
    """Expeditions that a player starts in a deal."""
    return _for_each_hand(run, _all(run, "started"))


@FIGURES.add("Handshakes played", PLAIN, 0.1, main=True)
def handshakes_played(run: RunData) -> Estimate:
    """Handshakes that a player plays in a deal."""
    started = expeditions_of(run)["started"]
    return _for_each_hand(run, (started * np.arange(started.shape[1])[:, None]).sum(axis=1))


@FIGURES.add("Bonus rate", SHARE, 0.01, main=True)
def bonus_rate(run: RunData) -> Estimate:
    """The share of expeditions that earn the length bonus."""
    return rate(_all(run, "bonus"), _all(run, "started"))


@FIGURES.add("Losing expeditions", SHARE, 0.02)
def negative_rate(run: RunData) -> Estimate:
    """The share of expeditions that score below 0."""
    return rate(_all(run, "negative"), _all(run, "started"))


@FIGURES.add("Expedition score", POINTS, 1.0)
def mean_expedition_score(run: RunData) -> Estimate:
    """A started expedition's score, on average."""
    return mean(_all(run, "score"), _all(run, "started"))
