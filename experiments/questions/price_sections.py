"""The price list, and the trial of the changes that it suggests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from experiments.files.sheets import file_and_sheet
from experiments.questions.demand import CHANGES, TOLERANCE, Demand, Price, demand_of
from experiments.questions.groups import QUESTION as GROUPS
from experiments.questions.groups import earnings
from experiments.questions.question import COPIES, original_of
from experiments.questions.verdicts import (
    FAIR,
    TOO_STRONG,
    TOO_WEAK,
    VALUE,
    are,
    changes_table,
    demand_chart,
    price_chart,
    price_record,
)
from reports.analysis.answers import NOT_TESTED, Answers, needs_every_case
from reports.analysis.moves import CARDS_TITLE
from reports.manifest import PRICES
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, SHARE, WIN_GAIN, counted, listed
from reports.statistics.estimates import Verdict

_IN_A_HEADLINE, _IN_A_CHART, _MOST_CURVES = 10, 5, 40
_MOST_NAMED = 4


def suggested_name(answers: Answers) -> str:
    """The file in the run's folder that has the suggested values."""
    sheet = demand_of(answers).design.sheet
    file = file_and_sheet(Path(PureWindowsPath(answers.rule(sheet)[0]).name))[0]
    return f"suggested-{file.name if file.suffix else f'{sheet}.csv'}"


@needs_every_case
def prices_section(answers: Answers) -> Section:
    demand = demand_of(answers)
    records = [
        price_record(each.card, each.printed, each.fair, each.verdict)
        | {"suggested": each.suggested}
        for each in demand.rows
    ]
    method, summary = _method(demand), {PRICES: records}
    priced = sorted((each for each in demand.rows if each.fair.known), key=lambda p: -p.fair.value)
    if not priced:
        text = f"These players take a card about as often whatever its {_column(demand)}."
        action = "Raise --effort, or name the column that they pay or earn as price_column."
        finding = Finding(f"No card could be priced. {text}", NOT_TESTED, 50, action=action)
        return Section(CARDS_TITLE, [finding], method=method, summary=summary)
    table = _table(demand)
    players = listed(dict.fromkeys(map(original_of, answers.lineup())))
    findings = [
        replace(each, trust=f"Tried only with {players} players." if each.rank else "")
        for each in _findings(demand, priced, table)
    ]
    whole = _against(f"The fair {_column(demand)} of each card", demand, priced)
    drawn = [*(each.chart for each in findings if each.chart), whole, *_curves(demand, priced)]
    return Section(CARDS_TITLE, findings, drawn, [table], method, summary=summary)


def _column(demand: Demand) -> str:
    return demand.design.column.replace("_", " ")


def _told(price: Price, by_name: bool = True) -> str:
    value = f"{price.fair.value:.0f} or more" if price.is_bound else VALUE.number(price.fair.value)
    return (
        f"{price.card if by_name else 'It'} is printed at {price.printed}, and is fair at {value}."
    )


def _are(prices: Sequence[Price]) -> str:
    return are(each.card for each in prices)


def _findings(demand: Demand, priced: Sequence[Price], table: Table) -> Iterator[Finding]:
    furthest = sorted(priced, key=lambda each: -abs(each.gap))
    for verdict, rank in ((TOO_STRONG, 97), (TOO_WEAK, 96)):
        if found := [each for each in furthest if each.verdict == verdict]:
            top, text = found[0], f"{_are(found)} {verdict}. {_told(found[0], bool(found[1:]))}"
            side = [each for each in furthest if each.gap * top.gap > 0][:_IN_A_HEADLINE]
            chart = _against(f"{top.card} is {verdict} at {top.printed}", demand, side)
            action, command = _advice(demand, found)
            if verdict == TOO_WEAK and demand.is_unwanted(top.card):
                action += (
                    f" Players seldom want {top.card} even then. It needs a better text, or a plan "
                    "that they have not found."
                )
            finding = Finding(text, Verdict.MATTERS, rank, chart, top.fair, look_up=[table])
            yield replace(finding, action=action, command=command)
    if not demand.changes:
        is_sure = all(each.verdict == FAIR for each in priced)
        chart = _against("The cards that are furthest from fair", demand, furthest[:_IN_A_HEADLINE])
        text = f"No card's {_column(demand)} is surely out of line. {_told(furthest[0])}"
        verdict = Verdict.NEGLIGIBLE if is_sure else Verdict.UNDECIDED
        yield Finding(text, verdict, 60, chart, furthest[0].fair, look_up=[table])
    if near := [each for each in furthest if _is_near_the_edge(each)]:
        yield Finding(f"{_are(near)} near the edge, and worth watching. {_told(near[0])}")
    if partly := [each for each in furthest if each.card in demand.design.unsimulated]:
        yield Finding(f"{_are(partly)} only partly simulated, and so not judged.", NOT_TESTED)
    if unsure := [each for each in furthest if each.verdict == NOT_TESTED and each not in partly]:
        text = "too uncertain to judge, or too seldom taken: these players may miss a use"
        yield Finding(f"{_are(unsure)} {text}.", NOT_TESTED)
    if unoffered := [each for each in demand.rows if not each.fair.known]:
        yield Finding(f"{_are(unoffered)} never offered, and so not priced.", NOT_TESTED)


def _is_near_the_edge(price: Price) -> bool:
    return price.verdict == FAIR and abs(price.gap) > 1


def _advice(demand: Demand, prices: Sequence[Price]) -> tuple[str, str]:
    """The command makes every suggested change, as the trial did."""
    names = {card: f'"{card}"' if "=" in card else card for card in demand.changes}
    cells = (f"{demand.design.rule}.{names[card]}={n}" for card, n in demand.changes.items())
    values = listed((f"{each.card} at {each.suggested}" for each in prices), _MOST_NAMED)
    action = f"Try {values}. The run's folder has every change in {suggested_name(demand.answers)}."
    if (trial := demand.answers.beside(CHANGES)).complete and (left := demand_of(trial).changes):
        action += f" With those, {are(left)} out of line, so price it again."
    return action, demand.answers.run.command(*(word for c in cells for word in ("--set", c)))


def _against(title: str, demand: Demand, prices: Sequence[Price]) -> Chart:
    rows = ((each.card, each.printed, each.fair) for each in prices)
    return price_chart(title, _column(demand).capitalize(), rows)


def _curves(demand: Demand, priced: Sequence[Price]) -> Iterator[Chart]:
    for first in range(0, min(len(priced), _MOST_CURVES), _IN_A_CHART):
        some = priced[first : first + _IN_A_CHART]
        curves = {each.card: demand.curve(demand.design.cards.index(each.card)) for each in some}
        rings = [(x, y.value) for each in some for x, y in curves[each.card] if x == each.printed]
        axis = "Players who take it" if demand.design.is_cost else "Taken, of its chances"
        note = "A ring marks the printed value."
        yield demand_chart(curves, _column(demand).capitalize(), axis, ringed=rings, note=note)


def _table(demand: Demand) -> Table:
    earned, cards = earnings(demand.answers.beside(GROUPS)), demand.design.cards

    def cells(price: Price) -> list[Cell]:
        verdict = price.verdict + ", but near the edge" * _is_near_the_edge(price)
        own: list[Cell] = [price.card, price.printed, price.fair, verdict]
        if not price.fair.known:
            return own + [None] * 5
        place = cards.index(price.card)
        return [
            *own,
            demand.changes.get(price.card),
            dict(demand.curve(place)).get(price.printed),
            demand.when(place).value,
            demand.partners.get(price.card),
            earned.get(price.card),
        ]

    columns: Columns = ["Card", "Printed", Column("Fair", VALUE), "Verdict", "Try"]
    columns += [Column("Demand", SHARE), Column("First taken", PERCENT), "Best with"]
    columns += [Column("Wins a copy earns", WIN_GAIN)]
    buyers = "players who take it when they can, a late taker counting as half"
    whole = buyers if demand.design.is_cost else "its chances that are taken"
    note = (
        f"Demand is the share of {whole}. First taken is how much of the game has gone by then. "
        "Best with was only observed: those who took both early won more than each explains. "
        "Wins are in percentage points."
    )
    return Table("The price list", columns, [*map(cells, demand.rows)], note)


def _method(demand: Demand) -> str:
    answers, column = demand.answers, _column(demand)
    fair = (
        "A card's demand is the share of players who take it, of those who can; one who first "
        "passes it over twice counts as half. The area under "
        "that curve is the most that they will pay, on average. The areas are put on the scale of "
        "the set's own costs, so a set that is all too cheap is not found out."
        if demand.design.is_cost
        else "A card's fair value is the one at which it is taken as often as the usual card."
    )
    players = (
        "Two copies of the trained player, who knows the plans that were found, each learned to "
        "play at such values and played half of the games. The intervals come from how far they "
        "disagree, so they leave out a plan that both have missed."
        if any(case.notes[COPIES] for case in answers.cases())
        else "The players were not trained for these values; name no strategies for that."
    )
    return (
        f"In each of {counted(len(answers.values), 'price list')}, some cards had another "
        f"{column}, drawn by lot. {fair} {players}\n\nA card is too strong or too weak if its fair "
        f"value is surely further from the printed one than 1, and than {PERCENT.show(TOLERANCE)} "
        "of it. That allows for the number of cards. One that players seldom take at any value is "
        "too weak only if a player who was trained to take it did no better. What a copy earns is "
        "the wins that a player loses when barred from the card, for each copy that it would have "
        f"taken. {counted(answers.played, 'game')} were played."
    )


@needs_every_case
def changes_section(answers: Answers) -> Section:
    old, new = demand_of(answers.beside(PRICES)), demand_of(answers)
    pairs = [
        (was, now)
        for was, now in zip(old.rows, new.rows, strict=True)
        if was.printed != now.printed or now.card in new.changes
    ]
    changes = counted(sum(was.printed != now.printed for was, now in pairs), "suggested change")
    left = sorted((now for _, now in pairs if now.verdict != FAIR), key=lambda p: -abs(p.gap))
    text = f"With the {changes}, on fresh deals, "
    if out := [each for each in left if each.card in new.changes]:
        values = listed((f"{each.card} at {each.suggested}" for each in out), _MOST_NAMED)
        action = f"Load the suggested sheet, and then try {values}."
        finding = Finding(f"{text}{_are(out)} out of line. {_told(out[0])}", action=action)
    elif left:
        finding = Finding(f"{text}{_are(left)} too uncertain to judge.", Verdict.UNDECIDED)
    else:
        finding = Finding(f"{text}no card is out of line.")
    rows: list[list[Cell]] = [
        [now.card, was.printed, now.printed, now.fair, now.verdict] for was, now in pairs
    ]
    table = changes_table([Column("Fair then", VALUE)], rows)
    method = (
        "Each card that is out of line gets its fair value, rounded, and no other is changed. The "
        "players are trained further for that sheet, and price it again on fresh deals."
    )
    records = [
        price_record(now.card, was.printed, now.fair, now.verdict) | {"tried": now.printed}
        for was, now in pairs
    ]
    summary = {CHANGES: records}
    return Section(CARDS_TITLE, [finding], [], [table], method, summary=summary)
