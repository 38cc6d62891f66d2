"""Remove an attribute m from a diagram, in place.

These are the two algorithms of "Attenuation characteristics analysis of concept tree"
(DOI 10.3233/JIFS-200218). Only the concepts that have m are touched. Where the intent without m is
another concept's, the two merge; otherwise the concept stays, with the same objects. The cost is
proportional to those concepts and their links.

The diagram may be a whole lattice, or any upper part of one that holds all concepts with m.
"""

from typing import NamedTuple

import numpy as np

from fcagraph.core.ids import ID_MASK
from fcagraph.kernel.columns import Columns, is_cover, tree_label
from fcagraph.kernel.compiled import Int32s, Int64s, jit, tight
from fcagraph.kernel.diagram import (
    CONCEPTS,
    NONE,
    Diagram,
    add_link,
    drop_link,
    extend_label,
    with_room,
)
from fcagraph.kernel.index import Index, find, index_ids, set_id


class Removal(NamedTuple):
    """What removals need beside the diagram and its index. Attributes keep their numbers."""

    columns: Columns
    hashes: Int64s
    ranks: Int64s
    introducers: Int32s  # the attribute concept of each attribute, or NONE
    visits: Int32s  # for each concept, the last attribute whose removal touched it


def prepare_removal(diagram: Diagram, columns: Columns, hashes: Int64s, ranks: Int64s) -> Removal:
    visits = np.full(diagram.used[CONCEPTS], NONE, np.int32)
    return Removal(columns, hashes, ranks, _introducers(diagram, len(hashes)), visits)


def remove_attribute(
    diagram: Diagram, index: Index, removal: Removal, attribute: int
) -> tuple[Diagram, Index, bool]:
    """Remove the attribute. Returns the two, grown if need be, and whether the leaf rule served."""
    nodes, only_leaves = _nodes_with(diagram, removal, attribute)
    if index.free[0] < len(nodes):
        index = index_ids(index.ids, int(diagram.used[CONCEPTS]), len(nodes)) or index
    if only_leaves:
        twins = _leaf_twins(diagram, nodes)
    else:
        twins = _branch_twins(index, nodes, int(removal.hashes[attribute]))
    links, cells = _room_needed(diagram, nodes, twins)
    diagram = with_room(diagram, 0, links, cells)
    _relink(diagram, removal, nodes, twins, attribute)
    rule = leaf_rule if only_leaves else branch_rule
    rule(diagram, index, removal, nodes, twins, attribute)
    return diagram, index, only_leaves


@jit
def leaf_rule(
    diagram: Diagram, index: Index, removal: Removal, nodes: Int32s, twins: Int32s, attribute: int
) -> None:
    """Algorithm 1: every node of m is a leaf. m leaves their labels, and no node moves."""
    for at, node in enumerate(nodes):
        if twins[at] != NONE:  # Step 1: a leaf that was labelled m alone goes.
            _delete(diagram, index, node)
            continue
        set_id(index, node, (index.ids[node] - removal.hashes[attribute]) & ID_MASK)
        cell = diagram.concepts[node]["label"]
        diagram.concepts[node]["label"] = NONE
        while cell != NONE:
            if diagram.cells[cell]["attribute"] != attribute:
                extend_label(diagram, node, diagram.cells[cell]["attribute"])
            cell = diagram.cells[cell]["next"]


@jit
def branch_rule(
    diagram: Diagram, index: Index, removal: Removal, nodes: Int32s, twins: Int32s, attribute: int
) -> None:
    """Algorithm 2: the subtrees under m's nodes regrow without m, and duplicates go.

    Steps 1 to 4, which find those subtrees' concepts, are `nodes`.
    """
    for at, node in enumerate(nodes):
        if twins[at] == NONE:
            set_id(index, node, (index.ids[node] - removal.hashes[attribute]) & ID_MASK)
        else:  # Step 5: the tree has this concept elsewhere already.
            _delete(diagram, index, node)
    # Step 6: each of the others grows again, under the parent that it now has. Intents are read
    # along the old tree, so nothing moves until all parents are known.
    ranks, columns = removal.ranks, removal.columns
    intent, label = np.empty(len(ranks), np.int32), np.empty(len(ranks), np.int32)
    places = np.empty((len(nodes), 2), np.int32)
    for at, node in enumerate(nodes):
        if twins[at] != NONE:
            continue
        concept = diagram.concepts[node]
        ranked = intent[: _read_intent(diagram, node, attribute, intent)]
        _sort_by_rank(ranked, ranks)
        old_label, parent_id = concept["label"], index.ids[node]
        concept["label"] = NONE
        for member in label[: tree_label(columns, ranked, concept["support"], label)]:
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
    """The attribute concept is the largest node that has the attribute in its label."""
    introducers, largest = np.empty(attributes, np.int32), np.zeros(attributes, np.int32)
    introducers.fill(NONE)
    for number, concept in enumerate(diagram.concepts[: diagram.used[CONCEPTS]]):
        cell = concept["label"]
        while cell != NONE:
            attribute = diagram.cells[cell]["attribute"]
            if concept["support"] > largest[attribute]:
                introducers[attribute], largest[attribute] = number, concept["support"]
            cell = diagram.cells[cell]["next"]
    return introducers


@jit
def _nodes_with(diagram: Diagram, removal: Removal, attribute: int) -> tuple[Int32s, bool]:
    """The concepts that have the attribute, and whether none of them has a tree child."""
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
    """The concept that each leaf merges into: its parent if it is labelled m alone, else NONE."""
    twins = np.empty(len(nodes), np.int32)
    for at, node in enumerate(nodes):
        alone = diagram.cells[diagram.concepts[node]["label"]]["next"] == NONE
        twins[at] = diagram.concepts[node]["parent"] if alone else NONE
    return twins


@jit
def _branch_twins(index: Index, nodes: Int32s, attribute_hash: int) -> Int32s:
    """The concept that each node merges into: the one with its intent less m, or NONE."""
    twins = np.empty(len(nodes), np.int32)
    for at, node in enumerate(nodes):
        twins[at] = find(index, (index.ids[node] - attribute_hash) & ID_MASK)
    return twins


@jit
def _room_needed(diagram: Diagram, nodes: Int32s, twins: Int32s) -> tuple[int, int]:
    """Upper bounds on the links and the cells that the removal appends."""
    links = cells = 0
    for at, node in enumerate(nodes):
        if twins[at] != NONE:
            count = diagram.concepts[node]["count"] + diagram.concepts[twins[at]]["count"]
            links += 4 * count + 4
            continue
        while node != NONE:
            cell = diagram.concepts[node]["label"]
            while cell != NONE:
                cells += 1
                cell = diagram.cells[cell]["next"]
            node = diagram.concepts[node]["parent"]
    return links, cells


@jit
def _relink(
    diagram: Diagram, removal: Removal, nodes: Int32s, twins: Int32s, attribute: int
) -> None:
    """A twin takes over its node's links to concepts that stay, unless another path leads there."""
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
                removal.columns,
                above[: _read_intent(diagram, twin, attribute, above)],
                below[: _read_intent(diagram, lower, attribute, below)],
                diagram.concepts[lower]["support"],
            ):
                add_link(diagram, twin, lower, 0)


@tight
def _read_intent(diagram: Diagram, concept: int, without: int, out: Int32s) -> int:
    length, node = 0, np.int64(concept)
    while node != NONE:
        cell = diagram.concepts[node]["label"]
        while cell != NONE:
            if diagram.cells[cell]["attribute"] != without:
                out[length] = diagram.cells[cell]["attribute"]
                length += 1
            cell = diagram.cells[cell]["next"]
        node = diagram.concepts[node]["parent"]
    return length


@tight
def _sort_by_rank(attributes: Int32s, ranks: Int64s) -> None:
    """Insertion sort. An intent read upwards is nearly in reverse order, so it is turned first."""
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
