"""A game's lists as rule values, and the rules that override their cells."""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, PlainSerializer, PrivateAttr, ValidationError, create_model
from pydantic.fields import FieldInfo

from experiments.files.columns import (
    SHIPPED,
    Column,
    ListKind,
    SheetOptions,
    name_headers,
    number,
    one_line,
    one_of,
    plain,
    usual_headers,
    whole_number,
    yes_or_no,
)
from experiments.files.errors import BadInput, Mistakes
from experiments.files.sheets import read_list
from experiments.files.text import read_bytes
from reports.manifest import GAMES as GAMES
from reports.manifest import MANIFEST, Manifest
from simulator.errors import guess_or_choices
from simulator.game import Game
from simulator.jit.kernels import is_shipped
from simulator.jit.records import dtype_of
from simulator.settings import (
    Fault,
    Language,
    Row,
    Settings,
    Sheet,
    is_choice,
    language_of,
    member_of,
    parameter,
    record_for,
    sheets_of,
    word_for,
)


@dataclass(frozen=True)
class Listed:
    """A spreadsheet's rows, as a rule's value."""

    label: str
    rows: tuple[Settings, ...]
    stand_in: bool = False
    path: Path | None = field(default=None, compare=False, repr=False)
    """Of a user's own sheet."""
    is_kept: bool = field(default=False, compare=False, repr=False)
    """It is the copy in a run folder."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker cannot import a class of a user's file, so rows travel as a run stores them."""
        rows = [row.model_dump() if isinstance(row, Row) else row for row in self.rows]
        return Listed, (self.label, tuple(rows), self.stand_in, self.path, self.is_kept)


@cache
def shipped_list(kind: ListKind, label: str = SHIPPED) -> Listed:
    return Listed(label, read_list(kind.own_lists[label], kind, SheetOptions()), kind.stand_in)


def named_list(kind: ListKind, label: str, folder: Path, options: SheetOptions) -> Listed:
    """A sheet that is mostly a copy of a stand-in is a stand-in too."""
    if label in kind.own_lists:
        return shipped_list(kind, label)
    if (folder / label / MANIFEST).is_file():
        return _kept_list(kind, label, folder / label)
    rows = read_list(folder / label, kind, options)
    shared = (len(set(rows) & set(shipped_list(kind, name).rows)) for name in kind.own_lists)
    return Listed(label, rows, kind.stand_in and 2 * max(shared) > len(rows), folder / label)


def _kept_list(kind: ListKind, label: str, run: Path) -> Listed:
    """The copy that a run folder holds; of several, that of its first point."""
    try:
        manifest = Manifest.model_validate_json(read_bytes(run / MANIFEST))
        kept = manifest.lists[kind.name][manifest.rules[kind.name]]
        rows = tuple(kind.row(**row) for row in kept.rows)
    except (ValidationError, KeyError):
        raise BadInput(f"{run}: the run holds no {kind.name} that fit this game") from None
    return Listed(label, rows, kept.stand_in, is_kept=True)


@dataclass(frozen=True)
class Override:
    """A rule that holds other values for one column of a list, each under a key."""

    rule: str
    list_name: str
    column: str
    keys_of: Callable[[Any], Sequence[str]]
    """The keys that name a row. Where the rule has several of them, the first counts."""
    tidy_key: Callable[[str], str] = str
    """From a key as a user may write it to the form that `keys_of` gives."""

    def applied(self, settings: Settings, rows: Iterable[Settings]) -> list[Settings]:
        values = {self.tidy_key(key): v for key, v in getattr(settings, self.rule).items()}

        def edited(row: Settings) -> Settings:
            key = next(filter(values.__contains__, self.keys_of(row)), None)
            return row if key is None else row.model_copy(update={self.column: values[key]})

        return [*map(edited, rows)]

    def values_in_force(self, settings: Settings, key: str) -> list[Any]:
        """What the rows that this key names hold now."""
        rows = self.applied(settings, getattr(settings, self.list_name))
        named = (row for row in rows if self.tidy_key(key) in self.keys_of(row))
        return [word_for(getattr(row, self.column)) for row in named]


def edited_list(name: str, overrides: Iterable[Override], settings: Settings) -> Sequence[Settings]:
    """A list with all its overrides written in."""
    rows: Sequence[Settings] = getattr(settings, name)
    for override in overrides:
        if override.list_name == name:
            rows = override.applied(settings, rows)
    return rows


# From the sheets that a game declares to the lists and overrides that a plug-in has.


MAX_ROOM = 1000

_REMARK = "if it is only a remark, start it with #"
_READERS: dict[Any, Callable[[str], Any]] = {
    int: whole_number,
    float: number,
    bool: yes_or_no,
    str: one_line,
}


def thing_of(row: type[Row]) -> str:
    """`action_card`, for the class ActionCard."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", row.__name__).lower().strip("_")


def lists_of(settings: type[Settings]) -> dict[str, ListKind]:
    return {name: _kind(settings, name, each) for name, each in sheets_of(settings).items()}


def _kind(settings: type[Settings], name: str, sheet: Sheet) -> ListKind:
    folder = Path(sys.modules[settings.__module__].__file__ or "").parent
    return ListKind(
        name,
        sheet.row,
        [_column(sheet.row, column) for column in sheet.row.model_fields],
        folder / sheet.file,
        sheet.most,
        may_repeat=True,
        doubts=partial(_doubts, sheet.row),
        more_room=f"raise `most` in its sheet({sheet.file!r}, most={sheet.most})"
        if not is_shipped(sheet.row)
        else "",
        faults=_faults_in_texts,
    )


def _column(row: type[Row], name: str) -> Column:
    """Even one with a default must be in the sheet, or a renamed header would blank it."""
    field, thing = row.model_fields[name], thing_of(row).replace("_", " ")
    others = name_headers(thing) if name == "name" else usual_headers(name)
    taken = set(map(plain, row.model_fields))
    cure = f"name the {thing}" if name == "name" else f"write its {name}; {_REMARK}"
    return Column(
        name,
        _reader(name, field),
        [header for header in others if plain(header) not in taken],
        optional=name not in (row.needed_columns or [name]),
        if_blank=cure if field.is_required() else "",
        is_text=name in _text_columns(row),
        fallback="price" if name == "cost" and "price" not in taken else "",
    )


def _reader(name: str, field: FieldInfo) -> Callable[[str], Any]:
    kind: Any = field.annotation
    if language := language_of(field):
        return language.tidy
    if not is_choice(kind):
        return _READERS[kind]
    word = one_of(f"a choice of {name}", {word_for(member): member.name for member in kind})
    return lambda cell: kind[word(cell)]


def _doubts(row: type[Row], cells: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Where other rows have blanks too, a heading cannot be told from a row of defaults."""
    if len(cells) == 1 < len(row.model_fields):
        yield "name", f"only its name is filled in, yet it counts as a row; {_REMARK}"


def _text_columns(row: type[Settings]) -> dict[str, Language]:
    languages = {name: language_of(field) for name, field in row.model_fields.items()}
    return {name: each for name, each in languages.items() if each and each.is_text}


def _faults_in_texts(rows: Sequence[Row]) -> list[Fault]:
    languages = dict.fromkeys(_text_columns(type(rows[0])).values() if rows else ())
    return [fault for each in languages for fault in each.among(rows).faults]


def meanings_of(rows: Sequence[Any]) -> list[str]:
    """What each row's texts say. All but the first column's are labelled."""
    columns = _text_columns(type(rows[0])) if rows else {}
    languages = {name: each.among(rows) for name, each in columns.items()}

    def meanings(row: Row) -> Iterator[str]:
        for place, (name, language) in enumerate(languages.items()):
            if cell := getattr(row, name):
                yield (f"{name.capitalize()}: " if place else "") + language.meaning(cell)

    return [" ".join(meanings(row)) for row in rows]


def overrides_of(settings: type[Settings]) -> list[Override]:
    """Lists of one class share their rules: `card_cost` finds a card in whichever holds it."""
    return [
        Override(f"{thing_of(each.row)}_{column}", name, column, lambda row: [row.name])
        for name, each in sheets_of(settings).items()
        for column in each.row.model_fields
        if column != "name"
    ]


class _Overridden(Settings):
    """Its lists have their overrides written in, so a game's code never hears of those."""

    overrides_: ClassVar[Sequence[Override]] = ()
    _listed: dict[str, Any] = PrivateAttr({})

    def model_post_init(self, context: Any, /) -> None:
        for name in {each.list_name for each in self.overrides_ if getattr(self, each.rule)}:
            self._listed[name] = getattr(self, name)
            vars(self)[name] = tuple(edited_list(name, self.overrides_, self))
        super().model_post_init(context)

    def as_listed(self) -> Self:
        cleared: dict[str, Any] = {each.rule: {} for each in self.overrides_}
        return self.model_copy(update=self._listed | cleared)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        for rule in dict.fromkeys(each.rule for each in self.overrides_):
            lists = [each.list_name for each in self.overrides_ if each.rule == rule]
            for name in getattr(self, rule):
                rows = {row.name: row for each in lists for row in getattr(self, each)}
                if name in rows:
                    yield from ((f"{rule}.{name}", why) for _, why in rows[name].conflicts())
                else:
                    thing = thing_of(sheets_of(type(self))[lists[0]].row).replace("_", " ")
                    nearest = guess_or_choices(name, rows)
                    yield f"{rule}.{name}", f"there is no such {thing}{nearest}"
        for name in sheets_of(type(self)):
            listed = getattr(self, name)
            for place, column, why in _faults_in_texts(listed):
                if place >= 0:
                    rule, key = f"{thing_of(type(listed[0]))}_{column}", listed[place].name
                    is_set = key in getattr(self, rule, ())
                    yield (f"{rule}.{key}", why) if is_set else (name, f"{key}: {why}")
        yield from super().conflicts()


def with_overrides(game: Game) -> Game:
    """With a rule such as `card_cost` for each column of its lists."""
    own, overrides = game.settings, overrides_of(game.settings)
    if not overrides:
        return game
    rules: dict[str, Any] = {each.rule: _rule(own, each) for each in overrides}
    bases = (_Overridden, own)
    settings: Any = create_model(own.__name__, __base__=bases, __module__=own.__module__, **rules)
    settings.overrides_ = overrides
    # The rows tell all that changed, so a cell is the same to `learned` whether edited or set.
    settings.only_reported = (*own.only_reported, *rules)
    return replace(game, settings=settings)


def _rule(settings: type[Settings], override: Override) -> tuple[Any, Any]:
    field = sheets_of(settings)[override.list_name].row.model_fields[override.column]
    words = BeforeValidator(partial(member_of, field.annotation)), PlainSerializer(word_for)
    cell: Any = Annotated[field.annotation, *field.metadata, *words]
    about = f"sets a cell of {override.list_name}, as in {override.rule}.NAME"
    return dict[str, cell], parameter({}, about)


def faults_in_sheets(settings: type[Settings]) -> Iterator[tuple[object, str]]:
    """Each class or field name at fault in the declarations, and why."""
    if faults := [f for item in sheets_of(settings).items() for f in _faults_in_sheet(*item)]:
        yield from faults
        return
    for each in overrides_of(settings):
        if each.rule in settings.model_fields:
            reason = f"{each.rule!r} sets a cell of the {each.list_name}"
            yield each.rule, f"{reason}; call the parameter something else"
    try:
        if sheets_of(settings):
            dtype_of(record_for(settings))
    except TypeError as error:
        yield str(error).partition(":")[0].partition(".")[2], str(error)


def _faults_in_sheet(name: str, sheet: Any) -> Iterator[tuple[object, str]]:
    if not isinstance(sheet.file, str) or not sheet.file:
        yield name, f'name the spreadsheet in quotes, as in sheet("{name}.csv")'
    if type(sheet.most) is not int or not 1 <= sheet.most <= MAX_ROOM:
        yield name, f"`most` must be a whole number from 1 to {MAX_ROOM:,}"
    if not (isinstance(sheet.row, type) and issubclass(sheet.row, Row)):
        yield name, f"write `{name}: Rows[Card] = sheet(...)`, below a `class Card(Row)`"
        return
    for column, cell in sheet.row.model_fields.items():
        if cell.annotation not in _READERS and not is_choice(cell.annotation):
            cure = "make it an int, a float, a bool or a str, or an IntEnum for a choice of words"
            yield column, f"the column {column!r} is of no kind that a cell can hold; {cure}"


def refuse_choices_as_text(settings: type[Settings], file: str, source: str) -> None:
    """`card.kind == "action"` would compile, and never be true."""
    members: dict[tuple[str, str], str] = {}
    for each in sheets_of(settings).values():
        for column, cell in each.row.model_fields.items():
            kind: Any = cell.annotation
            for member in kind if is_choice(kind) else ():
                members[column, plain(member.name)] = f"{kind.__name__}.{member.name}"
    mistakes = Mistakes()
    for test in ast.walk(ast.parse(source if members else "")):
        if isinstance(test, ast.Compare):
            columns = [getattr(side, "attr", "") for side in (test.left, *test.comparators)]
            texts = [node.value for node in ast.walk(test) if isinstance(node, ast.Constant)]
            mistakes += [
                f"{file}, line {test.lineno}: `{column}` is never the text {text!r}; write {member}"
                for column in columns
                for text in texts
                if (member := members.get((column, plain(str(text)))))
            ]
    mistakes.raise_any()
