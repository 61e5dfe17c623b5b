"""The Lost Cities plug-in."""

from experiments.plugin import Plugin
from simulator.lost_cities import GAME
from strategies.lost_cities import STRATEGIES

plugin = Plugin(GAME, STRATEGIES, report="reports.lost_cities")
