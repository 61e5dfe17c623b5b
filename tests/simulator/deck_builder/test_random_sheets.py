"""Whatever the sheet says, no card is lost, no hidden card is seen, and every game ends."""

import random

import pytest

from simulator.deck_builder.rules import Card, Rules, game, words
from simulator.invariants import broken_invariants, continued, same
from simulator.match import Match
from tests.support.games import stream

KINDS = ["card", "treasure", "action", "Ember card", "base", "card costing up to 3", "Penny"]
ZONES = ["your hand", "your discards", "play", "the market", "the trash", "your hand or discards"]
GOALS = ["on your deck", "in your hand", "in your discards", "on the bottom of your deck"]
STEPS = [
    *("+2 coins", "+1 action", "+1 buy", "+3 damage", "heal 2", "+2 cards", "score 1"),
    *("trash this", "put this {goal}", "discard your hand", "draw until you have 4 in hand"),
    *("trash {some} {kind} from {zone}", "put {some} {kind} from {zone} {goal}"),
    *("gain {some} {kind} from the market", "gain a {kind} from the trash to your hand"),
    *("(may discard a {kind})", "(trash a {kind} from {zone}: +2 coins)", "destroy a {kind}"),
    *("each opponent discards {some} {kind}", "opponent discards a card at random"),
    *("each opponent discards down to 2", "each opponent gains a Penny", "cards cost 1 less"),
    *("each opponent puts a card on their deck", "each opponent loses 2 life"),
    *("play a {kind} from your hand twice", "put the next {kind} that you buy on your deck"),
    *("+1 token", "(pay 1 token: +2 coins)", "defeat a monster", "set aside a {kind}"),
    *("put your set-aside cards {goal}", "add the top card of the market deck to the row"),
    *("gain the top card of the market deck", "+1 coin per {kind} gained this turn"),
    *(
        "play another {kind} from play",
        "+1 coin per {kind} in play",
        "(choose one: +1 coin or trash a card)",
    ),
]
SHOWING = [
    "reveal the top 2 cards of your deck, put a {kind} from your hand {goal}, trash 1 of them",
    "reveal cards from your deck until you reveal a {kind}, play it",
    "each opponent reveals the top card of their deck, you gain a card that an opponent revealed",
    "+1 coin per {kind} in hand",
]
EVENTS = ["when you buy a card", "when you play a {kind}", "when gained", "when trashed"]
EVENTS += ["when discarded", "stays; each turn", "stays; when attacked", "when you gain a {kind}"]
EVENTS += ["when you defeat a card", "when this enters the row", "at the end of your turn"]
ENDINGS = [f"when attacked: {how} this to cancel" for how in ("reveal", "discard")]
ENDINGS += ["at the end: score 1 per {kind} owned"]
ENDINGS += ["when played: each opponent does this: may discard a {kind}. If you do, draw 1"]


def random_rules(seed, steps):
    rng = random.Random(seed)

    def filled(text):
        kind, zone, goal = map(rng.choice, (KINDS, ZONES, GOALS))
        return text.format(kind=kind, zone=zone, goal=goal, some=rng.choice(["a", "2", "up to 2"]))

    def text():
        return "; ".join(filled(each) for each in rng.choices(steps, k=rng.randint(1, 2)))

    def card(name):
        lasting = [f"{filled(rng.choice(EVENTS))}: {filled(rng.choice(steps))}"]
        lasting += [filled(rng.choice(ENDINGS)), "", ""]
        defense, faction = rng.choice([0, 0, 0, 3]), rng.choice(["", "Ember", "Ember, Sea"])
        return Card(
            name=name,
            cost=rng.randint(0, 4),
            copies=rng.randint(2, 6),
            starting=rng.randint(0, 1),
            always=rng.random() < 0.2,
            type=rng.choice(["", "action", "treasure"]),
            faction=faction,
            points=rng.randint(-1, 2),
            defense=defense,
            guard=bool(defense) and rng.random() < 0.5,
            effect=f"{text()}; {rng.choice(lasting)}",
            ally=text() if faction and rng.random() < 0.5 else "",
            scrap=text() if rng.random() < 0.3 else "",
        )

    penny = {"type": "treasure", "faction": "Ember", "starting": 4, "copies": 9, "always": True}
    cards = (
        Card(name="Penny", cost=0, effect="+1 coin", **penny),
        *(card(f"No {n}") for n in range(10)),
    )
    cards += (Card(name="Ogre", cost=2, copies=4, monster=True, effect=text()),)
    rules = Rules(
        cards=cards,
        players=rng.randint(2, 4),
        market=rng.choice(["row", "piles"]),
        life=rng.choice([0, 12]),
        rounds=6,
        **{name: rng.randint(0, 1) for name in ("actions", "buys")},
        dearest_first=rng.random() < 0.3,
    )
    assert words.texts(cards).faults == list(rules.conflicts()) == []
    return rules


def seeds(quick, all):
    scheduled = (pytest.param(seed, marks=pytest.mark.scheduled) for seed in range(quick, all))
    return pytest.mark.parametrize("seed", [*range(quick), *scheduled])


@seeds(4, 100)
def test_the_invariants_hold(seed):
    assert list(broken_invariants(game, random_rules(seed, STEPS + SHOWING), seed, worlds=2)) == []


@seeds(8, 100)
def test_the_table_tells_nothing_of_hidden_cards_but_what_they_do(seed):
    """A move is made in the true game and in an imagined one. If the two then have the same cards
    face up, and the same things happened, no other field may tell them apart."""
    match, rng, compared = Match(game, random_rules(seed, STEPS), seed), random.Random(seed), 0
    seen = [name for name in match.table.dtype.names if name not in ("census", "effect")]
    while not match.over:
        world = continued(match, match.imagined(stream(match.table.turns)))
        move = rng.choice(match.legal_moves())
        match.apply(move)
        world.apply(move)
        same_text = match.table.effect.source == world.table.effect.source
        if same_text and all((match.table[name] == world.table[name]).all() for name in seen):
            compared += 1
            assert same(match.table.census.unseen, world.table.census.unseen)
            assert same(match.table.effect.it, world.table.effect.it)
    assert compared > 0 and not match.table.stalled
