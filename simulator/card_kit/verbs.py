"""The standard verbs and counts, carried out on a game's zones, and the decisions that they ask."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simulator.card_kit import standard as s
from simulator.card_kit.piles import (
    MAX_DESIGNS,
    count_in,
    draw,
    move_all,
    shuffle_pile,
)
from simulator.card_kit.texts import (
    OWNED_BIT,
    PLAYED_BIT,
    TAKEN_BIT,
    Selection,
    has_event,
    is_among,
)
from simulator.card_kit.zones import Zones, discount, the_card
from simulator.cards import steps as e
from simulator.cards import vocabulary as v
from simulator.cards.interpreter import Sides
from simulator.cards.piles import MAX_CARDS
from simulator.cards.steps import DONE, FELL_SHORT, Step
from simulator.game import MoveWords
from simulator.hooks import Moves, add_move, add_move_if, has_move
from simulator.jit.kernels import Kernel, cold, kernel
from simulator.jit.primitives import next_bit, uncleared
from simulator.jit.records import Array, Record, array
from simulator.luck import random_below

MOVING, REACTING = 100, 101  # decisions, clear of those for a game's own verbs
# A pick is its verb, zone, goal, holder and card. Other moves lie just below the first.
FIRST_MOVE = 7 << 28
_STOP, _REACT = FIRST_MOVE - v.MAX_VERBS, FIRST_MOVE - 2 * MAX_DESIGNS
_NO_REACTION = _REACT - 1

_TOLD = {
    s.DEFEAT: ("defeats {}", "defeating"),
    s.TRASH: ("trashes {} from {zone}", "trashing"),
    s.DISCARD: ("discards {} from {zone}", "discarding"),
    s.DESTROY: ("destroys {}", "destroying"),
    s.GAIN: ("gains {} from {zone} to {goal}", "gaining"),
    s.PUT: ("moves {} from {zone} to {goal}", "moving cards"),
    s.REVEAL: ("reveals {} from {zone}", "revealing"),
    s.PLAY_CARD: ("picks {} from {zone} to play", "playing cards"),
}


class _Found(Record):
    length: int
    cards: Array[int] = array(MAX_CARDS, dtype=np.int16)
    piles: Array[int] = array(MAX_CARDS, dtype=np.int16)


class StandardVerbs:
    """What the interpreter needs of a game with zones. Its counts are handed the whole state."""

    def __init__(self, zones: Zones, sides: Sides) -> None:
        self.zones, self._seats = zones, sides.seats
        self._find, self._list_picks = _finder(zones), _pick_lister(zones, sides)
        self.defend, self._carry_out = _defender(zones), _carrier(zones)
        self._take = self._taker()
        move = self._mover()
        self.functions = dict.fromkeys(range(s.DEFEAT, s.PLAY_CARD + 1), move) | _other_verbs(zones)

    def _mover(self) -> Kernel:
        find, list_picks, defend = self._find, self._list_picks, self.defend
        carry_out, take, reshuffle = self._carry_out, self._take, _reshuffler(self.zones)

        @cold
        def pick(state: Any, rules: Any, seat: int, step: Step) -> int:
            """Those whose cards are at stake may react first. A sole card is taken unasked."""
            effect, moves = state.table.effect, uncleared(Moves)
            list_picks(state.table, state.seats[seat], rules, moves, 0)
            if rules.selections.of[step.card_type].of_opponent:
                for place in range(moves.length):
                    holder = (seat + _holder_in(moves.items[place])) % rules.players
                    if defend(state, rules, holder) == REACTING:
                        effect.units_left, effect.done = effect.units_left + 1, effect.done - 1
                        return REACTING
                list_picks(state.table, state.seats[seat], rules, moves, 0)
            if moves.length > 1 or (moves.length and _may_stop(effect, step)):
                return MOVING
            if moves.length:
                take(state, rules, moves.items[0])
            return DONE if moves.length else FELL_SHORT

        @cold
        def move(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
            effect, wanted = state.table.effect, rules.selections.of[step.card_type]
            if wanted.which == v.PICKED:
                outcome = pick(state, rules, seat, step)
            else:
                if wanted.which == v.TOP and wanted.zones == 1 << s.DECK:
                    reshuffle(state, seat)
                found = uncleared(_Found)
                find(state, rules, seat, wanted, found)
                first, last = 0, found.length
                if wanted.which != v.ALL and last:
                    first = random_below(state.dice, last) if wanted.which == v.RANDOM else 0
                    last = first + 1
                for place in range(first, last):
                    carry_out(state, rules, seat, step, found.cards[place], found.piles[place])
                effect.done += max(0, last - first - 1)
                outcome = DONE if last else FELL_SHORT
            if outcome == FELL_SHORT and not effect.done:
                effect.it[seat] = 0
            return outcome

        return move

    def _taker(self) -> Kernel:
        holding, carry_out = self.zones.holding, self._carry_out

        @cold
        def take(state: Any, rules: Any, move: int) -> None:
            seat, card = state.table.effect.subject, move % MAX_DESIGNS
            holder = (seat + _holder_in(move)) % rules.players
            step = rules.texts.steps[state.table.effect.step]
            carry_out(state, rules, seat, step, card, holding(state, _zone_in(move), holder, card))

        return take

    def counter(self, own: Kernel) -> Kernel:
        find, seats, fits, price = self._find, self._seats, self.zones.fits, self.zones.price

        @cold
        def count_cards(state: Any, rules: Any, seat: int, counted: int, cards: int) -> int:
            wanted, found = rules.selections.of[cards], uncleared(_Found)
            card = the_card(state.table.effect, seat, wanted.which)
            if counted == s.ITS_COST:
                return int(price(state.table, rules, card)) if card >= 0 else 0
            if wanted.which == v.IT:
                return int(card >= 0 and fits(state.table, rules, seat, wanted, card))
            most = 0
            holders = seats(state.table, rules, seat, v.EACH_OPPONENT) if wanted.of_opponent else 1
            while holders:
                steps, holders = next_bit(holders)
                find(state, rules, (seat + steps) % rules.players, wanted, found)
                most = max(most, _different(found) if wanted.distinct else found.length)
            return most

        @kernel
        def count(table: Any, state: Any, rules: Any, seat: int, counted: int, cards: int) -> int:
            if counted >= s.CARD_COUNT:
                return count_cards(state, rules, seat, counted, cards)
            return int(own(table, state.seats[seat], rules, seat, counted, cards))

        return count

    def without_idle_offers(self, resolve: Kernel, choosing: int) -> Kernel:
        """Nobody is asked whether to pick a card where there is none to pick."""
        list_picks = self._list_picks

        @cold
        def is_idle(state: Any, rules: Any) -> bool:
            effect, steps, moves = state.table.effect, rules.texts.steps, uncleared(Moves)
            at = effect.step
            if effect.asking != e.OPTION or effect.options != 2 or steps[at].jump != at + 2:
                return False
            step, is_offer = steps[at + 1], steps[at + 2].jump == at + 3
            if not (is_offer and s.DEFEAT <= step.verb <= s.PLAY_CARD and step.who == v.YOU):
                return False
            if rules.selections.of[step.card_type].which != v.PICKED:
                return False
            effect.subject = effect.owner
            list_picks(state.table, state.seats[effect.owner], rules, moves, 1)
            return moves.length == 0

        @kernel
        def resolve_all(state: Any, rules: Any) -> Any:
            while True:
                decision = resolve(state, rules)
                if decision != choosing or not is_idle(state, rules):
                    return decision
                e.answer(state.table.effect, 1)

        return resolve_all

    def decisions(self) -> tuple[Kernel, Kernel]:
        """`legal_moves` and `apply`, for MOVING and REACTING."""
        list_picks, take, zones = self._list_picks, self._take, self.zones
        piles, seen_pile, send, befall = (
            zones.piles,
            zones.layout.seen_pile,
            zones.send,
            zones.befall,
        )

        @cold
        def legal_moves(table: Any, me: Any, rules: Any, moves: Moves) -> None:
            if table.interruption.decision == MOVING:
                list_picks(table, me, rules, moves, 0)
                step = rules.texts.steps[table.effect.step]
                if _may_stop(table.effect, step):
                    add_move(moves, _STOP + step.verb)
                return
            add_move(moves, _NO_REACTION)
            hand = seen_pile(table, me, piles[s.HAND, table.to_move, 0])
            for card in range(len(rules.cards)):
                if has_event(rules, card, s.DISCARDS_TO_CANCEL) and count_in(hand, card):
                    add_move(moves, _REACT + card)

        @cold
        def apply(state: Any, rules: Any, move: int) -> None:
            effect, seat, card = state.table.effect, state.table.to_move, move - _REACT
            if move >= FIRST_MOVE:
                effect.accepted = True
                take(state, rules, move)
            elif move >= _STOP:
                effect.units_left, effect.done = 0, effect.done - 1
                effect.it[seat] = effect.it[seat] if effect.done else 0
            elif move != _NO_REACTION:
                effect.shielded |= 1 << seat
                befall(state, rules, seat, card, s.DISCARDS_TO_CANCEL, piles[s.DISCARDS, seat, 0])
                send(state, rules, seat, s.DISCARD, card, piles[s.HAND, seat, 0], s.DISCARDS)

        return legal_moves, apply

    def describe(self, cards: Sequence[Any], players: int, move: int) -> MoveWords:
        if move == _NO_REACTION:
            return MoveWords("takes the attack")
        if move < _STOP:
            return MoveWords("cancels the attack with", cards[move - _REACT].name, takes=False)
        if move < FIRST_MOVE:
            return MoveWords(f"stops {_TOLD[move - _STOP][1]}")
        verb, names = move - FIRST_MOVE >> 19, [*self.zones.names, ""]
        zone, goal = names[_zone_in(move)], names[(move >> 11 & 15) - 1]
        words = (
            _TOLD[verb][0]
            .format("{}", zone=zone, goal=goal)
            .replace(" from market to discards", "")
            .replace("_", " ")
        )
        steps = _holder_in(move)
        rest = f"(opponent {steps} clockwise)" if steps and players > 2 else ""
        rest = rest or ("(the opponent's)" if steps and verb != s.DESTROY else "")
        return MoveWords(words, cards[move % MAX_DESIGNS].name, rest, takes=verb == s.GAIN)


@kernel
def _pick_move(verb: int, zone: int, goal: int, steps: int, card: int) -> int:
    return FIRST_MOVE + (verb << 19 | zone << 15 | goal + 1 << 11 | steps << 8 | int(card))


@kernel
def _zone_in(move: int) -> int:
    return move >> 15 & 15


@kernel
def _holder_in(move: int) -> int:
    """Counted clockwise from the seat that picks."""
    return move >> 8 & 7


@kernel
def _may_stop(effect: e.Effect, step: Step) -> bool:
    return step.optional == v.UP_TO or (step.optional == v.MAY and not effect.accepted)


@kernel
def _different(found: _Found) -> int:
    count = 0
    for place in range(found.length):
        first = 0
        while found.cards[first] != found.cards[place]:
            first += 1
        count += first == place
    return count


@kernel
def _note(found: _Found, card: int, pile: int) -> None:
    found.cards[found.length], found.piles[found.length] = card, pile
    found.length += 1


def _finder(zones: Zones) -> Kernel:
    piles, pile, fits, holding, owners = (
        zones.piles,
        zones.pile,
        zones.fits,
        zones.holding,
        zones.owners,
    )
    in_zones = np.zeros((zones.layout.seats, len(owners)), int)  # a bit for each that has the pile
    for (zone, seat, _), index in np.ndenumerate(piles):
        in_zones[seat, index] |= 1 << zone if index >= 0 else 0
    in_zones[owners[None, :] == np.arange(len(in_zones))[:, None]] |= OWNED_BIT

    @cold
    def find(state: Any, rules: Any, seat: int, wanted: Selection, found: _Found) -> None:
        """The seat's cards that fit, each pile from the top."""
        table, effect = state.table, state.table.effect
        found.length, skipped = 0, effect.source if wanted.other and seat == effect.owner else -1
        if wanted.which in (v.THIS, v.IT):
            card, index = effect.it[seat] - 1, effect.it_place[seat]
            if wanted.which == v.THIS:
                card, index = effect.source, effect.place - 1
                index = holding(state, s.PLAY, seat, card) if index < 0 else index
            is_there = card >= 0 and index >= 0 and count_in(pile(state, index), card) > 0
            if is_there and fits(table, rules, seat, wanted, card):
                _note(found, card, index)
            return
        turn = table.interruption.turn
        played = turn.played if wanted.zones == PLAYED_BIT else turn.taken
        if wanted.zones & (PLAYED_BIT | TAKEN_BIT) and seat == turn.seat:
            for place in range(played.length):
                if played.cards[place] == skipped:
                    skipped = -1
                elif fits(table, rules, seat, wanted, played.cards[place]):
                    _note(found, played.cards[place], -1)
        for index in range(len(owners)):
            if in_zones[seat, index] & wanted.zones:
                cards = pile(state, index)
                may_be_this = in_zones[seat, index] >> s.PLAY & 1 or wanted.zones == OWNED_BIT
                for place in range(cards.length - 1, -1, -1):
                    if cards.cards[place] == skipped and may_be_this:
                        skipped = -1
                    elif fits(table, rules, seat, wanted, cards.cards[place]):
                        _note(found, cards.cards[place], index)

    return find


def _pick_lister(zones: Zones, sides: Sides) -> Kernel:
    piles, seen_pile, fits, seats = zones.piles, zones.layout.seen_pile, zones.fits, sides.seats

    @cold
    def list_zone(
        table: Any, me: Any, rules: Any, moves: Moves, step: Step, zone: int, steps: int
    ) -> None:
        effect, wanted = table.effect, rules.selections.of[step.card_type]
        seat, verb = effect.subject, s.DISCARD if step.verb == s.DISCARD_TO else step.verb
        skipped = effect.source if wanted.other and zone == s.PLAY and not steps else -1
        first, is_guarded = moves.length, False
        for index in piles[zone, (seat + steps) % rules.players]:
            if index < 0:
                break
            cards = seen_pile(table, me, index)
            for place in range(cards.length):
                card = cards.cards[place]
                is_guard = verb == s.DESTROY and is_among(rules.selections.guards, card)
                if is_guard and not is_guarded:
                    moves.length, is_guarded = first, True
                move = _pick_move(verb, zone, wanted.goal, steps, card)
                if card == skipped:
                    skipped = -1
                elif is_guard == is_guarded and fits(table, rules, seat, wanted, card):
                    add_move_if(moves, not has_move(moves, move), move)

    @cold
    def list_picks(table: Any, me: Any, rules: Any, moves: Moves, ahead: int) -> None:
        """For the step that is so far ahead of the one in hand."""
        effect, step = table.effect, rules.texts.steps[table.effect.step + ahead]
        wanted, seat = rules.selections.of[step.card_type], effect.subject
        holders = seats(table, rules, seat, v.EACH_OPPONENT) if wanted.of_opponent else 1
        moves.length = 0
        while holders:
            steps, holders = next_bit(holders)
            is_shielded = steps and effect.shielded >> (seat + steps) % rules.players & 1
            for zone in range(0 if is_shielded else len(piles)):
                if wanted.zones >> zone & 1:
                    list_zone(table, me, rules, moves, step, zone, steps)

    return list_picks


def _carrier(zones: Zones) -> Kernel:
    send, put_in_play, pile = zones.send, zones.put_in_play, zones.pile
    in_play = np.isin(range(len(zones.owners)), zones.piles[s.PLAY]).astype(int)

    @cold
    def carry_out(state: Any, rules: Any, seat: int, step: Step, card: int, source: int) -> None:
        effect, wanted = state.table.effect, rules.selections.of[step.card_type]
        if step.verb == s.PLAY_CARD:
            for _ in range(step.second):
                e.enqueue_first(effect, seat, card, v.ON_TABLE, rules.texts.starts[card])
            effect.it[seat], effect.it_place[seat] = card + 1, source
            if not in_play[source]:  # A card that is there already is only copied.
                put_in_play(state, rules, seat, card, source)
        else:
            verb = s.DISCARD if step.verb == s.DISCARD_TO else step.verb
            send(state, rules, seat, verb, card, source, wanted.goal)
            if wanted.to_bottom:
                deck = pile(state, effect.it_place[seat])
                for place in range(deck.length - 1, 0, -1):
                    deck.cards[place], deck.cards[place - 1] = deck.cards[place - 1], card
        if wanted.which == v.THIS:
            effect.place = 1 + effect.it_place[seat]

    return carry_out


def _defender(zones: Zones) -> Kernel:
    piles, pile, fire, befall = zones.piles, zones.pile, zones.fire, zones.befall

    @cold
    def defend(state: Any, rules: Any, seat: int) -> int:
        """Before each harm to a seat. One text gives it one chance to react."""
        effect, outcome = state.table.effect, DONE
        if effect.shielded >> seat & 1:
            return FELL_SHORT
        if effect.attacked >> seat & 1:
            return DONE
        effect.attacked |= 1 << seat
        fire(state, rules, seat, s.ATTACKED, effect.source)
        hand = pile(state, piles[s.HAND, seat, 0])
        for place in range(hand.length):
            card = hand.cards[place]
            if has_event(rules, card, s.REVEALS_TO_CANCEL):
                effect.shielded |= 1 << seat
                befall(state, rules, seat, card, s.REVEALS_TO_CANCEL, piles[s.HAND, seat, 0])
                return FELL_SHORT
            if has_event(rules, card, s.DISCARDS_TO_CANCEL):
                outcome = REACTING
        if outcome == REACTING:
            state.table.to_move = seat
        return outcome

    return defend


def _reshuffler(zones: Zones) -> Kernel:
    piles, pile = zones.piles, zones.pile

    @cold
    def reshuffle(state: Any, seat: int) -> None:
        deck = pile(state, piles[s.DECK, seat, 0])
        if deck.length == 0:
            move_all(state, pile(state, piles[s.DISCARDS, seat, 0]), deck)
            shuffle_pile(state, deck)

    return reshuffle


def _other_verbs(zones: Zones) -> dict[int, Kernel]:
    piles, pile, fits, send = zones.piles, zones.pile, zones.fits, zones.send
    reshuffle, befall = _reshuffler(zones), zones.befall

    @cold
    def draw_cards(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
        hand, deck = pile(state, piles[s.HAND, seat, 0]), pile(state, piles[s.DECK, seat, 0])
        count = amount - hand.length if step.verb == s.DRAW_TO else amount
        drawn = draw(state, deck, hand, count, pile(state, piles[s.DISCARDS, seat, 0]))
        return DONE if 0 < drawn == count else FELL_SHORT

    @cold
    def discard_to(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
        over = pile(state, piles[s.HAND, seat, 0]).length - amount
        state.table.effect.units_left = int(over > 1)
        return MOVING if over > 0 else FELL_SHORT

    @cold
    def reveal_until(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
        index, wanted = piles[s.DECK, seat, 0], rules.selections.of[step.card_type]
        deck = pile(state, index)
        reshuffle(state, seat)
        while deck.length:
            card = deck.cards[deck.length - 1]
            is_found = fits(state.table, rules, seat, wanted, card)
            send(state, rules, seat, s.REVEAL, card, index, s.REVEALED)
            if is_found:
                return DONE
            reshuffle(state, seat)
        state.table.effect.it[seat] = 0
        return FELL_SHORT

    @cold
    def put_back(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
        for holder in range(rules.players):
            revealed = pile(state, piles[s.REVEALED, holder, 0])
            draw(state, revealed, pile(state, piles[s.DECK, holder, 0]), revealed.length)
        return DONE

    @cold
    def for_this_turn(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
        table, turn = state.table, state.table.interruption.turn
        if seat != turn.seat:
            return FELL_SHORT
        if step.verb == s.DISCOUNT:
            for card in range(len(rules.cards)):
                if fits(table, rules, seat, rules.selections.of[step.card_type], card):
                    discount(table, rules, card, amount)
        elif turn.redirects < len(turn.redirect_steps):
            turn.redirect_steps[turn.redirects] = table.effect.step
            turn.redirects += 1
        return DONE

    @cold
    def follow(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
        befall(state, rules, seat, state.table.effect.text, s.FOLLOWED, -1)
        return DONE

    return {
        s.FOLLOW: follow,
        s.DRAW: draw_cards,
        s.DRAW_TO: draw_cards,
        s.DISCARD_TO: discard_to,
        s.SCORE: _score,
        s.LOSE: _score,
        s.REVEAL_UNTIL: reveal_until,
        s.PUT_BACK: put_back,
    } | dict.fromkeys((s.DISCOUNT, s.NEXT_BOUGHT, s.NEXT_GAINED), for_this_turn)


@kernel
def _score(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
    state.table.scores[seat] += amount if step.verb == s.SCORE else -amount
    return DONE
