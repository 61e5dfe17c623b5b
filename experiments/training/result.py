"""What training found: confirmed on fresh deals, and written where an experiment can name it."""

import json
import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from scipy.special import stdtrit

from experiments.plugin.cases import column_value
from experiments.plugin.weights import WEIGHTS_FORMAT
from experiments.setup.planning import fresh_seed
from experiments.store.folder import reached
from experiments.training.training import Training, Weights

CONFIRMING_GAMES = 40_000


@dataclass(frozen=True)
class Confirmation:
    """Win shares against the field, and the gain with its 95 % interval."""

    games: int
    before: float
    after: float
    gain: float
    low: float
    high: float

    def __str__(self) -> str:
        verdict = "The gain is confirmed." if self.low > 0 else "No gain is confirmed."
        return (
            f"On {self.games:,} fresh games it wins {self.after:.1%}, and the starting weights "
            f"{self.before:.1%}: {100 * self.gain:+.1f} points (95% interval {100 * self.low:+.1f} "
            f"to {100 * self.high:+.1f}). {verdict}"
        )


def confirm(training: Training, weights: Weights) -> Confirmation:
    """Games that share a deal count as one observation."""
    in_all = min(CONFIRMING_GAMES, 40 * training.games) if training.games else CONFIRMING_GAMES
    games = 24 * max(2, in_all // len(training.points) // 24)  # whole sets of seatings
    rows = training.trials([{}, weights], games, fresh_seed(training.seed, "confirmation"))
    wins = rows.groupby(["deal", "pupil"])["win"].sum().unstack()
    counts = rows[rows["pupil"] == 0].groupby("deal").size()
    before, after = (float(wins[pupil].sum() / counts.sum()) for pupil in (0, 1))
    residuals = wins[1] - wins[0] - (after - before) * counts
    error = math.sqrt(len(wins) * residuals.var()) / counts.sum()
    reach, gain = float(stdtrit(len(wins) - 1, 0.975) * error), after - before
    return Confirmation(int(counts.sum()), before, after, gain, gain - reach, gain + reach)


def weights_file(
    training: Training, weights: Weights, confirmation: Confirmation, path: Path, command: str
) -> str:
    source = training.cast.source_of(training.label)
    prefix = f"{reached(Path(source.file.path), path.parent)}:" if source.file else ""
    strategy = training.cast.strategy(
        training.label, replace(training.points[0], weights={training.label: weights})
    )
    if strategy.load:  # The start's network gives way to the new one.
        strategy = replace(
            strategy,
            weights={n: v for n, v in strategy.weights.items() if n in strategy.named_weights},
        )
    content = {
        "format": WEIGHTS_FORMAT if strategy.load else 1,
        "game": training.cast.game.name,
        "strategy": prefix + source.name,
        "command": command,
        "rules": [{name: column_value(v) for name, v in p.rules.items()} for p in training.points],
        "against": list(training.against or [training.label]),
        "confirmation": asdict(confirmation),
        "weights": {**strategy.named_weights, **strategy.weights, **weights},
    }
    lines = (f' "{key}": {json.dumps(value)}' for key, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
