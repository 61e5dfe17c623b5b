"""Texts drawn at random from the whole card language. Nearly all of them can be read."""

import re

from simulator.magic_city.effects import read_agenda, read_effect, read_reward

TYPES = ("politics", "event", "magic", "hireling")
COUNTS = (
    "magic", "cards played", "events played", "politics owned", "cards owned", "reserve card",
    "events in reserve", "cards in discards", "hirelings in discards", "cards in hand",
    "magic in hand", "cards in draw pile", "cards in play", "magic on the table", "workers",
    "workers in pool", "challenges", "points",
)  # fmt: skip
MINE = (
    "draw {n}", "play {n}", "play {n}", "trash {n} {cards}", "discount {n} this round", "score {n}",
    "place {n}", "recall {n}", "move {n}", "hire {n}", "evict {n}", "knock {n}", "take {n}",
    "swap {n}", "advance {n}", "delay {n}", "lose {n}", "return {n} {cards} from discards",
    "put {n} {cards} on deck", "steal {n}", "reserve {n} {cards}", "grow hand {n}",
    "grow reserve {n}", "challenges score {n} more this round", "you discard {n} {cards}",
)  # fmt: skip
FIXED = (
    "gain 1", "gain 3", "look at 3 and keep 1", "look at 4 and keep 2", "look at 1 and keep 2",
    "copy the last card played", "copy the last card played", "draw until you have 4 in hand",
    "you discard down to 2", "buy from row 1", "buy from row 3", "buy a generic",
    "immune this round", "each opponent discards 1", "discard 2 cards",
)  # fmt: skip
THIS = ("trash this", "reserve this", "discard this")
THEIRS = (
    "draws {n}", "trashes {n} {cards}", "gains 2", "scores {n}", "places {n}", "recalls {n}",
    "hires {n}", "discards {n} {cards}", "loses {n}", "returns {n} from discards",
    "puts {n} on deck", "discards down to 2", "pays {n} more this round",
)  # fmt: skip
SUBJECTS = ("each opponent", "an opponent", "the leader", "every player")
COSTS = ("pay 1 card", "pay 2 magic", "pay 2 points", "trash 1 card", "pay 1 card per worker")
STANDING = (
    "hand +1", "reserve +1", "immune", "discount 1", "challenges score +2",
    "each opponent pays 1 more",
)  # fmt: skip
EVENTS = (
    "each round", "at the start of your turn", "when you buy", "when you buy magic",
    "when you complete a challenge", "when you play a card", "when you play magic",
    "when you place a worker", "when attacked",
)  # fmt: skip
OWN_EVENTS = ("when gained", "when bought", "when trashed")


class Writer:
    def __init__(self, rng):
        self.rng, self.on_card = rng, True

    def any(self, *choices):
        return self.rng.choice(choices)

    def filled(self, template, whose=""):
        n = self.any("1", "1", "2", "3", "up to 2")
        text = template.format(n=n, cards=self.any("cards", "cards", "cards", *TYPES[1:3]))
        text = re.sub("(draws? up to 2)", r"\1 more", text)
        if "{n}" not in template or "this round" in text or self.rng.random() < 0.8:
            return text
        every, cap = self.any("", "2 "), self.any("", ", at most 2")
        return f"{text} per {every}{whose}{self.any(*COUNTS)}{cap}"

    def action(self):
        lot = self.rng.random()
        if lot < 0.2:
            step = self.filled(self.any(*THEIRS), self.any("your ", "their "))
            return f"{self.any(*SUBJECTS)} {step}"
        if lot < 0.4:
            return self.any(*FIXED, *THIS * 2 * self.on_card)
        return self.filled(self.any(*MINE))

    def test(self):
        if self.rng.random() < 0.4:
            return self.any("", "", "not ") + self.any("behind", "ahead", "last", "first player")
        bound = self.any("at least 1", "at least 2", "at most 2", "no", "exactly 1", "more than 3")
        return f"{bound} {self.any(*COUNTS)}"

    def condition(self):
        return self.any(f"if {self.test()}", f"if {self.test()} and {self.test()}", "roll 3+")

    def step(self, depth):
        return f"({self.body(depth + 1)})" if self.rng.random() < 0.15 else self.action()

    def body(self, depth=0):
        form = self.rng.randrange(12) if depth < 2 else 0
        if form < 5:
            return " and ".join(self.step(depth) for _ in range(self.any(1, 1, 2)))
        if form < 7:
            return f"{self.condition()}: {self.body(depth + 1)}"
        if form == 7:
            costs = COSTS + ("trash this", "discard this") * self.on_card
            return f"{self.any(*costs)}: {self.body(depth + 1)}"
        if form == 8:
            return "choose one: " + " or ".join(self.step(1) for _ in range(self.any(2, 3)))
        if form == 9:
            return f"{self.any('you discard', 'trash')} up to 3 and draw that many"
        if form == 10:
            return f"{self.action()}, if you do: {self.action()}"
        return self.any(f"may: {self.body(2)}", "may trash 1", "each opponent may discard 2")

    def clauses(self):
        otherwise = f"{self.any(self.condition(), 'pay 1 card')}: {self.action()}; otherwise: "
        return self.any(self.body(), self.body(), self.body(), otherwise + self.body(1))

    def votes(self):
        step = self.any("score 2", f"score 1 per {self.any(*COUNTS)}", "the leader loses 3")
        return self.any(step, f"{self.condition()}: {step}")

    def lasting(self):
        place = self.any("stays; ", "in reserve: ")
        reaction = self.any("", "", "in reserve: ") + "when attacked: discard this to cancel"
        return self.any(
            place + self.any(*STANDING),
            "in reserve: any letter",
            f"{place}{self.any(*EVENTS)}: {self.clauses()}",
            f"{place}{self.any(*EVENTS)}: {self.action()}",
            f"{self.any(*EVENTS[2:-1], *OWN_EVENTS, *OWN_EVENTS)}: {self.body()}",
            reaction + self.any("", f" and {self.action()}"),
            f"at the election: {self.votes()}",
        )

    def card(self):
        played = [self.clauses() for _ in range(self.any(0, 1, 1, 2))]
        return "; ".join(played + [self.lasting() for _ in range(self.any(0, 1, 1, 2))])


def _readable(write, read):
    for _ in range(20):
        try:
            read(text := write())
        except ValueError:
            continue
        return text
    raise AssertionError(f"twenty texts in a row were refused, such as {text!r}")


def card_text(rng):
    return _readable(Writer(rng).card, read_effect)


def reward_text(rng):
    writer = Writer(rng)
    writer.on_card = False
    return _readable(writer.clauses, read_reward)


def agenda_text(rng):
    return _readable(Writer(rng).votes, read_agenda)
