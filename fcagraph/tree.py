"""The concept tree as people read it: its nodes in order, and its root-to-leaf paths."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from fcagraph.errors import InputError
from fcagraph.records import Term, TreeNode, TreePath

LEAF_DECAY, BRANCH_DECAY = 0.75, 0.85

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


def list_terms(walk: Walk, attribute: str, leaf_decay: float, branch_decay: float) -> list[Term]:
    """The terms of an attribute's coupling, largest first."""
    terms, path = [], list[TreeNode]()
    for leaf in _preorder(walk, None, None):
        path[leaf.depth :] = [leaf]
        for node in path if leaf.kind == "leaf" else ():
            if attribute in node.label:
                psi = node.support / path[1].support if node.depth else 1.0
                decay = leaf_decay if node is leaf else branch_decay
                labels, share = tuple(it.label for it in path[1:]), psi * decay**node.depth
                terms.append(Term(node.id, leaf.id, labels, node.depth, psi, decay, share))
    return sorted(terms, key=lambda term: (-term.share, term.node, term.leaf))


def _preorder(walk: Walk, depth: int | None, limit: int | None) -> list[TreeNode]:
    """Unfold level by level. Every subtree has a leaf, so the first `limit` of a level suffice."""
    if min(depth or 0, limit or 0) < 0:
        raise InputError("A depth or a limit cannot be negative.")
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


def check_decays(leaf_decay: float, branch_decay: float) -> None:
    if not 0 < leaf_decay < branch_decay < 1:
        raise InputError(
            "The decays must satisfy 0 < leaf decay < branch decay < 1, "
            f"which {leaf_decay} and {branch_decay} do not."
        )


def strongest_first(couplings: Mapping[str, float], ranks: Mapping[str, int]) -> dict[str, float]:
    """Every attribute's coupling. Values that differ by rounding alone go in attribute order."""
    values = {name: float(couplings.get(name, 0)) for name in ranks}
    return dict(sorted(values.items(), key=lambda it: (-float(f"{it[1]:.9e}"), ranks[it[0]])))
