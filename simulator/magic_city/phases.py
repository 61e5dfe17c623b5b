"""A round's four phases. Each function does the next small thing, or asks for a decision."""

from simulator.cards.effect import begin, is_busy
from simulator.cards.piles import move_all
from simulator.game import OVER
from simulator.jit.kernels import kernel
from simulator.jit.primitives import lowest_bit
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view, workers
from simulator.magic_city.cards import discard_hand, draw_cards, end_what_lasts_a_round, score
from simulator.magic_city.challenges import any_open, any_to_complete, count_round_on_offer
from simulator.magic_city.effects import NOWHERE
from simulator.magic_city.market import advance_market
from simulator.magic_city.resolving import count_votes, resolve
from simulator.magic_city.state import Player, Rules, State, Table
from simulator.magic_city.triggers import awaited, fire
from simulator.magic_city.words import EACH_ROUND, ELECTION, TURN_BEGINS


@kernel
def carry_on(state: State, rules: Rules) -> None:
    """Play on by the rules until someone has a choice to make, or the game is over."""
    table = state.table
    while table.decision == m.NOTHING and table.to_move != OVER:
        table.to_move = table.active = view.next_seat(rules, table.first_player, table.turn)
        if is_busy(table.effect):
            table.decision = resolve(state, rules)
        elif table.plays_left > 0 and table.begun and table.players[table.active].hand_count > 0:
            table.decision = m.TO_PLAY
        elif table.phase == s.DRAFT_PHASE:
            table.decision = m.TO_PICK
        elif table.phase == s.DRAW_PHASE:
            draw_phase(state, rules)
        elif table.phase == s.ACT_PHASE:
            act_phase(state, rules)
        elif table.phase == s.WORKER_PHASE:
            worker_phase(state, rules)
        else:
            clean_up(state, rules)
    if table.to_move == OVER and table.election_drawn and awaited(rules, ELECTION):
        count_votes(state, rules)


@kernel
def end_turn(table: Table, rules: Rules) -> None:
    """Extra plays lapse if unused."""
    table.begun, table.roused, table.plays_left = False, False, 0
    table.turn += 1
    if table.turn == rules.players:
        table.turn = 0
        table.phase += 1


@kernel
def draw_phase(state: State, rules: Rules) -> None:
    """Take reserve cards, but not past the hand size; then draw up to it."""
    table = state.table
    player = table.players[table.active]
    room = view.hand_limit(player, rules) - player.hand_count
    if room > 0 and player.reserve.length > 0 and not table.begun:
        table.decision = m.TO_TAKE_BACK
        return
    draw_cards(state, table.active, room)
    if table.turn == 0:
        count_round_on_offer(table, rules)
    end_turn(table, rules)


@kernel
def act_phase(state: State, rules: Rules) -> None:
    """Play cards, or place a worker, or recall one. Pass only when none of these is legal."""
    table, me = state.table, state.seats[state.table.active]
    if awaited(rules, TURN_BEGINS) and not table.roused:
        table.roused = True
        fire(table, rules, table.active, TURN_BEGINS)
    elif not table.begun and (
        me.hand.length or view.my_player(table).held or view.placeable(table)
    ):
        table.begun, table.decision = True, m.TO_ACT
        table.plays_left += rules.plays_per_round
    else:
        end_turn(table, rules)


@kernel
def worker_phase(state: State, rules: Rules) -> None:
    """Each place held since the turn began acts once, in the board's order. Challenges are last."""
    table = state.table
    player = table.players[table.active]
    table.plays_left = 0
    if not table.begun:
        table.begun, table.due, table.due_twice = True, player.held, 0
        for space in range(s.MARKET_1, s.GENERIC_MARKET + 1):
            table.due_twice |= (player.placed[space] == 2) << space
        fire(table, rules, table.active, EACH_ROUND)
    while table.due and not _waits(table):
        spot = _next_spot(rules, table.due)
        table.due &= ~(1 << spot) | table.due_twice
        table.due_twice &= ~(1 << spot)
        player.spot_rounds[spot] += 1
        table.decision = spot_acts(table, player, rules, spot)
    if _waits(table):
        return
    if any_to_complete(table, state.seats[table.active], rules):
        table.decision = m.TO_COMPLETE
    else:
        end_turn(table, rules)


@kernel
def _waits(table: Table) -> bool:
    return table.decision != m.NOTHING or table.plays_left > 0 or is_busy(table.effect)


@kernel
def _next_spot(rules: Rules, due: int) -> int:
    for place in range(s.SPOTS if rules.lists.reordered else 0):
        if due >> rules.lists.spot_order[place] & 1:
            return rules.lists.spot_order[place]
    return lowest_bit(due)


@kernel
def spot_acts(table: Table, player: Player, rules: Rules, spot: int) -> int:
    """Returns the decision that the spot needs, if any. Turn order waits for phase 4.

    The usual spots do what their texts say, but without the interpreter, for speed.
    """
    if rules.lists.own_spots >> spot & 1:
        text = s.SPOT_TEXTS + spot
        begin(table.effect, table.active, text, NOWHERE, rules.texts.starts[text])
    elif spot == s.HAND_SIZE and rules.cumulative_sizes:
        player.hand_gain += rules.hand_size + player.hand_gain < rules.max_hand_size
    elif spot == s.RESERVE_SIZE and rules.cumulative_sizes:
        player.reserve_gain += rules.reserve_size + player.reserve_gain < rules.max_reserve_size
    elif spot == s.HIRE:
        workers.hire(player, rules, 1)
    elif spot == s.EXTRA_CARD:
        table.plays_left = 1
    elif spot == s.FREE_CARD and table.market[0] != s.NO_CARD:
        table.rows = 1
        return m.TO_GAIN
    elif spot == s.SWAP_CHALLENGE and any_open(table, rules):
        return m.TO_SWAP
    elif spot == s.SCORE:
        score(table, table.active, s.FROM_SPOT, rules.spot_points)
    elif spot >= s.MARKET_1 and view.can_buy(table, rules, spot - s.MARKET_1):
        table.rows = spot - s.MARKET_1
        return m.TO_BUY
    return m.NOTHING


@kernel
def clean_up(state: State, rules: Rules) -> None:
    table = state.table
    if table.election_drawn:
        table.to_move = OVER
        return
    for seat in range(rules.players):
        player = table.players[seat]
        move_all(player.played, player.discards)
        player.played_letters = player.discount = player.last_played = 0
        if not rules.lists.plain:
            end_what_lasts_a_round(player, rules)
        if rules.discard_hand:
            discard_hand(state, seat)
    advance_market(state, rules)
    if table.to_move == OVER:
        return
    if table.rounds == rules.max_rounds:
        table.to_move, table.stalled = OVER, True
        return
    table.first_player = next_first_player(table, rules)
    table.rounds += 1
    table.phase = s.DRAW_PHASE


@kernel
def next_first_player(table: Table, rules: Rules) -> int:
    """Most workers on turn order. Of tied players, the first clockwise after the present one."""
    first, most = 0, -1
    for steps in range(1, rules.players + 1):
        seat = view.next_seat(rules, table.first_player, steps)
        if table.players[seat].placed[s.TURN_ORDER] > most:
            first, most = seat, table.players[seat].placed[s.TURN_ORDER]
    return first
