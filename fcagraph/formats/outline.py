"""Cutting a table out of a grid: its title, header, totals and notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, zip_longest

import numpy as np

from fcagraph.core.text import counted
from fcagraph.errors import InputError
from fcagraph.formats.grid import Column, Grid
from fcagraph.formats.limits import check_names_size
from fcagraph.formats.options import Options, many_columns
from fcagraph.formats.record import Report, at, listed, quoted
from fcagraph.formats.shapes import SAMPLE, TOP, has_header, is_cross_table, title_rows, usual_width
from fcagraph.scaling.values import MARKS, TRUE, UNKNOWN, are_marks, fold, is_number, plain_number

_RULE = re.compile(r":?[-=+]{3,}:?|:-+:?|-+:|")
_NOTE = re.compile(r": |^[#*]|(\S+ ){4}")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt", re.IGNORECASE)
_FRAME = re.compile(r"\+[-=+]+\+")
_ROW_COUNT = re.compile(r"\(\d+ rows?( affected)?\)|\d+ rows? in set\b.*")
# What SurveyMonkey writes under a question that has one column.
_ONE_ANSWER = {"Response", "Open-Ended Response"}


@dataclass
class Table:
    """Named columns of equal length. `corner` is whether the first had no name of its own.

    `index` is a frame's row labels, which name the objects if no column does.
    """

    columns: dict[str, Column]
    length: int
    header: bool
    corner: bool = False
    index: list[int] | None = None


def trimmed(grid: Grid, options: Options, report: Report) -> Grid:
    """Drop the margins, a preamble, and the line under the header of a Markdown table."""
    grid = _without_frame(grid.without_margin(), report)
    if start := _preamble(grid, options):
        _notice_title(grid, start, report)
        grid = grid.part(start).without_margin()
    if len(grid) > 1 and all(map(_RULE.fullmatch, grid.texts(1))):
        return grid.keep(np.arange(len(grid)) != 1)
    return grid


def _without_frame(grid: Grid, report: Report) -> Grid:
    """Drop the lines and the count of rows that a database's client prints around a result."""
    keep = np.ones(len(grid), bool)
    for row in {*range(min(len(grid), 3)), *range(max(0, len(grid) - 2), len(grid))}:
        if grid.used[row] == 1 and _FRAME.fullmatch(grid.texts(row)[0]):
            keep[row] = False
    if len(grid) > 2 and grid.used[-1] == 1 and _ROW_COUNT.fullmatch(grid.texts(len(grid) - 1)[0]):
        keep[-1] = False
        report.notice(f"Left out line {grid.lines[-1]}, which counts the rows.")
    return grid if keep.all() else grid.keep(keep).without_margin()


def _preamble(grid: Grid, options: Options) -> int:
    """The rows of `# comments`, or of lone phrases before an empty line, above wider rows."""
    top, start = grid.part(0, SAMPLE), 0
    gaps = np.diff(top.lines) > 1
    for row in range(min(len(top) - 1, TOP)):
        first = top.texts(row)[0]
        if first.startswith("# ") and (top.used[row] == 1 or top.used[row] != usual_width(top)):
            start = row + 1
        elif top.used[row] > 1 or " " not in first or (top.cells == top.codes(row)[0]).sum() > 1:
            break
        elif gaps[row] and gaps[row:].sum() == 1 and top.used[row + 1] > 1:
            # In a small file of further baskets, a lone new item is nothing odd.
            further = options.like.get("shape") == "baskets" and len(top) < TOP
            return start if further or is_cross_table(top) else row + 1
    return start


def _notice_title(grid: Grid, rows: int, report: Report) -> None:
    title = quoted(" ".join(filter(None, grid.texts(0))))
    report.notice(f"Left out {counted(rows, 'row')} above the data, starting with {title}.")


def _known_header(grid: Grid, known: list[str]) -> int:
    """The row that best matches the columns of an earlier reading."""
    rows = [{cell.casefold() for cell in grid.texts(row)} for row in range(min(len(grid), TOP))]
    # A column under a group is found by the group's name, in the upper row.
    spellings = [{name.casefold(), name.casefold().partition(": ")[0]} for name in known]
    scores = [sum(not row.isdisjoint(it) for it in spellings) for row in rows]
    return scores.index(max(scores))


def find_table(grid: Grid, options: Options, report: Report) -> Table:
    """Cut away what surrounds the table, and name its columns."""
    header, known = options.setting("header"), options.like.get("columns")
    if header and known:
        start = _known_header(grid, known)
    else:
        start = 0 if header is False else title_rows(grid)
        padded = (grid.lengths[:start] == grid.lengths[start]).all()
        if start and padded and header is None and not has_header(grid.part(start), False):
            # With no header under them, sparse rows are objects with few crosses.
            start = start if grid.lines[start] > grid.lines[start - 1] + 1 else 0
    if start:
        _notice_title(grid, start, report)
        grid = grid.part(start)
    if header is None:
        header = bool(options.object and not options.object.isdecimal())
        header = header or has_header(grid, options.shape == "pairs")
        if not header:
            report.notice("The first row looks like data. If it names the columns, use --header.")
    if header:
        names, body = grid.texts(0), _without_footer(grid.part(1), report)
        longer = body.lengths > grid.lengths[0]
        if len(body) and longer.all() and body.used.max() == len(names) + 1 and names[0]:
            names.insert(0, "")
        elif len(body) and body.used.max() <= grid.lengths[0]:
            names += [""] * (body.used.max() - len(names))
        names, body = _whole_header(names, body, report)
        body = _without_subheaders(body, names, report)
    else:
        body, width = grid, usual_width(grid)
        names = [""] * max(min(width, int(grid.used.max())), min(width, len(known or ())))
        names = list(known) if known and len(known) == len(names) else names
    if not len(body) and options.setting("header") is None:
        raise at(
            int(grid.lines[0]),
            "There is a header and no data. If this row is data, use --no-header or --as baskets.",
        )
    _check_lengths(body, len(names), options)
    return make_table(names, body, header, options, report)


def _without_footer(body: Grid, report: Report) -> Grid:
    """Drop notes that stand apart under the table, and a row of totals."""
    stop = len(body)
    if stop > 2 and np.median(body.used[:SAMPLE]) > 1:
        for row in range(stop - 1, max(1, stop - TOP), -1):
            if body.used[row] > 1:
                break
            before, gap = np.diff(body.lines[row - 2 : row + 1])
            if gap > before and _NOTE.search(body.texts(row)[0]):
                stop = row
    if stop > 2 and _TOTAL.fullmatch(body.texts(stop - 1)[0]):
        if _adds_up(body.part(0, stop)):
            stop -= 1
        elif body.codes(stop - 1)[0] not in body.part(0, stop - 1).cells:
            report.notice(f"Line {body.lines[stop - 1]} was kept: it does not hold the totals.")
    if stop < len(body):
        report.notice(
            f"Left out the totals or notes from line {body.lines[stop]}: "
            f"{quoted(body.texts(stop)[0])}."
        )
    return body.part(0, stop)


def _adds_up(body: Grid) -> bool:
    """Whether a cell of the last row, other than 0 or 1, is the sum of those above it."""
    cells = body.matrix(int(body.used[-1]))
    for decimal in ".,":
        numbers = [
            plain_number(value, decimal, True) or fold(value) in TRUE for value in body.values
        ]
        amounts = np.array(list(map(float, numbers)))[cells]
        matches = np.isclose(amounts[:-1].sum(axis=0), amounts[-1], rtol=1e-3)
        if (matches & ~np.isin(amounts[-1], (0, 1))).any():
            return True
    return False


def _whole_header(names: list[str], body: Grid, report: Report) -> tuple[list[str], Grid]:
    """The names and the data, where the header is spread over several rows."""
    below = [body.texts(row) for row in range(min(len(body), 2))]
    ids = [all(cell.startswith('{"ImportId"') for cell in row) for row in below]
    if any(ids):  # Qualtrics
        rows = ids.index(True) + 1
    elif (
        len(below) == 2
        and len(below[0]) <= len(names)
        and any(
            test(names, below[0], body.part(1, SAMPLE)) for test in (_lists_choices, _heads_marks)
        )
    ):
        spans: Iterator[str] = accumulate(names, lambda before, name: name or before)
        groups = list(spans)
        check_names_size(len(groups), sum(map(len, groups)))
        names = [
            ": ".join(filter(None, (group, "" if own in _ONE_ANSWER else own)))
            for group, own in zip_longest(groups, below[0], fillvalue="")
        ]
        rows = 1
    else:
        return names, body
    lines = listed(body.lines[:rows]).replace("'", "")
    report.notice(f"Took {'lines' if rows > 1 else 'line'} {lines} as a part of the header.")
    return names, body.part(rows)


def _heads_marks(names: list[str], row: list[str], rest: Grid) -> bool:
    """Whether a row has words over marks wherever a name spans columns, as SAP over Read, Write."""
    first = next((at for at, name in enumerate(names) if name), len(names))
    spanned = [at for at in range(first + 1, len(names)) if names[at] in ("", names[at - 1])]
    spanned += [at - 1 for at in spanned]
    if not spanned or len(row) < len(names):
        return False
    words = not any(is_number(row[at]) or fold(row[at]) in MARKS | UNKNOWN for at in spanned)
    codes = np.unique(rest.cells[np.isin(rest.cell_columns, spanned)]).tolist()
    return words and are_marks(rest.values[code] for code in codes)


def _lists_choices(names: list[str], row: list[str], rest: Grid) -> bool:
    """Whether a row, alone in having no name, gives the choices of the questions above it."""
    if row[0] or not names[0] or not rest.cells[rest.starts[:-1]].all():
        return False
    spanned = [cell for name, cell in zip_longest(names, row, fillvalue="") if not name]
    worded = bool(spanned) and not any(is_number(it) or fold(it) in MARKS for it in spanned)
    answers = {rest.values[code] for code in np.unique(rest.cells).tolist()}
    return worded or bool(_ONE_ANSWER.intersection(row) - answers)


def _without_subheaders(body: Grid, names: list[str], report: Report) -> Grid:
    """Drop a second header row, of units or one repeated word, and repeats of the header."""
    keep = np.ones(len(body), bool)
    if len(body) > 2:
        first, rest = body.texts(0), body.part(1, SAMPLE)
        words = [cell for cell in first if cell]
        alone = not np.isin(body.codes(0)[body.codes(0) != 0], rest.cells).any()
        repeated = not first[0] and len(words) > 1 and len(set(words)) == 1
        units = all(word[0] + word[-1] in ("()", "[]") for word in words) or (
            not first[0]
            and all(is_number(b) for a, b in zip(first, body.texts(1), strict=False) if a)
        )
        worded = not any(is_number(word) or fold(word) in MARKS for word in words)
        keep[0] = not (alone and (set(first) == {"-"} or (worded and (repeated or units))))
    if len(body) > TOP and len(names) > 1 and names[-1] in body.values:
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
    values = {fold(body.values[code]) for code in inner.tolist()}
    return any(values) and are_marks(values) and not values & {"0", "false", "no", "n"}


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
        name: Column.of(name, matrix[place], body, place)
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
