"""Cells of a workbook whose value is not known: errors, and formulas that were never computed."""

import io
import zipfile

import pytest
import xlsxwriter
from test_tables import read, rows

from fcagraph.errors import InputError

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
ERROR = '<c r="{}" t="e"><f>1/0</f><v>#DIV/0!</v></c>'
UNCOMPUTED = '<c r="{}"><f>1+1</f><v></v></c>'
BIRDS = [["name", "flies", "swims"], ["duck", "X", "X"], ["owl", "X", ""], ["pike", "", "X"]]


def workbook(*sheets, strings="", after=""):
    """A workbook with this XML as the rows of its sheets, and as its shared strings."""
    plain, packed = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain) as book:
        for _ in sheets:
            book.add_worksheet().write(0, 0, "text")
    with zipfile.ZipFile(plain) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(' fullCalcOnLoad="1"', "")
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{MAIN}">{strings}</sst>'
    for number, xml in enumerate(sheets, 1):
        xml = f'<worksheet xmlns="{MAIN}"><sheetData>{xml}</sheetData>{after}</worksheet>'
        parts[f"xl/worksheets/sheet{number}.xml"] = xml
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return packed.getvalue()


def sheet(table, **special):
    """The XML of a table that starts at B2, with the XML of some cells given by their address."""
    xml = ""
    for line, row in enumerate(table, 2):
        xml += f'<row r="{line}">'
        for letter, text in zip("BCDE", row, strict=False):
            cell = text and f'<c r="{{}}" t="inlineStr"><is><t>{text}</t></is></c>'
            xml += special.get(f"{letter}{line}", cell).format(f"{letter}{line}")
        xml += "</row>"
    return xml


@pytest.mark.parametrize("address", ["B3", "C2", "C4", "D5"], ids=["name", "head", "mark", "last"])
@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (ERROR, "holds the error '#DIV/0!'.*--missing '#DIV/0!'"),
        ('<c r="{}" t="e"><v>#SPILL!</v></c>', "holds the error '#SPILL!'"),
        (UNCOMPUTED, "holds a formula whose value was not saved.*recalculate"),
        ('<c r="{}" t="str"><f t="shared" si="0"/></c>', "holds a formula"),
    ],
    ids=["error", "newer error", "formula", "shared formula"],
)
def test_an_unknown_cell_is_refused_with_its_address(address, cell, message):
    with pytest.raises(InputError, match=f"Cell {address} {message}"):
        read(workbook(sheet(BIRDS, **{address: cell})))


@pytest.mark.parametrize("shape", ["pairs", "baskets", "cross"])
@pytest.mark.parametrize("cell", [ERROR, UNCOMPUTED], ids=["error", "formula"])
def test_in_every_shape(shape, cell):
    table = [["objects \\ attributes" if shape == "cross" else "who", "a"], ["u", "X"], ["v", ""]]
    with pytest.raises(InputError, match="Cell C4"):
        read(workbook(sheet(table, C4=cell)), as_=shape)


def test_missing_settles_errors_as_in_csv():
    data = workbook(sheet(BIRDS, C4=ERROR))
    context = read(data, missing="#div/0!", negate=True)
    saved = "name,flies,swims\nduck,X,X\nowl,#DIV/0!,\npike,,X\n"
    assert context == read(saved, missing="#div/0!", negate=True)
    assert rows(context)["owl"] == "not swims" and read(data, like=context.reading) == context
    for cell in ERROR, UNCOMPUTED:
        with pytest.raises(InputError, match="Cell C4"):
            read(workbook(sheet(BIRDS, C4=cell)), missing="#N/A")


@pytest.mark.parametrize("cell", [ERROR, UNCOMPUTED], ids=["error", "formula"])
def test_cells_that_are_not_read_do_no_harm(cell):
    clean, data = workbook(sheet(BIRDS)), workbook(sheet(BIRDS, C4=cell))
    dropped = read(data, drop="flies")
    assert dropped == read(clean, drop="flies") == read(data, columns="swims")
    assert read(data, like=dropped.reading) == dropped
    assert read(data, object="name", attribute="swims").extent("X") == ("duck", "pike")
    assert read(workbook(sheet([["a"]], B2=cell), sheet(BIRDS))) == read(clean)
    titled = sheet([["Birds of the lake", ""], [], *BIRDS], B2=cell)
    assert read(workbook(titled)) == read(clean)


def test_computed_formulas_are_their_values():
    cells = {
        "C3": '<c r="{}" t="str"><f>"X"</f><v>X</v></c>',
        "D4": '<c r="{}" t="str"><f>""</f><v></v></c>',
        "C5": '<c r="{}"><f>1-1</f><v>0</v></c>',
        "D5": "<c><f>1</f><v>1</v></c>",
    }
    assert read(workbook(sheet(BIRDS, **cells))) == read(workbook(sheet(BIRDS)))


def test_a_sheet_of_nothing_but_formulas_is_not_passed_over():
    formulas = {f"{letter}{line}": UNCOMPUTED for letter in "BCD" for line in range(2, 6)}
    with pytest.raises(InputError, match=r"Cell B\d holds a formula"):
        read(workbook(sheet([["a", "b"], ["c", "d"]]), sheet(BIRDS, **formulas)))


def test_the_zero_that_xlsxwriter_saves_is_no_value():
    def saved(*values):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file) as book:
            page = book.add_worksheet()
            page.write_column(0, 0, ["name", "duck", "pike"])
            page.write(0, 1, "flies")
            for row, value in enumerate(values, 1):
                page.write_formula(row, 1, f'=IF(A{row + 1}="duck",1,0)', None, value)
        return file.getvalue()

    with pytest.raises(InputError, match="Cell B2 holds a formula"):
        read(saved(0, 0))
    assert rows(read(saved(1, 0))) == {"duck": "flies", "pike": ""}
