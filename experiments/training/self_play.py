"""A training of `learned` from end to end: a first player, a search for plans that it has missed,
and a last stage that takes in the questions' cases."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from experiments.running.backends import Workers, progress
from experiments.training.evaluation import Evaluation
from experiments.training.exploring import LEAST_SCALE, Explorer
from experiments.training.plan import TrainingPlan, Weights, shared_out
from experiments.training.stages import Practice, Snapshot, Stages
from simulator.jit.cache import TRAININGS
from strategies.learned.trainer import MOVES_PER_STEP, USUAL_STEPS, Schedule

SNAPSHOTS = 4  # of a stage, for the learning curve
_AFTER_AN_EDIT, _WARM = 0.25, 0.5  # of the effort
_FIRST_STEPS, _LAST_STEPS = 1200, 4000
_AGAINST_EARLIER = 0.1  # of the last stage's games


def train(plan: TrainingPlan, workers: Workers) -> dict[str, Any]:
    """Returns the network, and an account of its training."""
    name = f"{plan.key}.weights"
    if not (data := TRAININGS.read(name)):
        data = json.dumps(_train(plan, workers)).encode()
        TRAININGS.write(name, data)
    return dict(json.loads(data))


def _train(plan: TrainingPlan, workers: Workers) -> dict[str, Any]:
    stages, points = Stages(plan, workers), shared_out(plan.groups[:1])
    start = Snapshot(plan.start["network"], 0) if plan.start else None
    scale = plan.spec.effort * (_AFTER_AN_EDIT if plan.is_edit else _WARM if start else 1)
    account, earlier = plan.spec.model_dump(), list[Snapshot]()
    if plan.games or plan.against:
        steps = plan.spec.effort * USUAL_STEPS
        if plan.games:
            steps = plan.games * stages.pilot[1] / MOVES_PER_STEP
            account["effort"] = max(SNAPSHOTS, round(steps)) / USUAL_STEPS
        curve = _stage(stages, "Training", _practice(plan), steps, start)
        account["explored"] = False
    else:
        curve = _stage(stages, "Training", [*map(Practice, points)], scale * _FIRST_STEPS, start)
    best = curve[-1]
    mixing = Evaluation(stages, best.network, points[0]).best_mixing()
    if account["explored"]:
        explorer = Explorer(stages, points, scale, mixing, best)
        if scale >= LEAST_SCALE:
            explorer.explore()
            account |= {"searched": True, **explorer.account()}
        earlier = explorer.earlier
        curve += _last_stage(explorer, scale)
        best = curve[-1]
    evaluation = Evaluation(stages, best.network, points[0], mixing)
    account |= {
        "games": best.games,
        "earlier_games": _all_games(plan.start),
        "against": list(plan.against),
        "key": plan.key,
        "mixing": mixing,
        **evaluation.results(curve[:-1], earlier),
        "adaptation": evaluation.adaptation(plan.groups[0]),
    }
    return {"mixing": mixing, "network": best.network, "training": account}


def _last_stage(explorer: Explorer, scale: float) -> list[Snapshot]:
    """It also meets the earlier incumbents, so that it cannot forget how to beat them. Where
    there are none, it has the time that they would have taken."""
    stages, points = explorer.stages, explorer.points
    practice = _practice(stages.plan)
    share = _AGAINST_EARLIER * sum(each.case.share for each in practice)
    if not Evaluation(stages, explorer.incumbent.network, points[0]).together:
        practice += [
            Practice(replace(points[0], share=share / len(explorer.earlier)), each.network)
            for each in explorer.earlier
        ]
    steps = scale * (_FIRST_STEPS if explorer.earlier else _LAST_STEPS)
    return _stage(stages, "Finishing", practice, steps, explorer.incumbent, explorer.mixing)


def _practice(plan: TrainingPlan) -> list[Practice]:
    """Every case, once for each rival."""
    rivals = [None if label == plan.itself else label for label in plan.against] or [None]
    return [
        Practice(replace(case, share=case.share / len(rivals)), rival)
        for case in shared_out(plan.groups)
        for rival in rivals
    ]


def _stage(
    stages: Stages,
    doing: str,
    practice: Sequence[Practice],
    steps: float,
    start: Snapshot | None,
    mixing: float = 1.0,
) -> list[Snapshot]:
    plan = stages.plan
    schedule = Schedule(
        max(SNAPSHOTS, round(steps)),
        imitates=plan.imitates and not start,
        is_warm=bool(start and (plan.start or steps < _LAST_STEPS * plan.spec.effort)),
        is_unaided=not plan.roster.game.has_own_facts,
    )
    with progress(f"{doing} learned for {plan.title}", schedule.steps, "steps") as advance:
        return stages.train(practice, schedule, start, advance, SNAPSHOTS, mixing)


def _all_games(weights: Weights | None) -> int:
    account = weights.get("training", {}) if weights else {}
    return int(account.get("games", 0) + account.get("earlier_games", 0))
