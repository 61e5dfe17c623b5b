"""A stored run, compared with a sheet of games that people played."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from experiments.files.columns import number, yes_or_no
from experiments.files.errors import BadInput
from experiments.store.folder import RUNS, RunFolder
from experiments.store.stored_run import StoredRun
from experiments.sweeping.playtest_games import PlaytestSheet, read_playtests
from reports.comparison.playtests.matching import (
    PLAYERS,
    Setting,
    fixed_rules,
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
from reports.shell import pasteable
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
    notices = [*left_out, *_notices(playtests), *sheet.notices]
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
        return parts[0], read_playtests(path, parts[0], headers)
    fitting, refusals = [], []
    for run in parts:
        try:
            sheet = read_playtests(path, run, headers)
            fitting += [(run, sheet)] * any(game.length for game in sheet.games)
        except BadInput as error:
            refusals.append(error)
    if len(fitting) == 1:
        return fitting[0]
    if len(refusals) == len(parts):
        raise refusals[-1]
    names = " or ".join(run.folder for run in parts)
    raise BadInput(f"{stored.folder.path} holds several games; name the one you played: {names}")


def matched(
    run: RunData, sheet: PlaytestSheet, chosen: Setting, path: Path
) -> tuple[Playtests, list[str]]:
    """The games that the run has the like of, and what to do about the others."""
    rules = [*varied_rules(run), *fixed_rules(run)]
    if unknown := [name for name in chosen if name not in rules]:
        hint = guess_or_choices(unknown[0], rules) if rules else ", so leave that option out"
        raise BadInput(f"--set {unknown[0]}: {run.folder} has no such rule{hint}")
    wanted = [{**chosen, **setting} for setting in sheet.settings]
    named = dict.fromkeys(name for setting in wanted for name in setting)
    known = {point: setting_at(run, point, named) for point in run.played_points}
    keys = [tuple(each.items()) for each in wanted]
    alike = {key: _alike(known, dict(key), path, run) for key in dict.fromkeys(keys)}
    kept = [at for at, key in enumerate(keys) if alike[key]]
    lacking = Counter(key for key in keys if not alike[key])
    left_out = [_lacking(run, known, dict(key), count) for key, count in lacking.items()]
    if not kept:
        raise BadInput(*(f"{path}: {text}" for text in left_out))
    game = run.manifest.game
    if not any(sheet.games[at].figures(game.outcome) for at in kept):
        raise BadInput(
            f"{path}: no game has its {game.length} or its scores; head those columns "
            f"{game.length}, score_1, score_2, ..., or name each, as in --column score_1=Ann",
            *(f"{path}: {text}" for text in sheet.notices),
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
    """A spreadsheet writes 8 as 8.0, and true as TRUE or x."""
    if ours.startswith("["):
        return ours == _as_list(theirs)
    with suppress(ValueError):
        if ours in ("true", "false"):
            return yes_or_no(theirs) == (ours == "true")
        return float(ours) == number(theirs)
    return ours.casefold() == theirs.casefold()


def _as_list(cell: str) -> str:
    return f"[{', '.join(re.findall(r'[^][,;/ ]+', cell))}]"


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
    options: list[str] = []
    for name in absent or wanted:
        value = _as_list(wanted[name]) if has(name)[0].startswith("[") else wanted[name]
        if absent:
            options += ["--vary", f"{name}={','.join([*has(name), value])}"]
        else:
            options += ["--set", f"{name}={value}"]
    return f"{text} Repeat its sweep in a new folder, with {pasteable(*options)}."


def _notices(playtests: Playtests) -> Iterator[str]:
    run, games = playtests.run, playtests.games
    if len(games) < _FEW_GAMES:
        yield (
            f"{counted(len(games), 'game')} can show only a large difference, and "
            "nothing of single cards."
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
