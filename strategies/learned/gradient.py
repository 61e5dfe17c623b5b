"""From the choices of a game to the gradient: actor-critic, with generalised advantage estimation.

Gradients are tallied in whole numbers, so that it does not matter which thread played which game.
"""

import numpy as np

from simulator.facts import MAX_SUBJECTS, Facts
from simulator.game import MAX_LEGAL_MOVES, MAX_PLAYERS
from simulator.jit.kernels import kernel
from simulator.jit.primitives import clear_record, copy_record, scratch
from simulator.jit.records import Aligned, Array, Record, array
from simulator.jit.vectors import (
    Tally,
    Vector,
    add_product,
    add_scaled,
    add_to_tally,
    keep_where_positive,
    positive_bits,
    total,
)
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
    next_unit,
    subject_of,
)

UNIT = 1 << 13  # a gradient of 1, in a tally
MAX_CHOICES = 1024
MAX_OPTIONS = 16 * MAX_LEGAL_MOVES
_LARGEST = 8.0  # of an error or an advantage, so that one freak game cannot wreck the weights
_NEGLIGIBLE = 3e-4
_WIN_CRITIC = 2.0  # the weight of an error in the chance to win, beside one in the points


class Lesson(Record):
    """How to learn from the games of one step."""

    teacher: bool  # the moves are a teacher's, to be copied
    gae_lambda: float
    entropy_bonus: float
    log_barrier: float  # unlike the entropy bonus, it still lifts a move whose chance is near 0
    win_weight: float  # this and the next turn the two advantages into one
    points_weight: float


class Choice(Aligned):
    units: Units
    seat: int
    first_fact: int
    first_option: int
    options: int
    chosen: int
    win: float  # the chance that the network gave
    points: float  # those so far and those that it expected, in the network's units


class Outlook(Record):
    """A seat's next choice, or the game's end, while going backwards through the game."""

    is_known: bool
    win: float
    points: float
    win_advantage: float
    points_advantage: float


class Episode(Aligned):
    """A game's choices. An option's tags end where `ends` says, one place on."""

    choices: Array[Choice] = array(MAX_CHOICES)
    length: int
    options: int
    ends: Array[int] = array(MAX_OPTIONS, dtype=np.int32)
    scores: Array[float] = array(MAX_OPTIONS)
    chances: Array[float] = array(MAX_OPTIONS)
    outlooks: Array[Outlook] = array(MAX_PLAYERS)


class Gradient(Aligned):
    rows: Array[Tally] = array(MAX_ROWS)
    inputs: Array[Array[int]] = array(MAX_ROWS, 3)  # the amounts that each row added to each sum
    by_subject: Array[Vector] = array(MAX_SUBJECTS)  # of one choice, for each subject's units
    choices: int
    win_squares: int  # this and the next: of the advantages, as tallies
    points_squares: int
    new_count: int
    new_slots: Array[int] = array(SLOTS, dtype=np.int32)  # met, but without a row yet
    is_new: Array[bool] = array(SLOTS)


@kernel
def add_gradient(
    gradient: Gradient, network: Network, episode: Episode, facts: Facts, lesson: Lesson
) -> int:
    """Of the whole episode, which is then emptied."""
    for place in range(episode.length - 1, -1, -1):
        choice = episode.choices[place]
        ahead = episode.outlooks[choice.seat]
        if ahead.is_known:
            ahead.win_advantage = ahead.win - choice.win + lesson.gae_lambda * ahead.win_advantage
            ahead.points_advantage = _limited(
                ahead.points - choice.points + lesson.gae_lambda * ahead.points_advantage
            )
            _learn_from(gradient, network, episode, facts, lesson, choice)
        ahead.is_known, ahead.win, ahead.points = True, choice.win, choice.points
    for seat in range(MAX_PLAYERS):
        clear_record(episode.outlooks[seat])
    episode.length = episode.options = facts.length = 0
    return 0


@kernel
def _limited(number: float) -> float:
    return max(-_LARGEST, min(number, _LARGEST))


@kernel
def _learn_from(
    gradient: Gradient,
    network: Network,
    episode: Episode,
    facts: Facts,
    lesson: Lesson,
    choice: Choice,
) -> None:
    ahead, units = episode.outlooks[choice.seat], choice.units
    win, points = ahead.win_advantage, ahead.points_advantage
    gradient.choices += 1
    gradient.win_squares += int(win * win * UNIT * UNIT)
    gradient.points_squares += int(points * points * UNIT * UNIT)
    for subject in range(units.subjects):
        clear_record(gradient.by_subject[subject])
        own = min(subject, 1)
        _through_output(gradient, network, units, subject, WIN_ROWS + own, _WIN_CRITIC * win)
        _through_output(gradient, network, units, subject, POINTS_ROWS + own, points)
    advantage = _limited(lesson.win_weight * win + lesson.points_weight * points)
    _through_policy(
        gradient, network, episode, facts, choice, 1.0 if lesson.teacher else advantage, lesson
    )
    _through_second_layer(gradient, network, units)
    for subject in range(units.subjects):
        kind = SUBJECT if subject else POSITION
        _through_input(gradient, BIASES + kind, kind, gradient.by_subject[subject], 1.0)
    for place in range(choice.first_fact, episode.ends[choice.first_option]):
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
    episode: Episode,
    tags: Facts,
    choice: Choice,
    advantage: float,
    lesson: Lesson,
) -> None:
    """The pushes must add up to 0, or every score would drift one way without end. So those that
    are too small to be worth the time go to the likeliest move."""
    first, mean_score, likeliest = choice.first_option, 0.0, choice.first_option
    barrier, pushed = lesson.log_barrier * 2 / choice.options, 0.0
    for option in range(first, first + choice.options):
        mean_score += episode.chances[option] * episode.scores[option]
        likeliest = option if episode.chances[option] > episode.chances[likeliest] else likeliest
    for option in range(first, first + choice.options):
        chance = episode.chances[option]
        push = advantage * ((option == first + choice.chosen) - chance)
        push -= lesson.entropy_bonus * chance * (episode.scores[option] - mean_score)
        push += barrier * (1 / choice.options - chance)
        if option != likeliest and abs(push) > _NEGLIGIBLE:
            _through_tags(gradient, network, episode, tags, choice.units, option, push)
            pushed += push
    _through_tags(gradient, network, episode, tags, choice.units, likeliest, -pushed)


@kernel
def _through_tags(
    gradient: Gradient,
    network: Network,
    episode: Episode,
    tags: Facts,
    units: Units,
    option: int,
    push: float,
) -> None:
    for place in range(episode.ends[option], episode.ends[option + 1]):
        row, subject = (
            _row_met(gradient, network, tags.slots[place]),
            subject_of(units, tags, place),
        )
        _through_output(gradient, network, units, subject, row, push * tags.amounts[place])


@kernel
def _through_output(
    gradient: Gradient, network: Network, units: Units, subject: int, row: int, push: float
) -> None:
    add_to_tally(gradient.rows[row], units.last[subject], push * UNIT)
    add_scaled(gradient.by_subject[subject], network.rows[row], push)


@kernel
def _through_second_layer(gradient: Gradient, network: Network, units: Units) -> None:
    """Turns `by_subject` into the gradient of the sum of each subject's own facts."""
    context, pool, passed, whole = (
        scratch(Vector),
        scratch(Vector),
        scratch(Vector),
        scratch(Vector),
    )
    for subject in range(units.subjects):
        own = gradient.by_subject[subject]
        keep_where_positive(own, own, units.last[subject])
        add_scaled(context, own, 1.0)
    active = positive_bits(units.pool)
    while active:
        unit, active = next_unit(active)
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
