"""Magic City's spreadsheets, and the rules that override their cells."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from experiments.files.columns import (
    Column,
    ListKind,
    name_headers,
    one_line,
    one_of,
    usual_headers,
    whole_number,
    yes_or_no,
)
from experiments.files.lists import Override
from simulator.cards.reading import tidy
from simulator.cards.vocabulary import Unclear
from simulator.magic_city.effects import in_english, read_agenda, read_effect, read_reward
from simulator.magic_city.settings import (
    Agenda,
    Card,
    Challenge,
    Spot,
    challenge_class,
    read_spot,
    sorted_letters,
)
from simulator.magic_city.state import (
    LETTERS,
    MAX_AGENDAS,
    MAX_CHALLENGES,
    MAX_DESIGNS,
    SPOTS,
    TYPE_NAMES,
)

_HERE = Path(__file__).parent
_COPIES, _POINTS = usual_headers("copies"), usual_headers("points")
_HOW_MANY = "write how many there are, or 0 to leave it out"
_NOT_A_CARD = "if the row is only a remark, start it with #"

_card_type = one_of("a card type", dict(zip((*TYPE_NAMES, *LETTERS), LETTERS * 2, strict=True)))


def _letters(cell: str) -> str:
    """`ABB`, `a, b, b` or `Politics + Event + Event`."""
    names = tuple(name[:3].upper() for name in TYPE_NAMES)
    words = re.split(r"[\s,;+&-]+", cell[:200].upper())
    return sorted_letters("".join(_card_type(w) if w.startswith(names) else w for w in words))


def _card_doubts(card: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if card.get("type") == "A" and "points" not in card:
        yield "points", "it is blank, so this Politics card scores 0; write 0 if that is meant"


def _text(read: Callable[[str], object]) -> Callable[[str], str]:
    def tidied(cell: str) -> str:
        with suppress(Unclear):  # The row refuses it, unless it is one that was once shipped.
            read(cell)
        return tidy(cell)

    return tidied


def _spot_meaning(spot: Spot) -> str:
    text = read_spot(spot.effect)
    return in_english(text) if text else "Whoever has most workers here goes first next round."


CARDS = ListKind(
    "cards",
    Card,
    [
        Column("name", one_line, name_headers("card"), if_blank="name the card"),
        Column(
            "type", _card_type, usual_headers("type"), if_blank=f"write its type; {_NOT_A_CARD}"
        ),
        Column(
            "copies",
            whole_number,
            _COPIES,
            optional=True,
            if_absent=f"each card has {Card.model_fields['copies'].default} copies",
            if_blank=_HOW_MANY,
        ),
        Column("points", whole_number, _POINTS),
        Column("effect", _text(read_effect), usual_headers("effect")),
        Column("no_recall", yes_or_no, optional=True),
    ],
    _HERE / "cards.csv",
    MAX_DESIGNS,
    stand_in=True,
    meaning=lambda card: in_english(read_effect(card.effect)),
    doubts=_card_doubts,
    others={name: _HERE / f"{name}.csv" for name in ("engines", "plain", "rich")},
)

CHALLENGES = ListKind(
    "challenges",
    Challenge,
    [
        Column("letters", _letters, ("combo", "combination"), if_blank="write them, as in ABC"),
        Column("points", whole_number, _POINTS, if_blank="write what it scores"),
        Column("copies", whole_number, _COPIES, optional=True, if_blank=_HOW_MANY),
        Column("reward", _text(read_reward), ("rewards",), optional=True),
    ],
    _HERE / "challenges.csv",
    MAX_CHALLENGES,
    meaning=lambda challenge: challenge.reward and in_english(read_reward(challenge.reward)),
    repeated_by="copies",
)

WORKER_SPOTS = ListKind(
    "spots",
    Spot,
    [
        Column("spot", one_line, ("worker spot", "spot name"), if_blank="name the spot"),
        Column("effect", _text(read_spot), ("effects",), if_blank="write what it does"),
    ],
    _HERE / "spots.csv",
    SPOTS,
    meaning=_spot_meaning,
)

AGENDAS = ListKind(
    "agendas",
    Agenda,
    [
        Column("agenda", one_line, ("secret agenda", "agenda name"), if_blank="name the agenda"),
        Column("effect", _text(read_agenda), ("effects",), if_blank="write what it scores"),
    ],
    _HERE / "agendas.csv",
    MAX_AGENDAS,
    may_be_empty=True,
    others={"example": _HERE / "example-agendas.csv"},
    meaning=lambda agenda: in_english(read_agenda(agenda.effect)),
)

LISTS = {kind.name: kind for kind in (CARDS, CHALLENGES, WORKER_SPOTS, AGENDAS)}


def _tidy_key(key: str) -> str:
    """Letters may come in any order; a class's name stays as it is."""
    return "".join(sorted(key)) if key.isupper() else key


OVERRIDES = (
    *(
        Override(f"card_{column}", "cards", column, lambda card: [card.name])
        for column in ("points", "copies", "effect")
    ),
    Override(
        "challenge_points",
        "challenges",
        "points",
        lambda challenge: [challenge.letters, challenge_class(challenge.letters)],
        _tidy_key,
    ),
)
