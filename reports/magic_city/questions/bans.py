"""What it costs a player to be barred from a worker spot, or from attacking."""

from collections.abc import Iterator, Sequence

from reports.data import RunData
from reports.magic_city.questions.answers import (
    JOINT,
    POINTS_THAT_MATTER,
    Forks,
    Plain,
    answering,
    by_count,
    by_size,
    overall,
    rank_of,
)
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import PLAIN, POINTS, SHARE, SHARE_POINTS, counted, listed
from reports.questions.arms import simultaneous
from reports.statistics.estimates import Estimate, Verdict, mean, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.magic_city.state import SPOT_NAMES

SPOTS_TITLE = "Worker spots"
_LOSSES = (Column("Margin lost", POINTS), Column("Wins lost", SHARE_POINTS))


def losses(forks: Forks, barred: Sequence[int], free: Sequence[int]) -> tuple[Estimate, Estimate]:
    """The margin and the share of wins that each ban costs."""
    return forks.margin[free] - forks.margin[barred], forks.wins[free] - forks.wins[barred]


@answering("worker_spots")
def spots_section(run: RunData) -> Section:
    forks = Forks(run, "worker_spots")
    cases = [forks.cases(barred=name)[0] for name in SPOT_NAMES]
    margin, wins = losses(forks, cases, forks.cases(barred="nothing"))
    order = by_size(margin.intervals())
    chart = charts.dots(
        f"The spot that a player misses most is {SPOT_NAMES[order[0]]}",
        [SPOT_NAMES[spot] for spot in order],
        {"": margin[order]},
        "Points of margin lost when barred from it",
        reference=0,
    )
    rows = list(zip(SPOT_NAMES, margin.intervals(), wins.intervals(), strict=True))
    method = (
        f"With {forks.who()}, one seat, drawn by lot, may never place on one spot, while its "
        "rivals may. The same deal is played with no ban. A spot that these players never use "
        f"costs nothing, even if a better player would use it. {JOINT} {forks.account}"
    )
    return Section(
        SPOTS_TITLE,
        list(_spot_findings(margin, chart)),
        [chart],
        [Table("What a ban from each spot costs", ["Spot", *_LOSSES], [rows[at] for at in order])],
        method,
        summary={"worker_spots": _named(("spot", "margin_lost", "wins_lost"), rows)},
    )


def _named(keys: Sequence[str], rows: Sequence[Sequence[object]]) -> list[dict[str, object]]:
    return [dict(zip(keys, row, strict=True)) for row in rows]


def _spot_findings(margin: Estimate, chart: Chart) -> Iterator[Finding]:
    costs, gains = simultaneous(margin), simultaneous(-margin)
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


@answering("usage")
def spot_usage_section(run: RunData) -> Section:
    answers = Plain(run, "usage")

    def measure(rows: Rows) -> Measures:
        by_spot, times = (
            rows.by(rows.codes("spot", SPOT_NAMES), len(SPOT_NAMES)),
            rows["times_acted"],
        )
        return {
            "seats": by_spot.sums(),
            "used": by_spot.sums(times > 0),
            "times": by_spot.sums(times),
        }

    n = tally(run, "usage_spots", ["spot", "times_acted"], measure)
    used, times = rate(n["used"], n["seats"])[0], mean(n["times"], n["seats"])[0]
    shares = simultaneous(used)
    most, *_, least = by_size(shares)
    text = (
        f"In a game, {SHARE.show(shares[most])} of players use {SPOT_NAMES[most]}, the favourite, "
        f"and {SHARE.show(shares[least])} use {SPOT_NAMES[least]}."
    )
    columns = [Column("Players who use it", SHARE), Column("Times it acts for each", PLAIN)]
    rows = list(zip(SPOT_NAMES, used.intervals(), times.intervals(), strict=True))
    return Section(
        SPOTS_TITLE,
        [Finding(text, interval=shares[most])],
        tables=[Table("How often each spot is used in a game", ["Spot", *columns], rows)],
        method=f"Seen in ordinary games of {answers.who()}. {answers.account}",
        watched=True,
    )


@answering("attacks")
def attacks_section(run: RunData) -> Section:
    forks = Forks(run, "attacks")
    counts = forks.distinct("players")
    margin, wins = losses(forks, forks.cases(barred="attacks"), forks.cases(barred="nothing"))
    costs = simultaneous(margin)
    chart = charts.dots(
        f"With {counts[0]} players, attacks are worth {POINTS.show(costs[0].value)} of margin",
        [f"{count} players" for count in counts],
        {"": margin},
        "Points of margin lost without attacks",
        reference=0,
    )
    text = f"A player whose attacks come to nothing gives up {by_count(POINTS, costs, counts)}."
    verdict = overall(costs, POINTS_THAT_MATTER)
    rows = list(zip(counts, margin.intervals(), wins.intervals(), strict=True))
    method = (
        "One seat, drawn by lot, cannot evict, knock, force discards or take points; the rest of "
        "each card's effect still works, and its rivals still attack. The same deal is played with "
        f"no ban. {JOINT} {forks.account}"
    )
    return Section(
        "Attacks",
        [Finding(text, verdict, rank_of(verdict) // 2, chart, costs[0])],
        [chart],
        [Table("What a ban on attacks costs", ["Players", *_LOSSES], rows)],
        method,
        summary={"attacks": _named(("players", "margin_lost", "wins_lost"), rows)},
    )
