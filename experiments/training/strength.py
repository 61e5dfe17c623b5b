"""How good a newly trained `learned` is: against its earlier selves, and against other players."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from experiments.plugin.cases import Case
from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import StrategySource
from experiments.running.backends import Workers
from experiments.running.in_memory import play_cases
from experiments.setup.planning import fresh_seed
from experiments.training.course import Course
from experiments.training.training import Training
from reports.manifest import Result

SHARP = 0.2  # as `mixing`: only moves that are nearly as good as the best are ever picked
_MOVES = 200_000  # for each rung
_BRIEF = 0.25  # below this effort it has fewer, or the test would outlast the training
_FEWEST_GAMES, _MOST_GAMES = 240, 24_000
_WORTH_MIXING = 0.02  # what a reply must gain, as a share of a win or of a usual payoff

Weights = Mapping[str, Any]


@dataclass(frozen=True)
class Examination:
    cast: Cast
    """Its `learned` has the network, and hardly mixes its moves."""
    point: Case
    seed: int
    workers: Workers
    games: int

    @classmethod
    def of(
        cls, course: Course, network: Weights, workers: Workers, moves: float, effort: float
    ) -> Self:
        """`moves` are those of an untrained game. The network's own may be far longer."""
        source = StrategySource("learned", weights={"network": network, "mixing": SHARP})
        cast = replace(course.cast, named={**course.cast.named, "learned": source})
        point = replace(course.groups[0][0].case, weights={}, fork_settings=())
        exam = cls(cast, point, fresh_seed(course.seed, "strength"), workers, _FEWEST_GAMES)
        games = round(_MOVES * min(1, effort / _BRIEF) / max(moves, exam.lengths(SHARP).mean()))
        return replace(exam, games=min(max(games, _FEWEST_GAMES), _MOST_GAMES) // 120 * 120)

    @property
    def together(self) -> bool:
        """Whether a player has no rival."""
        return bool(self.cast.game.won) or self.point.players(self.cast.game) == 1

    def _trials(self, rival: str, pupils: Sequence[Weights], mixing: float) -> Any:
        cast = self.cast.reweighted("learned", "learned", {"mixing": mixing})
        pupil = rival if self.together else "learned"
        training = Training(cast, pupil, [self.point], [rival], self.seed, self.workers)
        return training.trials(pupils, self.games, self.seed)

    def is_exploited_by(self, reply: Weights) -> bool:
        """If so, the game has bluffing or guessing in it, and the network must mix its moves."""
        payoffs = self.cast.game.payoffs
        rows = self._trials("learned", [{}, reply], SHARP)
        means = rows.groupby(["deal", "pupil"])["score" if payoffs else "win"].mean().unstack()
        gains = (means[1] - means[0]) / (reply["network"]["point"] if payoffs else 1)
        return bool(gains.mean() - 2 * gains.sem() > _WORTH_MIXING)

    def lengths(self, mixing: float) -> Any:
        """The moves in a few games against itself; 0 if the game keeps no count of them."""
        if not (column := self.cast.game.columns.get("turns", "turns")):
            return np.zeros(1)
        cast = self.cast.reweighted("learned", "learned", {"mixing": mixing})
        seated = [replace(self.point, values={}).with_strategies("learned")]
        return play_cases(cast, seated, _FEWEST_GAMES, self.seed, workers=self.workers)[column]

    def results(self, snapshots: Sequence[Weights], mixing: float) -> dict[str, Any]:
        """In the curve each snapshot takes one seat, and the finished network all the others."""

        def against(rival: str, pupils: Sequence[Weights]) -> list[dict[str, Any]]:
            rows = self._trials(rival, pupils, mixing)
            return [_result(rival, each) for _, each in rows.groupby("pupil")]

        *curve, equal = against("learned", [{"network": each["network"]} for each in snapshots])
        rivals = ["random", *["default"] * self.cast.plugin.has_heuristic]
        unusual = {"win": equal["win"], "together": self.together}
        return (unusual if self.together or self.cast.game.team else {}) | {
            "players": self.point.players(self.cast.game),
            "payoffs": self.cast.game.payoffs,
            "score": equal["score"],
            "curve": [row | {"trained": snapshots[n]["games"]} for n, row in enumerate(curve)],
            "ladder": [against(rival, [{}])[0] for rival in rivals],
        }


def _result(rival: str, rows: Any) -> dict[str, Any]:
    """Games that share a deal count as one observation."""
    deals = rows.groupby("deal")[["win", "score"]].mean()
    means, errors = deals.mean().round(5), (deals.std() / math.sqrt(len(deals))).round(5)
    return Result(
        rival=rival,
        games=len(rows),
        win=float(means["win"]),
        win_error=float(errors["win"]),
        score=float(means["score"]),
        score_error=float(errors["score"]),
    ).model_dump()
