"""The rules that set the Election timer."""

from collections.abc import Iterator

from reports.analysis.answers import Answers
from reports.magic_city.questions.outcomes import ROUNDS_THAT_MATTER
from reports.page import charts
from reports.page.parts import Chart, Finding, Section
from reports.page.words import ROUNDS, by_count
from reports.statistics.estimates import Estimate, overall


def section(answers: Answers) -> Section:
    """A part of the timer's section."""
    players = answers.run.rules()["players"]
    chart = _chart(answers, players)
    findings = [*_deck(answers, chart), *_window(answers, players, chart)]
    method = "To see what sets the length, one rule is changed at a time, on the same deals."
    return Section("", findings, [chart], method=method)


def _changes(answers: Answers, figure: Estimate, cases: list[int]) -> Estimate:
    """Beside the same players under the rules as set."""
    same = ({key: answers.values[case][key] for key in ("players", "field")} for case in cases)
    return figure[cases] - figure[[answers.where(change="none", **each)[0] for each in same]]


def _chart(answers: Answers, players: int) -> Chart:
    changed = {
        field: [c for c in answers.where(players=players, field=field) if "to" in answers.values[c]]
        for field in ("default", "rushing", "mixed", "slow")
    }
    labels = [
        f"{values['change']} = {values['to']}"
        for values in (answers.values[case] for case in changed["default"])
    ]
    series = {
        field: _changes(answers, answers.games.length, cases) for field, cases in changed.items()
    }
    most = max(zip(abs(series["default"].value), labels, strict=True), default=(0, "no rule"))
    title = f"With {players} default players, {most[1]} moves the Election most"
    return charts.changes(title, labels, series, "Change in rounds")


def _deck(answers: Answers, chart: Chart) -> Iterator[Finding]:
    added = {
        case: answers.values[case]["to"] - answers.rules(usual)["market_deck_size"]
        for case in answers.where(field="default", change="market_deck_size")
        for usual in answers.where(
            field="default", change="none", players=answers.values[case]["players"]
        )
    }
    cases = [case for case in added if added[case] == max(added.values())]
    if cases:
        changes, step = (
            _changes(answers, answers.games.length, cases).simultaneous(),
            added[cases[0]],
        )
        text = (
            f"Among default players, {abs(step)} cards {'more' if step > 0 else 'fewer'} in the "
            "market deck change the length by "
            f"{by_count(ROUNDS.change, changes, answers.column('players', cases))}."
        )
        yield Finding(text, overall(changes, ROUNDS_THAT_MATTER), 0, chart, changes[0])


def _window(answers: Answers, players: int, chart: Chart) -> Iterator[Finding]:
    cases = answers.where(field="default", change="election_window", players=players)[-1:]
    for window in answers.column("to", cases):
        (length,) = _changes(answers, answers.games.length, cases).intervals()
        (spread,) = _changes(answers, answers.games.length_spread, cases).intervals()
        text = (
            f"An election_window of {window} in place of {answers.rules()['election_window']} "
            f"changes the length by {ROUNDS.change.show(length)} with {players} default players, "
            f"and its standard deviation by {ROUNDS.change.show(spread)}."
        )
        yield Finding(text, overall([length, spread], ROUNDS_THAT_MATTER), 0, chart, length)
