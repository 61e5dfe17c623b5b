"""Where to look for a path to victory that no shipped style takes."""

from reports.data import RunData
from reports.magic_city.questions.answers import answering
from reports.page.parts import Section
from reports.questions.styles import TITLE


@answering("styles")
def section(run: RunData) -> Section:
    purpose = "To look for the best exploit that training can find"
    return Section(TITLE, commands=[(purpose, "balance train magic-city --against default")])
