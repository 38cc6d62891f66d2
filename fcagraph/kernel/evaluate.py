"""Evaluate many intents against a context, with no lattice at hand."""

import numpy as np

from fcagraph.kernel.columns import Columns, derive, implied, is_cover, tree_label
from fcagraph.kernel.compiled import Flags, Int32s, Int64s, jit
from fcagraph.kernel.diagram import Diagram
from fcagraph.kernel.lists import Lists


@jit
def _one(lists: Lists, number: int) -> Int32s:
    return lists.items[lists.offsets[number] : lists.offsets[number + 1]]


@jit
def closures(
    columns: Columns, rows: Lists, diagram: Diagram, order: Int64s, intents: Lists, closed: bool
) -> tuple[Int64s, Lists]:
    """Those concepts of a diagram whose intents have objects here but are not closed, and their
    closures. `order` is `top_down`, and `closed` says that they are closed over all the rows."""
    attributes = len(columns.starts)
    seen, extra = np.zeros(attributes, np.bool_), np.empty(attributes + 1, np.int32)
    is_closed, unclosed = np.zeros(len(order), np.bool_), np.empty(len(order), np.int64)
    offsets, items = np.zeros(len(order) + 1, np.int64), np.empty(attributes, np.int32)
    found = 0
    for number in order[::-1]:
        concept, closed_below = diagram.concepts[number], 0
        for at in range(concept["start"], concept["start"] + concept["count"]):
            closed_below += is_closed[diagram.links[at]["lower"]]
        # Most intents are the intersection of two closed ones, and need no look at the rows.
        is_closed[number] = closed_below > 1
        if is_closed[number]:
            continue
        intent, end = _one(intents, number), offsets[found]
        support, count = derive(columns, intent), 0
        if support and not (closed and support == concept["support"]):
            count = implied(columns, rows, intent, seen, extra)
        is_closed[number] = support > 0 and count == 0
        if count:
            if end + attributes > len(items):
                items = np.concatenate((items, items))
            for part in (intent, extra[:count]):
                for attribute in part:
                    items[end] = attribute
                    end += 1
            unclosed[found], offsets[found + 1] = number, end
            found += 1
    return unclosed[:found], Lists(offsets[: found + 1], items[: offsets[found]])


@jit
def supports_and_labels(columns: Columns, ranked: Lists) -> tuple[Int64s, Lists]:
    """The support and the tree label of each intent, given in attribute order."""
    supports = np.empty(len(ranked.offsets) - 1, np.int64)
    offsets, items = np.zeros(len(ranked.offsets), np.int64), np.empty(len(ranked.items), np.int32)
    for number in range(len(supports)):
        intent, end = _one(ranked, number), offsets[number]
        supports[number] = derive(columns, intent)
        offsets[number + 1] = end + tree_label(columns, intent, supports[number], items[end:])
    return supports, Lists(offsets, items[: offsets[-1]])


@jit
def covers(
    columns: Columns, intents: Lists, supports: Int64s, lower: Int64s, upper: Int64s
) -> Flags:
    """Whether each pair of comparable intents is a cover link."""
    flags = np.empty(len(lower), np.bool_)
    for at in range(len(lower)):
        above, below = _one(intents, upper[at]), _one(intents, lower[at])
        flags[at] = is_cover(columns, above, below, supports[lower[at]])
    return flags


@jit
def hold_swaps(lists: Lists, old_ranks: Int64s, new_ranks: Int64s, swapped: Flags) -> Flags:
    """Whether each list has two attributes whose order differs. Only `swapped` ones can."""
    flags, held = np.zeros(len(lists.offsets) - 1, np.bool_), np.empty(len(swapped) + 1, np.int32)
    for number in range(len(flags)):
        count = 0
        for attribute in _one(lists, number):
            held[count] = attribute
            count += swapped[attribute]
        for at in range(count):
            for other in held[:at]:
                before = old_ranks[other] < old_ranks[held[at]]
                flags[number] |= before != (new_ranks[other] < new_ranks[held[at]])
            if flags[number]:
                break
    return flags
