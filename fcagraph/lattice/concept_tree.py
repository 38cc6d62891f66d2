"""The concept tree as people read it: its nodes in order, and its root-to-leaf paths."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal, NamedTuple

from fcagraph.core.results import Results, Tabular
from fcagraph.errors import InputError


class Decays(NamedTuple):
    """The paper's λ₁ and λ₂, by which a node's share fades with its depth."""

    leaf: float
    branch: float

    @classmethod
    def of(cls, leaf: float, branch: float) -> "Decays":
        if not (isinstance(leaf, Real) and isinstance(branch, Real) and 0 < leaf < branch < 1):
            raise InputError(
                "The decays must satisfy 0 < leaf decay < branch decay < 1, "
                f"which {leaf} and {branch} do not."
            )
        return cls(float(leaf), float(branch))


class Couplings(dict[str, float], Tabular):
    """Each attribute's coupling, strongest first."""

    def _rows(self) -> Results[dict[str, object]]:
        return Results({"attribute": name, "coupling": value} for name, value in self.items())


@dataclass(frozen=True, slots=True)
class TreeNode:
    """A node of the concept tree. It lies `depth` levels down, and has `degree` children."""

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
class Explanation(Tabular):
    """An attribute's coupling is the sum of `term_count` shares. `terms` has the largest first."""

    attribute: str
    coupling: float
    term_count: int
    terms: list[Term]

    def _rows(self) -> Results[Term]:
        return Results(self.terms, Term)


def label_text(label: Sequence[str]) -> str:
    """A tree label as the paper writes it: `a`, `a(d)` or `a(d, f)`."""
    return "".join(label[:1]) + (f"({', '.join(label[1:])})" if len(label) > 1 else "")


Row = tuple[str, str | None, Sequence[str], int, int]
"""A node's id, its parent's id, its label in any order, its support and its degree."""


class Walk(NamedTuple):
    """Where a walk starts, and how it goes on. It asks only for the nodes that it shows."""

    root: Row | None  # None if the tree is empty
    depth: int  # of that node
    ranks: Mapping[str, int]
    children: Callable[[list[str]], Iterable[Row]]


def list_nodes(walk: Walk, depth: int | None, limit: int | None) -> list[TreeNode]:
    """The nodes down to `depth` levels below the start, each followed by its subtree."""
    levels = min((bound for bound in (depth, limit) if bound is not None), default=None)
    return _preorder(walk, levels, limit)[:limit]


def list_paths(walk: Walk, limit: int | None) -> list[TreePath]:
    paths, labels = [], list[tuple[str, ...]]()
    for node in _preorder(walk, None, limit):
        labels[node.depth :] = [node.label]
        if node.kind == "leaf":
            paths.append(TreePath(tuple(labels[1:]), node.id, node.support))
    return paths[:limit]


def list_terms(walk: Walk, attribute: str, decays: Decays) -> list[Term]:
    """The terms of an attribute's coupling, largest first."""
    terms, path = [], list[TreeNode]()
    for leaf in _preorder(walk, None, None):
        path[leaf.depth :] = [leaf]
        for node in path if leaf.kind == "leaf" else ():
            if attribute in node.label:
                psi = node.support / path[1].support if node.depth else 1.0
                decay = decays.leaf if node is leaf else decays.branch
                labels, share = tuple(it.label for it in path[1:]), psi * decay**node.depth
                terms.append(Term(node.id, leaf.id, labels, node.depth, psi, decay, share))
    return Results(sorted(terms, key=lambda term: (-term.share, term.node, term.leaf)), Term)


def _preorder(walk: Walk, depth: int | None, limit: int | None) -> list[TreeNode]:
    """Fetch the tree level by level, and list each node before its subtree.

    Every subtree has a leaf, so only the first `limit` nodes of a level can be needed.
    """
    rank = walk.ranks.__getitem__

    def node(row: Row, level: int) -> TreeNode:
        id, parent, label, support, degree = row
        label = tuple(sorted(label, key=rank))
        return TreeNode(id, parent, label, support, level, degree, "branch" if degree else "leaf")

    level = [node(walk.root, walk.depth)] if walk.root else []
    pending, children = list(level), defaultdict[str | None, list[TreeNode]](list)
    while (branches := [n.id for n in level if n.degree]) and level[0].depth - walk.depth != depth:
        for row in walk.children(branches):
            children[row[1]].append(node(row, level[0].depth + 1))
        for id in branches:
            children[id].sort(key=lambda child: rank(child.label[0]))
        level = [child for id in branches for child in children[id]][:limit]
    nodes = []
    while pending:
        nodes.append(pending.pop())
        pending += reversed(children.get(nodes[-1].id, ()))
    return nodes


def strongest_first(couplings: Mapping[str, float], ranks: Mapping[str, int]) -> Couplings:
    """Every attribute's coupling. Those that are equal but for rounding go in attribute order."""
    values = {name: float(couplings.get(name, 0)) for name in ranks}
    return Couplings(sorted(values.items(), key=lambda it: (-float(f"{it[1]:.9e}"), ranks[it[0]])))
