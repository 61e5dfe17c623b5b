"""Reading a whole text: its clauses, how they hang together, and whether it can be played."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from simulator.cards import vocabulary as v
from simulator.cards.clauses import Clause, asks_if_done, read_clause
from simulator.cards.grammar import parser_of
from simulator.cards.steps import MAX_STEPS, MAX_TRIGGERS, Assembled
from simulator.cards.vocabulary import (
    ANY_TYPE,
    ANYWHERE,
    ON_TABLE,
    UP_TO,
    Action,
    Body,
    Choice,
    If,
    Node,
    Offer,
    Standing,
    Text,
    Trigger,
    Unclear,
    Unreadable,
    Vocabulary,
    actions_in,
    branches,
    nodes_in,
)

MAX_LENGTH = 300

# These are not counted, so that a stored text that was near the limit can be made clear.
_CLARIFYING = re.compile("when played: |each opponent must ")
_STEP = r"(\+|(gain|draw|you may|target|each|destroy|stun|scrap|trash|discard|put) )"
_SHORT_FORMS = (
    (r"\byou['’]ve\b", "you have"),
    (r"\b(do|did)n['’]t\b", r"\1 not"),
    (r"\bit['’]s\b", "it is"),
    (r"\$ ?(\d+)|(\d+) ?\$", r"\1\2 coins"),
    (r"(\+\d+ [a-z]+) (?=\+\d)", r"\1, "),
    (r" ?\(round(ed|ing)? down\)", ""),
)
_NO_EFFECT = ("", "none", "no effect", "n/a", "-", "–", "—")


def tidy(text: str) -> str:
    """On one line and in small letters."""
    lines = re.sub(r"\\n|<[bh]r ?/?>", "\n", text.lower()).splitlines()
    parts = (" ".join(part.split()).rstrip(". ") for line in lines for part in line.split(";"))
    return "; ".join(part for part in parts if part not in _NO_EFFECT)


@lru_cache(maxsize=4096)
def read_text(words: Vocabulary, text: str) -> Text:
    """A card's text. Raises Unreadable, with the place and the cure."""
    clauses, not_simulated = _clauses(words, text)
    stays = any(clause.stays for clause in clauses)
    played, standing, triggers = list[Node](), list[Standing](), list[Trigger]()
    for clause in clauses:
        if clause.trigger:
            triggers.append(_placed(words, clause.trigger, clause.place, stays))
        for node in clause.body:
            place = _where_it_lasts(words, node, clause.place, stays)
            if place == ANYWHERE:
                played.append(node)
            else:
                standing.append(_standing(words, node, place))
    read = Text(tuple(played), stays, tuple(standing), tuple(triggers), not_simulated)
    return _checked(words, read)


@lru_cache(maxsize=1024)
def read_steps(words: Vocabulary, text: str, event: int | None = None) -> Text:
    """A text on something other than a card. With an event, all of it happens at that event."""
    read = read_text(words, text)
    own = [words.verbs[each.verb] for each in actions_in(*read.bodies)]
    if card_verb := next((verb.word for verb in own if verb.needs_card), None):
        raise Unreadable(f"only a card can say {card_verb!r}; leave it out")
    if read.stays or read.standing or any(each.event != event for each in read.triggers):
        raise Unreadable("only a card can stay, last or wait for an event; write just the steps")
    if event is None:
        return read
    whole = joined(words, [(event, read)])
    return replace(whole, triggers=whole.triggers or (Trigger(event, ANY_TYPE, ANYWHERE, ()),))


def joined(words: Vocabulary, parts: Iterable[tuple[int | None, Text]]) -> Text:
    """A card's text from several columns. With an event, a column's steps happen at that event."""
    whole = Text()
    for event, text in parts:
        if event is not None:
            if text.stays or text.standing or any(each.event != event for each in text.triggers):
                raise Unreadable(
                    "this column takes steps alone; move the rest to the card's effect"
                )
            body = tuple(node for body in text.bodies for node in body)
            triggers = (Trigger(event, ANY_TYPE, ANYWHERE, body),) if body else ()
            text = replace(text, played=(), triggers=triggers)
        whole = Text(
            whole.played + text.played,
            whole.stays or text.stays,
            whole.standing + text.standing,
            whole.triggers + text.triggers,
            whole.not_simulated + text.not_simulated,
        )
    return _checked(words, whole)


def unknown_words(words: Vocabulary, text: str) -> list[str]:
    read = re.sub(r"not simulated\b[^;.]*", "", _as_read(text, words.rewordings))
    return parser_of(words).unknown_words(read)


def clarified(read: Callable[[str], object], text: str) -> str:
    """A text from a run before format 3, reworded wherever it is now refused as unclear."""
    for _ in range(MAX_STEPS + MAX_TRIGGERS):
        try:
            read(text)
        except Unclear as error:
            whole = rf"(?:^|(?<=[;.,])|(?<=[;.,] )){re.escape(error.written)}(?=$| ?[;.,])"
            text = re.sub(whole, error.rewritten, _as_read(text), count=1)
            continue
        except Unreadable:
            pass
        break
    return text


def _as_read(text: str, rewordings: Iterable[v.Rewording] = ()) -> str:
    """Less the marks that a card layout sets type by, and with a choice in one clause."""

    def unmarked(found: re.Match[str]) -> str:
        is_a_group = found[2] and re.search(r":|\b(if|may|or)\b", found[1])
        return f"({found[1]})" if is_a_group else f" {found[1]} "

    text = re.sub(r"</?(b|i|em|strong)>|\*\*", "", text.lower())
    text = re.sub(
        rf"([{{\[](?:\+|gain |draw )[^{{}}\[\]]*[}}\]]) *(?=[{{\[]?{_STEP})", r"\1, ", text
    )
    text = re.sub(r"(?<=[}\]]) *(?=[{\[][^{}\[\]]*[}\]]:)", "; ", text)
    text = re.sub(r"[{\[]([^{}\[\]]*)[}\]](?=( ?,| and| then)?)", unmarked, text)
    text = re.sub("[;.] or ", " or ", tidy(text))
    for printed, meant in (*_SHORT_FORMS, *rewordings):
        text = re.sub(printed, meant, text)
    return text


def _clauses(words: Vocabulary, text: str) -> tuple[list[Clause], tuple[str, ...]]:
    """With each `otherwise`, `if you do` and `then` joined to the clause before it."""
    if len(_CLARIFYING.sub("", text)) > MAX_LENGTH:
        raise Unreadable(f"an effect has at most {MAX_LENGTH} characters, not {len(text)}")
    clauses, not_simulated = list[Clause](), list[str]()
    pieces = re.split(r"(;|\.(?![0-9])|,(?= ?otherwise\b))", _as_read(text, words.rewordings))
    follows, previous, label = False, "", ""
    for mark, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if (part := piece.strip()) in _NO_EFFECT:
            continue
        if note := re.fullmatch(r"not simulated\b ?:? ?(.*)", part):
            not_simulated.append(note[1])
        else:
            clause = read_clause(words, part)
            goes_on = clause.is_otherwise or (
                clause.place == ANYWHERE and asks_if_done(clause.body)
            )
            if clause.is_then and follows and not goes_on:
                clauses.append(_with_then(clauses.pop(), clause, part))
            elif follows and not goes_on and _is_under_heading(words, clauses[-1], clause):
                heading = clauses.pop()
                assert heading.trigger
                if mark == "." and previous.count(":") > previous.startswith(label):
                    _check_colon(Clause(heading.trigger.body), clause, previous, piece)
                trigger = replace(heading.trigger, body=heading.trigger.body + clause.body)
                clauses.append(replace(heading, trigger=trigger))
            elif goes_on:
                clauses.append(_continued(clauses.pop() if follows else Clause(), clause, part))
            else:
                if follows:
                    _check_label(words, clauses[-1], clause, part, "stays" in text.lower())
                if follows and mark == "." and ":" in previous:
                    _check_colon(clauses[-1], clause, previous, piece)
                clauses.append(clause)
                label = part.partition(":")[0]
        follows, previous = not note, part
    return clauses, tuple(not_simulated)


def _is_under_heading(words: Vocabulary, before: Clause, clause: Clause) -> bool:
    is_plain = not (clause.trigger or clause.stays or clause.on_play) and clause.place == ANYWHERE
    return is_plain and bool(before.trigger and words.events[before.trigger.event].is_heading)


def _is_open(body: Body) -> bool:
    """Whether it ends under a condition or a cost, which more steps could fall under too."""
    last = body[-1] if body else None
    governs = isinstance(last, If) or (isinstance(last, Offer) and last.cost is not None)
    return governs and last.otherwise is None  # type: ignore[union-attr]


def _with_then(before: Clause, clause: Clause, written: str) -> Clause:
    body = before.trigger.body if before.trigger else before.body
    if _is_open(body):
        raise Unreadable(
            f"{written!r} could depend on the condition or cost before it; join them with a comma "
            "if it does, or put brackets round that condition or cost and its steps"
        )
    if before.trigger:
        return replace(before, trigger=replace(before.trigger, body=body + clause.body))
    return replace(before, body=body + clause.body)


def _check_label(words: Vocabulary, before: Clause, clause: Clause, part: str, stays: bool) -> None:
    """On a printed card, an event or a place often covers the sentences that follow it."""
    if clause.on_play or clause.stays or clause.place != ANYWHERE:
        return
    played = [n for n in clause.body if _where_it_lasts(words, n, ANYWHERE, stays) == ANYWHERE]
    if before.trigger and played:
        label, joined = words.events[before.trigger.event].word, f"then {part}"
    elif before.place != ANYWHERE and not stays and _could_last(words, clause):
        label = words.places[before.place].word
        joined = f"{label}: {part}"
    else:
        return
    raise Unclear(
        f"{part!r} could belong to {label!r} before it; write {joined!r} if it does, "
        f"or 'when played: {part}' if not",
        part,
        f"when played: {part}",
    )


def _could_last(words: Vocabulary, clause: Clause) -> bool:
    if clause.trigger:
        return not words.events[clause.trigger.event].own
    return all(
        isinstance(node, Action)
        and (verb := words.verbs[node.verb]).lasting
        and not node.this_round
        and verb.only_in == ANYWHERE
        for node in clause.body
    )


def _check_colon(before: Clause, clause: Clause, previous: str, piece: str) -> None:
    """So does a cost or a condition that ends in a colon."""
    if _is_open(before.body) and clause.body and clause.place == ANYWHERE and not clause.on_play:
        apart = f"{previous};{piece}"
        raise Unclear(
            f"{piece.strip()!r} could depend on what stands before the colon; write "
            f"'{previous} and {piece.strip()}' if it does, or {apart!r} if not",
            f"{previous}.{piece}",
            apart,
        )


def _continued(before: Clause, clause: Clause, written: str) -> Clause:
    body = before.trigger.body if before.trigger else before.body
    ways = _with_otherwise(body, clause.body) if clause.is_otherwise else _then(body, clause.body)
    first = clause.body[0]
    if asks_if_done(clause.body) and isinstance(first, If) and not first.tests[0].low:
        # After "if you do" or a cost, "if you do not" is about the same step as that.
        last = body[-1:]
        if asks_if_done(last) or (_is_open(last) and isinstance(last[0], Offer)):
            ways = _with_otherwise(body, first.then + clause.body[1:])
    if not ways:
        needed = (
            "a condition, a roll or a cost" if clause.is_otherwise else "the step that it means"
        )
        raise Unreadable(f"{written!r} must come straight after {needed}")
    if len(ways) > 1:
        raise Unreadable(
            f"{written!r} could belong to {len(ways)} conditions; put the inner one in brackets, "
            "or join them with 'and'"
        )
    before = replace(before, stays=before.stays or clause.stays)
    if before.trigger:
        return replace(before, trigger=replace(before.trigger, body=ways[0]))
    return replace(before, body=ways[0])


def _with_otherwise(body: Body, other: Body) -> list[Body]:
    """Each way to hang it on the end of the body."""
    last = body[-1] if body else None
    if not isinstance(last, If | Offer):
        return []
    if last.otherwise is not None:
        ways = [replace(last, otherwise=way) for way in _with_otherwise(last.otherwise, other)]
    else:
        ways = [replace(last, then=way) for way in _with_otherwise(last.then, other)]
        ways += [replace(last, otherwise=other)] if isinstance(last, If) or last.cost else []
    return [(*body[:-1], way) for way in ways]


def _then(body: Body, more: Body) -> list[Body]:
    """The body with more steps after its last one, under whatever governs that."""
    last = body[-1] if body else None
    if last is None or isinstance(last, Choice):
        return []
    if isinstance(last, Action) or (isinstance(last, Offer) and not last.cost):
        return [body + more]
    if last.otherwise:
        return [(*body[:-1], replace(last, otherwise=way)) for way in _then(last.otherwise, more)]
    return [(*body[:-1], replace(last, then=way)) for way in _then(last.then, more)]


def _placed(words: Vocabulary, trigger: Trigger, place: int, stays: bool) -> Trigger:
    event = words.events[trigger.event]
    if event.own and place != ANYWHERE and not event.is_reaction:
        where = words.places[place].word
        raise Unreadable(f"{event.word!r} works wherever the card is; leave out {where!r}")
    if event.needs_place and place == ANYWHERE and not stays:
        raise Unreadable(f"say where the card lies for {event.word!r}; {_places(words)}")
    return replace(trigger, place=ON_TABLE if place == ANYWHERE and not event.own else place)


def _places(words: Vocabulary) -> str:
    places = ["'stays;'", *(f"'{place.word}:'" for place in words.places.values())]
    return f"put {' or '.join(places)} before it"


def _where_it_lasts(words: Vocabulary, node: Node, place: int, stays: bool) -> int:
    """ANYWHERE for what happens once, as the card is played."""
    lasting = [a for a in actions_in((node,)) if words.verbs[a.verb].lasting and not a.this_round]
    if place != ANYWHERE or not lasting:
        return place
    only_in = words.verbs[lasting[0].verb].only_in
    return ON_TABLE if stays and only_in == ANYWHERE else only_in


def _standing(words: Vocabulary, node: Node, place: int) -> Standing:
    if isinstance(node, Action) and (verb := words.verbs[node.verb]).lasting:
        is_fixed = node.per.count == v.FLAT and not node.optional and not node.this_round
        who = v.EACH_OPPONENT if verb.harms else v.YOU
        if is_fixed and node.who == who and verb.only_in in (place, ANYWHERE):
            return Standing(place, node)
    lasting = ", ".join(verb.word for verb in words.verbs.values() if verb.lasting)
    events = [event.word for event in words.events.values() if not event.own]
    raise Unreadable(
        f"only these last while a card lies somewhere, with a fixed number and no condition: "
        f"{lasting}. For anything else say when it happens"
        + (f", as in '{events[0]}:'" if events else "")
    )


def _checked(words: Vocabulary, text: Text) -> Text:
    for action in actions_in(*text.bodies):
        if not (verb := words.verbs[action.verb]).meaning:
            raise Unreadable(f"{verb.word!r} must last, in a clause of its own; {_places(words)}")
    for body in text.bodies:
        _check_references(words, body)
    for trigger in text.triggers:
        _check_automatic(words, trigger)
    if len(text.triggers) > MAX_TRIGGERS:
        raise Unreadable(f"a text has at most {MAX_TRIGGERS} triggers, not {len(text.triggers)}")
    if (count := len(Assembled(words, text).steps) - 1) >= MAX_STEPS:
        raise Unreadable(
            f"a text has at most {MAX_STEPS - 1} steps, counting its conditions, options and "
            f"triggers, not {count}"
        )
    return text


def _check_references(words: Vocabulary, body: Body) -> None:
    """`that many` and `if you do` look back at the step before."""
    for before, node in zip((None, *body), body, strict=False):
        if isinstance(before, Offer) and not before.cost:
            before = before.then[-1]
        if asks_if_done((node,)) and not isinstance(before, Action):
            raise Unreadable("'if you do' must come straight after the step that it means")
        if isinstance(node, Action) and node.per.count == v.THAT_MANY:
            counts = isinstance(before, Action) and (
                before.optional == UP_TO or words.verbs[before.verb].each_unit
            )
            if not counts:
                raise Unreadable("'that many' must come straight after a step with 'up to'")
        for branch in branches(node):
            _check_references(words, branch)


def _check_automatic(words: Vocabulary, trigger: Trigger) -> None:
    event = words.events[trigger.event]
    for node in nodes_in(trigger.body) if event.only_verbs else ():
        plain = isinstance(node, Action) and not node.optional and node.who != v.AN_OPPONENT
        if not isinstance(node, If) and not (plain and node.verb in event.only_verbs):  # type: ignore[union-attr]
            verbs = " and ".join(repr(words.verbs[verb].word) for verb in event.only_verbs)
            raise Unreadable(f"nobody decides anything {event.word}; use only {verbs}, with 'if'")
