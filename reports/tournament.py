"""A tournament's ranking."""

from reports.data import RunData
from reports.page import Section


def sections(run: RunData) -> list[Section]:
    """They come first in the report of a run whose kind is "tournament"."""
    return []
