"""Magic City's own questions (`docs/methods.md`).

A case that the rules refuse, such as a deck too small for four players, is left out. A fork changes
one seat, drawn by lot and the same in every case, and has the one arm `subject`; join its cases on
`game_id` to get the pairs. Each module tells its tables' own columns.
"""

from dataclasses import replace

from experiments.magic_city.questions.parts import ATTACKS, CARD_LOOP, USAGE, WORKER_SPOTS
from experiments.magic_city.questions.prices import PRICE_QUESTIONS
from experiments.magic_city.questions.robustness import (
    OPEN_READINGS,
    OTHER_PLAYERS,
    STRONGER_PLAYERS,
)
from experiments.magic_city.questions.table import SCORES, SEATS, VARIETY
from experiments.magic_city.questions.timer import DRAFT_SIZE, HURRYING, TIMER
from experiments.plugin.questions.general import KINGMAKING, LEADER_CHANCES, RUNAWAY_LEADER
from simulator.magic_city.forks import POINTS_OR_WORKER

QUESTIONS = (
    *PRICE_QUESTIONS,
    TIMER,
    HURRYING,
    DRAFT_SIZE,
    USAGE,
    *CARD_LOOP.questions,
    WORKER_SPOTS,
    ATTACKS,
    SCORES,
    SEATS,
    VARIETY,
    OPEN_READINGS,
    OTHER_PLAYERS,
    STRONGER_PLAYERS,
    replace(RUNAWAY_LEADER, method=POINTS_OR_WORKER, games=30_000, adapted=True),
    replace(LEADER_CHANCES, games=20_000, adapted=True),
    replace(KINGMAKING, games=2_000, adapted=True),
)
