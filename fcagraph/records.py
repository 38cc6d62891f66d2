"""What queries return, the same from a lattice in memory and from a stored one.

Intents are sorted by code point. Tree labels are in attribute order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from fcagraph.reporting import counted


@dataclass(frozen=True, slots=True)
class Info:
    """A lattice's size. `min_support` is 0 for a whole lattice; `name` is None in memory."""

    name: str | None
    revision: int
    objects: int
    attributes: int
    incidences: int
    concepts: int
    links: int
    min_support: int
    pinned_order: bool

    def __str__(self) -> str:
        iceberg = f" of at least {counted(self.min_support, 'object')}" if self.min_support else ""
        return (
            f"{counted(self.objects, 'object')}, {counted(self.attributes, 'attribute')}, "
            f"{counted(self.concepts, 'concept')}{iceberg}, {counted(self.links, 'link')}"
        )


@dataclass(frozen=True, slots=True)
class Concept:
    id: str
    intent: tuple[str, ...]
    support: int


@dataclass(frozen=True, slots=True)
class Link:
    """A cover link, by the ids of its ends."""

    lower: str
    upper: str


@dataclass(frozen=True, slots=True)
class TreeNode:
    """A node of the concept tree. `depth` counts from the tree's root, and `degree` children."""

    id: str
    parent: str | None
    label: tuple[str, ...]
    support: int
    depth: int
    degree: int
    kind: Literal["leaf", "branch"]


@dataclass(frozen=True, slots=True)
class TreePath:
    """The labels from below the root down to a leaf, with that leaf's id and support."""

    labels: tuple[tuple[str, ...], ...]
    leaf: str
    support: int

    def __str__(self) -> str:
        return " ".join(map(label_text, self.labels))


@dataclass(frozen=True, slots=True)
class Term:
    """What one node gives an attribute on one root-to-leaf path: `share = psi * decay ** depth`."""

    node: str
    leaf: str
    path: tuple[tuple[str, ...], ...]
    depth: int
    psi: float
    decay: float
    share: float


@dataclass(frozen=True, slots=True)
class Explanation:
    """An attribute's coupling is the sum of `term_count` shares. `terms` has the largest first."""

    attribute: str
    coupling: float
    term_count: int
    terms: list[Term]


@dataclass(frozen=True, slots=True)
class Attachments:
    """How many labels, properties and relationships users have put on some nodes of ours."""

    labels: int = 0
    properties: int = 0
    relationships: int = 0

    def __len__(self) -> int:
        return self.labels + self.properties + self.relationships

    def __str__(self) -> str:
        counts = (
            (self.labels, "label", ""),
            (self.properties, "property", "properties"),
            (self.relationships, "relationship", ""),
        )
        return ", ".join(counted(*it) for it in counts if it[0])


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    time: datetime
    summary: str


def label_text(label: Sequence[str]) -> str:
    """A tree label as the paper writes it: `a`, `a(d)` or `a(d, f)`."""
    return "".join(label[:1]) + (f"({', '.join(label[1:])})" if len(label) > 1 else "")
