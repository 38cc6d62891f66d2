"""Write a whole lattice under a fresh key, in many transactions that no reader sees."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from functools import partial

import numpy as np

from fcagraph.core.reporting import Progress
from fcagraph.kernel import NONE, Flags, Int64s
from fcagraph.lattice.arrays import LatticeArrays
from fcagraph.store import leases, nodes
from fcagraph.store.connection import Connection
from fcagraph.store.runner import Runner, T

# A batch is a few megabytes. That makes the round trip negligible, and still fits any heap.
_NODES, _NAMES, _RELATIONSHIPS = 5000, 200_000, 20_000


class BulkWriter:
    """Writes on three connections at once, which are called lanes.

    One lane creates the nodes, and the other two create the links between concepts that exist
    already. Creating a relationship locks both of its ends, so two batches that share a node could
    deadlock. The concepts are therefore split into two halves by an attribute. Each link lane has
    one half, and the links between the halves are written last.
    """

    def __init__(self, connection: Connection, key: str, arrays: LatticeArrays) -> None:
        self._connection, self._key, self._arrays = connection, key, arrays
        context = arrays.definition.context
        # These hold Neo4j's number for each node. If a batch fails, its entries stay NONE.
        self._concepts = np.full(len(arrays.concepts.ids), NONE)
        self._objects = np.full(len(context.objects), NONE)
        self._attributes = np.full(len(context.attributes), NONE)

    def write(self, progress: Progress) -> None:
        lanes = [ThreadPoolExecutor(1) for _ in range(3)]
        try:
            pending = list(self._submit(*lanes))
            for done, step in enumerate(as_completed(pending)):
                step.result()
                progress("Storing", done + 1, len(pending))
        finally:
            for lane in lanes:
                lane.shutdown(wait=False, cancel_futures=True)
            for lane in lanes:
                lane.shutdown()

    def _submit(self, node_lane: Executor, *link_lanes: Executor) -> Iterator[Future[None]]:
        """Queue every batch. Each lane runs its batches in the order in which they were queued."""
        arrays, definition = self._arrays, self._arrays.definition
        context, concepts = definition.context, arrays.concepts
        parents, halves = arrays.by_id.find_all(concepts.parents), _halves(arrays)

        def links(lane: Executor, after: Future[None], chosen: Int64s) -> Iterator[Future[None]]:
            for part in _slices(len(chosen)):
                yield lane.submit(self._connect, after, partial(self._links, chosen[part], parents))

        # Concepts are in order of falling support, so a link's upper end is written first.
        by_lower = np.argsort(concepts.lower, kind="stable")
        lower = concepts.lower[by_lower]
        sides = halves[lower]
        across = sides != halves[concepts.upper[by_lower]]
        for numbers in _runs(concepts.intents.lengths()):
            create = partial(nodes.create_concepts, arrays=arrays)
            yield (created := node_lane.submit(self._create, self._concepts, numbers, create))
            span = slice(*np.searchsorted(lower, [numbers[0], numbers[-1] + 1]))
            for side, lane in enumerate(link_lanes):
                yield from links(
                    lane, created, by_lower[span][(sides[span] == side) & ~across[span]]
                )

        # Objects and attributes share no node with those links, so the node lane writes them and
        # their crosses in the meantime.
        for found, maker in (
            (self._attributes, nodes.create_attributes),
            (self._objects, nodes.create_objects),
        ):
            for numbers in _runs(np.ones(len(found), np.int64)):
                create = partial(maker, definition=definition, first=int(numbers[0]))
                yield node_lane.submit(self._create, found, numbers, create)
        for part in _slices(context.incidences):
            yield node_lane.submit(self._connect, created, partial(self._crosses, part))

        first, second = link_lanes
        yield from links(first, second.submit(created.result), by_lower[across])
        context_written = node_lane.submit(created.result)
        for part in _slices(max(len(context.objects), len(context.attributes))):
            yield first.submit(self._connect, context_written, partial(self._own_concepts, part))

    def _crosses(self, part: slice) -> dict[str, nodes.Ends]:
        context = self._arrays.definition.context
        objects, attributes = context.cross_objects[part], context.crosses[part]
        return {"has": (self._objects[objects], self._attributes[attributes])}

    def _links(self, links: Int64s, parents: Int64s) -> dict[str, nodes.Ends]:
        lower, upper = self._arrays.concepts.lower[links], self._arrays.concepts.upper[links]
        in_tree = parents[lower] == upper
        lower, upper = self._concepts[lower], self._concepts[upper]
        return {"subconcept_of": (lower, upper), "tree_child": (upper[in_tree], lower[in_tree])}

    def _own_concepts(self, part: slice) -> dict[str, nodes.Ends]:
        def ends(members: Int64s, concepts: Int64s) -> nodes.Ends:
            present = concepts[part] != NONE
            return members[part][present], self._concepts[concepts[part][present]]

        attributes, introducers = ends(self._attributes, self._arrays.attribute_concepts)
        instances = ends(self._objects, self._arrays.object_concepts)
        return {"instance_of": instances, "introduces": (introducers, attributes)}

    def _create(self, found: Int64s, numbers: Int64s, create: Callable[..., list[int]]) -> None:
        found[numbers] = self._batch(lambda runner: create(runner, self._key, numbers=numbers))

    def _connect(self, after: Future[None], ends: Callable[[], dict[str, nodes.Ends]]) -> None:
        after.result()
        self._batch(lambda runner: nodes.connect(runner, ends()))

    def _batch(self, work: Callable[[Runner], T]) -> T:
        """Run one batch, while the lease is sure to last.

        Without the lease, another writer may delete our nodes. Neo4j reuses their numbers, so the
        batch could then link nodes that are not ours.
        """
        connection, key = self._connection, self._key

        def guarded(runner: Runner) -> list[T]:
            return [work(runner)] if leases.is_safe(runner, key) else []

        # If the connection breaks at the commit, a batch cannot tell whether it was written. So it
        # is not tried again, which could write it twice.
        while not (results := connection.write(guarded, leases.LEASE_SECONDS / 2, once=True)):
            connection.write(lambda runner: leases.renew(runner, key))
        return results[0]


def _runs(sizes: Int64s) -> list[Int64s]:
    """Split the nodes into batches that have neither too many nodes nor too many names."""
    batch = np.cumsum(np.maximum(sizes, _NAMES // _NODES)) // _NAMES
    runs = np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(batch)) + 1)
    return runs if len(sizes) else []


def _slices(count: int) -> list[slice]:
    """Split this many relationships into equal batches."""
    bounds = np.linspace(0, count, -(-count // _RELATIONSHIPS) + 1).round().astype(int)
    return list(map(slice, bounds[:-1], bounds[1:]))


def _halves(arrays: LatticeArrays) -> Flags:
    """Whether each concept has the attribute that comes closest to being in half of them."""
    intents, count = arrays.concepts.intents, len(arrays.concepts.ids)
    holders = np.bincount(intents.items, minlength=1)
    chosen = np.arange(len(holders)) == np.argmin(abs(holders - count / 2))
    return intents.sums(chosen.astype(np.int64)) > 0
