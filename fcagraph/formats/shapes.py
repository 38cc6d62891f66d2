"""Guesses at the shape of a grid, from its first rows. docs/files.md has the rules."""

import re

import numpy as np

from fcagraph.formats.grid import Grid
from fcagraph.scaling.values import MARKS, are_marks, fold, is_number

# Guesses look at this many rows, and at this many for a title.
SAMPLE = 500
TOP = 20


def is_cross_table(grid: Grid) -> bool:
    """Whether the cells beside the first column and under the first row are all marks."""
    body = grid.part(1, SAMPLE) if len(grid) > 1 else grid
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
    grid = grid.part(0, SAMPLE)
    start = title_rows(grid)
    start = start if start < len(grid) - 1 else 0
    table = grid.part(start)
    if len(table) < 2 or is_cross_table(table) or not table.codes(0)[0]:
        return False
    if len(grid) == 2 and grid.lengths[0] != grid.lengths[1] and grid.cells.all():
        return True
    head, width = table.codes(0), usual_width(table)
    recurring = np.isin(head, table.part(1).cells).mean()
    words = not is_number(grid.values[head[0]])
    rows = [grid.codes(row).tolist() for row in range(min(len(grid), 50))]
    # The share of rows with a gap or a repeated value, which tables have and baskets lack.
    untidy = sum(0 in row or len(set(row)) < len(row) for row in rows) / len(rows)
    # Tables have mostly full rows, or else a header at the top that is as wide as any row.
    headed = not recurring and len(head) >= grid.used.max() and (grid.used[:start] < 2).all()
    if not untidy and not (headed and words) and (table.used[1:] == table.used.max()).mean() < 0.6:
        damaged = (table.lengths == width).mean() >= 0.75 and (table.lengths > width).any()
        if not damaged and not (table.lengths[1:] == table.lengths[0] + 1).all():
            return True
    regular = (table.lengths[1:] == width).mean()
    header = recurring < 0.3 and len(head) in (width, width - 1)
    if header and (regular >= 0.8 or (len(head) >= table.used.max() and not wanders(table))):
        return False
    if regular < 0.8:
        return untidy < 0.5 and (wanders(grid) or not header or regular < 0.5)
    if (grid.used == width).all():
        # Rows of one length are baskets only if nothing else explains them.
        return width > 2 and words and not untidy and wanders(grid)
    return untidy < 0.2 and wanders(grid)


def is_matrix(grid: Grid) -> bool:
    """Whether words are a table of marks and not FIMI, which never has an item twice in a row."""
    grid = grid.part(0, SAMPLE)
    grid = grid.keep(grid.used > 0)
    if len(grid) < 2 or not is_cross_table(grid):
        return False
    rows = [grid.texts(row) for row in range(len(grid))]
    if any(len(set(row)) < len(row) for row in rows):
        return True
    items = any(cell.isdecimal() and cell not in MARKS for row in rows for cell in row)
    return not items and len(set(map(len, rows[1:]))) == 1 and len(rows[0]) <= len(rows[1])


def is_plainly_table(grid: Grid) -> bool:
    """Whether there is a header of words over marks, or over many rows that are not baskets."""
    grid = grid.part(0, SAMPLE)
    if len(grid) < 2 or grid.lengths[0] < 2 or (grid.lengths != grid.lengths[0]).any():
        return False
    header = (
        _wordy(list(filter(None, grid.texts(0))))
        and not np.isin(grid.codes(0), grid.part(1).cells).all()
    )
    return header and (is_cross_table(grid) or (len(grid) > TOP and not is_baskets(grid)))


def usual_width(grid: Grid) -> int:
    """The commonest length of a row, and of equals the longest."""
    counts = np.bincount(grid.lengths[:SAMPLE], minlength=1)
    return len(counts) - 1 - int(counts[::-1].argmax())


def _wordy(cells: list[str]) -> bool:
    """Whether a row could only be a header: distinct words, with no mark or number."""
    plain = not any((len(cell) != 1 and fold(cell) in MARKS) or is_number(cell) for cell in cells)
    return plain and len(set(cells)) == len(cells) and not are_marks(cells[1:] or cells)


def title_rows(grid: Grid) -> int:
    """How many rows stand above the header: titles, export details, names of column groups."""
    top = grid.part(0, SAMPLE)
    width = min(
        max(usual_width(top), usual_width(top.part(len(top) // 2))), int(top.used.max(initial=0))
    )
    rows = [top.texts(row) for row in range(min(len(top), TOP))]
    for number, cells in enumerate(rows[:-1]):
        filled, below = sum(map(bool, cells)), rows[number + 1]
        if filled == 1 and np.isin(top.codes(number)[-1], top.part(number + 2).cells):
            return number
        if filled > 1 and is_number(cells[0]):
            return number
        if filled <= max(2, width // 2) and len(cells) < width - 1:
            continue
        # A header one cell short looks the same, so here the row below must be the header.
        gap = top.lines[number + 1] > top.lines[number] + 1
        sparse = filled == 1 or gap or "" in cells[1:] or len(cells) < top.lengths[number] <= width
        unique = not np.isin(top.codes(number + 1)[1:], top.part(number + 2).cells).any()
        full = len(below) == width and number + 2 < len(top) and _wordy(below[not below[0] :])
        if not (sparse and full and unique and filled < sum(map(bool, below))):
            return number
    return len(rows) - 1 if 0 < len(rows) < TOP and _wordy(rows[-1][1:]) else 0


def has_header(grid: Grid, pairs: bool) -> bool:
    """Whether the first row names the columns, and is not a row like the others."""
    first, body = grid.texts(0), grid.part(1, SAMPLE)
    if len(body) and (body.lengths == grid.lengths[0] + 1).all():
        return True
    width = max(usual_width(body), len(first))
    head, below = grid.part(0, 1).matrix(width)[0], body.matrix(width)
    if not first[0]:
        return not (are_marks(first) and are_marks(grid.values[code] for code in below[:, 0]))
    if first[0].lower() in ("name", "id", "object", "objects"):
        return True
    # A header that comes again, where files were joined, is still a header.
    others = below[(below != head).any(axis=1)] if len(below) > TOP else below
    recurs = (others == head).any(axis=0) & (head != 0)
    cross = is_cross_table(grid)
    if pairs or (width == 2 and not cross):
        return not (recurs.any() or _is_pair(grid))
    second = body.texts(0) if len(body) else first
    if cross and are_marks(first[1:]) and not {"y", "n"} & set(first[1:]):
        # Above words and crosses, a 1 is an attribute's name.
        return "1" in first[1:] and any(cell.isalpha() for cell in second[1:])
    if not cross and all(map(is_number, first + second)):
        return False
    some = recurs.any()
    for place, (cell, under) in enumerate(zip(first, second, strict=False)):
        # Whole numbers also head columns, as years do, so alone they show nothing.
        number = (some or not cell.isdecimal()) and is_number(cell) and is_number(under)
        recurs[place] |= (number and not cross) or (
            len(cell) > 1 and under != "" and are_marks([cell, under])
        )
    return bool(2 * recurs.sum() < np.count_nonzero(head))


def _is_pair(grid: Grid) -> bool:
    """Whether the first row is like the last, as `u1,p1` is like `u2,p7`, or recurs far down."""
    first = grid.texts(0)
    if is_number(first[0]) or any(";" in cell for cell in first):
        return True
    if len(grid) > SAMPLE and len(first) == 2:
        matches = grid.part(1).matrix(2) == grid.codes(0)
        if (matches[:, 0] != matches[:, 1]).any():
            return True
    forms = [
        [re.sub(r"\d+", "0", cell) for cell in row] for row in (first, grid.texts(len(grid) - 1))
    ]
    return len(grid) > 1 and any("0" in a and a == b for a, b in zip(*forms, strict=False))
