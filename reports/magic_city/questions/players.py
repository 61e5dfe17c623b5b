"""Whether the headline findings are the game's, or only those of the players who gave them."""

from reports.analysis.answers import JOINT, Answers, needs_every_case
from reports.magic_city.questions.outcomes import ROUNDS_THAT_MATTER, outcome_table, outcomes_of
from reports.magic_city.questions.quests import (
    MISPRICING_THAT_MATTERS,
    ceiling_chart,
    ceiling_outcomes,
    printed_by_class,
)
from reports.magic_city.timer import no_purchase_mean
from reports.page.parts import Chart, Finding, Section
from reports.page.words import ROUNDS
from reports.statistics.estimates import Estimate, bonferroni, by_size, overall, stack

TITLE = "With other players"


@needs_every_case
def section(answers: Answers) -> Section:
    fields = [" and ".join(dict.fromkeys(answers.lineup(c))) for c in range(len(answers.values))]
    ceilings, account = ceiling_outcomes(answers.beside("challenges_by_player"), "field")
    printed, drawn = printed_by_class(answers.rules()), []
    findings: list[Finding] = []
    if ceilings:
        values = stack([each.estimate for each in ceilings])
        series = {field: values[place] for place, field in enumerate(fields)}
        if_none = "No style completes a class often enough for a ceiling"
        drawn.append(ceiling_chart("Who plays", if_none, series, printed))
        findings.append(_ceilings(values, drawn[0]))
    outcomes = [*outcomes_of(answers), *ceilings]
    table = outcome_table("Figures by who plays", {"Players": fields}, outcomes)
    method = (
        f"The headline figures are measured again with all {len(answers.lineup())} seats playing "
        "another style. A verdict that matters here means that who plays changes the figure. "
        "Search is left out of the ceilings: it is too slow, and it sees that the private "
        f"challenge pays nothing. {JOINT} {answers.account} {account}"
    )
    return Section(TITLE, [*findings, _timer(answers, fields)], drawn, [table], method)


def _ceilings(values: Estimate, chart: Chart) -> Finding:
    moves = [move for move in (values[1:] - values[0]).simultaneous() if move.known]
    return Finding(f"{chart.title}.", overall(moves, MISPRICING_THAT_MATTERS), 0, chart)


def _timer(answers: Answers, fields: list[str]) -> Finding:
    rounds, exact = answers.games.length.simultaneous(), no_purchase_mean(answers.rules())
    longest, *_, shortest = by_size(rounds)
    sooner = sum(each.high < exact for each in rounds)
    text = (
        f"For {sooner} of {len(fields)} fields the Election surely comes before the no-purchase "
        f"{exact:.3g} rounds: from {ROUNDS.show(rounds[shortest])} with {fields[shortest]} to "
        f"{ROUNDS.show(rounds[longest])} with {fields[longest]}."
    )
    moves = (answers.games.length[1:] - answers.games.length[0]).simultaneous()
    return Finding(text, overall(moves, ROUNDS_THAT_MATTER))


@needs_every_case
def search_section(searching: Answers) -> Section | None:
    if not (usual := searching.beside("other_players")).complete:
        return None
    findings = []
    for new, old in zip(outcomes_of(searching)[:3], outcomes_of(usual)[:3], strict=True):
        change = (new.estimate[0] - old.estimate[0]).interval(bonferroni(3))
        before, after = (each.unit.show(float(each.estimate.value[0])) for each in (old, new))
        text = (
            f"When everyone searches, {new.name} goes from {before} to {after}, a change of "
            f"{new.unit.change.show(change)}."
        )
        findings += [Finding(text, change.verdict(new.smallest), interval=change)] * change.known
    budget = searching.cases()[0].weights["search"]["budget"]
    method = f"Search plays out up to {budget:,} moves for a decision. {searching.account}"
    return Section(TITLE, findings, method=method)
