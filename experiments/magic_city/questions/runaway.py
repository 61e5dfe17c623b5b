"""The general questions about leaders, with Magic City's own gifts and with adapted players."""

from dataclasses import replace

from experiments.plugin.questions import general
from simulator.magic_city.forks import POINTS_OR_WORKER

QUESTIONS = (
    replace(general.RUNAWAY_LEADER, method=POINTS_OR_WORKER, games=30_000, adapted=True),
    replace(general.LEADER_CHANCES, games=20_000, adapted=True),
    replace(general.KINGMAKING, games=2_000, adapted=True),
)
