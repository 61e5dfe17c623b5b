"""Two stored runs, compared part by part."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from experiments.files.columns import number, yes_or_no
from experiments.files.errors import BadInput
from experiments.store.folder import RUNS, RunFolder
from experiments.store.stored_run import StoredRun
from experiments.sweeping.playtest_games import PlaytestSheet, read_playtests
from experiments.sweeping.report import parts_of
from reports.comparison.placing import (
    PLAYERS,
    Setting,
    fixed_rules,
    line_ups,
    setting_at,
    varied_rules,
)
from reports.comparison.playtests import Playtests
from reports.comparison.report import Comparison
from reports.data import RunData
from reports.page.parts import Chapter, Page
from reports.page.rendering import render
from reports.page.summary import as_json, as_text, bullet, summary_of
from reports.page.words import counted, listed
from reports.report import RunReport
from reports.sections.about import warnings
from reports.shell import pasteable
from simulator.errors import guess_or_choices


def comparisons(before: StoredRun, after: StoredRun, is_rough: bool = False) -> list[Comparison]:
    """Parts go together if they are of one game; of several such, those with one name."""
    earlier, later = parts_of(before), parts_of(after)
    found = []
    for part in later:
        matches = [each for each in earlier if _game(each) == _game(part)]
        named = [each for each in matches if each.run.manifest.name == part.run.manifest.name]
        found += [Comparison(match, part, is_rough) for match in (named or matches)[:1]]
    paths = before.folder.path, after.folder.path
    if not found:
        games = (listed(map(_game, parts)) or "no game yet" for parts in (earlier, later))
        told = " and ".join(f"{path} holds {game}" for path, game in zip(paths, games, strict=True))
        raise BadInput(f"{told}; name two runs of the same game")
    if not any(each.pairs for each in found):
        raise BadInput(
            f"no point of {paths[0]} matches one of {paths[1]}; "
            "vary the same values in both, or nothing in one of them"
        )
    return found


def _game(part: RunReport) -> str:
    return part.run.manifest.game.name


def write_comparison(before: StoredRun, after: StoredRun, out: Path | None, command: str) -> str:
    """Returns the comparison for the terminal; its last line is the report's path."""
    found = comparisons(before, after)
    names = [run.folder.path.resolve().name for run in (before, after)]
    notices = notices_of(found, [before, after])
    subtitle = f"Before: {before.folder.path}. After: {after.folder.path}."
    page = render(page_of(found, f"From {names[0]} to {names[1]}", subtitle, notices, command))
    summary = {
        "before": str(before.folder.path),
        "after": str(after.folder.path),
        "parts": [each.summary for each in found],
    }
    folder = RunFolder(out or RUNS / f"compare-{names[0][:80]}-{names[1][:80]}")
    with folder.writing():
        folder.write_editable("compare.json", as_json(summary))
        path = folder.write_editable("compare.html", page)
    return f"{text_of(found, subtitle, notices)}\n\n{path}"


def page_of(
    found: Sequence[Comparison], title: str, subtitle: str, notices: Sequence[str], command: str
) -> Page:
    described = " ".join([*(each.described for each in found), subtitle])
    return Page(title, [each.chapter for each in found], described, notices, command)


def text_of(found: Sequence[Comparison], subtitle: str, notices: Sequence[str]) -> str:
    blocks = ["\n".join(each.lines()) for each in found]
    warnings = "\n".join(bullet("!", notice) for notice in notices)
    return "\n\n".join(filter(None, [subtitle, *blocks, warnings]))


def notices_of(found: Sequence[Comparison], runs: Sequence[StoredRun]) -> list[str]:
    return list(dict.fromkeys(_notices(found, runs)))


def _notices(found: Sequence[Comparison], runs: Sequence[StoredRun]) -> Iterator[str]:
    compared = {part.run for each in found for part in (each.before, each.after)}
    for part in (part for run in runs for part in run.parts if part not in compared):
        yield f"{part.folder} has no match in the other run, and is left out."
    for each in found:
        yield from (f"{each.title}: {text}" if len(found) > 1 else text for text in each.notices())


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
    notices = [*left_out, *_playtest_notices(playtests), *sheet.notices]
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
            if any(game.length for game in sheet.games):
                fitting.append((run, sheet))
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


def _playtest_notices(playtests: Playtests) -> Iterator[str]:
    run, games = playtests.run, playtests.games
    if len(games) < _FEW_GAMES:
        yield (
            f"{counted(len(games), 'game')} can show only a large difference, and "
            "nothing of single cards."
        )
    if not any(game.length for game in games):
        length = run.manifest.game.length
        of_all = ", counting those of every player" if length == "turns" else ""
        yield (
            f"Lengths are not compared: this game's are in {length}{of_all}, and "
            "the sheet has none."
        )
    if (fewest := playtests.fewest_simulated) < _FEW_SIMULATED:
        yield f"Some places are among only {fewest:,} simulated games. Sweep with more --games."
    yield from warnings(run)
