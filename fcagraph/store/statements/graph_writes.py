"""Create, change and delete concepts, objects, attributes and their relationships."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from fcagraph.store.runner import Runner


def create_concepts(
    runner: Runner,
    key: str,
    ids: Sequence[str],
    intents: list[list[str]],
    supports: Sequence[int],
    labels: list[list[str] | None],
) -> list[int]:
    return runner.only(
        list,
        "store/create_concepts",
        key=key,
        ids=ids,
        intents=intents,
        supports=supports,
        labels=labels,
    )


def create_objects(runner: Runner, key: str, names: Sequence[str], position: int) -> list[int]:
    return runner.only(list, "store/create_objects", key=key, names=names, position=position)


def create_attributes(
    runner: Runner,
    *,
    key: str,
    names: Sequence[str],
    position: int,
    supports: Sequence[int],
    ranks: Sequence[int],
    hashes: Sequence[int],
) -> list[int]:
    return runner.only(
        list,
        "store/create_attributes",
        key=key,
        names=names,
        position=position,
        supports=supports,
        ranks=ranks,
        hashes=hashes,
    )


def connect(
    runner: Runner,
    *,
    nodes: Sequence[int],
    subconcept_of: Sequence[int] = (),
    tree_child: Sequence[int] = (),
    has: Sequence[int] = (),
    instance_of: Sequence[int] = (),
    introduces: Sequence[int] = (),
) -> int:
    """Return the number of relationships that were created."""
    return runner.counters(
        "store/connect",
        nodes=nodes,
        subconceptOf=subconcept_of,
        treeChild=tree_child,
        has=has,
        instanceOf=instance_of,
        introduces=introduces,
    ).relationships_created


def disconnect(runner: Runner, starts: Sequence[int], ends: Sequence[int]) -> int:
    """Return the number of relationships that were deleted."""
    return runner.counters("store/disconnect", starts=starts, ends=ends).relationships_deleted


def delete_nodes(runner: Runner, nodes: Sequence[int]) -> None:
    runner.counters("store/delete_nodes", nodes=nodes)


def update_nodes(runner: Runner, nodes: Sequence[int], properties: list[dict[str, Any]]) -> None:
    runner.counters("store/update_nodes", nodes=nodes, properties=properties)


def update_supports(runner: Runner, key: str, ids: Sequence[str], supports: Sequence[int]) -> int:
    """Return the number of concepts that were changed."""
    return runner.counters(
        "store/update_supports", key=key, ids=ids, supports=supports
    ).properties_set


def shift_supports(runner: Runner, key: str, object: str, step: int, skipped: Sequence[int]) -> int:
    """Return the number of concepts that were changed."""
    return runner.counters(
        "store/shift_supports", key=key, object=object, step=step, skipped=skipped
    ).properties_set


def arrange(
    runner: Runner, key: str, objects: Mapping[str, int], attributes: Mapping[str, int]
) -> None:
    runner.counters("store/arrange", key=key, objects=objects, attributes=attributes)


class Move(TypedDict):
    """The labels and property keys to move from an old node to a new one."""

    old: int
    new: int
    labels: list[str]
    properties: list[str]


def move_marks(runner: Runner, moves: list[Move]) -> None:
    runner.counters("store/move_marks", moves=moves)


def move_relationships(
    runner: Runner, relationships: Sequence[int], successors: Mapping[str, int]
) -> None:
    runner.counters("store/move_relationships", relationships=relationships, successors=successors)
