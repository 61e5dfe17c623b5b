"""Magic City's own part of the report."""

from reports.magic_city import questions

HEADLINES = ("Challenge values", "Election-timer length")
SECTIONS = questions.SECTIONS
FIGURES = questions.FIGURES
