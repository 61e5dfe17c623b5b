"""What loading the suggested challenge values does."""

from collections.abc import Iterator

import numpy as np

from reports.data import RunData
from reports.magic_city.figures import letters_of, offers_of
from reports.magic_city.questions.answers import (
    ROUNDS_THAT_MATTER,
    SHARE_THAT_MATTERS,
    Plain,
    answering,
    rank_of,
)
from reports.magic_city.questions.fair import in_order
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import ROUNDS, SHARE
from reports.statistics.estimates import Estimate, rate
from simulator.magic_city.components import challenge_class

QUESTION = "suggested_challenges"


@answering(QUESTION)
def section(run: RunData) -> Section:
    answers = Plain(run, QUESTION)
    classes, by_class, in_all = completions_per_offer(answers)
    before, after = (SHARE.number(each) for each in in_all.value)
    chart = charts.dots(
        f"With the suggested values {after} of offers are completed, beside {before}",
        classes,
        {"printed values": by_class[0], "suggested values": by_class[1]},
        "Completions per offer",
        SHARE,
        bars=True,
    )
    share = answers.challenge_share
    columns = [Column("Printed values", SHARE), Column("Suggested values", SHARE)]
    rows = list(zip(classes, by_class[0].intervals(), by_class[1].intervals(), strict=True))
    method = (
        f"The same deals, none of which helped to set the values, are played by {answers.who()} "
        "with the printed and with the suggested points. The players read the points in force. An "
        f"offer is a challenge that was turned up at some time in a game. {answers.account}"
    )
    summary = [
        {"challenge_list": name, "completions_per_offer": done, "challenge_share": of_points}
        for name, done, of_points in zip(
            answers.distinct("challenge_list"), in_all.intervals(), share.intervals(), strict=True
        )
    ]
    return Section(
        "Suggested challenge values",
        list(_findings(in_all, share, answers.rounds, chart)),
        [chart],
        [Table("Completions per offer", ["Class", *columns], rows)],
        method,
        summary={QUESTION: summary},
    )


def completions_per_offer(answers: Plain) -> tuple[list[str], Estimate, Estimate]:
    """The classes, the rate by case and class, and the rate by case."""
    of_each = [challenge_class(letters) for letters in letters_of(answers.as_run)]
    classes, n = in_order(of_each), offers_of(answers.as_run)
    members = np.array(classes)[:, None] == np.array(of_each)
    by_class = rate(members @ n["completed"], members @ n["offers"])
    return classes, by_class, rate(n["all_completed"], n["all_offers"])


def _findings(done: Estimate, share: Estimate, rounds: Estimate, chart: Chart) -> Iterator[Finding]:
    for what, figure, unit, smallest, rank in (
        ("completions per offer", done, SHARE, SHARE_THAT_MATTERS, 0),
        ("the challenges' share of the points", share, SHARE, SHARE_THAT_MATTERS, 60),
        ("the game's length in rounds", rounds, ROUNDS, ROUNDS_THAT_MATTER, 0),
    ):
        change = (figure[1] - figure[0]).interval()
        before, after = (unit.number(each) for each in figure.value)
        if change.known:
            text = (
                f"Loading the suggested values takes {what} from {before} to {after}, a change of "
                f"{unit.change.show(change)}."
            )
            verdict = change.verdict(smallest)
            yield Finding(text, verdict, rank * bool(rank_of(verdict)), chart, change)
