"""The games that `learned` trains on."""

from typing import Any

from simulator.bans import has_barred_kind
from simulator.facts import MAX_FACTS, ROOM
from simulator.game import MAX_LEGAL_MOVES, OVER, Table
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call
from simulator.jit.records import Aligned, Record
from simulator.luck import FIRST_PLAYER, luck_of, random_fraction, start_stream
from simulator.play import WHOLE_WIN, Batch, ask, make_move, margin_of, payoff_of, win_of
from strategies.learned.gradient import MAX_CHOICES, MAX_OPTIONS, Episode, Gradient, Lesson
from strategies.learned.network import (
    POINTS_ROWS,
    Network,
    activate,
    chance_to_win,
    exp,
    score_of,
    value_of,
)
from strategies.learned.observing import Decision
from strategies.learned.schedule import LONGEST_GAME


class Pupil(Aligned):
    """One thread's share of a training."""

    gradient: Gradient
    episode: Episode
    decision: Decision
    lesson: Lesson
    observe: int  # this and the next are addresses
    add_gradient: int
    payoffs: bool
    moves: int  # made so far


@kernel
def practise(batch: Batch, state: Any, rules: Record, pupil: Pupil, network: Network) -> int:
    """The pupil takes each seat of the lineup that has no strategy, or copies those that have."""
    table = state.table
    while batch.game_id < batch.stop:
        luck = luck_of(batch.seed, batch.game_id)
        seating = batch.seatings[batch.game_id % batch.seating_count]
        for seat in range(batch.players):
            start_stream(batch.seated.rngs[seat], luck, FIRST_PLAYER - seat)
        call(batch.engine.set_up, state, rules, luck)
        if batch.rehearse:
            call(batch.rehearse, batch, state, rules, luck)
        while table.to_move != OVER and table.turns < LONGEST_GAME:
            player, rng = batch.lineup[seating[table.to_move]], batch.seated.rngs[table.to_move]
            move = ask(player, state, rules, rng) if player.strategy else -1
            if pupil.lesson.teacher or not player.strategy:
                move = _choose(batch, state, rules, pupil, network, move, random_fraction(rng))
            make_move(batch.engine, state, rules, move)
        for seat in range(batch.players):
            end = pupil.episode.outlooks[seat]
            end.is_known, end.win = True, win_of(table, batch.players, seat) / WHOLE_WIN
            end.points = _points(table, batch.players, seat, pupil.payoffs, network.point)
        _learn(pupil, network)
        pupil.moves += table.turns
        batch.game_id += 1
    return 0


@kernel
def _points(table: Table, players: int, seat: int, payoffs: bool, usual: float) -> float:
    """In usual margins. A seat that is told to hurry pays for each round."""
    points = payoff_of(table, seat) if payoffs else margin_of(table, players, seat)
    haste = table.fork_bans.haste if table.fork_bans.seat == seat else 0
    return points / usual - haste * table.rounds / 100


@kernel
def _learn(pupil: Pupil, network: Network) -> None:
    call(
        pupil.add_gradient,
        pupil.gradient,
        network,
        pupil.episode,
        pupil.decision.facts,
        pupil.lesson,
    )


@kernel
def _choose(
    batch: Batch, state: Any, rules: Record, pupil: Pupil, network: Network, told: int, lot: float
) -> int:
    """The move that it is told, if that is legal, or else one drawn by the network's chances."""
    table, decision, episode = state.table, pupil.decision, pupil.episode
    if (
        episode.length == MAX_CHOICES
        or episode.options + MAX_LEGAL_MOVES >= MAX_OPTIONS
        or decision.facts.length + MAX_FACTS > ROOM
    ):
        _learn(pupil, network)
    choice, seat = episode.choices[episode.length], table.to_move
    choice.first_fact = decision.facts.length
    if call(pupil.observe, table, state.seats[seat], rules, decision, 0) == 1:
        return decision.moves.items[0]
    activate(network, decision.facts, choice.first_fact, decision.ends[0], choice.units)
    choice.seat, choice.first_option, choice.options = seat, episode.options, decision.moves.length
    choice.win = chance_to_win(network, choice.units)
    choice.points = _points(table, batch.players, seat, pupil.payoffs, network.point)
    choice.points += value_of(network, choice.units, POINTS_ROWS)
    _weigh_options(episode, decision, network)
    for option in range(choice.options):
        if lot >= 0:
            choice.chosen = option
        lot -= episode.chances[choice.first_option + option]
    for option in range(choice.options if told >= 0 else 0):
        if decision.moves.items[option] == told:
            choice.chosen = option
    if has_barred_kind(table) and table.fork_bans.seat != seat:
        # It would learn to count on a rival's ban, and so play the true game worse.
        decision.facts.length = choice.first_fact
    else:
        episode.length += 1
        episode.options += choice.options + 1
    return decision.moves.items[choice.chosen]


@kernel
def _weigh_options(episode: Episode, decision: Decision, network: Network) -> None:
    units, first, count = (
        episode.choices[episode.length].units,
        episode.options,
        decision.moves.length,
    )
    best, chances = -1e300, 0.0
    episode.ends[first] = decision.ends[0]
    for option in range(count):
        start, stop = decision.ends[option], decision.ends[option + 1]
        score = score_of(network, units, decision.facts, start, stop)
        episode.scores[first + option], episode.ends[first + option + 1] = score, stop
        best = max(best, score)
    for option in range(first, first + count):
        episode.chances[option] = exp(episode.scores[option] - best)
        chances += episode.chances[option]
    for option in range(first, first + count):
        episode.chances[option] /= chances
