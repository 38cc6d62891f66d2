"""Attachments: the labels, properties and relationships that users put on our nodes.

They last as long as the object, attribute or concept does. An edit in place keeps its nodes. When
a lattice is stored anew, the transaction that publishes it moves them to the new nodes.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from fcagraph.core.consent import Attachments, Consent
from fcagraph.store.connection import Runner
from fcagraph.store.header import LATTICE_PROPERTIES, REVISION_PROPERTIES

# Our label for each list of names that the queries take.
KINDS = {"concepts": "FormalConcept", "objects": "FormalObject", "attributes": "FormalAttribute"}

_OWN_PROPERTIES = {
    "FormalConcept": ["latticeKey", "id", "intent", "support", "treeLabel"],
    "FormalObject": ["latticeKey", "name", "position"],
    "FormalAttribute": ["latticeKey", "name", "position", "support", "rank", "hash"],
    "ConceptLattice": LATTICE_PROPERTIES,
    "LatticeRevision": REVISION_PROPERTIES,
}

Successor = Callable[[str, str], str | None]
"""From a node's label and its name or id, to its name or id afterwards. None if it goes."""


class Bearer(NamedTuple):
    """A node of ours with its attachments."""

    node: int
    kind: str
    name: str
    labels: list[str]
    properties: list[str]
    relationships: list[int]


def on_nodes(runner: Runner, names: Mapping[str, list[str]]) -> Attachments:
    """The attachments of these `concepts`, `objects` and `attributes`."""
    if not any(names.values()):
        return Attachments()
    return _count(_bearers(runner, historyKey=None, **names))


def on_lattice(runner: Runner) -> Attachments:
    """The attachments of a whole lattice and its history."""
    return _count(_bearers(runner, **dict.fromkeys(KINDS)))


def guard(consent: Consent, action: str, lost: Attachments) -> None:
    if lost:
        loss = f"delete {lost} that someone put on the lattice's nodes"
        consent.require(action, {"attachments": loss})


def orphans(runner: Runner, old_key: str, successor: Successor) -> Attachments:
    """The attachments under `old_key` that `hand_over` would find no successor for."""
    bearers = _bearers(runner, key=old_key, historyKey=None, **dict.fromkeys(KINDS))
    return _count([it for it in bearers if successor(it.kind, it.name) is None])


def hand_over(runner: Runner, old_key: str, successor: Successor) -> Attachments:
    """Move the attachments under `old_key` to the runner's key. Returns those with no successor."""
    bearers = _bearers(runner, key=old_key, historyKey=None, **dict.fromkeys(KINDS))
    heirs = {it.node: successor(it.kind, it.name) for it in bearers}
    going = [it for it in bearers if heirs[it.node] is None]
    staying = {
        names: [it for it in bearers if it.kind == kind and heirs[it.node] is not None]
        for names, kind in KINDS.items()
    }
    if any(staying.values()):
        wanted = {names: [heirs[it.node] for it in some] for names, some in staying.items()}
        found = runner.run("store/locate", **wanted).values()[0]
        pairs = [
            pair
            for some, nodes in zip(staying.values(), found, strict=True)
            for pair in zip(some, nodes, strict=True)
        ]
        moves = [[old.node, new, old.labels, old.properties] for old, new in pairs]
        runner.counters("store/move_marks", moves=moves)
        runner.counters(
            "store/move_relationships",
            relationships=sorted(_relationships(old for old, _ in pairs) - _relationships(going)),
            successors={str(old.node): new for old, new in pairs},
        )
    return _count(going)


def _bearers(runner: Runner, **scope: object) -> list[Bearer]:
    return [Bearer(*row) for row in runner.run("store/attachments", own=_OWN_PROPERTIES, **scope)]


def _relationships(bearers: Iterable[Bearer]) -> set[int]:
    return {number for it in bearers for number in it.relationships}


def _count(bearers: list[Bearer]) -> Attachments:
    return Attachments(
        labels=sum(len(it.labels) for it in bearers),
        properties=sum(len(it.properties) for it in bearers),
        relationships=len(_relationships(bearers)),
    )
