"""The Magic City plug-in.

A case that the rules refuse, such as a deck too small for four players, is left out. A fork changes
one seat, drawn by lot and the same in every case, and has the one arm `subject`; join its cases on
`game_id` to get the pairs. Each module tells its tables' own columns.
"""

from dataclasses import replace

from experiments.cases import GAMES
from experiments.magic_city import (
    bans,
    cards,
    challenges,
    draft,
    figures,
    fit,
    hurrying,
    lists,
    prices,
    robustness,
    scores,
    seats,
    texts,
    timer,
    variety,
)
from experiments.plugin.plugin import Plugin
from experiments.questions import kingmaking, leaders, plans, styles
from experiments.questions.card_worth import each_card
from reports.analysis.answers import Answers, needs_every_case
from reports.manifest import PRICES
from reports.outline import Outline, Worry
from reports.page.parts import Section
from reports.sections.general import LENGTH
from reports.shell import pasteable
from simulator.magic_city import GAME
from simulator.magic_city.forks import POINTS_OR_WORKER
from strategies.magic_city import OTHER_WEIGHTS, STRATEGIES


@needs_every_case
def _exploit(answers: Answers) -> Section:
    """Where to look for a path to victory that no shipped style takes."""
    purpose = "To look for the best exploit that training can find"
    run = answers.run
    own = run.folder if run.manifest.experiment else "magic-city"
    command = pasteable("balance", "train", own, "--against", "default")
    return Section(styles.TITLE, commands=[(purpose, command)])


QUESTIONS = (
    *prices.QUESTIONS,
    fit.FIT,
    timer.ELECTION_TIMER,
    hurrying.HURRYING,
    draft.DRAFT_SIZE,
    cards.USAGE,
    *cards.CARD_LOOP.questions,
    bans.WORKER_SPOTS,
    bans.ATTACKS,
    scores.SCORES,
    seats.SEATS,
    variety.VARIETY,
    texts.AGENDAS,
    robustness.OPEN_READINGS,
    robustness.OTHER_PLAYERS,
    robustness.STRONGER_PLAYERS,
    replace(styles.STYLES, sections=[_exploit, *styles.STYLES.sections]),
    replace(leaders.RUNAWAY_LEADER, method=POINTS_OR_WORKER, games=30_000, adapted=True),
    replace(leaders.LEADER_CHANCES, games=20_000, adapted=True),
    replace(kingmaking.KINGMAKING, games=2_000, adapted=True),
)
OUTLINE = Outline(
    [
        (GAMES, challenges.challenge_section),
        (GAMES, timer.watched_section),
        (GAMES, scores.unless_asked(scores.source_section)),
        (GAMES, scores.unless_asked(scores.track_section)),
        (GAMES, texts.agenda_section),
    ],
    figures.FIGURES,
    headlines=(challenges.CHALLENGE_VALUES, timer.TIMER),
    replaces=(LENGTH,),
    item_figures=figures.item_figures,
    row_figures=each_card(cards.DECK),
    notices=texts.notices,
    worries=[
        Worry("A draft of 8 or 10", draft.TITLE, "draft_size"),
        Worry("Kingmaking", kingmaking.TITLE, "kingmaking"),
        Worry("A runaway leader", leaders.TITLE, "runaway_leader"),
        Worry("Paths to victory", plans.TITLE, "plans"),
        Worry("Variety", variety.TITLE, "variety"),
        Worry("Tension", leaders.TENSION, "leader_chances"),
        Worry("Interaction", bans.ATTACKS_TITLE, "attacks"),
        Worry("Secret agendas", texts.AGENDAS_TITLE, "secret_agendas"),
    ],
    readings={
        "size_spots": "whether a size spot adds 1 every round, or 1 while held",
        "discard_hand": "whether unplayed cards are discarded",
        "election_end": "whether the Election ends the game at once",
        "open_challenges": "challenges turned up",
    },
)


plugin = Plugin(
    GAME,
    STRATEGIES,
    other_weights=OTHER_WEIGHTS,
    lists=lists.LISTS,
    overrides=lists.OVERRIDES,
    search_weights={"budget": 22_000},
    own_questions=QUESTIONS,
    default_questions=[fit.FIT.name],
    other_names={PRICES: "challenge_values"},
    seats_learned=True,
    report=OUTLINE,
)
