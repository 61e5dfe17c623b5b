"""Whether the headline findings are the game's, or only those of the players who gave them."""

from reports.analysis.answers import JOINT, Answers, needs_every_case
from reports.magic_city.questions.outcomes import ROUNDS_THAT_MATTER, outcome_table, outcomes_of
from reports.magic_city.timer import no_purchase_mean
from reports.page.parts import Finding, Section
from reports.page.words import ROUNDS
from reports.statistics.estimates import bonferroni, by_size, overall

TITLE = "With other players"


@needs_every_case
def section(answers: Answers) -> Section:
    fields = [" and ".join(dict.fromkeys(answers.lineup(c))) for c in range(len(answers.values))]
    outcomes = outcomes_of(answers)
    table = outcome_table("Figures by who plays", {"Players": fields}, outcomes)
    method = (
        f"The headline figures are measured again with all {len(answers.lineup())} seats playing "
        "another style. A verdict that matters here means that who plays changes the figure. "
        f"{JOINT} {answers.account}"
    )
    return Section(TITLE, [_timer(answers, fields)], [], [table], method)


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
