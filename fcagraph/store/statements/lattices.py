"""The ConceptLattice nodes, of which each stored lattice has one."""

from typing import Any

from fcagraph.store.runner import Runner


def header(runner: Runner, name: str) -> dict[str, Any] | None:
    return runner.first(dict, "store/header", name=name)


def headers(runner: Runner) -> list[dict[str, Any]]:
    return runner.rows(dict, "store/headers")


def lock(runner: Runner, name: str) -> dict[str, Any] | None:
    return runner.first(dict, "store/lock", name=name)


def reading(runner: Runner, name: str) -> str | None:
    return runner.first(str, "store/reading", name=name)


def create_lattice(runner: Runner, name: str) -> bool:
    """Return whether the name was free."""
    return runner.only(bool, "store/create_lattice", name=name)


def delete_lattice(runner: Runner, name: str) -> None:
    runner.counters("store/delete_lattice", name=name)


def write_ends(
    runner: Runner, name: str, key: str, top: str, bottom: str | None, old_key: str | None
) -> None:
    runner.counters("store/write_ends", name=name, key=key, top=top, bottom=bottom, oldKey=old_key)
