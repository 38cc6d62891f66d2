"""Many lists of attribute numbers in two arrays: rows, intents or labels."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from fcagraph.core.ids import ID_MASK
from fcagraph.kernel.compiled import NONE, Int32s, Int64s, jit, tight


class Lists(NamedTuple):
    """List `i` is `items[offsets[i]:offsets[i + 1]]`."""

    offsets: Int64s
    items: Int32s

    @staticmethod
    def of(lists: Sequence[Sequence[int]]) -> "Lists":
        """Pack ordinary Python lists into two arrays."""
        offsets = np.cumsum([0, *map(len, lists)], dtype=np.int64)
        return Lists(offsets, np.fromiter(chain.from_iterable(lists), np.int32, offsets[-1]))

    @property
    def size(self) -> int:
        """The number of lists."""
        return len(self.offsets) - 1

    def lengths(self) -> Int64s:
        """Return the length of each list."""
        return self.offsets[1:] - self.offsets[:-1]

    def list_numbers(self) -> Int64s:
        """For each item, return the number of the list that it is in."""
        return np.repeat(np.arange(self.size), self.lengths())

    def followed_by(self, others: "Lists") -> "Lists":
        """Return these lists and then the others."""
        offsets = np.concatenate((self.offsets, others.offsets[1:] + self.offsets[-1]))
        return Lists(offsets, np.concatenate((self.items, others.items)))

    def renumbered(self, numbers: Int32s) -> "Lists":
        """Return the lists with `numbers[item]` in the place of each item."""
        return Lists(self.offsets, numbers[self.items])

    def sort_each(self, order: Int64s) -> "Lists":
        """Sort each list into the order in which `order` names the items."""
        places = np.zeros(order.max(initial=0) + 1, np.int64)
        places[order] = np.arange(len(order))
        keys = np.sort(self.list_numbers() << 32 | places[self.items])
        return Lists(self.offsets, order[keys & 0xFFFFFFFF].astype(np.int32))

    def named(self, names: Sequence[str], order: Int64s | None = None) -> list[list[str]]:
        """Each list as names, in this order or else by code point."""
        # Only the names that occur are handled, since a context may have very many.
        used = np.flatnonzero(np.bincount(self.items)).tolist()
        if order is None:
            order = np.array(sorted(used, key=names.__getitem__), np.int64)
        spellings = np.empty(max(used, default=0) + 1, object)
        spellings[used] = [names[number] for number in used]
        words = spellings[self.sort_each(order).items].tolist()
        return [words[start:end] for start, end in pairwise(self.offsets.tolist())]

    @jit
    def take(self, numbers: Int64s) -> "Lists":
        """The lists with these numbers."""
        offsets = np.zeros(len(numbers) + 1, np.int64)
        for at, number in enumerate(numbers):
            offsets[at + 1] = offsets[at] + self.offsets[number + 1] - self.offsets[number]
        items = np.empty(offsets[-1], np.int32)
        for at, number in enumerate(numbers):
            shift = self.offsets[number] - offsets[at]
            for place in range(offsets[at], offsets[at + 1]):
                items[np.uint64(place)] = self.items[np.uint64(place + shift)]
        return Lists(offsets, items)

    @jit
    def sums(self, values: Int64s) -> Int64s:
        """The sum of each list's values, modulo 2^62. Over attribute hashes, that is its id."""
        totals = np.empty(len(self.offsets) - 1, np.int64)
        for number in range(len(totals)):
            total = np.uint64(0)
            for at in range(self.offsets[number], self.offsets[number + 1]):
                total += np.uint64(values[np.uint32(self.items[np.uint64(at)])])
            totals[number] = np.int64(total) & ID_MASK
        return totals

    @jit
    def transposed(self, supports: Int64s, order: Int64s) -> "Lists":
        """Turn rows into columns: for each attribute in `order`, list the rows that have it.

        `supports` must hold the number of rows that have each attribute.
        """
        offsets, ends = np.zeros(len(order) + 1, np.int64), np.empty(len(supports), np.int64)
        ends.fill(NONE)
        for place, attribute in enumerate(order):
            ends[attribute] = offsets[place]
            offsets[place + 1] = offsets[place] + supports[attribute]
        rows = np.empty(offsets[-1], np.int32)
        for row in range(len(self.offsets) - 1):
            for at in range(self.offsets[row], self.offsets[row + 1]):
                attribute = self.items[at]
                if ends[attribute] >= 0:
                    rows[ends[attribute]] = row
                    ends[attribute] += 1
        return Lists(offsets, rows)


@tight
def place_of(offsets: Int64s, crosses: Int32s, row: int, attribute: int) -> int:
    """Where in `crosses` the row, which is not empty, has the attribute, or -1."""
    start, count = offsets[row], offsets[row + 1] - offsets[row]
    while count > 1:
        half = count >> 1
        start += half * (crosses[start + half] <= attribute)
        count -= half
    return int(start) if crosses[start] == attribute else -1
