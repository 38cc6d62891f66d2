"""From a cover to the roles that each row needs. Here a role is given by its columns."""

from collections.abc import Sequence

import numpy as np

from fcagraph.kernel.compiled import Int32s, Int64s
from fcagraph.kernel.roles.table import CrossLists
from fcagraph.kernel.roles.tally import Tally


def covered_by(table: CrossLists, role: Int32s) -> Int64s:
    """Return the crosses that a role covers in all the rows that have all of it, row by row."""
    return table.crosses(table.extent(role), role) if len(role) else np.empty(0, np.int64)


def without_needless(blocks: Sequence[Int64s], covered: Int64s) -> list[int]:
    """Drop each role that the rest make needless, the last first. Return the numbers of those left.

    `blocks` has the crosses of each role, and `covered` counts other roles that cover each cross.
    """
    counts = covered + _counts(len(covered), blocks)
    needed = []
    for number, block in reversed(list(enumerate(blocks))):
        if (counts[block] > 1).all():
            counts[block] -= 1
        else:
            needed.append(number)
    return needed[::-1]


def assign(table: CrossLists, roles: Sequence[Int32s], held: Sequence[Int64s] = ()) -> list[Int32s]:
    """Return the rows of each role, so that no row could give up a role without losing a cross.

    Each row starts with all the roles that it fits, and gives up the later ones first. `held`
    may give for each role some rows that never give it up.
    """
    blocks = [covered_by(table, role).reshape(-1, max(len(role), 1)) for role in roles]
    counts, members = _counts(table.size, blocks), []
    for number, block in reversed(list(enumerate(blocks))):
        needless = (counts[block] > 1).all(axis=1)
        if held:
            needless &= ~np.isin(table.owners[block[:, 0]], held[number])
        counts[block[needless]] -= 1
        members.append(table.owners[block[~needless, 0]])
    return members[::-1]


def prefer(
    table: CrossLists, roles: Sequence[Int32s], earlier: Sequence[Int32s], covered: Int64s
) -> list[Int32s]:
    """Put each earlier role in the place of a new one, where that leaves no cross uncovered.

    `covered` counts the other roles that cover each cross.
    """
    tally = Tally((covered == 0).astype(np.float64))
    chosen = {tally.add(covered_by(table, role)): role for role in roles}
    known, present = ({role.tobytes() for role in it} for it in (earlier, roles))
    for role in earlier:
        if role.tobytes() not in present:
            block = covered_by(table, role)
            once = block[tally.counts[block] == 1]
            relieved = np.bincount(tally.sums[once], tally.weights[once], len(tally.losses))
            slots = np.flatnonzero(relieved == tally.losses).tolist()
            if new := [slot for slot in slots if chosen[slot].tobytes() not in known]:
                tally.remove(new[0])
                chosen[tally.add(block)] = role
    return list(chosen.values())


def _counts(size: int, blocks: Sequence[Int64s]) -> Int64s:
    counts = np.zeros(size, np.int64)
    for block in blocks:
        counts[block] += 1
    return counts
