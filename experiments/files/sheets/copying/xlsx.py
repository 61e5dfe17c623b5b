"""Changing cells of an xlsx or xlsm workbook."""

from collections.abc import Iterator, Mapping
from xml.sax.saxutils import escape

from experiments.files.sheets.copying.edits import (
    CannotCopy,
    Cell,
    Edits,
    Value,
    Written,
    cell_name,
    spliced,
)
from experiments.files.sheets.copying.markup import Node, Piece, element, parsed, repacked
from experiments.files.sheets.grids import column_number
from experiments.files.sheets.outlines import Outlines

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
