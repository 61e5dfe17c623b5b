"""The course of a game: set-up, the draft, a round's four phases, and what each move does."""

import numpy as np

from simulator.cards.piles import Pile, move_all, pop, push, remove
from simulator.cards.steps import answer, begin, is_busy
from simulator.game import OVER
from simulator.jit.kernels import cold, kernel
from simulator.jit.primitives import count_bits, lowest_bit, nth_bit, scratch
from simulator.jit.records import Array, Record, array
from simulator.luck import Stream, random_below, shuffle, start_stream
from simulator.magic_city import moves as m
from simulator.magic_city import pieces, view
from simulator.magic_city import state as s
from simulator.magic_city.effects import EACH_ROUND, ELECTION, NOWHERE, TURN_BEGINS
from simulator.magic_city.moves import TO_PICK
from simulator.magic_city.pieces import (
    AGENDA_LUCK,
    CHALLENGE_LUCK,
    DICE_LUCK,
    ELECTION_LUCK,
    MARKET_LUCK,
    acquire,
    add_points,
    advance_market,
    any_open,
    any_to_complete,
    awaited,
    complete,
    count_round_on_offer,
    discard_card,
    discard_hand,
    discard_the_rest,
    draw_cards,
    end_what_lasts_a_round,
    enter_hand,
    enter_reserve,
    fire,
    hire,
    keep,
    leave_hand,
    put_on_deck,
    recall,
    shuffle_deck,
    spend,
    swap,
    take_back,
    trash_card,
    turn_up,
)
from simulator.magic_city.state import (
    BY_EFFECTS,
    BY_FREE_CARDS,
    BY_PURCHASES,
    RESERVED,
    Player,
    Rules,
    State,
    Table,
    letter,
)
from simulator.magic_city.verbs import (
    aim,
    count_votes,
    place_worker,
    play_card,
    react,
    resolve,
    strike,
)
from simulator.magic_city.view import ONE_PLACE_SPOTS

# Set-up, and the draft.


class Box(Record):
    """Market cards that are not in play."""

    length: int
    cards: Array[int] = array(s.MAX_LISTED_COPIES, dtype=np.int16)


@kernel
def set_up(state: State, rules: Rules, luck: int) -> None:
    """Up to the first pick. The market and the challenges are turned up after the draft."""
    table, rng, box = state.table, scratch(Stream), scratch(Box)
    state.luck = luck
    for place in range(rules.copy_count):
        box.cards[place] = rules.copies[place]
    box.length = rules.copy_count
    start_stream(rng, luck, MARKET_LUCK)
    fill_market_deck(state.market_deck, box, rules.market_deck_size, rng)
    start_stream(rng, luck, ELECTION_LUCK)
    state.election_draw = rules.first_draw + random_below(rng, rules.election_window + 1)
    for challenge in range(rules.challenge_count):
        state.challenge_deck[challenge] = challenge
    start_stream(rng, luck, CHALLENGE_LUCK)
    shuffle(state.challenge_deck, rules.challenge_count, rng)
    table.challenges_left = rules.challenge_count
    _lay_out_board(state, rules)
    for seat in range(rules.players):
        player = table.players[seat]
        player.workers = player.pool = rules.starting_workers
        player.pack_count = rules.draft_size
        for _ in range(rules.draft_size):
            push(state.seats[seat].pack, pop(state.market_deck))
        shuffle_deck(state, seat)
    start_stream(state.dice, luck, DICE_LUCK)
    start_stream(rng, luck, AGENDA_LUCK)
    deal_agendas(state, rules, rng)
    table.decision = TO_PICK


@kernel
def deal_agendas(state: State, rules: Rules, rng: Stream) -> None:
    """One to each seat that has none, from those that no seat has."""
    left = (1 << rules.lists.agendas) - 1
    for seat in range(rules.players):
        if state.seats[seat].agenda:
            left &= ~(1 << state.seats[seat].agenda - s.AGENDA_TEXTS)
    for seat in range(rules.players if left else 0):
        if not state.seats[seat].agenda:
            number = nth_bit(left, random_below(rng, count_bits(left)))
            state.seats[seat].agenda, left = s.AGENDA_TEXTS + number, left & ~(1 << number)


@kernel
def from_box(box: Box, rng: Stream) -> int:
    place = random_below(rng, box.length)
    card = box.cards[place]
    box.length -= 1
    box.cards[place] = box.cards[box.length]
    return card


@kernel
def fill_market_deck(deck: Pile, box: Box, length: int, rng: Stream) -> None:
    """From the top down, so that a larger deck starts with the same cards as a smaller one."""
    deck.length = length
    for depth in range(length):
        deck.cards[length - 1 - depth] = from_box(box, rng)


@kernel
def _lay_out_board(state: State, rules: Rules) -> None:
    table = state.table
    table.spots = rules.lists.spots
    table.full = 0 if rules.single_places else ONE_PLACE_SPOTS & table.spots
    for slot in range(len(table.market)):
        table.market[slot] = s.NO_CARD
    for slot in range(len(table.row)):
        table.row[slot] = s.NO_CHALLENGE
    for card_type in range(s.GENERICS):
        table.generics[card_type] = rules.generic_copies


@cold
def pick(state: State, rules: Rules, card: int) -> None:
    """Picks are private, so seats can pick in turn as if all at once."""
    table = state.table
    player, me = table.players[table.to_move], state.seats[table.to_move]
    remove(me.pack, card)
    push(me.deck, card)
    me.owned_letters += letter(rules.designs[card].type)
    player.pack_count, player.deck_count = me.pack.length, me.deck.length
    state.usage[card][s.PICKED] += 1
    state.usage[card][s.SEEN_IN_DRAFT] += me.deck.length
    table.turn += 1
    if table.turn == rules.players:
        table.turn = 0
        _pass_packs(state, rules)
        if me.pack.length == 0:
            _open_market(state, rules)


@kernel
def _pass_packs(state: State, rules: Rules) -> None:
    last_seats = scratch(Pile)
    move_all(state.seats[rules.players - 1].pack, last_seats)
    for seat in range(rules.players - 1, 0, -1):
        move_all(state.seats[seat - 1].pack, state.seats[seat].pack)
    move_all(last_seats, state.seats[0].pack)


@kernel
def _open_market(state: State, rules: Rules) -> None:
    for slot in range(3 * rules.market_row_size):
        state.table.market[slot] = pop(state.market_deck)
        state.usage[state.table.market[slot]][s.OFFERED] += 1
    for slot in range(rules.open_challenges):
        turn_up(state, slot)
    state.table.phase = s.DRAW_PHASE


# A round's four phases. Each function does the next small thing, or asks for a decision.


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
        hire(player, rules, 1)
    elif spot == s.EXTRA_CARD:
        table.plays_left = 1
    elif spot == s.FREE_CARD and table.market[0] != s.NO_CARD:
        table.rows = 1
        return m.TO_GAIN
    elif spot == s.SWAP_CHALLENGE and any_open(table, rules):
        return m.TO_SWAP
    elif spot == s.SCORE:
        add_points(table, table.active, s.FROM_SPOT, rules.spot_points)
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


# What each move does.


@kernel
def apply(state: State, rules: Rules, move: int) -> None:
    table, seat = state.table, state.table.to_move
    kind, first, second = m.parts(move)
    asked, table.decision, table.other_types = table.decision, m.NOTHING, 0
    if kind in (m.RESERVE, m.EFFECT, m.USE):
        play_card(state, rules, kind, first, second)
    elif kind == m.DONE:
        decline(state, rules, asked)
    elif kind == m.PICK:
        pick(state, rules, first)
    elif kind == m.TAKE_BACK:
        take_back(state, rules, seat, first)
    elif kind in (m.PLACE, m.RECALL, m.MOVE):
        shift_worker(table, rules, kind, first, second)
        table.plays_left -= rules.plays_per_round if asked == m.TO_ACT else 0
    elif kind in (m.BUY, m.GAIN) or asked == m.TO_PAY:
        trade(state, rules, kind, first)
    elif kind == m.DISCARD:
        discard_card(state, seat, first)
    elif kind == m.TRASH:
        leave_hand(state, seat, first)
        trash_card(state, rules, seat, first)
    elif kind == m.SWAP:
        swap(state, first)
    elif kind == m.COMPLETE:
        complete(state, rules, first)
    elif kind == m.SPEND:
        spend(state, rules, first)
    elif kind in (m.EVICT, m.KNOCK, m.TAKE_POINT, m.STEAL):
        aim(state, rules, move)
    else:
        answer_a_text(state, rules, kind, first, second)
    carry_on(state, rules)


@cold
def answer_a_text(state: State, rules: Rules, kind: int, choice: int, second: int) -> None:
    table, seat = state.table, state.table.to_move
    if kind == m.CHOOSE:
        answer(table.effect, choice)
    elif kind == m.REACT:
        react(state, rules, choice, second == 1)
    elif kind == m.RETURN:
        remove(table.players[seat].discards, choice)
        enter_hand(state, seat, choice)
    elif kind == m.PUT_BACK:
        put_on_deck(state, seat, choice)
    elif kind == m.STOW:
        leave_hand(state, seat, choice)
        enter_reserve(table.players[seat], rules, choice)
        state.usage[choice][RESERVED] += 1
    else:
        keep(state, seat, choice)
        table.owed -= 1
        if table.owed:
            table.decision = m.TO_KEEP
        else:
            discard_the_rest(state, seat)


@kernel
def decline(state: State, rules: Rules, asked: int) -> None:
    table = state.table
    if asked == m.TO_TAKE_BACK:
        table.begun = True
    elif asked == m.TO_PLAY:
        table.plays_left = 0
    elif asked == m.TO_COMPLETE:
        end_turn(table, rules)
    elif asked == m.TO_BUY:
        table.effect.done = 0
    else:
        strike(state, rules, table.pending)


@kernel
def shift_worker(table: Table, rules: Rules, kind: int, first: int, second: int) -> None:
    if kind == m.PLACE:
        place_worker(table, rules, table.to_move, first)
        return
    recall(table, table.to_move, first)
    if kind == m.MOVE:
        pieces.place_worker(table, rules, table.to_move, second)


@cold
def trade(state: State, rules: Rules, kind: int, choice: int) -> None:
    """Choose a card, pay for it card by card, then take it. A whole hand is paid unasked."""
    table, seat = state.table, state.table.to_move
    player = table.players[seat]
    if kind == m.DISCARD:
        discard_card(state, seat, choice)
        table.owed -= 1
    else:
        table.slot = choice
        table.owed = view.price(table, rules, table.rows) if kind == m.BUY else 0
        player.purchases += kind == m.BUY
        unpaid = BY_EFFECTS if table.effect.running else BY_FREE_CARDS
        state.taken_by = BY_PURCHASES if kind == m.BUY else unpaid
    if table.owed == player.hand_count:
        discard_hand(state, seat)
        table.owed = 0
    if table.owed:
        table.decision = m.TO_PAY
    else:
        acquire(state, rules, table.slot, kind != m.GAIN)
