"""`search`, for every game: a few moves are each played out in many possible worlds.

The worlds are made from the seat's own view, so it never sees a hidden card.
"""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from simulator.engine import engine_of
from simulator.game import MAX_TURNS, OVER, Game
from simulator.hooks import Moves
from simulator.jit.kernels import Kernel, kernel
from simulator.jit.primitives import call, copy_record, scratch, scratch_like
from simulator.jit.records import Array, Record, array, by_class
from simulator.luck import Stream, random_word, shuffle
from simulator.play import (
    WHOLE_WIN,
    Addresses,
    Player,
    ask,
    make_move,
    margin_of,
    payoff_of,
    win_of,
)
from strategies.strategy import Bot, Forecast, Strategy

MOST_RIVALS = 32  # moves tried against the policy's own
WORLDS_PER_LOOK = 8  # between looks for moves to drop
SET_UP_MOVES = 8  # about what copying a world costs

_ON_LEARNED = {"budget": 3_000, "horizon": 24, "long_shots": 1}
_WIN_IN_MARGINS = 5  # `learned` plays to win, so a win counts for several usual margins


class Weights(Record):
    budget: int = 10_000  # the most moves to play out for one decision
    caution: float = 1.0  # standard errors by which a move must beat the policy's own
    patience: float = 1.0  # standard errors by which a move must trail to be dropped
    win_points: float = 10.0  # what a win is worth, beside the margin
    long_shots: int = 0  # moves drawn by lot from those that the policy did not shortlist
    horizon: int = 0  # moves after which a policy's forecast stands for the rest; 0 plays it all
    payoffs: bool
    engine: Addresses
    policy: Player
    shortlist: int  # an address, or 0 to try every legal move
    forecast: int  # an address, or 0


class Rival(Record):
    """A move, and its gains over the policy's own move in the worlds so far."""

    move: int
    gains: float
    squares: float


class Race(Record):
    own_move: int
    worlds: int
    length: int
    rivals: Array[Rival] = array(MOST_RIVALS)


def search_strategy(game: Game, policy: Strategy, weights: Mapping[str, float]) -> Strategy:
    suited: dict[str, float] = {} if policy.shortlist else {"caution": 0.0}
    network = policy.weights.get("network")
    if network and policy.forecast:
        suited = _ON_LEARNED | {"win_points": _WIN_IN_MARGINS * network["point"]}
    return Strategy(
        "search",
        f"Plays a few moves out, as {policy.name} would, in many worlds that fit what it sees. "
        "Slow.",
        _search(game.state),
        {**suited, **weights},
        prepare=partial(_prepare, game, policy),
    )


def _prepare(game: Game, policy: Strategy, weights: Weights, rules: Record) -> Bot:
    bot = Bot(policy, game, rules)
    shortlist, forecast = bot.compiled_shortlist, bot.compiled_forecast
    weights.payoffs, weights.forecast = game.payoffs, forecast.address if forecast else 0
    weights.engine = engine_of(game).addresses(looking_ahead=True)
    weights.policy, weights.shortlist = bot.player, shortlist.address if shortlist else 0
    return bot


@by_class
def _search(state: type) -> Kernel:
    @kernel
    def search(table: Record, me: Record, rules: Record, rng: Stream, weights: Weights) -> int:
        race = scratch(Race)
        world: Any = scratch(state)
        enter_moves(race, table, me, rules, rng, weights)
        spent = 0
        while race.length and spent < weights.budget:
            call(weights.engine.imagine, table, me, rules, rng, world)
            spent += run_heat(race, world, rules, random_word(rng), weights)
            if race.worlds % WORLDS_PER_LOOK == 0:
                drop_losers(race, weights.patience)
        return winner(race, weights.caution)

    return search


@kernel
def enter_moves(
    race: Race, table: Record, me: Record, rules: Record, rng: Stream, weights: Weights
) -> None:
    moves = scratch(Moves)
    race.own_move = call(weights.policy.strategy, table, me, rules, rng, weights.policy.weights)
    if weights.shortlist:
        call(weights.shortlist, table, me, rules, weights.policy.weights, moves)
    else:
        call(weights.engine.legal_moves, table, me, rules, moves)
        shuffle(moves.items, moves.length, rng)
    _enter(race, moves, MOST_RIVALS)
    if weights.shortlist and weights.long_shots:
        call(weights.engine.legal_moves, table, me, rules, moves)
        shuffle(moves.items, moves.length, rng)
        _enter(race, moves, min(MOST_RIVALS, race.length + weights.long_shots))


@kernel
def _enter(race: Race, moves: Moves, most: int) -> None:
    for place in range(moves.length):
        move = moves.items[place]
        is_new = move != race.own_move and race.length < most
        for rival in range(race.length):
            is_new &= race.rivals[rival].move != move
        if is_new:
            race.rivals[race.length].move = move
            race.length += 1


@kernel
def run_heat(race: Race, world: Any, rules: Record, luck: int, weights: Weights) -> int:
    """Play every move out in one world, on the same luck. Returns the moves spent."""
    own_worth, spent = play_out(world, rules, race.own_move, luck, weights)
    for place in range(race.length):
        rival = race.rivals[place]
        worth, moves = play_out(world, rules, rival.move, luck, weights)
        rival.gains += worth - own_worth
        rival.squares += (worth - own_worth) ** 2
        spent += moves
    race.worlds += 1
    return spent


@kernel
def play_out(world: Any, rules: Any, move: int, luck: int, weights: Weights) -> tuple[float, int]:
    """What the game's end is worth to the mover, and the moves that it took."""
    state, rng, seat = scratch_like(world), scratch(Stream), world.table.to_move
    copy_record(state, world)
    rng.position = luck
    make_move(weights.engine, state, rules, move)
    table, ahead, policy = state.table, scratch(Forecast), weights.policy
    last = MAX_TURNS
    if weights.forecast and weights.horizon:
        last = world.table.turns + weights.horizon
    while table.to_move != OVER and (table.turns < last or table.to_move != seat):
        make_move(weights.engine, state, rules, ask(policy, state, rules, rng))
    if table.to_move == OVER:
        ahead.win = win_of(table, rules.players, seat) / WHOLE_WIN
    else:
        call(weights.forecast, table, state.seats[seat], rules, policy.weights, ahead)
    if weights.payoffs:
        worth = payoff_of(table, seat) + ahead.points
    else:
        worth = margin_of(table, rules.players, seat) + ahead.points
        worth += weights.win_points * ahead.win
    return worth, table.turns - world.table.turns + SET_UP_MOVES


@kernel
def noise(rival: Rival, worlds: int) -> float:
    """The standard error of the sum of a move's gains."""
    return math.sqrt(max(0.0, rival.squares - rival.gains**2 / (worlds + 1)))


@kernel
def drop_losers(race: Race, patience: float) -> None:
    """Drop each move that clearly trails the best, the policy's own included."""
    best = 0.0
    for place in range(race.length):
        best = max(best, race.rivals[place].gains)
    for place in range(race.length - 1, -1, -1):
        rival = race.rivals[place]
        if rival.squares == 0 or rival.gains + patience * noise(rival, race.worlds) < best:
            race.length -= 1
            copy_record(rival, race.rivals[race.length])


@kernel
def winner(race: Race, caution: float) -> int:
    """The policy is overruled only by a gain that beats the noise."""
    move, best = race.own_move, 0.0
    for place in range(race.length):
        rival = race.rivals[place]
        sure_gain = rival.gains - caution * noise(rival, race.worlds)
        if sure_gain > best:
            move, best = rival.move, sure_gain
    return move
