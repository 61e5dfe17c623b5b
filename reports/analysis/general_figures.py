"""The named figures of any game."""

from collections.abc import Callable, Iterable, Iterator

from reports.analysis.figures import Figure
from reports.analysis.games import Games, games_of
from reports.data import RunData
from reports.page.words import PLAIN, POINTS, SHARE, SHARE_POINTS, Unit
from reports.statistics.estimates import Estimate

WIN_SHARE_THAT_MATTERS = 0.02


def general_figures(length: str, seats: int, strategies: Iterable[str]) -> Iterator[Figure]:
    yield from _length_figures(length)
    yield from _SCORE_FIGURES
    yield from _WIN_FIGURES
    yield from map(_seat_figure, range(seats))
    labels = list(strategies)
    yield from (_strategy_figure(label, main=len(labels) > 1) for label in labels)
    if length != "turns":  # the lead is taken as each round ends
        yield _LEAD_CHANGES


def _from(pick: Callable[[Games], Estimate]) -> Callable[[RunData], Estimate]:
    return lambda run: pick(games_of(run))


def _length_figures(length: str) -> Iterator[Figure]:
    unit, smallest = Unit(length), 2.0 if length == "turns" else 0.5
    yield Figure(
        f"mean_{length}",
        f"Mean {length}",
        f"{length} in a game, on average",
        unit,
        smallest,
        _from(lambda games: games.mean("length")),
        main=True,
    )
    yield Figure(
        f"sd_{length}",
        f"Spread of {length}",
        f"the standard deviation of a game's {length}",
        unit,
        smallest,
        _from(lambda games: games.length_spread),
    )
    yield Figure(
        "stall_rate",
        "Stalled games",
        "the share of games stopped at the cap on their length",
        SHARE,
        0.01,
        _from(lambda games: games.rate("stalled")),
    )


def _seat_figure(seat: int) -> Figure:
    def share(games: Games) -> Estimate:
        return games.seat_wins[:, min(seat, games.players.max() - 1)].where(seat < games.players)

    about = f"the share of wins that go to seat {seat}; seat 0 starts"
    name, title = f"seat_{seat}_win_share", f"Wins of seat {seat}"
    return Figure(name, title, about, SHARE, WIN_SHARE_THAT_MATTERS, _from(share))


def _strategy_figure(label: str, main: bool) -> Figure:
    def share(games: Games) -> Estimate:
        if label not in games.strategies:
            return games.rate("games").where(False)
        return games.strategy_wins[:, games.strategies.index(label)]

    about = f"how often a player who plays {label} wins"
    name, title = f"win_share_{label}", f"Wins of {label}"
    return Figure(name, title, about, SHARE, WIN_SHARE_THAT_MATTERS, _from(share), main=main)


_SCORE_FIGURES = (
    Figure(
        "mean_score",
        "Mean score",
        "a player's final score, on average",
        POINTS,
        1.0,
        _from(lambda games: games.mean_score),
        main=True,
    ),
    Figure(
        "sd_score",
        "Spread of scores",
        "the standard deviation of a player's final score",
        POINTS,
        1.0,
        _from(lambda games: games.score_spread),
        main=True,
    ),
    Figure(
        "mean_winning_score",
        "Winning score",
        "the winner's score, on average",
        POINTS,
        1.0,
        _from(lambda games: games.mean("winner")),
    ),
    Figure(
        "mean_margin",
        "Winning margin",
        "the winner's lead over the runner-up, on average",
        POINTS,
        1.0,
        _from(lambda games: games.mean("margin")),
    ),
    Figure(
        "tie_rate",
        "Tied games",
        "the share of games whose win is shared",
        SHARE,
        0.01,
        _from(lambda games: games.rate("tied")),
    ),
)
_WIN_FIGURES = (
    Figure(
        "seat_advantage",
        "Seat advantage",
        "the largest distance of a seat's win share from a fair share; 0.02 is 2 points",
        SHARE_POINTS,
        WIN_SHARE_THAT_MATTERS,
        _from(lambda games: games.seat_advantage),
        main=True,
    ),
    Figure(
        "best_style_win_rate",
        "Wins of the best strategy",
        "how often a player of the most successful strategy at the table wins",
        SHARE,
        WIN_SHARE_THAT_MATTERS,
        _from(lambda games: games.strategy_wins.largest()),
    ),
)
_LEAD_CHANGES = Figure(
    "mean_lead_changes",
    "Lead changes",
    "how often in a game the lead, taken as each round ends, passes to another player",
    PLAIN,
    0.25,
    _from(lambda games: games.mean("lead_changes")),
)
