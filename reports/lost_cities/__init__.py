"""Lost Cities' own part of the report."""

from reports.lost_cities import questions

HEADLINES = ("Handshake risk",)
SECTIONS = questions.SECTIONS
FIGURES = questions.FIGURES
