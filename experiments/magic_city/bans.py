"""What it costs a player to be barred from a worker spot, or from attacking.

`worker_spots` and `attacks` fork at the first pick, with the column `barred`, and `players` for
`attacks`. `generic market` bars buying generic cards.
"""

from collections.abc import Iterator, Sequence

from experiments.cases import Case
from experiments.magic_city.figures import POINTS_THAT_MATTER, SHARE_THAT_MATTERS
from experiments.questions.question import Context, Question
from reports.analysis.answers import (
    ANSWERS,
    JOINT,
    NOT_TESTED,
    RARELY,
    Answers,
    needs_every_case,
    rank_of,
)
from reports.analysis.forks import Forks
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import PLAIN, POINTS, SHARE, SHARE_POINTS, listed, with_players
from reports.statistics.estimates import Estimate, Interval, Verdict, by_size, mean, overall, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.magic_city.forks import BAN

SPOTS_TITLE, ATTACKS_TITLE = "Worker spots", "Attacks"
_OVERRATED = "overrated"
_LOSSES = (Column("Margin lost", POINTS), Column("Wins lost", SHARE_POINTS))


def losses(forks: Forks, barred: Sequence[int], free: Sequence[int]) -> tuple[Estimate, Estimate]:
    """The margin and the share of wins that each ban costs."""
    return forks.margin[free] - forks.margin[barred], forks.wins[free] - forks.wins[barred]


def _spot_names(answers: Answers) -> list[str]:
    return [row["spot"] for row in answers.rules()["spots"]]


def spot_use(usage: Answers) -> tuple[Estimate, Estimate]:
    """By spot: the share of players who use it in a game, and the times that it acts for each."""
    names = _spot_names(usage)

    def measure(rows: Rows) -> Measures:
        by, times = rows.by(rows.codes("spot", names), len(names)), rows["times_acted"]
        return {"seats": by.sums(), "used": by.sums(times > 0), "times": by.sums(times)}

    n = tally(usage, "spots", ["spot", "times_acted"], measure)
    return rate(n["used"], n["seats"])[0], mean(n["times"], n["seats"])[0]


@needs_every_case
def spots_section(answers: Answers) -> Section | None:
    if not (usage := answers.beside("usage")).complete:
        return None
    forks, used, names = Forks(answers), spot_use(usage)[0], _spot_names(answers)
    cases = [forks.where(barred=name)[0] for name in names]
    margin, wins = losses(forks, cases, forks.where(barred="nothing"))
    costs, order = wins.simultaneous(), by_size(wins.intervals())
    verdicts = [*map(_judged, costs, used.value)]
    tested = [spot for spot in order if verdicts[spot] != NOT_TESTED]
    chart = charts.changes(
        f"The spot that a player misses most is {names[(tested or order)[0]]}",
        [names[spot] for spot in tested],
        wins[tested],
        "Wins lost when barred from it, in percentage points",
        SHARE_POINTS,
    )
    columns: Columns = ["Spot", *_LOSSES, Column("Players who use it", SHARE), "Verdict"]
    cells: list[Cells] = [
        names,
        margin,
        wins,
        used,
        [each or "cannot tell" for each in verdicts],
    ]
    table = Table.of("What a ban from each spot costs", columns, cells)
    summary = {answers.name: table.records("spot", "margin_lost", "wins_lost", "used", "verdict")}
    method = (
        f"With {forks.who()}, one seat, drawn by lot, may never place on one spot, while its "
        "rivals may. The same deal is played with no ban. A player that learns has trained under "
        f"each ban. A spot that under {RARELY:.0%} of players use is not tested: a ban from it "
        f"costs them nothing, even if a better player would use it. {JOINT} {forks.account}"
    )
    findings = list(_spot_findings(names, costs, verdicts, chart))
    return Section(
        SPOTS_TITLE,
        findings,
        [chart] if tested else [],
        [table.in_order(order)],
        method,
        summary=summary,
    )


def _judged(cost: Interval, used: float) -> str:
    if used < RARELY:
        return NOT_TESTED
    verdict = cost.verdict(SHARE_THAT_MATTERS)
    return _OVERRATED if verdict == Verdict.MATTERS and cost.value < 0 else ANSWERS[verdict]


def _spot_findings(
    names: list[str], costs: list[Interval], verdicts: list[str], chart: Chart
) -> Iterator[Finding]:
    order = by_size(costs)

    def named(verdict: str) -> str:
        return listed((names[spot] for spot in order if verdicts[spot] == verdict), 12)

    top, verdict = order[0], costs[order[0]].verdict(SHARE_THAT_MATTERS)
    claims = [
        Claim(f"wins lost without {names[s]}", verdicts[s], costs[s], SHARE_POINTS) for s in order
    ]
    text = (
        f"The spot that players miss most is {names[top]}. A ban from it costs "
        f"{SHARE_POINTS.show(costs[top].value)} of wins."
    )
    if matter := named(ANSWERS[Verdict.MATTERS]):
        text += f" The spots that matter: {matter}."
    if verdicts[top] != NOT_TESTED:
        yield Finding(text, verdict, rank_of(verdict), chart, costs[top], claims)
    if idle := named(ANSWERS[Verdict.NEGLIGIBLE]):
        text, action = f"Used, but hardly missed: {idle}.", "Make each give more, or cut it."
        yield Finding(text, Verdict.NEGLIGIBLE, 20, chart, action=action)
    if unused := named(NOT_TESTED):
        text = f"These players hardly ever use {unused}. That does not show them to be weak."
        yield Finding(text, NOT_TESTED, 20)
    if overrated := named(_OVERRATED):
        yield Finding(f"These players do better when barred from {overrated}.", Verdict.MATTERS)


@needs_every_case
def spot_usage_section(answers: Answers) -> Section:
    names, (used, times) = _spot_names(answers), spot_use(answers)
    shares = used.simultaneous()
    most, least = by_size(shares)[0], by_size(shares)[-1]
    text = (
        f"In a game, {SHARE.show(shares[most])} of players use {names[most]}, the favourite, "
        f"and {SHARE.show(shares[least])} use {names[least]}."
    )
    columns = [Column("Players who use it", SHARE), Column("Times it acts for each", PLAIN)]
    title, cells = "How often each spot is used in a game", (names, used, times)
    table = Table.of(title, ["Spot", *columns], cells)
    method = f"Seen in ordinary games of {answers.who()}. {answers.account}"
    finding = Finding(text, interval=shares[most])
    return Section(SPOTS_TITLE, [finding], [], [table], method, watched=True)


@needs_every_case
def attacks_section(answers: Answers) -> Section:
    forks = Forks(answers)
    counts = forks.distinct("players")
    margin, wins = losses(forks, forks.where(barred="attacks"), forks.where(barred="nothing"))
    costs = margin.simultaneous()
    title = "What attacks are worth"
    labels = [f"{count} players" for count in counts]
    chart = charts.changes(title, labels, margin, "Points of margin lost without attacks")
    lost = [POINTS.show(costs[0].value), *(POINTS.number(each.value) for each in costs[1:])]
    text = f"A player whose attacks come to nothing gives up {with_players(lost, counts)}."
    verdict = overall(costs, POINTS_THAT_MATTER)
    table = Table.of("What a ban on attacks costs", ["Players", *_LOSSES], [counts, margin, wins])
    summary = {answers.name: table.records("players", "margin_lost", "wins_lost")}
    method = (
        "One seat, drawn by lot, cannot evict, knock, force discards or take points; the rest of "
        "each card's effect still works, and its rivals still attack. The same deal is played with "
        f"no ban. {JOINT} {forks.account}"
    )
    claims = [
        Claim(
            f"attacks with {count} players", ANSWERS[cost.verdict(POINTS_THAT_MATTER)], cost, POINTS
        )
        for count, cost in zip(counts, costs, strict=True)
    ]
    action = ""
    if verdict == Verdict.NEGLIGIBLE:
        action = "Attacks hardly count. For more interaction, try cards that take or evict more."
    elif verdict == Verdict.MATTERS:
        action = "Leave it: attacks count."
    finding = Finding(text, verdict, rank_of(verdict) // 2, chart, costs[0], claims, action=action)
    return Section(ATTACKS_TITLE, [finding], [chart], [table], method, summary=summary)


def spot_cases(context: Context) -> Iterator[Case]:
    yield context.base.labelled(barred="nothing")
    for number, spot in context.settings.board.spots.items():
        yield context.base.labelled(BAN.settings(spots=1 << number), barred=spot.spot)


def attack_cases(context: Context) -> Iterator[Case]:
    for base, settings in context.by_player_count():
        for barred in ("nothing", "attacks"):
            ban = BAN.settings(attacks=barred == "attacks")
            yield base.labelled(ban, players=settings.players, barred=barred)


WORKER_SPOTS = Question(
    "worker_spots",
    "What it costs a player to be barred from each spot.",
    spot_cases,
    games=10_000,
    method=BAN,
    adapted=True,
    practice_share=0.1,
    needs=("usage",),
    sections=[spots_section],
)
ATTACKS = Question(
    "attacks",
    "What it costs a player if its attacks come to nothing.",
    attack_cases,
    games=10_000,
    method=BAN,
    adapted=True,
    sections=[attacks_section],
)
