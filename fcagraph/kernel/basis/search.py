"""The Duquenne-Guigues basis, by Close-by-One over the sets that are closed under it.

The search is that of Janostik, Konecny and Krajca, *LinCbO: fast algorithm for computation of the
Duquenne-Guigues basis* (2021). It meets every set after all its subsets, so a set that is closed
under the implications found so far, and not in the context, is a pseudo-intent. Here a trie stands
in for LinClosure's counters, so that a closure does not cost in proportion to the basis, and the
sets whose greatest attribute is `a` are searched on the rows that have `a` alone.

The cost follows the number of intents and pseudo-intents within the limits.

>>> offsets, crosses = np.array([0, 2, 3, 3]), np.array([0, 1, 0], np.int32)  # {0, 1}, {0} and {}
>>> *_, (basis, _, _) = search_basis(offsets, crosses, np.array([2, 1]), 0, 2)
>>> basis.sides().named("ab"), basis.supports.tolist()  # b implies a, for one object
([['b'], ['a']], [1])
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from fcagraph.errors import TooLargeError
from fcagraph.kernel.basis.premises import (
    CELLS,
    RULES,
    Basis,
    descend,
    empty_basis,
    has_room,
    saturate,
    with_room,
)
from fcagraph.kernel.compiled import NONE, Flags, Int32s, Int64s, Records, Words, jit, tight
from fcagraph.kernel.structures.bits import add_member, bit, empty_sets, meet, weigh, width_for
from fcagraph.kernel.structures.diagram import grown
from fcagraph.kernel.structures.lists import Lists

# The bit sets for the rows of one attribute may take 2 GiB.
MAX_WORDS = 1 << 28

# A frame stands for an intent on the search path, which is members[:size]. The candidates in
# candidates[next:stop] are still to be tried. Those that were tried, and that its later children
# need, are moved down to candidates[start:kept].
FRAME = np.dtype(
    [(name, np.int64) for name in ("generator", "size", "start", "kept", "next", "stop")]
)
# A candidate's witness is a greater attribute that follows from it. While the current set lacks the
# witness, the candidate is skipped, since the search reaches that set by another path.
CANDIDATE = np.dtype([("attribute", np.int32), ("witness", np.int32)])

DEPTH, INTENTS = range(2)


class Search(NamedTuple):
    """The context, and the state of a search that can pause."""

    offsets: Int64s
    crosses: Int32s
    columns: Int64s  # where each attribute's set starts; 0, an empty set, if it is too rare here
    held: Flags  # the current set, and a last flag that is never set
    members: Int32s  # the same set, in the order of arrival
    implied: Int32s  # scratch
    frames: Records
    state: Int64s


def search_basis(
    offsets: Int64s, crosses: Int32s, supports: Int64s, threshold: int, max_premise: int
) -> Iterator[tuple[Basis, int, int]]:
    """Find the non-empty pseudo-intents with `threshold` objects or more, up to `max_premise`.

    `offsets` and `crosses` are the rows, as in `CrossTable`. Attributes are numbered by descending
    `supports`, and none is below the threshold. Every few milliseconds, and at the end, this
    yields the basis so far, the number of attributes done and the number of intents met.
    """
    objects, attributes = len(offsets) - 1, len(supports)
    by_column = Lists(offsets, crosses).transposed(supports, np.arange(attributes))
    common = int(np.count_nonzero(supports == objects))
    columns, members = np.zeros(attributes, np.int64), np.arange(attributes, dtype=np.int32)
    held, state = np.arange(attributes + 1) < common, np.array([0, 1], np.int64)
    frames = np.zeros(attributes + 2, FRAME)
    search = Search(offsets, crosses, columns, held, members, members.copy(), frames, state)
    basis, candidates = (
        with_room(empty_basis(), attributes),
        np.empty(2 * attributes + 1, CANDIDATE),
    )
    longest = int(np.diff(offsets).max(initial=0))

    for attribute in range(common, attributes if common < max_premise else 0):
        rows = by_column.items[by_column.offsets[attribute] : by_column.offsets[attribute + 1]]
        count = _count(offsets, crosses, rows, columns, search.implied, max(threshold, 1))
        width, present = width_for(len(rows)), np.sort(search.implied[:count])
        words = (len(present) + min(longest, len(rows)) + 4) * width
        if words > MAX_WORDS:
            raise TooLargeError(f"The search needs more than {MAX_WORDS >> 27} GiB of memory.")
        sets, stack = empty_sets(words), (len(present) + 1) * width
        columns[present] = np.arange(width, stack, width)
        _pack(offsets, crosses, rows, columns, sets, stack)

        # Set up the top's frame as if it had tried the lesser attributes and had only this one
        # left.
        lesser = present[present <= attribute] if threshold else np.arange(attribute + 1)
        candidates["attribute"][: len(lesser)], candidates["witness"][: len(lesser)] = lesser, NONE
        frames[0] = NONE, common, 0, len(lesser) - 1, len(lesser) - 1, len(lesser)
        state[DEPTH] = 0
        while not _explore(
            search, basis, candidates, rows, sets, width, stack, threshold, max_premise
        ):
            taken = int(frames[state[DEPTH]]["stop"])
            candidates = grown(candidates, taken, taken + attributes)
            basis = with_room(basis, attributes)
            yield basis, attribute, int(state[INTENTS])
        columns[present] = 0
        yield basis, attribute + 1, int(state[INTENTS])
    yield basis, attributes, int(state[INTENTS])


@jit
def _count(
    offsets: Int64s, crosses: Int32s, rows: Int32s, counts: Int64s, found: Int32s, threshold: int
) -> int:
    """Put into `found` the attributes that `threshold` of these rows have, and count them.

    `counts` is scratch space that is all zeros before and after.
    """
    seen = kept = 0
    for row in rows:
        for at in range(offsets[row], offsets[row + 1]):
            if counts[crosses[at]] == 0:
                found[seen] = crosses[at]
                seen += 1
            counts[crosses[at]] += 1
    for at in range(seen):
        attribute = found[kept] = found[at]
        kept += counts[attribute] >= threshold
        counts[attribute] = 0
    return kept


@jit
def _pack(
    offsets: Int64s, crosses: Int32s, rows: Int32s, columns: Int64s, sets: Words, stack: int
) -> None:
    """Fill in the columns of these rows, and at `stack` the set of them all."""
    for member in range(len(rows)):
        add_member(sets, stack, member)
        for at in range(offsets[rows[member]], offsets[rows[member] + 1]):
            if columns[crosses[at]]:
                add_member(sets, columns[crosses[at]], member)


@jit
def _explore(
    search: Search,
    basis: Basis,
    candidates: Records,
    rows: Int32s,
    sets: Words,
    width: int,
    stack: int,
    threshold: int,
    max_premise: int,
) -> bool:
    """Go on with the search. Return False on a pause, made for more room or to let Python run.

    The extent of the frame at depth `d` is the set at `stack + d * width`.
    """
    held, members, implied, frames = search.held, search.members, search.implied, search.frames
    attributes, depth = len(members), search.state[DEPTH]
    size, budget = frames[depth]["size"], 1 << 22
    while True:
        frame = frames[depth]
        for at in range(frame["size"], size):
            held[members[at]] = False
        size = frame["size"]
        if frame["next"] == frame["stop"]:
            if depth == 0:
                return True
            depth -= 1
            continue
        if (
            budget < 0
            or frame["stop"] + attributes > len(candidates)
            or not has_room(basis, attributes)
        ):
            search.state[DEPTH] = depth
            return False

        candidate = candidates[frame["kept"]] = candidates[frame["next"]]
        attribute, witness = candidate["attribute"], candidate["witness"]
        frame["next"] += 1
        if witness != NONE and not held[witness]:
            frame["kept"] += 1
            continue
        extent, column = stack + depth * width, search.columns[attribute]
        support = weigh(sets, extent, sets, column, sets, 0, width)
        budget -= width + size + 32
        if support < threshold:
            continue
        held[attribute], members[size] = True, attribute
        size += 1

        count, witness = 0, NONE
        if support:
            meet(sets, extent + width, sets, extent, sets, column, width)
            count, read = _implied(search, rows, sets, extent + width, width, support)
            budget -= read * width // 8
        goal = size + count if support else attributes
        if size < goal:
            size, witness = saturate(basis, held, members, size, goal)
        if witness == NONE and size > max_premise:
            continue
        frames[depth + 1]["generator"] = attribute
        if witness == NONE and size < goal:
            _record(search, basis, depth + 1, size, count, support)
            for at in range(count):
                if implied[at] > attribute:
                    witness = implied[at]
                    break
                if not held[implied[at]]:
                    held[implied[at]], members[size] = True, implied[at]
                    size += 1
        if witness == attributes or (witness == NONE and not support):
            continue
        candidates[frame["kept"]]["witness"] = witness
        frame["kept"] += 1
        if witness != NONE:
            continue

        search.state[INTENTS] += 1
        if size < max_premise:
            stop = frame["stop"]
            for at in range(frame["start"], frame["kept"]):
                other, witness = candidates[at]["attribute"], candidates[at]["witness"]
                # Nothing greater than `attribute` can arrive below this intent.
                if not held[other] and (witness < attribute or held[witness]):
                    candidates[stop] = candidates[at]
                    stop += 1
            depth += 1
            child = frames[depth]
            child["start"] = child["kept"] = child["next"] = frame["stop"]
            child["size"], child["stop"] = size, stop


@tight
def _implied(
    search: Search, rows: Int32s, sets: Words, extent: int, width: int, support: int
) -> tuple[int, int]:
    """Put into `search.implied`, descending, what the extent shares and the current set lacks.

    Every row of the extent has all those attributes, so only one row is read. Returns their number
    and the length of that row.
    """
    word = 0
    while not sets[extent + word]:
        word += 1
    row, count = rows[64 * word + np.int64(trailing_zeros(sets[extent + word]))], 0
    for at in range(search.offsets[row + 1] - 1, search.offsets[row] - 1, -1):
        attribute = search.crosses[at]
        if not search.held[attribute]:
            search.implied[count] = attribute
            count += weigh(sets, extent, sets, search.columns[attribute], sets, 0, width) == support
    return count, search.offsets[row + 1] - search.offsets[row]


@tight
def _record(search: Search, basis: Basis, depth: int, size: int, count: int, support: int) -> None:
    """Add the rule from the current set to those of `search.implied[:count]` that it lacks."""
    cells, rule = basis.cells, basis.rules[basis.used[RULES]]
    start = basis.used[CELLS]
    for at in range(size):
        cells[start + at] = search.members[at]
    end = start + size
    for at in range(count):
        if not search.held[search.implied[at]]:
            cells[end] = search.implied[at]
            end += 1
    rule["start"], rule["middle"], rule["end"], rule["support"] = start, start + size, end, support
    node = 0
    for level in range(1, depth + 1):
        generators = 0
        for at in range(level, depth + 1):
            generators |= bit(search.frames[at]["generator"])
        node = descend(basis, node, search.frames[level]["generator"], generators)
    basis.nodes[node]["rule"] = basis.used[RULES]
    basis.used[RULES] += 1
    basis.used[CELLS] = end
