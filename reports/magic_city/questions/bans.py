"""What it costs a player to be barred from a worker spot, or from attacking."""

from collections.abc import Iterator, Sequence

from reports.analysis.answers import JOINT, Answers, needs_every_case, rank_of
from reports.analysis.forks import Forks
from reports.magic_city.questions.outcomes import POINTS_THAT_MATTER
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import PLAIN, POINTS, SHARE, SHARE_POINTS, by_count, counted, listed
from reports.statistics.estimates import Estimate, Verdict, by_size, mean, overall, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.magic_city.state import SPOT_NAMES

SPOTS_TITLE = "Worker spots"
_LOSSES = (Column("Margin lost", POINTS), Column("Wins lost", SHARE_POINTS))


def losses(forks: Forks, barred: Sequence[int], free: Sequence[int]) -> tuple[Estimate, Estimate]:
    """The margin and the share of wins that each ban costs."""
    return forks.margin[free] - forks.margin[barred], forks.wins[free] - forks.wins[barred]


@needs_every_case
def spots_section(answers: Answers) -> Section:
    forks = Forks(answers)
    cases = [forks.where(barred=name)[0] for name in SPOT_NAMES]
    margin, wins = losses(forks, cases, forks.where(barred="nothing"))
    order = by_size(margin.intervals())
    chart = charts.changes(
        f"The spot that a player misses most is {SPOT_NAMES[order[0]]}",
        [SPOT_NAMES[spot] for spot in order],
        margin[order],
        "Points of margin lost when barred from it",
    )
    title = "What a ban from each spot costs"
    table = Table.of(title, ["Spot", *_LOSSES], [SPOT_NAMES, margin, wins])
    summary = {answers.name: table.records("spot", "margin_lost", "wins_lost")}
    method = (
        f"With {forks.who()}, one seat, drawn by lot, may never place on one spot, while its "
        "rivals may. The same deal is played with no ban. A spot that these players never use "
        f"costs nothing, even if a better player would use it. {JOINT} {forks.account}"
    )
    findings = list(_spot_findings(margin, chart))
    return Section(SPOTS_TITLE, findings, [chart], [table.in_order(order)], method, summary=summary)


def _spot_findings(margin: Estimate, chart: Chart) -> Iterator[Finding]:
    costs, gains = margin.simultaneous(), (-margin).simultaneous()
    order, verdicts = by_size(costs), [each.verdict(POINTS_THAT_MATTER) for each in costs]
    top, matter = order[0], [spot for spot in order if verdicts[spot] == Verdict.MATTERS]
    others = [SPOT_NAMES[spot] for spot in matter if spot != top and costs[spot].value > 0]
    text = (
        f"The dearest ban is from {SPOT_NAMES[top]}: it costs {POINTS.show(costs[top])} of margin."
    )
    text += f" Players also miss {listed(others, 12)}." if others else ""
    yield Finding(text, verdicts[top], rank_of(verdicts[top]), chart, costs[top])
    if idle := [spot for spot in order if verdicts[spot] == Verdict.NEGLIGIBLE]:
        text = (
            f"{counted(len(idle), 'spot')} could go unnoticed, as a ban moves the margin by surely "
            f"less than {POINTS_THAT_MATTER:g} point: {listed((SPOT_NAMES[s] for s in idle), 12)}."
        )
        text += " A spot that these players pass over may still serve a better one."
        yield Finding(text, Verdict.NEGLIGIBLE, 20, chart)
    for spot in (spot for spot in matter if costs[spot].value < 0):
        text = (
            f"These players overrate {SPOT_NAMES[spot]}: one who is barred from it gains "
            f"{POINTS.show(gains[spot])}."
        )
        yield Finding(text, Verdict.MATTERS, 0, chart, costs[spot])


@needs_every_case
def spot_usage_section(answers: Answers) -> Section:
    def measure(rows: Rows) -> Measures:
        by, times = rows.by(rows.codes("spot", SPOT_NAMES), len(SPOT_NAMES)), rows["times_acted"]
        return {"seats": by.sums(), "used": by.sums(times > 0), "times": by.sums(times)}

    n = tally(answers, "spots", ["spot", "times_acted"], measure)
    used, times = rate(n["used"], n["seats"])[0], mean(n["times"], n["seats"])[0]
    shares = used.simultaneous()
    most, *_, least = by_size(shares)
    text = (
        f"In a game, {SHARE.show(shares[most])} of players use {SPOT_NAMES[most]}, the favourite, "
        f"and {SHARE.show(shares[least])} use {SPOT_NAMES[least]}."
    )
    columns = [Column("Players who use it", SHARE), Column("Times it acts for each", PLAIN)]
    title, cells = "How often each spot is used in a game", (SPOT_NAMES, used, times)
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
    title = f"With {counts[0]} players, attacks are worth {POINTS.show(costs[0].value)} of margin"
    labels = [f"{count} players" for count in counts]
    chart = charts.changes(title, labels, margin, "Points of margin lost without attacks")
    text = f"A player whose attacks come to nothing gives up {by_count(POINTS, costs, counts)}."
    verdict = overall(costs, POINTS_THAT_MATTER)
    table = Table.of("What a ban on attacks costs", ["Players", *_LOSSES], [counts, margin, wins])
    summary = {answers.name: table.records("players", "margin_lost", "wins_lost")}
    method = (
        "One seat, drawn by lot, cannot evict, knock, force discards or take points; the rest of "
        "each card's effect still works, and its rivals still attack. The same deal is played with "
        f"no ban. {JOINT} {forks.account}"
    )
    finding = Finding(text, verdict, rank_of(verdict) // 2, chart, costs[0])
    return Section("Attacks", [finding], [chart], [table], method, summary=summary)
