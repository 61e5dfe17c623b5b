"""The section on what each card is worth."""

from collections.abc import Iterator
from typing import Any

from reports.analysis.answers import JOINT, NOT_TESTED, Answers, rank_of
from reports.analysis.forks import Forks
from reports.analysis.points import short_label
from reports.cards.worth import NOT_SIMULATED, TOO_STRONG, TOO_WEAK, WINS_THAT_MATTER, Deck, Worth
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Finding, Section, Table
from reports.page.words import GAIN, WIN_GAIN, counted, listed
from reports.statistics.estimates import Estimate, Verdict, by_size, overall
from simulator.forks.interventions import SWAPS

TITLE = "Cards"
_CHARTED_AT_EACH_END = 10
_MOST_POINTS_SHOWN = 8


def section(deck: Deck, answers: Answers) -> Section | None:
    if not answers.complete:
        return None
    worth = deck.worth(answers)
    verdicts, places = worth.verdicts(), worth.listed()
    order = [places[at] for at in by_size(worth.wins[0, places].intervals())]
    summary = {"card_values": _rows(worth, 0)}
    if not order:
        return Section(TITLE, [answers.too_few()], method=Forks(answers).account, summary=summary)
    chart, tables = (
        _chart(worth, [p for p in order if verdicts[p] != NOT_SIMULATED] or order),
        [_table(worth, order)],
    )
    if len(worth.by_case) > 1:
        cases = range(len(worth.by_case))
        summary["card_values_by_point"] = [
            {"point": n} | row for n in cases for row in _rows(worth, n)
        ]
        tables.append(_by_point(worth))
    method = (
        f"With {answers.who()}, up to {SWAPS} of a player's first cards are swapped for designs "
        "drawn by lot. A card's worth is what it adds to that player's wins, and to its margin "
        "over its best rival, beside the list's average design. The player did not build around "
        "the card, so one that needs partners is underrated.\n\n"
        f"Too strong or too weak means surely more than {100 * WINS_THAT_MATTER:g} percentage "
        f"points of wins from the average. {JOINT} {Forks(answers).account}"
    )
    return Section(
        TITLE, [*_findings(worth, order, chart)], [chart], tables, method, summary=summary
    )


def _findings(worth: Worth, order: list[int], chart: Chart) -> Iterator[Finding]:
    verdicts, names = worth.verdicts(), worth.names
    edges = dict(zip(order, worth.wins[0, order].simultaneous(), strict=True))

    def claims(places: list[int]) -> list[Claim]:
        return [Claim(names[p], verdicts[p], edges[p], WIN_GAIN) for p in places]

    def told(place: int, verb: str = "changes") -> str:
        wins, margin = worth.wins.value[0, place], worth.margin.value[0, place]
        return (
            f"{names[place]} {verb} a player's wins by {WIN_GAIN.show(wins)}, and its lead by "
            f"{GAIN.show(margin)}"
        )

    beyond = {v: [p for p in order if verdicts[p] == v] for v in (TOO_STRONG, TOO_WEAK)}
    for verdict, places in ((TOO_STRONG, beyond[TOO_STRONG]), (TOO_WEAK, beyond[TOO_WEAK][::-1])):
        if places:
            are = "are" if places[1:] else "is"
            text = f"{listed((names[p] for p in places), 4)} {are} {verdict}. {told(places[0])}."
            rank = rank_of(Verdict.MATTERS) + (10 if verdict == TOO_STRONG else -5)
            cure = "Weaken" if verdict == TOO_STRONG else "Strengthen"
            wording = worth.by_case[0][names[places[0]]].text
            action = f"{cure} {names[places[0]]} first." + f" It says “{wording}”." * bool(wording)
            found = edges[places[0]], claims(places)
            yield Finding(text, Verdict.MATTERS, rank, chart, *found, action=action)
    if not any(beyond.values()):
        top = max(order, key=lambda place: abs(edges[place].value))
        text = f"No card is surely out of line, of {counted(len(order), 'design')}. "
        text += f"{told(top, 'seems to change')}."
        verdict = overall(
            [edges[p] for p in order if verdicts[p] != NOT_SIMULATED], WINS_THAT_MATTER
        )
        verdict = Verdict.UNDECIDED if verdict == Verdict.MATTERS else verdict
        is_sure = verdict == Verdict.NEGLIGIBLE
        action = "Keep the cards as they are." if is_sure else "Play more games (--games) to tell."
        yield Finding(text, verdict, 35, chart, edges[top], claims(order), action=action)
    if unused := [place for place in order[::-1] if verdicts[place] == NOT_TESTED]:
        text = (
            f"These players hardly ever play {listed((names[p] for p in unused), 4)}, so a better "
            f"use may exist. As they play, {told(unused[0])}."
        )
        yield Finding(text, NOT_TESTED, 45, chart, edges[unused[0]])


def _chart(worth: Worth, order: list[int]) -> Chart:
    shown = list(dict.fromkeys(order[:_CHARTED_AT_EACH_END] + order[-_CHARTED_AT_EACH_END:]))
    first, last = worth.names[order[0]], worth.names[order[-1]]
    title = (
        f"{first} is the strongest card, and {last} the weakest"
        if order[1:]
        else f"What {first} is worth"
    )
    note = f"The {_CHARTED_AT_EACH_END} at each end. " * (len(shown) < len(order))
    return charts.changes(
        title,
        [worth.names[place] for place in shown],
        worth.wins[0, shown],
        "Wins added, in percentage points",
        WIN_GAIN,
        band=(-WINS_THAT_MATTER, WINS_THAT_MATTER),
        note=f"{note}The grey band is near the average design.",
    )


def _over_generic(worth: Worth, values: Estimate, case: int, places: list[int]) -> Estimate:
    generics = [worth.by_case[case][worth.names[place]].generic for place in places]
    others = [worth.names.index(name) if name else 0 for name in generics]
    return (values[case, places] - values[case, others]).where([*map(bool, generics)])


def _table(worth: Worth, order: list[int]) -> Table:
    designs, verdicts = [worth.by_case[0][worth.names[p]] for p in order], worth.verdicts()
    usage = worth.usage(order)
    columns: dict[Column, Cells] = {
        Column("Card"): [design.name for design in designs],
        Column("Type"): [design.type for design in designs],
        Column("Text"): [design.text for design in designs],
        Column("Wins added", WIN_GAIN): worth.wins[0, order],
        Column("Points added", GAIN): worth.margin[0, order],
        Column("Verdict"): [verdicts[place] or "undecided" for place in order],
        **(usage.columns if usage else {}),
    }
    note = "Beside the average design. Wins are in percentage points."
    return Table.of("What each card is worth", columns, columns.values(), note)


def _by_point(worth: Worth) -> Table:
    cases = range(min(len(worth.by_case), _MOST_POINTS_SHOWN))
    places = sorted({place for case in cases for place in worth.listed(case)})
    columns = [Column(short_label(worth.answers.run, case), WIN_GAIN) for case in cases]
    cells: list[Cells] = [[worth.names[p] for p in places], *(worth.wins[c, places] for c in cases)]
    note = "summary.json has every setting." * (len(worth.by_case) > len(cases))
    return Table.of("Wins that each card adds, at each setting", ["Card", *columns], cells, note)


def _rows(worth: Worth, case: int) -> list[dict[str, Any]]:
    places, verdicts = worth.listed(case), worth.verdicts(case)
    designs = [worth.by_case[case][worth.names[place]] for place in places]
    cells: dict[str, Cells] = {
        "card": [design.name for design in designs],
        "type": [design.type for design in designs],
        "text": [design.text for design in designs],
        "wins": worth.wins[case, places],
        "over_average": worth.margin[case, places],
        "over_generic": _over_generic(worth, worth.margin, case, places),
        "wins_over_generic": _over_generic(worth, worth.wins, case, places),
        "verdict": [verdicts[place] or "undecided" for place in places],
    }
    return Table.of("", cells, cells.values()).records(*cells)
