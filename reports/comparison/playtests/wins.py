"""How often people won, beside how often the simulated players do."""

from reports.comparison.playtests.placing import WinGap
from reports.manifest import Outcome
from reports.page import charts
from reports.page.parts import Chart, Finding
from reports.page.words import PERCENT, counted
from reports.statistics.estimates import Interval

_LEADING = 102  # above every other finding of the page


def _who(outcome: Outcome) -> str:
    if outcome.cooperative:
        return "Your people"
    return outcome.teams[0] if outcome.teams else "The first player"


def wins_name(outcome: Outcome) -> str:
    return "Games won" if outcome.cooperative else f"{_who(outcome)} wins"


def wins_chart(gap: WinGap, outcome: Outcome) -> Chart:
    title = f"{_who(outcome)} won {gap.wins:,} of {counted(len(gap.placed), 'game')}"
    shares = [gap.share, Interval(gap.expected)]
    return charts.dots(
        title,
        ["Your games", "Simulated"],
        shares,
        "Share of games won",
        PERCENT,
        bars=True,
        note="The line shows how far luck may have moved your share.",
    )


def wins_finding(gap: WinGap, outcome: Outcome, chart: Chart) -> Finding:
    """It opens the page of a co-operative game, whose first question is how hard it is."""
    simulated = f"the simulation's {PERCENT.show(gap.expected)}"
    rank = _LEADING if outcome.cooperative else 100
    if not gap.differs:
        text = f"{chart.title}, which is not clearly different from {simulated}."
        trust = f"A gap of up to {100 * gap.shows_from:.0f} percentage points could go unnoticed."
        action = f"Keep recording: {4 * len(gap.placed):,} games would show a gap half as large."
        return Finding(text, "", rank, chart, gap.size, trust=trust, action=action)
    text = f"{chart.title}, clearly {'more' if gap.z > 0 else 'fewer'} than {simulated}."
    trust = "That is more than luck explains, but it may belong to this group of people."
    action = "Check that the run has the rules that you played. If it has, go by your own games "
    action += "for how hard the game is." if outcome.cooperative else "for who has the advantage."
    return Finding(text, "", rank, chart, gap.size, trust=trust, action=action)
