"""Each verb, in a method that is named for its word. It returns whether it was done in full."""

from inspect import isgenerator

from simulator.luck import random_below
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city.effects import TRASHED
from tests.support.reference.pieces import HAND_SIZE, RESERVE_SIZE, take, take_at

FOR_THE_ROUND = (verb.DISCOUNT, verb.PAY_MORE, verb.BONUS, verb.IMMUNE)


class Verbs:
    def carry_out(self, now, player, action, n):
        if action.verb in FOR_THE_ROUND:
            player.this_round[action.verb] += n
            return True
        method = getattr(self, "do_" + verb.VERB_TABLE[action.verb].word.replace(" ", "_"))
        outcome = method(now=now, player=player, action=action, n=n)
        return (yield from outcome) if isgenerator(outcome) else outcome

    # Cards

    def do_draw(self, player, n, **_):
        return self.draw(player, n) == n

    def do_draw_until(self, player, n, **_):
        return self.draw(player, n - len(player.hand)) > 0

    def do_look(self, player, action, n, **_):
        seen = self.draw(player, n, player.pack)
        while player.pack and seen <= action.second:
            player.hand.append(take_at(player.pack, 0))
        for _ in range(action.second if player.pack else 0):
            player.hand.append((yield from self.pick(player, m.KEEP, player.pack)))
        player.discards, player.pack = player.discards + player.pack, []
        return seen > 0

    def do_play(self, player, n, **_):
        player.plays += n * (player is self.active)
        return player is self.active

    def put_out(self, player, card):
        self.trash.append(card)
        self.fire_own(player, card, TRASHED, None)

    def do_trash(self, player, action, **_):
        card = yield from self.pick(player, m.TRASH, player.hand, action.card_type)
        if card is not None:
            self.put_out(player, card)
        return card is not None

    def do_discard(self, player, action, **_):
        return self.discard(player, action.card_type)

    def do_discard_down_to(self, player, n, **_):
        over = len(player.hand) - n
        for _ in range(over):
            yield from self.discard(player)
        return over > 0

    def shift(self, player, kind, action, source, target):
        card = yield from self.pick(player, kind, source, action.card_type)
        target += [] if card is None else [card]
        return card is not None

    def do_put(self, player, action, **_):
        moved = yield from self.shift(player, m.PUT_BACK, action, player.hand, player.deck)
        player.on_top += moved
        return moved

    def do_return(self, player, action, **_):
        return self.shift(player, m.RETURN, action, player.discards, player.hand)

    def do_reserve_a_card(self, player, action, **_):
        room = self.has_room(player)
        return room and self.shift(player, m.STOW, action, player.hand, player.reserve)

    def do_copy(self, now, player, **_):
        earlier = player.played[:-1] if now.just_played else player.played
        if now.is_copy or not earlier:
            return False
        now.is_copy = True
        yield from self.run(now, self.texts[earlier[-1]].played)
        now.is_copy = False
        return True

    def grow(self, player, spot, n, room):
        room = max(0, room - player.grown[spot])
        player.grown[spot] += min(n, room)
        return n <= room

    def do_grow_hand(self, player, n, **_):
        return self.grow(player, HAND_SIZE, n, self.rules.max_hand_size - self.rules.hand_size)

    def do_grow_reserve(self, player, n, **_):
        room = self.rules.max_reserve_size - self.rules.reserve_size
        return self.grow(player, RESERVE_SIZE, n, room)

    # This card

    def move_this(self, now, pile):
        if not now.card_is_there:
            return False
        take(getattr(now.owner, now.pile), now.card)
        now.pile = pile
        if pile:
            getattr(now.owner, pile).append(now.card)
        else:
            self.put_out(now.owner, now.card)
        return True

    def do_trash_this(self, now, **_):
        return self.move_this(now, None)

    def do_discard_this(self, now, **_):
        return self.move_this(now, "table")

    def do_reserve_this(self, now, player, **_):
        return now.pile != "reserve" and self.has_room(player) and self.move_this(now, "reserve")

    # Points

    def do_score(self, player, n, **_):
        player.score += n
        return True

    def do_lose(self, player, n, **_):
        had, player.score = player.score, max(0, player.score - n)
        return had >= n

    # Workers

    def do_place(self, player, **_):
        options = [(m.PLACE, spot) for spot in self.open_spots(player)]
        if choice := (yield from self.choose(player, options)):
            self.place(player, choice[1])
        return bool(choice)

    def do_recall(self, player, **_):
        if choice := (yield from self.choose(player, [(m.RECALL, s) for s in player.spots])):
            self.recall(player, choice[1])
        return bool(choice)

    def do_move(self, player, **_):
        options = [
            (m.MOVE, place.spot, spot)
            for place in player.places
            for spot in self.open_spots(player, place.workers)
            if spot != place.spot
        ]
        if choice := (yield from self.choose(player, options)):
            self.recall(player, choice[1])
            self.occupy(player, choice[2])
        return bool(choice)

    def do_hire(self, player, n, **_):
        room = self.rules.worker_limit - player.pool - player.on_board
        player.pool += min(n, room)
        return n <= room

    # Attacks on a chosen target

    def aim(self, now, options_for, strike):
        """An option ends with the seat of its victim."""
        victims = [rival for rival in self.rivals(now.owner) if self.is_exposed(now, rival)]
        options = [option for victim in victims for option in options_for(victim)]
        if not (choice := (yield from self.choose(now.owner, options))):
            return False
        victim = self.players[choice[-1]]
        if not (yield from self.gets_through(now, victim)):
            return None
        strike(victim, choice[1])
        return True

    def do_evict(self, now, **_):
        return self.aim(now, lambda v: [(m.EVICT, s, v.seat) for s in v.spots], self.recall)

    def do_knock(self, now, **_):
        def knock(victim, card):
            victim.discards.append(take(victim.reserve, card))

        return self.aim(now, lambda v: [(m.KNOCK, card, v.seat) for card in v.reserve], knock)

    def do_take(self, now, player, **_):
        def take_point(victim, _):
            victim.score, player.score = victim.score - 1, player.score + 1

        return self.aim(now, lambda v: [(m.TAKE_POINT, v.seat)] * (v.score > 0), take_point)

    def do_steal(self, now, player, **_):
        def steal(victim, _):
            card = victim.hand[random_below(self.dice, len(victim.hand))]
            player.hand.append(take(victim.hand, card))

        return self.aim(now, lambda v: [(m.STEAL, v.seat)] * bool(v.hand), steal)

    # The market and the challenges

    def do_gain(self, player, n, **_):
        return self.gain(player, n)

    def do_buy_from_row(self, player, n, **_):
        return self.buy(player, n - 1)

    def do_buy_a_generic(self, player, **_):
        return self.buy(player, 3)

    def do_swap(self, player, **_):
        return self.swap(player)

    def do_advance(self, **_):
        self.advance()
        return True

    def do_delay(self, now, **_):
        if self.elected or not self.market_discards:
            return False
        self.deck.append(self.market_discards.pop())
        self.draws -= 1
        self.move_this(now, None)
        return True
