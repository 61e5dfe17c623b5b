"""What loading the suggested challenge values does."""

from collections.abc import Iterator

from reports.analysis.answers import Answers, needs_every_case, rank_of
from reports.magic_city.figures import challenge_share, classes_of, completions_per_offer, offers_of
from reports.magic_city.questions.outcomes import ROUNDS_THAT_MATTER, SHARE_THAT_MATTERS
from reports.page import charts
from reports.page.parts import Chart, Column, Finding, Section, Table
from reports.page.words import ROUNDS, SHARE
from reports.statistics.estimates import Estimate, rate


@needs_every_case
def section(answers: Answers) -> Section:
    (classes, members), sums = classes_of(answers), offers_of(answers)
    by_class = rate(members @ sums["completed"], members @ sums["offers"])
    in_all = completions_per_offer.of(answers)
    before, after = (SHARE.number(each) for each in in_all.value)
    chart = charts.share_bars(
        f"With the suggested values {after} of offers are completed, beside {before}",
        classes,
        {"printed values": by_class[0], "suggested values": by_class[1]},
        "Completions per offer",
    )
    share = challenge_share.of(answers)
    columns = [Column("Printed values", SHARE), Column("Suggested values", SHARE)]
    cells = (classes, by_class[0], by_class[1])
    table = Table.of("Completions per offer", ["Class", *columns], cells)
    method = (
        f"The same deals, none of which helped to set the values, are played by {answers.who()} "
        "with the printed and with the suggested points. The players read the points in force. An "
        f"offer is a challenge that was turned up at some time in a game. {answers.account}"
    )
    keys = ("challenge_list", "completions_per_offer", "challenge_share")
    rows = Table.of("", keys, [answers.column(keys[0]), in_all, share]).records(*keys)
    findings = list(_findings(in_all, share, answers.games.length, chart))
    title = "Suggested challenge values"
    return Section(title, findings, [chart], [table], method, summary={answers.name: rows})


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
