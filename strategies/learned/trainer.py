"""Training, a step at a time. The weights depend on the seed, and not on the number of threads."""

import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from simulator.engine import engine_of
from simulator.facts import Facts, Renumbering
from simulator.game import Game
from simulator.jit.primitives import copy_record
from simulator.jit.records import Record, as_numpy, new
from simulator.jit.vectors import WIDTH
from simulator.play import Batch
from strategies.learned.adam import Adam, gather, take_step
from strategies.learned.gradient import UNIT, Episode, Gradient, Lesson, add_gradient
from strategies.learned.network import (
    FIXED_ROWS,
    MAX_ROWS,
    OWN_SLOTS,
    SECOND_LAYER,
    TAG_SLOTS,
    Network,
)
from strategies.learned.observing import MAX_RULES, observer, rule_numbers, unusual_rules
from strategies.learned.schedule import MOVES_PER_STEP, Schedule
from strategies.learned.self_play import Pupil, practise
from strategies.learned.stored import read_network, rows_of, slots_of
from strategies.strategy import Bot, Strategy

_SMALLEST_WIN_SIZE, _SMALLEST_POINTS_SIZE = 0.1, 0.2  # or a solved game would magnify its noise
_FACT_NOISE, _SECOND_LAYER_NOISE = 0.1, 0.05
_SHARES = 16  # of a step's games, which the threads take as they come free


@dataclass(frozen=True, eq=False)
class Situation:
    """Rules to practise under, with any fork's change and any rivals."""

    rules: Record
    players: int
    share: float = 1.0
    """Of the games, beside that of the other situations."""
    rehearsal: int = 0
    """The address of a fork's change."""
    fork_settings: Sequence[int] = ()
    rivals: Sequence[Strategy] = ()
    """Those in the other seats; with none, the pupil takes them all."""
    teacher: Strategy | None = None
    renumbering: Renumbering = field(default_factory=lambda: new(Renumbering))


class Progress(Record):
    """With the network and Adam's moments, all that a training needs to go on."""

    step: int
    games: int  # played so far
    games_per_share: int = 2
    win_size: float = 0.1  # this and the next: the usual size of an advantage
    points_size: float = 0.5


class Trainer:
    def __init__(
        self,
        game: Game,
        situations: Sequence[Situation],
        schedule: Schedule,
        seed: int,
        threads: int,
    ) -> None:
        self.game, self.situations, self.schedule, self.seed = game, situations, schedule, seed
        self.network, self.adam, self.progress = new(Network), new(Adam), new(Progress)
        self.usual_rules = rule_numbers(situations[0].rules, situations[0].renumbering)
        compiled = engine_of(game).compile
        self._gather = compiled(gather, (Gradient, Gradient, int), "learning, 1 of 4").run
        self._take_step = compiled(take_step, (Adam, Network, Gradient), "learning, 2 of 4").run
        self._desks = [_Desk(game) for _ in range(min(threads, _SHARES))]
        self._bounds = np.cumsum([situation.share for situation in situations])

    def start_from(self, stored: Mapping[str, Any] | None, point: float) -> None:
        if stored:
            read_network(stored, self.network)
            usual = stored["usual_rules"]
            cells = {name: value for name, value in self.usual_rules.items() if "[" in name}
            # After many edits to a sheet, they would leave no room for the cells that vary now.
            if sum(usual.get(name) != value for name, value in cells.items()) <= MAX_RULES // 2:
                self.usual_rules = usual
        else:
            rows, self.network.point = rows_of(self.network.rows), point
            rows[SECOND_LAYER:FIXED_ROWS] = _SECOND_LAYER_NOISE * self._noise(WIDTH, WIDTH)
        self.adam.rows = FIXED_ROWS + len(slots_of(self.network))

    def state(self) -> dict[str, Any]:
        """All that a training needs to go on, as arrays that `restore` takes."""
        vectors = {name: rows[: self.adam.rows] for name, rows in self._vectors().items()}
        return vectors | {"slots": slots_of(self.network), "progress": np.array(self.progress)}

    def restore(self, state: Mapping[str, Any]) -> None:
        as_numpy(self.network.row_of)[state["slots"]] = FIXED_ROWS + np.arange(len(state["slots"]))
        self.adam.rows = FIXED_ROWS + len(slots_of(self.network))
        for name, rows in self._vectors().items():
            rows[: self.adam.rows] = state[name]
        copy_record(self.progress, state["progress"])

    def _vectors(self) -> dict[str, Any]:
        fields = {"rows": self.network.rows, "means": self.adam.means, "squares": self.adam.squares}
        return {name: rows_of(vectors) for name, vectors in fields.items()}

    def step(self, threads: Executor) -> None:
        step, sizes = int(self.progress.step), (self.progress.win_size, self.progress.points_size)
        lesson = self.schedule.lesson(step, self.game.payoffs, *sizes)
        shares = iter(self._shares())
        work = [threads.submit(desk.work, self, lesson, shares) for desk in self._desks[1:]]
        moves = self._desks[0].work(self, lesson, shares) + sum(each.result() for each in work)
        gradients = [desk.pupil.gradient for desk in self._desks]
        for other in gradients[1:]:
            self._gather(gradients[0], other, self.adam.rows)
        self.adam.learning_rate, self.adam.steps = self.schedule.learning_rate(step), step + 1
        self._take_step(self.adam, self.network, gradients[0])
        self._add_rows(gradients)
        self._note(gradients, moves)

    def _shares(self) -> list[tuple[Situation, range]]:
        """The golden ratio spreads the shares evenly over the situations."""
        numbers = _SHARES * self.progress.step + np.arange(_SHARES)
        places = np.searchsorted(self._bounds, numbers * 0.6180339887498949 % 1 * self._bounds[-1])
        size, first = int(self.progress.games_per_share), int(self.progress.games)
        return [
            (self.situations[place], range(first + share * size, first + (share + 1) * size))
            for share, place in enumerate(places)
        ]

    def _add_rows(self, gradients: Sequence[Gradient]) -> None:
        """A fact starts with a little noise, so that the units differ, and a tag with none."""
        if not any(each.new_count for each in gradients):
            return
        met = [as_numpy(each.new_slots)[: each.new_count] for each in gradients]
        slots = np.unique(np.concatenate(met))[: MAX_ROWS - self.adam.rows]
        rows = self.adam.rows + np.arange(len(slots))
        is_fact = (slots < TAG_SLOTS) | (slots >= OWN_SLOTS)
        rows_of(self.network.rows)[rows] = (
            _FACT_NOISE * is_fact[:, None] * self._noise(len(slots), WIDTH)
        )
        as_numpy(self.network.row_of)[slots] = rows
        self.adam.rows = FIXED_ROWS + len(slots_of(self.network))
        for each in gradients:
            each.new_count = 0

    def _noise(self, *shape: int) -> Any:
        return np.random.default_rng([self.seed, self.progress.step]).uniform(-1, 1, shape)

    def _note(self, gradients: Sequence[Gradient], moves: int) -> None:
        """Each step has about as many moves, however long a game is."""
        progress, choices = self.progress, max(1, sum(each.choices for each in gradients))
        win = math.sqrt(sum(each.win_squares for each in gradients) / choices) / UNIT
        points = math.sqrt(sum(each.points_squares for each in gradients) / choices) / UNIT
        progress.win_size += (max(win, _SMALLEST_WIN_SIZE) - progress.win_size) / 10
        progress.points_size += (max(points, _SMALLEST_POINTS_SIZE) - progress.points_size) / 10
        for each in gradients:
            each.choices = each.win_squares = each.points_squares = 0
        progress.step += 1
        progress.games += _SHARES * progress.games_per_share
        progress.games_per_share = max(
            1, round(progress.games_per_share * MOVES_PER_STEP / max(moves, 1))
        )


class _Desk:
    """What one thread works with."""

    def __init__(self, game: Game) -> None:
        engine = engine_of(game)
        self.game, self.state = game, new(game.state)
        self.pupil = new(Pupil, observe=observer(game).address, payoffs=game.payoffs)
        arguments = (Gradient, Network, Episode, Facts, Lesson)
        self.pupil.add_gradient = engine.compile(
            add_gradient, arguments, "learning, 3 of 4"
        ).address
        self.pupil.decision.legal_moves = engine.legal_moves.address
        whole = (Batch, game.state, game.rules_type, Pupil, Network)
        self._practise = engine.compile(practise, whole, "learning, 4 of 4").run
        self._batches: dict[tuple[Situation, bool], tuple[Batch, Any, list[Bot]]] = {}

    def work(
        self, trainer: Trainer, lesson: Lesson, shares: Iterator[tuple[Situation, range]]
    ) -> int:
        """Returns the moves made."""
        self.pupil.lesson, self.pupil.moves = lesson, 0
        for situation, games in shares:
            key = situation, bool(lesson.teacher)
            if key not in self._batches:
                self._batches[key] = self._batch(*key, trainer)
            batch, self.pupil.decision.rules, _ = self._batches[key]
            self.pupil.decision.facts.renumbering = situation.renumbering
            batch.game_id, batch.stop = games.start, games.stop
            self._practise(batch, self.state, situation.rules, self.pupil, trainer.network)
        return int(self.pupil.moves)

    def _batch(
        self, situation: Situation, copying: bool, trainer: Trainer
    ) -> tuple[Batch, Any, list[Bot]]:
        """The bots must live as long as the batch."""
        players, teacher = situation.players, situation.teacher
        batch = new(Batch, seed=trainer.seed, players=players, rehearse=situation.rehearsal)
        batch.engine = engine_of(self.game).addresses()
        as_numpy(batch.settings)[: len(situation.fork_settings)] = situation.fork_settings
        seated = [teacher] * players if copying and teacher else situation.rivals
        made = {id(each): Bot(each, self.game, situation.rules) for each in seated}
        for place, strategy in enumerate(seated):
            batch.lineup[place] = made[id(strategy)].player
        orders = list(permutations(range(players)))
        batch.seating_count = len(orders)
        as_numpy(batch.seatings)[: len(orders), :players] = orders
        unusual = unusual_rules(situation.rules, trainer.usual_rules, situation.renumbering)
        return batch, unusual, list(made.values())
