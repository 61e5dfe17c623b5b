"""A copy of a sheet differs from it in the changed cells alone, or else is not made."""

import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from PIL import Image as Picture

from experiments.files import copies
from experiments.files.columns import SheetOptions
from experiments.files.copies import changed_copy
from experiments.files.editing import Written
from experiments.files.errors import BadInput
from experiments.files.grids import workbook_grids
from experiments.files.sheets import read_list, read_sheet
from experiments.magic_city.lists import CARDS, CHALLENGES
from tests.experiments.files.test_sheets import DATA, LAYOUTS, SAVED_AS, as_csv, patched, table_of
from tests.support.sheets import HEADER, HEADERS, HEX, as_xlsx

GOALS = [["letters", "points"], ["AB", 2], ["CD", 2], ["AAA", 4]]


def copied(data, changes, kind=CHALLENGES, **options):
    """`changes` has new values for rows, by their place in the list."""
    data, options = data.encode() if isinstance(data, str) else data, SheetOptions(**options)
    rows = read_sheet(DATA / "mine", kind, options, data).rows
    rows = [row.model_copy(update=changes.get(n, {})) for n, row in enumerate(rows)]
    return changed_copy(DATA / "mine", kind, options, rows, data)


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def differences(old, new):
    one, other = (
        {
            (g.sheet, n, at): c
            for g in workbook_grids("", d)
            for n in g.rows
            for at, c in g.rows[n].items()
        }
        for d in (old, new)
    )
    return {at: other.get(at) for at in {*one, *other} if one.get(at) != other.get(at)}


def with_formulas(rows, **formulas):
    """Each with its stored value, as a spreadsheet program saves it."""
    book = as_xlsx(Goals=rows)
    for cell, xml in formulas.items():
        book = patched(book, rf'(<c r="{cell}"[^>]*>)'.encode(), rb"\1" + xml.encode())
    return book


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_in_every_format_changes_in_one_cell(layout):
    table = table_of(CHALLENGES)[:12]
    before = LAYOUTS[layout]([*table[:10], ["ABB", "77.0"], *table[11:]])
    after = [[re.sub(r"77\S*", "123", str(cell)) for cell in row] for row in before]
    for name, save in SAVED_AS.items():
        copy = copied(save(before), {9: {"points": 123}})
        if name == "xlsx":
            assert list(differences(save(before), copy.data).values()) == ["123"]
        elif (layout, name) != ("padding", "quoted"):  # spaces within quotes go with the value
            assert copy.data in (save(after), str(save(after)).encode()), name
        assert [cell.what for cell in copy.cells] == ["points of ABB"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_text_file_keeps_every_other_byte(encoding, end):
    lines = [
        "Цели;;",
        "letters; points ;art",
        "# старое",
        '"AB";  %s ;"a;""b""\nc"',
        "",
        'CD;"%s";',
    ]
    text = "\ufeff" * (encoding == "utf-16-be") + end.join([*lines, "AAA;4,00;"])
    named = {"encoding": encoding} if encoding == "cp1251" else {}
    copy = copied((text % (2, 2)).encode(encoding), {0: {"points": 10}, 1: {"points": 3}}, **named)
    assert copy.data == (text % (10, 3)).encode(encoding)
    assert [(c.tab, c.cell, c.old, c.new) for c in copy.cells] == [
        (None, "B4", "2", "10"),
        (None, "B6", "2", "3"),
    ]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text('a ",;\n\r', max_size=5), min_size=4, max_size=4), st.booleans())
def test_any_art_that_can_be_read_is_kept(art, is_raw):
    def saved(points):
        rows = [["x", "letters", "points", "y"], [art[0], "AB", 2, art[1]]]
        rows.append([art[2], "CD", points, art[3]])
        return "\n".join(",".join(map(str, row)) for row in rows) if is_raw else as_csv(rows)

    try:
        rows = read_sheet(DATA / "mine", CHALLENGES, SheetOptions(), saved(7).encode()).rows
    except BadInput:
        return
    if len(rows) == 2:
        assert copied(saved(7), {1: {"points": 11}}).data == saved(11).encode()


def test_text_stays_text():
    change = {0: {"name": "=1+1 <&>", "effect": "draw 1; take 1"}}
    text = copied(as_csv([HEADERS, HEX], ";"), change, CARDS).data
    assert text.endswith(b"""'=1+1 <&>;Magic;2;0;"draw 1; take 1"\r\n""")
    book = copied(as_xlsx(Cards=[HEADERS, HEX]), change, CARDS).data
    cell = openpyxl.load_workbook(io.BytesIO(book)).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1 <&>", "s")


def test_the_designers_own_words_are_used():
    text = HEADER + "Hex,Spell,2,0,\nImp,Minion,2,0,\n"
    words = {"type": {"Spell": "Magic", "Minion": "Hireling", "Party": "Event"}}
    copy = copied(text, {0: {"type": "D"}, 1: {"type": "B"}}, CARDS, words=words)
    assert copy.data.decode() == HEADER + "Hex,Minion,2,0,\nImp,Party,2,0,\n"


def test_a_column_that_the_sheet_lacks_is_added():
    rows = [["name", "type", "points", "effect", "art"], ["Hex", "C"], ["Imp", "D", 0, "", "i.png"]]
    text = copied(as_csv(rows), {0: {"copies": 3}}, CARDS).data
    assert text == b"name,type,points,effect,art,copies\r\nHex,C,,,,3\r\nImp,D,0,,i.png,2\r\n"
    book = copied(as_xlsx(Cards=rows), {0: {"copies": 3, "effect": "take 1"}}, CARDS).data
    cells = openpyxl.load_workbook(io.BytesIO(book)).active[2]
    assert [cell.value for cell in cells] == ["Hex", "C", None, "take 1", None, 3]
    refused = copied(as_csv(rows), {0: {"copies": 3}}, CARDS, columns={"copies": ""})
    assert refused.data is None and "no column for copies" in refused.notes[0]


def test_a_workbook_keeps_its_art_styles_comments_and_formulas():
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(Goals=[*GOALS, ["Total", 8]], Notes=[["x"]])))
    book["Goals"]["B2"].font, book["Goals"]["B2"].comment = Font(bold=True), Comment("Low?", "me")
    Picture.new("RGB", (2, 2)).save(picture := io.BytesIO(), "png")
    book["Goals"].add_image(Image(picture), "D2")
    book.calculation.fullCalcOnLoad = None
    book.save(stream := io.BytesIO())
    original = patched(stream.getvalue(), b"<v>8</v>", b"<f>SUM(B2:B4)</f><v>8</v>")
    copy = copied(original, {0: {"points": 3}}, sheet="Goals")
    old, new, tab = parts_of(original), parts_of(copy.data), "xl/worksheets/sheet1.xml"
    assert list(old) == list(new) and any("media" in name for name in new)
    assert {name for name in old if old[name] != new[name]} == {tab, "xl/workbook.xml"}
    assert new[tab] == old[tab].replace(b's="1" t="n"><v>2<', b's="1"><v>3<')
    assert openpyxl.load_workbook(io.BytesIO(copy.data)).calculation.fullCalcOnLoad
    assert copy.notes == [
        "Formulas show their old results until your spreadsheet program works them out."
    ]


def test_a_changed_formula_becomes_a_value_and_others_in_the_list_are_named():
    stream = io.BytesIO(with_formulas(GOALS, B2="<f>LEN(A2)</f>", B4="<f>B2*2</f>"))
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("xl/calcChain.xml", '<calcChain><c r="B2" i="1"/></calcChain>')
    link = b'<Override PartName="/xl/calcChain.xml" ContentType="x"/></Types>'
    copy = copied(
        patched(stream.getvalue(), b"</Types>", link, ("Types].xml",)), {0: {"points": 3}}
    )
    assert copy.cells[0].old == "2 (=LEN(A2))"
    assert "replaced the formula in Goals!B2" in copy.notes[0] and "Goals!B4" in copy.notes[1]
    assert not any(
        b"calcChain" in name.encode() + part for name, part in parts_of(copy.data).items()
    )


def test_a_formula_that_other_cells_share_is_not_broken():
    first, later = '<f t="shared" ref="B2:B3" si="0">LEN(A2)</f>', '<f t="shared" si="0"/>'
    book, three = with_formulas(GOALS, B2=first, B3=later), {"points": 3}
    refused = copied(book, {0: three})
    assert refused.data is None and "B2:B3 share" in refused.notes[0] and refused.cells
    assert copied(book, {1: three}).data and copied(book, {0: three, 1: three}).data
    array = with_formulas(GOALS, B2='<f t="array" ref="B2:B3">LEN(A2:A3)</f>')
    assert copied(array, {1: three}).data is None


def test_one_cell_that_speaks_for_several_rows():
    three = {"points": 3}
    for data in (as_xlsx("B2:B3", Goals=GOALS), "letters,points,copies\nAB,2,2\n"):
        assert [cell.cell for cell in copied(data, {0: three, 1: three}).cells] == ["B2"]
        refused = copied(data, {1: three})
        assert refused.data is None and "which now differ" in refused.notes[0]
    assert refused.cells[0].what == "points of AB (2 copies)"


def test_a_workbook_with_macros_prefixed_names_and_unnumbered_cells():
    book = patched(as_xlsx(Goals=GOALS), rb"<(/?)(?=\w)", rb"<\1x:")
    stream = io.BytesIO(patched(patched(book, b"xmlns=", b"xmlns:x="), rb' r="\w+"', b""))
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("xl/vbaProject.bin", b"\0macro")
    copy = copied(stream.getvalue(), {1: {"points": 3}})
    assert differences(stream.getvalue(), copy.data) == {("Goals", 3, 1): "3"}
    assert parts_of(copy.data)["xl/vbaProject.bin"] == b"\0macro"


def test_joined_tabs_are_each_changed():
    data = (DATA / "tab-per-type-alike.xlsx").read_bytes()
    tabs = [grid.sheet for grid in workbook_grids("", data)]
    last = len(read_list(DATA / "tab-per-type-alike.xlsx", CARDS, SheetOptions(sheet=tabs))) - 1
    copy = copied(data, {0: {"copies": 9}, last: {"copies": 8}}, CARDS, sheet=tabs)
    changed = {tab: cell for (tab, _, _), cell in differences(data, copy.data).items()}
    assert changed == {tabs[0]: "9", tabs[-1]: "8"}


def test_an_ods_file_as_a_spreadsheet_program_saves_it():
    data = (DATA / "saved.ods").read_bytes()
    copy = copied(data, {0: {"copies": 9}}, CARDS, sheet="Cards")
    assert list(differences(data, copy.data).values()) == ["9"]
    old, new = parts_of(data), parts_of(copy.data)
    assert list(old) == list(new) and [n for n in old if old[n] != new[n]] == ["content.xml"]


def test_a_run_of_equal_ods_cells_or_rows_is_split():
    def cell(text, times=1):
        about = f'office:value-type="string" table:number-columns-repeated="{times}"'
        return f"<table:table-cell {about}><text:p>{text}</text:p></table:table-cell>"

    def row(cells, times=1):
        return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'

    header = "".join(map(cell, ["letters", "art", "points", "ink"]))
    rows = row(header) + row(cell("AB") + cell(2, 3), 3)
    data = patched(
        (DATA / "cards.ods").read_bytes(), b"<table:table-row>.*</table:table-row>", rows.encode()
    )
    assert differences(data, copied(data, {1: {"points": 5}}).data) == {("Cards", 3, 2): "5"}


def test_an_xls_file_gets_its_cells_listed_and_no_copy():
    copy = copied((DATA / "saved.xls").read_bytes(), {0: {"copies": 9}}, CARDS, sheet="Cards")
    assert copy.data is None and "save it as xlsx" in copy.notes[0] and copy.cells[0].new == "9"


def test_a_copy_that_does_not_read_back_is_not_given(monkeypatch):
    monkeypatch.setattr(copies, "edited_text", lambda data, *_: Written(data))
    copy = copied(as_csv(GOALS), {0: {"points": 3}})
    assert copy.data is None and "would not read back" in copy.notes[0]


def test_a_card_in_several_rows_is_not_changed_in_one(tmp_path):
    (path := tmp_path / "cards.csv").write_text(HEADER + "Mayor,A,1,2,\n" * 2)
    (card,) = read_sheet(path, CARDS, SheetOptions()).rows
    copy = changed_copy(path, CARDS, SheetOptions(), [card.model_copy(update={"points": 3})])
    assert copy.data is None
    assert "Mayor stands in several rows" in copy.notes[0]
