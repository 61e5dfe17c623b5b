"""The parts of the game that both a round and a card's text make use of."""

from collections import Counter

from simulator.cards.vocabulary import ANY_TYPE, ON_TABLE
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city.effects import (
    BOUGHT,
    GAINED,
    YOU_BUY,
    YOU_COMPLETE,
    YOU_PLACE,
    read_reward,
)
from tests.support.reference.pieces import (
    DONE,
    ELECTION,
    GENERIC_SLOT,
    HAND_SIZE,
    MARKET_SPACES,
    RESERVE_SIZE,
    TURN_ORDER,
    GameOver,
    Place,
    discard_all,
    take,
    take_any,
)


class Board:
    # Cards

    def standing(self, player, what):
        """From its reserve and its cards at work on the table."""
        lying = [(card, verb.RESERVED) for card in player.reserve]
        lying += [(card, ON_TABLE) for card in player.ongoing]
        return sum(
            each.action.amount
            for card, place in lying
            for each in self.texts[card].standing
            if (each.place, each.action.verb) == (place, what)
        )

    def in_force(self, player, what):
        return self.standing(player, what) + player.this_round[what]

    def hand_size(self, player):
        gain = self.size_gain(player, HAND_SIZE)
        return self.rules.hand_size + gain + self.standing(player, verb.LARGER_HAND)

    def reserve_size(self, player):
        gain = self.size_gain(player, RESERVE_SIZE)
        return self.rules.reserve_size + gain + self.standing(player, verb.LARGER_RESERVE)

    def has_room(self, player):
        return len(player.reserve) < self.reserve_size(player)

    def size_gain(self, player, spot):
        lent = self.rules.size_spots == "while_present" and spot in player.spots
        return player.grown[spot] + lent

    def of_type(self, pile, card_type):
        return [c for c in pile if card_type in (ANY_TYPE, "ABCD".index(self.cards[c].type))]

    def draw(self, player, count, into=None):
        """Returns how many were drawn."""
        into, drawn = player.hand if into is None else into, 0
        while drawn < count and (player.deck or player.discards):
            if not player.deck:
                player.deck, player.discards = player.discards, []
                self.shuffle_deck(player)
            into.append(player.deck.pop() if player.on_top else take_any(player.deck, player.rng))
            player.on_top, drawn = max(0, player.on_top - 1), drawn + 1
        return drawn

    def pick(self, player, kind, pile, card_type=ANY_TYPE):
        """Takes the card that the player chooses out of the pile; None if there is none."""
        options = [(kind, card) for card in self.of_type(pile, card_type)]
        choice = yield from self.choose(player, options)
        return take(pile, choice[1]) if choice else None

    def discard(self, player, card_type=ANY_TYPE):
        card = yield from self.pick(player, m.DISCARD, player.hand, card_type)
        player.discards += [] if card is None else [card]
        return card is not None

    # Workers

    def room(self, player, spot):
        """The workers that a place on this spot takes from this player; 0 if there is none."""
        there = [place.workers for other in self.players for place in other.places_on(spot)]
        if spot == TURN_ORDER or spot in MARKET_SPACES:
            return int(len(there) < (4 if spot == TURN_ORDER else 2))
        if spot in player.spots:
            return 0
        return 1 if there.count(1) < self.rules.single_places else 0 if 2 in there else 2

    def open_spots(self, player, freed=0):
        return [s for s in self.spots if 0 < self.room(player, s) <= player.pool + freed]

    def place(self, player, spot):
        self.occupy(player, spot)
        self.fire(player, YOU_PLACE)

    def occupy(self, player, spot):
        place = Place(spot, self.room(player, spot))
        player.pool -= place.workers
        player.places.append(place)

    def recall(self, player, spot):
        place = player.places_on(spot)[-1]
        player.places.remove(place)
        player.pool += place.workers

    # The market

    def draw_for_market(self):
        if self.elected:
            return
        card = self.deck.pop()
        self.draws += 1
        if card != ELECTION:
            self.market.append(card)
            return
        self.elected = True
        if self.rules.election_end == "immediate":
            raise GameOver

    def advance(self):
        if self.market:
            self.market_discards.append(self.market.pop(0))
        self.draw_for_market()

    def slots(self, rows):
        return [n for n in range(len(self.market)) if n // self.rules.market_row_size in rows]

    def acquire(self, player, slot, bought):
        card = slot - GENERIC_SLOT if slot >= GENERIC_SLOT else self.market.pop(slot)
        player.discards.append(card)
        self.fire_own(player, card, GAINED, "discards")
        if bought:
            self.fire_own(player, card, BOUGHT, "discards")
            self.fire(player, YOU_BUY, card)
        if slot >= GENERIC_SLOT:
            self.generics[card] -= 1
        else:
            self.draw_for_market()

    def gain(self, player, rows):
        options = [(m.GAIN, slot) for slot in self.slots(range(rows))]
        if choice := (yield from self.choose(player, options)):
            self.acquire(player, choice[1], bought=False)
        return bool(choice)

    def price(self, player, row):
        tolls = sum(self.standing(rival, verb.PAY_MORE) for rival in self.rivals(player))
        more = player.this_round[verb.PAY_MORE] + tolls * (not self.in_force(player, verb.IMMUNE))
        printed = (*self.rules.market_costs, self.rules.generic_cost)[row]
        return max(0, printed + more - self.in_force(player, verb.DISCOUNT))

    def buy(self, player, row):
        price = self.price(player, row)
        generics = [GENERIC_SLOT + n for n, left in enumerate(self.generics) if left]
        slots = generics if row == 3 else self.slots([row])
        options = [(m.BUY, slot) for slot in slots if price <= len(player.hand)]
        if choice := (yield from self.choose(player, [DONE, *options])):
            yield from self.pay(player, price)
            self.acquire(player, choice[1], bought=True)
        return bool(choice)

    def pay(self, player, price):
        if price == len(player.hand):
            discard_all(player, player.hand)
            return
        for _ in range(price):
            yield from self.discard(player)

    # Challenges

    def next_challenge(self):
        return self.challenge_deck.pop(0) if self.challenge_deck else None

    def open_slots(self):
        return [slot for slot, challenge in enumerate(self.row) if challenge is not None]

    def swap(self, player):
        if choice := (yield from self.choose(player, [(m.SWAP, n) for n in self.open_slots()])):
            self.challenge_deck.append(self.row[choice[1]])
            self.row[choice[1]] = self.next_challenge()
        return bool(choice)

    def letter_of(self, card):
        wild = any(each.action.verb == verb.ANY_LETTER for each in self.texts[card].standing)
        return "*" if wild else self.cards[card].type

    def covers(self, cards, letters):
        held = Counter(map(self.letter_of, cards))
        return (Counter(letters) - held).total() <= held["*"]

    def complete(self, player):
        """Returns whether a challenge was completed."""
        needs = {slot: self.challenges[self.row[slot]][0] for slot in self.open_slots()}
        options = [(m.COMPLETE, n) for n in needs if self.covers(player.reserve, needs[n])]
        if not (choice := (yield from self.choose(player, [DONE, *options]))):
            return False
        slot = choice[1]
        yield from self.hand_in(player, needs[slot])
        player.score += self.challenges[self.row[slot]][1] + self.in_force(player, verb.BONUS)
        player.completed += 1
        if reward := self.rules.challenges[self.row[slot]].reward:
            self.queue(player, read_reward(reward).played)
        self.fire(player, YOU_COMPLETE)
        self.row[slot] = self.next_challenge()
        return True

    def hand_in(self, player, letters):
        if len(letters) == len(player.reserve):
            discard_all(player, player.reserve)
            return
        for place, letter in enumerate(letters):
            options = [
                (m.SPEND, card)
                for card in player.reserve
                if self.letter_of(card) in (letter, "*")
                and self.covers(
                    (Counter(player.reserve) - Counter([card])).elements(), letters[place + 1 :]
                )
            ]
            _, card = yield from self.choose(player, options)
            player.discards.append(take(player.reserve, card))
