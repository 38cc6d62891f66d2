"""From a source to a record: which format it is, and which reader takes it."""

import re
from pathlib import Path

import numpy as np

from fcagraph.errors import InputError
from fcagraph.formats.baskets import read_baskets
from fcagraph.formats.cxt import is_cxt, read_cxt
from fcagraph.formats.delimited import (
    SEPARATORS,
    find_dialect,
    read_delimited,
    read_words,
    sample_lines,
)
from fcagraph.formats.grid import Grid
from fcagraph.formats.layout import Table, find_table, is_baskets, is_cross_table, without_rules
from fcagraph.formats.oal import is_oal, read_oal
from fcagraph.formats.options import GRID_SHAPES, Options, many_columns
from fcagraph.formats.pairs import is_pairs, read_pairs
from fcagraph.formats.record import Record, Report
from fcagraph.formats.sheets import is_own, read_own
from fcagraph.formats.slf import read_slf
from fcagraph.formats.source import Readable, Source, decode, open_source
from fcagraph.formats.table import read_table

_TABLE_OPTIONS = (
    "id_column",
    "header",
    "object",
    "attribute",
    "split",
    "scale",
    "negate",
    "missing",
)
_SUFFIXES = {".cxt": "cxt", ".cex": "cex", ".slf": "slf", ".oal": "oal", ".json": "json"}
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{])')


def read(readable: Readable, options: Options, report: Report) -> Record:
    source = open_source(readable)
    if source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")):
        if options.as_ not in (None, *GRID_SHAPES):
            raise InputError(f"It is a workbook or Parquet, which --as {options.as_} cannot read.")
        options.refuse("a workbook or Parquet", "encoding", "delimiter")
        return _read_binary(source, options, report)
    text = _text(source, options, report)
    if not text or text.isspace():
        raise InputError("It is empty.")
    form = options.as_ or _form(text, source.suffix, options)
    if form != "cex":
        options.refuse("a file without sheets", "sheet")
    if form in (None, *GRID_SHAPES):
        record = _read_cells(text, source, options, report)
    else:
        options.refuse(f"a {form} file", *_TABLE_OPTIONS, *(["delimiter"] * (form != "oal")))
        record = _select(_read_context(form, text, options, report), options, report)
    if options.encoding:
        record.reading["encoding"] = options.encoding
        report.details.append(options.encoding)
    return record


def _text(source: Source, options: Options, report: Report) -> str:
    """The text. An encoding that the user once named takes the place of a guess."""
    attempt = Report()
    earlier = None if options.encoding else options.like.get("encoding")
    try:
        text = decode(source.data, options.encoding, attempt)
    except InputError:
        if not earlier:
            raise
        attempt.notice("unreadable")
    if earlier and attempt.notices:
        options.encoding = earlier
        return decode(source.data, earlier, report)
    report.details += attempt.details
    report.notices += attempt.notices
    return text


def _form(text: str, suffix: str, options: Options) -> str | None:
    """The format of a file that declares its own names; None for one of cells."""
    start = text[:2000].lstrip().lower()
    if is_cxt(text):
        return "cxt"
    if start.startswith(("<?xml", "<conceptualsystem", "<!doctype", "<html")):
        return "cex"
    if start.startswith("[lattice]"):
        return "slf"
    if _JSON.match(start):
        return "json"
    if start.startswith("@relation") or "\n@attribute " in start:
        raise InputError("It is ARFF, which is not read. Save it as CSV.")
    if suffix in _SUFFIXES or options.shape:
        return _SUFFIXES.get(suffix)
    tabular = suffix in (".csv", ".tsv", ".dat") or options.delimiter
    return "oal" if options.like.get("shape") == "oal" or (not tabular and is_oal(text)) else None


def _read_context(form: str | None, text: str, options: Options, report: Report) -> Record:
    if form == "cxt":
        return read_cxt(text, report)
    if form == "slf":
        return read_slf(text, report)
    if form == "oal":
        earlier = options.like.get("delimiter") if options.like.get("shape") == "oal" else None
        kept = earlier if earlier == ";" or ";" not in text else None
        return read_oal(text, options.delimiter or kept, report)
    if form == "cex":
        from fcagraph.formats.cex import read_cex

        return read_cex(text, options, report)
    from fcagraph.formats.documents import read_json

    return read_json(text, report)


def _read_binary(source: Source, options: Options, report: Report) -> Record:
    if source.data.startswith(b"PAR1"):
        from fcagraph.formats.frames import parquet_table

        options.refuse("Parquet", "sheet", "header")
        record = read_columns(parquet_table(source.data, options, report), options, report)
        report.details.append("Parquet")
        return record
    from fcagraph.formats.workbook import read_workbook

    sheet, grid = read_workbook(source.data, options, report)
    record = _read_grid(grid, None, options, report)
    record.reading["sheet"] = sheet
    return record


def _read_cells(text: str, source: Source, options: Options, report: Report) -> Record:
    earlier = options.like.get("delimiter")
    fimi = options.shape == "fimi"
    dialect = find_dialect(text, options.delimiter, earlier)
    if options.delimiter is None and dialect["delimiter"] == "\t":
        # In a FIMI file a tab is white space like any other.
        numeric = not "".join(sample_lines(text)).strip("0123456789 \t")
        if fimi or (numeric and source.suffix in (".dat", ".fimi") and not options.shape):
            dialect["delimiter"] = " "
    if dialect["delimiter"] is None:
        # One cell a row, or words? In a CSV file "New York" is one cell.
        worded = source.suffix not in (".csv", ".tsv") or _mostly_spaced(text)
        words = fimi or (earlier == " " if options.like.get("shape") in GRID_SHAPES else worded)
        dialect["delimiter"] = " " if words else ","
    delimiter = dialect["delimiter"]
    if delimiter == " " and '"' not in text:
        grid = read_words(text)
    else:
        grid = read_delimited(text, dialect)
    if delimiter == " " and not options.shape and not _is_matrix(grid) and not options.scale:
        fimi = options.id_column is None or options.id_column == "1"
    if fimi:
        record = read_baskets(grid.cleaned(), "fimi", source.path, options, report)
        record = _select(record, options, report)
    else:
        record = _read_grid(grid, source.path, options, report)
        if delimiter != ",":
            report.details.append(f"separated by {SEPARATORS.get(delimiter, repr(delimiter))}")
    record.reading["delimiter"] = delimiter
    return record


def _mostly_spaced(text: str) -> bool:
    lines = sample_lines(text)
    return (
        bool(lines)
        and all(" " in line.strip() for line in lines[:1])
        and (2 * sum(" " in line.strip() for line in lines) > len(lines))
    )


def _is_matrix(grid: Grid) -> bool:
    """Words in rows of one length that are marks: FIMI never has an item twice in a row."""
    grid = grid.keep(grid.used > 0).part(0, 500)
    if len(grid) < 2 or not is_cross_table(grid):
        return False
    rows = [grid.texts(row) for row in range(len(grid))]
    return any(len(set(row)) < len(row) for row in rows) or (
        len({len(row) for row in rows}) == 1 and len({tuple(row) for row in rows}) > 1
    )


def _read_grid(grid: Grid, path: Path | None, options: Options, report: Report) -> Record:
    if is_own(grid) and options.as_ in (None, "cross"):
        options.refuse("an exported cross table", *_TABLE_OPTIONS)
        return _select(read_own(grid, report), options, report)
    grid = grid.cleaned()
    table = without_rules(grid)
    if not len(table):
        raise InputError("It is empty.")
    shape = options.shape
    tabular = options.scale or options.split or options.id_column not in (None, "1", "none")
    if shape in ("baskets", "fimi") or (shape is None and not tabular and is_baskets(table)):
        return _select(
            read_baskets(grid, shape or "baskets", path, options, report), options, report
        )
    return read_columns(find_table(table, options, report), options, report)


def read_columns(table: Table, options: Options, report: Report) -> Record:
    """Read named columns as pairs or as a table."""
    if options.shape == "pairs" or (options.shape is None and is_pairs(table, options)):
        return read_pairs(table, options, report)
    if options.shape not in (None, "table", "cross"):
        raise InputError(f"Named columns cannot be read as {options.shape}. Use --as table.")
    return read_table(table, options, report)


def _select(record: Record, options: Options, report: Report) -> Record:
    """Apply `--columns` and `--drop` where the attributes are the columns."""
    names = record.attributes
    only = many_columns(options.columns, names) or options.like.get("keep")
    dropped = many_columns(options.drop, names) or options.like.get("drop", [])
    if not only and not dropped:
        return record
    wanted = set(only or names) - set(dropped)
    kept = np.array([name in wanted for name in names], bool)
    crosses = kept[record.columns]
    report.details.append(f"without {len(names) - kept.sum():,} of its attributes")
    return Record(
        record.objects,
        [name for name in names if name in wanted],
        record.rows[crosses],
        (np.cumsum(kept) - 1)[record.columns[crosses]],
        record.reading | {"keep": only or [], "drop": dropped},
    )
