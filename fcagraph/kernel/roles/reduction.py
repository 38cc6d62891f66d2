"""Steps that make the problem smaller and lose nothing. They alone solve most real contexts.

A cross is *open* while a role must still be found for it. Each step closes crosses.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from fcagraph.kernel.compiled import Flags, Int32s, Int64s, jit, tight
from fcagraph.kernel.roles.table import CrossLists, list_partners, shared
from fcagraph.kernel.structures.lists import Lists, place_of

TimeLeft = Callable[[], float]
"""Gives the seconds that the search has left. At 0 it must end."""

# The compiled loops come back to Python after this many rows or crosses, to look at the time.
_STRIDE = 512


def clarify(table: CrossLists, is_open: Flags) -> tuple[CrossLists, Flags, Int64s]:
    """Merge equal rows and equal columns. A merged cross is open if any of its originals is.

    Returns the new table, its flags, and the number in the new table of each old cross.
    """
    rows, columns = first_equal(table.rows), first_equal(table.columns)
    small, originals = table.part(np.unique(rows), np.unique(columns))
    cells = table.owners[originals].astype(np.int64) << 32 | table.rows.items[originals]
    merged = np.searchsorted(cells, rows[table.owners] << 32 | columns[table.rows.items])
    return small, np.bincount(merged[is_open], minlength=small.size) > 0, merged


def first_equal(lists: Lists) -> Int64s:
    """Return for each list the number of the first one that is equal to it."""
    data, first = lists.items.tobytes(), dict[bytes, int]()
    spans = enumerate(pairwise((lists.offsets * lists.items.itemsize).tolist()))
    return np.array([first.setdefault(data[a:b], number) for number, (a, b) in spans], np.int64)


def close_inessential(table: CrossLists, is_open: Flags, time_left: TimeLeft) -> None:
    """Close each cross that has an open one in a smaller row of its column, or likewise in a
    smaller column of its row. Every concept that holds that other cross holds this one too.

    Those left are the essential crosses of Belohlavek and Trnecka, *From-below approximations in
    Boolean matrix factorization*, 2015.
    """
    by_column = np.argsort(table.rows.items, kind="stable")
    for lists, others, order in (
        (table.rows, table.columns, np.arange(table.size)),
        (table.columns, table.rows, by_column),
    ):
        flags = is_open[order]
        for start, end in _strides(lists.size, time_left):
            _close_in_larger(*lists, *others, flags, start, end)
        is_open[order] = flags


@jit
def _close_in_larger(
    offsets: Int64s,
    items: Int32s,
    other_offsets: Int64s,
    other_items: Int32s,
    is_open: Flags,
    start: int,
    end: int,
) -> None:
    for row in range(start, end):
        first, last = offsets[row], offsets[row + 1]
        if is_open[first:last].any():
            for larger in shared(other_offsets, other_items, items[first:last]):
                for at in range(first, last if larger != row else first):
                    if is_open[at]:
                        is_open[place_of(offsets, items, larger, items[at])] = False


def take_forced(
    table: CrossLists, is_open: Flags, time_left: TimeLeft
) -> tuple[list[Int64s], list[int]]:
    """If the open partners of an open cross all fit together, make them a role, and repeat.

    No role for that cross could do more. And as no open cross is left that fits with it, it is a
    witness. Returns the crosses of each role, and the witnesses.
    """
    taken_by, before = np.full(table.size, -1), table.size + 1
    while (left := int(np.count_nonzero(is_open))) < before:
        before = left
        for start, end in _strides(table.rows.size, time_left):
            _take_forced(table, is_open, taken_by, start, end)
    roles = grouped(taken_by)
    return roles, [int(taken_by[role[0]]) for role in roles]


@jit
def _take_forced(table: CrossLists, is_open: Flags, taken_by: Int64s, start: int, end: int) -> None:
    offsets, items = table.rows
    height, width = len(offsets) - 1, len(table.columns.offsets) - 1
    rows, columns = np.empty(height, np.int32), np.empty(width, np.int32)
    # For each column: the last row that had it, and the last cross whose role took it.
    held_by, used_by = np.empty(width, np.int64), np.empty(width, np.int64)
    held_by.fill(-1)
    used_by.fill(-1)
    for row in range(start, end):
        for cross in range(offsets[row], offsets[row + 1]):
            held_by[items[cross]] = row
        for cross in range(offsets[row], offsets[row + 1]):
            if is_open[cross]:
                height, width = _outline(table, is_open, cross, held_by, used_by, rows, columns)
                for other in rows[:height]:
                    for column in columns[:width]:
                        at = place_of(offsets, items, other, column)
                        if is_open[at]:
                            is_open[at], taken_by[at] = False, cross


@tight
def _outline(
    table: CrossLists,
    is_open: Flags,
    cross: int,
    held_by: Int64s,
    used_by: Int64s,
    rows: Int32s,
    columns: Int32s,
) -> tuple[int, int]:
    """List the rows and columns of a cross's open partners, and return how many they are.

    Returns zeros as soon as one of those rows is seen to lack one of those columns.
    """
    offsets, items = table.rows
    height = width = 0
    own_row, own_column = table.owners[cross], items[cross]
    for place in range(table.columns.offsets[own_column], table.columns.offsets[own_column + 1]):
        row, listed = table.columns.items[place], False
        for at in range(offsets[row], offsets[row + 1]):
            column = items[at]
            if not is_open[at] or held_by[column] != own_row:
                continue
            if not listed:
                for earlier in range(width):
                    if place_of(offsets, items, row, columns[earlier]) < 0:
                        return 0, 0
                rows[height], listed = row, True
                height += 1
            if used_by[column] != cross:
                for earlier in range(height):
                    if place_of(offsets, items, rows[earlier], column) < 0:
                        return 0, 0
                columns[width], used_by[column] = column, cross
                width += 1
    return height, width


def components(table: CrossLists, is_open: Flags, time_left: TimeLeft) -> list[Int64s]:
    """Split the open crosses into groups, so that none fits together with one of another group."""
    crosses, leaders = np.flatnonzero(is_open), np.arange(table.size)
    if not len(crosses):
        return []
    # Listing the partners of every cross is slow, and most are in one large group. So the first
    # pass skips the crosses that it has met as partners, and the second those of the largest group.
    skipped, room = ~is_open, table.room()
    for is_first in (True, False):
        for start, end in _strides(len(crosses), time_left):
            _join(table, is_open, crosses[start:end], skipped, leaders, is_first, *room)
        while (leaders != (above := leaders[leaders])).any():
            leaders = above
        skipped = leaders == np.bincount(leaders[crosses]).argmax()
    return grouped(np.where(is_open, leaders, -1)) if time_left() else []


@jit
def _join(
    table: CrossLists,
    is_open: Flags,
    crosses: Int64s,
    skipped: Flags,
    leaders: Int64s,
    once: bool,
    marks: Flags,
    found: Int64s,
) -> None:
    """Join each cross with its open partners, in the union-find forest `leaders`."""
    for cross in crosses:
        if not skipped[cross]:
            for partner in found[: list_partners(table, cross, marks, found)]:
                if is_open[partner]:
                    leaders[_leader(leaders, partner)] = _leader(leaders, cross)
                    skipped[partner] |= once


@tight
def _leader(leaders: Int64s, cross: int) -> int:
    while leaders[cross] != cross:
        leaders[cross] = leaders[leaders[cross]]
        cross = leaders[cross]
    return cross


def grouped(labels: Int64s) -> list[Int64s]:
    """Return the positions that have each label, leaving out those with a negative one."""
    positions = np.flatnonzero(labels >= 0)
    positions = positions[np.argsort(labels[positions], kind="stable")]
    starts = np.flatnonzero(np.diff(labels[positions], prepend=-1)).tolist()
    return [positions[start:end] for start, end in pairwise([*starts, len(positions)])]


def _strides(count: int, time_left: TimeLeft) -> Iterator[tuple[int, int]]:
    for start in range(0, count, _STRIDE):
        if not time_left():
            return
        yield start, min(start + _STRIDE, count)
