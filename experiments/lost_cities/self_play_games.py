"""The compiled half of self-play: play games by the network's own odds, and sum its gradient.

It is actor-critic. The critic, a second network, foretells what the mover will score in each suit.
A move is made likelier when the margin then comes out better than foretold.
"""

import math

from experiments.lost_cities.self_play_gradient import Pass, Pupil, backward, forward
from simulator.game import OVER
from simulator.jit.kernels import kernel
from simulator.jit.primitives import call, clear_record, copy_record, scratch
from simulator.jit.records import Array, Record, array
from simulator.lost_cities.cards import MAX_SUITS, SUIT_LENGTH, Cards, has_rank, rank_sum
from simulator.lost_cities.moves import DECK, parts, with_source
from simulator.lost_cities.state import (
    Rules,
    Seat,
    State,
    Table,
    expedition_score,
    fits_mine,
    mine,
    multiplier,
    unseen,
)
from simulator.luck import FIRST_PLAYER, Stream, luck_of, random_fraction, start_stream
from simulator.play import Addresses, Player, ask, make_move
from strategies.lost_cities.features import Deal, Facts, describe, survey
from strategies.lost_cities.network import (
    DRAW,
    OUTPUTS,
    PLACINGS,
    Scores,
    piles_on_offer,
    placings,
)
from strategies.lost_cities.ratings import NONE, only_if

COPYING = 0.5  # what a teacher's move counts as, on the critic's scale
MOST_TURNS = 3 * MAX_SUITS * SUIT_LENGTH  # `drags_on` keeps a deal below this


class Thought(Record):
    """One suit, at one turn."""

    facts: Facts
    open_facts: Facts  # with both hands open
    actor: Pass
    critic: Pass
    foretold: float  # the mover's final score in it
    surprise: Scores  # for each choice: 1 if it was made, less its chance
    spread: Scores  # for each choice: an even chance, less its own


class Turn(Record):
    seat: int
    taught: int  # the teacher's move, or NONE
    by_rival: bool
    drew_discard: bool
    suits: Array[Thought] = array(MAX_SUITS)


class Choice(Record):
    move: int
    suit: int
    output: int
    score: float
    weight: float


class Odds(Record):
    length: int
    choices: Array[Choice] = array(MAX_SUITS * PLACINGS)


class Scoring(Record):
    seats: Array[Array[float]] = array(2, MAX_SUITS)


class Lesson(Record):
    """Games to learn from. The loop counts `game` up towards `stop`."""

    engine: Addresses
    rival: Player  # zeros for self-play
    teacher: Player  # whose moves it copies at first; then zeros
    seed: int
    game: int
    stop: int
    point: float  # a point, on the critic's scale
    foresight: float  # how far a move answers for what follows: lambda, in TD(lambda)
    curiosity: float  # the reward for keeping its odds even
    delay_cost: float  # for each draw from a pile, so that games stay brisk
    actor: Pupil
    critic: Pupil
    turns: Array[Turn] = array(MOST_TURNS)


@kernel
def learn_from_games(lesson: Lesson, state: State, rules: Rules) -> int:
    while lesson.game < lesson.stop:
        play_deal(lesson, state, rules)
        look_back(lesson, state.table, rules, state.table.turns)
        lesson.game += 1
    return 0


@kernel
def play_deal(lesson: Lesson, state: State, rules: Rules) -> None:
    table, luck, rng = state.table, luck_of(lesson.seed, lesson.game), scratch(Stream)
    start_stream(rng, luck, FIRST_PLAYER)
    call(lesson.engine.set_up, state, rules, luck)
    while table.to_move != OVER:
        turn, me = lesson.turns[table.turns], state.seats[table.to_move]
        turn.taught = ask(lesson.teacher, state, rules, rng) if lesson.teacher.strategy else NONE
        foretell(lesson, state, rules, turn)
        turn.by_rival = lesson.rival.strategy != 0 and table.to_move == lesson.game & 1
        move = choose_placing(lesson, table, me, rules, rng, turn)
        move = with_source(move, choose_source(table, me, rules, rng, turn, move))
        move = ask(lesson.rival, state, rules, rng) if turn.by_rival else move
        make_move(lesson.engine, state, rules, move)


@kernel
def foretell(lesson: Lesson, state: State, rules: Rules, turn: Turn) -> None:
    """The critic, which takes no part in play, sees both hands. Blind, it would count as a gain
    any move that merely shows the rival what cards it cannot hope for."""
    table, deal, truly_known = state.table, scratch(Deal), scratch(Cards)
    me, known = state.seats[table.to_move], table.sides[1 - table.to_move].known
    copy_record(truly_known, known)
    copy_record(known, state.seats[1 - table.to_move].hand)
    survey(table, me, rules, deal)
    deal.share = int(200 * (deal.turns - 1) / table.cards_left)
    for suit in range(rules.suits):
        thought = turn.suits[suit]
        held = describe(table, me, rules, deal, suit, thought.open_facts)
        forward(lesson.critic, thought.open_facts, thought.critic)
        rough = lesson.point * rough_score(table, me, rules, deal, suit, held)
        thought.foretold = rough + thought.critic.scores.of[0]
    copy_record(known, truly_known)


@kernel
def choose_placing(
    lesson: Lesson, table: Table, me: Seat, rules: Rules, rng: Stream, turn: Turn
) -> int:
    deal, odds, turn.seat = scratch(Deal), scratch(Odds), table.to_move
    survey(table, me, rules, deal)
    for suit in range(rules.suits):
        thought = turn.suits[suit]
        held = describe(table, me, rules, deal, suit, thought.facts)
        moves = placings(table, me, suit, held)
        forward(lesson.actor, thought.facts, thought.actor)
        clear_record(thought.surprise)
        clear_record(thought.spread)
        for place in range(PLACINGS):
            add_choice(odds, turn, suit, place, moves[place])
    chosen = draw_lots(odds, False, with_source(turn.taught, DECK), rng, turn)
    return odds.choices[0].move if chosen == NONE else chosen  # NONE only by rounding


@kernel
def choose_source(table: Table, me: Seat, rules: Rules, rng: Stream, turn: Turn, move: int) -> int:
    odds, piles = scratch(Odds), piles_on_offer(table, me, rules, move)
    for suit in range(rules.suits):
        add_choice(odds, turn, suit, DRAW + parts(move)[0], only_if(has_rank(piles, suit), suit))
    chosen = draw_lots(odds, True, parts(turn.taught)[3], rng, turn)
    turn.drew_discard = chosen != NONE
    return DECK if chosen == NONE else chosen


@kernel
def rough_score(table: Table, me: Seat, rules: Rules, deal: Deal, suit: int, held: int) -> float:
    """A first guess at a started expedition's score, so that the critic has only to correct it."""
    played, hoped = mine(table), unseen(table, me, suit) & fits_mine(table, me, suit)
    points = rank_sum(played.ranks[suit] | held) + deal.share / 256 * rank_sum(hoped)
    factor = multiplier(rules, played.handshakes[suit]) * (played.ranks[suit] != 0)
    return (points - rules.expedition_cost) * factor


@kernel
def suit_score(table: Table, rules: Rules, seat: int, suit: int) -> int:
    return expedition_score(table.sides[seat].expeditions, rules, suit)


@kernel
def add_choice(odds: Odds, turn: Turn, suit: int, output: int, move: int) -> None:
    choice = odds.choices[odds.length]
    choice.move, choice.suit, choice.output = move, suit, output
    choice.score = turn.suits[suit].actor.scores.of[output]
    odds.length += move != NONE


@kernel
def draw_lots(odds: Odds, may_decline: bool, taught: int, rng: Stream, turn: Turn) -> int:
    """A move, by the softmax of the scores. Declining them all scores 0, and gives NONE."""
    total = 1.0 * may_decline
    for place in range(odds.length):
        choice = odds.choices[place]
        choice.weight = math.exp(max(-600.0, min(choice.score, 600.0)))
        total += choice.weight
    lot, chosen = random_fraction(rng), NONE
    for place in range(odds.length):
        choice = odds.choices[place]
        chance, thought = choice.weight / total, turn.suits[choice.suit]
        hit = (lot >= 0) & (lot < chance)
        lot, chosen = lot - chance, choice.move if hit else chosen
        made = hit if turn.taught == NONE else choice.move == taught
        thought.surprise.of[choice.output] = made - chance
        thought.spread.of[choice.output] = 1 / (odds.length + may_decline) - chance
    return chosen


@kernel
def look_back(lesson: Lesson, table: Table, rules: Rules, length: int) -> None:
    """Go through the turns from the last, comparing what came with what was foretold.

    The rival's score is foretold from its own view a turn earlier, so a gift to it shows at once.
    """
    came = scratch(Scoring)
    for seat in range(2):
        for suit in range(rules.suits):
            came.seats[seat][suit] = lesson.point * suit_score(table, rules, seat, suit)
    for place in range(length - 1, -1, -1):
        turn, before = lesson.turns[place], lesson.turns[max(0, place - 1)]
        ours, theirs = came.seats[turn.seat], came.seats[1 - turn.seat]
        advantage = -lesson.delay_cost * turn.drew_discard
        for suit in range(rules.suits):
            error = ours[suit] - turn.suits[suit].foretold
            teach_critic(lesson, turn.suits[suit], error)
            ours[suit] -= (1 - lesson.foresight) * error
            advantage += error - (theirs[suit] - before.suits[suit].foretold)
        for suit in range(rules.suits * (not turn.by_rival)):
            teach_actor(lesson, turn.suits[suit], advantage if turn.taught == NONE else COPYING)


@kernel
def teach_critic(lesson: Lesson, thought: Thought, error: float) -> None:
    slopes = scratch(Scores)
    slopes.of[0] = error
    backward(lesson.critic, thought.open_facts, thought.critic, slopes, 1)


@kernel
def teach_actor(lesson: Lesson, thought: Thought, advantage: float) -> None:
    slopes = scratch(Scores)
    for output in range(OUTPUTS):
        curious = lesson.curiosity * thought.spread.of[output]
        slopes.of[output] = advantage * thought.surprise.of[output] + curious
    backward(lesson.actor, thought.facts, thought.actor, slopes, OUTPUTS)
