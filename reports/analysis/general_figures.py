"""The named figures of any game."""

from collections.abc import Iterator, Sequence
from functools import partial

from reports.analysis.figures import Figure, FigureList
from reports.analysis.games import games_of
from reports.data import RunData
from reports.page.words import PLAIN, POINTS, SHARE, SHARE_POINTS, Unit, seat_name
from reports.statistics.estimates import Estimate, mean, spread

WIN_SHARE_THAT_MATTERS = 0.02
FIGURES = FigureList()


def general_figures(length: str, seats: int, strategies: Sequence[str]) -> Iterator[Figure]:
    yield from length_figures(length)
    yield from (figure for figure in FIGURES if figure is not mean_lead_changes)
    yield from map(seat_figure, range(seats))
    yield from (_strategy_figure(label, main=len(strategies) > 1) for label in strategies)
    if length != "turns":  # the lead is taken as each round ends
        yield mean_lead_changes


def length_figures(length: str) -> Iterator[Figure]:
    sized = partial(Figure, unit=Unit(length), smallest=2.0 if length == "turns" else 0.5)
    words = f"mean_{length}", f"Mean {length}", f"{length} in a game, on average"
    yield sized(*words, estimate=lambda run: games_of(run).length, main=True)
    words = f"sd_{length}", f"Spread of {length}", f"the standard deviation of a game's {length}"
    yield sized(*words, estimate=lambda run: games_of(run).length_spread)


def seat_figure(seat: int) -> Figure:
    def share(run: RunData) -> Estimate:
        games = games_of(run)
        return games.seat_wins[:, min(seat, games.players.max() - 1)].where(seat < games.players)

    about = f"the share of wins that go to seat {seat}; seat 0 starts"
    words = f"seat_{seat}_win_share", f"Wins of the {seat_name(seat)}", about
    return Figure(*words, SHARE, WIN_SHARE_THAT_MATTERS, share, applies=lambda at: seat < len(at))


def _strategy_figure(label: str, main: bool) -> Figure:
    def share(run: RunData) -> Estimate:
        return games_of(run).wins_of(label)

    words = f"win_share_{label}", f"Wins of {label}", f"how often a player who plays {label} wins"
    return Figure(*words, SHARE, WIN_SHARE_THAT_MATTERS, share, "", main, lambda at: label in at)


@FIGURES.add("Stalled games", SHARE, 0.01)
def stall_rate(run: RunData) -> Estimate:
    """The share of games stopped at the cap on their length."""
    return games_of(run).rate("stalled")


@FIGURES.add("Mean score", POINTS, 1.0, main=True)
def mean_score(run: RunData) -> Estimate:
    """A player's final score, on average."""
    return mean(games_of(run).sums["score"], games_of(run).scores)


@FIGURES.add("Spread of scores", POINTS, 1.0, main=True)
def sd_score(run: RunData) -> Estimate:
    """The standard deviation of a player's final score."""
    games = games_of(run)
    return spread(games.sums["score"], games.sums["score_squared"], games.scores)


@FIGURES.add("Winning score", POINTS, 1.0)
def mean_winning_score(run: RunData) -> Estimate:
    """The winner's score, on average."""
    return games_of(run).mean("winner")


@FIGURES.add("Winning margin", POINTS, 1.0)
def mean_margin(run: RunData) -> Estimate:
    """The winner's lead over the runner-up, on average."""
    return games_of(run).mean("margin")


@FIGURES.add("Tied games", SHARE, 0.01)
def tie_rate(run: RunData) -> Estimate:
    """The share of games whose win is shared."""
    return games_of(run).rate("tied")


@FIGURES.add("Seat advantage", SHARE_POINTS, WIN_SHARE_THAT_MATTERS, main=True)
def seat_advantage(run: RunData) -> Estimate:
    """The largest distance of a seat's win share from a fair share; 0.02 is 2 points."""
    return games_of(run).seat_advantage


@FIGURES.add("Wins of the best strategy", SHARE, WIN_SHARE_THAT_MATTERS)
def best_style_win_rate(run: RunData) -> Estimate:
    """How often a player of the most successful strategy at the table wins."""
    return games_of(run).strategy_wins.largest()


@FIGURES.add("Lead changes", PLAIN, 0.25)
def mean_lead_changes(run: RunData) -> Estimate:
    """How often in a game the lead, taken as each round ends, passes to another player."""
    return games_of(run).mean("lead_changes")
