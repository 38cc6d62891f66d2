"""Where the table is in a grid, and whether it is a table at all. docs/files.md has the rules."""

import re
from dataclasses import dataclass

import numpy as np

from fcagraph.errors import InputError
from fcagraph.formats.grid import Column, Grid
from fcagraph.formats.options import Options, many_columns
from fcagraph.formats.record import Report, at, listed, quoted
from fcagraph.formats.values import MARKS, are_marks, is_number
from fcagraph.reporting import counted

# Guesses look at this many rows, and at this many for a title.
_SAMPLE = 500
_TOP = 20
_RULE = re.compile(r":?[-=+]{3,}:?|:-+:?|-+:|")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt", re.IGNORECASE)


@dataclass
class Table:
    """Named columns of equal length. `corner` is whether the first had no name of its own."""

    columns: dict[str, Column]
    length: int
    header: bool
    corner: bool = False


def without_rules(grid: Grid) -> Grid:
    """Drop the margins, and the line under the header of a Markdown table."""
    grid = grid.without_margin()
    if len(grid) > 1 and all(map(_RULE.fullmatch, grid.texts(1))):
        return grid.keep(np.arange(len(grid)) != 1)
    return grid


def is_cross_table(grid: Grid) -> bool:
    """Whether the cells beside the first column and under the first row are all marks."""
    body = grid.part(1, _SAMPLE) if len(grid) > 1 else grid
    inner = np.flatnonzero(np.bincount(body.cells[body.cell_columns > 0]))
    return len(inner) > 0 and are_marks(grid.values[code] for code in inner.tolist())


def wanders(grid: Grid) -> bool:
    """Whether values move between columns, as the items of baskets do."""
    filled = grid.cells != 0
    cells = grid.cells[filled].astype(np.int64)
    places = np.sort(cells << 32 | grid.cell_columns[filled])
    places = places[np.diff(places, prepend=-1) != 0]
    moved = (np.bincount(places >> 32) > 1).sum()
    return bool(moved > 0 and 3 * moved >= (np.bincount(cells) > 1).sum())


def is_baskets(grid: Grid) -> bool:
    """Whether the rows are lists of items, and not a table, whole or damaged."""
    grid = grid.part(0, _SAMPLE)
    table = grid.part(_title_rows(grid))
    width = _width(table)
    if len(table) < 2 or is_cross_table(table) or not table.codes(0)[0]:
        return False
    head = table.codes(0)
    recurring = np.isin(head, table.part(1).cells).mean()
    regular = (table.lengths[1:] == width).mean()
    header = recurring < 0.3 and len(head) in (width, width - 1)
    if (header or not recurring) and len(head) >= table.used.max() and not wanders(table):
        return False
    if header and regular >= 0.8:
        return False
    rows = [grid.codes(row).tolist() for row in range(min(len(grid), 50))]
    untidy = sum(0 in row or len(set(row)) < len(row) for row in rows) / len(rows)
    if regular < 0.8:
        return untidy < 0.5 and (wanders(grid) or not header or regular < 0.5)
    if (grid.used == width).all():
        # Rows of one length are baskets only if nothing else explains them.
        text = not any(is_number(grid.values[code]) for code in head.tolist())
        return width > 2 and text and not untidy and wanders(grid)
    return untidy < 0.2 and wanders(grid)


def _width(grid: Grid) -> int:
    """The commonest length of a row, and of equals the longest."""
    counts = np.bincount(grid.lengths[:_SAMPLE], minlength=1)
    return len(counts) - 1 - int(counts[::-1].argmax())


def _wordy(cells: list[str]) -> bool:
    """Whether a row could only be a header: distinct words, with no mark or number."""
    plain = not any((len(cell) != 1 and cell.lower() in MARKS) or is_number(cell) for cell in cells)
    return plain and len(set(cells)) == len(cells) and not are_marks(cells[1:] or cells)


def _title_rows(grid: Grid) -> int:
    """How many rows stand above the header: titles, export details, names of column groups."""
    top = grid.part(0, _SAMPLE)
    width = min(max(_width(top), _width(top.part(len(top) // 2))), int(top.used.max(initial=0)))
    rows = [top.texts(row) for row in range(min(len(top), _TOP))]
    for number, cells in enumerate(rows[:-1]):
        filled, below = sum(map(bool, cells)), rows[number + 1]
        if filled <= max(2, width // 2) and len(cells) < width - 1:
            continue
        # A header one cell short looks the same, so here the row below must be the header.
        gap = top.lines[number + 1] > top.lines[number] + 1
        sparse = filled == 1 or gap or "" in cells[1:] or len(cells) < top.lengths[number] <= width
        unique = not np.isin(top.codes(number + 1)[1:], top.part(number + 2).cells).any()
        full = len(below) == width and number + 2 < len(top) and _wordy(below[not below[0] :])
        if not (sparse and full and unique and filled < sum(map(bool, below))):
            return number
    return len(rows) - 1 if 0 < len(rows) < _TOP and _wordy(rows[-1][1:]) else 0


def _has_header(grid: Grid, pairs: bool) -> bool:
    """Whether the first row names the columns, and is not a row like the others."""
    first, body = grid.texts(0), grid.part(1, _SAMPLE)
    width = max(_width(body), len(first))
    if len(body) and (body.lengths == grid.lengths[0] + 1).all():
        return True
    below = body.matrix(width)
    if not first[0]:
        return not (are_marks(first) and are_marks(grid.values[code] for code in below[:, 0]))
    head = grid.part(0, 1).matrix(width)[0]
    # A header that comes again, where files were joined, is still a header.
    others = below[(below != head).any(axis=1)] if len(below) > _TOP else below
    recurs = (others == head).any(axis=0) & (head != 0)
    if pairs or (width == 2 and not is_cross_table(grid)):
        if len(grid) > _SAMPLE and width == 2:
            recurs |= (grid.part(_SAMPLE).matrix(2) == head).sum(axis=0) > 1
        coded = all(re.search(r"\d", cell) for cell in first)
        return not (recurs.any() or (pairs and coded) or is_number(first[0]))
    marks = first[1:] or first
    if are_marks(marks) and not {"y", "n"} & set(marks) and is_cross_table(grid):
        return False
    if any("." in cell for cell in first) and all(map(is_number, first[1:-1] or first)):
        return False
    return bool(2 * recurs.sum() < np.count_nonzero(head))


def _known_header(grid: Grid, known: list[str]) -> int:
    """The row that best matches the columns of an earlier reading."""
    folded = {name.casefold() for name in known}
    scores = [
        len(folded.intersection(cell.casefold() for cell in grid.texts(row)))
        for row in range(min(len(grid), _TOP))
    ]
    return scores.index(max(scores))


def find_table(grid: Grid, options: Options, report: Report) -> Table:
    """Cut away what surrounds the table, and name its columns."""
    header, known = options.setting("header"), options.like.get("columns")
    if header and known:
        start = _known_header(grid, known)
    else:
        start = 0 if header is False else _title_rows(grid)
    if start:
        lines = counted(start, "row")
        report.notice(f"Left out {lines} above the table: {quoted(' '.join(grid.texts(0)))}.")
        grid = grid.part(start)
    if header is None:
        header = bool(options.object and not options.object.isdecimal())
        header = header or _has_header(grid, options.shape == "pairs")
        if not header:
            report.notice("The first row looks like data. If it names the columns, use --header.")
    if header:
        names, body = grid.texts(0), _without_footer(grid.part(1), report)
        longer = body.lengths > grid.lengths[0]
        if len(body) and longer.all() and body.used.max() == len(names) + 1 and names[0]:
            names.insert(0, "")
        elif len(body) and body.used.max() <= grid.lengths[0]:
            names += [""] * (body.used.max() - len(names))
        body = _without_subheaders(body, names, report)
    else:
        body, width = grid, _width(grid)
        names = [""] * max(min(width, int(grid.used.max())), min(width, len(known or ())))
    _check_lengths(body, len(names), options)
    return make_table(names, body, header, options, report)


def _without_footer(body: Grid, report: Report) -> Grid:
    """Drop notes that stand apart under the table, and a row of totals."""
    stop = len(body)
    if stop > 2 and np.median(body.used[:_SAMPLE]) > 1 and not is_cross_table(body):
        for row in range(stop - 1, max(1, stop - _TOP), -1):
            if body.used[row] > 1:
                break
            if body.lines[row] > body.lines[row - 1] + 1 and " " in body.texts(row)[0]:
                stop = row
    if stop > 2:
        label, *cells = body.texts(stop - 1)
        sums = [cell for cell in cells if cell]
        if _TOTAL.fullmatch(label) and sums and all(is_number(cell, True) for cell in sums):
            marks = are_marks(sums) and is_cross_table(body.part(0, stop))
            stop -= not marks and body.codes(stop - 1)[0] not in body.part(0, stop - 1).cells
    if stop < len(body):
        report.notice(
            f"Left out the totals or notes from line {body.lines[stop]}: "
            f"{quoted(body.texts(stop)[0])}."
        )
    return body.part(0, stop)


def _without_subheaders(body: Grid, names: list[str], report: Report) -> Grid:
    """Drop a second header row, of units or one repeated word, and repeats of the header."""
    keep = np.ones(len(body), bool)
    if len(body) > 2:
        first, rest = body.texts(0), body.part(1, _SAMPLE)
        words = [cell for cell in first if cell]
        alone = not np.isin(body.codes(0)[body.codes(0) != 0], rest.cells).any()
        repeated = not first[0] and len(words) > 1 and len(set(words)) == 1
        units = all(word[0] + word[-1] in ("()", "[]") for word in words) or (
            not first[0]
            and all(is_number(b) for a, b in zip(first, body.texts(1), strict=False) if a)
        )
        worded = not any(is_number(word) or word.lower() in MARKS for word in words)
        keep[0] = not (alone and worded and (repeated or units))
    if len(body) > _TOP and len(names) > 1 and names[-1] in body.values:
        ends = body.cells[body.starts[:-1] + body.used - 1]
        for row in np.flatnonzero(ends == body.values.index(names[-1])).tolist():
            keep[row] &= body.texts(row) != names
    if not keep.all():
        lines = listed(body.lines[~keep]).replace("'", "")
        report.notice(f"Left out line {lines}, as a part or a repeat of the header.")
    return body.keep(keep)


def _check_lengths(body: Grid, width: int, options: Options) -> None:
    """Refuse a row that is too long, or too short unless rows just stop at their last cross."""
    long, short = body.used > width, body.lengths < width
    if long.any():
        row, remedy = int(long.argmax()), "Quote a cell that holds the separator"
    elif short.any() and not (
        options.as_ or options.like.get("short_rows") or _stops_at_crosses(body)
    ):
        row, remedy = int(short.argmax()), "Use --as table to take the absent cells as missing"
    else:
        return
    raise at(
        int(body.lines[row]),
        f"This row has {counted(int(body.lengths[row]), 'cell')}, but the table has "
        f"{counted(width, 'column')}. {remedy}, or --as baskets if rows are lists of items.",
    )


def _stops_at_crosses(body: Grid) -> bool:
    inner = np.flatnonzero(np.bincount(body.cells[body.cell_columns > 0]))
    values = {body.values[code].lower() for code in inner.tolist()}
    return are_marks(values) and not values & {"0", "false", "no", "n"}


def make_table(
    names: list[str], body: Grid, header: bool, options: Options, report: Report
) -> Table:
    """Name the columns, as an earlier reading spelled them if there is one."""
    matrix = np.ascontiguousarray(body.matrix(len(names)).T)
    corner = header and bool(names) and not names[0]
    known = {name.casefold(): name for name in options.like.get("columns", ())}
    exact = set(options.like.get("columns", ()))
    places = [n for n, name in enumerate(names) if name or not header or not n or matrix[n].any()]
    if unnamed := [n + 1 for n in places if header and n and not names[n]]:
        report.notice(f"Columns without a header became {listed(f'column {n}' for n in unnamed)}.")
    labels = [names[n] or f"column {n + 1}" for n in places]
    labels = [name if name in exact else known.get(name.casefold(), name) for name in labels]
    columns = {
        name: Column.of(name, matrix[place], body)
        for name, place in zip(report.distinct("column", labels), places, strict=True)
    }
    return Table(columns, len(body), header, corner)


def require_columns(table: Table, needed: list[str], options: Options) -> None:
    """Refuse a new file that lacks a column which the earlier reading used."""
    absent = [name for name in needed if name not in table.columns]
    if absent and options.drop:
        dropped = many_columns(options.drop, [*table.columns, *absent])
        absent = [name for name in absent if name not in dropped]
    if absent:
        raise InputError(
            f"It lacks {counted(len(absent), 'column')} that the lattice was read from: "
            f"{listed(absent)}. It has {listed(table.columns)}. "
            "Restore what is missing, or give it up with --drop."
        )
