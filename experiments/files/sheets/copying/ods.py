"""Changing cells of an ods workbook, which writes a run of equal rows or cells once."""

from collections.abc import Iterable, Iterator, Mapping
from xml.sax.saxutils import escape

from experiments.files.sheets.copying.edits import CannotCopy, Cell, Edits, Value, Written, spliced
from experiments.files.sheets.copying.markup import Node, Piece, element, parsed, repacked

CONTENT = "content.xml"

_CELLS = ("table-cell", "covered-table-cell")
_ROWS, _COLUMNS = "number-rows-repeated", "number-columns-repeated"
_OF_THE_VALUE = ("formula", "currency", "value-type", "value")
_OF_THE_VALUE_BY_TYPE = tuple(f"{kind}-value" for kind in ("string", "boolean", "date", "time"))


def edited_ods(data: bytes, xml: bytes, edits: Mapping[str | None, Edits]) -> Written:
    pieces: list[Piece] = []
    formulas: dict[str | None, dict[Cell, str]] = {}
    for table in parsed(xml).all("table"):
        wanted, found = edits.get(table.get("name"), {}), formulas.setdefault(table.get("name"), {})
        for numbers, row in _runs(table.all("table-row"), _ROWS, first=1):
            for columns, cell in _runs(row.all(*_CELLS), _COLUMNS):
                if formula := cell.get("formula"):
                    text = formula.removeprefix("of:")
                    found |= {(number, column): text for number in numbers for column in columns}
                _refuse_to_break_matrix(cell, (numbers.start, columns.start), wanted)
            if own := {n: _in_row(wanted, n) for n, _ in wanted if n in numbers}:
                new = {n: _row(xml, row, values) for n, values in own.items()}
                pieces.append(row.replaced(_split(xml, row, _ROWS, numbers, new)))
    return Written(repacked(data, {CONTENT: spliced(xml, pieces)}), formulas)


def _in_row(edits: Edits, number: int) -> dict[int, Value]:
    return {column: value for (row, column), value in edits.items() if row == number}


def _refuse_to_break_matrix(cell: Node, at: Cell, edits: Edits) -> None:
    high, wide = (int(cell.get(f"number-matrix-{way}-spanned", "0")) for way in ("rows", "columns"))
    if high and any(0 <= n - at[0] < high and 0 <= c - at[1] < wide for n, c in edits):
        raise CannotCopy(f"a changed cell is part of the array formula in row {at[0]}")


def _runs(nodes: Iterable[Node], repeated: str, first: int = 0) -> Iterator[tuple[range, Node]]:
    for node in nodes:
        run = range(first, first + int(node.get(repeated, "1")))
        yield run, node
        first = run.stop


def _split(xml: bytes, node: Node, repeated: str, run: range, new: Mapping[int, bytes]) -> bytes:
    """A run with new elements at some places, and shorter runs between them."""
    parts, done = [], run.start
    for place in [*sorted(new), run.stop]:
        if place > done:
            attributes = node.without(repeated) | {node.prefix + repeated: str(place - done)}
            parts.append(element(node.name, attributes, xml[node.inside]))
        parts.append(new.get(place, b""))
        done = place + 1
    return b"".join(parts)


def _row(xml: bytes, row: Node, values: Mapping[int, Value]) -> bytes:
    runs = list(_runs(row.all(*_CELLS), _COLUMNS))
    blank = Node(row.prefix + _CELLS[0], {}, 0, slice(0, 0), 0)
    runs.append((range(runs[-1][0].stop, max(values) + 1), blank))
    cells = []
    for columns, cell in runs:
        new = {c: _cell(xml, cell, value) for c, value in values.items() if c in columns}
        whole = xml[cell.start : cell.end]
        cells.append(_split(xml, cell, _COLUMNS, columns, new) if new else whole)
    return element(row.name, row.without(_ROWS), b"".join(cells))


def _cell(xml: bytes, cell: Node, value: Value) -> bytes:
    """Its style, comment and pictures stay."""
    attributes = cell.without(_COLUMNS, *_OF_THE_VALUE, *_OF_THE_VALUE_BY_TYPE)
    inside = b"".join(xml[each.start : each.end] for each in cell.children if each.tag != "p")
    if value == "":
        return element(cell.name, attributes, inside)
    attributes["office:value-type"] = "string" if isinstance(value, str) else "float"
    if not isinstance(value, str):
        attributes["office:value"] = str(value)
    lines = (element("text:p", {}, escape(line).encode()) for line in str(value).split("\n"))
    return element(cell.name, attributes, inside + b"".join(lines))
