"""A text read back in plain English, so that its writer can see whether it was understood."""

from collections.abc import Iterator

from simulator.cards import vocabulary as v
from simulator.cards.vocabulary import (
    ANY_TYPE,
    ANYWHERE,
    MAY,
    NO_LIMIT,
    ON_TABLE,
    UP_TO,
    Action,
    Body,
    Cards,
    Choice,
    Counted,
    If,
    Node,
    Offer,
    Test,
    Text,
    Vocabulary,
)

NO_EFFECT = "No effect."

_SUBJECTS = {
    v.EACH_OPPONENT: "each opponent",
    v.AN_OPPONENT: "the one opponent whom you choose",
    v.THE_LEADER: "each {leader} with the {most} points (perhaps you)",
    v.EVERY_PLAYER: "every player",
    v.EACH_OTHER: "each other player",
}
_STATEMENTS = {
    v.BEHIND: "{an_opponent} has {more} points than {you}",
    v.AHEAD: "{you_have} {more} points than every {opponent}",
    v.LAST: "{you_have} {fewer} points than every {opponent}",
    v.DID: "that was done",
}
_THE_CARD = {v.THIS: "this card", v.IT: "that card"}
_HIGHEST = {"most": "most", "more": "more", "fewer": "fewer"}
_LOWEST = {"most": "fewest", "more": "fewer", "fewer": "more"}
_ALONE = {"you": "you", "you_have": "you have", "leader": "player"}
_ALONE |= {"opponent": "opponent", "an_opponent": "an opponent"}
_IN_TEAMS = {"you": "yours", "you_have": "your team has", "leader": "player of a team"}
_IN_TEAMS |= {"opponent": "other team", "an_opponent": "another team"}


def _by_way_to_win(words: Vocabulary, phrase: str) -> str:
    points = _LOWEST if words.lowest_wins else _HIGHEST
    return phrase.format(**points, **(_IN_TEAMS if words.has_teams else _ALONE))


def meaning_of(words: Vocabulary, text: Text) -> str:
    sentences = [f"{each[0].upper()}{each[1:]}." for each in _sentences(words, text)]
    return " ".join(sentences) or NO_EFFECT


def _sentences(words: Vocabulary, text: Text) -> Iterator[str]:
    lead = "when played: " if text.standing or text.triggers else ""
    steps = [lead + steps_meaning(words, text.played)] if text.played else []
    if len(text.played) > 1 and not lead:
        steps = _apart(words, text.played)
    yield from steps
    if text.stays:
        yield "it stays in play" if words.zones else "played for its effect, it stays on the table"
    for each in text.standing:
        lasting = _filled(words, words.verbs[each.action.verb].lasting, each.action)
        yield f"{_where(words, text, each.place)}{lasting}"
    for trigger in text.triggers:
        event = words.events[trigger.event]
        described = _described(trigger.cards or Cards(), "")
        when = event.meaning.format(type=_type(words, trigger.card_type), described=described)
        when += (
            ", if it is the first of your turn" if trigger.cards and trigger.cards.is_first else ""
        )
        joint = "; if you do, " if event.is_reaction else ": "
        then = joint + steps_meaning(words, trigger.body) if trigger.body else ""
        in_hand = (
            "while it is in your hand, " if event.is_reaction and trigger.place == ANYWHERE else ""
        )
        yield f"{in_hand}{_where(words, text, trigger.place)}{when}{then}"
    yield from (f"not simulated: {note}".rstrip(": ") for note in text.not_simulated)


def _apart(words: Vocabulary, body: Body) -> list[str]:
    """A sentence for each, so that a condition plainly ends at its full stop."""
    return [("then " if place else "") + _node(words, node) for place, node in enumerate(body)]


def _where(words: Vocabulary, text: Text, place: int) -> str:
    if place == ON_TABLE and words.zones:
        return "while it is in play, "
    if place == ON_TABLE:
        return "while it stays, " if text.stays else "for the rest of the round that it is played, "
    return "" if place == ANYWHERE else f"{words.places[place].meaning}, "


def steps_meaning(words: Vocabulary, body: Body, closed: bool = False) -> str:
    """Brackets show where a condition or a choice ends, if more follows it."""
    parts = [
        _node(words, node)
        if isinstance(node, Action) or (place == len(body) - 1 and not closed)
        else f"({_node(words, node)})"
        for place, node in enumerate(body)
    ]
    return ", then ".join(parts)


def _node(words: Vocabulary, node: Node) -> str:
    if isinstance(node, Action):
        return _action(words, node)
    if isinstance(node, Choice):
        options = (steps_meaning(words, option, closed=True) for option in node.options)
        return f"choose one: {'; or '.join(options)}"
    then = steps_meaning(words, node.then, closed=True)
    otherwise = f"; otherwise, {steps_meaning(words, node.otherwise)}" if node.otherwise else ""
    return _governing(words, node) + then + otherwise


def _governing(words: Vocabulary, node: If | Offer) -> str:
    if isinstance(node, If):
        return f"if {' and '.join(_test(words, test) for test in node.tests)}, "
    if node.cost:
        return f"you may {_action(words, node.cost)}; if you do so in full, "
    return "you may " if len(node.then) == 1 else "you may do all of this, or none: "


def _test(words: Vocabulary, test: Test) -> str:
    count = test.counted.count
    if count == v.DIE:
        return f"a six-sided die shows {test.low} or more"
    if count in _STATEMENTS or (count >= 0 and words.counts[count].yes_or_no):
        statement = _by_way_to_win(words, _STATEMENTS.get(count, "")) or words.counts[count].meaning
        return statement if test.low else f"it is not so that {statement}"
    cards = test.counted.cards or Cards()
    if cards.which in _THE_CARD:
        return f"{_THE_CARD[cards.which]} is {'any' if test.low else 'no'} {_described(cards, '')}"
    have = "an opponent has" if cards.of_opponent else "you have"
    if test.high == NO_LIMIT:
        return f"{have} at least {test.low} {_things(words, test.counted, test.low)}"
    how_many = f"{'exactly' if test.low else 'at most'} {test.high}" if test.high else "no"
    return f"{have} {how_many} {_things(words, test.counted, test.high)}"


def _things(words: Vocabulary, counted: Counted, number: int) -> str:
    if (cards := counted.cards) and cards.zones:
        where = _zones(words, cards.zones).replace("your", "their" if cards.of_opponent else "your")
        when = "" if cards.zones[0] == v.OWNED else " this turn"
        where = cards.zones[0] + when if cards.zones[0] in v.HISTORY else f"in {where}"
        return f"{_described(cards, 's' if number != 1 else '')} {where}"
    meaning = "point{s}" if counted.count == v.POINTS else words.counts[counted.count].meaning
    return meaning.format(s="s" if number != 1 else "", type=_type(words, counted.card_type))


def _type(words: Vocabulary, card_type: int) -> str:
    return "" if card_type == ANY_TYPE else f"{words.types[card_type]} "


def _zones(words: Vocabulary, names: tuple[str, ...]) -> str:
    return " or ".join(zone.meaning for zone in words.zones if zone.word in names)


def _described(cards: Cards, plural: str) -> str:
    if cards.is_copy:
        return f"cop{'ies' if plural else 'y'} of {_THE_CARD[cards.compared_with]}"
    kinds = " or ".join(" ".join(each) for each in cards.kinds)
    before = ["other" if cards.other else "", "differently named" if cards.distinct else "", kinds]
    return " ".join(filter(None, [*before, f"card{plural}", _costing(cards)]))


def _costing(cards: Cards) -> str:
    low, high = cards.lowest_cost, cards.highest_cost
    than = f" than {_THE_CARD[cards.compared_with]}" if cards.compared_with else ""
    more = than and f" more{than}"
    if high == NO_LIMIT:
        return f"costing at least {low}" if low > 0 else ""
    if low < 0:
        return f"costing up to {high}{more}" if high >= 0 else f"costing less{than}"
    return f"costing exactly {low}{more}" if low == high else f"costing {low} to {high}"


def _chosen(words: Vocabulary, cards: Cards, number: str, plural: str) -> str:
    if cards.which in _THE_CARD:
        return _THE_CARD[cards.which]
    zones = _zones(words, cards.zones)
    zones = zones.replace("your", "an opponent's") if cards.of_opponent else zones
    if cards.which == v.TOP:
        return f"the top {f'{number} cards' if plural else 'card'} of {zones}"
    if cards.which == v.ALL:
        return f"all {_described(cards, 's')} from {zones}"
    most = {f"up to {v.MAX_AMOUNT}": "any number of", f"{v.MAX_AMOUNT}": "in any order, all"}
    number = most.get(number, number)
    by_lot = ", at random," if cards.which == v.RANDOM else ""
    return f"{number} {_described(cards, plural)}{by_lot} from {zones}"


def _action(words: Vocabulary, action: Action) -> str:
    verb = words.verbs[action.verb]
    text = _filled(words, verb.meaning, action)
    if action.who != v.YOU:
        first, _, rest = text.replace("your", "their").partition(" ")
        acts = (
            f"may {first}"
            if action.optional == MAY
            else first + ("e" if first.endswith("sh") else "") + "s"
        )
        text = f"{_by_way_to_win(words, _SUBJECTS[action.who])} {acts} {rest}"
    if action.per.count == v.THAT_MANY and not _is_that_many(action):
        text += f" for every {action.every} of those cards"
    elif action.per.cards and not action.per.cards.zones:
        text += f" for every {action.every} of the cost of {_THE_CARD[action.per.cards.which]}"
        text += f", to at most {action.most}" if action.most != NO_LIMIT else ""
    elif action.per.count not in (v.FLAT, v.THAT_MANY):
        every = "each" if action.every == 1 else f"every full {action.every}"
        things = _things(words, action.per, 2)
        whose = "their" if action.per_theirs else "your"
        whose = "an opponent's" if action.per.cards and action.per.cards.of_opponent else whose
        if words.zones and action.per.count >= 0:
            is_shared = " in the " in things or words.counts[action.per.count].is_shared
            whose = "the" if is_shared else whose
        text += f" for {every} of {whose} {things.replace('your', whose)}"
        text += f", to at most {action.most}" if action.most != NO_LIMIT else ""
    is_on_others = action.who != v.YOU or bool(action.cards and action.cards.of_opponent)
    return text + (" (an attack)" if verb.harms and is_on_others else "")


def _is_that_many(action: Action) -> bool:
    return action.per.count == v.THAT_MANY and action.amount == action.every == 1


def _filled(words: Vocabulary, meaning: str, action: Action) -> str:
    many, cards = _is_that_many(action), action.cards or Cards()
    number = (
        "that many" if many else ("up to " if action.optional == UP_TO else "") + str(action.amount)
    )
    plural = "s" if many or action.amount != 1 else ""
    into = "under" if cards.to_bottom else "on top of"
    return meaning.format(
        n=number,
        s=plural,
        type=_type(words, action.card_type),
        second=action.second,
        chosen=_chosen(words, cards, number, plural),
        described=_described(cards, plural),
        goal=f"{into if cards.goal == 'deck' else 'into'} {_zones(words, (cards.goal,))}",
        times={1: "", 2: " twice"}.get(action.second, f" {action.second} times"),
    )
