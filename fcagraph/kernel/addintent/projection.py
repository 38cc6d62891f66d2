"""Pack the rows that have the attribute being inserted into narrow bit sets.

An insertion looks only at those rows, and only at the attributes that were inserted before. Rows
that agree on those attributes form a *class*. A class takes one bit for each 1 in the binary form
of its size, and that bit counts for the matching power of two. So 1,000 equal rows take six bits.

In this module an attribute is known by its *turn*, which is its place in the order of insertion.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.kernel.compiled import Flags, Int32s, Int64s, Words, jit
from fcagraph.kernel.structures.bits import add_member, empty_sets, width_for
from fcagraph.kernel.structures.lists import Lists

# A weight counts rows in its low 32 bits, and marked rows in the bits above those.
MARK_SHIFT = 32
_DIGITS = 64


class RowHistory(NamedTuple):
    """The context by columns, and what the insertions so far have learnt about each row."""

    column_offsets: Int64s  # turn t is had by column_rows[column_offsets[t]:column_offsets[t + 1]]
    column_rows: Int32s
    offsets: Int64s  # row g has the turns seen[offsets[g]:offsets[g] + filled[g]] so far
    seen: Int32s
    filled: Int32s
    classes: Int32s  # the class of each row
    splits: Int32s  # the class last split off each class; the last entry counts the classes
    marked: Flags


class Projection(NamedTuple):
    """The bit sets for one insertion, each of `width` words.

    `sets` starts with the shifts for `weigh`. Then comes a column for each attribute that occurs.
    From `stack` on, there is room for the extents on AddIntent's stack, and the first of them is
    the extent of the attribute being inserted.
    """

    sets: Words
    columns: Int64s  # where the column of each turn starts; 0 if no row here has it
    present: Int32s  # the turns that have a column, ascending
    width: int
    stack: int


def no_projection(turns: int) -> Projection:
    """Return the empty projection that stands for the last one before the first turn."""
    return Projection(
        np.empty(0, np.uint64), np.zeros(turns, np.int64), np.empty(0, np.int32), 0, 0
    )


def start_history(rows: Lists, supports: Int64s, order: Int64s, marked: Flags) -> RowHistory:
    """Return the history before the first turn, when all the rows are in one class."""
    columns = rows.transposed(supports, order)
    seen = np.empty(len(rows.items), np.int32)
    filled, classes = np.zeros(rows.size, np.int32), np.zeros(rows.size, np.int32)
    splits = np.zeros(len(columns.items) + 2, np.int32)
    splits[-1] = 1
    return RowHistory(*columns, rows.offsets, seen, filled, classes, splits, marked)


@jit
def project(rows: RowHistory, last: Projection, turn: int) -> Projection:
    """Pack the rows that have this turn's attribute. The `columns` array of `last` is reused."""
    offsets, seen, filled, columns = rows.offsets, rows.seen, rows.filled, last.columns
    for earlier in last.present:
        columns[earlier] = 0
    weights, examples = _split_classes(rows, turn)
    present, found, longest = np.empty(turn + 1, np.int32), 0, 0
    for row in examples:
        longest = max(longest, filled[row])
        for at in range(offsets[row], offsets[row] + filled[row] - 1):
            present[found] = seen[at]
            found += columns[seen[at]] == 0
            columns[seen[at]] = 1
    present = _ascending(present[:found], columns[:turn])

    # Each binary digit gets words of its own, since all the bits of a word count the same.
    places, digits = np.zeros(_DIGITS + 1, np.int64), 0
    for weight in weights:
        digits |= weight
    for digit in range(_DIGITS):
        bits = 0
        if digits >> digit & 1:
            for weight in weights:
                bits += weight >> digit & 1
        places[digit + 1] = places[digit] + (bits + 63) // 64 * 64
    width = width_for(places[_DIGITS])
    for number, earlier in enumerate(present):
        columns[earlier] = (number + 1) * width
    stack = (found + 1) * width
    sets = empty_sets(stack + (min(longest, len(examples)) + 2) * width)
    for digit in range(_DIGITS):
        if not digits >> digit & 1:
            continue
        for word in range(places[digit] // 64, places[digit + 1] // 64):
            sets[word] = digit
        member = places[digit]
        for number, row in enumerate(examples):
            if weights[number] >> digit & 1:
                for at in range(offsets[row], offsets[row] + filled[row] - 1):
                    add_member(sets, columns[seen[at]], member)
                add_member(sets, stack, member)
                member += 1
    return Projection(sets, columns, present, width, stack)


@jit
def _split_classes(rows: RowHistory, turn: int) -> tuple[Int64s, Int32s]:
    """Move the rows that have this turn's attribute into new classes.

    Returns the weight of each new class, and one row of each as an example.
    """
    splits, filled = rows.splits, rows.filled
    first, last = rows.column_offsets[turn], rows.column_offsets[turn + 1]
    weights, examples = np.zeros(last - first, np.int64), np.empty(last - first, np.int32)
    old_classes, count = splits[-1], 0
    for row in rows.column_rows[first:last]:
        old = rows.classes[row]
        if splits[old] < old_classes:
            splits[old], examples[count] = old_classes + count, row
            count += 1
        rows.classes[row] = splits[old]
        weights[splits[old] - old_classes] += 1 + (np.int64(rows.marked[row]) << MARK_SHIFT)
        rows.seen[rows.offsets[row] + filled[row]] = turn
        filled[row] += 1
    splits[-1] += count
    return weights[:count], examples[:count]


@jit
def _ascending(turns: Int32s, columns: Int64s) -> Int32s:
    """Sort the turns in place. A few are sorted by insertion, and many are read off `columns`."""
    if len(turns) ** 2 < 4 * len(columns):
        for at in range(1, len(turns)):
            while at and turns[at - 1] > turns[at]:
                turns[at - 1], turns[at] = turns[at], turns[at - 1]
                at -= 1
    else:
        found = 0
        for turn in range(len(columns)):
            if columns[turn]:
                turns[found] = turn
                found += 1
    return turns


@jit
def project_all(rows: RowHistory) -> Projection:
    """Pack all the rows once, for every turn. This suits few, long rows.

    Before each turn, the caller must copy that turn's column to the stack.
    """
    objects, turns = len(rows.marked), len(rows.column_offsets) - 1
    # The marked rows are there a second time, in words of their own.
    marks = (objects + 63) // 64 * 64
    width = width_for(marks + (objects if rows.marked.any() else 0))
    sets = empty_sets((turns + min(objects, turns) + 3) * width)
    for word in range(marks // 64, width):
        sets[word] = MARK_SHIFT
    columns, present = np.empty(turns, np.int64), np.empty(turns, np.int32)
    for turn in range(turns):
        columns[turn], present[turn] = (turn + 1) * width, turn
        for row in rows.column_rows[rows.column_offsets[turn] : rows.column_offsets[turn + 1]]:
            add_member(sets, columns[turn], row)
            if rows.marked[row]:
                add_member(sets, columns[turn], marks + row)
    return Projection(sets, columns, present, width, (turns + 1) * width)
