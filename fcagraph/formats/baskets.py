"""Baskets and FIMI: one row an object, each cell one of its attributes."""

from pathlib import Path

import numpy as np

from fcagraph.core.names import clean
from fcagraph.core.text import counted
from fcagraph.errors import InputError
from fcagraph.formats.grid import Column, Grid
from fcagraph.formats.naming import numbered
from fcagraph.formats.options import Options
from fcagraph.formats.record import Record, Report, at, quoted
from fcagraph.formats.shapes import TOP, wanders
from fcagraph.formats.source import decode, each_line, open_source


def read_baskets(
    grid: Grid, shape: str, path: Path | None, options: Options, report: Report
) -> Record:
    """`shape` is `fimi`, in which an empty line is an object, or `baskets`."""
    options.refuse("baskets", "object", "attribute", "split", "scale", "negate")
    header = bool(options.setting("header"))
    if options.id_column not in (None, "1", "none"):
        raise InputError("Baskets can be named only by their first cell, with --id-column 1.")
    named = options.id_column == "1" if options.id_column else bool(options.like.get("named"))
    named = named and (bool(options.id_column) or options.like.get("shape") == shape)
    grid = grid.keep(grid.used > 0) if shape == "baskets" or named else grid
    grid = grid.part(int(header) + (_comments(grid, report) if shape == "fimi" else 0))
    grid.require_known()
    spellings = options.setting("missing")
    missing = {"", *(clean(spelling).lower() for spelling in spellings or ())}
    crosses = np.array([value.lower() not in missing for value in grid.values])[grid.cells]
    if named:
        crosses[grid.starts[:-1]] = False
        objects = report.distinct(
            "object", Column.of("", grid.cells[grid.starts[:-1]], grid).texts()
        )
    else:
        objects = numbered(len(grid))
    rows, cells = grid.cell_rows[crosses], grid.cells[crosses]
    seen = np.flatnonzero(np.bincount(cells)).tolist()
    if all(grid.values[code].isdecimal() for code in seen):
        seen.sort(key=lambda code: (len(grid.values[code]), grid.values[code]))
    attributes = [grid.values[code] for code in seen]
    numbers = np.zeros(len(grid.values), np.int32)
    numbers[seen] = np.arange(len(seen))

    report.lookalikes(attributes)
    report.shape = "FIMI, an object a line" if shape == "fimi" else "baskets, an object a row"
    report.details.append("objects named by the first cell" if named else "objects numbered from 1")
    reading = {"shape": shape, "named": named, "header": header}
    reading |= {} if spellings is None else {"missing": spellings}
    if shape == "fimi" and (items := _item_names(path, options, report)):
        known = {name: number for number, name in enumerate(items)}
        for code, item in zip(seen, attributes, strict=True):
            number = int(item) if item.isdecimal() and len(item) < 10 else known.get(item, -1)
            if not 0 <= number < len(items):
                raise at(
                    int(grid.lines[rows[np.argmax(cells == code)]]),
                    f"The item {quoted(item)} has no name: the .items file names items 0 to "
                    f"{len(items) - 1:,}. Add a line for it there.",
                )
            numbers[code] = number
        attributes = reading["items"] = items
    if empty := int((grid.used == 0).sum()):
        report.notice(f"Took {counted(empty, 'empty line')} as objects without attributes.")
    if options.shape is None and not named:
        _notice_other_shapes(grid, report)
    return Record(objects, attributes, rows, numbers[cells], reading)


def _comments(grid: Grid, report: Report) -> int:
    """How many lines that start with # stand above numbered items."""
    for row in range(min(len(grid), TOP)):
        first = "".join(grid.texts(row)[:1])
        if row and first.isdecimal():
            report.notice(f"Left out {counted(row, 'line')} of comments above the data.")
            return row
        if not first.startswith("#"):
            break
    return 0


def _item_names(path: Path | None, options: Options, report: Report) -> list[str]:
    """The names in the sibling `.items` file, or else those of the earlier reading."""
    earlier: list[str] = options.like.get("items", [])
    sibling = path and path.with_suffix(".items")
    if options.like.get("shape") == "fimi" and not earlier:
        return []
    if not sibling or sibling == path or not sibling.is_file():
        return earlier
    try:
        text = decode(open_source(sibling).data, options.encoding, report)
    except InputError as error:
        raise InputError(f"{sibling.name}: {error}") from None
    report.details.append(f"items named by {sibling.name}")
    return report.distinct("item", list(map(clean, each_line(text.rstrip()))))


def _notice_other_shapes(grid: Grid, report: Report) -> None:
    top = grid.keep(grid.used > 0).part(0, 500)
    if len(top) < 3:
        return
    counts = np.bincount(top.cells)
    if (counts[top.cells[top.starts[:-1]]] == 1).all():
        report.notice("No first cell of a row recurs. If they are names, use --id-column 1.")
    elif top.used[0] > 1 and (top.used == top.used[0]).all() and not wanders(top):
        shape = "pairs" if top.used[0] == 2 else "table"
        if shape == "pairs" or not top.texts(0)[0].isdecimal():
            report.notice(f"The rows line up in columns. If that is meant, use --as {shape}.")
