"""Games whose answers are known: real ones with bare cards, and made-up tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from experiments.magic_city import plugin
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from reports.analysis.answers import answers_to
from reports.data import RunData
from tests.support.asking import run_in_memory


def context(questions, games, **keys):
    """An experiment with that many games in each case, those of companion questions too."""
    counts = dict.fromkeys(plugin.questions, games)
    keys = {"strategies": ["default"], "second_opinions": False} | keys
    keys |= {"game": "magic-city", "games": 4, "questions": questions, "question_games": counts}
    return experiment_of(ExperimentSource("test", keys), Changes())


def asked(question, games, strategies=("default",), **rules):
    experiment = context([question], games, rules=rules, strategies=list(strategies))
    return answers_to(run_in_memory(experiment), question)


def bare_rules(folder, *cards, challenges=("AA,2",), **rules):
    """No workers, and every card scores 1: each player scores 2 a round and nobody buys."""
    plain = [f"Vote {number},Politics,40,1," for number in range(3)]
    (folder / "cards.csv").write_text("\n".join(["name,type,copies,points,effect", *plain, *cards]))
    (folder / "challenges.csv").write_text("\n".join(["letters,points", *challenges]))
    lists = {name: str(folder / f"{name}.csv") for name in ("cards", "challenges")}
    return lists | {"starting_workers": 0} | rules


@dataclass
class MadeUp:
    frames: dict
    cases: int
    games: int

    def columns(self, table):
        return list(self.frames.get(table, []))

    def scan(self, table, columns, reduce):
        return iter([reduce(self.frames[table][columns])])

    def games_played(self, series):
        return [self.games] * self.cases if series in self.frames else []


def made_up(answers, **columns):
    """The question's cases, with a table of our own. Each column is an array by case and game."""
    cases, games = next(iter(columns.values())).shape
    keys = dict(zip(("point", "game_id"), np.indices((cases, games), np.int32), strict=True))
    frame = pd.DataFrame({name: np.ravel(values) for name, values in (keys | columns).items()})
    run = RunData(answers.run.manifest, MadeUp({answers.name: frame}, cases, games))
    return answers_to(run, answers.name)


def made_up_forks(answers, effects, rng, games=400, completion=0.0):
    """Margins with these true means. Most of their luck is the deal's, which the cases share."""
    shape = (len(effects), games)
    done = rng.random(shape) < np.reshape(completion, (-1, 1))
    margin = np.reshape(effects, (-1, 1)) + rng.normal(0, 20, games) + rng.normal(0, 6, shape)
    zeros = np.zeros(shape, np.int32)
    outcomes = {"margin": margin, "win": margin > 0, "result": done}
    outcomes |= {"stalled": zeros, "overruled": zeros}
    return made_up(answers, **{f"{name}_subject": each for name, each in outcomes.items()})


def covers(estimate, truth):
    low, high = estimate.limits()
    return (low <= truth) & (truth <= high)
