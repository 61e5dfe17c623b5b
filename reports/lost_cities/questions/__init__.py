"""The sections and figures that answer questions about Lost Cities by experiment."""

from reports.analysis.figures import Figure
from reports.analysis.points import SectionWriter
from reports.lost_cities.questions import downside, handshakes, other_players, scoring, slowing
from reports.lost_cities.questions.maps import POINTS_THAT_MATTER
from reports.page.words import POINTS

SECTIONS: tuple[SectionWriter, ...] = (
    handshakes.section,
    other_players.section,
    handshakes.opening_section,
    slowing.section,
    scoring.section,
)
FIGURES: tuple[Figure, ...] = (
    Figure(
        "handshake_gain",
        "Gain from a first handshake",
        "what a first handshake, where a player chooses it, adds to its margin against never",
        POINTS.change,
        POINTS_THAT_MATTER,
        lambda run: downside.played_of(run).mean("margin")[0],
        question="handshake_risk",
    ),
)
