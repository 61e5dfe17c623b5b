"""Each seat's share of the wins among equal players.

`seats` has the columns `players` and `starting_workers`, and gives `summary.json` its `seat_wins`.
"""

from collections.abc import Iterator

from experiments.cases import Case
from experiments.magic_city.figures import SHARE_THAT_MATTERS
from experiments.questions.question import Context, Question
from reports.analysis.answers import JOINT, Answers, needs_every_case, rank_of
from reports.page import charts
from reports.page.parts import Chart, Claim, Column, Finding, Section, Table
from reports.page.words import SHARE, SHARE_POINTS, seat_name, spelt
from reports.statistics.estimates import Interval, bonferroni


@needs_every_case
def section(answers: Answers) -> Section:
    pairs = [answers.where(players=players) for players in answers.distinct("players")]
    gaps = answers.games.seat_advantage.intervals(bonferroni(len(answers.values)))
    drawn = [_chart(answers, cases) for cases in pairs]
    findings = [_finding(answers, c, gaps, chart) for c, chart in zip(pairs, drawn, strict=True)]
    wins = answers.games.seat_wins
    columns = [Column(seat_name(seat).capitalize(), SHARE) for seat in range(wins.shape[1])]
    rows = [
        [values["players"], values["starting_workers"], *wins[case].intervals()]
        for case, values in enumerate(answers.values)
    ]
    method = (
        f"Everyone plays {answers.lineup()[0]}, so any difference is the seat's. "
        "The games are played again with one more starting worker each, where max_workers allows, "
        f"because a late seat with one worker can be shut out of a spot. {JOINT} {answers.account}"
    )
    table = Table("Share of wins by seat", ["Players", "Starting workers", *columns], rows)
    summary = [
        {**values, "wins": wins[case, : values["players"]].intervals()}
        for case, values in enumerate(answers.values)
    ]
    return Section("Seats", findings, drawn, [table], method, summary={"seat_wins": summary})


def _finding(answers: Answers, cases: list[int], gaps: list[Interval], chart: Chart) -> Finding:
    usual, *richer = cases
    players = answers.values[usual]["players"]
    shares, verdict = answers.games.seat_wins.value[usual], gaps[usual].verdict(SHARE_THAT_MATTERS)
    seat = max(range(players), key=lambda each: round(abs(shares[each] - 1 / players), 12))
    unsure = "differ, perhaps by too little to matter" if gaps[usual].low > 0 else "may be fair"
    are = {"matters": "are not fair", "negligible": "are fair"}.get(verdict, unsure)
    text = (
        f"With {spelt(players)} equal players the seats {are}. The farthest off, the "
        f"{seat_name(seat)}, wins {SHARE.number(shares[seat])} of games, where "
        f"{SHARE.number(1 / players)} is fair."
    )
    for case in richer:
        workers = answers.values[case]["starting_workers"]
        text += (
            f" With {workers} starting workers, which departs from the designer's notes, the "
            f"widest gap is {SHARE_POINTS.show(gaps[case].value)}."
        )
    rank = rank_of(verdict) * (1 + min(gaps[usual].value, 0.3))
    fairness = {"matters": "unfair", "negligible": "fair"}.get(verdict, "")
    claim = Claim(
        f"the least fair seat with {players} players", fairness, gaps[usual], SHARE_POINTS
    )
    return Finding(text, verdict, rank, chart, gaps[usual], [claim])


def _chart(answers: Answers, cases: list[int]) -> Chart:
    players = answers.values[cases[0]]["players"]
    wins = answers.games.seat_wins[:, :players]
    low, high = (SHARE.number(end(wins.value[cases[0]])) for end in (min, max))
    title = f"{players} players: a seat wins from {low} to {high}"
    labels = [*map(seat_name, range(players))]
    series = {f"starting_workers = {answers.values[c]['starting_workers']}": wins[c] for c in cases}
    return charts.share_bars(title, labels, series, "Share of wins", reference=1 / players)


def seat_cases(context: Context) -> Iterator[Case]:
    """Also with one more worker each, since the later seats can be shut out of hiring."""
    for base, settings in context.by_player_count():
        equals = base.with_strategies(base.strategies[0])
        for workers in (settings.starting_workers, settings.starting_workers + 1):
            case = equals.with_rules(starting_workers=workers)
            yield case.labelled(players=settings.players, starting_workers=workers)


SEATS = Question(
    "seats",
    "Each seat's share of the wins among equal players, by player count.",
    seat_cases,
    games=20_000,
    adapted=True,
    sections=[section],
)
