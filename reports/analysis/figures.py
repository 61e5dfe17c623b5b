"""Named figures: what targets, `tune`, `compare` and `summary.json` call the report's numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from reports.analysis.answers import answers_to
from reports.analysis.games import games_of
from reports.data import RunData
from reports.page.parts import Column
from reports.page.words import PLAIN, POINTS, SHARE, SHARE_POINTS, Unit, seat_name
from reports.statistics.estimates import Estimate, mean, spread


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    """A few words, for an axis or a column."""
    about: str
    unit: Unit
    smallest: float
    """The smallest change that matters. Shares are fractions."""
    estimate: Callable[[Any], Estimate]
    """From a run, one for each point; from a question's `Answers`, perhaps only the first's."""
    question: str = ""
    """The question whose games it needs. A `Question` fills it in."""
    main: bool = False
    """Charted against whatever a sweep varies."""
    applies: Callable[[Sequence[str]], bool] = lambda lineup: True
    """A seat's or a strategy's own figure says nothing of a game that lacks it."""
    subject: str = ""
    """For a row of a list, all that the row says, so that `compare` can tell an edited one."""
    verdict: Callable[[RunData, int], str] | None = None
    """The report's word for that row at a point, if the figure alone does not give it."""
    of_card: str = ""
    """For a card in play, what it measures, such as "Use". A target on `*` covers these."""

    @property
    def card(self) -> str:
        return self.name.partition(".")[2] if self.of_card else ""

    @property
    def column(self) -> Column:
        return Column(self.title, self.unit)

    def of(self, run: RunData) -> Estimate:
        """An estimate for each point of the run, NaN where it cannot tell."""
        if not self.question:
            return self.estimate(run)
        answers, points = answers_to(run, self.question), np.arange(len(run.cases()))
        if not answers.played:
            return Estimate.exact(np.full(len(points), np.nan))
        found = self.estimate(answers)
        if found.shape == points.shape:
            return found
        return (found[0] if found.shape else found).where(points == 0)

    @property
    def is_length(self) -> bool:
        """A game's length is told first, as other figures follow from it."""
        return self.name == f"mean_{self.unit.name}"


Figures = Mapping[str, Figure]


class FigureList(list[Figure]):
    def add(
        self, title: str, unit: Unit, smallest: float, main: bool = False
    ) -> Callable[[Callable[[Any], Estimate]], Figure]:
        """Make a function a figure of its name. The docstring is what `balance list` says of it."""

        def declare(estimate: Callable[[Any], Estimate]) -> Figure:
            text = " ".join((estimate.__doc__ or "").split()).removesuffix(".")
            about = text[:1].lower() + text[1:]
            self.append(Figure(estimate.__name__, title, about, unit, smallest, estimate, "", main))
            return self[-1]

        return declare


# The named figures of any game.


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
