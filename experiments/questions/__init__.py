"""The questions that can be asked of any game (`docs/methods.md`)."""

from experiments.questions.groups import GROUPS
from experiments.questions.kingmaking import KINGMAKING
from experiments.questions.leaders import LEADER_CHANCES, RUNAWAY_LEADER
from experiments.questions.misfires import MISFIRES
from experiments.questions.moves import MOVES
from experiments.questions.plans import WAYS_TO_WIN
from experiments.questions.prices import FAIR_PRICES, PRICE_CHANGES
from experiments.questions.skill import SKILL
from experiments.questions.styles import STYLES

GENERAL_QUESTIONS = (
    SKILL,
    FAIR_PRICES,
    PRICE_CHANGES,
    MOVES,
    GROUPS,
    WAYS_TO_WIN,
    MISFIRES,
    STYLES,
    RUNAWAY_LEADER,
    LEADER_CHANCES,
    KINGMAKING,
)

REMOVED_QUESTIONS = {
    "challenge_ceilings": "challenge_values",
    "challenges_by_player": "other_players",
    "challenges_by_reading": "open_readings",
}
"""Stored experiments and runs may still name these. Each has the question that stands in for it."""
