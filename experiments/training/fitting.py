"""Fitting a heuristic's named weights by CMA-ES, and confirming any new weights on fresh deals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from cmaes import CMA
from scipy.special import stdtrit

from experiments.cases import Case, seatings
from experiments.files.errors import BadInput
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers, progress
from experiments.running.runner import play_cases
from experiments.setup.experiment import fresh_seed
from experiments.training.plan import Weights
from simulator.game import MAX_PLAYERS, Game
from simulator.jit.records import dtype_of

GENERATIONS = 60
GAMES = 1200
_FIRST_STEP = 0.3  # as a share of each weight's size
_FINE_STEP = 0.14  # for a shipped strategy, which starts near its best
_SMALLEST_SIZE = 0.3  # so that a weight of 0 can move too
_SPARRING_LAG = 10  # generations between changes of sparring partner
_POPULATION = 24
CONFIRMING_GAMES = 40_000
_CANDIDATE, _SPARRING = "(candidate)", "(sparring partner)"


@dataclass(frozen=True)
class Training:
    roster: Roster
    label: str
    """The strategy to start from."""
    points: Sequence[Case]
    """The rule sets to do well under."""
    against: Sequence[str]
    """The field to find the best reply to. If empty, it plays its own kind."""
    seed: int
    workers: Workers
    games: int | None = None
    """Each trial in a generation has this many; None leaves it to the trainer."""
    generations: int | None = None

    def trials(
        self, candidates: Sequence[Weights], games: int, seed: int, sparring: Weights | None = None
    ) -> pd.DataFrame:
        """Each set of weights takes one seat against the field, on the same mirrored deals.

        A row a game: `candidate`, `setting`, `deal`, and the candidate's `results_of`.
        """
        roster = self.roster.reweighted(_CANDIDATE, self.label, {}).reweighted(
            _SPARRING, self.label, {}
        )
        settings = [self._seated(point, sparring or {}) for point in self.points]
        cases = [
            replace(
                case,
                weights={**case.weights, _CANDIDATE: weights},
                values={"candidate": n, "setting": m},
            )
            for n, weights in enumerate(candidates)
            for m, case in enumerate(settings)
        ]
        rows = play_cases(roster, cases, games, seed, mirrored=True, workers=self.workers)
        per_deal = np.array([len(seatings(case.strategies)) for case in settings])
        deals = rows["game_id"] // per_deal[rows["setting"]]
        return rows[["candidate", "setting"]].assign(
            deal=deals, **_outcomes(rows, self.roster.game)
        )

    def _seated(self, point: Case, sparring: Weights) -> Case:
        rivals = point.players(self.roster.game) - 1
        field = point.with_strategies(*self.against or [_SPARRING]).lineup(rivals)
        return replace(
            point, strategies=(_CANDIDATE, *field), weights={**point.weights, _SPARRING: sparring}
        )


def _outcomes(rows: pd.DataFrame, game: Game) -> dict[str, Any]:
    mine = _by_seat(rows, "strategy") == _CANDIDATE
    names = ("win", "score", "margin")
    return {name: np.where(mine, results_of(rows, game, name), 0).sum(0) for name in names}


def results_of(rows: pd.DataFrame, game: Game, name: str) -> Any:
    """Each seat's "win", "margin" or "score" in each game, as `win_of`, `margin_of` and
    `payoff_of` give them: more is always better."""
    if name == "win" or (name == "margin" and game.is_judged and not game.won):
        return _by_seat(rows, name).astype(float)
    scores = _by_seat(rows, "team_score" if game.team else "score").astype(float)
    scores = -scores if game.lowest_wins else scores
    if game.won:
        return np.broadcast_to(np.nansum(scores, axis=0), scores.shape)
    if name == "score" or len(scores) == 1:
        return scores
    rivals = [np.fmax.reduce(np.delete(scores, seat, axis=0)) for seat in range(len(scores))]
    return scores - np.nan_to_num(rivals)


def _by_seat(rows: pd.DataFrame, name: str) -> Any:
    seats = [seat for seat in range(MAX_PLAYERS) if f"win_{seat}" in rows]
    return np.array([rows[f"{name}_{seat}"] for seat in seats])


def trainable(training: Training) -> dict[str, float]:
    """Whole numbers are switches and budgets, so they stay as they are."""
    strategy = training.roster.strategy(training.label)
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
        _FIRST_STEP if training.roster.strategy(training.label).is_users else _FINE_STEP,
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
            search.tell(list(zip(places, -_fitness(rows, training.roster.game), strict=True)))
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
    return softened.groupby(rows["candidate"]).mean().to_numpy()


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
    wins = rows.groupby(["deal", "candidate"])["win"].sum().unstack()
    counts = rows[rows["candidate"] == 0].groupby("deal").size()
    before, after = (float(wins[candidate].sum() / counts.sum()) for candidate in (0, 1))
    residuals = wins[1] - wins[0] - (after - before) * counts
    error = math.sqrt(len(wins) * residuals.var()) / counts.sum()
    reach, gain = float(stdtrit(len(wins) - 1, 0.975) * error), after - before
    return Confirmation(int(counts.sum()), before, after, gain, gain - reach, gain + reach)
