"""Walk the concept tree in Neo4j."""

from collections.abc import Iterator

from fcagraph.core.ids import no_tree_node
from fcagraph.lattice.concept_tree import Row, Walk
from fcagraph.store.header import Header
from fcagraph.store.runner import Runner
from fcagraph.store.statements import tree_reads

# If an answer has more rows than this, it is quicker to build the lattice again in memory.
LONGEST_PAGE = 10_000


def read_ranks(runner: Runner, header: Header) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(tree_reads.order(runner, header.key))}


def start_walk(runner: Runner, header: Header, root: str | None) -> Walk:
    def children(ids: list[str]) -> Iterator[Row]:
        # The server holds each answer whole, so a wide level is asked for in parts.
        for start in range(0, len(ids), LONGEST_PAGE):
            yield from tree_reads.children(runner, header.key, ids[start : start + LONGEST_PAGE])

    found = tree_reads.node(runner, header.name, header.key, None if root is None else str(root))
    if root is not None and not found:
        raise no_tree_node(root)
    node, depth = found or (None, 0)
    return Walk(node, depth, read_ranks(runner, header), children)
