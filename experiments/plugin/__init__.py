"""What a game gives to the rest, and the loading of a user's own code."""

from experiments.plugin.plugin import Plugin

__all__ = ["Plugin"]
