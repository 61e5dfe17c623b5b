"""A game's piles under the names that texts know, and what follows when a card moves."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import numpy as np

from simulator.card_kit import standard as s
from simulator.card_kit.layout import Layout
from simulator.card_kit.piles import (
    count_in,
    move_card,
)
from simulator.card_kit.texts import (
    MAX_ZONES,
    Selection,
    has_event,
    is_among,
)
from simulator.card_kit.words import Words, check_arguments
from simulator.cards import steps as e
from simulator.cards import vocabulary as v
from simulator.cards.piles import MAX_CARDS, push
from simulator.cards.steps import NOBODY
from simulator.errors import guess_or_choices
from simulator.jit.kernels import Kernel, cold, kernel
from simulator.jit.records import Record
from simulator.settings import CARDS

_MOST_PILES = 4  # of one zone
_BUY = -1  # in place of a verb


class Zones:
    """Gives a game's texts the standard words. Each keyword is a zone, and names the field that
    holds its pile, or several. `docs/card-games.md` has the rest."""

    def __init__(
        self,
        words: Words,
        settings: Any,
        state: type[Record],
        *,
        changes_hands: Kernel | None = None,
        stays: Callable[[Any], object] = lambda card: False,
        **fields: str | Sequence[str],
    ) -> None:
        if lacking := {"hand", "deck", "discards"} - {*fields}:
            raise TypeError(f'zones need a {min(lacking)}, as in {min(lacking)}="FIELD"')
        if changes_hands:
            arguments = "state", "rules", "card", "giver", "taker"
            check_arguments(changes_hands, "`changes_hands`", *arguments)
        usual = {zone.word: zone for zone in s.ZONES}
        self.names = [*(usual | fields)]
        if len(self.names) > MAX_ZONES:
            raise TypeError(f"a game has at most {MAX_ZONES - len(usual)} zones of its own")
        self.layout = layout = Layout(state)
        self.piles = np.full((len(self.names), layout.seats, _MOST_PILES + 1), -1)
        zones, unseen = [], set()
        for number, name in enumerate(self.names):
            given = fields.get(name, ())
            for place, field in enumerate([given] if isinstance(given, str) else given):
                self.piles[number, :, place] = piles_called(field, layout)
            first = layout.places[self.piles[number, 0, 0]]
            unseen |= set() if first.is_face_up or first.is_held else {name}
            said = name.replace("_", " ")
            own = v.Place(name, said, f"{'the' if first.owner == NOBODY else 'your'} {said}")
            zones.append(usual.get(name, own) if given else v.Place("", "", ""))
        row = get_args(settings.model_fields[CARDS].annotation)[0]
        self.price: Kernel = _price if "cost" in row.model_fields else _no_price
        self.hook = changes_hands
        self._make_moves()
        words._use_zones(self, zones, unseen, stays)

    def _make_moves(self) -> None:
        """The kernels that a game calls too. A pile is its index in the layout."""
        piles, pile_at, price = self.piles, self.layout.pile_at, self.price
        owners = np.array([place.owner for place in self.layout.places])
        face_up = np.array([int(place.is_face_up) for place in self.layout.places])
        changes_hands, row = self.hook or _no_hook, int(piles[s.ROW, 0, 0])

        @cold
        def pile(state: Any, index: int) -> Any:
            return pile_at(state, index)

        @cold
        def fits(table: Any, rules: Any, seat: int, wanted: Selection, card: int) -> bool:
            if not is_among(wanted.of_kind, card):
                return False
            cost = price(table, rules, card)
            if wanted.compared_with:
                other = the_card(table.effect, seat, wanted.compared_with)
                if other < 0 or wanted.is_copy:
                    return bool(card == other)
                cost -= price(table, rules, other)
            return bool(wanted.lowest_cost <= cost <= wanted.highest_cost)

        @cold
        def holding(state: Any, zone: int, seat: int, card: int) -> int:
            """The first pile of a zone that has the card, or -1."""
            for index in piles[zone, seat]:
                if index >= 0 and count_in(pile(state, index), card):
                    return int(index)
            return -1

        @cold
        def sets_off(table: Any, rules: Any, seat: int, event: int, about: int, card: int) -> bool:
            """The turn's lists do not hold the card yet."""
            wanted, turn, monsters = (
                rules.selections.of[about],
                table.interruption.turn,
                rules.selections.monsters,
            )
            earlier = turn.played if event == s.YOU_PLAY else turn.taken
            for place in range(earlier.length if wanted.is_first else 0):
                is_alike = is_among(monsters, earlier.cards[place]) == is_among(monsters, card)
                if is_alike and fits(table, rules, seat, wanted, earlier.cards[place]):
                    return False
            return fits(table, rules, seat, wanted, card) and (
                seat == turn.seat or not wanted.is_first
            )

        @cold
        def fire(state: Any, rules: Any, seat: int, event: int, card: int) -> None:
            """Queues what the seat's cards in play do when that befalls a card."""
            table = state.table
            for part in range(_MOST_PILES if rules.selections.events >> event & 1 else 0):
                if piles[s.PLAY, seat, part] < 0:
                    return
                in_play = pile(state, piles[s.PLAY, seat, part])
                for place in range(in_play.length):
                    text = rules.texts.of[in_play.cards[place]]
                    for number in range(text.trigger_count):
                        about, start = text.triggers[number].card_type, text.triggers[number].start
                        if text.triggers[number].event == event and (
                            about < 0 or sets_off(table, rules, seat, event, about, card)
                        ):
                            e.enqueue_about(table.effect, seat, in_play.cards[place], 0, start)

        @cold
        def befall(state: Any, rules: Any, seat: int, card: int, event: int, at: int) -> None:
            """A card's own triggers, wherever it now is."""
            if has_event(rules, card, event):
                e.fire_card(state.table.effect, rules.texts, card, seat, event, v.ANYWHERE, 1 + at)

        @cold
        def redirected(table: Any, rules: Any, seat: int, verb: int, card: int, goal: int) -> int:
            turn = table.interruption.turn
            for number in range(turn.redirects):
                step = rules.texts.steps[turn.redirect_steps[number]]
                wanted = rules.selections.of[step.card_type]
                is_meant = step.verb == s.NEXT_GAINED or verb == _BUY
                if is_meant and seat == turn.seat and fits(table, rules, seat, wanted, card):
                    turn.redirects -= 1
                    turn.redirect_steps[number] = turn.redirect_steps[turn.redirects]
                    return int(wanted.goal)
            return goal

        @cold
        def send(
            state: Any, rules: Any, seat: int, verb: int, card: int, source: int, goal: int
        ) -> None:
            """The seat moves a card. Unless it is gained, it goes to a zone of whoever has it."""
            effect, giver = state.table.effect, owners[source]
            is_gain = verb in (s.GAIN, _BUY)
            goal = redirected(state.table, rules, seat, verb, card, goal) if is_gain else goal
            target = source if goal < 0 else piles[goal, seat if is_gain or giver < 0 else giver, 0]
            taker = owners[target]
            if target != source:
                move_card(state, pile(state, source), pile(state, target), card)
            # The table is public, so it must not name a card that nobody else has seen.
            is_seen = face_up[source] or face_up[target] or verb == s.REVEAL
            effect.it[seat], effect.it_place[seat] = card + 1 if is_seen else 0, target
            turn = state.table.interruption.turn
            is_awaited = row >= 0 and rules.selections.events >> s.ENTERS & 1
            kept = pile(state, row).length - (target == row) if is_awaited else 0
            if giver != taker or giver == NOBODY:
                changes_hands(state, rules, card, giver, taker)
            for place in range(kept, pile(state, row).length if is_awaited else 0):
                befall(state, rules, turn.seat, pile(state, row).cards[place], s.ENTERS, row)
            if verb == s.DEFEAT:
                e.enqueue(effect, seat, card, 1 + target, rules.texts.starts[card])
                befall(state, rules, seat, card, s.DEFEATED, target)
                fire(state, rules, seat, s.YOU_DEFEAT, card)
            if verb == s.TRASH and giver != NOBODY:
                befall(state, rules, giver, card, s.TRASHED, target)
                fire(state, rules, seat, s.YOU_TRASH, card)
            if verb == s.DISCARD:
                befall(state, rules, seat if giver == NOBODY else giver, card, s.DISCARDED, target)
            if verb == _BUY:
                befall(state, rules, seat, card, s.BOUGHT, target)
                fire(state, rules, seat, s.YOU_BUY, card)
            if is_gain:
                befall(state, rules, seat, card, s.GAINED, target)
                fire(state, rules, seat, s.YOU_GAIN, card)
            is_taken = (is_gain or verb == s.DEFEAT) and seat == turn.seat
            if is_taken and turn.taken.length < MAX_CARDS:
                push(turn.taken, card)

        @cold
        def put_in_play(state: Any, rules: Any, seat: int, card: int, source: int) -> None:
            """Its text is queued already. It does not trigger on its own play."""
            table, target = state.table, piles[s.PLAY, seat, 0]
            table.effect.it[seat], table.effect.it_place[seat] = card + 1, target
            if rules.selections.events >> s.YOU_PLAY & 1:
                fire(state, rules, seat, s.YOU_PLAY, card)
            move_card(state, pile(state, source), pile(state, target), card)
            if owners[source] != owners[target]:
                changes_hands(state, rules, card, owners[source], owners[target])
            if table.interruption.turn.played.length < MAX_CARDS:
                push(table.interruption.turn.played, card)
            _discount_all(table, rules, rules.texts.of[card].standing[v.ON_TABLE][s.DISCOUNT])

        @kernel
        def play(state: Any, rules: Any, seat: int, card: int) -> None:
            """From the seat's hand. Its text resolves once your function has returned."""
            state.table.interruption.is_due = True
            e.enqueue(state.table.effect, seat, card, v.ON_TABLE, rules.texts.starts[card])
            put_in_play(state, rules, seat, card, piles[s.HAND, seat, 0])

        @kernel
        def buy(state: Any, rules: Any, seat: int, card: int) -> None:
            """From the market to the seat's discards. Taking the price is up to the game."""
            state.table.interruption.is_due = True
            send(state, rules, seat, _BUY, card, holding(state, s.MARKET, seat, card), s.DISCARDS)

        @kernel
        def defeat(state: Any, rules: Any, seat: int, card: int) -> None:
            """A monster goes from the market to the trash, and its text resolves for the seat."""
            state.table.interruption.is_due = True
            source = holding(state, s.MARKET, seat, card)
            send(state, rules, seat, s.DEFEAT, card, source, s.TRASH_PILE)

        @kernel
        def announce(state: Any, rules: Any, seat: int, event: int) -> None:
            """Each card that the seat has in play resolves its steps for that event."""
            state.table.interruption.is_due = True
            fire(state, rules, seat, event, 0)

        @kernel
        def trash(state: Any, rules: Any, seat: int, card: int, event: int) -> None:
            """From play, which sets off the card's steps for that event."""
            state.table.interruption.is_due = True
            befall(state, rules, seat, card, event, piles[s.TRASH_PILE, seat, 0])
            send(
                state, rules, seat, s.TRASH, card, holding(state, s.PLAY, seat, card), s.TRASH_PILE
            )

        @cold
        def start_turn(state: Any, rules: Any, seat: int) -> None:
            """Ends all that was for "this turn"."""
            table, turn = state.table, state.table.interruption.turn
            table.interruption.is_due = True
            turn.seat, turn.redirects, turn.played.length, turn.taken.length = seat, 0, 0, 0
            for card in range(len(rules.cards)):
                turn.discounts[card] = 0
            for index in piles[s.PLAY, seat]:
                for place in range(pile(state, index).length if index >= 0 else 0):
                    text = rules.texts.of[pile(state, index).cards[place]]
                    _discount_all(table, rules, text.standing[v.ON_TABLE][s.DISCOUNT])

        self.play, self.buy, self.trash, self.start_turn = play, buy, trash, start_turn
        self.defeat, self.announce = defeat, announce
        self.pile, self.fits, self.holding, self.fire = pile, fits, holding, fire
        self.send, self.befall, self.put_in_play, self.owners = send, befall, put_in_play, owners


def piles_called(field: str, layout: Layout) -> list[int]:
    """For each seat, its own pile of that name, or the one that all share."""
    named = [(n, place) for n, place in enumerate(layout.places) if place.field == field]
    seats = range(layout.seats)
    found = [[n for n, place in named if place.owner in (seat, NOBODY)] for seat in seats]
    if any(len(piles) != 1 for piles in found):
        names = dict.fromkeys(place.field for place in layout.places)
        raise ValueError(
            f"{field!r} must name one pile, or one for each seat"
            + ("" if named else guess_or_choices(field, names))
        )
    return [piles[0] for piles in found]


@kernel
def the_card(effect: e.Effect, seat: int, which: int) -> int:
    """THIS or IT, or -1 if there is none."""
    return effect.source if which == v.THIS else effect.it[seat] - 1


@kernel
def _price(table: Any, rules: Any, card: int) -> int:
    """What a card costs now."""
    return int(max(0, rules.cards[card].cost - table.interruption.turn.discounts[card]))


@kernel
def _no_price(table: Any, rules: Any, card: int) -> int:
    return 0


@kernel
def _no_hook(state: Any, rules: Any, card: int, giver: int, taker: int) -> None:
    pass


@kernel
def discount(table: Any, rules: Any, card: int, amount: int) -> None:
    discounts = table.interruption.turn.discounts
    if not is_among(rules.selections.monsters, card):
        discounts[card] = min(discounts[card] + amount, 10_000)


@kernel
def _discount_all(table: Any, rules: Any, amount: int) -> None:
    for card in range(len(rules.cards) if amount else 0):
        discount(table, rules, card, amount)
