"""The benchmark's parts on training, and on the loop of editing a card."""

import csv
import json
import re
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from benchmarks.timing import ROUNDS, Bench, Timed, against, tenfold, timed
from experiments.setup.experiment_file import Changes
from experiments.setup.study import load_experiment
from strategies.learned.numbering import Numbering
from strategies.learned.trainer import MOVES_PER_STEP, Environment, Schedule, Trainer

_EFFORTS = (0.45, 0.55, 0.7, 1.0)
_BRIEF = 0.15  # an effort that is timed in pairs, close together, since the machine wanders
_WINS, _MOST_SECONDS = 0.73, 68
_STEPS = 300
_FEW_DESIGNS = 48  # so that ten times as many still make a list


def _trained(bench: Bench, effort: float, jobs: int = 1) -> Timed:
    """Magic City's `learned`, from no earlier weights, into `weights.json`. The time is that of
    plain self-play, without the search for plans or the games that then test it."""
    experiment, out = bench.folder / "training.toml", bench.folder / "weights.json"
    experiment.write_text(f'game = "magic-city"\nwarm_start = false\neffort = {effort}\n')
    out.unlink(missing_ok=True)
    options = ("--strategy", "learned", "--against", "learned", "--jobs", jobs, "--out", out)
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


def kingdom(bench: Bench) -> Iterator[str]:
    """Both train from nothing, for as many moves, on the fixed ten cards."""
    folder, program = Path(__file__).parent, bench.folder / "prototype"
    flags = ("-O3", "-march=native", "-ffast-math", '-DGAME="kingdom.h"')
    timed(["gcc", *flags, folder / "prototype" / "learn.c", "-o", program, "-lm"])
    changes = Changes(set={"fixed": True}, questions=[])
    experiment = load_experiment(str(folder / "games" / "kingdom.py"), changes)
    game = experiment.roster.game
    settings = experiment.points[0].settings(game)
    renumbering = Numbering.of(game, settings).renumbering(game, settings)
    environments = [Environment(game.packed(settings), 2, renumbering=renumbering)]

    def rate(jobs: int) -> float:
        trainer = Trainer(game, environments, Schedule(_STEPS, is_unaided=True), 1, jobs)
        trainer.start_from(None, 20.0)
        with ThreadPoolExecutor(jobs) as threads:
            start = time.perf_counter()
            moves = sum(trainer.step(threads) for _ in range(_STEPS))
        return moves / (time.perf_counter() - start)

    def prototype_rate() -> float:
        moves = _STEPS * MOVES_PER_STEP
        told = timed([program, "fixed=1", f"moves={moves / 1e6}", "games=2"]).output
        return moves / float(re.findall(r"trained in ([\d.]+) s", told)[0])

    rounds = [(rate(1), rate(2), prototype_rate()) for _ in range(ROUNDS)]
    ratio = statistics.median(one / prototype for one, _, prototype in rounds)
    cost = 1e6 / statistics.median(one for one, *_ in rounds)
    yield f"training on kingdom: {cost:.1f} µs a move, {ratio:.2f} of C ({against(ratio, 0.4)})"
    ratio = statistics.median(two / one for one, two, _ in rounds)
    yield f"the same, two jobs against one: {ratio:.2f} times ({against(ratio, 1.8)})"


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
