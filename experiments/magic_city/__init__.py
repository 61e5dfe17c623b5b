"""The Magic City plug-in."""

from experiments.magic_city.lists import LISTS, OVERRIDES
from experiments.magic_city.questions import QUESTIONS
from experiments.plugin.plugin import Plugin
from reports.magic_city.outline import OUTLINE
from simulator.magic_city import GAME
from strategies.magic_city import OTHER_WEIGHTS, STRATEGIES

plugin = Plugin(
    GAME,
    STRATEGIES,
    other_weights=OTHER_WEIGHTS,
    lists=LISTS,
    overrides=OVERRIDES,
    search_weights={"budget": 22_000},
    own_questions=QUESTIONS,
    report=OUTLINE,
)
