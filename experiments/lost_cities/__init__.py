"""The Lost Cities plug-in."""

from experiments.lost_cities.questions import QUESTIONS
from experiments.plugin import Plugin
from simulator.lost_cities import GAME
from strategies.lost_cities import STRATEGIES

plugin = Plugin(GAME, STRATEGIES, own_questions=QUESTIONS, report="reports.lost_cities")
