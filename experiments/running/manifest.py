"""The manifest: all that is needed to repeat a run (`docs/run-folder.md`)."""

import json
import platform
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from experiments.cases import GAMES, Case, Listed, Series, seatings
from experiments.cast import Cast, StrategySource
from experiments.experiment import Experiment
from experiments.plugin import GameSource
from experiments.running.layout import question_of, table_names
from experiments.userfiles import UserFile
from reports.data import rules_of
from simulator.game import players_of
from simulator.kernels import signature
from simulator.play import play_games
from simulator.records import raw
from simulator.settings import Settings

RUN_FORMAT = 1
Manifest = dict[str, Any]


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
        "signature": loop_signature(cast, series.name),
        "tables": table_names(cast, series.name),
        "cases": [_case(manifest, cast, case, series.mirrored) for case in series.cases],
    }


def loop_signature(cast: Cast, series: str) -> str:
    question = question_of(cast, series)
    return signature(question.method.loop if question and question.method else play_games)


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
    for label in dict.fromkeys(lineup):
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
    } | _packed_checksum(cast, settings)


def _packed_checksum(cast: Cast, settings: Settings) -> dict[str, int]:
    """A user's `pack` may read anything in their file, which no signature can follow."""
    own_packing = cast.source.file and cast.game.pack
    return {"packed": zlib.crc32(raw(cast.game.packed(settings)))} if own_packing else {}


def _strategy(cast: Cast, label: str) -> dict[str, Any]:
    strategy = cast.strategy(label)
    return asdict(cast.source_of(label)) | {
        "about": strategy.about,
        "weights": {**strategy.named_weights, **strategy.weights},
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
    return Cast(GameSource(game["name"], file_of(game)), named)


def series_of(manifest: Mapping[str, Any], name: str = GAMES) -> Series:
    plan = manifest["series"][name]
    cases = [
        Case(
            rules_of(manifest, case),
            tuple(case["strategies"]),
            case["values"],
            case["weights"],
            tuple(case["fork_settings"]),
        )
        for case in plan["cases"]
    ]
    return Series(name, cases, plan["games"], plan["seed"], plan["mirrored"])


def differences(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> Iterator[str]:
    """Why the stored rows are not those that the wanted run would give."""
    wanted = json.loads(json.dumps(wanted))
    if stored.get("kind") != wanted["kind"] or stored["game"]["name"] != wanted["game"]["name"]:
        game = stored.get("game", {}).get("name", "several games")
        yield f"it is a {stored.get('kind')} of {game}"
        return
    needs = f"it needs its own code, and balance {stored['versions']['balance-sim']}"
    if stored["game"]["signature"] != wanted["game"]["signature"]:
        yield f"the code of the rules has changed; {needs}"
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
        if old["signature"] != now["signature"]:
            yield f"the code of the strategy {label} has changed" + (
                "" if old["file"] else f"; {needs}"
            )
        elif old["weights"] != now["weights"]:
            yield f"the weights of the strategy {label} have changed"
    for name in sorted(stored["series"].keys() & wanted["series"].keys()):
        old, now = stored["series"][name], wanted["series"][name]
        if old["signature"] != now["signature"]:
            yield f"the code that plays its {name} has changed; {needs}"
        if (old["cases"], old["mirrored"]) != (now["cases"], now["mirrored"]):
            yield (
                "its rules, points or strategies are others"
                if name == GAMES
                else f"its {name} has other cases"
            )
