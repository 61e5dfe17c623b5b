"""The benchmark's parts on training, and on the loop of editing a card."""

import csv
import json
from collections.abc import Iterator
from importlib.resources import files

from benchmarks.timing import Bench, Timed, against, tenfold

_EFFORTS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0)
_WINS, _MOST_SECONDS = 0.73, 68
_FEW_DESIGNS = 48  # so that ten times as many still make a list


def _trained(bench: Bench, effort: float, jobs: int = 1) -> Timed:
    """Magic City's `learned`, from no earlier weights, into `weights.json`."""
    experiment, out = bench.folder / "training.toml", bench.folder / "weights.json"
    experiment.write_text(f'game = "magic-city"\nwarm_start = false\neffort = {effort}\n')
    out.unlink(missing_ok=True)
    options = ("--strategy", "learned", "--jobs", jobs, "--out", out)
    return bench.balance("train", experiment, *options, one_core=jobs == 1)


def _wins_against_default(bench: Bench) -> float:
    """On fresh deals."""
    seated = f"{bench.folder / 'weights.json'},default"
    bench.sweep("magic-city", "--strategies", seated, "--games", 6000, "--seed", 99)
    (point,) = json.loads((bench.out / "summary.json").read_bytes())["points"]
    return 1 - float(point["figures"]["win_share_default"]["value"])


def training(bench: Bench) -> Iterator[str]:
    """Times are of the whole command, its start and its closing test included."""
    _trained(bench, _EFFORTS[0] / 5)  # compiles
    for effort in _EFFORTS:
        seconds, wins = _trained(bench, effort).seconds, _wins_against_default(bench)
        if wins >= _WINS:
            break
    verdict = against(seconds, _MOST_SECONDS, True) if wins >= _WINS else "MISSED"
    yield f"training to {wins:.1%} against default: {seconds:.0f} s of one core ({verdict})"
    short, one, two = _trained(bench, 0.1), _trained(bench, 1), _trained(bench, 1, jobs=2)
    ratio = one.seconds / two.seconds
    yield f"training, two jobs against one: {ratio:.2f} times ({against(ratio, 1.8)})"
    yield tenfold("the training", short, one)


def edit(bench: Bench) -> Iterator[str]:
    cards = bench.folder / "cards.csv"
    rows = _shipped_cards()
    rows[1][3] = str(int(rows[1][3]) + 1)
    with cards.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    asked = ("magic-city", "--ask", "cards", "--set", f"only_cards={rows[1][0]}")
    bench.sweep(*asked, "--games", 100)  # compiles
    seconds = bench.sweep(*asked, "--set", f"cards={cards}").seconds
    yield f"one changed cell to its card's value: {seconds:.0f} s ({against(seconds, 60, True)})"


def cards(bench: Bench) -> Iterator[str]:
    header, *designs = _shipped_cards()
    path, found = bench.folder / "cards.csv", []
    for times in (1, 1, 10):  # The first compiles.
        renamed = [[f"{n} {k}", *rest] for k in range(times) for n, *rest in designs[:_FEW_DESIGNS]]
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *renamed])
        options = ("--set", f"cards={path}", "--strategies", "default", "--ask", "cards")
        found.append(bench.sweep("magic-city", *options))
    yield tenfold("the cards, with their values asked", *found[1:])


def _shipped_cards() -> list[list[str]]:
    text = files("experiments.magic_city").joinpath("cards.csv").read_text("utf-8")
    return list(csv.reader(text.splitlines()))
