"""Runs that leave nothing on disk, for training, checking and tuning."""

from collections.abc import Sequence

import pandas as pd

from experiments.plugin.cases import GAMES, Case, Series
from experiments.plugin.cast import Cast
from experiments.running.backends import Workers
from experiments.running.runner import Runner
from experiments.store.folder import RunFolder
from experiments.store.parts import gaps
from experiments.store.tables import PartTables


def play_cases(
    cast: Cast,
    cases: Sequence[Case],
    games: int,
    seed: int,
    mirrored: bool = False,
    workers: Workers | None = None,
) -> pd.DataFrame:
    """The games table of these cases, all on the same deals."""
    tables = PartTables({})
    play_into(tables, cast, Series(GAMES, cases, games, seed, mirrored), workers or Workers())
    return tables.read(GAMES)


def play_into(
    tables: PartTables,
    cast: Cast,
    series: Series,
    workers: Workers,
    overflow: RunFolder | None = None,
) -> None:
    """Add those of the series' games that the tables lack. Too many for memory go in a folder."""
    todo = gaps(tables.finished.get(series.name, {}), len(series.cases), range(series.games))
    for result in Runner(cast, series, workers).results(todo, encoded=bool(overflow)):
        kept = overflow.write_part(result.part, result.tables) if overflow else result.tables
        tables.add(series.name, {result.part: kept})
