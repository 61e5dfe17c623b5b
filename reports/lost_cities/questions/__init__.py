"""The sections and figures that answer questions about Lost Cities by experiment."""

from reports.figures import Figure
from reports.page import SectionWriter

SECTIONS: tuple[SectionWriter, ...] = ()
FIGURES: tuple[Figure, ...] = ()
