"""What Magic City adds to the report of any game."""

from reports.analysis.answers import Answers, needs_every_case
from reports.cards.figures import each_card
from reports.magic_city import challenges, figures, scoring, texts, timer
from reports.magic_city.questions import (
    bans,
    cards,
    curves,
    draft,
    hurrying,
    players,
    prices,
    readings,
    seats,
    suggested,
)
from reports.magic_city.questions.timer import section as election_timer
from reports.outline import Outline
from reports.page.parts import Section
from reports.questions import styles
from reports.sections.general import LENGTH
from reports.shell import pasteable


@needs_every_case
def _exploit(answers: Answers) -> Section:
    """Where to look for a path to victory that no shipped style takes."""
    purpose = "To look for the best exploit that training can find"
    run = answers.run
    own = run.folder if run.manifest.experiment else "magic-city"
    command = pasteable("balance", "train", own, "--against", "default")
    return Section(styles.TITLE, commands=[(purpose, command)])


OUTLINE = Outline(
    (
        challenges.challenge_section,
        timer.section,
        *map(scoring.unless_asked, (scoring.source_section, scoring.track_section)),
        texts.agenda_section,
    ),
    figures.FIGURES,
    headlines=(challenges.CHALLENGE_VALUES, timer.TIMER),
    replaces=(LENGTH,),
    item_figures=figures.item_figures,
    row_figures=each_card(cards.DECK),
    notices=texts.notices,
    answers=[("styles", _exploit)],
    order=(
        *(
            prices.section,
            suggested.section,
            curves.section,
            election_timer,
            hurrying.section,
        ),
        *(players.section, players.search_section, readings.section, draft.section, seats.section),
        *(bans.spots_section, bans.spot_usage_section, bans.attacks_section, _exploit),
    ),
    readings={
        "size_spots": "whether a size spot adds 1 every round, or 1 while held",
        "discard_hand": "whether unplayed cards are discarded",
        "election_end": "whether the Election ends the game at once",
        "open_challenges": "challenges turned up",
    },
)
