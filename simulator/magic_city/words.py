"""Magic City's vocabulary in the card language: its counts, events and costs, beside its verbs."""

import re

from simulator.cards.meaning import meaning_of
from simulator.cards.reading import read_steps, read_text
from simulator.cards.syntax import Body, If, Text, Unreadable, actions_in, nodes_in
from simulator.cards.vocabulary import POINTS, Cost, Count, Event, Vocabulary
from simulator.magic_city import effects
from simulator.magic_city.letters import TYPE_NAMES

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
    (ATTACKED := 6): Event(
        "when attacked",
        "when ((you are)? attacked | a opponent attacks you)",
        "whenever a card attacks you",
        needs_place=True,
    ),
    (REACTION := 7): Event(
        "when attacked",
        "when ((you are)? attacked | a opponent attacks you) COLON (you? may)? discard this card?"
        " to (cancel | ignore) (it | attack)?",
        "you may discard it to stop one card's attack on you",
        own=True,
        is_reaction=True,
    ),
    (GAINED := 8): Event(
        "when gained",
        "when ((this card? is)? gained | you gain this card?)",
        "when you buy it or take it from the market",
        own=True,
    ),
    (BOUGHT := 9): Event(
        "when bought",
        "when ((this card? is)? bought | you buy this card?)",
        "when you buy it",
        own=True,
    ),
    (TRASHED := 10): Event(
        "when trashed",
        "when ((this card? is)? trashed | you trash this card?)",
        "when it is trashed",
        own=True,
    ),
    (ELECTION := 11): Event(
        "at the election",
        "at (election | end of game | game end)",
        "at the Election",
        own=True,
        only_verbs=(effects.SCORE, effects.LOSE),
    ),
}

WORDS = Vocabulary(
    effects.VERB_TABLE,
    TYPE_NAMES,
    COUNTS,
    EVENTS,
    effects.PLACES,
    costs=(
        Cost(
            f"(pay | spend) N CARDS | discard N CARDS? {effects.FROM_HAND}",
            effects.DISCARD,
            IN_HAND,
        ),
        Cost("(pay | spend | lose) N point", effects.LOSE, POINTS),
        Cost(f"trash N CARDS? {effects.FROM_HAND}", effects.TRASH, IN_HAND),
        Cost("trash this card?", effects.TRASH_THIS, THIS_CARD),
        Cost("discard this card?", effects.DISCARD_THIS, THIS_CARD),
    ),
    unclear_steps={
        "gain N market? card": "'draw 2', or 'gain 2' for one card from the cheapest 2 rows",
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
    counts = [action.per for action in actions_in(*bodies)]
    counts += [t.counted for node in nodes_in(*bodies) if isinstance(node, If) for t in node.tests]
    if "played" not in text.lower() and any(each.count == CARDS_PLAYED for each in counts):
        raise Unreadable("at the Election, say which cards count, as in 'per magic owned'")


def as_keyed(text: str) -> str:
    """Trained weights know a text by its wording, which for these two was once shorter."""
    text = re.sub(r"(^|; )each opponent must (discard \d+)(?=;|$)", r"\1\2", text)
    return text.replace(". when played: ", ". ")


def in_english(text: Text) -> str:
    return meaning_of(WORDS, text)
