"""The words that come ready-made for a game with zones. `verbs.py` carries them out."""

import re
from collections.abc import Collection
from dataclasses import replace

from simulator.cards import standard
from simulator.cards import vocabulary as v
from simulator.cards.grammar import stem
from simulator.cards.vocabulary import (
    MAX_VERBS,
    Action,
    Cards,
    Cost,
    Count,
    Event,
    Place,
    Unreadable,
    Verb,
)

ZONES = (
    Place("hand", "hand", "your hand"),
    Place("deck", "deck | draw pile", "your deck"),
    Place("discards", "discards pile?", "your discards"),
    Place("play", "play area?", "your play area"),
    Place("trash", "trash pile? | scrap heap", "the trash"),
    Place("market", "market | supply", "the market"),
    Place("row", "(market | trade | center | centre)? row", "the market row"),
    Place(v.REVEALED, "", "your revealed cards"),
    Place("aside", "set aside cards?", "your set-aside cards"),
    Place("market_deck", "(market | main | trade | center | centre) deck", "the market deck"),
)
HAND, DECK, DISCARDS, PLAY, TRASH_PILE, MARKET, ROW, REVEALED = range(8)

# A game's own verbs are numbered from 0, and these from the top.
FIRST_VERB = FOLLOW = MAX_VERBS - 19
DEFEAT, TRASH, DISCARD, DESTROY, GAIN, PUT, REVEAL, PLAY_CARD = range(FOLLOW + 1, FOLLOW + 9)
DRAW, DRAW_TO, DISCARD_TO, SCORE, LOSE = range(PLAY_CARD + 1, PLAY_CARD + 6)
REVEAL_UNTIL, PUT_BACK, DISCOUNT, NEXT_BOUGHT, NEXT_GAINED = range(LOSE + 1, MAX_VERBS)


def _moving(word: str, wordings: str, meaning: str) -> Verb:
    return Verb(
        word, wordings, meaning, each_unit=True, for_others=True, harms=True, lets_stop=True
    )


def _next_card(word: str, wordings: str) -> Verb:
    return Verb(
        f"put the next card that you {word}",
        f"put next DESCRIBED that? you {wordings} (this turn)? directly? GOAL",
        f"put the next {{described}} that you {word} this turn {{goal}}",
        most=1,
    )


_TRASH = "(trash | scrap | banish | sacrifice) CHOSEN"
_FREE = "(for free | without paying (its cost)?)?"
_VERBS = {
    FOLLOW: Verb(
        "do this",
        "does what follows",
        "follow the steps below",
        most=1,
        for_others=True,
        harms=True,
    ),
    DEFEAT: replace(
        _moving("defeat", f"defeat CHOSEN {_FREE}", "defeat {chosen}, unpaid, if it is a monster"),
        for_others=False,
    ),
    TRASH: _moving("trash", _TRASH, "trash {chosen}"),
    DISCARD: replace(_moving("discard", "discard CHOSEN", "discard {chosen}"), needs_subject=True),
    DESTROY: _moving("destroy", "(destroy | stun) CHOSEN", "destroy {chosen}"),
    GAIN: _moving(
        "gain",
        f"(gain | acquire) CHOSEN {_FREE} (GOAL COSTING? | COLON? putting it GOAL)?",
        "gain {chosen}, unpaid, {goal}",
    ),
    PUT: _moving(
        "put",
        "(put | return | place | move | add) CHOSEN directly? GOAL (in any order)?"
        " | set (aside CHOSEN | CHOSEN aside)",
        "put {chosen} {goal}",
    ),
    REVEAL: _moving("reveal", "(reveal | look at) CHOSEN", "reveal {chosen}"),
    PLAY_CARD: replace(
        _moving("play", "play CHOSEN (twice | again | SECOND times)?", "play {chosen}{times}"),
        for_others=False,
    ),
    DRAW: standard.DRAW,
    DRAW_TO: standard.DRAW_TO,
    DISCARD_TO: standard.DISCARD_TO,
    SCORE: standard.SCORE,
    LOSE: standard.LOSE,
    REVEAL_UNTIL: replace(
        _moving(
            "reveal until",
            "reveal cards from (top of)? your deck until (you | they) reveal NUMBER DESCRIBED",
            "reveal cards from your deck until they include {n} {described}",
        ),
        lets_stop=False,
    ),
    PUT_BACK: Verb("put back", "", "return any cards that are still revealed to their decks"),
    DISCOUNT: Verb(
        "cards cost less",
        "DESCRIBED costs NUMBER coins? less (this turn)?",
        "pay {n} less for each {described} this turn",
        lasting="cards cost {n} less in your turns",
    ),
    NEXT_BOUGHT: _next_card("buy", "buy"),
    NEXT_GAINED: _next_card("gain", "(gain | acquire)"),
}
VERBS = {number: replace(verb, is_standard=True) for number, verb in _VERBS.items()}

CARD_COUNT, ITS_COST = 1000, 1001  # clear of a game's own counts
_WHERE = "(that? you have)? ORIGIN | that? you control | owned | that? you own"
_TAKEN = "(gained | acquired | defeated)"
_PLAYED = f"(that? you have?)? (played (this turn)? | {_TAKEN} this turn)"
COUNTS = {
    CARD_COUNT: Count(
        f"DESCRIBED ({_WHERE} | {_PLAYED})",
        "",
        "you have? played (HOW_MANY | another) DESCRIBED (this turn)?"
        f" | you have? {_TAKEN} HOW_MANY DESCRIBED this turn"
        " | you (own | control) (HOW_MANY | another) DESCRIBED"
        " | you have another DESCRIBED ORIGIN"
        " | OPPONENT (controls HOW_MANY DESCRIBED | has HOW_MANY DESCRIBED ORIGIN)"
        " | (THAT_CARD | revealed card) (is NO? a DESCRIBED | costs PRICE)",
        is_standard=True,
    ),
    ITS_COST: Count("coin that? THAT_CARD costs | coin (in | of) its cost", "", is_standard=True),
}
UNCLEAR_COUNTS = {
    "DESCRIBED": "where they are, as in 'in play', 'played this turn', 'in hand' or 'owned'"
}
UNCLEAR_STEPS = {
    "gain N card?": "'draw {n}', or what is gained, as in 'gain a card from the market'",
}
COSTS = (
    Cost("(pay | spend | lose) N point", LOSE, v.POINTS),
    Cost(_TRASH, TRASH, CARD_COUNT),
    Cost("discard CHOSEN", DISCARD, CARD_COUNT),
)


def _when_you(verb: str, wordings: str) -> Event:
    turn = "((this | each) turn | (on | during) each of your turns)"
    first = f" | first time you {wordings} a DESCRIBED {turn}" * (verb not in ("buy", "trash"))
    return Event(
        f"when you {verb}",
        f"(when | each time) you {wordings} (a | another) DESCRIBED (this turn)?{first}",
        f"whenever you {verb} any {'other ' if verb == 'play' else ''}{{described}}",
    )


EVENTS = {
    (YOU_BUY := MAX_VERBS): _when_you("buy", "buy"),
    (YOU_GAIN := YOU_BUY + 1): _when_you("gain", "(gain | acquire)"),
    (YOU_PLAY := YOU_BUY + 2): _when_you("play", "play"),
    (YOU_TRASH := YOU_BUY + 3): _when_you("trash", "(trash | scrap)"),
    (BOUGHT := YOU_BUY + 4): standard.BOUGHT,
    (GAINED := YOU_BUY + 5): standard.GAINED,
    (TRASHED := YOU_BUY + 6): standard.TRASHED,
    (DISCARDED := YOU_BUY + 7): Event(
        "when discarded",
        "when ((this card? is)? discarded | you discard this card?)",
        "when a text discards it",
        own=True,
    ),
    (ATTACKED := YOU_BUY + 8): replace(standard.ATTACKED, needs_place=False),
    (DISCARDS_TO_CANCEL := YOU_BUY + 9): standard.REACTION,
    (REVEALS_TO_CANCEL := YOU_BUY + 10): replace(
        standard.REACTION,
        wordings=f"({standard.WHEN_ATTACKED}"
        " | when (another player | a opponent) plays a attack card?)"
        " COLON (you? may)? first? reveal this card? (from your hand)? COLON?"
        f" ({standard.TO_CANCEL} | to be unaffected (by it)?)",
        meaning="you reveal it to stop each attack on you",
    ),
    (YOU_DEFEAT := YOU_BUY + 11): _when_you("defeat", "defeat"),
    (DEFEATED := YOU_BUY + 12): Event(
        "reward", "reward | when defeated", "when you defeat it", own=True, is_heading=True
    ),
    (ENTERS := YOU_BUY + 13): Event(
        "when this enters the row",
        "when this card? enters (market | trade | center | centre)? row",
        "when it refills the row, for the player whose turn it is",
        own=True,
    ),
    (FOLLOWED := YOU_BUY + 14): Event(
        "does this", "that player", "that player, as 'you'", own=True, is_heading=True
    ),
}

_START = r"(?:^|(?<=[;.:] ))"  # of a clause
_REST = r"([^;.]*)"
_OTHERS = r"((?:each|target) (?:opponent|other player|foe))"
_ACTS = r"(?:discard|trashe|gain|draw|put|reveal|lose|destroy)s\b"


def _as_their_own(found: re.Match[str]) -> str:
    """Left to be refused if any step could be meant for the card's owner."""
    subject, test, steps = found.groups()
    if re.search(rf"\byou|\b(?:and|then|or) (?!{_ACTS})|, (?!and |then |they |{_ACTS})", steps):
        return found[0]
    steps = re.sub(_ACTS, lambda verb: stem(verb[0]), f"if you have {test}: " * bool(test) + steps)
    steps = re.sub(r"\bthey\b", "you", re.sub(r"\btheir\b", "your", steps))
    return f"{subject} does this: {steps}"


def _with_full_stop(found: re.Match[str]) -> str:
    """Icons are often printed side by side. A condition could cover one of them or both."""
    sentence = re.split("[;.]", found.string[: found.start()])[-1]
    return (
        found[0]
        if re.search(r"\b(if|when|whenever|time|may|or)\b", sentence) and not found[2]
        else f"{found[1]}. "
    )


REWORDINGS: tuple[v.Rewording, ...] = (
    (
        r"((?:\+|\badd |\bgain )\d+ (?!or |and |then )[a-z]+)"
        r" (?=(?:add|gain) \d|draw |you may |target |destroy target |(ally:|scrap:))",
        _with_full_stop,
    ),
    (r"\bset-aside\b", "set aside"),
    (r"\beach (?=costing)", ""),
    (r"(\+|\bgain )([a-z]+|\$) equal to its cost", r"\g<1>1 \2 per coin it costs"),
    (r"\+1 \$", "+1 coin"),
    (r"\bper 1 coins (?=it costs)", "per coin "),
    (r"\b(victory|vp) tokens?\b", "points"),
    (
        r"choose (?:one|two): (?:(?! or )[^.])*(?= or |\. the choices must be different)",
        lambda found: found[0].replace("; ", " or "),
    ),
    (r"(choose two: [^.]*)\. the choices must be different", r"\1"),
    (rf"{_START}worth (\S+ (?:vp|(?:victory )?points?))", r"at the end: score \1"),
    (r"(at the end\b[^;.]*)this (?:card )?is worth", r"\1score"),
    (r"(at the end\b[^;.]*?) (?:that )?(?:you have|in your deck)(?=$|[;.,])", r"\1 owned"),
    (r"\bhis( or her)?\b", "their"),
    (r"\b(draw up to \w+)(?= cards, then \w+ that many)", r"\1 more"),
    (r"\bline-up\b", "row"),
    (r"\b(an )?additional (?=\+? ?\d)", ""),
    (r"\bchooses? and (?=discard|trash|scrap|destroy)", ""),
    (r"\bbuy or gain\b", "gain"),
    (r"\bits cost is\b", "it costs"),
    (r"\b(\d+) or greater\b", r"\1 or more"),
    (r"\byour (hand|discard pile) is empty", r"you have no cards in your \1"),
    (
        r"\bcopy (?:the effect of )?an?(?:other)? ([^;.]*?)"
        r" (?:that )?(?:you (?:have )?)?played this turn",
        r"play another \1 from play",
    ),
    (rf"{_START}once per turn[,:] (?!when|if you)", "stays; once per turn: "),
    (
        rf"{_START}defense: you may (discard|reveal) this card( from your hand)?"
        " to avoid an attack",
        r"when attacked: \1 this to cancel",
    ),
    (r"(to cancel)[.;] if you do,", r"\1 and"),
    (rf"{_START}while this (card )?is in play[,:] ", ""),
    (rf"{_START}this turn, (?=when|each time|[a-z ]+ costs? )", ""),
    (rf"{_START}attack: (?=each |target )", ""),
    (rf"{_START}ongoing: (?=when|each|at the start)", "stays; "),
    (r",? but not less than 0( coins)?", ""),
    (rf"now and (at the start of your next turn)[,:] {_REST}", r"\2; \1: \2"),
    *[(r"\b(gain \d+ [a-z]+(?:,? and|,? or|,)) (?=\d+ (?!or ))", r"\1 gain ")] * 3,
    (rf"\b(trash|discard) and/or (trash|discard) {_REST}", r"\1 \3, then \2 \3"),
    (r"\btake ([^;.]* from [^;.]*) and put it ", r"put \1 "),
    (r"look through (your discard pile)(?:[.,;]| and) ([^;.]*) from it\b", r"\2 from \1"),
    (r"\bdestroy(s?) ([^;.]*) (?:that )?(?:you|they) control", r"discard\1 \2 from play"),
    (r"\b(?:pay|spend) (\S+ cards?)(?=:| to )", r"discard \1"),
    (rf"{_START}{_OTHERS} (?:with|who has) ([^;.:]*?) ({_ACTS}[^;.]*)$", _as_their_own),
    (rf"{_START}{_OTHERS} ()([^;.:]*[;.] if they do(?: not)?, they [^;.]*)$", _as_their_own),
    (r"\bdoes this: ", "does what follows; that player: "),
    (r"\bdiscount (\d+)", r"cards cost \1 less"),
    (
        r"(\breturn [^;.]* from (?:your )?discard(?:s| pile))(?! ?(?:to|on|in))\b",
        r"\1 to your hand",
    ),
    (
        r"look at (?:the top )?(\w+)(?: cards)?(?: of your deck)?"
        r"(?:,| and| then) keep (\w+)( of them)?",
        r"look at the top \1 cards of your deck, put \2 of them in your hand, discard the rest",
    ),
)

# Where a verb's cards come from, and go to, unless the text says.
_USUAL = {
    DEFEAT: ("market", "trash"),
    TRASH: ("hand", "trash"),
    DISCARD: ("hand", "discards"),
    DESTROY: ("play", "discards"),
    GAIN: ("market", "discards"),
    PUT: ("hand", "aside"),
    REVEAL: ("hand", ""),
    PLAY_CARD: ("hand", "play"),
    DISCARD_TO: ("hand", "discards"),
    REVEAL_UNTIL: ("deck", v.REVEALED),
}


def settled(zones: Collection[str], unseen: Collection[str], action: Action) -> Action:
    """With the usual zones filled in. `unseen` are those that not even their owner sees."""
    if action.verb not in _USUAL:
        return action
    verb, cards = action.verb, action.cards or Cards()
    if verb == DESTROY and not cards.of_opponent:
        is_own = cards.which in (v.THIS, v.IT) or cards.zones not in ((), ("play",))
        verb, cards = (TRASH, cards) if is_own else (verb, replace(cards, of_opponent=True))
    if verb == GAIN and cards.goal in ("market", "row") and not cards.zones:  # as in "in the row"
        cards = replace(cards, zones=(cards.goal,), goal="")
    source, goal = _USUAL[verb]
    goal = v.REVEALED if verb == REVEAL and cards.which == v.TOP else goal
    sources = () if cards.which in (v.THIS, v.IT) else cards.zones or (source,)
    cards = replace(cards, zones=sources, goal=cards.goal or goal, only_monsters=verb == DEFEAT)
    if lacking := {*sources, cards.goal} - {*zones, ""}:
        raise Unreadable(f"this game has no zone {min(lacking)!r}")
    action = replace(action, verb=verb, cards=cards)
    if verb != REVEAL_UNTIL:
        _check_move(action, cards, unseen)
    return replace(action, second=action.second or 1) if verb == PLAY_CARD else action


def _check_move(action: Action, cards: Cards, unseen: Collection[str]) -> None:
    is_picked, sources = cards.which == v.PICKED, {*cards.zones}
    if is_picked and sources & {*unseen}:
        raise Unreadable(
            "nobody can pick from a deck; write 'the top card of your deck', or reveal some first"
        )
    if cards.which == v.TOP and not sources <= {*unseen}:
        raise Unreadable("only a deck has a top card; write 'a card from ...'")
    if cards.of_opponent and not (is_picked and sources <= {"play", "discards", v.REVEALED}):
        raise Unreadable(
            "of an opponent's cards you can only pick among those in play, discarded or revealed; "
            "else let them act, as in 'each opponent discards a card'"
        )
    if cards.of_opponent and action.verb not in (TRASH, DISCARD, DESTROY, GAIN):
        raise Unreadable("an opponent's card can be trashed, discarded, destroyed or gained")
    if "market_deck" in sources and action.verb not in (GAIN, TRASH, PUT):
        raise Unreadable("the market deck's top card can be gained, trashed or added to the row")
    adds_to_row = sources == {"market_deck"} and cards.goal == "row" and action.verb == PUT
    if cards.goal in ("market", "row", "market_deck") and not adds_to_row:
        raise Unreadable("a card cannot go back to the market; trash it instead")
    if cards.goal == "play" and action.verb != PLAY_CARD:
        raise Unreadable("write 'play it', since a card does nothing by being put there")
    if cards.to_bottom and cards.goal != "deck":
        raise Unreadable("only a deck has a bottom; leave that word out")
    if cards.distinct:
        raise Unreadable("only a count can be of different cards; leave that word out")
    if action.optional and not is_picked:
        raise Unreadable("'up to' needs cards to pick from; write a plain number")
    if action.verb == REVEAL and is_picked and (action.amount > 1 or action.optional):
        raise Unreadable("one card can be picked to reveal; for more, count them 'in hand'")
