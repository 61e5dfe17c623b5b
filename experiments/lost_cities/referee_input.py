"""The lists of cards and moves in a written-down game or position."""

from collections.abc import Mapping
from typing import Any

from experiments.files.errors import BadInput, shown
from simulator.lost_cities.notation import card_name, read_card, whole_deck
from simulator.lost_cities.state import LostCities

Card = tuple[int, int]
_LONGEST_TEXT = 60


def texts_in(written: Mapping[str, Any], key: str, example: str) -> list[str]:
    wanted = f'write it as in "{key}": {example}'
    if key not in written:
        raise BadInput(f'"{key}" is missing; {wanted}')
    texts = written[key]
    if not isinstance(texts, list):
        raise BadInput(f'"{key}" must be a list, not {as_json(texts)}; {wanted}')
    for place, text in enumerate(texts, 1):
        if not isinstance(text, str) or len(text) > _LONGEST_TEXT:
            item = "turn" if key == "moves" else "item"
            raise BadInput(f'"{key}", {item} {place}: cannot read {as_json(text)}; {wanted}')
    return texts


def cards_in(written: Mapping[str, Any], key: str, settings: LostCities) -> list[Card]:
    try:
        cards = [read_card(text) for text in texts_in(written, key, '["Y2", "BH"]')]
    except ValueError as error:
        raise BadInput(f'"{key}": {error}') from None
    in_play = set(whole_deck(settings))
    for card in cards:
        if card_name(*card) not in in_play:
            raise BadInput(f'"{key}": these rules have no card {card_name(*card)}')
    return cards


def as_json(value: object) -> str:
    return "null" if value is None else shown(value)
