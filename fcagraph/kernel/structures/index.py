"""Find concepts by id."""

from typing import NamedTuple

import numpy as np

from fcagraph.kernel.compiled import NONE, Int32s, Int64s, jit, tight


class Index(NamedTuple):
    """A hash table with open addressing. Ids are hashes already, so their low bits pick the bucket.

    Nothing is ever deleted. When a concept's id changes, its old bucket simply stops matching.
    """

    ids: Int64s  # of each concept; NONE once it is removed
    buckets: Int32s  # concept numbers, or NONE; the length is a power of two
    free: Int64s  # one entry: how many more ids fit before the table is too full to be fast

    @staticmethod
    def of(ids: Int64s, count: int, room: int = 0) -> "Index | None":
        """Index the first `count` ids, with room for `room` more. Return None if two are equal."""
        size = 2 << (count + room).bit_length()
        index = Index(ids, np.full(size, NONE, np.int32), np.array([size * 2 // 3]))
        return index if _fill(index, count) else None

    @jit
    def find_all(self, ids: Int64s) -> Int64s:
        """Return the concept with each id, or NONE where there is none or the id is NONE."""
        concepts = np.empty(len(ids), np.int64)
        for at, id in enumerate(ids):
            concepts[at] = NONE if id == NONE else find(self, id)
        return concepts


@jit
def _fill(index: Index, count: int) -> bool:
    for concept in range(count):
        if index.ids[concept] != NONE:
            if find(index, index.ids[concept]) != NONE:
                return False
            set_id(index, concept, index.ids[concept])
    return True


@tight
def find(index: Index, id: int) -> int:
    """Return the concept with this id, or NONE."""
    mask = len(index.buckets) - 1
    bucket = id & mask
    while index.buckets[bucket] != NONE and index.ids[index.buckets[bucket]] != id:
        bucket = (bucket + 1) & mask
    return int(index.buckets[bucket])


@tight
def set_id(index: Index, concept: int, id: int) -> None:
    """Give a concept a new id. This uses up one free bucket."""
    mask = len(index.buckets) - 1
    bucket = id & mask
    while index.buckets[bucket] != NONE:
        bucket = (bucket + 1) & mask
    index.buckets[bucket], index.ids[concept] = concept, id
    index.free[0] -= 1
