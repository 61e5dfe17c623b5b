"""Play the games whose answers are known, as a designer would, and print truth beside result."""

import json
import re
import resource
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import pandas as pd

from benchmarks.games import kuhn_exact
from benchmarks.timing import balance
from experiments.store.manifest import read_manifest, roster_of
from reports.manifest import MANIFEST, Manifest

GAMES = Path(__file__).with_name("games")
_ENGINE = [f"buys {card}" for card in ("Chapel", "Village", "Laboratory")]

Row = tuple[str, str, str, bool]  # what is asked, what is wanted, the result, and whether it is met


@dataclass(frozen=True)
class Sweeps:
    folder: Path
    seed: int

    def sweep(self, game: str, name: str, *options: object) -> dict[str, Any]:
        named = GAMES / game if Path(game).suffix else game
        balance("sweep", named, "--seed", self.seed, "--out", self.folder / name, *options)
        return dict(json.loads((self.folder / name / "summary.json").read_bytes()))

    def bots_wins(self, game: str, bot: str, seats: int, games: int, *options: object) -> Any:
        """One seat's share of the win in each fresh game, among the players of the run `main`."""
        named = GAMES / game if game.endswith(".py") else game
        label = str(GAMES / bot) if "." in bot else bot
        start = ("--from", self.folder / "main") if game.endswith(".py") else ()
        with tempfile.TemporaryDirectory() as run:
            players = ",".join([label, *["learned"] * (seats - 1)])
            fresh = ("--seed", self.seed + 1000, "--games", games, "--ask", "none", "--no-report")
            balance("sweep", named, "--strategies", players, *start, *fresh, "--out", run, *options)
            rows = pd.read_parquet(Path(run) / "games")
        return sum(rows[f"win_{n}"] * (rows[f"strategy_{n}"] != "learned") for n in range(seats))


def _verdicts(summary: dict[str, Any]) -> dict[str, str | None]:
    return {row["move"]: row["verdict"] for row in summary["moves"]}


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def kingdom(runs: Sweeps) -> Iterator[Row]:
    fixed, before = ("--set", "fixed=true"), _processor_seconds()
    summary = runs.sweep("kingdom.py", "main", *fixed)
    click.echo(f"kingdom: the sweep took {_processor_seconds() - before:.0f} s of processor time")
    wins = 1 - runs.bots_wins("kingdom.py", "kingdom_bots.py:two_witches", 2, 4000, *fixed).mean()
    yield "wins against two_witches", "90 %, of about 98", f"{wins:.1%}", wins >= 0.9
    dead = [move for move in _ENGINE if _verdicts(summary)[move] == "dead"]
    yield (
        "of Chapel, Village and Laboratory, called dead",
        "none",
        ", ".join(dead) or "none",
        not dead,
    )
    yield _engine(summary)


def _engine(summary: dict[str, Any]) -> Row:
    best = summary["plans"][0]
    return "the best plan", "the engine", best["plan"], len({*_ENGINE} & {*best["moves"]}) >= 2


def _dice(runs: Sweeps, game: str, least: float, may_be_a_bound: bool) -> Iterator[Row]:
    summary = runs.sweep(game, "main", "--vary", "upper_bonus=35,0")
    usual, without = (each["figures"]["mean_score"]["value"] for each in summary["points"])
    yield "mean score", f"{least:g}, of 253.97", f"{usual:.1f}", usual >= least
    worth = usual - without
    is_bound = next(e["bound"] for e in summary["effects"] if e["figure"] == "mean_score")
    told = f"{worth:.1f}" + (", as a lower bound" if is_bound else "")
    yield (
        "the bonus's worth",
        "13 to 20, of 16.6",
        told,
        13 <= worth <= 20 or (may_be_a_bound and is_bound and worth < 13),
    )


def five_dice(runs: Sweeps) -> Iterator[Row]:
    return _dice(runs, "five_dice.py", 246, may_be_a_bound=False)


def five_dice_bare(runs: Sweeps) -> Iterator[Row]:
    return _dice(runs, "five_dice_bare.py", 232, may_be_a_bound=True)


def posy(runs: Sweeps) -> Iterator[Row]:
    points, rule = (8, 16, 30), "card_points.Peony"
    summary = runs.sweep("posy.py", "main", "--vary", f"{rule}={','.join(map(str, points))}")
    uses = [row["use"] for row in summary["moves_by_point"] if row["card"] == "Peony"]
    rises = uses[0] + 0.005 < uses[1] < uses[2] - 0.005
    yield "Peony's use at 8, 16 and 30", "rising", ", ".join(f"{use:.1%}" for use in uses), rises
    for bot in ("florist", "hoarder"):
        set_to = (("--set", f"{rule}={each}") for each in points)
        wins = [
            runs.bots_wins("posy.py", f"posy_bots.py:{bot}", 3, 3000, *s).mean() for s in set_to
        ]
        shown = ", ".join(f"{each:.0%}" for each in wins)
        yield f"wins of {bot} at each", "33 % at most", shown, max(wins) <= 1 / 3


def pilgrims(runs: Sweeps) -> Iterator[Row]:
    summary = runs.sweep("pilgrims.py", "main")
    printed = balance("report", runs.folder / "main").output
    told = re.findall(r"One plan dominates: it prays\.", printed)
    yield "the move that pays at its tenth making", "a headline", "".join(told), bool(told)
    verdict = _verdicts(summary)["whistles"]
    yield "the move that does nothing", "dead", str(verdict), verdict == "dead"


def magic_city(runs: Sweeps) -> Iterator[Row]:
    """With the deck and the heuristic of version 1.1, so that the figure can be followed."""
    engines = ("--set", "cards=engines")
    wins = 1 - runs.bots_wins("magic-city", "magic_city_default.json", 2, 12_000, *engines).mean()
    yield "wins against the heuristic", "90 %", f"{wins:.1%}", wins >= 0.9


def pig(runs: Sweeps) -> Iterator[Row]:
    runs.sweep("pig.py", "main", "--ask", "none", "--games", 400_000)
    first = pd.read_parquet(runs.folder / "main" / "games")["win_0"].mean()
    yield (
        "the first player's wins",
        "53.06 %, within 0.3",
        f"{first:.2%}",
        abs(first - 0.5306) < 0.003,
    )
    wins = 1 - runs.bots_wins("pig.py", "pig.py:hold_at_20", 2, 400_000).mean()
    yield "wins against holding at 20", "53.4 %", f"{wins:.1%}", wins >= 0.534


def tic_tac_toe(runs: Sweeps) -> Iterator[Row]:
    runs.sweep("tic_tac_toe.py", "main", "--ask", "none")
    lost = (runs.bots_wins("tic_tac_toe.py", "tic_tac_toe.py:perfect", 2, 20_000) == 1).sum()
    yield "losses to perfect play in 20,000", "none", str(lost), not lost


def kuhn_poker(runs: Sweeps) -> Iterator[Row]:
    runs.sweep("kuhn_poker.py", "main", "--ask", "none")
    manifest = read_manifest(runs.folder / "main" / MANIFEST)
    assert isinstance(manifest, Manifest)
    roster = roster_of(manifest)
    chances = kuhn_exact.chances_to_bet(roster.game, roster.strategy("learned"), 20_000)
    gain = kuhn_exact.exploitability(chances)
    yield "chips that the best reply gains", "0.01 at most, of 0", f"{gain:.3f}", gain <= 0.01


def _prices(runs: Sweeps, game: str, name: str, *options: object) -> dict[str, dict[str, Any]]:
    rows = runs.sweep(game, name, "--ask", "prices", *options)["prices"]
    return {row["card"]: row for row in rows}


def _priced(row: dict[str, Any]) -> str:
    return f"{row['verdict']}, fair at {row['fair']:.1f} ({row['low']:.1f} to {row['high']:.1f})"


def _with_sheet(runs: Sweeps, rows: pd.DataFrame) -> tuple[str, str]:
    runs.folder.mkdir(parents=True, exist_ok=True)
    rows.to_csv(path := runs.folder / "cards.csv", index=False)
    return "--set", f"cards={path}"


def wrack(runs: Sweeps, game: str = "wrack.py") -> Iterator[Row]:
    prices = _prices(runs, game, "main")
    kraken, figurehead = prices["Kraken Calf"], prices["Gilded Figurehead"]
    is_met = kraken["verdict"] == "too strong" and 5 <= kraken["fair"] <= 8
    yield "Kraken Calf", "too strong, at 5 to 8", _priced(kraken), is_met
    yield "Gilded Figurehead", "too weak", _priced(figurehead), figurehead["verdict"] == "too weak"


def wrack_mended(runs: Sweeps) -> Iterator[Row]:
    """The suggested sheet is priced by players who start from nothing."""
    yield from wrack(runs)
    sheet = f"cards={runs.folder / 'main' / 'suggested-wrack.csv'}"
    prices = _prices(runs, "wrack.py", "mended", "--set", sheet)
    for card in ("Kraken Calf", "Gilded Figurehead"):
        yield f"{card}, mended", "fair", _priced(prices[card]), prices[card]["verdict"] == "fair"
    out = [card for card, row in prices.items() if row["verdict"].startswith("too")]
    yield "out of line once mended", "one at most", ", ".join(out) or "none", len(out) <= 1


def wrack_sheet(runs: Sweeps) -> Iterator[Row]:
    return wrack(runs, "wrack_sheet.toml")


def kingdom_sheet(runs: Sweeps) -> Iterator[Row]:
    yield _engine(runs.sweep("kingdom_sheet_fixed.toml", "main", "--ask", "plans"))


def wrack_twins(runs: Sweeps) -> Iterator[Row]:
    rows = pd.read_csv(GAMES / "wrack.csv")
    galley = rows[rows["name"] == "Ram Galley"]
    better = galley.assign(name="Better", effect="+6 damage. Ally: Draw a card")
    sheet = _with_sheet(runs, pd.concat([rows, galley.assign(name="Twin"), better]))
    prices = _prices(runs, "wrack.py", "main", *sheet)
    own, twin, best = (prices[card]["fair"] for card in ("Ram Galley", "Twin", "Better"))
    yield "twins", "within 0.5", f"{own:.2f} and {twin:.2f}", abs(own - twin) <= 0.5
    yield "a better copy", "no cheaper", f"{best:.2f}", best >= max(own, twin)


def posy_prices(runs: Sweeps) -> Iterator[Row]:
    prices = _prices(runs, "posy.py", "main", "--set", "price_column=points")
    orchid, poppy = prices["Orchid"], prices["Poppy"]["fair"]
    is_met = orchid["verdict"] == "too strong" and abs(orchid["fair"] - poppy) <= 0.75
    yield "Orchid", f"too strong, near Poppy's {poppy:.1f}", _priced(orchid), is_met


def penny_circus(runs: Sweeps) -> Iterator[Row]:
    game, rule = str(GAMES.parents[1] / "examples" / "penny_circus.py"), "card_cost.Lion Tamer"
    tamer = _prices(runs, game, "main", "--set", f"{rule}=2")["Lion Tamer"]
    yield "Lion Tamer at 2", "too strong", _priced(tamer), tamer["verdict"] == "too strong"
    mended = ("--set", f"{rule}={tamer['suggested']}", "--from", runs.folder / "main")
    summary = runs.sweep(game, "mended", "--ask", "prices,moves", *mended)
    price, move = (
        next(row for row in summary[key] if row["card"] == "Lion Tamer")
        for key in ("prices", "moves")
    )
    told = f"{_priced(price)}; a ban costs {move['worth']:.0%} of wins"
    is_met = price["verdict"] == "fair" and move["verdict"] != "dominant"
    yield f"at {tamer['suggested']}", "fair, and not dominant", told, is_met


def kingdom_prices(runs: Sweeps) -> Iterator[Row]:
    rows = pd.read_csv(GAMES / "kingdom.csv")
    real = rows.set_index("name")["cost"].iloc[7:]  # The first seven are in every game.
    rows.loc[7:, "cost"] = 4
    prices = _prices(runs, "kingdom.py", "main", *_with_sheet(runs, rows))
    fair = pd.Series({card: prices[card]["fair"] for card in real.index})
    agreement, dearest = fair.corr(real, method="spearman"), list(fair.nlargest(2).index)
    yield "rank correlation with the real costs", "0.7", f"{agreement:.2f}", agreement >= 0.7
    yield "the dearest two", "Witch among them", ", ".join(dearest), "Witch" in dearest


_IN_ORDER = (
    kingdom,
    five_dice,
    five_dice_bare,
    posy,
    pilgrims,
    magic_city,
    pig,
    tic_tac_toe,
    kuhn_poker,
    wrack_mended,
    wrack_twins,
    posy_prices,
    penny_circus,
    kingdom_prices,
    wrack_sheet,
    kingdom_sheet,
)
CHECKS: dict[str, Callable[[Sweeps], Iterator[Row]]] = {each.__name__: each for each in _IN_ORDER}


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(list(CHECKS)))
@click.option(
    "--seed", "seeds", multiple=True, type=int, default=(1, 2, 3), help="May be repeated."
)
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the runs in this folder.")
def main(games: Sequence[str], seeds: Sequence[int], keep: Path | None) -> None:
    """With no GAMES, all of them: about 40 minutes of two cores for each seed."""
    with tempfile.TemporaryDirectory() as temporary:
        for seed in seeds:
            for name in games or CHECKS:
                runs = Sweeps((keep or Path(temporary)) / f"{name}-{seed}", seed)
                for asked, wanted, result, is_met in CHECKS[name](runs):
                    verdict = "met" if is_met else "MISSED"
                    click.echo(
                        f"{name}, seed {seed}: {asked}: {result} (wanted {wanted}: {verdict})"
                    )


if __name__ == "__main__":
    main()
