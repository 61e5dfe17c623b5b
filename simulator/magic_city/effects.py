"""Magic City's words in the card language (`docs/card-language.md`)."""

import re

from simulator.cards import standard
from simulator.cards.meaning import meaning_of
from simulator.cards.reading import read_steps, read_text
from simulator.cards.vocabulary import (
    POINTS,
    Body,
    Cost,
    Count,
    Event,
    Place,
    Text,
    Unreadable,
    Verb,
    Vocabulary,
    counts_in,
)
from simulator.magic_city.state import TYPE_NAMES

PLACES = {
    (RESERVED := 1): Place(
        "in reserve",
        "in your? reserve | while (this card? is | it is)? in your? reserve",
        "while it is in your reserve",
    ),
}
# Where else the card that is being resolved can be. No card works from these.
PLAYED, DISCARDED, NOWHERE = range(2, 5)

FROM_HAND = "(from your? hand)?"
_WORKERS = "(N (of your)? worker?)?"

# Each verb's number is public, so a new one takes the next. Its function is in `verbs.py`.
VERB_TABLE = {
    (DRAW := 0): standard.DRAW,
    (PLAY := 1): Verb(
        "play",
        "play (N (more | extra | additional)? card?)? | PLUS (play | action)",
        "get {n} more play{s}",
    ),
    (TRASH := 2): Verb(
        "trash",
        f"trash (N CARDS? {FROM_HAND})?",
        "trash {n} {type}card{s} from your hand",
        each_unit=True,
        for_others=True,
        harms=True,
    ),
    (GAIN := 3): Verb(
        "gain",
        "gain N? | gain a market? card costing (up to | at most) NUMBER",
        "take one market card, without paying, from the cheapest {n} row{s}",
        most=3,
        is_quantity=False,
        for_others=True,
    ),
    (DISCOUNT := 4): Verb(
        "discount",
        "discount N? | pay N less | (cards | purchases) cost N less",
        "pay {n} less for each purchase this round",
        lasting="you pay {n} less for each purchase",
    ),
    (SCORE := 5): standard.SCORE,
    (PLACE := 6): Verb(
        "place", f"place {_WORKERS}", "place {n} worker{s}", each_unit=True, for_others=True
    ),
    (RECALL := 7): Verb(
        "recall",
        f"recall {_WORKERS}",
        "recall {n} of your workers",
        each_unit=True,
        for_others=True,
        harms=True,
    ),
    (MOVE := 8): Verb("move", f"move {_WORKERS}", "move {n} of your workers", each_unit=True),
    (HIRE := 9): Verb(
        "hire", "hire (N worker?)? | gain N worker", "hire {n} worker{s}", for_others=True
    ),
    (EVICT := 10): Verb(
        "evict",
        "evict (N (opponent? worker)?)?",
        "send {n} worker{s} of an opponent back to the pool (an attack)",
        each_unit=True,
    ),
    (DISCARD := 11): Verb(
        "discard",
        f"discard (N CARDS? {FROM_HAND})?",
        "discard {n} {type}card{s} from your hand",
        each_unit=True,
        for_others=True,
        harms=True,
        needs_subject=True,
    ),
    (KNOCK := 12): Verb(
        "knock",
        "knock (N (card ((out of | from) a opponent? reserve)?)?)?",
        "knock {n} card{s} from an opponent's reserve into their discards (an attack)",
        each_unit=True,
    ),
    (TAKE := 13): Verb(
        "take",
        "take N? | (take | steal) N point (from a opponent)?",
        "take {n} point{s} from an opponent (an attack)",
        each_unit=True,
    ),
    (SWAP := 14): Verb(
        "swap", "swap (N (open? challenge)?)?", "replace {n} open challenge{s}", each_unit=True
    ),
    (ADVANCE := 15): Verb(
        "advance",
        "advance market? (N time?)?",
        "advance the market {n} time{s}",
        each_unit=True,
    ),
    (DELAY := 16): Verb(
        "delay",
        "delay election? N?",
        "put {n} market discard{s} back on the market deck, which trashes this card",
        each_unit=True,
    ),
    (LOSE := 17): standard.LOSE,
    (RETURN := 18): Verb(
        "return",
        "return N CARDS? from your? discards pile? (to your? hand)?"
        " | put N CARDS? from your? discards pile? into your? hand",
        "return {n} {type}card{s} from your discards to your hand",
        each_unit=True,
        for_others=True,
    ),
    (LOOK := 19): Verb(
        "look",
        "look at top? N card? (of your deck)? (and | then | COLON) keep SECOND (of them)?",
        "look at {n} card{s} from your deck, keep {second} in your hand and discard the rest",
        is_quantity=False,
    ),
    (PUT_BACK := 20): Verb(
        "put",
        f"put N CARDS? {FROM_HAND} on (top of)? your? deck",
        "put {n} {type}card{s} from your hand on top of your deck",
        each_unit=True,
        for_others=True,
        harms=True,
    ),
    (STEAL := 21): Verb(
        "steal",
        "steal N (random? card (from a opponent hand?)?)?",
        "steal {n} random card{s} from an opponent's hand (an attack)",
        each_unit=True,
    ),
    (COPY := 22): Verb(
        "copy",
        "copy your? (last | previous) card (you? played)?",
        "copy the effect of the card that you last played to the table this round",
        most=1,
    ),
    (TRASH_THIS := 23): Verb(
        "trash this", "trash this card?", "trash this card", most=1, needs_card=True
    ),
    (RESERVE_THIS := 24): Verb(
        "reserve this",
        "reserve this card? | put this card? (in | into) your reserve",
        "put this card into your reserve, if there is room",
        most=1,
        needs_card=True,
    ),
    (DISCARD_THIS := 25): Verb(
        "discard this",
        "discard this card?",
        "give this card up, to be discarded in phase 4",
        most=1,
        needs_card=True,
    ),
    (STOW := 26): Verb(
        "reserve a card",
        f"reserve N CARDS {FROM_HAND} | put N CARDS {FROM_HAND} (in | into) your reserve",
        "put {n} {type}card{s} from your hand into your reserve, if there is room",
        each_unit=True,
    ),
    (DRAW_TO := 27): standard.DRAW_TO,
    (DISCARD_TO := 28): standard.DISCARD_TO,
    (GROW_HAND := 29): Verb(
        "grow hand", "grow your? hand N?", "add {n} to your hand size for good"
    ),
    (GROW_RESERVE := 30): Verb(
        "grow reserve", "grow your? reserve N?", "add {n} to your reserve size for good"
    ),
    (BUY := 31): Verb(
        "buy from row",
        "buy (a card)? from market? row (NUMBER | PLUS)",
        "if you wish, buy one card from market row {n}",
        most=3,
        is_quantity=False,
    ),
    (BUY_GENERIC := 32): Verb(
        "buy a generic", "buy a generic card?", "if you wish, buy one generic card", most=1
    ),
    (PAY_MORE := 33): Verb(
        "pay more",
        "pay N more",
        "pay {n} more for each purchase this round",
        for_others=True,
        harms=True,
        lasting="each opponent pays {n} more for each purchase (an attack)",
    ),
    (BONUS := 34): Verb(
        "challenges score",
        "your? challenges score (PLUS | N (more | extra)) point?",
        "score {n} more for each challenge that you go on to complete this round",
        lasting="each challenge that you complete scores {n} more",
    ),
    (IMMUNE := 35): Verb(
        "immune",
        "are? immune (to attacks)?",
        "be immune to attacks this round",
        most=1,
        lasting="no attack reaches you",
    ),
    (LARGER_HAND := 36): Verb(
        "hand", "hand size? N? | PLUS hand size", "", lasting="your hand size is {n} larger"
    ),
    (LARGER_RESERVE := 37): Verb(
        "reserve",
        "reserve size? N? | PLUS reserve size",
        "",
        lasting="your reserve size is {n} larger",
    ),
    (ANY_LETTER := 38): Verb(
        "any letter",
        "any letter | counts as any (letter | type) (for challenges)?"
        " | this card? counts as any (letter | type) (for challenges)?",
        "",
        most=1,
        lasting="it stands for any letter of a challenge",
        only_in=RESERVED,
    ),
}


# Magic City's vocabulary in the card language: its counts, events and costs, beside its verbs.


COUNTS = {
    (CARDS_PLAYED := 0): Count(
        "TYPE | CARDS (you have?)? played (this round)?",
        "{type}card{s} played to the table this round",
        "you have? played HOW_MANY CARDS (this round)?",
    ),
    (CARDS_OWNED := 1): Count(
        "CARDS (owned | you own)", "{type}card{s} owned", "you own HOW_MANY CARDS"
    ),
    (IN_RESERVE := 2): Count("reserve card | CARDS in your? reserve", "{type}card{s} in reserve"),
    (IN_DISCARDS := 3): Count("CARDS in your? discards pile?", "{type}card{s} in discards"),
    (IN_HAND := 4): Count("CARDS in your? hand", "{type}card{s} in hand"),
    (IN_DRAW_PILE := 5): Count("CARDS in your? draw pile", "{type}card{s} in the draw pile"),
    (IN_PLAY := 6): Count("CARDS (in play | on your? table)", "{type}card{s} on the table"),
    (WORKERS := 7): Count("workers ((you have)? on board)?", "worker{s} on the board"),
    (IN_POOL := 8): Count("workers in your? pool", "worker{s} in the pool"),
    (CHALLENGES := 9): Count(
        "challenges ((you have?)? completed)? | completed challenges",
        "completed challenge{s}",
        "you have? completed HOW_MANY challenges",
    ),
    (FIRST_PLAYER := 10): Count("first player", "you are the first player", yes_or_no=True),
    (THIS_CARD := 11): Count("", "this card"),
}

EVENTS = {
    (EACH_ROUND := 0): Event(
        "each round", "each round", "each round, as your phase 3 begins", needs_place=True
    ),
    (TURN_BEGINS := 1): Event(
        "at the start of your turn",
        "at start of your turn",
        "as your phase 2 begins",
        needs_place=True,
    ),
    (YOU_BUY := 2): Event(
        "when you buy", "when you buy (a? CARDS)?", "whenever you buy any {type}card"
    ),
    (YOU_COMPLETE := 3): Event(
        "when you complete a challenge",
        "when you complete a challenge",
        "whenever you complete a challenge",
    ),
    (YOU_PLAY := 4): Event(
        "when you play",
        "when you play (a | another)? CARDS",
        "whenever you play any other {type}card to the table",
    ),
    (YOU_PLACE := 5): Event(
        "when you place a worker", "when you place a worker", "whenever you place a worker"
    ),
    (ATTACKED := 6): standard.ATTACKED,
    (REACTION := 7): standard.REACTION,
    (GAINED := 8): standard.GAINED,
    (BOUGHT := 9): standard.BOUGHT,
    (TRASHED := 10): standard.TRASHED,
    (ELECTION := 11): Event(
        "at the election",
        "at (election | end of game | game end)",
        "at the Election",
        own=True,
        only_verbs=(SCORE, LOSE),
    ),
}

WORDS = Vocabulary(
    VERB_TABLE,
    TYPE_NAMES,
    COUNTS,
    EVENTS,
    PLACES,
    costs=(
        Cost(
            f"(pay | spend) N CARDS | discard N CARDS? {FROM_HAND}",
            DISCARD,
            IN_HAND,
        ),
        Cost("(pay | spend | lose) N point", LOSE, POINTS),
        Cost(f"trash N CARDS? {FROM_HAND}", TRASH, IN_HAND),
        Cost("trash this card?", TRASH_THIS, THIS_CARD),
        Cost("discard this card?", DISCARD_THIS, THIS_CARD),
    ),
    unclear_steps={
        "gain N market? card": "'draw {n}', or 'gain {n}' for one market card up to row {n}",
        "(pay | spend) N (CARDS | point)": "a colon and what it buys, as in 'pay 2 cards: score 4'",
    },
    unclear_counts={
        "CARDS in your? deck": "'cards owned' for all of yours, or 'cards in draw pile'",
        "TYPE? card": "where they are, as in 'cards played', 'cards owned' or 'cards in hand'",
    },
)


def read_effect(text: str) -> Text:
    """A card's. These raise ValueError, with the word that cannot be read and the cure."""
    read = read_text(WORDS, text)
    _check_election(text, *(each.body for each in read.triggers if each.event == ELECTION))
    return read


def read_reward(text: str) -> Text:
    """A challenge's, or a spot's."""
    return read_steps(WORDS, text)


def read_agenda(text: str) -> Text:
    read = read_steps(WORDS, text, ELECTION)
    _check_election(text, *read.bodies)
    return read


def _check_election(text: str, *bodies: Body) -> None:
    """A type alone counts the cards played this round, which is seldom meant at the end."""
    counts = counts_in(*bodies)
    if "played" not in text.lower() and any(each.count == CARDS_PLAYED for each in counts):
        raise Unreadable("at the Election, say which cards count, as in 'per magic owned'")


def as_keyed(text: str) -> str:
    """Trained weights know a text by its wording, which for these two was once shorter."""
    text = re.sub(r"(^|; )each opponent must (discard \d+)(?=;|$)", r"\1\2", text)
    return text.replace(". when played: ", ". ")


def in_english(text: Text) -> str:
    return meaning_of(WORDS, text)
