"""The smallest change to one number that brings a card into line, and its trial on fresh deals."""

from reports.analysis.answers import NOT_TESTED, Answers
from reports.analysis.forks import Forks
from reports.cards.figures import QUESTION
from reports.cards.values import TITLE
from reports.cards.worth import TOO_STRONG, TOO_WEAK, WINS_THAT_MATTER, Deck
from reports.page.parts import Cell, Column, Columns, Finding, Section, Table
from reports.page.words import WIN_GAIN, listed

CONFIRMED, NEARER, NO_BETTER = "confirmed", "nearer, but not shown to be in line", "not confirmed"
_WELL_INSIDE = 2 / 3  # of the range that is near the average, to leave room for luck


def out_of_line(deck: Deck, answers: Answers) -> list[str]:
    """At the first point, the furthest first."""
    worth = deck.worth(answers)
    edges, verdicts = worth.wins.value[0], worth.verdicts()
    places = [
        place
        for place, verdict in verdicts.items()
        if verdict in (TOO_STRONG, TOO_WEAK)
        or (verdict == NOT_TESTED and edges[place] < -WINS_THAT_MATTER)
    ]
    return [worth.names[place] for place in sorted(places, key=lambda place: -abs(edges[place]))]


def best_versions(deck: Deck, answers: Answers) -> dict[str, int]:
    """For each card, the first of its versions that is in line, or else the one that is nearest.

    A case lists them after all other designs, from the smallest change to the largest. They are
    judged by margin, since decks full of wild versions make each card count for fewer wins.
    """
    worth, usual, found = deck.worth(answers), deck.worth(answers.beside(QUESTION)), {}
    for case, values in enumerate(answers.values):
        name, names = values["edited"], [*worth.by_case[case]][-values["versions"] :]
        margin, wins = (
            abs(each.value[0, usual.names.index(name)]) for each in (usual.margin, usual.wins)
        )
        near = _WELL_INSIDE * margin * WINS_THAT_MATTER / wins
        now, *gaps = (abs(worth.margin.value[case, worth.names.index(n)]) for n in (name, *names))
        if better := [place for place, gap in enumerate(gaps) if gap <= now / 2]:
            found[name] = min(better, key=lambda place: max(gaps[place], near))
    return found


def section(deck: Deck, answers: Answers) -> Section | None:
    if not answers.complete:
        return None
    old, new = deck.worth(answers.beside(QUESTION)), deck.worth(answers)
    befores = old.wins[0, [old.names.index(name) for name in new.chosen]].intervals()
    afters = new.wins[0, [new.names.index(name) for name in new.chosen]].intervals()
    rows: list[list[Cell]] = []
    findings: list[Finding] = []
    for name, before, after in zip(new.chosen, befores, afters, strict=True):
        was, now = (worth.by_case[0][name].text for worth in (old, new))
        is_nearer = max(abs(after.low), abs(after.high)) < abs(before.value)
        is_in_line = abs(after.value) <= WINS_THAT_MATTER
        result = NO_BETTER if not is_nearer else CONFIRMED if is_in_line else NEARER
        rows.append([name, was, now, before, after, result])
        text = (
            f"A change to {name} brings it nearer the average. On fresh deals the wins that it "
            f"adds went from {WIN_GAIN.number(before.value)} to {WIN_GAIN.show(after.value)}: "
            f"{result}."
        )
        action = f"Try {name} as “{now}”. Today it is “{was}”."
        if result != NO_BETTER:
            findings.append(Finding(text, "", 58 * (not findings), interval=after, action=action))
    if failed := [row[0] for row in rows if row[-1] == NO_BETTER]:
        findings.append(
            Finding(f"The best change found for {listed(failed)} did not hold on fresh deals.")
        )
    columns: Columns = [
        "Card",
        "Now",
        "Try",
        *(Column(f"Wins added {w}", WIN_GAIN) for w in ("now", "then")),
    ]
    table = Table("Suggested changes", [*columns, "On fresh deals"], rows)
    method = (
        "For the few cards furthest out of line, each number on the card is moved up and down, "
        "and every version is priced. The smallest change that comes near the average is picked; "
        "a card that no such change helps is left out. Those changes are then made together, and "
        "the cards are priced again on fresh deals. The players go by what a changed card says, "
        "and are not trained anew until you make the change and run again. "
        f"{Forks(answers).account}"
    )
    summary = {
        "card_changes": table.records("card", "now", "try", "wins_now", "wins_then", "result")
    }
    return Section(TITLE, findings, [], [table], method, summary=summary)
