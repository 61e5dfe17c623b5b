"""The expeditions table, scanned once, and the figures that come from it."""

from typing import Any

import numpy as np

from reports.analysis.figures import Figure
from reports.analysis.games import games_of
from reports.data import RunData
from reports.page.words import PLAIN, POINTS, SHARE
from reports.statistics.estimates import Estimate, Floats, mean, rate
from reports.statistics.tally import Measures, Rows, once, tally


@once
def expeditions_of(run: RunData) -> dict[str, Any]:
    """Fold sums by point and by handshakes played."""
    groups, bonus_lengths = 1 + _rule(run, "handshakes").max(), _rule(run, "bonus_length")
    one_length = len(set(bonus_lengths)) == 1

    def measure(rows: Rows) -> Measures:
        score, handshakes = rows["score"], rows["handshakes_played"]
        bonus_length = bonus_lengths[0] if one_length else bonus_lengths.take(rows.points)
        kinds = rows.by(handshakes, int(groups)).by(rows["cards"] >= bonus_length, 2)
        return kinds.profile(
            score, "scores", started=np.ones_like, score=np.positive, negative=lambda x: x < 0
        ) | {"worst": rows.highest(-score * (handshakes > 0))}

    sums = tally(run, "expeditions", ["handshakes_played", "cards", "score"], measure)
    either = {name: sums[name].sum(axis=2) for name in ("started", "score", "negative")}
    return sums | either | {"bonus": sums["started"][:, :, 1]}


def _rule(run: RunData, name: str) -> Floats:
    return np.array(run.rule(name), np.int32)


def _all(run: RunData, name: str) -> Floats:
    return expeditions_of(run)[name].sum(axis=1)  # type: ignore[no-any-return]


def _for_each_hand(run: RunData, total: Floats) -> Estimate:
    return mean(total, games_of(run).scores) / _rule(run, "deals")


def _handshakes_played(run: RunData) -> Estimate:
    started = expeditions_of(run)["started"]
    return _for_each_hand(run, (started * np.arange(started.shape[1])[:, None]).sum(axis=1))


FIGURES = (
    Figure(
        "expeditions_started",
        "Expeditions started",
        "expeditions that a player starts in a deal",
        PLAIN,
        0.1,
        lambda run: _for_each_hand(run, _all(run, "started")),
        main=True,
    ),
    Figure(
        "handshakes_played",
        "Handshakes played",
        "handshakes that a player plays in a deal",
        PLAIN,
        0.1,
        _handshakes_played,
        main=True,
    ),
    Figure(
        "bonus_rate",
        "Bonus rate",
        "the share of expeditions that earn the length bonus",
        SHARE,
        0.01,
        lambda run: rate(_all(run, "bonus"), _all(run, "started")),
        main=True,
    ),
    Figure(
        "negative_rate",
        "Losing expeditions",
        "the share of expeditions that score below 0",
        SHARE,
        0.02,
        lambda run: rate(_all(run, "negative"), _all(run, "started")),
    ),
    Figure(
        "mean_expedition_score",
        "Expedition score",
        "a started expedition's score, on average",
        POINTS,
        1.0,
        lambda run: mean(_all(run, "score"), _all(run, "started")),
    ),
)
