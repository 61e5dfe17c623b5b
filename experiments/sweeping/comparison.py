"""Two stored runs, compared part by part."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from experiments.files.errors import BadInput
from experiments.store.folder import RUNS, RunFolder
from experiments.store.stored_run import StoredRun
from experiments.sweeping.report import parts_of
from reports.comparison.report import Comparison
from reports.page.parts import Page
from reports.page.rendering import render
from reports.page.summary import as_json, bullet
from reports.page.words import listed
from reports.report import Part


def comparisons(before: StoredRun, after: StoredRun) -> list[Comparison]:
    """Parts go together if they are of one game; of several such, those with one name."""
    earlier, later = parts_of(before), parts_of(after)
    found = []
    for part in later:
        matches = [each for each in earlier if _game(each) == _game(part)]
        named = [each for each in matches if each.run.manifest.name == part.run.manifest.name]
        found += [Comparison(match, part) for match in (named or matches)[:1]]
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


def _game(part: Part) -> str:
    return part.run.manifest.game.name


def write_comparison(before: StoredRun, after: StoredRun, out: Path | None, command: str) -> str:
    """Returns the comparison for the terminal; its last line is the report's path."""
    found = comparisons(before, after)
    names = [run.folder.path.resolve().name for run in (before, after)]
    notices = list(dict.fromkeys(_notices(found, [before, after])))
    subtitle = f"Before: {before.folder.path}. After: {after.folder.path}."
    chapters = [each.chapter for each in found]
    described = " ".join([*(each.described for each in found), subtitle])
    page = render(Page(f"From {names[0]} to {names[1]}", chapters, described, notices, command))
    summary = {
        "before": str(before.folder.path),
        "after": str(after.folder.path),
        "parts": [each.summary for each in found],
    }
    folder = RunFolder(out or RUNS / f"compare-{names[0][:80]}-{names[1][:80]}")
    with folder.writing():
        folder.write_editable("compare.json", as_json(summary))
        path = folder.write_editable("compare.html", page)
    blocks = ["\n".join(each.lines()) for each in found]
    warnings = "\n".join(bullet("!", notice) for notice in notices)
    return "\n\n".join(filter(None, [subtitle, *blocks, warnings, str(path)]))


def _notices(found: Sequence[Comparison], runs: Sequence[StoredRun]) -> Iterator[str]:
    compared = {part.run for each in found for part in (each.before, each.after)}
    for part in (part for run in runs for part in run.parts if part not in compared):
        yield f"{part.folder} has no match in the other run, and is left out."
    for each in found:
        yield from (f"{each.title}: {text}" if len(found) > 1 else text for text in each.notices())
