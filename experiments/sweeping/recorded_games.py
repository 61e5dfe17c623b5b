"""Finding a recorded game in its run, and making sure that today's code still plays it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from experiments.cases import BadRules
from experiments.files.code import UserFile
from experiments.files.errors import BadInput, BalanceError
from experiments.plugin.roster import Roster
from experiments.questions.question import Probe
from experiments.running.replay import Replay, diagnosis, explained
from experiments.running.runner import play_changed, plays_as_recorded, recorded_rows
from experiments.store.folder import RunFolder
from experiments.store.layout import question_of
from experiments.store.manifest import packed_checksum, roster_of, series_of
from experiments.sweeping.resuming import PACK_CHANGED
from reports.manifest import Manifest, StudyManifest
from simulator.errors import CompileError, guess_or_choices


def recorded_game(path: Path, name: str, point: int, game_id: int) -> list[str]:
    """The game as the run's own copies of the user's files play it."""
    manifest = _manifest(path, name, point)
    game_ids, tables = range(game_id, game_id + 1), manifest.series[name].tables
    rows = recorded_rows(RunFolder(path), tables, point, game_ids)
    try:
        roster, series = roster_of(manifest), series_of(manifest, name)
        _refuse_fork(roster, name)
        same = plays_as_recorded(roster, series, point, game_ids, rows)
    except (BadRules, ValueError, LookupError, TypeError) as error:  # another version's rules
        cause = play_changed(manifest)
        raise BadInput(f"{path}: this version cannot play that game ({error}); {cause}") from None
    if not same:
        packed = manifest.series[name].cases[point].packed
        repacked = packed != packed_checksum(roster, series.cases[point].settings(roster.game))
        cause = f"{PACK_CHANGED}, so restore that file" if repacked else play_changed(manifest)
        raise BadInput(f"{path}: this game would now go otherwise: {cause}")
    return list(Replay(roster, series, point, game_id).lines())


def debugged_game(path: Path, name: str, point: int, game_id: int) -> Iterator[str]:
    """The game as the user's strategies, in their present form, play it in plain Python."""
    manifest = _manifest(path, name, point)
    roster, series = _with_present_files(roster_of(manifest)), series_of(manifest, name)
    with explained(roster, series):
        try:
            yield from Replay(roster, series, point, game_id, uncompiled=True).lines()
        except (BalanceError, CompileError):
            raise
        except Exception as error:
            raise BalanceError(diagnosis(roster, series, point, game_id) or repr(error)) from None


def _manifest(path: Path, name: str, point: int) -> Manifest:
    manifest = RunFolder(path).manifest()
    if isinstance(manifest, StudyManifest):
        parts = " or ".join(str(path / part) for part in manifest.parts)
        raise BadInput(f"{path} has several parts; name one: {parts}")
    if plan := manifest.retired.get(name):
        raise BadInput(f"{path}: only balance {plan.version} asks {name} as that run did; use it")
    if name not in manifest.series:
        raise BadInput(f"{path} has no question {name!r}{guess_or_choices(name, manifest.series)}")
    if point >= (points := len(manifest.series[name].cases)):
        raise BadInput(f"--point {point}: the points of {path} are 0 to {points - 1}")
    for label in manifest.series[name].cases[point].strategies:
        player = manifest.strategies[label]
        if player.name == "learned" and not player.file and not player.training:
            raise BadInput(f"{path}: {label} would now play otherwise: {play_changed(manifest)}")
    return manifest


def _refuse_fork(roster: Roster, name: str) -> None:
    method = question.method if (question := question_of(roster, name)) else None
    if method and not (isinstance(method, Probe) and method.plays_whole_games):
        raise BadInput(f"the rows of {name} are forks, not whole games; replay a plain game")


def _with_present_files(roster: Roster) -> Roster:
    def present(file: UserFile | None) -> UserFile | None:
        return UserFile.read(Path(file.path)) if file and Path(file.path).is_file() else file

    named = {label: replace(each, file=present(each.file)) for label, each in roster.named.items()}
    return replace(
        roster, source=replace(roster.source, file=present(roster.source.file)), named=named
    )
