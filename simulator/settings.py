"""A game's rule parameters, and the lists that it keeps in spreadsheets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, ClassVar, Self, TypeVar, get_args
from zlib import crc32

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)
from pydantic.fields import FieldInfo

from simulator.errors import guess_or_choices
from simulator.jit.records import IN_USE, Array, Record, array, by_class, guarded, new

# A game's rule parameters: what an experiment can set and sweep.


FOR_KEY = "for a key"  # the context of a dump that weights are known by, and that nobody reads


class Settings(BaseModel):
    """Subclass it with one `parameter` for each rule value. It must tell `players`."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, allow_inf_nan=False)
    added_later: ClassVar[tuple[str, ...]] = ()
    """Parameters that earlier runs lack. At their defaults the game is as it was."""
    only_reported: ClassVar[tuple[str, ...]] = ()
    """Parameters that change no game, so that nobody need train for them."""
    derived: ClassVar[tuple[str, ...]] = ()
    """Properties that kernels get too, as whole numbers. Parameters may then be words."""

    def conflicts(self) -> Iterator[tuple[str, str]]:
        """Each parameter that does not go with the others, and why."""
        return iter(())

    def doubts(self) -> Iterator[str]:
        """What the designer should be warned of."""
        return iter(())

    def as_listed(self) -> Self:
        """With its lists as their sheets have them, where a rule such as `card_cost` sets cells."""
        return self

    def resolved(self, leave_out: set[str] | None = None) -> dict[str, Any]:
        """Every value in force, with the defaults that depend on other values worked out."""
        return self.model_dump(mode="json", exclude=leave_out)


def parameter(default: Any, about: str, low: float | None = None, high: float | None = None) -> Any:
    """A rule value with its default, its meaning in a few words, and its limits."""
    return Field(default, description=about, ge=low, le=high)


# A list that a game keeps in a spreadsheet: how it is declared, and how kernels get its rows.


NUMBERS = (int, float, bool)
USUAL_ROOM = 64
CARDS = "cards"  # in a card game, the sheet whose rows the cards are

_CHECKSUM = " checksum"  # after a column of rules text, it names a field that tells texts apart


class Row(Settings):
    """Subclass it with a field for each column: an int, float, bool, str or IntEnum."""

    model_config = ConfigDict(validate_default=True)  # A run stores defaults, and reads them back.

    needed_columns: ClassVar[tuple[str, ...]] = ()
    """If any are named, a sheet may lack the others."""

    name: str = Field(min_length=1, max_length=200)

    @field_validator("*", mode="before")
    @classmethod
    def _from_word(cls, value: Any, info: ValidationInfo) -> Any:
        return member_of(cls.model_fields[str(info.field_name)].annotation, value)

    @field_serializer("*")
    def _as_word(self, value: Any) -> Any:
        return word_for(value)

    @model_validator(mode="after")
    def _has_no_conflict(self) -> Self:
        for _, reason in self.conflicts():
            raise ValueError(reason)
        return self


R = TypeVar("R", bound=Row)
Rows = tuple[R, ...]


@dataclass(frozen=True)
class Sheet:
    file: str
    most: int
    row: type[Row] = Row


def sheet(file: str, most: int = USUAL_ROOM) -> Any:
    """A list of at most so many `Rows`, from a spreadsheet named relative to the game's file."""
    field: Any = Field((), strict=False, description=f"a spreadsheet; {file} unless it is set")
    field.metadata.append(Sheet(file, most))
    return field


Fault = tuple[int, str, str]  # a row's place, or -1 for all; a column; and the reason


@dataclass(frozen=True, eq=False)
class Language:
    """What a column of rules text is written in. Kernels get each cell as its text's number."""

    tidy: Callable[[str], str]
    """A text as it is stored. Raises ValueError with the word at fault and the cure."""
    meaning: Callable[[str], str]
    fields: Mapping[str, type[Record]]
    """What the rules' record gains, to hold the texts."""
    write: Callable[[Any, Sequence[str]], object]
    """(rules, texts): fills those fields."""
    for_sheet: "Callable[[Sequence[Row]], Language] | None" = None
    """Where a text can name other rows, or their types."""
    faults: Sequence[Fault] = ()
    """Those that `for_sheet` found."""
    partly_simulated: Sequence[int] = ()
    """The places of the rows in whose texts `for_sheet` found a part that is not simulated."""
    is_text: bool = True
    """False for a column of labels, such as types, which needs no reading back."""
    labels_in: Callable[[Sequence[Row], Row, str], Sequence[str]] | None = None
    """(rows, row, column): in such a column, the labels of one cell."""

    def among(self, rows: Sequence[Row]) -> "Language":
        return self.for_sheet(rows) if self.for_sheet else self

    def column(self, about: str) -> Any:
        field: Any = Field("", description=about)
        field.metadata += [self, AfterValidator(lambda text: text and self.tidy(text))]
        return field


def language_of(column: FieldInfo) -> Language | None:
    return next((each for each in column.metadata if isinstance(each, Language)), None)


def is_choice(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, IntEnum)


def word_for(value: Any) -> Any:
    """A choice is stored by its name, which outlasts a change to its number."""
    return value.name.lower() if isinstance(value, IntEnum) else value


def member_of(kind: Any, value: Any) -> Any:
    if not is_choice(kind) or isinstance(value, kind):
        return value
    members = {word_for(member): member for member in kind}
    if (word := str(value).lower().replace(" ", "_")) not in members:
        raise ValueError(f"there is no such choice as {value!r}{guess_or_choices(word, members)}")
    return members[word]


@by_class
def sheets_of(settings: Any) -> dict[str, Sheet]:
    return {
        name: replace(each, row=next(iter(get_args(field.annotation)), None))  # type: ignore[arg-type]
        for name, field in settings.model_fields.items()
        for each in field.metadata
        if isinstance(each, Sheet)
    }


@by_class
def _row_type(row: Any) -> type[Record]:
    kinds = {
        name: field.annotation if field.annotation in NUMBERS else int
        for name, field in row.model_fields.items()
        if field.annotation is not str or language_of(field)
    }
    texts = {name + _CHECKSUM: int for name in kinds if row.model_fields[name].annotation is str}
    return type(row.__name__, (Record,), {"__annotations__": kinds | texts})


@by_class
def record_for(settings: Any) -> type[Record]:
    """The settings as kernels read them: the numbers, and each list less its plain text."""
    fields: dict[str, Any] = {
        name: field.annotation
        for name, field in settings.model_fields.items()
        if field.annotation in NUMBERS
    }
    fields |= dict.fromkeys(settings.derived, int)
    lengths = {name: array(each.most) for name, each in sheets_of(settings).items()}
    for name, each in sheets_of(settings).items():
        fields |= {name: Array[_row_type(each.row)], name + IN_USE: int}  # type: ignore[misc]
    for _, _, language in _text_columns(settings):
        fields |= language.fields
    return type("Rules", (Record,), {"__annotations__": fields, **lengths})


def _text_columns(settings: type[Settings]) -> Iterator[tuple[str, str, Language]]:
    for name, each in sheets_of(settings).items():
        for column, field in each.row.model_fields.items():
            if language := language_of(field):
                yield name, column, language


def packed(record: type[Record], settings: Settings) -> Any:
    """The settings in the record that `record_for` gives."""
    kind = type(settings)
    numbers = {name: v for name, v in settings if kind.model_fields[name].annotation in NUMBERS}
    rules: Any = new(record, **numbers, **{name: getattr(settings, name) for name in kind.derived})
    for name in sheets_of(kind):
        rows = getattr(settings, name)
        rules[name + IN_USE] = len(rows)
        for place, row in enumerate(rows):
            for column, value in row:
                if not isinstance(value, str):
                    rules[name][column][place] = value
    texts, homes = dict[Language, list[str]](), dict[Language, Sequence[Row]]()
    for name, column, language in _text_columns(kind):
        homes[language] = getattr(settings, name)
        for place, row in enumerate(getattr(settings, name)):
            rules[name][column][place] = len(texts.setdefault(language, []))
            rules[name][column + _CHECKSUM][place] = crc32(getattr(row, column).encode())
            texts[language].append(getattr(row, column))
    for language, written in texts.items():
        language.among(homes[language]).write(rules, written)
    return guarded(rules) if sheets_of(kind) else rules  # so that plain Python sees true lengths


def cells_in(rules: Any, card_shifts: Sequence[int] = ()) -> dict[str, float]:
    """Each cell that kernels can read, by list, place and column. A text is a name of its own.

    The shifts are added to the places of the cards.
    """
    cells: dict[str, float] = {}
    for name in (name for name in rules.dtype.names if name + IN_USE in rules.dtype.names):
        columns = rules[name].dtype.names
        for place, row in enumerate(rules[name][: rules[name + IN_USE]].tolist()):
            if name == CARDS and place < len(card_shifts):
                place += int(card_shifts[place])
            for column, value in zip(columns, row, strict=True):
                if _CHECKSUM in column:
                    cells[f"{name}[{place}].{column} {value}"] = 1.0
                elif column + _CHECKSUM not in columns:
                    cells[f"{name}[{place}].{column}"] = float(value)
    return cells


def choices_in(settings: type[Settings]) -> list[tuple[str, int]]:
    """The numbers that the stored words stand for."""
    kinds: list[Any] = [
        field.annotation
        for each in sheets_of(settings).values()
        for field in each.row.model_fields.values()
    ]
    return [(word_for(member), int(member)) for kind in filter(is_choice, kinds) for member in kind]
