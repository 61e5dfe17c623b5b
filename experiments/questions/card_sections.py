"""The sections on what each card is worth, on pairs, and on the changes that mend a card."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from experiments.questions.card_worth import (
    NOT_SIMULATED,
    OUTCOMES,
    QUESTION,
    Deck,
    Worth,
    sides,
)
from experiments.questions.verdicts import FAIR, TOO_STRONG, TOO_WEAK, are, by_point, changes_table
from reports.analysis.answers import JOINT, NOT_TESTED, Answers
from reports.analysis.forks import WINS_THAT_MATTER, Forks
from reports.analysis.moves import CARDS_TITLE
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Cells, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, POINTS, WIN_GAIN, counted, listed
from reports.statistics.estimates import Estimate, Floats, Interval, Verdict, by_size, mean
from reports.statistics.tally import Measures, Rows, tally
from simulator.forks.interventions import OWN_TAGS, RIVAL_TAGS, SWAPS

if TYPE_CHECKING:
    import pandas as pd


# The section on what each card is worth.


_CHARTED_AT_EACH_END = 10


def values_section(deck: Deck, answers: Answers) -> Section | None:
    if not answers.complete:
        return None
    if not Forks(answers).total("forks").any():
        text = "No card could be swapped, since the players never all hold a hand or a deck."
        return Section(CARDS_TITLE, [Finding(text, NOT_TESTED, 50, action="Ask moves instead.")])
    worth = deck.worth(answers)
    verdicts, places = worth.verdicts(), worth.listed()
    order = [places[at] for at in by_size(worth.wins[0, places].intervals())]
    summary = {"card_values": _rows(worth, 0)}
    if not order:
        return Section(
            CARDS_TITLE, [answers.too_few()], method=Forks(answers).account, summary=summary
        )
    chart = _chart(worth, [p for p in order if verdicts[p] != NOT_SIMULATED] or order)
    tables = [_table(worth, order)]
    if len(worth.by_case) > 1:
        cases = range(len(worth.by_case))
        summary["card_values_by_point"] = [
            {"point": n} | row for n in cases for row in _rows(worth, n)
        ]
        wins = [
            {worth.names[p]: worth.wins[n, p].interval() for p in worth.listed(n)} for n in cases
        ]
        tables.append(by_point(answers, "Wins that each card adds", "Card", WIN_GAIN, wins))
    costs = (
        ", and further than a change of 2 in its cost would make up, or more for a dear card. The "
        "usual card lies on a straight line of worth against cost. A card is held from the start, "
        "which flatters one that builds up a deck, and misses what it does on being bought. One "
        "that has points, or does nothing when played, is never called weak"
    )
    method = (
        f"With {answers.who()}, up to {SWAPS} of a player's first cards are swapped for designs "
        "drawn by lot. A card's worth is what it adds to that player's wins, and to its margin "
        f"over its best rival, beside {worth.usual}. The player did not build around the card, so "
        "one that needs partners is underrated, as is one in a hand that is passed on.\n\n"
        f"Too strong or too weak means surely more than {100 * WINS_THAT_MATTER:g} percentage "
        f"points of wins from that{costs if worth.has_costs else ''}. {JOINT} "
        + Forks(answers).account
    )
    findings = [replace(each, look_up=tables[:1]) for each in _findings(worth, order, chart)]
    drawn = list(dict.fromkeys([*(each.chart for each in findings if each.chart), chart]))
    return Section(CARDS_TITLE, findings, drawn, tables, method, summary=summary)


def _findings(worth: Worth, order: list[int], chart: Chart) -> Iterator[Finding]:
    verdicts, names = worth.verdicts(), worth.names
    edges = dict(zip(order, worth.wins[0, order].simultaneous(), strict=True))

    def claims(places: list[int]) -> list[Claim]:
        return [Claim(names[p], verdicts[p], edges[p], WIN_GAIN) for p in places]

    def told(place: int, verb: str = "changes") -> str:
        wins, margin = worth.wins.value[0, place], worth.margin.value[0, place]
        return (
            f"{names[place]} {verb} a player's wins by {WIN_GAIN.show(wins)}, and its lead by "
            f"{GAIN.show(margin)}{', beside the usual card of its cost' if worth.has_costs else ''}"
        )

    tried = {row.card: row for row in _trials(worth.deck, worth.answers.beside("card_changes"))}
    for verdict, cure, rank, ranked in (
        (TOO_STRONG, "Weaken", 94, order),
        (TOO_WEAK, "Strengthen", 93, order[::-1]),
    ):
        if places := [p for p in ranked if verdicts[p] == verdict]:
            name = names[places[0]]
            text = f"{are(names[p] for p in places)} {verdict}. {told(places[0])}."
            action = f"{cure} {name} first."
            if name in tried and tried[name].result != NO_BETTER:
                action = tried[name].action
            elif wording := worth.by_case[0][name].text:
                action += f" It says “{wording}”."
            side = [p for p in ranked if verdicts[p] != NOT_SIMULATED][:_CHARTED_AT_EACH_END]
            found = _chart(worth, side, f"{name} is {verdict}"), edges[places[0]], claims(places)
            yield Finding(text, Verdict.MATTERS, rank, *found, action=action)
    if not {TOO_STRONG, TOO_WEAK} & {*verdicts.values()}:
        top = max(order, key=lambda p: (verdicts[p] != NOT_TESTED, abs(edges[p].value)))
        text = f"No card is surely out of line, of {counted(len(order), 'design')}. "
        text += f"{told(top, 'seems to change')}."
        is_sure = all(verdicts[p] in (FAIR, NOT_SIMULATED) for p in order)
        verdict = Verdict.NEGLIGIBLE if is_sure else Verdict.UNDECIDED
        action = "Keep the cards as they are." if is_sure else "Play more games (--games) to tell."
        yield Finding(text, verdict, 35, chart, edges[top], claims(order), action=action)
    if unused := [place for place in order[::-1] if verdicts[place] == NOT_TESTED]:
        text = (
            f"These players hardly ever play {listed((names[p] for p in unused), 4)}, so a better "
            f"use may exist. As they play, {told(unused[0])}."
        )
        if worth.underrated:
            text = f"{are(names[p] for p in unused)} worth little from the start, but may be meant "
            text += "for late in the game, or score on being bought. Ask prices to tell."
        yield Finding(text, NOT_TESTED, 45, chart, edges[unused[0]])


def _chart(worth: Worth, order: list[int], title: str = "") -> Chart:
    shown = list(dict.fromkeys(order[:_CHARTED_AT_EACH_END] + order[-_CHARTED_AT_EACH_END:]))
    first, last = worth.names[order[0]], worth.names[order[-1]]
    title = title or (
        f"{'For its cost, ' if worth.has_costs else ''}{first} is the strongest card, and {last} "
        "the weakest"
        if order[1:]
        else f"What {first} is worth"
    )
    note = f"The {_CHARTED_AT_EACH_END} at each end. " if len(shown) < len(order) else ""
    near = worth.smallest[0, shown].min()
    return charts.changes(
        title,
        [worth.names[place] for place in shown],
        worth.wins[0, shown],
        "Wins added, in percentage points",
        WIN_GAIN,
        band=(-near, near),
        note=f"{note}The grey band is near {worth.usual}.",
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
        **({Column("Cost"): [design.cost for design in designs]} if worth.has_costs else {}),
        Column("Text"): [design.text for design in designs],
        Column("Wins added", WIN_GAIN): worth.wins[0, order],
        Column("Points added", GAIN): worth.margin[0, order],
        Column("Verdict"): [verdicts[place] or "undecided" for place in order],
        **(usage.columns if usage else {}),
    }
    note = f"Each is set beside {worth.usual}. Wins are in percentage points."
    return Table.of("What each card is worth", columns, columns.values(), note)


def _rows(worth: Worth, case: int) -> list[dict[str, Any]]:
    places, verdicts = worth.listed(case), worth.verdicts(case)
    designs = [worth.by_case[case][worth.names[place]] for place in places]
    cells: dict[str, Cells] = {
        "card": [design.name for design in designs],
        "type": [design.type for design in designs],
        "text": [design.text for design in designs],
        "wins": worth.wins[case, places],
        "over_average": worth.margin[case, places],
        "over_generic": _over_generic(worth, worth.own_margin, case, places),
        "wins_over_generic": _over_generic(worth, worth.own_wins, case, places),
        "verdict": [verdicts[place] or "undecided" for place in places],
    }
    return Table.of("", cells, cells.values()).records(*cells)


# Pairs of cards that are stronger together: picked from the swaps, then tried on fresh deals.


PAIRS_TRIED = 6
_COLUMNS = [*OWN_TAGS, *RIVAL_TAGS, *OUTCOMES]
_SHARE_THAT_MATTERS = 0.1  # of a usual margin


def likeliest_pairs(deck: Deck, answers: Answers) -> list[tuple[str, str]]:
    """Those whose games at the first point went furthest beyond the sum of their cards' worths."""
    worth = deck.worth(answers)
    own = worth.own_margin if worth.has_costs else worth.margin
    size, alone = len(worth.names), np.nan_to_num(own.value[0])

    def sums(frame: "pd.DataFrame") -> Floats:
        found = np.zeros((2, size * size))
        for swaps, margin, _ in sides(Rows(frame, np.ones(len(answers.values))), worth.names):
            rest = margin - sum(alone[codes] * (codes >= 0) for codes in swaps)
            for one, other in combinations(swaps, 2):
                low, high = np.minimum(one, other), np.maximum(one, other)
                kept = (low >= 0) & (low < high) & (frame["point"].to_numpy() == 0)
                cells = (low * size + high)[kept]
                found += [np.bincount(cells, each, size * size) for each in (None, rest[kept])]
        return found

    counts, totals = np.sum(
        [*answers.tables.scan(GAMES, ["point", "game_id", *_COLUMNS], sums)], axis=0
    )
    scores = (totals - counts * totals.sum() / max(1, counts.sum())) / np.sqrt(
        np.maximum(1, counts)
    )
    designs, listed = worth.by_case[0], set(worth.listed())
    best = (
        divmod(int(cell), size)
        for cell in np.argsort(-scores.round(6), kind="stable")
        if scores[cell] > 0
    )
    pairs = ((worth.names[a], worth.names[b]) for a, b in best if {a, b} & listed)
    in_box = (pair for pair in pairs if all(designs[name].in_box for name in pair))
    return list(islice(in_box, PAIRS_TRIED))


def together(answers: Answers) -> tuple[Estimate, Estimate, float]:
    """By case: the margin and the wins that a pair adds beyond its cards'; and a usual margin."""
    pairs = list(zip(answers.column("one"), answers.column("other"), strict=True))
    names = list(dict.fromkeys(name for pair in pairs for name in pair))
    ones, others = (np.array([names.index(pair[end]) for pair in pairs]) for end in (0, 1))

    def measure(rows: Rows) -> Measures:
        measures = {"games": rows.sums(), "squares": rows.sums(rows[OUTCOMES[0]] ** 2.0)}
        for side, (swaps, margin, win) in enumerate(sides(rows, names)):
            # 1 for the pair's first card, 2 for its second and 0 for any other; 3 is both.
            kinds = [
                (each == ones[rows.points]) + 2 * (each == others[rows.points]) for each in swaps
            ]
            is_swapped = rows.codes((OWN_TAGS, RIVAL_TAGS)[side][-1], [""]) < 0
            for place, (one, other) in enumerate(combinations(kinds, 2)):
                by = rows.where(is_swapped & ((one != other) | (one == 0))).by(one + other, 4)
                for name, values in (("count", None), ("margin", margin), ("win", win)):
                    measures[f"{name} {side} {place}"] = by.sums(values)
        return measures

    sums = tally(answers, GAMES, _COLUMNS, measure)
    counts, *totals = (
        np.sum([each for key, each in sums.items() if key.startswith(name)], axis=0)
        for name in ("count", "margin", "win")
    )
    margin, wins = (
        m[:, 3] - m[:, 1] - m[:, 2] + m[:, 0] for m in (mean(t, counts) for t in totals)
    )
    return margin, wins, float(np.sqrt(sums["squares"].sum() / sums["games"].sum()))


def pairs_section(answers: Answers) -> Section | None:
    if not answers.complete:
        return None
    margin, wins, usual = together(answers)
    gains, ones, others = margin.simultaneous(), answers.column("one"), answers.column("other")
    order, smallest = by_size(gains), max(_SHARE_THAT_MATTERS * usual, 1e-9)
    is_strong = [gain.low >= smallest for gain in gains]
    findings = [
        Finding(
            f"{ones[p]} and {others[p]} are stronger together. The pair adds "
            f"{POINTS.show(gains[p].value)} beyond what the two add apart.",
            Verdict.MATTERS,
            55,
            interval=gains[p],
            action="Weaken one of the two, or print fewer copies of it.",
        )
        for p in order
        if is_strong[p]
    ]
    none = f"No pair of cards is surely stronger together, of {counted(len(gains), 'pair')} tried."
    columns: Columns = ["Card", "With", Column("Points beyond the two", GAIN)]
    columns += [Column("Wins", WIN_GAIN), "Stronger together"]
    table = Table.of("Pairs", columns, [ones, others, margin, wins, is_strong])
    said = ["yes" if each else "not shown" for each in is_strong]
    shown = Table.of("Pairs", columns, [ones, others, margin, wins, said])
    method = (
        "The pairs that did best when they were swapped in together are picked, and each is tried "
        "on fresh deals: both cards, each alone, and neither. A pair is stronger together if it "
        f"surely adds a tenth of a usual margin ({POINTS.show(smallest)}) beyond its cards' own "
        f"worths. Among so many pairs, a mild one can be missed. {JOINT} {Forks(answers).account}"
    )
    summary = {"card_pairs": table.records("card", "with", "points", "wins", "stronger_together")}
    return Section(
        CARDS_TITLE,
        findings or [Finding(none)],
        [],
        [shown.in_order(order)],
        method,
        summary=summary,
    )


# The smallest change to one number that brings a card into line, and its trial on fresh deals.


CONFIRMED, NEARER, NO_BETTER = "confirmed", "nearer, but not shown to be in line", "not confirmed"
_WELL_INSIDE = 2 / 3  # of the range that is near the average, to leave room for luck


def out_of_line(deck: Deck, answers: Answers) -> dict[str, float]:
    """The wins that each adds at the first point, the furthest first."""
    worth = deck.worth(answers)
    edges, verdicts = worth.wins.value[0], worth.verdicts()
    places = [
        place
        for place, verdict in verdicts.items()
        if verdict in (TOO_STRONG, TOO_WEAK)
        or (verdict == NOT_TESTED and not worth.underrated and edges[place] < -WINS_THAT_MATTER)
    ]
    return {worth.names[p]: edges[p] for p in sorted(places, key=lambda p: -abs(edges[p]))}


def best_versions(deck: Deck, answers: Answers) -> dict[str, int]:
    """For each card, the first of its versions that is in line, or else the one that is nearest.

    A case lists them after all other designs, from the smallest change to the largest. They are
    judged by margin, since decks full of wild versions make each card count for fewer wins.
    """
    worth, usual, found = deck.worth(answers), deck.worth(answers.beside(QUESTION)), {}
    for case, values in enumerate(answers.values):
        name, names = values["edited"], [*worth.by_case[case]][-values["versions"] :]
        at = 0, usual.names.index(name)
        near = _WELL_INSIDE * WINS_THAT_MATTER * abs(usual.margin.value[at] / usual.wins.value[at])
        now, *gaps = (abs(worth.margin.value[case, worth.names.index(n)]) for n in (name, *names))
        if better := [place for place, gap in enumerate(gaps) if gap <= now / 2]:
            found[name] = min(better, key=lambda place: max(gaps[place], near))
    return found


class _Trial(NamedTuple):
    card: str
    was: str
    now: str
    before: Interval
    after: Interval
    result: str

    @property
    def action(self) -> str:
        return f"Try {self.card} as “{self.now}”. Today it is “{self.was}”."


def _trials(deck: Deck, answers: Answers) -> Iterator[_Trial]:
    if not answers.complete:
        return
    old, new = deck.worth(answers.beside(QUESTION)), deck.worth(answers)
    for name in new.chosen:
        before, after = (each.wins[0, each.names.index(name)].interval() for each in (old, new))
        was, now = (each.by_case[0][name].text for each in (old, new))
        is_nearer = max(abs(after.low), abs(after.high)) < min(abs(before.low), abs(before.high))
        is_in_line = abs(after.value) <= new.smallest[0, new.names.index(name)]
        result = NO_BETTER if not is_nearer else CONFIRMED if is_in_line else NEARER
        yield _Trial(name, was, now, before, after, result)


def changes_section(deck: Deck, answers: Answers) -> Section | None:
    if not (rows := [*_trials(deck, answers)]):
        return None
    findings = [
        Finding(
            f"A change to {row.card} brings it nearer {deck.worth(answers).usual}. On fresh deals "
            f"the wins that it adds went from {WIN_GAIN.number(row.before.value)} to "
            f"{WIN_GAIN.show(row.after.value)}: {row.result}.",
            interval=row.after,
            action=row.action,
        )
        for row in rows
        if row.result != NO_BETTER
    ]
    if failed := listed(row.card for row in rows if row.result == NO_BETTER):
        findings.append(Finding(f"The best change found for {failed} did not hold on fresh deals."))
    table = changes_table([Column(f"Wins added {w}", WIN_GAIN) for w in ("now", "then")], rows)
    method = (
        "For the few cards furthest out of line, each number on the card is moved up and down, "
        "and every version is priced. The smallest change that comes near the average is picked; "
        "a card that no such change helps is left out. Those changes are then made together, and "
        "the cards are priced again on fresh deals. The players go by what a changed card says, "
        "and are not trained anew until you make the change and run again. "
        f"{Forks(answers).account}"
    )
    summary = {
        "card_changes": table.records("card", "now", "try", "wins_now", "wins_then", "result")
    }
    return Section(CARDS_TITLE, findings, [], [table], method, summary=summary)
