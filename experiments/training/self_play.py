"""A training of `learned` from end to end. One that is interrupted goes on where it stopped."""

import io
import json
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import joblib
import numpy as np

from experiments.files.errors import BalanceError, log
from experiments.plugin.cases import Series
from experiments.running.backends import Workers
from experiments.running.failures import explained
from experiments.running.in_memory import play_cases
from experiments.running.progress import progress
from experiments.training import cache
from experiments.training.course import Course, Weights
from experiments.training.situations import Practice, shared_out
from experiments.training.strength import SHARP, Examination
from experiments.training.training import results_of
from reports.manifest import GAMES
from simulator.engine import engine_of
from simulator.game import players_of
from simulator.play import Batch
from strategies.learned.schedule import MOVES_PER_STEP, USUAL_STEPS, Schedule
from strategies.learned.stored import network_text
from strategies.learned.trainer import Situation, Trainer

SNAPSHOTS = 8  # points of the learning curve
_PILOT_GAMES = 48
_SAVE_SECONDS = 5
_AFTER_AN_EDIT = 0.25
_FEWEST_REPLY_STEPS = 100
_LEAST_PATIENCE, _PATIENCE_IN_GAMES = 200, 10  # in moves, and in games of the pilot


def train(course: Course, workers: Workers) -> dict[str, Any]:
    """The network, and an account of its training."""
    name = f"{course.key}.weights"
    if not (data := cache.read(name)):
        data = json.dumps(_train(course, workers)).encode()
        cache.write(name, data)
        cache.remove(f"{course.key}.unfinished")
    return dict(json.loads(data))


def _train(course: Course, workers: Workers) -> dict[str, Any]:
    cast, first = course.cast, course.groups[0][0]
    point, moves_per_game = _pilot(course, workers)
    steps = course.entry.effort * USUAL_STEPS * (_AFTER_AN_EDIT if course.is_edit else 1)
    if course.games:
        steps = course.games * moves_per_game / MOVES_PER_STEP
    schedule = Schedule(
        max(SNAPSHOTS, round(steps)), course.copies, course.start is not None, not cast.game.facts
    )
    with explained(cast, Series(GAMES, [first.case], 0, course.seed)):
        situations = [each for p in shared_out(course.groups) for each in _situations(course, p)]
        threads = min(workers.count, joblib.cpu_count())
        trainer = Trainer(cast.game, situations, schedule, course.seed, threads)
    trainer.start_from(course.start and course.start["network"], point)
    snapshots = _run(course, trainer, workers, threads)
    patience = max(_LEAST_PATIENCE, round(_PATIENCE_IN_GAMES * moves_per_game))
    for each in snapshots:
        each["network"]["patience"] = patience
    account = {
        **course.entry.model_dump(),
        "effort": schedule.steps / USUAL_STEPS if course.games else course.entry.effort,
        "games": int(trainer.progress.games),
        "earlier_games": _all_games(course.start),
        "against": list(course.against),
        "key": course.key,
    }
    network = snapshots[-1]["network"]
    exam = Examination.of(course, network, workers, moves_per_game, account["effort"])
    if course.is_edit and course.start:
        mixing = course.start["training"]["mixing"]
    elif exam.together or (course.against and course.itself not in course.against):
        mixing = SHARP  # It has no rival that can learn to exploit it.
    else:
        reply = _quick_reply(course, trainer, exam, threads)
        reply["network"]["patience"] = patience
        mixing = 1.0 if exam.is_exploited_by(reply) else SHARP
    account |= {"mixing": mixing, **exam.results(snapshots, mixing)}
    account["dragged"] = round(float((exam.lengths(mixing) > patience).mean()), 3)
    return {"mixing": mixing, "network": network, "training": account}


def _quick_reply(course: Course, trained: Trainer, exam: Examination, threads: int) -> Weights:
    """A short training against the network when that hardly mixes its moves."""
    steps, first = trained.schedule.steps, trained.situations[0]
    rivals = [exam.cast.strategy("learned", exam.point)] * (first.players - 1)
    schedule = Schedule(min(steps, max(_FEWEST_REPLY_STEPS, steps // 100)))
    reply = Trainer(trained.game, [replace(first, rivals=rivals)], schedule, exam.seed + 1, threads)
    reply.start_from(_text(course, trained), trained.network.point)
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(schedule.steps):
            _step(course, reply, pool, exam.workers)
    return {"network": _text(course, reply)}


def _all_games(weights: Weights | None) -> int:
    account = weights.get("training", {}) if weights else {}
    return int(account.get("games", 0) + account.get("earlier_games", 0))


def _pilot(course: Course, workers: Workers) -> tuple[float, float]:
    """The usual size of a final margin, and the moves in a game. A few plain games also bring out
    most faults in a game or a rival, where they are explained best."""
    game, first = course.cast.game, course.groups[0][0]
    case = replace(first.case, values={}).with_strategies("default", *course.against)
    rows = play_cases(course.cast, [case], _PILOT_GAMES, course.seed, workers=workers)
    if game.payoffs or game.is_judged:
        margins = results_of(rows, game, "score" if game.payoffs else "margin")[0]
    else:
        margins = rows["score_0"] - rows["score_1"]
    column = game.columns.get("turns", "turns")
    moves = float(rows[column].mean()) if column else 100.0
    return max(1.0, round(float(np.sqrt((margins**2.0).mean())), 1)), max(1.0, moves)


def _situations(course: Course, practice: Practice) -> list[Situation]:
    """One for each rival."""
    cast, case, game = course.cast, practice.case, course.cast.game
    rehearsal, players = 0, players_of(practice.settings)
    if practice.fork:
        arguments = (Batch, game.state, game.rules_type, int)
        rehearsal = (
            engine_of(game).compile(practice.fork.rehearse, arguments, "a rehearsal").address
        )
    alone = Situation(
        game.packed(practice.settings),
        players,
        practice.share / max(1, len(course.against)),
        rehearsal,
        practice.fork_settings,
        teacher=cast.strategy("default", case) if course.copies else None,
    )
    if course.numbering:
        alone = replace(alone, renumbering=course.numbering.renumbering(game, practice.settings))
    fields = (
        [] if label == course.itself else [cast.strategy(label, case)] * (players - 1)
        for label in course.against
    )
    return [replace(alone, rivals=field) for field in fields] or [alone]


def _run(course: Course, trainer: Trainer, workers: Workers, threads: int) -> list[dict[str, Any]]:
    """Returns the snapshots: the last is the finished network."""
    name = f"{course.key}.unfinished"
    snapshots, steps = _resumed(name, trainer), trainer.schedule.steps
    what = f"Training learned for {course.cast.game.title or course.cast.game.name}"
    saved = time.monotonic()
    with (
        ThreadPoolExecutor(threads) as pool,
        progress(what, steps - int(trainer.progress.step), "steps") as advance,
    ):
        while trainer.progress.step < steps:
            _step(course, trainer, pool, workers)
            if trainer.progress.step * SNAPSHOTS >= (len(snapshots) + 1) * steps:
                snapshots.append(
                    {"games": int(trainer.progress.games), "network": _text(course, trainer)}
                )
            if time.monotonic() > saved + _SAVE_SECONDS:
                _save(name, trainer, snapshots)
                saved = time.monotonic()
            advance(1)
    return snapshots


def _text(course: Course, trainer: Trainer) -> dict[str, Any]:
    text = network_text(trainer.network, trainer.usual_rules)
    return text | {"numbering": course.numbering.model_dump()} if course.numbering else text


def _step(course: Course, trainer: Trainer, pool: ThreadPoolExecutor, workers: Workers) -> None:
    try:
        trainer.step(pool)
    except Exception as error:
        # Plain games of the pupil are likely to meet the same fault, and then it has its line.
        cast = course.cast.untaught("learned").taught({"network": _text(course, trainer)})
        seated = ("learned", *course.against)
        cases = [replace(each.case, strategies=seated, values={}) for each in course.groups[0][:8]]
        play_cases(cast, cases, 5_000, course.seed, workers=workers)
        raise BalanceError(f"while learned was training: {type(error).__name__}: {error}") from None


def _save(name: str, trainer: Trainer, snapshots: Sequence[Mapping[str, Any]]) -> None:
    text = np.frombuffer(json.dumps(snapshots).encode(), np.uint8)
    np.savez(file := io.BytesIO(), allow_pickle=False, snapshots=text, **trainer.state())
    cache.write(name, file.getvalue())


def _resumed(name: str, trainer: Trainer) -> list[dict[str, Any]]:
    data = cache.read(name)
    if data is None:
        return []
    saved = np.load(io.BytesIO(data))
    trainer.restore(saved)
    log.info("Training goes on from step %s.", f"{trainer.progress.step:,}")
    return list(json.loads(saved["snapshots"].tobytes()))
