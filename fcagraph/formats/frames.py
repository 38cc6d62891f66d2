"""Typed columns and arrays: pandas, Polars, Parquet, NumPy and SciPy."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from fcagraph.errors import InputError
from fcagraph.extras import require
from fcagraph.formats.grid import Grid, cell_text, clean
from fcagraph.formats.layout import Table, make_table
from fcagraph.formats.limits import MAX_BYTES, MAX_CELLS, MAX_ROWS, check_limit
from fcagraph.formats.naming import numbered
from fcagraph.formats.options import Options
from fcagraph.formats.record import Record, Report, quoted


def frame_table(frame: Any, options: Options, report: Report) -> Table:
    """A pandas or Polars frame as a table. A pandas index that is not just row numbers is names."""
    options.refuse("a frame", "sheet", "encoding", "delimiter", "header")
    if hasattr(frame, "get_columns"):
        columns = [column.to_list() for column in frame.get_columns()]
        return _table(frame.columns, columns, options, report)
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise InputError(f"Give a pandas or Polars DataFrame, not {type(frame).__name__}.")
    names = [_label(name) for name in frame.columns]
    columns = [_pandas_cells(frame.iloc[:, place]) for place in range(len(names))]
    index = frame.index
    if index.name is not None or index.dtype.kind not in "iu":
        names.insert(0, _label(index.name))
        columns.insert(0, [_label(name) for name in _pandas_cells(index.to_series())])
        table = _table(names, columns, options, report)
        table.corner = True
        return table
    return _table(names, columns, options, report)


def _label(name: Any) -> str:
    return " ".join(map(cell_text, name)) if isinstance(name, tuple) else cell_text(name)


def _pandas_cells(series: Any) -> list[Any]:
    cells = series.to_numpy(object, copy=True)
    cells[series.isna().to_numpy()] = None
    return list(cells)


def parquet_table(data: bytes, options: Options, report: Report) -> Table:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        about = file.metadata
        check_limit(about.num_rows, MAX_ROWS, "rows")
        check_limit(about.num_rows * about.num_columns, MAX_CELLS, "cells")
        groups = map(about.row_group, range(about.num_row_groups))
        check_limit(
            sum(group.total_byte_size for group in groups), MAX_BYTES, "bytes when unpacked"
        )
        stored = file.read()
        names, columns = stored.column_names, [column.to_pylist() for column in stored.columns]
        index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    except InputError:
        raise
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"It is not a readable Parquet file ({error}).") from None
    # pandas saves its index last. Unless it is only row numbers, it names the objects.
    if len(index) != 1 or index[0] not in names:
        return _table(names, columns, options, report)
    place = names.index(index[0])
    name, cells = names.pop(place), columns.pop(place)
    unnamed = name.startswith("__index_level_")
    if unnamed and all(type(cell) is int for cell in cells):
        return _table(names, columns, options, report)
    table = _table(["" if unnamed else name, *names], [cells, *columns], options, report)
    table.corner = True
    return table


def _table(names: list[str], columns: list[list[Any]], options: Options, report: Report) -> Table:
    texts = [[c if type(c) is str else cell_text(c) for c in column] for column in columns]
    # Line 1 is the header, as in the same table saved as CSV.
    body = Grid.of(enumerate(zip(*texts, strict=True), 2)).cleaned()
    return make_table(list(map(clean, names)), body, True, options, report)


def array_record(
    array: Any, objects: Sequence[str] | None, attributes: Sequence[str] | None
) -> Record:
    """A NumPy array, nested lists or a SciPy sparse array, of true and false or 1 and 0."""
    sparse = hasattr(array, "tocoo")
    try:
        array = array.tocoo() if sparse else np.ma.filled(array, 0)
    except ValueError:
        raise InputError("The rows of the array differ in length.") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError("Give a two-dimensional array of true and false, or of 1 and 0.")
    check_limit(max(array.shape), MAX_ROWS, "rows or columns")
    if sparse:
        filled = array.data != 0
        rows, columns, values = array.row[filled], array.col[filled], array.data[filled]
    else:
        rows, columns = np.nonzero(array)
        values = np.asarray(array)[rows, columns]
    if (odd := values != 1).any():
        place = odd.argmax()
        raise InputError(
            f"The array holds {quoted(values[place])} at [{rows[place]}, {columns[place]}]. "
            "Give true and false, such as array > 0, or scale a frame with Context.from_frame."
        )
    height, width = array.shape
    names = numbered(height) if objects is None else list(map(cell_text, objects))
    labels = [f"column {n}" for n in numbered(width)] if attributes is None else attributes
    if (len(names), len(labels)) != (height, width):
        raise InputError(
            f"The array is {height:,} x {width:,}, but the names are for "
            f"{len(names):,} x {len(labels):,}."
        )
    reading = {"shape": "array", "named": objects is not None}
    return Record(
        list(map(str, names)), [str(cell_text(name)) for name in labels], rows, columns, reading
    )


def boolean_frame(record: Record, sparse: bool) -> Any:
    pandas = require("pandas", "pandas")
    height, width = len(record.objects), len(record.attributes)
    index = pandas.Index(record.objects, name="object", dtype=str)
    if not sparse:
        if height * width > MAX_CELLS:
            raise InputError(f"The frame would have {height * width:,} cells. Use sparse=True.")
        cells = np.zeros((height, width), bool)
        cells[record.rows, record.columns] = True
        return pandas.DataFrame(cells, index, list(record.attributes))
    order = np.argsort(record.columns, kind="stable")
    extents = np.split(record.rows[order], np.searchsorted(record.columns[order], range(1, width)))
    columns = {}
    for name, extent in zip(record.attributes, extents, strict=False):
        column = np.zeros(height, bool)
        column[extent] = True
        columns[name] = pandas.arrays.SparseArray(column, fill_value=False)
    return pandas.DataFrame(columns, index)
