"""The training loop. In each step the workers play games, and Adam follows their joint gradient.

The weights depend on the seed, and not on the number of threads.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from simulator.engine import engine_of
from simulator.facts import Renumbering
from simulator.game import Game, Table
from simulator.jit.kernels import kernel
from simulator.jit.primitives import (
    WIDTH,
    Tally,
    Vector,
    add_scaled,
    clear_record,
    copy_record,
    scratch,
)
from simulator.jit.records import Array, Record, array, as_numpy, new
from simulator.play import Batch
from strategies.learned.actor_critic import (
    UNIT,
    Actor,
    Gradient,
    Objective,
    Rollout,
    add_gradient,
    choose_move,
    roll_out,
)
from strategies.learned.network import (
    BIASES,
    FIXED_ROWS,
    MAX_ROWS,
    OWN_SLOTS,
    SECOND_LAYER,
    TAG_SLOTS,
    UNKNOWN,
    WIN_ROWS,
    Network,
    read_network,
    rows_of,
    slots_of,
)
from strategies.learned.player import (
    MAX_RULES,
    Observation,
    load_pursuit,
    observer,
    rule_numbers,
    unusual_rules,
)
from strategies.strategy import Bot, Strategy

USUAL_STEPS = 2400  # for an effort of 1
MOVES_PER_STEP = 8192


_LEARNING_RATE = 0.005  # for up to the usual steps; a longer training gains from smaller ones
_UNAIDED_RATE = 4.0  # this and the next are multiples of that
_WARM_RATE = 0.5
_MOST_SHORT_RATE = 2.2  # a short training that starts by imitating gains from larger steps
_WARM_UP_STEPS, _TRIAL_WARM_UP_STEPS = 50, 10
_IMITATION_SHARE, _MOST_IMITATION_STEPS = 0.08, 400
_GAE_LAMBDA = 0.9
_TRIAL_LAMBDA = 0.95  # The critic does not yet know the new plan, so what follows counts for more.
_ENTROPY_BONUS, _LOG_BARRIER, _LAST_SHARE = 0.05, 0.04, 0.08  # both fade to that share
_FIRST_FOR_WIN, _LAST_FOR_WIN = 0.3, 0.8

_MEAN_RATE = np.float32(0.5)  # more momentum sends bluffing games round in circles
_SQUARE_RATE = 0.005
_EPSILON = np.float32(0.05)  # a seldom-used row, whose gradient is smaller, moves gently
_SECOND_LAYER_SHARE = 0.3  # of the learning rate
_WEIGHT_DECAY = 0.02
_PER_TALLY = np.float32(1 / UNIT)
_TRACE = np.float32(1e-12)  # keeps the moments clear of the tiny numbers that are slow to work on

_SMALLEST_WIN_SIZE, _SMALLEST_POINTS_SIZE = 0.1, 0.2  # or a solved game would magnify its noise
_FACT_NOISE, _SECOND_LAYER_NOISE = 0.1, 0.05
_SHARES = 16  # of a step's games, which the threads take as they come free


@dataclass(frozen=True)
class Schedule:
    """How the learning rate and the objective change from the first step to the last."""

    steps: int
    imitates: bool = False
    """It first imitates a teacher."""
    is_warm: bool = False
    """It starts from trained weights, which smaller steps disturb less."""
    is_unaided: bool = False
    """The game has no `facts`. Its raw numbers are far from what matters, so steps are larger."""
    is_trial: bool = False
    """It has few steps in which to show what it can learn, so it wastes none on small ones."""
    adoption_steps: int = 0
    """If any, pursuits last for only so many steps, in which their moves are copied."""
    weighing_steps: int = 0
    """Or else for so many, in which it learns when their moves pay."""
    epsilon: float = 0.0
    """The share of moves that are made by lot at first. It falls to none."""

    @property
    def imitation_steps(self) -> int:
        if not self.imitates:
            return 0
        return min(round(_IMITATION_SHARE * self.steps), _MOST_IMITATION_STEPS)

    @property
    def pursuing_steps(self) -> int:
        return self.adoption_steps or self.weighing_steps

    def left(self, step: int) -> float:
        """The share of self-play that is still to come."""
        return min(1.0, (self.steps - step) / (self.steps - self.imitation_steps))

    def learning_rate(self, step: int) -> float:
        """It lingers near 0, so that bluffs and calls stop chasing each other and settle."""
        peak = _LEARNING_RATE * math.sqrt(math.sqrt(min(1.0, USUAL_STEPS / self.steps)))
        warm_up = _TRIAL_WARM_UP_STEPS if self.is_trial else _WARM_UP_STEPS
        peak *= (_WARM_RATE if self.is_warm else 1) * min(1.0, (step + 1) / warm_up)
        if self.is_unaided:
            peak *= _UNAIDED_RATE
        elif self.imitates:
            peak *= min(max(1.0, USUAL_STEPS / self.steps), _MOST_SHORT_RATE)
        return peak * self.left(step) * (1 if self.is_trial else self.left(step))

    def objective(self, step: int, payoffs: bool, win_size: float, points_size: float) -> Objective:
        """Points teach more quickly at first, but winning is the aim."""
        left = self.left(step)
        fade = _LAST_SHARE + (1 - _LAST_SHARE) * left
        for_win = 0.0 if payoffs else _LAST_FOR_WIN + (_FIRST_FOR_WIN - _LAST_FOR_WIN) * left
        return new(
            Objective,
            imitates=step < self.imitation_steps,
            adopts=step < self.adoption_steps,
            weighs_pursuit=step < self.weighing_steps,
            epsilon=self.epsilon * left,
            gae_lambda=_TRIAL_LAMBDA if self.is_trial else _GAE_LAMBDA,
            entropy_bonus=_ENTROPY_BONUS * fade,
            log_barrier=_LOG_BARRIER * fade,
            win_weight=for_win / win_size,
            points_weight=(1 - for_win) / points_size,
        )


class Adam(Record):
    """Each weight moves by its gradient's recent mean, over that gradient's usual size.

    Inputs are centred. Otherwise the many facts that hold together would all move one way at once,
    and the units would say the same of every position.
    """

    means: Array[Vector] = array(MAX_ROWS)
    squares: Array[Vector] = array(MAX_ROWS)
    rows: int  # in use
    steps: int  # with this one
    learning_rate: float


@kernel
def gather(target: Gradient, source: Gradient, rows: int) -> int:
    """Move one thread's tallies into another's."""
    sums = scratch(Tally)
    for row in range(rows):
        unit = 0
        while unit < WIDTH:
            sums.of[unit] = target.rows[row].of[unit] + source.rows[row].of[unit]
            unit += 1
        copy_record(target.rows[row], sums)
        clear_record(source.rows[row])
        for kind in range(3):
            target.inputs[row][kind] += source.inputs[row][kind]
            source.inputs[row][kind] = 0
    return 0


@kernel
def take_step(adam: Adam, network: Network, gradient: Gradient) -> int:
    """It goes backwards, since each row needs the gradient of its bias, which comes first."""
    change = scratch(Vector)
    for row in range(adam.rows - 1, UNKNOWN, -1):
        inputs, kind = gradient.inputs[row], 0
        for other in range(3):
            kind = other if abs(inputs[other]) > abs(inputs[kind]) else kind
        bias = BIASES + kind
        mean_input = inputs[kind] / max(1, gradient.inputs[bias][kind]) if row >= WIN_ROWS else 0.0
        _find_change(adam, row, gradient.rows[row], gradient.rows[bias], mean_input, change)
        add_scaled(network.rows[row], network.rows[row], -_WEIGHT_DECAY * adam.learning_rate)
        add_scaled(network.rows[row], change, 1.0)
        add_scaled(network.rows[bias], change, -mean_input)
        clear_record(gradient.rows[row])
        inputs[0] = inputs[1] = inputs[2] = 0
    clear_record(gradient.rows[UNKNOWN])
    return 0


@kernel
def _find_change(
    adam: Adam, row: int, tally: Tally, bias: Tally, mean_input: float, change: Vector
) -> None:
    """Only a `while` loop that writes to `scratch` records becomes vector instructions."""
    share = _SECOND_LAYER_SHARE if SECOND_LAYER <= row < FIXED_ROWS else 1.0
    rate = np.float32(adam.learning_rate * share)
    square_rate = np.float32(max(_SQUARE_RATE, 1 / adam.steps))
    means, squares, centre = scratch(Vector), scratch(Vector), np.float32(mean_input)
    old_means, old_squares, unit = adam.means[row], adam.squares[row], 0
    while unit < WIDTH:
        centred = np.float32(tally.of[unit]) - centre * np.float32(bias.of[unit])
        slope = centred * _PER_TALLY + _TRACE
        mean: Any = old_means.of[unit] + (slope - old_means.of[unit]) * _MEAN_RATE
        square: Any = old_squares.of[unit] + (slope * slope - old_squares.of[unit]) * square_rate
        means.of[unit], squares.of[unit] = mean, square
        change.of[unit] = rate * mean / (np.sqrt(square) + _EPSILON)
        unit += 1
    copy_record(old_means, means)
    copy_record(old_squares, squares)


@dataclass(frozen=True, eq=False)
class Environment:
    """Rules to train under, with any fork's change and any rivals."""

    rules: Record
    players: int
    share: float = 1.0
    """Its share of the games, relative to the other environments' shares."""
    rehearsal: int = 0
    """The address of a fork's change."""
    fork_settings: Sequence[int] = ()
    rivals: Sequence[Strategy] = ()
    """They take the other seats; with none, the actor takes them all."""
    teacher: Strategy | None = None
    pursuit: Mapping[str, Any] | None = None
    """One seat in each game must follow it."""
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
        environments: Sequence[Environment],
        schedule: Schedule,
        seed: int,
        threads: int,
    ) -> None:
        self.game, self.environments, self.schedule, self.seed = game, environments, schedule, seed
        self.network, self.adam, self.progress = new(Network), new(Adam), new(Progress)
        self.usual_rules = rule_numbers(environments[0].rules, environments[0].renumbering)
        compiled = engine_of(game).compile
        self._gather = compiled(gather, (Gradient, Gradient, int), "learning, 1 of 5").run
        self._take_step = compiled(take_step, (Adam, Network, Gradient), "learning, 2 of 5").run
        self._workers = [_Worker(game) for _ in range(min(threads, _SHARES))]
        self._bounds = np.cumsum([environment.share for environment in environments])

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

    def step(self, threads: Executor) -> int:
        """Plays about MOVES_PER_STEP moves, and updates the network once. Returns how many."""
        step, sizes = int(self.progress.step), (self.progress.win_size, self.progress.points_size)
        objective = self.schedule.objective(step, self.game.payoffs, *sizes)
        shares = iter(self._shares())
        work = [
            threads.submit(worker.work, self, objective, shares) for worker in self._workers[1:]
        ]
        moves = self._workers[0].work(self, objective, shares) + sum(each.result() for each in work)
        gradients = [worker.actor.gradient for worker in self._workers]
        for other in gradients[1:]:
            self._gather(gradients[0], other, self.adam.rows)
        self.adam.learning_rate, self.adam.steps = self.schedule.learning_rate(step), step + 1
        self._take_step(self.adam, self.network, gradients[0])
        self._add_rows(gradients)
        self._advance(gradients, moves)
        return moves

    def _shares(self) -> list[tuple[Environment, range]]:
        """The golden ratio spreads the shares evenly over the environments."""
        numbers = _SHARES * self.progress.step + np.arange(_SHARES)
        places = np.searchsorted(self._bounds, numbers * 0.6180339887498949 % 1 * self._bounds[-1])
        size, first = int(self.progress.games_per_share), int(self.progress.games)
        return [
            (self.environments[place], range(first + share * size, first + (share + 1) * size))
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

    def _advance(self, gradients: Sequence[Gradient], moves: int) -> None:
        """Each step has about as many moves, however long a game is."""
        progress, transitions = self.progress, max(1, sum(each.transitions for each in gradients))
        win = math.sqrt(sum(each.win_squares for each in gradients) / transitions) / UNIT
        points = math.sqrt(sum(each.points_squares for each in gradients) / transitions) / UNIT
        progress.win_size += (max(win, _SMALLEST_WIN_SIZE) - progress.win_size) / 10
        progress.points_size += (max(points, _SMALLEST_POINTS_SIZE) - progress.points_size) / 10
        for each in gradients:
            each.transitions = each.win_squares = each.points_squares = 0
        progress.step += 1
        progress.games += _SHARES * progress.games_per_share
        progress.games_per_share = max(
            1, round(progress.games_per_share * MOVES_PER_STEP / max(moves, 1))
        )


class _Worker:
    """One thread's actor, with the game state and the batches that it plays."""

    def __init__(self, game: Game) -> None:
        engine = engine_of(game)
        self.game, self.state = game, new(game.state)
        self.actor = new(Actor, observe=observer(game).address, payoffs=game.payoffs)
        arguments = (Gradient, Network, Rollout, Observation, Objective)
        self.actor.add_gradient = engine.compile(
            add_gradient, arguments, "learning, 3 of 5"
        ).address
        self.actor.choose_move = engine.compile(
            choose_move, (Actor, Network, Table, int, int), "learning, 4 of 5"
        ).address
        self.actor.observation.legal_moves = engine.legal_moves.address
        whole = (Batch, game.state, game.rules_type, Actor, Network)
        self._roll_out = engine.compile(roll_out, whole, "learning, 5 of 5").run
        self._batches: dict[tuple[Environment, bool], tuple[Batch, Any, list[Bot]]] = {}
        self._loaded: object = None

    def work(
        self, trainer: Trainer, objective: Objective, shares: Iterator[tuple[Environment, range]]
    ) -> int:
        """Plays shares until none is left, and returns the moves made."""
        self.actor.objective, self.actor.moves = objective, 0
        for environment, games in shares:
            key = environment, bool(objective.imitates)
            if key not in self._batches:
                self._batches[key] = self._batch(*key, trainer)
            batch, unusual, _ = self._batches[key]
            is_free = 0 < trainer.schedule.pursuing_steps <= trainer.progress.step
            if (environment, is_free) != self._loaded:
                observation, self._loaded = self.actor.observation, (environment, is_free)
                observation.rules, observation.facts.renumbering = unusual, environment.renumbering
                load_pursuit(observation.pursuit, None if is_free else environment.pursuit)
            batch.game_id, batch.stop = games.start, games.stop
            self._roll_out(batch, self.state, environment.rules, self.actor, trainer.network)
        return int(self.actor.moves)

    def _batch(
        self, environment: Environment, imitating: bool, trainer: Trainer
    ) -> tuple[Batch, Any, list[Bot]]:
        """The bots must live as long as the batch."""
        players, teacher = environment.players, environment.teacher
        batch = new(Batch, seed=trainer.seed, players=players, rehearse=environment.rehearsal)
        batch.engine = engine_of(self.game).addresses()
        as_numpy(batch.settings)[: len(environment.fork_settings)] = environment.fork_settings
        seated = [teacher] * players if imitating and teacher else environment.rivals
        made = {id(each): Bot(each, self.game, environment.rules) for each in seated}
        for place, strategy in enumerate(seated):
            batch.lineup[place] = made[id(strategy)].player
        orders = list(permutations(range(players)))
        batch.seating_count = len(orders)
        as_numpy(batch.seatings)[: len(orders), :players] = orders
        unusual = unusual_rules(environment.rules, trainer.usual_rules, environment.renumbering)
        return batch, unusual, list(made.values())
