"""Run Cypher that users write, either to look at the graph or as the source of a context."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import neo4j

from fcagraph.core.wording import either
from fcagraph.errors import ConfirmationError, InputError
from fcagraph.formats.dataset import Dataset
from fcagraph.formats.pairs import from_pairs
from fcagraph.formats.provenance import CypherSource, Provenance
from fcagraph.store.connection import Connection


def read_rows(
    connection: Connection, query: str, parameters: Mapping[str, Any], limit: int | None, raw: bool
) -> list[dict[str, Any]]:
    def rows(result: neo4j.Result) -> list[dict[str, Any]]:
        return [dict(it.items()) if raw else it.data() for it in islice(result, limit)]

    return connection.ask(query, dict(parameters), rows)


def read_dataset(connection: Connection, query: str) -> Dataset:
    """Read the context that a query gives. The result keeps the query, so `sync` can run it."""

    def pairs(result: neo4j.Result) -> Dataset:
        if len(result.keys()) != 2:
            raise InputError(
                "The query must return two columns, an object's name and an attribute's, "
                f"not {len(result.keys())}."
            )
        return Dataset.of(from_pairs(result))

    dataset = connection.ask(query, {}, pairs)
    return replace(dataset, provenance=Provenance(cypher=CypherSource(query)))


def requery(connection: Connection, name: str, source: CypherSource) -> Dataset:
    """Run a lattice's query again. One that came from a backup must be accepted first."""
    if source.accepted:
        return read_dataset(connection, source.query)
    accept = either(
        f"fcagraph sync {shlex.quote(name)} --from-cypher {shlex.quote(source.query)}",
        f"lattice.sync(store.read_context({source.query!r}))",
    )
    raise ConfirmationError(
        f"The query of {name!r} came from a backup, and has not been run. A query can send data "
        f"elsewhere, so read it first. To accept it, give it to sync once:\n{accept}"
    )
