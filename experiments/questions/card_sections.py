"""The sections on what each card is worth, on pairs, and on the changes that mend a card."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from experiments.questions.card_worth import (
    NOT_SIMULATED,
    OUTCOMES,
    QUESTION,
    TOO_STRONG,
    TOO_WEAK,
    Deck,
    Worth,
    sides,
)
from reports.analysis.answers import JOINT, NOT_TESTED, Answers, rank_of
from reports.analysis.forks import WINS_THAT_MATTER, Forks
from reports.analysis.points import short_label
from reports.manifest import GAMES
from reports.page import charts
from reports.page.parts import Cell, Cells, Chart, Claim, Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, POINTS, WIN_GAIN, counted, listed
from reports.statistics.estimates import Estimate, Floats, Verdict, by_size, mean, overall
from reports.statistics.tally import Measures, Rows, tally
from simulator.forks.interventions import OWN_TAGS, RIVAL_TAGS, SWAPS

if TYPE_CHECKING:
    import pandas as pd


# The section on what each card is worth.


TITLE = "Cards"
_CHARTED_AT_EACH_END = 10
_MOST_POINTS_SHOWN = 8


def values_section(deck: Deck, answers: Answers) -> Section | None:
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
            action = f"{cure} {names[places[0]]} first." + (
                f" It says “{wording}”." if wording else ""
            )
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
    note = f"The {_CHARTED_AT_EACH_END} at each end. " if len(shown) < len(order) else ""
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
    note = "summary.json has every setting." if len(worth.by_case) > len(cases) else ""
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


# Pairs of cards that are stronger together: picked from the swaps, then tried on fresh deals.


PAIRS_TRIED = 6
_COLUMNS = [*OWN_TAGS, *RIVAL_TAGS, *OUTCOMES]
_SHARE_THAT_MATTERS = 0.1  # of a usual margin


def likeliest_pairs(deck: Deck, answers: Answers) -> list[tuple[str, str]]:
    """Those whose games at the first point went furthest beyond the sum of their cards' worths."""
    worth = deck.worth(answers)
    size, alone = len(worth.names), np.nan_to_num(worth.margin.value[0])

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
    columns: Columns = [
        "Card",
        "With",
        Column("Points beyond the two", GAIN),
        Column("Wins", WIN_GAIN),
    ]
    table = Table.of(
        "Pairs", [*columns, "Stronger together"], [ones, others, margin, wins, is_strong]
    )
    said = ["yes" if each else "not shown" for each in is_strong]
    shown = Table.of("Pairs", table.columns, [ones, others, margin, wins, said])
    method = (
        "The pairs that did best when they were swapped in together are picked, and each is tried "
        "on fresh deals: both cards, each alone, and neither. A pair is stronger together if it "
        f"surely adds a tenth of a usual margin ({POINTS.show(smallest)}) beyond its cards' own "
        f"worths. Among so many pairs, a mild one can be missed. {JOINT} {Forks(answers).account}"
    )
    summary = {"card_pairs": table.records("card", "with", "points", "wins", "stronger_together")}
    return Section(
        TITLE, findings or [Finding(none)], [], [shown.in_order(order)], method, summary=summary
    )


# The smallest change to one number that brings a card into line, and its trial on fresh deals.


CONFIRMED, NEARER, NO_BETTER = "confirmed", "nearer, but not shown to be in line", "not confirmed"
_WELL_INSIDE = 2 / 3  # of the range that is near the average, to leave room for luck


def out_of_line(deck: Deck, answers: Answers) -> list[str]:
    """At the first point, the furthest first."""
    worth = deck.worth(answers)
    edges, verdicts = worth.wins.value[0], worth.verdicts()
    places = [
        place
        for place, verdict in verdicts.items()
        if verdict in (TOO_STRONG, TOO_WEAK)
        or (verdict == NOT_TESTED and edges[place] < -WINS_THAT_MATTER)
    ]
    return [worth.names[place] for place in sorted(places, key=lambda place: -abs(edges[place]))]


def best_versions(deck: Deck, answers: Answers) -> dict[str, int]:
    """For each card, the first of its versions that is in line, or else the one that is nearest.

    A case lists them after all other designs, from the smallest change to the largest. They are
    judged by margin, since decks full of wild versions make each card count for fewer wins.
    """
    worth, usual, found = deck.worth(answers), deck.worth(answers.beside(QUESTION)), {}
    for case, values in enumerate(answers.values):
        name, names = values["edited"], [*worth.by_case[case]][-values["versions"] :]
        margin, wins = (
            abs(each.value[0, usual.names.index(name)]) for each in (usual.margin, usual.wins)
        )
        near = _WELL_INSIDE * margin * WINS_THAT_MATTER / wins
        now, *gaps = (abs(worth.margin.value[case, worth.names.index(n)]) for n in (name, *names))
        if better := [place for place, gap in enumerate(gaps) if gap <= now / 2]:
            found[name] = min(better, key=lambda place: max(gaps[place], near))
    return found


def changes_section(deck: Deck, answers: Answers) -> Section | None:
    if not answers.complete:
        return None
    old, new = deck.worth(answers.beside(QUESTION)), deck.worth(answers)
    befores = old.wins[0, [old.names.index(name) for name in new.chosen]].intervals()
    afters = new.wins[0, [new.names.index(name) for name in new.chosen]].intervals()
    rows: list[list[Cell]] = []
    findings: list[Finding] = []
    for name, before, after in zip(new.chosen, befores, afters, strict=True):
        was, now = (worth.by_case[0][name].text for worth in (old, new))
        is_nearer = max(abs(after.low), abs(after.high)) < abs(before.value)
        is_in_line = abs(after.value) <= WINS_THAT_MATTER
        result = NO_BETTER if not is_nearer else CONFIRMED if is_in_line else NEARER
        rows.append([name, was, now, before, after, result])
        text = (
            f"A change to {name} brings it nearer the average. On fresh deals the wins that it "
            f"adds went from {WIN_GAIN.number(before.value)} to {WIN_GAIN.show(after.value)}: "
            f"{result}."
        )
        action = f"Try {name} as “{now}”. Today it is “{was}”."
        if result != NO_BETTER:
            findings.append(Finding(text, "", 58 * (not findings), interval=after, action=action))
    if failed := [row[0] for row in rows if row[-1] == NO_BETTER]:
        findings.append(
            Finding(f"The best change found for {listed(failed)} did not hold on fresh deals.")
        )
    columns: Columns = [
        "Card",
        "Now",
        "Try",
        *(Column(f"Wins added {w}", WIN_GAIN) for w in ("now", "then")),
    ]
    table = Table("Suggested changes", [*columns, "On fresh deals"], rows)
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
    return Section(TITLE, findings, [], [table], method, summary=summary)
