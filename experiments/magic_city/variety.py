"""How much games differ with the cards that set-up leaves out.

`variety` has the column `subset`: 100 subsets that depend only on the card list and the deck size,
whose `card_copies` are in the manifest. Its interval is taken over the subsets.
"""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from experiments.cases import Case
from experiments.magic_city.figures import MainFigure, outcome_table, outcomes_of
from experiments.questions.question import Context, Question
from reports.analysis.answers import ANSWERS, JOINT, Answers, needs_every_case
from reports.analysis.figures import mean_score
from reports.page import charts
from reports.page.parts import Chart, Claim, Finding, Section
from reports.page.words import ROUNDS
from reports.statistics.estimates import LEVEL, Estimate, Interval, Verdict, bonferroni, student

TITLE = "Variety"
_NORMAL_SCATTER = 2**0.5  # of squares; a sample tends to show less than there is


def true_spread(by_subset: Estimate, level: float = LEVEL) -> Interval:
    """The standard deviation between subsets, less what the luck of a few games adds to it.

    The subsets are a sample, so the interval is taken over them.
    """
    offsets = by_subset - by_subset.average()
    known = np.isfinite(offsets.error)
    squares, luck = offsets.value[known] ** 2, offsets.error[known] ** 2
    if (subsets := len(squares)) < 3:
        return Interval(np.nan)
    scatter = squares.std(ddof=1) / squares.mean() if squares.any() else 0
    error = max(scatter, _NORMAL_SCATTER) / np.sqrt(subsets - 1)  # of the mean square's logarithm
    reach = student(subsets - 1, level) * error
    variances = (
        (squares.mean() * np.exp([0, -reach, reach]) - luck.mean()) * subsets / (subsets - 1)
    )
    value, low, high = np.sqrt(np.maximum(0, variances)).tolist()
    return Interval(value, low, high, subsets)


@needs_every_case
def section(answers: Answers) -> Section:
    outcomes = outcomes_of(answers)
    spreads = [true_spread(each.estimate, bonferroni(len(outcomes))) for each in outcomes]
    chart = _chart(answers)
    findings = [
        _finding(each, spread, chart)
        for each, spread in zip(outcomes, spreads, strict=True)
        if spread.known
    ]
    method = (
        f"Each of {len(answers.values)} subsets is one market deck's worth of cards, drawn from "
        f"the box as set-up draws them, and is played many times by {answers.who()}. The spread is "
        "the standard deviation between subsets, with the luck of the sample taken out: about two "
        "subsets in three lie within it of the average. manifest.json lists each subset's cards. "
        f"{JOINT} {answers.account}"
    )
    table = outcome_table("Games by card subset", {"Subset": answers.column("subset")}, outcomes)
    return Section(TITLE, _with_advice(findings), [chart], [table], method)


def _finding(outcome: MainFigure, spread: Interval, chart: Chart) -> Finding:
    size = replace(outcome.unit.change, signed=False).show(spread)
    text = f"The cards that set-up leaves out shift {outcome.name} by about {size}."
    verdict, unit = spread.verdict(outcome.smallest), replace(outcome.unit.change, signed=False)
    claim = Claim(f"the spread in {outcome.name}", ANSWERS[verdict], spread, unit)
    return Finding(text, verdict, 0, chart, spread, [claim])


def _with_advice(findings: list[Finding]) -> list[Finding]:
    """The one that shows the most variety goes first."""
    verdicts = [each.verdict for each in findings]
    if Verdict.MATTERS in verdicts:
        findings.insert(0, findings.pop(verdicts.index(Verdict.MATTERS)))
        findings[0] = replace(findings[0], action="Leave it: the cards do change the game.")
    elif set(verdicts) == {Verdict.NEGLIGIBLE}:
        action = (
            "For more variety, try a few cards that change the rules, or a smaller market deck."
        )
        findings[0] = replace(findings[0], action=action)
    return findings


def _chart(answers: Answers) -> Chart:
    rounds = answers.games.length.value
    low, high = (ROUNDS.number(end(rounds)) for end in (min, max))
    title = f"The subsets' games last from {low} to {high} rounds on average"
    scores = mean_score.of(answers)
    note = "A dot for each subset; some of the scatter is the luck of the sample."
    return charts.lines(title, rounds, scores, "Mean rounds", "Mean score", joined=False, note=note)


SUBSETS = 100


def subset_cases(context: Context) -> Iterator[Case]:
    """Each case has just one market deck's worth of cards, drawn as set-up draws them."""
    settings = context.settings
    box = [card.name for card in settings.designs for _ in range(card.copies)]
    for subset in range(SUBSETS):
        kept = Counter(random.Random(subset).sample(box, settings.deck_size))
        copies = {card.name: kept[card.name] for card in settings.cards}
        yield context.base.with_rules(card_copies=copies).labelled(subset=subset)


VARIETY = Question(
    "variety",
    "How much games differ with the cards that set-up leaves out.",
    subset_cases,
    games=500,
    details=("points",),
    adapted=True,
    practice=lambda context: [context.base],
    sections=[section],
)
