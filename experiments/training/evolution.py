"""CMA-ES over a strategy's named weights."""

from typing import Any

import numpy as np
from cmaes import CMA

from experiments.files.errors import BadInput
from experiments.running.progress import progress
from experiments.setup.planning import fresh_seed
from experiments.training.training import Training, Weights
from simulator.game import Game
from simulator.jit.records import dtype_of

GENERATIONS = 60
GAMES = 1200
_FIRST_STEP = 0.3  # as a share of each weight's size
_FINE_STEP = 0.14  # for a shipped strategy, which starts near its best
_SMALLEST_SIZE = 0.3  # so that a weight of 0 can move too
_SPARRING_LAG = 10  # generations between changes of sparring partner
_POPULATION = 24


def trainable(training: Training) -> dict[str, float]:
    """Whole numbers are switches and budgets, so they stay as they are."""
    strategy = training.cast.strategy(training.label)
    layout = dtype_of(strategy.weights_type)
    found = {n: float(v) for n, v in strategy.named_weights.items() if layout[n].kind == "f"}
    if not found:
        raise BadInput(f"{training.label} has no named weights to train; `balance list` shows them")
    return found


def evolve(training: Training, quiet: bool = False) -> Weights:
    """With no field given, it spars in turn with its starting self and with a recent one."""
    start = trainable(training)
    origin = np.array([*start.values()])
    sizes = np.maximum(np.abs(origin), _SMALLEST_SIZE)

    def weights_at(place: Any) -> Weights:
        return dict(
            zip(start, np.round(origin + sizes * place[: len(start)], 4).tolist(), strict=True)
        )

    search = CMA(
        np.zeros(max(2, len(start))),
        _FIRST_STEP if training.cast.strategy(training.label).is_users else _FINE_STEP,
        seed=training.seed % 2**32,
        population_size=_POPULATION,
    )
    generations = training.generations or GENERATIONS
    games = max(1, (training.games or GAMES) // len(training.points))
    centres = [search.mean.copy()]
    with progress(f"Training {training.label}", generations, "generations", quiet) as advance:
        for generation in range(generations):
            places = [search.ask() for _ in range(_POPULATION)]
            partner = centres[generation - generation % _SPARRING_LAG if generation % 3 else 0]
            seed = fresh_seed(training.seed, f"generation {generation}")
            rows = training.trials([*map(weights_at, places)], games, seed, weights_at(partner))
            search.tell(list(zip(places, -_fitness(rows, training.cast.game), strict=True)))
            centres.append(search.mean.copy())
            advance(1)
    return weights_at(np.mean(centres[-1 - generations // 5 :], axis=0))  # averages out the luck


def _fitness(rows: Any, game: Game) -> Any:
    """A win, softened by its margin: it ranks much as wins do, with less noise."""
    softened = np.tanh(rows["margin"] / max(0.75 * rows["margin"].std(), 1e-9))
    if game.payoffs:
        softened = rows["score"]
    elif game.won or game.tie_break:  # The margin alone does not tell who won.
        softened = softened / 2 + 2 * rows["win"]
    return softened.groupby(rows["pupil"]).mean().to_numpy()
