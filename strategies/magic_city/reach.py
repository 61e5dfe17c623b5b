"""An upper bound on what is left of a turn: could it bring both the lead and a certain Election?"""

from simulator.jit.kernels import kernel, seldom
from simulator.jit.primitives import count_bits, scratch
from simulator.jit.records import Array, Record, array
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import plain, view
from simulator.magic_city import state as s
from simulator.magic_city.letters import count_of, letter
from simulator.magic_city.state import Design, Player, Rules, Seat, Table
from simulator.play import margin_of

MOST_DRAWS = 6  # from the market deck, in one turn
_MOST_PLAYS = 6  # of cards that give no play back
_TRADING = (m.TO_BUY, m.TO_PAY, m.TO_GAIN)


class Reach(Record):
    points: int  # on the margin
    draws: int  # from the market deck
    plays: int


class Knapsack(Record):
    """By plays at most and draws at least: the most points plus 1, or 0 if there is no way."""

    points: Array[Array[int]] = array(_MOST_PLAYS + 1, MOST_DRAWS + 1)


@seldom
def is_in_reach(table: Table, me: Seat, rules: Rules) -> bool:
    player, free, others, letters = view.my_player(table), scratch(Reach), scratch(Reach), 0
    ends_round = table.phase == s.WORKER_PHASE and table.turn == rules.players - 1
    if rules.finish_round and not ends_round:
        return False
    for place in range(me.hand.length):
        letters += letter(rules.designs[me.hand.cards[place]].type)
    free.plays, free.draws = table.plays_left, ends_round
    if table.phase == s.WORKER_PHASE:
        _add_spots(free, table, player, rules)
    if table.effect.running:
        _add_effect(free, rules.designs[table.effect.source], player, rules, letters)
    for place in range(me.hand.length if free.plays else 0):
        card = scratch(Reach)
        _rate_card(card, rules.designs[me.hand.cards[place]], player, rules, letters)
        total = free if card.plays else others
        total.points, total.draws = total.points + card.points, total.draws + card.draws
        total.plays += card.plays - 1
    draws = 0 if table.election_drawn else max(0, rules.last_draw - table.draws - free.draws)
    points = 1 - margin_of(table, rules.players, table.to_move) - free.points
    if draws > min(others.draws, MOST_DRAWS) or points > others.points:
        return False
    return _most_points(me, player, rules, letters, free.plays, draws) >= max(0, points)


@kernel
def _most_points(
    me: Seat, player: Player, rules: Rules, letters: int, plays: int, draws: int
) -> int:
    """From so many cards that give no play back, making so many draws; -1 if they cannot."""
    best = scratch(Knapsack)
    for count in range(_MOST_PLAYS + 1):
        best.points[count][0] = 1
    for place in range(me.hand.length):
        card = scratch(Reach)
        _rate_card(card, rules.designs[me.hand.cards[place]], player, rules, letters)
        if not card.plays:
            _pack(best, card)
    return best.points[min(plays, _MOST_PLAYS)][draws] - 1


@kernel
def _rate_card(card: Reach, design: Design, player: Player, rules: Rules, in_hand: int) -> None:
    _add_effect(card, design, player, rules, in_hand)
    card.points = max(card.points, design.points)


@kernel
def _add_spots(reach: Reach, table: Table, player: Player, rules: Rules) -> None:
    """Those that have yet to act or are acting, and the challenges."""
    reach.plays += table.due >> s.EXTRA_CARD & 1
    reach.draws += count_bits(table.due >> s.MARKET_1) + count_bits(table.due_twice)
    reach.draws += (table.due >> s.FREE_CARD & 1) + (table.decision in _TRADING)
    reach.points += rules.spot_points * (table.due >> s.SCORE & 1)
    for slot in range(rules.open_challenges):
        if table.row[slot] != s.NO_CHALLENGE:
            challenge = rules.challenges[table.row[slot]]
            near = view.letters_short(player, challenge.letters) <= reach.plays
            reach.points += challenge.points * (near or table.decision == m.TO_SPEND)


@kernel
def _add_effect(reach: Reach, design: Design, player: Player, rules: Rules, in_hand: int) -> None:
    for number in range(design.step_count):
        step = design.steps[number]
        if step.verb == verb.SCORE:
            count = plain.things_counted(player, step.counted)
            reach.points += step.amount * (count + _growth(step.counted, player, rules, in_hand))
        reach.points += 2 * step.amount * (step.verb == verb.TAKE)
        reach.plays += step.amount * (step.verb == verb.PLAY)
        reach.draws += step.amount * (step.verb == verb.ADVANCE) + (step.verb == verb.GAIN)


@kernel
def _growth(counted: int, player: Player, rules: Rules, in_hand: int) -> int:
    """What the turn's other plays could add to a count."""
    if counted < plain.PER_WORKER:
        return count_of(in_hand, counted)
    if counted == plain.PER_WORKER:
        return rules.max_workers - plain.things_counted(player, counted)
    room = view.reserve_limit(player, rules) - player.reserve.length
    return max(0, room) if counted == plain.PER_RESERVE_CARD else 0


@kernel
def _pack(best: Knapsack, card: Reach) -> None:
    for plays in range(_MOST_PLAYS, 0, -1):
        for draws in range(MOST_DRAWS + 1):
            without = best.points[plays - 1][max(0, draws - card.draws)]
            if without:
                best.points[plays][draws] = max(best.points[plays][draws], without + card.points)
