"""From a source to a record: which format it is, and which reader takes it."""

import re
from pathlib import Path

import numpy as np

from fcagraph.core.text import counted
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
from fcagraph.formats.limits import check_json
from fcagraph.formats.many_valued import read_table
from fcagraph.formats.oal import is_oal, read_oal
from fcagraph.formats.options import GRID_SHAPES, Options, many_columns
from fcagraph.formats.outline import Table, find_table, trimmed
from fcagraph.formats.pairs import is_pairs, read_pairs
from fcagraph.formats.record import Record, Report
from fcagraph.formats.shapes import is_baskets, is_matrix, is_plainly_table
from fcagraph.formats.sheets import is_own, read_own
from fcagraph.formats.slf import read_slf
from fcagraph.formats.source import Readable, Source, decode, open_source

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
    if encoding := options.setting("encoding"):
        record.reading["encoding"] = encoding
    if options.encoding:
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

    check_json(text)
    return read_json(text, report)


def _read_binary(source: Source, options: Options, report: Report) -> Record:
    if source.data.startswith(b"PAR1"):
        from fcagraph.formats.parquet import parquet_table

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
    lines, earlier = sample_lines(text), options.like.get("delimiter")
    dialect = find_dialect(text, options.delimiter, earlier)
    numeric = not "".join(lines).strip("0123456789 \t,;")
    items = options.shape == "fimi" or (numeric and source.suffix in (".dat", ".fimi"))
    if dialect["delimiter"] is None:
        # One cell a row, or words? In a CSV file "New York" is one cell.
        spaced = [" " in line.strip() for line in lines]
        words = source.suffix not in (".csv", ".tsv") or all(spaced[:1] + spaced[-1:])
        words = earlier == " " if earlier and options.shape else words
        dialect["delimiter"] = " " if items or (numeric and any(spaced)) or words else ","
    elif items and dialect["delimiter"] == "\t" and options.delimiter is None:
        dialect["delimiter"] = " "
    delimiter = dialect["delimiter"]
    plain = delimiter == " " and '"' not in text
    grid = read_words(text) if plain else read_delimited(text, dialect)
    if (items or delimiter == " ") and not (options.shape or options.tabular or is_matrix(grid)):
        record = read_baskets(grid.cleaned(), "fimi", source.path, options, report)
        record = _select(record, options, report)
    else:
        record = _read_grid(grid, source.path, options, report)
    if delimiter != "," and (record.reading["shape"], delimiter) != ("fimi", " "):
        report.details.append(f"separated by {SEPARATORS.get(delimiter, repr(delimiter))}")
    record.reading["delimiter"] = delimiter
    return record


def _read_grid(grid: Grid, path: Path | None, options: Options, report: Report) -> Record:
    if is_own(grid) and options.as_ in (None, "cross"):
        options.refuse("an exported cross table", *_TABLE_OPTIONS)
        return _select(read_own(grid, report), options, report)
    grid = grid.cleaned()
    table = grid if options.shape == "fimi" else trimmed(grid, options, report)
    if not len(table):
        raise InputError("It is empty.")
    shape = options.shape or ("baskets" if not options.tabular and is_baskets(table) else None)
    if shape in ("baskets", "fimi"):
        if options.shape and not options.as_ and is_plainly_table(table):
            raise InputError(
                "It looks like a table, but the lattice was read from lists of items. "
                f"Settle it with --as table, --as pairs or --as {shape}."
            )
        return _select(read_baskets(table, shape, path, options, report), options, report)
    record = read_columns(find_table(table, options, report), options, report)
    # With no name to show for itself, an object without attributes looks like an empty row.
    empty = (grid.used == 0) & (grid.lengths > 1) & (grid.lines > table.lines[0])
    if not record.reading["named"] and (empty := empty & (grid.lines < table.lines[-1])).any():
        report.notice(
            f"Left out {counted(int(empty.sum()), 'row')} of blank cells, the first on line "
            f"{grid.lines[empty.argmax()]}. To keep such an object, give it a name or a 0."
        )
    return record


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
    dropped = list(dict.fromkeys(options.like.get("drop", []) + many_columns(options.drop, names)))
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
