"""Whom each step of a clause is about, and how far a `may` reaches."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from simulator.cards.syntax import MAY, MUST, Action, Body, If, Node, Offer, Unclear, Unreadable
from simulator.cards.vocabulary import DID, FLAT, THAT_MANY, YOU, Vocabulary


@dataclass(frozen=True)
class Said:
    """An action, with what its wording tells of whom it is about."""

    action: Action
    first_word: str
    is_third_person: bool
    is_shortest: bool
    possessive: str
    subject: int | None = None
    whose: str = ""
    """Of the things that it counts: "your", "their", or "" if it does not say."""
    clause: str = field(default="", compare=False)
    span: tuple[int, int] = field(default=(0, 0), compare=False)
    count_at: int = field(default=0, compare=False)
    """These two are places in the clause: the step's, and that of what it counts."""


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
        action = replace(action, per_theirs=_counts_theirs(words, step, action.who))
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
    if unclear:
        raise Unreadable(
            f"it is not clear who is to {word!r}; put 'you' or 'each opponent' before it"
        )
    is_bare = verb.needs_subject and step.is_shortest and not step.action.optional
    if is_bare and not (yours or (named and named.subject == YOU)):
        start, end = step.span
        before, said, after = step.clause[:start], step.clause[start:end], step.clause[end:]
        attack = f"each opponent must {said}"
        raise Unclear(
            f"{said!r} does not say who; write 'you {said}' for your own cards, or {attack!r} "
            "for an attack",
            step.clause,
            before + (f"({attack})" if after else attack) + after,
        )
    return YOU


def _counts_theirs(words: Vocabulary, step: Said, who: int) -> bool:
    count = step.action.per.count
    if who == YOU and step.whose == "their":
        raise Unreadable("'their' and 'they' need another player who acts; write 'your' or 'you'")
    if who == YOU or count in (FLAT, THAT_MANY) or (count >= 0 and words.counts[count].is_shared):
        return False
    if not step.whose:
        before, counted = step.clause[: step.count_at], step.clause[step.count_at :]
        lead = before if before.endswith("per ") else f"{before}of "
        raise Unclear(
            f"it is not clear whose things are counted; write {lead + 'their ' + counted!r} for "
            f"each player's own, or {lead + 'your ' + counted!r} for yours",
            step.clause,
            f"{lead}your {counted}",
        )
    return step.whose == "their"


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
