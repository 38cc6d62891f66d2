"""Greedy Boolean factors: concepts that together cover the crosses.

Like GreConD (Belohlavek and Vychodil, *Discovery of optimal factors in binary data via a novel
method of matrix decomposition*, 2010), this finds concepts on demand, by adding attributes. GreConD
starts from the best single attribute and stops at the first step that does not pay, which misses a
rare group of attributes that are each common. Here every attribute is the seed of a chain of
concepts that runs to its end, and the best concept of all the chains is taken.

When each member of a role lacks a few of its attributes, the largest concept has only a part of the
role. So a chain offers a later concept in place of its largest, as long as the two look like one
role. The constants below say what counts as evidence for that.

>>> offsets, crosses = np.array([0, 2, 4, 5]), np.array([0, 1, 0, 1, 2], np.int32)
>>> left = np.ones(5, np.bool_)
>>> factors = greedy_factors(offsets, crosses, np.array([2, 2, 1]), left, True)
>>> [(rows.tolist(), columns.tolist(), gain) for rows, columns, gain in factors]
[([0, 1], [0, 1], 4), ([2], [2], 1)]
"""

import heapq
from collections.abc import Iterator

import numpy as np

from fcagraph.core.reporting import Progress, silent
from fcagraph.kernel.compiled import Flags, Int32s, Int64s, jit, tight
from fcagraph.kernel.structures.lists import Lists, place_of

# A chain goes on past its best concept while the next concept looks like more of the same role.
# For that, the present concept must be large enough to be a role at all.
_ROLE_MIN_ROWS = 4
# This many uncovered crosses for each row, on average, are "several attributes".
_ROLE_MIN_ATTRIBUTES = 6
# The next attribute must be uncovered in at least this share of the concept's rows.
_ROLE_MEMBER_SHARE = 0.6
# The next attribute must also be rare: at most this share of all the rows may have it.
_RARE_SHARE = 0.5
# The later concept is offered only if the chain's best gain is at most this many times its own.
_MAX_GAIN_RATIO = 3

# After reading this many crosses in search of one factor, the search settles for less. It then
# follows a chain again only if the chain's old gain is over `_WORTH_A_LOOK` times the best so far.
_PATIENCE = 1 << 22
_WORTH_A_LOOK = 2


def greedy_factors(
    offsets: Int64s,
    crosses: Int32s,
    supports: Int64s,
    left: Flags,
    whole_roles: bool,
    progress: Progress = silent,
) -> Iterator[tuple[Int32s, Int32s, int]]:
    """Yield each factor's rows, its attributes and its number of newly covered crosses.

    `offsets` and `crosses` are the rows, as in `CrossTable`. `left` flags the crosses that are
    still to be covered, and its flags are cleared along the way. `whole_roles` allows the later
    concepts that the module's docstring describes. Ties go to the lesser attribute, so the order of
    the rows does not matter.

    A chain costs two passes over its seed's rows. It is followed again only when its last result is
    the best on offer.
    """
    attributes = len(supports)
    by_column = Lists(offsets, crosses).transposed(supports, np.arange(attributes))
    columns = np.split(by_column.items, by_column.offsets[1:-1])
    tallies, live = np.zeros(attributes, np.int64), np.empty(attributes, np.int32)
    rare = whole_roles & (supports <= _RARE_SHARE * (len(offsets) - 1))

    # A seed's entry holds its best gain, negated, and the size of that extent, as they were when
    # `taken` factors had been taken. `_climb` moves the extent to the start of its column.
    heap = []
    for seed in np.flatnonzero(supports).tolist():
        gain, size, _ = _climb(offsets, crosses, left, columns[seed], seed, rare, tallies, live)
        heap.append((-gain, seed, size, 0))
        progress("Seeding", seed + 1, attributes)
    heapq.heapify(heap)

    taken = 0
    while True:
        fresh: list[tuple[int, int, int, int]] = []
        best, spent = (0, 0, 0, 0), 0
        while (
            heap and heap[0] < best and (spent < _PATIENCE or heap[0][0] < _WORTH_A_LOOK * best[0])
        ):
            entry = _, seed, _, when = heapq.heappop(heap)
            if when < taken:
                gain, size, work = _climb(
                    offsets, crosses, left, columns[seed], seed, rare, tallies, live
                )
                entry, spent = (-gain, seed, size, taken), spent + work
            if entry[0]:
                fresh.append(entry)
                best = min(best, entry)
        if not fresh:
            return
        for entry in fresh:
            heapq.heappush(heap, entry)
        rows = columns[best[1]][: best[2]].copy()
        shared = _take(offsets, crosses, left, rows, tallies, live)
        taken += 1
        yield rows, live[:shared].copy(), -best[0]


# An attribute's tally counts its crosses in the current rows, plus this for each uncovered one.
_UNCOVERED = 1 << 32


@tight
def _tally(
    offsets: Int64s, crosses: Int32s, left: Flags, rows: Int32s, tallies: Int64s, live: Int32s
) -> tuple[int, int]:
    """Add these rows to `tallies`, and list their attributes in `live`.

    Returns the number of those attributes and the number of crosses read.
    """
    count = work = 0
    for row in rows:
        work += offsets[row + 1] - offsets[row]
        for at in range(offsets[row], offsets[row + 1]):
            attribute = np.uint32(crosses[at])
            if not tallies[attribute]:
                live[count] = attribute
                count += 1
            tallies[attribute] += 1 + _UNCOVERED * left[at]
    return count, work


@jit
def _climb(
    offsets: Int64s,
    crosses: Int32s,
    left: Flags,
    rows: Int32s,
    seed: int,
    rare: Flags,
    tallies: Int64s,
    live: Int32s,
) -> tuple[int, int, int]:
    """Follow a chain: narrow the rows again and again, by the attribute with most uncovered
    crosses.

    Returns three numbers: the uncovered crosses in the best concept on the way, the size of its
    extent, and the crosses read. `rows` is reordered to start with that extent. A seed whose
    crosses are all covered gains nothing. `tallies` is all zeros before and after.
    """
    for row in rows:
        if left[place_of(offsets, crosses, row, seed)]:
            break
    else:
        return 0, 0, len(rows)
    count, work = _tally(offsets, crosses, left, rows, tallies, live)
    size, best_gain, best_size, peak, same_role = len(rows), 0, 0, 0, False
    while True:
        gain = bound = kept = most = 0
        choice = -1
        for at in range(count):
            attribute = live[kept] = live[at]
            tally = tallies[attribute]
            kept += tally != 0
            bound += tally // _UNCOVERED
            if tally % _UNCOVERED == size:
                gain += tally // _UNCOVERED
            elif tally > most or (tally == most and attribute < choice):
                most, choice = tally, attribute
        count = kept
        offered = gain > peak or (same_role and _MAX_GAIN_RATIO * gain >= peak)
        if offered:
            best_gain, best_size, peak = gain, size, max(peak, gain)
        substantial = size >= _ROLE_MIN_ROWS and gain >= _ROLE_MIN_ATTRIBUTES * size
        mostly_held = most // _UNCOVERED >= _ROLE_MEMBER_SHARE * size
        same_role = offered and substantial and mostly_held and rare[choice]
        if bound <= peak and not same_role:
            break
        kept = 0
        for place in range(size):
            row = rows[place]
            if place_of(offsets, crosses, row, choice) >= 0:
                rows[place], rows[kept] = rows[kept], row
                kept += 1
            else:
                for at in range(offsets[row], offsets[row + 1]):
                    tallies[np.uint32(crosses[at])] -= 1 + _UNCOVERED * left[at]
        size = kept
    for at in range(count):
        tallies[live[at]] = 0
    return best_gain, best_size, work


@jit
def _take(
    offsets: Int64s, crosses: Int32s, left: Flags, rows: Int32s, tallies: Int64s, live: Int32s
) -> int:
    """Cover the concept of these rows, put its attributes in `live`, and say how many they are."""
    count, shared = _tally(offsets, crosses, left, rows, tallies, live)[0], 0
    for at in range(count):
        attribute = live[shared] = live[at]
        if tallies[attribute] % _UNCOVERED == len(rows):
            shared += 1
            for row in rows:
                left[place_of(offsets, crosses, row, attribute)] = False
        tallies[attribute] = 0
    return shared
