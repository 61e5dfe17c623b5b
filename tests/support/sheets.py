"""Small card lists, and workbooks to hold them."""

import io

import openpyxl

HEADER = "name,type,copies,points,effect\n"
HEX = ["Hex", "Magic", 2, 0, "take 1"]
HEADERS = HEADER.strip().split(",")


def as_xlsx(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
