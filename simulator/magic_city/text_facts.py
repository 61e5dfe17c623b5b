"""What `learned` is told beside `facts.py`, where the lists go beyond plain texts.

Stored weights depend on these kinds and values: add new ones, and leave the old as they are.
"""

from simulator.cards import steps as e
from simulator.cards.interpreter import TO_THE_END, Preview, option_steps
from simulator.cards.piles import Pile
from simulator.cards.steps import Text
from simulator.cards.vocabulary import MAX_VERBS, ON_TABLE, YOU
from simulator.facts import Facts, add_bits, add_fact, add_number
from simulator.jit.kernels import cold, kernel
from simulator.jit.primitives import lowest_bit, scratch
from simulator.magic_city import moves as m
from simulator.magic_city import state as s
from simulator.magic_city import view
from simulator.magic_city.effects import ELECTION, RESERVED, SCORE
from simulator.magic_city.state import Player, Rules, Seat, Table
from simulator.magic_city.view import preview

# Kinds of fact, after those of `facts.py`.
ONGOING, RIVAL_ONGOING, AGENDA, VOTES, OWN_SPOT, RIVAL_SPOT, RATES = range(64, 71)
STEP, ON_TOP, ATTACKED_BY = range(71, 74)
# Kinds of tag, after those of every kind of move.
NOW, OPTION, OFFER, TARGET, SPOT_TEXT, REWARD = range(160, 166)
LATER, LASTING = 168, 200  # each begins a run, by kind of move

_STANDING_PLACES = (ON_TABLE, RESERVED)


@kernel
def key_of(rules: Rules, text: int) -> int:
    return rules.designs[text].key if text < s.SPOT_TEXTS else rules.lists.keys[text - s.SPOT_TEXTS]


@cold
def add_facts(table: Table, me: Seat, rules: Rules, theirs: Player, facts: Facts) -> None:
    mine, effect = view.my_player(table), table.effect
    _add_pile(mine.ongoing, rules, ONGOING, facts)
    _add_pile(theirs.ongoing, rules, RIVAL_ONGOING, facts)
    _add_own_spots(mine.held, rules, OWN_SPOT, facts)
    _add_own_spots(theirs.held, rules, RIVAL_SPOT, facts)
    if me.agenda:
        add_fact(facts, AGENDA, key_of(rules, me.agenda))
    if rules.lists.events >> ELECTION & 1:
        add_number(facts, VOTES, _votes(table, me, rules))
    add_fact(facts, RATES, min(mine.surcharge + theirs.toll, 4) * 8 + min(mine.challenge_bonus, 7))
    if mine.on_top:
        add_fact(facts, ON_TOP, rules.designs[me.deck.cards[me.deck.length - 1]].key)
    if effect.running:
        verb = rules.texts.steps[effect.step].verb
        add_fact(facts, STEP if effect.owner == table.to_move else ATTACKED_BY, verb + 8)


@kernel
def _add_pile(pile: Pile, rules: Rules, kind: int, facts: Facts) -> None:
    for place in range(pile.length):
        add_fact(facts, kind, rules.designs[pile.cards[place]].key)


@kernel
def _add_own_spots(held: int, rules: Rules, kind: int, facts: Facts) -> None:
    """By what they say, since a spot's number can mean another spot on another board."""
    held &= rules.lists.own_spots
    while held:
        add_fact(facts, kind, key_of(rules, s.SPOT_TEXTS + lowest_bit(held)))
        held &= held - 1


@kernel
def _votes(table: Table, me: Seat, rules: Rules) -> int:
    """What my cards and my agenda would score, if the Election came now."""
    mine, found = view.my_player(table), scratch(Preview)
    for pile in (me.hand, me.deck, mine.reserve, mine.played, mine.ongoing, mine.discards):
        for place in range(pile.length):
            _preview_votes(table, me, rules, rules.texts.of[pile.cards[place]], found)
    _preview_votes(table, me, rules, rules.texts.of[me.agenda], found)
    return int(found.yours[SCORE])


@kernel
def _preview_votes(table: Table, me: Seat, rules: Rules, text: Text, found: Preview) -> None:
    for number in range(text.trigger_count):
        if text.triggers[number].event == ELECTION:
            preview(table, me, rules, text.triggers[number].start, found)


@cold
def add_tags(table: Table, me: Seat, rules: Rules, move: int, tags: Facts) -> None:
    kind, first, second = m.parts(move)
    if kind == m.CHOOSE:
        _tag_choice(table, me, rules, first, tags)
    elif kind in (m.PLACE, m.MOVE, m.USE):
        spot = first if kind == m.PLACE else second
        _add_own_spots(1 << spot & ~view.my_player(table).held, rules, SPOT_TEXT, tags)
    elif kind == m.COMPLETE:
        reward = rules.challenges[table.row[first]].reward
        _tag_steps(table, me, rules, rules.texts.starts[reward], REWARD, 0, tags)
    elif kind in (m.BUY, m.GAIN):
        _tag_card(table, me, rules, m.PICK, view.card_at(table, first), tags)
    elif kind in (m.PICK, m.RESERVE, m.EFFECT, m.TRASH, m.KEEP, m.RETURN, m.STOW, m.TAKE_BACK):
        _tag_card(table, me, rules, kind, first, tags)


@kernel
def _tag_card(table: Table, me: Seat, rules: Rules, kind: int, card: int, tags: Facts) -> None:
    """What it would do now, what it would do at each event, and what lasts."""
    text = rules.texts.of[card]
    if kind == m.PICK and me.agenda:
        add_fact(tags, LASTING + kind, key_of(rules, me.agenda) + rules.designs[card].type)
    if rules.designs[card].plain:
        return
    if rules.designs[card].step_count == 0 and kind != m.RESERVE:
        _tag_steps(table, me, rules, rules.texts.starts[card], NOW, _use_of(kind), tags)
    add_bits(tags, LASTING + kind, 2 * MAX_VERBS, 2 * text.events + text.stays)
    for number in range(text.trigger_count):
        trigger = text.triggers[number]
        when = 0 if trigger.event == ELECTION else trigger.place + 2
        _tag_steps(table, me, rules, trigger.start, LATER + kind, when, tags)
    for place in _STANDING_PLACES:
        for verb in range(MAX_VERBS):
            if text.standing[place][verb]:
                amount = min(text.standing[place][verb], 8) / 2
                add_fact(tags, LASTING + kind, place * MAX_VERBS + verb, amount)


@kernel
def _use_of(kind: int) -> int:
    """Doing it now, coming by the card, or losing it."""
    return 0 if kind == m.EFFECT else 2 if kind in (m.TRASH, m.STOW) else 1


@kernel
def _tag_choice(table: Table, me: Seat, rules: Rules, option: int, tags: Facts) -> None:
    effect = table.effect
    step, place = rules.texts.steps[effect.step], effect.step - rules.texts.starts[effect.text]
    if effect.asking == e.TARGET:
        rival = view.next_seat(rules, effect.owner, option + 1)
        lead = table.scores[rival] - table.scores[effect.owner]
        add_fact(tags, TARGET, step.verb, max(-4.0, min(lead / 4, 4.0)))
        return
    add_fact(tags, OPTION, key_of(rules, effect.text) + 8 * place + option)
    if effect.asking == e.OFFER:
        add_fact(tags, OFFER, (step.verb * 2 + (step.who == YOU)) * 2 + option)
    else:
        start, stop = option_steps(rules.texts, effect.step, option)
        _tag_steps(table, me, rules, start, NOW, 0, tags, stop)


@cold
def _tag_steps(
    table: Table,
    me: Seat,
    rules: Rules,
    start: int,
    kind: int,
    run: int,
    tags: Facts,
    stop: int = TO_THE_END,
) -> None:
    """Each verb with its likely units, for me and for others. `run` keeps uses of a kind apart."""
    found = scratch(Preview)
    preview(table, me, rules, start, found, stop)
    while found.verbs:
        verb = lowest_bit(found.verbs)
        found.verbs &= found.verbs - 1
        value = 2 * (run * MAX_VERBS + verb)
        if found.yours[verb]:
            add_fact(tags, kind, value, min(found.yours[verb], 20) / 2)
        if found.theirs[verb]:
            add_fact(tags, kind, value + 1, min(found.theirs[verb], 20) / 2)
