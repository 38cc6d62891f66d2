"""Walk the concept tree of a lattice in memory."""

import numpy as np

from fcagraph.core.ids import no_tree_node, parse_id
from fcagraph.kernel import NONE, Diagram, Index, Int64s
from fcagraph.lattice.arrays import id_texts, optional_ids
from fcagraph.lattice.concept_tree import Row, Walk
from fcagraph.lattice.definition import Definition


def start_walk(definition: Definition, diagram: Diagram, index: Index, root: str | None) -> Walk:
    """Start a walk at the concept with the id `root`, or at the top if that is None."""
    parents, supports = diagram.parents, diagram.supports

    def children_of(numbers: Int64s) -> Int64s:
        lower, upper = diagram.lower_links(numbers)
        children: Int64s = lower[parents[lower] == upper]
        return children

    def rows(numbers: Int64s) -> list[Row]:
        ids = id_texts(index.ids[numbers])
        above = optional_ids(np.where(parents[numbers] == NONE, NONE, index.ids[parents[numbers]]))
        labels = diagram.labels(numbers).named(definition.context.attributes)
        # Each number stands in this list once for each of its children.
        branches = np.sort(parents[children_of(numbers)])
        degrees = np.searchsorted(branches, numbers, "right") - np.searchsorted(branches, numbers)
        columns = ids, above, labels, supports[numbers].tolist(), degrees.tolist()
        return list(zip(*columns, strict=True))

    def children(ids: list[str]) -> list[Row]:
        return rows(children_of(index.find_all(np.array(list(map(int, ids)), np.int64))))

    id = str(definition.top_id if root is None else root)
    start = index.find_all(np.array([parse_id(id)]))
    if start[0] == NONE:
        if root is not None:
            raise no_tree_node(id)
        return Walk(None, 0, {}, children)
    depth, node = 0, parents[start[0]]
    while node != NONE:
        depth, node = depth + 1, parents[node]
    return Walk(rows(start)[0], depth, definition.rank_by_name, children)
