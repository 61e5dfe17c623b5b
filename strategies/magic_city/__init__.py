"""Magic City's own players."""

from strategies.strategy import Strategy

STRATEGIES: tuple[Strategy, ...] = ()
