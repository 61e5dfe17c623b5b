"""The question `moves`: what each kind of move, and each card that one takes, is worth."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from experiments.cases import Case
from experiments.questions.card_worth import QUESTION as CARDS
from experiments.questions.demand import Price, demand_of
from experiments.questions.move_kinds import (
    catalogue_of,
    loaded_kinds,
    loaded_loop,
    with_drop,
    with_tried,
)
from experiments.questions.question import (
    Context,
    Loaded,
    Probe,
    Question,
    RosterView,
    seated_in,
    without_search,
)
from experiments.questions.verdicts import TOO_STRONG, are, by_point, loss_chart
from reports.analysis.answers import NOT_TESTED, RARELY, Answers
from reports.analysis.moves import (
    CARDS_TITLE,
    DEAD,
    DOMINANT,
    ESSENTIAL,
    FEWEST_DEALS,
    FIGURES,
    QUESTION,
    TIMES_A_PEER,
    Catalogue,
    Kind,
    Valued,
    cells_of,
    is_of_one_kind,
    worth_of,
)
from reports.analysis.points import at_point
from reports.manifest import PRICES
from reports.page import charts
from reports.page.parts import Cell, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import PERCENT, POINTS, SHARE, SHARE_POINTS, counted, listed, the_players
from reports.statistics.estimates import Verdict
from simulator.engine import engine_of
from simulator.forks.kinds import (
    KIND_COLUMNS,
    NO_PEERS,
    REHEARSAL,
    Kinds,
    bar_by_lot,
    bar_each,
    probe_kinds,
)
from simulator.luck import Stream
from strategies.learned.network import rules_key

# What to try about a dominant move.


_PRICE = re.compile(r"cost|price", re.IGNORECASE)


def advice(answers: Answers, alarms: Sequence[int], kind: Kind) -> tuple[str, str]:
    """What to try, and its command. `alarms` are the cases in which the kind is dominant."""
    manifest, cases = answers.manifest, answers.cases()
    for rule, columns in manifest.cell_rules.items():
        column = columns.get(kind.sheet, "")
        prices = [cells_of(manifest, case, kind).get(column, "") for case in cases]
        if _PRICE.search(column) and all(type(each) is int for each in prices):
            failed = max(prices[case] for case in alarms)
            if higher := [each for each in prices if each > failed]:
                return f"Try a {column} of {min(higher)}, where it no longer stands out.", ""
            dearest = max(row[column] for row in manifest.rows_of(cases[0], kind.sheet))
            step = max(1, round((dearest - failed) / 3), round(failed / 4))
            values = ",".join(str(failed + step * times) for times in (1, 2, 3))
            command = answers.run.command("--vary", f"{rule}.{kind.card}={values}")
            return f"Try a higher {column} than {failed}.", command
    if kind.card:
        return f"Try making {kind.card} dearer or weaker, then run again and compare.", ""
    return "Try making it dearer or weaker, or its peers stronger; then run again and compare.", ""


TITLE = "Moves"
_MOST_CHARTED, _MOST_NAMED = 12, 3
_VALUES: Columns = [
    Column("Taken", SHARE),
    Column("Wins lost without it", SHARE_POINTS),
    Column("Margin lost", POINTS),
    "Verdict",
]
_UNITS = "Taken is the share of its chances. Wins are in percentage points."


def section(answers: Answers) -> Section | None:
    if not answers.complete:
        return None
    by_case = [worth_of(answers).at(case) for case in range(len(answers.values))]
    rows, has_cards = by_case[0], any(row.kind.card for row in by_case[0])
    summary = {"moves": _records(rows)}
    tables = [*_card_tables(answers, rows), _move_table(answers, rows)]
    if by_case[1:]:
        summary["moves_by_point"] = [
            {"point": case} | record
            for case, each in enumerate(by_case)
            for record in _records(each)
        ]
        worth = [{row.kind.title: row.worth for row in each} for each in by_case]
        use = [{row.kind.title: row.use for row in each} for each in by_case]
        tables.append(by_point(answers, "Wins lost without each move", "Move", SHARE_POINTS, worth))
        tables.append(by_point(answers, "Use of each move", "Move", SHARE, use))
    findings = [replace(each, look_up=tables[:1]) for each in _findings(answers, by_case)]
    shown = list(dict.fromkeys(each.chart for each in findings if each.chart))
    title = CARDS_TITLE if has_cards or CARDS in answers.run.manifest.series else TITLE
    return Section(title, findings, shown, tables, _method(answers), summary=summary)


def _called(row: Valued) -> str:
    return row.kind.card or f"“{row.kind.words}”"


def _some(rows: Sequence[Valued], most: int = _MOST_NAMED) -> str:
    """With its verb."""
    return are(map(_called, rows), most)


def _with(rows: Sequence[Valued], verdict: str) -> list[Valued]:
    """Cards first. A move that names one of them, such as playing it, is not told again."""
    found = sorted((r for r in rows if r.verdict == verdict), key=lambda row: not row.kind.card)
    cards = [row.kind.card for row in found if row.kind.card]
    return [row for row in found if row.kind.card or not any(c in row.kind.words for c in cards)]


def _findings(answers: Answers, by_case: Sequence[Sequence[Valued]]) -> Iterator[Finding]:
    worth, rows = worth_of(answers), by_case[0]
    tested = [row for row in rows if row.worth.known]
    if not tested or worth.total("deals")[0].max() < FEWEST_DEALS:
        yield answers.too_few()
        return
    alarms = [case for case, each in enumerate(by_case) if _with(each, DOMINANT)]
    if alarms:
        yield _dominant(answers, by_case, alarms)
    elif not _mispriced(answers):
        yield _no_alarm(answers, by_case)
    where = at_point(answers.run, 0)
    if essential := _with(rows, ESSENTIAL):
        yield Finding(
            f"{_some(essential, 6)} essential{where}: a player needs "
            f"{'them' if essential[1:] else 'it'} to win. That is no fault in a basic move, or in "
            "the prize that is hardest to get.",
            interval=essential[0].worth,
        )
    if dead := _with(rows, DEAD):
        yield _dead(answers, rows, dead)
    if unused := [row for row in _with(rows, NOT_TESTED) if row.worth.known]:
        yield Finding(
            f"{_some(unused, 6)} hardly ever taken by these players. Training did not show "
            f"{'them' if unused[1:] else 'it'} to be weak, so a good use may exist.",
            NOT_TESTED,
        )
    unoffered = [_called(row) for row in rows if not row.worth.known]
    told = {each.card for each in _price_list(answers) if not each.fair.known}
    if untested := [n for n in (*unoffered, *_unnamed_cards(answers, 0)) if n not in told]:
        yield Finding(f"No move was offered{where} for {listed(untested)}.", NOT_TESTED)


def _price_list(answers: Answers) -> Sequence[Price]:
    return demand_of(prices).rows if (prices := answers.beside(PRICES)).complete else []


def _mispriced(answers: Answers) -> dict[str, int]:
    """The price list's suggestions. It is the finer test of a card, so it has the last word."""
    return demand_of(prices).changes if (prices := answers.beside(PRICES)).complete else {}


def _dominant(answers: Answers, by_case: Sequence[Sequence[Valued]], alarms: list[int]) -> Finding:
    case, run = alarms[0], answers.run
    found, wins = _with(by_case[case], DOMINANT), worth_of(answers).wins[case]
    top, is_everywhere = found[0], len(alarms) == len(by_case)
    where = "" if is_everywhere else at_point(run, case)
    text = (
        f"{_some(found)} {TOO_STRONG if top.kind.card else 'dominant'}{where}. "
        f"Barred from {_called(top) if found[1:] else 'it'}, a player wins "
        f"{PERCENT.show(max(0.0, wins - top.worth.value))} of games in place of "
        f"{PERCENT.show(wins)}. Players take it in {PERCENT.show(top.use.value)} of their chances."
    )
    if not is_everywhere:
        calm = next(each for each in range(len(by_case)) if each not in alarms)
        text += f" No move stands out{at_point(run, calm)}."
    peers = [row for row in by_case[case] if row.kind.peers == top.kind.peers]
    chart = _chart(f"{_called(top)} is worth far more than its peers{at_point(run, case)}", peers)
    claims = [Claim(row.kind.title, DOMINANT, row.worth, SHARE_POINTS) for row in found]
    failed = [
        n for n in alarms if any(r.kind.name == top.kind.name for r in _with(by_case[n], DOMINANT))
    ]
    action, command = advice(answers, failed, top.kind)
    if case == 0 and top.kind.card in _mispriced(answers):  # The price list says what to try.
        return Finding(text, Verdict.MATTERS, 0, chart, top.worth, claims)
    return Finding(
        text, Verdict.MATTERS, 95, chart, top.worth, claims, action=action, command=command
    )


def _no_alarm(answers: Answers, by_case: Sequence[Sequence[Valued]]) -> Finding:
    worth, rows = worth_of(answers), [row for row in by_case[0] if row.worth.known]
    rivals = [row for row in rows if row.kind.peers != NO_PEERS]
    shown = [row for row in rows if row.kind.card] or rivals or rows
    thing, top = "card or move" if shown[0].kind.card else "move", shown[0]
    doubts = [(case, row) for case, each in enumerate(by_case) for row in each if row.may_dominate]
    chart = _chart(f"{_called(top)} is worth the most{at_point(answers.run, 0)}", shown)
    if doubts:
        case, row = max(doubts, key=lambda each: each[1].lead.value)
        if row.lead.value >= worth.far(case):
            text = f"{_called(row)} may be too strong{at_point(answers.run, case)}."
            action = "Try more games, with --games."
            return Finding(text, Verdict.UNDECIDED, 45, chart, row.worth, action=action)
    text = (
        f"No {thing} {'is shown to stand' if doubts else 'stands'} far above its peers. Barring "
        f"{_called(top)} costs a player {SHARE_POINTS.show(top.worth.value)} of wins."
    )
    if len(answers.lineup()) == 1 and answers.manifest.game.outcome.payoffs:  # Nobody wins.
        top = max(shown, key=lambda row: row.margin.value)
        text = f"The {thing} that a player misses most is {_called(top)}."
        return Finding(f"{text} Barring it costs {POINTS.show(top.margin.value)}.", "", 25)
    return Finding(text, Verdict.UNDECIDED if doubts else "", 25, chart, top.worth)


def _dead(answers: Answers, rows: Sequence[Valued], dead: Sequence[Valued]) -> Finding:
    cards = [row for row in dead if row.kind.card]
    told, where = cards or dead, at_point(answers.run, 0)
    peers = [row for row in rows if row.kind.peers == told[0].kind.peers and row.use.known]
    least = sorted(peers, key=lambda row: row.use.value)[:_MOST_CHARTED][::-1]
    chart = charts.share_bars(
        f"{_called(told[0])} is hardly ever taken",
        [row.kind.title for row in least],
        [row.use for row in least],
        "Share of its chances",
    )
    text = (
        f"{_some(told)} dead{where}. Players take {'them' if told[1:] else 'it'} in under "
        f"{PERCENT.show(RARELY)} of their chances. A player that had to use "
        f"{'each' if told[1:] else 'it'}, and was trained for that, did no better."
    )
    action = f"Try making {_called(told[0])} cheaper or stronger." if cards else ""
    claims = [Claim(row.kind.title, DEAD, row.use, SHARE) for row in told]
    if told[0].kind.card in _mispriced(answers):
        cards, action = [], ""
    return Finding(text, "", 40 * bool(cards), chart, told[0].use, claims, action=action)


def _chart(title: str, rows: Sequence[Valued]) -> Chart:
    known = [row for row in rows if row.worth.known]
    shown = known[:_MOST_CHARTED]
    note = f"The first {len(shown)} of {len(known)}." if len(shown) < len(known) else ""
    return loss_chart(title, [row.kind.title for row in shown], [row.worth for row in shown], note)


def _values(row: Valued) -> list[Cell]:
    return [row.use, row.worth, row.margin, row.verdict or None]


def _move_table(answers: Answers, rows: Sequence[Valued]) -> Table:
    cells = [[row.kind.words, *_values(row)] for row in rows]
    title = f"What each move is worth{at_point(answers.run, 0)}"
    return Table(title, ["Move", *_VALUES], cells, _UNITS)


def _unnamed_cards(answers: Answers, case: int) -> dict[str, tuple[str, dict[str, Any]]]:
    """Of the sheets whose other rows are offered: each row's sheet and cells, by its name."""
    kinds = worth_of(answers).catalogues[case].kinds
    return {
        row["name"]: (sheet, row)
        for sheet in dict.fromkeys(kind.sheet for kind in kinds if kind.card)
        for row in answers.manifest.rows_of(answers.cases()[case], sheet)
        if all(kind.card != row["name"] for kind in kinds)
    }


def _card_tables(answers: Answers, rows: Sequence[Valued]) -> Iterator[Table]:
    for sheet in dict.fromkeys(row.kind.sheet for row in rows if row.kind.card):
        cards = {
            row.kind.card: (cells_of(answers.manifest, answers.cases()[0], row.kind), _values(row))
            for row in rows
            if row.kind.sheet == sheet
        }
        names = list(next(iter(cards.values()))[0])
        cards |= {
            name: (cells, [None, None, None, NOT_TESTED])
            for name, (of, cells) in _unnamed_cards(answers, 0).items()
            if of == sheet
        }
        columns: Columns = ["Name", *_VALUES, *(n.replace("_", " ").capitalize() for n in names)]
        cells = [[card, *values, *map(said.get, names)] for card, (said, values) in cards.items()]
        title = f"What each of the {sheet.replace('_', ' ')} is worth{at_point(answers.run, 0)}"
        yield Table(title, columns, cells, _UNITS)


def _records(rows: Sequence[Valued]) -> list[dict[str, Any]]:
    return [
        {"move": row.kind.words, "use": row.use.value, "worth": row.worth.value}
        | {"low": row.worth.low, "high": row.worth.high, "verdict": row.verdict or None}
        | {"card": row.kind.card or None}
        for row in rows
    ]


def _method(answers: Answers) -> str:
    worth = worth_of(answers)
    overruled, lapsed, unknown, moves, games = (
        worth.total(name).sum() for name in ("overruled", "lapsed", "unknown", "moves", "deals")
    )
    left_out = worth.catalogues[0].left_out
    notes = {
        f"Barred players tried the move {counted(overruled, 'time')}, and a move drawn by lot was "
        "made instead. That overstates its worth.": overruled,
        f"In {counted(lapsed, 'game')} play ran so long that the ban was lifted.": lapsed,
        f"{SHARE.show(unknown / max(1, moves))} of the moves made were of no kind listed here, "
        "and were never barred.": unknown >= moves / 1000 > 0,
        f"The {len(left_out):,} kinds that are offered least were not tested.": left_out,
    }
    return (
        "Each deal is played freely, and again with one player barred from a kind of move, unless "
        "it has no other. Its rivals are not told. A move's worth is the share of games that the "
        "player no longer wins. Two moves that can stand in for each other are each worth little."
        "\n\nA move's peers are those that compete with it and have the same verb. It is "
        f"dominant if it is surely worth {SHARE_POINTS.show(worth.far(0))} more than its middle "
        f"peer, is worth {TIMES_A_PEER:g} times as much, and is preferred to peers that are as "
        "hard to get. It is dead if it is hardly ever taken, and a copy of the player that had to "
        "make it did no better after training. It may still work beside another unused move. "
        "The verdicts allow for the number of moves tested.\n\n"
        f"{counted(games, 'barred game')} were played by {the_players(answers.strategies)}. "
        + " ".join([_adapted(answers), *(text for text, applies in notes.items() if applies)])
    )


def _adapted(answers: Answers) -> str:
    trainings = (answers.manifest.strategies[label].training for label in answers.strategies)
    ending = f" {REHEARSAL.moment.__name__}"
    if all(each and any(key.endswith(ending) for key in each.covers) for each in trainings):
        return "It was trained under these bans, and so has adapted to them."
    return (
        "Not every player was trained under these bans; name no strategies, in a new run, for that."
    )


def _cases(context: Context) -> list[Case]:
    case, settings = without_search(context), context.settings
    players = seated_in(context, case)
    catalogue = _focused(catalogue_of(context.roster.game, settings, players), context)
    catalogue = with_tried(catalogue, players, rules_key(settings))
    return [replace(case, notes=catalogue.model_dump())]


def _focused(catalogue: Catalogue, context: Context) -> Catalogue:
    """The kinds that targets name are barred on every deal, and alone if nothing else is asked."""
    kinds, own = catalogue.kinds, [name for name in context.goals if is_of_one_kind(name)]
    wanted = [place for place, kind in enumerate(kinds) if any(map(kind.is_named_by, own))]
    is_alone = context.for_goals and not {each.name for each in FIGURES} & {*context.goals}
    if not wanted or (catalogue.arms == len(kinds) and not is_alone):
        return catalogue
    order = [*wanted, *(place for place in range(len(kinds)) if place not in wanted)]
    arms = len(wanted) if is_alone else min(len(kinds), len(wanted) + catalogue.arms)
    return catalogue.reordered(order).model_copy(update={"wanted": len(wanted), "arms": arms})


def _load(roster: RosterView, case: Case) -> Loaded:
    """A case for practice has no notes, and takes the kinds that random play finds."""
    game, engine = roster.game, engine_of(roster.game)
    if case.notes:
        return loaded_loop(game, bar_each, loaded_kinds(Catalogue(**case.notes)), QUESTION)
    catalogue = catalogue_of(game, case.settings(game))
    catalogue = catalogue.reordered(catalogue.by_move())
    table, kinds = engine.view[0], with_drop(game, loaded_kinds(catalogue))
    bar = engine.compile(bar_by_lot, (table, int, Stream, Kinds), "bans to practise")
    content = catalogue.keys, catalogue.found, catalogue.lapse
    return Loaded(REHEARSAL.settings(kinds=kinds.itself, bar=bar.address), kinds, content)


MOVES = Question(
    QUESTION,
    "How often is each kind of move taken, and what does a player lose without it?",
    _cases,
    games=4_000,
    method=Probe(probe_kinds, KIND_COLUMNS, REHEARSAL),
    at_every_point=True,
    adapted=True,
    repeated=False,
    watches_players=True,
    practice=lambda context: [without_search(context)],
    load=_load,
    sections=[section],
    figures=FIGURES,
)
