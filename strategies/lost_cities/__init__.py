"""Lost Cities' own players."""

from strategies.lost_cities.yardstick import yardstick
from strategies.strategy import Strategy

STRATEGIES = (Strategy("yardstick", "A fixed, simple player to measure strength by.", yardstick),)
