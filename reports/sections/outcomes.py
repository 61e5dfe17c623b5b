"""The difficulty of a solo or co-operative game, and the seats of one played for payoffs."""

import numpy as np

from reports.analysis.figures import mean_score, sd_score
from reports.analysis.games import games_of
from reports.analysis.outcome_figures import (
    PAYOFF,
    WIN_RATE,
    payoff_figures,
    result_that_matters,
    seat_edges,
)
from reports.analysis.points import (
    at_point,
    players_named,
    point_table,
    short_label,
    shown_labels,
    value_range,
)
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Finding, Section
from reports.page.words import PERCENT, POINTS, listed, seat_name
from reports.sections.sides import factions_section, least_fair, ranking, teams_section
from reports.statistics.estimates import Verdict

_MOST_BARS = 12
_SELDOM = 0.1
_TUNE = "Try a target such as win_rate = [0.4, 0.6]: balance tune then finds rules that meet it."


def outcome_sections(run: RunData) -> list[Section]:
    """They come before the sections of any game, some of which they replace."""
    outcome = run.manifest.game.outcome
    sections = [_difficulty(run)] if outcome.cooperative else []
    sections += [factions_section(run)] if outcome.factions else []
    sections += [teams_section(run)] if outcome.teams else []
    if outcome.payoffs and not outcome.cooperative:
        sections += [] if outcome.teams else _seats(run)
        sections += _strategies(run)
    return sections if outcome.is_contest else [*sections, *_scores(run)]


def _difficulty(run: RunData) -> Section:
    rates, played = WIN_RATE.of(run), run.played_points
    points = played if len(played) <= _MOST_BARS else run.shown_points
    who = "The players win" if games_of(run).players.max() > 1 else "The player wins"
    hardest, easiest = (played[pick(rates.value[played])] for pick in (np.argmin, np.argmax))
    low, high = (PERCENT.number(rates.value[point]) for point in (hardest, easiest))
    claim = f"{who} {low} of games" if low == high else f"{who} from {low} to {high} of games"
    text = f"{claim}."
    if low != high:
        text += f" It is easiest{at_point(run, easiest)}, and hardest{at_point(run, hardest)}."
    elif min(rates.value[hardest], 1 - rates.value[hardest]) < _SELDOM:
        text += f" The game is very {'hard' if rates.value[hardest] < _SELDOM else 'easy'}."
    labels = [short_label(run, point) or "These rules" for point in points]
    chart = charts.share_bars(
        claim, labels, rates[points], "Games won", marks={"": [1] * len(labels)}
    )
    action = "" if WIN_RATE.name in run.manifest.targets else _TUNE
    size = rates[hardest].interval() if len(played) == 1 else None
    method = (
        "Everyone wins or loses together, so the win rate is the difficulty. These players cannot "
        "talk to each other, and people who can may win more often. "
        f"{players_named(run)}"
    )
    finding = Finding(text, rank=78, chart=chart, interval=size, action=action)
    return Section("Difficulty", [finding], [chart], [point_table(run, "Wins", [WIN_RATE])], method)


def _seats(run: RunData) -> list[Section]:
    games, outcome = games_of(run), run.manifest.game.outcome
    if not (points := [point for point in run.played_points if games.players[point] > 1]):
        return []
    smallest = result_that_matters(outcome, run)
    point, size = least_fair(seat_edges(run).largest(absolute=True), points, smallest)
    payoffs, verdict = games.seat_scores.value[point], size.verdict(smallest)
    order = np.argsort(-outcome.direction * payoffs[: games.players[point]], kind="stable")
    best, worst = (seat_name(seat) for seat in order[[0, -1]])
    claim = {
        Verdict.MATTERS: f"The {best} has the best of it{at_point(run, point)}",
        Verdict.NEGLIGIBLE: "Every seat has much the same payoff",
        Verdict.UNDECIDED: f"The {best} may have the best of it{at_point(run, point)}",
    }[verdict]
    text = (
        f"{claim}. On average the {best} gets {PAYOFF.show(payoffs[order[0]])} a game, and the "
        f"{worst} {PAYOFF.number(payoffs[order[-1]])}."
    )
    labels = shown_labels(run) | {point: short_label(run, point)}
    seats = [seat_name(seat).capitalize() for seat in range(max(games.players[list(labels)]))]
    series = {label: games.seat_scores[at, : len(seats)] for at, label in labels.items()}
    chart = charts.dots(claim, seats, series, "Mean payoff, in points", PAYOFF, bars=True)
    action = {
        Verdict.MATTERS: "Try passing the first turn round the table, or a small bonus for the "
        f"{worst}.",
        Verdict.UNDECIDED: "Try more games (--games) to tell.",
    }.get(verdict, "")
    rank = 60 if verdict == Verdict.MATTERS else 20
    finding = Finding(text, verdict, rank, chart, size, action=action)
    table = point_table(run, "Payoffs by seat", payoff_figures(games.players.max(), smallest))
    method = (
        "This game is played for payoffs, so seats are judged by their mean score. A seat matters "
        f"if it is {smallest:g} or more from the mean of all seats, which is about a twenty-fifth "
        f"of the spread of a score. {players_named(run)}"
    )
    return [Section("Seats", [finding], [chart], [table], method)]


def _strategies(run: RunData) -> list[Section]:
    lineups = {point: dict.fromkeys(run.cases()[point].strategies) for point in run.shown_points}
    return [
        ranking(run, "Strategies", [(point, name) for name in names], at_point(run, point), 65)
        for point, names in lineups.items()
        if len(names) > 1
    ]


def _scores(run: RunData) -> list[Section]:
    """A game that is only won or lost may keep no score."""
    games, labels = games_of(run), shown_labels(run)
    if not games.sums["score_squared"].any():
        return []
    together = games.outcome.cooperative
    claim = f"On average a player scores {value_range(run, mean_score.of(run), POINTS)}"
    axis = "All players' scores, added up" if together else "The best score in a game"
    axis = "Score" if games.players.max() == 1 else axis
    series = {label: games.sums["winners"][point] for point, label in labels.items()}
    chart = charts.histogram(claim, series, axis)
    spreads = listed(dict.fromkeys(map(POINTS.number, sd_score.of(run).value[list(labels)])))
    method = f"Final scores, stalled games included. {players_named(run)}"
    rank = 70 if games.outcome.payoffs and (together or games.players.max() == 1) else 10
    finding = Finding(f"{claim}. The spread is {spreads}.", rank=rank, chart=chart)
    table = point_table(run, "Scores", [mean_score, sd_score])
    return [Section("Scores", [finding], [chart], [table], method)]
