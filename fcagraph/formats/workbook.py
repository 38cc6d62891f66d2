"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fcagraph.errors import InputError
from fcagraph.formats.grid import CORNER, Grid, cell_text
from fcagraph.formats.limits import MAX_BYTES, check_limit
from fcagraph.formats.options import Options, find_column
from fcagraph.formats.record import Report, listed, quoted
from fcagraph.text import guard_formula, unguard_formula

# Calamine holds a sheet densely, from its first filled cell to its last.
MAX_SHEET_CELLS = 50_000_000
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")
# XML has no place for most control characters, and XlsxWriter takes <r>...</r> for markup.
_UNFIT = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_|\A<r>.*</r>\Z", re.DOTALL)


def read_workbook(data: bytes, options: Options, report: Report) -> tuple[str, Grid]:
    """The name and the cells of the sheet that was asked for, or else of the fullest."""
    try:
        _check_archive(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _choose(workbook, options, report)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except InputError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(
            f"It is not a readable .xlsx workbook ({error}). "
            "Save it as .xlsx, without a password, or as CSV."
        ) from None
    report.details.append(f"sheet {quoted(name)}")
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    # A cell that is merged down a column is kept in its first row, but belongs to them all.
    for (first, column), (last, other) in sheet.merged_cell_ranges:
        if column == other and 0 <= first - top < len(rows) and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    texts = ([cell if type(cell) is str else cell_text(cell) for cell in row] for row in rows)
    return name, Grid.of(enumerate(texts, top + 1))


def _check_archive(data: bytes) -> None:
    """Refuse, before Calamine allocates for it, a workbook that would unfold past the limits."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile("an archive of another kind")
        check_limit(sum(part.file_size for part in parts), MAX_BYTES, "bytes when unpacked")
        for part in parts:
            height, widest = 0, b""
            for match in _FILLED_CELL.finditer(archive.read(part)):
                letters, row = match.groups()
                height = max(height, int(row[:12]))
                if len(letters) > len(widest) or (len(letters) == len(widest) and letters > widest):
                    widest = letters
            width = sum((c - 64) * 26**n for n, c in enumerate(widest.upper()[:8][::-1]))
            check_limit(height * width, MAX_SHEET_CELLS, "cells in a sheet, blank ones included")


def _choose(workbook: CalamineWorkbook, options: Options, report: Report) -> str:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if options.sheet is not None:
        if (name := find_column(options.sheet, names)) is None:
            raise InputError(f"There is no sheet {quoted(options.sheet)}. It has {listed(names)}.")
        return name
    if (earlier := options.like.get("sheet")) in names:
        return str(earlier)
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if len(names) == 1:
        return names[0]
    sizes = {}
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height:
            sizes[name] = (sheet.width > 1, sheet.height * sheet.width)
    if not sizes:
        raise InputError("It is empty.")
    name = max(sizes, key=sizes.__getitem__)
    if others := [other for other in sizes if other != name]:
        if earlier:
            raise InputError(
                f"It lacks the sheet {quoted(earlier)}. Choose among {listed(sizes)} with --sheet."
            )
        report.notice(f"Read the largest sheet, and not {listed(others)}. --sheet chooses another.")
    return name


def write_workbook(
    file: BinaryIO, objects: Sequence[str], attributes: Sequence[str], lists: Iterator[list[int]]
) -> None:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    check_limit(len(objects), _EXCEL_ROWS - 1, "objects in a sheet")
    check_limit(len(attributes), _EXCEL_COLUMNS - 1, "attributes in a sheet")
    check_limit((len(objects) + 1) * (len(attributes) + 1), MAX_SHEET_CELLS, "cells in a sheet")
    for name in (*objects, *attributes):
        if _UNFIT.search(name):
            raise InputError(f"A workbook cannot hold the name {quoted(name)}. Export to .json.")
    packed = io.BytesIO()
    with Workbook(packed, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("context")
        # The text format keeps a name from turning into a formula when its cell is edited.
        heading = workbook.add_format({"bold": True, "num_format": "@"})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 24)
        for column, name in enumerate([CORNER, *attributes]):
            sheet.write_string(0, column, _guarded(name), heading)
        for row, (name, crosses) in enumerate(zip(objects, lists, strict=True), 1):
            sheet.write_string(row, 0, _guarded(name), heading)
            for column in crosses:
                sheet.write_string(row, column + 1, "X")
    file.write(packed.getvalue())


def _guarded(name: str) -> str:
    """A text cell is never a formula, so only a name that looks guarded needs a guard."""
    return name if unguard_formula(name) == name else guard_formula(name)
