"""A deck-builder made of a sheet, beside the same game in Python, with `random` players.

python -m benchmarks.sheets benchmarks/games/wrack.py benchmarks/games/wrack_sheet.toml
"""

import sys
import time
from dataclasses import dataclass

from experiments.running.backends import Workers
from experiments.running.runner import play_cases
from experiments.setup.study import load_experiment

GAMES = 40_000


@dataclass(frozen=True)
class Played:
    """Each figure comes with its standard error."""

    rounds: tuple[float, float]
    first_wins: tuple[float, float]
    games_a_second: float


def played(name: str, count: int = GAMES) -> Played:
    experiment = load_experiment(name)
    cases = [experiment.base.with_strategies("random")]
    play_cases(experiment.roster, cases, 10, seed=1, workers=Workers(1))  # This compiles it.
    start = time.process_time()
    games = play_cases(experiment.roster, cases, count, seed=1, workers=Workers(1))
    seconds = time.process_time() - start
    rounds, wins = (
        (games[each].mean(), games[each].std() / count**0.5) for each in ("rounds", "win_0")
    )
    return Played(rounds, wins, count / seconds)


if __name__ == "__main__":
    python, sheet = results = [played(name) for name in sys.argv[1:]]
    for name, each in zip(sys.argv[1:], results, strict=True):
        print(name + ": {:.2f} ± {:.2f} rounds,".format(*each.rounds), end=" ")
        print("the first player wins {:.1%} ± {:.1%},".format(*each.first_wins), end=" ")
        print(f"{each.games_a_second:,.0f} games a second")
    print(f"speed of the sheet: {sheet.games_a_second / python.games_a_second:.2f} of the Python")
