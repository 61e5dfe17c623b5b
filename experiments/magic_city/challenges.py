"""Challenges, as watched in ordinary games."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from experiments.magic_city import figures
from reports.analysis.games import games_of
from reports.analysis.points import (
    at_point,
    each_point,
    players_named,
    point_table,
    record_table,
    shown_labels,
    value_range,
    which_is_which,
)
from reports.data import RunData
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import POINTS, ROUNDS, SHARE, listed
from reports.statistics.estimates import Estimate, Floats, mean, rate
from simulator.magic_city.state import LETTERS, TYPE_NAMES

CHALLENGE_VALUES = "Challenge values"
_COLUMNS = {
    "printed": Column("Printed points", POINTS),
    "offers": Column("Offers"),
    "completions_per_offer": Column("Completions per offer", SHARE),
    "rounds_on_offer": Column("Rounds on offer", ROUNDS),
    "decks_with_letters": Column("Decks with the letters", SHARE),
}
_TYPES = listed(f"{a} is {name}" for a, name in zip(LETTERS, TYPE_NAMES, strict=True))
LETTER_KEY = f"The letters are card types: {_TYPES}."
_METHOD = (
    "An offer is a challenge that was turned up in a game, however late, and not swapped away "
    "before the last round. A deck has the letters if its owner holds all the cards needed by "
    "the end. A round is clogged when every open challenge "
    "needs four letters or more. Classes go by length, and a pure challenge has one kind of letter."
    "\n\nPlayers chase the challenges that pay, so these figures cannot say what one is worth. The "
    "question challenge_values does, by experiment. "
)


def challenge_section(run: RunData) -> Section:
    letters, sums = figures.letters_of(run), figures.offers_of(run)
    if not sums["offers"].any():
        return Section(CHALLENGE_VALUES, [Finding("No challenge was turned up.")], watched=True)
    classes, members = figures.classes_of(run)
    by_class, singly = _estimates(run, members), _estimates(run, np.eye(len(letters)))
    class_rows = _rows(run, "class", classes, by_class)
    rows = _rows(run, "letters", letters, singly)
    drawn = [_class_chart(run, classes, by_class), _letters_chart(run, singly)]
    overall = [figures.completions_per_offer, figures.challenges_completed]
    overall += [figures.challenge_share, figures.clog_rate]
    findings = _findings(run, class_rows, drawn[0])
    tables = [
        point_table(run, "Challenges in all", overall),
        _table(run, "Challenges by class", "class", class_rows),
        _table(run, "Every challenge, as observed", "letters", rows),
    ]
    method = _METHOD + players_named(run)
    summary = {"challenge_classes_watched": class_rows, "challenges_watched": rows}
    return Section(CHALLENGE_VALUES, findings, drawn, tables, method, watched=True, summary=summary)


def _estimates(run: RunData, members: Floats) -> dict[str, Estimate]:
    """By shown point and group; `members` says which challenges each group pools."""
    names = ("offers", "completed", "points", "rounds_open", "decks_with_letters")
    sums = figures.offers_of(run)
    offers, completed, points, rounds, decks = (members @ sums[name] for name in names)
    players = games_of(run).players[run.shown_points, None, None]
    return {
        "printed": mean(points, offers),
        "completions_per_offer": rate(completed, offers),
        "rounds_on_offer": mean(rounds, offers),
        "decks_with_letters": rate(decks, offers * players),
    }


def _rows(
    run: RunData, key: str, names: Sequence[str], estimates: dict[str, Estimate]
) -> list[dict[str, Any]]:
    places = [(point, name) for point in run.shown_points for name in names]
    rows = []
    columns = zip(*(each.intervals() for each in estimates.values()), strict=True)
    for (point, name), intervals in zip(places, columns, strict=True):
        printed = intervals[0]
        if printed.known:
            row = {"point": point, key: name} | dict(zip(estimates, intervals, strict=True))
            whole = printed.value.is_integer()
            points = int(printed.value) if whole else printed.value
            rows.append(row | {"printed": points, "offers": printed.count})
    return rows


def _table(run: RunData, title: str, key: str, rows: list[dict[str, Any]]) -> Table:
    named = rows if key == "letters" else [r | {key: figures.class_words(r[key])} for r in rows]
    table = record_table(run, title, {key: Column(key.capitalize()), **_COLUMNS}, named)
    return replace(table, note=LETTER_KEY if key == "letters" else "")


def _findings(run: RunData, class_rows: list[dict[str, Any]], chart: Chart) -> list[Finding]:
    by_class: dict[str, list[float]] = {}
    for row in class_rows:
        by_class.setdefault(row["class"], []).append(row["completions_per_offer"].value)
    order = sorted(by_class, key=lambda name: -np.mean(by_class[name]))
    share, clogged = figures.challenge_share.of(run), figures.clog_rate.of(run)
    text = "Nobody scores."
    if np.isfinite(share.value).any():
        text = f"Challenges give {value_range(run, share, SHARE)} of all points."
        text += which_is_which(run, share, SHARE)
    for name in dict.fromkeys([order[0], order[-1]]):
        ends = dict.fromkeys(SHARE.number(end(by_class[name])) for end in (min, max))
        text += f" Players complete {figures.class_words(name)} in {' to '.join(ends)} of offers."
    asked = "challenge_values" in run.manifest.series
    action = "" if asked else "To find what each should pay, ask challenge_values."
    command = action and run.command("--ask", "challenge_values")
    interval = share[class_rows[0]["point"]].interval()
    return [
        Finding(text, rank=70, chart=chart, interval=interval, action=action, command=command),
        Finding(
            "Rounds in which the row is clogged (every open challenge needs four letters or more): "
            f"{each_point(run, clogged, SHARE)}."
        ),
    ]


def _class_chart(run: RunData, classes: Sequence[str], estimates: dict[str, Estimate]) -> Chart:
    completions = estimates["completions_per_offer"]
    known = np.flatnonzero(np.isfinite(completions.value).any(axis=0)).tolist()
    return charts.share_bars(
        "How often each class is completed",
        [figures.class_words(classes[place]) for place in known],
        {label: completions[at, known] for at, label in enumerate(shown_labels(run).values())},
        "Completions per offer",
    )


def _letters_chart(run: RunData, estimates: dict[str, Estimate]) -> Chart:
    labels = shown_labels(run)
    place = int(np.isfinite(estimates["printed"].value).any(axis=1).argmax())
    point = list(labels)[place]
    completions, decks = estimates["completions_per_offer"][place], estimates["decks_with_letters"]
    offered = np.isfinite(completions.value)
    lengths = np.array([len(each) for each in figures.letters_of(run)])
    rare = int((completions.value < 0.05).sum())
    return charts.lines(
        f"{rare} of {offered.sum()} challenges were completed in under 5% of their offers"
        + at_point(run, point),
        100 * decks.value[place],
        {f"{n} letters": completions.where(lengths == n) for n in np.unique(lengths[offered])},
        "Decks with the letters, in %",
        "Completions per offer",
        SHARE,
        joined=False,
        note="A dot for each challenge. The table of every challenge names them.",
    )
