"""Lost Cities' own players."""

from strategies.lost_cities.learned import LEARNED
from strategies.lost_cities.styles import DEFAULT, STYLES
from strategies.lost_cities.yardstick import yardstick
from strategies.strategy import Strategy

YARDSTICK = Strategy("yardstick", "A fixed, simple player to measure strength by.", yardstick)
STRATEGIES = (DEFAULT, LEARNED, YARDSTICK, *STYLES)
