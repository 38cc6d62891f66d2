"""The database itself, and its indexes and constraints."""

from fcagraph.store.runner import Runner


def ping(runner: Runner) -> str | None:
    """Return the name of the database that answered."""
    return runner.run("store/ping").consume().database


def schema_present(runner: Runner) -> list[str]:
    return runner.only(list, "store/schema_present")


def await_index(runner: Runner, name: str) -> None:
    runner.counters("store/await_index", name=name)


def attribute_name(runner: Runner) -> None:
    runner.counters("schema/attribute_name")


def concept_id(runner: Runner) -> None:
    runner.counters("schema/concept_id")


def concept_support(runner: Runner) -> None:
    runner.counters("schema/concept_support")


def lattice_name(runner: Runner) -> None:
    runner.counters("schema/lattice_name")


def object_name(runner: Runner) -> None:
    runner.counters("schema/object_name")


def revision_number(runner: Runner) -> None:
    runner.counters("schema/revision_number")


# The function that creates each index, by the name that the index has in Neo4j.
INDEXES = {
    "fcagraph_attribute_name": attribute_name,
    "fcagraph_concept_id": concept_id,
    "fcagraph_concept_support": concept_support,
    "fcagraph_lattice_name": lattice_name,
    "fcagraph_object_name": object_name,
    "fcagraph_revision_number": revision_number,
}
