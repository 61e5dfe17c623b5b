"""The suggested challenge list, and its trial on fresh deals."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from experiments.magic_city.challenges import CHALLENGE_VALUES
from experiments.magic_city.demand import FairPrices, fair_prices
from experiments.magic_city.figures import (
    ROUNDS_THAT_MATTER,
    SHARE_THAT_MATTERS,
    challenge_share,
    class_words,
    classes_of,
    completions_per_offer,
    offers_of,
)
from reports.analysis.answers import Answers, answers_to, needs_every_case
from reports.page import charts
from reports.page.parts import Chart, Claim, Column, Finding, Section, Table
from reports.page.words import PERCENT, ROUNDS, SHARE, listed
from reports.statistics.estimates import Estimate, Interval, rate

SUGGESTED_FILE = "suggested-challenges.csv"
_MOST_OF_THE_POINTS = 0.6  # the notes make challenges one of two main ways to score
_NEAR_ENOUGH = 1 / 3  # of the wanted share, to either side


def suggested_points(prices: FairPrices) -> list[int]:
    """Fair prices in whole numbers, kept within bands so that no harder class ever pays less.

    A challenge that cannot be priced keeps its printed points, as far as the bands allow.
    """
    challenges, demand = prices.challenges, prices.demand
    points = np.where(np.isnan(challenges.found.value), challenges.printed, challenges.found.value)
    levels = np.maximum.accumulate(np.maximum(1, demand.by_class(points)))
    edges = [1, *(np.sqrt(low * high) for low, high in pairwise(levels)), np.inf]
    for members, (low, high) in zip(demand.members, pairwise(edges), strict=True):
        points[members] = points[members].clip(low, high)
    return [round(each) for each in points]


def suggested_list(answers: Answers) -> list[tuple[str, int]]:
    """A row for each of the list's own; none if nothing could be priced."""
    prices = fair_prices(answers)
    if not np.isfinite(prices.classes.found.value).any():
        return []
    points = dict(zip(prices.challenges.names, suggested_points(prices), strict=True))
    return [(row["letters"], points[row["letters"]]) for row in answers.rules()["challenges"]]


def advice(answers: Answers, prices: FairPrices) -> str:
    """The list, and what its trial showed that might put a designer off it."""
    if not (trial := answers.beside("suggested_challenges")).complete:
        return "Try the points in the table of what each challenge should pay."
    levels = prices.demand.by_class(np.array(suggested_points(prices)))
    easy, hard = (class_words(prices.demand.classes[end]) for end in (0, -1))
    text = f"Try the suggested list: about {levels[0]:.0f} points for {easy}"
    text += f", up to {levels[-1]:.0f} for {hard}." if easy != hard else "."
    before, after = trial.games.length.value
    if abs(after - before) >= 1:
        text += f" Games then last {after:.0f} rounds, not {before:.0f}."
    if (share := challenge_share.of(trial).value[1]) > _MOST_OF_THE_POINTS:
        text += (
            f" Challenges would give {PERCENT.number(share)} of all points. For a milder list, add "
            f"--set completion_share={prices.demand.share / 2:.2g}."
        )
    return text


@needs_every_case
def section(answers: Answers) -> Section:
    (classes, members), sums = classes_of(answers), offers_of(answers)
    by_class = rate(members @ sums["completed"], members @ sums["offers"])
    in_all, share = completions_per_offer.of(answers), challenge_share.of(answers)
    wanted = answers_to(answers.run, "challenge_values").values[0].get("completion_share")
    before, after = (PERCENT.number(each) for each in in_all.value)
    names, rows = [*map(class_words, classes)], answers.rules(1)["challenges"]
    chart = charts.share_bars(
        f"With the suggested list {after} of offers are completed, in place of {before}",
        names,
        {"printed points": by_class[0], "suggested list": by_class[1]},
        "Offers completed",
        band=wanted and (wanted * (1 - _NEAR_ENOUGH), wanted * (1 + _NEAR_ENOUGH)),
        note="The grey band is near the share that the list aims for." if wanted else "",
    )
    columns = [Column("Printed points", SHARE), Column("Suggested list", SHARE)]
    table = Table.of("Offers completed", ["Class", *columns], (names, by_class[0], by_class[1]))
    method = (
        "The suggested list has the fair prices in whole numbers, moved where needed so that a "
        "harder class never pays less. The same deals, none of which helped to set them, are "
        f"played by {answers.who()} with the printed and the suggested points. {answers.account}"
    )
    keys = ("challenge_list", "completions_per_offer", "challenge_share")
    summary = Table.of("", keys, [answers.column(keys[0]), in_all, share]).records(*keys)
    trial = Table.of("", keys, [classes, by_class[0], by_class[1]])
    findings = [_trial(classes, by_class[1].intervals(), wanted, chart)] if wanted else []
    return Section(
        CHALLENGE_VALUES,
        [*findings, *_side_effects(share, answers.games.length, chart)],
        [chart],
        [table],
        method,
        summary={
            "suggested_challenges": summary,
            "suggested_completions": trial.records("class", "printed", "suggested"),
        },
        files={SUGGESTED_FILE: "".join(_lines(rows))},
        commands=[_command(answers)],
    )


def _command(answers: Answers) -> tuple[str, str]:
    words = ["--set", f"challenges=./{SUGGESTED_FILE}"]
    if any(answers.run.rule("challenge_points")):  # They would override the list.
        words += ["--set", "challenge_points={}"]
    return answers.run.command("To try the suggested list", *words)


def _lines(rows: list[dict[str, Any]]) -> Iterator[str]:
    """The space before a reward keeps a spreadsheet from taking `+1 card` for a formula."""
    has_rewards = any(row.get("reward") for row in rows)
    yield "letters,points" + (",reward" if has_rewards else "") + "\n"
    for row in rows:
        reward = row.get("reward", "").replace('"', '""')
        yield f"{row['letters']},{row['points']}" + (f'," {reward}"' if has_rewards else "") + "\n"


def _trial(classes: list[str], done: list[Interval], wanted: float, chart: Chart) -> Finding:
    def judged(share: Interval) -> str:
        if abs(share.value - wanted) <= _NEAR_ENOUGH * wanted:
            return "near the aim"
        return "too often" if share.value > wanted else "too seldom" if share.known else ""

    claims = [
        Claim(f"{class_words(name)} completed", judged(share), share, SHARE)
        for name, share in zip(classes, done, strict=True)
    ]
    low, high = (PERCENT.number(end(each.value for each in done)) for end in (min, max))
    off = [
        f"{class_words(name)} {claim.answer}"
        for name, claim in zip(classes, claims, strict=True)
        if claim.answer.startswith("too")
    ]
    text = (
        f"The suggested list was tried on fresh deals. Each class was completed in {low} to {high} "
        "of its offers" + (f", which misses the aim: {listed(off)}." if off else ".")
    )
    return Finding(text, chart=chart, claims=claims)


def _side_effects(share: Estimate, rounds: Estimate, chart: Chart) -> Iterator[Finding]:
    for what, figure, unit, smallest in (
        ("the challenges' share of all points", share, SHARE, SHARE_THAT_MATTERS),
        ("the game's length in rounds", rounds, ROUNDS, ROUNDS_THAT_MATTER),
    ):
        change = (figure[1] - figure[0]).interval()
        before, after = (unit.number(each) for each in figure.value)
        if change.known:
            text = f"The suggested list takes {what} from {before} to {after}."
            claim = Claim(f"{what}, with that list", "", figure[1].interval(), unit)
            yield Finding(text, change.verdict(smallest), 0, chart, change, [claim])
