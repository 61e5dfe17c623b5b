"""Magic City positions laid out to order, for the compiled rules to play on from.

A card is written as its type ("A2" is Politics worth 2, "B-" an Event that cannot recall), as an
effect ("draw 2", a Magic card), or as both ("A1: draw 2"). The market's cards are m1, m2 and so on.
"""

import re
from types import SimpleNamespace

from simulator.cards.piles import pop, push
from simulator.luck import start_stream
from simulator.magic_city import GAME, phases
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city.pieces import add_points, enter_reserve, place_worker, turn_up
from simulator.magic_city.settings import Card, Challenge, MagicCity
from simulator.magic_city.state import packed_letters
from simulator.match import Match
from tests.support.positions import PILES, engine_player, listed

MARKET = [f"m{number}" for number in range(1, 41)]
PHASES = {
    "draw": s.DRAW_PHASE,
    "act": s.ACT_PHASE,
    "work": s.WORKER_PHASE,
    "clean up": s.CLEAN_UP_PHASE,
}


def side(hand="", *, deck="", reserve="", discards="", on="", pool=1, score=0):
    """One player. With a worker in its pool it must act, so the game waits for it in phase 2."""
    piles = {"hand": hand, "deck": deck, "reserve": reserve, "discards": discards, "on": on}
    return SimpleNamespace(pool=pool, score=score, **{k: items(v) for k, v in piles.items()})


def items(text):
    """A list is for texts that have commas of their own."""
    return text if isinstance(text, list) else text.split(", ") if text else []


WAITING = side("C", on="extra card")  # the game waits for this player in phase 3


def act(*sides, **options):
    return Scene("act", sides, side(), **options)


def work(*sides, **options):
    return Scene("work", sides, WAITING, **options)


def draw(*sides, **options):
    return Scene("draw", sides, side(), **options)


def clean_up(*sides, **options):
    return Scene("clean up", sides, side(), **options)


def effect(text, *rivals, hand="", **mine):
    """Seat 0 has just played a card for this effect, as its one play."""
    me = side([text, *items(hand)], **mine)
    return act(me, *rivals, plays_per_round=1).do(f"plays {text} for its effect")


def card_called(name):
    found = re.fullmatch(r"([ABCD])([0-9]?)(-?)(?:: (.*))?", name)
    if not found:
        return Card(name=name, type="C", effect="" if name in MARKET else name)
    letter, points, no_recall, text = found.groups("")
    return Card(
        name=name, type=letter, points=int(points or 0), no_recall=bool(no_recall), effect=text
    )


class Scene:
    """A phase has just begun. `row` lists the challenges from the top; each is worth its length."""

    def __init__(
        self, phase, sides, other, row="", election=20, discarded=0, first=0, reward="", **rules
    ):
        sides = [*sides, *[other] * (rules.pop("players", max(2, len(sides))) - len(sides))]
        names = [c for one in sides for c in one.hand + one.deck + one.reserve + one.discards]
        settings = MagicCity(
            players=len(sides),
            cards=[card_called(name) for name in dict.fromkeys(MARKET + names)],
            challenges=[Challenge(letters=t, points=len(t), reward=reward) for t in items(row)],
            **{"market_deck_size": 60} | rules,
        )
        self.match, self.names = Match(GAME, settings), [card.name for card in settings.designs]
        self.state, self.table, self.rules = self.match.state, self.match.table, self.match.rules
        self._lay_out_market(election, discarded)
        self._lay_out_challenges()
        for seat, one in enumerate(sides):
            self._seat(seat, one)
        self.table.phase, self.table.first_player, self.table.decision = (
            PHASES[phase],
            first,
            m.NOTHING,
        )
        phases.carry_on(self.state, self.rules)

    def _lay_out_market(self, election, discarded):
        """The Election is that many draws away, and the last `discarded` cards are discards."""
        deck, self.state.election_draw = self.state.market_deck, election
        deck.length = 0
        for name in reversed(MARKET):
            push(deck, self.names.index(name))
        for slot in range(3 * self.rules.market_row_size):
            self.table.market[slot] = pop(deck)
        for name in MARKET[len(MARKET) - discarded :]:
            push(self.table.market_discards, self.names.index(name))

    def _lay_out_challenges(self):
        self.state.challenge_deck[:] = range(len(self.state.challenge_deck))
        for slot in range(self.rules.open_challenges):
            turn_up(self.state, slot)

    def _seat(self, seat, one):
        player, me = self.table.players[seat], self.state.seats[seat]
        for pile, names in (
            (me.hand, one.hand),
            (me.deck, one.deck),
            (player.discards, one.discards),
        ):
            for name in names:
                push(pile, self.names.index(name))
        for name in one.reserve:
            enter_reserve(player, self.rules, self.names.index(name))
        owned = one.hand + one.deck + one.reserve + one.discards
        me.owned_letters = packed_letters("".join(card_called(name).type for name in owned))
        me.pack.length = player.pack_count = player.pool = 0
        player.hand_count, player.deck_count = len(one.hand), len(one.deck)
        for spot in one.on:
            place_worker(self.table, self.rules, seat, self.match.settings.spot_names.index(spot))
        player.workers, player.pool = one.pool - player.pool, one.pool
        add_points(self.table, seat, s.FROM_POLITICS, one.score)
        start_stream(self.state.draw_rngs[seat], 1, seat)

    def _moves(self):
        """By their words, without the cards' types."""
        moves = self.match.legal_moves()
        return {re.sub(r" \(.*?\)", "", self.match.describe(move)): move for move in moves}

    def offers(self, start=""):
        """The rest of each legal move's words, for those that start so."""
        return {w.removeprefix(start).strip() for w in self._moves() if w.startswith(start)}

    def do(self, *starts):
        for start in starts:
            moves = self._moves()
            found = [start] if start in moves else [w for w in moves if w.startswith(start)]
            assert len(found) == 1, f"{start!r} is not one of {list(moves)}"
            self.match.apply(moves[found[0]])
        return self

    def seat(self, seat):
        """Its piles as sorted names, the spots of its workers, and its numbers."""
        facts = engine_player(self.match, seat)
        on = [
            self.match.settings.spot_names[spot]
            for spot, count in facts["places"]
            for _ in range(count)
        ]
        piles = {
            pile: self._named(sorted(facts[pile], key=self.names.__getitem__)) for pile in PILES
        }
        return SimpleNamespace(**facts | piles, on=", ".join(on))

    def _named(self, numbers):
        return ", ".join(self.names[number] for number in numbers)

    @property
    def me(self):
        return self.seat(0)

    @property
    def rival(self):
        return self.seat(1)

    @property
    def to_move(self):
        return self.table.to_move

    @property
    def scores(self):
        return self.match.scores

    @property
    def market(self):
        slots = self.table.market[: 3 * self.rules.market_row_size]
        return [None if card == s.NO_CARD else self.names[card] for card in slots]

    @property
    def market_discards(self):
        return self._named(listed(self.table.market_discards))

    @property
    def trash(self):
        return self._named(listed(self.table.trash))

    @property
    def row(self):
        letters = [challenge.letters for challenge in self.match.settings.challenges]
        return [letters[number] for number in self.table.row if number != s.NO_CHALLENGE]
