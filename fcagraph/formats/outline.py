"""Cutting the data out of a grid, by fixed rules for comments, titles, headers and totals."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, zip_longest

import numpy as np

from fcagraph.core.quoting import quoted
from fcagraph.core.text import counted, some_names
from fcagraph.errors import InputError
from fcagraph.formats.grid import Grid, Table
from fcagraph.formats.limits import MAX_COLUMNS, check_names_size
from fcagraph.formats.recipe import LISTS, Recipe
from fcagraph.formats.record import Report
from fcagraph.scaling.values import MARKS, TRUE, UNKNOWN, are_marks, fold, is_number, plain_number

# The rules look at this many rows, and at this many for a title.
SAMPLE, TOP = 500, 20

_COMMENT = re.compile(r"#|%|//|@[A-Z_]+(=|$)")
_NUMBERED = re.compile(r"(\D*)(\d{1,6})\D?")
_RULE = re.compile(r":?[-=+]{3,}:?|:-+:?|-+:|")
_NOTE = re.compile(r": |^[#*]|(\S+ ){4}")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt|all", re.IGNORECASE)
_FRAME = re.compile(r"\+[-=+]+\+|\(\d+ rows?( affected)?\)|\d+ rows? in set\b.*")
# SurveyMonkey writes one of these under a question that has one column.
_ONE_ANSWER = {"Response", "Open-Ended Response"}
_ORANGE_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "time", "text", "basket"}
_ORANGE_FLAGS = {"c", "m", "i", "w", "class", "meta", "ignore", "weight"}


class UnevenRowError(InputError):
    """A row of a table has too many cells or too few."""


def without_comments(grid: Grid, skip: int | None, report: Report) -> Grid:
    """Drop the lines that are skipped, or else the comments and a line of sizes above the data."""
    if skip is not None:
        return grid.keep(grid.lines > skip)
    filled = np.flatnonzero(grid.used)
    if not len(filled):
        return grid
    if _COMMENT.match(grid.texts(filled[0])[0]):
        marked = np.array([bool(_COMMENT.match(value)) for value in grid.values])
        rows = marked[grid.column(0)]
        data = grid.keep(~rows & (grid.used > 0))
        if len(data) and marked[data.cells].any():
            # Cells such as #tag are data here, so a comment needs a space after its sign.
            signs = [value.split(" ")[0] in ("#", "%", "//") for value in grid.values]
            rows = np.array(signs)[grid.column(0)]
        if len(data) and not grid.spaced and (data.lengths == data.lengths[0]).all():
            # A row that fills a table's width is its header, as in `#,name`, or a row of it.
            rows &= (grid.used < max(2, data.used.max())) | (grid.lengths != data.lengths[0])
        if len(data) and rows[filled[0]]:
            report.notice(f"Left out {counted(int(rows.sum()), 'line')} of comments.")
            grid = grid.keep(~rows)
            grid = grid.part(int(np.argmax(grid.used > 0)))
    return _below(grid, _size_rows(grid), report)


def _size_rows(grid: Grid) -> int:
    """How many rows of numbers state the size of the rest, as `5 6` does above a matrix."""
    for rows in (1, 2, 3)[: max(0, len(grid) - 3)]:
        sizes = [cell for row in range(rows) for cell in grid.texts(row)]
        if not 0 < len(sizes) <= 3 or not all(map(is_number, sizes)):
            break
        widths = grid.used[rows:][grid.used[rows:] > 0]
        even = len(widths) > 2 and (widths == widths[0]).all() and widths[0] not in grid.used[:rows]
        if even and widths[0] == 2:
            users = grid.part(rows).column(0)
            sizes += [str(len(widths))] * (str(np.count_nonzero(np.unique(users))) in sizes)
        if str(len(widths)) in sizes and (even or len(widths) >= TOP):
            items = len(grid.part(rows).distinct() - {""})
            if even or sorted(sizes[:2]) == sorted([str(len(widths)), str(items)]):
                return rows
    return 0


def trimmed(grid: Grid, report: Report, baskets: bool = False) -> Grid:
    """Drop the margins, the frame that a database or Markdown draws, and a title before a gap."""
    grid = grid.without_margin()
    keep = np.ones(len(grid), bool)
    for row in {*range(min(len(grid), 3)), *range(max(0, len(grid) - 2), len(grid))}:
        cells = grid.texts(row)
        ruled = row == 1 and all(map(_RULE.fullmatch, cells))
        keep[row] = not (ruled or (len(cells) == 1 and _FRAME.fullmatch(cells[0])))
    grid = grid.keep(keep).without_margin()
    if not len(grid):
        raise InputError("It is empty.")
    top = grid.part(0, SAMPLE)
    gaps = np.diff(top.lines) > 1
    # In a small file of further baskets, a lone new item is nothing odd.
    for row in range(0 if baskets and len(top) < TOP else min(len(top) - 1, TOP)):
        if top.used[row] > 1 or " " not in top.texts(row)[0] or _recurs(top, row):
            break
        if (
            gaps[row]
            and gaps[row:].sum() == 1
            and top.used[row + 1] > 1
            and not has_marks(top.part(1))
        ):
            return _below(grid, row + 1, report).without_margin()
    return grid


def _recurs(grid: Grid, row: int) -> bool:
    return bool((grid.cells == grid.codes(row)[-1]).sum() > 1)


def _below(grid: Grid, rows: int, report: Report) -> Grid:
    if rows:
        title = quoted(" ".join(filter(None, grid.texts(0))))
        report.notice(f"Left out {counted(rows, 'row')} above the data, starting with {title}.")
    return grid.part(rows)


def has_marks(body: Grid) -> bool:
    """Whether the cells beside the first column are all marks."""
    inner = body.distinct(body.cell_columns > 0)
    return bool(inner) and are_marks(inner)


def usual_width(grid: Grid) -> int:
    """The commonest length of a row, and of equals the longest."""
    counts = np.bincount(grid.lengths[:SAMPLE], minlength=1)
    return len(counts) - 1 - int(counts[::-1].argmax())


def are_words(cells: Sequence[str]) -> bool:
    """Whether no cell is a number or a mark, except for single letters."""
    return not any((len(it) != 1 and fold(it) in MARKS) or is_number(it) for it in cells)


def numbered_run(cells: Sequence[str]) -> range:
    """The places of the longest run such as Item1, Item2 or 0, 1, 2, if it is most of the row."""
    found = [_NUMBERED.fullmatch(cell) for cell in cells[:1000]]
    # The cells of a run have the same text, and numbers that rise as their places do.
    keys = [it and (it[1], int(it[2]) - place) for place, it in enumerate(found)]
    runs = (list(some) for key, some in groupby(range(len(keys)), keys.__getitem__) if key)
    run = max(runs, key=len, default=[])
    long = 2 * len(run) > len(keys) and len(run) >= min(3, max(2, len(keys)))
    return range(run[0], len(cells) if run[-1] == 999 else run[-1] + 1) if long else range(0)


def title_rows(grid: Grid) -> int:
    """How many sparse rows stand above the header: titles, export details and column groups."""
    top = grid.part(0, SAMPLE)
    width = min(max(usual_width(top), usual_width(top.part(len(top) // 2))), int(top.used.max()))
    for row in range(min(len(top), TOP) - 1):
        cells, below = top.texts(row), top.texts(row + 1)
        filled = sum(map(bool, cells))
        if _recurs(top, row) if filled == 1 else is_number(cells[0]):
            return row
        if not cells[0] and filled + 1 == len(cells) == width:
            return row
        if filled <= max(2, width // 2) and len(cells) < width - 1:
            continue
        # A header that is one cell short looks the same, so the row below must be a header.
        gap = top.lines[row + 1] > top.lines[row] + 1
        sparse = filled == 1 or gap or "" in cells[1:] or len(cells) < top.lengths[row] <= width
        names = below[not below[0] :]
        full = len(below) == width and row + 2 < len(top) and filled < len(set(names)) == len(names)
        if not (sparse and full and are_words(names) and not are_marks(names[1:])):
            return row
        if np.isin(top.codes(row + 1)[1:], top.part(row + 2).cells).any():
            return row
        if _ONE_ANSWER.intersection(below):
            return row
    return 0


def basket_title_rows(grid: Grid) -> int:
    """A short row is a basket, unless it is above numbered columns or above a header over ids."""
    if (start := title_rows(grid)) and numbered_run(grid.texts(start)):
        return start
    start = int(np.argmax(grid.used[:TOP] > 1))
    above, body = grid.part(0, start + 1), grid.part(start + 1, SAMPLE)
    header, *ids = (re.search(r"\d", grid.values[it]) for it in grid.part(start, SAMPLE).column(0))
    apart = not np.isin(above.cells[above.cells > 0], body.cells).any()
    return start if len(ids) > 2 and all(ids) and not header and apart else 0


def cut(grid: Grid, recipe: Recipe, report: Report) -> Table:
    """The rows of data that the recipe is for, with the names of their columns."""
    if recipe.shape != "fimi":
        grid = trimmed(grid, report, recipe.shape == "baskets" and bool(recipe.columns))
    if recipe.shape in LISTS:
        titled = recipe.header and recipe.skip is None and recipe.shape == "baskets"
        grid = _below(grid, basket_title_rows(grid) if titled else 0, report)
        names = grid.texts(0) if recipe.header and len(grid) else []
        body = grid.part(recipe.header and (recipe.header_rows or 1))
        if names and not recipe.header_rows and len(body) > 2:
            second = body.texts(0)
            # A single cell in brackets is a basket, such as ['figs', 'oats'].
            units = second == ["-"] or (len(second) > 1 and _are_labels(second))
            units = units and _explains(second, body.part(1, SAMPLE))
            body = _below_header(body, int(units), report)
        width = min(int(body.used.max(initial=0)), MAX_COLUMNS)
        # A number in an option counts the columns from 1, whatever numbers the header holds.
        names = ["" if it.isdecimal() else it for it in names] + [""] * (width - len(names))
        return Table.of(names, body, False, recipe.columns, Report())
    if not recipe.header:
        body = _below(grid, _apart(grid, recipe), report)
        known, width = list(recipe.columns), usual_width(body)
        width = max(min(width, int(body.used.max())), min(width, len(known)))
        names = known if len(known) == width else [""] * width
    else:
        grid = _below(grid, _header_row(grid, recipe), report)
        names, body = _header(grid, recipe, report)
        body = _without_repeats(_without_footer(body, report), names, report)
    _check_lengths(body, len(names), recipe.short_rows)
    # A pivot table has its totals under one name, in the last row and in the last column.
    footer = grid.texts(len(grid) - 1)[0] if len(body) and body.lines[-1] < grid.lines[-1] else ""
    if _TOTAL.fullmatch(footer) and names[-1] == footer and footer not in recipe.columns:
        report.notice(f"Left out the totals in the column {quoted(names.pop())}.")
    return Table.of(names, body, recipe.header, recipe.columns, report)


def _apart(grid: Grid, recipe: Recipe) -> int:
    """With no header, sparse rows are objects with few crosses, unless they stand apart."""
    start = 0 if recipe.skip is not None else title_rows(grid)
    short = (grid.lengths[:start] < grid.lengths[start]).all() and not recipe.short_rows
    apart = start and (short or grid.lines[start] > grid.lines[start - 1] + 1)
    return start if apart and (np.diff(grid.lines[start:SAMPLE]) == 1).all() else 0


def _header_row(grid: Grid, recipe: Recipe) -> int:
    """The row under any titles, or the one that best matches the columns of an earlier file."""
    if not recipe.columns:
        return 0 if recipe.skip is not None or recipe.header_rows else title_rows(grid)
    rows = [set(map(str.casefold, grid.texts(row))) for row in range(min(len(grid), TOP))]
    # A column under a group is found by the group's name, in the upper row.
    spellings = [{it, it.partition(": ")[0]} for it in map(str.casefold, recipe.columns)]
    scores = [sum(not row.isdisjoint(it) for it in spellings) for row in rows]
    return scores.index(max(scores))


def _header(grid: Grid, recipe: Recipe, report: Report) -> tuple[list[str], Grid]:
    """The names of the columns, from one row or several, and the rows under them."""
    rows = recipe.header_rows
    names, body = grid.texts(0), grid.part(rows or 1)
    widest = int(body.used.max(initial=0))
    if widest == len(names) + 1 and (body.lengths > grid.lengths[0]).all() and names[0]:
        names.insert(0, "")
    elif widest <= grid.lengths[0] or rows:
        names += [""] * (widest - len(names))
    joined = [grid.texts(row) for row in range(1, min(rows or 1, len(grid)))]
    if not rows and (levels := _pandas_levels(names, body)):
        joined = [["", *body.texts(row)[1:]] for row in range(levels)]
        names[0], body = body.texts(levels)[0], _below_header(body, levels + 1, report)
    elif not rows and len(body) > 1:
        second, rest = body.texts(0), body.part(1, SAMPLE)
        further = _export_rows(body)
        # If an earlier file's columns were named by one row alone, so are these.
        alone = any(not it and f"column {n}" in recipe.columns for n, it in enumerate(names[1:], 2))
        if not (further or alone) and len(second) <= len(names) and _continues(names, second, rest):
            joined, further = [second], 1
        body = _below_header(body, further or int(_explains(second, rest)), report)
    if joined:
        spans: Iterator[str] = accumulate(names, lambda before, name: name or before)
        groups = list(spans)
        check_names_size(len(groups), sum(map(len, groups)))
        parts = zip_longest(groups, *joined, fillvalue="")
        names = [": ".join(it for it in some if it and it not in _ONE_ANSWER) for some in parts]
    return names, body


def _below_header(body: Grid, rows: int, report: Report) -> Grid:
    if rows:
        lines = some_names(list(map(str, body.lines[:rows])))
        report.notice(f"Took {'lines' if rows > 1 else 'line'} {lines} as a part of the header.")
    return body.part(rows)


def _pandas_levels(names: list[str], body: Grid) -> int:
    """pandas writes a full row for each further level of the columns, and then the index's name."""
    levels = int(np.argmax(body.used[:4] != len(names))) if len(body) > 2 else 0
    if not levels or body.used[levels] != 1 or not all(names[1:]):
        return 0
    rows, rest = [body.texts(row)[1:] for row in range(levels)], body.part(levels + 1, SAMPLE)
    upper, whole = (set(zip(names[1:], *it, strict=True)) for it in (rows[:-1], rows))
    below = rest.distinct()
    own = all(not names[0] if is_number(it) else it and it not in below for it in rows[-1])
    # Above crosses and blanks, a name alone is an object without attributes.
    named = len(set(names[1:])) == 1 or not _stops_at_crosses(rest)
    return levels if len(upper) < len(whole) == len(names) - 1 and own and named else 0


def _export_rows(body: Grid) -> int:
    """The rows that Qualtrics ends with its ids, or in which Orange gives types and flags."""
    first, second = body.texts(0), body.texts(1)
    for rows, cells in enumerate((first, second), 1):
        if all(cell.startswith('{"ImportId"') for cell in cells):
            return rows
    # In place of a type, Orange may list a column's values. Beside a flag, it may give settings.
    if not all(it in _ORANGE_TYPES or " " in it or not it for it in first):
        return 0
    flags = {word for cell in second for word in cell.split() if "=" not in word}
    if flags <= _ORANGE_FLAGS and ("" in second or max(map(len, second)) > 1):
        return 2
    blank_flags = body.lines[1] == body.lines[0] + 2 and set(first) <= {"", *_ORANGE_TYPES}
    return int(blank_flags)


def _continues(names: list[str], row: list[str], rest: Grid) -> bool:
    """Whether a row gives the choices under questions, or the rights under groups of columns."""
    if _ONE_ANSWER.intersection(row) - rest.distinct():
        return True
    first = next((place for place, name in enumerate(names) if name), len(names))
    spanned = [n for n in range(first + 1, len(names)) if names[n] in ("", names[n - 1])]
    if not spanned or len(row) < len(names) or not are_words([row[n] for n in spanned]):
        return False
    if not row[0] and rest.column(0).all():
        return True
    spanned += [place - 1 for place in spanned]
    below = rest.distinct(np.isin(rest.cell_columns, spanned))
    plain = sum(fold(row[n]) in MARKS | UNKNOWN for n in spanned) * 2 < len(spanned)
    # SurveyMonkey repeats a choice in the cells of those who made it.
    chosen = not all(names[1:]) and below - {""} <= {row[n] for n in spanned}
    return plain and (chosen or are_marks(below))


def _are_labels(row: list[str]) -> bool:
    """Whether a row is all in brackets, as units are, or has one word again and again."""
    words = list(filter(None, row))
    repeated = not row[0] and len(words) > 1 and len(set(words)) == 1
    return repeated or all(word[0] + word[-1] in ("()", "[]") or word == "-" for word in words)


def _explains(row: list[str], rest: Grid) -> bool:
    """Whether a row gives units, questions or one word again and again, none of which recur."""
    words, below = list(filter(None, row)), rest.distinct()
    if len(rest) < 2 or below.intersection(words):
        return False
    if any(is_number(word) or fold(word) in MARKS | UNKNOWN for word in words):
        return set(words) == {"-"}
    over_numbers = [is_number(b) for a, b in zip(row, rest.texts(0), strict=False) if a]
    units = all(over_numbers) if not row[0] else len(rest) > 5 and sum(over_numbers) > len(row) / 2
    questions = sum(word.count(" ") > 1 or word[-1] == "?" for word in words) > max(1, len(row) / 2)
    return _are_labels(row) or units or (questions and 4 * len(below) < len(rest.cells))


def _without_repeats(body: Grid, names: list[str], report: Report) -> Grid:
    """Drop the header where it comes again, as in files that were joined."""
    if len(body) <= TOP or len(names) < 2 or not names[-1] or names[-1] not in body.values:
        return body
    keep = body.column(len(names) - 1) != body.values.index(names[-1])
    for row in np.flatnonzero(~keep).tolist():
        keep[row] = body.texts(row) != names
    if not keep.all():
        report.notice(
            f"Left out the header again on line {some_names(list(map(str, body.lines[~keep])))}."
        )
    return body.keep(keep)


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
            report.notice(
                f"Line {body.lines[stop - 1]} was kept, since it does not hold the totals."
            )
    if stop < len(body):
        first = quoted(body.texts(stop)[0])
        report.notice(f"Left out the totals or notes from line {body.lines[stop]}: {first}.")
    return body.part(0, stop)


def _adds_up(body: Grid) -> bool:
    """Whether a cell of the last row, other than 0 or 1, is the sum of those above it."""
    cells = body.matrix(int(body.used[-1]))
    for decimal in ".,":
        numbers = [plain_number(it, decimal, True) or fold(it) in TRUE for it in body.values]
        amounts = np.array(list(map(float, numbers)))[cells]
        matches = np.isclose(amounts[:-1].sum(axis=0), amounts[-1], rtol=1e-3)
        if (matches & ~np.isin(amounts[-1], (0, 1))).any():
            return True
    return False


def _check_lengths(body: Grid, width: int, short_rows: bool) -> None:
    """Refuse a row that is too long, or too short unless rows just stop at their last cross."""
    long, short = body.used > width, body.lengths < width
    if long.any():
        row, remedy = int(long.argmax()), "Quote a cell that holds the separator"
    elif short.any() and not short_rows and not _stops_at_crosses(body):
        row, remedy = int(short.argmax()), "Fill in the cells that it lacks"
    else:
        return
    raise UnevenRowError(
        f"line {body.lines[row]}: This row has {counted(int(body.lengths[row]), 'cell')}, but the "
        f"table has {counted(width, 'column')}. {remedy}."
    )


def _stops_at_crosses(body: Grid) -> bool:
    values = set(map(fold, body.distinct(body.cell_columns > 0)))
    return any(values) and are_marks(values) and not values & {"0", "false", "no", "n"}
