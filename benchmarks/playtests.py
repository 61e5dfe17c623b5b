"""How often `compare` flags a sheet of playtests: `python -m benchmarks.playtests`.

The sheets are drawn from simulated games of Magic City on other deals than the run's.
"""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

import experiments
from experiments.store.stored_run import StoredRun
from reports.comparison.placing import Playtest, line_ups
from reports.comparison.playtests import Playtests
from reports.data import RunData

GAMES, SHEETS, SIZES, PLAYERS = 10_000, 2000, (1, 3, 5, 10, 30), 3
RULES: dict[str, dict[str, Any]] = {
    "the same rules": {},
    "market_deck_size = 76": {"market_deck_size": 76},
    "draft_size = 8": {"draft_size": 8},
    "market_deck_size = 65": {"market_deck_size": 65},
}
STYLES = ["default", "politician", "engine-builder"]


def played(out: Path, seed: int, rules: dict[str, Any], **options: Any) -> experiments.Results:
    rules = {"players": PLAYERS} | rules
    return experiments.run(
        "magic-city", out=out, games=GAMES, seed=seed, set=rules, jobs=1, report=False, **options
    )


def drawn(run: RunData, pool: experiments.Results, size: int, sheets: int) -> list[Playtests]:
    rows = pool.table()[["rounds", *(f"score_{seat}" for seat in range(PLAYERS))]].to_numpy()
    picks = np.random.default_rng(size).integers(len(rows), size=(sheets, size))
    points = {label: own * size for label, own in line_ups(run).items()}
    games = ([Playtest(0, PLAYERS, row[0], row[1:]) for row in rows[p].tolist()] for p in picks)
    return [Playtests(run, each, points) for each in games]


def main(folder: Path) -> None:
    (run,) = StoredRun.open(played(folder / "run", 1, {}).path).parts
    print(f"Of {SHEETS} sheets, the % flagged (and with an odd row), by their games: {SIZES}")
    pools = {name: played(folder / name, 2, rules) for name, rules in RULES.items()}
    for name, pool in pools.items():
        cells = []
        for size in SIZES:
            placings = [each.closest for each in drawn(run, pool, size, SHEETS)]
            flagged, odd = np.mean([(each.differs, bool(each.odd_rows)) for each in placings], 0)
            cells.append(f"{100 * flagged:.1f} ({100 * odd:.1f})")
        means = pool.table()[["rounds", "score_0"]].mean()
        print(f"{name}, {means.iloc[0]:.1f} rounds, {means.iloc[1]:.0f} points:", *cells)
    (run,) = StoredRun.open(played(folder / "all", 1, {}, vary={"strategies": STYLES}).path).parts
    print(f"Games of {STYLES[0]}, among those of {STYLES}: the % of sheets said to be most like")
    for size in SIZES:
        sheets = drawn(run, pools["the same rules"], size, SHEETS // 4)
        named = Counter(each.most_alike[0] if len(each.most_alike) == 1 else "?" for each in sheets)
        print(size, {name: f"{100 * count / len(sheets):.1f}" for name, count in named.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
