"""Magic City's plain tables, each scanned once, and the figures that come from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from reports.analysis.answers import Answers
from reports.analysis.figures import Figure, FigureList, mean_score, seat_figure
from reports.analysis.games import games_of
from reports.data import RunData
from reports.page.parts import Cells, Column, Table
from reports.page.words import PLAIN, POINTS, ROUNDS, SHARE, Unit
from reports.statistics.estimates import Estimate, Floats, Limits, mean, rate, stack
from reports.statistics.tally import Measures, Rows, once, tally
from simulator.magic_city.settings import challenge_class

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
SOURCES = {
    "politics": "Politics cards",
    "effects": "Card effects",
    "spot": "Worker spots",
    "challenges": "Challenges",
}


@once
def timers_of(run: RunData) -> dict[str, Any]:
    """`reached` and `ended` are by shown point and last round."""
    shown, seats = run.shown_points, range(games_of(run).players.max())
    longest = max((run.rules(point)["max_rounds"] for point in shown), default=0)
    tracks = np.array(run.rule("score_track"))

    def measure(rows: Rows) -> Measures:
        draw, by_round = rows["election_draw"], rows.at(shown).by(rows["rounds"], longest + 2)
        drawn = rows.where(draw >= 0)
        best = np.fmax.reduce([rows[f"score_{seat}"] for seat in seats])
        return {
            "elections": drawn.sums(),
            "draw": drawn.sums(draw),
            "clogged": rows.sums(rows["clogged_rounds"]),
            "off_track": rows.sums(best > tracks[rows.points]),
            "reached": by_round.sums(),
            "ended": by_round.sums(rows["stalled"] == 0),
        }

    columns = ["election_draw", "clogged_rounds", "rounds", "stalled"]
    return tally(run, "games", [*columns, *(f"score_{seat}" for seat in seats)], measure)


@once
def letters_of(run: RunData) -> list[str]:
    """Every challenge in the lists of the shown points, once."""
    lists = (run.rules(point)["challenges"] for point in run.shown_points)
    return list(dict.fromkeys(row["letters"] for rows in lists for row in rows))


def in_order(classes: Sequence[str]) -> list[str]:
    """Shortest first, and mixed before pure."""
    return sorted(set(classes), key=lambda name: (name.replace("pair", "2")[-1], name))


def class_words(name: str) -> str:
    """As a designer would say it: "four of a kind" for pure4."""
    if name == "pair":
        return "pairs"
    length = _NUMBERS[int(name[-1])]
    if name == "pure1":
        return "single cards"
    return f"{length} of a kind" if name.startswith("pure") else f"{length} mixed cards"


def classes_of(run: RunData) -> tuple[list[str], Floats]:
    """The classes of `letters_of`, and for each of them which challenges it pools."""
    of_each = [challenge_class(letters) for letters in letters_of(run)]
    return in_order(of_each), np.array(in_order(of_each))[:, None] == np.array(of_each)


OFFER_COLUMNS = ("letters", "completed_by", "first_round", "rounds_open")


def real_offers(rows: Rows) -> Rows:
    """One that was swapped away was not refused. The rest are completed, or see the last round."""
    # Those of the set-up are counted in their first round, and later ones from the next.
    last = rows["first_round"] + rows["rounds_open"] - (rows["first_round"] == 1)
    games = rows.frame.assign(last=last).groupby(["point", "game_id"], sort=False)
    return rows.where(
        (rows["completed_by"] >= 0) | (last == games["last"].transform("max").to_numpy())
    )


@once
def offers_of(run: RunData) -> dict[str, Any]:
    """`all_offers` and `all_completed` are by point; the rest by shown point and letters."""
    shown, letters = run.shown_points, letters_of(run)

    def measure(rows: Rows) -> Measures:
        completed, rows = rows["completed_by"] >= 0, real_offers(rows)
        each = rows.at(shown).by(rows.codes("letters", letters), len(letters))
        return {
            "all_offers": rows.sums(),
            "all_completed": rows.sums(completed),
            "offers": each.sums(),
            "completed": each.sums(completed),
            **{name: each.sums(rows[name]) for name in summed},
        }

    summed = ["points", "rounds_open", "decks_with_letters"]
    return tally(run, "challenges", [*OFFER_COLUMNS, *summed], measure)


@once
def points_of(run: RunData) -> dict[str, Any]:
    """`all` leaves out points taken from rivals, which add up to nothing."""
    has_agendas = any(run.rules(point)["agendas"] for point in range(len(run.cases())))
    sources = [*SOURCES, "agendas"] if has_agendas else [*SOURCES]
    columns = [*sources, "purchases", "workers"]
    sums = tally(run, "points", columns, lambda rows: {n: rows.sums(rows[n]) for n in columns})
    return sums | {"all": sum(sums[source] for source in sources)}


def _source_figure(source: str, name: str, main: bool = False) -> Figure:
    def share(run: RunData) -> Estimate:
        return rate(points_of(run)[source], points_of(run)["all"])

    words = SOURCES[source].lower()
    about = f"the share of all points that comes from: {words}"
    return Figure(name, f"Points from {words}", about, SHARE, 0.02, share, main=main)


challenge_share = _source_figure("challenges", "challenge_share", main=True)
_OTHER_SHARES = {"politics": "politics_share", "effects": "effect_share", "spot": "spot_share"}
SOURCE_SHARES = (*(_source_figure(*each) for each in _OTHER_SHARES.items()), challenge_share)
FIGURES = FigureList(SOURCE_SHARES)


def source_shares(run: RunData) -> Estimate:
    """By point and source."""
    return stack([figure.of(run) for figure in SOURCE_SHARES])


def length(run: RunData) -> Estimate:
    return games_of(run).length


@FIGURES.add("Completions per offer", SHARE, 0.02, main=True)
def completions_per_offer(run: RunData) -> Estimate:
    """The share of the challenges turned up, and not swapped away, that somebody completes."""
    return rate(offers_of(run)["all_completed"], offers_of(run)["all_offers"])


@FIGURES.add("Completions in a game", PLAIN, 0.25)
def challenges_completed(run: RunData) -> Estimate:
    """Challenges completed in a game, by all players together."""
    return mean(offers_of(run)["all_completed"], games_of(run).count)


@FIGURES.add("Clogged rounds", SHARE, 0.05)
def clog_rate(run: RunData) -> Estimate:
    """The share of rounds in which every open challenge needs four letters or more."""
    return rate(timers_of(run)["clogged"], games_of(run).sums["length"])


@FIGURES.add("Election draw", Unit("draws"), 1.0)
def mean_election_draw(run: RunData) -> Estimate:
    """Which draw from the market deck the Election is, on average."""
    return mean(timers_of(run)["draw"], timers_of(run)["elections"])


@FIGURES.add("Purchases (not free or gained cards)", Unit("cards"), 0.5)
def mean_purchases(run: RunData) -> Estimate:
    """Cards that a player buys in a game, without those taken free or gained by an effect."""
    return mean(points_of(run)["purchases"], games_of(run).scores)


@FIGURES.add("Workers", Unit("workers"), 0.25)
def mean_workers(run: RunData) -> Estimate:
    """Workers that a player owns at the end."""
    return mean(points_of(run)["workers"], games_of(run).scores)


@FIGURES.add("Winner's 99th percentile", Unit("points", 0), 3.0)
def winning_score_p99(run: RunData) -> Estimate:
    """The score that the winner stays within in 99 games of 100."""
    games = games_of(run)
    winners = [games.sums["winners"][point] for point in range(len(run.cases()))]

    @cache
    def bounds(level: float) -> Limits:
        pairs = zip(winners, run.cases(), strict=True)
        ends: Floats = np.array(
            [each.quantile_limits(0.99, level, case.games_per_deal) for each, case in pairs]
        )
        return ends[:, 0], ends[:, 1]

    tops, plain = Estimate.exact([each.quantile(0.99) for each in winners]), games.mean("winner")
    return replace(tops, count=plain.count, folds=plain.folds, bounds=bounds)


@FIGURES.add("Games off the track", SHARE, 0.01)
def off_track_rate(run: RunData) -> Estimate:
    """The share of games whose winner ends beyond the end of the score track."""
    return rate(timers_of(run)["off_track"], games_of(run).count)


def item_figures(run: RunData) -> list[Figure]:
    """Each challenge's completions per offer, at the shown points."""
    sums, shown, points = offers_of(run), run.shown_points, np.arange(len(run.cases()))
    if not shown:
        return []
    places = np.minimum(np.searchsorted(shown, points), len(shown) - 1)
    completions = rate(sums["completed"], sums["offers"])

    def figure(place: int, letters: str) -> Figure:
        def estimate(_: RunData) -> Estimate:
            return completions[places, place].where(np.isin(points, shown))

        about = f"completions per offer of {letters}"
        name, title = f"completions_{letters}", f"{letters}: offers completed"
        return Figure(name, title, about, SHARE, 0.05, estimate)

    return [figure(place, letters) for place, letters in enumerate(letters_of(run))]


# The figures by which other rules, cards or players are compared.


POINTS_THAT_MATTER = 1.0
ROUNDS_THAT_MATTER = 0.5
SHARE_THAT_MATTERS = 0.02


@dataclass(frozen=True)
class MainFigure:
    name: str
    """As a sentence has it."""
    unit: Unit
    smallest: float
    estimate: Estimate
    shown: Estimate | None = None
    """As the rest of the page has it."""

    @property
    def column(self) -> Column:
        name = self.name.removeprefix("the ")
        return Column(name[0].upper() + name[1:], self.unit)

    def changed(self, cases: Any, usual: Any) -> "MainFigure":
        change = self.estimate[cases] - self.estimate[usual]
        return replace(self, unit=self.unit.change, estimate=change, shown=None)

    @property
    def sized(self) -> Estimate:
        """In multiples of the smallest change that matters, so that unlike figures compare."""
        return self.estimate / self.smallest


def outcome_table(title: str, first: Mapping[str, Cells], outcomes: Sequence[MainFigure]) -> Table:
    """A row for each case: these columns, and then the outcomes."""
    cells = [*first.values(), *(each.shown or each.estimate for each in outcomes)]
    return Table.of(title, [*first, *(each.column for each in outcomes)], cells)


def outcomes_of(answers: Answers) -> list[MainFigure]:
    """By case, the length first."""
    figures: list[tuple[str, Unit, float, Callable[[RunData], Estimate]]] = [
        ("the length", ROUNDS, ROUNDS_THAT_MATTER, length),
        ("the mean score", POINTS, POINTS_THAT_MATTER, mean_score.of),
        ("the challenges' share of points", SHARE, SHARE_THAT_MATTERS, challenge_share.of),
        ("the first player's wins", SHARE, SHARE_THAT_MATTERS, seat_figure(0).of),
    ]
    return [
        MainFigure(name, unit, smallest, of(answers), answers.shown(of))
        for name, unit, smallest, of in figures
    ]
