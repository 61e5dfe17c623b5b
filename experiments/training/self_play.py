"""A training of `learned` from end to end, and the evaluation of its network.

A training that is interrupted goes on where it stopped.
"""

import io
import json
import math
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Self

import joblib
import numpy as np

from experiments.cases import Case, Series
from experiments.files.errors import BalanceError, log
from experiments.files.strategies import StrategySource
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers, progress
from experiments.running.replay import explained
from experiments.running.runner import play_cases
from experiments.setup.experiment import fresh_seed
from experiments.training.fitting import Training, results_of
from experiments.training.plan import TrainingCase, TrainingPlan, Weights, shared_out
from reports.manifest import GAMES, Result
from simulator.engine import engine_of
from simulator.game import players_of
from simulator.jit.cache import TRAININGS
from simulator.play import Batch
from strategies.learned.network import network_text
from strategies.learned.trainer import MOVES_PER_STEP, USUAL_STEPS, Environment, Schedule, Trainer

SNAPSHOTS = 8  # points of the learning curve
_PILOT_GAMES = 48
_SAVE_SECONDS = 5
_AFTER_AN_EDIT = 0.25
_FEWEST_REPLY_STEPS = 100
_LEAST_PATIENCE, _PATIENCE_IN_GAMES = 200, 10  # in moves, and in games of the pilot

# These are for the evaluation.
SHARP = 0.2  # as `mixing`: only moves that are nearly as good as the best are ever picked
_MOVES = 200_000  # for each rung
_BRIEF = 0.25  # below this effort it has fewer, or the test would outlast the training
_FEWEST_GAMES, _MOST_GAMES = 240, 24_000
_WORTH_MIXING = 0.02  # what a reply must gain, as a share of a win or of a usual payoff


def train(plan: TrainingPlan, workers: Workers) -> dict[str, Any]:
    """Returns the network, and an account of its training."""
    name = f"{plan.key}.weights"
    if not (data := TRAININGS.read(name)):
        data = json.dumps(_train(plan, workers)).encode()
        TRAININGS.write(name, data)
        TRAININGS.remove(f"{plan.key}.unfinished")
    return dict(json.loads(data))


def _train(plan: TrainingPlan, workers: Workers) -> dict[str, Any]:
    roster, first = plan.roster, plan.groups[0][0]
    point, moves_per_game = _pilot(plan, workers)
    steps = plan.spec.effort * USUAL_STEPS * (_AFTER_AN_EDIT if plan.is_edit else 1)
    if plan.games:
        steps = plan.games * moves_per_game / MOVES_PER_STEP
    schedule = Schedule(
        max(SNAPSHOTS, round(steps)), plan.imitates, plan.start is not None, not roster.game.facts
    )
    with explained(roster, Series(GAMES, [first.case], 0, plan.seed)):
        environments = [each for p in shared_out(plan.groups) for each in _environments(plan, p)]
        threads = min(workers.count, joblib.cpu_count())
        trainer = Trainer(roster.game, environments, schedule, plan.seed, threads)
    trainer.start_from(plan.start and plan.start["network"], point)
    snapshots = _run(plan, trainer, workers, threads)
    patience = max(_LEAST_PATIENCE, round(_PATIENCE_IN_GAMES * moves_per_game))
    for each in snapshots:
        each["network"]["patience"] = patience
    account = {
        **plan.spec.model_dump(),
        "effort": schedule.steps / USUAL_STEPS if plan.games else plan.spec.effort,
        "games": int(trainer.progress.games),
        "earlier_games": _all_games(plan.start),
        "against": list(plan.against),
        "key": plan.key,
    }
    network = snapshots[-1]["network"]
    evaluation = Evaluation.of(plan, network, workers, moves_per_game, account["effort"])
    if plan.is_edit and plan.start:
        mixing = plan.start["training"]["mixing"]
    elif evaluation.together or (plan.against and plan.itself not in plan.against):
        mixing = SHARP  # It has no rival that can learn to exploit it.
    else:
        reply = _exploiter(plan, trainer, evaluation, threads)
        reply["network"]["patience"] = patience
        mixing = 1.0 if evaluation.is_exploited_by(reply) else SHARP
    account |= {"mixing": mixing, **evaluation.results(snapshots, mixing)}
    account["dragged"] = round(float((evaluation.lengths(mixing) > patience).mean()), 3)
    return {"mixing": mixing, "network": network, "training": account}


def _all_games(weights: Weights | None) -> int:
    account = weights.get("training", {}) if weights else {}
    return int(account.get("games", 0) + account.get("earlier_games", 0))


def _pilot(plan: TrainingPlan, workers: Workers) -> tuple[float, float]:
    """The usual size of a final margin, and the moves in a game. A few plain games also bring out
    most faults in a game or a rival, where they are explained best."""
    game, first = plan.roster.game, plan.groups[0][0]
    case = replace(first.case, values={}).with_strategies("default", *plan.against)
    rows = play_cases(plan.roster, [case], _PILOT_GAMES, plan.seed, workers=workers)
    if game.payoffs or game.is_judged:
        margins = results_of(rows, game, "score" if game.payoffs else "margin")[0]
    else:
        margins = rows["score_0"] - rows["score_1"]
    column = game.columns.get("turns", "turns")
    moves = float(rows[column].mean()) if column else 100.0
    return max(1.0, round(float(np.sqrt((margins**2.0).mean())), 1)), max(1.0, moves)


def _environments(plan: TrainingPlan, training_case: TrainingCase) -> list[Environment]:
    """The case gives an environment for each rival."""
    roster, case, game = plan.roster, training_case.case, plan.roster.game
    rehearsal, players = 0, players_of(training_case.settings)
    if training_case.fork:
        arguments = (Batch, game.state, game.rules_type, int)
        rehearsal = (
            engine_of(game).compile(training_case.fork.rehearse, arguments, "a rehearsal").address
        )
    alone = Environment(
        game.packed(training_case.settings),
        players,
        training_case.share / max(1, len(plan.against)),
        rehearsal,
        training_case.fork_settings,
        teacher=roster.strategy("default", case) if plan.imitates else None,
    )
    if plan.numbering:
        alone = replace(alone, renumbering=plan.numbering.renumbering(game, training_case.settings))
    fields = (
        [] if label == plan.itself else [roster.strategy(label, case)] * (players - 1)
        for label in plan.against
    )
    return [replace(alone, rivals=field) for field in fields] or [alone]


def _run(
    plan: TrainingPlan, trainer: Trainer, workers: Workers, threads: int
) -> list[dict[str, Any]]:
    """Returns the snapshots: the last is the finished network."""
    name = f"{plan.key}.unfinished"
    snapshots, steps = _resumed(name, trainer), trainer.schedule.steps
    what = f"Training learned for {plan.roster.game.title or plan.roster.game.name}"
    saved = time.monotonic()
    with (
        ThreadPoolExecutor(threads) as pool,
        progress(what, steps - int(trainer.progress.step), "steps") as advance,
    ):
        while trainer.progress.step < steps:
            _step(plan, trainer, pool, workers)
            if trainer.progress.step * SNAPSHOTS >= (len(snapshots) + 1) * steps:
                snapshots.append(
                    {"games": int(trainer.progress.games), "network": _text(plan, trainer)}
                )
            if time.monotonic() > saved + _SAVE_SECONDS:
                _save(name, trainer, snapshots)
                saved = time.monotonic()
            advance(1)
    return snapshots


def _text(plan: TrainingPlan, trainer: Trainer) -> dict[str, Any]:
    text = network_text(trainer.network, trainer.usual_rules)
    return text | {"numbering": plan.numbering.model_dump()} if plan.numbering else text


def _step(plan: TrainingPlan, trainer: Trainer, pool: ThreadPoolExecutor, workers: Workers) -> None:
    try:
        trainer.step(pool)
    except Exception as error:
        # Plain games of the learner are likely to meet the same fault, and then it has its line.
        roster = plan.roster.untrained("learned").with_network({"network": _text(plan, trainer)})
        seated = ("learned", *plan.against)
        cases = [replace(each.case, strategies=seated, values={}) for each in plan.groups[0][:8]]
        play_cases(roster, cases, 5_000, plan.seed, workers=workers)
        raise BalanceError(f"while learned was training: {type(error).__name__}: {error}") from None


def _save(name: str, trainer: Trainer, snapshots: Sequence[Mapping[str, Any]]) -> None:
    text = np.frombuffer(json.dumps(snapshots).encode(), np.uint8)
    np.savez(file := io.BytesIO(), allow_pickle=False, snapshots=text, **trainer.state())
    TRAININGS.write(name, file.getvalue())


def _resumed(name: str, trainer: Trainer) -> list[dict[str, Any]]:
    data = TRAININGS.read(name)
    if data is None:
        return []
    saved = np.load(io.BytesIO(data))
    trainer.restore(saved)
    log.info("Training goes on from step %s.", f"{trainer.progress.step:,}")
    return list(json.loads(saved["snapshots"].tobytes()))


@dataclass(frozen=True)
class Evaluation:
    """How good a new network is: against its earlier selves, and against other players."""

    roster: Roster
    """Its `learned` has the network, and hardly mixes its moves."""
    point: Case
    seed: int
    workers: Workers
    games: int

    @classmethod
    def of(
        cls, plan: TrainingPlan, network: Weights, workers: Workers, moves: float, effort: float
    ) -> Self:
        """`moves` are those of an untrained game. The network's own may be far longer."""
        source = StrategySource("learned", weights={"network": network, "mixing": SHARP})
        roster = replace(plan.roster, named={**plan.roster.named, "learned": source})
        point = replace(plan.groups[0][0].case, weights={}, fork_settings=())
        evaluation = cls(roster, point, fresh_seed(plan.seed, "strength"), workers, _FEWEST_GAMES)
        games = round(
            _MOVES * min(1, effort / _BRIEF) / max(moves, evaluation.lengths(SHARP).mean())
        )
        return replace(evaluation, games=min(max(games, _FEWEST_GAMES), _MOST_GAMES) // 120 * 120)

    @property
    def together(self) -> bool:
        """Whether a player has no rival."""
        return bool(self.roster.game.won) or self.point.players(self.roster.game) == 1

    def _trials(self, rival: str, candidates: Sequence[Weights], mixing: float) -> Any:
        roster = self.roster.reweighted("learned", "learned", {"mixing": mixing})
        candidate = rival if self.together else "learned"
        training = Training(roster, candidate, [self.point], [rival], self.seed, self.workers)
        return training.trials(candidates, self.games, self.seed)

    def is_exploited_by(self, reply: Weights) -> bool:
        """If so, the game has bluffing or guessing in it, and the network must mix its moves."""
        payoffs = self.roster.game.payoffs
        rows = self._trials("learned", [{}, reply], SHARP)
        means = rows.groupby(["deal", "candidate"])["score" if payoffs else "win"].mean().unstack()
        gains = (means[1] - means[0]) / (reply["network"]["point"] if payoffs else 1)
        return bool(gains.mean() - 2 * gains.sem() > _WORTH_MIXING)

    def lengths(self, mixing: float) -> Any:
        """The moves in a few games against itself; 0 if the game keeps no count of them."""
        if not (column := self.roster.game.columns.get("turns", "turns")):
            return np.zeros(1)
        roster = self.roster.reweighted("learned", "learned", {"mixing": mixing})
        seated = [replace(self.point, values={}).with_strategies("learned")]
        return play_cases(roster, seated, _FEWEST_GAMES, self.seed, workers=self.workers)[column]

    def results(self, snapshots: Sequence[Weights], mixing: float) -> dict[str, Any]:
        """In the curve each snapshot takes one seat, and the finished network all the others."""

        def against(rival: str, candidates: Sequence[Weights]) -> list[dict[str, Any]]:
            rows = self._trials(rival, candidates, mixing)
            return [_result(rival, each) for _, each in rows.groupby("candidate")]

        *curve, equal = against("learned", [{"network": each["network"]} for each in snapshots])
        rivals = ["random", "default"] if self.roster.plugin.has_heuristic else ["random"]
        unusual = {"win": equal["win"], "together": self.together}
        return (unusual if self.together or self.roster.game.team else {}) | {
            "players": self.point.players(self.roster.game),
            "payoffs": self.roster.game.payoffs,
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


def _exploiter(
    plan: TrainingPlan, trained: Trainer, evaluation: Evaluation, threads: int
) -> Weights:
    """Briefly trains a best response to the network, as that plays when it hardly mixes."""
    steps, first = trained.schedule.steps, trained.environments[0]
    rivals = [evaluation.roster.strategy("learned", evaluation.point)] * (first.players - 1)
    schedule = Schedule(min(steps, max(_FEWEST_REPLY_STEPS, steps // 100)))
    reply = Trainer(
        trained.game, [replace(first, rivals=rivals)], schedule, evaluation.seed + 1, threads
    )
    reply.start_from(_text(plan, trained), trained.network.point)
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(schedule.steps):
            _step(plan, reply, pool, evaluation.workers)
    return {"network": _text(plan, reply)}
