"""From an experiment to its manifest, and from a manifest back to what was played."""

import json
import platform
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from experiments.cases import Case, Series, seatings
from experiments.files.code import UserFile
from experiments.files.errors import BadInput, explain
from experiments.files.lists import Listed
from experiments.files.strategies import StrategySource
from experiments.plugin.plugin import GameSource, Plugin, game_names
from experiments.plugin.roster import Roster
from experiments.plugin.sides import chosen_sides
from experiments.setup.experiment import Experiment
from experiments.store.layout import question_of, table_names
from experiments.store.migration import migrate
from reports.manifest import (
    GAMES,
    RUN_FORMAT,
    Manifest,
    Source,
    StoredCase,
    StoredGame,
    StoredList,
    StoredSeries,
    StoredStrategy,
    StudyManifest,
)
from simulator.game import players_of
from simulator.jit.records import raw
from simulator.settings import Settings, sheets_of


def read_manifest(path: Path) -> Manifest | StudyManifest:
    """In the present format, whichever it was written in."""
    reason = "it cannot be read as a manifest"
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > RUN_FORMAT:
            raise BadInput(f"{path.parent} was written by a newer balance; upgrade to open it")
        if "parts" in stored:
            return StudyManifest.model_validate(stored)
        manifest = Manifest.model_validate(stored)
        plugin = installed_plugin(manifest)
        migrate(manifest, plugin, stored.get("edition"))
        if not plugin or plugin.lists.keys() <= manifest.lists.keys():
            return manifest
    except ValidationError as invalid:
        error = invalid.errors()[0]
        reason = ": ".join(filter(None, [".".join(map(str, error["loc"])), explain(error)]))
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        pass
    raise BadInput(
        f"{path} is damaged or is not a run's ({reason}); restore it, or use another folder"
    )


def installed_plugin(manifest: Manifest) -> Plugin | None:
    """None for a game in a user's file, whose code must not be run, or one that is missing here."""
    source = manifest.game.source
    installed = not source.file and source.name in game_names()
    return GameSource(source.name).plugin if installed else None


def versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("balance-sim", "numba", "numpy", "pyarrow")}
    return packages | {"python": platform.python_version()}


def manifest_of(
    experiment: Experiment, all_series: Sequence[Series], command: str = "", kind: str = "sweep"
) -> Manifest:
    roster, game, file = experiment.roster, experiment.roster.game, experiment.file
    manifest = Manifest.model_construct(  # It is not valid until it has its series.
        kind=kind,
        title=file.title,
        command=command,
        versions=versions(),
        name=experiment.source.name,
        game=StoredGame(
            name=game.name,
            title=game.title or game.name,
            source=Source(**asdict(roster.source)),
            signature=game.signature,
            **dict(roster.plugin.reported(case.settings(game) for case in all_series[0].cases)),
        ),
        seed=file.seed,
        games=file.games,
        sample=file.sample,
        targets=file.targets,
        precision=file.precision,
        questions=dict(experiment.questions),
        rules={},
        lists={name: {} for name in roster.plugin.lists},
        cell_rules=_cell_rules(roster.plugin),
        strategies={},
        series={},
    )
    if game.team or game.faction:
        # A rule may say whether they are dealt, and these points have each rule's two ends.
        cases = all_series[0].cases
        ends = (case.settings(game) for case in [cases[0], *cases[1:][-1:]])
        chosen = {kind for settings in ends for kind in chosen_sides(game, settings)}
        manifest.game.outcome.chosen = sorted(chosen)
    for series in all_series:
        add_series(manifest, roster, series)
    return manifest


def _cell_rules(plugin: Plugin) -> dict[str, dict[str, str]]:
    rules: dict[str, dict[str, str]] = {}
    for each in plugin.overrides:
        if each.list_name in sheets_of(plugin.game.settings):
            rules.setdefault(each.rule, {})[each.list_name] = each.column
    return rules


def add_series(manifest: Manifest, roster: Roster, series: Series) -> None:
    question = question_of(roster, series.name)
    practised = bool(question and question.practice)
    manifest.series[series.name] = StoredSeries(
        about=question.about if question else "Plain games.",
        games=series.games,
        seed=series.seed,
        mirrored=series.mirrored,
        tables=table_names(roster, series.name),
        cases=[
            _add_case(manifest, roster, case, series.mirrored, practised) for case in series.cases
        ],
    )


def _add_case(
    manifest: Manifest, roster: Roster, case: Case, mirrored: bool, practised: bool
) -> StoredCase:
    """The manifest gains any list or strategy that is new to it. A `practised` case is like many
    that players trained on, so it needs no caveat."""
    settings = case.settings(roster.game)
    lists = {name: value for name, value in case.rules.items() if isinstance(value, Listed)}
    rules = settings.resolved(leave_out=set(lists)) | {name: v.label for name, v in lists.items()}
    for name, listed in lists.items():
        if listed.label not in manifest.lists[name]:
            rows = [row.model_dump() for row in listed.rows]
            manifest.lists[name][listed.label] = StoredList(stand_in=listed.stand_in, rows=rows)
    manifest.rules = manifest.rules or rules
    lineup = case.lineup(players_of(settings))
    for label in roster.players_in(lineup):
        _add_strategy(manifest, roster, label, None if practised else settings)
    return StoredCase(
        values=dict(case.values),
        rules={name: value for name, value in rules.items() if value != manifest.rules[name]},
        strategies=list(lineup),
        weights={label: dict(weights) for label, weights in case.weights.items()},
        fork_settings=list(case.fork_settings),
        deals=case.deals,
        notes=dict(case.notes),
        games_per_deal=len(seatings(lineup)) if mirrored else 1,
        packed=packed_checksum(roster, settings),
    )


def _add_strategy(
    manifest: Manifest, roster: Roster, label: str, settings: Settings | None
) -> None:
    strategy = roster.strategy(label)
    if label not in manifest.strategies:
        source = asdict(roster.source_of(label))
        source["weights"] = strategy.all_weights
        manifest.strategies[label] = StoredStrategy(
            **source, about=strategy.about, signature=strategy.signature, caveats=[]
        )
    caveat = settings and strategy.caveat and strategy.caveat(settings, strategy.weights)
    if caveat and caveat not in manifest.strategies[label].caveats:
        manifest.strategies[label].caveats.append(caveat)


def packed_checksum(roster: Roster, settings: Settings) -> int | None:
    own_packing = roster.source.file and roster.game.pack
    return zlib.crc32(raw(roster.game.packed(settings))) if own_packing else None


def roster_of(manifest: Manifest) -> Roster:
    """The game and strategies as the run stored them, a user's files included."""

    def file_of(source: Source) -> UserFile | None:
        return UserFile(**source.file.model_dump()) if source.file else None

    game = manifest.game.source
    named = {
        label: StrategySource(source.name, file_of(source), source.weights)
        for label, source in manifest.strategies.items()
    }
    return Roster(GameSource(game.name, file_of(game)), named)


def series_of(manifest: Manifest, name: str = GAMES) -> Series:
    plan = manifest.series[name]
    cases = [
        Case(
            manifest.rules_of(case),
            tuple(case.strategies),
            case.values,
            case.weights,
            tuple(case.fork_settings),
            case.deals,
            case.notes,
        )
        for case in plan.cases
    ]
    return Series(name, cases, plan.games, plan.seed, plan.mirrored)
