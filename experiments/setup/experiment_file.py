"""Experiment files and command-line changes to them, read as far as their shape."""

import math
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import tomlkit
from pydantic import Field, ValidationError
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AbstractTable

from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput, Mistakes, explain
from experiments.files.sheets import kinds_in
from experiments.files.text import read_text
from experiments.plugin.plugin import list_games
from experiments.plugin.roster import Roster
from reports.shell import pasteable
from simulator.settings import Settings

EXPERIMENT_FORMAT = 1
MAX_GAMES = 2_000_000_000
MAX_POINTS = 10_000
MAX_EXPERIMENT_LENGTH = 500_000
MAX_KEYS = 5_000
MAX_DEPTH = 10
DEFAULT_GAMES = 100_000

_TOML_HINTS = {
    "[\u201c\u201d\u2018\u2019]": "use straight quotes",
    r'"[^"]*\\': "write a path with /, not with \\",
    r"=\s*[^\W\d]": "put text in quotes",
    r"^[^=\"'#]*\w \w[^=]*=": 'put a name with spaces in quotes, as in card_points."Snap Vote"',
    r"=\s*\d+,\d": "write 100_000 for a large number, 0.5 for a half and [1, 2] for a list",
}

GameCount = Annotated[int, Field(ge=1, le=MAX_GAMES)]


class ExperimentFile(Settings):
    """The keys of an experiment; `docs/experiments.md` explains them."""

    format: int = Field(EXPERIMENT_FORMAT, ge=1)
    title: str = ""
    game: str = ""
    games: GameCount = DEFAULT_GAMES
    seed: int = Field(1, ge=0, le=2**63 - 1)
    strategies: list[str] | None = Field(None, min_length=1)
    mirrored: bool = False
    effort: float = Field(1.0, gt=0, le=1000)
    warm_start: bool = True
    start_run: str | None = Field(None, alias="from", min_length=1)
    sample: int | None = Field(None, ge=1, le=MAX_POINTS)
    questions: list[str] | None = None
    question_games: dict[str, GameCount] = Field({})
    second_opinions: bool = True
    price_column: str | None = None
    wishes: dict[str, Any] = Field({})
    rules: dict[str, Any] = Field({})
    vary: dict[str, Any] = Field({})
    weights: dict[str, dict[str, Any]] = Field({})
    sheets: dict[str, SheetOptions] = Field({})
    targets: dict[str, Any] = Field({})
    precision: dict[str, Any] = Field({})
    tune: dict[str, Any] = Field({})


@dataclass(frozen=True)
class Changes:
    """What the command line, or a caller, changes in an experiment. Paths are from the cwd."""

    games: int | None = None
    seed: int | None = None
    strategies: Sequence[str] | None = None
    set: Mapping[str, Any] = field(default_factory=dict)
    vary: Mapping[str, Any] = field(default_factory=dict)
    questions: Sequence[str] | None = None
    sample: int | None = None
    precision: Mapping[str, Any] = field(default_factory=dict)
    effort: float | None = None
    second_opinions: bool | None = None
    start_run: str | None = None


@dataclass(frozen=True)
class ExperimentSource:
    """An experiment as it was written down, and where."""

    name: str
    content: Mapping[str, Any]
    path: Path | None = None
    text: str = ""
    roster: Roster | None = None
    """A run's own, in place of the files that it names."""

    @classmethod
    def read(cls, path: Path) -> "ExperimentSource":
        if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"):
            raise BadInput(f"{path}: this is a spreadsheet, not an experiment; {_loading(path)}")
        text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
        text = re.sub(r'("[^"\n]*"|\'[^\'\n]*\')|\u00a0', lambda found: found[1] or " ", text)
        if len(text) > MAX_EXPERIMENT_LENGTH:
            raise BadInput(f"{path}: it is over the limit of {MAX_EXPERIMENT_LENGTH:,} characters")
        try:
            return cls(path.stem, tomllib.loads(text), path, text)
        except (ValueError, RecursionError) as error:
            hint = _hint(text, str(error))
            raise BadInput(f"{path}: this is not valid TOML: {error}{hint}") from None

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def place(self, *keys: str) -> str:
        """The file, line and name of a key, as in `place("rules", "hand_size")`."""
        name = ".".join(keys)
        known = (above for above in _prefixes(name) if above in self._lines)
        line = next((f", line {self._lines[above]}" for above in known), "")
        return f"{self.path}{line}: {name}" if self.path else name

    @cached_property
    def _lines(self) -> dict[str, int]:
        """Each key's line. tomlkit keeps none, so each key is marked and the file written back."""
        names: list[str] = []

        def mark(table: Container, above: str) -> None:
            for key, item in table.body:
                if key is not None:
                    item.trivia.indent += f"\0{len(names)}\0"
                    names.append(above + key.key)
                    if isinstance(item, AbstractTable):
                        mark(item.value, f"{above}{key.key}.")

        lines: dict[str, int] = {}
        with suppress(TOMLKitError):  # It nests less deep than the standard reader.
            mark(document := tomlkit.parse(self.text), "")
            for number, line in enumerate(document.as_string().split("\n"), 1):
                for place in re.findall(r"\0(\d+)\0", line):
                    for name in _prefixes(names[int(place)]):
                        lines.setdefault(name, number)
        return lines

    def shape(self, mistakes: Mistakes) -> ExperimentFile:
        """Its sound keys; the others are added to the mistakes."""
        if sum(1 for _ in _keys(self.content)) > MAX_KEYS:
            raise BadInput(f"{self.path or self.name}: it is over the limit of {MAX_KEYS:,} keys")
        content = usable(self.content, self.place, mistakes)
        try:
            file = ExperimentFile(**content)
        except ValidationError as invalid:
            for error in invalid.errors():
                valid = SheetOptions if len(error["loc"]) > 1 else ExperimentFile
                keys = [each.alias or name for name, each in valid.model_fields.items()]
                reason = explain(dict(error), keys)
                if error["type"] == "extra_forbidden" and valid is ExperimentFile:
                    reason += " (a rule of the game goes below a line [rules])"
                if error["loc"] == ("order",):
                    reason = "it goes below the line [tune]"
                mistakes.append(f"{self.place(*map(str, error['loc']))}: {reason}")
            wrong = {error["loc"][0] for error in invalid.errors()}
            file = ExperimentFile(**{k: v for k, v in content.items() if k not in wrong})
        if file.format > EXPERIMENT_FORMAT:
            raise BadInput(f"{self.place('format')}: it is for a newer balance; upgrade to use it")
        return file


def _prefixes(name: str) -> Iterator[str]:
    """`a.b.c`, `a.b` and `a`."""
    while name:
        yield name
        name = name.rpartition(".")[0]


def _loading(sheet: Path) -> str:
    games, game, name = list_games(), "GAME", "LIST"
    with suppress(BadInput):
        kind = kinds_in(sheet, list(games))[0]
        game, name = games[kind], kind.name
    return f"load it with: {pasteable('balance', 'sweep', game, '--set', f'{name}={sheet}')}"


def _hint(text: str, error: str) -> str:
    """The likely cure for the line that TOML's reader names."""
    found = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1 if found else -1][:200]
    return next((f"; {cure}" for sign, cure in _TOML_HINTS.items() if re.search(sign, line)), "")


def _keys(table: Mapping[str, Any], depth: int = 0) -> Iterator[str]:
    for key, value in table.items():
        yield key
        if isinstance(value, Mapping) and depth < MAX_DEPTH:
            yield from _keys(value, depth + 1)


def usable(
    table: Mapping[str, Any], place: Callable[..., str], mistakes: Mistakes, *above: str
) -> dict[str, Any]:
    """A table less the values that no key can take, which are added to the mistakes."""
    kept = {}
    for key, value in table.items():
        if isinstance(value, Mapping) and len(above) < MAX_DEPTH:
            inner = usable(value, place, mistakes, *above, key)
            if inner or not value:
                kept[key] = inner
        elif reason := _why_unusable(value, len(above)):
            mistakes.append(f"{place(*above, key)}: {reason}")
        else:
            kept[key] = value
    return kept


def _why_unusable(value: Any, depth: int) -> str:
    if isinstance(value, Mapping | list | tuple):
        if depth >= MAX_DEPTH:
            return f"it is nested beyond the limit of {MAX_DEPTH} levels"
        items = value.values() if isinstance(value, Mapping) else value
        return next(filter(None, (_why_unusable(item, depth + 1) for item in items)), "")
    if isinstance(value, date | time):
        return f"{value} reads as a date or a time; put text in quotes"
    if isinstance(value, str) and re.search(r"[\b\t\n\f\r]\S*\.[a-zA-Z]{2,4}(:\w+)?$", value):
        return "between double quotes, \\ and a letter make one character; write a path with /"
    if isinstance(value, int) and abs(value) >= 2**63:
        return f"the number is over the limit of {2**63 - 1:,}"
    return "nan is not a number" if isinstance(value, float) and math.isnan(value) else ""


def read_value(text: str) -> Any:
    """A value from the command line: TOML where it reads as TOML, and otherwise a word."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:  # in brackets, so that nothing after a # or a line's end is dropped
        (value,) = tomllib.loads(f"v = [{text}]")["v"]
    except (ValueError, RecursionError):
        return text
    return value


def read_values(text: str) -> Any:
    """A `--vary` list, `70,80,90`, or a range, `60..100` or `60..100:5`."""
    number = r"\s*(-?\d+(?:\.\d+)?)\s*"
    if found := re.fullmatch(rf"{number}\.\.{number}(?::{number})?", text):
        bounds = zip(("from", "to", "step"), found.groups(), strict=True)
        return {name: read_value(value) for name, value in bounds if value}
    item = r"""(\s*'[^']*'\s*|(?:\[[^\]]*\]|\{[^}]*\}|"[^"]*"|[^,])*),"""
    items = re.findall(item, text.rstrip().removesuffix(",") + ",")
    return [read_value(item) for item in items]


def _split_assignment(text: str) -> tuple[str, str, str]:
    """A name after the dot may be in quotes, as it is in a file; it must be if it holds a =."""
    if found := re.fullmatch(r"""(?s)(\s*\w+\.)(["'])(.*?)\2\s*=(.*)""", text):
        return found[1] + found[3], "=", found[4]
    return text.partition("=")


def read_assignments(option: str, texts: Sequence[str], read: Any = read_value) -> dict[str, Any]:
    """`KEY=VALUE` options."""
    values, mistakes = {}, Mistakes()
    for text in texts:
        key, equals, value = _split_assignment(text)
        if not equals or not key.strip():
            mistakes.append(f"{option} {text}: write it as {option} KEY=VALUE")
        elif key.strip() in values:
            mistakes.append(f"{option} {key}: it is given twice; keep one")
        values[key.strip()] = read(value)
    mistakes.raise_any()
    return values
