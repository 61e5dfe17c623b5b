"""What calamine does not tell about the sheets of an xlsx or ods file.

It gives an error, a formula with no value and an ods file's merged cell as blank, which would pass
for 0 points or no effect. It also fills in all the room between cells before we can measure it.
"""

import io
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from xml.etree.ElementTree import Element, iterparse

from experiments.files.sheets.cells import Unreadable
from experiments.files.sheets.grids import MAX_CELLS, column_number, over_limit

Place = tuple[int, int]  # row and column, from 0

_NO_VALUE = Unreadable.because(
    "=",
    "it is a formula with no stored value; open the workbook in a spreadsheet program "
    "and save it, or write the result",
)


@dataclass
class Outline:
    filled: list[Place] = field(default_factory=list)
    unreadable: dict[Place, Unreadable] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)


class Outlines:
    def __init__(self, file: str, parts: Mapping[str, bytes]) -> None:
        self._file, self._parts, self._cells = file, parts, 0.0

    def by_name(self) -> dict[str, Outline]:
        if "content.xml" in self._parts:
            tables = self._tree("content.xml").iterfind("body/spreadsheet/table")
            return {table.attrib["name"]: self._ods(table) for table in tables}
        if "[Content_Types].xml" not in self._parts:
            raise ValueError("it is another kind of file")
        main, sheets = self.xlsx_parts()
        unworked = any(each.get("fullCalcOnLoad") in ("1", "true") for each in self._tree(main))
        return {name: self._xlsx(self._tree(part), unworked) for name, part in sheets.items()}

    def xlsx_parts(self) -> tuple[str, dict[str, str]]:
        """The workbook's own part, and each sheet's by its name."""
        main = next(path for path, kind in self._links("/").values() if kind == "officeDocument")
        links = self._links(main)
        return _in_zip(main), {
            sheet.attrib["name"]: _in_zip(links[link][0])
            for sheet in self._tree(main).iterfind("sheets/sheet")
            if (link := sheet.get("id"))
        }

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The path and kind of each part that this one refers to, by its id."""
        folder, name = posixpath.split(part)
        links = (link.attrib for link in self._tree(f"{folder}/_rels/{name}.rels"))
        return {
            link["Id"]: (posixpath.join(folder, link["Target"]), posixpath.basename(link["Type"]))
            for link in links
        }

    def _count(self, cells: float) -> None:
        self._cells += cells
        if self._cells > MAX_CELLS:
            raise over_limit(self._file, MAX_CELLS, "cells")

    def _tree(self, part: str) -> Element:
        """Names lose their namespaces, which differ in Strict Open XML."""
        xml = self._parts[_in_zip(part)]
        for _, element in iterparse(io.BytesIO(xml)):
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: v for key, v in element.items()}
            # A cell is written as several elements, so those of other names count for less.
            self._count(1 if element.tag in ("c", "row") else 1 / 8)
        return element

    def _xlsx(self, sheet: Element, unworked: bool) -> Outline:
        outline, formulas = Outline(), {}
        for at, cell in _xlsx_cells(sheet):
            value = cell.findtext("v")
            outline.filled.append(at)
            if cell.get("t") == "e":
                outline.unreadable[at] = Unreadable.error(value)
            if cell.find("f") is not None:
                formulas[at] = value or ("" if cell.get("t") in ("str", "inlineStr") else None)
        # Some programs store 0 for every formula, and ask the next to open the file to work it out.
        all_zero = unworked and set(formulas.values()) <= {"0", None}
        outline.unreadable |= {at: _NO_VALUE for at, v in formulas.items() if all_zero or v is None}
        return outline

    def _ods(self, table: Element) -> Outline:
        outline = Outline()
        for rows, row in _repeated(table.iter("table-row"), "rows"):
            for columns, cell in _repeated(row, "columns"):
                kind, text = cell.get("value-type"), cell.findtext("p")
                if kind is None and text is None and "formula" not in cell.attrib:
                    continue
                self._count(len(rows) * len(columns))
                places = list(product(rows, columns))
                outline.filled += places
                if kind == "error":
                    outline.unreadable |= dict.fromkeys(places, Unreadable.error(text))
                elif kind is None and text is None:
                    outline.unreadable |= dict.fromkeys(places, _NO_VALUE)
                if below := int(cell.get("number-rows-spanned", 1)) - 1:
                    outline.merged += [(at, (at[0] + below, at[1])) for at in places]
        return outline


def _in_zip(part: str) -> str:
    return posixpath.normpath(part).lstrip("/")


def _xlsx_cells(sheet: Element) -> Iterator[tuple[Place, Element]]:
    """Those that hold something. One with no reference follows the one before it."""
    number = 0
    for row in sheet.iterfind("sheetData/row"):
        number, column = int(row.get("r", number + 1)), -1
        for cell in row.iterfind("c"):
            reference = cell.get("r", "")
            letters = reference.rstrip("0123456789")
            column = column_number(letters) if letters else column + 1
            if len(cell):
                yield (int(reference.removeprefix(letters) or number) - 1, column), cell


def _repeated(elements: Iterable[Element], what: str) -> Iterator[tuple[range, Element]]:
    """An ods file writes a run of equal rows or cells once."""
    start = 0
    for element in elements:
        run = range(start, start + int(element.get(f"number-{what}-repeated", 1)))
        yield run, element
        start = run.stop
