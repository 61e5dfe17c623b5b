"""What each card is worth in a drafted deck, and how often players pick, buy and play it."""

from collections.abc import Iterator

import numpy as np

from reports.analysis.answers import JOINT, NOT_TESTED, RARELY, Answers, needs_every_case, rank_of
from reports.analysis.forks import Forks
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Finding, Section, Table
from reports.page.words import GAIN, PLAIN, POINTS, SHARE, SHARE_POINTS, Unit, counted, listed
from reports.statistics.estimates import Floats, Verdict, by_size, mean, overall, rate
from reports.statistics.tally import Measures, Rows, tally
from simulator.magic_city.letters import LETTERS, TYPE_NAMES
from simulator.magic_city.settings import GENERIC_CARDS, MagicCity
from simulator.magic_city.words import read_effect

TITLE = "Cards"
STRENGTH_THAT_MATTERS = 2.0
_CHARTED_AT_EACH_END = 10
_USAGE = ("seen_in_draft", "picked", "offered", "acquired", "drawn", "plain", "effect", "reserved")


class Worth:
    """By design of the list."""

    def __init__(self, forks: Forks) -> None:
        generic = {card.type: forks.where(card=card.name)[0] for card in GENERIC_CARDS}
        others = {*generic.values(), *forks.where(card="")}
        cases = [case for case in range(len(forks.values)) if case not in others]
        self.names, types = forks.column("card", cases), forks.column("type", cases)
        self.types = [TYPE_NAMES[LETTERS.index(each)] for each in types]
        generics, margin = [generic[each] for each in types], forks.margin[cases]
        self.over_generic = margin - forks.margin[generics]
        self.over_average = margin - margin.average()
        use = _usage(forks.beside("usage"), self.names)
        played = sum(use[way].sum(axis=-1) for way in ("plain", "effect", "reserved"))
        self.is_unused = played < RARELY * use["drawn"].sum(axis=-1)
        designs = MagicCity(**forks.rules()).designs
        self.not_simulated = {c.name for c in designs if read_effect(c.effect).not_simulated}
        self.wins_over_generic = forks.wins[cases] - forks.wins[generics]


@needs_every_case
def section(answers: Answers) -> Section | None:
    if not answers.beside("usage").complete:
        return None
    forks = Forks(answers)
    worth = Worth(forks)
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
    summary = {"card_values": table.records(*keys)}
    return Section(TITLE, list(_findings(worth, chart)), [chart], [table], method, summary=summary)


def _verdicts(worth: Worth) -> list[str]:
    plain = {Verdict.NEGLIGIBLE: "near average", Verdict.UNDECIDED: "undecided"}
    verdicts = [
        NOT_TESTED
        if is_unused
        else plain.get(
            each.verdict(STRENGTH_THAT_MATTERS), "too strong" if each.value > 0 else "too weak"
        )
        for each, is_unused in zip(worth.over_average.simultaneous(), worth.is_unused, strict=True)
    ]
    return [
        "not simulated" if name in worth.not_simulated and verdict != "too strong" else verdict
        for name, verdict in zip(worth.names, verdicts, strict=True)
    ]


def _findings(worth: Worth, chart: Chart) -> Iterator[Finding]:
    edges, verdicts = worth.over_average.simultaneous(), _verdicts(worth)
    order = by_size(edges)
    weakest = [place for place in order[::-1] if verdicts[place] != "not simulated"]
    for word, end, places in (("strong", "strongest", order), ("weak", "weakest", weakest)):
        if not places:
            continue
        beyond = [worth.names[place] for place in places if verdicts[place] == f"too {word}"]
        edge = edges[places[0]]
        named = f": {listed(beyond)}" if beyond else ""
        text = (
            f"{len(beyond) or 'None'} of {counted(len(edges), 'design')} "
            f"{'are' if len(beyond) > 1 else 'is'} surely too {word}{named}. The {end}, "
            f"{worth.names[places[0]]}, is worth {GAIN.show(edge)} beside the average one."
        )
        verdict = edge.verdict(STRENGTH_THAT_MATTERS)
        claims = [
            Claim(worth.names[p], verdicts[p].replace("undecided", ""), edges[p], GAIN)
            for p in places
            if (edges[p].value > 0) == (word == "strong")
        ]
        yield Finding(text, verdict, rank_of(verdict) * (word == "strong"), chart, edge, claims)
    if unused := [name for name, v in zip(worth.names, verdicts, strict=True) if v == NOT_TESTED]:
        text = (
            f"These players hardly ever play {listed(unused)}. That does not show them to be weak."
        )
        yield Finding(text, NOT_TESTED)
    gains, average = worth.over_generic.simultaneous(), worth.over_generic.average().interval()
    worse = [worth.names[place] for place in weakest if gains[place].high < 0]
    text = f"The average design is worth {GAIN.show(average)} beside its type's generic"
    text += f"; surely worse than the generic: {listed(worse)}." if worse else "."
    yield Finding(text, overall([average], STRENGTH_THAT_MATTERS), interval=average)


def _chart(worth: Worth) -> Chart:
    edges = worth.over_average.intervals()
    order = [at for at in by_size(edges) if worth.names[at] not in worth.not_simulated]
    order = order or by_size(edges)
    shown = list(dict.fromkeys(order[:_CHARTED_AT_EACH_END] + order[-_CHARTED_AT_EACH_END:]))
    gap = POINTS.show(edges[order[0]].value - edges[order[-1]].value)
    title = f"{gap} lie between the strongest card and the weakest"
    labels = [worth.names[place] for place in shown]
    axis = "Points of margin, beside the average design"
    note = f"The {_CHARTED_AT_EACH_END} at each end." if len(shown) < len(order) else ""
    return charts.changes(title, labels, [edges[place] for place in shown], axis, note=note)


def _table(worth: Worth) -> Table:
    columns: dict[Column, Cells] = {
        Column("Card"): worth.names,
        Column("Type"): worth.types,
        Column("Points over its generic", GAIN): worth.over_generic,
        Column("Points over the average", GAIN): worth.over_average,
        Column("Verdict"): _verdicts(worth),
        Column("Wins over its generic", SHARE_POINTS.change): worth.wins_over_generic,
    }
    order = np.argsort(-worth.over_average.value, kind="stable")
    return Table.of("What each card is worth", columns, columns.values()).in_order(order)


def _usage(answers: Answers, names: list[str]) -> dict[str, Floats]:
    """Fold sums by card."""

    def measure(rows: Rows) -> Measures:
        by_card = rows.by(rows.codes("card", names), len(names))
        return {name: by_card.sums(rows[name]) for name in _USAGE}

    return {k: sums[0] for k, sums in tally(answers, "cards", ["card", *_USAGE], measure).items()}


@needs_every_case
def usage_section(answers: Answers) -> Section:
    names = [card.name for card in MagicCity(**answers.rules()).designs]
    n = _usage(answers, names)
    market = np.arange(len(names)) >= len(GENERIC_CARDS)
    columns = {
        Column("Picked, when in a pack", SHARE): rate(n["picked"], n["seen_in_draft"]),
        Column("Taken, when in the market", SHARE): rate(n["acquired"], n["offered"]).where(market),
        Column("Taken in a game", PLAIN): mean(n["acquired"], answers.games.count[0]),
        Column("Plain uses a draw", PLAIN): mean(n["plain"], n["drawn"]),
        Column("Effects a draw", PLAIN): mean(n["effect"], n["drawn"]),
        Column("Reserved a draw", PLAIN): mean(n["reserved"], n["drawn"]),
    }
    generics = mean(n["acquired"][~market].sum(axis=0), answers.games.count[0]).interval()
    text = f"Players buy {Unit('generic cards', 2).show(generics)} in a game, all told."
    method = (
        f"Seen in ordinary games of {answers.who()}. These rates show what the players believe of "
        f"a card, and not what it is worth. {answers.account}"
    )
    title = "How often each card is picked, taken and played"
    table = Table.of(title, ["Card", *columns], [names, *columns.values()])
    return Section(TITLE, [Finding(text, interval=generics)], [], [table], method, watched=True)
