"""The benchmark's parts on training, and on the loop of editing a card."""

import csv
import json
import re
import statistics
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from benchmarks.timing import ROUNDS, Bench, Timed, against, tenfold

_EFFORTS = (0.45, 0.55, 0.7, 1.0)
_BRIEF = 0.15  # an effort that is timed in pairs, close together, since the machine wanders
_WINS, _MOST_SECONDS = 0.73, 68
_FEW_DESIGNS = 48  # so that ten times as many still make a list


def _trained(bench: Bench, effort: float, jobs: int = 1) -> Timed:
    """Magic City's `learned`, from no earlier weights, into `weights.json`. The time is that of
    the training alone, without the games that then test it."""
    experiment, out = bench.folder / "training.toml", bench.folder / "weights.json"
    experiment.write_text(f'game = "magic-city"\nwarm_start = false\neffort = {effort}\n')
    out.unlink(missing_ok=True)
    options = ("--strategy", "learned", "--jobs", jobs, "--out", out)
    done = bench.balance("train", experiment, *options, one_core=jobs == 1)
    return replace(done, seconds=float(re.findall(r"steps in ([\d.]+) s", done.output)[0]))


def _wins_against_default(bench: Bench) -> float:
    """On fresh deals."""
    seated = f"{bench.folder / 'weights.json'},default"
    bench.sweep("magic-city", "--strategies", seated, "--games", 6000, "--seed", 99)
    (point,) = json.loads((bench.out / "summary.json").read_bytes())["points"]
    return 1 - float(point["figures"]["win_share_default"]["value"])


def training(bench: Bench) -> Iterator[str]:
    short = _trained(bench, _EFFORTS[0] / 10, jobs=2)
    long = _trained(bench, _EFFORTS[0], jobs=2)
    for effort in _EFFORTS:
        seconds, wins = _trained(bench, effort).seconds, _wins_against_default(bench)
        if wins >= _WINS:
            break
    verdict = against(seconds, _MOST_SECONDS, True) if wins >= _WINS else "MISSED"
    yield f"training to {wins:.1%} against default: {seconds:.0f} s of one core ({verdict})"
    ratio = statistics.median(
        _trained(bench, _BRIEF).seconds / _trained(bench, _BRIEF, jobs=2).seconds
        for _ in range(ROUNDS)
    )
    yield f"training, two jobs against one: {ratio:.2f} times ({against(ratio, 1.8)})"
    yield tenfold("the training", short, long)


def edit(bench: Bench) -> Iterator[str]:
    rows = _shipped_cards()
    rows[1][3] = str(int(rows[1][3]) + 1)
    asked = ("magic-city", "--ask", "cards", "--set", f"only_cards={rows[1][0]}")
    bench.sweep(*asked, "--games", 100)  # compiles
    seconds = bench.sweep(*asked, "--set", f"cards={_saved(bench, rows)}").seconds
    yield f"one changed cell to its card's value: {seconds:.0f} s ({against(seconds, 60, True)})"


def cards(bench: Bench) -> Iterator[str]:
    header, *designs = _shipped_cards()
    found = []
    for times in (1, 1, 10):  # The first compiles.
        renamed = [[f"{n} {k}", *rest] for k in range(times) for n, *rest in designs[:_FEW_DESIGNS]]
        path = _saved(bench, [header, *renamed])
        options = ("--set", f"cards={path}", "--strategies", "default", "--ask", "cards")
        found.append(bench.sweep("magic-city", *options))
    yield tenfold("the cards, with their values asked", *found[1:])


def _saved(bench: Bench, rows: list[list[str]]) -> Path:
    path = bench.folder / "cards.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def _shipped_cards() -> list[list[str]]:
    text = files("experiments.magic_city").joinpath("cards.csv").read_text("utf-8")
    return list(csv.reader(text.splitlines()))
