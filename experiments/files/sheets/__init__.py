"""Lists that a designer keeps in a spreadsheet (`docs/spreadsheets.md`)."""

from experiments.files.sheets.cells import number, one_line, one_of, whole_number, yes_or_no
from experiments.files.sheets.copying.copies import Copy, changed_copy
from experiments.files.sheets.kinds import Column, ListKind, SheetOptions
from experiments.files.sheets.reading import (
    Sheet,
    kinds_in,
    read_list,
    read_sheet,
    warn,
    write_list,
)
from experiments.files.sheets.synonyms import name_headers, usual_headers

__all__ = [
    "Column",
    "Copy",
    "ListKind",
    "Sheet",
    "SheetOptions",
    "changed_copy",
    "kinds_in",
    "name_headers",
    "number",
    "one_line",
    "one_of",
    "read_list",
    "read_sheet",
    "usual_headers",
    "warn",
    "whole_number",
    "write_list",
    "yes_or_no",
]
