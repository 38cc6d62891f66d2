"""Create nodes and relationships from a lattice's arrays. Loads and edits both use this."""

from collections.abc import Mapping

import numpy as np

from fcagraph.errors import DamagedError
from fcagraph.kernel import Int64s
from fcagraph.lattice.arrays import LatticeArrays, id_texts
from fcagraph.lattice.definition import Definition
from fcagraph.store.runner import Runner
from fcagraph.store.statements import graph_writes

Ends = tuple[Int64s, Int64s]
"""The numbers of the start nodes and of the end nodes of some relationships."""


def intents_of(arrays: LatticeArrays, positions: Int64s) -> list[list[str]]:
    return arrays.concepts.intents.take(positions).named(arrays.definition.context.attributes)


def labels_of(arrays: LatticeArrays, positions: Int64s) -> list[list[str] | None]:
    """List the tree labels. A concept without objects is not in the tree, so it gets None."""
    labels = arrays.concepts.labels.take(positions).named(arrays.definition.context.attributes)
    supports = arrays.concepts.supports[positions].tolist()
    return [label if support else None for label, support in zip(labels, supports, strict=True)]


def create_concepts(runner: Runner, key: str, arrays: LatticeArrays, numbers: Int64s) -> list[int]:
    return graph_writes.create_concepts(
        runner,
        key,
        ids=id_texts(arrays.concepts.ids[numbers]),
        supports=arrays.concepts.supports[numbers].tolist(),
        intents=intents_of(arrays, numbers),
        labels=labels_of(arrays, numbers),
    )


def create_objects(
    runner: Runner, key: str, definition: Definition, numbers: Int64s, first: int
) -> list[int]:
    """Create these objects, with positions that count up from `first`. Return their nodes."""
    names = [definition.context.objects[number] for number in numbers.tolist()]
    return graph_writes.create_objects(runner, key, names, position=first)


def create_attributes(
    runner: Runner, key: str, definition: Definition, numbers: Int64s, first: int
) -> list[int]:
    return graph_writes.create_attributes(
        runner,
        key=key,
        position=first,
        names=[definition.context.attributes[number] for number in numbers.tolist()],
        supports=definition.context.supports[numbers].tolist(),
        ranks=definition.ranks[numbers].tolist(),
        hashes=definition.hashes[numbers].tolist(),
    )


def connect(runner: Runner, relationships: Mapping[str, Ends]) -> None:
    """Create relationships. The keys are parameter names of `graph_writes.connect`."""
    ends = {kind: np.column_stack(pair).ravel() for kind, pair in relationships.items()}
    nodes, places = np.unique(np.concatenate(list(ends.values())), return_inverse=True)
    if not len(nodes):
        return
    lists = np.split(places, np.cumsum([len(part) for part in ends.values()]))
    given = {kind: part.tolist() for kind, part in zip(ends, lists, strict=False)}
    expect(graph_writes.connect(runner, nodes=nodes.tolist(), **given), len(places) // 2)


def expect(found: object, wanted: object) -> None:
    """Stop a write if the graph is not as the last revision left it."""
    if found != wanted:
        raise DamagedError
