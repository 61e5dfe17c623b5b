"""How good a network is: against its earlier selves, against other players, and at other rules."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from experiments.cases import Case
from experiments.running.runner import play_cases
from experiments.setup.experiment import fresh_seed
from experiments.training.fitting import Training
from experiments.training.plan import TrainingCase, Weights
from experiments.training.stages import Practice, Snapshot, Stages
from reports.manifest import Gain, Result
from strategies.learned.player import TOLD
from strategies.learned.trainer import USUAL_STEPS, Schedule

SHARP = 0.2  # as `mixing`: only moves that are nearly as good as the best are ever picked
_MOVES = 200_000  # for each candidate
_BRIEF = 0.25  # below this effort it has fewer, or the test would outlast the training
_FEWEST_GAMES, _MOST_GAMES = 240, 24_000
_WORTH_MIXING = 0.02  # what a reply must gain, as a share of a win or of a usual payoff
_FEWEST_REPLY_STEPS = 100
_SPREADS_IN_A_WIN = 2.5  # a payoff that is so many deviations better counts as one more win
_MOST_RULES_CHECKED = 6


@dataclass(frozen=True)
class Evaluation:
    stages: Stages
    network: Weights
    point: TrainingCase
    mixing: float = SHARP

    @property
    def case(self) -> Case:
        return replace(self.point.case, weights={}, fork_settings=(), values={})

    @property
    def together(self) -> bool:
        """Whether a player has no rival."""
        game = self.stages.plan.roster.game
        return bool(game.won) or self.case.players(game) == 1

    @property
    def seed(self) -> int:
        return fresh_seed(self.stages.plan.seed, "strength")

    @cached_property
    def lengths(self) -> Any:
        """The moves in a few games against itself; 0 if the game keeps no count of them."""
        roster, workers = self.stages.seated(self.network, self.mixing), self.stages.workers
        if not (column := roster.game.columns.get("turns", "turns")):
            return np.zeros(1)
        seated = [self.case.with_strategies("learned")]
        return play_cases(roster, seated, _FEWEST_GAMES, self.seed, workers=workers)[column]

    def games(self, share: float = 1.0) -> int:
        """Whole sets of seatings. The network's own games may be far longer than untrained ones."""
        moves = share * _MOVES * min(1, self.stages.plan.spec.effort / _BRIEF)
        games = round(moves / max(self.stages.pilot[1], self.lengths.mean()))
        return int(min(max(games, _FEWEST_GAMES), _MOST_GAMES) // 120 * 120)

    def _trials(
        self, rival: str, candidates: Sequence[Weights], share: float = 1.0, purpose: str = ""
    ) -> pd.DataFrame:
        roster, workers = self.stages.seated(self.network, self.mixing), self.stages.workers
        candidate, seed = rival if self.together else "learned", fresh_seed(self.seed, purpose)
        training = Training(roster, candidate, [self.case], [rival], seed, workers)
        return training.trials(candidates, self.games(share), seed)

    def _identity(self, candidates: Sequence[Weights], *others: object) -> object:
        stages, point = self.stages, replace(self.point, share=1.0)
        each = [{**w, "network": stages.identity(point, w.get("network"))} for w in candidates]
        effort = stages.plan.spec.effort
        return [stages.identity(point, self.network), self.mixing, effort, each, others]

    def gains(self, candidates: Sequence[Weights], share: float, purpose: str) -> list[Gain]:
        """What each gets in one seat beyond what the network gets there, on the same deals."""

        def work() -> list[dict[str, Any]]:
            rows = self._trials("learned", [{}, *candidates], share, purpose)
            payoffs = self.stages.plan.roster.game.payoffs
            means = rows.groupby(["deal", "candidate"])["score" if payoffs else "win"].mean()
            by_deal = means.unstack()
            spread = rows.loc[rows["candidate"] == 0, "score"].std()
            scale = _SPREADS_IN_A_WIN * max(1.0, spread) if payoffs else 1.0
            gains = by_deal.drop(columns=0).sub(by_deal[0], axis=0)
            return [
                {"value": round(value, 5), "error": round(error, 5), "scale": round(scale, 3)}
                for value, error in zip(gains.mean(), gains.sem(), strict=True)
            ]

        found = self.stages.remembered(self._identity(candidates, share, purpose), work)
        return [Gain(**each) for each in found]

    def best_mixing(self) -> float:
        """1 if a reply can exploit steady play, since the game then has bluffing or guessing."""
        plan = self.stages.plan
        if self.together or (plan.against and plan.itself not in plan.against):
            return SHARP  # It has no rival that can learn to exploit it.
        steps = max(8, round(plan.spec.effort * USUAL_STEPS))
        schedule = Schedule(min(steps, max(_FEWEST_REPLY_STEPS, steps // 100)))
        practice, start = [Practice(self.point, self.network)], Snapshot(self.network, 0)
        (reply,) = self.stages.train(practice, schedule, start, mixing=SHARP)
        (gain,) = replace(self, mixing=SHARP).gains([{"network": reply.network}], 1, "a reply")
        usual = self.network["point"] if plan.roster.game.payoffs else 1
        return 1.0 if gain.low > _WORTH_MIXING * usual else SHARP

    def results(self, curve: Sequence[Snapshot], earlier: Sequence[Snapshot]) -> dict[str, Any]:
        """In the curve each snapshot takes one seat, and the finished network all the others."""
        roster = self.stages.plan.roster
        snapshots = [*curve, *earlier]
        networks = [{"network": each.network} for each in snapshots]

        def against(rival: str, candidates: Sequence[Weights]) -> list[dict[str, Any]]:
            rows = self._trials(rival, candidates)
            return [_result(rival, each) for _, each in rows.groupby("candidate")]

        def work() -> dict[str, Any]:
            equal, *rows = against("learned", [{}, *networks])
            rows = [row | {"trained": s.games} for row, s in zip(rows, snapshots, strict=True)]
            rivals = ["random", "default"] if roster.plugin.has_heuristic else ["random"]
            unusual = {"win": equal["win"], "together": self.together}
            return (unusual if self.together or roster.game.team else {}) | {
                "players": self.case.players(roster.game),
                "payoffs": roster.game.payoffs,
                "score": equal["score"],
                "curve": rows[: len(curve)],
                "earlier": rows[len(curve) :],
                "ladder": [against(rival, [{}])[0] for rival in rivals],
                "dragged": round(float((self.lengths > self.stages.patience).mean()), 3),
            }

        return self.stages.remembered(self._identity(networks, "results"), work)

    def adaptation(self, points: Sequence[TrainingCase]) -> dict[str, Any]:
        """By varied rule: what it gains over a self that is told the rule's other end. This is the
        mean of both ends, since it may just play better when told one value, true or not."""
        found = {}
        for name, ends in list(_ends(points))[:_MOST_RULES_CHECKED]:
            losses = [
                replace(self, point=here).gains([{TOLD: there.case.rules}], 3, "adapting")[0]
                for here, there in (ends, ends[::-1])
            ]
            value = -(losses[0].value + losses[1].value) / 2
            error = (losses[0].error + losses[1].error) / 2  # They share their deals.
            found[name] = Gain(value=value, error=error, scale=losses[0].scale).model_dump()
        return found


def _ends(points: Sequence[TrainingCase]) -> Iterator[tuple[str, tuple[TrainingCase, ...]]]:
    """For each varied rule, the first point and the last that differs from it in that alone."""
    first = points[0].case.values
    for name in (name for name in first if name != "players"):
        for point in reversed(points):
            if [key for key in first if point.case.values.get(key) != first[key]] == [name]:
                yield name, (points[0], point)
                break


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
