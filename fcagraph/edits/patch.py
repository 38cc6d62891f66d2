"""Apply an edit to a lattice in memory, at a cost proportional to the change."""

import numpy as np

from fcagraph.core.ids import collision
from fcagraph.edits.propose import Proposal
from fcagraph.kernel.compiled import Int64s
from fcagraph.kernel.diagram import CONCEPTS, NONE, Diagram, grown, with_room
from fcagraph.kernel.index import Index, find_all, index_ids
from fcagraph.kernel.lists import take
from fcagraph.kernel.traversal import top_down
from fcagraph.kernel.update import (
    compacted,
    connect_concepts,
    remove_concepts,
    renumber_attributes,
    write_concepts,
)
from fcagraph.lattice.arrays import Concepts, index_diagram
from fcagraph.lattice.build import construct

# Edits leave dead entries behind. They are cleared out once they outweigh the live ones this much.
_SLACK, _SMALL = 4, 10_000


def patch(diagram: Diagram, index: Index, proposal: Proposal) -> tuple[Diagram, Index]:
    """Mutates both, and returns them grown. A diagram holds no concept without objects."""
    delta, head, transition = proposal.change.delta, proposal.head, proposal.transition
    was, now = delta.before.concepts, delta.after.concepts
    kept = delta.modified
    if ((was.supports[delta.old[kept]] > 0) != (now.supports[kept] > 0)).any():
        # The bottom joins or leaves the diagram. A row that has every attribute lies under every
        # concept, so this edit has worked out the whole lattice anyway.
        diagram = construct(head.definition)
        return diagram, index_diagram(diagram, head.definition.hashes)

    def with_objects(*parts: Int64s) -> Int64s:
        positions = np.concatenate(parts)
        return positions[now.supports[positions] > 0]

    def links(concepts: Concepts, lower: Int64s, upper: Int64s) -> tuple[Int64s, Int64s]:
        held = concepts.supports[lower] > 0
        return concepts.ids[lower[held]], concepts.ids[upper[held]]

    written = with_objects(delta.created, delta.modified)
    placed = with_objects(delta.created, delta.moved, delta.relabelled)
    old_ids, ids = np.append(was.ids, NONE)[delta.old[written]], now.ids[written]
    if (find_all(index, ids[ids != old_ids]) != NONE).any():
        raise collision()
    lower, upper = links(now, *delta.new_links)
    labels = take(now.labels, placed)

    # A list that overflows moves and doubles, perhaps more than once.
    uppers = delta.old[np.unique(delta.new_links[1])]
    found = find_all(index, was.ids[uppers[uppers != NONE]])
    room = 4 * (int(diagram.concepts["count"][found].sum()) + 2 * len(lower))
    diagram = with_room(diagram, len(written), room, len(labels.items))
    count = int(diagram.used[CONCEPTS])
    index = index._replace(ids=grown(index.ids, count, count + len(written)))
    if index.free[0] < len(written):
        index = index_ids(index.ids, count, len(written)) or index

    removed = delta.removed[was.supports[delta.removed] > 0]
    remove_concepts(diagram, index, was.ids[removed], *links(was, *delta.old_links))
    if transition.difference.removed_attributes:
        renumber_attributes(diagram, transition.columns, transition.column_count)
    write_concepts(diagram, index, old_ids, ids, now.supports[written])
    connect_concepts(diagram, index, lower, upper, now.ids[placed], now.parents[placed], labels)

    attributes = len(head.definition.hashes)
    if diagram.used.sum() > _SLACK * (2 * head.concepts + head.links + attributes) + _SMALL:
        diagram = compacted(diagram, top_down(diagram), attributes)
        index = index_diagram(diagram, head.definition.hashes)
    return diagram, index
