"""Experiment files and command-line changes to them, read as far as their shape."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from experiments.errors import BadInput, Mistakes, explain
from experiments.sheets import SheetOptions
from experiments.text import read_text
from simulator.settings import Settings

EXPERIMENT_FORMAT = 1
MAX_GAMES = 2_000_000_000
MAX_POINTS = 10_000
DEFAULT_GAMES = 100_000

GameCount = Annotated[int, Field(ge=1, le=MAX_GAMES)]


class ExperimentFile(Settings):
    """The keys of an experiment; `docs/experiments.md` explains them."""

    format: int = Field(EXPERIMENT_FORMAT, ge=1)
    title: str = ""
    game: str = ""
    games: GameCount = DEFAULT_GAMES
    seed: int = Field(1, ge=0, le=2**63 - 1)
    strategies: list[str] = Field(["default"], min_length=1)
    mirrored: bool = False
    sample: int | None = Field(None, ge=1, le=MAX_POINTS)
    questions: list[str] | None = None
    question_games: dict[str, GameCount] = Field({})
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


@dataclass(frozen=True)
class Written:
    """An experiment as it was written down, and where."""

    name: str
    content: Mapping[str, Any]
    path: Path | None = None
    text: str = ""

    @classmethod
    def read(cls, path: Path) -> "Written":
        text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
        try:
            return cls(path.stem, tomllib.loads(text), path, text)
        except (ValueError, RecursionError) as error:
            curly = "; use straight quotes" if re.search("[\u201c\u201d\u2018\u2019]", text) else ""
            raise BadInput(f"{path}: this is not valid TOML: {error}{curly}") from None

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def place(self, *keys: str) -> str:
        """The file, line and name of a key, as in `place("rules", "hand_size")`."""
        start = 0
        for key in ".".join(keys).split("."):
            name = rf"(?m)(?:^|[\[.{{,])[ \t]*[\"']?({re.escape(key)})[\"']?[ \t]*[=.\]]"
            found = re.compile(name).search(self.text, start)
            start = found.end(1) if found else start
        line = f", line {self.text.count(chr(10), 0, start) + 1}" if start else ""
        return f"{self.path}{line}: {'.'.join(keys)}" if self.path else ".".join(keys)

    def shape(self, mistakes: Mistakes) -> ExperimentFile:
        """Its sound keys; the others are added to the mistakes."""
        try:
            file = ExperimentFile(**self.content)
        except ValidationError as invalid:
            for error in invalid.errors():
                valid = SheetOptions if len(error["loc"]) > 1 else ExperimentFile
                reason = explain(dict(error), valid.model_fields)
                mistakes.append(f"{self.place(*map(str, error['loc']))}: {reason}")
            wrong = {error["loc"][0] for error in invalid.errors()}
            file = ExperimentFile(**{k: v for k, v in self.content.items() if k not in wrong})
        if file.format > EXPERIMENT_FORMAT:
            raise BadInput(f"{self.place('format')}: it is for a newer balance; upgrade to use it")
        return file


def read_value(text: str) -> Any:
    """A value from the command line: TOML where it reads as TOML, and otherwise a word."""
    text = text.strip()
    try:
        return tomllib.loads(f"v = {text.lower() if text.lower() in ('true', 'false') else text}")[
            "v"
        ]
    except (ValueError, RecursionError):
        return text


def read_values(text: str) -> Any:
    """A `--vary` list, `70,80,90`, or a range, `60..100` or `60..100:5`."""
    number = r"\s*(-?\d+(?:\.\d+)?)\s*"
    if found := re.fullmatch(rf"{number}\.\.{number}(?::{number})?", text):
        bounds = zip(("from", "to", "step"), found.groups(), strict=True)
        return {name: read_value(value) for name, value in bounds if value}
    items = re.findall(r"""(?:\[[^\]]*\]|\{[^}]*\}|"[^"]*"|[^,])+""", text)
    return [read_value(item) for item in items]


def read_assignments(option: str, texts: Sequence[str], read: Any = read_value) -> dict[str, Any]:
    """`KEY=VALUE` options."""
    values, mistakes = {}, Mistakes()
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            mistakes.append(f"{option} {text}: write it as {option} KEY=VALUE")
        elif key.strip() in values:
            mistakes.append(f"{option} {key}: it is given twice; keep one")
        values[key.strip()] = read(value)
    mistakes.raise_any()
    return values
