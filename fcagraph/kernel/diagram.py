"""A lattice as arrays: concepts, their links downwards, and the concept tree.

Intents are not held. A concept has its tree parent and its label, and its intent is the union of
the labels on its way to the root. So memory does not depend on the number of attributes.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.kernel.compiled import Int64s, Records, tight

NONE = -1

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
    """Three arrays with room to spare. `used[CONCEPTS]` and so on say how much of each is taken."""

    concepts: Records
    links: Records
    cells: Records
    used: Int64s


def empty_diagram() -> Diagram:
    arrays = (np.empty(0, kind) for kind in (CONCEPT, LINK, CELL))
    return Diagram._make((*arrays, np.zeros(3, np.int64)))


def grown(array: Records, used: int, needed: int) -> Records:
    """`array`, or a copy of its used part with room for `needed` entries and plenty more."""
    if needed <= len(array):
        return array
    # Pages that are never written cost nothing, so growing far is cheaper than growing often.
    larger = np.empty(max(needed, min(8 * needed, needed * 3 // 2 + (1 << 22))), array.dtype)
    larger.view(np.uint8)[: used * array.itemsize] = array[:used].view(np.uint8)
    return larger


def with_room(diagram: Diagram, concepts: int, links: int, cells: int) -> Diagram:
    """The diagram with room for this many more entries in each array."""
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
    """Append a lower link. A full list moves to the end, taking `2 * count + 2` entries."""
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
