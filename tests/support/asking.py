"""Questions asked in memory, and loops run on their own."""

from pathlib import Path

import pandas as pd

from experiments.cases import Case, Series
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from experiments.questions.question import Question
from experiments.running.backends import Workers
from experiments.running.runner import play_into
from experiments.setup.experiment import question_series, series_names
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from experiments.store.manifest import add_series, manifest_of
from experiments.store.stored_run import PartTables
from experiments.training.learners import with_trained
from reports.analysis.answers import answers_to
from reports.data import RunData
from tests.conftest import ROOT

DEAF = f"{Path(__file__).with_name('deaf.py')}:deaf"


def run_in_memory(experiment):
    """With every question and second opinion, each after those that it needs."""
    experiment = with_trained(experiment, Workers(1))
    manifest = manifest_of(experiment, [experiment.series])
    run = RunData(manifest, PartTables(manifest.series))
    play_into(run.tables, experiment.roster, experiment.series, Workers(1))
    for name in series_names(experiment):
        if (series := question_series(experiment, name, run)).cases:
            add_series(manifest, experiment.roster, series)
            play_into(run.tables, experiment.roster, series, Workers(1))
    return run


def ask(question, games, game="lost-cities", **keys):
    """The question's answers, from a run with four plain games beside them."""
    asked = {"game": game, "games": 4, "questions": [question], "question_games": {question: games}}
    asked |= {"strategies": ["default"], "second_opinions": False}
    experiment = experiment_of(ExperimentSource("test", asked | keys), Changes())
    return answers_to(run_in_memory(experiment), question)


def table_of(answers, detail=""):
    return answers.run.tables.read(answers.name + (detail and f"_{detail}"))


def rows(question, games, **keys):
    return table_of(ask(question, games, **keys))


def forked(
    monkeypatch, fork, games, strategy="default", settings=(), game="lost-cities", **rules
) -> pd.DataFrame:
    """A fork that no question offers, on the deals of seed 1."""
    roster, tables = Roster(GameSource.find(game, ROOT)), PartTables({})
    monkeypatch.setitem(roster.plugin.questions, "trial", Question("trial", "", list, 1, fork))
    case = Case(rules, (strategy,), fork_settings=settings)
    play_into(tables, roster, Series("trial", [case], games, 1), Workers(1))
    return tables.read("trial")


def covered(intervals, truth):
    """The share of intervals that hold the truth."""
    held = [each.low - 1e-9 <= truth <= each.high + 1e-9 for each in intervals]
    return sum(held) / len(held)
