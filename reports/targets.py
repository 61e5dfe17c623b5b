"""Design targets: which are met, missed or undecided."""

from reports.data import RunData
from reports.figures import Figures
from reports.page import Section


def sections(run: RunData, figures: Figures) -> list[Section]:
    """They come first in the report of any run whose manifest has targets."""
    return []
