"""Lost Cities' own players: `default`, its styles, `learned` and the yardstick."""

from strategies.lost_cities.heuristic import heuristic, shortlist
from strategies.lost_cities.learned import LEARNED
from strategies.lost_cities.yardstick import yardstick
from strategies.strategy import Strategy

DEFAULT = Strategy(
    "default",
    "Projects each suit's final score, and puts a price on every turn.",
    heuristic,
    shortlist=shortlist,
)

STYLES = (
    DEFAULT.variant(
        "cautious",
        {"start_optimism": -5.0, "handshake_optimism": -9.0},
        "Starts an expedition, or plays a handshake, only when the profit is nearly in hand.",
    ),
    DEFAULT.variant(
        "gambler",
        {"start_optimism": 5.0, "handshake_optimism": 8.0},
        "Starts expeditions and plays handshakes on hope.",
    ),
    DEFAULT.variant(
        "never-handshake", {"shuns_handshakes": True}, "As default, but never plays a handshake."
    ),
    DEFAULT.variant(
        "staller",
        {"pile_reluctance": -3.0, "stalls": True},
        "Draws from the discard piles to make the deal last.",
    ),
)


YARDSTICK = Strategy("yardstick", "A fixed, simple player to measure strength by.", yardstick)
STRATEGIES = (DEFAULT, LEARNED, YARDSTICK, *STYLES)
