"""Magic City's own players."""

from strategies.magic_city.styles import STRATEGIES

__all__ = ["STRATEGIES"]
