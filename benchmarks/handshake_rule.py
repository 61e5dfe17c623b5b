"""Tries a run's advice on handshakes on fresh deals.

python -m benchmarks.handshake_rule RUN [GAMES] [FORKED_DEALS]
"""

import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from experiments.cases import Case, Series
from experiments.plugin.plugin import GameSource
from experiments.plugin.roster import Roster
from experiments.questions.question import Context
from experiments.running.backends import Workers
from experiments.running.runner import play_cases, play_into
from experiments.store.stored_run import PartTables
from reports.analysis.forks import FEWEST_FORKS
from reports.page.words import GAIN, SHARE
from reports.statistics.estimates import FOLDS, Estimate, bonferroni, mean, stack
from simulator.bans import bar
from simulator.jit.kernels import kernel
from simulator.jit.primitives import copy_record, scratch
from simulator.jit.records import Array, Record, array, new
from simulator.lost_cities.forks import spare_turns
from simulator.lost_cities.rules import DECK, parts, play, with_source
from simulator.lost_cities.state import (
    HANDSHAKE,
    HOLD_BACK,
    MAX_HANDSHAKES,
    Rules,
    Seat,
    Table,
    has_rank,
    mine,
    playable,
    rank_sum,
)
from simulator.luck import Stream
from strategies.lost_cities.heuristic import heuristic
from strategies.lost_cities.weights import Weights

Summary = Mapping[str, Any]
FOLLOWER = f"{__file__}:follower"
_FRESH_SEED = 20_240_607
_NEVER = 10_000


class RuleWeights(Record):
    """By handshake. With a total of 0 there is no rule, and `default` decides."""

    usual: Weights
    totals: Array[int] = array(MAX_HANDSHAKES)
    reserves: Array[int] = array(MAX_HANDSHAKES)


@kernel
def follower(table: Table, me: Seat, rules: Rules, rng: Stream, weights: RuleWeights) -> int:
    """Plays a handshake whenever the rule says so, and never else. The rest is `default`'s."""
    told, due, best = scratch(Table), 0, -1
    copy_record(told, table)
    for suit in range(rules.suits):
        kind, held = mine(table).handshakes[suit], rank_sum(me.hand.ranks[suit])
        if has_rank(playable(table, me, suit), HANDSHAKE) and weights.totals[kind]:
            spare = spare_turns(table, me, rules, suit)
            if spare < weights.reserves[kind] or held + spare < weights.totals[kind]:
                bar(told, table.to_move, HOLD_BACK + suit, 1 << HANDSHAKE)
            else:
                due |= 1 << suit
                best = suit if best < 0 or held > rank_sum(me.hand.ranks[best]) else best
    move = heuristic(told, me, rules, rng, weights.usual)
    _, suit, _, source = parts(move)
    obeys = with_source(move, DECK) == play(suit, HANDSHAKE, DECK) and has_rank(due, suit)
    return move if obeys or not due else play(best, HANDSHAKE, source)


def against_default(summary: Summary, games: int) -> tuple[Estimate, Estimate]:
    """The follower's share of the wins and its margin. Each deal is played from both seats."""
    weights = {"totals": [0] * MAX_HANDSHAKES, "reserves": [0] * MAX_HANDSHAKES}
    for row in summary["handshake_rule"]:
        weights["totals"][row["handshake"] - 1] = _total(row)
        weights["reserves"][row["handshake"] - 1] = row["reserve"]
    usual = {"usual": np.asarray(new(Weights)).item()}
    case = Case({}, (FOLLOWER, "default"), weights={FOLLOWER: weights | usual})
    roster = _cast().including(FOLLOWER)
    rows = play_cases(roster, [case], games, _FRESH_SEED, mirrored=True, workers=Workers(1))
    first, deals = rows.strategy_0 != "default", rows.game_id // 2
    margin = (rows.score_0 - rows.score_1) * np.where(first, 1, -1)
    return _mean(rows.win_0.where(first, rows.win_1), deals, 1), _mean(margin, deals, 1)


def fresh_forks(deals: int) -> pd.DataFrame:
    roster, tables = _cast(), PartTables({})
    cases = roster.plugin.questions["handshake_risk"].cases(Context(roster, Case({}, ("default",))))
    play_into(tables, roster, Series("handshake_risk", list(cases), deals, _FRESH_SEED), Workers(1))
    return tables.read("handshake_risk")


def at_edges(summary: Summary, forks: pd.DataFrame) -> dict[str, Estimate]:
    """What following each piece of advice gains at its weakest edges. Below 0 it is reversed."""
    return {
        name: _mean(sign * (edge.margin_play - edge[f"margin_{arm}"]), edge.game_id, edge.one_in)
        for name, sign, arm, edge in (*_of_rule(summary, forks), *_of_maps(summary, forks))
        if len(edge) >= FEWEST_FORKS
    }


def reversed_among(edges: Mapping[str, Estimate]) -> list[str]:
    """Those that are surely reversed, with intervals that hold for all at once."""
    _, highs = stack(list(edges.values())).limits(bonferroni(len(edges)))
    return [name for name, high in zip(edges, highs, strict=True) if high < 0]


Edges = Iterator[tuple[str, int, str, pd.DataFrame]]


def _of_rule(summary: Summary, forks: pd.DataFrame) -> Edges:
    for row in summary["handshake_rule"]:
        own, name = forks[forks.handshake == row["handshake"]], f"rule {row['handshake']}"
        over, spare = own.hand_sum + own.spare_turns - _total(row), own.spare_turns - row["reserve"]
        yield f"{name}, at the total", 1, "wait", own[(over == 0) & (spare >= 0)]
        yield f"{name}, one short of it", -1, "wait", own[(over == -1) & (spare >= 0)]
        yield f"{name}, at the reserve", 1, "wait", own[(over >= 0) & (spare == 0)]
        yield f"{name}, one short of that", -1, "wait", own[(over >= 0) & (spare == -1)]


def _of_maps(summary: Summary, forks: pd.DataFrame) -> Edges:
    """Both ends of each of a cell's two bands."""
    kinds = {kind: forks[forks.handshake == kind] for kind in range(1, MAX_HANDSHAKES + 1)}
    for key, time in (("handshake_spare_turns", "spare_turns"), ("handshake_risk", "cards_left")):
        for cell in summary[key]:
            if sign := {"play": 1, "do not play": -1}.get(cell["advice"]):
                own = kinds[cell["handshake"]]
                own = own[own.hand_sum.between(*cell["hand_sum"]) & own[time].between(*cell[time])]
                name = f"map {cell['handshake']}, {cell['against']}, sum {cell['hand_sum']}, "
                for column in ("hand_sum", time):
                    for end in cell[column]:
                        edge = own[own[column] == end]
                        at = f"{time} {cell[time]}, at {column} {end}"
                        yield name + at, sign, cell["against"], edge


def _total(row: Summary) -> int:
    return _NEVER if row["total"]["value"] is None else max(1, round(row["total"]["value"]))


def _cast() -> Roster:
    return Roster(GameSource("lost-cities"))


def _mean(values: Any, deals: Any, weights: Any) -> Estimate:
    weights, folds = weights * np.ones(len(values)), deals % FOLDS
    return mean(np.bincount(folds, weights * values, FOLDS), np.bincount(folds, weights, FOLDS))


def main(run: str, games: str = "400000", deals: str = "300000") -> None:
    summary = json.loads(Path(run, "summary.json").read_bytes())
    wins, margin = against_default(summary, int(games))
    print(f"Against default: {SHARE.show(wins.interval())} of the wins, ", end="")
    print(f"and a margin of {GAIN.show(margin.interval())}.")
    edges = at_edges(summary, fresh_forks(int(deals)))
    for name, gain in edges.items():
        if name.startswith("rule") or gain.interval().high < 0:
            print(f"{name}: following it gains {GAIN.show(gain.interval())}")
    print(f"Of {len(edges):,} edges, surely reversed: {reversed_among(edges) or 'none'}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
