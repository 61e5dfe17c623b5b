"""Texts, as `docs/card-language.md` tells them: conditions, choices, subjects and triggers."""

from dataclasses import dataclass, field

from simulator.cards import vocabulary as v
from simulator.cards.vocabulary import MAY, UP_TO, Action, Choice, Counted, If
from simulator.luck import random_below
from simulator.magic_city import effects as verb
from simulator.magic_city import moves as m
from simulator.magic_city.effects import (
    ATTACKED,
    CARDS_OWNED,
    CARDS_PLAYED,
    CHALLENGES,
    ELECTION,
    FIRST_PLAYER,
    IN_DISCARDS,
    IN_DRAW_PILE,
    IN_HAND,
    IN_PLAY,
    IN_POOL,
    IN_RESERVE,
    REACTION,
    THIS_CARD,
    WORKERS,
    read_agenda,
)
from tests.support.reference.pieces import DONE, Player, take

MOST_TRIGGERS = 50
HARMFUL = (verb.TRASH, verb.RECALL, verb.DISCARD, verb.LOSE, verb.PUT_BACK, verb.DISCARD_TO)
HARMFUL += (verb.PAY_MORE,)


@dataclass
class Resolving:
    owner: Player
    card: int | None = None
    pile: str | None = None  # of the owner's, where the card was last put
    just_played: bool = False
    is_copy: bool = False
    target: Player | None = None
    attacked: list = field(default_factory=list)
    shielded: list = field(default_factory=list)
    done: int = 0
    did: bool = False

    @property
    def card_is_there(self):
        return self.pile is not None and self.card in getattr(self.owner, self.pile)


class Texts:
    voting = False

    # Triggers

    def queue(self, owner, body, card=None, pile=None):
        if len(self.chain) < MOST_TRIGGERS:
            self.chain.append((Resolving(owner, card, pile), body))
        else:
            self.cut += 1

    def triggers(self, card, event, place):
        return [t for t in self.texts[card].triggers if (t.event, t.place) == (event, place)]

    def fire(self, player, event, about=None):
        for pile, place in (("ongoing", v.ON_TABLE), ("reserve", verb.RESERVED)):
            for card in getattr(player, pile):
                for trigger in self.triggers(card, event, place):
                    if about is None or self.of_type([about], trigger.card_type):
                        self.queue(player, trigger.body, card, pile)

    def fire_own(self, player, card, event, pile, place=v.ANYWHERE):
        for trigger in self.triggers(card, event, place):
            self.queue(player, trigger.body, card, pile)

    def settle(self):
        for resolving, body in self.chain:  # It grows meanwhile.
            yield from self.run(resolving, body)
        self.chain = []

    def count_votes(self):
        self.voting = True
        for player in self.clockwise(self.first):
            texts = [self.texts[card] for card in sorted(player.owned)]
            texts += [read_agenda(player.agenda.effect)] if player.agenda else []
            for trigger in (t for text in texts for t in text.triggers):
                if trigger.event == ELECTION:
                    yield from self.run(Resolving(player), trigger.body)

    # Counts

    def count(self, now, counted, me=None):
        me = me or now.owner
        piles = {
            CARDS_PLAYED: me.played,
            CARDS_OWNED: me.owned,
            IN_RESERVE: me.reserve,
            IN_DISCARDS: me.discards,
            IN_HAND: me.hand,
            IN_DRAW_PILE: me.deck,
            IN_PLAY: me.table + me.ongoing,
        }
        if counted.count in piles:
            return len(self.of_type(piles[counted.count], counted.card_type))
        if counted.count == v.DIE:
            return 1 + random_below(self.dice, 6)
        others = [rival.score for rival in self.rivals(me)]
        return {
            WORKERS: me.on_board,
            IN_POOL: me.pool,
            CHALLENGES: me.completed,
            FIRST_PLAYER: me.seat == self.first,
            THIS_CARD: now.card_is_there,
            v.POINTS: me.score,
            v.BEHIND: me.score < max(others),
            v.AHEAD: me.score > max(others),
            v.LAST: me.score < min(others),
            v.DID: now.did,
            v.THAT_MANY: now.done,
        }[counted.count]

    def amount(self, now, action, me=None):
        if action.per.count == v.FLAT:
            return action.amount
        limit = (
            5000 if action.verb in (verb.SCORE, verb.LOSE) else verb.VERB_TABLE[action.verb].most
        )
        return min(
            self.count(now, action.per, me) // action.every * action.amount, action.most, limit
        )

    # Steps

    def option(self, player, count):
        _, option = yield from self.choose(player, [(m.CHOOSE, n) for n in range(count)])
        return option

    def run(self, now, body):
        for node in body or ():
            if isinstance(node, Action):
                yield from self.action(now, node)
            elif isinstance(node, If):
                holds = all(t.low <= self.count(now, t.counted) <= t.high for t in node.tests)
                yield from self.run(now, node.then if holds else node.otherwise)
            elif isinstance(node, Choice):
                yield from self.one_of(now, node.options)
            elif not node.cost:
                yield from self.one_of(now, [node.then, ()])
            elif self.can_pay(now, node):
                yield from self.one_of(now, [(node.cost, *node.then), node.otherwise])
            else:
                yield from self.run(now, node.otherwise)

    def can_pay(self, now, offer):
        stock = self.count(now, Counted(offer.stock, offer.cost.card_type))
        return stock >= self.amount(now, offer.cost)

    def one_of(self, now, options):
        chosen = yield from self.option(now.owner, len(options))
        now.done, now.did = 0, False
        yield from self.run(now, options[chosen])

    def subjects(self, now, who):
        everyone = self.clockwise(now.owner.seat)
        if who == v.AN_OPPONENT and not now.target:
            chosen = (yield from self.option(now.owner, len(everyone) - 1)) if everyone[2:] else 0
            now.target = everyone[1 + chosen]
        most = max(player.score for player in everyone)
        return {
            v.YOU: everyone[:1],
            v.EACH_OPPONENT: everyone[1:],
            v.AN_OPPONENT: [now.target],
            v.THE_LEADER: [player for player in everyone if player.score == most],
            v.EVERY_PLAYER: everyone,
        }[who]

    def action(self, now, action):
        players = yield from self.subjects(now, action.who)
        amount, done = self.amount(now, action), 0
        for player in players:
            amount = self.amount(now, action, player) if action.per_theirs else amount
            if not amount:
                continue
            is_attack = player is not now.owner and action.verb in HARMFUL
            if is_attack and not (yield from self.gets_through(now, player)):
                continue
            if action.optional == MAY and (yield from self.option(player, 2)):
                continue
            done += yield from self.units(now, player, action, amount)
        now.done, now.did = done, done >= (1 if action.optional == UP_TO else max(1, amount))

    def units(self, now, player, action, amount):
        """Returns how many were done."""
        singly = action.optional == UP_TO or verb.VERB_TABLE[action.verb].each_unit
        done = 0
        for size in [1] * amount if singly else [amount]:
            if action.optional == UP_TO and (yield from self.option(player, 2)):
                break
            outcome = yield from self.carry_out(now, player, action, size)
            if outcome is False:
                break
            done += size * (outcome is True)  # None is an attack that was cancelled.
        return done

    # Attacks

    def is_exposed(self, now, player):
        return not self.in_force(player, verb.IMMUNE) and player not in now.shielded

    def gets_through(self, now, victim):
        if self.is_exposed(now, victim) and victim not in now.attacked and not self.voting:
            now.attacked.append(victim)
            self.fire(victim, ATTACKED)
            yield from self.react(now, victim)
        return self.is_exposed(now, victim)

    def react(self, now, victim):
        sources = ((victim.hand, v.ANYWHERE), (victim.reserve, verb.RESERVED))
        options = [
            (m.REACT, card, number)
            for number, (pile, place) in enumerate(sources)
            for card in pile
            if self.triggers(card, REACTION, place)
        ]
        if choice := (yield from self.choose(victim, [DONE, *options])):
            pile, place = sources[choice[2]]
            victim.discards.append(take(pile, choice[1]))
            now.shielded.append(victim)
            self.fire_own(victim, choice[1], REACTION, "discards", place)
