"""A lattice as arrays: its concepts, their links downwards, and the concept tree.

A concept is known by its number, which is its place in `concepts`. Intents are not stored. Each
concept has a tree parent and a label, and its intent is the union of the labels on its way to the
root. So the memory needed does not depend on the number of attributes. A label is a linked list of
cells, and a cell holds one attribute.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.core.ids import ID_MASK
from fcagraph.kernel.compiled import NONE, Int32s, Int64s, Records, jit, signed, tight
from fcagraph.kernel.structures.lists import Lists

CONCEPT = np.dtype(
    [
        ("start", np.uint32),  # its lower links are links[start:start + count]
        ("count", np.uint32),
        ("capacity", np.uint32),
        ("support", np.int32),  # NONE once the concept is removed
        ("parent", np.int32),  # NONE for the root, and for a bottom without objects
        ("label", np.int32),  # the first cell of its label, or NONE
    ]
)
# While building, `turn` names an attribute that the lower concept has and the upper one lacks,
# and each concept's links are in the order of their turns.
LINK = np.dtype([("lower", np.uint32), ("turn", np.uint32)])
CELL = np.dtype([("attribute", np.int32), ("next", np.int32)])

CONCEPTS, LINKS, CELLS = range(3)


class Diagram(NamedTuple):
    """The three arrays have room to spare. `used[CONCEPTS]` and so on say how much is taken."""

    concepts: Records
    links: Records
    cells: Records
    used: Int64s

    @staticmethod
    def empty() -> "Diagram":
        """Return a diagram without concepts, which is the diagram of a context without objects."""
        arrays = (np.empty(0, kind) for kind in (CONCEPT, LINK, CELL))
        return Diagram._make((*arrays, np.zeros(3, np.int64)))

    @property
    def size(self) -> int:
        """The number of concepts, counting those that have been removed."""
        return int(self.used[CONCEPTS])

    @property
    def supports(self) -> Int32s:
        """The number of objects of each concept, or NONE if it has been removed."""
        return self.concepts["support"][: self.size]

    @property
    def parents(self) -> Int32s:
        """The tree parent of each concept, or NONE for the root."""
        return self.concepts["parent"][: self.size]

    def intents(self, numbers: Int64s) -> Lists:
        """Return the intents of these concepts, each in no particular order."""
        return _attribute_lists(self, numbers, True)

    def labels(self, numbers: Int64s) -> Lists:
        """Return the tree labels of these concepts, each in no particular order."""
        return _attribute_lists(self, numbers, False)

    @jit
    def top_down(self) -> Int64s:
        """Return the concepts by falling support, so that each comes after all those above it."""
        concepts, most = self.concepts[: self.used[CONCEPTS]], 0
        for concept in concepts:
            most = max(most, concept["support"])
        starts = np.zeros(most + 2, np.int64)
        for concept in concepts:
            if concept["support"] > 0:
                starts[most - concept["support"] + 1] += 1
        for place in range(most + 1):
            starts[place + 1] += starts[place]
        order = np.empty(starts[-1], np.int64)
        for number, concept in enumerate(concepts):
            if concept["support"] > 0:
                order[starts[most - concept["support"]]] = number
                starts[most - concept["support"]] += 1
        return order

    @jit
    def lower_links(self, numbers: Int64s) -> tuple[Int64s, Int64s]:
        """Return the lower and the upper end of each link under these concepts."""
        count = 0
        for number in numbers:
            count += self.concepts[number]["count"]
        lower, upper, end = np.empty(count, np.int64), np.empty(count, np.int64), 0
        for number in numbers:
            concept = self.concepts[number]
            for at in range(concept["start"], concept["start"] + concept["count"]):
                lower[end], upper[end] = self.links[at]["lower"], number
                end += 1
        return lower, upper

    @jit
    def survivors(self, order: Int64s) -> tuple[Int64s, int, int]:
        """Drop the removed concepts from `order`, in place.

        Returns what is left of `order`, the number of links under those concepts, and the number of
        them that have no lower neighbour.
        """
        kept = links = minimal = 0
        for number in order:
            concept = self.concepts[number]
            order[kept] = number
            kept += concept["support"] > 0
            links += concept["count"]
            minimal += (concept["count"] == 0) & (concept["support"] > 0)
        return order[:kept], links, minimal

    @jit
    def intent_sums(self, order: Int64s, values: Int64s) -> Int64s:
        """Add up the values of each concept's attributes, modulo 2^62.

        If the values are the attributes' hashes, the sums are the concepts' ids. `order` must be
        top down. A removed concept gets NONE.
        """
        totals, label = np.empty(self.used[CONCEPTS], np.int64), np.empty(len(values), np.int32)
        totals.fill(NONE)
        for number in order:
            parent = self.concepts[number]["parent"]
            total = 0 if parent == NONE else totals[parent]
            for at in range(read_label(self, number, label, 0)):
                total = (total + values[label[at]]) & ID_MASK
            totals[number] = total
        return totals

    def renumber_attributes(self, kept: Int64s, attributes: int) -> None:
        """Number the attributes by their places in `kept`, after the others have been removed."""
        numbers = np.zeros(attributes, np.int32)
        numbers[kept] = np.arange(len(kept))
        cells = self.cells["attribute"][: self.used[CELLS]]
        cells[:] = numbers[cells]


@tight
def read_label(diagram: Diagram, concept: int, out: Int32s, end: int) -> int:
    """Write a concept's label into `out`, starting at `end`, and return the new end."""
    cell = diagram.concepts[concept]["label"]
    while cell != NONE:
        out[np.uint64(end)] = diagram.cells[np.uint32(cell)]["attribute"]
        cell = diagram.cells[np.uint32(cell)]["next"]
        end += 1
    return end


@tight
def read_intent(diagram: Diagram, concept: int, out: Int32s, end: int) -> int:
    """Write the labels from a concept up to the root into `out`, in the way of `read_label`."""
    node = signed(concept)
    while node != NONE:
        end = read_label(diagram, node, out, end)
        node = diagram.concepts[node]["parent"]
    return end


@jit
def _attribute_lists(diagram: Diagram, numbers: Int64s, whole_intents: bool) -> Lists:
    offsets = np.zeros(len(numbers) + 1, np.int64)
    # The first pass only finds the lengths, so it writes each list over the one before.
    items = np.empty(diagram.used[CELLS], np.int32)
    for filling in range(2):
        for at, number in enumerate(numbers):
            start = offsets[at] * filling
            if whole_intents:
                end = read_intent(diagram, number, items, start)
            else:
                end = read_label(diagram, number, items, start)
            offsets[at + 1] = offsets[at] + end - start
        if not filling:
            items = np.empty(offsets[-1], np.int32)
    return Lists(offsets, items)


def grown(array: Records, used: int, needed: int) -> Records:
    """Return the array if it has `needed` entries, or else a larger copy of its used part."""
    if needed <= len(array):
        return array
    # Pages that are never written cost nothing, so growing far is cheaper than growing often.
    larger = np.empty(max(needed, min(8 * needed, needed * 3 // 2 + (1 << 22))), array.dtype)
    larger.view(np.uint8)[: used * array.itemsize] = array[:used].view(np.uint8)
    return larger


def with_room(diagram: Diagram, concepts: int, links: int, cells: int) -> Diagram:
    """Return the diagram with room for this many more entries in each array."""
    arrays = zip(diagram[:3], diagram.used.tolist(), (concepts, links, cells), strict=True)
    return Diagram._make((*(grown(a, used, used + more) for a, used, more in arrays), diagram.used))


@tight
def add_concept(diagram: Diagram, support: int, parent: int, label: int, capacity: int) -> int:
    """Append a concept with room for `capacity` lower links, and return its number."""
    used = diagram.used
    number = used[CONCEPTS]
    concept = diagram.concepts[number]
    concept["start"], concept["count"], concept["capacity"] = used[LINKS], 0, capacity
    concept["support"], concept["parent"], concept["label"] = support, parent, label
    used[CONCEPTS] += 1
    used[LINKS] += capacity
    return int(number)


@tight
def add_link(diagram: Diagram, upper: int, lower: int, turn: int) -> None:
    """Append a lower link. If the concept's list is full, it first moves to the end of the array,
    where it takes `2 * count + 2` entries.
    """
    links, concept = diagram.links, diagram.concepts[upper]
    start, count = np.int64(concept["start"]), np.int64(concept["count"])
    if count == concept["capacity"]:
        end = diagram.used[LINKS]
        for at in range(count):
            links[end + at] = links[start + at]
        start = concept["start"] = end
        concept["capacity"] = 2 * count + 2
        diagram.used[LINKS] += 2 * count + 2
    links[start + count]["lower"], links[start + count]["turn"] = lower, turn
    concept["count"] = count + 1


@tight
def extend_label(diagram: Diagram, concept: int, attribute: int) -> None:
    """Add an attribute to a concept's label. This takes one cell."""
    cell = diagram.used[CELLS]
    diagram.cells[cell]["attribute"] = attribute
    diagram.cells[cell]["next"] = diagram.concepts[concept]["label"]
    diagram.concepts[concept]["label"] = cell
    diagram.used[CELLS] += 1


@tight
def drop_link(diagram: Diagram, upper: int, lower: int) -> None:
    """Remove a lower link. The search starts at the end, where the latest attributes are."""
    links, concept = diagram.links, diagram.concepts[upper]
    last = np.int64(concept["start"]) + concept["count"] - 1
    for at in range(last, np.int64(concept["start"]) - 1, -1):
        if links[at]["lower"] == lower:
            links[at] = links[last]
            concept["count"] -= 1
            return
