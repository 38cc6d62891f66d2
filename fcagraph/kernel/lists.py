"""Many lists of attribute numbers in two arrays: rows, intents or labels."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from fcagraph.core.ids import ID_MASK
from fcagraph.kernel.compiled import Int32s, Int64s, jit


class Lists(NamedTuple):
    """List `i` is `items[offsets[i]:offsets[i + 1]]`."""

    offsets: Int64s
    items: Int32s


def pack(lists: Sequence[Sequence[int]]) -> Lists:
    offsets = np.cumsum([0, *map(len, lists)], dtype=np.int64)
    return Lists(offsets, np.fromiter(chain.from_iterable(lists), np.int32, offsets[-1]))


def join(first: Lists, second: Lists) -> Lists:
    """The lists of `first`, then those of `second`."""
    offsets = np.concatenate((first.offsets, second.offsets[1:] + first.offsets[-1]))
    return Lists(offsets, np.concatenate((first.items, second.items)))


def lengths(lists: Lists) -> Int64s:
    return lists.offsets[1:] - lists.offsets[:-1]


def owners(lists: Lists) -> Int64s:
    """The list that each item belongs to."""
    return np.repeat(np.arange(len(lists.offsets) - 1), lengths(lists))


def sort_each(lists: Lists, order: Int64s) -> Lists:
    """Sort each list into the order in which `order` names the items."""
    places = np.zeros(order.max(initial=0) + 1, np.int64)
    places[order] = np.arange(len(order))
    keys = np.sort(owners(lists) << 32 | places[lists.items])
    return Lists(lists.offsets, order[keys & 0xFFFFFFFF].astype(np.int32))


def named(lists: Lists, names: Sequence[str], order: Int64s | None = None) -> list[list[str]]:
    """Each list as names, in this order or else by code point."""
    # Only the names that occur are handled, since a context may have very many.
    used = np.flatnonzero(np.bincount(lists.items)).tolist()
    if order is None:
        order = np.array(sorted(used, key=names.__getitem__), np.int64)
    spellings = np.empty(max(used, default=0) + 1, object)
    spellings[used] = [names[number] for number in used]
    words = spellings[sort_each(lists, order).items].tolist()
    return [words[start:end] for start, end in pairwise(lists.offsets.tolist())]


@jit
def take(lists: Lists, numbers: Int64s) -> Lists:
    """The lists with these numbers."""
    offsets = np.zeros(len(numbers) + 1, np.int64)
    for at, number in enumerate(numbers):
        offsets[at + 1] = offsets[at] + lists.offsets[number + 1] - lists.offsets[number]
    items = np.empty(offsets[-1], np.int32)
    for at, number in enumerate(numbers):
        shift = lists.offsets[number] - offsets[at]
        for place in range(offsets[at], offsets[at + 1]):
            items[np.uint64(place)] = lists.items[np.uint64(place + shift)]
    return Lists(offsets, items)


@jit
def sums(lists: Lists, values: Int64s) -> Int64s:
    """The sum of each list's values, modulo 2^62. Over attribute hashes, that is its id."""
    totals = np.empty(len(lists.offsets) - 1, np.int64)
    for number in range(len(totals)):
        total = np.uint64(0)
        for at in range(lists.offsets[number], lists.offsets[number + 1]):
            total += np.uint64(values[np.uint32(lists.items[np.uint64(at)])])
        totals[number] = np.int64(total) & ID_MASK
    return totals
