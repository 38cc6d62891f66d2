"""Write an edit's outcome into a diagram, and clear out what edits leave behind."""

from typing import NamedTuple

import numpy as np

from fcagraph.kernel.compiled import NONE, Int64s, jit
from fcagraph.kernel.structures.diagram import (
    CELLS,
    CONCEPTS,
    LINKS,
    Diagram,
    add_concept,
    add_link,
    drop_link,
    extend_label,
    grown,
    read_label,
    with_room,
)
from fcagraph.kernel.structures.index import Index, find, set_id
from fcagraph.kernel.structures.lists import Lists


class Patch(NamedTuple):
    """What an edit does to a diagram. Concepts are given by id, and links as (lower, upper)."""

    removed: Int64s
    removed_links: tuple[Int64s, Int64s]
    # These concepts are created or modified. The old id of a new concept is NONE.
    old_ids: Int64s
    ids: Int64s
    supports: Int64s
    added_links: tuple[Int64s, Int64s]
    # These concepts get a new place in the tree.
    placed: Int64s
    parents: Int64s
    labels: Lists
    # If attributes are removed, these are the arguments for `Diagram.renumber_attributes`.
    renumbering: tuple[Int64s, int] | None

    def apply(self, diagram: Diagram, index: Index) -> tuple[Diagram, Index]:
        """Change the diagram and its index in place, and return them, since they may have grown."""
        diagram, index = self._make_room(diagram, index)
        _remove_concepts(diagram, index, self.removed, *self.removed_links)
        if self.renumbering:
            diagram.renumber_attributes(*self.renumbering)
        _write_concepts(diagram, index, self.old_ids, self.ids, self.supports)
        _connect_concepts(diagram, index, *self.added_links, self.placed, self.parents, self.labels)
        return diagram, index

    def _make_room(self, diagram: Diagram, index: Index) -> tuple[Diagram, Index]:
        # A concept's list of links moves and doubles when it overflows, perhaps more than once.
        uppers, count, written = self.added_links[1], diagram.size, len(self.ids)
        renamed = self.old_ids[self.old_ids != self.ids]
        growing = index.find_all(np.concatenate((np.unique(uppers), renamed)))
        moving = int(diagram.concepts["count"][growing[growing != NONE]].sum())
        diagram = with_room(
            diagram, written, 4 * (moving + 2 * len(uppers)), len(self.labels.items)
        )
        index = index._replace(ids=grown(index.ids, count, count + written))
        if index.free[0] < written:
            index = Index.of(index.ids, count, written) or index
        return diagram, index


@jit
def _remove_concepts(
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
def _write_concepts(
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
def _connect_concepts(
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


def compacted(diagram: Diagram, order: Int64s, attributes: int) -> Diagram:
    """Copy only the concepts in `order`, which must be top down, and number them in that order."""
    links, cells = int(diagram.used[LINKS]), int(diagram.used[CELLS])
    copy = with_room(Diagram.empty(), len(order), links, attributes + cells + len(order))
    _copy(diagram, order, attributes, copy)
    return copy


@jit
def _copy(diagram: Diagram, order: Int64s, attributes: int, copy: Diagram) -> None:
    numbers = np.empty(diagram.used[CONCEPTS], np.int32)
    for number, old in enumerate(order):
        numbers[old] = number
    # The first cells hold one attribute each, as they do after a build, and labels share them as
    # their last cell.
    for attribute in range(attributes):
        copy.cells[attribute]["attribute"], copy.cells[attribute]["next"] = attribute, NONE
    copy.used[CELLS] = attributes
    label = np.empty(attributes, np.int32)
    for old in order:
        concept, length = diagram.concepts[old], read_label(diagram, old, label, 0)
        parent = NONE if concept["parent"] == NONE else numbers[concept["parent"]]
        cell = label[0] if length else NONE
        number = add_concept(copy, concept["support"], parent, cell, concept["count"])
        for at in range(1, length):
            extend_label(copy, number, label[at])
        for at in range(concept["start"], concept["start"] + concept["count"]):
            add_link(copy, number, numbers[diagram.links[at]["lower"]], 0)
