"""Lost Cities' own part of the report."""

from reports.lost_cities import expeditions, handshakes, questions

HEADLINES = (handshakes.HANDSHAKE_RISK,)
SECTIONS = (handshakes.handshake_section, handshakes.expedition_section, *questions.SECTIONS)
FIGURES = (*expeditions.FIGURES, *questions.FIGURES)
