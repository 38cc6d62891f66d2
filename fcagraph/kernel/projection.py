"""The rows that have the attribute being inserted, as narrow bit sets.

An insertion looks only at those rows, and only at the attributes inserted before. Rows that agree
on those attributes are one class, which takes one bit for each binary digit of its size.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.kernel.bits import add_member, empty_sets, width_for
from fcagraph.kernel.compiled import Flags, Int32s, Int64s, Words, jit

# A marked row adds this to a weight, above any count of rows.
MARK_SHIFT = 32


class Rows(NamedTuple):
    """The context by columns, and what the insertions so far have learnt about each row."""

    column_offsets: Int64s  # attribute a is had by column_rows[column_offsets[a]:...[a + 1]]
    column_rows: Int32s
    offsets: Int64s  # row g has seen[offsets[g]:offsets[g] + filled[g]] so far
    seen: Int32s
    filled: Int32s
    classes: Int32s  # the class of each row
    splits: Int32s  # the class last split off each class; the last entry counts the classes
    marked: Flags


class Projection(NamedTuple):
    """Sets of `width` words in `sets`: first the shifts for `weigh`, then a column for each
    attribute that occurs, then, from `stack` on, room for the extents on AddIntent's stack. The
    first extent is that of the attribute being inserted."""

    sets: Words
    columns: Int32s  # where the column of each attribute starts; 0 if no row here has it
    width: int
    stack: int


@jit
def index_rows(offsets: Int64s, crosses: Int32s, supports: Int64s, marked: Flags) -> Rows:
    """Transpose the context. `supports` counts each attribute's crosses, or is 0 to skip it."""
    objects = len(offsets) - 1
    column_offsets = np.zeros(len(supports) + 1, np.int64)
    ends = np.zeros(len(supports), np.int64)
    for attribute in range(len(supports)):
        ends[attribute] = column_offsets[attribute]
        column_offsets[attribute + 1] = column_offsets[attribute] + supports[attribute]
    column_rows = np.empty(column_offsets[-1], np.int32)
    for row in range(objects):
        for at in range(offsets[row], offsets[row + 1]):
            attribute = crosses[at]
            if supports[attribute]:
                column_rows[ends[attribute]] = row
                ends[attribute] += 1
    seen = np.empty(len(crosses), np.int32)
    filled, classes = np.zeros(objects, np.int32), np.zeros(objects, np.int32)
    splits = np.zeros(len(column_rows) + 2, np.int32)
    splits[-1] = 1
    return Rows(column_offsets, column_rows, offsets, seen, filled, classes, splits, marked)


@jit
def project(rows: Rows, attribute: int) -> Projection:
    """Pack the rows that have `attribute`, and record in `rows` that they have it."""
    offsets, seen, filled, splits = rows.offsets, rows.seen, rows.filled, rows.splits
    first, last = rows.column_offsets[attribute], rows.column_offsets[attribute + 1]
    weights, examples = np.zeros(last - first, np.int64), np.empty(last - first, np.int32)
    old_classes, count = splits[-1], 0
    for at in range(first, last):
        row = rows.column_rows[at]
        old = rows.classes[row]
        if splits[old] < old_classes:
            splits[old], examples[count] = old_classes + count, row
            count += 1
        rows.classes[row] = splits[old]
        weights[splits[old] - old_classes] += 1 + (np.int64(rows.marked[row]) << MARK_SHIFT)
        seen[offsets[row] + filled[row]] = attribute
        filled[row] += 1
    splits[-1] += count

    # Each binary digit gets whole words, since a word has one shift.
    columns = np.zeros(len(rows.column_offsets) - 1, np.int32)
    places, sets_needed, longest, digits = np.zeros(65, np.int64), 1, 0, 0
    for number in range(count):
        row = examples[number]
        longest, digits = max(longest, filled[row]), digits | weights[number]
        for at in range(offsets[row], offsets[row] + filled[row] - 1):
            sets_needed += columns[seen[at]] == 0
            columns[seen[at]] = 1
    for digit in range(64):
        bits = 0
        if digits >> digit & 1:
            for number in range(count):
                bits += weights[number] >> digit & 1
        places[digit + 1] = places[digit] + (bits + 63) // 64 * 64
    width = width_for(places[64])
    stack, free = sets_needed * width, 0
    sets = empty_sets(stack + (min(longest, count) + 2) * width)
    for digit in range(64):
        if not digits >> digit & 1:
            continue
        for word in range(places[digit] // 64, places[digit + 1] // 64):
            sets[word] = digit
        member = places[digit]
        for number in range(count):
            if weights[number] >> digit & 1:
                row = examples[number]
                for at in range(offsets[row], offsets[row] + filled[row] - 1):
                    if columns[seen[at]] == 1:
                        free += width
                        columns[seen[at]] = free
                    add_member(sets, columns[seen[at]], member)
                add_member(sets, stack, member)
                member += 1
    return Projection(sets, columns, width, stack)
