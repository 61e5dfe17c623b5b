"""Magic City in plain Python, written from the rules page and sharing no rule with the engine.

A game is a generator that yields (seat, options) and is sent the option chosen. From the engine it
takes only what the page leaves free: the luck, the order of piles, the numbers of the moves, and
which forced choices are made without asking.
"""

from collections import Counter
from dataclasses import dataclass, field
from types import SimpleNamespace

from simulator.luck import random_below, shuffle, start_stream
from simulator.magic_city import moves as m
from simulator.magic_city.effects import COUNTED, FLAT, VERBS, read_effect

SPOTS = (
    "turn order", "hand size", "reserve size", "hire", "extra card", "free card",
    "swap challenge", "score", "market 1", "market 2", "market 3", "generic market",
)  # fmt: skip
TURN_ORDER, HAND_SIZE, RESERVE_SIZE, HIRE, EXTRA_CARD, FREE_CARD, SWAP, SCORE, MARKET = range(9)
ELECTION = "Election"
GENERIC_SLOT = 24
DONE = (m.DONE,)


class GameOver(Exception):
    pass


@dataclass(eq=False)
class Place:
    spot: int
    workers: int


@dataclass(eq=False)
class Player:
    seat: int
    pool: int
    score: int = 0
    discount: int = 0
    completed: int = 0
    plays: int = 0
    shuffles: int = 0
    rng: object = None
    size_rounds: Counter = field(default_factory=Counter)
    played_types: list = field(default_factory=list)
    places: list = field(default_factory=list)
    pack: list = field(default_factory=list)
    deck: list = field(default_factory=list)
    hand: list = field(default_factory=list)
    reserve: list = field(default_factory=list)
    table: list = field(default_factory=list)
    discards: list = field(default_factory=list)

    @property
    def on_board(self):
        return sum(place.workers for place in self.places)

    @property
    def spots(self):
        return sorted({place.spot for place in self.places})

    def places_on(self, spot):
        return [place for place in self.places if place.spot == spot]


class Reference:
    def __init__(self, settings, luck):
        self.rules, self.luck, self.cards = settings, luck, settings.designs
        self.effects = [read_effect(card.effect) for card in self.cards]
        self.challenges = settings.priced_challenges
        self.players = [Player(n, settings.starting_workers) for n in range(settings.players)]
        self.generics = [settings.generic_copies] * 4
        self.market, self.market_discards, self.trash, self.row = [], [], [], []
        self.round, self.first, self.draws = 1, 0, 0
        self.elected = self.stalled = False

    def play(self):
        yield from self.set_up()
        try:
            while True:
                for phase in (self.draw_phase, self.act, self.work):
                    for player in self.clockwise(self.first):
                        yield from phase(player)
                self.clean_up()
        except GameOver:
            return

    def clockwise(self, seat):
        return self.players[seat:] + self.players[:seat]

    def rivals(self, player):
        return self.clockwise(player.seat)[1:]

    def choose(self, player, options):
        options = set(options)
        if not options or options == {DONE}:
            return None
        choice = yield player.seat, options
        return None if choice == DONE else choice

    # Luck

    def stream(self, purpose):
        rng = SimpleNamespace()
        start_stream(rng, self.luck, purpose)
        return rng

    def shuffle_deck(self, player):
        player.rng = self.stream(3 + 4 * player.shuffles + player.seat)
        player.shuffles += 1

    # Set-up

    def set_up(self):
        rules, rng = self.rules, self.stream(0)
        box = [n for n, card in enumerate(self.cards) for _ in range(card.copies)]
        self.deck = [take_any(box, rng) for _ in range(rules.deck_size)][::-1]
        self.challenge_deck = list(range(len(self.challenges)))
        shuffle(self.challenge_deck, len(self.challenges), self.stream(2))
        yield from self.draft()
        self.market = [self.deck.pop() for _ in range(3 * rules.market_row_size)]
        window = rules.election_window
        self.deck.insert(window - random_below(self.stream(1), window + 1), ELECTION)
        self.row = [self.next_challenge() for _ in range(rules.open_challenges)]

    def draft(self):
        for player in self.players:
            player.pack = [self.deck.pop() for _ in range(self.rules.draft_size)]
            self.shuffle_deck(player)
        for _ in range(self.rules.draft_size):
            for player in self.players:
                _, card = yield from self.choose(player, [(m.PICK, c) for c in player.pack])
                player.deck.append(take(player.pack, card))
            packs = [player.pack for player in self.players]
            for player in self.players:
                player.pack = packs[player.seat - 1]

    # Cards

    def in_reserve(self, player, what):
        return sum(getattr(self.effects[card], what) for card in player.reserve)

    def hand_size(self, player):
        spot = self.size_gain(player, HAND_SIZE, self.rules.hand_size, self.rules.max_hand_size)
        return self.rules.hand_size + spot + self.in_reserve(player, "extra_hand")

    def reserve_size(self, player):
        base, most = self.rules.reserve_size, self.rules.max_reserve_size
        spot = self.size_gain(player, RESERVE_SIZE, base, most)
        return base + spot + self.in_reserve(player, "extra_reserve")

    def size_gain(self, player, spot, base, most):
        if self.rules.size_spots == "while_present":
            return int(spot in player.spots)
        return max(0, min(player.size_rounds[spot], most - base))

    def draw(self, player, count):
        for _ in range(count):
            if not player.deck and player.discards:
                player.deck, player.discards = player.discards, []
                self.shuffle_deck(player)
            if player.deck:
                player.hand.append(take_any(player.deck, player.rng))

    def discard(self, player):
        if choice := (yield from self.choose(player, [(m.DISCARD, c) for c in player.hand])):
            player.discards.append(take(player.hand, choice[1]))

    # Workers

    def room(self, player, spot):
        """The workers that a place on this spot takes from this player; 0 if there is none."""
        there = [place.workers for other in self.players for place in other.places_on(spot)]
        if spot == TURN_ORDER or spot >= MARKET:
            return int(len(there) < (4 if spot == TURN_ORDER else 2))
        if spot in player.spots:
            return 0
        return 1 if there.count(1) < self.rules.single_places else 0 if 2 in there else 2

    def open_spots(self, player, freed=0):
        return [s for s in range(len(SPOTS)) if 0 < self.room(player, s) <= player.pool + freed]

    def place(self, player, spot):
        place = Place(spot, self.room(player, spot))
        player.pool -= place.workers
        player.places.append(place)

    def recall(self, player, spot):
        place = player.places_on(spot)[-1]
        player.places.remove(place)
        player.pool += place.workers

    def hire(self, player):
        if player.pool + player.on_board < self.rules.worker_limit:
            player.pool += 1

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

    def acquire(self, player, slot):
        if slot >= GENERIC_SLOT:
            self.generics[slot - GENERIC_SLOT] -= 1
            player.discards.append(slot - GENERIC_SLOT)
        else:
            player.discards.append(self.market.pop(slot))
            self.draw_for_market()

    def gain(self, player, rows):
        options = [(m.GAIN, slot) for slot in self.slots(range(rows))]
        if choice := (yield from self.choose(player, options)):
            self.acquire(player, choice[1])

    def buy(self, player, row):
        price = max(0, (*self.rules.market_costs, self.rules.generic_cost)[row] - player.discount)
        generics = [GENERIC_SLOT + n for n, left in enumerate(self.generics) if left]
        slots = generics if row == 3 else self.slots([row])
        options = [(m.BUY, slot) for slot in slots if price <= len(player.hand)]
        if choice := (yield from self.choose(player, [DONE, *options])):
            yield from self.pay(player, price)
            self.acquire(player, choice[1])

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

    def letter_of(self, card):
        return "*" if self.effects[card].any_letter else self.cards[card].type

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
        player.score += self.challenges[self.row[slot]][1]
        player.completed += 1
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

    # Playing a card

    def plays(self, player):
        for card in player.hand:
            design = self.cards[card]
            yield m.EFFECT, card
            if len(player.reserve) < self.reserve_size(player):
                yield m.RESERVE, card
            if design.type == "A":
                yield m.USE, card, 0
            elif design.type == "B" and not design.no_recall:
                yield from ((m.USE, card, spot) for spot in player.spots)
            elif design.type == "D":
                yield from ((m.USE, card, spot) for spot in self.open_spots(player))

    def play_card(self, player, kind, card, spot=None):
        design = self.cards[card]
        take(player.hand, card)
        if kind == m.RESERVE:
            player.reserve.append(card)
            return
        player.table.append(card)
        player.played_types.append(design.type)
        if kind == m.EFFECT:
            yield from self.resolve(player, card)
        elif design.type == "A":
            player.score += design.points
        else:
            (self.recall if design.type == "B" else self.place)(player, spot)

    def play_on(self, player):
        while player.plays and (
            choice := (yield from self.choose(player, [DONE, *self.plays(player)]))
        ):
            player.plays -= 1
            yield from self.play_card(player, *choice)
        player.plays = 0

    def resolve(self, player, card):
        cards_on_table = len(player.table)
        for step in self.effects[card].steps:
            verb, units = VERBS[step.verb], range(step.amount)
            if verb == "score":
                player.score += step.amount * self.count(player, step.counted)
            elif verb == "gain":
                yield from self.gain(player, step.amount)
            elif verb == "delay":
                for _ in units:
                    if self.delay() and len(player.table) == cards_on_table:
                        self.trash.append(player.table.pop())
            elif verb == "discard":
                for victim in self.victims(player):
                    for _ in units:
                        yield from self.discard(victim)
            else:
                for _ in units:
                    yield from getattr(self, f"effect_{verb}")(player) or ()

    def count(self, player, counted):
        if counted == FLAT:
            return 1
        return {
            **{
                name: player.played_types.count(x) for name, x in zip(COUNTED, "ABCD", strict=False)
            },
            "worker": player.on_board,
            "reserve card": len(player.reserve),
            "challenge": player.completed,
        }[COUNTED[counted]]

    def delay(self):
        if self.elected or not self.market_discards:
            return False
        self.deck.append(self.market_discards.pop())
        self.draws -= 1
        return True

    # One unit of each effect

    def effect_draw(self, player):
        self.draw(player, 1)

    def effect_play(self, player):
        player.plays += 1

    def effect_discount(self, player):
        player.discount += 1

    def effect_advance(self, player):
        self.advance()

    effect_hire, effect_swap = hire, swap

    def effect_trash(self, player):
        if choice := (yield from self.choose(player, [(m.TRASH, c) for c in player.hand])):
            self.trash.append(take(player.hand, choice[1]))

    def effect_place(self, player):
        options = [(m.PLACE, spot) for spot in self.open_spots(player)]
        if choice := (yield from self.choose(player, options)):
            self.place(player, choice[1])

    def effect_recall(self, player):
        if choice := (yield from self.choose(player, [(m.RECALL, s) for s in player.spots])):
            self.recall(player, choice[1])

    def effect_move(self, player):
        options = [
            (m.MOVE, place.spot, spot)
            for place in player.places
            for spot in self.open_spots(player, place.workers)
            if spot != place.spot
        ]
        if choice := (yield from self.choose(player, options)):
            self.recall(player, choice[1])
            self.place(player, choice[2])

    def victims(self, player):
        return [rival for rival in self.rivals(player) if not self.in_reserve(rival, "immune")]

    def effect_evict(self, player):
        options = [(m.EVICT, spot, v.seat) for v in self.victims(player) for spot in v.spots]
        if choice := (yield from self.choose(player, options)):
            self.recall(self.players[choice[2]], choice[1])

    def effect_knock(self, player):
        options = [(m.KNOCK, card, v.seat) for v in self.victims(player) for card in v.reserve]
        if choice := (yield from self.choose(player, options)):
            victim = self.players[choice[2]]
            victim.discards.append(take(victim.reserve, choice[1]))

    def effect_take(self, player):
        options = [(m.TAKE_POINT, v.seat) for v in self.victims(player) if v.score]
        if choice := (yield from self.choose(player, options)):
            self.players[choice[1]].score -= 1
            player.score += 1

    # The four phases

    def draw_phase(self, player):
        while len(player.hand) < self.hand_size(player):
            options = [DONE, *((m.TAKE_BACK, card) for card in player.reserve)]
            if not (choice := (yield from self.choose(player, options))):
                break
            player.hand.append(take(player.reserve, choice[1]))
        self.draw(player, self.hand_size(player) - len(player.hand))

    def act(self, player):
        placings = [(m.PLACE, spot) for spot in self.open_spots(player)]
        recalls = [(m.RECALL, spot) for spot in player.spots]
        choice = yield from self.choose(player, [*self.plays(player), *placings, *recalls])
        if choice in placings:
            self.place(player, choice[1])
        elif choice in recalls:
            self.recall(player, choice[1])
        elif choice:
            player.plays = self.rules.plays_per_round - 1
            yield from self.play_card(player, *choice)
            yield from self.play_on(player)

    def work(self, player):
        for place in sorted(player.places, key=lambda place: place.spot):
            if place in player.places:
                yield from self.use_spot(player, place.spot)
        while (yield from self.complete(player)):
            pass

    def use_spot(self, player, spot):
        if spot in (HAND_SIZE, RESERVE_SIZE):
            player.size_rounds[spot] += 1
        elif spot == HIRE:
            self.hire(player)
        elif spot == EXTRA_CARD:
            player.plays = 1
            yield from self.play_on(player)
        elif spot == FREE_CARD:
            yield from self.gain(player, 1)
        elif spot == SWAP:
            yield from self.swap(player)
        elif spot == SCORE:
            player.score += self.rules.spot_points
        elif spot >= MARKET:
            yield from self.buy(player, spot - MARKET)

    def clean_up(self):
        if self.elected:
            raise GameOver
        for player in self.players:
            player.discards += player.table
            player.table, player.played_types, player.discount = [], [], 0
            if self.rules.discard_hand:
                discard_all(player, player.hand)
        self.advance()
        if self.elected:
            raise GameOver
        if self.round == self.rules.max_rounds:
            self.stalled = True
            raise GameOver
        contenders = self.clockwise((self.first + 1) % len(self.players))
        self.first = max(contenders, key=lambda player: len(player.places_on(TURN_ORDER))).seat
        self.round += 1


def discard_all(player, pile):
    while pile:
        player.discards.append(take_at(pile, 0))


def take(pile, card):
    return take_at(pile, pile.index(card))


def take_any(pile, rng):
    return take_at(pile, random_below(rng, len(pile)))


def take_at(pile, place):
    """The pile's last card fills the gap."""
    pile[place], pile[-1] = pile[-1], pile[place]
    return pile.pop()
