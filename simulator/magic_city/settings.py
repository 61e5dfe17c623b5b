"""Magic City's rule parameters, and the rows of its sheets."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, SerializationInfo, model_validator

from simulator.cards.piles import MAX_CARDS
from simulator.cards.reading import clarified, tidy
from simulator.cards.vocabulary import Text
from simulator.errors import guess_or_choices
from simulator.hooks import MAX_LEGAL_MOVES
from simulator.magic_city import state as s
from simulator.magic_city.effects import as_keyed, read_agenda, read_effect, read_reward
from simulator.magic_city.state import LETTERS, TYPE_NAMES
from simulator.settings import FOR_KEY, Settings, parameter

# Cards, challenges, spots and agendas, as a row of a designer's sheet gives them.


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


# From a list of worker spots to the numbers that the rules know them by.


_USUAL_TEXTS = (
    "turn order", "grow hand 1", "grow reserve 1", "hire 1", "play 1", "gain 1", "swap 1",
    "score 1", "buy from row 1", "buy from row 2", "buy from row 3", "buy a generic",
)  # fmt: skip
USUAL_SPOTS = tuple(
    Spot(spot=name, effect=text) for name, text in zip(s.SPOT_NAMES, _USUAL_TEXTS, strict=True)
)
# The other usual spots have rules of their own, so no other spot can take their numbers.
_SPARE = (*range(len(USUAL_SPOTS), s.SPOTS), *range(s.SCORE, s.HIRE - 1, -1))


@dataclass(frozen=True)
class Board:
    spots: dict[int, Spot]
    """By number, in the order in which they act. Any that found no number are missing."""
    own: frozenset[int]
    """Those that are not usual ones."""

    def is_usual(self, number: int) -> bool:
        return number in self.spots and number not in self.own


@lru_cache(maxsize=32)
def board_of(spots: tuple[Spot, ...]) -> Board:
    """The first spot that says what a usual one says is that spot, whatever its name."""
    usual = {read_spot(spot.effect): number for number, spot in enumerate(USUAL_SPOTS)}
    found = [usual.pop(read_spot(spot.effect), None) for spot in spots]
    spare = (number for number in _SPARE if number not in found)
    numbers = [next(spare, None) if number is None else number for number in found]
    by_number = {n: spot for n, spot in zip(numbers, spots, strict=True) if n is not None}
    return Board(by_number, frozenset(by_number) - set(found))


# Magic City's rule parameters.


Cost = Annotated[int, Field(ge=0, le=20)]

GENERIC_CARDS = tuple(
    Card(name=f"Generic {name}", type=letter, copies=0, points=int(letter == "A"))  # type: ignore[arg-type]
    for letter, name in zip(LETTERS, TYPE_NAMES, strict=True)
)


class MagicCity(Settings):
    added_later = ("spots", "agendas", "score_track")
    only_reported = ("score_track",)

    players: int = parameter(2, "players", 2, s.MAX_SEATS)
    cards: tuple[Card, ...] = Field(strict=False, description="the card list, a spreadsheet")
    challenges: tuple[Challenge, ...] = Field(strict=False, description="the challenge list")
    spots: tuple[Spot, ...] = Field(USUAL_SPOTS, strict=False, description="the worker spots")
    agendas: tuple[Agenda, ...] = Field((), strict=False, description="secret agendas, if any")
    card_points: dict[str, CardPoints] = parameter({}, "other points for cards, by name")
    card_copies: dict[str, Copies] = parameter({}, "other copies for cards, by name")
    card_effect: dict[str, EffectText] = parameter({}, "other effects for cards, by name")
    challenge_points: dict[str, ChallengePoints] = parameter(
        {}, f"other points for challenges, by letters or by class: {', '.join(CHALLENGE_CLASSES)}"
    )
    market_deck_size: int | None = parameter(
        None, "market cards in play (60, 80, 100 by player count)", 1, s.MAX_MARKET_DECK
    )
    draft_size: int = parameter(10, "cards that each player drafts", 1, 40)
    market_costs: tuple[Cost, Cost, Cost] = Field(
        (1, 2, 3), strict=False, description="the price of each market row, from 0 to 20"
    )
    market_row_size: int = parameter(4, "slots in each of the three rows", 1, s.MAX_ROW_SIZE)
    generic_copies: int = parameter(5, "generic cards of each type", 0, s.MAX_GENERIC_COPIES)
    generic_cost: int = parameter(4, "the price of a generic card", 0, 20)
    election_window: int = parameter(10, "bottom cards that the Election is shuffled into", 0)
    open_challenges: int = parameter(6, "challenges turned up", 0, s.MAX_OPEN_CHALLENGES)
    hand_size: int = parameter(5, "hand size at the start", 1, 30)
    reserve_size: int = parameter(3, "reserve size at the start", 0, 30)
    starting_workers: int = parameter(1, "workers at the start", 0, 20)
    max_workers: int | None = parameter(None, "most workers owned (4; 5 with two players)", 0, 20)
    max_hand_size: int = parameter(8, "where the hand size spot stops adding", 1, 30)
    max_reserve_size: int = parameter(6, "where the reserve size spot stops adding", 0, 30)
    plays_per_round: int = parameter(2, "cards that a player may play in phase 2", 1, 20)
    spot_points: int = parameter(1, "points from the score spot", 0, 100)
    single_places: int = parameter(2, "one-worker places on a spot, beside its double", 0, 4)
    size_spots: Literal["cumulative", "while_present"] = parameter(
        "cumulative", "whether a size spot adds 1 for good every round, or 1 while held"
    )
    discard_hand: bool = parameter(False, "whether unplayed cards are discarded in phase 4")
    election_end: Literal["immediate", "finish_round"] = parameter(
        "immediate", "whether the Election ends the game at once, or after phase 3"
    )
    max_rounds: int = parameter(200, "rounds after which a game is scored as stalled", 1, 400)
    score_track: int = parameter(69, "the last space of the score track", 1, 100_000)

    @property
    def deck_size(self) -> int:
        return self.market_deck_size or 20 * (self.players + 1)

    @property
    def worker_limit(self) -> int:
        return (5 if self.players == 2 else 4) if self.max_workers is None else self.max_workers

    @property
    def cards_after_set_up(self) -> int:
        return self.deck_size - self.players * self.draft_size - 3 * self.market_row_size

    @property
    def board(self) -> Board:
        return board_of(self.spots)

    @property
    def spot_names(self) -> list[str]:
        """By number; blank for one that the board does not use."""
        spots = self.board.spots
        return [spots[n].spot if n in spots else "" for n in range(max(spots, default=0) + 1)]

    @property
    def designs(self) -> tuple[Card, ...]:
        """The generics and then the list's cards, with the experiment's changes made."""
        if not (self.card_points or self.card_copies or self.card_effect):
            return GENERIC_CARDS + self.cards
        return GENERIC_CARDS + tuple(map(self._changed, self.cards))

    def _changed(self, card: Card) -> Card:
        changes = {name: by[card.name] for name, by in self._changes().items() if card.name in by}
        return card.model_copy(update=changes) if changes else card

    def _changes(self) -> dict[str, dict[str, Any]]:
        return {"points": self.card_points, "copies": self.card_copies, "effect": self.card_effect}

    @property
    def priced_challenges(self) -> list[tuple[str, int]]:
        """Letters and points. A value set by letters wins over one set by class."""
        by_letters = {"".join(sorted(key)): value for key, value in self.challenge_points.items()}
        by_class = self.challenge_points
        return [
            (
                c.letters,
                by_letters.get(c.letters, by_class.get(challenge_class(c.letters), c.points)),
            )
            for c in self.challenges
        ]

    def resolved(self, leave_out: set[str] | None = None) -> dict[str, Any]:
        worked_out = {"market_deck_size": self.deck_size, "max_workers": self.worker_limit}
        return super().resolved(leave_out) | worked_out

    def conflicts(self) -> Iterator[tuple[str, str]]:
        yield from self._list_conflicts()
        yield from self._board_conflicts()
        yield from self._override_conflicts()
        if self.cards_after_set_up < self.election_window:
            yield (
                "market_deck_size",
                f"{self.deck_size} cards - {self.players} players x {self.draft_size} drafted - "
                f"{3 * self.market_row_size} in the market = {self.cards_after_set_up}, fewer than "
                f"the election_window of {self.election_window}; it needs at least "
                f"{self.deck_size - self.cards_after_set_up + self.election_window}",
            )
        if self.starting_workers > self.worker_limit:
            yield (
                "starting_workers",
                f"it is above max_workers, {self.worker_limit}; raise that too",
            )

    def _list_conflicts(self) -> Iterator[tuple[str, str]]:
        copies = sum(card.copies for card in self.designs)
        if len(self.cards) > s.MAX_DESIGNS:
            yield "cards", f"a list has at most {s.MAX_DESIGNS} designs, not {len(self.cards)}"
        if copies > s.MAX_LISTED_COPIES:
            yield "cards", f"a list has at most {s.MAX_LISTED_COPIES} copies in all, not {copies}"
        if copies < self.deck_size:
            yield (
                "market_deck_size",
                f"it is {self.deck_size}, but the card list has only {copies} copies; "
                "lower it or add cards",
            )
        for name, count in Counter(card.name for card in self.designs).items():
            if count > 1:
                yield "cards", f"{count} cards are called {name!r}; give each its own name"
        if len(self.challenges) > s.MAX_CHALLENGES:
            yield "challenges", f"a list has at most {s.MAX_CHALLENGES}, not {len(self.challenges)}"

    def _board_conflicts(self) -> Iterator[tuple[str, str]]:
        if len(self.board.spots) < len(self.spots):
            yield (
                "spots",
                f"a board has room for the {len(USUAL_SPOTS)} usual spots and "
                f"{s.SPOTS - len(USUAL_SPOTS)} more; to fit another, leave out hire, extra card, "
                "free card, swap challenge or score",
            )
        if self.spot_points != 1 and not self.board.is_usual(s.SCORE):
            yield "spot_points", "it is for a spot that says 'score 1'; edit the list of spots"
        hirelings = min(self.deck_size, sum(card.type == "D" for card in self.cards))
        if (hirelings + 2) * len(self.spots) + 2 * MAX_CARDS > MAX_LEGAL_MOVES:
            yield "spots", f"{hirelings} designs of Hireling leave room for fewer; remove a spot"
        if self.agendas and not self.players <= len(self.agendas) <= s.MAX_AGENDAS:
            yield (
                "agendas",
                f"a list needs one for each player, and has at most {s.MAX_AGENDAS}; "
                f"this has {len(self.agendas)}",
            )
        rewards = {read_reward(each.reward) for each in self.challenges if each.reward}
        if len(rewards) > s.MAX_REWARDS:
            yield "challenges", f"a list has at most {s.MAX_REWARDS} different rewards"

    def _override_conflicts(self) -> Iterator[tuple[str, str]]:
        cards = {card.name: card for card in self.cards}
        for what, by_name in self._changes().items():
            for name in by_name:
                if name not in cards:
                    yield (
                        f"card_{what}.{name}",
                        f"there is no such card{guess_or_choices(name, cards)}",
                    )
                elif what == "points":
                    for _, reason in self._changed(cards[name]).conflicts():
                        yield f"card_points.{name}", reason
        letters = [challenge.letters for challenge in self.challenges]
        valid = [*dict.fromkeys([*CHALLENGE_CLASSES, *map(challenge_class, letters)]), *letters]
        for key in self.challenge_points:
            if key not in valid and "".join(sorted(key)) not in valid:
                reason = f"there is no such challenge or class{guess_or_choices(key, valid)}"
                yield f"challenge_points.{key}", reason
