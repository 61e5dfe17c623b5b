"""Run the benchmark, on an otherwise idle machine."""

import shutil
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd

from benchmarks.learning import cards, edit, kingdom, training
from benchmarks.timing import (
    ROUNDS,
    Bench,
    Timed,
    against,
    hearts_decisions_a_second,
    tenfold,
    timed,
)

# Game, strategy, games to time, the column that counts decisions, and the target in C.
WORK = (
    ("lost-cities", "yardstick", 1_000_000, "turns", 0.91),
    ("lost-cities", "default", 400_000, "turns", 0.32),
    ("lost-cities", "learned", 40_000, "turns", 0.15),
    ("magic-city", "default", 120_000, "decisions", 0.15),
    ("magic-city", "learned", 12_000, "decisions", 0.04),
)
HEURISTIC = ("--strategies", "default", "--ask", "none")
YARDSTICK = ("lost-cities", "--strategies", "yardstick")


def speed(bench: Bench) -> Iterator[str]:
    """Each figure is the median of three rounds, each beside its own run of baseline.c."""
    rates: dict[object, list[float]] = defaultdict(list)
    for game, strategy, games, column, target in WORK:
        ratios, earlier = [], []
        for _ in range(ROUNDS):
            rates["C"].append(bench.c_rate())
            rates[game, strategy].append(bench.rate(game, strategy, games))
            ratios.append(rates[game, strategy][-1] / rates["C"][-1])
            if bench.earlier:
                earlier.append(bench.earlier.rate(game, strategy, games) / rates["C"][-1])
        rate, ratio = statistics.median(rates[game, strategy]), statistics.median(ratios)
        decisions = rate * pd.read_parquet(bench.out / "games", columns=[column])[column].mean()
        yield (
            f"{game}, {strategy}: {rate:,.0f} games/s, {decisions / 1e6:.1f} million decisions/s, "
            f"{ratio:.3f} C ({min(ratios):.2f} to {max(ratios):.2f}; {against(ratio, target)})"
            + (f"; the earlier release, {statistics.median(earlier):.3f} C" if earlier else "")
        )
    yield f"baseline.c, yardstick: {statistics.median(rates['C']):,.0f} games/s"
    hearts = hearts_decisions_a_second()
    peer = f"{hearts / 1e6:.2f} million decisions/s" if hearts else 'pip install ".[peers]" to run'
    yield f"OpenSpiel Hearts, random: {peer}"


def jobs(bench: Bench) -> Iterator[str]:
    def rate(count: int) -> float:
        return bench.rate("lost-cities", "yardstick", 1_000_000 * count, count)

    ratio = statistics.median(rate(2) / rate(1) for _ in range(ROUNDS))
    yield f"two jobs against one: {ratio:.2f} times ({against(ratio, 1.8)})"


def first(bench: Bench) -> Iterator[str]:
    """The README's first command, less the install, with an empty cache."""

    def cold(each: Bench) -> Timed:
        shutil.rmtree(each.cache, ignore_errors=True)
        return each.sweep()

    now = cold(bench)
    memory = f"{now.peak_mb:.0f} MB in all ({against(now.peak_mb, 1200, True)})"
    yield f"the default study with an empty cache: {now.seconds:.0f} s, {memory}"
    if bench.earlier:
        then = cold(bench.earlier)
        ratio = now.seconds / then.seconds
        yield (
            f"the earlier release took {then.seconds:.0f} s and {then.peak_mb:.0f} MB, so this is "
            f"{ratio:.2f} of its time ({against(ratio, 0.5, True)})"
        )


def start(bench: Bench) -> Iterator[str]:
    for game in ("lost-cities", "magic-city"):
        seconds = statistics.median(
            bench.sweep(game, *HEURISTIC, "--games", 2000).seconds for _ in range(ROUNDS)
        )
        yield f"{game}, 2,000 games and report: {seconds:.1f} s ({against(seconds, 5, True)})"


def study(bench: Bench) -> Iterator[str]:
    bench.sweep("--games", 100)  # compiles
    seconds = bench.sweep().seconds
    yield f"the default study: {seconds:.0f} s ({against(seconds, 120, True)})"


def points(bench: Bench) -> Iterator[str]:
    for game, games, first, second in (
        ("lost-cities", 2000, "expedition_cost=1..40", "bonus_points=1..25"),
        ("magic-city", 500, "market_deck_size=51..75", "challenge_points.pure4=1..40"),
    ):
        varied = ("--vary", first, "--vary", second)
        wide = bench.sweep(game, *HEURISTIC, *varied, "--games", games).seconds
        one = bench.sweep(game, *HEURISTIC, "--games", 1000 * games).seconds
        yield (
            f"{game}, 1,000 points of {games:,} games, report included: {wide:.1f} s, "
            f"{wide / one:.2f} times the same games at one point"
        )
    few, many = (
        bench.sweep("lost-cities", "--vary", f"expedition_cost=1..{last}", "--games", 20_000)
        for last in (10, 100)
    )
    yield tenfold("the points", few, many)


def scale(bench: Bench) -> Iterator[str]:
    for games in (10_000_000, 100_000_000):
        whole = bench.sweep(*YARDSTICK, "--games", games)
        report = bench.balance("report", bench.out).seconds
        size = sum(path.stat().st_size for path in bench.out.rglob("*.*")) / games
        share = report / (whole.seconds - report)
        yield (
            f"{games:,} yardstick games and report: {whole.seconds:.0f} s, "
            f"{games / whole.seconds:,.0f} games/s, peak {whole.peak_mb:.0f} MB "
            f"({against(whole.peak_mb, 1000, True)}), {size:.1f} bytes a game "
            f"({against(size, 25, True)}); `balance report` alone {report:.1f} s, "
            f"{share:.2f} of the playing time ({against(share, 0.1, True)})"
        )


def prices(bench: Bench) -> Iterator[str]:
    """Both have compiled the game. Each release keeps its first sweep's training for the edit."""
    game, sheet = (
        Path(shutil.copy(Path(__file__).with_name("games") / name, bench.folder))
        for name in ("wrack.py", "wrack.csv")
    )
    brief = "--effort", 0.01, "--games", 100
    bench.sweep(game, "--ask", "prices", *brief)
    seconds = bench.sweep(game, "--ask", "prices").seconds
    yield f"Wrack's price list: {seconds:.0f} s"
    if bench.earlier:
        bench.earlier.sweep(game, *brief)
        then = bench.earlier.sweep(game).seconds
        yield (
            f"the earlier release's default sweep took {then:.0f} s, so this is "
            f"{seconds / then:.2f} of its time ({against(seconds / then, 1, True)})"
        )
    edited = sheet.read_text("utf-8").replace("Kraken Calf,Ember,2,", "Kraken Calf,Ember,6,")
    seconds = bench.watched(game, lambda: sheet.write_text(edited, "utf-8"))
    yield f"under --watch, a changed cost to its first answer: {seconds:.1f} s"
    if earlier := bench.earlier:
        command = [earlier.program, "sweep", game, "--out", earlier.folder / "edited"]
        then = timed(command, False, BALANCE_CACHE_DIR=str(earlier.cache)).seconds
        yield (
            f"the earlier release swept that edit in {then:.0f} s, so this is "
            f"{seconds / then:.3f} of its time ({against(seconds / then, 1 / 3, True)})"
        )


_IN_ORDER = (
    speed,
    jobs,
    kingdom,
    training,
    edit,
    prices,
    first,
    study,
    start,
    cards,
    points,
    scale,
)
PARTS = {part.__name__: part for part in _IN_ORDER}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--earlier", type=click.Path(exists=True, path_type=Path), help="Another `balance`.")
def main(parts: tuple[str, ...], earlier: Path | None) -> None:
    """Measure the installed `balance`. With no PARTS, all: about 35 minutes and 2 GB of disk."""
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), earlier=earlier)
        for name in parts or PARTS:
            for line in PARTS[name](bench):
                click.echo(line)


if __name__ == "__main__":
    main()
