"""What each card is worth in a drafted deck, and how often players pick, buy and play it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reports.data import RunData
from reports.magic_city.questions.answers import (
    JOINT,
    Forks,
    Plain,
    answering,
    by_size,
    overall,
    rank_of,
)
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import PLAIN, POINTS, SHARE, SHARE_POINTS, Unit, counted, listed
from reports.questions.arms import simultaneous
from reports.statistics.estimates import Estimate, Verdict, mean, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.magic_city.letters import LETTERS, TYPE_NAMES
from simulator.magic_city.settings import GENERIC_CARDS, MagicCity

TITLE = "Cards"
STRENGTH_THAT_MATTERS = 2.0
_CHARTED_AT_EACH_END = 10
_USAGE = ("seen_in_draft", "picked", "offered", "acquired", "drawn", "plain", "effect", "reserved")


@dataclass(frozen=True)
class Worth:
    """By design of the list."""

    names: list[str]
    types: list[str]
    over_generic: Estimate
    over_average: Estimate
    wins_over_generic: Estimate


def card_worth(forks: Forks) -> Worth:
    generic = {card.type: forks.cases(card=card.name)[0] for card in GENERIC_CARDS}
    others = {*generic.values(), *forks.cases(card="")}
    cases = [case for case in range(len(forks.values)) if case not in others]
    types = forks.column("type", cases)
    generics, margin = [generic[each] for each in types], forks.margin[cases]
    return Worth(
        forks.column("card", cases),
        [TYPE_NAMES[LETTERS.index(each)] for each in types],
        margin - forks.margin[generics],
        margin - margin.average(),
        forks.wins[cases] - forks.wins[generics],
    )


@answering("cards")
def section(run: RunData) -> Section:
    forks = Forks(run, "cards")
    worth = card_worth(forks)
    chart = _chart(worth)
    method = (
        f"With {forks.who()}, one seat, drawn by lot, has a random one of its drafted cards "
        "swapped at its last pick. The same deal is played once with each design swapped in, and "
        "once with each generic card. A card's worth is the change in the seat's final margin over "
        "its best rival. The seat did not draft around the card, so one that needs partners is "
        "underrated.\n\n"
        f"Too strong or too weak means surely more than {STRENGTH_THAT_MATTERS:g} points from the "
        f"list's average design. {JOINT} {forks.account}"
    )
    table = _table(worth)
    keys = ("card", "type", "over_generic", "over_average", "verdict", "wins_over_generic")
    summary = {"card_values": [dict(zip(keys, row, strict=True)) for row in table.rows]}
    return Section(TITLE, list(_findings(worth, chart)), [chart], [table], method, summary=summary)


def _verdicts(worth: Worth) -> list[str]:
    plain = {Verdict.NEGLIGIBLE: "near average", Verdict.UNDECIDED: "undecided"}
    return [
        plain.get(
            each.verdict(STRENGTH_THAT_MATTERS), "too strong" if each.value > 0 else "too weak"
        )
        for each in simultaneous(worth.over_average)
    ]


def _findings(worth: Worth, chart: Chart) -> Iterator[Finding]:
    edges, verdicts = simultaneous(worth.over_average), _verdicts(worth)
    order = by_size(edges)
    for word, end, places in (("strong", "strongest", order), ("weak", "weakest", order[::-1])):
        beyond = [worth.names[place] for place in places if verdicts[place] == f"too {word}"]
        edge = edges[places[0]]
        named = f": {listed(beyond)}" if beyond else ""
        text = (
            f"{len(beyond) or 'None'} of {counted(len(edges), 'design')} "
            f"{'are' if len(beyond) > 1 else 'is'} surely too {word}{named}. The {end}, "
            f"{worth.names[places[0]]}, is worth {POINTS.change.show(edge)} beside the average one."
        )
        verdict = edge.verdict(STRENGTH_THAT_MATTERS)
        yield Finding(text, verdict, rank_of(verdict) * (word == "strong"), chart, edge)
    gains, average = simultaneous(worth.over_generic), worth.over_generic.average().interval()
    worse = [worth.names[place] for place in order[::-1] if gains[place].high < 0]
    text = f"The average design is worth {POINTS.change.show(average)} beside its type's generic"
    text += f"; surely worse than the generic: {listed(worse)}." if worse else "."
    yield Finding(text, overall([average], STRENGTH_THAT_MATTERS), interval=average)


def _chart(worth: Worth) -> Chart:
    edges = worth.over_average.intervals()
    order = by_size(edges)
    shown = list(dict.fromkeys(order[:_CHARTED_AT_EACH_END] + order[-_CHARTED_AT_EACH_END:]))
    gap = POINTS.show(edges[order[0]].value - edges[order[-1]].value)
    return charts.dots(
        f"{gap} lie between the strongest card and the weakest",
        [worth.names[place] for place in shown],
        {"": [edges[place] for place in shown]},
        "Points of margin, beside the average design",
        reference=0,
        note=f"The {_CHARTED_AT_EACH_END} at each end." if len(shown) < len(order) else "",
    )


def _table(worth: Worth) -> Table:
    columns = {
        Column("Card"): worth.names,
        Column("Type"): worth.types,
        Column("Points over its generic", POINTS.change): worth.over_generic.intervals(),
        Column("Points over the average", POINTS.change): worth.over_average.intervals(),
        Column("Verdict"): _verdicts(worth),
        Column("Wins over its generic", SHARE_POINTS.change): worth.wins_over_generic.intervals(),
    }
    rows = list(zip(*columns.values(), strict=True))
    order = np.argsort(-worth.over_average.value, kind="stable")
    return Table("What each card is worth", list(columns), [rows[place] for place in order])


@answering("usage")
def usage_section(run: RunData) -> Section:
    answers = Plain(run, "usage")
    names = [card.name for card in MagicCity(**answers.rules()).designs]

    def measure(rows: Rows) -> Measures:
        by_card = rows.by(rows.codes("card", names), len(names))
        return {name: by_card.sums(rows[name]) for name in _USAGE}

    n = {k: sums[0] for k, sums in tally(run, "usage_cards", ["card", *_USAGE], measure).items()}
    market = np.arange(len(names)) >= len(GENERIC_CARDS)
    columns = {
        Column("Picked, when in a pack", SHARE): rate(n["picked"], n["seen_in_draft"]),
        Column("Taken, when in the market", SHARE): rate(n["acquired"], n["offered"]).where(market),
        Column("Taken in a game", PLAIN): mean(n["acquired"], answers.games.count[0]),
        Column("Plain uses a draw", PLAIN): mean(n["plain"], n["drawn"]),
        Column("Effects a draw", PLAIN): mean(n["effect"], n["drawn"]),
        Column("Reserved a draw", PLAIN): mean(n["reserved"], n["drawn"]),
    }
    rows = list(zip(names, *(each.intervals() for each in columns.values()), strict=True))
    generics = mean(n["acquired"][~market].sum(axis=0), answers.games.count[0]).interval()
    text = f"Players buy {Unit('generic cards', 2).show(generics)} in a game, all told."
    method = (
        f"Seen in ordinary games of {answers.who()}. These rates show what the players believe of "
        f"a card, and not what it is worth. {answers.account}"
    )
    table = Table("How often each card is picked, taken and played", ["Card", *columns], rows)
    return Section(TITLE, [Finding(text, interval=generics)], [], [table], method, watched=True)
