"""Write a whole lattice under a fresh key, in many transactions that no reader sees."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from fcagraph.errors import StoreError
from fcagraph.kernel.compiled import Int64s
from fcagraph.kernel.diagram import NONE
from fcagraph.kernel.index import find_all
from fcagraph.kernel.lists import lengths
from fcagraph.reporting import Progress
from fcagraph.store import leases, nodes
from fcagraph.store.connection import Connection, Result, Runner
from fcagraph.table import Table

# A batch is about a megabyte: large enough to hide the round trip, small enough for any heap.
_NODES, _NAMES, _RELATIONSHIPS = 2500, 100_000, 10_000


class BulkWriter:
    """Nodes go over one connection, and relationships follow on another as their ends appear.

    All relationships share one connection because they lock their ends, and would deadlock.
    """

    def __init__(self, connection: Connection, key: str, table: Table) -> None:
        self._connection, self._key, self._table = connection, key, table
        context = table.blueprint.context
        # Neo4j's number for each node.
        self._concepts = np.empty(len(table.concepts.ids), np.int64)
        self._objects = np.empty(len(context.objects), np.int64)
        self._attributes = np.empty(len(context.attributes), np.int64)

    def write(self, progress: Progress) -> None:
        node_lane, link_lane = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        try:
            pending: list[Future[None]] = []
            for create, connections in self._steps():
                created = node_lane.submit(create)
                pending.append(created)
                pending += (link_lane.submit(self._connect, created, it) for it in connections)
            for done, step in enumerate(pending):
                step.result()
                progress("Storing", done + 1, len(pending))
        finally:
            for lane in (node_lane, link_lane):
                lane.shutdown(wait=False, cancel_futures=True)
            for lane in (node_lane, link_lane):
                lane.shutdown()

    def _steps(self) -> Iterator[tuple[Callable[[], None], list[Callable[[], dict[str, Any]]]]]:
        """Each batch of nodes, with the batches of relationships that it completes."""
        table, blueprint = self._table, self._table.blueprint
        context, concepts = blueprint.context, table.concepts
        for numbers in _runs(np.ones(len(context.attributes), np.int64)):
            create = partial(nodes.create_attributes, blueprint=blueprint, first=int(numbers[0]))
            yield partial(self._create, self._attributes, numbers, create), []
        for numbers in _runs(np.ones(len(context.objects), np.int64)):
            create = partial(nodes.create_objects, blueprint=blueprint, first=int(numbers[0]))
            crosses = _slices(*context.offsets[[numbers[0], numbers[-1] + 1]])
            yield (
                partial(self._create, self._objects, numbers, create),
                [partial(self._crosses, part) for part in crosses],
            )

        # Concepts are in order of falling support, so a link's upper end is written first.
        by_lower = np.argsort(concepts.lower, kind="stable")
        lower, upper = concepts.lower[by_lower], concepts.upper[by_lower]
        parents = find_all(table.by_id, concepts.parents)
        for numbers in _runs(lengths(concepts.intents)):
            links = _slices(*np.searchsorted(lower, [numbers[0], numbers[-1] + 1]))
            connections = [partial(self._links, lower[at], upper[at], parents) for at in links]
            if numbers[-1] == len(concepts.ids) - 1:
                own = _slices(0, max(len(context.objects), len(context.attributes)))
                connections += [partial(self._own_concepts, part) for part in own]
            create = partial(nodes.create_concepts, table=table)
            yield partial(self._create, self._concepts, numbers, create), list(connections)

    def _crosses(self, part: slice) -> dict[str, nodes.Ends]:
        context = self._table.blueprint.context
        objects, attributes = context.cross_objects[part], context.crosses[part]
        return {"has": (self._objects[objects], self._attributes[attributes])}

    def _links(self, lower: Int64s, upper: Int64s, parents: Int64s) -> dict[str, nodes.Ends]:
        in_tree = parents[lower] == upper
        lower, upper = self._concepts[lower], self._concepts[upper]
        return {"subconceptOf": (lower, upper), "treeChild": (upper[in_tree], lower[in_tree])}

    def _own_concepts(self, part: slice) -> dict[str, nodes.Ends]:
        def ends(members: Int64s, concepts: Int64s) -> nodes.Ends:
            present = concepts[part] != NONE
            return members[part][present], self._concepts[concepts[part][present]]

        attributes, introducers = ends(self._attributes, self._table.attribute_concepts)
        instances = ends(self._objects, self._table.object_concepts)
        return {"instanceOf": instances, "introduces": (introducers, attributes)}

    def _create(self, found: Int64s, numbers: Int64s, create: Callable[..., list[int]]) -> None:
        found[numbers] = self._batch(lambda runner: create(runner, numbers=numbers))

    def _connect(self, created: Future[None], ends: Callable[[], dict[str, nodes.Ends]]) -> None:
        created.result()
        self._batch(lambda runner: nodes.connect(runner, ends()))

    def _batch(self, work: Callable[[Runner], Result]) -> Result:
        """Neo4j reuses the numbers of deleted nodes, so no batch may run without the lease."""
        connection, key, sent = self._connection, self._key, False

        def guarded(runner: Runner) -> list[Result]:
            nonlocal sent
            if not leases.is_safe(runner, key):
                return []
            if sent:
                raise StoreError(
                    "The connection to Neo4j broke during the load. Nothing was stored; "
                    "run it again."
                )
            result = work(runner.bind(key=key))
            # From here on the batch may be committed, and must not be written a second time.
            sent = True
            return [result]

        while not (results := connection.write(guarded, leases.LEASE_SECONDS / 2)):
            connection.write(lambda runner: leases.renew(runner, key))
        return results[0]


def _runs(sizes: Int64s) -> list[Int64s]:
    """Split the nodes into batches, by their number and by the names that they hold."""
    batch = np.cumsum(np.maximum(sizes, _NAMES // _NODES)) // _NAMES
    runs = np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(batch)) + 1)
    return runs if len(sizes) else []


def _slices(start: int, end: int) -> list[slice]:
    """Split a range into equal batches of relationships."""
    bounds = np.linspace(start, end, -((start - end) // _RELATIONSHIPS) + 1).round().astype(int)
    return list(map(slice, bounds[:-1], bounds[1:]))
