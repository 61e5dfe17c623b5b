"""Actor-critic: an actor plays a game by the policy, and the rollout becomes a gradient.

Advantages come from generalised advantage estimation over two values, the chance to win and the
points to come. Backpropagation is written out by hand, in the `_through_` kernels. Gradients are
tallied in whole numbers, so that it does not matter which thread played which game.
"""

from typing import Any

import numpy as np

from simulator.bans import has_barred_kind
from simulator.facts import MAX_FACTS, MAX_SUBJECTS, ROOM, Facts
from simulator.game import MAX_PLAYERS, OVER, Table
from simulator.hooks import MAX_LEGAL_MOVES
from simulator.jit.kernels import kernel
from simulator.jit.primitives import (
    Tally,
    Vector,
    add_product,
    add_scaled,
    add_to_tally,
    call,
    clear_record,
    copy_record,
    keep_where_positive,
    next_bit,
    positive_bits,
    scratch,
    total,
)
from simulator.jit.records import Aligned, Array, Record, array
from simulator.luck import FIRST_PLAYER, luck_of, random_fraction, start_stream
from simulator.play import WHOLE_WIN, Batch, ask, make_move, margin_of, payoff_of, win_of
from simulator.view_facts import forget
from strategies.learned.network import (
    BIASES,
    CONTEXT,
    MAX_ROWS,
    POINTS_ROWS,
    POSITION,
    SECOND_LAYER,
    SLOTS,
    SUBJECT,
    UNKNOWN,
    WIN_ROWS,
    Network,
    Units,
    chance_to_win,
    exp,
    subject_of,
    value_of,
)
from strategies.learned.player import LONGEST_GAME, Observation, evaluate, score_move

UNIT = 1 << 13  # a gradient of 1, in a tally
MAX_TRANSITIONS = 1024
MAX_OPTIONS = 16 * MAX_LEGAL_MOVES
_LARGEST = 8.0  # of an error or an advantage, so that one freak game cannot wreck the weights
_NEGLIGIBLE = 3e-4
_WEIGHED = 5.0  # times its chance, up to 1: how far a forced move that went badly counts
_WIN_CRITIC = 2.0  # the weight of an error in the chance to win, beside one in the points


class Objective(Record):
    """The coefficients of the objective, for one step of training."""

    imitates: bool  # the moves are a teacher's, to be copied
    adopts: bool  # so are those of a pursuit
    weighs_pursuit: bool  # those are judged by how they turn out, as if it had chosen them
    epsilon: float  # the share of moves that are made by lot, and teach nothing
    gae_lambda: float
    entropy_bonus: float
    log_barrier: float  # unlike the entropy bonus, it still lifts a move whose chance is near 0
    win_weight: float  # this and the next turn the two advantages into one
    points_weight: float


class Transition(Aligned):
    """A decision that had more than one option, with what the network made of it."""

    units: Units
    seat: int
    first_fact: int
    changes_end: int
    first_option: int
    options: int
    chosen: int
    is_forced: bool  # by a pursuit
    is_ignored: bool
    win: float  # the chance that the network gave
    points: float  # those so far and those that it expected, in the network's units


class NextValue(Record):
    """The values at a seat's next decision, or at the game's end, and the advantages so far."""

    is_known: bool
    win: float
    points: float
    win_advantage: float
    points_advantage: float
    later: int  # the seat's transitions from here on that have a gradient
    later_sum: Vector  # of their gradients; a change to its facts lasts through them all


class Rollout(Aligned):
    """A game's transitions. An option's tags end where `ends` says, one place on."""

    transitions: Array[Transition] = array(MAX_TRANSITIONS)
    length: int
    options: int
    ends: Array[int] = array(MAX_OPTIONS, dtype=np.int32)
    scores: Array[float] = array(MAX_OPTIONS)
    chances: Array[float] = array(MAX_OPTIONS)
    pushes: Array[float] = array(ROOM)  # by a tag's place
    next_values: Array[NextValue] = array(MAX_PLAYERS)


class Gradient(Aligned):
    rows: Array[Tally] = array(MAX_ROWS)
    inputs: Array[Array[int]] = array(MAX_ROWS, 3)  # the amounts that each row added to each sum
    by_subject: Array[Vector] = array(MAX_SUBJECTS)  # of one transition, by subject
    transitions: int
    win_squares: int  # this and the next: of the advantages, as tallies
    points_squares: int
    new_count: int
    new_slots: Array[int] = array(SLOTS, dtype=np.int32)  # met, but without a row yet
    is_new: Array[bool] = array(SLOTS)


class Actor(Aligned):
    """One thread's share of a training."""

    gradient: Gradient
    rollout: Rollout
    observation: Observation
    objective: Objective
    lot: float  # this and the next are for the move in hand
    is_by_lot: bool
    observe: int  # this and the next two are addresses
    choose_move: int
    add_gradient: int
    payoffs: bool
    moves: int  # made so far


@kernel
def roll_out(batch: Batch, state: Any, rules: Record, actor: Actor, network: Network) -> int:
    """The actor takes each seat of the lineup that has no strategy, or imitates those that have.
    One of its seats follows any pursuit."""
    table = state.table
    while batch.game_id < batch.stop:
        luck = luck_of(batch.seed, batch.game_id)
        seating = batch.seatings[batch.game_id % batch.seating_count]
        for seat in range(batch.players):
            start_stream(batch.seated.rngs[seat], luck, FIRST_PLAYER - seat)
        call(batch.engine.set_up, state, rules, luck)
        if batch.rehearse:
            call(batch.rehearse, batch, state, rules, luck)
        pursuit = actor.observation.pursuit
        for seat in range(batch.players):
            is_bound = batch.lineup[0].strategy or seat == batch.game_id % batch.players
            pursuit.owed[seat] = pursuit.times if is_bound else 0
        while table.to_move != OVER and table.turns < LONGEST_GAME:
            player, rng = batch.lineup[seating[table.to_move]], batch.seated.rngs[table.to_move]
            move = ask(player, state, rules, rng) if player.strategy else -1
            if actor.objective.imitates or not player.strategy:
                actor.lot, epsilon = random_fraction(rng), actor.objective.epsilon
                actor.is_by_lot = epsilon > 0 and move < 0 and random_fraction(rng) < epsilon
                move = _act(state, rules, actor, network, move)
            make_move(batch.engine, state, rules, move)
        for seat in range(batch.players):
            end = actor.rollout.next_values[seat]
            end.is_known, end.win = True, win_of(table, batch.players, seat) / WHOLE_WIN
            end.points = _points(table, batch.players, seat, actor.payoffs, network.point)
        _learn(actor, network)
        actor.moves += table.turns
        batch.game_id += 1
    return 0


@kernel
def _points(table: Table, players: int, seat: int, payoffs: bool, usual: float) -> float:
    """Points are counted in usual margins. A seat that is told to hurry pays for each round."""
    points = payoff_of(table, seat) if payoffs else margin_of(table, players, seat)
    haste = table.fork_bans.haste if table.fork_bans.seat == seat else 0
    return points / usual - haste * table.rounds / 100


@kernel
def _learn(actor: Actor, network: Network) -> None:
    observation = actor.observation
    call(actor.add_gradient, actor.gradient, network, actor.rollout, observation, actor.objective)


@kernel
def _act(state: Any, rules: Any, actor: Actor, network: Network, told: int) -> int:
    table, observation, rollout = state.table, actor.observation, actor.rollout
    if (
        rollout.length == MAX_TRANSITIONS
        or rollout.options + MAX_LEGAL_MOVES >= MAX_OPTIONS
        or observation.facts.length + MAX_FACTS > ROOM
    ):
        _learn(actor, network)
    rollout.transitions[rollout.length].first_fact = observation.facts.length
    if call(actor.observe, table, state.seats[table.to_move], rules, observation, 0) == 1:
        return observation.moves.items[0]
    return call(actor.choose_move, actor, network, table, rules.players, told)


@kernel
def choose_move(actor: Actor, network: Network, table: Table, players: int, told: int) -> int:
    """Returns the move that it is told, if that is legal, or else one sampled from the policy.

    It reads only what all tables have, so it is compiled once for every game.
    """
    observation, rollout, seat, lot = actor.observation, actor.rollout, table.to_move, actor.lot
    transition = rollout.transitions[rollout.length]
    evaluate(network, observation, seat, transition.first_fact, transition.units)
    transition.seat, transition.changes_end = seat, observation.changes_end
    transition.first_option, transition.options = rollout.options, observation.moves.length
    transition.win = chance_to_win(network, transition.units)
    transition.points = _points(table, players, seat, actor.payoffs, network.point)
    transition.points += value_of(network, transition.units, POINTS_ROWS)
    _apply_policy(rollout, observation)
    for option in range(transition.options):
        if lot >= 0:
            transition.chosen = option
        lot -= rollout.chances[transition.first_option + option]
    if told >= 0:
        for option in range(transition.options):
            if observation.moves.items[option] == told:
                transition.chosen = option
    transition.is_forced = observation.pursuit.is_offered
    observation.pursuit.owed[seat] -= transition.is_forced
    if transition.is_forced and not observation.pursuit.marks[transition.chosen]:
        transition.chosen = _likeliest_pursued(observation, rollout, transition)
    # It would learn to count on a rival's ban, and so play the true game worse.
    transition.is_ignored = has_barred_kind(table) and table.fork_bans.seat != seat
    if actor.is_by_lot and not transition.is_forced:
        transition.chosen, transition.is_ignored = int(actor.lot * transition.options), True
    rollout.length += 1
    rollout.options += transition.options + 1
    return observation.moves.items[transition.chosen]


@kernel
def _likeliest_pursued(observation: Observation, rollout: Rollout, transition: Transition) -> int:
    best, top = 0, -1e300
    for option in range(transition.options):
        score = rollout.scores[transition.first_option + option]
        if observation.pursuit.marks[option] and score > top:
            best, top = option, score
    return best


@kernel
def _apply_policy(rollout: Rollout, observation: Observation) -> None:
    """Notes each option's score, and its chance by softmax."""
    first, count = rollout.options, observation.moves.length
    best, chances = -1e300, 0.0
    rollout.ends[first] = observation.ends[0]
    for option in range(count):
        score, stop = score_move(observation, option), observation.ends[option + 1]
        rollout.scores[first + option], rollout.ends[first + option + 1] = score, stop
        best = max(best, score)
    for option in range(first, first + count):
        rollout.chances[option] = exp(rollout.scores[option] - best)
        chances += rollout.chances[option]
    for option in range(first, first + count):
        rollout.chances[option] /= chances


@kernel
def add_gradient(
    gradient: Gradient, network: Network, rollout: Rollout, seen: Observation, objective: Objective
) -> int:
    """Adds the gradient of the whole rollout, going backwards, and then empties the rollout."""
    facts = seen.facts
    for place in range(rollout.length - 1, -1, -1):
        transition = rollout.transitions[place]
        ahead = rollout.next_values[transition.seat]
        if ahead.is_known and not transition.is_ignored:
            ahead.win_advantage = (
                ahead.win - transition.win + objective.gae_lambda * ahead.win_advantage
            )
            ahead.points_advantage = _clipped(
                ahead.points - transition.points + objective.gae_lambda * ahead.points_advantage
            )
            if transition.is_forced and not (objective.adopts or objective.weighs_pursuit):
                # It teaches nothing, and earlier choices are not blamed for it.
                ahead.win_advantage = ahead.points_advantage = 0.0
            _learn_from(gradient, network, rollout, seen, objective, transition)
            ahead.later += 1
            add_scaled(ahead.later_sum, gradient.by_subject[0], 1.0)
        ahead.is_known, ahead.win, ahead.points = True, transition.win, transition.points
        if ahead.later:
            _through_changes(gradient, network, facts, transition, ahead)
    for seat in range(MAX_PLAYERS):
        clear_record(rollout.next_values[seat])
        forget(facts.told[seat])  # It must be told all anew, since the weights may change.
        clear_record(seen.lasting[seat])
    rollout.length = rollout.options = facts.length = 0
    return 0


@kernel
def _through_changes(
    gradient: Gradient, network: Network, facts: Facts, transition: Transition, ahead: NextValue
) -> None:
    later_sum = scratch(Vector)
    copy_record(later_sum, ahead.later_sum)
    for place in range(transition.first_fact, transition.changes_end):
        row = _row_met(gradient, network, facts.slots[place])
        change = int(facts.amounts[place] * UNIT) - int(facts.former[place] * UNIT)
        add_to_tally(gradient.rows[row], later_sum, change)
        gradient.inputs[row][POSITION] += change * ahead.later


@kernel
def _clipped(number: float) -> float:
    return max(-_LARGEST, min(number, _LARGEST))


@kernel
def _learn_from(
    gradient: Gradient,
    network: Network,
    rollout: Rollout,
    seen: Observation,
    objective: Objective,
    transition: Transition,
) -> None:
    ahead, units, facts = rollout.next_values[transition.seat], transition.units, seen.facts
    win, points = ahead.win_advantage, ahead.points_advantage
    gradient.transitions += 1
    gradient.win_squares += int(win * win * UNIT * UNIT)
    gradient.points_squares += int(points * points * UNIT * UNIT)
    for subject in range(units.subjects):
        clear_record(gradient.by_subject[subject])
        own = min(subject, 1)
        _through_output(gradient, network, units, subject, WIN_ROWS + own, _WIN_CRITIC * win)
        _through_output(gradient, network, units, subject, POINTS_ROWS + own, points)
    advantage = _clipped(objective.win_weight * win + objective.points_weight * points)
    if objective.imitates or (objective.adopts and transition.is_forced):
        advantage = 1.0
    elif transition.is_forced and advantage < 0:
        # A move that it would never choose must not be pushed down without end.
        advantage *= min(
            1.0, _WEIGHED * rollout.chances[transition.first_option + transition.chosen]
        )
    _through_policy(gradient, network, rollout, seen, transition, advantage, objective)
    _through_second_layer(gradient, network, units)
    for subject in range(units.subjects):
        kind = SUBJECT if subject else POSITION
        _through_input(gradient, BIASES + kind, kind, gradient.by_subject[subject], 1.0)
    for place in range(transition.changes_end, rollout.ends[transition.first_option]):
        row, subject = _row_met(gradient, network, facts.slots[place]), facts.subjects[place]
        kind = SUBJECT if subject else POSITION
        _through_input(gradient, row, kind, gradient.by_subject[subject], facts.amounts[place])


@kernel
def _through_input(gradient: Gradient, row: int, kind: int, of_sum: Vector, amount: float) -> None:
    add_to_tally(gradient.rows[row], of_sum, amount * UNIT)
    gradient.inputs[row][kind] += int(amount * UNIT)


@kernel
def _through_policy(
    gradient: Gradient,
    network: Network,
    rollout: Rollout,
    seen: Observation,
    transition: Transition,
    advantage: float,
    objective: Objective,
) -> None:
    """The pushes must add up to 0, or every score would drift one way without end. So those that
    are too small to be worth the time go to the likeliest move."""
    first, mean_score, likeliest = transition.first_option, 0.0, transition.first_option
    barrier, pushed = objective.log_barrier * 2 / transition.options, 0.0
    for option in range(first, first + transition.options):
        mean_score += rollout.chances[option] * rollout.scores[option]
        likeliest = option if rollout.chances[option] > rollout.chances[likeliest] else likeliest
    for option in range(first, first + transition.options):
        chance = rollout.chances[option]
        push = advantage * ((1.0 if option == first + transition.chosen else 0.0) - chance)
        push -= objective.entropy_bonus * chance * (rollout.scores[option] - mean_score)
        push += barrier * (1 / transition.options - chance)
        if option != likeliest and abs(push) > _NEGLIGIBLE:
            _push(rollout, seen, option, push)
            pushed += push
    _push(rollout, seen, likeliest, -pushed)
    tags, units = seen.facts, transition.units
    for place in range(rollout.ends[first], rollout.ends[first + transition.options]):
        if rollout.pushes[place]:
            row, subject = (
                _row_met(gradient, network, tags.slots[place]),
                subject_of(units, tags, place),
            )
            _through_output(gradient, network, units, subject, row, rollout.pushes[place])
            rollout.pushes[place] = 0.0


@kernel
def _push(rollout: Rollout, seen: Observation, option: int, push: float) -> None:
    """A tag that several moves have is pushed once, at its first place."""
    for place in range(rollout.ends[option], rollout.ends[option + 1]):
        rollout.pushes[seen.scored.firsts[place]] += push * seen.facts.amounts[place]


@kernel
def _through_output(
    gradient: Gradient, network: Network, units: Units, subject: int, row: int, push: float
) -> None:
    add_to_tally(gradient.rows[row], units.last[subject], push * UNIT)
    add_scaled(gradient.by_subject[subject], network.rows[row], push)


@kernel
def _through_second_layer(gradient: Gradient, network: Network, units: Units) -> None:
    """Turns `by_subject` into the gradient of the sum of each subject's own facts."""
    context, pool = scratch(Vector), scratch(Vector)
    passed, whole = scratch(Vector), scratch(Vector)
    for subject in range(units.subjects):
        own = gradient.by_subject[subject]
        keep_where_positive(own, own, units.last[subject])
        add_scaled(context, own, 1.0)
    active = positive_bits(units.pool)
    while active:
        unit, active = next_bit(active)
        products = scratch(Vector)
        add_product(products, network.rows[SECOND_LAYER + unit], context, 1.0)
        pool.of[unit] = total(products)
        _through_input(gradient, SECOND_LAYER + unit, CONTEXT, context, units.pool.of[unit])
    _through_input(gradient, BIASES + CONTEXT, CONTEXT, context, 1.0)
    for subject in range(units.subjects):
        keep_where_positive(passed, pool, units.first[subject])
        add_scaled(gradient.by_subject[subject], passed, 1 / units.subjects)
        add_scaled(whole, gradient.by_subject[subject], 1.0)
    copy_record(gradient.by_subject[0], whole)


@kernel
def _row_met(gradient: Gradient, network: Network, slot: int) -> int:
    row = network.row_of[slot]
    if row == UNKNOWN and not gradient.is_new[slot]:
        gradient.is_new[slot] = True
        gradient.new_slots[gradient.new_count] = slot
        gradient.new_count += 1
    return row
