"""Pairs of cards that are stronger together: picked from the swaps, then tried on fresh deals."""

from itertools import combinations, islice
from typing import TYPE_CHECKING

import numpy as np

from reports.analysis.answers import JOINT, Answers
from reports.analysis.forks import Forks
from reports.cards.values import TITLE
from reports.cards.worth import OUTCOMES, Deck, sides
from reports.manifest import GAMES
from reports.page.parts import Column, Columns, Finding, Section, Table
from reports.page.words import GAIN, POINTS, WIN_GAIN, counted
from reports.statistics.estimates import Estimate, Floats, Verdict, by_size, mean
from reports.statistics.tally import Measures, Rows, tally
from simulator.forks.interventions import OWN_TAGS, RIVAL_TAGS

if TYPE_CHECKING:
    import pandas as pd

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


def section(answers: Answers) -> Section | None:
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
