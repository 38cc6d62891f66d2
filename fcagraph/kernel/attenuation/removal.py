"""Remove an attribute m from a diagram, in place.

These are the two algorithms of "Attenuation characteristics analysis of concept tree"
(DOI 10.3233/JIFS-200218). Only the concepts that have m are touched. Where the intent without m is
that of another concept, its *twin*, the two merge. Otherwise the concept stays, with the same
objects. The cost is proportional to the number of those concepts and their links.

The diagram may be a whole lattice, or any upper part of one that holds all concepts with m.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.core.ids import ID_MASK
from fcagraph.kernel.compiled import NONE, Flags, Int32s, Int64s, jit, tight
from fcagraph.kernel.structures.bit_table import BitTable, is_cover, pack_table, tree_label
from fcagraph.kernel.structures.diagram import (
    CONCEPTS,
    Diagram,
    add_link,
    drop_link,
    extend_label,
    read_intent,
    read_label,
    with_room,
)
from fcagraph.kernel.structures.index import Index, find, set_id
from fcagraph.kernel.structures.lists import Lists


class Removal(NamedTuple):
    """The arrays that a removal needs beside the diagram and its index.

    Attributes keep their numbers when others are removed.
    """

    table: BitTable
    hashes: Int64s
    ranks: Int64s
    introducers: Int32s  # the attribute concept of each attribute, or NONE
    visits: Int32s  # for each concept, the last attribute whose removal touched it


class AttributeRemover:
    """Removes attributes one by one, and keeps the result in `diagram` and `index`.

    `rows` are the context's rows, and `wanted` flags at least the attributes that occur in the
    diagram. `hashes` and `ranks` have an entry for each attribute.
    """

    def __init__(
        self,
        diagram: Diagram,
        index: Index,
        rows: Lists,
        wanted: Flags,
        hashes: Int64s,
        ranks: Int64s,
    ) -> None:
        self.diagram, self.index = diagram, index
        introducers = _introducers(diagram, len(hashes))
        visits = np.full(diagram.size, NONE, np.int32)
        self._removal = Removal(pack_table(rows, wanted), hashes, ranks, introducers, visits)

    def has_nodes(self, attribute: int) -> bool:
        """Tell whether the attribute was in the tree at the start."""
        return bool(self._removal.introducers[attribute] != NONE)

    def remove(self, attribute: int) -> bool:
        """Remove the attribute. Return True if the leaf rule did it, False for the branch rule."""
        diagram, index, removal = self.diagram, self.index, self._removal
        nodes, only_leaves = _nodes_with(diagram, removal, attribute)
        if index.free[0] < len(nodes):
            index = Index.of(index.ids, diagram.size, len(nodes)) or index
        if only_leaves:
            twins = _leaf_twins(diagram, nodes)
        else:
            twins = _branch_twins(index, nodes, int(removal.hashes[attribute]))
        diagram = with_room(diagram, 0, *_room_needed(diagram, nodes, twins, len(removal.ranks)))
        _relink(diagram, removal, nodes, twins, attribute)
        rule = leaf_rule if only_leaves else branch_rule
        rule(diagram, index, removal, nodes, twins, attribute)
        self.diagram, self.index = diagram, index
        return only_leaves


@jit
def leaf_rule(
    diagram: Diagram, index: Index, removal: Removal, nodes: Int32s, twins: Int32s, attribute: int
) -> None:
    """Algorithm 1, for when every node of m is a leaf. m leaves their labels, and no node moves."""
    label = np.empty(len(removal.ranks), np.int32)
    for at, node in enumerate(nodes):
        if twins[at] != NONE:  # Step 1: a leaf that was labelled m alone goes.
            _delete(diagram, index, node)
            continue
        set_id(index, node, (index.ids[node] - removal.hashes[attribute]) & ID_MASK)
        length = read_label(diagram, node, label, 0)
        diagram.concepts[node]["label"] = NONE
        for place in range(length):
            if label[place] != attribute:
                extend_label(diagram, node, label[place])


@jit
def branch_rule(
    diagram: Diagram, index: Index, removal: Removal, nodes: Int32s, twins: Int32s, attribute: int
) -> None:
    """Algorithm 2, in which the subtrees under m's nodes regrow without m and duplicates go.

    Steps 1 to 4 find the concepts of those subtrees, which the caller passes in as `nodes`.
    """
    for at, node in enumerate(nodes):
        if twins[at] == NONE:
            set_id(index, node, (index.ids[node] - removal.hashes[attribute]) & ID_MASK)
        else:  # Step 5: the tree has this concept elsewhere already.
            _delete(diagram, index, node)
    # Step 6: each of the others grows again, under the parent that it now has. Intents are read
    # along the old tree, so nothing moves until all parents are known.
    ranks, table = removal.ranks, removal.table
    intent, label = np.empty(len(ranks), np.int32), np.empty(len(ranks), np.int32)
    places = np.empty((len(nodes), 2), np.int32)
    for at, node in enumerate(nodes):
        if twins[at] != NONE:
            continue
        concept = diagram.concepts[node]
        ranked = intent[: _intent_without(diagram, node, attribute, intent)]
        _sort_by_rank(ranked, ranks)
        old_label, parent_id = concept["label"], index.ids[node]
        concept["label"] = NONE
        for member in label[: tree_label(table, ranked, concept["support"], label)]:
            extend_label(diagram, node, member)
            parent_id = (parent_id - removal.hashes[member]) & ID_MASK
        places[at, 0] = NONE if concept["parent"] == NONE else find(index, parent_id)
        places[at, 1], concept["label"] = concept["label"], old_label
    for at, node in enumerate(nodes):
        if twins[at] == NONE:
            diagram.concepts[node]["parent"] = places[at, 0]
            diagram.concepts[node]["label"] = places[at, 1]


@jit
def _introducers(diagram: Diagram, attributes: int) -> Int32s:
    """Return each attribute's own concept, which is the largest one with it in its label."""
    introducers, largest = np.empty(attributes, np.int32), np.zeros(attributes, np.int32)
    introducers.fill(NONE)
    label = np.empty(attributes, np.int32)
    for number, concept in enumerate(diagram.concepts[: diagram.used[CONCEPTS]]):
        for at in range(read_label(diagram, number, label, 0)):
            if concept["support"] > largest[label[at]]:
                introducers[label[at]], largest[label[at]] = number, concept["support"]
    return introducers


@jit
def _nodes_with(diagram: Diagram, removal: Removal, attribute: int) -> tuple[Int32s, bool]:
    """Return the concepts that have the attribute, and whether all of them are leaves."""
    visits, nodes = removal.visits, np.empty(len(removal.visits) + 1, np.int32)
    nodes[0] = removal.introducers[attribute]
    done, end, only_leaves = 0, np.int64(nodes[0] != NONE), True
    if end:
        visits[nodes[0]] = attribute
    while done < end:
        concept = diagram.concepts[nodes[done]]
        done += 1
        for at in range(concept["start"], concept["start"] + concept["count"]):
            lower = nodes[end] = diagram.links[at]["lower"]
            end += visits[lower] != attribute
            visits[lower] = attribute
    for node in nodes[:end]:
        parent = diagram.concepts[node]["parent"]
        if parent != NONE and visits[parent] == attribute:
            only_leaves = False
            break
    return nodes[:end], only_leaves


@jit
def _leaf_twins(diagram: Diagram, nodes: Int32s) -> Int32s:
    """Return the twin of each leaf. It is the parent if the label is m alone, and else NONE."""
    twins = np.empty(len(nodes), np.int32)
    for at, node in enumerate(nodes):
        alone = diagram.cells[diagram.concepts[node]["label"]]["next"] == NONE
        twins[at] = diagram.concepts[node]["parent"] if alone else NONE
    return twins


@jit
def _branch_twins(index: Index, nodes: Int32s, attribute_hash: int) -> Int32s:
    """Return the twin of each node, which has the same intent but for m, or NONE."""
    twins = np.empty(len(nodes), np.int32)
    for at, node in enumerate(nodes):
        twins[at] = find(index, (index.ids[node] - attribute_hash) & ID_MASK)
    return twins


@jit
def _room_needed(
    diagram: Diagram, nodes: Int32s, twins: Int32s, attributes: int
) -> tuple[int, int]:
    """Return upper bounds on the numbers of links and of cells that the removal appends."""
    links = cells = 0
    intent = np.empty(attributes, np.int32)
    for at, node in enumerate(nodes):
        if twins[at] != NONE:
            count = diagram.concepts[node]["count"] + diagram.concepts[twins[at]]["count"]
            links += 4 * count + 4
        else:
            cells += read_intent(diagram, node, intent, 0)
    return links, cells


@jit
def _relink(
    diagram: Diagram, removal: Removal, nodes: Int32s, twins: Int32s, attribute: int
) -> None:
    """Hand each merging node's lower links over to its twin, unless another path leads there."""
    visits = removal.visits
    above, below = np.empty(len(removal.ranks), np.int32), np.empty(len(removal.ranks), np.int32)
    for at, node in enumerate(nodes):
        if twins[at] != NONE:
            visits[node] = NONE
    for at, node in enumerate(nodes):
        twin, concept = twins[at], diagram.concepts[node]
        if twin == NONE:
            continue
        drop_link(diagram, twin, node)
        for place in range(concept["start"], concept["start"] + concept["count"]):
            lower = diagram.links[place]["lower"]
            if visits[lower] == attribute and is_cover(
                removal.table,
                above[: _intent_without(diagram, twin, attribute, above)],
                below[: _intent_without(diagram, lower, attribute, below)],
                diagram.concepts[lower]["support"],
            ):
                add_link(diagram, twin, lower, 0)


@tight
def _intent_without(diagram: Diagram, concept: int, without: int, out: Int32s) -> int:
    """Write a concept's intent, less one attribute, to `out`, and return its length."""
    length = 0
    for at in range(read_intent(diagram, concept, out, 0)):
        attribute = out[length] = out[at]
        length += attribute != without
    return length


@tight
def _sort_by_rank(attributes: Int32s, ranks: Int64s) -> None:
    """Sort by insertion. An intent is read in nearly reverse order, so it is reversed first."""
    last = len(attributes) - 1
    for at in range(len(attributes) // 2):
        attributes[at], attributes[last - at] = attributes[last - at], attributes[at]
    for at in range(1, len(attributes)):
        attribute, place = attributes[at], at
        while place and ranks[attributes[place - 1]] > ranks[attribute]:
            attributes[place] = attributes[place - 1]
            place -= 1
        attributes[place] = attribute


@tight
def _delete(diagram: Diagram, index: Index, concept: int) -> None:
    diagram.concepts[concept]["support"], diagram.concepts[concept]["count"] = NONE, 0
    index.ids[concept] = NONE
