"""What `validate` understood, as text for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simulator.cards.meaning import NO_EFFECT

_KINDS = {
    "experiment": "a sound experiment",
    "study": "a sound study",
    "list": "a sound list",
    "strategies": "a sound strategy file",
    "weights": "a sound weights file",
    "game": "a sound game",
}
_MOST_VALUES = 30
_WIDEST = 60  # a longer cell pushes the rest of its own row along


def as_text(file: str, understood: Mapping[str, Any]) -> str:
    warnings = len(understood["warnings"])
    verdict = f"{file} is {_KINDS[understood['kind']]}"
    verdict += f", with {warnings} warning{'s' * (warnings > 1)}." if warnings else "."
    return "\n".join([*_lines(understood), verdict])


def _lines(understood: Mapping[str, Any]) -> Iterator[str]:
    for name, sheet in understood.get("lists", {}).items():
        yield from _sheet(name, sheet)
    for part in understood.get("parts", ()):
        yield from (*_lines(part), "")
    for key, value in understood.items():
        if key == "targets":
            yield from _entry(key, {name: _range(*ends) for name, ends in value.items()})
        elif key not in ("kind", "lists", "parts", "warnings"):
            yield from _entry(key.replace("_", " "), value)


def _entry(key: str, value: Any, indent: str = "") -> Iterator[str]:
    if not isinstance(value, Mapping):
        yield f"{indent}{key}: {_value(value)}"
    elif value:
        yield f"{indent}{key}:"
        for name, inner in value.items():
            yield from _entry(name, inner, indent + "  ")


def _range(low: float | None, high: float | None) -> str:
    if low is None:
        return f"at most {high}"
    return f"at least {low}" if high is None else f"{low} to {high}"


def _value(value: Any) -> str:
    if isinstance(value, list):
        more = f", ... ({len(value):,} in all)" if len(value) > _MOST_VALUES else ""
        return " | ".join(map(_value, value[:_MOST_VALUES])) + more
    return str(value).lower() if isinstance(value, bool) else str(value)


def _sheet(name: str, sheet: Mapping[str, Any]) -> Iterator[str]:
    parts = [sheet, *sheet["joined"]]
    places = (
        f"row {part['header_row']}" + (f" of sheet {part['sheet']!r}" if part["sheet"] else "")
        for part in parts
    )
    count = len(sheet["rows"])
    things = name.removesuffix("s") if count == 1 else name
    yield f"{count} {things}, under the headers in {', '.join(places)}:"
    yield from _table(sheet["rows"])
    for part in parts:
        where = f" in {part['sheet']!r}" if sheet["joined"] else ""
        used = (
            ours if ours == theirs else f"{theirs!r} as {ours}"
            for ours, theirs in part["columns"].items()
        )
        yield f"Columns used{where}: {', '.join(used)}"
        yield f"Columns ignored{where}: {', '.join(map(repr, part['ignored_columns'])) or 'none'}"
    yield ""


def _table(rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """What a row's text means goes on a line of its own, below it."""
    headers = [key for key in dict.fromkeys(k for row in rows for k in row) if key != "meaning"]
    values = ([row.get(key, "") for key in headers] for row in rows)
    lines = [headers, *(["x" * v if isinstance(v, bool) else str(v) for v in vs] for vs in values)]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*lines, strict=True)]
    for line, row in zip(lines, [{}, *rows], strict=True):
        yield ("  " + "  ".join(map(str.ljust, line, widths))).rstrip()
        if row.get("meaning", NO_EFFECT) != NO_EFFECT:
            yield f"      = {row['meaning']}"
