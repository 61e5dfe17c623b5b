"""Whether today's code plays stored games as they were recorded. Shipped code is judged so."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from experiments.files.errors import BadInput
from experiments.plugin.cases import Series
from experiments.plugin.cast import Cast
from experiments.running.backends import Workers
from experiments.running.runner import Runner
from experiments.store.folder import RunFolder
from experiments.store.parts import Part, encode
from reports.manifest import Manifest

MOST_GAMES = 256  # of one case
SECONDS = 0.05  # for each case: with slow players, a few games are enough

Rows = dict[str, list[dict[str, Any]]]  # by table


def changed_play(folder: RunFolder, cast: Cast, series: Series, tables: Sequence[str]) -> bool:
    """Plays some stored games again, for each set of players in the series."""
    firsts = {}
    for part in sorted(folder.sound_parts(tables), reverse=True):
        for point in part.points:
            firsts[tuple(series.cases[point].strategies)] = point, part.game_ids[:MOST_GAMES]
    return not all(
        plays_as_recorded(cast, series, point, ids, recorded_rows(folder, tables, point, ids))
        for point, game_ids in firsts.values()
        for ids in _while_quick(game_ids)
    )


def _while_quick(game_ids: range) -> Iterator[range]:
    yield game_ids[:1]  # this one may have to compile
    done, deadline = 1, time.monotonic() + SECONDS
    while done < len(game_ids):
        yield game_ids[done : 4 * done]
        done = 4 * done if time.monotonic() < deadline else len(game_ids)


def play_changed(manifest: Manifest) -> str:
    """The cause, when stored games go otherwise with the same code of the user's."""
    version = manifest.versions["balance-sim"]
    sources = [manifest.game.source, *manifest.strategies.values()]
    theirs = "a file that your code reads was edited, or " * any(s.file for s in sources)
    return (
        f"{theirs}a rule or a player has changed since balance {version}, which played this run; "
        "install that version to play its games again"
    )


def recorded_rows(folder: RunFolder, tables: Sequence[str], point: int, game_ids: range) -> Rows:
    """Of games that one part holds."""
    rows = {}
    for table in tables:
        for part, path in folder.files(table):
            if point in part.points and {game_ids[0], game_ids[-1]} <= set(part.game_ids):
                data = path.read_bytes()
                if part.file_name(data) != path.name:
                    raise BadInput(f"{path} is damaged; run the run's own command to mend it")
                rows[table] = _rows(data, point, game_ids)
    if len(rows) < len(tables):
        raise BadInput(
            f"{folder.path} has no game {game_ids[0]} at point {point}; ids count from 0"
        )
    return rows


def plays_as_recorded(cast: Cast, series: Series, point: int, game_ids: range, rows: Rows) -> bool:
    part = Part(point, game_ids.start, point + 1, game_ids.stop)
    tables = Runner(cast, series, Workers()).played_here(part).tables
    played = {name: _rows(encode(table), point, game_ids) for name, table in tables.items()}
    return rows.keys() == played.keys() and all(_agree(rows[n], played[n]) for n in rows)


def _agree(recorded: list[dict[str, Any]], played: list[dict[str, Any]]) -> bool:
    """Today's rows may have columns that were added since."""
    pairs = zip(recorded, played, strict=False)
    return len(recorded) == len(played) and all(old.items() <= new.items() for old, new in pairs)


def _rows(data: bytes, point: int, game_ids: range) -> list[dict[str, Any]]:
    wanted = (pc.field("point") == point) & pc.field("game_id").isin(game_ids)
    return list(pq.ParquetFile(pa.BufferReader(data)).read().filter(wanted).to_pylist())
