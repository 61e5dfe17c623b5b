"""The manifest: all that is needed to repeat a run (`docs/run-folder.md`)."""

import json
import platform
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from experiments.files.errors import BadInput, explain
from experiments.plugin.cases import GAMES, Case, Listed, Series, seatings
from experiments.plugin.cast import Cast
from experiments.plugin.own_strategies import StrategySource
from experiments.plugin.plugin import GameSource, game_names
from experiments.plugin.userfiles import UserFile
from experiments.setup.experiment import Experiment
from experiments.store.layout import question_of, table_names
from reports import manifest as schema
from reports.manifest import RUN_FORMAT, code_versions
from simulator.game import players_of
from simulator.jit.records import raw
from simulator.settings import Settings

PACK_CHANGED = "the game's `pack` gives other values than it did; a file that it reads was edited"
Manifest = dict[str, Any]


def read_manifest(path: Path) -> Manifest:
    """In the present format, whichever it was written in."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > RUN_FORMAT:
            raise BadInput(f"{path.parent} was written by a newer balance; upgrade to open it")
        kind = schema.StudyManifest if "parts" in stored else schema.Manifest
        manifest = kind.model_validate(stored).model_dump()
        source = manifest["game"]["source"] if "game" in manifest else None
        if source and not source["file"] and source["name"] in game_names():
            for name in GameSource(source["name"]).plugin.lists.keys() - manifest["lists"].keys():
                raise KeyError(name)
        return manifest
    except ValidationError as invalid:
        error = invalid.errors()[0]
        reason = ": ".join(filter(None, [".".join(map(str, error["loc"])), explain(error)]))
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        reason = "it cannot be read as a manifest"
    raise BadInput(
        f"{path} is damaged or is not a run's ({reason}); restore it, or use another folder"
    )


def header(kind: str, title: str, command: str) -> Manifest:
    versions = {name: version(name) for name in ("balance-sim", "numba", "numpy", "pyarrow")}
    versions["python"] = platform.python_version()
    return {
        "format": RUN_FORMAT,
        "kind": kind,
        "title": title,
        "command": command,
        "versions": versions,
    }


def manifest_of(
    experiment: Experiment, all_series: Sequence[Series], command: str = "", kind: str = "sweep"
) -> Manifest:
    cast, game, file = experiment.cast, experiment.cast.game, experiment.file
    manifest = header(kind, file.title, command)
    manifest |= {
        "name": experiment.written.name,
        "game": {
            "name": game.name,
            "title": game.title or game.name,
            "source": asdict(cast.source),
            "signature": game.signature,
            "length": game.length,
        },
        "edition": cast.edition,
        "seed": file.seed,
        "games": file.games,
        "sample": file.sample,
        "targets": file.targets,
        "precision": file.precision,
        "questions": dict(experiment.questions),
        "rules": {},
        "lists": {name: {} for name in cast.plugin.lists},
        "strategies": {},
        "series": {},
    }
    for series in all_series:
        add_series(manifest, cast, series)
    return manifest


def add_series(manifest: Manifest, cast: Cast, series: Series) -> None:
    question = question_of(cast, series.name)
    manifest["series"][series.name] = {
        "about": question.about if question else "Plain games.",
        "games": series.games,
        "seed": series.seed,
        "mirrored": series.mirrored,
        "tables": table_names(cast, series.name),
        "cases": [_case(manifest, cast, case, series.mirrored) for case in series.cases],
    }


def _case(manifest: Manifest, cast: Cast, case: Case, mirrored: bool) -> dict[str, Any]:
    """Its `rules` are those that differ from the manifest's own, which are the first point's."""
    settings = case.settings(cast.game)
    lists = {name: value for name, value in case.rules.items() if isinstance(value, Listed)}
    rules = settings.resolved(leave_out=set(lists)) | {name: v.label for name, v in lists.items()}
    for name, listed in lists.items():
        if listed.label not in manifest["lists"][name]:
            rows = [row.model_dump() for row in listed.rows]
            manifest["lists"][name][listed.label] = {"stand_in": listed.stand_in, "rows": rows}
    manifest["rules"] = manifest["rules"] or rules
    lineup = case.lineup(players_of(settings))
    follows = cast.searches_follow_default and any(cast.source_of(s).is_search for s in lineup)
    for label in dict.fromkeys([*lineup, *["default"] * follows]):
        if label not in manifest["strategies"]:
            manifest["strategies"][label] = _strategy(cast, label)
        strategy, caveats = cast.strategy(label), manifest["strategies"][label]["caveats"]
        caveat = strategy.caveat and strategy.caveat(settings, strategy.weights)
        if caveat and caveat not in caveats:
            caveats.append(caveat)
    return {
        "values": dict(case.values),
        "rules": {name: value for name, value in rules.items() if value != manifest["rules"][name]},
        "strategies": list(lineup),
        "weights": case.weights,
        "fork_settings": list(case.fork_settings),
        "games_per_deal": len(seatings(lineup)) if mirrored else 1,
    } | ({} if (packed := packed_checksum(cast, settings)) is None else {"packed": packed})


def packed_checksum(cast: Cast, settings: Settings) -> int | None:
    own_packing = cast.source.file and cast.game.pack
    return zlib.crc32(raw(cast.game.packed(settings))) if own_packing else None


def _strategy(cast: Cast, label: str) -> dict[str, Any]:
    strategy = cast.strategy(label)
    return asdict(cast.source_of(label)) | {
        "about": strategy.about,
        "weights": strategy.all_weights,
        "signature": strategy.signature,
        "caveats": [],
    }


def cast_of(manifest: Mapping[str, Any]) -> Cast:
    """The game and strategies as the run stored them, a user's files included."""

    def file_of(source: Mapping[str, Any]) -> UserFile | None:
        return UserFile(**source["file"]) if source["file"] else None

    game = manifest["game"]["source"]
    named = {
        label: StrategySource(source["name"], file_of(source), source["weights"])
        for label, source in manifest["strategies"].items()
    }
    return Cast(GameSource(game["name"], file_of(game)), named, manifest["edition"])


def series_of(manifest: Mapping[str, Any], name: str = GAMES) -> Series:
    stored = schema.Manifest.model_validate(manifest)
    plan = stored.series[name]
    cases = [
        Case(
            stored.rules_of(case),
            tuple(case.strategies),
            case.values,
            case.weights,
            tuple(case.fork_settings),
        )
        for case in plan.cases
    ]
    return Series(name, cases, plan.games, plan.seed, plan.mirrored)


def differences(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> Iterator[str]:
    """Why the stored rows are not those that the wanted run would give."""
    wanted = json.loads(json.dumps(wanted))
    if stored["kind"] != wanted["kind"] or stored["game"]["name"] != wanted["game"]["name"]:
        game = stored.get("game", {}).get("name", "several games")
        yield f"it is a {stored['kind']} of {game}"
        return
    games = stored["game"], wanted["game"]
    if len(set(code_versions(*map(schema.StoredGame.model_validate, games)))) > 1:
        yield "the code of the rules has changed"
    if stored["seed"] != wanted["seed"]:
        yield f"its seed is {stored['seed']}, not {wanted['seed']}"
    for name, value in stored["rules"].items():
        if wanted["rules"].get(name) != value:
            yield f"its {name} is {value}, not {wanted['rules'].get(name)}"
    for name, by_label in stored["lists"].items():
        for label in by_label.keys() & wanted["lists"].get(name, {}).keys():
            if by_label[label]["rows"] != wanted["lists"][name][label]["rows"]:
                yield f"the list of {name} ({label}) has changed"
    for label in sorted(stored["strategies"].keys() & wanted["strategies"].keys()):
        old, now = stored["strategies"][label], wanted["strategies"][label]
        if len(set(code_versions(*map(schema.StoredStrategy.model_validate, (old, now))))) > 1:
            yield f"the code of the strategy {label} has changed"
        elif (old["name"], _weights_in_force(stored, label)) != (now["name"], now["weights"]):
            yield f"the weights of the strategy {label} have changed"
    for name in sorted(stored["series"].keys() & wanted["series"].keys()):
        old, now = stored["series"][name], wanted["series"][name]
        if (old["cases"], old["mirrored"]) == (now["cases"], now["mirrored"]):
            continue
        if [*map(_unpacked, old["cases"])] == [*map(_unpacked, now["cases"])] and (
            old["mirrored"] == now["mirrored"]
        ):
            yield PACK_CHANGED
        elif name == GAMES:
            yield "its rules, points or strategies are others"
        else:
            yield f"its {name} has other cases"


def _weights_in_force(manifest: Mapping[str, Any], label: str) -> Mapping[str, Any]:
    """With those that a shipped player has gained since, as they stand for the run's edition."""
    stored = manifest["strategies"][label]
    if stored["file"] or manifest["game"]["source"]["file"]:
        return stored["weights"]  # type: ignore[no-any-return]
    return cast_of(manifest).strategy(label).all_weights


def _unpacked(case: Mapping[str, Any]) -> Mapping[str, Any]:
    return {**case, "packed": None}
