"""The sections and figures that answer questions about any game by experiment."""

from reports.analysis.figures import Figure
from reports.analysis.points import SectionWriter
from reports.page.words import POINTS, SHARE
from reports.questions import kingmaking, leaders, runaway, skill, styles

SECTIONS: tuple[SectionWriter, ...] = (
    skill.section,
    styles.section,
    styles.sources_section,
    runaway.section,
    leaders.section,
    kingmaking.section,
)
FIGURES: tuple[Figure, ...] = (
    Figure(
        "gift_growth",
        "Growth of a gift",
        "what a gift of points, a third of the way in, has gained by the end",
        POINTS.change,
        runaway.GROWTH_THAT_MATTERS,
        lambda run: runaway.gifts_of(run).growth,
        question="runaway_leader",
    ),
    Figure(
        "halfway_leader_wins",
        "Wins of the halfway leader",
        "how often the player who leads halfway through goes on to win",
        SHARE,
        0.02,
        leaders.halfway_wins,
        question="leader_chances",
    ),
    Figure(
        "kingmaking_rate",
        "Kingmaking choices",
        "the share of a hopeless player's late choices that can move a rival's chance by a quarter",
        SHARE,
        0.01,
        lambda run: kingmaking.shares(run)[kingmaking.DECISIVE],
        question="kingmaking",
    ),
)
