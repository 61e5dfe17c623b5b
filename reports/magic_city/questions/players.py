"""Whether the headline findings are the game's, or only those of the players who gave them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from reports.data import RunData
from reports.magic_city.questions.answers import (
    JOINT,
    ROUNDS_THAT_MATTER,
    Plain,
    answering,
    by_size,
    overall,
)
from reports.magic_city.questions.challenges import OVERPAID, UNDERPAID, judged
from reports.magic_city.questions.fair import MISPRICING_THAT_MATTERS, printed_by_class
from reports.magic_city.questions.outcomes import Outcome, outcomes_of
from reports.magic_city.questions.readings import account_of, fair_outcomes
from reports.magic_city.questions.timer import no_purchase_mean
from reports.page import charts
from reports.page.parts import Chart, Finding, Section, Table
from reports.page.words import POINTS, ROUNDS, listed
from reports.questions.arms import simultaneous
from reports.statistics.estimates import Interval, bonferroni, stack

TITLE = "With other players"


@answering("other_players")
def section(run: RunData) -> Section:
    answers = Plain(run, "other_players")
    fields = [" and ".join(dict.fromkeys(answers.lineup(c))) for c in range(len(answers.values))]
    fair = fair_outcomes(run, "challenges_by_player", "field")
    printed = printed_by_class(answers.rules())
    drawn = [_chart(fields, fair, printed)] if fair else []
    findings = [finding for chart in drawn for finding in _classes(fields, fair, printed, chart)]
    outcomes = [*outcomes_of(answers), *fair]
    rows = list(zip(fields, *(each.estimate.intervals() for each in outcomes), strict=True))
    method = (
        f"The headline figures are measured again with all {len(answers.lineup())} seats playing "
        "another style. A verdict that matters here means that who plays changes the figure. "
        "Search is left out of the fair points: it is too slow, and it sees that the private "
        f"challenge pays nothing. {JOINT} {answers.account} "
        + account_of(run, "challenges_by_player")
    )
    return Section(
        TITLE,
        [*findings, _timer(answers, fields)],
        drawn,
        [Table("Figures by who plays", ["Players", *(each.column for each in outcomes)], rows)],
        method,
    )


def _chart(fields: list[str], fair: list[Outcome], printed: dict[str, float]) -> Chart:
    values = np.array([each.estimate.value for each in fair])
    widest = np.fmax.reduce(np.fmax.reduce(values, axis=1) - np.fmin.reduce(values, axis=1))
    by_field = stack([each.estimate for each in fair])
    return charts.dots(
        f"Who plays moves a class's fair points by up to {POINTS.number(widest)}"
        if np.isfinite(widest)
        else "No style completes a class often enough to price it",
        list(printed),
        {field: by_field[place] for place, field in enumerate(fields)},
        "Fair points",
        marks={"printed": list(printed.values())},
        note="A dot is missing where under half of the attempts succeed.",
    )


def _classes(
    fields: list[str], fair: list[Outcome], printed: dict[str, float], chart: Chart
) -> Iterator[Finding]:
    values = stack([each.estimate for each in fair])
    gaps = simultaneous(np.array(list(printed.values())) - values)
    moves = simultaneous(values[1:] - values[0])
    for place, name in enumerate(printed):
        words = [judged(gap) for gap in gaps[place :: len(printed)]]
        own = [move for move in moves[place :: len(printed)] if move.known]
        text = f"For {name}, {_survival(words)}: {_by_word(fields, words)}."
        yield Finding(text + _furthest(own), overall(own, MISPRICING_THAT_MATTERS), 0, chart)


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


def _furthest(moves: list[Interval]) -> str:
    furthest = (moves[place] for place in by_size(moves, abs)[:1])
    return "".join(
        f" The largest shift in fair points is {POINTS.change.show(m)}." for m in furthest
    )


def _timer(answers: Plain, fields: list[str]) -> Finding:
    rounds, exact = simultaneous(answers.rounds), no_purchase_mean(answers.rules())
    longest, *_, shortest = by_size(rounds)
    sooner = sum(each.high < exact for each in rounds)
    text = (
        f"For {sooner} of {len(fields)} fields the Election surely comes before the no-purchase "
        f"{exact:.3g} rounds: from {ROUNDS.show(rounds[shortest])} with {fields[shortest]} to "
        f"{ROUNDS.show(rounds[longest])} with {fields[longest]}."
    )
    moves = simultaneous(answers.rounds[1:] - answers.rounds[0])
    return Finding(text, overall(moves, ROUNDS_THAT_MATTER))


@answering("stronger_players", "other_players")
def search_section(run: RunData) -> Section:
    searching, usual = Plain(run, "stronger_players"), Plain(run, "other_players")
    findings = []
    for new, old in zip(outcomes_of(searching)[:3], outcomes_of(usual)[:3], strict=True):
        change = (new.estimate[0] - old.estimate[0]).interval(bonferroni(3))
        before, after = (each.unit.show(float(each.estimate.value[0])) for each in (old, new))
        text = (
            f"When everyone searches, {new.name} goes from {before} to {after}, a change of "
            f"{new.unit.change.show(change)}."
        )
        findings += [Finding(text, change.verdict(new.smallest), interval=change)] * change.known
    budget = run.cases("stronger_players")[0].weights["search"]["budget"]
    method = f"Search plays out up to {budget:,} moves for a decision. {searching.account}"
    return Section(TITLE, findings, method=method)
