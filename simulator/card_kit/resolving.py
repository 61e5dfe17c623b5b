"""Card texts in play: they resolve after a move, and what they ask becomes moves of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simulator.card_kit.layout import Layout
from simulator.card_kit.piles import MAX_DESIGNS, count_in
from simulator.card_kit.verbs import MOVING, StandardVerbs
from simulator.card_kit.words import OwnVerb, Words
from simulator.cards import steps as e
from simulator.cards.interpreter import Sides, count_nothing, interpreter
from simulator.cards.meaning import steps_meaning
from simulator.cards.steps import DONE, FELL_SHORT, NOBODY, Assembled, Step
from simulator.cards.vocabulary import ANYWHERE, ON_TABLE
from simulator.errors import guess_or_choices
from simulator.game import OVER, MoveWords
from simulator.hooks import Moves, add_move
from simulator.jit.kernels import Kernel, cold, kernel
from simulator.settings import CARDS

PLAYED = -1  # in place of an event
MOST_BATCHES = 10_000  # of texts, with no decision between them

# A decision is CHOOSING, or PICKING + the verb that a card is picked for.
CHOOSING, PICKING = 1, 2
# Each option of each step of each card is a move of its own, so that it can be learned and barred.
FIRST_ANSWER, FIRST_PICK = 1 << 30, 3 << 29
_ROOM = 32  # for a text's steps, and for a step's options

_CHAIN_TOO_LONG = (
    f"more than {e.MAX_CHAIN} card texts are to resolve in one go; "
    "call resolve_text for some now, and for the others in `after_texts`"
)


@cold
def resolve_text(state: Any, rules: Any, seat: int, card: int, event: int = PLAYED) -> None:
    """Have a card's text resolve for a seat, once your function has returned: its plain steps, or
    those that wait for an event."""
    effect = state.table.effect
    if not 0 <= seat < rules.players or not 0 <= card < len(rules.cards):
        raise ValueError("resolve_text needs a seat that plays, and then a card of the sheet")
    state.table.interruption.is_due, cut = True, effect.cut
    if event == PLAYED:
        e.enqueue(effect, seat, card, ON_TABLE, rules.texts.starts[card])
    else:
        e.fire_card(effect, rules.texts, card, seat, event, ANYWHERE, ON_TABLE)
    if effect.cut > cut:
        raise ValueError(_CHAIN_TOO_LONG)


class Resolver:
    """Wraps a game's own functions, so that they never meet a text that is half resolved."""

    def __init__(self, words: Words, layout: Layout, after_texts: Kernel, sides: Sides) -> None:
        self.words, self.layout, verbs = words, layout, words._verbs
        self.piles = np.array([_piles_for(own, layout) for own in verbs] or [[0]])
        functions = {
            number: self._asking(number) if own.choose_from else _doing(own.function)
            for number, own in enumerate(verbs)
        }
        count = _counter([function for _, function in words._counts])
        if words._zones:
            self.standard = usual = StandardVerbs(words._zones, sides)
            functions, count = functions | usual.functions, usual.counter(count)
            resolve = interpreter(
                words._vocabulary, functions, CHOOSING, count, usual.defend, sides, _whole_state
            )
            resolve = usual.without_idle_offers(resolve, CHOOSING)
            self.standard_moves, self.apply_standard = usual.decisions()
        else:
            resolve = interpreter(words._vocabulary, functions, CHOOSING, count, sides=sides)
            self.standard_moves, self.apply_standard = _no_moves, _no_move
        self.go_on = _going_on(resolve, after_texts)

    def _asking(self, verb: int) -> Kernel:
        piles, pile_at = self.piles[verb], self.layout.pile_at

        @kernel
        def ask(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
            return PICKING + verb if pile_at(state, piles[seat]).length else FELL_SHORT

        return ask

    def legal_moves(self, own: Kernel) -> Kernel:
        piles, seen_pile, standard_moves = self.piles, self.layout.seen_pile, self.standard_moves

        @kernel
        def legal_moves(table: Any, me: Any, rules: Any, moves: Moves) -> None:
            effect, decision = table.effect, table.interruption.decision
            if decision == CHOOSING:
                step = effect.text * _ROOM + effect.step - rules.texts.starts[effect.text]
                for option in range(effect.options):
                    add_move(moves, FIRST_ANSWER + (step * 4 + effect.asking) * _ROOM + option)
            elif decision >= MOVING:
                standard_moves(table, me, rules, moves)
            elif decision:
                pile = seen_pile(table, me, piles[decision - PICKING, table.to_move])
                for card in range(table.census.designs):
                    if count_in(pile, card):
                        add_move(moves, FIRST_PICK + (decision - PICKING) * MAX_DESIGNS + card)
            else:
                own(table, me, rules, moves)

        return legal_moves

    def apply(self, own: Kernel) -> Kernel:
        go_on, apply_standard, verbs = self.go_on, self.apply_standard, enumerate(self.words._verbs)
        use_pick = _picker([(PICKING + n, each.function) for n, each in verbs if each.choose_from])

        @kernel
        def apply(state: Any, rules: Any, move: int) -> None:
            decision = state.table.interruption.decision
            if decision == CHOOSING:
                e.answer(state.table.effect, move % _ROOM)
            elif decision >= MOVING:
                apply_standard(state, rules, move)
            elif decision:
                use_pick(state, rules, decision, move % MAX_DESIGNS)
            else:
                own(state, rules, move)
            go_on(state, rules)

        return apply

    def describe(self, table: Any, settings: Any, move: int) -> MoveWords:
        """For a move that a text asked for."""
        effect, cards = table.effect, getattr(settings, CARDS)
        if table.interruption.decision >= MOVING:
            return self.standard.describe(cards, settings.players, move)
        if table.interruption.decision != CHOOSING:
            number = table.interruption.decision - PICKING
            pile = self.layout.places[self.piles[number, table.to_move]]
            # A pick from a pile that all share may be the way to get a card.
            takes = None if pile.owner == NOBODY else False
            return MoveWords(
                self.words._picking(number), cards[move % MAX_DESIGNS].name, takes=takes
            )
        card, option = cards[effect.text], move % _ROOM
        if effect.asking == e.TARGET:
            return MoveWords("aims", f"{card.name} at opponent {option + 1} clockwise")
        sheet = self.words.texts(cards)
        text, vocabulary = sheet.texts[effect.text], sheet.vocabulary
        options = Assembled(vocabulary, text).options[move // (4 * _ROOM) % _ROOM]
        declines = option != e.ACCEPT if effect.asking == e.OFFER else not options[option]
        steps = steps_meaning(vocabulary, options[0 if declines else option])
        return MoveWords("declines to" if declines else "chooses to", f"{steps} ({card.name})")


def _piles_for(own: OwnVerb, layout: Layout) -> list[int]:
    """For each seat, the index of the pile that it picks from."""
    if not own.choose_from:
        return [0] * layout.seats
    seen = {n: place for n, place in enumerate(layout.places) if place.is_face_up or place.is_held}
    named = {n: place for n, place in seen.items() if place.field == own.choose_from}
    found = [
        [n for n, place in named.items() if place.owner in (seat, NOBODY)]
        for seat in range(layout.seats)
    ]
    if any(len(piles) != 1 for piles in found):
        names = dict.fromkeys(place.field for place in seen.values())
        raise ValueError(
            f"{own.verb.word!r} is to choose from {own.choose_from!r}, which must name one pile "
            f"that the seat sees{'' if named else guess_or_choices(own.choose_from, names)}"
        )
    return [piles[0] for piles in found]


def _going_on(resolve: Kernel, after_texts: Kernel) -> Kernel:
    @cold
    def go_on(state: Any, rules: Any) -> None:
        """Resolves texts until one needs a decision, or none is left."""
        table, interruption = state.table, state.table.interruption
        for _ in range(MOST_BATCHES):
            if not interruption.is_due:
                return
            if not interruption.decision:
                # A game that has just ended may still have texts to score.
                interruption.next_to_move, table.to_move = table.to_move, 0
            interruption.decision = resolve(state, rules)
            if table.to_move != OVER:
                if interruption.decision:
                    return
                table.to_move = interruption.next_to_move
            e.abandon(table.effect)
            interruption.is_due, interruption.decision = False, DONE
            if table.to_move != OVER:
                after_texts(state, rules)
        table.to_move, table.stalled = OVER, True

    return go_on


def _doing(function: Kernel) -> Kernel:
    @kernel
    def do(state: Any, rules: Any, seat: int, amount: int, step: Step) -> int:
        return _outcome(function(state, rules, seat, amount))

    return do


@kernel
def _outcome(done: bool | None) -> int:
    if done is None:
        return DONE
    return DONE if done else FELL_SHORT


def _counter(functions: Sequence[Kernel]) -> Kernel:
    if not functions:
        return count_nothing
    last, number, others = functions[-1], len(functions) - 1, _counter(functions[:-1])

    @kernel
    def count(table: Any, me: Any, rules: Any, seat: int, counted: int, card_type: int) -> int:
        if counted == number:
            return int(last(table, me, rules, seat))
        return int(others(table, me, rules, seat, counted, card_type))

    return count


def _picker(functions: Sequence[tuple[int, Kernel]]) -> Kernel:
    if not functions:
        return _no_pick
    (number, first), others = functions[0], _picker(functions[1:])

    @kernel
    def use_pick(state: Any, rules: Any, decision: int, card: int) -> None:
        if decision == number:
            first(state, rules, state.table.to_move, card)
        else:
            others(state, rules, decision, card)

    return use_pick


@kernel
def _whole_state(state: Any, seat: int) -> Any:
    return state


@kernel
def _no_moves(table: Any, me: Any, rules: Any, moves: Moves) -> None:
    pass


@kernel
def _no_move(state: Any, rules: Any, move: int) -> None:
    pass


@kernel
def _no_pick(state: Any, rules: Any, decision: int, card: int) -> None:
    pass
