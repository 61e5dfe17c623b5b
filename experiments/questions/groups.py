"""The question `groups`: what a player loses without a whole group of cards, such as a faction.

Its first case has each card as a group of its own, which tells what a copy earns.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from experiments.cases import Case
from experiments.files.errors import BadInput, shown
from experiments.questions.demand import demand_of
from experiments.questions.move_kinds import (
    cards_by,
    catalogue_of,
    loaded_kinds,
    loaded_loop,
    word_columns,
)
from experiments.questions.question import (
    Context,
    Loaded,
    Option,
    Probe,
    Question,
    RosterView,
    seated_in,
    without_search,
)
from experiments.questions.verdicts import loss_chart
from reports.analysis.answers import Answers
from reports.analysis.moves import CARDS_TITLE, FEWEST_DEALS, Catalogue, worth_of
from reports.manifest import PRICES
from reports.page.parts import Cell, Chart, Column, Columns, Finding, Section, Table
from reports.page.words import SHARE_POINTS, Unit, counted, the_players
from reports.statistics.estimates import Interval, Verdict, bonferroni, by_size, mean
from simulator.errors import guess_or_choices
from simulator.forks.kinds import KIND_COLUMNS, bar_each, probe_kinds
from simulator.settings import Settings, sheets_of

QUESTION, GROUP_BY, _NAME = "groups", "group_by", "name"
_MOST_GROUPS = 10  # in a column that nobody named
_UNEVEN = 0.05  # of wins, between two groups
_GAP = Unit(signed=True)


def _read_columns(value: Any, settings: Settings) -> list[str]:
    columns = {
        name for each in sheets_of(type(settings)).values() for name in each.row.model_fields
    }
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list):
        raise BadInput(f"must be the names of columns, not {shown(value)}")
    names = [str(name).strip().lower().replace(" ", "_") for name in names]
    for name in names:
        if name not in columns:
            raise BadInput(f"there is no column {name!r}{guess_or_choices(name, sorted(columns))}")
    return [name for name in dict.fromkeys(names) if name != _NAME]


def _cases(context: Context) -> Iterator[Case]:
    base, settings, named = without_search(context), context.settings, context.wishes[GROUP_BY]
    catalogue = catalogue_of(context.roster.game, settings, seated_in(context, base))

    def barring(column: str, groups: dict[str, list[int]]) -> Case:
        cards = [catalogue.kinds[n].card for each in groups.values() for n in each]
        notes = catalogue.grouped(groups).model_dump() | {"cards": cards}
        return replace(base.labelled(grouped_by=column), notes=notes)

    if each_card := cards_by(_NAME, catalogue, settings):
        yield barring(_NAME, each_card)
    for column in named or word_columns(catalogue, settings):
        groups = cards_by(column, catalogue, settings)
        is_few = len(groups) <= min(_MOST_GROUPS, len(each_card) / 2)
        if len(groups) > 1 and (is_few or named):  # A card may be in two, so each has a case.
            yield from (barring(column, {name: kinds}) for name, kinds in groups.items())


def _load(roster: RosterView, case: Case) -> Loaded:
    return loaded_loop(roster.game, bar_each, loaded_kinds(Catalogue(**case.notes)), "moves")


def earnings(answers: Answers) -> dict[str, Interval]:
    """By card, the wins lost without it for each copy that a player would have taken."""
    if not answers.complete or answers.values[0]["grouped_by"] != _NAME:
        return {}
    worth = worth_of(answers)
    each = mean(worth.sums["wins lost"][0], worth.sums["taken"][0])
    known = each.where(worth.total("taken")[0] >= FEWEST_DEALS).intervals()
    return {kind.name: one for kind, one in zip(worth.catalogues[0].kinds, known, strict=False)}


def section(answers: Answers) -> Section | None:
    columns = [each for each in answers.distinct("grouped_by") if each != _NAME]
    if not answers.complete or not columns:
        return None
    if worth_of(answers).total("deals").max() < FEWEST_DEALS:
        return Section(CARDS_TITLE, [answers.too_few()])
    prices = answers.beside(PRICES)
    rows = demand_of(prices).rows if prices.complete else []
    gaps = {each.card: each.fair.value - each.printed for each in rows if each.fair.known}
    findings, drawn, tables = zip(*(_by_column(answers, n, gaps) for n in columns), strict=True)
    records = [
        {"column": column} | record
        for column, table in zip(columns, tables, strict=True)
        for record in table.records("group", "cards", "worth", "fair_less_printed")
    ]
    method = (
        f"Each deal is played by {the_players(answers.strategies)} freely, and again with one "
        "player barred from taking any card of a group. That player was not trained to do without "
        "it, so the loss may be overstated. A larger group is missed more. Groups are uneven if "
        f"two are surely {SHARE_POINTS.show(_UNEVEN)} apart. Name other columns with {GROUP_BY}."
    )
    return Section(CARDS_TITLE, findings, drawn, tables, method, summary={QUESTION: records})


def _by_column(
    answers: Answers, column: str, gaps: dict[str, float]
) -> tuple[Finding, Chart, Table]:
    cases = answers.where(grouped_by=column)
    cards = [answers.cases()[case].notes["cards"] for case in cases]
    names = [worth_of(answers).catalogues[case].kinds[0].name for case in cases]
    worth = worth_of(answers).worth[cases, 0]
    losses = worth.intervals()
    order = by_size(losses) or [0]
    top, last = order[0], order[-1]
    lead = (worth[top] - worth[last]).interval(bonferroni(len(names) * (len(names) - 1) // 2))
    verdict = lead.verdict(_UNEVEN)
    said = {Verdict.MATTERS: "are uneven", Verdict.NEGLIGIBLE: "are even"}
    text = (
        f"By {column}, the cards {said.get(verdict, 'are not shown to be uneven')}. Barred from "
        f"{names[top]}, a player loses {SHARE_POINTS.show(losses[top].value)} of wins. Barred "
        f"from {names[last]}, it loses {SHARE_POINTS.number(losses[last].value)}."
    )
    chart = loss_chart(
        f"By {column}, a player misses {names[top]} most",
        [f"{names[n]} ({counted(len(cards[n]), 'card')})" for n in order],
        [losses[n] for n in order],
    )
    by_group = [[gaps[card] for card in each if card in gaps] for each in cards]
    cells: list[list[Cell]] = [
        [names[n], len(cards[n]), losses[n], float(np.mean(by_group[n])) if by_group[n] else None]
        for n in order
    ]
    columns: Columns = [
        column.replace("_", " ").capitalize(),
        "Cards",
        Column("Wins lost without it", SHARE_POINTS),
        Column("Fair less printed, on average", _GAP),
    ]
    finding = Finding(text, verdict, 25, chart, lead)
    return finding, chart, Table(f"The cards by {column}", columns, cells)


GROUPS = Question(
    QUESTION,
    "What does a player lose without a group of cards, such as a faction?",
    _cases,
    games=2_000,
    method=Probe(probe_kinds, KIND_COLUMNS),
    watches_players=True,
    wishes={GROUP_BY: Option("the columns to group cards by", (), _read_columns)},
    adapted=True,
    repeated=False,
    practice=lambda context: [without_search(context)],
    load=_load,
    sections=[section],
)
