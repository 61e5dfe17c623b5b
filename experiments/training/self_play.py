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
_AFTER_AN_EDIT, _WARM = 0.2, 0.5  # of the effort
_FIRST_STEPS, _LAST_STEPS, _LAST_WARM_STEPS = 1200, 5000, 2400
_AGAINST_EARLIER, _NEAR_MISSES = 0.1, 0.3  # the last stage's games for them, beside its own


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
        curve = _stage(stages, "Training", _practice(plan), _schedule(plan, steps), start)
    else:
        schedule = _schedule(plan, scale * _FIRST_STEPS)
        curve = _stage(stages, "Training", [*map(Practice, points)], schedule, start)
    best = curve[-1]
    mixing = Evaluation(stages, best.network, points[0]).best_mixing()
    if not (plan.games or plan.against or plan.is_hurried):
        explorer = Explorer(stages, points, scale, mixing, best)
        if plan.searches and scale >= LEAST_SCALE:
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
    """It meets the earlier incumbents, so that it cannot forget how to beat them. Where there are
    none, it has the time that they would have taken. For a while it also tries the near misses."""
    stages, first, earlier = explorer.stages, explorer.points[0], explorer.earlier
    practice = _practice(stages.plan)
    whole = sum(each.case.share for each in practice)
    if earlier and not Evaluation(stages, explorer.incumbent.network, first).together:
        rivalled = replace(first, share=whole * _AGAINST_EARLIER / len(earlier))
        practice += [Practice(rivalled, each.network) for each in earlier]
    practice += explorer.near_misses(whole * _NEAR_MISSES)
    steps = _LAST_WARM_STEPS if stages.plan.start else _LAST_STEPS
    steps = _FIRST_STEPS if earlier or stages.plan.is_for_copies else steps
    schedule = _schedule(stages.plan, scale * steps)
    schedule = replace(
        schedule,
        imitates=False,
        is_warm=schedule.is_warm or bool(earlier),
        weighing_steps=schedule.steps // 2,
    )
    return _stage(stages, "Finishing", practice, schedule, explorer.incumbent, explorer.mixing)


def _practice(plan: TrainingPlan) -> list[Practice]:
    """Every case, once for each rival."""
    rivals = [None if label == plan.itself else label for label in plan.against] or [None]
    return [
        Practice(replace(case, share=case.share / len(rivals)), rival)
        for case in shared_out(plan.groups)
        for rival in rivals
    ]


def _schedule(plan: TrainingPlan, steps: float) -> Schedule:
    is_warm, is_unaided = plan.start is not None, not plan.roster.game.has_own_facts
    return Schedule(max(SNAPSHOTS, round(steps)), plan.imitates, is_warm, is_unaided)


def _stage(
    stages: Stages,
    doing: str,
    practice: Sequence[Practice],
    schedule: Schedule,
    start: Snapshot | None,
    mixing: float = 1.0,
) -> list[Snapshot]:
    with progress(f"{doing} learned for {stages.plan.title}", schedule.steps, "steps") as advance:
        return stages.train(practice, schedule, start, advance, SNAPSHOTS, mixing)


def _all_games(weights: Weights | None) -> int:
    account = weights.get("training", {}) if weights else {}
    return int(account.get("games", 0) + account.get("earlier_games", 0))
