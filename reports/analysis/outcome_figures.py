"""The named figures that go with a game's way to win, and those of any game that do not."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from reports.analysis.figures import Figure
from reports.analysis.games import games_of
from reports.analysis.general_figures import (
    WIN_SHARE_THAT_MATTERS,
    general_figures,
    mean_score,
    sd_score,
)
from reports.analysis.sides import Sides, factions_of, teams_of
from reports.data import RunData
from reports.manifest import Outcome, Reported
from reports.page.words import SHARE, SHARE_POINTS, Unit, seat_name
from reports.statistics.estimates import Estimate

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
    sides_of: Callable[[RunData], Sides],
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
