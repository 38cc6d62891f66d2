"""Apply an edit to a lattice in memory, at a cost proportional to the change."""

import numpy as np

from fcagraph.core.ids import collision
from fcagraph.edits.propose import Proposal
from fcagraph.kernel import NONE, Diagram, Index, Int64s, Patch, compacted
from fcagraph.lattice.arrays import Concepts, index_diagram
from fcagraph.lattice.build import construct

# Edits leave dead entries behind. The diagram is copied without them once it takes `_SLACK` times
# the room that it needs, plus `_SMALL` entries.
_SLACK, _SMALL = 4, 10_000


def patch(diagram: Diagram, index: Index, proposal: Proposal) -> tuple[Diagram, Index]:
    """Change the diagram and its index in place, and return them, since they may have grown.

    A diagram holds no concept without objects, so an empty bottom is left out of all that is
    written.
    """
    delta, head, transition = proposal.change.delta, proposal.head, proposal.transition
    was, now = delta.before.concepts, delta.after.concepts
    kept = delta.modified
    bottom_moves = ((was.supports[delta.old[kept]] > 0) != (now.supports[kept] > 0)).any()
    if bottom_moves or transition.difference.reuses_names:
        # The bottom joins or leaves the diagram, or concepts may trade their ids. Either kind of
        # edit has worked out the whole lattice anyway.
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
    if (index.find_all(ids[ids != old_ids]) != NONE).any():
        raise collision()
    removed = delta.removed[was.supports[delta.removed] > 0]
    renumbering = transition.columns, transition.column_count
    diagram, index = Patch(
        removed=was.ids[removed],
        removed_links=links(was, *delta.old_links),
        old_ids=old_ids,
        ids=ids,
        supports=now.supports[written],
        added_links=links(now, *delta.new_links),
        placed=now.ids[placed],
        parents=now.parents[placed],
        labels=now.labels.take(placed),
        renumbering=renumbering if transition.difference.removed_attributes else None,
    ).apply(diagram, index)

    attributes = len(head.definition.hashes)
    if diagram.used.sum() > _SLACK * (2 * head.concepts + head.links + attributes) + _SMALL:
        diagram = compacted(diagram, diagram.top_down(), attributes)
        index = index_diagram(diagram, head.definition.hashes)
    return diagram, index
