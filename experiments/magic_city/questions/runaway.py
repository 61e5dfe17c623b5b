"""The question of the runaway leader, with Magic City's own gifts."""

from dataclasses import replace

from experiments.plugin.questions import general
from simulator.magic_city.gifts import POINTS_OR_WORKER

RUNAWAY_LEADER = replace(general.RUNAWAY_LEADER, method=POINTS_OR_WORKER)
