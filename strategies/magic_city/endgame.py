"""Sure wins: a player about to end the game in defeat first searches its turn for a win.

Lines are played by the rules, in a world where every unseen card is a blank. A sure win holds
wherever the Election lies. Dice, reactions and scoring at the Election leave nothing sure, so
there is no search unless the lists are plain.
"""

from simulator.bans import forget_rivals_bans
from simulator.game import NO_MOVE, OVER
from simulator.hooks import Moves
from simulator.jit.kernels import cold, kernel
from simulator.jit.primitives import call, copy_record, count_bits, scratch
from simulator.jit.records import Array, Record, array
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.legal import legal_moves
from simulator.magic_city.packing import PER_RESERVE_CARD, PER_WORKER, things_counted
from simulator.magic_city.state import (
    MAGIC,
    POLITICS,
    Design,
    Player,
    Rules,
    Seat,
    State,
    Table,
    count_of,
    letter,
)
from simulator.play import margin_of
from strategies.magic_city.heuristic import best_rated
from strategies.magic_city.tables import NO_CEILING, move_in
from strategies.magic_city.weights import Weights

_MOST_DRAWS = 6  # from the market deck, in one turn
_MOST_PLAYS = 6  # of cards that give no play back
_TRADING = (m.TO_BUY, m.TO_PAY, m.TO_GAIN)
_BLANK = MAGIC  # the generic Magic card, which does nothing
_MOST_MOVES = 16  # in a line
_MOST_CHOICES = 24  # at one decision
_MOST_LINES = 250  # more find hardly any more wins, and slow every sweep
_LOST, _OPEN, _WON = range(3)


class Line(Record):
    """A turn's moves so far. At each depth, the move made is the last of the choices left."""

    length: int
    left: Array[int] = array(_MOST_MOVES)
    choices: Array[Array[int]] = array(_MOST_MOVES, _MOST_CHOICES)


@kernel
def may_turn_the_game(table: Table, me: Seat, rules: Rules) -> bool:
    """A quick test, which passes nearly all decisions by."""
    if table.draws + _MOST_DRAWS < rules.last_draw and not table.election_drawn:
        return False
    if not rules.lists.plain:
        return False
    if table.phase not in (s.ACT_PHASE, s.WORKER_PHASE) or table.to_move != table.active:
        return False
    return margin_of(table, rules.players, table.to_move) <= 0 and is_in_reach(table, me, rules)


@cold
def search_turn(table: Table, me: Seat, rules: Rules, w: Weights, planned: int) -> int:
    """The planned move, unless the player's own line may lose the game and another surely wins."""
    world = scratch(State)
    _imagine_blanks(world, table, me, rules)
    if not _heads_for_defeat(scratch(State), world, rules, w):
        return planned
    return sure_win(table, me, rules, w.step, planned)


@kernel
def sure_win(table: Table, me: Seat, rules: Rules, step: int, planned: int) -> int:
    """The first move of a line that surely wins this turn, or else the planned one."""
    world, state, line = scratch(State), scratch(State), scratch(Line)
    _imagine_blanks(world, table, me, rules)
    _extend(line, world, rules)
    for _ in range(_MOST_LINES):
        outcome = _follow(line, state, world, rules, step, rules.last_draw)
        if outcome == _WON and _wins_if_early(line, state, world, rules, step):
            return _move_at(line, 0)
        goes_on = outcome == _OPEN and line.length < _MOST_MOVES
        if goes_on and is_in_reach(state.table, state.seats[table.to_move], rules):
            _extend(line, state, rules)
        else:
            line.left[line.length - 1] -= 1
        while line.left[line.length - 1] == 0:
            line.length -= 1
            if line.length == 0:
                return planned
            line.left[line.length - 1] -= 1
    return planned


@kernel
def _heads_for_defeat(state: State, world: State, rules: Rules, w: Weights) -> bool:
    """If it plays its turn by its ratings, and the Election comes as soon as it can."""
    copy_record(state, world)
    state.election_draw = max(rules.first_draw, world.table.draws + 1)
    while _outcome(state, world, rules) == _OPEN:
        rated = best_rated(state.table, state.seats[world.table.to_move], rules, w, NO_CEILING)
        if not call(w.step, state, rules, move_in(rated)):
            return False
    return state.table.to_move == OVER and _outcome(state, world, rules) == _LOST


@kernel
def _imagine_blanks(world: State, table: Table, me: Seat, rules: Rules) -> None:
    """Rivals get no hand, so that an attack on it asks them nothing."""
    copy_record(world.table, table)
    forget_rivals_bans(world.table)
    for seat in range(rules.players):
        if seat != table.to_move:
            world.table.players[seat].hand_count = 0
    mine = world.seats[table.to_move]
    copy_record(mine, me)
    world.market_deck.length, world.table.challenges_left = rules.market_deck_size, 0
    for pile in (mine.deck, world.table.players[table.to_move].discards, world.market_deck):
        for place in range(pile.length):
            pile.cards[place] = _BLANK


@kernel
def _extend(line: Line, state: State, rules: Rules) -> None:
    """By the choices that could matter. Any spot or market slot is as good as another."""
    table, moves, depth = state.table, scratch(Moves), line.length
    me = state.seats[table.to_move]
    legal_moves(table, me, rules, moves)
    line.length, line.left[depth], last = depth + 1, 0, NO_MOVE
    for place in range(moves.length):
        kind, first, _ = m.parts(moves.items[place])
        if kind in (m.PLACE, m.RECALL, m.MOVE, m.BUY, m.GAIN, m.SWAP, m.EVICT, m.KNOCK):
            first = 0
        is_new, last = m.move_of(kind, first) != last, m.move_of(kind, first)
        if is_new and line.left[depth] < _MOST_CHOICES and _may_help(table, me, rules, kind, first):
            line.choices[depth][line.left[depth]] = moves.items[place]
            line.left[depth] += 1


@kernel
def _may_help(table: Table, me: Seat, rules: Rules, kind: int, card: int) -> bool:
    """A play that scores nothing itself can help only by being counted, or towards a challenge."""
    if kind not in (m.RESERVE, m.USE) or (kind == m.USE and rules.designs[card].type == POLITICS):
        return kind != m.EFFECT or card != _BLANK
    counted = table.phase == s.WORKER_PHASE and kind == m.RESERVE
    for place in range(me.hand.length):
        design = rules.designs[me.hand.cards[place]]
        for number in range(design.step_count):
            thing = design.steps[number].counted
            counted |= thing == (PER_RESERVE_CARD if kind == m.RESERVE else PER_WORKER)
    return counted and card != _BLANK


@kernel
def _move_at(line: Line, depth: int) -> int:
    return line.choices[depth][line.left[depth] - 1]


@kernel
def _follow(line: Line, state: State, world: State, rules: Rules, step: int, election: int) -> int:
    """Play a line from the start, with the Election at this draw."""
    copy_record(state, world)
    state.election_draw = election
    for depth in range(line.length):
        if state.table.to_move != OVER and not call(step, state, rules, _move_at(line, depth)):
            return _LOST
    return _outcome(state, world, rules)


@kernel
def _outcome(state: State, world: State, rules: Rules) -> int:
    """A turn that has passed with no win counts as lost."""
    table, seat = state.table, world.table.to_move
    if table.to_move == OVER:
        return _WON if margin_of(table, rules.players, seat) > 0 else _LOST
    return _OPEN if table.to_move == seat and table.phase == world.table.phase else _LOST


@kernel
def _wins_if_early(line: Line, state: State, world: State, rules: Rules, step: int) -> bool:
    for election in range(max(rules.first_draw, world.table.draws + 1), rules.last_draw):
        if _follow(line, state, world, rules, step, election) != _WON:
            return False
    return True


class Reach(Record):
    points: int  # on the margin
    draws: int  # from the market deck
    plays: int


class Knapsack(Record):
    """By plays at most and draws at least: the most points plus 1, or 0 if there is no way."""

    points: Array[Array[int]] = array(_MOST_PLAYS + 1, _MOST_DRAWS + 1)


@cold
def is_in_reach(table: Table, me: Seat, rules: Rules) -> bool:
    """By an upper bound, could the rest of the turn bring the lead and a certain Election?"""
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
    if draws > min(others.draws, _MOST_DRAWS) or points > others.points:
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
            count = things_counted(player, step.counted)
            reach.points += step.amount * (count + _growth(step.counted, player, rules, in_hand))
        reach.points += 2 * step.amount * (step.verb == verb.TAKE)
        reach.plays += step.amount * (step.verb == verb.PLAY)
        reach.draws += step.amount * (step.verb == verb.ADVANCE) + (step.verb == verb.GAIN)


@kernel
def _growth(counted: int, player: Player, rules: Rules, in_hand: int) -> int:
    """What the turn's other plays could add to a count."""
    if counted < PER_WORKER:
        return count_of(in_hand, counted)
    if counted == PER_WORKER:
        return rules.max_workers - things_counted(player, counted)
    room = view.reserve_limit(player, rules) - player.reserve.length
    return max(0, room) if counted == PER_RESERVE_CARD else 0


@kernel
def _pack(best: Knapsack, card: Reach) -> None:
    for plays in range(_MOST_PLAYS, 0, -1):
        for draws in range(_MOST_DRAWS + 1):
            without = best.points[plays - 1][max(0, draws - card.draws)]
            if without:
                best.points[plays][draws] = max(best.points[plays][draws], without + card.points)
