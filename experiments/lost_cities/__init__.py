"""The Lost Cities plug-in."""

from experiments.lost_cities.advice import adviser
from experiments.lost_cities.questions import QUESTIONS
from experiments.lost_cities.referee import referee
from experiments.plugin.plugin import Plugin
from reports.lost_cities.outline import OUTLINE
from strategies.lost_cities import STRATEGIES
from strategies.lost_cities.learned import GAME

plugin = Plugin(
    GAME,
    STRATEGIES,
    search_weights={"budget": 55_000, "patience": 1.8, "caution": 0.7},
    own_questions=QUESTIONS,
    report=OUTLINE,
    referee=referee,
    adviser=adviser,
)
