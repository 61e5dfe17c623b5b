"""The text that is being resolved, and the chain of triggers that wait for it to end."""

import numpy as np

from simulator.cards.piles import Pile
from simulator.cards.steps import Text, Texts
from simulator.cards.vocabulary import ANY_TYPE
from simulator.jit.kernels import kernel, seldom
from simulator.jit.records import Array, Record, array

MAX_CHAIN = 50  # triggers, from one moment with nothing to resolve until the next
NOBODY = -1

# What a verb's function returns, unless it returns the decision that it needs.
DONE, FELL_SHORT = 0, -1

# What the language itself can ask. To an offer, answer 0 accepts. The answers to a TARGET are the
# opponents, clockwise.
OPTION, OFFER, TARGET = range(3)
ACCEPT = 0


class Effect(Record):
    """A game's table holds one, as `effect`. All of it is public."""

    running: bool
    owner: int
    source: int  # the number of the text that began it, which for a card is the card
    place: int  # where that card now lies, in the game's own numbers
    text: int  # another than the source's while it copies
    step: int
    begun: bool  # this and the next five are about that step
    amount: int
    seats_left: int  # a bit for each, counted clockwise from the owner
    subject: int
    units_left: int  # for the subject
    accepted: bool
    done: int  # units of the latest action
    did: bool  # whether those were all
    target: int  # the opponent that was chosen, or NOBODY
    attacked: int  # a bit for each seat that has had its chance to react
    shielded: int  # and for each that did
    copying: int  # 1 + the text that a verb has asked to copy
    return_step: int  # where the source goes on after a copy; 0 if this is no copy
    asking: int
    options: int
    answer: int  # 1 + the option that was chosen
    rolls: int  # in this game
    die: int  # the latest of them
    queued: int
    resolved: int
    cut: int  # how often in this game a chain reached its limit
    waiting: Array[Array[int]] = array(MAX_CHAIN, 4, dtype=np.int16)


@kernel
def is_busy(effect: Effect) -> bool:
    return effect.running or effect.queued > 0


@kernel
def begin(effect: Effect, owner: int, text: int, place: int, step: int) -> None:
    """For a card that is played, the step is `texts.starts[text]`."""
    effect.running, effect.owner, effect.place = True, owner, place
    effect.source, effect.text, effect.step = text, text, step
    effect.begun, effect.target = False, NOBODY
    effect.attacked = effect.return_step = effect.copying = 0


@kernel
def answer(effect: Effect, option: int) -> None:
    """From 0 to `effect.options` - 1."""
    effect.answer = option + 1


@kernel
def copy_text(effect: Effect, text: int) -> int:
    """For a verb's function: that text's steps come next, unless this is a copy already."""
    effect.copying = 0 if effect.return_step else text + 1
    return DONE if effect.copying else FELL_SHORT


@seldom
def enqueue(effect: Effect, owner: int, text: int, place: int, step: int) -> None:
    """Past the limit it is dropped."""
    if effect.queued == MAX_CHAIN:
        effect.cut += 1
        return
    entry = effect.waiting[effect.queued]
    entry[0], entry[1], entry[2], entry[3] = owner, text, place, step
    effect.queued += 1


@seldom
def begin_next(effect: Effect) -> bool:
    """False when the chain is over."""
    if effect.resolved == effect.queued:
        effect.resolved = effect.queued = 0
        return False
    entry = effect.waiting[effect.resolved]
    effect.resolved += 1
    begin(effect, entry[0], entry[1], entry[2], entry[3])
    return True


@kernel
def abandon(effect: Effect) -> None:
    effect.running = False
    effect.resolved = effect.queued = effect.shielded = 0


@kernel
def waits_for(text: Text, event: int, place: int) -> bool:
    found = False
    for number in range(text.trigger_count):
        found |= text.triggers[number].event == event and text.triggers[number].place == place
    return found


@seldom
def fire_card(
    effect: Effect, texts: Texts, card: int, owner: int, event: int, place: int, now: int
) -> None:
    """Queue a card's own triggers for an event and a place. `now` is where the card has got to."""
    for number in range(texts.of[card].trigger_count):
        trigger = texts.of[card].triggers[number]
        if trigger.event == event and trigger.place == place:
            enqueue(effect, owner, card, now, trigger.start)


@seldom
def fire_pile(
    effect: Effect, texts: Texts, pile: Pile, owner: int, event: int, place: int, about: int
) -> None:
    """Queue the triggers of the cards that lie in a place. The event is `about` a type of card."""
    for position in range(pile.length):
        card = pile.cards[position]
        for number in range(texts.of[card].trigger_count):
            trigger = texts.of[card].triggers[number]
            fits = trigger.card_type == ANY_TYPE or trigger.card_type == about
            if trigger.event == event and trigger.place == place and fits:
                enqueue(effect, owner, card, place, trigger.start)
