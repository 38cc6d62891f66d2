"""Run Cypher that users write to look at the graph."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import neo4j

from fcagraph.store.connection import Connection


def read_rows(
    connection: Connection, query: str, parameters: Mapping[str, Any], limit: int | None, raw: bool
) -> list[dict[str, Any]]:
    def rows(result: neo4j.Result) -> list[dict[str, Any]]:
        return [dict(it) if raw else it.data() for it in islice(result, limit)]

    return connection.ask(query, dict(parameters), rows)
