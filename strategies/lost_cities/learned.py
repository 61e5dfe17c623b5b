"""`learned`, with what Lost Cities tells it."""

from dataclasses import replace
from pathlib import Path

from simulator import lost_cities
from simulator.jit.kernels import kernel
from simulator.lost_cities.rules import DECK, with_source
from simulator.lost_cities.state import Rules, Seat, Table
from strategies.learned.player import learned_strategy, shipped_weights
from strategies.lost_cities.clock import drags_on
from strategies.lost_cities.endgame import ends_game, last_move
from strategies.lost_cities.facts import add_facts, add_tags

GAME = replace(lost_cities.GAME, facts=add_facts, tags=add_tags)


@kernel
def _finish(table: Table, me: Seat, rules: Rules, step: int, planned: int) -> int:
    move = with_source(planned, DECK) if drags_on(table, rules) else planned
    return last_move(table, me, rules, move) if ends_game(table, rules, move) else move


LEARNED = learned_strategy(GAME, shipped_weights(Path(__file__).with_suffix(".json")), _finish)
