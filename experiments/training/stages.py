"""One stage of a training: so many steps from a start, kept in the cache under all it depends on.

No key holds a move's words. A stage that is interrupted goes on where it stopped.
"""

import io
import json
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from random import Random
from typing import Any, TypeVar
from zlib import crc32

import numpy as np

from experiments.cases import Series
from experiments.files.errors import BalanceError, log
from experiments.plugin.roster import Roster
from experiments.running.backends import Workers
from experiments.running.replay import explained
from experiments.running.runner import play_cases
from experiments.training.fitting import results_of
from experiments.training.plan import TrainingCase, TrainingPlan, Weights, digest
from reports.manifest import GAMES
from simulator.engine import engine_of
from simulator.game import players_of
from simulator.jit.cache import TRAININGS
from simulator.jit.records import raw
from simulator.match import Match
from simulator.play import Batch
from strategies.learned.network import network_text
from strategies.learned.trainer import Environment, Schedule, Trainer

_PILOT_GAMES = 48
_SAVE_SECONDS = 5
_LINES_COMPARED, _MOST_EPSILON = 8, 0.15
_LEAST_PATIENCE, _PATIENCE_IN_GAMES = 200, 10  # in moves, and in games of the pilot

T = TypeVar("T")


@dataclass(frozen=True)
class Snapshot:
    network: Weights
    games: int
    """Behind it in this training, over all the stages that led to it."""


@dataclass(frozen=True)
class Practice:
    """A case to train on, with any rival that takes the other seats, and any pursuit."""

    case: TrainingCase
    rival: str | Weights | None = None
    """A label, or a network."""
    pursuit: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Stages:
    plan: TrainingPlan
    workers: Workers

    @cached_property
    def pilot(self) -> tuple[float, float]:
        """The usual size of a final margin, and the moves in a game. A few plain games also bring
        out most faults in a game or a rival, where they are explained best."""
        plan = self.plan
        game, first = plan.roster.game, plan.groups[0][0]
        case = replace(first.case, values={}).with_strategies("default", *plan.against)
        rows = play_cases(plan.roster, [case], _PILOT_GAMES, plan.seed, workers=self.workers)
        if game.payoffs or game.is_judged:
            margins = results_of(rows, game, "score" if game.payoffs else "margin")[0]
        else:
            margins = rows["score_0"] - rows["score_1"]
        column = game.columns.get("turns", "turns")
        moves = float(rows[column].mean()) if column else 100.0
        return max(1.0, round(float(np.sqrt((margins**2.0).mean())), 1)), max(1.0, moves)

    @property
    def patience(self) -> int:
        return max(_LEAST_PATIENCE, round(_PATIENCE_IN_GAMES * self.pilot[1]))

    @cached_property
    def epsilon(self) -> float:
        """With no luck, self-play soon keeps to a few lines and forgets how to answer the rest. So
        about one move in a game is made by lot."""
        game, settings = self.plan.roster.game, self.plan.groups[0][0].settings
        epsilon = min(_MOST_EPSILON, 1 / self.pilot[1])
        for line in range(_LINES_COMPARED):
            one, other = (_views(Match(game, settings, line, deal), line) for deal in (0, 1))
            if one != other:
                return 0.0
        return epsilon

    def remembered(self, depends_on: object, work: Callable[[], T]) -> T:
        """The result as JSON gives it back, so that it is the same from the cache."""
        name = f"{digest([self.plan.basis, depends_on])}.result"
        if not (data := TRAININGS.read(name)):
            TRAININGS.write(name, data := json.dumps(work()).encode())
        return json.loads(data)  # type: ignore[no-any-return]

    def identity(self, case: TrainingCase, network: Weights | None = None) -> object:
        """All of a case and a network that decides how games go, for `remembered`."""
        numbering = self.plan.numbering
        tables = numbering and raw(numbering.renumbering(self.plan.roster.game, case.settings))
        numbers = network and {n: v for n, v in network.items() if n != "numbering"}
        return [
            case.key,
            case.share,
            case.fork_content,
            case.case.weights,
            numbers,
            crc32(tables or b""),
        ]

    def whole(self, network: Weights) -> dict[str, Any]:
        """With what it needs to play, beside its numbers."""
        numbering = {"numbering": self.plan.numbering.model_dump()} if self.plan.numbering else {}
        return {**network, "patience": self.patience, **numbering}

    def seated(self, network: Weights, mixing: float) -> Roster:
        """Its `learned` has this network."""
        roster = self.plan.roster.untrained("learned")
        source = replace(
            roster.source_of("learned"), weights={"network": network, "mixing": mixing}
        )
        return replace(roster, named={**roster.named, "learned": source})

    def train(
        self,
        practice: Sequence[Practice],
        schedule: Schedule,
        start: Snapshot | None,
        advance: Callable[[int], None] = lambda _: None,
        snapshots: int = 1,
        mixing: float = 1.0,
    ) -> list[Snapshot]:
        """The last snapshot is the finished network. `mixing` is that of rivals' networks."""
        cases = [self._described(each) for each in practice]
        schedule = replace(schedule, epsilon=self.epsilon)
        begun = start and self.identity(practice[0].case, start.network)
        key = digest([self.plan.basis, cases, asdict(schedule), begun, snapshots, mixing])
        seed = self.plan.seed + (crc32(start.network["rows"].encode()) if start else 0)  # new deals

        def work() -> list[dict[str, Any]]:
            first = practice[0].case.case
            with explained(self.plan.roster, Series(GAMES, [first], 0, self.plan.seed)):
                environments = [self._environment(each, schedule, mixing) for each in practice]
                threads = self.workers.here
                trainer = Trainer(self.plan.roster.game, environments, schedule, seed, threads)
            trainer.start_from(start.network if start else None, self.pilot[0])
            with ThreadPoolExecutor(threads) as pool:
                return self._run(f"{key}.unfinished", trainer, pool, advance, snapshots)

        before = start.games if start else 0
        return [
            Snapshot(self.whole(each["network"]), before + each["games"])
            for each in self.remembered(key, work)
        ]

    def _described(self, practice: Practice) -> object:
        if isinstance(practice.rival, str):
            return self.identity(practice.case), practice.rival, practice.pursuit
        return self.identity(practice.case, practice.rival), practice.pursuit

    def _environment(self, practice: Practice, schedule: Schedule, mixing: float) -> Environment:
        training_case, roster = practice.case, self.plan.roster
        game, case, players = roster.game, training_case.case, players_of(training_case.settings)
        rehearsal = 0
        if fork := training_case.fork:
            arguments = (Batch, game.state, game.rules_type, int)
            rehearsal = engine_of(game).compile(fork.rehearse, arguments, "a rehearsal").address
        environment = Environment(
            game.packed(training_case.settings),
            players,
            training_case.share,
            rehearsal,
            training_case.fork_settings,
            teacher=roster.strategy("default", case) if schedule.imitates else None,
            pursuit=practice.pursuit,
        )
        if numbering := self.plan.numbering:
            renumbering = numbering.renumbering(game, training_case.settings)
            environment = replace(environment, renumbering=renumbering)
        if practice.rival is None:
            return environment
        if isinstance(practice.rival, str):
            rival = roster.strategy(practice.rival, case)
        else:
            rival = self.seated(practice.rival, mixing).strategy(
                "learned", replace(case, weights={})
            )
        return replace(environment, rivals=[rival] * (players - 1))

    def _run(
        self,
        name: str,
        trainer: Trainer,
        pool: ThreadPoolExecutor,
        advance: Callable[[int], None],
        wanted: int,
    ) -> list[dict[str, Any]]:
        snapshots, steps, saved = _resumed(name, trainer), trainer.schedule.steps, time.monotonic()
        while trainer.progress.step < steps:
            self._step(trainer, pool)
            if trainer.progress.step * wanted >= (len(snapshots) + 1) * steps:
                network = network_text(trainer.network, trainer.usual_rules)
                snapshots.append({"games": int(trainer.progress.games), "network": network})
            if time.monotonic() > saved + _SAVE_SECONDS:
                _save(name, trainer, snapshots)
                saved = time.monotonic()
            advance(1)
        TRAININGS.remove(name)
        return snapshots

    def _step(self, trainer: Trainer, pool: ThreadPoolExecutor) -> None:
        try:
            trainer.step(pool)
        except Exception as error:
            # Plain games of the learner are likely to meet the same fault, and name its line.
            plan, seated = self.plan, ("learned", *self.plan.against)
            roster = self.seated(self.whole(network_text(trainer.network, trainer.usual_rules)), 1)
            cases = [
                replace(each.case, strategies=seated, values={}) for each in plan.groups[0][:8]
            ]
            play_cases(roster, cases, 5_000, plan.seed, workers=self.workers)
            reason = f"{type(error).__name__}: {error}"
            raise BalanceError(f"while learned was training: {reason}") from None


def _views(match: Match, seed: int) -> list[bytes]:
    """What each mover sees in a game of random moves."""
    lot, seen = Random(seed), list[bytes]()
    while not match.over and len(seen) < _LEAST_PATIENCE:
        seen.append(raw(match.table) + raw(match.state.seats[match.table.to_move]))
        match.apply(lot.choice(match.legal_moves()))
    return seen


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
