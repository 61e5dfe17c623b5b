"""From the settings to the record that the compiled rules read.

A design's own fields tell all that such a card does, so a heuristic can rate it.
"""

from collections import Counter
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from simulator.cards import vocabulary as v
from simulator.cards.reading import tidy
from simulator.cards.steps import write_texts
from simulator.cards.vocabulary import Action, Counted, Node, Text
from simulator.jit.kernels import kernel
from simulator.jit.records import as_numpy, dtype_of, new
from simulator.magic_city import effects
from simulator.magic_city import state as s
from simulator.magic_city.effects import (
    CARDS_PLAYED,
    CHALLENGES,
    IN_RESERVE,
    WORDS,
    WORKERS,
    as_keyed,
    in_english,
    read_agenda,
    read_effect,
    read_reward,
)
from simulator.magic_city.settings import Card, MagicCity, read_spot
from simulator.magic_city.state import (
    LETTERS,
    MAX_PLAIN_STEPS,
    Design,
    Player,
    Rules,
    count_of,
    packed_letters,
)

# Plain texts: a few unconditional steps, and four effects from the reserve.


PLAIN_VERBS = effects.DELAY + 1
ATTACKS = 1 << effects.EVICT | 1 << effects.DISCARD | 1 << effects.KNOCK | 1 << effects.TAKE

# What a plain step can score by. Before these come the cards of each type played this round.
PER_WORKER, PER_RESERVE_CARD, PER_CHALLENGE, FLAT = 4, 5, 6, 7

_COUNTED = (
    *(Counted(CARDS_PLAYED, card_type) for card_type in range(PER_WORKER)),
    *map(Counted, (WORKERS, IN_RESERVE, CHALLENGES, v.FLAT)),
)
_STANDING = (effects.LARGER_HAND, effects.LARGER_RESERVE, effects.ANY_LETTER, effects.IMMUNE)


def plain_steps(text: Text) -> list[tuple[int, int, int]]:
    """The verb, amount and thing counted of each step that it plays; none unless all are plain."""
    steps = [node for node in text.played if isinstance(node, Action) and _is_plain_step(node)]
    if not len(steps) == len(text.played) <= MAX_PLAIN_STEPS:
        return []
    return [(step.verb, step.amount, _COUNTED.index(step.per)) for step in steps]


def _is_plain_step(node: Node) -> bool:
    if not isinstance(node, Action) or node.verb >= PLAIN_VERBS:
        return False
    per = node.per if node.verb == effects.SCORE and node.per in _COUNTED else Counted()
    who = v.EACH_OPPONENT if node.verb == effects.DISCARD else v.YOU
    return node == Action(node.verb, node.amount, who=who, per=per, this_round=node.this_round)


@lru_cache(maxsize=4096)
def is_plain(effect: str) -> bool:
    text = read_effect(effect)
    if text.stays or text.triggers or len(plain_steps(text)) < len(text.played):
        return False
    return all(each.action.verb in _STANDING for each in text.standing)


def beyond_plain(settings: MagicCity) -> list[str]:
    """What a heuristic cannot rate under these rules, in a few words each."""
    found = {
        "cards": not all(is_plain(card.effect) for card in settings.designs),
        "spots": bool(settings.board.own),
        "rewards": any(challenge.reward for challenge in settings.challenges),
        "agendas": bool(settings.agendas),
    }
    return [name for name, is_there in found.items() if is_there]


@kernel
def things_counted(player: Player, counted: int) -> int:
    """What a plain `score N per ...` multiplies by; 1 for `score N`."""
    if counted < PER_WORKER:
        return count_of(player.played_letters, counted)
    if counted == PER_WORKER:
        return player.workers - player.pool
    if counted == PER_RESERVE_CARD:
        return player.reserve.length
    return player.completed if counted == PER_CHALLENGE else 1


def pack(settings: MagicCity) -> Rules:
    designs = _packed_designs(settings.designs)
    copies = np.repeat(np.arange(len(designs)), designs["copies"])
    rewards = _reward_numbers(settings)
    challenges = [
        (packed_letters(letters), points, rewards[read_reward(each.reward)] if each.reward else 0)
        for (letters, points), each in zip(
            settings.priced_challenges, settings.challenges, strict=True
        )
    ]
    fields = dtype_of(Rules).names or ()
    values = {name: value for name, value in settings if name in fields and name != "challenges"}
    values.update(
        market_deck_size=settings.deck_size,
        max_workers=settings.worker_limit,
        cumulative_sizes=settings.size_spots == "cumulative",
        finish_round=settings.election_end == "finish_round",
        first_draw=settings.cards_after_set_up - settings.election_window + 1,
        last_draw=settings.cards_after_set_up + 1,
        design_count=len(designs),
        challenge_count=len(challenges),
        copy_count=len(copies),
    )
    rules = new(Rules, **values)
    as_numpy(rules.designs)[: len(designs)] = designs
    as_numpy(rules.copies)[: len(copies)] = copies
    as_numpy(rules.challenges)[: len(challenges)] = challenges
    texts = dict(enumerate(read_effect(card.effect) for card in settings.designs))
    rules.lists.events = write_texts(rules.texts, WORDS, texts | other_texts(settings))
    _pack_board(rules, settings)
    return rules


def _reward_numbers(settings: MagicCity) -> dict[Text, int]:
    rewards = dict.fromkeys(read_reward(each.reward) for each in settings.challenges if each.reward)
    return {text: number for number, text in enumerate(rewards, s.REWARD_TEXTS)}


def other_texts(settings: MagicCity) -> dict[int, Text]:
    """Those that are not on cards, by number."""
    board = settings.board
    spots = {s.SPOT_TEXTS + n: read_spot(board.spots[n].effect) or Text() for n in board.own}
    agendas = enumerate((read_agenda(each.effect) for each in settings.agendas), s.AGENDA_TEXTS)
    return spots | dict(agendas) | {n: text for text, n in _reward_numbers(settings).items()}


def _pack_board(rules: Rules, settings: MagicCity) -> None:
    lists, order = rules.lists, list(settings.board.spots)
    lists.plain, lists.agendas = not beyond_plain(settings), len(settings.agendas)
    lists.spots = sum(1 << spot for spot in order)
    lists.own_spots = sum(1 << spot for spot in settings.board.own)
    lists.reordered = order != sorted(order)
    as_numpy(lists.spot_order)[: len(order)] = order
    for number, text in other_texts(settings).items():
        lists.keys[number - s.SPOT_TEXTS] = crc32(in_english(text).encode())


@lru_cache(maxsize=32)
def _packed_designs(cards: tuple[Card, ...]) -> np.ndarray[Any, Any]:
    designs = np.zeros(len(cards), dtype_of(Design))
    for design, card in zip(designs, cards, strict=True):
        _pack_design(design, card)
    return designs


def _pack_design(design: Any, card: Card) -> None:
    text, in_reserve = read_effect(card.effect), Counter[int]()
    for each in text.standing:
        in_reserve[each.action.verb] += each.action.amount * (each.place == effects.RESERVED)
    wording = as_keyed(tidy(card.effect))
    design.key = crc32(f"{card.type} {card.points} {card.no_recall} {wording}".encode())
    design.type, design.points, design.copies = LETTERS.index(card.type), card.points, card.copies
    design.plain_use = card.type != "C" and not card.no_recall
    design.any_letter, design.immune = in_reserve[effects.ANY_LETTER], in_reserve[effects.IMMUNE]
    design.extra_hand = in_reserve[effects.LARGER_HAND]
    design.extra_reserve = in_reserve[effects.LARGER_RESERVE]
    design.plain, design.step_count = is_plain(card.effect), len(plain_steps(text))
    for place, step in enumerate(plain_steps(text)):
        design.steps[place] = step
