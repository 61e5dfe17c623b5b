"""A stored run, compared with a sheet of games that people played."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from experiments.files.errors import BadInput
from experiments.store.folder import RUNS, RunFolder
from experiments.store.stored_run import StoredRun
from experiments.sweeping.playtest_sheet import PlaytestSheet, read_playtests
from reports.comparison.playtests.matching import (
    PLAYERS,
    Setting,
    line_ups,
    setting_at,
    varied_rules,
)
from reports.comparison.playtests.sections import Playtests
from reports.data import RunData
from reports.page.parts import Chapter, Page
from reports.page.rendering import render
from reports.page.summary import as_json, as_text, summary_of
from reports.page.words import counted, listed
from reports.sections.about import warnings
from simulator.errors import guess_or_choices

_FEW_GAMES = 10
_FEW_SIMULATED = 1000


def write_playtests(
    stored: StoredRun,
    path: Path,
    chosen: Setting,
    headers: Mapping[str, str],
    out: Path | None,
    command: str,
) -> str:
    """Returns the comparison for the terminal; its last line is the report's path."""
    run, sheet = _part_and_sheet(stored, path, headers)
    playtests, left_out = matched(run, sheet, chosen, path)
    title = run.manifest.game.title
    subtitle = (
        f"{counted(len(playtests.games), 'game')} from {path}, beside those of "
        f"{playtests.closest.label} in {run.folder}."
    )
    notices = [*left_out, *_notices(playtests, sheet)]
    chapters = [Chapter(title, playtests.sections)]
    page = Page(f"{title}: playtests beside the simulation", chapters, subtitle, notices, command)
    summary = {"run": run.folder, "playtests": str(path)} | playtests.summary
    name = f"compare-{stored.folder.path.resolve().name[:80]}-{path.stem[:80]}"
    folder, html = RunFolder(out or RUNS / name), render(page)
    with folder.writing():
        folder.write_editable("compare.json", as_json(summary | summary_of(playtests.sections)))
        return f"{as_text(page)}\n{folder.write_editable('compare.html', html)}"


def _part_and_sheet(
    stored: StoredRun, path: Path, headers: Mapping[str, str]
) -> tuple[RunData, PlaytestSheet]:
    """Of a study's games, the only one whose length the sheet gives."""
    parts = [run for run in stored.parts if run.played_points]
    if not parts:
        raise BadInput(f"{stored.folder.path} has no finished game yet; run its sweep again")
    if len(parts) == 1:
        return parts[0], _sheet_for(parts[0], path, headers)
    fitting, refusals = [], []
    for run in parts:
        try:
            sheet = _sheet_for(run, path, headers)
            fitting += [(run, sheet)] * any(game.length for game in sheet.games)
        except BadInput as error:
            refusals.append(error)
    if len(fitting) == 1:
        return fitting[0]
    if len(refusals) == len(parts):
        raise refusals[-1]
    names = " or ".join(run.folder for run in parts)
    raise BadInput(f"{stored.folder.path} holds several games; name the one you played: {names}")


def _sheet_for(run: RunData, path: Path, headers: Mapping[str, str]) -> PlaytestSheet:
    return read_playtests(path, run.manifest.game.length, varied_rules(run), headers)


def matched(
    run: RunData, sheet: PlaytestSheet, chosen: Setting, path: Path
) -> tuple[Playtests, list[str]]:
    """The games that the run has the like of, and what to do about the others."""
    rules = varied_rules(run)
    if unknown := [name for name in chosen if name not in rules]:
        hint = guess_or_choices(unknown[0], rules) if rules else ", so leave that option out"
        raise BadInput(f"--set {unknown[0]}: {run.folder} does not vary such a rule{hint}")
    known = {point: setting_at(run, point) for point in run.played_points}
    wanted = [{**chosen, **setting} for setting in sheet.settings]
    keys = [tuple(each.items()) for each in wanted]
    alike = {key: _alike(known, dict(key), path, run) for key in dict.fromkeys(keys)}
    kept = [at for at, key in enumerate(keys) if alike[key]]
    lacking = Counter(key for key in keys if not alike[key])
    left_out = [_lacking(run, known, dict(key), count) for key, count in lacking.items()]
    if not kept:
        raise BadInput(*(f"{path}: {text}" for text in left_out))
    if not any(sheet.games[at].figures for at in kept):
        raise BadInput(
            f"{path}: no game has its {run.manifest.game.length} or its scores; head those "
            f"columns {run.manifest.game.length}, score_1, score_2, ..."
        )
    whole = {}
    for label, points in line_ups(run).items():
        own = {key: set(alike[key]).intersection(points) for key in alike}
        if all(own[keys[at]] for at in kept):
            whole[label] = [min(own[keys[at]]) for at in kept]
    if not whole:
        raise BadInput(
            f"no one line-up of {run.folder} played every setting in {path}; finish the run, or "
            "compare the games of one setting at a time"
        )
    return Playtests(run, [sheet.games[at] for at in kept], whole), left_out


def _alike(known: Mapping[int, Setting], wanted: Setting, path: Path, run: RunData) -> list[int]:
    """The points with that setting. To guess among several would compare with another game."""
    points = [at for at, own in known.items() if all(_same(own[k], wanted[k]) for k in wanted)]
    for name in varied_rules(run):
        if len(values := list(dict.fromkeys(known[at][name] for at in points))) > 1:
            raise BadInput(
                f"{run.folder} has several settings of {name} ({listed(values, 12)}). Say which "
                f"you played: add --set {name}=VALUE, or fill a column {name!r} in {path}"
            )
    return points


def _same(ours: str, theirs: str) -> bool:
    """A spreadsheet writes 8 as 8.0, and true as TRUE."""
    with suppress(ValueError):
        return float(ours) == float(theirs.replace(",", "."))
    return ours.casefold() == theirs.casefold()


def _lacking(run: RunData, known: Mapping[int, Setting], wanted: Setting, count: int) -> str:
    def has(name: str) -> list[str]:
        return list(dict.fromkeys(own[name] for own in known.values()))

    absent = [name for name in wanted if not any(_same(v, wanted[name]) for v in has(name))]
    told = listed(
        f"{wanted[name]} players" if name == PLAYERS else f"{name} = {wanted[name]}"
        for name in absent or wanted
    )
    text = (
        f"{counted(count, 'game')} with {told} cannot be compared: {run.folder} has no such games."
    )
    if PLAYERS in absent and PLAYERS not in run.manifest.rules:
        return f"{text} {run.manifest.game.title} is for {has(PLAYERS)[0]} players."
    options = [f"--vary {name}={','.join([*has(name), wanted[name]])}" for name in absent]
    options = options or [f"--set {name}={value}" for name, value in wanted.items()]
    return f"{text} Repeat its sweep in a new folder, with {' '.join(options)}."


def _notices(playtests: Playtests, sheet: PlaytestSheet) -> Iterator[str]:
    run, games = playtests.run, playtests.games
    if len(games) < _FEW_GAMES:
        yield (
            f"{counted(len(games), 'game')} can show only a large difference. They say nothing "
            "of single cards, or of who has the better seat."
        )
    if not any(game.length for game in games):
        yield (
            f"Lengths are not compared: this game's are in {run.manifest.game.length}"
            f"{', counting those of every player' * (run.manifest.game.length == 'turns')}, and "
            "the sheet has none."
        )
    if (fewest := playtests.fewest_simulated) < _FEW_SIMULATED:
        yield f"Some places are among only {fewest:,} simulated games. Sweep with more --games."
    yield from warnings(run)
    if sheet.ignored:
        yield f"Columns that were not read: {listed(sheet.ignored)}."
