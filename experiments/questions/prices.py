"""The question `prices`: a fair value for one number of each row of a sheet.

In each case some cards have another value, drawn by lot, which the players see and were trained
for. `price_changes` does the same for the sheet with the suggested values written in.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from experiments.cases import BadRules, Case
from experiments.files.errors import BadInput, shown
from experiments.files.lists import Override, overrides_of
from experiments.questions.demand import CHANGES, Design, demand_of
from experiments.questions.groups import GROUPS
from experiments.questions.move_kinds import (
    catalogue_of,
    loaded_kinds,
    loaded_loop,
    with_tried,
)
from experiments.questions.price_sections import changes_section, prices_section
from experiments.questions.question import (
    COPIES,
    Context,
    Loaded,
    Option,
    Probe,
    Question,
    RosterView,
    copy_of,
    seated_in,
    without_search,
)
from reports.analysis.moves import Catalogue
from reports.manifest import PRICES
from simulator.errors import guess_or_choices
from simulator.forks.demand import DEMAND_COLUMNS, watch_demand
from simulator.forks.kinds import probe_kinds
from simulator.settings import Row, Settings, language_of, sheets_of
from strategies.learned.network import rules_key
from strategies.learned.player import MAX_RULES

PRICE_COLUMN, COST = "price_column", "cost"
_A_COST = re.compile(r"cost|price", re.IGNORECASE)
_SCARCER = 0.7  # If cards are offered so much less than when all are at 1, the column is a cost.
_COST_LEVELS, _COST_SPAN = 12, 16  # The highest level is so many times the lowest.
_PAYOUTS = (0, 1 / 3, 0.5, 0.75, 1.25, 1.5, 2, 2.5)  # of the printed value, or of 2
_MOVED = 0.4  # of the cards, in a case; with all of them it would be another game
_ROUNDS, _BRIEF_GAMES = 4, 25  # how often a card is at each level, unless games are fewer than so


def priced_by(settings: type[Settings], column: str) -> Override | None:
    """The rule that sets this column, in the first sheet that has whole numbers in it."""
    return next((each for each in _whole_columns(settings) if each.column == column), None)


def _whole_columns(settings: type[Settings]) -> Iterator[Override]:
    for each in overrides_of(settings):
        field = sheets_of(settings)[each.list_name].row.model_fields[each.column]
        if field.annotation is int and each.rule in settings.model_fields:
            yield each


def read_column(value: Any, settings: Settings) -> str:
    columns = [each.column for each in _whole_columns(type(settings))]
    if (column := str(value).strip().lower().replace(" ", "_")) in columns:
        return column
    if not columns:
        raise BadInput("this game declares no sheet with a column of whole numbers to price")
    raise BadInput(
        f"no column of whole numbers is {shown(value)}{guess_or_choices(column, columns)}"
    )


def _with_values(case: Case, rule: str, values: dict[str, int]) -> Case:
    return case.with_rules(**{rule: values})


def _design(context: Context, priced: Override) -> tuple[Design, Catalogue]:
    """Random play may never afford a dear card, so the moves are found with every value at 1."""
    game, settings, base = context.roster.game, context.settings, without_search(context)
    printed = {row.name: getattr(row, priced.column) for row in getattr(settings, priced.list_name)}
    limits = sheets_of(game.settings)[priced.list_name].row.model_fields[priced.column].metadata
    least = next((each.ge for each in limits if hasattr(each, "ge")), min(0, *printed.values()))
    most = next((each.le for each in limits if hasattr(each, "le")), 2**31 - 1)
    usual = cheap = catalogue_of(game, settings)
    try:
        low = {name: min(value, max(1, least)) for name, value in printed.items()}
        cheap = catalogue_of(game, _with_values(base, priced.rule, low).settings(game))
    except BadRules:
        pass
    cheap = with_tried(cheap, seated_in(context, base), rules_key(settings))
    kinds = [n for n, k in enumerate(cheap.kinds) if k.card and k.sheet == priced.list_name]
    catalogue = cheap.grouped({cheap.kinds[number].card: [number] for number in kinds})
    cards = [kind.name for kind in catalogue.kinds]
    offers = [sum(kind.ease for kind in each.kinds if kind.card) for each in (usual, cheap)]
    is_cost = bool(_A_COST.search(priced.column)) or offers[0] < _SCARCER * offers[1]
    design = Design(
        sheet=priced.list_name,
        column=priced.column,
        rule=priced.rule,
        is_cost=is_cost,
        printed=printed,
        cards=cards,
        levels=[],
        tried=[cheap.kinds[number].card for number in kinds if cheap.kinds[number].is_tried],
        unsimulated=_unsimulated(getattr(settings, priced.list_name)),
        least=least,
        most=most,
    )
    return _with_levels(design), catalogue


def _unsimulated(rows: Sequence[Row]) -> list[str]:
    fields = type(rows[0]).model_fields.values() if rows else ()
    languages = filter(None, map(language_of, fields))
    return sorted({rows[n].name for each in languages for n in each.among(rows).partly_simulated})


def _with_levels(design: Design) -> Design:
    """Costs share one scale. No card is free, since it might then be taken for ever."""
    printed = [design.printed[card] for card in design.cards]
    top = 2 * max([2, *printed])
    costs = np.geomspace(max(1, top // _COST_SPAN), top, _COST_LEVELS)
    wanted = (costs if design.is_cost else np.multiply(_PAYOUTS, max(2, each)) for each in printed)
    levels = [np.unique(np.clip(each.round(), design.least, design.most)) for each in wanted]
    return design.model_copy(update={"levels": [each.astype(int).tolist() for each in levels]})


def _draws(design: Design, rounds: int, lot: Random) -> Iterator[dict[str, int]]:
    """Every card is at each of its levels about equally often, in an order of its own."""
    moved = rounds * max(map(len, design.levels))
    count = round(moved / min(_MOVED, 0.75 * MAX_RULES / len(design.cards)))
    columns = []
    for card, levels in zip(design.cards, design.levels, strict=True):
        column = (levels * moved)[:moved] + [design.printed[card]] * (count - moved)
        columns.append(lot.sample(column, count))
    for values in zip(*columns, strict=True):
        yield design.printed | dict(zip(design.cards, values, strict=True))


def _cases(
    context: Context, design: Design, notes: dict[str, Any], starts: Sequence[Case], name: str
) -> Iterator[Case]:
    """For each start, a copy of its learners plays at prices of its own."""
    roster, lot, deals = context.roster, Random(context.seed), 0
    for number, start in enumerate(starts, 1):
        learners = (label for label in start.strategies if roster.source_of(label).is_learned)
        copies = {label: copy_of(label, f"{name} {number}") for label in learners}
        seated = start.with_strategies(*(copies.get(label, label) for label in start.strategies))
        notes = notes | {COPIES: {copy: label for label, copy in copies.items()}}
        for values in _draws(design, 1 if context.games < _BRIEF_GAMES else _ROUNDS, lot):
            case = _with_values(seated, design.rule, values).labelled(training=number)
            try:
                case.settings(roster.game)
            except BadRules:
                continue
            first = {} if deals else {"design": design.model_dump()}
            yield replace(case, deals=(deals := deals + 1), notes=notes | first)


def _price_cases(context: Context) -> Iterator[Case]:
    if priced := priced_by(context.roster.game.settings, context.wishes[PRICE_COLUMN]):
        design, catalogue = _design(context, priced)
        if design.cards:
            notes = {"keys": catalogue.keys, "found": catalogue.found, "kinds": len(design.cards)}
            yield from _cases(context, design, notes, [without_search(context)] * 2, "prices")


def _change_cases(context: Context) -> Iterator[Case]:
    if not (answers := context.answers(PRICES)):
        return
    demand, stored = demand_of(answers), answers.cases()
    if demand.changes:
        suggested = demand.design.printed | demand.changes
        design = _with_levels(demand.design.model_copy(update={"printed": suggested}))
        starts = [
            context.base.with_strategies(*case.strategies) for case in (stored[0], stored[-1])
        ]
        yield from _cases(context, design, stored[-1].notes, starts, "suggested prices")


def _load(roster: RosterView, case: Case) -> Loaded:
    kinds = loaded_kinds(Catalogue(kinds=[], keys=case.notes["keys"], found=case.notes["found"]))
    kinds.count = case.notes["kinds"]
    return loaded_loop(roster.game, watch_demand, kinds, PRICES)


FAIR_PRICES = Question(
    PRICES,
    "What should each card of a sheet cost, or pay?",
    _price_cases,
    games=100,
    method=Probe(probe_kinds, DEMAND_COLUMNS, plays_whole_games=True),
    watches_players=True,
    brings=(CHANGES, GROUPS.name),
    wishes={PRICE_COLUMN: Option("the column to price", COST, read_column)},
    adapted=True,
    repeated=False,
    practice=lambda context: [without_search(context)],
    copy_steps=700,
    load=_load,
    sections=[prices_section],
)
PRICE_CHANGES = replace(
    FAIR_PRICES,
    name=CHANGES,
    about="Whether the suggested prices mend the set, on fresh deals.",
    cases=_change_cases,
    games=60,
    needs=(PRICES,),
    brings=(),
    wishes={},
    copy_steps=200,
    sections=[changes_section],
)
