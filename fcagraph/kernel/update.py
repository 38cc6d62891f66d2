"""Write an edit's outcome into a diagram, and clear out what edits leave behind."""

import numpy as np

from fcagraph.kernel.compiled import Int64s, jit
from fcagraph.kernel.diagram import (
    CELLS,
    CONCEPTS,
    LINKS,
    NONE,
    Diagram,
    add_concept,
    add_link,
    drop_link,
    empty_diagram,
    extend_label,
    with_room,
)
from fcagraph.kernel.index import Index, find, set_id
from fcagraph.kernel.lists import Lists


@jit
def remove_concepts(
    diagram: Diagram, index: Index, concepts: Int64s, lower: Int64s, upper: Int64s
) -> None:
    """Remove these links and then these concepts, all given by id."""
    for at in range(len(lower)):
        drop_link(diagram, find(index, upper[at]), find(index, lower[at]))
    for id in concepts:
        number = find(index, id)
        diagram.concepts[number]["support"], diagram.concepts[number]["count"] = NONE, 0
        index.ids[number] = NONE


@jit
def write_concepts(
    diagram: Diagram, index: Index, old_ids: Int64s, ids: Int64s, supports: Int64s
) -> None:
    """Give each concept its id and support. An old id of NONE creates the concept."""
    for at, id in enumerate(ids):
        if old_ids[at] == NONE:
            number = add_concept(diagram, 0, NONE, NONE, 0)
        else:
            number = find(index, old_ids[at])
        diagram.concepts[number]["support"] = supports[at]
        if id != old_ids[at]:
            set_id(index, number, id)


@jit
def connect_concepts(
    diagram: Diagram,
    index: Index,
    lower: Int64s,
    upper: Int64s,
    nodes: Int64s,
    parents: Int64s,
    labels: Lists,
) -> None:
    """Add these links, and give these nodes their tree parents and labels, all by id."""
    for at in range(len(lower)):
        add_link(diagram, find(index, upper[at]), find(index, lower[at]), 0)
    for at, id in enumerate(nodes):
        number = find(index, id)
        concept = diagram.concepts[number]
        concept["parent"] = NONE if parents[at] == NONE else find(index, parents[at])
        concept["label"] = NONE
        for place in range(labels.offsets[at], labels.offsets[at + 1]):
            extend_label(diagram, number, labels.items[place])


def renumber_attributes(diagram: Diagram, kept: Int64s, attributes: int) -> None:
    """Number the attributes by their places in `kept`, after the others were removed."""
    numbers = np.zeros(attributes, np.int32)
    numbers[kept] = np.arange(len(kept))
    cells = diagram.cells["attribute"][: diagram.used[CELLS]]
    cells[:] = numbers[cells]


def compacted(diagram: Diagram, order: Int64s, attributes: int) -> Diagram:
    """A copy with only the concepts in `order`, which must be top down, numbered in that order."""
    links, cells = int(diagram.used[LINKS]), int(diagram.used[CELLS])
    copy = with_room(empty_diagram(), len(order), links, attributes + cells + len(order))
    _copy(diagram, order, attributes, copy)
    return copy


@jit
def _copy(diagram: Diagram, order: Int64s, attributes: int, copy: Diagram) -> None:
    numbers = np.empty(diagram.used[CONCEPTS], np.int32)
    for number, old in enumerate(order):
        numbers[old] = number
    # As after a build, labels share their last cell, which is numbered like its attribute.
    for attribute in range(attributes):
        copy.cells[attribute]["attribute"], copy.cells[attribute]["next"] = attribute, NONE
    copy.used[CELLS] = attributes
    for old in order:
        concept = diagram.concepts[old]
        parent, cell, label = concept["parent"], concept["label"], NONE
        if cell != NONE:
            label, cell = diagram.cells[cell]["attribute"], diagram.cells[cell]["next"]
        parent = NONE if parent == NONE else numbers[parent]
        number = add_concept(copy, concept["support"], parent, label, concept["count"])
        while cell != NONE:
            extend_label(copy, number, diagram.cells[cell]["attribute"])
            cell = diagram.cells[cell]["next"]
        for at in range(concept["start"], concept["start"] + concept["count"]):
            add_link(copy, number, numbers[diagram.links[at]["lower"]], 0)
