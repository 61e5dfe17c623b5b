"""Magic City's own part of the report."""

from reports.magic_city import challenges, figures, questions, scoring, timer
from reports.sections.general import LENGTH

HEADLINES = (challenges.CHALLENGE_VALUES, timer.TIMER)
REPLACES = (LENGTH,)
SECTIONS = (
    challenges.challenge_section,
    timer.timer_section,
    scoring.source_section,
    scoring.track_section,
    *questions.SECTIONS,
)
FIGURES = (*figures.BY_NAME.values(), *questions.FIGURES)
item_figures = figures.item_figures
READINGS = {
    "size_spots": "whether a size spot adds 1 every round, or 1 while held",
    "discard_hand": "whether unplayed cards are discarded",
    "election_end": "whether the Election ends the game at once",
    "open_challenges": "challenges turned up",
    "single_places": "one-worker places on a spot",
}
