"""Walk the concept tree in Neo4j."""

from collections.abc import Iterator

from fcagraph.core.ids import no_tree_node
from fcagraph.lattice.concept_tree import Row, Walk
from fcagraph.store.connection import Runner

# A list of more rows than this is quicker to get by building the lattice again in memory.
LONGEST_PAGE = 10_000


def read_ranks(runner: Runner) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(runner.value("tree/order"))}


def start_walk(runner: Runner, root: str | None) -> Walk:
    def children(ids: list[str]) -> Iterator[Row]:
        # The server holds each answer whole, so a wide level is asked for in parts.
        for start in range(0, len(ids), LONGEST_PAGE):
            yield from runner.value("tree/children", ids=ids[start : start + LONGEST_PAGE])

    found = runner.run("tree/node", id=None if root is None else str(root)).values()
    if root is not None and not found:
        raise no_tree_node(root)
    node, depth = found[0] if found else (None, 0)
    return Walk(node, depth, read_ranks(runner), children)
