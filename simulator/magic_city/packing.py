"""From the settings to the record that the compiled rules read."""

from collections import Counter
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from simulator.cards.reading import tidy
from simulator.cards.steps import write_texts
from simulator.cards.syntax import Text
from simulator.jit.records import as_numpy, dtype_of, new
from simulator.magic_city import effects
from simulator.magic_city import state as s
from simulator.magic_city.components import Card, read_spot
from simulator.magic_city.letters import LETTERS, packed_letters
from simulator.magic_city.plain import beyond_plain, is_plain, plain_steps
from simulator.magic_city.settings import MagicCity
from simulator.magic_city.state import Design, Rules
from simulator.magic_city.words import (
    WORDS,
    as_keyed,
    in_english,
    read_agenda,
    read_effect,
    read_reward,
)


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
