"""Changing some cells of a designer's own file, and leaving all else as it was.

It edits a workbook's XML itself. openpyxl drops the values that formulas last had when it saves, so
no program but a spreadsheet could read the copy, and it cannot write ods.
"""

import copy
import io
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import AnyStr
from xml.parsers.expat import ParserCreate
from xml.sax.saxutils import escape, quoteattr

from experiments.files.columns import as_text
from experiments.files.grids import SEPARATOR_LINE, Outlines, column_letters, column_number
from experiments.files.text import WESTERN, decoded

Cell = tuple[int, int]  # the row from 1 and the column from 0, as in a grid
Value = int | float | str
Edits = Mapping[Cell, Value]


class CannotCopy(Exception):
    """Why no true copy can be made."""


@dataclass(frozen=True)
class Written:
    data: bytes
    formulas: Mapping[str | None, Mapping[Cell, str]] = field(default_factory=dict)
    """Those of the original, by tab."""


def cell_name(cell: Cell) -> str:
    return f"{column_letters(cell[1])}{cell[0]}"


def spliced(whole: AnyStr, pieces: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """Each piece takes the place from its start to its end. Those at one place keep their order."""
    parts: list[AnyStr] = []
    done = 0
    for start, end, piece in sorted(pieces, key=lambda each: each[:2]):
        parts += [whole[done:start], piece]
        done = end
    parts.append(whole[done:])
    return whole[:0].join(parts)


_BYTE_ORDERS = {name: (f"{name}_le", f"{name}_be") for name in ("utf_16", "utf_32")}


def edited_text(data: bytes, encoding: str | None, separator: str, edits: Edits) -> Written:
    text, encoding = decoded("", data, encoding or WESTERN)
    changed = spliced(text, _pieces(text, separator, edits))
    for codec in _BYTE_ORDERS.get(encoding, [encoding]):
        mark, found, end = data.partition(text.encode(codec, "replace"))
        if found and not mark.decode(codec, "replace").strip("\ufeff"):
            try:
                return Written(mark + changed.encode(codec) + end)
            except UnicodeEncodeError as error:
                letter = error.object[error.start]
                raise CannotCopy(f"{encoding} has no {letter!r}; save it as UTF-8") from None
    raise CannotCopy(f"writing {encoding} would alter other cells; save it as UTF-8")


def _pieces(text: str, separator: str, edits: Edits) -> Iterator[tuple[int, int, str]]:
    rows = list(_rows(text, separator))
    widths = [*map(len, rows)]
    for (number, column), value in sorted(edits.items()):
        row = rows[number - 1]
        if column < len(row):
            old = row[column]
            start = old.end() - len(old[0].lstrip())
            cell = _field(value, separator, old[0].lstrip(" ").startswith('"'))
            if cell.startswith('"'):  # a quote counts only at the very start
                yield *old.span(), cell
            else:
                yield start, start + len(old[0].strip()), cell
        else:
            gap, widths[number - 1] = column + 1 - widths[number - 1], column + 1
            yield row[-1].end(), row[-1].end(), separator * gap + _field(value, separator, False)


def _rows(text: str, separator: str) -> Iterator[list[re.Match[str]]]:
    """Where each cell lies, which the `csv` module does not tell."""
    inside = rf"[^{re.escape(separator)}\r\n]"
    cell = re.compile(rf' *(?:"(?:[^"]|"")*+")?{inside}*')
    named = SEPARATOR_LINE.match(text)
    at, row = named.end() if named else 0, []
    while at <= len(text) and (found := cell.match(text, at)):
        row.append(found)
        at = found.end() + 1 + text.startswith("\r\n", found.end())
        if not text.startswith(separator, found.end()):
            yield row
            row = []


def _field(value: Value, separator: str, was_quoted: bool) -> str:
    text = as_text(value)
    if was_quoted or any(sign in text for sign in f'"\r\n{separator}'):
        return '"' + text.replace('"', '""') + '"'
    return text


MAX_COPIED_MB = 300

Piece = tuple[int, int, bytes]

_OPENING = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")


@dataclass
class Node:
    """Names are asked for without their prefix, which differs from program to program."""

    name: str
    attributes: dict[str, str]
    start: int
    inside: slice
    end: int
    text: str = ""
    children: list["Node"] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return _local(self.name)

    @property
    def prefix(self) -> str:
        return self.name.removesuffix(self.tag)

    def get(self, name: str, default: str = "") -> str:
        return next((v for key, v in self.attributes.items() if _local(key) == name), default)

    def without(self, *names: str) -> dict[str, str]:
        return {key: value for key, value in self.attributes.items() if _local(key) not in names}

    def all(self, *tags: str) -> Iterator["Node"]:
        """The outermost elements of these names within it."""
        for child in self.children:
            yield from [child] if child.tag in tags else child.all(*tags)

    def first(self, tag: str) -> "Node | None":
        return next(self.all(tag), None)

    def replaced(self, xml: bytes = b"") -> Piece:
        return self.start, self.end, xml


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def parsed(xml: bytes) -> Node:
    parser, path = ParserCreate(), [Node("", {}, 0, slice(0, 0), 0)]

    def start(name: str, attributes: dict[str, str]) -> None:
        opening = _OPENING.match(xml, parser.CurrentByteIndex)
        if not opening or b"\0" in opening[0]:
            raise CannotCopy("its XML is written in an unusual way; save it again")
        end = opening.end()
        path[-1].children.append(Node(name, attributes, opening.start(), slice(end, end), end))
        path.append(path[-1].children[-1])

    def end(_: str) -> None:
        node, at = path.pop(), parser.CurrentByteIndex
        if not xml.endswith(b"/>", 0, node.end):
            node.inside, node.end = slice(node.end, at), xml.index(b">", at) + 1

    def text(more: str) -> None:
        path[-1].text += more

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = text, True
    parser.Parse(xml, True)
    return path[0].children[0]


def element(name: str, attributes: Mapping[str, str], inside: bytes = b"") -> bytes:
    opening = "".join([name, *(f" {key}={quoteattr(v)}" for key, v in attributes.items())])
    return b"<%s>%s</%s>" % (opening.encode(), inside, name.encode())


def repacked(data: bytes, changed: Mapping[str, bytes | None]) -> bytes:
    """The zip file with other contents for some parts; None drops one."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        if sum(entry.file_size for entry in old.infolist()) > MAX_COPIED_MB * 10**6:
            raise CannotCopy(f"it unpacks to over the limit of {MAX_COPIED_MB} MB")
        for entry in old.infolist():
            if entry.filename not in changed:
                with old.open(entry) as source, new.open(copy.copy(entry), "w") as target:
                    shutil.copyfileobj(source, target)
            elif (part := changed[entry.filename]) is not None:
                new.writestr(copy.copy(entry), part)
    return stream.getvalue()


_CHAIN = "calcChain.xml"
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def edited_xlsx(
    data: bytes, parts: Mapping[str, bytes], edits: Mapping[str | None, Edits]
) -> Written:
    main, paths = Outlines("", parts).xlsx_parts()
    tabs = {name: _Tab(parts[path]) for name, path in paths.items()}
    changed: dict[str, bytes | None] = {
        paths[name]: tab.edited(edits[name]) for name, tab in tabs.items() if name in edits
    }
    if any(tab.formulas.keys() & edits.get(name, {}) for name, tab in tabs.items()):
        changed |= _without_chain(parts)
    # A tab of zeros that asks to be worked out is read as never having been.
    stored = [tab.stored_values for tab in tabs.values() if tab.formulas]
    if stored and {"0"} not in stored:
        changed[main] = _worked_out_on_opening(parts[main])
    formulas: dict[str | None, dict[Cell, str]] = {
        name: {at: f"={each.text}" for at, each in tab.formulas.items()}
        for name, tab in tabs.items()
    }
    return Written(repacked(data, changed), formulas)


class _Tab:
    def __init__(self, xml: bytes) -> None:
        self.xml, self.root = xml, parsed(xml)
        self.rows: dict[int, Node] = {}
        self.cells: dict[Cell, Node] = {}
        number = 0
        for row in (row for table in self.root.all("sheetData") for row in table.all("row")):
            number, column = int(row.get("r") or number + 1), -1
            self.rows[number] = row
            for cell in row.all("c"):
                column = _cell(cell.get("r"))[1] if cell.get("r") else column + 1
                self.cells[number, column] = cell
        self.formulas = {at: f for at, cell in self.cells.items() if (f := cell.first("f"))}

    @property
    def stored_values(self) -> set[str]:
        return {value.text for at in self.formulas for value in self.cells[at].all("v")}

    def edited(self, edits: Edits) -> bytes:
        self._refuse_to_break_formulas(edits)
        pieces = [self._piece(at, value) for at, value in sorted(edits.items())]
        if edits.keys() - self.cells.keys():  # the stated size is optional, and may now be wrong
            pieces += [size.replaced() for size in self.root.all("dimension")]
        return spliced(self.xml, pieces)

    def _refuse_to_break_formulas(self, edits: Edits) -> None:
        """A formula that was filled down is stored once, in its first cell."""
        for at, formula in self.formulas.items():
            if not (area := formula.get("ref")):
                continue
            (top, left), (bottom, right) = map(_cell, (area.split(":") * 2)[:2])
            hit = [(n, c) for n, c in edits if top <= n <= bottom and left <= c <= right]
            if formula.get("t") == "shared":
                kept = (f.get("si") for cell, f in self.formulas.items() if cell not in edits)
                hit = [at] if at in edits and formula.get("si") in kept else []
            if hit and (top, left) != (bottom, right):
                raise CannotCopy(f"{cell_name(hit[0])} holds a formula that {area} share")

    def _piece(self, at: Cell, value: Value) -> Piece:
        row = self.rows[at[0]]
        if old := self.cells.get(at):
            return old.replaced(_cell_xml(row.prefix, old.without("t", "cm", "vm"), value))
        before = (cell.end for (n, c), cell in self.cells.items() if n == at[0] and c < at[1])
        place = max(before, default=row.inside.start)
        return place, place, _cell_xml(row.prefix, {"r": cell_name(at)}, value)


def _cell(name: str) -> Cell:
    letters = name.rstrip("0123456789")
    return int(name.removeprefix(letters) or 0), column_number(letters)


def _cell_xml(prefix: str, attributes: dict[str, str], value: Value) -> bytes:
    if value == "":
        return element(f"{prefix}c", attributes)
    if not isinstance(value, str):
        return element(f"{prefix}c", attributes, element(f"{prefix}v", {}, str(value).encode()))
    text = element(f"{prefix}t", {"xml:space": "preserve"}, escape(value).encode())
    return element(f"{prefix}c", attributes | {"t": "inlineStr"}, element(f"{prefix}is", {}, text))


def _without_chain(parts: Mapping[str, bytes]) -> Iterator[tuple[str, bytes | None]]:
    """Excel's list of formula cells must name no other cell. It makes a missing list anew."""
    for name, part in parts.items():
        if name.endswith(_CHAIN):
            yield name, None
        elif name.endswith((".rels", "[Content_Types].xml")) and _CHAIN.encode() in part:
            links = parsed(part).children
            ours = (n for n in links if (n.get("Target") or n.get("PartName")).endswith(_CHAIN))
            yield name, spliced(part, (link.replaced() for link in ours))


def _worked_out_on_opening(xml: bytes) -> bytes:
    """Otherwise a total would go on showing the sum of the old cells."""
    book = parsed(xml)
    old = book.first("calcPr")
    attributes = (old.attributes if old else {}) | {"fullCalcOnLoad": "1"}
    new = element(f"{book.prefix}calcPr", attributes)
    place = max(each.end for each in book.children if each.tag in _BEFORE_CALCULATION)
    return spliced(xml, [old.replaced(new) if old else (place, place, new)])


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
                new = {n: _ods_row(xml, row, values) for n, values in own.items()}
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


def _ods_row(xml: bytes, row: Node, values: Mapping[int, Value]) -> bytes:
    runs = list(_runs(row.all(*_CELLS), _COLUMNS))
    blank = Node(row.prefix + _CELLS[0], {}, 0, slice(0, 0), 0)
    runs.append((range(runs[-1][0].stop, max(values) + 1), blank))
    cells = []
    for columns, cell in runs:
        new = {c: _ods_cell(xml, cell, value) for c, value in values.items() if c in columns}
        whole = xml[cell.start : cell.end]
        cells.append(_split(xml, cell, _COLUMNS, columns, new) if new else whole)
    return element(row.name, row.without(_ROWS), b"".join(cells))


def _ods_cell(xml: bytes, cell: Node, value: Value) -> bytes:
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
