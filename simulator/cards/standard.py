"""The verbs and events that most card games have, for each to list under numbers of its own."""

from simulator.cards.vocabulary import Event, Verb

DRAW = Verb(
    "draw",
    "draw (N (more | extra)? card?)? | PLUS card",
    "draw {n} card{s}",
    for_others=True,
    refill="draw until you have {n} in hand",
)
DRAW_TO = Verb(
    "draw until",
    "draw card? until you have NUMBER card? in your? hand",
    "draw until your hand holds {n} card{s}",
    is_quantity=False,
)
DISCARD_TO = Verb(
    "discard down to",
    "discard down to NUMBER card? (in your? hand)?",
    "discard down to {n} card{s} in hand",
    is_quantity=False,
    for_others=True,
    harms=True,
)
SCORE = Verb(
    "score",
    "score (N (victory? point)?)? | (gain | get) N victory? point | PLUS victory? point",
    "score {n} point{s}",
    most_scaled=5000,
    for_others=True,
)
LOSE = Verb(
    "lose",
    "lose N (victory? point)?",
    "lose {n} point{s}",
    most_scaled=5000,
    for_others=True,
    harms=True,
)

WHEN_ATTACKED = "when ((you are)? attacked | a opponent attacks you)"
TO_CANCEL = "to (cancel | ignore) (it | attack)?"

ATTACKED = Event("when attacked", WHEN_ATTACKED, "whenever a card attacks you", needs_place=True)
REACTION = Event(
    "when attacked",
    f"{WHEN_ATTACKED} COLON (you? may)? discard this card? {TO_CANCEL}",
    "you may discard it to stop one card's attack on you",
    own=True,
    is_reaction=True,
)
GAINED = Event(
    "when gained",
    "when ((this card? is)? gained | you gain this card?)",
    "when you buy it or take it from the market",
    own=True,
)
BOUGHT = Event(
    "when bought",
    "when ((this card? is)? bought | you buy this card?)",
    "when you buy it",
    own=True,
)
TRASHED = Event(
    "when trashed",
    "when ((this card? is)? trashed | you trash this card?)",
    "when it is trashed",
    own=True,
)
