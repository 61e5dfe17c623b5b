"""Cards, challenges, spots and agendas, as a row of a designer's sheet gives them."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, SerializationInfo, model_validator

from simulator.cards.reading import clarified, tidy
from simulator.cards.syntax import Text
from simulator.magic_city.letters import LETTERS
from simulator.magic_city.words import as_keyed, read_agenda, read_effect, read_reward
from simulator.settings import FOR_KEY, Settings

MAX_LETTERS = 8
MAX_CARD_POINTS = 20
MAX_CHALLENGE_POINTS = 1000
MAX_COPIES = 240
CHALLENGE_CLASSES = ("pair", "mixed3", "pure3", "mixed4", "pure4")
# Rows that `balance init` once wrote. Whoever kept one meant what it then did.
_ONCE_SHIPPED = (
    ("Bread Riot", "discard 1; score 1"),
    ("Bread Riot", "discard 1"),
    ("Hex", "take 1; discard 1"),
    ("Plague Scare", "discard 2"),
    ("Apprentice", "when you buy this, place a worker. draw a card per worker. +1 play"),
)


def _readable(read: Callable[[str], object]) -> AfterValidator:
    def checked(text: str) -> str:
        read(text)
        return text

    return AfterValidator(checked)


def read_spot(text: str) -> Text | None:
    """None for the one spot that does nothing in phase 3."""
    return None if tidy(text) == "turn order" else read_reward(text)


def sorted_letters(text: str) -> str:
    if not 1 <= len(text) <= MAX_LETTERS or set(text) - set(LETTERS):
        raise ValueError(f"{text!r} must be 1 to {MAX_LETTERS} of the letters A, B, C and D")
    return "".join(sorted(text))


def _stored(text: str, info: SerializationInfo) -> str:
    return as_keyed(text) if info.context == FOR_KEY else text


EffectText = Annotated[str, _readable(read_effect), PlainSerializer(_stored)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
CardPoints = Annotated[int, Field(ge=0, le=MAX_CARD_POINTS)]
Copies = Annotated[int, Field(ge=0, le=MAX_COPIES)]
ChallengePoints = Annotated[int, Field(ge=0, le=MAX_CHALLENGE_POINTS)]


class Card(Settings):
    name: Name
    type: Literal["A", "B", "C", "D"]
    copies: Copies = 2
    points: CardPoints = 0
    effect: EffectText = ""
    no_recall: bool = False  # an Event that lacks the plain use

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.points and self.type != "A":
            yield (
                "points",
                f"only Politics cards have points; write 'score {self.points}' as its effect",
            )
        if self.no_recall and self.type != "B":
            yield "no_recall", "only Events recall a worker; leave it blank"

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, row: Any) -> Any:
        if isinstance(row, dict) and (row.get("name"), row.get("effect")) in _ONCE_SHIPPED:
            return row | {"effect": clarified(read_effect, row["effect"])}
        return row

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        for _, reason in self.conflicts():
            raise ValueError(reason)
        return self


class Challenge(Settings):
    letters: Annotated[str, AfterValidator(sorted_letters)]
    points: ChallengePoints
    # A blank one is left out, so that lists from before rewards are stored as they were.
    reward: Annotated[str, _readable(read_reward)] = Field(
        default="", exclude_if=lambda text: not text
    )


class Spot(Settings):
    spot: Name
    effect: Annotated[str, _readable(read_spot)]


class Agenda(Settings):
    agenda: Name
    effect: Annotated[str, _readable(read_agenda)]


def challenge_class(letters: str) -> str:
    if len(letters) == 2:
        return "pair"
    return f"{'pure' if len(set(letters)) == 1 else 'mixed'}{len(letters)}"
