"""The sections and figures that answer questions about Magic City by experiment."""

from reports.analysis.figures import Figure
from reports.analysis.points import SectionWriter
from reports.magic_city.questions import (
    bans,
    cards,
    challenges,
    draft,
    paths,
    players,
    readings,
    seats,
    suggested,
    timer,
    variety,
)

SECTIONS: tuple[SectionWriter, ...] = (
    challenges.section,
    timer.section,
    suggested.section,
    players.section,
    players.search_section,
    readings.section,
    draft.section,
    seats.section,
    cards.section,
    cards.usage_section,
    bans.spots_section,
    bans.spot_usage_section,
    bans.attacks_section,
    paths.section,
    variety.section,
)
FIGURES: tuple[Figure, ...] = (challenges.WORST_MISPRICING,)
