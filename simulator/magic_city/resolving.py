"""Playing a card, resolving texts, and what they score at the Election."""

from simulator.cards.effect import abandon, begin
from simulator.cards.interpreter import interpreter
from simulator.cards.piles import push
from simulator.cards.vocabulary import ON_TABLE
from simulator.game import OVER
from simulator.jit.kernels import kernel, seldom
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import workers
from simulator.magic_city.attacks import defend
from simulator.magic_city.cards import add_standing, enter_reserve, leave_hand, score
from simulator.magic_city.counts import count
from simulator.magic_city.effects import DELAY, NOWHERE, PLAYED
from simulator.magic_city.letters import EVENT, HIRELING, letter, letter_count
from simulator.magic_city.state import Rules, State, Table
from simulator.magic_city.triggers import fire, fire_own
from simulator.magic_city.verbs import FUNCTIONS
from simulator.magic_city.view import next_seat
from simulator.magic_city.words import ELECTION, WORDS, YOU_PLACE, YOU_PLAY

_FUNCTIONS = {verb: kernel(f) if verb <= DELAY else seldom(f) for verb, f in FUNCTIONS.items()}
resolve = interpreter(WORDS, _FUNCTIONS, m.TO_CHOOSE, count, defend)


@kernel
def play_card(state: State, rules: Rules, kind: int, card: int, spot: int) -> None:
    """To the reserve, or to the table for exactly one use."""
    table, seat, design = state.table, state.table.active, rules.designs[card]
    player = table.players[seat]
    table.plays_left -= 1
    leave_hand(state, seat, card)
    if kind == m.RESERVE:
        state.usage[card][s.RESERVED] += 1
        enter_reserve(player, rules, card)
        return
    player.played_letters += letter(design.type)
    state.usage[card][s.USED_EFFECT if kind == m.EFFECT else s.USED_PLAIN] += 1
    if not rules.lists.plain:
        _note_play(table, rules, card)
    if kind == m.EFFECT and not design.plain and rules.texts.of[card].lasts:
        push(player.ongoing, card)
        add_standing(player, rules.texts.of[card].standing[ON_TABLE], 1)
        begin(table.effect, seat, card, ON_TABLE, rules.texts.starts[card])
        return
    push(player.played, card)
    if kind == m.EFFECT:
        begin(table.effect, seat, card, PLAYED, rules.texts.starts[card])
    elif design.type == HIRELING:
        place_worker(table, rules, seat, spot)
    elif design.type == EVENT:
        workers.recall(table, seat, spot)
    else:
        score(table, seat, s.FROM_POLITICS, design.points)


@seldom
def _note_play(table: Table, rules: Rules, card: int) -> None:
    """Before the card is at work, so that it does not trigger itself."""
    player = table.players[table.active]
    player.played_before, player.last_played = player.last_played, card + 1
    fire(table, rules, table.active, YOU_PLAY, rules.designs[card].type)
    if letter_count(player.played_letters) == s.MAX_PLAYS:
        table.plays_left = 0
        table.effect.cut += 1


@kernel
def place_worker(table: Table, rules: Rules, seat: int, spot: int) -> None:
    workers.place(table, rules, seat, spot)
    fire(table, rules, seat, YOU_PLACE)


@seldom
def count_votes(state: State, rules: Rules) -> None:
    """From the first player: each one's cards in the order of the list, and then its agenda."""
    table = state.table
    abandon(table.effect)
    table.counting_votes = True
    for steps in range(rules.players):
        seat = next_seat(rules, table.first_player, steps)
        for card in range(rules.design_count):
            if rules.texts.of[card].events >> ELECTION & 1:
                for _ in range(_copies_owned(state, seat, card)):
                    _vote(state, rules, seat, card)
        if state.seats[seat].agenda:
            _vote(state, rules, seat, state.seats[seat].agenda)
    table.to_move = OVER


@kernel
def _copies_owned(state: State, seat: int, card: int) -> int:
    player, me, copies = state.table.players[seat], state.seats[seat], 0
    for pile in (me.hand, me.deck, player.reserve, player.played, player.ongoing, player.discards):
        for place in range(pile.length):
            copies += pile.cards[place] == card
    return copies


@kernel
def _vote(state: State, rules: Rules, seat: int, text: int) -> None:
    state.table.to_move = seat
    fire_own(state.table, rules, seat, text, ELECTION, NOWHERE)
    resolve(state, rules)
