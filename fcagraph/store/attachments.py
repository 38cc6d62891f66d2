"""Attachments: the labels, properties and relationships that users put on our nodes.

They last as long as the object, attribute or concept does. An edit in place keeps its nodes. When
a lattice is stored anew, the transaction that publishes it moves them to the new nodes.
"""

from collections.abc import Callable, Collection, Iterable, Mapping

from fcagraph.core.consent import Attachments, Consent
from fcagraph.edits import kept
from fcagraph.store.header import LATTICE_PROPERTIES, REVISION_PROPERTIES, Header
from fcagraph.store.runner import Runner
from fcagraph.store.statements import graph_reads, graph_writes
from fcagraph.store.statements.graph_reads import Bearer

# The label of the nodes that each of these query parameters lists.
KINDS = {"concepts": "FormalConcept", "objects": "FormalObject", "attributes": "FormalAttribute"}

_OWN_PROPERTIES = {
    "FormalConcept": ["latticeKey", "id", "intent", "support", "treeLabel"],
    "FormalObject": ["latticeKey", "name", "position"],
    "FormalAttribute": ["latticeKey", "name", "position", "support", "rank", "hash"],
    "ConceptLattice": LATTICE_PROPERTIES,
    "LatticeRevision": REVISION_PROPERTIES,
    "KeptItem": [
        *("historyKey", "position", "kind", "name", "attributes", "objects"),
        *(detail for kind in kept.KINDS.values() for detail in kind.details),
    ],
}

Successor = Callable[[str, str], str | None]
"""Takes a node's label and its name or id, and returns the new one, or None if the node goes."""


def on_nodes(runner: Runner, key: str, names: Mapping[str, list[str]]) -> Attachments:
    """Count the attachments of the `concepts`, `objects` and `attributes` that `names` lists."""
    if not any(names.values()):
        return Attachments()
    return _count(
        graph_reads.attachments(runner, key=key, history_key=None, own=_OWN_PROPERTIES, **names)
    )


def on_lattice(runner: Runner, header: Header) -> Attachments:
    """Count the attachments of a whole lattice and its history."""
    return _count(_all_bearers(runner, header.key, header.history_key))


def on_kept_items(runner: Runner, header: Header, nodes: Collection[int]) -> Attachments:
    """Count the attachments of the kept items that have these nodes."""
    if not nodes:
        return Attachments()
    bearers = graph_reads.attachments(
        runner,
        key=header.key,
        history_key=header.history_key,
        own=_OWN_PROPERTIES,
        **dict.fromkeys(KINDS, ()),
    )
    return _count([it for it in bearers if it.node in nodes])


def guard(consent: Consent, action: str, lost: Attachments) -> None:
    """Require consent for an action that would delete attachments."""
    if lost:
        loss = f"delete {lost} that someone put on the lattice's nodes"
        consent.require(action, {"attachments": loss})


def orphans(runner: Runner, old_key: str, successor: Successor) -> Attachments:
    """Count the attachments that would be lost, because their nodes have no successors."""
    bearers = _all_bearers(runner, old_key)
    return _count([it for it in bearers if successor(it.kind, it.name) is None])


def hand_over(runner: Runner, old_key: str, new_key: str, successor: Successor) -> Attachments:
    """Move the attachments to the nodes under `new_key`, and count those that are lost."""
    bearers = _all_bearers(runner, old_key)
    heirs = {it.node: name for it in bearers if (name := successor(it.kind, it.name)) is not None}
    going = [it for it in bearers if it.node not in heirs]
    staying = {
        names: [it for it in bearers if it.kind == kind and it.node in heirs]
        for names, kind in KINDS.items()
    }
    if any(staying.values()):
        wanted = {names: [heirs[it.node] for it in some] for names, some in staying.items()}
        found = graph_reads.locate(runner, new_key, **wanted)
        pairs = [
            pair
            for some, nodes in zip(staying.values(), found, strict=True)
            for pair in zip(some, nodes, strict=True)
        ]
        moves = [
            graph_writes.Move(old=old.node, new=new, labels=old.labels, properties=old.properties)
            for old, new in pairs
        ]
        graph_writes.move_marks(runner, moves)
        graph_writes.move_relationships(
            runner,
            relationships=sorted(_relationships(old for old, _ in pairs) - _relationships(going)),
            successors={str(old.node): new for old, new in pairs},
        )
    return _count(going)


def _all_bearers(runner: Runner, key: str, history_key: str | None = None) -> list[Bearer]:
    return graph_reads.attachments(
        runner, key=key, history_key=history_key, own=_OWN_PROPERTIES, **dict.fromkeys(KINDS)
    )


def _relationships(bearers: Iterable[Bearer]) -> set[int]:
    return {number for it in bearers for number in it.relationships}


def _count(bearers: list[Bearer]) -> Attachments:
    return Attachments(
        labels=sum(len(it.labels) for it in bearers),
        properties=sum(len(it.properties) for it in bearers),
        relationships=len(_relationships(bearers).difference(*(it.links for it in bearers))),
    )
