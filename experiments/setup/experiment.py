"""An experiment that is ready to play."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from experiments.plugin.cases import GAMES, Case, Listed, Series
from experiments.plugin.cast import Cast
from experiments.plugin.questions.question import Question
from experiments.setup.experiment_file import ExperimentFile, ExperimentSource

FEWEST_QUESTION_GAMES = 4


@dataclass(frozen=True)
class Experiment:
    source: ExperimentSource
    file: ExperimentFile
    """Its keys, with the command line's games, seed and precision."""
    cast: Cast
    base: Case
    """What the points share."""
    points: Sequence[Case]
    questions: Mapping[str, int]
    """The games for each case of each question, in the order to ask them."""
    asked: Sequence[str] = ()
    """The questions that were named, which need or bring the others."""
    scale: float = 1.0
    """How `--games` scales the questions' games."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """Its rules, vary and wishes as they were written, with those of the command line."""
    start_run: Path | None = None
    """The run whose weights `learned` starts from."""
    start_place: str = ""
    """Where that was named."""
    starts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Weights to start from in place of that run's, by the training that they are for."""

    def asking(self, names: Iterable[str]) -> "Experiment":
        """With these questions, and all that they need and bring."""
        offered, names = self.cast.questions, list(names)
        brought = (each for name in names for each in (name, *offered[name].brings))
        counts, floor = (
            self.file.question_games,
            0 if "games" in self.source.content else self.file.games,
        )
        usual = {
            name: counts.get(name, offered[name].games) for name in with_needs(offered, brought)
        }
        questions = {
            name: max(FEWEST_QUESTION_GAMES, round(games * self.scale), min(games, floor))
            for name, games in usual.items()
        }
        return replace(self, questions=questions, asked=names)

    @property
    def series(self) -> Series:
        return Series(GAMES, self.points, self.file.games, self.file.seed, self.file.mirrored)

    def with_keys(self, **keys: Any) -> "Experiment":
        """With other values for keys of its file, such as games or seed."""
        return replace(self, file=self.file.model_copy(update=keys))


def with_needs(offered: Mapping[str, Question], names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield from with_needs(offered, offered[name].needs)
        yield name


def playable_points(experiment: Experiment, points: Iterable[Case]) -> Iterator[tuple[int, Case]]:
    """Each point with its players. One with a mistake, which is told on its own, gets the default
    rules, so that the other tables' mistakes can be told beside it."""
    for point in points:
        kept = {n: v for n, v in point.rules.items() if n == "players" or isinstance(v, Listed)}
        for case in (point, replace(point, rules=kept)):
            try:
                players = case.players(experiment.cast.game)
            except Exception:  # a user's own game may raise anything
                continue
            yield players, case
            break
