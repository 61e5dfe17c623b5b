"""How far to trust a finding: what other players and other cards made of its claims."""

from collections.abc import Mapping
from dataclasses import replace

from reports.analysis.answers import NOT_TESTED, Answers, AnswerWriter
from reports.data import RunData
from reports.page.parts import TRUST, Cell, Claim, Finding, Section, Shown, Table
from reports.page.words import listed

Claims = Mapping[str, Claim]
_NO_ANSWERS = ("", NOT_TESTED)
_METHOD = (
    "The question was asked again, on fewer games, with one thing changed at a time. Default "
    "players follow rules of thumb; learned ones taught themselves, and are usually the stronger."
)


def trusted(write: AnswerWriter, answers: Answers) -> Section | None:
    """The section, with the same analysis of each second opinion set beside its claims."""
    if not (section := write(answers)) or not (own := _claims_of(section)):
        return section
    others = {words: _claims_of(write(each)) for words, each in answers.second_opinions.items()}
    findings = [
        replace(finding, trust=_trust(finding, answers.player_words, others))
        for finding in section.findings
    ]
    if not others:
        return replace(section, findings=findings)
    opinions = {answers.player_words: own, **others}
    rows = [
        {"question": answers.name, "about": about, "with": words}
        | {"answer": claim.answer or None, "size": claim.size}
        for about in own
        for words, claims in opinions.items()
        if (claim := claims.get(about))
    ]
    table = _table(own, opinions)
    return replace(
        section,
        findings=[replace(each, look_up=[*each.look_up, table]) for each in findings],
        tables=[*section.tables, table],
        summary={**section.summary, TRUST: rows},
    )


def untried(section: Section, run: RunData) -> Section:
    """Plain games get no second opinion, and their leading findings say so."""
    trust = f"Tried only with {listed(run.strategies)} players."
    findings = [
        replace(each, trust=f"{trust} {each.trust}".strip()) if each.rank else each
        for each in section.findings
    ]
    return replace(section, findings=findings)


def _claims_of(section: Section | None) -> Claims:
    findings = section.findings if section else ()
    return {claim.about: claim for finding in findings for claim in finding.claims}


def _trust(finding: Finding, players: str, others: Mapping[str, Claims]) -> str:
    if not finding.claims:
        return ""
    if not others:
        return f"Tried only with {players}."
    answered = [claim for claim in finding.claims if claim.answer not in _NO_ANSWERS]
    holds, partly, untold = (list[str]() for _ in range(3))
    exceptions: dict[str, list[str]] = {}
    for words, theirs in others.items() if answered else ():
        pairs = [(mine, theirs.get(mine.about, Claim(""))) for mine in answered]
        told = [(mine, other) for mine, other in pairs if other.answer not in _NO_ANSWERS]
        if unlike := [o for mine, o in told if o.answer != mine.answer]:
            more = f", and {len(unlike) - 1} more in the table" if unlike[1:] else ""
            how = f"({unlike[0].about}: {unlike[0].answer}{more})"
            exceptions.setdefault(how, []).append(words)
        else:
            (holds if len(told) == len(pairs) else partly if told else untold).append(words)
    said = [f"Holds with {listed(holds)}."] if holds else []
    if partly:
        said.append(f"Holds with {listed(partly)}, as far as those games tell.")
    said += [f"It differs with {listed(each)} {how}." for how, each in exceptions.items()]
    if untold:
        said.append(f"The games with {listed(untold)} cannot tell.")
    said += _range(finding.claims[0], others)
    return " ".join([f"Found with {players}.", *(said or ["No second opinion can tell."])])


def _range(claim: Claim, others: Mapping[str, Claims]) -> list[str]:
    sizes = {
        words: theirs[claim.about].size
        for words, theirs in others.items()
        if claim.about in theirs and theirs[claim.about].size.known
    }
    if not sizes or not claim.size.known:
        return []
    told = [f"{claim.unit.show(claim.size.value)} here"]
    told += [f"{claim.unit.number(size.value)} with {words}" for words, size in sizes.items()]
    return [f"{claim.about[0].upper()}{claim.about[1:]}: {listed(told)}."]


def _table(own: Claims, opinions: Mapping[str, Claims]) -> Table:
    def cell(claim: Claim | None) -> Cell:
        if claim and claim.size.known:
            return Shown(claim.size, claim.unit)
        return claim.answer or None if claim else None

    def agreed(about: str) -> str:
        answers = [claims[about].answer for claims in opinions.values() if about in claims]
        distinct = [*dict.fromkeys(filter(None, answers))]
        return ("it varies: " if distinct[1:] else "") + "; ".join(distinct)

    rows = [
        [about, *(cell(c.get(about)) for c in opinions.values()), agreed(about)] for about in own
    ]
    columns = ["Figure", *(f"With {words}" for words in opinions), "Answer"]
    return Table("How far to trust it", columns, rows, _METHOD)
