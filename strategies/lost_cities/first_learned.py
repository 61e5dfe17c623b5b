"""The first `learned`, which plays for the runs and weights files that were made with it."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from simulator.settings import Settings
from strategies.lost_cities.network import RULES_THAT_MATTER, learned
from strategies.strategy import Strategy


def _caveat(settings: Settings, weights: Mapping[str, Any]) -> str | None:
    ranges = zip(RULES_THAT_MATTER, weights["trained_for"], strict=False)
    others = [
        f"{name} = {json.dumps(getattr(settings, name))}"
        for name, (lowest, highest) in ranges
        if not lowest <= getattr(settings, name) <= highest
    ]
    if not others:
        return None
    return (
        f"it was not trained for {', '.join(others)}, and may play badly; name learned "
        "in a new run, where it trains for the rules in force"
    )


FIRST_LEARNED = Strategy(
    "learned",
    "A tiny network trained by self-play. Only for the rules that it was trained on.",
    learned,
    json.loads(files(__package__).joinpath("first_learned.json").read_bytes())["weights"],
    caveat=_caveat,
    earlier_weights={1: {"endgame": 0}},
)
