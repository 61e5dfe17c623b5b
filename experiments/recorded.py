"""Finding a recorded game in its run, and making sure that today's code still plays it."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from experiments.cases import Series
from experiments.cast import Cast
from experiments.errors import BadInput, BalanceError
from experiments.replaying import Replay
from experiments.running.backends import Workers
from experiments.running.failures import diagnosis, explained
from experiments.running.folder import RunFolder
from experiments.running.layout import question_of
from experiments.running.manifest import Manifest, cast_of, loop_signature, series_of
from experiments.running.parts import Part, encode
from experiments.running.runner import Runner
from experiments.running.worker import work
from experiments.userfiles import UserFile
from simulator.errors import CompileError, did_you_mean

log = logging.getLogger("balance")


def recorded_game(path: Path, name: str, point: int, game_id: int) -> list[str]:
    """The game as the run's own copies of the user's files play it."""
    manifest = _manifest(path, name, point)
    rows = _recorded_rows(RunFolder(path), manifest["series"][name]["tables"], point, game_id)
    needs = (
        f"it was recorded by balance {manifest['versions']['balance-sim']}, "
        f"with rules signature {manifest['game']['signature']}"
    )
    try:
        cast, series = cast_of(manifest), series_of(manifest, name)
        _refuse_fork(cast, name)
        changed = _changed_code(manifest, cast, series, point)
        with explained(cast, series):
            same = _played_rows(cast, series, point, game_id) == rows
    except (ValueError, LookupError, TypeError) as error:  # weights or rules of another version
        raise BadInput(f"{path}: this version cannot play that game ({error}); {needs}") from None
    if not same:
        raise BadInput(
            f"{path}: play has changed ({', '.join(changed) or 'the records differ'}), and this "
            f"game would now go otherwise. Install the version that it needs: {needs}"
        )
    if changed:
        log.warning(
            "The code of %s has changed, but this game gives its recorded rows.", changed[0]
        )
    return list(Replay(cast, series, point, game_id).lines())


def debugged_game(path: Path, name: str, point: int, game_id: int) -> Iterator[str]:
    """The game as the user's strategies, in their present form, play it in plain Python."""
    manifest = _manifest(path, name, point)
    cast, series = _with_present_files(cast_of(manifest)), series_of(manifest, name)
    with explained(cast, series):
        try:
            yield from Replay(cast, series, point, game_id, uncompiled=True).lines()
        except (BalanceError, CompileError):
            raise
        except Exception as error:
            raise BalanceError(diagnosis(cast, series, point, game_id) or repr(error)) from None


def _manifest(path: Path, name: str, point: int) -> Manifest:
    manifest = RunFolder(path).manifest()
    if "parts" in manifest:
        parts = " or ".join(str(path / part) for part in manifest["parts"])
        raise BadInput(f"{path} has several parts; name one: {parts}")
    if name not in manifest["series"]:
        raise BadInput(f"{path} has no question {name!r}{did_you_mean(name, manifest['series'])}")
    if point >= (points := len(manifest["series"][name]["cases"])):
        raise BadInput(f"--point {point}: the points of {path} are 0 to {points - 1}")
    return manifest


def _refuse_fork(cast: Cast, name: str) -> None:
    if (question := question_of(cast, name)) and question.method:
        raise BadInput(f"the rows of {name} are forks, not whole games; replay a plain game")


def _recorded_rows(
    folder: RunFolder, tables: list[str], point: int, game_id: int
) -> dict[str, Any]:
    rows = {}
    for table in tables:
        for part, path in folder.files(table):
            if point in part.points and game_id in part.game_ids:
                data = path.read_bytes()
                if part.file_name(data) != path.name:
                    raise BadInput(f"{path} is damaged; run the run's own command to mend it")
                rows[table] = _rows(data, point, game_id)
    if len(rows) < len(tables):
        raise BadInput(f"{folder.path} has no game {game_id} at point {point}; ids count from 0")
    return rows


def _played_rows(cast: Cast, series: Series, point: int, game_id: int) -> dict[str, Any]:
    job = Runner(cast, series, Workers()).job(Part(point, game_id, point + 1, game_id + 1), False)
    return {name: _rows(encode(table), point, game_id) for name, table in work(job).tables.items()}


def _rows(data: bytes, point: int, game_id: int) -> list[dict[str, Any]]:
    table = pq.ParquetFile(pa.BufferReader(data)).read()
    return list(
        table.filter((pc.field("point") == point) & (pc.field("game_id") == game_id)).to_pylist()
    )


def _changed_code(manifest: Mapping[str, Any], cast: Cast, series: Series, point: int) -> list[str]:
    then_and_now = {
        "the rules": (manifest["game"]["signature"], cast.game.signature),
        "the play loop": (
            manifest["series"][series.name]["signature"],
            loop_signature(cast, series.name),
        ),
    } | {
        f"the strategy {label}": (
            manifest["strategies"][label]["signature"],
            cast.strategy(label).signature,
        )
        for label in series.cases[point].strategies
    }
    return [what for what, (then, now) in then_and_now.items() if then != now]


def _with_present_files(cast: Cast) -> Cast:
    def present(file: UserFile | None) -> UserFile | None:
        return UserFile.read(Path(file.path)) if file and Path(file.path).is_file() else file

    named = {label: replace(each, file=present(each.file)) for label, each in cast.named.items()}
    return Cast(replace(cast.source, file=present(cast.source.file)), named)
