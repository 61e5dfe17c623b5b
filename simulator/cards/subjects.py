"""Whom each step of a clause is about, and how far a `may` reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from simulator.cards.syntax import MAY, MUST, Action, Body, If, Node, Offer, Unreadable
from simulator.cards.vocabulary import DID, YOU, Vocabulary


@dataclass(frozen=True)
class Said:
    """An action, with what its wording tells of whom it is about."""

    action: Action
    first_word: str
    is_third_person: bool
    is_shortest: bool
    possessive: str
    subject: int | None = None


def settled(words: Vocabulary, steps: Sequence[Said | Body], yours: bool = False) -> Body:
    """`yours` says that an earlier step of the clause began with "you"."""
    body: list[Node] = []
    named: Said | None = None  # the latest step that named a player
    for place, step in enumerate(steps):
        if not isinstance(step, Said):
            body += step
            continue
        named = step if step.subject is not None else named
        action = replace(step.action, who=_who(words, step, named, yours))
        _check_subject(words, step, action.who)
        if action.optional == MAY and not _ends_the_offer(steps[place + 1 :]):
            raise Unreadable(
                "'may' could cover one step or all that follow; write 'may: A and B' for all, "
                "or '(may A) and B' for one"
            )
        is_offer = action.optional == MAY and action.who == YOU
        body.append(Offer((replace(action, optional=MUST),)) if is_offer else action)
    return tuple(body)


def _who(words: Vocabulary, step: Said, named: Said | None, yours: bool) -> int:
    verb, word = words.verbs[step.action.verb], step.first_word
    if step.subject is not None:
        return step.subject
    if named and named.subject and step.is_third_person:
        return named.subject
    unclear = step.is_third_person or bool(named and named.subject and not named.is_third_person)
    if not unclear:
        if verb.bare == YOU or yours or step.possessive == "your":
            return YOU
        if named and named.subject == YOU:
            return YOU
        if step.is_shortest and not step.action.optional:
            return verb.bare
    raise Unreadable(f"it is not clear who is to {word!r}; put 'you' or 'each opponent' before it")


def _check_subject(words: Vocabulary, step: Said, who: int) -> None:
    verb = words.verbs[step.action.verb]
    if who != YOU and not verb.for_others:
        others = ", ".join(each.word for each in words.verbs.values() if each.for_others)
        raise Unreadable(f"only you can {verb.word!r}; another player can: {others}")
    if step.possessive and (step.possessive == "your") != (who == YOU):
        raise Unreadable(f"{step.possessive!r} does not fit the player who acts; leave it out")


def _ends_the_offer(rest: Sequence[Said | Body]) -> bool:
    return not rest or (not isinstance(rest[0], Said) and asks_if_done(rest[0]))


def asks_if_done(body: Body) -> bool:
    """Whether it begins with `if you do`."""
    first = body[0] if body else None
    return isinstance(first, If) and any(test.counted.count == DID for test in first.tests)
