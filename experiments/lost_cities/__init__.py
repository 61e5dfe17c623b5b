"""The Lost Cities plug-in."""

from typing import TYPE_CHECKING

from experiments.lost_cities.advice import adviser
from experiments.lost_cities.questions import QUESTIONS
from experiments.lost_cities.referee import referee
from experiments.plugin.plugin import Plugin
from reports.lost_cities.outline import OUTLINE
from simulator.lost_cities import GAME
from strategies.lost_cities import STRATEGIES

if TYPE_CHECKING:
    from experiments.training.training import Training, Weights


def _self_play(training: "Training") -> "Weights":
    from experiments.lost_cities.self_play import self_play  # it loads pandas, which is slow

    return self_play(training)


plugin = Plugin(
    GAME,
    STRATEGIES,
    search_weights={"budget": 55_000, "patience": 1.8, "caution": 0.7},
    own_questions=QUESTIONS,
    report=OUTLINE,
    referee=referee,
    adviser=adviser,
    trainers={"learned": _self_play},
)
