"""A draft of 8 beside one of 10.

`draft_size` has plain games, with the columns `players`, `draft_size` and `equal` (`deck size` or
`cards left`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from experiments.cases import Case
from experiments.magic_city.figures import MainFigure, outcome_table, outcomes_of
from experiments.questions.question import Context, Question
from reports.analysis.answers import ANSWERS, JOINT, Answers, needs_every_case
from reports.page import charts
from reports.page.parts import Chart, Claim, Finding, Section
from reports.page.words import ROUNDS, with_players
from reports.statistics.estimates import Verdict, by_size, overall, stack

TITLE = "Draft of 8 or 10"
_KEPT_EQUAL = {"deck size": "the same market deck", "cards left": "as many cards left after set-up"}


@needs_every_case
def section(answers: Answers) -> Section | None:
    counts = [n for n in answers.distinct("players") if len(answers.where(players=n)) == 3]
    if not counts:
        return None
    usual, *others = (
        [answers.where(players=n, equal=equal)[0] for n in counts]
        for equal in ("both", *_KEPT_EQUAL)
    )
    outcomes = outcomes_of(answers)
    changes = {
        equal: [each.changed(cases, usual) for each in outcomes]
        for equal, cases in zip(_KEPT_EQUAL, others, strict=True)
    }
    chart = _chart(changes, counts)
    method = (
        "A draft of 8 leaves more cards in the market deck, which lengthens the timer. So it is "
        "set against a draft of 10 twice, on the same deals: with the same market deck, and with "
        f"a deck cut so that as many cards are left after set-up. {JOINT} {answers.account}"
    )
    findings = [f for equal, each in changes.items() for f in _findings(equal, each, counts, chart)]
    findings[0] = _with_advice(findings, answers.run.rules()["draft_size"])
    first = {"Players": answers.column("players"), "Draft": answers.column("draft_size")}
    first["Market deck"] = answers.rule("market_deck_size")
    table = outcome_table("Games by draft size", first, outcomes)
    return Section(TITLE, findings, [chart], [table], method)


def _with_advice(findings: Sequence[Finding], today: int) -> Finding:
    """The later half of the findings are for a deck that is cut to match."""
    lead, matched = findings[0], findings[len(findings) // 2 :]
    action = "With 8, take 2 cards for each player out of the market deck, to keep the length."
    if today == min(DRAFTS):
        action = "With 10, add 2 cards for each player to the market deck, to keep the length."
    elif today != max(DRAFTS):
        action = "To keep the length, add to the market deck as many cards as the draft takes more."
    if any(each.verdict == Verdict.MATTERS for each in matched[1:]):
        action += " Then see below what still differs."
    else:
        action = f"Pick the one that feels better. {action}"
    return replace(lead, text=f"{lead.text} Today's draft is {today}.", action=action)


def _chart(changes: dict[str, list[MainFigure]], counts: list[int]) -> Chart:
    rounds = {f"with {_KEPT_EQUAL[equal]}": each[0].estimate for equal, each in changes.items()}
    added, left = (ROUNDS.change.number(each.value[0]) for each in rounds.values())
    return charts.changes(
        f"A draft of 8 moves a {counts[0]}-player game by {added} rounds, or by {left} with the "
        "deck cut to match",
        [f"{count} players" for count in counts],
        rounds,
        "Change in rounds, from a draft of 10",
    )


def _findings(
    equal: str, changes: list[MainFigure], counts: list[int], chart: Chart
) -> Iterator[Finding]:
    length, *others = changes
    rounds = length.estimate.simultaneous()
    lead, verdict = f"With {_KEPT_EQUAL[equal]}, a draft of 8", overall(rounds, length.smallest)
    first, *rest = (each.value for each in rounds)
    moved = [ROUNDS.change.show(first), *map(ROUNDS.change.number, rest)]
    does = {"matters": "changes", "negligible": "hardly changes"}.get(verdict, "may change")
    text = (
        f"{lead} in place of 10 {does} the game's length. It moves by "
        f"{with_players(moved, counts)}."
    )
    claims = [
        Claim(
            f"a draft of 8 with {count} players and {_KEPT_EQUAL[equal]}",
            ANSWERS[each.verdict(length.smallest)],
            each,
            ROUNDS.change,
        )
        for count, each in zip(counts, rounds, strict=True)
    ]
    yield Finding(text, verdict, 20 * (equal == "deck size"), chart, rounds[0], claims)
    sizes = stack([each.sized for each in others]).simultaneous()
    for largest in by_size(sizes, abs)[:1]:
        count, place = divmod(largest, len(others))
        change = sizes[largest].scaled(others[place].smallest)
        text = (
            f"{lead} does most, length aside, to {others[place].name}: "
            f"{others[place].unit.show(change)} with {counts[count]} players."
        )
        yield Finding(text, overall([each for each in sizes if each.known], 1), interval=change)


DRAFTS = (8, 10)


def draft_cases(context: Context) -> Iterator[Case]:
    """A smaller draft leaves more cards in the deck, so it is also tried without them."""
    small, large = DRAFTS
    for base, settings in context.by_player_count():
        players, deck = settings.players, settings.deck_size
        spare = players * (large - small)
        for cards, size, equal in (
            (large, deck, "both"),
            (small, deck, "deck size"),
            (small, deck - spare, "cards left"),
        ):
            case = base.with_rules(draft_size=cards, market_deck_size=size)
            yield case.labelled(players=players, draft_size=cards, equal=equal)


DRAFT_SIZE = Question(
    "draft_size",
    "A draft of 8 beside one of 10, at equal deck size and at equal cards left.",
    draft_cases,
    games=8_000,
    details=("points",),
    adapted=True,
    sections=[section],
)
