"""Teams, factions, and the named figures that go with a game's way to win."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from reports.analysis.figures import (
    WIN_SHARE_THAT_MATTERS,
    Figure,
    general_figures,
    mean_score,
    sd_score,
)
from reports.analysis.games import games_of
from reports.data import RunData
from reports.manifest import Outcome, Reported
from reports.page.words import SHARE, SHARE_POINTS, Unit, seat_name
from reports.statistics.estimates import Estimate, Floats, mean, rate
from reports.statistics.tally import Measure, Measures, Rows, once, tally

# How each team and each faction fares, and each faction against each other.


@dataclass(frozen=True)
class SideResults:
    """Teams or factions. Every estimate is by point, and then by name."""

    names: list[str]
    sums: dict[str, Any]
    payoffs: bool

    def _ratio(self, total: Floats, count: Floats) -> Estimate:
        return (mean if self.payoffs else rate)(total, count)

    @cached_property
    def results(self) -> Estimate:
        """The win rate, or the mean payoff."""
        return self._ratio(self.sums["results"], self.sums["played"])

    @cached_property
    def fair(self) -> Estimate:
        """What they get on average, which each would get if they were even."""
        return self._ratio(*(self.sums[name].sum(axis=1) for name in ("results", "played")))

    @property
    def edges(self) -> Estimate:
        return self.results - self.fair[:, None]

    @property
    def advantage(self) -> Estimate:
        return self.edges.largest(absolute=True)

    @property
    def match_ups(self) -> Estimate:
        """The result of one faction, with another at the table."""
        return self._ratio(self.sums["pair results"], self.sums["pairs"])

    def keeps_a_seat(self, point: int, faction: int, players: int) -> bool:
        """Whether it sits in one seat far more often than a lot would put it there."""
        by_seat = self.sums["seated"][point, faction].sum(axis=-1)
        lot = by_seat.sum() / players
        return bool(players > 1 and by_seat.max() > 1.2 * lot + 4 * np.sqrt(lot))


def _seats(run: RunData) -> range:
    return range(max(len(case.strategies) for case in run.cases()))


def _added(sums: dict[str, Any]) -> dict[str, Any]:
    """Sums named as "played 0" and "played 1", added up under "played"."""
    totals: dict[str, Any] = {}
    for key, each in sums.items():
        name = key.rstrip("0123456789 ")
        totals[name] = totals.get(name, 0) + each
    return totals


def _result_column(run: RunData) -> str:
    outcome = run.manifest.game.outcome
    return "win" if not outcome.payoffs else "team_score" if outcome.teams else "score"


@once
def teams_of(run: RunData) -> SideResults:
    """A team counts once in a game, whatever its size."""
    outcome, seats, result = run.manifest.game.outcome, _seats(run), _result_column(run)

    def measure(rows: Rows) -> Measures:
        teams = [rows.codes(f"team_{seat}", outcome.teams) for seat in seats]
        measures: dict[str, Measure] = {}
        for seat in seats:
            is_first = ~(np.array(teams[: seat + 1]) == teams[seat])[:seat].any(axis=0)
            by = rows.where(is_first).by(teams[seat], len(outcome.teams))
            measures[f"played {seat}"] = by.sums()
            measures[f"results {seat}"] = by.sums(rows[f"{result}_{seat}"])
        return measures

    columns = [f"{name}_{seat}" for name in ("team", result) for seat in seats]
    return SideResults(
        outcome.teams, _added(tally(run, "games", columns, measure)), outcome.payoffs
    )


@once
def factions_of(run: RunData) -> SideResults:
    """Rivals who all play one faction tell nothing of it, so their games are left out."""
    outcome, seats, result = run.manifest.game.outcome, _seats(run), _result_column(run)
    count = len(outcome.factions)

    def measure(rows: Rows) -> Measures:
        factions = np.array([rows.codes(f"faction_{seat}", outcome.factions) for seat in seats])
        teams = [rows.codes(f"team_{seat}", outcome.teams) for seat in seats if outcome.teams]
        seated = factions >= 0
        if not outcome.cooperative:
            is_mixed = (seated & (factions != factions[0])).any(axis=0)
            rows = rows.where(is_mixed | (seated.sum(axis=0) == 1))
        measures: dict[str, Measure] = {}
        for seat in seats:
            by = rows.by(factions[seat], count)
            measures[f"played {seat}"] = by.sums()
            measures[f"results {seat}"] = by.sums(rows[f"{result}_{seat}"])
            measures[f"seated {seat}"] = by.by(np.full(len(rows), seat), len(seats)).sums()
        return measures | _pairs(rows, factions, teams)

    def _pairs(rows: Rows, factions: Floats, teams: list[Floats]) -> dict[str, Measure]:
        measures: dict[str, Measure] = {}
        for seat, other in permutations(seats, 2):
            met = rows.where(teams[seat] != teams[other]) if teams else rows
            by = met.by(factions[seat], count).by(factions[other], count)
            measures[f"pairs {seat}{other}"] = by.sums()
            measures[f"pair results {seat}{other}"] = by.sums(rows[f"{result}_{seat}"])
        return measures

    by_seat = ["faction", result, *(["team"] if outcome.teams else [])]
    columns = [f"{name}_{seat}" for name in by_seat for seat in seats]
    return SideResults(
        outcome.factions, _added(tally(run, "games", columns, measure)), outcome.payoffs
    )


# The named figures that go with a game's way to win, and those of any game that do not.


PAYOFF = Unit("points", digits=2)
_OF_A_PAYOFFS_SPREAD = 0.04  # as 2 percentage points are of the spread of a win

_OF_A_CONTEST = re.compile(
    r"seat_\d_win_share|win_share_.*|seat_advantage|best_style_win_rate|tie_rate|mean_margin"
    r"|mean_winning_score"
)

WIN_RATE = Figure(
    "win_rate",
    "Win rate",
    "the share of games in which the players beat the game",
    SHARE,
    WIN_SHARE_THAT_MATTERS,
    lambda run: games_of(run).seat_wins[:, 0],
    main=True,
)


def result_that_matters(outcome: Outcome, run: RunData | None) -> float:
    """Payoffs come in any size, so a run's own spread sets the difference that matters."""
    if not outcome.payoffs:
        return WIN_SHARE_THAT_MATTERS
    spread = np.nan_to_num(sd_score.of(run).value).max() if run else 0.0
    return float(f"{_OF_A_PAYOFFS_SPREAD * (spread or 1):.1g}")


def result_unit(outcome: Outcome) -> Unit:
    return PAYOFF if outcome.payoffs else SHARE


def outcome_figures(
    game: Reported, seats: int, strategies: Sequence[str], run: RunData | None
) -> Iterator[Figure]:
    outcome = game.outcome
    if outcome.cooperative:
        yield WIN_RATE
    general = general_figures(game.length, seats, strategies)
    yield from (figure for figure in general if _suits(figure.name, outcome))
    smallest = result_that_matters(outcome, run)
    if outcome.payoffs and not outcome.cooperative:
        yield from payoff_figures(seats, smallest)
        yield from (_strategy_payoff(label, smallest, len(strategies) > 1) for label in strategies)
    yield from side_figures("team", outcome.teams, teams_of, outcome, smallest)
    yield from side_figures("faction", outcome.factions, factions_of, outcome, smallest)


def _suits(name: str, outcome: Outcome) -> bool:
    if name == "mean_lead_changes":
        return not outcome.cooperative
    if name == "seat_advantage" and outcome.teams:
        return False
    return outcome.is_contest or not _OF_A_CONTEST.fullmatch(name)


def seat_edges(run: RunData) -> Estimate:
    """Each seat's mean payoff, less that of all seats."""
    return games_of(run).seat_scores - mean_score.of(run)[:, None]


def payoff_figures(seats: int, smallest: float) -> Iterator[Figure]:
    def of_seat(seat: int) -> Figure:
        def payoff(run: RunData) -> Estimate:
            games = games_of(run)
            last = games.players.max() - 1
            return games.seat_scores[:, min(seat, last)].where(seat < games.players)

        name = seat_name(seat)
        words = f"seat_{seat}_payoff", f"Payoff of the {name}", f"the {name}'s score, on average"
        return Figure(*words, PAYOFF, smallest, payoff, applies=lambda at: seat < len(at))

    yield from map(of_seat, range(seats))
    yield Figure(
        "seat_payoff_advantage",
        "Seat advantage",
        "the largest distance of a seat's mean payoff from that of all seats",
        PAYOFF,
        smallest,
        lambda run: seat_edges(run).largest(absolute=True),
        main=seats > 1,
    )


def _strategy_payoff(label: str, smallest: float, main: bool) -> Figure:
    words = f"payoff_{label}", f"Payoff of {label}", f"the mean score of a player who plays {label}"
    return Figure(
        *words,
        PAYOFF,
        smallest,
        lambda run: games_of(run).score_of(label),
        main=main,
        applies=lambda at: label in at,
    )


def side_figures(
    kind: str,
    names: Sequence[str],
    sides_of: Callable[[RunData], SideResults],
    outcome: Outcome,
    smallest: float,
) -> Iterator[Figure]:
    """For teams or for factions: one for each, and then their advantage."""
    unit, word = result_unit(outcome), "payoff" if outcome.payoffs else "win_share"

    def of_side(place: int, name: str) -> Figure:
        title = f"{'Payoff' if outcome.payoffs else 'Wins'} of {name}"
        about = f"the mean payoff of {name}" if outcome.payoffs else f"how often {name} wins"
        return Figure(
            f"{kind}_{word}.{name}",
            title,
            about,
            unit,
            smallest,
            lambda run: sides_of(run).results[:, place],
        )

    if names:
        yield from (of_side(place, name) for place, name in enumerate(names))
        yield Figure(
            f"{kind}_advantage",
            f"{kind.capitalize()} advantage",
            f"the largest distance of a {kind}'s {word.replace('_', ' ')} from that of all {kind}s",
            unit if outcome.payoffs else SHARE_POINTS,
            smallest,
            lambda run: sides_of(run).advantage,
            main=outcome.is_dealt(kind),
        )
