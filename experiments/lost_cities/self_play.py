"""Training `learned`: it copies `default` for a short while, then improves by self-play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from experiments.files.errors import BalanceError
from experiments.lost_cities.self_play_games import Lesson, learn_from_games
from experiments.lost_cities.self_play_gradient import Pupil
from experiments.plugin.cases import Case
from experiments.running.progress import progress
from experiments.setup.planning import fresh_seed
from experiments.training.training import Training, Weights
from simulator.engine import engine_of
from simulator.errors import IllegalMove
from simulator.jit.records import as_numpy, new
from simulator.lost_cities import GAME
from simulator.lost_cities.state import Rules, State
from simulator.play import Player
from strategies.lost_cities.features import ROWS
from strategies.lost_cities.network import OUTPUTS, RULES_THAT_MATTER, UNITS
from strategies.strategy import Bot

GENERATIONS = 100
GAMES = 15_000  # in a generation
_POINT = 0.05
_DELAY_COST = 0.1  # in points
_DECIMALS = 3


@dataclass(frozen=True)
class Stage:
    """The step sizes and the curiosity fall evenly to nothing over a stage."""

    copies: bool
    games_per_step: int
    actor_step: float
    critic_step: float
    curiosity: float
    foresight: float


COPYING = Stage(True, 32, actor_step=0.01, critic_step=0.003, curiosity=0.01, foresight=0.8)
PLAYING = Stage(False, 192, actor_step=0.007, critic_step=0.004, curiosity=0.003, foresight=0.9)
_COPYING_SHARE, _MOST_COPYING_GAMES = 0.5, 48_000


def self_play(training: Training) -> Weights:
    """`learned` starts from nothing, so that a seed remakes it; a weights file is trained on."""
    games = (training.generations or GENERATIONS) * (training.games or GAMES)
    start = training.cast.source_of(training.label).weights
    copying = 0 if start else min(_MOST_COPYING_GAMES, round(_COPYING_SHARE * games))
    if training.against:
        training.trials([{}], 24, training.seed)  # a faulty rival is explained best there
    lesson = _first_lesson(training.seed, start)
    tables = cycle([table for point in training.points for table in _tables(training, point)])
    with progress(f"Training {training.label}", games) as advance:
        for stage, count in ((COPYING, copying), (PLAYING, games - copying)):
            for played in _study(lesson, stage, count, tables):
                advance(played)
    network = lesson.actor.network
    return {
        "rows": _rounded(network.rows),
        "outputs": _rounded(network.outputs),
        "trained_for": _ranges(training.points),
    }


@dataclass(frozen=True)
class _Table:
    """One rule set, with the players that the pupil meets under it."""

    rules: Rules
    teacher: Bot
    rival: Bot | None  # None for itself


def _tables(training: Training, point: Case) -> list[_Table]:
    """Each deal of a match is played as a game of its own."""
    rules = GAME.packed(point.with_rules(deals=1).settings(GAME))
    teacher = Bot(training.cast.plugin.strategies["default"], GAME, rules)
    rivals = (
        None if label == training.label else Bot(training.cast.strategy(label, point), GAME, rules)
        for label in training.against or [training.label]
    )
    return [_Table(rules, teacher, rival) for rival in rivals]


def _first_lesson(seed: int, start: Weights) -> Lesson:
    lesson = new(Lesson, engine=engine_of(GAME).addresses(), seed=fresh_seed(seed, "self-play"))
    lesson.point, lesson.delay_cost = _POINT, _POINT * _DELAY_COST
    luck = np.random.default_rng(lesson.seed % 2**32)
    for pupil, given in ((lesson.actor, start), (lesson.critic, {})):
        pupil.units = UNITS
        as_numpy(pupil.network.rows)[:] = given.get("rows", luck.normal(0, 0.1, (ROWS, UNITS)))
        outputs = given.get("outputs", luck.normal(0, 0.2, (UNITS, OUTPUTS)))
        as_numpy(pupil.network.outputs)[:] = as_numpy(pupil.by_output).T[:] = outputs
    return lesson


def _study(lesson: Lesson, stage: Stage, games: int, tables: Iterator[_Table]) -> Iterator[int]:
    """Yields the number of games after each step."""
    loop = engine_of(GAME).compile(learn_from_games, (Lesson, State, Rules), "self-play")
    actor, critic, state = _Adam(lesson.actor), _Adam(lesson.critic), new(State)
    for done, table in zip(range(0, games, stage.games_per_step), tables, strict=False):
        left, count = 1 - done / games, min(stage.games_per_step, games - done)
        lesson.teacher = table.teacher.player if stage.copies else new(Player)
        lesson.rival = table.rival.player if table.rival else new(Player)
        lesson.curiosity, lesson.foresight = stage.curiosity * left, stage.foresight
        lesson.stop = lesson.game + count
        try:
            loop.run(lesson, state, table.rules)
        except Exception as error:
            if table.rival is None:
                raise
            fault = "moved illegally" if isinstance(error, IllegalMove) else f"raised {error!r}"
            raise BalanceError(f"{table.rival.strategy.name} {fault} during training") from None
        actor.step(stage.actor_step * left)
        critic.step(stage.critic_step * left)
        yield count


class _Adam:
    """Adam, with a floor under each weight's scale so that a seldom-used row moves gently."""

    def __init__(self, pupil: Pupil) -> None:
        self.pupil, self.steps = pupil, 0
        pairs = (pupil.network.rows, pupil.row_slopes), (pupil.by_output, pupil.output_slopes)
        self.parts = [
            (as_numpy(weights), as_numpy(slopes), *np.zeros((2, *as_numpy(slopes).shape), "f4"))
            for weights, slopes in pairs
        ]

    def step(self, size: float) -> None:
        self.steps += 1
        for weights, slopes, mean, square in self.parts:
            mean += 0.2 * (slopes - mean)
            square += max(0.005, 1 / self.steps) * (slopes * slopes - square)
            weights += size * mean / (np.sqrt(square + 0.3 * square.mean()) + 1e-3)
            slopes[:] = 0
        as_numpy(self.pupil.network.outputs)[:] = as_numpy(self.pupil.by_output).T


def _rounded(weights: Any) -> Any:
    return (np.round(as_numpy(weights).astype(float), _DECIMALS) + 0.0).tolist()


def _ranges(points: Sequence[Case]) -> list[list[int]]:
    settings = [point.settings(GAME) for point in points]
    values = ([int(getattr(each, name)) for each in settings] for name in RULES_THAT_MATTER)
    return [[min(those), max(those)] for those in values]
