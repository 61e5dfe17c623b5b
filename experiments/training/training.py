"""Fitting a strategy's weights to a rule set, or to a field of opponents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from experiments.plugin.cases import Case, seatings
from experiments.plugin.cast import Cast
from experiments.running.backends import Workers
from experiments.running.in_memory import play_cases
from simulator.game import MAX_PLAYERS, Game

_PUPIL, _SPARRING = "(pupil)", "(sparring partner)"
Weights = Mapping[str, Any]


@dataclass(frozen=True)
class Training:
    cast: Cast
    label: str
    """The strategy to start from."""
    points: Sequence[Case]
    """The rule sets to do well under."""
    against: Sequence[str]
    """The field to find the best reply to. If empty, it plays its own kind."""
    seed: int
    workers: Workers
    games: int | None = None
    """For each trial in a generation; None leaves it to the trainer."""
    generations: int | None = None

    def trials(
        self, pupils: Sequence[Weights], games: int, seed: int, sparring: Weights | None = None
    ) -> pd.DataFrame:
        """Each set of weights takes one seat against the field, on the same mirrored deals.

        A row a game: `pupil`, `setting`, `deal`, and the pupil's `results_of`.
        """
        cast = self.cast.reweighted(_PUPIL, self.label, {}).reweighted(_SPARRING, self.label, {})
        settings = [self._seated(point, sparring or {}) for point in self.points]
        cases = [
            replace(
                case, weights={**case.weights, _PUPIL: weights}, values={"pupil": n, "setting": m}
            )
            for n, weights in enumerate(pupils)
            for m, case in enumerate(settings)
        ]
        rows = play_cases(cast, cases, games, seed, mirrored=True, workers=self.workers)
        per_deal = np.array([len(seatings(case.strategies)) for case in settings])
        deals = rows["game_id"] // per_deal[rows["setting"]]
        return rows[["pupil", "setting"]].assign(deal=deals, **_outcomes(rows, self.cast.game))

    def _seated(self, point: Case, sparring: Weights) -> Case:
        rivals = point.players(self.cast.game) - 1
        field = point.with_strategies(*self.against or [_SPARRING]).lineup(rivals)
        return replace(
            point, strategies=(_PUPIL, *field), weights={**point.weights, _SPARRING: sparring}
        )


def _outcomes(rows: pd.DataFrame, game: Game) -> dict[str, Any]:
    mine = _by_seat(rows, "strategy") == _PUPIL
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
