"""Read the concept tree, and the couplings that follow from it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fcagraph.store.runner import Runner


def order(runner: Runner, key: str) -> list[str]:
    return runner.only(list, "tree/order", key=key)


class TreeRow(NamedTuple):
    id: str
    parent_id: str | None
    label: list[str]
    support: int
    degree: int


class Start(NamedTuple):
    node: TreeRow
    depth: int


def node(runner: Runner, name: str, key: str, id: str | None) -> Start | None:
    found = runner.first(Start, "tree/node", name=name, key=key, id=id)
    return found and found._replace(node=TreeRow(*found.node))


def children(runner: Runner, key: str, ids: Sequence[str]) -> list[TreeRow]:
    return list(map(TreeRow._make, runner.only(list, "tree/children", key=key, ids=ids)))


class CouplingRow(NamedTuple):
    attribute: str
    coupling: float


def coupling(
    runner: Runner, name: str, leaf_decay: float, branch_decay: float, part: int, parts: int
) -> list[CouplingRow]:
    return runner.rows(
        CouplingRow,
        "tree/coupling",
        name=name,
        leafDecay=leaf_decay,
        branchDecay=branch_decay,
        part=part,
        parts=parts,
    )


class TermRow(NamedTuple):
    node: str
    leaf: str
    path: list[list[str]]
    depth: int
    psi: float
    decay: float
    share: float


class ExplanationRow(NamedTuple):
    coupling: float
    terms: int
    largest: list[TermRow]


def explain(
    runner: Runner, name: str, attribute: str, leaf_decay: float, branch_decay: float, limit: int
) -> ExplanationRow:
    found = runner.only(
        ExplanationRow,
        "tree/explain",
        name=name,
        attribute=attribute,
        leafDecay=leaf_decay,
        branchDecay=branch_decay,
        limit=limit,
    )
    return found._replace(largest=list(map(TermRow._make, found.largest)))


class WrongParent(NamedTuple):
    id: str
    derived: str


def derive(runner: Runner, key: str, ranks: Mapping[str, int]) -> list[WrongParent]:
    return runner.rows(WrongParent, "tree/derive", key=key, ranks=ranks)
