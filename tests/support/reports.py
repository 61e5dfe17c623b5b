"""Runs to report on: made-up tables with a known truth, and small real ones."""

import json
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from experiments.running.backends import Workers
from experiments.setup.experiment_file import Changes, ExperimentSource
from experiments.setup.reader import experiment_of
from experiments.setup.study import Study
from experiments.sweeping.report import stored_report, write_report
from experiments.sweeping.sweep import sweep
from reports.data import RunData
from reports.manifest import Manifest, StoredCase, StoredGame, StoredSeries
from reports.statistics.estimates import FOLDS


@dataclass
class Frames:
    """A games table, cut into parts of uneven size."""

    games: object
    points: int
    scans: int = 0

    def columns(self, table):
        return list(self.games)

    def scan(self, table, columns, reduce):
        self.scans += 1
        cuts = sorted([0, 1, len(self.games) // 3, len(self.games)])
        return (reduce(self.games[list(columns)][a:b]) for a, b in pairwise(cuts))

    def games_played(self, series):
        played = np.bincount(self.games["point"], minlength=self.points).tolist()
        return played if series == "games" else []


def made_up(games, lineups=(("a", "a"),), games_per_deal=1):
    cases = [
        StoredCase.model_construct(
            values={}, rules={}, strategies=list(each), games_per_deal=games_per_deal
        )
        for each in lineups
    ]
    manifest = Manifest.model_construct(
        game=StoredGame.model_construct(length="rounds"),
        **{key: {} for key in ("targets", "precision", "rules", "lists")},
        series={"games": StoredSeries.model_construct(tables=["games"], cases=cases)},
    )
    return RunData(manifest, Frames(games, len(cases)))


def by_fold(values):
    """Fold sums along the last axis, with a deal for each value."""
    folds = np.arange(np.shape(values)[-1]) % FOLDS
    return np.asarray(values, float) @ (folds[:, None] == np.arange(FOLDS))


def experiment(game, games=200, name="test", **keys):
    content = {"game": game, "games": games, "strategies": ["random"], "questions": []}
    content |= {"second_opinions": False} | keys
    return experiment_of(ExperimentSource(name, content), Changes())


def played(folder, game="magic-city", games=200, **keys):
    study = Study("test", "", [experiment(game, games, **keys)])
    return sweep(study, folder, Workers(1), "balance sweep test.toml")


def report(run):
    return stored_report(run)


def written(run):
    """The terminal's text, the page and the summary, which must be strict JSON."""

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    text, folder = write_report(run), run.folder.path
    summary = json.loads((folder / "summary.json").read_text("utf-8"), parse_constant=refuse)
    return text, (folder / "report.html").read_text("utf-8"), summary


def section(page, title):
    (found,) = (s for chapter in page.chapters for s in chapter.sections if s.title == title)
    return found
