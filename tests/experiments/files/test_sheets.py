"""Each form of a designer's sheet reads as the clean file does, or gets a message with its cell."""

import csv
import datetime
import io
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.files.columns import SheetOptions
from experiments.files.errors import BadInput
from experiments.files.sheets import read_list, read_sheet, write_list
from experiments.files.text import decoded
from experiments.magic_city.lists import CARDS, CHALLENGES
from simulator.magic_city.settings import Card
from tests.conftest import ROOT
from tests.support.sheets import HEADER, HEADERS, HEX, as_xlsx

DATA = ROOT / "tests" / "data" / "sheets"
pytestmark = pytest.mark.filterwarnings("error::DeprecationWarning")


def table_of(kind):
    return list(csv.reader(io.StringIO(kind.shipped.read_text())))


def clean(kind):
    return read_list(kind.shipped, kind, SheetOptions())


def as_csv(rows, separator=",", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **style).writerows(rows)
    return text.getvalue()


def patched(workbook, pattern, replacement, parts=("sheet1.xml", "content.xml")):
    """A workbook with its first sheet's XML changed, as only other programs would write it."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(stream, "w", 8) as new:
        for name in old.namelist():
            part = old.read(name)
            if name.endswith(parts):
                part, count = re.subn(pattern, replacement, part)
                assert count
            new.writestr(name, part)
    return stream.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")

    def read(content, kind=CARDS, suffix="", **options):
        content = content.encode() if isinstance(content, str) else content
        path = folder / ("list.xlsx" if content.startswith(b"PK") else "list.csv")
        path.write_bytes(content)
        return read_sheet(path.with_name(path.name + suffix), kind, SheetOptions(**options))

    return read


def body(rows, change):
    return [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def with_art(rows):
    flavour = 'She said, "Vote;\nor else."'
    return [
        ["", *rows[0], "", *(f"Art {n}" for n in range(40))],
        *([n, *row, "todo", *[flavour] * 40] for n, row in enumerate(rows[1:])),
    ]


LAYOUTS = {
    "as it is": lambda rows: rows,
    "shouted headers": lambda rows: [[f"  {cell.upper()} " for cell in rows[0]], *rows[1:]],
    "art columns": with_art,
    "a title": lambda rows: [["Magic City, v3; points"], [], ["name", "draft"], *rows],
    "blank rows": lambda rows: [each for row in rows for each in (row, [], [""] * len(row))],
    "columns reversed": lambda rows: [row[::-1] for row in rows],
    "decimals": lambda rows: body(rows, lambda c: f"{c}.0" if c.isdigit() else c),
    "decimal commas": lambda rows: body(rows, lambda c: f"{c},00" if c.isdigit() else c),
    "scientific": lambda rows: body(rows, lambda c: f"{c}.00E+00" if c.isdigit() else c),
    "currency": lambda rows: body(rows, lambda c: f"${c}" if c.isdigit() else c),
    "padding": lambda rows: body(rows, lambda c: f"\u00a0{c} "),
    "header again": lambda rows: [*rows[:9], rows[0], *rows[9:]],
    "remarks": lambda rows: [*rows[:9], ["# the rest are new"], *rows[9:]],
    "totals": lambda rows: [*rows, ["Total", "", "120"][: len(rows[0])]],
}
SAVED_AS = {
    "csv": as_csv,
    "quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "semicolons": lambda rows: as_csv(rows, ";").encode("cp1252"),
    "code fence": lambda rows: f"```csv\n{as_csv(rows)}```\n",
    "sep line": lambda rows: ("sep=;\r\n" + as_csv(rows, ";")).encode("utf-8-sig"),
    "unicode text": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "xlsx": lambda rows: as_xlsx(Notes=[["name"], ["to do"]], List=rows),
}


@pytest.mark.parametrize("kind", [CARDS, CHALLENGES], ids=lambda kind: kind.name)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_in_every_format_reads_as_the_clean_file(read, kind, layout):
    for name, save in SAVED_AS.items():
        assert read(save(LAYOUTS[layout](table_of(kind))), kind).rows == clean(kind), name


@pytest.mark.parametrize(
    "names", [("Card Name", "Qty", "VP"), ("Title", "@count", "Victory Points")]
)
def test_other_names_for_headers_and_values(read, names):
    rows = [[names[0], "Type", *names[1:], "Effect", "No recall"]]
    for card in clean(CARDS):
        effect = card.effect.upper().replace("; ", ".\n") or "-"
        recall = "Yes" if card.no_recall else "FALSE"
        rows.append([card.name, card.type.lower(), card.copies, card.points or "", effect, recall])
    assert read(as_csv(rows)).rows == read(as_xlsx(Cards=rows)).rows == clean(CARDS)


def test_mapped_headers_win_over_a_prose_effect_column(read):
    rows = [["Nom", "Catégorie", "Nombre", "Points", "Code", "no_recall", "Effect"]]
    rows += [[*row, "Piochez deux cartes."] for row in table_of(CARDS)[1:]]
    columns = {"name": "nom", "type": "Catégorie", "copies": "Nombre", "effect": "Code"}
    sheet = read(as_csv(rows, ";").encode("cp1252"), columns=columns)
    (part,) = sheet.parts
    assert (sheet.rows, part.ignored, part.used["effect"]) == (clean(CARDS), ["Effect"], "Code")
    del columns["effect"]
    with pytest.raises(BadInput, match=re.escape('columns = {effect = "Code"}')) as refusal:
        read(as_csv(rows), columns=columns)
    assert len(refusal.value.mistakes) == 4


def test_every_mistake_is_told_with_sheet_row_column_and_nearest_word(read):
    rows = [["My cards"], HEADERS, ["Hex", "Magik", 1.5, 0, "drwa 2"], ["hex", "B", 999, 0, ""]]
    rows += [["Ball", "Event", 2, 3, ""], [datetime.date(2024, 3, 1), "A", "#REF!", "=1+1", ""]]
    with pytest.raises(BadInput) as refusal:
        read(as_xlsx(Deck=rows))
    expected = [
        ("3, column B (type)", "did you mean 'Magic'?"),
        ("3, column C (copies)", "'1.5' is not a plain whole number"),
        ("3, column E (effect)", "did you mean 'draw'?"),
        ("4, column A (name)", "in row 3 too"),
        ("4, column C (copies)", "at most 240"),
        ("5, column D (points)", "only Politics"),
        ("6, column A (name)", "a date"),
        ("6, column C (copies)", "#REF!"),
        ("6, column D (points)", "a formula with no stored value"),
    ]
    for mistake, (cell, words) in zip(refusal.value.mistakes, expected, strict=True):
        assert f"list.xlsx, sheet 'Deck', row {cell}: " in mistake
        assert words in mistake


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEADER + 'Hex,C,"1,5",0,', "'1,5' is not a plain whole number"),
        (HEADER + "Hex,C,2.000,0,", "'2.000' is not a plain whole number"),
        (HEADER + "Hex,C,,0,", "column C (copies): it is blank"),
        (HEADER + "#N/A,,,,", "the spreadsheet error #N/A"),
        (HEADER + "Spells,,,,\nHex,C,2,0,", "start it with #"),
        (HEADER + 'Hex,C,2,0,"draw 1\nBolt,C,2,0,', "row 2: a quotation mark"),
        (HEADER.replace(",", ";") + "Hex;C;2;0;draw 1; play 1", "the row has 6 cells"),
        ("name;type;points;effect;art\nHex;C;0;draw 1; play 1;\nOx;C;0;;", "the row has 6 cells"),
        ("name,type,copies,qty,points,effect\nHex,C,2,3,0,", "could each be copies"),
        ("name,type,copeis,points,effect\nHex,C,3,0,", "is it column C (copeis)?"),
        ("name,type,Qty to print,points,effect\nHex,C,3,0,", "is it column C (Qty to print)?"),
        ("name,type,copies,Punkte,effect\nHex,C,3,0,", "no column 'points' among 'Punkte'"),
        (HEADER.strip() + ",no_recall\nBall,B,2,0,,maybe", "neither yes nor no"),
        (HEADER, "no cards follow the header"),
        ("", "it is empty"),
        (b"\xd0\xcf\x11\xe0 old", "save it again as plain xlsx"),
        (b"PK\x03\x04 cut short", "cannot be read as an xlsx, ods or xls workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
)
def test_what_is_in_doubt_is_refused(read, content, words):
    with pytest.raises(BadInput, match=re.escape(words)):
        read(content)


def test_what_is_assumed_is_said(read):
    sheet = read("name,type,Anzahl,points,effect\nMayor,Politics,3,,")
    assert sheet.rows == (Card(name="Mayor", type="A", copies=2, points=0),)
    assert 'columns = {copies = "HEADER"}' in sheet.warnings[0]
    assert "scores 0" in sheet.warnings[1]
    assert not read("name,type,copy,points,effect\nHex,C,,,", columns={"copies": ""}).warnings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_and_odd_texts_decode_exactly(encoding):
    names = ["é", "ÉÉÉ", "Hex™", "5 €", "Ação", "N°1", "“Vote”", "Déjà vu", "coding: cp1252 é"]
    forms = ["{}", "{} ", 'title = "{}"\n', HEADER + "{},C,2,0,\n", "{}\tC\t2\n"]
    for text in ["", "x", *(form.format(name) for name in names for form in forms)]:
        assert decoded("f", text.encode(encoding))[0] == text


@pytest.mark.parametrize(
    ("file", "encoding", "garbled", "name"),
    [
        ("mac-roman.csv", "Mac Roman", "DŽputŽ", "Député"),
        ("cyrillic.csv", "windows-1251", "ßðìàðêà", "Ярмарка"),
    ],
)
def test_an_encoding_that_is_not_unicode_is_named_and_can_be_set(
    read, file, encoding, garbled, name
):
    data = (DATA / file).read_bytes()
    (warning,) = read(data).warnings
    assert f"read as Windows-1252, which gives '{garbled}'" in warning
    assert 'encoding = "NAME" under [sheets.cards]' in warning
    for saved in (data, data.decode(encoding).encode()):  # saving it as UTF-8 later does no harm
        sheet = read(saved, encoding=encoding)
        assert (sheet.rows[0].name, sheet.warnings) == (name, [])


def test_a_refusal_names_the_encoding_too(read):
    with pytest.raises(BadInput, match="read as Windows-1252"):
        read("Имя,type,points,effect\nHex,C,0,".encode("cp1251"))
    with pytest.raises(ValueError, match="'klingon' is not an encoding"):
        SheetOptions(encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["Hex", "Hex™", "Ярмарка", "一"])
def test_utf_16_without_its_mark_is_never_misread(read, encoding, name):
    with pytest.raises(BadInput, match="save it as UTF-8, or name its encoding"):
        read(f"{HEADER}{name},C,2,0,".encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "shift-jis"])
def test_text_that_cannot_be_told_is_read_once_its_encoding_is_named(read, encoding):
    data = (HEADER + "市長、,C,2,0,,").replace("effect", "effect,notes") + "市長、" * 20
    data = data.encode(encoding)
    assert read(data, encoding=encoding).rows[0].name == "市長、"
    with pytest.raises(BadInput, match="name its encoding"):
        read(data)


def test_a_stray_quote_in_flavour_text_is_harmless(read):
    text = 'name\ttype\tcopies\tpoints\teffect\tflavour\nHex\tC\t2\t0\ttake 1\t"Boo," she said\n'
    assert [card.effect for card in read(text).rows] == ["take 1"]


def test_challenges_may_be_spelled_out_and_counted(read):
    text = 'Letters,VP,Qty\n"b, a",2,2\nMagic + Politics + Magic,3,1\nDD,1,0'
    assert [row.letters for row in read(text, CHALLENGES).rows] == ["AB", "AB", "ACC"]


def test_of_several_card_sheets_one_must_be_named(read):
    book = as_xlsx(Old=[HEADERS, HEX], New=[HEADERS, ["Bolt", *HEX[1:]]])
    with pytest.raises(BadInput, match="the sheets 'Old', 'New' could each be the cards"):
        read(book)
    with pytest.raises(BadInput, match="did you mean 'New'"):
        read(book, sheet="Nwe")
    assert read(book, sheet="new").rows[0].name == read(book, suffix="#New").rows[0].name == "Bolt"


def case(name, **options):
    return read_sheet(DATA / name, CARDS, SheetOptions(**options))


def test_a_sheet_that_is_not_read_is_named(tmp_path, caplog):
    (path := tmp_path / "a.xlsx").write_bytes(as_xlsx(Cards=[HEADERS, HEX], Ideas=[["name"]]))
    assert len(read_list(path, CARDS, SheetOptions())) == 1
    assert "not from 'Ideas'" in caplog.text


def test_one_tab_of_several_is_not_taken_for_the_whole_list():
    cure = 'sheet = ["Politics", "Event", "Magic", "Hireling"] under [sheets.cards]'
    with pytest.raises(BadInput, match=re.escape(cure)):
        case("tab-per-type.xlsx")
    assert not case("tab-per-type.xlsx", sheet="Politics").skipped
    with pytest.raises(BadInput, match=re.escape('sheet = ["Politics", "Event"]')):
        case("tab-per-type-alike.xlsx")


def test_the_named_sheets_are_joined():
    alike = case("tab-per-type-alike.xlsx", sheet=["Politics", "Event", "event"])
    assert [(card.name, card.copies) for card in alike.rows] == [("Rally", 30), ("Storm", 30)]
    sheet = case("tab-per-type.xlsx", sheet=["Event", "Politics", "Magic", "Hireling"])
    cards = "".join(f"{card.type}{card.points} " for card in sheet.rows)
    assert cards == "B0 A2 A1 A3 C0 D0 "
    assert ["no column 'points', so it counts as blank" in w for w in sheet.warnings] == [True] * 3


def test_joined_sheets_are_checked_as_one_list(read):
    typo = [["name", "type", "pionts", "effect"], ["Mayor", "A", 3]]
    book = as_xlsx(A=[HEADERS, HEX], B=[HEADERS, [*HEX[:4], "take 2"]], C=typo, D=[])
    for sheets, words in [
        (["A", "B"], "sheet 'B', row 2, column A (name): 'Hex' is in row 2 of sheet 'A' too"),
        (["A", "C"], "is it column C (pionts)?"),
        (["A", "D"], "sheet 'D': it is empty"),
        (["A", "Spells"], "no sheet 'Spells'; the choices are A, B, C, D"),
    ]:
        with pytest.raises(BadInput, match=re.escape(words)):
            read(book, sheet=sheets)


def test_a_line_that_a_line_break_left_is_named(read):
    stray = "row 4: 'score 3' looks like the rest of row 3, column "
    with pytest.raises(BadInput, match=stray + "F"):
        case("line-break.tsv")
    with pytest.raises(BadInput, match=stray + "E"):
        read(HEADER.strip() + ",art\nOx,C,2,0,,\nHex,C,2,0,draw 2\nscore 3,hex.png")
    (warning,) = read("id," + HEADER + "1,Hex,C,2,0,draw 2\nPrinted in May").warnings
    assert "row 3: the line 'Printed in May' is left out" in warning


@pytest.mark.parametrize("more", ["", "Bellows\tC\t2\n"])
def test_rows_without_their_last_blank_cells_are_not_blamed_on_a_line_break(read, more):
    with pytest.raises(BadInput) as refusal:
        read(HEADER.replace(",", "\t") + f"Anvil\tC\t2\n{more}Anvil\tC\t3\n")
    (mistake,) = refusal.value.mistakes
    assert "'Anvil' is in row 2 too, with a difference in copies" in mistake


def test_identical_rows_are_copies(read):
    sheet = read(HEADER + "Hex,C,1,0,take 1\nOx,D,2,0,\nHex,C,1,0,take 1\nHex,Magic,1,0,take 1")
    assert [(card.name, card.copies) for card in sheet.rows] == [("Hex", 3), ("Ox", 2)]
    assert "'Hex' is in row 2 too; both count" in sheet.warnings[0]
    with pytest.raises(BadInput, match=r"row 3, column C.*at most 240"):
        read(HEADER + "Hex,C,200,0,\n" * 2)


@pytest.mark.parametrize("cell", ["N/A", "n/a", "NA", "n.a."])
def test_not_applicable_is_the_default_where_a_column_has_one(read, cell):
    assert read(f"{HEADER}{cell},C,2,{cell},{cell}").rows == (Card(name=cell, type="C", copies=2),)
    with pytest.raises(BadInput, match=r"column C \(copies\): .* is not a plain whole number"):
        read(f"{HEADER}Hex,C,{cell},0,")


def test_a_pivot_tables_cache_does_not_count_towards_the_limit(read):
    stream = io.BytesIO(as_xlsx(Cards=[HEADERS, HEX]))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/pivotCache/pivotCacheRecords1.xml", b" " * 31_000_000)
    assert [card.name for card in read(stream.getvalue()).rows] == ["Hex"]


def test_a_row_that_only_adds_up_a_column_is_a_total(read):
    sheet = case("bare-total.csv")
    assert [card.copies for card in sheet.rows] == [2, 3]
    assert "row 4: left out, as a row of totals" in sheet.warnings[0]
    with pytest.raises(BadInput, match="name the card"):
        read(HEADER + "Hex,C,2,0,\n,,3,,")


@pytest.mark.parametrize("name", ["checkboxes.csv", "checked.csv"])
def test_checkboxes_are_read(name):
    assert [(c.name, c.no_recall) for c in case(name).rows] == [("Storm", True), ("Fair", False)]


def test_a_designers_own_words_are_told_once_each_and_can_be_mapped():
    with pytest.raises(BadInput) as refusal:
        case("own-types.csv")
    _, minion, _, _ = refusal.value.mistakes
    assert "row 3, column B (Type), and 1 more below: 'Minion' is not a card type" in minion
    assert 'words.type = {"Minion" = ' in minion
    assert "did you mean" not in str(refusal.value)
    types = {"vote": "Politics", "Minion": "Hireling", "Base": "B", "Item": "magic"}
    assert [card.type for card in case("own-types.csv", words={"type": types}).rows] == [*"ADDBC"]
    with pytest.raises(BadInput, match=r"^sheets.cards.words.type.Item: 'Magik' is not[^\n]*$"):
        case("own-types.csv", words={"type": types | {"Item": "Magik"}})
    with pytest.raises(BadInput, match="did you mean 'type'"):
        case("own-types.csv", words={"typ": types})


def test_nothing_far_off_is_guessed(read):
    (warning,) = case("cost-hint.csv").warnings
    assert "no column 'copies'" in warning
    assert "Cost" not in warning
    with pytest.raises(BadInput, match="cannot read 'won' in 'if you won'; after 'if you' can"):
        read(HEADER + "Judge,C,2,0,if you won")


def test_formulas_give_their_stored_values(read):
    book = as_xlsx(Cards=[HEADERS, ["Hex", "Magic", "=1+2", 0, '=""']])
    stored = patched(book, rb"<f>1\+2</f><v ?/?>(</v>)?", b"<f>1+2</f><v>3</v>")
    stored = patched(stored, rb'<c r="E2"', b'<c r="E2" t="str"')
    assert read(stored).rows == (Card(name="Hex", type="C", copies=3),)
    with pytest.raises(BadInput, match="no stored value"):  # zeros that only hold the place
        read(patched(book, rb"</f><v ?/?>(</v>)?", b"</f><v>0</v>"))


def test_a_merged_cell_speaks_for_each_of_its_rows(read):
    book = as_xlsx(merge="E2:E3", Cards=[HEADERS, HEX, ["Bolt", "Magic", 2, 0]])
    assert [card.effect for card in read(book).rows] == ["take 1", "take 1"]


@pytest.mark.parametrize("ending", ["ods", "xls"])
def test_workbooks_as_libreoffice_saves_them(read, ending):
    """They have a title, formulas, a comment, and an effect of two lines merged over two rows."""
    sheet = read_sheet(DATA / f"saved.{ending}#Cards", CARDS, SheetOptions())
    assert sheet.rows == (
        Card(name="Député", type="A", copies=3, points=2, effect="draw 1; play 1"),
        Card(name="Storm Front", type="B", copies=2, effect="draw 1; play 1", no_recall=True),
        Card(name="Hex", type="C", copies=2),
    )
    assert not sheet.warnings


@pytest.mark.parametrize("ending", ["ods", "xls"])
def test_an_error_cell_is_refused_by_its_place(ending):
    with pytest.raises(BadInput, match=r"row 2, column B.*it holds the error #DIV/0!"):
        read_sheet(DATA / f"saved.{ending}", CHALLENGES, SheetOptions())


def test_an_ods_cell_with_no_plain_value_is_not_taken_for_blank(read):
    book = (DATA / "saved.ods").read_bytes()
    with pytest.raises(BadInput, match=r"(?s)row 2, column B.*#DIV/0!.*row 3, column B.*a date"):
        read(book, CHALLENGES)
    with pytest.raises(BadInput, match=r"row 4, column C.*no stored value"):
        read(patched(book, rb'(of:=1\+2").*?</text:p>', rb"\1>"))


def test_strict_open_xml_is_read(read):
    book = as_xlsx(Cards=[HEADERS, HEX, ["Bolt", "Magic", 2, "#REF!"]])
    for old, new, parts in [
        (b"spreadsheetml/2006/main", b"spreadsheetml/main", ("workbook.xml", "sheet1.xml")),
        (b"officeDocument/2006/rel", b"officeDocument/rel", ("workbook.xml", ".rels")),
    ]:
        book = patched(
            book, b"schemas.openxmlformats.org/" + old, b"purl.oclc.org/ooxml/" + new, parts
        )
    with pytest.raises(BadInput, match=r"row 3, column D.*#REF!"):
        read(book)
    mended = patched(book, b't="e"><v>#REF!', b"><v>0")
    assert [card.name for card in read(mended).rows] == ["Hex", "Bolt"]


def repeated(rows):
    """An ods file whose rows each stand for that many."""
    row = b'<table:table-row table:number-rows-repeated="%d">' % rows
    return patched((DATA / "cards.ods").read_bytes(), b"<table:table-row>", row)


def far_cell(reference):
    row = re.sub(r"\D", "", reference)
    cell = f'<row r="{row}"><c r="{reference}"><v>1</v></c></row></sheetData>'
    return patched(as_xlsx(Cards=[HEADERS, HEX]), b"</sheetData>", cell.encode())


def padded(filling):
    return patched(as_xlsx(Cards=[HEADERS, HEX]), b"</sheetData>", filling + b"</sheetData>")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: b"x" * 20_000_001, "limit of 20 MB"),
        (lambda: HEADER + "".join(f"C{n},C,1,0,\n" for n in range(501)), "limit of 500 cards"),
        (lambda: HEADER + "x\n" * 20_001, "limit of 20,000 rows"),
        (lambda: HEADER + "x," * 1001, "limit of 1,000 columns"),
        (lambda: HEADER + "," * 500_001, "limit of 500,000 cells"),
        (lambda: HEADER + "x" * 200_000, "limit of 131,072 characters"),
        (lambda: HEADER + "Hex,C,2,0," + "draw 1;" * 50, "at most 300 characters"),
        (lambda: HEADER + "Hex,C,2,0," + "draw 1;" * 25, "at most 24 steps"),
        (lambda: padded(b" " * 31_000_000), "limit of 30 MB"),
        (lambda: padded(b"<row/>" * 500_001), "limit of 500,000 cells"),
        (lambda: far_cell("A1048576"), "limit of 20,000 rows"),
        (lambda: far_cell("ALL20000"), "limit of 5,000,000 cells"),
        (lambda: repeated(10**9), "limit of 500,000 cells"),
        (lambda: repeated(15_000), "limit of 20,000 rows"),
        (lambda: as_xlsx(**{f"S{n}": [] for n in range(201)}), "limit of 200 sheets"),
        (lambda: far_cell("XFD3"), "limit of 1,000 columns"),
    ],
)
def test_a_refusal_names_its_limit(read, make, limit):
    with pytest.raises(BadInput, match=limit):
        read(make())


def test_a_written_list_keeps_names_as_text(read):
    names = ["=1+1", "+2 Sword", "-Ish", "@home", "'=x", "'Tis", "#1 Fan", "Total", 'A "B", C; 1.0']
    cards = tuple(Card(name=name, type="B", no_recall=True) for name in names)
    text = write_list(cards)
    assert not any(row[0].startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(text)))
    assert read(text).rows == cards


WORDS = [
    *HEADERS,
    "draw",
    "score",
    "qty",
    "no_recall",
    "letters",
    "A",
    "Magic",
    "in reserve:",
    "per",
]
CELLS = st.one_of(
    st.sampled_from([*WORDS, "", "x", "2", "2.0", "-1", "1e9", "#REF!", "=A1", "Total", '"', "'="]),
    st.text(max_size=8),
)
NAMES = st.text(min_size=1, max_size=12)


def rows_or_refusal(read, content, kind=CARDS, **options):
    try:
        rows = read(content, kind, **options).rows
    except BadInput as refusal:
        assert refusal.mistakes and all("list." in each for each in refusal.mistakes)
        return
    assert not rows or read(write_list(rows), kind).rows == rows


@settings(max_examples=200)
@given(st.binary(max_size=200), st.sampled_from([b"", HEADER.encode(), b"\xff\xfe", b"sep="]))
def test_any_bytes_give_a_list_or_a_refusal(read, data, start):
    rows_or_refusal(read, start + data)


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.sampled_from([CARDS, CHALLENGES]),
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 6), CELLS), max_size=3),
    st.sampled_from(",;\t"),
    st.dictionaries(st.just("points"), CELLS),
)
def test_any_cells_give_a_list_that_reads_back_or_a_refusal(read, kind, edits, separator, columns):
    rows = [row + [""] * (7 - len(row)) for row in table_of(kind)[:3]]
    for row, column, cell in edits:
        rows[row][column] = cell
    rows_or_refusal(read, as_csv(rows, separator), kind, columns=columns)


@settings(max_examples=200)
@given(NAMES)
def test_any_name_that_is_read_can_be_written(read, name):
    rows_or_refusal(read, as_csv([HEADERS, [name, *HEX[1:]]]))


@settings(max_examples=60)
@given(st.integers(0, 700), st.sampled_from([b"", b"<", b"9", b'"', b"Z99", b"-", b"\xff"]))
def test_a_damaged_workbook_gives_a_list_or_a_refusal(read, place, damage):
    book = as_xlsx(Cards=[HEADERS, HEX])
    rows_or_refusal(read, patched(book, rb"(?s)^(.{%d})." % place, lambda m: m[1] + damage))
