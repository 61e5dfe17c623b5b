"""The Lost Cities plug-in."""

from experiments.lost_cities.advice import adviser
from experiments.lost_cities.questions import QUESTIONS
from experiments.lost_cities.referee import referee
from experiments.plugin import Plugin
from simulator.lost_cities import GAME
from strategies.lost_cities import STRATEGIES

plugin = Plugin(
    GAME,
    STRATEGIES,
    own_questions=QUESTIONS,
    report="reports.lost_cities",
    referee=referee,
    adviser=adviser,
)
