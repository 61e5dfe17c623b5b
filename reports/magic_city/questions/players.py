"""Whether the headline findings are the game's, or only those of the players who gave them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from reports.analysis.answers import JOINT, Answers, answers_to, needs_every_case
from reports.magic_city.questions.challenges import OVERPAID, UNDERPAID, judged
from reports.magic_city.questions.fair import (
    MISPRICING_THAT_MATTERS,
    fair_chart,
    fair_outcomes,
    printed_by_class,
)
from reports.magic_city.questions.outcomes import ROUNDS_THAT_MATTER, outcome_table, outcomes_of
from reports.magic_city.timer import no_purchase_mean
from reports.page.parts import Chart, Finding, Section
from reports.page.words import GAIN, ROUNDS, listed
from reports.statistics.estimates import Estimate, bonferroni, by_size, overall, stack

TITLE = "With other players"


@needs_every_case
def section(answers: Answers) -> Section:
    fields = [" and ".join(dict.fromkeys(answers.lineup(c))) for c in range(len(answers.values))]
    fair, account = fair_outcomes(answers_to(answers.run, "challenges_by_player"), "field")
    printed, drawn = printed_by_class(answers.rules()), []
    findings: list[Finding] = []
    if fair:
        values = stack([each.estimate for each in fair])
        series = {field: values[place] for place, field in enumerate(fields)}
        if_none = "No style completes a class often enough to price it"
        drawn.append(fair_chart("Who plays", if_none, series, printed))
        findings += _classes(fields, values, printed, drawn[0])
    outcomes = [*outcomes_of(answers), *fair]
    table = outcome_table("Figures by who plays", {"Players": fields}, outcomes)
    method = (
        f"The headline figures are measured again with all {len(answers.lineup())} seats playing "
        "another style. A verdict that matters here means that who plays changes the figure. "
        "Search is left out of the fair points: it is too slow, and it sees that the private "
        f"challenge pays nothing. {JOINT} {answers.account} {account}"
    )
    return Section(TITLE, [*findings, _timer(answers, fields)], drawn, [table], method)


def _classes(
    fields: list[str], values: Estimate, printed: dict[str, float], chart: Chart
) -> Iterator[Finding]:
    gaps = (np.array(list(printed.values())) - values).simultaneous()
    moves = (values[1:] - values[0]).simultaneous()
    for place, name in enumerate(printed):
        words = [judged(gap) for gap in gaps[place :: len(printed)]]
        own = [move for move in moves[place :: len(printed)] if move.known]
        text = f"For {name}, {_survival(words)}: {_by_word(fields, words)}."
        for most in by_size(own, abs)[:1]:
            text += f" The largest shift in fair points is {GAIN.show(own[most])}."
        yield Finding(text, overall(own, MISPRICING_THAT_MATTERS), 0, chart)


def _survival(words: list[str]) -> str:
    if words[0] not in (UNDERPAID, OVERPAID):
        return "there is no sure mispricing to confirm"
    if {UNDERPAID, OVERPAID} <= set(words):
        return "the finding depends on who plays"
    return "the finding holds" if len(set(words)) == 1 else "no style reverses the finding"


def _by_word(fields: list[str], words: list[str]) -> str:
    if len(set(words)) == 1:
        return f"{words[0]} with every style"
    grouped = defaultdict(list)
    for field, word in zip(fields, words, strict=True):
        grouped[word].append(field)
    return "; ".join(f"{word} with {listed(each)}" for word, each in grouped.items())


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
    if not (usual := answers_to(searching.run, "other_players")).complete:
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
