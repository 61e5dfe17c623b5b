"""Magic City in plain Python, written from the rules pages and sharing no rule with the engine.

A game is a generator that yields (seat, options) and is sent the option chosen. From the engine it
takes only what the pages leave free: the luck, the order of piles, the numbers of moves and spots,
and which forced choices are made without asking. It shares the reader of texts, but walks what
that has read, where the engine runs a list of steps.
"""

from collections import Counter
from types import SimpleNamespace

from simulator.cards.vocabulary import ON_TABLE
from simulator.luck import random_below, shuffle, start_stream
from simulator.magic_city import moves as m
from simulator.magic_city.effects import EACH_ROUND, TURN_BEGINS, YOU_PLAY, read_effect, read_reward
from tests.support.reference.board import Board
from tests.support.reference.pieces import (
    DONE,
    ELECTION,
    HAND_SIZE,
    RESERVE_SIZE,
    SCORE,
    TURN_ORDER,
    GameOver,
    Player,
    discard_all,
    take,
    take_any,
)
from tests.support.reference.texts import Resolving, Texts
from tests.support.reference.verbs import Verbs


class Reference(Board, Texts, Verbs):
    def __init__(self, settings, luck):
        self.rules, self.luck, self.cards = settings, luck, settings.designs
        self.texts = [read_effect(card.effect) for card in self.cards]
        self.spots = settings.board.spots
        self.dice, self.chain, self.cut, self.active = self.stream(1 << 40), [], 0, None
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
                        self.active = player
                        yield from phase(player)
                self.clean_up()
        except GameOver:
            if self.elected:
                yield from self.count_votes()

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
        agendas, lots = list(rules.agendas), self.stream(1 << 41)
        for player in self.players if agendas else ():
            player.agenda = agendas.pop(random_below(lots, len(agendas)))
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

    # Playing a card

    def plays(self, player):
        for card in player.hand:
            design = self.cards[card]
            yield m.EFFECT, card
            if self.has_room(player):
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
        player.played.append(card)
        self.fire(player, YOU_PLAY, card)
        text = self.texts[card]
        works = text.stays or any(trigger.place == ON_TABLE for trigger in text.triggers)
        pile = "ongoing" if kind == m.EFFECT and works else "table"
        getattr(player, pile).append(card)
        if kind == m.EFFECT:
            yield from self.run(Resolving(player, card, pile, just_played=True), text.played)
        elif design.type == "A":
            player.score += design.points
        else:
            (self.recall if design.type == "B" else self.place)(player, spot)
        yield from self.settle()

    def play_on(self, player):
        """Whatever has been triggered, and then any plays that are left."""
        yield from self.settle()
        while player.plays and (
            choice := (yield from self.choose(player, [DONE, *self.plays(player)]))
        ):
            player.plays -= 1
            yield from self.play_card(player, *choice)
        player.plays = 0

    # The four phases

    def draw_phase(self, player):
        while len(player.hand) < self.hand_size(player):
            options = [DONE, *((m.TAKE_BACK, card) for card in player.reserve)]
            if not (choice := (yield from self.choose(player, options))):
                break
            player.hand.append(take(player.reserve, choice[1]))
        self.draw(player, self.hand_size(player) - len(player.hand))

    def act(self, player):
        self.fire(player, TURN_BEGINS)
        yield from self.settle()
        placings = [(m.PLACE, spot) for spot in self.open_spots(player)]
        recalls = [(m.RECALL, spot) for spot in player.spots]
        choice = yield from self.choose(player, [*self.plays(player), *placings, *recalls])
        if choice in placings:
            self.place(player, choice[1])
        elif choice in recalls:
            self.recall(player, choice[1])
        elif choice:
            player.plays += self.rules.plays_per_round - 1
            yield from self.play_card(player, *choice)
        yield from self.play_on(player)

    def work(self, player):
        due = [place for spot in self.spots for place in reversed(player.places_on(spot))]
        self.fire(player, EACH_ROUND)
        yield from self.play_on(player)
        for place in due:
            if place in player.places:
                yield from self.use_spot(player, place.spot)
                yield from self.play_on(player)
        while (yield from self.complete(player)):
            yield from self.play_on(player)

    def use_spot(self, player, spot):
        """By its text, even where the engine has a short cut."""
        lent = spot in (HAND_SIZE, RESERVE_SIZE) and self.rules.size_spots == "while_present"
        if spot == SCORE and self.rules.board.is_usual(spot):
            player.score += self.rules.spot_points
        elif spot != TURN_ORDER and not lent:
            text = read_reward(self.spots[spot].effect)
            yield from self.run(Resolving(player), text.played)

    def clean_up(self):
        if self.elected:
            raise GameOver
        for player in self.players:
            player.discards += player.table + [c for c in player.ongoing if not self.texts[c].stays]
            player.ongoing = [card for card in player.ongoing if self.texts[card].stays]
            player.table, player.played, player.this_round = [], [], Counter()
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
